"""The supremum of a function over a closed window, which may move. It gives M̲, M̄ and the loss on a ball."""

from bisect import bisect_left
from functools import cached_property, reduce
from itertools import pairwise

from flint import fmpq

from symcalib.crosscheck.evaluation import possible_signs
from symcalib.crosscheck.intervals import ZERO, End, Interval, greatest, hull
from symcalib.crosscheck.partitions import Part, overlay
from symcalib.crosscheck.pieces import Piece, constant
from symcalib.crosscheck.piecewise import Function, maximum
from symcalib.crosscheck.signs import signs


class Suprema:
    """A function on an open interval, cut into parts that rise (+1), fall (−1) or are enclosed flat (0)."""

    def __init__(self, function: Function) -> None:
        self.parts: Function = []
        self._directions: list[int] = []
        for low, high, piece in function:
            for part in signs(piece.derivative, low, high, weak=True):
                direction = 0 if part.is_point else part.label or 0
                flat = not direction and piece.fixed is None
                self.parts.append(
                    Part(part.low, part.high, constant(piece.over(part.closure)) if flat else piece)
                )
                self._directions.append(direction)
        self._cuts = [part.low for part in self.parts[1::2]]
        self._peaks: dict[tuple[int, int], Interval] = {}

    def value(self, x: Interval) -> Interval:
        parts = self.parts[self._index(x.low) : self._index(x.high) + 1]
        return hull(piece.over(Interval(max(low, x.low), min(high, x.high))) for low, high, piece in parts)

    def between(self, left: Interval, right: Interval) -> Interval:
        """The supremum over a window whose ends lie in the two intervals."""
        inside = self._inside(self._index(left.high), self._index(right.low))
        return greatest([self.value(left), self.value(right), *inside])

    def along(self, left: Piece, right: Piece, low: End, high: End) -> Function:
        """The supremum over [left(u), right(u)], for u in the point or open interval."""
        if low == high:
            return [Part(low, high, constant(self.between(left.limit(low), right.limit(low))))]
        found: Function = []
        for part in overlay(self._visits(left, low, high), self._visits(right, low, high)):
            first, last = part.label
            if first is None or last is None or first > last:
                candidates = [constant(self.between(left.over(part.closure), right.over(part.closure)))]
            else:
                candidates = [piece.after((left, right)[end]) for piece, end in self.candidates(first, last)]
            functions: list[Function] = [[Part(part.low, part.high, piece)] for piece in candidates]
            found.extend(reduce(maximum, functions))
        return found

    def candidates(self, first: int, last: int) -> list[tuple[Piece, int]]:
        """Functions of the left (0) or right (1) end of a window between two parts. The largest wins."""
        found = [(constant(peak), 0) for peak in self._inside(first, last)]
        found += [(self.parts[first].label, 0)] * (self._directions[first] < 0)
        return found + [(self.parts[last].label, 1)] * (self._directions[last] > 0)

    @cached_property
    def trend(self) -> int | None:
        """1 if the function surely never falls, and −1 if it surely never rises."""
        possible = {sign for move in self._moves for sign in possible_signs(move)}
        return 1 if -1 not in possible else -1 if 1 not in possible else None

    @property
    def surely_turns(self) -> bool:
        return {move.sign for move in self._moves} >= {-1, 1}

    @cached_property
    def _moves(self) -> list[Interval]:
        """Each has the sign of the change along a part, or from one to the next."""
        along = [
            piece.fixed - piece.fixed if piece.fixed is not None else Interval(fmpq(direction))
            for (_, _, piece), direction in zip(self.parts, self._directions, strict=True)
        ]
        return along + [
            after.label.limit(after.low) - before.label.limit(after.low)
            for before, after in pairwise(self.parts)
        ]

    def _index(self, x: End) -> int:
        """Open parts have even indices and the cuts between them odd ones."""
        position = bisect_left(self._cuts, x)
        return 2 * position + (position < len(self._cuts) and self._cuts[position] == x)

    def _visits(self, path: Piece, low: End, high: End) -> list[Part[int | None]]:
        """A partition by the index of the part in which the path lies."""
        reach = path.over(Interval(low, high))
        return self._visits_among(path, low, high, self._index(reach.low), self._index(reach.high))

    def _visits_among(
        self, path: Piece, low: End, high: End, first: int, last: int
    ) -> list[Part[int | None]]:
        if first >= last:
            return [Part(low, high, first if first == last else None)]
        cut = (first + last - 1) // 2 | 1
        visits: list[Part[int | None]] = []
        for start, stop, sign in signs(path - constant(Interval(self.parts[cut].low)), low, high):
            if sign:
                among = (cut + 1, last) if sign > 0 else (first, cut - 1)
                visits += self._visits_among(path, start, stop, *among)
            else:
                visits.append(Part(start, stop, None if sign is None else cut))
        return visits

    def _inside(self, first: int, last: int) -> list[Interval]:
        """The highest point of a window from one part to another, unless that is one of its two ends."""
        if first > last:
            return []
        first, last = first + (self._directions[first] < 0), last - (self._directions[last] > 0)
        if first > last:
            return []
        count = 1 << (last - first + 1).bit_length() - 1
        return [greatest([self._peak(first, count), self._peak(last - count + 1, count)])]

    def _peak(self, first: int, count: int) -> Interval:
        """The supremum over `count` parts, a power of two so that windows share their work."""
        if (first, count) not in self._peaks:
            if count == 1:
                low, high, piece = self.parts[first]
                peak = piece.limit((ZERO, high, low)[self._directions[first]])
            else:
                peak = greatest([self._peak(first, count // 2), self._peak(first + count // 2, count // 2)])
            self._peaks[first, count] = peak
        return self._peaks[first, count]
