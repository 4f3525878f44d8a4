"""Whether two infima that the enclosures cannot separate stay equal at a much higher precision.

No precision proves a gap to be 0. So the precision grows with the smallest number that the problem can make:
with the digits of its constants, its powers, and how far its margins reach into an exponential tail. Where
that asks too much, the point stays inconclusive.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from math import ceil, factorial

import sympy as sp
from flint import ctx, fmpq

from symcalib.crosscheck.arcs import Arc, Patch, inner_risk
from symcalib.crosscheck.charges import Charge
from symcalib.crosscheck.evaluation import FUNCTIONS, Values, as_term, evaluate
from symcalib.crosscheck.gaps import Finding, bad_sets, compare
from symcalib.crosscheck.infima import Search
from symcalib.crosscheck.instance import Instance, Regions
from symcalib.crosscheck.intervals import ONE, ZERO, End, Interval, hull, power
from symcalib.crosscheck.pieces import Piece, constant, number
from symcalib.crosscheck.regions import instance_of
from symcalib.model.setting import ANY
from symcalib.model.symbols import s, t

_ROUGH, _ROUGH_STEPS = fmpq(1, 2**30), 40
_GLANCE = 12  # steps that bring the upper bounds near the two infima
_LEAST_BITS, _MOST_BITS = 128, 1536  # of the difference below which a gap counts as 0
_CONTACT = 4  # next to a tie in η, a gap may be as small as this power of the distance
_SHORT = fmpq(1, 16)
_PROBES = fmpq(377, 1009), fmpq(823, 1013)  # shares of an arc that no symmetry relates


def is_close(instance: Instance, regions: Regions, eta: fmpq) -> bool:
    """Whether a bad hypothesis seems as good as any. This comes first, and concludes nothing."""
    steps = 0 if instance.problem.setting.is_about_signs else _GLANCE  # by the cost of the next test
    return (tolerance := _rough(regions, eta)) is not None and _seems_within(regions, eta, tolerance, steps)


def looks_tied(regions: Regions, eta: fmpq) -> bool:
    """The same with lower bounds, at the working precision. It concludes nothing either."""
    return (tolerance := _rough(regions, eta)) is not None and _tied(regions, eta, tolerance, _ROUGH_STEPS)


def beats_all_others(regions: Regions, eta: fmpq) -> bool:
    """Whether some bad hypothesis is surely the best, by a margin that plain bisection is slow to show."""
    return _seems_within(regions, eta, -_ROUGH) and _tied(regions, eta, -_ROUGH, _ROUGH_STEPS)


def settled(instance: Instance, norm: sp.Expr, eta: fmpq) -> Finding:
    """The finding at a precision that resolves every number which the problem can make."""
    bits = _LEAST_BITS + 2 * _depth_of_loss(instance, norm) + _CONTACT * eta.height_bits()
    if bits > _MOST_BITS:
        return Finding.INCONCLUSIVE
    with ctx.workprec(2 * bits):
        finer = instance_of(instance.problem, instance.parameters)
        regions = finer.regions(evaluate(norm, finer.values))
        # Next to a minimum, each step gains about one bit.
        tolerance = fmpq(1, 2**bits)
        if _seems_within(regions, eta, tolerance, steps=0) and _tied(
            regions, eta, tolerance, bits + _ROUGH_STEPS
        ):
            return Finding.NO_GAP
        return compare(regions, Interval(eta), steps=0)[0]


def _rough(regions: Regions, eta: fmpq) -> fmpq | None:
    best = Search(list(regions.values()), eta).high
    return _ROUGH * max(ONE, abs(best)) if isinstance(best, fmpq) else None


def _seems_within(regions: Regions, eta: fmpq, tolerance: fmpq, steps: int = _GLANCE) -> bool:
    surely, _ = bad_sets(regions, Interval(eta))
    sides = [[regions[x] for x in regions if (x in surely) is is_bad] for is_bad in (True, False)]
    bad, good = (Search(side, eta).narrowed(steps).high for side in sides)
    return bad <= good + tolerance


def _tied(regions: Regions, eta: fmpq, tolerance: fmpq, steps: int) -> bool:
    """Whether some bad hypothesis surely comes within the tolerance of all others."""
    levelled = {outcome: copy(region) for outcome, region in regions.items()}
    for region in levelled.values():
        region.patches = [(_levelled(patch, eta, tolerance / 4), sure) for patch, sure in region.patches]
    return compare(levelled, Interval(eta), steps, tolerance)[0] is Finding.NO_GAP


def _levelled(patch: Patch, eta: fmpq, tolerance: fmpq) -> Patch:
    """An analytic risk that is the same at unrelated points is constant, which no bisection can show."""
    if not isinstance(patch, Arc) or patch.flat or patch.exact:
        return patch
    low, high = patch.low, patch.high
    start = low if isinstance(low, fmpq) else min(high, ONE) - ONE
    stop = high if isinstance(high, fmpq) else start + ONE
    seen: list[Interval] = []
    for share in (ZERO, ONE, *_PROBES):
        seen.append(inner_risk(patch.at(start + (stop - start) * share), eta))
        if not (risk := hull(seen)).bounded or risk.high - risk.low > tolerance:
            return _Curved(patch, number(eta) * patch.plus + number(1 - eta) * patch.minus)
    level = constant(risk + Interval(-tolerance, tolerance))
    return Arc(ZERO, ZERO, level, level)


class _Curved:
    """An arc whose risk is also bounded by Taylor's theorem. That settles a minimum at an end at once."""

    def __init__(self, arc: Arc, risk: Piece) -> None:
        self._arc, self._risk, self.losses = arc, risk, arc.losses

    @property
    def halves(self) -> list["_Curved"]:
        return [_Curved(half, self._risk) for half in self._arc.halves]

    def infimum(self, eta: fmpq) -> Interval:
        arc, found = self._arc, self._arc.infimum(eta)
        stretch = Interval(arc.low, arc.high)
        if found.narrow or not stretch.bounded:
            return found
        derivatives = [self._risk.derivative, self._risk.derivative.derivative]
        if derivatives[-1].over(stretch).low < ZERO and stretch.high - stretch.low <= _SHORT:
            # On the boundary of a condition, the minimum is often flat to the fourth order.
            derivatives += [derivatives[-1].derivative, derivatives[-1].derivative.derivative]
        floors, remainder = [found.low], derivatives[-1].over(stretch)
        for end, losses in zip((arc.low, arc.high), arc.ends, strict=True):
            place, bound = Interval(end), inner_risk(losses, eta)
            for order, rate in enumerate([*(x.over(place) for x in derivatives[:-1]), remainder], start=1):
                bound += (rate * power(stretch - place, Interval(fmpq(order)))).times(
                    fmpq(1, factorial(order))
                )
            floors.append(bound.low)
        return Interval(max(floors), found.high)


def _depth_of_loss(instance: Instance, norm: sp.Expr) -> int:
    fixed = {symbol: as_term(x) for symbol, value in instance.parameters.items() if (x := value.rational)}
    values, depths = dict(instance.values), dict[sp.Symbol, int]()
    for symbol, value in (*fixed.items(), *instance.problem.values):
        depths[symbol] = _depth(value, values, depths)
    depths[t] = depths[s] = max(_depth(x, values, depths) for x in (norm, instance.problem.radius))
    if hypotheses := instance.hypotheses:
        values[s] = Interval(-ONE, ONE) * (Interval(hypotheses.extent) + instance.radius)
        for weight in hypotheses.family.weights:
            values[weight.symbol] = hypotheses.ranges[weight.symbol].outside
            depths[weight.symbol] = max(_depth(end, values, depths) for end in (weight.low, weight.high))
        depths[t] = _depth(hypotheses.family.expression, values, depths)
    reach = max(_margins(instance, evaluate(norm, instance.values)), default=ONE)
    values[t] = Interval(-ONE, ONE) * Interval(max(ONE, reach))
    values |= dict.fromkeys(ANY, values[t])
    depths |= dict.fromkeys(ANY, depths[t])
    return max(_depth_of_charge(x, values, depths) for x in (*instance.charges, *instance.costs.charges))


def _depth_of_charge(charge: Charge, values: Values, depths: Mapping[sp.Symbol, int]) -> int:
    return _depth(
        charge.term,
        {**values, **{x: evaluate(inside, values) for x, inside in charge.inside.items()}},
        {**depths, **{x: _depth(inside, values, depths) for x, inside in charge.inside.items()}},
    )


def _margins(instance: Instance, norm: Interval) -> Iterator[End]:
    """The sizes of the finite margins at which the hypotheses of an outcome end, or the loss changes."""
    unbounded = not instance.cases
    for path in (path for case in instance.cases for path in case.hypotheses.paths(norm)):
        for low, high, _ in instance.costs.along(path):
            ends = [end for end in (low, high) if isinstance(end, fmpq)]
            unbounded |= len(ends) < 2
            yield from (abs(piece.limit(end)).high for piece in path.label for end in ends)
    if unbounded:
        yield from (abs(part.closure).high for part in instance.loss if part.is_point)
        yield from (abs(threshold).high for threshold in instance.costs.thresholds)


def _depth(term: sp.Basic, values: Values, depths: Mapping[sp.Symbol, int]) -> int:
    """Roughly how many bits after the point it takes to tell the term's values apart."""
    if term.is_Rational:
        return fmpq(term.p, term.q).height_bits()
    if term.is_Symbol:
        return depths.get(term, 0)
    inner = [_depth(argument, values, depths) for argument in term.args]
    if not isinstance(term, sp.Pow) and type(term) not in FUNCTIONS:
        return sum(inner) if isinstance(term, sp.Mul) else max(inner, default=0)
    size = ceil(float(min(abs(evaluate(term.args[-1], values)).high, fmpq(_MOST_BITS))))
    if isinstance(term, sp.Pow):
        # Next to 0, powers whose exponents differ by 1/n part only n times as many bits down.
        exponent, base = (evaluate(x, values) for x in (term.exp, term.base))
        closeness = int(exponent.rational.q) if exponent.rational is not None and base.low <= ZERO else 1
        return max(2, inner[0]) * max(1, size) * closeness + inner[1]
    if isinstance(term, sp.log) and evaluate(term.args[0], values).low <= ZERO:
        return int(2 ** min(inner[0], _MOST_BITS))  # it passes a number n only about n bits down
    # The first terms of a series may cancel. The tails are e^−x, e^−2x and e^−x², and e < 2².
    tail = {sp.exp: size, sp.tanh: 2 * size, sp.erf: size**2}.get(type(term), 0)
    return 3 * inner[0] + 2 * tail
