"""What the statements assume of the loss, the link and the family."""

from collections.abc import Callable

import sympy as sp

from symcalib.model.meaning import initial_slope, meaning
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.model.sentence import say
from symcalib.model.statement import Hypothesis
from symcalib.model.symbols import G, gamma, s, t
from symcalib.model.vocabulary import S, g, phi, rho
from symcalib.solver.oracle import Asking
from symcalib.terms import (
    Formula,
    NeverRises,
    all_of,
    any_of,
    between,
    compare,
    exist,
    for_all,
    for_all_of,
    greatest,
    least,
    negation,
    shape,
    substitute,
    unused,
)

from .notation import ANY_NORM, BEYOND_RADIUS, chain, u, v, z


def given(formula: Formula) -> Hypothesis:
    return Hypothesis(formula=formula)


BOUNDED = Hypothesis("φ is bounded", shape="bounded")
CONTINUOUS = Hypothesis("φ is continuous", shape="continuous")
NON_NEGATIVE = Hypothesis("φ is never negative", for_all(u, sp.true, compare(phi(u), ">=", 0)))
NON_INCREASING = Hypothesis("φ never increases", NeverRises(u, sp.true, phi(u)), "non_increasing")
CONVEX = Hypothesis(
    "φ is convex",
    for_all_of([u, v], sp.true, compare(2 * phi((u + v) / 2), "<=", phi(u) + phi(v))),
    "convex",
)
QUASI_CONCAVE_EVEN = Hypothesis(
    "the even part of φ is quasi-concave",
    for_all_of([u, v, z], between(u, v, z), any_of(compare(S(v), ">=", S(u)), compare(S(v), ">=", S(z)))),
    "quasi_concave_even",
)
WELL_SHAPED = (BOUNDED, CONTINUOUS, NON_INCREASING, QUASI_CONCAVE_EVEN)
FAVOURS_POSITIVE = given(for_all(t, BEYOND_RADIUS, compare(phi(-t), ">", phi(t))))


def _is_rho_margin(problem: Problem) -> Formula:
    slope, margin = initial_slope(problem), unused("u", problem.loss)
    same = compare(problem.loss_at(margin), "==", least(1, greatest(0, 1 + slope * margin)))
    return all_of(for_all(margin, sp.true, same), compare(slope, "<", 0))


RHO_MARGIN = Hypothesis(
    say("φ(t) = {loss} for some ρ > 0", loss=least(1, greatest(0, 1 - t / rho))), on=_is_rho_margin
)

MONOTONE_LINK = (
    Hypothesis("g is continuous", on=lambda problem: shape.continuous(meaning(g(s), problem), s, Asking())),
    Hypothesis("g never decreases", NeverRises(s, sp.true, -g(s))),
)
BIAS_FLIPS_ORIGIN = (given(compare(g(-gamma) + G, ">", 0)), given(compare(g(gamma), "<", G)))
BIAS_FLIPS_ALL = (given(compare(g(1 + gamma), "<", G)), given(compare(g(-1 - gamma), ">", -G)))
LINK_LEANS_UP = given(for_all(t, ANY_NORM, compare(g(-t) + g(t), ">=", 0)))
FAVOURS_POSITIVE_BIAS = given(for_all(t, ANY_NORM, compare(phi(g(-t) - G), ">", phi(G - g(-t)))))
LARGE_BIAS = given(compare(G, ">", 1 + gamma))


def _of_family(formula: Callable[[ExpressionFamily, Problem], Formula]) -> Callable[[Problem], Formula]:
    """Networks and all functions contain 0, the negative of each member, and a robust function at norm 1."""

    def on(problem: Problem) -> Formula:
        family = problem.family
        return formula(family, problem) if isinstance(family, ExpressionFamily) else sp.true

    return on


def _some(family: ExpressionFamily, property_: Formula) -> Formula:
    """A hypothesis at an input of norm 1, where the scores include those at every other input."""
    return exist(family.variables, all_of(between(-1, s, 1), family.box), property_)


def _everywhere(problem: Problem, formula: Formula) -> Formula:
    return for_all(s, between(-1 - problem.radius, s, 1 + problem.radius), formula)


def _regular(family: ExpressionFamily, problem: Problem) -> Formula:
    score = unused("r", family.expression, problem.assumed, family.box)
    ball = chain(s - problem.radius, "<=", score, "<=", s + problem.radius)
    value = substitute(family.expression, {s: score})
    return all_of(*(_some(family, for_all(score, ball, compare(value, sign, 0))) for sign in "><"))


def _vanishes(family: ExpressionFamily, problem: Problem) -> Formula:
    return all_of(_regular(family, problem), _some(family, compare(family.expression, "==", 0)))


def _contains_zero(family: ExpressionFamily, problem: Problem) -> Formula:
    vanishes = _everywhere(problem, compare(family.expression, "==", 0))
    return exist([each.symbol for each in family.weights], family.box, vanishes)


def _symmetric(family: ExpressionFamily, problem: Problem) -> Formula:
    """A function of w·x that is not constant determines w up to its sign."""
    h = family.expression
    twins = {each.symbol: unused(each.symbol.name, h, problem.assumed) for each in family.weights}
    mirrored = any_of(
        *(_everywhere(problem, compare(substitute(h, twins | {s: sign * s}), "==", -h)) for sign in (-1, 1))
    )
    matched = exist(list(twins.values()), substitute(family.box, twins), mirrored)
    return for_all_of(list(twins), family.box, matched)


SYMMETRIC = Hypothesis("the family is symmetric", on=_of_family(_symmetric))
REGULAR = Hypothesis("the family is regular", on=_of_family(_regular))
NOT_REGULAR = Hypothesis(
    "the family is not regular", on=lambda problem: negation(_of_family(_regular)(problem))
)
CONTAINS_ZERO = Hypothesis("the family contains the function 0", on=_of_family(_contains_zero))
VANISHES_SOMEWHERE = Hypothesis("some hypothesis is 0 at a distinguishing input", on=_of_family(_vanishes))
