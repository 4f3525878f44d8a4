"""Limits, above all where an exponent is a parameter. Expected values are worked out by hand."""

import random
from functools import cache

import mpmath
import pytest
import sympy as sp
from judges import example_of, in_z3
from known import read
from random_problems.points import holds
from sympy import Rational, atan, erf, exp, log, oo, pi, sqrt, tanh

import symcalib
from symcalib.solver.solver import Solver
from symcalib.solver.transcendental.expansions import limit_by_expansion
from symcalib.terms import compare, for_all, infimum
from symcalib.terms.errors import Undecided

x, q = sp.symbols("x q")


@pytest.fixture(autouse=True)
def _without_sympys_limits(monkeypatch):
    def refuse(*arguments, **flags):
        pytest.fail("SymPy was asked for a limit")

    monkeypatch.setattr(sp.Limit, "doit", refuse)


@pytest.mark.parametrize(
    ("function", "value"),
    [
        (sqrt(x**2 + x) - x, Rational(1, 2)),
        (x * log(1 + 1 / x), 1),
        ((1 + 2 / x) ** x, exp(2)),
        (log(1 + exp(x)) - x, 0),
        (x * (pi / 2 - atan(x)), 1),
        (x * exp(x**2) * (1 - erf(x)), 1 / sqrt(pi)),
        (log(x) ** 5 - x ** Rational(1, 9), -oo),
        (x**3 * (tanh(1 / x) - 1 / x), Rational(-1, 3)),
        # SymPy 1.14 gives 1 for each of these.
        ((1 - tanh(2 * x + 5)) / (1 - tanh(2 * x + 3)), exp(-4)),
        ((1 - tanh(x)) ** 2 / (1 - tanh(x + 1)) ** 2, exp(4)),
        (atan(erf(x) - 1) / atan(erf(x + 1) - 1), oo),
    ],
)
def test_a_limit_of_an_indeterminate_form(function, value):
    assert Solver().limit_at_infinity(function, x) == value


@pytest.mark.parametrize(
    ("function", "values"),
    [
        (x**q - x, {"1/2": -oo, "1": 0, "2": oo}),
        ((1 + exp(x)) ** q - exp(x), {"1/2": -oo, "1": 1, "2": oo}),
        (x**2 - (1 + x**2) ** q, {"1/2": oo, "1": -1, "2": -oo}),
        ((x + 1) ** q - x**q, {"1/2": 0, "1": 1, "2": oo}),
        (x**q / (1 + x), {"1/2": 0, "1": 1, "2": oo}),
        (log(1 + x**q) - log(x), {"1/2": -oo, "1": 0, "2": oo}),
        (exp(q * x) - x * exp(x), {"1/2": -oo, "1": -oo, "2": oo}),
    ],
)
def test_an_expansion_asks_how_the_exponents_compare(function, values):
    for exponent, value in values.items():
        at = {q: sp.S(exponent)}
        found = limit_by_expansion(function, x, lambda term, at=at: int(sp.sign(term.subs(at))))
        assert found.subs(at) == value, exponent


@pytest.mark.parametrize("seed", range(20))
def test_a_limit_of_a_random_ratio_agrees_with_the_value_far_out(seed):
    rng = random.Random(seed)

    def small():
        inner = rng.randint(1, 2) * x + rng.randint(-2, 2)
        tails = [1 - tanh(inner / 2), exp(-inner), log(1 + exp(-inner)), sqrt(1 + exp(-inner)) - 1]
        return rng.choice([tanh, atan, erf, lambda y: y])(rng.choice(tails))

    function = small() / small()
    with mpmath.workdps(400):
        far = float(sp.lambdify(x, function, "mpmath")(mpmath.mpf(100)))
    found = Solver().limit_at_infinity(function, x)
    assert far > 1e20 if found is oo else float(found) == pytest.approx(far, rel=1e-12, abs=1e-20)


def test_terms_that_cancel_without_end_give_no_limit():
    with pytest.raises(Undecided):
        Solver().limit_at_infinity(exp(x) * (atan(x) + atan(1 / x) - pi / 2), x)


@pytest.mark.parametrize(
    ("loss", "bounded"),
    [
        ("Abs(t)**q - Abs(t)", "Eq(q, 1)"),
        ("(1 + exp(t))**q - exp(t)", "Eq(q, 1)"),
        ("(1 + t**2)**q - t**2", "Eq(q, 1)"),
        ("Abs(t)**q / (1 + t**2)", "q <= 2"),
        ("(1 + t**2)**q - Abs(t)", "Eq(q, 1/2)"),
        ("log(1 + Abs(t)**q) - log(1 + t**2)", "Eq(q, 2)"),
        ("exp(t) / (1 + exp(t))**q", "q >= 1"),
    ],
)
def test_where_a_loss_with_a_free_exponent_is_bounded(loss, bounded):
    found = symcalib.show(loss, assume="q > 0", timeout=None).to_dict()
    derived = read(found["properties"]["bounded"])
    assert example_of(in_z3(q > 0), in_z3(derived) != in_z3(read(bounded))) is None


def test_a_pole_at_a_place_without_a_formula_is_not_taken_for_a_finite_value():
    beside = infimum(x, compare(exp(x) + x, ">", 0), -1 / (exp(x) + x))
    with pytest.raises(Undecided):
        Solver().condition(compare(beside, ">", -oo), sp.true)


def test_a_limit_at_the_end_of_a_range_is_taken_from_inside():
    # It is 2^(x/(x − 1)) times x^(−1/(x − 1)) − 1, and has no value at x = 1.
    function = exp(log(1 / x) / (x - 1)) * exp(x * log(2) / (x - 1)) - 2 * exp(log(2) / (x - 1))
    assert Solver().condition(for_all(x, x > 1, compare(function, "<", 0)), sp.true) is sp.true


def test_a_free_exponent_is_assumed_small_enough_to_bound_the_risk_below():
    result = symcalib.derive("t^2 - (1 + t^2)^q", "all", assume="q > 0", timeout=None)
    assumed = sp.And(*map(read, result.to_dict()["assumptions"])).subs(read("gamma"), Rational(1, 2))
    assert [bool(assumed.subs(q, each)) for each in (Rational(1, 2), 1, Rational(101, 100))] == [1, 1, 0]


# In x = −t > 0 the slope is 2 + 2x − q·x^(q − 1): negative near 0 if q < 1, and far out if q > 2.
@pytest.mark.parametrize(
    ("q", "falls"), [("1/4", False), ("1", True), ("3/2", True), ("2", True), ("3", False)]
)
def test_a_condition_has_a_value_for_every_admissible_exponent(q, falls):
    assert holds(_falling(), {"q": q}) is falls


@cache
def _falling():
    return symcalib.show("max(0, 1 - t)**2 - max(0, -t)**q", assume="q > 0").properties["non_increasing"]
