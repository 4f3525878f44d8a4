"""Binders over polylines. Expected values come from fractions at every knot, beside it and far out."""

import operator
import random
from fractions import Fraction
from itertools import pairwise
from math import prod

import pytest
import sympy as sp

import symcalib
from symcalib.solver import budgets
from symcalib.solver.covering import covering, germs
from symcalib.solver.polylines.binders import unbound
from symcalib.solver.polylines.ladders import as_ladder
from symcalib.solver.solver import Solver
from symcalib.terms import (
    NeverRises,
    absolute,
    all_of,
    any_of,
    between,
    cases,
    compare,
    exists,
    for_all,
    greatest,
    infimum,
    least,
    supremum,
)

t, u = sp.symbols("t u")
RELATIONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
RELATIONS |= {">": operator.gt, ">=": operator.ge}
HALF, TINY, FAR = sp.S.Half, Fraction(1, 10**9), 10**12
# All knots in u are multiples of 1/4, as t is. Coarse numbers make them coincide, which is the hard case.
KNOTS = [Fraction(k, 4) for k in range(-28, 29)]
VALUES_OF_T = [Fraction(k, 4) for k in range(-5, 6)]


@pytest.fixture
def however_short(monkeypatch):
    monkeypatch.setattr(budgets, "POLYLINE_KNOTS", 0)


def function_of(term):
    """In Python's fractions, of a dictionary of values."""
    if term.is_Symbol:
        return lambda at: at[term]
    if term.is_Number or term in (sp.true, sp.false):
        number = (
            Fraction(term.p, term.q) if term.is_Rational else float(term) if term.is_Number else bool(term)
        )
        return lambda _: number
    if isinstance(term, sp.Piecewise):
        pairs = [tuple(map(function_of, pair.args)) for pair in term.args]
        return lambda at: next(value(at) for value, condition in pairs if condition(at))
    parts = [function_of(arg) for arg in term.args]
    folds = {sp.Add: sum, sp.Mul: prod, sp.Min: min, sp.Max: max, sp.And: all, sp.Or: any}
    if term.func in folds:
        return lambda at: folds[term.func](part(at) for part in parts)
    apply = RELATIONS[term.rel_op] if term.is_Relational else {sp.Abs: abs}[type(term)]
    return lambda at: apply(*(part(at) for part in parts))


def random_atom(rng, x):
    return compare(x, rng.choice(list(RELATIONS)), rng.randint(-3, 3) * HALF)


def random_ridge(rng, x):
    def line():
        return rng.randint(-2, 2) * x + rng.randint(-2, 2)

    def condition():
        return rng.choice([all_of, any_of])(*(random_atom(rng, x) for _ in range(rng.randint(1, 2))))

    if rng.random() < 0.6:
        return cases(*((line(), condition()) for _ in range(3)), (line(), sp.true))
    kinked = (
        absolute(x - rng.randint(-2, 2)) if rng.random() < 0.4 else greatest(x - 1, rng.randint(-1, 1), -x)
    )
    return rng.choice([1, -2]) * least(kinked, 2)


def random_argument(rng):
    return rng.choice([u, -u]) + rng.choice([0, 0, t, -t, 2 * t, greatest(0, HALF - t), absolute(t)])


def places_in(where, at):
    beside = (x + offset for x in KNOTS for offset in (-TINY, 0, TINY))
    return [{**at, u: x} for x in (-FAR, *beside, FAR) if where({**at, u: x})]


@pytest.mark.usefixtures("however_short")
@pytest.mark.parametrize("seed", range(60))
def test_an_extremum_agrees_with_the_values_at_all_knots(seed):
    rng = random.Random(seed)
    body = sum(random_ridge(rng, random_argument(rng)) for _ in range(2)) + rng.choice([0, t, u - 2 * t])
    where = all_of(*(random_atom(rng, rng.choice([random_argument(rng), u, t])) for _ in range(seed % 3)))
    where = all_of(where, between(-3, u, 3) if seed % 4 else sp.true)
    within = rng.choice([sp.true, between(-1, t, 1), any_of(t < -HALF, compare(t, "==", 0), t >= HALF)])
    bind, sign = rng.choice([(infimum, 1), (supremum, -1)])
    written, value, admits = unbound(bind(u, where, body), within), function_of(body), function_of(where)
    best = {
        x: min((sign * value(at) for at in places_in(admits, {t: x})), default=float("inf"))
        for x in VALUES_OF_T
        if function_of(within)({t: x})
    }
    if written is None:
        assert min(best.values()) < -FAR / 2
        return
    for x, expected in best.items():
        assert sign * function_of(written)({t: x}) == pytest.approx(expected, abs=1e-7)


@pytest.mark.usefixtures("however_short")
@pytest.mark.parametrize("seed", range(40))
def test_a_claim_agrees_with_the_values_at_all_knots(seed):
    rng = random.Random(seed)
    body, low = random_ridge(rng, rng.choice([u, -u])), rng.randint(-4, 2) * HALF
    where = all_of(compare(u, rng.choice([">", ">="]), low), compare(u, rng.choice(["<", "<="]), low + 1))
    values = list(map(function_of(body), places_in(function_of(where), {})))
    assert bool(unbound(NeverRises(u, where, body))) == all(a >= b for a, b in pairwise(values))
    for level in {round(min(values) * 4), round(max(values) * 4)}:
        for relation in ("<", "<=", ">", ">="):
            claim = compare(body, relation, sp.Rational(level, 4))
            answers = [RELATIONS[relation](x, Fraction(level, 4)) for x in values]
            if claim.is_Relational:
                assert bool(unbound(for_all(u, where, claim))) == all(answers)
                assert bool(unbound(exists(u, where, claim))) == any(answers)


@pytest.mark.usefixtures("however_short")
def test_a_sum_without_knots_has_its_value_far_out():
    assert unbound(infimum(u, sp.true, greatest(u + 2 * t, u + 2 * t - 1) - u)) == 2 * t


@pytest.mark.usefixtures("however_short")
@pytest.mark.parametrize(("top", "holds"), [(HALF, True), (1, False)])
def test_a_claim_about_an_infimum_holds_just_on_its_range(top, holds):
    distance = infimum(u, u <= t, absolute(u - 1))
    assert bool(unbound(for_all(t, between(0, t, top), compare(distance, ">", 0)))) == holds
    assert bool(unbound(exists(t, between(0, t, top), compare(distance, "==", 0)))) != holds


@pytest.mark.usefixtures("however_short")
@pytest.mark.parametrize(
    "binder",
    [
        infimum(u, sp.true, greatest(u**2, 1)),
        infimum(u, sp.true, greatest(t * u, -u)),
        infimum(u, sp.true, greatest(u + t, -u)),
        infimum(u, sp.true, greatest(u, -u, t)),
        infimum(u, u > sp.Symbol("a"), greatest(u + t, 0)),
        infimum(u, any_of(u > t, u < -1), absolute(u)),
        infimum(u, sp.true, least(u, 0)),
        infimum(u, sp.true, cases((u, u > 0))),
        infimum(u, sp.true, greatest(u, sp.sqrt(2))),
        for_all(u, u > 0, compare(absolute(u), ">", t)),
        NeverRises(u, sp.true, absolute(u - t)),
        for_all(
            t, t < 0, for_all(t, t > 0, compare(infimum(u, u <= t, least(greatest(1 - u, 0), 1)), ">", 0))
        ),
    ],
    ids=str,
)
def test_other_terms_are_left_to_the_covering(binder):
    assert unbound(binder) is None


@pytest.mark.parametrize("seed", range(20))
def test_cases_that_are_put_in_order_keep_their_values(seed):
    rng = random.Random(seed)
    x, factor = (u, 1) if seed % 2 else (u - absolute(t), t)
    conditions = [all_of(random_atom(rng, x), random_atom(rng, x)) for _ in range(8)]
    term = cases(*((k * factor * u + k, where) for k, where in enumerate(conditions)), (u, sp.true))
    before, after = function_of(term), function_of(as_ladder(term))
    assert all(before(at) == after(at) for at in places_in(lambda _: True, {t: Fraction(1, 4)}))


@pytest.mark.parametrize(
    "spelled",
    [
        lambda rows: cases(*((line, between(k, u, k + 1)) for k, line in rows), (0, sp.true)),
        lambda rows: cases(*((line, compare(u, ">", k)) for k, line in rows[::-1]), (0, sp.true)),
        lambda rows: greatest(*(line for _, line in rows)),
    ],
)
def test_the_comparisons_grow_little_faster_than_the_pieces_however_they_are_spelled(monkeypatch, spelled):
    made, sign = [], germs.sign
    monkeypatch.setattr(germs, "sign", lambda *given: made.append(1) or sign(*given))
    counts = []
    for pieces in (10, 100):
        made.clear()
        # The chords of u² − 9u, which is −20 at 4 and at 5.
        chords = [(k, (2 * k - 8) * u - k * (k + 1)) for k in range(pieces)]
        assert Solver().locate(infimum(u, between(0, u, pieces), spelled(chords))).value == -20
        counts.append(len(made))
    assert counts[1] <= 15 * counts[0]


def falling(pieces, steep):
    """Concave left of 0 with slopes above −4. Steeper on the right, φ(u) + φ(−u) falls; flatter, it rises."""
    rng, height, branches = random.Random(pieces), Fraction(12), ["(12, t <= -1)"]
    knots = sorted(Fraction(k, 9973) for k in {-9973, 0, 9973, *rng.sample(range(-9972, 9973), pieces - 4)})
    for low, high in pairwise(knots):
        slope = 4 + 3 * low if low < 0 else Fraction(rng.randint(450, 750), 100 if steep else 800)
        branches.append(f"({height + slope * low} - {slope}*t, t <= {high})")
        height -= slope * (high - low)
    return f"Piecewise({', '.join(branches)}, ({height}, True))"


@pytest.mark.parametrize("steep", [True, False])
def test_the_cells_grow_no_faster_than_the_pieces_when_the_norm_moves_their_knots(monkeypatch, steep):
    cells, cell_around = [], covering.cell_around
    monkeypatch.setattr(covering, "cell_around", lambda *given: cells.append(1) or cell_around(*given))
    counts = []
    for pieces in (10, 30):
        cells.clear()
        values = {"gamma": "1/4", "G": 2}
        result = symcalib.derive(falling(pieces, steep), "relu", sup=True, values=values, timeout=None)
        assert result.status == ("calibrated" if steep else "not_calibrated")
        counts.append(len(cells))
    assert counts[1] <= 3 * counts[0]
