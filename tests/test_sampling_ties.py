"""A gap that stays 0 at high precision counts as 0, and one that is merely tiny never does."""

import pytest
import sympy as sp
from sampling_problems import ALL, HALF, NETWORKS, SIGMOID, problem, s, t
from sympy import Max, Min, atan, erf, exp, tanh
from sympy import Rational as R

import symcalib
from symcalib.crosscheck import check_condition
from symcalib.model.problem import ExpressionFamily
from symcalib.tasks import derive as pipeline

QUARTER = R(1, 4)


def sigmoid(x):
    return 1 / (1 + exp(x))


# At η = 1/2 the hypothesis 0 is optimal: the first three have a constant even part, and on a ball a loss that
# never increases charges more than that. Networks can be scaled down to 0.
TIED = {
    "sigmoid": problem(sigmoid(t)),
    "tanh": problem(1 - tanh(t)),
    "erf": problem(1 - erf(t)),
    "sup erf shifted left, all": problem(1 - erf(t + 1), ALL, sup=True),
    "sup tanh, all": problem(1 - tanh(t), ALL, sup=True),
    "sup sigmoid, networks": problem(SIGMOID, NETWORKS, sup=True),
    "sup atan, networks": problem(2 - atan(t), NETWORKS, sup=True),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", TIED)
def test_a_gap_that_stays_zero_refutes_calibration(name, seed):
    assert "reach the minimal" in check_condition(TIED[name], sp.true, lambda _: None, seed).failure


@pytest.mark.parametrize("name", [name for name in TIED if "networks" not in name])
def test_a_gap_that_stays_zero_confirms_a_failure(name):
    result = check_condition(TIED[name], sp.false, lambda _: (sp.S.One, HALF), 0)
    assert (result.passed, result.inconclusive) == (True, 0)


@pytest.mark.parametrize(
    ("loss", "family", "sup"),
    [
        ("sigmoid", "nn", True),
        ("logistic", "relu", True),
        ("logistic", "all", True),
        ("tangent", "all", False),
    ],
)
def test_a_derived_failure_between_irrational_infima_is_confirmed(loss, family, sup):
    random = symcalib.derive(loss, family=family, sup=sup, values={"gamma": "1/4"}).to_dict()["checks"][
        "random"
    ]
    assert (random["passed"], random["inconclusive"]) == (True, 0)


def test_a_planted_verdict_on_the_supremum_based_sigmoid_is_withdrawn(monkeypatch):
    monkeypatch.setattr(pipeline, "check_condition", lambda x, _, *rest: check_condition(x, sp.true, *rest))
    result = symcalib.derive("sigmoid", family="nn", sup=True, timeout=None)
    assert result.internal_error and "the random check failed" in result.reason


# A sigmoid that is shifted to the right by any amount is calibrated (Bao, Scott and Sugiyama): its even part
# falls strictly. That holds for every scale, and when a multiple of the ρ-margin loss with ρ = 2 is added.
TINY_GAPS = {
    "shifted a little": lambda v: problem(sigmoid(t - 1 / v**20), radius=QUARTER),
    "shifted far": lambda v: problem(sigmoid(t - v), radius=QUARTER),
    "shifted far, sup": lambda v: problem(sigmoid(t - v), radius=QUARTER, sup=True),
    "tanh": lambda v: problem(1 - tanh(t - v), radius=QUARTER),
    "erf": lambda v: problem(1 - erf(t - v / 4), radius=QUARTER),
    "steep": lambda v: problem(sigmoid(v * t - 1), radius=QUARTER),
    "shallow": lambda v: problem(sigmoid((t - 1) / v**20), radius=QUARTER),
    "wide family": lambda v: problem(sigmoid(t - 1), ExpressionFamily(v * s), radius=QUARTER),
    "scaled down": lambda v: problem(1 + sigmoid(t - 1) / v**20, radius=QUARTER),
    "mixed": lambda v: problem(sigmoid(t) + exp(-v) * Min(1, Max(0, 1 - t / 2)), radius=QUARTER),
    "standard, η near 1/2": lambda v: problem(sigmoid(t / v**20), ALL, radius=QUARTER, target="standard"),
}


@pytest.mark.parametrize("size", [30, 150, 10**6])
@pytest.mark.parametrize("name", TINY_GAPS)
def test_a_tiny_gap_is_not_taken_for_zero(name, size):
    assert check_condition(TINY_GAPS[name](sp.S(size)), sp.true, lambda _: None, 0).failure is None


def test_a_tiny_gap_does_not_confirm_a_failure():
    result = check_condition(TINY_GAPS["shifted far"](sp.S(100)), sp.false, lambda _: (sp.S.One, HALF), 0)
    assert not result.passed
