"""What an export must define before its statements and its steps can be read."""

from collections.abc import Iterable

import sympy as sp

from symcalib.model.argument import margin_of
from symcalib.model.problem import ExpressionFamily, Family, Networks, Problem
from symcalib.model.sentence import joined, say
from symcalib.model.symbols import gamma
from symcalib.report import prose, written
from symcalib.report.document import Block, Display, Latex, Once
from symcalib.report.notation import as_latex
from symcalib.report.prose import BALL
from symcalib.terms import Formula, all_of, compare, sorted_symbols

STANDING = (compare(gamma, ">", 0), compare(gamma, "<", 1))
ANY_FAMILY = r"\mathcal{H}"
CITING = Once(
    Latex(r"""We follow Awasthi, Mao, Mohri and Zhong,
\emph{A Finer Calibration Analysis for Adversarial Robustness} (2021), cited as AMMZ.""")
)
_BOUNDS = rf"""Fix an input $x$ of norm $t$, at which $y = +1$ has probability
$\eta$. For $f \in \mathcal{{H}}$, write
\[ \underline{{M}} = \inf_{{{BALL}}} f(x'), \qquad \overline{{M}} = \sup_{{{BALL}}} f(x'). \]"""
_ROBUST = r"""The hypothesis $f$ \emph{straddles} if $\underline{M} \le 0 \le \overline{M}$, and is
\emph{robust} otherwise."""
_CALIBRATION = r"""The \emph{inner risk} of $f$ is $\eta \, \ell(f, x, +1) + {(1 - \eta)} \, \ell(f, x, -1)$.
Call $f$ \emph{bad} if it does not minimise the inner risk of %s \emph{target}%s over
$\mathcal{H}$. Calibration (AMMZ, Definition~2) means that, for every %s$x$ and $\eta$, the inner risks of the
bad hypotheses stay away from the infimum over $\mathcal{H}$."""
_UNIFORM = r"""It is \emph{uniform} (AMMZ, Definition~3) if, for each $\epsilon > 0$, one distance serves at
every $x$ and $\eta$ for the hypotheses whose excess on the target is at least $\epsilon$."""
_LETTERS = {
    "phi": "the loss",
    "f": "the hypothesis",
    "w": "the weight vector",
    "x": "the input",
    "y": "the label",
}


def namesakes(problem: Problem, has_even_part: bool = True) -> list[Block]:
    """A warning for each parameter whose letter the proof needs too."""
    meanings = _LETTERS | ({"S": "the even part"} if has_even_part else {})
    meanings |= {"u": "the outer weights"} if isinstance(problem.family, Networks) else {}
    clashing = (x for x in (*problem.parameters, *dict(problem.values)) if x.name in meanings)
    warning = "The parameter {x} is not to be confused with {meaning} {x}."
    return [say(warning, x=x, meaning=meanings[x.name]) for x in clashing]


def of_the_ball(*problems: Problem) -> list[Block]:
    has_straddlers = any(each.setting.target.has_straddlers for each in problems)
    return [CITING, Once(Latex(_BOUNDS)), Once(Latex(_ROBUST)) if has_straddlers else None]


def of_calibration(*problems: Problem) -> list[Block]:
    uniform = Latex(_UNIFORM) if any(each.uniform for each in problems) else None
    is_written = any(written.own_target(each.setting) is not None for each in problems)
    target = ("the", "") if is_written else ("the 0/1 loss, the", ",")
    allowed = "allowed " * any(each.setting.restrictions for each in problems)
    return [*of_the_ball(*problems), Once(Latex(_CALIBRATION % (*target, allowed)), "calibration"), uniform]


def of_the_problem(problem: Problem, assumptions: Iterable[Formula]) -> list[Block]:
    """How a statement opens that has no setting before it."""
    fixed = (compare(name, "==", value) for name, value in problem.values)
    dual = "" if problem.p == 2 else ", and measure weights in its dual"
    return [
        *of_the_loss(problem, all_of(*fixed, *assumptions)),
        say("Consider inputs of dimension at least 2 with {norms},", norms=prose.norms(problem)),
        Latex(f"in {metric(problem)}{dual}."),
        of_the_family(problem.family),
        *of_the_scope(problem),
    ]


def of_the_loss(problem: Problem, known: Formula) -> list[Block]:
    """With a target that is written out."""
    margin, setting = margin_of(problem), problem.setting
    given = [say("{known}", known=known)] * (known is not sp.true)
    used = sorted_symbols(problem.loss, setting.target.expression, *setting.restrictions)
    free = set(used) - known.free_symbols - problem.radius.free_symbols
    given += [say("{name} ∈ ℝ", name=x) for x in problem.parameters if x in free]
    name = sp.Function("phi")(margin) if written.own_loss(problem) is None else written.LOSS
    blocks: list[Block] = [
        say("Let {given}, and let", given=joined(given, ", ")) if given else say("Let"),
        Display(compare(name, "==", written.shown(problem.loss, margin)), "."),
    ]
    if (own := written.own_target(setting)) is not None:
        blocks += [
            "Let the target be",
            Display(compare(written.TARGET, "==", written.shown(own, margin)), "."),
        ]
    return [*blocks, written.legend(written.formulas(problem), margin)]


def of_the_scope(problem: Problem) -> list[Block]:
    """The hypotheses, inputs and η to which a statement keeps."""
    setting = problem.setting
    return [
        f"Keep to the functions {written.ATTAINED}." if written.needs_extremes(problem) else None,
        say("Allow only {these}.", these=written.allowed(setting)) if setting.restrictions else None,
    ]


def at_the_allowed(problem: Problem) -> str:
    """In LaTeX, to follow "calibrated"."""
    return r" at the allowed $x$ and $\eta$" if problem.setting.restrictions else ""


def of_the_family(family: Family, name: str = ANY_FAMILY) -> Block:
    """The name is in LaTeX, as is what the functions below return."""
    let = Latex(f"Let ${name}$ consist of")
    if isinstance(family, Networks):
        return [
            let,
            Latex(r"the networks $f(x) = \sum_j u_j \max\{0, w_j \cdot x\}$"),
            say("of any width with ‖u‖₁ ≤ {u} and every ‖wⱼ‖ ≤ {w}.", u=family.outer, w=family.inner),
        ]
    if not isinstance(family, ExpressionFamily):
        return [let, "all measurable functions."]
    ranges = [
        say("{name} ∈ ℝ" if each.formula is sp.true else "{range}", name=each.symbol, range=each.formula)
        for each in family.weights
    ]
    *first, last = say("s = w·x"), say("‖w‖ = 1"), *ranges
    template = "the functions f(x) = {h}, where {first} and {last}."
    return [let, say(template, h=family.expression, first=joined(first, ", "), last=last)]


def metric(problem: Problem) -> str:
    return rf"the $\ell_{{{as_latex(problem.p)}}}$ norm"


def surrogate(problem: Problem) -> str:
    if written.own_loss(problem) is not None:
        return r"the loss $\ell$"
    name = problem.setting.surrogate.name
    return rf"the {name} loss $\ell(f, x, y) = {prose.SURROGATE_WORDS[name].latex}$"


def target(problem: Problem) -> str:
    if written.own_target(problem.setting) is not None:
        return r"$\ell_{\mathrm{target}}$"
    return prose.TARGET_WORDS[problem.setting.target.name].latex
