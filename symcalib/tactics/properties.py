"""Tactics for the properties of a loss alone, and of a family alone."""

from contextlib import suppress
from functools import partial
from itertools import product

import sympy as sp

from symcalib.crosscheck.grid import pair_where, parameter_points
from symcalib.kernel.facts import Facts
from symcalib.kernel.lemma import Misapplied, as_a
from symcalib.kernel.lemmas.properties import compared, refutation, unbounded_near
from symcalib.model.survey import Failure, Property
from symcalib.model.symbols import t
from symcalib.solver.oracle import Asking
from symcalib.solver.solver import Solver, Values
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.rule import Attempt, Move, rule
from symcalib.tactics.signs import sorted_norms
from symcalib.terms import (
    Binder,
    Formula,
    all_of,
    contains,
    negation,
    shape,
    substitute,
)
from symcalib.terms.errors import Contradiction, Undecided

TRIALS = 3  # values of the parameters at which a property is tested


def refuting_margins(facts: Facts, values: Values) -> tuple[sp.Expr, sp.Expr] | None:
    """Two on a grid that refute the property at these parameters."""
    later = facts.fresh("later")
    refutes = refutation(as_a(Property, facts.asked).name, facts.problem.loss, later)
    pair = None if refutes is None else pair_where(refutes, values, t, later)
    return None if pair is None else (pair[t], pair[later])


@rule
def never_has(facts: Facts, attempt: Attempt) -> Move | None:
    symbols = facts.problem.parameters
    for values in parameter_points(symbols, facts.given, TRIALS, 0) if symbols else [{}]:
        if (pair := refuting_margins(facts, values)) is None:
            break
        with suppress(Misapplied):
            return attempt(*pair)
    return None


@rule
def lacks_property(facts: Facts, attempt: Attempt) -> Move | None:
    if facts.condition is sp.true:
        return None
    name, solver = as_a(Property, facts.asked).name, attempt.solver
    values = _parameters(facts, solver)
    loss = substitute(facts.problem.loss, values)
    if name in ("continuous", "bounded"):
        shown = (_at_a_jump if name == "continuous" else _beyond_bounds)(loss, solver)
    else:
        margins = refuting_margins(facts, values) or _searched(name, loss, solver)
        if margins and name == "convex":
            margins = (margins[0], sum(margins) / 2, margins[1])  # type: ignore[assignment]
        shown = margins and (margins, tuple(_value(compared(name, loss), x, solver) for x in margins))
    if not shown:
        raise Contradiction(f"no point confirms the failure at {values}")
    return attempt(Failure(values, *shown))


Shown = tuple[tuple[sp.Expr, ...], tuple[sp.Expr, ...]]  # margins, and the values there


def _parameters(facts: Facts, solver: Solver) -> Values:
    where, symbols = all_of(facts.given, negation(facts.condition)), facts.problem.parameters
    with suppress(Undecided):
        if (values := solver.search(where, {}, symbols)) is not None:
            return values
    for values in parameter_points(symbols, where, 1, 0):
        return values
    raise Undecided("no values of the parameters were found")


def _searched(name: str, loss: sp.Expr, solver: Solver) -> tuple[sp.Expr, sp.Expr] | None:
    later = sp.Symbol("later")
    pair = solver.search(refutation(name, loss, later), {}, [t, later])
    return None if pair is None else (pair[t], pair[later])


def _at_a_jump(loss: sp.Expr, solver: Solver) -> Shown | None:
    try:
        places = [place for place, real in shape.possible_jumps(loss, t) if _is_true(real, solver)]
    except Undecided:
        places = [*(solver.search(negation(shape.cases_meet(loss)), {}, [t]) or {}).values()]
    jumps = (x for x in places if not _is_true(shape.continuous_at(loss, t, x, Asking(solver)), solver))
    return next((((place,), (_value(loss, place, solver),)) for place in jumps), None)


def _beyond_bounds(loss: sp.Expr, solver: Solver) -> Shown | None:
    claims = {sign: unbounded_near(loss, sign, Asking(solver)) for sign in (1, -1)}
    found = (pair for pair in product(claims[1], claims) if _is_true(claims[pair[1]][pair[0]], solver))
    return next((((place,), (sign * sp.oo,)) for place, sign in found), None)


def _is_true(sentence: Formula, solver: Solver) -> bool:
    return solver.condition(sentence, sp.true) is sp.true


def _value(term: sp.Expr, margin: sp.Expr, solver: Solver) -> sp.Expr:
    """The solver settles the cases that the term language leaves open."""
    return solver.eventually(substitute(term, {t: margin}), t)


def _plain_condition(solver: Solver, formula: Formula, given: Formula) -> Formula:
    if contains(formula, Binder) or not is_transcendental(formula):
        return solver.condition(formula, given, first=[t])
    # Solving would only spell out the same comparison in exponentials, case by case.
    for verdict, claim in ((sp.true, formula), (sp.false, negation(formula))):
        if solver.proves(claim, given):
            return verdict
    return solver.simplified(formula, given)


@rule
def robust_signs(facts: Facts, attempt: Attempt) -> Move:
    return sorted_norms(facts, attempt, partial(_plain_condition, attempt.solver))


@rule
def regularity(facts: Facts, attempt: Attempt) -> Move:
    return attempt(own={"condition": partial(_plain_condition, attempt.solver)})


@rule
def lopsided(facts: Facts, attempt: Attempt) -> Move | None:
    return attempt() if is_transcendental(facts.charts[0].value) else None


@rule
def where_symmetric(facts: Facts, attempt: Attempt) -> Move:
    return attempt(own={"condition": partial(_plain_condition, attempt.solver)})
