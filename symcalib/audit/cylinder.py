"""Bounds on a risk over the cylinder ‖v‖ ≤ W, |b| ≤ B of affine hypotheses, by interval arithmetic."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import sympy as sp
from flint import fmpq

from symcalib.audit.bisection import Bisection
from symcalib.audit.circle import QUADRANTS, Arc
from symcalib.audit.margins import LEAST, MARGIN, ORIGIN, SIDES, Margins, Point
from symcalib.audit.slopes import Slopes, Span
from symcalib.crosscheck.evaluation import evaluate
from symcalib.crosscheck.intervals import BOTTOM, TOP, ZERO, End, Interval
from symcalib.model.symbols import t

# Whether a set of hypotheses may meet a block, given the range there of each least margin. Sure at a point.
Region = Callable[[Sequence[Span]], bool]


class Block(NamedTuple):
    """The hypotheses whose direction, norm and bias lie in three ranges."""

    depth: int  # first, so that of blocks with equal floors the largest is split
    arc: Arc
    norms: Span
    biases: Span
    largest_norm: fmpq

    def corners(self) -> list[Point]:
        return self._points(self.arc.ends)

    def hull(self) -> list[Point]:
        """Points whose convex hull holds the block, starting with its corners."""
        return self._points([*self.arc.ends, self.arc.apex])

    def halves(self) -> tuple["Block", "Block"]:
        (low, high), biases = self.norms, self.biases
        # Beside v = 0 arcs are short, but the direction still decides whether the risk rises with the norm.
        across = (2 * (self.arc.stop - self.arc.start)) ** 2 * high * (high if low else self.largest_norm)
        along, upwards = (high - low) ** 2, (biases[1] - biases[0]) ** 2
        deeper = self._replace(depth=self.depth + 1)
        if across > max(along, upwards):
            first, second = (deeper._replace(arc=arc) for arc in self.arc.halves())
        elif along > upwards:
            first, second = (deeper._replace(norms=span) for span in _halves(self.norms))
        else:
            first, second = (deeper._replace(biases=span) for span in _halves(biases))
        return first, second

    def _points(self, directions: list[tuple[fmpq, fmpq]]) -> list[Point]:
        return [Point(a * w1, a * w2, a, b) for w1, w2 in directions for a in self.norms for b in self.biases]


class _Estimate(NamedTuple):
    floor: End
    corners: list[Point]  # the most promising first
    least_margins: list[Span]
    rises_from_constants: bool  # no hypothesis in it beats the constant with the same bias


class Cylinder:
    """The risk is the mean of `cost`: the loss at a point's margin or its supremum, in the `SIDES`."""

    def __init__(
        self, margins: Margins, cost: sp.Expr, loss: sp.Expr, is_continuous: bool, is_convex: bool
    ) -> None:
        self._margins, self._cost, self._loss = margins, cost, loss
        self._is_continuous, self._is_convex = is_continuous, is_convex
        sides = {side: margins.at(side) for side in [x for x in SIDES if cost.has(x)] or [MARGIN]}
        self._forms = [{side: forms[i] for side, forms in sides.items()} for i in range(len(margins.masses))]
        self._least, self._slopes = margins.at(LEAST), Slopes(loss)
        self._estimate, self.risk = cache(self._estimated), cache(self._risk)

    def search(self, region: Region, skips_rises: bool = False) -> Bisection[Block, Point]:
        """With `skips_rises`, it leaves out blocks in which nothing beats every constant."""

        def floor(block: Block) -> End:
            found = self._estimate(block)
            is_skipped = skips_rises and found.rises_from_constants
            return found.floor if region(found.least_margins) and not is_skipped else TOP

        def samples(block: Block) -> Iterator[tuple[End, Point]]:
            if region((found := self._estimate(block)).least_margins):
                for corner in found.corners:
                    if self.lies_in(region, corner):
                        yield self.risk(corner).high, corner
                        return

        norm, bias = self._margins.largest_norm, self._margins.largest_bias
        blocks = [Block(0, arc, (ZERO, norm), (-bias, bias), norm) for arc in QUADRANTS]
        search = Bisection(blocks, floor, samples)
        if self.lies_in(region, ORIGIN):
            search.offer(self.risk(ORIGIN).high, ORIGIN)
        return search

    def lies_in(self, region: Region, point: Point) -> bool:
        return region([(margin := form.dot(point), margin) for form in self._least])

    def _risk(self, point: Point) -> Interval:
        total = Interval(ZERO)
        for mass, forms in zip(self._margins.masses, self._forms, strict=True):
            margins = {side: Interval(form.dot(point)) for side, form in forms.items()}
            total += evaluate(self._cost, margins).times(mass)
        return total

    def _estimated(self, block: Block) -> _Estimate:
        """The better of two bounds: each point's least cost, and the mean value theorem.

        The second is concave in the hypothesis, so it is least at a vertex of the hull. Its error is of
        second order, without which the blocks around a minimiser would be too many.
        """
        hull = block.hull()
        separately: End = ZERO
        at_vertices: list[End] = [ZERO if self._is_continuous else BOTTOM] * len(hull)
        rates: list[tuple[Interval, Point]] = []
        for mass, forms in zip(self._margins.masses, self._forms, strict=True):
            margins = {side: [form.dot(vertex) for vertex in hull] for side, form in forms.items()}
            box = {side: (min(each), max(each)) for side, each in margins.items()}
            floor = evaluate(self._cost, {side: Interval(*span) for side, span in box.items()}).low
            separately += floor * mass
            if not self._is_continuous:
                continue
            # The cost is at least the loss at each of its sides, so the highest may stand for it.
            centres = {side: (low + high) / 2 for side, (low, high) in box.items()}
            heights = {side: evaluate(self._loss, {t: Interval(x)}).low for side, x in centres.items()}
            side = max(heights, key=heights.__getitem__)
            # A convex loss lies above its tangents, so only the slopes at the centre matter.
            rate = self._slopes.beside(centres[side]) if self._is_convex else self._slopes.over(box[side])
            rates.append((rate.times(mass), forms[side]))
            for i, margin in enumerate(margins[side]):
                step = margin - centres[side]
                sloping = heights[side] + (rate.low if step > 0 else rate.high) * step
                at_vertices[i] += (sloping if floor < heights[side] else floor) * mass
        ranked = sorted(zip(at_vertices, block.corners(), strict=False))
        least = ([form.dot(vertex) for vertex in hull] for form in self._least)
        has_every_rate = self._is_continuous and not self._is_convex
        return _Estimate(
            max(separately, min(at_vertices)),
            [corner for _, corner in ranked],
            [(min(each), max(each)) for each in least],
            has_every_rate and not block.norms[0] and _rises_with_norm(block.arc, rates),
        )


def _rises_with_norm(arc: Arc, rates: list[tuple[Interval, Point]]) -> bool:
    """Each rate encloses the slope of one point's share in a margin, which has that form."""
    for w1, w2 in (*arc.ends, arc.apex):
        outwards = Point(w1, w2, fmpq(1))
        if sum((rate.times(form.dot(outwards)) for rate, form in rates), Interval(ZERO)).low < ZERO:
            return False
    return True


def _halves(span: Span) -> tuple[Span, Span]:
    middle = (span[0] + span[1]) / 2
    return (span[0], middle), (middle, span[1])
