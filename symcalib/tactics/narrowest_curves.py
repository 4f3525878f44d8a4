"""The search for curves of hypotheses that hold the narrowest balls of a cell."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product

import sympy as sp

from symcalib.kernel.facts import SLACK, Facts
from symcalib.kernel.lemmas.cells import Curve, along, holds_a_ball_of, members
from symcalib.model.setting import ANY, Cell
from symcalib.solver.solver import Solver
from symcalib.tactics.narrowest_arcs import MOST_ARCS, covering_arcs
from symcalib.terms import (
    all_of,
    is_infinity,
    relevant_to,
    substitute,
    subterms,
)
from symcalib.terms.branches import smooth_forms, switches
from symcalib.terms.errors import Undecided
from symcalib.terms.roots import explicit_roots


def covering_curves(facts: Facts, solver: Solver, cell: Cell) -> list[Curve]:
    inside = members(facts, cell)
    given = relevant_to(all_of(facts.at_any_norm, inside), inside)
    curves = {along(facts, cell, x): x for x in islice(_curves(facts, cell), MOST_ARCS)}
    if (chosen := covering_arcs(curves, partial(holds_a_ball_of, facts), given, solver)) is None:
        raise Undecided("the narrowest balls of a cell lie on no curve that was tried")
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
