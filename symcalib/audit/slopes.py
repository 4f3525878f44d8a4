"""Bounds on the slope of a continuous loss, with which lines are drawn below it."""

from functools import cache

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.evaluation import slope
from symcalib.crosscheck.intervals import Interval, hull
from symcalib.model.symbols import t

Span = tuple[fmpq, fmpq]

_FINENESS = 3  # a span has about 2³ stretches
_BESIDE = fmpq(1, 2**40)


class Slopes:
    def __init__(self, loss: sp.Expr) -> None:
        self._loss = loss
        self._on_stretch = cache(self._enclosed)

    def over(self, span: Span) -> Interval:
        """Joined from stretches of a grid, which neighbours share. One wide enclosure would be far looser."""
        width = span[1] - span[0]
        level = _FINENESS + width.q.bit_length() - width.p.bit_length()
        scale = fmpq(2) ** level
        first, last = int((span[0] * scale).floor()), int((span[1] * scale).floor())
        return hull(self._on_stretch(level, index) for index in range(first, last + 1))

    def beside(self, place: fmpq) -> Interval:
        """It holds the slopes on both sides of a kink."""
        return slope(self._loss, t, {t: Interval(place - _BESIDE, place + _BESIDE)})

    def _enclosed(self, level: int, index: int) -> Interval:
        unit = fmpq(2) ** -level
        return slope(self._loss, t, {t: Interval(index * unit, (index + 1) * unit)})
