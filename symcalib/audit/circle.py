"""The unit circle in rational coordinates, and bounds on an infimum over it by interval arithmetic."""

from collections.abc import Iterator
from typing import NamedTuple

import sympy as sp
from flint import ctx, fmpq

from symcalib.audit.bisection import Bisection
from symcalib.crosscheck.evaluation import evaluate, holds
from symcalib.crosscheck.intervals import PRECISION, TOP, End, Interval
from symcalib.model.distribution import Bounds, Vector
from symcalib.terms import Formula

W1, W2 = sp.symbols("w_1 w_2")

_SPLITS = 600


def direction(u: sp.Expr, half: int) -> Vector:
    """The right (1) or left (−1) half of the circle, as u runs over [−1, 1]."""
    return half * (1 - u**2) / (1 + u**2), half * 2 * u / (1 + u**2)


class Arc(NamedTuple):
    """Part of a quadrant, between two values of u."""

    start: fmpq
    stop: fmpq
    half: int

    @property
    def ends(self) -> list[Vector]:
        return [direction(u, self.half) for u in (self.start, self.stop)]

    @property
    def apex(self) -> Vector:
        """Where the tangents at the ends meet. The arc lies in the triangle of these three points."""
        product = self.start * self.stop
        return self.half * (1 - product) / (1 + product), self.half * (self.start + self.stop) / (1 + product)

    def halves(self) -> tuple["Arc", "Arc"]:
        middle = (self.start + self.stop) / 2
        return self._replace(stop=middle), self._replace(start=middle)


QUADRANTS = [Arc(fmpq(start), fmpq(start + 1), half) for half in (1, -1) for start in (-1, 0)]


def enclosed_infimum(term: sp.Expr, where: Formula) -> Bounds:
    def samples(arc: Arc) -> Iterator[tuple[End, Vector]]:
        for end in arc.ends:
            point = {W1: Interval(end[0]), W2: Interval(end[1])}
            if holds(where, point):
                yield evaluate(term, point).high, end

    def floor(arc: Arc) -> End:
        # Within a quadrant both weights are monotone in u.
        ranges = zip(*arc.ends, strict=True)
        box = {w: Interval(*sorted(pair)) for w, pair in zip((W1, W2), ranges, strict=True)}
        return TOP if holds(where, box) is False else evaluate(term, box).low

    with ctx.workprec(PRECISION):
        search = Bisection(QUADRANTS, floor, samples)
        for _ in range(_SPLITS):
            if not search.split():
                break
    return search.bounds
