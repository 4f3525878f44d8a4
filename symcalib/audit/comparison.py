"""Comparing a claimed condition with the derived one."""

from collections.abc import Collection
from contextlib import suppress

import sympy as sp

from symcalib.model.derivation import Answer
from symcalib.model.problem import Problem
from symcalib.solver.guessing.points import random_points
from symcalib.solver.solver import Claim, Solver, Values
from symcalib.tasks import derive
from symcalib.terms import Formula, all_of, negation, substitute
from symcalib.terms.errors import Undecided


def derivation(problem: Problem, seed: int, barred: Collection[str] = ()) -> Answer:
    *_, last = derive.answer(problem, seed, barred)
    if last.known.condition is None:
        raise Undecided(last.known.reason)
    return last.known


def failing_point(formula: Formula, problem: Problem, solver: Solver) -> Values | None:
    """Admissible values of all parameters, fixed ones too, at which it is false. None proves the formula."""
    given, symbols = problem.assumed, problem.parameters
    try:
        found = solver.counterexample(Claim(formula, given))
    except Undecided:
        if (found := _boundary_point(all_of(given, negation(formula)), symbols, solver)) is None:
            raise
    if found is None:
        return None
    point = _simple_point(all_of(given, negation(formula)), symbols, solver) or {
        symbol: found.get(symbol, sp.S.Zero) for symbol in symbols
    }
    point |= {symbol: substitute(value, point) for symbol, value in problem.values}
    return dict(sorted(point.items(), key=lambda item: item[0].name))


def is_true_at(formula: Formula, point: Values, solver: Solver) -> bool:
    return solver.counterexample(Claim(substitute(formula, point), sp.true)) is None


def _boundary_point(where: Formula, symbols: list[sp.Symbol], solver: Solver) -> Values | None:
    """Conditions may differ only on a curve such as k = exp(γ). Each symbol in turn is solved for, last."""
    for last in symbols:
        with suppress(Undecided):
            point = solver.search(where, {}, [*(x for x in symbols if x != last), last], hasty=True)
            if point is not None and is_true_at(where, point, solver):
                return point
    return None


def _simple_point(where: Formula, symbols: list[sp.Symbol], solver: Solver) -> Values | None:
    with suppress(Undecided):
        points = random_points(symbols, where, 12)
        for point in sorted(points, key=lambda point: sum(x.denominator + abs(x) for x in point))[:3]:
            values = {symbol: sp.Rational(x) for symbol, x in zip(symbols, point, strict=True)}
            if is_true_at(where, values, solver):
                return values
    return None
