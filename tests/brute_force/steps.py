"""Written families in which a weight a enters through a piecewise-linear function, which may jump."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from .piecewise import Piecewise, Polyline
from .rationals import ONE, ZERO, rational


class Span(NamedTuple):
    """An interval that has both of its ends, or neither."""

    low: fmpq
    high: fmpq
    closed: bool = True

    def clearances(self, x):
        """Affine functions that are positive just where a point of the closure is in the span."""
        return () if self.closed else (x - self.low, self.high - x)


@dataclass(frozen=True)
class Step:
    """link(s) + k·height(a), or with no link k·height(a)·s, for low ≤ a ≤ high."""

    height: Piecewise
    low: Fraction
    high: Fraction
    link: Polyline | None
    spelling: str | None = None  # of the height, where it has a shorter one than its list of cases

    def text(self):
        height = f"k*({self.spelling or self.height.text('a')})"
        if self.link is None:
            return f"{height}*s"
        is_identity = all(piece.coeffs() == [0, 1] for piece in self.link.pieces)
        return f"{'s' if is_identity else self.link.text('s')} + {height}"

    @property
    def jumps(self):
        return any(self.height.at(a) != piece(a) for piece, ends in self._stretches() for a in ends)

    @property
    def skips_zero(self):
        """Whether it adds offsets of both signs, and none near 0."""
        ends = [end for span in self.spans(ONE) for end in (span.low, span.high)]
        return self.link is not None and min(ends) < 0 < max(ends) and 0 not in ends

    def spans(self, k):
        """The values of k·height(a). No span has 0 inside."""
        values = {k * self.height.at(a) for _, ends in self._stretches() for a in ends}
        between = set()
        for piece, ends in self._stretches():
            low, high = sorted(k * piece(a) for a in ends)
            values |= {low} if low == high else {ZERO} if low < 0 < high else set()
            between |= {(low, ZERO), (ZERO, high)} if low < 0 < high else {(low, high)}
        opened = [Span(low, high, closed=False) for low, high in sorted(between) if low < high]
        return [Span(value, value) for value in sorted(values)] + opened

    def _stretches(self):
        low, high = rational(self.low), rational(self.high)
        stops = [low, *(knot for knot in self.height.knots if low < knot < high), high]
        return [(self.height.piece_at((a + b) / 2), (a, b)) for a, b in pairwise(stops)]
