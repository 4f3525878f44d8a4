"""Ways to show that a family reaches the mirror image (−M̄, −f(x), −M̲) of each of its triples."""

from itertools import islice, product

import sympy as sp

from symcalib.model.problem import Weight
from symcalib.model.symbols import s, t
from symcalib.solver.guessing.turning_points import seems_false
from symcalib.tactics.state import Chart, State
from symcalib.terms import Formula, all_of, compare, exist, for_all_of, substitute

_REFLECTIONS_TRIED = 64


def mirrored(state: State) -> Formula:
    """The definition, at an input of norm t."""
    return all_of(*(_mirrored(state, chart) for chart in state.charts))


def mirrored_at_origin(state: State) -> Formula:
    """Most families that lack a mirror image lack it where t = s = 0, which is two variables less."""
    zeros = {t: sp.S.Zero, s: sp.S.Zero}

    def at_origin(chart: Chart) -> Chart:
        lower, value, upper = (substitute(term, zeros) for term in (chart.lower, chart.value, chart.upper))
        weights = tuple(each for each in chart.ranges if each.symbol != s)
        return Chart(lower, value, upper, weights, chart.connected)

    return all_of(*(_mirrored(state, at_origin(chart)) for chart in state.charts))


def reflection(state: State) -> Formula | None:
    """A proved identity that turns h into −h by reflecting s or weights in their ranges."""
    if state.expression is None:
        return None
    h, (scores, *weights) = state.expression
    # The ball is mirrored along with s, so s may be reflected only about 0.
    choices = [(-s, s) if scores.low == -scores.high else (s,), *map(_images, weights)]
    variables = [s, *(weight.symbol for weight in weights)]
    given = all_of(state.given, *(weight.formula for weight in weights))
    for images in islice(product(*choices), _REFLECTIONS_TRIED):
        identity = compare(substitute(h, dict(zip(variables, images, strict=True))), "==", -h)
        if not seems_false(identity, given) and state.solver.proves(identity, given):
            return identity
    return None


def _images(weight: Weight) -> tuple[sp.Expr, ...]:
    if weight.low == -weight.high:
        return -weight.symbol, weight.symbol
    if not weight.is_bounded:
        return (weight.symbol,)
    return weight.symbol, weight.low + weight.high - weight.symbol


def _mirrored(state: State, chart: Chart) -> Formula:
    twin = {variable: state.fresh(f"{variable}_2") for variable in chart.variables}
    pairs = [(chart.lower, chart.upper), (chart.upper, chart.lower)]
    pairs += [(chart.value, chart.value)] * (chart.connected or not state.problem.sup)
    matched = all_of(*(compare(substitute(theirs, twin), "==", -ours) for ours, theirs in pairs))
    if not twin:
        return matched
    matched = exist(list(twin.values()), substitute(chart.box, twin), matched)
    return for_all_of(chart.variables, chart.box, matched)
