"""Closed intervals with rational or infinite ends. A rational number is an interval of no width.

Arithmetic is exact; arb supplies the ends of transcendental values. Whatever is undefined is enclosed by
the whole line, so that it can never decide a comparison.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import total_ordering

from flint import arb, ctx, fmpq

PRECISION = 80  # bits
ZERO, HALF, ONE = fmpq(0), fmpq(1, 2), fmpq(1)
HUGE = fmpq(2**60)


def negligible() -> fmpq:
    """The width at which searches stop. It shrinks as the working precision grows."""
    return fmpq(1, 2 ** (ctx.prec * 11 // 20))


@total_ordering
class Infinity:
    """An end of the real line. Zero times it is zero, as the ends of a product require."""

    __slots__ = ("sign",)

    def __init__(self, sign: int) -> None:
        self.sign = sign

    def __repr__(self) -> str:
        return "oo" if self.sign > 0 else "-oo"

    def __float__(self) -> float:
        return self.sign * math.inf

    def __neg__(self) -> Infinity:
        return BOTTOM if self.sign > 0 else TOP

    def __add__(self, other: End) -> End:
        return self

    __radd__ = __sub__ = __add__

    def __rsub__(self, other: End) -> End:
        return -self

    def __mul__(self, other: End) -> End:
        return self if other > ZERO else -self if other < ZERO else ZERO

    __rmul__ = __mul__

    def __lt__(self, other: End) -> bool:
        return self.sign < 0 and other is not self


End = fmpq | Infinity
TOP, BOTTOM = Infinity(1), Infinity(-1)


class Interval:
    """A real number is known to lie between `low` and `high`."""

    __slots__ = ("high", "low")

    def __init__(self, low: End, high: End | None = None) -> None:
        self.low = low
        self.high = low if high is None else high

    def __repr__(self) -> str:
        return str(self.low) if self.exact else f"[{float(self.low):.12g}, {float(self.high):.12g}]"

    @property
    def exact(self) -> bool:
        return self.low is self.high or self.low == self.high

    @property
    def rational(self) -> fmpq | None:
        return self.low if isinstance(self.low, fmpq) and self.exact else None

    @property
    def bounded(self) -> bool:
        return isinstance(self.low, fmpq) and isinstance(self.high, fmpq)

    @property
    def narrow(self) -> bool:
        return self.exact or self.high - self.low <= negligible()

    @property
    def sign(self) -> int | None:
        return 1 if self.low > ZERO else -1 if self.high < ZERO else 0 if self.exact else None

    def meets(self, other: Interval) -> bool:
        return self.low <= other.high and other.low <= self.high

    def __neg__(self) -> Interval:
        return Interval(-self.low) if self.low is self.high else Interval(-self.high, -self.low)

    def __abs__(self) -> Interval:
        return greatest([self, -self, Interval(ZERO)])

    def __add__(self, other: Interval) -> Interval:
        if self.low is self.high and other.low is other.high and isinstance(other.low, fmpq):
            return Interval(self.low + other.low)
        # Infinite limits of opposite signs can add up to anything.
        low = BOTTOM if other.low is BOTTOM else self.low + other.low
        return Interval(low, TOP if other.high is TOP else self.high + other.high)

    def __sub__(self, other: Interval) -> Interval:
        return self + -other

    def __mul__(self, other: Interval) -> Interval:
        if self.low is self.high and other.low is other.high:
            return Interval(self.low * other.low)
        for first, second in ((self, other), (other, self)):
            if (factor := first.rational) is not None:
                # At the end of a piece, zero times an unbounded factor is a limit that can be anything.
                return second.times(factor) if factor or second.bounded else ANYTHING
        ends = (self.low * other.low, self.low * other.high, self.high * other.low, self.high * other.high)
        return Interval(min(ends), max(ends))

    def __truediv__(self, other: Interval) -> Interval:
        return self * other.reciprocal()

    def times(self, factor: fmpq) -> Interval:
        if self.low is self.high:
            return Interval(self.low * factor)
        low, high = self.low * factor, self.high * factor
        return Interval(high, low) if factor < ZERO else Interval(low, high)

    def reciprocal(self) -> Interval:
        if self.low < ZERO < self.high or self.low == self.high == ZERO:
            return ANYTHING
        if self.low is self.high:
            return Interval(_inverse(self.low, TOP))
        return Interval(_inverse(self.high, BOTTOM), _inverse(self.low, TOP))


ANYTHING = Interval(BOTTOM, TOP)


def hull(intervals: Iterable[Interval]) -> Interval:
    return _combined(intervals, min, max)


def least(intervals: Iterable[Interval]) -> Interval:
    return _combined(intervals, min, min)


def greatest(intervals: Iterable[Interval]) -> Interval:
    return _combined(intervals, max, max)


def from_ball(ball: arb) -> Interval:
    if not ball.is_finite():
        return ANYTHING
    return Interval(ball.fmpq()) if ball.is_exact() else Interval(ball.lower().fmpq(), ball.upper().fmpq())


def exp(x: Interval) -> Interval:
    # Further out, the ends would be fractions with thousands of digits.
    limit = fmpq(max(300, ctx.prec))
    if -limit < x.low and x.high < limit:
        return increasing(arb.exp, x)
    inside = increasing(arb.exp, Interval(min(max(x.low, -limit), limit), max(min(x.high, limit), -limit)))
    return Interval(ZERO if x.low < -limit else inside.low, TOP if x.high > limit else inside.high)


def log(x: Interval) -> Interval:
    if x.high <= ZERO or x.low is TOP:
        return ANYTHING
    return increasing(arb.log, x if x.low > ZERO else Interval(BOTTOM, x.high))


def power(base: Interval, exponent: Interval) -> Interval:
    fraction = exponent.rational
    if fraction is not None and fraction.q == 1:
        return _whole_power(base, int(fraction.p))
    if base.high < ZERO:
        return ANYTHING
    if base.high == ZERO:
        return Interval(ZERO) if exponent.low > ZERO else ANYTHING
    if fraction is not None and fraction.q <= 12 and (number := base.rational) is not None:
        root = fmpq(number.p.root(int(fraction.q)), number.q.root(int(fraction.q)))
        if root ** int(fraction.q) == number:
            return _whole_power(Interval(root), int(fraction.p))
    return exp(exponent * log(base))


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """A fraction of least denominator in the closed interval."""
    if low <= ZERO <= high:
        return ZERO
    if low.ceil() <= high:
        return fmpq(low.ceil())
    whole = fmpq(low.floor())
    return whole + 1 / simplest_between(1 / (high - whole), 1 / (low - whole))


def interior_point(low: End, high: End) -> fmpq:
    """Where to cut an open interval in two. Repeated cuts move fast along an infinite one."""
    if isinstance(low, fmpq):
        return (low + high) / 2 if isinstance(high, fmpq) else low + 1 + 2 * abs(low)
    return high - 1 - 2 * abs(high) if isinstance(high, fmpq) else ZERO


def _combined(
    intervals: Iterable[Interval], of_lows: Callable[[End, End], End], of_highs: Callable[[End, End], End]
) -> Interval:
    first, *others = intervals
    low, high = first.low, first.high
    for other in others:
        low, high = of_lows(low, other.low), of_highs(high, other.high)
    return Interval(low, high)


def _inverse(end: End, at_zero: End) -> End:
    return ZERO if isinstance(end, Infinity) else 1 / end if end else at_zero


def _whole_power(base: Interval, exponent: int) -> Interval:
    if exponent <= 0:
        return _whole_power(base, -exponent).reciprocal() if exponent else Interval(ONE)
    if exponent % 2 == 0:
        base = abs(base)
    return Interval(*(end**exponent if isinstance(end, fmpq) else end for end in (base.low, base.high)))


def increasing(function: Callable[[arb], arb], x: Interval, limit: End = TOP) -> Interval:
    """The image under an increasing function whose values lie within ± `limit`."""
    if (number := x.rational) is not None:
        return from_ball(function(arb(number)))
    low, high = -limit, limit
    if isinstance(x.low, fmpq):
        low = max(low, function(arb(x.low)).lower().fmpq())
    if isinstance(x.high, fmpq):
        high = min(high, function(arb(x.high)).upper().fmpq())
    return Interval(low, high)
