"""The search for curves of hypotheses that hold the narrowest balls of a cell."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

import sympy as sp

from symcalib.kernel.facts import SLACK, Facts, Patch
from symcalib.kernel.lemmas.cells import Curve, along, holds_a_ball_of, members
from symcalib.model.setting import ANY, Cell
from symcalib.solver.solver import Claim, Solver, Values
from symcalib.tactics.reach import EFFORT, MOST_EDGES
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


def covering_curves(facts: Facts, solver: Solver, cell: Cell) -> list[Curve]:
    """Each hypothesis that is not yet covered adds the curve with the narrowest ball inside its own."""
    inside = members(facts, cell)
    given = relevant_to(all_of(facts.at_any_norm, inside), inside)
    tried = ((along(facts, cell, x), x) for x in islice(_curves(facts, cell), MOST_EDGES))
    curves = {patch: curve for patch, curve in tried if patch.where is not sp.false}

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
    """One variable moves. Each other rests at an end, where the width turns, or on a wall of the cell."""
    (chart,), u = facts.charts, facts.fresh("u")
    walls = [
        chart.triple.put_into(x.lhs - x.rhs) + {"<": SLACK, ">": -SLACK}.get(x.rel_op, 0)
        for x in subterms(cell.where)
        if x.is_Relational and x.has(ANY.lower, ANY.upper)
    ]

    def stops(x: sp.Symbol) -> Iterator[sp.Expr]:
        weight = chart.ranges[chart.variables.index(x)]
        yield from (end for end in (weight.low, weight.high) if not is_infinity(end))
        touching = (form for wall in walls for form in smooth_forms(wall, x))
        for equation in (*switches(chart.upper - chart.lower, x), *touching):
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
    """Of a ball of the patch that the ball at the point contains, if there is one."""
    if (contains := holds_a_ball_of(facts, patch)) is sp.false:
        return None
    fixed = {x: point.get(x, sp.S.Zero) for x in sorted_symbols(contains)}
    if (found := solver.search(contains.matrix, fixed, [contains.variable])) is None:
        return None
    return substitute(patch.right - patch.left, fixed | {patch.variables[0]: found[contains.variable]}).evalf(
        30
    )
