"""Enclosures of δ and ψ at fixed parameters, by branch and bound over η and the norm.

Two facts bound a whole cell from its corners: an infimum of inner risks is concave in η, and it never rises
with the norm.
"""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby, pairwise, permutations, product
from typing import NamedTuple

from flint import fmpq

from symcalib.crosscheck.allowed import ends
from symcalib.crosscheck.gaps import enclose_gap
from symcalib.crosscheck.infima import Search, lower_hull
from symcalib.crosscheck.instance import Instance
from symcalib.crosscheck.intervals import ONE, TOP, ZERO, End, Interval, least, negligible
from symcalib.crosscheck.piecewise import Truth
from symcalib.crosscheck.target import Outcome

Corner = tuple[fmpq, fmpq]  # an excess for the target, and one for the surrogate
Stretch = tuple[fmpq, fmpq]
Quantity = Callable[[list[Corner]], Callable[[fmpq], End]]

_UNKNOWN = Interval(ZERO, TOP)
_INSET = fmpq(1, 10**6)
_SHARE_SPLIT = 3  # each round splits the worst third of the cells


class _Cell(NamedTuple):
    """Hypotheses of the outcome `bad`, charged against those of `rival`, for ranges of the norm and of η."""

    bad: Outcome
    rival: Outcome
    near: fmpq
    far: fmpq
    low: fmpq
    high: fmpq

    def loss(self, eta: fmpq) -> fmpq:
        return _fraction(self.bad.inner_risk(Interval(eta)).low - self.rival.inner_risk(Interval(eta)).low)


class Excesses:
    """At one norm, or over all that are allowed. `steps` limits the search for each single infimum."""

    def __init__(self, instance: Instance, norm: Interval | None, steps: int) -> None:
        self._allowed, self._norm = instance.allowed, norm or instance.allowed.norm
        self._norms = [(ONE, ONE)] if self._norm else _stretches(instance.allowed.norms())
        if instance.hypotheses is None and not (self._norm or instance.allowed.ties_eta_to_norm):
            self._norms = [(x, x) for x in ends(instance.allowed.norms(), _INSET)[-1:]] or self._norms
        self._regions = cache(lambda place: instance.regions(self._norm or Interval(place)))
        self._steps = steps
        self._infima: dict[tuple[Outcome, fmpq, fmpq], Interval] = {}

    @property
    def points(self) -> int:
        """The pairs of a norm and an η that have been evaluated."""
        return len({key[1:] for key in self._infima})

    def delta(self, epsilon: Interval, eta: Interval | None, budget: int) -> Interval:
        """`budget` limits the points."""
        if eta is not None and len(self._norms) == 1 and (norm := self._norms[0][0]) == self._norms[0][1]:
            self._least(norm, _fraction(eta.low))
            is_allowed = self._allowed.has(self._norm or Interval(norm), eta)
            return enclose_gap(self._regions(norm), eta, epsilon).size if is_allowed else _UNKNOWN
        if not self._has_exact_costs:
            return _UNKNOWN
        if not epsilon.exact:
            lower, upper = (self.delta(Interval(end), eta, budget) for end in (epsilon.low, epsilon.high))
            return Interval(lower.low, upper.high)

        def lowest(corners: list[Corner]) -> Callable[[fmpq], End]:
            value = min((excess for _, excess in corners), default=TOP)
            return lambda _: value

        etas = self._etas if eta is None else [(_fraction(eta.low), _fraction(eta.high))]
        found = self._narrowed(self._cells(_fraction(epsilon.low), etas), lowest, lowest, budget)(ZERO)
        return found if eta is None or eta.exact else Interval(found.low, TOP)

    def psi(self, budget: int) -> Callable[[Interval], Interval]:
        """Where a target's excess passes 1, this encloses the envelopes on [0, 1] and on the half-line."""
        if not self._has_exact_costs:
            return lambda _: _UNKNOWN
        at = self._narrowed(self._cells(ZERO, self._etas), _envelope, _envelope_up_to_one, budget)
        return lambda epsilon: Interval(at(_fraction(epsilon.low)).low, at(_fraction(epsilon.high)).high)

    @property
    def _has_exact_costs(self) -> bool:
        return all(outcome.exact for _, far in self._norms for outcome in self._regions(far))

    @property
    def _etas(self) -> list[Stretch]:
        return _stretches(self._allowed.etas(self._norm or Interval(ZERO, ONE)))

    def _cells(self, epsilon: fmpq, etas: list[Stretch]) -> list[_Cell]:
        """Those parts on which the target's excess is at least ε, and not 0 throughout."""
        cells = []
        for norms, stretch in product(self._norms, etas):
            for bad, rival in permutations(self._regions(norms[1]), 2):
                cell = _Cell(bad, rival, *norms, *stretch)
                first, last = cell.loss(cell.low), cell.loss(cell.high)
                if max(first, last) > ZERO and max(first, last) >= epsilon:
                    if min(first, last) < epsilon:
                        edge = cell.low + (cell.high - cell.low) * (epsilon - first) / (last - first)
                        cell = cell._replace(low=edge) if first < last else cell._replace(high=edge)
                    cells.append(cell)
        return cells

    def _is_allowed(self, norms: Stretch, etas: Stretch) -> bool | None:
        return self._allowed.has(self._norm or Interval(*norms), Interval(*etas))

    def _narrowed(
        self, cells: list[_Cell], at_least: Quantity, at_most: Quantity, budget: int
    ) -> Callable[[fmpq], Interval]:
        """The two bound the quantity of a set of excesses, and never make more of lower ones."""
        budget += self.points
        floors = {cell: self._floor(cell) for cell in cells}
        reached = {corner for cell in cells for corner in self._reached(cell)}
        # Halving a cell may meet only points that are known, so the rounds are limited too.
        for _ in range(budget):
            ceiling = at_least(list(reached))
            doubts = {cell: _doubt(corners, ceiling) for cell, corners in floors.items()}
            worst = [cell for cell in floors if doubts[cell] > negligible() and self._can_split(cell)]
            if not worst or self.points >= budget:
                break
            worst.sort(key=lambda cell: doubts[cell], reverse=True)
            for cell in worst[: 1 + len(worst) // _SHARE_SPLIT]:
                if self.points < budget:
                    del floors[cell]
                    for half in self._halves(cell):
                        floors[half] = self._floor(half)
                        reached.update(self._reached(half))
        floor, ceiling = at_least([x for corners in floors.values() for x in corners]), at_most(list(reached))
        return lambda epsilon: Interval(max(ZERO, floor(epsilon)), ceiling(epsilon))

    def _infimum(self, outcome: Outcome, norm: fmpq, eta: fmpq) -> Interval:
        if (outcome, norm, eta) not in self._infima:
            region = self._regions(norm).get(outcome)
            found = Interval(TOP) if region is None else Search([region], eta).narrowed(self._steps)
            self._infima[outcome, norm, eta] = found
        return self._infima[outcome, norm, eta]

    def _least(self, norm: fmpq, eta: fmpq) -> Interval:
        return least([self._infimum(outcome, norm, eta) for outcome in self._regions(norm)])

    def _floor(self, cell: _Cell) -> list[Corner]:
        """The corners of a polyline that no excess in the cell falls below."""
        is_barred = self._is_allowed((cell.near, cell.far), (cell.low, cell.high)) is False
        if is_barred or not {cell.bad, cell.rival} <= self._regions(cell.far).keys():
            return []
        etas = _nodes(cell)
        bad = [self._infimum(cell.bad, cell.far, eta).low for eta in etas]
        left, middle, right = (self._least(cell.near, eta) for eta in etas)
        if not (
            all(isinstance(end, fmpq) for end in bad) and left.bounded and middle.bounded and right.bounded
        ):
            return [(cell.loss(eta), ZERO) for eta in etas]
        # A concave function stays above its chords, and below their extensions.
        minima = [middle.high + middle.high - right.low, middle.high, middle.high + middle.high - left.low]
        return [(cell.loss(eta), _fraction(x - y)) for eta, x, y in zip(etas, bad, minima, strict=True)]

    def _reached(self, cell: _Cell) -> Iterable[Corner]:
        for norm in {cell.near, cell.far}:
            rival = self._regions(norm).get(cell.rival)
            for eta in _nodes(cell) if rival and rival.inhabited else ():
                bad, best = self._infimum(cell.bad, norm, eta).high, self._least(norm, eta).low
                if (
                    isinstance(bad, fmpq)
                    and isinstance(best, fmpq)
                    and self._is_allowed((norm, norm), (eta, eta))
                ):
                    yield cell.loss(eta), bad - best

    def _can_split(self, cell: _Cell) -> bool:
        return max(cell.far - cell.near, cell.high - cell.low) > negligible()

    def _halves(self, cell: _Cell) -> list[_Cell]:
        """Across the direction that costs the bound more."""
        left, middle, right = (self._least(cell.near, eta).high for eta in _nodes(cell))
        bend = 2 * float(middle) - float(left) - float(right)
        fall = float(middle) - float(self._least(cell.far, _nodes(cell)[1]).high)
        if cell.low == cell.high or (cell.near < cell.far and fall > bend):
            norm = (cell.near + cell.far) / 2
            return [cell._replace(far=norm), cell._replace(near=norm)]
        return [cell._replace(high=_nodes(cell)[1]), cell._replace(low=_nodes(cell)[1])]


def _stretches(allowed: Truth) -> list[Stretch]:
    """Closed ones that hold all that may be allowed. Next to an open end is a thin one, for its inner end."""
    inner = ends(allowed, _INSET)
    found: list[Stretch] = []
    for is_possible, group in groupby(allowed, key=lambda part: part.label is not False):
        if is_possible:
            parts = list(group)
            low, high = _fraction(parts[0].low), _fraction(parts[-1].high)
            found += pairwise([low, *sorted(x for x in inner if low < x < high), high])
    return found


def _nodes(cell: _Cell) -> tuple[fmpq, fmpq, fmpq]:
    return cell.low, (cell.low + cell.high) / 2, cell.high


def _doubt(corners: list[Corner], ceiling: Callable[[fmpq], End]) -> End:
    """By how much the cell might still lower the quantity, which is never negative."""
    return max((min(ceiling(loss), ceiling(loss) - excess) for loss, excess in corners), default=ZERO)


def _envelope(corners: list[Corner]) -> Callable[[fmpq], End]:
    """The lower convex hull of the corners and the origin; infinite beyond them."""
    hull = lower_hull([(ZERO, ZERO), *corners])

    @cache
    def at(x: fmpq) -> End:
        for (a, b), (c, d) in pairwise(hull):
            if x <= c:
                return b + (d - b) * (x - a) / (c - a)
        return hull[0][1] if x == 0 else TOP

    return at


def _envelope_up_to_one(corners: list[Corner]) -> Callable[[fmpq], End]:
    clipped, whole = _envelope([(min(loss, ONE), excess) for loss, excess in corners]), _envelope(corners)
    return lambda x: clipped(x) if x <= ONE else whole(x)


def _fraction(end: End) -> fmpq:
    assert isinstance(end, fmpq)
    return end
