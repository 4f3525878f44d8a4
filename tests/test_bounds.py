"""`bounds`: M̲ and M̄ in closed form, the facts about a family, and the families that are refused."""

import json
import random
import tomllib
from fractions import Fraction
from itertools import product

import brute_force as brute
import pytest
import sympy as sp
from click.testing import CliRunner
from judges import example_of, in_z3, is_algebraic, precise, value
from known import CLAIMS, read

import symcalib
from symcalib.cli import main
from symcalib.reading.problems import read_problem
from symcalib.tactics import rule
from symcalib.tasks import bounds as family_survey

ENTRIES = tomllib.loads((CLAIMS / "surveys" / "bounds.toml").read_text("utf-8"))["bounds"]
AFFINE = ["|a| <= W", "|b| <= B"]
s, t, gamma = sp.symbols("s t gamma")


def derived(family, **arguments):
    """M̲ and M̄ without the facts about the family, which take longer."""
    problem, _ = read_problem(0, family, **arguments)
    return list(family_survey.ball_bounds(problem, seed=0))[-1].known


def random_points(terms, assumed, count):
    rng, symbols = (
        random.Random(0),
        sorted(set().union(*(x.free_symbols for x in (*terms, assumed))), key=str),
    )
    points = ({x: precise.mpf(rng.randint(-100, 100)) / 101 for x in symbols} for _ in range(200 * count))
    return [
        point for point, _ in zip(filter(lambda p: value(assumed, p), points), range(count), strict=False)
    ]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.get("link", entry["family"]))
def test_each_known_bound_is_derived_and_checked(entry):
    found = derived(entry["family"], link=entry.get("link"), weight=entry.get("weight"))
    assert found.reason is None
    assert found.steps[-1].rule == "ball-bounds"
    assert found.symbolic.passed and found.symbolic.proved >= 1 and found.random.points > 0
    assumed = sp.And(*found.assumptions)
    for form, expected in ((found.lower, read(entry["lower"])), (found.upper, read(entry["upper"]))):
        if is_algebraic(form, expected):
            assert example_of(in_z3(assumed), in_z3(form) != in_z3(expected)) is None
        else:
            points = random_points([form, expected], assumed, 40)
            assert max(abs(value(form, point) - value(expected, point)) for point in points) < 1e-40


@pytest.mark.parametrize(("seed", "monotone"), list(product(range(4), [True, False])))
def test_the_bounds_of_a_random_link_are_those_of_the_brute_force(seed, monotone):
    link = brute.random_link(random.Random(seed), monotone)
    found = derived("glm", link=link.text("s"))
    for place, radius in product([Fraction(k, 8) for k in range(-8, 9)], ["1/8", "1/3", "7/8"]):
        point = {s: sp.Rational(place), gamma: sp.Rational(radius), sp.Symbol("b"): sp.S.Zero}
        forms = (found.lower.xreplace(point), found.upper.xreplace(point))
        assert forms == tuple(map(sp.Rational, brute.ball_bounds(link, place, radius)))


@pytest.mark.parametrize(
    ("family", "arguments", "rule"),
    [
        ("s**3 - s", {}, "variation"),
        ("s*exp(-s)", {}, "variation"),
        ("max(s, k*s)", {}, "variation"),
        ("a*s**2 + c*s", {"weight": ["|a| <= 1", "|c| <= 1"]}, "all-candidates"),
        ("a*abs(s)", {"weight": "|a| <= 1"}, "scale"),
        ("exp(-(s - c)**2)", {"weight": "|c| <= 1"}, "composition"),
        ("s/(1 + exp(-s))", {"assume": "gamma <= 1/4"}, "variation"),
    ],
)
def test_each_rule_gives_the_extremes_seen_on_a_fine_grid(family, arguments, rule):
    found = derived(family, **arguments)
    assert rule in [step.rule for step in found.steps]
    h = found.problem.family.expression
    for point in random_points([h], sp.And(*found.assumptions), 8):
        seen = [value(h, point | {s: point[s] + point[gamma] * k / 50}) for k in range(-50, 51)]
        assert -1e-40 < min(seen) - value(found.lower, point) < 0.02
        assert -1e-40 < value(found.upper, point) - max(seen) < 0.02


def test_turns_that_come_and_go_with_a_parameter_leave_the_bounds_undecided():
    outcome = CliRunner().invoke(main, ["bounds", "--family", "silu(s) + k*s", "--format", "json"])
    found = json.loads(outcome.stdout)
    assert (outcome.exit_code, found["lower"], found["upper"]) == (3, None, None)
    assert "turn" in found["reason"]


@pytest.mark.parametrize("slack", [sp.Rational(1, 1000), sp.Rational(-1, 1000)])
def test_a_form_that_is_no_bound_or_is_not_attained_fails_the_symbolic_check(slack, monkeypatch):
    honest = rule.answer

    def faulty(request, *others):
        found = honest(request, *others)
        return found + slack if request.asked == "closed form" else found

    monkeypatch.setattr(rule, "answer", faulty)
    found = symcalib.bounds("a*s**2 + s", weight="|a| <= 1", timeout=None)
    assert found.lower is None and found.reason.startswith("internal error: the symbolic check failed")


@pytest.mark.parametrize(
    ("family", "arguments", "symmetric", "regular", "criterion"),
    [
        ("linear", {}, "True", "True", "lemma-26"),
        ("nn", {}, "True", "True", "lemma-26"),
        ("all", {}, "True", "True", "lemma-26"),
        ("relu", {}, "False", "G > 0", "lemma-general-criterion"),
        ("relu", {"assume": "G > 1 + gamma"}, "False", "True", "lemma-28"),
        ("abs(s) + b", {"weight": "|b| <= G"}, "False", "G > gamma", "lemma-general-criterion"),
        ("a*s + b", {"weight": AFFINE}, "True", "(W > 0) | (B > 0)", "lemma-26"),
        ("a*max(0, s - 2)", {"weight": "|a| <= 1"}, "True", "False", "theorem-7"),
        ("s + c", {}, "Eq(c, 0)", "Abs(c) < 1 - gamma", "lemma-general-criterion"),
        ("glm", {"link": "elu(s)"}, "False", "True", "lemma-general-criterion"),
        ("sigmoid(s) + b", {"weight": "-1 <= b <= 0"}, "True", "True", "lemma-26"),
    ],
)
def test_symmetry_and_regularity_are_derived_and_choose_the_criterion(
    family, arguments, symmetric, regular, criterion
):
    found = symcalib.bounds(family, timeout=None, **arguments)
    assumed = [in_z3(assumption) for assumption in found.assumptions]
    for condition, expected in ((found.symmetric, symmetric), (found.regular, regular)):
        assert example_of(*assumed, in_z3(condition) != in_z3(read(expected))) is None
    assert found.criterion == criterion


@pytest.mark.parametrize("seed", range(4))
def test_the_norms_of_a_random_link_are_sorted_as_by_the_brute_force(seed):
    rng = random.Random(seed)
    link, radius, bias = brute.random_link(rng, seed % 2 == 0), Fraction(1, 4), Fraction(seed // 2, 4)
    norms = symcalib.bounds(
        "glm", link=link.text("s"), values={"gamma": radius, "G": bias}, timeout=None
    ).norms
    names = {(1, 1): "distinguishing", (1, 0): "only_positive", (0, 1): "only_negative", (0, 0): "vacuous"}
    for k in range(0, 97, 6):
        seen = [brute.ball_bounds(link, Fraction(j, 96), radius) for j in range(-k, k + 1)]
        signs = (any(lower + bias > 0 for lower, _ in seen), any(upper - bias < 0 for _, upper in seen))
        assert [name for name, where in norms.items() if where.xreplace({t: sp.Rational(k, 96)})] == [
            names[signs]
        ]


def test_a_smooth_link_is_distinguishing_where_the_bias_outweighs_it():
    norms = symcalib.bounds("glm", link="tanh(s)", timeout=None).norms
    assert norms["distinguishing"] == read("G > tanh(gamma - t)")
    assert norms["only_positive"] is norms["only_negative"] is sp.false


def test_a_family_is_built_from_sympy_and_answered_in_the_callers_symbols():
    a, limit = sp.Symbol("a", real=True), sp.Symbol("W", positive=True)
    found = symcalib.bounds(symcalib.Family(a * s, weight=abs(a) <= limit), timeout=None)
    assert sp.expand(found.lower - (a * s - gamma * abs(a))) == 0
    assert found.regular is sp.true


def test_a_written_relu_family_has_the_condition_of_the_named_one():
    family = symcalib.Family("max(0, s) + b", weight="|b| <= G")
    result = symcalib.derive("rho-margin", family, assume="G > 1 + gamma")
    assert result.condition == read("(rho > gamma) & (rho <= G)")


def test_a_condition_on_the_parameters_alone_selects_every_norm_or_none():
    found = symcalib.bounds("abs(s) + b", weight="|b| <= B", timeout=None)  # the least M̄ is γ − B
    assert "Distinguishing norms t: all if B > γ, and otherwise none." in str(found)


def test_networks_get_the_bound_for_any_width():
    text = " ".join(str(symcalib.bounds("nn", timeout=None)).split())
    assert "f(x) − ΛWγ ≤ M̲ ≤ f(x) ≤ M̄ ≤ f(x) + ΛWγ" in text and "lemma-one-neuron" in text


@pytest.mark.parametrize(("p", "dual"), [("inf", "1"), ("1", "∞"), ("3", "3/2")])
def test_another_norm_keeps_the_bounds_and_is_stated(p, dual):
    found = symcalib.bounds(p=p, timeout=None)
    assert (found.lower, found.upper) == (s - gamma, s + gamma)
    assert read(found.to_dict()["p"]) == read(p.replace("inf", "oo"))
    assert f"dual, with p = {dual}" in " ".join(str(found).split())


@pytest.mark.parametrize("command", [["bounds"], ["derive", "hinge"]], ids=["bounds", "derive"])
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--family", "glm"], "needs a link"),
        (["--family", "glm", "--link", "sign(s)"], "jump at s = 0"),
        (["--family", "glm", "--link", "exp(s) if s < 1/2, 2 otherwise"], "jump at s = 1/2"),
        (["--family", "glm", "--link", "s if s < 0, s + c otherwise"], "jump at s = 0 unless Eq(c, 0)"),
        (["--family", "s + a*sign(s)", "--weight", "|a| <= 1"], "jump at s = 0"),
        (["--family", "glm", "--link", "1/s"], "undefined at s = 0"),
        (["--family", "a*s", "--weight", "1 <= a <= 0"], "is empty"),
        (["--family", "a*s", "--weight", "W <= a <= 0", "--assume", "W > 0"], "is empty"),
        (["--family", "s", "--weight", "|a| <= 1"], "a is unused"),
        (["--family", "rleu"], "did you mean relu"),
        (["--p", "1/2"], "at least 1"),
    ],
)
def test_a_bad_family_exits_with_two_and_names_the_cause(command, words, cause):
    outcome = CliRunner().invoke(main, [*command, *words])
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr
