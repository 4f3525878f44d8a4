"""Bounds on a risk over the cylinder ‖v‖ ≤ W, |b| ≤ B of affine hypotheses, by interval arithmetic."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import sympy as sp
from flint import fmpq

from symcalib.audit.bisection import Bisection
from symcalib.audit.circle import QUADRANTS, Arc
from symcalib.audit.margins import LEAST, ORIGIN, SIDES, Margins, Point
from symcalib.audit.slopes import Slopes, Span
from symcalib.crosscheck.evaluation import evaluate, slope
from symcalib.crosscheck.intervals import BOTTOM, TOP, ZERO, End, Interval

# Whether a set of hypotheses may meet a block, given the range there of each least margin. Sure at a point.
Region = Callable[[Sequence[Span]], bool]

_BESIDE = fmpq(1, 2**40)


class Block(NamedTuple):
    """The hypotheses whose direction, norm and bias lie in three ranges."""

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
        if across > max(along, upwards):
            first, second = (self._replace(arc=arc) for arc in self.arc.halves())
        elif along > upwards:
            first, second = (self._replace(norms=span) for span in _halves(self.norms))
        else:
            first, second = (self._replace(biases=span) for span in _halves(biases))
        return first, second

    def _points(self, directions: list[tuple[fmpq, fmpq]]) -> list[Point]:
        return [Point(a * w1, a * w2, a, b) for w1, w2 in directions for a in self.norms for b in self.biases]


class _Estimate(NamedTuple):
    floor: End
    corners: list[Point]  # the most promising first
    least_margins: list[Span]
    rises_from_constants: bool  # no hypothesis in it beats the constant with the same bias


class Cylinder:
    """The risk is the mean of `cost`, a term in the `SIDES` of a point's margin."""

    def __init__(self, margins: Margins, cost: sp.Expr, is_continuous: bool, is_convex: bool) -> None:
        self._margins, self._cost = margins, cost
        self._is_continuous, self._is_convex = is_continuous, is_convex
        sides = {side: margins.at(side) for side in SIDES if cost.has(side)}
        self._forms = [{side: forms[i] for side, forms in sides.items()} for i in range(len(margins.masses))]
        self._least, self._slopes = margins.at(LEAST), Slopes(cost)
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
        blocks = [Block(arc, (ZERO, norm), (-bias, bias), norm) for arc in QUADRANTS]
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
            separately += (
                evaluate(self._cost, {side: Interval(*span) for side, span in box.items()}).low * mass
            )
            if not self._is_continuous:
                continue
            centre = {side: (low + high) / 2 for side, (low, high) in box.items()}
            start = evaluate(self._cost, {side: Interval(x) for side, x in centre.items()}).low * mass
            at_vertices = [each + start for each in at_vertices]
            for side, form in forms.items():
                rate = self._rate(side, box, centre).times(mass)
                rates.append((rate, form))
                for i, margin in enumerate(margins[side]):
                    step = margin - centre[side]
                    at_vertices[i] += (rate.low if step > ZERO else rate.high) * step
        ranked = sorted(zip(at_vertices, block.corners(), strict=False))
        least = ([form.dot(vertex) for vertex in hull] for form in self._least)
        has_every_rate = self._is_continuous and not self._is_convex
        return _Estimate(
            max(separately, min(at_vertices)),
            [corner for _, corner in ranked],
            [(min(each), max(each)) for each in least],
            has_every_rate and not block.norms[0] and _rises_with_norm(block.arc, rates),
        )

    def _rate(self, side: sp.Symbol, box: dict[sp.Symbol, Span], centre: dict[sp.Symbol, fmpq]) -> Interval:
        if not self._is_convex:
            return self._slopes.over(side, box)
        # A convex cost lies above its tangents, so only the slopes beside the centre matter.
        return slope(self._cost, side, {y: Interval(x - _BESIDE, x + _BESIDE) for y, x in centre.items()})


def _rises_with_norm(arc: Arc, rates: list[tuple[Interval, Point]]) -> bool:
    """Each rate encloses the slope of the risk in one margin, which has that form."""
    for w1, w2 in (*arc.ends, arc.apex):
        outwards = Point(w1, w2, fmpq(1))
        if sum((rate.times(form.dot(outwards)) for rate, form in rates), Interval(ZERO)).low < ZERO:
            return False
    return True


def _halves(span: Span) -> tuple[Span, Span]:
    middle = (span[0] + span[1]) / 2
    return (span[0], middle), (middle, span[1])
