"""Enclosures of a term's slope, joined from short stretches of a grid.

Interval arithmetic overstates a slope in proportion to the width it is given, and neighbours share stretches.
"""

from functools import cache

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.evaluation import slope
from symcalib.crosscheck.intervals import Interval, hull

Span = tuple[fmpq, fmpq]

_FINENESS = 3  # a span has about 2³ stretches


class Slopes:
    """Of a continuous term."""

    def __init__(self, term: sp.Expr) -> None:
        self._term = term
        self._on_grid = cache(self._enclosed)

    def over(self, x: sp.Symbol, box: dict[sp.Symbol, Span]) -> Interval:
        width = box[x][1] - box[x][0]
        level = _FINENESS + width.q.bit_length() - width.p.bit_length()
        scale = fmpq(2) ** level
        steps = {
            y: (int((low * scale).floor()), int((high * scale).ceil())) for y, (low, high) in box.items()
        }
        first, last = steps[x]
        stretches = (steps | {x: (i, i + 1)} for i in range(first, max(last, first + 1)))
        return hull(self._on_grid(x, level, tuple(each.items())) for each in stretches)

    def _enclosed(
        self, x: sp.Symbol, level: int, steps: tuple[tuple[sp.Symbol, tuple[int, int]], ...]
    ) -> Interval:
        unit = fmpq(2) ** -level
        return slope(self._term, x, {y: Interval(low * unit, high * unit) for y, (low, high) in steps})
