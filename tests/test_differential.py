"""The differential run: wrong answers that are planted in it, its counting, and a short run."""

import json
import time
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import brute_force as brute
import differential
import pytest
import sympy as sp
from brute_force.families import IDENTITY
from click.testing import CliRunner
from random_problems.cases import Case, FormulaCase, ShapeCase
from random_problems.drawing import KINDS, kind_of, numbered_case
from random_problems.outcomes import Timer, outcome

import symcalib
from symcalib.api.show import Shape

# Long enough that no machine is too slow: it only keeps a fault from hanging the run.
TIMEOUT = 300
beta, k, q = sp.symbols("beta k q")

SIGMOID = FormulaCase("1/(1 + exp(t - beta))", brute.Setting("linear", "1/4"), ("beta",))
LOGISTIC = FormulaCase("log(1 + exp(-t))", brute.Setting("linear", "1/4"))
TWO_OFFSETS = brute.Step(brute.Polyline([(0, -1, 1, 1)]), -1, 1, IDENTITY)
GAP = Case(brute.Polyline([(1, 0)], -1), brute.Setting("stepped", "1/2", step=TWO_OFFSETS, k=1), ("k",))
RACE = FormulaCase("t**2 - (1 + t**2)**q", brute.Setting("all", "1/4"), ("q",), ranges={"q": "q > 0"})
POWER = ShapeCase("Abs(t)**q - Abs(t)", "q > 0")


def judged(case, seconds=TIMEOUT):
    row = outcome(case, Timer(seconds))
    return f"{row['outcome']}: {row['detail']}"


def plant(monkeypatch, kind, **claims):
    for name, claim in claims.items():
        monkeypatch.setattr(kind, name, claim)


@pytest.mark.parametrize("case", [SIGMOID, LOGISTIC, GAP, RACE, POWER], ids=lambda case: case.command())
def test_the_answers_that_are_falsified_below_are_agreed_as_they_are(case):
    assert judged(case) == "agreed: "


@pytest.mark.parametrize(
    ("case", "claims", "fault"),
    [
        (SIGMOID, {"condition": beta >= 0}, "called calibrated, but fails"),
        (SIGMOID, {"condition": beta > sp.S.Half}, "calibrated only once it is fixed"),
        (LOGISTIC, {"status": "calibrated", "condition": sp.true, "witness": None}, "called calibrated"),
        (LOGISTIC, {"witness": None}, "there is no witness"),
        (GAP, {"condition": k >= sp.Rational(3, 2)}, "called calibrated, but fails"),
        (GAP, {"status": "not_calibrated", "condition": sp.false}, "no norm and η fail"),
        (GAP, {"status": "undecided", "sufficient": k > 1}, "called calibrated, but fails"),
        (RACE, {"assumptions": (q > 0,)}, "the risk is unbounded below"),
        (RACE, {"assumptions": (q > 0, q < 1)}, "the assumptions exclude a sound problem, q = 1"),
    ],
)
def test_a_planted_answer_is_wrong(monkeypatch, case, claims, fault):
    plant(monkeypatch, symcalib.Result, **claims)
    assert (found := judged(case)).startswith("wrong") and fault in found


def test_a_planted_witness_is_wrong(monkeypatch):
    witness = symcalib.derive(**LOGISTIC.arguments(), timeout=None).witness
    plant(monkeypatch, symcalib.Result, witness=replace(witness, eta=sp.Rational(9, 10)))
    assert judged(LOGISTIC).startswith("wrong: the witness: no bad sequence")


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        ({"properties": {"bounded": q >= 1}}, "wrong: show says that bounded is True"),
        ({"properties": {"bounded": sp.false}}, "wrong: show says that bounded is False, q = 1"),
        ({"properties": {"convex": sp.true}}, "wrong: show says that convex is True"),
        ({"assumptions": (q >= 1,)}, "wrong: the assumptions exclude"),
        ({"properties": {"continuous": sp.false}}, "not judged: no sample shows"),
    ],
)
def test_a_planted_property_is_not_agreed(monkeypatch, claims, expected):
    plant(monkeypatch, Shape, **claims)
    assert judged(POWER).startswith(expected)


def raising(error):
    def function(*_, **__):
        raise error

    return function


@pytest.mark.parametrize(
    ("case", "error", "expected"),
    [
        (GAP, symcalib.InputError("the family has a jump at a = 0"), "refused"),
        (GAP, symcalib.InputError("the family has a jump at s = 0"), "wrong"),
        (RACE, symcalib.InputError("the inner risk is unbounded below"), "wrong"),
        (replace(RACE, ranges={"q": "q > 1"}), symcalib.InputError("it is unbounded below"), "refused"),
        (GAP, KeyError("a bug"), "internal error"),
    ],
)
def test_a_refusal_needs_a_true_cause_and_a_crash_is_an_internal_error(monkeypatch, case, error, expected):
    monkeypatch.setattr(symcalib, "derive", raising(error))
    assert judged(case).startswith(expected)


@pytest.mark.parametrize(
    ("reason", "expected"), [("internal error: two answers", "internal error"), ("too hard", "undecided")]
)
def test_the_reason_tells_an_internal_error_from_an_undecided_answer(monkeypatch, reason, expected):
    plant(monkeypatch, symcalib.Result, status="undecided", reason=reason)
    assert judged(LOGISTIC).startswith(f"{expected}: {reason}")


@pytest.mark.parametrize("error", [brute.Unclear("too close"), ZeroDivisionError()])
def test_what_the_judge_cannot_tell_is_not_agreed(monkeypatch, error):
    monkeypatch.setattr(brute.Numerical, "fails_at", raising(error))
    assert judged(LOGISTIC).startswith("not judged")


def test_the_time_limit_counts_neither_waiting_nor_the_judge(monkeypatch):
    result = symcalib.derive(**LOGISTIC.arguments(), timeout=None)
    fails_at = brute.Numerical.fails_at

    def compute(seconds):
        until = time.process_time() + seconds
        while time.process_time() < until:
            pass

    monkeypatch.setattr(symcalib, "derive", lambda **_: time.sleep(0.4) or result)
    monkeypatch.setattr(brute.Numerical, "fails_at", lambda *place: compute(0.4) or fails_at(*place))
    assert judged(LOGISTIC, seconds=0.2) == "agreed: "
    monkeypatch.setattr(symcalib, "derive", lambda **_: compute(5) or result)
    assert judged(LOGISTIC, seconds=0.2) == "undecided: out of time"


def test_two_thousand_problems_have_two_hundred_of_each_kind():
    counts = Counter(map(kind_of, range(2000)))
    assert all(counts[kind] >= 200 for kind in KINDS)


def test_the_families_of_the_kind_jump_do_jump():
    tiny = Fraction(1, 10**9)
    for number in (n for n in range(60) if kind_of(n) == "jump"):
        step = numbered_case(number).setting.step
        beside = [(a, a + d) for a in (0, Fraction(1, 2)) for d in (-tiny, tiny)]
        inside = [pair for pair in beside if step.low <= min(pair) and max(pair) <= step.high]
        assert any(abs(step.height(a) - step.height(b)) > 0.1 for a, b in inside)


def test_a_short_run_finds_nothing_wrong_and_goes_on_where_it_stopped(tmp_path):
    out = tmp_path / "run.jsonl"
    flags = ["--out", str(out), "--jobs", "1", "--timeout", "2"]
    first = CliRunner().invoke(differential.main, [*flags, "--count", "10", "--kind", "jump"])
    assert "| jump | 1 |" in first.output and "| total | 1 |" in first.output
    second = CliRunner().invoke(differential.main, [*flags, "--count", "10"])
    assert second.exit_code == 0, second.output
    rows = [json.loads(line) for line in out.read_text("utf-8").splitlines()]
    assert sorted(row["number"] for row in rows) == list(range(10))
    outcomes = Counter(row["outcome"] for row in rows)
    assert set(outcomes) <= {"agreed", "undecided"}
    assert f"| total | 10 | {outcomes['agreed']} | 0 | {outcomes['undecided']} (" in second.output
    assert outcomes["agreed"]
