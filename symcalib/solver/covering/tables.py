"""Extrema of one fixed function over many intervals, without going through its pieces each time."""

from bisect import bisect_left
from functools import cmp_to_key

from symcalib.solver.covering.covering import Span
from symcalib.solver.covering.extrema import extremum, stretches
from symcalib.solver.covering.germs import Sample, Trace, Value, compare, extreme


class Table:
    """The pieces of a function of one variable on the whole line, each with its best value."""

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
