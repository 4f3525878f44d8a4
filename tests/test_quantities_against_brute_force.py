"""δ, ψ and uniform calibration of random piecewise-linear losses, against the exact brute force."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import inf
from random import Random

import brute_force
import pytest
import sympy as sp
from brute_force import random_problem

import symcalib
from symcalib.terms import substitute

FAMILIES = ["linear", "relu", "nn", "a*s + b"]
SETTINGS = list(product(FAMILIES, [False, True]))
EIGHTHS = [Fraction(n, 8) for n in range(9)]


def at(term, **point):
    number = substitute(term, {sp.Symbol(name): sp.Rational(value) for name, value in point.items()})
    return inf if number is sp.oo else number


def drawn(seed, family, sup, **options):
    rng = Random(f"{seed} {family} {sup}")
    options = {"monotone": rng.random() < 0.6, "jumps": rng.random() < 0.3, "pieces": 3} | options
    return rng, *random_problem(rng, family, sup, **options)


def fraction(rng):
    """Often on a coarse grid, where the cases of δ meet."""
    denominator = rng.choice([2, 4, 8, 13, 40])
    return Fraction(rng.randint(1, denominator), denominator)


@pytest.mark.parametrize(("family", "sup"), SETTINGS)
def test_delta_at_one_input_is_that_of_definition_4(family, sup):
    rng, loss, setting = drawn(1, family, sup, fixed_norm=True, pieces=4)
    found = symcalib.delta(loss.text(), keep="eta", timeout=240, **setting.arguments())
    assert found.status == "exact", found.reason
    for _ in range(40):
        eta, epsilon = rng.choice([fraction(rng), 1 - fraction(rng)]), fraction(rng)
        assert at(found.delta, eta=eta, epsilon=epsilon) == brute_force.delta(
            loss, setting, setting.norm, eta, epsilon
        )
        assert at(found.surrogate_risk, eta=eta) == brute_force.minimal_risk(loss, setting, setting.norm, eta)


@pytest.mark.parametrize(("family", "sup"), [("linear", False), ("linear", True), ("relu", False)])
def test_delta_with_the_norm_kept_is_that_of_definition_4(family, sup):
    rng, loss, setting = drawn(2, family, sup)
    found = symcalib.delta(loss.text(), keep=["eta", "t"], timeout=240, **setting.arguments())
    for t, _ in product([0, setting.gamma, *(fraction(rng) for _ in range(6))], range(6)):
        eta, epsilon = 1 - fraction(rng), fraction(rng)
        expected = brute_force.delta(loss, setting, t, eta, epsilon)
        assert at(found.delta, t=t, eta=eta, epsilon=epsilon) == expected
        assert at(found.surrogate_risk, t=t, eta=eta) == brute_force.minimal_risk(loss, setting, t, eta)


@pytest.mark.parametrize(("family", "sup"), SETTINGS)
def test_the_infimum_over_eta_is_approached_and_never_undercut(family, sup):
    rng, loss, setting = drawn(3, family, sup, fixed_norm=True, monotone=True)
    found = symcalib.psi(loss.text(), timeout=240, **setting.arguments())
    steps = 96
    # No inner risk has a steeper slope in η than the loss's range on the margins that occur.
    heights = [loss(Fraction(n, 8)) for n in range(-48, 49)]
    tolerance = 2 * (max(heights) - min(heights) + 1) / steps
    for epsilon in rng.sample(EIGHTHS[1:], 2):
        etas = (Fraction(n, steps) for n in range(steps + 1))
        least = min(brute_force.delta(loss, setting, setting.norm, eta, epsilon) for eta in etas)
        assert least - tolerance <= at(found.delta, epsilon=epsilon) <= least


def risks(loss, setting, atoms, hypothesis):
    """The expected excess inner risks of f(x) = a·(w·x) + b, for the target and for the surrogate."""
    (w1, w2), a, b = hypothesis
    target = surrogate = 0
    for mass, t, (x1, x2), eta in atoms:
        value = a * t * (w1 * x1 + w2 * x2) + b
        lower, upper = value - a * setting.gamma, value + a * setting.gamma
        left, right = (lower, upper) if setting.sup else (value, value)
        risk = eta * loss(left) + (1 - eta) * loss(-right)
        surrogate += mass * (risk - brute_force.minimal_risk(loss, setting, t, eta))
        target += mass * (eta * (lower <= 0) + (1 - eta) * (upper >= 0) - min(eta, 1 - eta))
    return target, surrogate


@pytest.mark.parametrize(("family", "sup"), list(product(["linear", "a*s + b"], [False, True])))
def test_psi_bounds_the_risk_on_finite_distributions(family, sup):
    # On the unit sphere, or with a bias, both signs are robust at every input.
    settings = (drawn(seed, family, sup, monotone=True) for seed in range(100))
    rng, loss, setting = next(
        (rng, loss, setting)
        for rng, loss, plain in settings
        for setting in [replace(plain, norm=1) if family == "linear" else plain]
        if setting.B != 0 and brute_force.find_failure(loss, setting) is None
    )
    psi = symcalib.psi(loss.text(), timeout=240, **setting.arguments()).psi
    circle = [
        ((1 - k * k) / (1 + k * k), 2 * k / (1 + k * k)) for k in (Fraction(n, 3) for n in range(-9, 10))
    ]
    informative = 0
    for _ in range(100):
        masses = [rng.randint(1, 5) for _ in range(rng.randint(1, 4))]
        atoms = [
            (Fraction(mass, sum(masses)), setting.norm or rng.choice(EIGHTHS), rng.choice(circle), eta)
            for mass in masses
            for eta in [rng.choice(EIGHTHS)]
        ]
        a, b = 1, 0
        if family != "linear":
            a, b = setting.W * rng.choice(EIGHTHS), setting.B * (2 * rng.choice(EIGHTHS) - 1)
        target, surrogate = risks(loss, setting, atoms, (rng.choice(circle), a, b))
        bound = at(psi, epsilon=target) if target else 0
        assert bound <= surrogate
        informative += bool(bound > 0)
    assert informative > 30


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_a_loss_is_uniformly_calibrated_iff_its_uniform_delta_is_positive(seed):
    _, loss, setting = drawn(seed, "relu", False, monotone=True, jumps=bool(seed % 2))
    uniform = (
        symcalib.derive(loss.text(), uniform=True, timeout=240, **setting.arguments()).status == "calibrated"
    )
    # With these coarse numbers, a sign can appear only at a multiple of 1/8.
    norms = [*EIGHTHS, *(norm + Fraction(1, 10**6) for norm in EIGHTHS[:-1])]
    least = min(brute_force.delta(loss, setting, t, eta, "1/4") for t in norms for eta in EIGHTHS)
    assert uniform == (brute_force.find_failure(loss, setting) is None and least > Fraction(1, 1000))
