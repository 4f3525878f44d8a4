"""The infimum of the inner risk over a set of hypotheses, by branch and bound."""

import heapq
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import count, pairwise

from flint import fmpq

from symcalib.crosscheck.arcs import Arc, Patch, Vertex
from symcalib.crosscheck.intervals import TOP, End, Interval, negligible


class Region:
    """The hypotheses of one outcome. A patch that is not `reached` only bounds the infimum from below."""

    def __init__(self) -> None:
        self.inhabited = False  # surely, whereas the region exists as soon as it may be
        self.patches: list[tuple[Patch, bool]] = []
        self._vertices: list[Vertex] = []

    def add(self, patches: Iterable[Patch], reached: bool) -> None:
        for patch in patches:
            if reached and isinstance(patch, Arc) and patch.vertices:
                self._vertices += patch.vertices
            else:
                self.patches.append((patch, reached))

    @cached_property
    def _corners(self) -> list[Vertex]:
        """Each with the loss for y = −1 first, which puts those that are best for some η in its order."""
        return lower_hull((minus, plus) for plus, minus in self._vertices)

    @cached_property
    def changes(self) -> list[fmpq]:
        return changes_of_best(self._corners)

    def best_vertex(self, eta: fmpq) -> End:
        if not self._corners:
            return TOP
        minus, plus = self._corners[bisect_left(self.changes, eta)]
        return minus + eta * (plus - minus)


class Search:
    """An enclosure of the infimum over some regions, which narrows step by step."""

    def __init__(self, regions: list[Region], eta: fmpq) -> None:
        self._eta = eta
        self.high: End = min((region.best_vertex(eta) for region in regions), default=TOP)
        self.work = 0
        self._settled: End = TOP
        self._open: list[tuple[End, int, Patch, bool]] = []
        self._order = count()
        self._consider([entry for region in regions for entry in region.patches])

    @property
    def low(self) -> End:
        return min(self.high, self._settled, self._open[0][0] if self._open else TOP)

    def step(self) -> bool:
        """Cut the most promising patch. False if that can no longer help."""
        if not self._open or self._open[0][0] >= self.high:
            return False
        floor, _, patch, reached = heapq.heappop(self._open)
        if patch.halves and self.high - floor > negligible():
            self._consider([(half, reached) for half in patch.halves])
        else:
            self._settled = min(self._settled, floor)
        return True

    def narrowed(self, steps: int) -> Interval:
        while steps and self.step():
            steps -= 1
        return Interval(self.low, self.high)

    def _consider(self, patches: list[tuple[Patch, bool]]) -> None:
        eta, rest = self._eta, 1 - self._eta
        self.work += len(patches) // 6
        floors = [patch.losses[0].low * eta + patch.losses[1].low * rest for patch, _ in patches]
        for index in sorted(range(len(patches)), key=floors.__getitem__):
            if floors[index] >= self.high:
                break
            patch, reached = patches[index]
            infimum = patch.infimum(eta)
            self.work += 1 if infimum.exact else 3
            if reached:
                self.high = min(self.high, infimum.high)
            if infimum.narrow:
                self._settled = min(self._settled, infimum.low)
            else:
                heapq.heappush(self._open, (infimum.low, next(self._order), patch, reached))


def changes_of_best(hull: list[Vertex]) -> list[fmpq]:
    """The η at which each corner of a lower hull of losses, those for y = −1 first, gives way to the next."""
    return [(c - a) / (c - a + b - d) for (a, b), (c, d) in pairwise(hull) if d < b]


def lower_hull(points: Iterable[Vertex]) -> list[Vertex]:
    """The corners of the greatest convex polyline below the points, from left to right."""
    hull: list[Vertex] = []
    for x, y in sorted(points):
        if hull and hull[-1][0] == x:
            continue
        while len(hull) > 1:
            (a, b), (c, d) = hull[-2:]
            if (c - a) * (y - b) > (d - b) * (x - a):
                break
            hull.pop()
        hull.append((x, y))
    return hull
