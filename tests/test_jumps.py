"""Families that jump in a weight. Each expected value follows from the argument beside it."""

import pytest
import sympy as sp
from judges import example_of, in_z3
from known import read

import symcalib
from symcalib.kernel.replay import LEMMAS
from symcalib.tactics import stages
from symcalib.tactics.rule import Rule
from symcalib.tactics.stages import Stage

TWO_OFFSETS = {"family": "s + Piecewise((c, a >= 0), (-c, True))", "weight": "-1 <= a <= 1"}


def assert_condition(result, expected):
    document = result.to_dict()
    assert document["status"] != "undecided", document["reason"]
    assumed = [in_z3(read(each)) for each in document["assumptions"]]
    assert example_of(*assumed, in_z3(read(document["condition"])) != in_z3(read(expected))) is None


def test_a_loss_that_is_constant_on_all_margins_reached_is_not_calibrated():
    # Nothing straddles. At t = 0 the margins are ±2, and the loss tells them apart iff β − 2 < 100.
    result = symcalib.derive(
        "Min(100, Max(0, beta - t))", **TWO_OFFSETS, values={"c": 2}, assume="beta > 0", timeout=None
    )
    assert_condition(result, "beta < 102")


@pytest.mark.parametrize(
    ("loss", "sup"), [("(1 - t)**2", False), ("hinge", False), ("hinge", True), ("Abs(1 - t)", False)]
)
def test_a_convex_loss_is_calibrated_where_the_jump_leaves_out_the_straddlers(loss, sup):
    # At η = 1/2 the value nearest to 0 is best. It is c − t or less, and straddles iff c − t ≤ γ.
    result = symcalib.derive(loss, **TWO_OFFSETS, sup=sup, assume="c > 0", timeout=None)
    assert_condition(result, "c > 1 + gamma")


@pytest.mark.parametrize(
    ("family", "weight", "status"),
    [
        # The values keep 3/4 or more away from 0, and come equally near to it from both sides.
        ("s + b + Piecewise((2, a >= 0), (-2, True))", ["|a| <= 1", "|b| <= 1/4"], "calibrated"),
        ("Piecewise((s + 2 + a, a > 0), (s - 2 + a, True))", "|a| <= 1", "calibrated"),
        ("s + b + Piecewise((2, b >= 0), (-2, True))", "b >= -1", "calibrated"),
        # sign(0) = 0 brings back the hypothesis s, which is 0 somewhere.
        ("s + 3*sign(a)", "|a| <= 1", "not_calibrated"),
        ("s + b + 3*sign(b)", "|b| <= 1", "not_calibrated"),
        # At t = 0 and η = 2/5 the value 2 has the inner risk 9/5, and −10 has 22/5.
        ("s + Piecewise((2, a >= 0), (-10, True))", "|a| <= 1", "not_calibrated"),
    ],
)
def test_the_hinge_loss_on_families_with_a_gap(family, weight, status):
    result = symcalib.derive("hinge", family, weight=weight, values={"gamma": "1/2"}, timeout=None)
    assert result.status == status, result.reason


def test_cases_that_meet_are_no_jump():
    met = symcalib.derive("hinge", "s + Piecewise((a, a >= 0), (2*a, True))", weight="|a| <= 1", timeout=None)
    assert met.status == "not_calibrated"
    assert "jump-in-a-weight" not in [step["rule"] for step in met.to_dict()["steps"]]


def test_the_jump_is_named():
    result = symcalib.derive("hinge", **TWO_OFFSETS, values={"c": 3}, timeout=None)
    assert "The family can jump at a = 0" in str(result)


def test_the_calibration_function_is_that_of_the_two_values():
    # At t = 0 the wrong sign costs (2η − 1)·φ(−3) more. At norm t the best values are ±(3 − t), so 4 − t.
    found = symcalib.delta("hinge", **TWO_OFFSETS, values={"c": 3, "gamma": "1/2"}, timeout=None)
    assert read(found.to_dict()["delta"]) == 3 * sp.Symbol("epsilon")


@pytest.mark.parametrize(("offset", "status"), [("1/2", "not_calibrated"), ("3/5", "calibrated")])
def test_uniform_calibration_needs_a_robust_hypothesis_at_the_origin(offset, status):
    # For c ≤ γ the first robust hypotheses appear right beside straddlers, so the excess tends to 0.
    values = {"gamma": "1/2", "rho": 1, "c": offset}
    result = symcalib.derive("rho-margin", **TWO_OFFSETS, values=values, uniform=True, timeout=None)
    assert result.status == status, result.reason


def test_a_pole_in_a_bounded_weight_leaves_no_least_risk():
    with pytest.raises(symcalib.InputError, match="unbounded below"):
        symcalib.derive("-t", "s + Piecewise((1/a, a > 0), (-1, True))", weight="|a| <= 1", timeout=None)


def test_a_rule_that_believes_in_continuity_is_stopped_by_its_obligation(monkeypatch):
    problem = {"loss": "(1 - t)**2", **TWO_OFFSETS, "values": {"c": 3}, "timeout": None}
    assert symcalib.derive(**problem).status == "calibrated"
    credulous = Rule(LEMMAS["unbroken-family"], lambda _, attempt: attempt(own={"truth": lambda *_: sp.true}))
    believing = [
        Stage("believing", (credulous,)) if x.rules[0].name == credulous.name else x
        for x in stages.PREPARATION
    ]
    monkeypatch.setattr(stages, "PREPARATION", believing)
    result = symcalib.derive(**problem)
    assert result.status == "undecided" and "a side condition of unbroken-family is false" in result.reason
