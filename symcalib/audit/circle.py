"""The unit circle in rational coordinates, and bounds on an infimum over it by interval arithmetic."""

from heapq import heappop, heappush

import sympy as sp
from flint import ctx, fmpq

from symcalib.crosscheck.evaluation import evaluate, holds
from symcalib.crosscheck.intervals import PRECISION, TOP, End, Interval
from symcalib.model.distribution import Bounds, Vector
from symcalib.terms import Formula
from symcalib.terms.errors import Undecided

W1, W2 = sp.symbols("w_1 w_2")

_SPLITS = 600
_DIGITS = 10**5


def direction(u: sp.Expr, half: int) -> Vector:
    """The right (1) or left (−1) half of the circle, as u runs over [−1, 1]."""
    return half * (1 - u**2) / (1 + u**2), half * 2 * u / (1 + u**2)


def enclosed_infimum(term: sp.Expr, where: Formula) -> Bounds:
    """The arc with the least lower bound is split, over and over."""
    arcs: list[tuple[End, fmpq, fmpq, int]] = []
    upper: End = TOP

    def consider(start: fmpq, stop: fmpq, half: int) -> None:
        nonlocal upper
        ends = [direction(u, half) for u in (start, stop)]
        for end in ends:
            point = {W1: Interval(end[0]), W2: Interval(end[1])}
            if holds(where, point):
                upper = min(upper, evaluate(term, point).high)
        # Within a quadrant both weights are monotone in u.
        box = {w: Interval(*sorted(pair)) for w, pair in zip((W1, W2), zip(*ends, strict=True), strict=True)}
        if holds(where, box) is not False:
            heappush(arcs, (evaluate(term, box).low, start, stop, half))

    with ctx.workprec(PRECISION):
        for half in (1, -1):
            consider(fmpq(-1), fmpq(0), half)
            consider(fmpq(0), fmpq(1), half)
        for _ in range(_SPLITS):
            if not arcs or arcs[0][0] >= upper:
                break
            _, start, stop, half = heappop(arcs)
            consider(start, (start + stop) / 2, half)
            consider((start + stop) / 2, stop, half)
    lower = min(arcs[0][0], upper) if arcs else upper
    if not isinstance(lower, fmpq) and lower is not TOP:
        raise Undecided("interval arithmetic gives no bound on this risk")
    return Bounds(_rounded(lower, -1), _rounded(upper, 1))


def _rounded(number: End, side: int) -> sp.Expr:
    if not isinstance(number, fmpq):
        return sp.oo
    return sp.Rational(side * int((side * number * _DIGITS).ceil()), _DIGITS)
