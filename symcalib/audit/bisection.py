"""Proved bounds on an infimum, by splitting the cell with the least lower bound over and over."""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from typing import Any, Generic, Protocol, Self, TypeVar

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.intervals import TOP, End
from symcalib.model.distribution import Bounds
from symcalib.terms.errors import Undecided

DIGITS = 10**5  # bounds are rounded outwards to multiples of its inverse


class _Divisible(Protocol):
    def halves(self) -> tuple[Self, Self]: ...

    def __lt__(self, other: Any, /) -> bool: ...


Cell = TypeVar("Cell", bound=_Divisible)
Place = TypeVar("Place")


class Bisection(Generic[Cell, Place]):
    """`floor` bounds the function from below on a cell, and is TOP if the cell misses the set.

    `samples` gives places of the set, each after a number that the function does not exceed there.
    """

    def __init__(
        self,
        cells: Iterable[Cell],
        floor: Callable[[Cell], End],
        samples: Callable[[Cell], Iterable[tuple[End, Place]]],
    ) -> None:
        self._floor, self._samples = floor, samples
        self._cells: list[tuple[End, Cell]] = []
        self.upper: End = TOP
        self.best: Place | None = None
        for cell in cells:
            self._consider(cell)

    @property
    def lower(self) -> End:
        return min(self._cells[0][0], self.upper) if self._cells else self.upper

    @property
    def bounds(self) -> Bounds:
        return rounded(self.lower, self.upper)

    def offer(self, value: End, place: Place) -> None:
        if value < self.upper:
            self.upper, self.best = value, place

    def split(self) -> bool:
        """False if the bounds have met."""
        if self.lower == self.upper:
            return False
        for half in heappop(self._cells)[1].halves():
            self._consider(half)
        return True

    def _consider(self, cell: Cell) -> None:
        for value, place in self._samples(cell):
            self.offer(value, place)
        if (floor := self._floor(cell)) < self.upper:
            heappush(self._cells, (floor, cell))


def rounded(lower: End, upper: End) -> Bounds:
    if not isinstance(lower, fmpq) and lower is not TOP:
        raise Undecided("interval arithmetic gives no bound on this risk")
    return Bounds(_rounded(lower, -1), _rounded(upper, 1))


def _rounded(number: End, side: int) -> sp.Expr:
    if not isinstance(number, fmpq):
        return sp.oo
    return sp.Rational(side * int((side * number * DIGITS).ceil()), DIGITS)
