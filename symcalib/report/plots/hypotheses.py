"""A dense grid of a family's hypotheses at one input, with their inner risks, in floating point."""

from typing import NamedTuple

import numpy as np
import sympy as sp

from symcalib.model.derivation import Answer
from symcalib.model.problem import AllFunctions, Networks, Weight
from symcalib.model.symbols import eta, s, t
from symcalib.model.written import LABELS, for_label
from symcalib.report.plots.margins import at_margins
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
    lower, value, upper = np.round(_triples(answer, values, reach), _DIGITS)
    parameters = {x: number for x, number in values.items() if x != t}
    # Among all functions, a ball may skip the values between its ends.
    filled = None if isinstance(problem.family, AllFunctions) else max(-lower.min(), upper.max())

    def inner_risk(term: sp.Expr) -> Array:
        plus, minus = (at_margins(substitute(for_label(term, y), parameters), filled) for y in LABELS)
        return probability * plus(lower, value, upper) + (1 - probability) * minus(-upper, -value, -lower)

    target = np.round(inner_risk(problem.setting.target.expression), _DIGITS)
    return Grid(value, inner_risk(problem.surrogate), target > target.min())


def _triples(answer: Answer, values: Values, reach: float) -> tuple[Array, Array, Array]:
    """M̲, f(x) and M̄."""
    family, bounds = answer.problem.family, answer.bounds
    if isinstance(family, AllFunctions):
        return _of_all_functions(np.linspace(-reach, reach, 401))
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
    count = 2 * round(_HYPOTHESES ** (1 / len(ranges)) / 2) + 1  # odd, to have the middle
    while count > 3 and count ** len(ranges) > 4 * _HYPOTHESES:
        count -= 2
    lines = [np.linspace(*_finite(low, high, reach), count) for low, high in ranges.values()]
    point = {**values, **dict(zip(ranges, (axis.ravel() for axis in np.meshgrid(*lines)), strict=True))}
    value = evaluated(h, point)
    if bounds:
        return evaluated(bounds[0], point), value, evaluated(bounds[1], point)
    radius = float(evaluated(answer.problem.radius, values))
    ball = np.array([evaluated(h, point | {s: point[s] + step}) for step in np.linspace(-radius, radius, 21)])
    return ball.min(axis=0), value, ball.max(axis=0)


def _of_all_functions(line: Array) -> tuple[Array, Array, Array]:
    """One value at x and one elsewhere on the ball; and, more coarsely, one on each side of that at x."""
    here, there = (axis.ravel() for axis in np.meshgrid(line, line))
    coarse = np.sort([axis.ravel() for axis in np.meshgrid(*[line[::10]] * 3)], axis=0)
    lower, value, upper = np.hstack([[np.minimum(here, there), here, np.maximum(here, there)], coarse])
    return lower, value, upper


def _finite(low: float, high: float, reach: float) -> tuple[float, float]:
    low = min(high, 0) - reach if np.isinf(low) else low
    return low, max(low, 0) + reach if np.isinf(high) else high
