"""A dense grid of a family's hypotheses at one input, with their inner risks, in floating point."""

from typing import NamedTuple

import numpy as np
import sympy as sp

from symcalib.model.derivation import Answer
from symcalib.model.problem import AllFunctions, Networks, Weight
from symcalib.model.setting import ANY
from symcalib.model.symbols import eta, s, t
from symcalib.report.plots.numbers import Array, evaluated
from symcalib.report.plots.setting import Values
from symcalib.terms import greatest, substitute

_HYPOTHESES = 200_000
_DIGITS = 12  # rounding keeps M̲ = 0 from becoming M̲ > 0


class Grid(NamedTuple):
    value: Array  # f(x)
    risk: Array
    bad: Array


def grid(answer: Answer, values: Values, reach: float) -> Grid:
    """`values` has t, η and every parameter. An unbounded range is cut off at ±`reach`."""
    problem, probability = answer.problem, float(values[eta])
    surrogate, cells = problem.setting.surrogate, problem.setting.target.cells
    triples = dict(zip(ANY, np.round(_triples(answer, values, reach), _DIGITS), strict=True))
    loss = substitute(problem.loss, {x: number for x, number in values.items() if x != t})
    low, high = (evaluated(end, triples) for end in surrogate.ends(ANY))
    connected = surrogate.sees_ball and not isinstance(problem.family, AllFunctions)
    risk = probability * _highest(loss, low, high, connected)
    risk += (1 - probability) * _highest(loss, -high, -low, connected)
    costs = [float(substitute(cell.risk, values)) for cell in cells]
    target = np.select([evaluated(cell.where, triples).astype(bool) for cell in cells], costs)
    return Grid(triples[ANY.value], risk, target > target.min())


def _triples(answer: Answer, values: Values, reach: float) -> tuple[Array, Array, Array]:
    """M̲, f(x) and M̄."""
    family, bounds = answer.problem.family, answer.bounds
    if isinstance(family, AllFunctions):
        # One value at x and one elsewhere on the ball.
        here, there = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-reach, reach, 401)] * 2))
        return np.minimum(here, there), here, np.maximum(here, there)
    weights: tuple[Weight, ...]
    if isinstance(family, Networks):
        # One neuron attains every extreme that a network does.
        slope, steepest = sp.Dummy(), family.outer * family.inner
        h, weights, bounds = slope * greatest(0, s), (Weight(slope, -steepest, steepest),), None
    else:
        h, weights = family.expression, family.weights
    ranges = {
        each.symbol: [float(evaluated(end, values)) for end in (each.low, each.high)]
        for each in (Weight(s, -t, t), *weights)
    }
    count = max(3, 2 * round(_HYPOTHESES ** (1 / len(ranges)) / 2) + 1)
    lines = [np.linspace(*_finite(low, high, reach), count) for low, high in ranges.values()]
    point = {**values, **dict(zip(ranges, (axis.ravel() for axis in np.meshgrid(*lines)), strict=True))}
    value = evaluated(h, point)
    if bounds:
        return evaluated(bounds[0], point), value, evaluated(bounds[1], point)
    radius = float(evaluated(answer.problem.radius, values))
    ball = np.array([evaluated(h, point | {s: point[s] + step}) for step in np.linspace(-radius, radius, 21)])
    return ball.min(axis=0), value, ball.max(axis=0)


def _finite(low: float, high: float, reach: float) -> tuple[float, float]:
    low = min(high, 0) - reach if np.isinf(low) else low
    return low, max(low, 0) + reach if np.isinf(high) else high


def _highest(loss: sp.Expr, low: Array, high: Array, connected: bool) -> Array:
    """The greater loss at the two ends, or the greatest from one to the other if all is taken between."""
    at_ends = np.maximum(evaluated(loss, {t: low}), evaluated(loss, {t: high}))
    if not connected:
        return np.asarray(at_ends)
    places = np.linspace(low.min(), high.max(), 1001)
    heights = evaluated(loss, {t: places})
    # Row i, column j: the greatest height from place i up to, and without, place j.
    stretches = np.where(np.arange(len(places) + 1)[:, None] <= np.arange(len(places)), heights, -np.inf)
    table = np.maximum.accumulate(np.pad(stretches, [(0, 0), (1, 0)], constant_values=-np.inf), axis=1)
    return np.asarray(
        np.maximum(at_ends, table[places.searchsorted(low, "right"), places.searchsorted(high)])
    )
