"""Exact minimal risks on the unit circle, for costs that are broken lines in the margin.

A margin z·w meets a kink in at most two directions w. Between such stops the risk is A + G·w, and at each
only a few points change their piece. So one sort and one walk give the risk everywhere, in time n log n.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, cmp_to_key
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from flint import arb, fmpq

from symcalib.audit.broken_line import BrokenLine, Piece
from symcalib.audit.circle import direction
from symcalib.audit.surds import Surd
from symcalib.crosscheck.intervals import ONE, ZERO

Pair = tuple[fmpq, fmpq]

_FINENESS = 128  # bits of an angle, beyond which stops are ordered by exact comparison


class Direction(NamedTuple):
    """The unit vector `base` + √`square`·`step`."""

    base: Pair
    step: Pair = (ZERO, ZERO)
    square: fmpq = ZERO

    def under(self, z1: fmpq, z2: fmpq, offset: fmpq = ZERO) -> Surd:
        (b1, b2), (s1, s2) = self.base, self.step
        return Surd(offset + z1 * b1 + z2 * b2, z1 * s1 + z2 * s2, self.square)

    @property
    def weights(self) -> tuple[Surd, Surd]:
        return Surd(self.base[0], self.step[0], self.square), Surd(self.base[1], self.step[1], self.square)

    def angle(self) -> Surd:
        """It grows with the true angle, and is 0, 1, 2 and 3 on the axes."""
        w1, w2 = self.weights
        is_upper = (w2.sign() or w1.sign()) > 0
        return Surd(1 - w1.p, -w1.q, w1.d) if is_upper else Surd(3 + w1.p, w1.q, w1.d)


_AXES = [Direction(each) for each in ((ONE, ZERO), (ZERO, ONE), (-ONE, ZERO), (ZERO, -ONE))]


class Form(NamedTuple):
    """The risk `constant` + (g₁, g₂)·w."""

    constant: fmpq
    g1: fmpq
    g2: fmpq


class _Crossing(NamedTuple):
    point: int
    level: int
    is_rising: bool  # whether the margin is above the level afterwards


class _Stop:
    def __init__(self, w: Direction, crossings: list[_Crossing]) -> None:
        self.w, self.crossings = w, crossings
        self._w1, self._w2 = (each.ball() for each in w.weights)

    def enclosed(self, form: Form) -> arb:
        return self._w1 * form.g1 + self._w2 * form.g2 + form.constant

    def trend(self, form: Form) -> int:
        """The sign of the derivative, anticlockwise."""
        slope = self._w1 * form.g2 - self._w2 * form.g1
        return 1 if slope > 0 else -1 if slope < 0 else self.w.under(form.g2, -form.g1).sign()


class Low:
    """A place where a risk may be least, or the limit from one side of it."""

    def __init__(
        self, form: Form, ball: arb, start: Direction, stop: Direction | None = None, is_attained: bool = True
    ) -> None:
        """With a `stop`, the place lies strictly between the two directions."""
        self._form, self._start, self._stop = form, start, stop
        self.ball, self.is_attained = ball, is_attained

    @cached_property
    def risk(self) -> Surd:
        constant, g1, g2 = self._form
        return Surd(constant, -ONE, g1**2 + g2**2) if self._stop else self._start.under(g1, g2, constant)

    @property
    def place(self) -> Direction:
        if self._stop is None:
            return self._start
        _, g1, g2 = self._form
        if square := g1**2 + g2**2:
            return Direction((ZERO, ZERO), (-g1 / square, -g2 / square), square)
        return _between(self._start, self._stop)

    @property
    def awkwardness(self) -> tuple[bool, bool]:
        """Among equals, a value makes a better witness than a limit, and fractions better than roots."""
        has_root = bool(self.risk.d if self._stop else self._start.square)
        return not self.is_attained, has_root


class Sweep:
    """The circle, cut wherever the margin of a point meets a kink of one of the costs.

    Its cells are each stop and then the open arc after it. Balls need a working precision to be set.
    """

    def __init__(self, masses: Mapping[Pair, fmpq], costs: Iterable[BrokenLine]) -> None:
        """`masses` are those of the points y·x."""
        self._points = list(masses.items())
        self._levels = sorted({kink for cost in costs for kink in cost.kinks})
        # With the axes among the stops, the risk turns at most once on an arc.
        found: list[tuple[Direction, _Crossing | None]] = [(axis, None) for axis in _AXES]
        for index, z in enumerate(masses):
            found += _crossings(index, z, self._levels)
        self._stops = list(_in_order(found))

    def forms(self, cost: BrokenLine) -> Iterator[Form]:
        """The risk on each cell."""
        levels = self._levels
        on = [cost.piece_at(Surd(level, ZERO, ZERO)) for level in levels]
        gaps = [cost.pieces[0], *(cost.pieces[bisect_right(cost.kinks, level)] for level in levels)]
        pieces: list[Piece] = [(ZERO, ZERO)] * len(self._points)

        def moved(form: Form, index: int, piece: Piece) -> Form:
            old, pieces[index] = pieces[index], piece
            if old == piece:
                return form
            (z1, z2), mass = self._points[index]
            slope = mass * (piece[0] - old[0])
            return Form(
                form.constant + mass * (piece[1] - old[1]), form.g1 + slope * z1, form.g2 + slope * z2
            )

        form = Form(ZERO, ZERO, ZERO)
        for index, ((z1, _), _) in enumerate(self._points):  # the first stop is w = (1, 0)
            form = moved(form, index, cost.piece_at(Surd(z1, ZERO, ZERO)))
        for stop in self._stops:
            for index, level, _ in stop.crossings:
                form = moved(form, index, on[level])
            yield form
            for index, level, is_rising in stop.crossings:
                form = moved(form, index, gaps[level + is_rising])
            yield form

    def least(self, cost: BrokenLine, chosen: Sequence[bool] | None = None) -> Low | None:
        """The infimum of the risk over the chosen cells, by default all. None if there are none."""
        cells = (cell for cell in enumerate(self.forms(cost)) if chosen is None or chosen[cell[0]])
        return lowest(low for index, form in cells for low in self._lows(index, form))

    def _lows(self, cell: int, form: Form) -> Iterator[Low]:
        index, is_arc = divmod(cell, 2)
        start, stop = self._stops[index], self._stops[(index + 1) % len(self._stops)]
        if not is_arc:
            yield Low(form, start.enclosed(form), start.w)
            return
        first, last = start.trend(form), stop.trend(form)
        # Both are 0 only if the risk is constant.
        if first < 0 < last or first == last == 0:
            yield Low(form, form.constant - arb(form.g1**2 + form.g2**2).sqrt(), start.w, stop.w)
            return
        if first >= 0:
            yield Low(form, start.enclosed(form), start.w, is_attained=False)
        if last <= 0:
            yield Low(form, stop.enclosed(form), stop.w, is_attained=False)


def lowest(lows: Iterable[Low]) -> Low | None:
    """Balls rule out nearly all. The others are compared exactly."""
    contenders: list[Low] = []
    ceiling = arb("inf")
    for low in lows:
        if low.ball > ceiling:
            continue
        if (upper := low.ball.upper()) < ceiling:
            ceiling, contenders = upper, [each for each in contenders if not each.ball > upper]
        contenders.append(low)
    best = None
    for low in contenders:
        order = low.risk.order(best.risk) if best else -1
        if order < 0 or (order == 0 and best and low.awkwardness < best.awkwardness):
            best = low
    return best


def _crossings(index: int, z: Pair, levels: Sequence[fmpq]) -> Iterator[tuple[Direction, _Crossing]]:
    z1, z2 = z
    if not (norm := z1**2 + z2**2):
        return
    z1, z2 = z1 / norm, z2 / norm
    for number, level in enumerate(levels):
        if (square := norm - level**2) > 0:
            base = level * z1, level * z2
            yield Direction(base, (z2, -z1), square), _Crossing(index, number, True)
            yield Direction(base, (-z2, z1), square), _Crossing(index, number, False)
        elif square == 0:  # the margin touches the level, and turns back
            yield Direction((level * z1, level * z2)), _Crossing(index, number, level < 0)


def _in_order(found: Iterable[tuple[Direction, _Crossing | None]]) -> Iterator[_Stop]:
    """Anticlockwise from (1, 0), with equal directions joined. Of those, the first stands for all."""
    exactly = cmp_to_key(Surd.order)
    keyed = (((angle := w.angle()).floor(_FINENESS), exactly(angle), w, crossing) for w, crossing in found)
    for _, equals in groupby(sorted(keyed, key=itemgetter(0, 1)), key=itemgetter(0, 1)):
        here = list(equals)
        yield _Stop(here[0][2], [crossing for *_, crossing in here if crossing])


def _between(start: Direction, stop: Direction) -> Direction:
    """A rational direction strictly inside an arc of one quadrant."""
    first, last = start.angle(), stop.angle() if stop != _AXES[0] else Surd(fmpq(4), ZERO, ZERO)
    (a1, a2), low, high = _AXES[first.floor(0)].base, ZERO, ONE
    while True:
        x, y = direction(middle := (low + high) / 2, 1)
        angle = (w := Direction((a1 * x - a2 * y, a2 * x + a1 * y))).angle()
        if not first.is_below(angle):
            low = middle
        elif not angle.is_below(last):
            high = middle
        else:
            return w
