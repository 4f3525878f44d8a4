"""The hypotheses of a family h(s; weights) at one input, as finitely many paths.

For a·g(s) + b the edges of the box of (s, a, b) stand for all of it. Cut the box at a = 0, and along s
wherever a difference or a ratio of the link's M̲, g and M̄ turns. From inside a face, a hypothesis can then
slide to an edge, either keeping f(x) while M̲ or M̄ moves the way we choose, or keeping one of M̲ and M̄ while
the other closes in. The first keeps a margin-based loss, the second cannot raise a supremum-based one, and
either can keep the outcome.

Any other family is sampled on a grid of weights, and bounded from outside by boxes.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy as sp
from flint import fmpq
from sympy.utilities.iterables import sift

from symcalib.crosscheck.evaluation import Values, evaluate, slope
from symcalib.crosscheck.intervals import (
    BOTTOM,
    ONE,
    TOP,
    ZERO,
    End,
    Interval,
    greatest,
    hull,
    interior_point,
    least,
)
from symcalib.crosscheck.links import Link, Path, Triple
from symcalib.crosscheck.partitions import Part
from symcalib.crosscheck.pieces import IDENTITY, Piece, constant
from symcalib.crosscheck.piecewise import Compiler, negated
from symcalib.crosscheck.suprema import Suprema
from symcalib.model.problem import ExpressionFamily, Networks, Weight
from symcalib.model.symbols import s

Box = dict[sp.Symbol, Interval]

_FAR = fmpq(1024)  # a sample of a weight that has no bound
_CUTS = 6  # of the whole box, each doubling the number of boxes
_GRID_POINTS = 16


@dataclass(frozen=True)
class Range:
    """The closed range of a weight. Each end is enclosed, or infinite."""

    low: Interval
    high: Interval

    @property
    def outside(self) -> Interval:
        return Interval(self.low.low, self.high.high)

    @property
    def single(self) -> bool:
        return self.low is self.high or self.outside.exact

    @property
    def ends(self) -> list[Interval]:
        return [end for end in ([self.low] if self.single else [self.low, self.high]) if end.bounded]

    @property
    def samples(self) -> list[Interval]:
        """The ends, a far point in place of an infinite one, and zero if it lies between."""
        others = [ZERO] + [-_FAR] * (not self.low.bounded) + [_FAR] * (not self.high.bounded)
        return self.ends + [Interval(x) for x in others if self.low.high < x < self.high.low]

    def sweep(self) -> list[Part[Piece]]:
        """The weight as a function that runs through the inside of the range."""
        if self.single:
            return []
        if self.low.exact and self.high.exact:
            return [Part(self.low.low, self.high.high, IDENTITY)]
        if self.outside.bounded:
            return [Part(ZERO, ONE, constant(self.low) + constant(self.high - self.low) * IDENTITY)]
        weight = constant(self.ends[0]) + IDENTITY
        return [Part(ZERO, TOP, weight) if self.low.bounded else Part(BOTTOM, ZERO, weight)]


Ranges = dict[sp.Symbol, Range]


class Hypotheses:
    """A family at fixed parameters, for inputs of norm at most `extent`."""

    complete = False  # whether the paths stand for every hypothesis. If not, the boxes do

    def __init__(
        self, family: ExpressionFamily | Networks, values: Values, radius: Interval, extent: End
    ) -> None:
        self.family = one_neuron(family) if isinstance(family, Networks) else family
        self.values, self.radius, self.extent = values, radius, extent
        self.ranges = {
            w.symbol: Range(evaluate(w.low, values), evaluate(w.high, values)) for w in self.family.weights
        }

    def restricted(self, expression: sp.Expr, ranges: Ranges) -> "Hypotheses":
        """Those with some weights in these ranges, where the family equals `expression`."""
        part = Hypotheses(
            ExpressionFamily(expression, self.family.weights), self.values, self.radius, self.extent
        )
        part.ranges = self.ranges | ranges
        return part

    def paths(self, norm: Interval) -> Iterator[Path]:
        yield from self.paths_in_s(norm)
        for link in self._links:
            yield from (Part(ZERO, ZERO, corner.map(constant)) for corner in link.corners(norm))

    def paths_in_s(self, norm: Interval) -> list[Path]:
        """The paths on which s moves and the weights do not."""
        return [path for link in self._links for path in link.paths(norm)]

    def link_at(self, weights: Values) -> Link:
        return Link(self.family.expression, {**self.values, **weights}, self.radius, self.extent)

    def whole_box(self, norm: Interval) -> Box:
        return {s: hull([-norm, norm])} | {symbol: span.outside for symbol, span in self.ranges.items()}

    def boxes(self, norm: Interval) -> list[Box]:
        """Between them they hold every hypothesis."""
        boxes = [self.whole_box(norm)]
        for symbol in itertools.islice(itertools.cycle(boxes[0]), _CUTS):
            boxes = [half for box in boxes for half in halves(box, symbol)]
        return boxes

    def change_on_ball(self, box: Box) -> Interval:
        """Encloses f(x') − f(x) for every hypothesis of the box."""
        offsets = hull([-self.radius, self.radius])
        return offsets * slope(self.family.expression, s, {**self.values, **box, s: box[s] + offsets})

    def enclose(self, box: Box, slices: int = 1) -> Triple[Interval]:
        """Encloses the triples of a box of s and weights, from so many slices of the ball."""
        values = {**self.values, **box}

        def near(offset: Interval) -> Interval:
            return evaluate(self.family.expression, {**values, s: box[s] + offset})

        offsets = [self.radius.times(fmpq(2 * k - slices, slices)) for k in range(slices + 1)]
        value = near(Interval(ZERO))
        taken = [value, *map(near, offsets)]
        possible = hull(near(hull(pair)) for pair in itertools.pairwise(offsets))
        return Triple(
            Interval(possible.low, least(taken).high), value, Interval(greatest(taken).low, possible.high)
        )

    @cached_property
    def _links(self) -> list[Link]:
        grid = list(itertools.product(*(span.samples for span in self.ranges.values())))
        chosen = grid[:: len(grid) // _GRID_POINTS + 1]
        return [self.link_at(dict(zip(self.ranges, point, strict=True))) for point in chosen]


class ScaledLink(Hypotheses):
    """The hypotheses a·g(s) + b. A family without one of the weights has a range of one point for it."""

    def __init__(
        self, base: Hypotheses, link: sp.Expr, scale: Range, shift: Range, compared: Sequence[tuple[int, int]]
    ) -> None:
        super().__init__(base.family, base.values, base.radius, base.extent)
        self.ranges = base.ranges
        self.scale, self.shift, self._compared = scale, shift, compared
        self.link = Link(link, self.values, self.radius, self.extent, self._slopes)
        # Where the scale has no bound, a hypothesis can slide for ever without meeting an edge.
        self.complete = scale.outside.bounded

    def paths(self, norm: Interval) -> Iterator[Path]:
        scales = [(constant(a), a.high < ZERO) for a in self.scale.samples]
        shifts = [constant(b) for b in self.shift.ends]
        yield from self.paths_in_s(norm)
        for corner in (triple.map(constant) for triple in self.link.corners(norm)):
            for a, flips in scales:
                for low, high, b in self.shift.sweep() + [Part(ZERO, ZERO, b) for b in shifts]:
                    yield Part(low, high, _placed(corner, a, flips, b))
            for side, flips in self.scales_by_sign():
                for (low, high, a), b in itertools.product(side.sweep(), shifts):
                    yield Part(low, high, _placed(corner, a, flips, b))

    def paths_in_s(self, norm: Interval) -> list[Path]:
        return [
            Part(low, high, _placed(triple, constant(a), a.high < ZERO, constant(b)))
            for low, high, triple in self.link.paths(norm)
            for a, b in itertools.product(self.scale.samples, self.shift.ends)
        ]

    def scales_by_sign(self) -> list[tuple[Range, bool]]:
        """The range of a, cut at zero; each side with whether it is negative."""
        low, high, zero = self.scale.low, self.scale.high, Interval(ZERO)
        if low.high < ZERO < high.low:
            return [(Range(low, zero), True), (Range(zero, high), False)]
        return [(self.scale, low.high < ZERO)]

    def _slopes(self, triple: Triple[Piece]) -> Iterator[Piece]:
        yield triple.value.derivative
        for one, other in ((triple[i], triple[j]) for i, j in self._compared):
            if not self.shift.single:
                yield one.derivative - other.derivative
            if not self.scale.single:
                yield one.derivative * other - one * other.derivative


def simplified(general: Hypotheses, sup: bool) -> Hypotheses:
    """The same hypotheses as a `ScaledLink`, if they have that form."""
    unused = set(general.ranges)
    terms = sp.Add.make_args(general.family.expression)
    varying = [term for term in terms if term.has(s)]
    scale, shift = Range(*[Interval(ONE)] * 2), Range(*[Interval(ZERO)] * 2)
    if len(varying) == 1:
        factors = sp.Mul.make_args(varying[0])
        outer = [factor for factor in factors if factor.has(*unused) and not factor.has(s)]
        if (found := _range_of(sp.Mul(*outer), general, unused)) is None:
            return general
        scale, varying = found, [sp.Mul(*(x for x in factors if x not in outer), evaluate=False)]
    if any(term.has(*general.ranges) for term in varying):
        return general
    shifts = sift(
        (term for term in terms if not term.has(s)), lambda term: frozenset(term.free_symbols & unused)
    )
    for alike in shifts.values():
        if (added := _range_of(sp.Add(*alike), general, unused)) is None:
            return general
        low = shift.low + added.low
        shift = Range(low, low if shift.single and added.single else shift.high + added.high)
    if scale.low.sign is None or scale.high.sign is None:
        return general
    link = sp.Add(*varying, evaluate=False)
    return ScaledLink(general, link, scale, shift, [(0, 2)] if sup else [(0, 1), (1, 2)])


def one_neuron(networks: Networks) -> ExpressionFamily:
    """Networks are ΛW-Lipschitz and positively homogeneous, so one neuron does as well as any."""
    outer, bound = sp.Dummy("u"), networks.outer * networks.inner
    return ExpressionFamily(outer * sp.Max(0, s, evaluate=False), (Weight(outer, -bound, bound),))


def halves(box: Box, symbol: sp.Symbol) -> list[Box]:
    side = box[symbol]
    if side.exact:
        return [box]
    middle = interior_point(side.low, side.high)
    return [box | {symbol: Interval(side.low, middle)}, box | {symbol: Interval(middle, side.high)}]


def _range_of(term: sp.Expr, general: Hypotheses, unused: set[sp.Symbol]) -> Range | None:
    """The values of a constant, or of a continuous term in one `unused` weight, which it then uses up."""
    weights = term.free_symbols & general.ranges.keys()
    if not weights:
        return Range(*[evaluate(term, general.values)] * 2)
    if len(weights) > 1 or not weights <= unused or term.has(sp.Piecewise):
        return None
    unused -= weights
    span = general.ranges[weight := weights.pop()]
    if span.single:
        return Range(*[evaluate(term, {**general.values, weight: span.low})] * 2)
    function = Compiler(weight, general.values).function(term, BOTTOM, TOP)
    piece = function[0].label
    if len(function) == 1 and (rate := piece.derivative.fixed) is not None and rate.sign:
        return Range(*[piece.limit(ZERO) + end * rate for end in (span.low, span.high)][:: rate.sign])
    if not span.outside.bounded:
        return None
    depth, top = (Suprema(each).between(span.low, span.high) for each in (negated(function), function))
    return Range(-depth, top) if all(end.bounded and end.narrow for end in (depth, top)) else None


def _placed(triple: Triple[Piece], scale: Piece, flips: bool, shift: Piece) -> Triple[Piece]:
    lower, value, upper = (scale * piece + shift for piece in triple)
    return Triple(upper, value, lower) if flips else Triple(lower, value, upper)
