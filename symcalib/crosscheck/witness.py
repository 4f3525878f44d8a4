"""Rechecks a counterexample from Definition 2."""

from collections.abc import Callable, Iterable
from functools import partial

import sympy as sp
from flint import ctx, fmpq

from symcalib.crosscheck.evaluation import evaluate, holds
from symcalib.crosscheck.families import Box, Hypotheses, ScaledLink, halves, simplified
from symcalib.crosscheck.gaps import bad_sets, infimum
from symcalib.crosscheck.instance import Instance
from symcalib.crosscheck.intervals import HUGE, ONE, PRECISION, TOP, ZERO, Interval, greatest
from symcalib.crosscheck.links import Triple
from symcalib.crosscheck.partitions import Part
from symcalib.crosscheck.pieces import Piece, constant
from symcalib.crosscheck.piecewise import Compiler
from symcalib.crosscheck.regions import instance_of
from symcalib.model.evidence import Witness
from symcalib.model.problem import ExpressionFamily, Networks, Problem, Weight
from symcalib.model.setting import SUPREMUM
from symcalib.model.symbols import s

_N = sp.Symbol("n")
_LATE = fmpq(10**9)  # the term of a sequence that stands for all large n
_BOXES = 400


@ctx.workprec(PRECISION)
def check_witness(problem: Problem, witness: Witness) -> str | None:
    """None if the witness stands, and otherwise the reason why it does not."""
    values = {symbol: evaluate(value, {}) for symbol, value in witness.parameters.items()}
    for symbol in problem.parameters:
        if symbol not in values or not values[symbol].bounded:
            return f"It gives no real value for {symbol}."
    for symbol, value in problem.values:
        if symbol in values and not values[symbol].meets(evaluate(value, values)):
            return f"It changes {symbol}, which is fixed at {value}."
    for assumption in problem.assumptions:
        if holds(assumption, values) is False:
            return f"Its parameters do not meet the assumption {assumption}."
    instance = instance_of(problem, values)
    norm, eta, risk = (evaluate(number, values) for number in (witness.t, witness.eta, witness.risk))
    if not instance.admits(norm, eta):
        return f"t = {norm}, η = {eta} is outside the problem."

    stated = Triple(witness.lower, witness.value, witness.upper).map(lambda term: evaluate(term, values))
    if witness.sequence is None:
        if not all(entry.bounded for entry in stated):
            return "Its hypothesis has no real values, and it gives no sequence."
        terms, triple = stated.map(constant), stated
    else:
        sequence = Triple(*witness.sequence)
        terms = sequence.map(lambda term: Compiler(_N, values).function(term, _LATE, TOP)[-1].label)
        triple = sequence.map(lambda term: evaluate(term, values | {_N: Interval(_LATE)}))
        if not all(term.limit(TOP).meets(limit) for term, limit in zip(terms, stated, strict=True)):
            return f"Its sequence does not tend to {tuple(stated)}."
    if not _may_reach(instance, norm, triple):
        return f"No hypothesis of the family has (M̲, f(x), M̄) = {tuple(triple)} at t = {norm}."
    regions = instance.regions(norm)
    if bad_sets(regions, eta)[1].isdisjoint(instance.costs.at(triple)):
        return f"Its hypothesis is not bad at η = {eta}."
    if not (actual := _limit_of_inner_risk(instance, terms, eta)).meets(risk):
        return f"The inner risk of its hypothesis is {actual}, not {risk}."
    if (best := infimum(regions, regions, eta)).high < max(risk.low, actual.low):
        return f"The minimal inner risk is {best}, less than {risk}."
    return None


def _limit_of_inner_risk(instance: Instance, terms: Triple[Piece], eta: Interval) -> Interval:
    triples = [terms]
    if instance.hypotheses is None and instance.problem.setting.surrogate == SUPREMUM:
        triples = [Triple(x, x, x) for x in terms]  # A function may take these three values and no other.
    losses = [
        greatest(charge.along(Part(HUGE, TOP, triple))[-1].label.limit(TOP) for triple in triples)
        for charge in instance.charges
    ]
    weighted = zip((eta, Interval(ONE) - eta), losses, strict=True)
    return sum((weight * loss for weight, loss in weighted if weight.sign != 0), Interval(ZERO))


def _may_reach(instance: Instance, norm: Interval, triple: Triple[Interval]) -> bool:
    """False only if no hypothesis has the triple. Of networks, one neuron and linear functions are tried."""
    if triple.lower.low > triple.value.high or triple.value.low > triple.upper.high:
        return False
    if instance.hypotheses is None:
        return True
    candidates = [case.hypotheses for case in instance.cases]
    if isinstance(family := instance.problem.family, Networks):
        # Two opposite neurons make a linear function, and share the bound on the outer weights.
        slope = sp.Dummy("a")
        linear = ExpressionFamily(slope * s, (Weight(slope, sp.S.Zero, family.outer * family.inner / 2),))
        general = Hypotheses(linear, instance.values, instance.radius, instance.hypotheses.extent)
        candidates.append(simplified(general, sup=False))
    return any(_may_have(hypotheses, norm, triple) for hypotheses in candidates)


def _may_have(hypotheses: Hypotheses, norm: Interval, wanted: Triple[Interval]) -> bool:
    if not isinstance(hypotheses, ScaledLink):

        def fits(box: Box) -> bool:
            return all(map(Interval.meets, hypotheses.enclose(box, slices=4), wanted))

        return _survives(hypotheses.whole_box(norm), fits)
    corners = [(Interval(ZERO), corner.map(constant)) for corner in hypotheses.link.corners(norm)]
    stretches = [(path.closure, path.label) for path in hypotheses.link.paths(norm)]
    return any(
        _survives({s: stretch}, partial(_has_weights, hypotheses, _rises(triple), wanted))
        for stretch, triple in corners + stretches
    )


def _rises(triple: Triple[Piece]) -> tuple[Piece, Piece, Piece]:
    return triple.value - triple.lower, triple.value, triple.upper - triple.value


def _has_weights(family: ScaledLink, rises: Iterable[Piece], wanted: Triple[Interval], box: Box) -> bool:
    """The distances from f(x) to M̲ and to M̄ fix the scale, and then f(x) fixes the shift."""
    below, value, above = (piece.over(box[s]) for piece in rises)
    distances = [wanted.value - wanted.lower, wanted.upper - wanted.value]
    for scale, flips in family.scales_by_sign():
        down, up = (-distance for distance in reversed(distances)) if flips else distances
        a = scale.outside
        for factor, product in ((below, down), (above, up), (value, wanted.value - family.shift.outside)):
            if not (factor.meets(Interval(ZERO)) and product.meets(Interval(ZERO))):
                allowed = product / factor
                if factor.sign == 0 or not a.meets(allowed):
                    break
                a = Interval(max(a.low, allowed.low), min(a.high, allowed.high))
        else:
            return True
    return False


def _survives(whole: Box, fits: Callable[[Box], bool]) -> bool:
    """False only if the box can be cut into parts of which none fits."""
    waiting = [whole]
    for _ in range(_BOXES):
        if not waiting:
            return False
        box = waiting.pop()
        if fits(box):
            widest = max(box, key=lambda symbol: box[symbol].high - box[symbol].low)
            if box[widest].narrow:
                return True
            waiting += halves(box, widest)
    return True
