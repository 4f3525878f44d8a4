"""The random check and the witness check on families that are defined by cases in their weights."""

import itertools
import math
import random

import pytest
import sympy as sp
from flint import fmpq
from sampling_problems import HALF, RHO_MARGIN, a, b, beta, c, gamma, polyline, problem, rho, s, t
from sympy import Abs, Eq, Max, Min, Piecewise
from sympy import Rational as R

from symcalib.crosscheck import check_condition, check_witness, gap, intervals, subsets
from symcalib.model.evidence import Witness
from symcalib.model.problem import ExpressionFamily, Weight


def family(expression):
    return ExpressionFamily(
        expression, tuple(Weight(x, -sp.S.One, sp.S.One) for x in (a, b) if expression.has(x))
    )


def either_side(distance, condition=a >= 0):
    return family(s + Piecewise((distance, condition), (-distance, True)))


CAPPED = Min(100, Max(0, beta - t))
# Where nothing straddles, the loss must only tell the best value of the right sign from that of the wrong
# one. Where all values are reached, the ρ-margin loss needs ρ above the greatest value of a straddler.
CONDITIONS = {
    "capped": (problem(CAPPED, either_side(2), beta > 0), beta < 102),
    "capped, two weights": (problem(CAPPED, either_side(2, a + b > 0), beta > 0), beta < 102),
    "capped, irrational jump": (problem(CAPPED, either_side(2, 2 * a**2 > 1), beta > 0), beta < 102),
    "squared": (problem((1 - t) ** 2, either_side(c), c > 0), c > 1 + gamma),
    "open end": (problem(RHO_MARGIN, either_side(1 + Abs(a), a > 0), rho > 0), rho > gamma),
    "kink": (problem(RHO_MARGIN, family(s + Max(a, 0) - HALF), rho > 0), rho > gamma),
    "leak": (problem(RHO_MARGIN, family(Max(s, a * s) + b), rho > 0, rho <= 1), rho > gamma),
    "cube": (problem(RHO_MARGIN, family(s + a**3), rho > 0), rho > gamma),
}


@pytest.mark.parametrize("name", CONDITIONS)
def test_the_right_condition_passes_at_nearly_every_point(name):
    result = check_condition(*CONDITIONS[name], lambda _: None, 0)
    assert result.passed and result.inconclusive <= result.points // 10


@pytest.mark.parametrize("name", CONDITIONS)
def test_a_planted_calibrated_is_refuted(name):
    assert "reach the minimal" in check_condition(CONDITIONS[name][0], sp.true, lambda _: None, 0).failure


def test_a_loss_that_is_constant_on_all_margins_is_refuted():
    question = problem(CAPPED.subs(beta, 200), either_side(2), radius=HALF)
    assert "reach the minimal" in check_condition(question, sp.true, lambda _: None, 0).failure


def test_a_failure_that_counts_on_a_value_inside_the_jump_is_refuted():
    question = problem((1 - t) ** 2, either_side(3), radius=HALF)
    offer = sp.S.One, R(3, 4)
    assert "stay above" in check_condition(question, sp.false, lambda _: offer, 0).failure


@pytest.mark.parametrize(
    ("shift", "value", "complaint"),
    [(200, -2, None), (200, 0, "No hypothesis"), (200, 2, "not bad"), (102, -2, None), (101, -2, "minimal")],
)
def test_a_witness_must_be_reached_bad_and_optimal(shift, value, complaint):
    question = problem(CAPPED.subs(beta, shift), either_side(2), radius=HALF)
    found = check_witness(question, Witness({}, *map(sp.S, (0, 1, value - HALF, value, value + HALF, 100))))
    assert found is None if complaint is None else complaint in found


# No cut of the weights parts these from s, so their infima are only enclosed.
SAMPLED = [Max(0, s + a) - HALF, Piecewise((s, s > 0), (a * s, True)) + b, a * (s + b) ** 2 / 4 + s / 2]
FAMILIES = [
    s + Piecewise((a + 1, a >= 0), (a - HALF, a <= -HALF), (0, True)),
    Piecewise((s + 1, a > 0), (Max(0, s) - 1, True)),
    s + Piecewise((1, Eq(a, HALF)), (-1, True)),
    Piecewise((1, a < 0), (-1, True)) * Abs(s) + b,
    s + Min(a, -a / 2, R(-1, 8)) + 1,
    s + Piecewise((1, (a > 0) & (b > 0)), (-HALF, a + b > 0), (-1, True)),
    s + Piecewise((b, a > 0), (1, True)) - Abs(a),
    *SAMPLED,
]


@pytest.mark.parametrize("seed", range(30))
def test_infima_agree_with_every_hypothesis_on_a_grid(seed):
    draw, expression, sup = random.Random(seed), FAMILIES[seed % len(FAMILIES)], seed % 2 == 1
    curve = polyline(*((R(k, 2), draw.randint(0, 4)) for k in range(-4, 5)))
    norm, eta = draw.randint(0, 8), R(draw.randint(0, 8), 8)
    loss, f = sp.lambdify(t, curve, "math"), sp.lambdify((s, a, b), expression, "math")
    grid, least = [k / 8 for k in range(-8, 9)], {}
    for place, x, y in itertools.product(range(-norm, norm + 1), grid, grid if expression.has(b) else [0]):
        ball = [f((place + move) / 8, x, y) for move in range(-2, 3)]
        seen = ball if sup else [ball[2]]
        risk = float(eta) * max(map(loss, seen)) + float(1 - eta) * max(loss(-value) for value in seen)
        wrong = min(ball) <= 0, max(ball) >= 0
        least[wrong] = min(risk, least.get(wrong, risk))
    target = {wrong: eta * int(wrong[0]) + (1 - eta) * int(wrong[1]) for wrong in least}
    bad = [risk for wrong, risk in least.items() if target[wrong] > min(target.values())]

    found = gap(problem(curve, family(expression), radius=R(1, 4), sup=sup), {}, R(norm, 8), eta)
    # The grid misses an infimum by at most the steepest slope, 8, times its step.
    for enclosure, risks in ((found.family, least.values()), (found.bad, bad)):
        expected = min(risks, default=float("inf"))
        assert float(enclosure.low) <= expected + 1e-9 and float(enclosure.high) >= expected - 1
        assert enclosure.narrow or expression in SAMPLED


@pytest.mark.parametrize("with_ends", [False, True])
def test_an_interval_as_a_set_holds_what_lies_between_its_ends(with_ends):
    ends = {-math.inf: intervals.BOTTOM, -1: fmpq(-1), 2: fmpq(2), math.inf: intervals.TOP}
    for (low, first), (high, last) in itertools.product(ends.items(), repeat=2):
        parts = subsets.between(first, last, with_ends)
        for x in range(-2, 4):
            (label,) = (
                part.label for part in parts if part.low < x < part.high or part.low == x == part.high
            )
            assert label == (low <= x <= high if with_ends else low < x < high)
