"""A setting as a reader sees it: a written loss or target, and the η and norms that are allowed."""

import sympy as sp

from symcalib.model.problem import AllFunctions, Problem
from symcalib.model.sentence import Sentence, say
from symcalib.model.setting import TARGETS, WRITTEN, Setting
from symcalib.model.symbols import eta, t
from symcalib.model.written import by_label, inf, sees_ball, sup
from symcalib.report.notation import as_text
from symcalib.terms import Formula, all_of, any_of, cases, compare, negation, rewrite, substitute

LOSS, TARGET = (sp.Function(name)(*sp.symbols("f x y")) for name in ("ell", "ell_target"))
ATTAINED = "that attain their extremes on each ball"

_LABELS = [compare(sp.Symbol("y"), "==", sp.Symbol(name)) for name in ("+1", "−1")]
_NORM = sp.Symbol("‖x‖")


def own_loss(problem: Problem) -> sp.Expr | None:
    """None if the loss is one φ for both labels, at x or on the ball."""
    return problem.loss if problem.setting.surrogate == WRITTEN else None


def own_target(setting: Setting) -> sp.Expr | None:
    """None for the two 0/1 losses."""
    return None if setting.target in TARGETS.values() else setting.target.expression


def formulas(problem: Problem) -> list[sp.Expr]:
    return [x for x in (own_loss(problem), own_target(problem.setting)) if x is not None]


def uses_ball(problem: Problem) -> bool:
    """Otherwise the radius plays no part."""
    return sees_ball(problem.surrogate) or problem.setting.target.sees_ball


def needs_extremes(problem: Problem) -> bool:
    """Whether the answer is only about those of all functions that attain their extremes."""
    return isinstance(problem.family, AllFunctions) and bool(formulas(problem)) and uses_ball(problem)


def shown(term: sp.Expr, margin: sp.Symbol = t) -> sp.Expr:
    """With cases by the label, and a prime on the margin over which inf and sup range."""

    def spelt(node: sp.Basic) -> sp.Basic:
        if isinstance(node, by_label):
            return cases(*zip(map(_without_otherwise, node.args), _LABELS, strict=True))
        return substitute(node, {t: _primed(margin)}) if isinstance(node, inf | sup) else node

    return substitute(rewrite(term, spelt), {t: margin})


def legend(terms: list[sp.Expr], margin: sp.Symbol = t) -> Sentence | None:
    """How to read them, once they are `shown`."""
    template = "Here {u} = y·f(x) is the margin."
    if any(map(sees_ball, terms)):
        template = (
            "Here {u} = y·f(x) and {v} = y·f(x′) are margins, and inf and sup range over the x′ with "
            "‖x′ − x‖ ≤ γ."
        )
    return say(template, u=margin, v=_primed(margin)) if terms else None


def restricted(setting: Setting) -> Formula:
    """The norm is spelt out, as a loss has its own t."""
    return substitute(all_of(*setting.restrictions), {t: _NORM})


def allowed(setting: Setting) -> Sentence:
    """What a restriction keeps, as a noun."""
    where = restricted(setting)
    probabilities = " and probabilities η = P(y = +1|x)" * where.has(eta)
    return say(f"the inputs x{probabilities} with {{where}}", where=where)


def _without_otherwise(term: sp.Expr) -> sp.Expr:
    """Among the cases of both labels, a bare label would seem to say that it always has this value."""
    if not (isinstance(term, sp.Piecewise) and term.args[-1].cond is sp.true):
        return term
    *earlier, (last, _) = (pair.args for pair in term.args)
    return cases(*earlier, (last, negation(any_of(*(where for _, where in earlier)))))


def _primed(margin: sp.Symbol) -> sp.Symbol:
    return sp.Symbol(f"{as_text(margin)}′")
