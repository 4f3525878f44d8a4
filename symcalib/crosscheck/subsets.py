"""Sets of real numbers, as partitions of the line into what belongs to them and what does not."""

from functools import partial
from itertools import pairwise

from flint import fmpq

from symcalib.crosscheck.intervals import BOTTOM, TOP, ZERO, End, Interval, hull
from symcalib.crosscheck.partitions import Part, balanced, combined, in_order
from symcalib.crosscheck.pieces import Piece

Subset = list[Part[bool]]


def between(low: End, high: End, with_ends: bool = False) -> Subset:
    cuts = [end for end in ([low] if low == high else sorted((low, high))) if isinstance(end, fmpq)]
    ends: list[End] = [BOTTOM, *cuts, TOP]
    stretches = [Part(a, b, low <= a and b <= high) for a, b in pairwise(ends)]
    return in_order(stretches + [Part(cut, cut, with_ends and low <= high) for cut in cuts])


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
    left, right = sorted((piece.limit(low), piece.limit(high)), key=lambda end: end.low)
    inner = between(left.high, right.low)
    if piece.fixed is not None or low == high:
        return closed(left) if left.exact else inner, closed(left)
    slope = piece.derivative.over(Interval(low, high))
    if slope.low < ZERO < slope.high:
        return inner, closed(piece.over(Interval(low, high)))
    return inner, between(left.low, right.high) if left.high < right.low else closed(hull([left, right]))
