"""The judge of written settings, against known conditions, their mutants and the older exact judge."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction as F
from types import SimpleNamespace

import brute_force as brute
import pytest
import sympy as sp
from brute_force import written
from brute_force.rationals import HALF, ONE
from random_problems.comparison import judge_result
from random_problems.drawing import FIRST_WRITTEN, kind_of, numbered_case
from random_problems.written_cases import WrittenCase, names_in
from random_problems.written_drawing import WRITTEN_KINDS

import symcalib

RAMP = "Min(1, Max(0, 1 - t/rho))"
MASSART = "beta >= 0; beta <= 1/2; Abs(eta - 1/2) >= beta"
PRODUCT = "Min(t*inf(t), t*sup(t))"


def case(loss, assume="", family="linear", target=None, **starts):
    """All the parameters that matter are free."""
    setting = brute.Setting(family, "1/4", G=1 if family == "relu" else None)
    values = {name: F(x) for name, x in starts.items()}
    free = (*values, *{"linear": ["gamma"], "relu": ["gamma", "G"], "all": []}[family])
    return WrittenCase(loss, setting, target, tuple(assume.split("; ")) if assume else (), values, free)


def formula(text):
    return sp.S(sp.sympify(text, locals={name: sp.Symbol(name) for name in names_in(text) - {"False"}}))


def findings(problem, derive=lambda _: None, **members):
    answer = {"status": "conditional", "witness": None, "witness_reason": "none is needed here"}
    answer["assumptions"] = list(map(formula, problem.assume))
    return judge_result(problem, SimpleNamespace(**answer | members), derive)


# The problem, its true condition, and mutants of that.
KNOWN = {
    "Massart noise": (
        case("Max(0, 1 - t/rho)", f"rho > 0; {MASSART}", rho=1, beta="1/4"),
        "(rho > gamma) & (beta > 0)",
        ["(rho >= gamma) & (beta > 0)", "(rho > gamma + 1/50) & (beta > 0)"],
    ),
    "least squares": (
        case("(1 - t)**2", MASSART, beta="1/4"),
        "2*beta > gamma",
        ["2*beta >= gamma", "2*beta > gamma + 1/50"],
    ),
    "no noise": (
        case("Max(0, 1 - t) + lamda*t**2", "lamda >= 0; eta*(1 - eta) <= 0", lamda=1),
        "2*lamda*gamma < 1",
        ["2*lamda*gamma <= 1"],
    ),
    "small norms": (
        case(RAMP, "rho > 0; r > 0; r <= 1; t <= r", rho=1, r=1),
        "(rho > gamma) | (r <= gamma)",
        ["(rho > gamma) | (r < gamma)"],
    ),
    "large norms on ReLU": (
        case(f"sup({RAMP})", "rho > 0; G > 0; r >= 0; r <= 1; t >= r", "relu", rho=1, r=1),
        "(rho <= G) & (rho <= G - gamma + r)",
        ["rho <= G"],
    ),
    "TRADES": (
        case(f"Max(0, 1 - t)**2 + lamda*Max(0, 1 - {PRODUCT})**2", "lamda >= 0", "all", lamda=1),
        "lamda > 1/2",
        ["lamda >= 1/2"],
    ),
    "reject option": (
        case(
            "Max(0, 1 - t, 1 - a*t)",
            "a > 1; c > 0; c < 1/2; r >= 0",
            "all",
            "Piecewise((1, t < -r), (c, t <= r), (0, True))",
            a=3,
            c="1/4",
            r="1/2",
        ),
        "Eq(a*c, 1 - c) & (r > 0) & (r < 1)",
        ["(r > 0) & (r < 1)", "Eq(a*c, 1 - c) & (r > 0) & (r <= 1)", "False"],
    ),
    "costs": (
        case(
            "Max(0, 1 - t)",
            "c > 0; c < 1; beta > 0; beta < 1/2; Abs(eta - 1/2) >= beta",
            target=f"by_label(1 - c, c)*{written.ADVERSARIAL}",
            c="1/3",
            beta="1/4",
        ),
        "(c >= 1/2 - beta) & (c <= 1/2 + beta)",
        ["(c > 1/2 - beta) & (c <= 1/2 + beta)"],
    ),
}


@pytest.mark.parametrize("name", KNOWN)
def test_a_true_condition_is_agreed_and_its_mutants_are_wrong(name):
    problem, condition, mutants = KNOWN[name]

    def derive(fixed):
        assert brute.holds(formula(condition), fixed.numbers), "the search missed a failure"
        return SimpleNamespace(status="calibrated", witness_reason=None)

    found = findings(problem, derive, condition=formula(condition))
    assert (found.faults, found.doubts) == ([], [])
    assert [x for x in mutants if not findings(problem, derive, condition=formula(x)).faults] == []


def test_a_search_that_only_samples_proves_no_calibration():
    found = findings(KNOWN["least squares"][0], condition=formula("2*beta > gamma + 1/50"))
    assert found.doubts and not found.faults


@pytest.mark.parametrize(
    ("sufficient", "necessary", "is_wrong"),
    [
        ("(rho > 1) & (beta > 0)", "rho >= gamma", False),
        ("rho > 1", "True", True),
        ("False", "rho > 1", True),
    ],
)
def test_a_partial_answer_is_judged(sufficient, necessary, is_wrong):
    claims = {"sufficient": formula(sufficient), "necessary": formula(necessary)}
    assert bool(findings(KNOWN["Massart noise"][0], status="undecided", **claims).faults) == is_wrong


@pytest.mark.parametrize(
    ("assume", "calibrated"),
    [
        ("eta > 1/2", True),
        ("eta >= 1/2", False),
        ("eta > 1", True),
        ("t > 1", True),
        ("Abs(eta - 1/2) >= (1 - t)/2", False),
        ("Abs(eta - 1/2) >= (1 - t)/2; t < 1", True),
        ("Abs(eta - 1/2) >= t - 1/4", True),
        ("Abs(eta - 1/2) >= t - 0.251", False),
    ],
)
def test_the_ends_of_what_is_allowed_count(assume, calibrated):
    # With γ = ¼ the hinge loss fails exactly at η = ½ and the norms above ¼.
    assert (case("Max(0, 1 - t)", assume).find_failure() is None) == calibrated


def test_a_least_risk_inside_a_face_is_found():
    judge = case("(t - 1)**2 + (inf(t) + 2)**2", family="all").judge
    assert judge.least_risk(ONE, ONE, 0) == 0
    assert judge.least_risk(ONE, HALF, 0) == 1


@pytest.mark.parametrize("sup", [False, True])
@pytest.mark.parametrize("family", brute.FAMILIES)
def test_a_built_in_setting_that_is_written_out_has_the_same_verdict(family, sup):
    rng = random.Random(f"{family} {sup}")
    monotone = (sup and family in ("all", "nn")) or rng.random() < 0.5
    loss, setting = brute.random_problem(rng, family, sup, monotone, rng.random() < 0.5, pieces=3)
    problem = WrittenCase(f"sup({loss.text()})" if sup else loss.text(), replace(setting, sup=False))
    assert (problem.find_failure() is None) == (brute.find_failure(loss, setting) is None)


n, tenth, quarter = sp.Symbol("n"), sp.Rational(1, 10), sp.Rational(1, 4)
# At η = ½ and the norm 1 it is least as s falls to 0, where it jumps.
DROP = replace(case("Piecewise((1, t <= 0), (t, True))", "t >= 1/2"), free=())
NEARING = {"lower": -quarter, "value": sp.S.Zero, "upper": quarter, "risk": sp.S.Half, "exact": True}
NEARING |= {"parameters": {}, "t": sp.S.One, "eta": sp.S.Half}
NEARING["sequence"] = (1 / n - quarter, 1 / n, 1 / n + quarter)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({}, None),
        ({"t": tenth}, "outside the problem"),
        ({"risk": tenth}, "the minimal risk is 1/2"),
        ({"sequence": None}, "above the minimal"),
        ({"value": tenth}, "does not tend to"),
        ({"sequence": (-quarter, 1 / n, quarter)}, "does not reach"),
        ({"sequence": None, "lower": quarter, "value": 2 * quarter, "upper": 3 * quarter}, "not bad"),
    ],
)
def test_a_witness_is_rechecked(changes, fault):
    found = DROP.witness_fault(SimpleNamespace(**NEARING | changes), {})
    assert fault in found if fault else found is None


def test_a_witness_of_symcalib_passes_and_one_at_another_eta_does_not():
    problem = replace(case("Max(0, 1 - t/rho)", "rho > 0", rho=1), free=("rho",))
    result = symcalib.derive(**problem.arguments(), timeout=None)
    assert judge_result(problem, result, None).faults == []
    point = {"rho": sp.S.One}
    moved = replace(result.witness, parameters={sp.Symbol("rho"): sp.S.One}, t=sp.S.One, eta=9 * tenth)
    assert "no bad sequence" in problem.witness_fault(moved, point)


def test_the_drawn_settings_are_of_every_kind_and_often_calibrated():
    numbers = range(FIRST_WRITTEN, FIRST_WRITTEN + len(WRITTEN_KINDS))
    assert Counter(map(kind_of, numbers)) == dict.fromkeys(WRITTEN_KINDS, 1)
    problems = list(map(numbered_case, numbers))
    assert not any(problem.judge.places.is_empty for problem in problems)
    assert 4 <= sum(problem.find_failure() is None for problem in problems) <= 9
