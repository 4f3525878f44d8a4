"""Risks of the affine family, against values found by hand and a grid of hypotheses."""

import json
from functools import partial
from random import Random

import numpy as np
import pytest
import sympy as sp
from click.testing import CliRunner

import symcalib
from symcalib.audit import affine
from symcalib.cli import main

SIZES = {"gamma": "1/4", "W": 1, "B": 1}
PAIR = [(0.5, 0, 1), (-0.5, 0, -1)]
CLOSE = [(0.1, 0, 1), (-0.1, 0, -1)]
THREE = [(0.6, 0.1, 1), (-0.3, 0.5, -1), (0.1, -0.7, -1)]
RHO_MARGIN, RAMP, SIGMOID = "min(1, max(0, 1 - 2*t))", "min(1, max(0, (1 - t)/2))", "1/(1 + exp(t))"
PEAKED = "max(0, 1 - 4*abs(t - 1/2)) - t"
LOSSES = {
    "hinge": lambda m: np.maximum(0, 1 - m),
    RHO_MARGIN: lambda m: np.clip(1 - 2 * m, 0, 1),
    RAMP: lambda m: np.clip((1 - m) / 2, 0, 1),
    "logistic": lambda m: np.log1p(np.exp(-m)),
    SIGMOID: lambda m: 1 / (1 + np.exp(m)),
    PEAKED: lambda m: np.maximum(0, 1 - 4 * abs(m - 0.5)) - m,
}

risks = partial(symcalib.risks, family="affine", values=SIZES, timeout=None)


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(affine, "_SPLITS", 80)
    monkeypatch.setattr(affine, "_SPLITS_AFTER_A_VERDICT", 10)


def exact(bounds):
    assert bounds.lower == bounds.upper
    return bounds.lower


def by_definition(loss, sup, points, v1, v2, b):
    """The adversarial and the surrogate risk."""
    reach = np.hypot(v1, v2) / 4
    margins = [y * (x1 * v1 + x2 * v2 + b) for x1, x2, y in points]
    shifts = [-1, 1] if sup else [0]
    # The only peak of any of these losses is at 1/2.
    balls = [[m + x * reach for x in shifts] + [np.clip(0.5, m - reach, m + reach)] * sup for m in margins]
    costs = [np.max([LOSSES[loss](z) for z in ball], axis=0) for ball in balls]
    return np.mean([m <= reach + 1e-12 for m in margins], axis=0), np.mean(costs, axis=0)


def agrees_with_a_grid(loss, sup, points, bias):
    found = risks(loss, points, sup=sup, values=SIZES | {"B": bias})
    angle, norm, b = np.meshgrid(
        np.arange(180) * np.pi / 90, np.linspace(0, 1, 11), np.linspace(-bias, bias, 41)
    )
    errors, costs = by_definition(loss, sup, points, norm * np.cos(angle), norm * np.sin(angle), b)
    assert float(exact(found.minimal["adversarial"])) == pytest.approx(errors.min())
    lower, upper = float(found.minimal["surrogate"].lower), float(found.minimal["surrogate"].upper)
    assert lower - 1e-12 <= costs.min() <= upper + 0.02 and upper - lower < 0.02
    is_optimal = errors == errors.min()
    assert found.consistent is not None
    if found.consistent:
        assert costs[~is_optimal].min() > max(upper, costs[is_optimal].min())
    else:
        v1, v2, b = (float(sp.sympify(x)) for x in found.to_dict()["witness"])
        error, cost = by_definition(loss, sup, points, v1, v2, b)
        assert np.hypot(v1, v2) <= 1 + 1e-12 and abs(b) <= bias
        assert error > errors.min() and cost <= costs[is_optimal].min() + 1e-12


@pytest.mark.parametrize(
    ("loss", "sup", "bias"),
    [("hinge", False, 0), ("hinge", True, 1), (RHO_MARGIN, False, 1), (RAMP, True, 0), (RAMP, True, 1)],
)
def test_piecewise_linear_losses_agree_with_a_grid(loss, sup, bias):
    random = Random(f"{loss} {sup} {bias}")
    points = [(random.randint(-7, 7) / 10, random.randint(-7, 7) / 10, y) for y in (1, -1, 1, -1)]
    agrees_with_a_grid(loss, sup, points, bias)


@pytest.mark.parametrize(
    ("loss", "sup", "bias"), [("logistic", False, 1), (SIGMOID, True, 1), (PEAKED, True, 0)]
)
def test_other_losses_agree_with_a_grid(loss, sup, bias):
    agrees_with_a_grid(loss, sup, THREE, bias)


def test_a_tie_at_an_irrational_risk_is_decided():
    # While no margin exceeds 1 the risk is 1 − v·(1/4, 1/4), whatever the bias. A bias of 1/2 errs.
    found = risks("hinge", [(0.25, 0.25, 1), (-0.25, -0.25, -1)])
    assert exact(found.minimal["surrogate"]) == 1 - sp.sqrt(2) / 4
    assert (exact(found.minimal["adversarial"]), found.consistent) == (0, False)


@pytest.mark.parametrize(("loss", "at_zero"), [("logistic", sp.log(2)), (SIGMOID, sp.S.Half)])
def test_the_zero_hypothesis_is_a_minimiser_that_errs_everywhere(loss, at_zero):
    # The balls overlap, so the two least margins sum to at most 0. A constant is right at one point.
    found = risks(loss, CLOSE, sup=True)
    assert (exact(found.minimal["surrogate"]), exact(found.minimal["adversarial"])) == (at_zero, sp.S.Half)
    assert (found.consistent, found.to_dict()["witness"]) == (False, ["0", "0", "0"])


@pytest.mark.parametrize(("gamma", "least"), [("1/2", sp.S.Half), ("499/1000", 0)])
def test_balls_that_touch_cannot_both_be_right(gamma, least):
    found = risks("hinge", PAIR, values=SIZES | {"gamma": gamma})
    assert exact(found.minimal["adversarial"]) == least


def test_a_search_that_runs_out_is_undecided(monkeypatch):
    monkeypatch.setattr(affine, "_SPLITS", 1)
    found = risks("logistic", PAIR)
    assert found.consistent is None and "overlap" in found.reason


def test_the_command_keeps_the_scale_and_lists_no_theorem_about_linear_hypotheses():
    words = "risks rho-margin --family affine --set rho=1 --set gamma=1/4 --set W=1 --set B=1"
    words += " --point 1/2,0,1 --point -1/2,0,-1 --w 1/2,0,1/8"
    found = json.loads(CliRunner().invoke(main, [*words.split(), "--format", "json"]).stdout)
    # The margins are 3/8 and 1/8, and the ball takes 1/8 from each.
    assert {name: risk["upper"] for name, risk in found["hypothesis"].items()} == {
        "adversarial": "1/2",
        "surrogate": "3/4",
        "margin": "3/4",
    }
    assert (found["family"], found["w"]) == ("affine", ["1/2", "0", "1/8"])
    assert [each["id"] for each in found["theorems"]] == ["theorem-19"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"family": "relu"}, "linear or affine, not 'relu'"),
        ({"family": None}, "linear or affine"),
        ({"values": {"gamma": "1/4"}}, "--set B=VALUE --set W=VALUE"),
        ({"values": SIZES | {"W": "sqrt(2)"}}, "W must be a fraction"),
        ({"w": "1, 0"}, "two weights and a bias"),
        ({"w": "1, 1, 0"}, "norm sqrt.2., and W = 1"),
        ({"w": "0, 0, -2"}, "bias is -2, and B = 1"),
        ({"w": "1, 0, 0", "family": "linear", "values": {"gamma": "1/4"}}, "two weights"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(symcalib.InputError, match=cause):
        risks("hinge", PAIR, **arguments)
