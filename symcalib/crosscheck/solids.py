"""The surrogate's losses on a polytope of triples, as patches: its corners or edges, where those suffice."""

from collections.abc import Callable, Sequence
from functools import cached_property

from flint import fmpq

from symcalib.crosscheck.arcs import Arc, Losses, Patch, arcs_of, inner_risk
from symcalib.crosscheck.charges import Charge
from symcalib.crosscheck.cutting import Cutter
from symcalib.crosscheck.forms import Form, plane_of
from symcalib.crosscheck.intervals import ONE, TOP, ZERO, Interval, least
from symcalib.crosscheck.links import Triple
from symcalib.crosscheck.partitions import Part
from symcalib.crosscheck.pieces import IDENTITY, number
from symcalib.crosscheck.polytopes import AXES, Polytope, Vector, dot, opposite, single

Pair = tuple[Form, Form]  # for y = +1 and for y = −1


class Solids:
    """`spend` is told the work, and says whether there is room for more."""

    def __init__(self, charges: Sequence[Charge], spend: Callable[[int], bool]) -> None:
        self._plus, self._minus = map(Cutter, charges)
        self.spend = spend

    def patches(self, where: Polytope) -> list[Patch]:
        """With the same infimum as the polytope, at every η."""
        return [
            patch
            for outer, plus in self._plus.forms(where)
            for part, minus in self._minus.forms(outer)
            for patch in self._reduced((plus, minus), part)
        ]

    def _reduced(self, forms: Pair, where: Polytope) -> Sequence[Patch]:
        plus, minus = map(plane_of, forms)
        if plus is not None and minus is not None:
            self.spend(2)
            falling = (ray for ray in where.rays if min(dot(plus, ray), dot(minus, ray)) < ZERO)
            corners = [Arc(ZERO, ZERO, number(dot(plus, x)), number(dot(minus, x))) for x in where.points]
            return corners + [arc for ray in falling for arc in _edge(forms, where.points[0], ray)]
        self.spend(4)
        if any(form.is_rough for form in forms):
            return [_Solid(self, forms, where)]
        if len(where.corners) <= 2:
            return _edge(forms, where.points[0], (where.points + where.rays)[-1])
        for direction in where.directions():
            slopes = [form.slope(where, direction) for form in forms]
            # Where neither loss rises, each hypothesis can slide to a face.
            ways = [direction] * all(slope.high <= ZERO for slope in slopes)
            ways += [opposite(direction)] * all(slope.low >= ZERO for slope in slopes)
            if options := [faces for way in ways if (faces := where.faces_towards(way))]:
                return [patch for face in min(options, key=len) for patch in self._reduced(forms, face)]
        return [_Solid(self, forms, where)]


def _edge(forms: Pair, start: Vector, end: Vector) -> list[Arc]:
    """From a point to a point, or in a direction."""
    lines = (number(a) + number(b - a * end[0]) * IDENTITY for a, b in zip(start[1:], end[1:], strict=True))
    path = Part(ZERO, ZERO if start == end else ONE if end[0] else TOP, Triple(*lines))
    return arcs_of(*(form.along(path) for form in forms))


class _Solid:
    """A polytope on which the least risk may lie inside."""

    def __init__(self, solids: Solids, forms: Pair, where: Polytope) -> None:
        self._solids, self._forms, self._where = solids, forms, where
        self.losses = self._over(where)

    @cached_property
    def halves(self) -> list[Patch]:
        halves = self._where.halves() if self._solids.spend(4) else []
        return [patch for half in halves for patch in self._solids.patches(half)]

    def infimum(self, eta: fmpq) -> Interval:
        floor = inner_risk(self.losses, eta).low
        risks = [inner_risk(losses, eta) for losses in self._samples]
        if not self._where.rays:
            gradient, centre = [inner_risk(slopes, eta) for slopes in self._gradient], self._where.centre
            # The mean-value bound is concave, and so least at a corner.
            changes = (
                sum((g.times(a - b) for g, a, b in zip(gradient, x[1:], centre[1:], strict=True)), risks[0])
                for x in self._where.points
            )
            floor = max(floor, least(changes).low)
        return Interval(floor, least(risks).high)

    @cached_property
    def _samples(self) -> list[Losses]:
        return [self._over(single(point)) for point in (self._where.centre, *self._where.points)]

    @cached_property
    def _gradient(self) -> list[Losses]:
        plus, minus = self._forms
        return [(plus.slope(self._where, axis), minus.slope(self._where, axis)) for axis in AXES]

    def _over(self, where: Polytope) -> Losses:
        return self._forms[0].over(where), self._forms[1].over(where)
