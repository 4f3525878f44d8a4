"""Sets of hypotheses on which the inner risk can be bounded, and which can be cut to bound it better."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from flint import fmpq

from symcalib.crosscheck.intervals import (
    HUGE,
    ONE,
    TOP,
    ZERO,
    End,
    Interval,
    greatest,
    hull,
    interior_point,
    least,
)
from symcalib.crosscheck.partitions import overlay
from symcalib.crosscheck.pieces import Piece, Ratio, number
from symcalib.crosscheck.piecewise import Function

Losses = tuple[Interval, Interval]  # for y = +1 and for y = −1
Vertex = tuple[fmpq, fmpq]


def inner_risk(losses: Losses, eta: fmpq) -> Interval:
    return losses[0].times(eta) + losses[1].times(1 - eta)


class Patch(Protocol):
    """A set of hypotheses that a search for an infimum can bound and divide."""

    @property
    def losses(self) -> Losses:
        """Encloses the losses of all of them."""

    @property
    def halves(self) -> Sequence[Patch]:
        """Smaller sets with the same infimum between them; none if cutting is of no use."""

    def infimum(self, eta: fmpq) -> Interval: ...


class Arc:
    """The two losses along a point or an open interval of hypotheses."""

    def __init__(self, low: End, high: End, plus: Piece, minus: Piece, ends: Sequence[Losses] = ()) -> None:
        self.low, self.high, self.plus, self.minus = low, high, plus, minus
        self.flat = low == high or (plus.fixed is not None and minus.fixed is not None)
        self.exact = isinstance(plus, Ratio) and isinstance(minus, Ratio)
        self._known_ends = ends

    @cached_property
    def ends(self) -> Sequence[Losses]:
        """The limits at the ends, which an infimum cannot tell from values."""
        return self._known_ends or [
            self.at(end) for end in ((self.low,) if self.flat else (self.low, self.high))
        ]

    @cached_property
    def vertices(self) -> list[Vertex]:
        """The exact ends, if the losses move along the straight line between them; otherwise none."""
        if not (
            self.flat or all(isinstance(piece, Ratio) and piece.affine for piece in (self.plus, self.minus))
        ):
            return []
        found = [(plus.rational, minus.rational) for plus, minus in self.ends]
        exact = [(plus, minus) for plus, minus in found if plus is not None and minus is not None]
        return exact if len(exact) == len(found) else []

    @cached_property
    def losses(self) -> Losses:
        if self.flat:
            return self.ends[0]
        stretch = Interval(self.low, self.high)
        return self.plus.over(stretch), self.minus.over(stretch)

    @cached_property
    def halves(self) -> list[Arc]:
        if self.flat or Interval(self.low, self.high).narrow or self.low > HUGE or self.high < -HUGE:
            return []
        middle = interior_point(self.low, self.high)
        there = self.at(middle)
        return [
            Arc(self.low, middle, self.plus, self.minus, [self.ends[0], there]),
            Arc(middle, self.high, self.plus, self.minus, [there, self.ends[1]]),
        ]

    def infimum(self, eta: fmpq) -> Interval:
        anywhere = inner_risk(self.losses, eta)
        if self.flat:
            return anywhere
        if self.exact and isinstance(risk := number(eta) * self.plus + number(1 - eta) * self.minus, Ratio):
            return least(risk.extremes(Interval(self.low, self.high)))
        left, right = (inner_risk(end, eta) for end in self.ends)
        floor = _floor(left.low, right.low, inner_risk(self._slopes, eta), self.high - self.low)
        return Interval(
            anywhere.low if floor is None else max(anywhere.low, floor), min(left.high, right.high)
        )

    @cached_property
    def _slopes(self) -> Losses:
        stretch = Interval(self.low, self.high)
        return self.plus.derivative.over(stretch), self.minus.derivative.over(stretch)

    def at(self, end: End) -> Losses:
        return self.plus.limit(end), self.minus.limit(end)


def arcs_of(plus: Function, minus: Function) -> list[Arc]:
    return [Arc(low, high, *both) for low, high, both in overlay(plus, minus)]


class TwoValued:
    """Functions that take one value from each of two lists of arcs on the ball, and pay for the worse."""

    def __init__(self, first: Sequence[Arc], second: Sequence[Arc]) -> None:
        self.first, self.second = first, second

    @cached_property
    def losses(self) -> Losses:
        return _worse(*(_enclosing(arcs) for arcs in (self.first, self.second)))

    @cached_property
    def halves(self) -> list[TwoValued]:
        sides = sorted((self.first, self.second), key=lambda arcs: (len(arcs), _spread(arcs)), reverse=True)
        for cut, kept in (sides, sides[::-1]):
            middle = len(cut) // 2
            parts = [cut[:middle], cut[middle:]] if middle else [[half] for half in cut[0].halves]
            if parts:
                return [TwoValued(part, kept) for part in parts]
        return []

    def infimum(self, eta: fmpq) -> Interval:
        floor = inner_risk(self.losses, eta).low
        if len(self.first) > 1 or len(self.second) > 1:
            return Interval(floor, TOP)
        one, other = self.first[0], self.second[0]
        if one.vertices and other.vertices:
            return Interval(min(eta * plus + (1 - eta) * minus for plus, minus in self._candidates))
        taken = least(inner_risk(_worse(*both), eta) for both in itertools.product(one.ends, other.ends))
        return Interval(max(floor, one.infimum(eta).low, other.infimum(eta).low), taken.high)

    @cached_property
    def _candidates(self) -> list[Vertex]:
        """For two straight arcs the risk is convex on a square, and least where two creases or sides meet."""
        (p, q), (u, v) = ((arc.vertices[0], arc.vertices[-1]) for arc in (self.first[0], self.second[0]))
        lines = [(ONE, ZERO, ZERO), (ONE, ZERO, ONE), (ZERO, ONE, ZERO), (ZERO, ONE, ONE)]
        lines += [(q[k] - p[k], u[k] - v[k], u[k] - p[k]) for k in (0, 1)]
        found = []
        for (a, b, c), (d, e, f) in itertools.combinations(lines, 2):
            if determinant := a * e - b * d:
                x, y = (c * e - b * f) / determinant, (a * f - c * d) / determinant
                if ZERO <= x <= ONE and ZERO <= y <= ONE:
                    plus, minus = (max(p[k] + x * (q[k] - p[k]), u[k] + y * (v[k] - u[k])) for k in (0, 1))
                    found.append((plus, minus))
        return found


def _floor(left: End, right: End, slope: Interval, width: End) -> End | None:
    """The least that a function can be between its two ends, given its slopes."""
    falling, rising = slope.low, slope.high
    if falling >= ZERO or rising <= ZERO:
        return min(left, right)
    if (
        isinstance(falling, fmpq)
        and isinstance(rising, fmpq)
        and Interval(left, right).bounded
        and width < TOP
    ):
        return (left * rising - right * falling + width * falling * rising) * (1 / (rising - falling))
    return None


def _worse(one: Losses, other: Losses) -> Losses:
    return greatest([one[0], other[0]]), greatest([one[1], other[1]])


def _enclosing(arcs: Sequence[Arc]) -> Losses:
    return hull(arc.losses[0] for arc in arcs), hull(arc.losses[1] for arc in arcs)


def _spread(arcs: Sequence[Arc]) -> End:
    return max(loss.high - loss.low for loss in _enclosing(arcs))
