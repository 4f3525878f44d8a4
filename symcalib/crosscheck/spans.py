"""Sets of real numbers as lists of intervals whose ends may be open or closed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symcalib.crosscheck.intervals import BOTTOM, TOP, ZERO, End, Interval, hull
from symcalib.crosscheck.pieces import Piece, Ratio

Cut = tuple[End, int]  # just before a number, or just after it
BEFORE, AFTER = 0, 1


class Span(NamedTuple):
    start: Cut
    stop: Cut


LINE = Span((BOTTOM, AFTER), (TOP, BEFORE))


def closed(interval: Interval) -> Span:
    return common(Span((interval.low, BEFORE), (interval.high, AFTER)), LINE)


def part_as_span(low: End, high: End) -> Span:
    return Span((low, BEFORE), (low, AFTER)) if low == high else Span((low, AFTER), (high, BEFORE))


def common(first: Span, second: Span) -> Span:
    return Span(max(first.start, second.start), min(first.stop, second.stop))


def union(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(span for span in spans if span.start < span.stop):
        if merged and span.start <= merged[-1].stop:
            merged[-1] = Span(merged[-1].start, max(merged[-1].stop, span.stop))
        else:
            merged.append(span)
    return merged


def without(spans: list[Span], removed: list[Span]) -> list[Span]:
    """The difference of two unions."""
    starts, stops = (
        [LINE.start, *(span.stop for span in removed)],
        [*(span.start for span in removed), LINE.stop],
    )
    return union(common(span, Span(*gap)) for span in spans for gap in zip(starts, stops, strict=True))


def points_and_stretches(span: Span) -> Iterator[tuple[End, End]]:
    (low, first_side), (high, last_side) = span
    if span.start < span.stop:
        if first_side == BEFORE:
            yield low, low
        if low != high:
            yield low, high
        if low != high and last_side == AFTER:
            yield high, high


def image(piece: Piece, low: End, high: End) -> tuple[Span, Span]:
    """Values that a continuous piece surely takes on a point or an open interval, and all that it may."""
    left, right = sorted((piece.limit(low), piece.limit(high)), key=lambda end: end.low)
    inner = Span((left.high, AFTER), (right.low, BEFORE))
    if piece.fixed is not None or low == high:
        return closed(left) if left.exact else inner, closed(left)
    if not (isinstance(piece, Ratio) and piece.affine):
        slope = piece.derivative.over(Interval(low, high))
        if slope.low < ZERO < slope.high:
            return inner, closed(piece.over(Interval(low, high)))
    if left.high < right.low:
        return inner, Span((left.low, AFTER), (right.high, BEFORE))
    return inner, closed(hull([left, right]))
