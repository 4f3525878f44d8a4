"""The solver on its own. Expected values are textbook facts, or come from dense grids in mpmath."""

import random
from fractions import Fraction
from itertools import pairwise

import mpmath
import pytest
import sympy as sp
import z3
from sympy import Rational, atan, erf, exp, log, oo, sqrt, tanh

from symcalib.solver import budgets
from symcalib.solver.guessing.loop import unrefuted
from symcalib.solver.solver import Claim, Solver
from symcalib.terms import (
    NeverRises,
    all_of,
    between,
    cases,
    compare,
    exists,
    for_all,
    infimum,
    least,
    substitute,
    supremum,
)
from symcalib.terms.errors import OutOfEffort, PartlyDecided, Undecided
from symcalib.terms.smtlib import Reader, add

a, t, x = sp.symbols("a t x")


def always(left, relation, right, where=sp.true):
    return for_all(x, where, compare(left, relation, right))


def is_true(formula):
    return Solver().condition(formula, sp.true) is sp.true


@pytest.mark.parametrize(
    ("left", "right", "where"),
    [
        (exp(x), 1 + x, sp.true),
        (x - 1, log(x), x > 0),
        (x, tanh(x), x >= 0),
        (x, atan(x), x >= 0),
        (2 * x / sqrt(sp.pi), erf(x), x >= 0),
        (exp(x) + exp(-x), 2 + x**2, sp.true),
        (sqrt(1 + x**2), 1 + 0 * x, sp.true),
    ],
)
def test_an_inequality_that_touches_holds_weakly_and_not_strictly(left, right, where):
    assert is_true(always(left, ">=", right, where))
    assert not is_true(always(left, ">", right, where))


@pytest.mark.parametrize(
    ("formula", "given", "inside", "outside"),
    [
        (always(exp(x), ">=", a + x), sp.true, [1, -3], [Rational(1001, 1000)]),
        (always(exp(x), ">", a * x), sp.true, [0, Rational(2718, 1000)], [sp.E, Rational(-1, 1000)]),
        (NeverRises(x, sp.true, tanh(x) - a * x), sp.true, [1, 2], [Rational(999, 1000), -1]),
        (exists(x, x > 0, compare(atan(x), ">=", a)), sp.true, [Rational(157, 100)], [sp.pi / 2]),
        (compare(infimum(x, sp.true, exp(a * x) - x), ">", -oo), sp.true, [Rational(1, 9)], [0, -1]),
        (compare(infimum(x, between(0, x, 1), (x - a) ** 2), "<", log(2)), a > 1, [Rational(183, 100)], [2]),
    ],
)
def test_a_condition_has_the_right_boundary(formula, given, inside, outside):
    condition = Solver().condition(formula, given)
    assert [bool(condition.subs(a, value)) for value in inside] == [True] * len(inside)
    assert [bool(condition.subs(a, value)) for value in outside] == [False] * len(outside)


@pytest.mark.parametrize(
    ("function", "value"),
    [(exp(-x) + 2, 2), (x * exp(-x) * (x + 1) + 1, 1), (1 / (1 + exp(x)), 0), (-atan(x), -sp.pi / 2)],
)
def test_an_infimum_at_infinity_is_a_limit(function, value):
    found = Solver().locate(infimum(x, x >= 5, function))
    assert (found.value, found.place, found.side) == (value, oo, -1)


@pytest.mark.parametrize(
    ("term", "values"),
    [
        (infimum(x, sp.true, a * x + t), {(1, 2): -oo, (0, 2): 2, (-1, 2): -oo}),
        (supremum(x, x >= 0, a * x + t), {(1, 2): oo, (0, 2): 2, (-1, 2): 2}),
        (infimum(x, x < t, a * x), {(1, 2): -oo, (0, 2): 0, (-1, 2): -2}),
        (infimum(x, sp.true, a * x**2 + t * x), {(1, 2): -1, (0, 2): -oo, (0, 0): 0, (-1, 0): -oo}),
        (infimum(x, sp.true, sp.Max(a * x, t * x + 1)), {(1, 2): -oo, (1, 0): 1, (1, -1): Rational(1, 2)}),
        (supremum(x, a * x <= 1, t * x), {(2, 1): Rational(1, 2), (0, 1): oo, (2, -1): oo, (-1, -3): 3}),
        (infimum(x, sp.true, cases((a * x, x**2 > t), (1, sp.true))), {(1, 4): -oo, (0, 4): 0}),
    ],
    ids=str,
)
def test_a_written_out_extremum_is_infinite_where_the_function_has_no_bound(term, values):
    written = Solver().closed_form(term, sp.true)
    for point, value in values.items():
        assert substitute(written, dict(zip((a, t), map(sp.S, point), strict=True))) == value


@pytest.mark.parametrize(
    ("function", "inside", "outside"),
    [
        (log(2) * sp.Max(0, 1 - x) + a * x, [0, Rational(69, 100)], [Rational(-1, 100), Rational(7, 10)]),
        (x * exp(a) + (1 - x) * exp(2 - a), [1], [0, 2]),
        (x**2 * atan(a) + x, [Rational(1, 100)], [0, -1]),
    ],
    ids=str,
)
def test_transcendental_coefficients_do_not_hide_that_there_is_no_lower_bound(function, inside, outside):
    condition = Solver().condition(compare(infimum(x, sp.true, function), ">", -oo), sp.true)
    assert all(condition.subs(a, value) for value in inside)
    assert not any(condition.subs(a, value) for value in outside)


def test_the_value_at_a_jump_counts_and_so_does_the_limit_beside_it():
    step = cases((exp(x), x <= 0), (exp(x) - 1, sp.true))
    assert Solver().locate(infimum(x, between(0, x, 1), step)).side == 1
    assert is_true(compare(infimum(x, between(0, x, 1), step), "==", 0))
    assert is_true(compare(supremum(x, between(0, x, Rational(1, 2)), step), "==", 1))


def test_a_minimiser_without_a_formula_is_marked_and_close():
    found = Solver().locate(infimum(x, sp.true, exp(x) + x**2))
    assert not found.is_exact
    assert abs(found.place + sp.LambertW(Rational(1, 2))).evalf(30) < 1e-13


def test_an_open_case_gives_conditions_on_either_side_and_no_answer():
    y = sp.Symbol("y")
    above = always(exp(x) + x**2 + y * (1 - y) * x, ">", a)
    with pytest.raises(PartlyDecided) as raised:
        Solver().condition(for_all(y, between(0, y, 1), above), sp.true)
    # The minimum is 0.727..., at y = 1/2.
    assert not raised.value.sufficient.subs(a, Rational(73, 100))
    assert raised.value.necessary.subs(a, Rational(72, 100))


def test_contradictory_transcendental_assumptions_prove_anything():
    assert Solver().proves(sp.false, compare(exp(a), "<", 0))
    assert not Solver().proves(sp.false, compare(exp(a), "<", 1))


def test_a_counterexample_is_a_real_point():
    point = Solver().counterexample(Claim(compare(exp(a), ">", 3 * a), between(0, a, 2)))
    assert exp(point[a]) <= 3 * point[a]


def random_function(rng):
    def part():
        inner = Rational(rng.randint(1, 6), 2) * rng.choice([x, -x]) + Rational(rng.randint(-999, 999), 1000)
        kinds = [exp, tanh, atan, erf, lambda y: log(1 + exp(y)), lambda y: exp(-(y**2)), lambda y: y]
        return rng.randint(-3, 3) * rng.choice(kinds)(inner)

    return least(part() + part(), part() + 1) if rng.random() < 0.4 else part() + part()


@pytest.mark.parametrize("seed", range(24))
def test_an_infimum_at_awkward_numbers_agrees_with_a_grid(seed):
    function = random_function(random.Random(seed))
    numeric = sp.lambdify(x, function, [{"Min": min}, "mpmath"])
    on_grid = min(numeric(mpmath.mpf(k) / 400) for k in range(-400, 401))
    try:
        found = Solver().locate(infimum(x, between(-1, x, 1), function))
    except Undecided:
        pytest.skip("undecided, which is allowed")
    assert -1e-12 <= on_grid - found.value.evalf(30) < 0.05
    assert abs(numeric(found.place.evalf(30)) - found.value.evalf(30)) < 1e-9


@pytest.mark.parametrize("seed", range(12))
def test_a_written_out_infimum_of_a_polyline_keeps_every_piece(seed):
    rng = random.Random(seed)
    points = [(Fraction(k, 6), Fraction(rng.randint(0, 9) - k)) for k in range(7)]
    lines = [
        (y + (w - y) / (v - u) * (x - u), compare(x, "<=", Rational(v)))
        for (u, y), (v, w) in pairwise(points)
    ]
    polyline = cases(*lines[:-1], (lines[-1][0], sp.true))
    written = Solver().closed_form(infimum(x, between(0, x, t), polyline), all_of(t >= 0, t <= 1))
    for end in (Rational(k, 24) for k in range(25)):
        expected = min([substitute(polyline, {x: end}), *(y for u, y in points if u <= end)])
        assert substitute(written, {t: end}) == expected


def test_guessing_ends_with_the_first_guess_that_has_no_counterexample():
    def least_common_multiple(rounds):
        def refute(guess):
            return next((n for n in (2, 3, 5) if guess % n), None)

        return unrefuted(1, refute, lambda guess, n: guess * n, rounds, "common multiple")

    assert least_common_multiple(4) == 30
    with pytest.raises(OutOfEffort, match="no common multiple was found"):
        least_common_multiple(3)


def test_a_counterexample_that_looks_false_still_refutes():
    with pytest.raises(OutOfEffort):
        unrefuted(1, lambda guess: {}, lambda guess, point: guess, 5, "number")


def test_z3_is_limited_by_its_steps_and_never_by_a_clock(monkeypatch):
    limits = []
    monkeypatch.setattr(z3.Solver, "set", lambda _, **named: limits.append(list(named)))
    for formula in (always(x**2 + 1, ">", a * x), always(exp(x), ">", a * x)):
        # Without such an assumption the second is settled with no question to z3.
        Solver().condition(formula, a > 1)
        assert limits and all(each == ["rlimit"] for each in limits)
        limits.clear()


def test_a_slight_question_leaves_nothing_behind_in_the_solver_that_it_shares():
    solver, given = Solver(), between(0, x, 1)
    for bound, is_true in ((2, True), (Rational(1, 2), False), (3, True), (Rational(3, 4), False), (1, True)):
        point = solver.counterexample(Claim(compare(x**2, "<=", bound), given), budgets.PRUNING_CELLS)
        assert point is None if is_true else bound < point[x] ** 2 <= 1


def test_a_reader_gives_each_formula_without_those_before_it():
    reader = Reader("(define-fun twice ((a Real)) Real (* 2 a))")
    for text, verdict in (
        ("(< (twice u) u 0)", z3.sat),
        ("(< 0 (twice u) u)", z3.unsat),
        ("(> u 0)", z3.sat),
    ):
        solver = z3.SimpleSolver(ctx=reader.context)
        add(solver, reader.formula(text, ["u"]))
        assert solver.check() == verdict
