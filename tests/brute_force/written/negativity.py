"""Asks z3 whether a polynomial is negative somewhere on a piece."""

from math import prod

import z3
from flint import fmpq_mat

from brute_force.formulas import Unclear

from .regions import RING

EFFORT = 300_000  # z3 counts steps, so that a verdict does not depend on the machine


def is_negative_somewhere(polynomial, piece):
    solver = z3.SolverFor("QF_NRA")
    solver.set(rlimit=EFFORT)
    solver.add(_term(polynomial) < 0, *(_term(guard) >= 0 for guard in piece.guards))
    hull = _planes_through(corners := piece.polytope.corners)
    solver.add(*(_term(plane) == 0 for plane in hull))
    if len(hull) == 2:
        # Where a link is flat, a polygon's triples are a segment, whose ends need not be facets.
        for axis, x in enumerate(RING.gens()):
            low, *_, high = sorted(corner[axis] for corner in corners)
            solver.add(_term(x - low) >= 0, _term(high - x) >= 0)
    for facet in piece.polytope.facets():
        for plane in _planes_through(facet):
            heights = [plane(*corner[:3]) for corner in corners]
            if (min(heights) < 0) != (max(heights) > 0):
                solver.add(_term(plane if max(heights) > 0 else -plane) >= 0)
    if (answer := solver.check()) == z3.unknown:
        raise Unclear("the least risk on a curved piece is not known")
    return answer == z3.sat


def _planes_through(corners):
    """A basis of the affine functions that vanish there."""
    basis, count = fmpq_mat([[*corner[:3], 1] for corner in corners]).numer_denom()[0].nullspace()
    planes = [sum((basis[i, j] * x for i, x in enumerate(RING.gens())), basis[3, j]) for j in range(count)]
    return [plane / plane.leading_coefficient() for plane in planes]


def _term(polynomial):
    unknowns = z3.Reals("x y z")
    products = (
        prod((x for x, n in zip(unknowns, powers, strict=True) for _ in range(n)), start=z3.RealVal(str(c)))
        for powers, c in polynomial.terms()
    )
    return sum(products, z3.RealVal(0))
