"""The random check on written losses and targets, and with restrictions on η and the norm."""

from dataclasses import replace

import pytest
import sampling_problems
import sympy as sp
from sampling_problems import (
    AFFINE,
    ALL,
    HALF,
    HINGE,
    LINEAR,
    NETWORKS,
    B,
    G,
    W,
    a,
    beta,
    c,
    gamma,
    rho,
    s,
    t,
    with_bias,
)
from sampling_settings import CLAIMS, MASSART, NOISE, eta, lamda, r, reject, written, wrong_if
from sympy import Abs, Max, exp, sqrt, tanh
from sympy import Rational as R

from symcalib.crosscheck import check_condition, check_witness, gap
from symcalib.crosscheck.quantities import check_least_risks, check_quantity, enclosures
from symcalib.model.evidence import Witness
from symcalib.model.problem import ExpressionFamily, Weight
from symcalib.model.quantity import Question, uniform_delta
from symcalib.model.setting import STANDARD, WRITTEN, Target
from symcalib.model.symbols import epsilon
from symcalib.model.written import by_label, inf, sup
from symcalib.terms import cases, greatest

QUARTER, ONE, ZERO = R(1, 4), sp.S.One, sp.S.Zero
REPRESENTATIVE = [
    "least squares, Massart",
    "penalised hinge, no noise",
    "sup hinge, relu, Massart",
    "late ramp, large norms",
    "TRADES, squared hinge, all",
    "TRADES, logistic, all",
    "mixed hinge, all, Massart",
    "double hinge",
    "sup double ramp",
    "weighted rho-margin",
    "sup rho-margin, relu, written out",
    "standard target written out",
]


def check(problem, condition, offer=None):
    return check_condition(problem, condition, lambda _: offer, 0)


def written_out(problem):
    """The same question, in a form for which no shortcut is known."""
    setting = replace(problem.setting, surrogate=WRITTEN, target=Target(problem.setting.target.expression))
    return replace(problem, loss=problem.surrogate, setting=setting)


@pytest.mark.parametrize("name", REPRESENTATIVE)
def test_the_exact_condition_passes_and_weaker_ones_are_refuted(name):
    problem, exact, *weaker = CLAIMS[name]
    result = check(problem, exact)
    assert result.passed and result.conclusive >= 30
    assert all(check(problem, condition).failure for condition in weaker)


def test_a_failure_on_a_sliver_of_eta_is_found():
    problem = CLAIMS["double sigmoid"][0]
    assert check(replace(problem, assumptions=(*problem.assumptions, r > 4)), sp.true).failure


@pytest.mark.parametrize(
    ("offer", "reason"),
    [
        ("nowhere", "no failure can be found"),
        ((ONE, HALF), "outside the problem"),
        ((ONE, ONE), "stay above"),
    ],
)
def test_a_failure_that_is_not_there_is_refuted(offer, reason):
    assert reason in check(written(HINGE, LINEAR, beta > 0, beta < HALF, MASSART), sp.false, offer).failure


def test_a_loss_is_calibrated_where_nothing_is_allowed():
    problem = written(t, LINEAR, beta > HALF, MASSART)
    assert check(problem, sp.true).passed
    assert check(problem, sp.false, "nowhere").failure


def test_the_allowed_eta_may_depend_on_the_norm():
    """Only the norms up to c allow η = ½, and only those beyond γ have a bad hypothesis."""
    problem = written(HINGE, LINEAR, c > 0, c < 1, Abs(eta - HALF) >= (t - c) / 2)
    assert check(problem, c <= gamma).passed
    assert check(problem, c <= 2 * gamma).failure


def test_an_eta_that_cannot_be_sampled_does_not_pass():
    assert not check(written(HINGE, LINEAR, sp.Eq(eta**2, HALF)), sp.true).passed


@pytest.mark.parametrize("name", ["sup affine", "absolute link", "sup ramp, all", "closed step"])
def test_a_built_in_setting_has_the_same_infima_when_written_out(name):
    problem = sampling_problems.CLAIMS[name][0]
    values = {gamma: QUARTER, rho: R(2, 3), beta: HALF, G: R(3, 2), W: R(2), B: R(1, 3)}
    for norm, probability in ((QUARTER, HALF), (R(2, 3), R(1, 3)), (ONE, ONE)):
        one, other = (gap(x, values, norm, probability) for x in (problem, written_out(problem)))
        assert str(one) == str(other)


def test_the_least_risk_may_lie_inside_the_family():
    """On no edge of the affine family do the value and the spread both take their best size."""
    loss = (t - QUARTER) ** 2 + (sup(t) - inf(t) - R(1, 5)) ** 2
    found = gap(written(loss, AFFINE), {gamma: QUARTER, W: 1, B: 1}, HALF, 1).family
    assert found.low <= 0 and float(found.high) < 1e-3


CURVED = {
    "link": with_bias(tanh(s), 1),
    "weight inside": ExpressionFamily(tanh(s + a), (Weight(a, -ONE, ONE),)),
}


@pytest.mark.parametrize("name", CURVED)
def test_a_curved_family_is_bounded_from_outside(name):
    calibrated, failing = (
        written(x, CURVED[name], eta >= R(9, 10), radius=QUARTER) for x in (sup(HINGE) + HINGE, inf(t) ** 2)
    )
    assert check(calibrated, sp.true).passed
    assert check(failing, sp.true).failure


@pytest.mark.parametrize("family", [ALL, NETWORKS])
def test_nothing_is_concluded_where_the_triple_does_not_stand_for_the_family(family):
    problem = written(HINGE - sup(Max(0, 1 - Abs(t))), family, *(x > 0 for x in family.parameters))
    for condition in (sp.true, sp.false):
        result = check(problem, condition)
        assert (result.failure, result.conclusive) == (None, 0)


def test_costs_may_be_irrational_or_negative():
    target = by_label(sqrt(2), 1) * wrong_if(t <= 0) - 3
    problem = written(by_label(a, 1) * HINGE, ALL, a > 0, eta >= HALF, target=target)
    assert check(problem, a > 1).passed
    assert check(problem, a > HALF).failure


def test_a_family_reaches_no_outcome_that_two_enclosures_merely_allow():
    """The zero of the link is irrational, and there the two labels are never both right."""
    problem = written(
        HINGE, ExpressionFamily(exp(s) - 2), MASSART, beta > 0, beta < HALF, target=STANDARD.expression
    )
    result = check(problem, sp.true)
    assert result.passed and result.conclusive > 10 * result.inconclusive


# Rejecting costs the double hinge 1 at every η, and predicting +1 costs it (1 + a)(1 − η).
REJECTING = (
    CLAIMS["double hinge"][0],
    Witness({a: R(2), c: QUARTER, r: HALF, gamma: HALF}, ONE, R(7, 10), ONE, ONE, ONE, R(9, 10)),
)
NOISY = (
    CLAIMS["least squares, Massart"][0],
    Witness({beta: R(1, 8), gamma: HALF}, ONE, R(5, 8), -QUARTER, QUARTER, R(3, 4), R(15, 16)),
)
STRADDLING = (
    CLAIMS["TRADES, squared hinge, all"][0],
    Witness({lamda: QUARTER, gamma: HALF}, ONE, HALF, ZERO, ZERO, ZERO, R(5, 4)),
)
NEAR = (
    CLAIMS["rho-margin, small norms"][0],
    Witness({rho: QUARTER, r: R(3, 4), gamma: HALF}, R(3, 4), ONE, ZERO, HALF, ONE, ZERO),
)
n = sp.Symbol("n")
APPROACHING = (
    REJECTING[0],
    Witness({a: R(3), c: QUARTER, r: ZERO, gamma: HALF}, ONE, HALF, ZERO, ZERO, ZERO, ONE, (1 / n,) * 3),
)


@pytest.mark.parametrize("case", [REJECTING, NOISY, STRADDLING, NEAR, APPROACHING])
def test_a_witness_stands(case):
    assert check_witness(*case) is None


@pytest.mark.parametrize(
    ("case", "change", "reason"),
    [
        (NOISY, {"eta": HALF}, "outside the problem"),
        (NEAR, {"t": ONE}, "outside the problem"),
        (NOISY, {"upper": ONE}, "No hypothesis"),
        (REJECTING, {"eta": R(4, 5), "risk": R(3, 5)}, "not bad"),
        (REJECTING, {"eta": R(3, 4), "risk": R(3, 4)}, "not bad"),
        (REJECTING, {"eta": HALF, "risk": R(3, 2)}, "minimal inner risk"),
        (REJECTING, {"risk": HALF}, "inner risk of its hypothesis"),
        (APPROACHING, {"sequence": None}, "not bad"),
        (STRADDLING, {"parameters": {lamda: ONE, gamma: HALF}, "risk": R(2)}, "minimal inner risk"),
        (STRADDLING, {"lower": -ONE, "value": HALF, "upper": ONE}, "inner risk of its hypothesis"),
    ],
)
def test_a_wrong_witness_falls(case, change, reason):
    assert reason in check_witness(case[0], replace(case[1], **change))


SQUARES = written((1 - t) ** 2, ALL, *NOISE, target=STANDARD)
COSTS = by_label(1 - c, c)
WEIGHTED = written(COSTS * HINGE, ALL, c > 0, c < 1, target=COSTS * STANDARD.expression)
FAR = written(sup(HINGE), LINEAR, t > HALF, eta * (1 - eta) <= 0, radius=QUARTER)
# Each with its formula, and then wrong ones.
QUANTITIES = {
    "δ, Massart": (SQUARES, "delta", greatest(epsilon, 2 * beta) ** 2, epsilon**2, 4 * beta**2),
    "ψ, Massart": (
        SQUARES,
        "psi",
        epsilon * greatest(epsilon, 2 * beta),
        epsilon**2,
        greatest(epsilon, 2 * beta) ** 2,
    ),
    "δ, costs": (
        WEIGHTED,
        "delta",
        cases((epsilon, epsilon <= greatest(c, 1 - c)), (sp.oo, sp.true)),
        epsilon / 2,
        epsilon,
    ),
    "δ, large norms": (FAR, "delta", QUARTER, ZERO, R(3, 10)),
}


@pytest.mark.parametrize("name", QUANTITIES)
def test_the_infimum_runs_over_what_is_allowed(name):
    problem, quantity, right, *wrong = QUANTITIES[name]
    question = replace(uniform_delta(problem), name=quantity)
    assert check_quantity(question, problem.assumptions, right, 0).passed
    assert all(check_quantity(question, problem.assumptions, formula, 0).failure for formula in wrong)


def test_a_formula_in_eta_is_tested_only_where_eta_is_allowed():
    question = replace(uniform_delta(SQUARES), eta=eta)
    question = replace(question, restrictions=(*question.restrictions, eta >= 0, eta <= 1))
    right = cases(
        (7, Abs(eta - HALF) < beta), ((2 * eta - 1) ** 2, epsilon <= Abs(2 * eta - 1)), (sp.oo, sp.true)
    )
    assert check_quantity(question, SQUARES.assumptions, right, 0).passed
    assert check_quantity(question, SQUARES.assumptions, 2 * right, 0).failure


def test_an_open_end_of_eta_is_approached_and_not_reached():
    problem = written((1 - t) ** 2, ALL, eta > R(3, 4), eta < R(7, 8), target=STANDARD)
    near, beyond = enclosures(Question("delta", problem), [QUARTER, R(3, 4)])
    assert near.lower <= QUARTER <= near.upper < near.lower + R(1, 1000)
    assert beyond.upper == sp.oo


def test_the_least_risks_of_a_reject_option():
    problem = written(Max(0, 1 - t, 1 - 3 * t), ALL, r > 0, c > 0, target=reject())
    surrogate, target = sp.Min(1, 4 * eta, 4 * (1 - eta)), sp.Min(c, eta, 1 - eta)

    def result(*risks):
        return check_least_risks(Question("delta", problem), problem.assumptions, *risks, 0)

    assert result(surrogate, target).passed
    assert (
        result(2 * sp.Min(eta, 1 - eta), target).failure and result(surrogate, sp.Min(eta, 1 - eta)).failure
    )
