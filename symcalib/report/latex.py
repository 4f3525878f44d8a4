"""An answer as a proposition with its proof."""

import re
from collections.abc import Iterable

import sympy as sp

from symcalib.model.derivation import Answer, Inequality, Step
from symcalib.model.errors import is_internal
from symcalib.model.problem import ExpressionFamily, Networks, Problem
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import t
from symcalib.report import latex_document, prose
from symcalib.report.latex_document import LOOSE_LINES, display, paragraph
from symcalib.report.latex_lemmas import citation, lemmas_latex
from symcalib.report.notation import as_latex, escape_latex, sentence_latex, sentence_text
from symcalib.report.reasons import BUG_REPORT
from symcalib.report.setting_words import BALL, SURROGATE_WORDS, TARGET_WORDS
from symcalib.report.text import headline
from symcalib.terms import all_of, compare

_NUMBERED = re.compile(r"(Theorem|Lemma|Corollary|Proposition|Definition)\s(\d+(?:\.\d+|\(\d+\))?)")
_OWN = re.compile(r"\((lemma(?:-[a-z]+)+)\)")
_LETTERS = {
    "f": "the hypothesis",
    "w": "the weight vector",
    "x": "the input",
    "y": "the label",
    "S": "the even part",
}
_PROPOSITION = r"\ifdefined\proposition\else\newtheorem{proposition}{Proposition}\fi"

_BOUNDS = rf"""We follow Awasthi, Mao, Mohri and Zhong,
\emph{{A Finer Calibration Analysis for Adversarial Robustness}} (2021),
cited as AMMZ. Fix an input $x$ of norm $t$, at which $y = +1$ has probability
$\eta$. For $f \in \mathcal{{H}}$, write
\[ \underline{{M}} = \inf_{{{BALL}}} f(x'), \qquad \overline{{M}} = \sup_{{{BALL}}} f(x'). \]"""
_ROBUST = r"""The hypothesis $f$ \emph{straddles} if $\underline{M} \le 0 \le \overline{M}$, and is
\emph{robust} otherwise."""
_CALIBRATION = r"""The \emph{inner risk} of $f$ is $\eta \, \ell(f, x, +1) + {(1 - \eta)} \, \ell(f, x, -1)$.
Call $f$ \emph{bad} if it does not minimise the inner risk of the 0/1 loss, the \emph{target}, over
$\mathcal{H}$. Calibration (AMMZ, Definition~2) means that, for every $x$ and $\eta$, the inner risks of the
bad hypotheses stay away from the infimum over $\mathcal{H}$."""
_UNIFORM = r"""It is \emph{uniform} (AMMZ, Definition~3) if, for each $\epsilon > 0$, one distance serves at
every $x$ and $\eta$ for the hypotheses whose excess on the target is at least $\epsilon$."""


def answer_latex(answer: Answer, standalone: bool = False) -> str:
    """Without `standalone`, a fragment that needs amsmath, amssymb and amsthm."""
    claim = _open_question(answer) if answer.status == "undecided" else _proposition(answer)
    lemmas = lemmas_latex(name for step in answer.steps for name in step.uses)
    notes = map(_remark, answer.notes)
    body = "\n\n".join(filter(None, [*claim, *notes, _provenance(answer), lemmas]))
    if standalone:
        return latex_document.standalone(body)
    return "\n".join([rf"\begingroup{LOOSE_LINES}", body, r"\par\endgroup"])


def verdict_latex(answer: Answer) -> str | None:
    """One formula for MathJax, which knows no text mode. None if there is no verdict."""
    if answer.status == "conditional":
        verdict = prose.calibrated(answer.problem).capitalize()
        return rf"$\displaystyle \text{{{verdict} if and only if}} \quad {as_latex(answer.condition)}$"
    return None if answer.status == "undecided" else rf"$\text{{{headline(answer)}}}$"


def _proposition(answer: Answer) -> list[str]:
    calibrated = _calibrated(answer.problem)
    if answer.status == "conditional":
        verdict = f"is {calibrated} if and only if\n{display(answer.condition, '.')}"
    elif answer.status == "calibrated":
        verdict = f"is {calibrated}."
    else:
        verdict = f"is not {calibrated}{', whatever the parameters' * bool(answer.problem.parameters)}."
    written = list(map(step_latex, prose.with_legend(answer.steps)))
    steps = _items([*written[:-1], *_inequalities(answer), *written[-1:]])
    witness = prose.witness(answer)
    outside = " outside the condition" * (answer.status == "conditional")
    example = paragraph(joined([say(f"Finally, a counterexample{outside}."), *witness]))
    if answer.status == "calibrated":
        example = f"Hence the loss is {prose.calibrated(answer.problem)}."
    elif not witness:
        example = "This is the claim."
    return [
        _PROPOSITION
        + "\n"
        + _environment("proposition", _setting(answer), f"Then {_loss(answer.problem)} {verdict}"),
        _environment("proof", _definitions(answer.problem), steps, example),
    ]


def _open_question(answer: Answer) -> list[str]:
    heading = f"Internal error. {BUG_REPORT}" if is_internal(answer.reason) else "Undecided."
    question = rf"""\noindent\textbf{{{heading}}} {_setting(answer)}
Is {_loss(answer.problem)} {_calibrated(answer.problem)}?
No answer is claimed: {escape_latex(str(answer.reason).rstrip("."))}."""
    partial = [paragraph(condition) for condition in prose.partial_conditions(answer)]
    steps = [*map(step_latex, prose.with_legend(answer.steps)), *_inequalities(answer)]
    progress = "The derivation got this far; it has not passed the final checks."
    return [
        question,
        *partial,
        "\n".join([_definitions(answer.problem), progress, _items(steps)]) * bool(steps),
    ]


def _definitions(problem: Problem) -> str:
    is_adversarial = problem.setting.target.has_straddlers
    definitions = [_BOUNDS, *[_ROBUST] * is_adversarial, _CALIBRATION, *[_UNIFORM] * problem.uniform]
    return "\n".join([*definitions, *_namesakes(problem)])


def _namesakes(problem: Problem) -> list[str]:
    """A warning for each parameter whose letter the proof needs too."""
    meanings = _LETTERS | ({"u": "the outer weights"} if isinstance(problem.family, Networks) else {})
    return [
        f"The parameter ${name}$ is not to be confused with {meanings[name.name]} ${name}$."
        for name in (*problem.parameters, *dict(problem.values))
        if name.name in meanings
    ]


def _setting(answer: Answer) -> str:
    problem = answer.problem
    known = all_of(*(compare(name, "==", value) for name, value in problem.values), *answer.assumptions)
    inputs = say("‖x‖ ≤ 1") if problem.norm is None else say("‖x‖ = {norm}", norm=problem.norm)
    norm = r"$\ell_2$" if problem.p == 2 else rf"$\ell_{{{as_latex(problem.p)}}}$"
    return "\n".join(
        [
            paragraph(say("Let {known}, and let" if known is not sp.true else "Let", known=known)),
            display(compare(sp.Function("phi")(t), "==", problem.loss), "."),
            paragraph(say("Consider inputs of dimension at least 2 with {inputs},", inputs=inputs)),
            f"in the {norm} norm{', and measure weights in its dual' * (problem.p != 2)}.",
            _family(problem),
        ]
    )


def _family(problem: Problem) -> str:
    family = problem.family
    if isinstance(family, Networks):
        bounds = say("‖u‖₁ ≤ {outer} and every ‖wⱼ‖ ≤ {inner}.", outer=family.outer, inner=family.inner)
        networks = r"$f(x) = \sum_j u_j \max\{0, w_j \cdot x\}$"
        return (
            rf"Let $\mathcal{{H}}$ consist of the networks {networks} of any width with {paragraph(bounds)}"
        )
    if not isinstance(family, ExpressionFamily):
        return r"Let $\mathcal{H}$ consist of all measurable functions."
    ranges = [
        say(
            "{name} ∈ ℝ" if weight.formula is sp.true else "{range}", name=weight.symbol, range=weight.formula
        )
        for weight in family.weights
    ]
    *first, last = say("s = w·x"), say("‖w‖ = 1"), *ranges
    template = "Let ℋ consist of the functions f(x) = {h}, where {first} and {last}."
    return paragraph(say(template, h=family.expression, first=joined(first, ", "), last=last))


def _loss(problem: Problem) -> str:
    name = problem.setting.surrogate.name
    return rf"the {name} loss $\ell(f, x, y) = {SURROGATE_WORDS[name].latex}$"


def _calibrated(problem: Problem) -> str:
    target = TARGET_WORDS[problem.setting.target.name].latex
    return "uniformly " * problem.uniform + rf"$\mathcal{{H}}$-calibrated with respect to {target}"


def step_latex(step: Step) -> str:
    """What the step says, and then what it rests on."""
    grounds = [citation(name) for name in step.uses]
    said = sentence_text(step.result)
    conditions = list(dict.fromkeys(each.about for each in step.obligations))
    if step.uses and any(sentence_text(about) not in said for about in conditions):
        listed = sentence_latex(joined(conditions, ", and that "))
        grounds.append(f"only the solver checked that {listed}")
    elif step.obligations or not step.uses:
        grounds.append("only the solver checked this")
    note = "; ".join(grounds)
    return f"{paragraph(step.result)}\n{{\\small [{note[0].upper()}{note[1:]}.]}}"


def _inequalities(answer: Answer) -> list[str]:
    """The item that lists them, grouped by range, if they say more than the condition does."""
    only_the_condition = all_of(*(each.holds for each in answer.inequalities)) == answer.condition
    if only_the_condition and (answer.status == "conditional" or answer.problem.uniform):
        return []
    ranges: dict[sp.Basic, list[Inequality]] = {}
    for each in answer.inequalities:
        ranges.setdefault(each.where, []).append(each)
    cases = [_case(where, [each.holds for each in group]) for where, group in ranges.items()]
    opening = "With $\\phi$ written out, the criterion is as follows."
    legend = map(escape_latex, prose.legend(each.holds for each in answer.inequalities))
    return ["\n".join([opening, *cases, *legend])] * bool(cases)


def _case(where: sp.Basic, claims: list[sp.Basic]) -> str:
    claims = [claim for claim in claims if claim is not sp.true]
    if not claims:
        return paragraph(say("Where {where}, it always holds.", where=where))
    if sp.false in claims:
        return paragraph(say("Where {where}, it always fails.", where=where))
    *others, last = claims
    opening = paragraph(say("Where {where}, it is", where=where))
    return "\n".join([opening, *(f"{display(claim)}\nand" for claim in others), display(last, ".")])


def _remark(note: Sentence) -> str:
    cited = _NUMBERED.sub(r"\1~\2 of AMMZ", paragraph(note))
    return r"\medbreak\noindent\emph{Remark.} " + _OWN.sub(lambda found: f"[{citation(found[1])}]", cited)


def _provenance(answer: Answer) -> str:
    if answer.status == "undecided":
        return ""
    checks = " ".join(map(escape_latex, prose.checks(answer.symbolic, answer.random)))
    origin = f"This proof was {prose.origin(answer.random)}."
    return rf"\medbreak{{\small\noindent {origin} {checks}\par}}"


def _items(items: Iterable[str]) -> str:
    return _environment("enumerate", *(rf"\item {item}" for item in items))


def _environment(name: str, *lines: str) -> str:
    return "\n".join([rf"\begin{{{name}}}", *lines, rf"\end{{{name}}}"])
