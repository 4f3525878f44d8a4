"""The choice of a few arcs of hypotheses, such that every ball contains one of theirs."""

from collections.abc import Callable, Iterable, Sequence

import sympy as sp

from symcalib.kernel.facts import Patch
from symcalib.solver.solver import Claim, Solver, Values
from symcalib.terms import Formula, any_of, sorted_symbols, substitute

MOST_ARCS = 400
EFFORT = 30_000  # cells


def covering_arcs(
    arcs: Iterable[Patch], contains: Callable[[Patch], Formula], given: Formula, solver: Solver
) -> list[Patch] | None:
    """Each hypothesis that is not yet covered adds the arc with the narrowest ball inside its own."""
    options = [arc for arc in arcs if arc.where is not sp.false]

    def covered(some: Sequence[Patch]) -> Formula:
        return any_of(*map(contains, some))

    chosen: list[Patch] = []
    while (point := solver.counterexample(Claim(covered(chosen), given), EFFORT)) is not None:
        widths = {
            arc: _width_inside(arc, contains(arc), point, solver) for arc in options if arc not in chosen
        }
        if not (inside := {arc: width for arc, width in widths.items() if width is not None}):
            return None
        chosen.append(min(inside, key=inside.__getitem__))
    for arc in chosen[:-1]:
        if solver.proves(covered(fewer := [other for other in chosen if other != arc]), given):
            chosen = fewer
    return chosen


def _width_inside(arc: Patch, contains: Formula, point: Values, solver: Solver) -> sp.Expr | None:
    """Of a ball of the arc that the ball at the point contains, if there is one."""
    if contains is sp.false:
        return None
    fixed = {x: point.get(x, sp.S.Zero) for x in sorted_symbols(contains)}
    if (found := solver.search(contains.matrix, fixed, [contains.variable])) is None:
        return None
    return substitute(arc.right - arc.left, fixed | {arc.variables[0]: found[contains.variable]}).evalf(30)
