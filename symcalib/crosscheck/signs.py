"""Where a piece is negative, zero or positive. A root that is not rational gets a narrow part of its own."""

from collections import deque

from flint import fmpq

from symcalib.crosscheck.intervals import (
    HUGE,
    ZERO,
    End,
    Interval,
    interior_point,
    negligible,
    simplest_between,
)
from symcalib.crosscheck.partitions import Part, coalesce, in_order
from symcalib.crosscheck.pieces import Piece, Ratio

Signs = list[Part[int | None]]  # None: not known

_BISECTIONS = 48
_NEWTON_STEPS = 24


def signs(piece: Piece, low: End, high: End, weak: bool = False) -> Signs:
    """A partition of the point or open interval by sign. A `weak` sign of ±1 allows zeros too."""
    if piece.fixed is not None or low == high:
        return [Part(low, high, sign_of(piece.limit(low), weak))]
    if isinstance(piece, Ratio):
        return _signs_between_roots(piece, low, high)
    return _signs_by_bisection(piece, low, high, weak)


def sign_of(value: Interval, weak: bool) -> int | None:
    sign = value.sign
    if sign is None and weak:
        return 1 if value.low == ZERO else -1 if value.high == ZERO else None
    return sign


def _signs_between_roots(ratio: Ratio, low: End, high: End) -> Signs:
    if ratio.affine:
        root, right = -ratio.top[0] / ratio.top[1], 1 if ratio.top[1] > ZERO else -1
        return _around(root, low, high, right)
    special = [place for place in ratio.roots + ratio.poles if place.high > low and place.low < high]
    cuts = sorted(end for place in special for end in (place.low, place.high) if low < end < high)
    parts: Signs = []
    for cut in [*cuts, high]:
        if cut != low:
            inside = Interval(interior_point(low, cut))
            unknown = any(place.meets(inside) for place in special)
            parts += [Part(low, cut, None if unknown else ratio.over(inside).sign)]
            parts += [Part(cut, cut, ratio.limit(cut).sign)] if cut != high else []
            low = cut
    return parts


def _around(root: fmpq, low: End, high: End, right: int) -> Signs:
    """The signs of a strictly monotone function that has the sign `right` beyond its root."""
    if root <= low or root >= high:
        return [Part(low, high, right if root <= low else -right)]
    return [Part(low, root, -right), Part(root, root, 0), Part(root, high, right)]


def _signs_by_bisection(piece: Piece, low: End, high: End, weak: bool) -> Signs:
    parts: Signs = []
    waiting, bisections = deque([(low, high)]), _BISECTIONS
    while waiting:
        low, high = waiting.popleft()
        stretch = Interval(low, high)
        sign = sign_of(piece.over(stretch), weak)
        if sign is not None or not bisections or stretch.narrow or low > HUGE or high < -HUGE:
            parts.append(Part(low, high, sign))
        elif isinstance(low, fmpq) and isinstance(high, fmpq) and piece.derivative.over(stretch).sign:
            parts += _signs_of_monotone(piece, low, high)
        else:
            bisections -= 1
            middle = interior_point(low, high)
            parts.append(Part(middle, middle, sign_of(piece.limit(middle), weak)))
            waiting += [(low, middle), (middle, high)]
    return coalesce(in_order(parts))


def _signs_of_monotone(piece: Piece, low: fmpq, high: fmpq) -> Signs:
    """Close in on the only root by Newton's method for intervals."""
    slope = piece.derivative.over(Interval(low, high))
    right = 1 if slope.low > ZERO else -1
    start, stop, grid = low, high, negligible().q << 12
    for _ in range(_NEWTON_STEPS):
        middle, width = (start + stop) / 2, stop - start
        root = Interval(middle) - piece.limit(middle) / slope
        if root.high <= low or root.low >= high:
            return [Part(low, high, right if root.high <= low else -right)]
        # Rounding outwards keeps the fractions short and the signs at the two cuts strict.
        if isinstance(root.low, fmpq):
            start = max(start, fmpq((root.low * grid).floor() - 1, grid))
        if isinstance(root.high, fmpq):
            stop = min(stop, fmpq((root.high * grid).ceil() + 1, grid))
        if start >= stop:
            return [Part(low, high, right if stop <= low else -right)]
        if stop - start <= negligible() or stop - start > width * fmpq(3, 4):
            break
        tighter = piece.derivative.over(Interval(start, stop))
        slope = tighter if tighter.sign else slope
    guess = simplest_between(start, stop)
    if piece.limit(guess).sign == 0:
        return _around(guess, low, high, right)
    before: Signs = [Part(low, start, -right), Part(start, start, -right)] if start > low else []
    beyond: Signs = [Part(stop, stop, right), Part(stop, high, right)] if stop < high else []
    return [*before, Part(start, stop, None), *beyond]
