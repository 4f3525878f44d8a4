"""Tactics that part the hypotheses into the cells of the target, and state the criterion with them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

import sympy as sp

from symcalib.kernel.facts import SLACK, Facts, Patch
from symcalib.kernel.lemma import Ledger
from symcalib.kernel.lemmas.cell_criterion import are_optimal, in_question, is_optimal
from symcalib.kernel.lemmas.cells import Curve, along, holds_a_ball_of, members
from symcalib.model.setting import ANY, Cell
from symcalib.model.symbols import eta, t
from symcalib.solver.solver import Claim, Solver, Values
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.rule import Attempt, Move, answer, plain, rule
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    is_infinity,
    relevant_to,
    sorted_symbols,
    substitute,
    subterms,
)
from symcalib.terms.branches import smooth_forms, switches
from symcalib.terms.errors import Undecided
from symcalib.terms.roots import explicit_roots

EFFORT = 30_000  # cells of the exact procedure


@rule
def by_the_triple(facts: Facts, attempt: Attempt) -> Move:
    return attempt().saying("x")


every_triple = plain("every-triple", "y")


@rule
def whole_cells(facts: Facts, attempt: Attempt) -> Move:
    return attempt(first=[*facts.charts[0].variables, t]).saying("z")


@rule
def values_in_cells(facts: Facts, attempt: Attempt) -> Move:
    return attempt(first=[facts.fresh("u'"), facts.fresh("u"), t]).saying("z")


@rule
def narrowest_in_cells(facts: Facts, attempt: Attempt) -> Move | None:
    (chart,) = facts.charts
    if len(chart.variables) == 1 or is_transcendental(chart.value):
        return None
    curves = {cell: _covering(facts, attempt.solver, cell) for cell in facts.cells}
    return attempt(curves, first=[facts.fresh("u"), t]).saying("z")


def _covering(facts: Facts, solver: Solver, cell: Cell) -> list[Curve]:
    inside = members(facts, cell)
    given = relevant_to(all_of(facts.at_any_norm, inside), inside)
    curves = {
        patch: x for x in _curves(facts, cell) if (patch := along(facts, cell, x)).where is not sp.false
    }

    def covered(patches: Sequence[Patch]) -> Formula:
        return any_of(*(holds_a_ball_of(facts, patch) for patch in patches))

    chosen: list[Patch] = []
    while (point := solver.counterexample(Claim(covered(chosen), given), EFFORT)) is not None:
        widths = {x: _width_inside(facts, x, point, solver) for x in curves if x not in chosen}
        if not (fitting := {x: width for x, width in widths.items() if width is not None}):
            raise Undecided("the narrowest balls of a cell lie on no curve that was tried")
        chosen.append(min(fitting, key=fitting.__getitem__))
    for patch in chosen[:-1]:
        if solver.proves(covered(fewer := [other for other in chosen if other != patch]), given):
            chosen = fewer
    return [curves[patch] for patch in chosen]


def _curves(facts: Facts, cell: Cell) -> Iterator[Curve]:
    """One variable moves, and each other one rests at an end of its range or on a wall of the cell."""
    (chart,), u = facts.charts, facts.fresh("u")
    walls = []
    for atom in (x for x in subterms(cell.where) if x.is_Relational and x.has(ANY.lower, ANY.upper)):
        slack = {"<": SLACK, ">": -SLACK}.get(atom.rel_op, 0)
        wall = chart.triple.put_into(atom.lhs - atom.rhs) + slack
        walls.append(wall)
    width = chart.upper - chart.lower

    def stops(x: sp.Symbol) -> Iterator[sp.Expr]:
        weight = chart.ranges[chart.variables.index(x)]
        yield from (end for end in (weight.low, weight.high) if not is_infinity(end))
        for equation in (*switches(width, x), *(form for wall in walls for form in smooth_forms(wall, x))):
            with suppress(Undecided):
                yield from (root for root, real in explicit_roots(equation, x) if real is sp.true)

    for moving in reversed(chart.variables):
        resting = [x for x in chart.variables if x != moving]
        for places in product(*(dict.fromkeys(stops(x)) for x in resting)):
            curve = dict(zip(resting, places, strict=True))
            for _ in resting:
                curve = {x: substitute(place, curve) for x, place in curve.items()}
            if not sp.Tuple(*curve.values()).has(*resting):
                yield {x: substitute(place, {moving: u}) for x, place in (curve | {moving: moving}).items()}


def _width_inside(facts: Facts, patch: Patch, point: Values, solver: Solver) -> sp.Expr | None:
    contains = holds_a_ball_of(facts, patch)
    if contains is sp.false:
        return None
    fixed = {x: point.get(x, sp.S.Zero) for x in sorted_symbols(contains)}
    found = solver.search(contains.matrix, fixed, [contains.variable])
    if found is None:
        return None
    at = {x: point.get(x, sp.S.Zero) for x in sorted_symbols(patch.right - patch.left)}
    return substitute(patch.right - patch.left, at | {patch.variables[0]: found[contains.variable]}).evalf(30)


@rule
def cell_criterion(facts: Facts, attempt: Attempt) -> Move:
    given, cases = (
        all_of(facts.given, in_question(facts, Ledger(partial(answer, solver=attempt.solver)))),
        list[tuple[Cell, ...]](),
    )
    solver = attempt.solver
    while (
        point := solver.counterexample(Claim(any_of(*(are_optimal(facts, x) for x in cases)), given))
    ) is not None:
        at = {x: point.get(x, sp.S.Zero) for x in sorted_symbols(given)}
        cases.append(tuple(x for x in facts.cells if solver.search(is_optimal(facts, x), at, []) is not None))
    cases.sort(key=len, reverse=True)
    return attempt(tuple(cases), first=[eta, t]).saying("w")
