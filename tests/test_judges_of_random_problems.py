"""The judges of transcendental losses, jumps and exponents, against known answers and each other."""

import random
from fractions import Fraction as F
from itertools import product

import pytest
import sympy as sp
from brute_force import (
    Formula,
    Numerical,
    Polyline,
    Setting,
    Step,
    Unclear,
    fails_at,
    find_failure,
    has_property,
    minimal_risk,
    random_setting,
)
from brute_force.families import IDENTITY
from brute_force.generators import SPELLED

HINGE = Polyline([(1, 0)], left_slope=-1)
SIGMOID = "1/(1 + exp(t - beta))"


def is_calibrated(text, setting, standard=False, **values):
    return Numerical(Formula(text, values), setting, standard).find_failure() is None


@pytest.mark.parametrize("sup", [False, True])
@pytest.mark.parametrize("family", ["linear", "relu", "nn", "a*s + b", "all"])
def test_the_numerical_judge_agrees_with_the_exact_one_on_polylines(family, sup):
    rng = random.Random(f"{family} {sup}")
    for _ in range(3):
        setting = random_setting(rng, family, sup)
        beta, rho = F(rng.randint(-1, 3), 4), F(rng.randint(1, 6), 4)
        exact = find_failure(Polyline([(beta, 1), (beta + rho, 0)]), setting) is None
        assert is_calibrated("Min(1, Max(0, 1 - (t - beta)/rho))", setting, beta=beta, rho=rho) == exact


@pytest.mark.parametrize("beta", ["-1/100", 0, "1/100", 1])
def test_the_sigmoid_is_calibrated_on_linear_hypotheses_iff_it_is_shifted_right(beta):
    # φ(u) + φ(−u) = 1 + sinh β/(cosh β + cosh u), which falls with |u| iff β > 0.
    assert is_calibrated(SIGMOID, Setting("linear", "1/4"), beta=beta) == (F(beta) > 0)


@pytest.mark.parametrize("family", ["linear", "all"])
@pytest.mark.parametrize("loss", ["log(1 + exp(-t))", "exp(-t)", "Max(0, 1 - t)**(3/2)"])
def test_a_convex_loss_is_calibrated_only_against_the_standard_target(loss, family):
    assert not is_calibrated(loss, Setting(family, "1/4", sup=True))
    assert is_calibrated(loss, Setting(family, "1/4"), standard=True)


def test_numerical_witnesses():
    judge = Numerical(Formula("log(1 + exp(-t))"), Setting("linear", "1/4"))
    assert judge.witness_fault(1, "1/2", ("-1/4", 0, "1/4")) is None
    assert "no bad sequence" in judge.witness_fault(1, "9/10")
    assert "reach" in judge.witness_fault(1, "1/2", (-1, 0, 1))
    assert "not bad" in judge.witness_fault(1, "1/2", ("1/4", "1/2", "3/4"))
    assert "not minimal" in judge.witness_fault(1, "1/2", (0, "1/4", "1/2"))


@pytest.mark.parametrize("q", ["1/2", "99/100", 1, "101/100", 2])
def test_the_exponent_decides_what_is_bounded(q):
    for text in ("Abs(t)**q - Abs(t)", "(1 + exp(t))**q - exp(t)"):
        assert has_property(Formula(text, {"q": q}), "bounded") == (q == 1)
    race = Numerical(Formula("t**2 - (1 + t**2)**q", {"q": q}), Setting("all", "1/4"))
    assert race.is_bounded_below() == (F(q) <= 1)
    assert has_property(Formula("Max(0, 1 - t)**q", {"q": q}), "convex") == (F(q) >= 1)


def test_growth_that_is_too_slow_to_see_is_unclear():
    with pytest.raises(Unclear):
        has_property(Formula("log(log(3 + t**2))"), "bounded")


def two_offsets(k, at_zero=1, sup=False):
    step = Step(Polyline([(0, -1, at_zero, 1)]), -1, 1, IDENTITY)
    return Setting("stepped", "1/2", sup, step=step, k=k)


@pytest.mark.parametrize("sup", [False, True])
@pytest.mark.parametrize("k", ["1/2", "3/2", "1.501", 3])
def test_the_hinge_loss_is_calibrated_iff_the_jump_leaves_out_the_straddlers(k, sup):
    # At η = ½ the value nearest to 0 is best, and it is k − 1 at the least.
    assert (find_failure(HINGE, two_offsets(k, sup=sup)) is None) == (F(k) > F(3, 2))
    assert fails_at(HINGE, two_offsets(k, at_zero=0, sup=sup), 1, "1/2")


def test_an_offset_that_is_only_approached_is_no_hypothesis():
    def closed_at(value):
        step = Step(Polyline([(0, -2, value, 1)], right_slope=1), -1, 1, IDENTITY)
        return Setting("stepped", "1/2", norm=0, step=step, k="1/2")

    # With the offset ½ a hypothesis straddles, and at η = ½ it is best. Those beyond ½ are robust.
    assert fails_at(HINGE, closed_at(1), 0, "1/2")
    assert not fails_at(HINGE, closed_at(-2), 0, "1/2")


@pytest.mark.parametrize("spelling", SPELLED)
def test_each_short_spelling_has_the_values_of_its_steps(spelling):
    assert all(sp.sympify(spelling).subs("a", F(n, 4)) == SPELLED[spelling](F(n, 4)) for n in range(-9, 10))


@pytest.mark.parametrize("seed", range(8))
def test_the_minimal_risk_on_a_family_with_a_jump_agrees_with_a_grid_over_its_text(seed):
    setting = random_setting(random.Random(seed), "stepped", sup=False)
    stated, step, bias = setting.arguments(), setting.step, setting.B or 0
    family = sp.lambdify(sp.symbols("s a b k"), sp.sympify(stated["family"]), "math")
    steps = [step.low + F(n, 32) for n in range(int(32 * (step.high - step.low)) + 1)]
    points = product([n / 16 for n in range(-8, 9)], steps, [-bias, -bias / 2, 0, bias / 2, bias])
    values = {family(s, float(a), float(b), float(setting.k)) for s, a, b in points}
    for eta in (0, 0.5, 0.75):
        naive = min(eta * abs(1 - v) + (1 - eta) * abs(1 + v) for v in values)
        assert -1e-9 <= naive - minimal_risk(Polyline([(1, 0)], -1, 1), setting, "1/2", eta) <= 0.1
