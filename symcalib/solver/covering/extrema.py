"""The infimum or supremum of a function given piece by piece.

It lies at an isolated point, or at the better end of a stretch on which the function is monotone.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import pairwise
from math import inf

from symcalib.solver.covering.covering import Span, inside
from symcalib.solver.covering.germs import (
    Germ,
    Sample,
    Trace,
    Value,
    compare,
    extreme,
    roots,
    true_degree,
    value_at,
    vanishes,
)
from symcalib.solver.covering.numbers import sort_key
from symcalib.solver.covering.polynomials import Ratio
from symcalib.terms.errors import Undecided


@dataclass(frozen=True)
class Stretch:
    """A span on which the function rises (trend 1), falls (−1) or is constant (0), with its end values."""

    span: Span
    trend: int
    first: Value
    last: Value

    def best(self, direction: int) -> Value:
        return self.last if self.trend == direction else self.first


def stretches(sample: Sample, pieces: list[tuple[Span, Value]], trace: Trace) -> Iterator[Stretch]:
    level = sample.level + 1
    for span, function in pieces:
        if isinstance(function, float) or function.polynomial.degrees[level] <= 0:
            yield Stretch(span, 0, function, function)
        elif span.is_point:
            assert not isinstance(span.low, float)
            value = value_at(sample, function, span.low, trace)
            yield Stretch(span, 0, value, value)
        elif isinstance(function, Ratio):
            for low, high in pairwise([span.low, *_turning_points(sample, span, function, trace), span.high]):
                part = Span(low, high)
                slope = function.slope
                trend = (sample if slope.level < level else sample.extended(inside(sample, part))).sign(slope)
                first, last = (
                    _limit(sample, function, low, -trend, trace),
                    _limit(sample, function, high, trend, trace),
                )
                yield Stretch(part, trend, first, last)
                if high is not span.high:
                    yield Stretch(Span(high, high), 0, last, last)
        else:
            raise Undecided("an infimum ranges over an irrational function of its variable")


def extremum(sample: Sample, found: list[Stretch], direction: int, trace: Trace) -> Value:
    """The supremum (direction 1) or infimum (−1)."""
    found = [
        stretch
        for before, stretch in zip([None, *found], found, strict=False)
        if not (before and stretch.span.is_point and stretch.first is before.last)
    ]
    candidates = []
    for position, stretch in enumerate(found):
        # A value from which a neighbour goes on improving need not be compared with anything.
        neighbour = position + stretch.trend * direction
        onward = found[neighbour] if stretch.trend and 0 <= neighbour < len(found) else None
        if not (
            onward and onward.trend == stretch.trend and onward.best(-direction) is stretch.best(direction)
        ):
            candidates.append(stretch.best(direction))
    return extreme(sample, dict.fromkeys(candidates), direction, trace)


def rises(sample: Sample, found: list[Stretch], trace: Trace) -> bool:
    return any(stretch.trend > 0 for stretch in found) or any(
        compare(sample, before.last, after.first, trace) < 0 for before, after in pairwise(found)
    )


class Table:
    """Extrema of one fixed function over many intervals, without going through its pieces each time."""

    def __init__(self, sample: Sample, pieces: list[tuple[Span, Value]], direction: int) -> None:
        self._pieces, self._direction = pieces, direction
        best = [self._best(sample, [piece], {}) for piece in pieces]
        self._values = sorted(dict.fromkeys(best), key=cmp_to_key(sample.order), reverse=direction > 0)
        rank = {value: position for position, value in enumerate(self._values)}
        self._ranks = [rank[value] for value in best]

    def extremum(self, sample: Sample, spans: list[Span], trace: Trace) -> Value:
        return extreme(sample, [self._over(sample, span, trace) for span in spans], self._direction, trace)

    def _over(self, sample: Sample, span: Span, trace: Trace) -> Value:
        sides = (0, 0) if span.is_point else (1, -1)
        first, last = (
            self._position(sample, *end, trace) for end in zip((span.low, span.high), sides, strict=True)
        )
        (start, opening), (stop, closing) = self._pieces[first], self._pieces[last]
        if first == last:
            return self._best(sample, [(span, opening)], trace)
        ends = [(Span(span.low, start.high), opening), (Span(stop.low, span.high), closing)]
        values = [self._best(sample, [end], trace) for end in ends]
        values += [self._values[min(self._ranks[first + 1 : last])]] if first + 1 < last else []
        return extreme(sample, values, self._direction, trace)

    def _position(self, sample: Sample, place: Value, side: int, trace: Trace) -> int:
        """Of the piece at the place (side 0), or just above (1) or below (−1) it."""

        def reaches(piece: tuple[Span, Value]) -> bool:
            beyond = sample.order(piece[0].high, place)
            return beyond > 0 or (beyond == 0 and side < piece[0].is_point)

        position = bisect_left(self._pieces, True, key=reaches)
        for end in (self._pieces[position][0].low, self._pieces[position][0].high):
            compare(sample, end, place, trace)
        return position

    def _best(self, sample: Sample, pieces: list[tuple[Span, Value]], trace: Trace) -> Value:
        return extremum(sample, list(stretches(sample, pieces, trace)), self._direction, trace)


def _turning_points(sample: Sample, span: Span, function: Ratio, trace: Trace) -> list[Germ]:
    within = [
        root
        for root in roots(sample, [function.slope], sample.level + 1, trace)
        if compare(sample, root, span.low, trace) > 0 and compare(sample, root, span.high, trace) < 0
    ]
    distinct: list[Germ] = []
    for root in sorted(within, key=lambda root: sort_key(sample.number(root))):
        if not distinct or compare(sample, distinct[-1], root, trace):
            distinct.append(root)
    return distinct


def _limit(sample: Sample, function: Ratio, end: Value, escape: int, trace: Trace) -> Value:
    """The limit at one end of a monotone stretch; if it is infinite, `escape` is its sign."""
    ring, level = sample.ring, sample.level + 1
    top, bottom = function.top, function.bottom
    if isinstance(end, float):
        above, below = (true_degree(sample, part, level, trace) for part in (top, bottom))
        if above != below:
            return escape * inf if above > below else ring.constant(0)
        return ring.ratio(top.coefficients(level)[above].raw, bottom.coefficients(level)[below].raw)
    while bottom.level == level and vanishes(sample, bottom, end, trace):
        if not vanishes(sample, top, end, trace):
            return escape * inf
        top, bottom = top.derivative(level), bottom.derivative(level)
    return value_at(sample, function if top is function.top else ring.ratio(top.raw, bottom.raw), end, trace)
