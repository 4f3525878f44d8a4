"""δ and ψ as text, JSON and LaTeX."""

import sympy as sp

from symcalib.model.errors import is_internal
from symcalib.model.quantity import Enclosure, QuantityAnswer, Question
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import eta, t
from symcalib.report import latex_document, prose
from symcalib.report.documents import FORMAT, Document, check_fields, problem_fields, source, step_fields
from symcalib.report.latex import step_latex
from symcalib.report.latex_document import LOOSE_LINES, display, paragraph
from symcalib.report.latex_lemmas import lemmas_latex
from symcalib.report.notation import as_latex, as_source, as_text, escape_latex, sentence_text
from symcalib.report.reasons import no_verdict
from symcalib.report.text import numbered_steps, section
from symcalib.terms import compare

LETTERS = {"delta": "δ", "psi": "ψ"}

_RISK_BOUND = "ψ(R_target(f) − R*_target + gap_target) ≤ R_surrogate(f) − R*_surrogate + gap_surrogate"
_RISK_BOUND_LATEX = r"""\[ \psi\bigl(R_{\mathrm{target}}(f) - R^*_{\mathrm{target}}
+ \Gamma_{\mathrm{target}}\bigr) \le R_{\mathrm{surrogate}}(f) - R^*_{\mathrm{surrogate}}
+ \Gamma_{\mathrm{surrogate}}. \]
Here $R$ is the risk, $R^*$ its infimum over the family, and the minimisability gap $\Gamma \ge 0$ is $R^*$
less the expected minimal inner risk."""
_DERIVATION = r"""\noindent\textbf{Derivation.} We follow Awasthi, Mao, Mohri and Zhong, \emph{A Finer
Calibration Analysis for Adversarial Robustness} (2021), cited as AMMZ. The input has norm $t$, and $y = +1$
has probability $\eta$. The least and the greatest value of $f$ on the ball are $\underline{M}$ and
$\overline{M}$, and $f$ \emph{straddles} if $\underline{M} \le 0 \le \overline{M}$."""
_FOR_EVERY = "For every distribution on these inputs and every f in the family,"
_GAPS = (
    "R is the risk and R* its infimum over the family. Each minimisability gap is R* less the expected "
    "minimal inner risk; it is never negative, and need not be 0."
)
_BOUNDED = "No closed form was found. These bounds are proved by interval arithmetic:"


def quantity_headline(answer: QuantityAnswer) -> str:
    name = _named(answer.question)
    if answer.value is not None:
        return f"{name} = {as_text(answer.value)}"
    return f"Only bounds on {name}: {answer.reason}" if answer.enclosures else no_verdict(answer.reason)


def quantity_text(answer: QuantityAnswer) -> str:
    question = answer.question
    letter = LETTERS[question.name]
    bounds = [
        f"{_decimal(each.lower)} ≤ {letter}({as_text(each.epsilon)}) ≤ {_decimal(each.upper)}"
        for each in answer.enclosures
    ]
    sections = [
        section("Bounds", [_BOUNDED, *bounds] * bool(bounds)),
        section("Problem", map(sentence_text, _setting(answer))),
        section("Minimal inner risks", map(sentence_text, _least_risks(answer))),
        section("Risk bound", [_FOR_EVERY, _RISK_BOUND, _GAPS, *_caveat(answer)] * _has_risk_bound(answer)),
        section("Derivation", numbered_steps(answer.steps)),
        section("Checks", prose.checks(answer.symbolic, answer.random)),
    ]
    return "\n\n".join([quantity_headline(answer), *filter(None, sections)])


def quantity_document(answer: QuantityAnswer) -> Document:
    question = answer.question
    own = {"surrogate_risk": source(answer.surrogate_risk), "target_risk": source(answer.target_risk)}
    if question.name == "psi":
        own = {"psi": source(answer.psi), "risk_bound": _RISK_BOUND if _has_risk_bound(answer) else None}
    return {
        "format": FORMAT,
        "status": answer.status,
        "delta": source(answer.delta),
        **own,
        "reason": answer.reason,
        "internal_error": is_internal(answer.reason),
        "bounds": [{name: as_source(x) for name, x in vars(each).items()} for each in answer.enclosures],
        **problem_fields(question.problem),
        "epsilon": as_source(question.epsilon),
        "eta": source(question.eta),
        "norm": source(question.norm),
        "assumptions": [as_source(each) for each in (*answer.assumptions, *question.restrictions)],
        "steps": [step_fields(step) for step in answer.steps],
        "checks": check_fields(answer.symbolic, answer.random),
    }


def formula_latex(answer: QuantityAnswer) -> str | None:
    """One formula for MathJax. None if there is no closed form."""
    return None if answer.value is None else rf"$\displaystyle {as_latex(_equation(answer))}$"


def quantity_latex(answer: QuantityAnswer, standalone: bool) -> str:
    """Without `standalone`, a fragment that needs amsmath, amssymb and amsthm."""
    blocks = ["\n".join(map(paragraph, _setting(answer)))]
    if answer.value is not None:
        blocks.append(f"Then\n{display(_equation(answer), '.')}")
    elif is_internal(answer.reason):
        blocks.append(rf"\noindent {escape_latex(no_verdict(answer.reason))}")
    else:
        blocks.append(rf"\noindent\textbf{{No closed form is claimed:}} {escape_latex(str(answer.reason))}.")
    if answer.enclosures:
        rows = [_row(answer.question, each) for each in answer.enclosures]
        blocks.append("\n".join(["Interval arithmetic proves these bounds.", *rows]))
    blocks += map(paragraph, _least_risks(answer))
    if _has_risk_bound(answer):
        blocks.append("\n".join([paragraph(say(_FOR_EVERY)), _RISK_BOUND_LATEX]))
    items = [rf"\item {step_latex(step)}" for step in prose.with_legend(answer.steps)]
    if items:
        blocks.append("\n".join([_DERIVATION, r"\begin{enumerate}", *items, r"\end{enumerate}"]))
    if checks := " ".join(map(escape_latex, prose.checks(answer.symbolic, answer.random))):
        blocks.append(rf"{{\small\noindent {prose.origin(answer.random).capitalize()}. {checks}\par}}")
    body = "\n\n".join(filter(None, [*blocks, lemmas_latex(x for step in answer.steps for x in step.uses)]))
    if standalone:
        return latex_document.standalone(body)
    return "\n".join([rf"\begingroup{LOOSE_LINES}", body, r"\par\endgroup"])


def _arguments(question: Question) -> list[sp.Expr]:
    return [question.epsilon, *(x for x in (question.norm, question.eta) if x in (t, eta))]


def _named(question: Question) -> str:
    return f"{LETTERS[question.name]}({', '.join(map(as_text, _arguments(question)))})"


def _equation(answer: QuantityAnswer) -> sp.Basic:
    return compare(sp.Function(answer.question.name)(*_arguments(answer.question)), "==", answer.value)


def _setting(answer: QuantityAnswer) -> list[Sentence]:
    question = answer.question
    ranging = [name for name, place in (("η", question.eta), ("the norm t", question.norm)) if place is None]
    asked = [say("the calibration function δ (Definition 4)")]
    if question.eta not in (None, eta):
        asked.append(say("at η = {eta}", eta=question.eta))
    if ranging:
        asked.append(say(f"as an infimum over {' and '.join(ranging)}"))
    template = "Asked: the convex envelope ψ of {asked}." if question.name == "psi" else "Asked: {asked}."
    assumptions = (*answer.assumptions, *question.restrictions)
    return [*prose.setting(question.problem, assumptions), say(template, asked=joined(asked, ", "))]


def _least_risks(answer: QuantityAnswer) -> list[Sentence]:
    risks = {"surrogate": answer.surrogate_risk, "target": answer.target_risk}
    return [
        say(f"The minimal inner risk of the {name} is {{risk}}.", risk=risk)
        for name, risk in risks.items()
        if risk is not None
    ]


def _has_risk_bound(answer: QuantityAnswer) -> bool:
    return answer.question.name == "psi" and answer.status != "undecided"


def _caveat(answer: QuantityAnswer) -> list[str]:
    vanishes = answer.psi == 0 and not answer.question.epsilon.is_number
    return ["As ψ = 0, the bound says nothing here."] * vanishes


def _decimal(bound: sp.Expr) -> str:
    """Rounded bounds are decimals, and read better so."""
    if not bound.is_Rational or 10**9 % bound.q:
        return as_text(bound)
    whole, rest = divmod(int(bound * 10**9), 10**9)
    return f"{whole}.{rest:09d}".rstrip("0").rstrip(".")


def _row(question: Question, bounds: Enclosure) -> str:
    lower, upper = (_decimal(x) if x.is_Rational else as_latex(x) for x in (bounds.lower, bounds.upper))
    return rf"\[ {lower} \le \{question.name}({as_latex(bounds.epsilon)}) \le {upper} \]"
