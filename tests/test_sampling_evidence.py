"""The random check on witnesses, on closed forms of M̲ and M̄, and on the two infima."""

import itertools
import random
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy as sp
from sampling_problems import (
    ALL,
    APPROACHED,
    CLAIMS,
    HALF,
    HINGE,
    LOGISTIC,
    RELU,
    RHO_MARGIN,
    B,
    G,
    Lambda,
    W,
    a,
    b,
    gamma,
    polyline,
    problem,
    rho,
    s,
    t,
    with_bias,
)
from sympy import Abs, Max, exp, sqrt
from sympy import Rational as R

from symcalib.crosscheck import check_bounds, check_witness, gap
from symcalib.model.evidence import Witness
from symcalib.model.problem import ExpressionFamily, Weight

n = sp.Symbol("n")
ZERO, ONE, QUARTER = sp.S.Zero, sp.S.One, R(1, 4)


def witness(parameters, *numbers, sequence=None):
    return Witness(parameters, *map(sp.S, numbers), sequence=sequence)


AT_RHO = witness({gamma: HALF, rho: HALF}, 1, HALF, 0, HALF, 1, HALF)
ROOT = sqrt(2) / 4
NEURON = {gamma: HALF, rho: HALF, Lambda: ONE, W: sp.S(2)}
WITNESSES = {
    "linear": (CLAIMS["rho-margin"][0], AT_RHO),
    "irrational": (
        CLAIMS["rho-margin"][0],
        witness({gamma: ROOT, rho: ROOT}, sqrt(3) / 2, sp.log(2), 0, ROOT, 2 * ROOT, 1 - sp.log(2)),
    ),
    "relu": (
        CLAIMS["rho-margin, relu"][0],
        witness({gamma: HALF, rho: HALF, G: ONE}, 1, HALF, 0, HALF, 1, HALF),
    ),
    "one neuron": (CLAIMS["rho-margin, networks"][0], witness(NEURON, 1, HALF, 0, HALF, R(3, 2), HALF)),
    "logistic": (problem(LOGISTIC, radius=HALF), witness({}, 1, HALF, -HALF, 0, HALF, sp.log(2))),
    "sequence": (
        problem(APPROACHED, radius=HALF),
        witness({}, 1, HALF, 0, HALF, 1, R(3, 4), sequence=(-1 / n, HALF - 1 / n, 1 - 1 / n)),
    ),
    "infinity": (
        problem(exp(-t), ALL, radius=HALF),
        witness({}, 1, 1, 0, sp.oo, sp.oo, 0, sequence=(ZERO, n, n)),
    ),
    "two values": (
        problem(polyline((-2, 2), (-1, 1), (0, 2), (1, 1), (2, 0)), ALL, radius=HALF, sup=True),
        witness({}, 1, HALF, -1, 1, 1, 1),
    ),
}


@pytest.mark.parametrize("name", WITNESSES)
def test_true_witness_stands(name):
    assert check_witness(*WITNESSES[name]) is None


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("linear", {"parameters": {gamma: HALF, rho: -ONE}}, "assumption"),
        ("linear", {"parameters": {gamma: HALF}}, "no real value for rho"),
        ("linear", {"eta": sp.S(2)}, "outside the problem"),
        ("linear", {"upper": R(1001, 1000)}, "No hypothesis"),
        ("linear", {"t": R(499, 1000)}, "No hypothesis"),
        ("linear", {"lower": QUARTER, "value": R(3, 4), "upper": R(5, 4)}, "not bad"),
        ("linear", {"t": HALF}, "not bad"),
        ("linear", {"risk": QUARTER}, "inner risk of its hypothesis"),
        ("linear", {"parameters": {gamma: HALF, rho: ONE}, "risk": R(3, 4)}, "minimal inner risk"),
        ("irrational", {"risk": sp.log(2)}, "inner risk of its hypothesis"),
        ("relu", {"lower": -R(3, 2), "value": -R(3, 2), "upper": -R(3, 2)}, "No hypothesis"),
        ("one neuron", {"lower": -HALF}, "No hypothesis"),
        ("sequence", {"sequence": (1 / n, HALF + 1 / n, 1 + 1 / n)}, "not bad"),
        ("sequence", {"sequence": None}, "inner risk of its hypothesis"),
        ("sequence", {"value": QUARTER}, "does not tend"),
        ("infinity", {"sequence": None}, "no sequence"),
    ],
)
def test_false_witness_is_rejected_with_the_reason(name, change, complaint):
    question, true_witness = WITNESSES[name]
    assert complaint in check_witness(question, replace(true_witness, **change))


STANDING = (gamma > 0, gamma < 1)
SIGNED = ExpressionFamily(a * s + b, (Weight(a, -W, W), Weight(b, -B, B)))
BOUNDS = {
    "relu": (RELU, Max(0, s - gamma) + b, Max(0, s + gamma) + b),
    "signed": (SIGNED, a * s + b - gamma * Abs(a), a * s + b + gamma * Abs(a)),
    "square": (with_bias(s**2), Max(0, Abs(s) - gamma) ** 2 + b, (Abs(s) + gamma) ** 2 + b),
    "bell": (
        ExpressionFamily(exp(-(s**2))),
        exp(-((Abs(s) + gamma) ** 2)),
        exp(-(Max(0, Abs(s) - gamma) ** 2)),
    ),
}


@pytest.mark.parametrize(("name", "p"), [*zip(BOUNDS, (2, 1, sp.oo, 3), strict=True)])
def test_true_bounds_pass(name, p):
    family, lower, upper = BOUNDS[name]
    result = check_bounds(family, gamma, STANDING, lower, upper, 0, p)
    assert (result.failure, result.inconclusive) == (None, 0)
    assert result.points > 50


@pytest.mark.parametrize(
    ("name", "lower"),
    [
        ("relu", Max(0, s) - gamma + b),
        ("signed", a * s + b - gamma * a),
        ("square", (Abs(s) - gamma) ** 2 + b),
        ("bell", exp(-((s + gamma) ** 2))),
    ],
)
def test_false_bounds_are_caught(name, lower):
    family, _, upper = BOUNDS[name]
    assert "M̲ is" in check_bounds(family, gamma, STANDING, lower, upper, 0).failure


def test_calibration_function_of_the_rho_margin_loss_is_exact():
    def delta(epsilon):
        values = {gamma: QUARTER, rho: HALF}
        return str(gap(problem(RHO_MARGIN), values, R(3, 4), R(3, 4), epsilon).size)

    assert [delta(R(1, 100)), delta(R(3, 4)), delta(R(76, 100))] == ["3/8", "3/8", "oo"]


def test_calibration_function_of_the_hinge_loss_is_the_published_one():
    # Bao, Scott and Sugiyama: (1 − γ)(2ε − 1), attained at η = ε.
    assert str(gap(problem(HINGE), {gamma: QUARTER}, 1, R(3, 4), R(3, 4)).size) == "3/8"


def test_gap_of_the_exponential_loss_is_enclosed_tightly():
    # Bartlett, Jordan and McAuliffe: 1 − √(1 − ε²) at η = (1 + ε)/2, which is 1/5 for ε = 3/5.
    size = gap(problem(exp(-t), ALL, radius=HALF, target="standard"), {}, 1, R(4, 5)).size
    assert Fraction(str(size.low)) <= Fraction(1, 5) <= Fraction(str(size.high))
    assert float(size.high - size.low) < 1e-9


def test_infimum_of_a_rational_loss_at_infinity_is_exact():
    found = gap(problem(1 / (1 + t**2), ALL, radius=HALF), {}, 1, R(1, 3))
    assert (str(found.bad), str(found.family)) == ("0", "0")


@pytest.mark.parametrize("seed", range(24))
def test_infima_agree_with_every_hypothesis_on_a_grid(seed):
    # Knots and bounds are multiples of ¼ and the link's slopes 0 or ±1, so a margin-based risk is least at a
    # multiple of ⅛. A supremum-based one may be least in between, lower by at most a slope times half a step.
    draw = random.Random(seed)
    heights = [draw.randint(0, 4) for _ in range(9)]
    link = draw.choice([(s, lambda x: x), (Max(0, s), lambda x: max(0, x)), (Abs(s), abs)])
    sup, norm, bias, eta = seed % 2 == 1, 2 * draw.randint(0, 4), 2 * draw.randint(0, 4), draw.randint(0, 8)

    def loss(eighths):
        index, odd = divmod(min(8, max(-8, eighths)) + 8, 2)
        return Fraction(heights[index] + heights[index + odd], 2)

    least = {}
    for place, shift in itertools.product(range(-norm, norm + 1), range(-bias, bias + 1)):
        ball = [link[1](place + move) + shift for move in range(-2, 3)]
        seen = ball if sup else [ball[2]]
        risk = (eta * max(map(loss, seen)) + (8 - eta) * max(loss(-value) for value in seen)) / 8
        least[min(ball) <= 0, max(ball) >= 0] = min(risk, least.get((min(ball) <= 0, max(ball) >= 0), risk))
    target = {wrong: eta * wrong[0] + (8 - eta) * wrong[1] for wrong in least}
    bad = [risk for wrong, risk in least.items() if target[wrong] > min(target.values())]

    curve = polyline(*((R(k - 4, 4), height) for k, height in enumerate(heights)))
    question = problem(curve, with_bias(link[0], R(bias, 8)), radius=QUARTER, sup=sup)
    found = gap(question, {}, R(norm, 8), R(eta, 8))
    slack = 1 if sup else 0
    assert 0 <= min(least.values()) - Fraction(str(found.family)) <= slack
    if bad:
        assert 0 <= min(bad) - Fraction(str(found.bad)) <= slack
    else:
        assert str(found.bad) == "oo"
