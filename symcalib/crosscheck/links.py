"""What one function g(s) does on the ball: its least value, its value and its greatest on [s − γ, s + γ]."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import sympy as sp

from symcalib.crosscheck.evaluation import Values
from symcalib.crosscheck.intervals import End, Interval, hull, negligible
from symcalib.crosscheck.partitions import Part, overlay
from symcalib.crosscheck.pieces import IDENTITY, Piece, constant
from symcalib.crosscheck.piecewise import Compiler, negated
from symcalib.crosscheck.signs import signs
from symcalib.crosscheck.suprema import Suprema
from symcalib.model.symbols import s

Entry = TypeVar("Entry", covariant=True)
Other = TypeVar("Other")
Signed = TypeVar("Signed", Interval, Piece)


class Triple(NamedTuple, Generic[Entry]):
    """M̲, f(x) and M̄."""

    lower: Entry
    value: Entry
    upper: Entry

    def map(self, change: Callable[[Entry], Other]) -> "Triple[Other]":
        return Triple(change(self.lower), change(self.value), change(self.upper))


def mirrored(triple: Triple[Signed]) -> Triple[Signed]:
    """The triple of −f, which holds the margins for y = −1."""
    return Triple(-triple.upper, -triple.value, -triple.lower)


Path = Part[Triple[Piece]]  # hypotheses that depend continuously on one number
Slopes = Callable[[Triple[Piece]], Iterable[Piece]]


class Link:
    """A continuous g for |s| ≤ `extent`, cut wherever one of the `slopes` of its triple changes sign."""

    def __init__(
        self,
        expression: sp.Expr,
        values: Values,
        radius: Interval,
        extent: End,
        slopes: Slopes = lambda _: (),
    ) -> None:
        self._radius, self._extent, self._slopes = radius, extent, slopes
        reach = extent + radius.high + negligible()
        self._function = Compiler(s, values).function(expression, -reach, reach)
        self._above, self._below = Suprema(self._function), Suprema(negated(self._function))

    def triple(self, place: Interval) -> Triple[Interval]:
        window = place - self._radius, place + self._radius
        return Triple(-self._below.between(*window), self._above.value(place), self._above.between(*window))

    def paths(self, norm: Interval) -> list[Path]:
        """The open stretches of s in [−norm, norm]. With the corners, they are all of it."""
        return [path for path, _ in self._within(norm)]

    def corners(self, norm: Interval) -> list[Triple[Interval]]:
        """The triples at the ends of the paths, and throughout a path on which a slope has no known sign."""
        found = [(-norm, self.triple(-norm))]
        for path, steady in self._within(norm):
            for place in (Interval(path.low), Interval(path.high)) if steady else (path.closure,):
                found.append((place, Triple(*(piece.over(place) for piece in path.label))))
        merged = found[:1]
        for place, triple in [*found[1:], (norm, self.triple(norm))]:
            last_place, last = merged[-1]
            if place.high - last_place.low <= 256 * negligible():
                merged[-1] = last_place, Triple(*map(hull, zip(last, triple, strict=True)))
            else:
                merged.append((place, triple))
        return [triple for _, triple in merged]

    def _within(self, norm: Interval) -> list[tuple[Path, bool]]:
        return [
            (Part(max(low, -norm.low), min(high, norm.low), triple), steady)
            for (low, high, triple), steady in self._stretches
            if max(low, -norm.low) < min(high, norm.low)
        ]

    @cached_property
    def _stretches(self) -> list[tuple[Path, bool]]:
        window = IDENTITY - constant(self._radius), IDENTITY + constant(self._radius)
        stretches: list[tuple[Path, bool]] = []
        for start, stop, value in self._function:
            ends = max(start, -self._extent), min(stop, self._extent)
            if ends[0] < ends[1]:
                below, above = self._below.along(*window, *ends), self._above.along(*window, *ends)
                for low, high, (depth, upper) in overlay(below, above):
                    stretches += (
                        self._cut(Part(low, high, Triple(-depth, value, upper))) if low != high else []
                    )
        return stretches

    def _cut(self, path: Path) -> list[tuple[Path, bool]]:
        stretches = [(path, True)]
        for slope in self._slopes(path.label):
            stretches = [
                (Part(low, high, path.label), steady and sign is not None)
                for stretch, steady in stretches
                for low, high, sign in signs(slope, stretch.low, stretch.high, weak=True)
                if low != high
            ]
        return stretches
