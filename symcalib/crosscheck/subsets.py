"""Sets of real numbers, as partitions of the line into what belongs to them and what does not."""

from functools import partial

from flint import fmpq

from symcalib.crosscheck.intervals import BOTTOM, TOP, ZERO, End, Interval, hull
from symcalib.crosscheck.partitions import Part, balanced, combined
from symcalib.crosscheck.pieces import Piece

Subset = list[Part[bool]]


def between(low: End, high: End, with_ends: bool = False) -> Subset:
    # FLINT is slow to find that it cannot compare a number with an infinity.
    starts, stops = isinstance(low, fmpq), isinstance(high, fmpq)
    if low is TOP or high is BOTTOM or (starts and stops and low > high):
        return [Part(BOTTOM, TOP, False)]
    before = [Part(BOTTOM, low, False), Part(low, low, with_ends)] if starts else []
    if starts and stops and low == high:
        return [*before, Part(high, TOP, False)]
    after = [Part(high, high, with_ends), Part(high, TOP, False)] if stops else []
    return [*before, Part(low, high, True), *after]


def closed(interval: Interval) -> Subset:
    return between(interval.low, interval.high, with_ends=True)


def union(subsets: list[Subset]) -> Subset:
    return balanced([[Part(BOTTOM, TOP, False)], *subsets], partial(combined, rule=any))


def common(first: Subset, second: Subset) -> Subset:
    return combined(first, second, all)


def without(subset: Subset, removed: Subset) -> Subset:
    return combined(subset, removed, lambda both: both == (True, False))


def image(piece: Piece, low: End, high: End) -> tuple[Subset, Subset]:
    """Values that a continuous piece surely takes on a point or an open interval, and all that it may."""
    if piece.fixed is not None or low == high:
        only = closed(value := piece.limit(low))
        return only if value.exact else [Part(BOTTOM, TOP, False)], only
    left, right = sorted((piece.limit(low), piece.limit(high)), key=lambda end: end.low)
    inner = between(left.high, right.low)
    slope = piece.derivative.over(Interval(low, high))
    if slope.low < ZERO < slope.high:
        return inner, closed(piece.over(Interval(low, high)))
    return inner, between(left.low, right.high) if left.high < right.low else closed(hull([left, right]))
