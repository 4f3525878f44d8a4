"""Exact minimal risks of the affine family, where a point's cost is a broken line in one of its margins.

The hypotheses are the part of the cone v₁² + v₂² = a² with 0 ≤ a ≤ W and |b| ≤ B. These bounds, the kinks of
the costs and the edges of robustness are walls, between which the risk is linear. Along a straight line in
the cone a minimiser can slide to one more wall, and fewer than two walls leave such a line through every
point. So on a closed union of faces some minimiser lies where a = 0 meets a wall, or on three walls, or on
two walls where the risk is stationary along the conic that they cut out.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from math import comb
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from symcalib.audit.broken_line import BrokenLine
from symcalib.audit.margins import LEAST, ORIGIN, Margins, Point
from symcalib.audit.surds import Surd
from symcalib.crosscheck.intervals import ONE, ZERO
from symcalib.model.distribution import Weights

_MOST_LINES = 250_000  # to meet with the cone; their number is exponential in that of the points
_V1, _V2, _A, _B = Point(v1=ONE), Point(v2=ONE), Point(a=ONE), Point(b=ONE)


class Corner(NamedTuple):
    """The hypothesis `base` + √`square`·`step`."""

    base: Point
    step: Point = ORIGIN
    square: fmpq = ZERO

    def under(self, form: Point) -> Surd:
        return Surd(form.dot(self.base), form.dot(self.step), self.square)

    @property
    def weights(self) -> Weights:
        return tuple(self.under(form).term() for form in (_V1, _V2, _B))


class Candidate(NamedTuple):
    risk: Surd
    corner: Corner
    signs: list[int]  # of the least margins


class _Wall(NamedTuple):
    normal: Point
    level: fmpq


class Arrangement:
    def __init__(self, margins: Margins, cost: BrokenLine) -> None:
        self._margins, self._cost = margins, cost
        self._forms, self._least = margins.at(cost.margin), margins.at(LEAST)
        self._slopes = {slope for slope, _ in cost.pieces}
        walls = [
            _Wall(_A, margins.largest_norm),
            *(_Wall(_B, side * margins.largest_bias) for side in (1, -1)),
            *(_Wall(form, ZERO) for form in self._least),
            *(_Wall(form, kink) for form in self._forms for kink in cost.kinks),
        ]
        self._walls = list(dict.fromkeys(walls))

    @property
    def is_small(self) -> bool:
        count = len(self._walls)
        gradients: int = len(self._slopes) ** len(self._forms)
        return comb(count, 3) + comb(count, 2) * gradients <= _MOST_LINES

    @cached_property
    def candidates(self) -> list[Candidate]:
        """The rational ones come first, since they make the plainer witnesses."""
        corners = sorted(filter(self._is_in_family, dict.fromkeys(self._corners())), key=_is_irrational)
        return [Candidate(self._risk(x), x, [x.under(form).sign() for form in self._least]) for x in corners]

    def _corners(self) -> Iterator[Corner]:
        yield Corner(ORIGIN)
        yield from (Corner(Point(b=level / normal.b)) for normal, level in self._walls if normal.b)
        for triple in combinations(self._walls, 3):
            yield from _on_cone(triple)
        gradients = self._gradients()
        for pair in combinations(self._walls, 2):
            lines = (_line([*pair, _Wall(gradient, ZERO)]) for gradient in gradients)
            for level in dict.fromkeys(line[1] for line in lines if line):
                # The risk is stationary where the direction that keeps it level is tangent to the cone.
                yield from _on_cone([*pair, _Wall(_polar(level), ZERO)])

    def _gradients(self) -> list[Point]:
        gradients = [ORIGIN]
        for mass, form in zip(self._margins.masses, self._forms, strict=True):
            sums = (each.plus(mass * slope, form) for each in gradients for slope in sorted(self._slopes))
            gradients = list(dict.fromkeys(sums))
        # On a whole ellipse of minimisers any point will do, such as one with the least v₁.
        return [*gradients, _V1]

    def _is_in_family(self, corner: Corner) -> bool:
        norm, bias, margins = corner.under(_A), corner.under(_B), self._margins
        fits = norm.sign() >= 0 >= norm.against(margins.largest_norm)
        return fits and bias.against(-margins.largest_bias) >= 0 >= bias.against(margins.largest_bias)

    def _risk(self, corner: Corner) -> Surd:
        return self._cost.mean(zip(self._margins.masses, map(corner.under, self._forms), strict=True))


def best(candidates: Sequence[Candidate]) -> Candidate:
    """The first with the least risk."""
    found = candidates[0]
    for each in candidates:
        found = each if each.risk.is_below(found.risk) else found
    return found


def _is_irrational(corner: Corner) -> bool:
    return bool(corner.square)


def _polar(point: Point) -> Point:
    """Half the gradient of v₁² + v₂² − a²."""
    return Point(point.v1, point.v2, -point.a)


def _line(walls: Sequence[_Wall]) -> tuple[Point, Point] | None:
    """A point and the direction of the line in which three walls meet, if they do."""
    reduced, rank = fmpq_mat([[*wall.normal, wall.level] for wall in walls]).rref()
    if rank < 3:
        return None
    rows = reduced.tolist()
    pivots = [next(column for column, entry in enumerate(row) if entry) for row in rows]
    if 4 in pivots:
        return None
    (free,) = set(range(4)).difference(pivots)
    start, step = [ZERO] * 4, [ONE] * 4
    for pivot, row in zip(pivots, rows, strict=True):
        start[pivot], step[pivot] = row[4], -row[free]
    return Point(*start), Point(*step)


def _on_cone(walls: Sequence[_Wall]) -> list[Corner]:
    """A line that lies in the cone gives none: its ends are on other lines, which cross the cone."""
    if (line := _line(walls)) is None:
        return []
    start, step = line
    second, first, constant = _polar(step).dot(step), _polar(step).dot(start), _polar(start).dot(start)
    if not second:
        return [Corner(start.plus(-constant / (2 * first), step))] if first else []
    middle, square = start.plus(-first / second, step), (first**2 - second * constant) / second**2
    if square < 0:
        return []
    if (root := fmpq(square.p.isqrt(), square.q.isqrt())) ** 2 == square:
        return [Corner(middle.plus(side * root, step)) for side in (1, -1)]
    return [Corner(middle, ORIGIN.plus(side, step), square) for side in (ONE, -ONE)]
