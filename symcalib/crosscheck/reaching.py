"""Whether some hypothesis of a family has a given triple (M̲, f(x), M̄), by discarding those that cannot."""

from collections.abc import Callable, Iterable
from functools import partial

import sympy as sp

from symcalib.crosscheck.families import Box, Hypotheses, ScaledLink, halves, simplified
from symcalib.crosscheck.instance import Instance
from symcalib.crosscheck.intervals import ZERO, Interval
from symcalib.crosscheck.links import Triple
from symcalib.crosscheck.pieces import Piece, constant
from symcalib.model.problem import ExpressionFamily, Networks, Weight
from symcalib.model.symbols import s

_BOXES = 400


def may_reach(instance: Instance, norm: Interval, triple: Triple[Interval]) -> bool:
    """False only if no hypothesis does. Of networks, single neurons and linear functions are tried."""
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
    return any(_may_reach(hypotheses, norm, triple) for hypotheses in candidates)


def _may_reach(hypotheses: Hypotheses, norm: Interval, wanted: Triple[Interval]) -> bool:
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
        equations = [(below, -distances[1]), (above, -distances[0])] if flips else []
        equations = equations or [(below, distances[0]), (above, distances[1])]
        equations.append((value, wanted.value - family.shift.outside))
        a = scale.outside
        for factor, product in equations:
            if not (factor.meets(Interval(ZERO)) and product.meets(Interval(ZERO))):
                allowed = product / factor
                if factor.sign == 0 or not a.meets(allowed):
                    break
                a = Interval(max(a.low, allowed.low), min(a.high, allowed.high))
        else:
            return True
    return False


def _survives(whole: Box, fits: Callable[[Box], bool]) -> bool:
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
