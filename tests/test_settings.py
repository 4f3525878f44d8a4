"""Written settings against known answers, and the built-in settings as instances of them."""

import pickle
import random

import pytest
import sympy as sp
from click.testing import CliRunner
from judges import atoms, example_of, in_z3, is_algebraic, points_about, value
from known import arguments, known_claim, known_claims, read

import symcalib
from symcalib.cli import main
from symcalib.model.setting import ADVERSARIAL, STANDARD
from symcalib.reading.problems import read_problem
from symcalib.tactics import stages
from symcalib.tactics.engine import Derivation
from symcalib.tasks.outside import kernel_for

CLAIMS = {claim["name"]: claim for claim in known_claims("settings/*")}
t, eta = sp.symbols("t eta")


def differ(first, second, assumed):
    if is_algebraic(first, second, assumed):
        return example_of(in_z3(assumed), in_z3(first) != in_z3(second)) is not None
    points = points_about(atoms(first, second), assumed, random.Random(0), 30)
    return any(value(first, point) != value(second, point) for point in points)


@pytest.mark.parametrize("name", CLAIMS)
def test_a_known_claim_is_exact_with_both_checks_and_a_witness(name):
    claim = CLAIMS[name]
    result = symcalib.derive(claim["loss"], timeout=120, **arguments(claim))
    found, expected = result.to_dict(), read(claim["condition"])
    assert found["status"] != "undecided", found["reason"]
    assumed = sp.And(*map(read, found["assumptions"]))
    assert not differ(read(found["condition"]), expected, assumed)
    assert found["checks"]["symbolic"]["passed"] and found["checks"]["random"]["passed"]
    witness = found["witness"]
    point = {read(x): read(number) for x, number in witness["parameters"].items()}
    point |= {t: read(witness["t"]), eta: read(witness["eta"])}
    allowed = sp.And(assumed, *map(read, found["restrictions"]))
    assert allowed.subs(point) and not expected.subs(point)
    assert "Witness" in str(result) and r"\begin{proof}" in result.latex()


@pytest.mark.parametrize(("wrong", "right"), [("a*c >= 1", "Eq(a*c, 1)"), ("a >= tanh(c)", "a > tanh(c)")])
def test_the_comparison_tells_a_boundary_apart(wrong, right):
    assert differ(read(wrong), read(right), read("(a > 0) & (c > 0)"))


@pytest.mark.parametrize(
    "name", ["rho-margin, linear", "sup shifted ramp, linear", "sup rho-margin, all functions"]
)
def test_the_cells_give_the_answers_of_the_built_in_settings(name):
    claim = known_claim(name)
    problem, _ = read_problem(claim["loss"], **arguments(claim))
    derivation = Derivation.about(problem)
    derivation.advance(*stages.CELLS, *stages.INEQUALITIES, stages.SOLVE)
    proof = [move.proof for move in derivation.moves]
    assert "cell-criterion" in {step.lemma for step in proof}
    assert kernel_for(problem).replay(problem, proof, None).passed
    assert not differ(derivation.facts.condition, read(claim["condition"]), sp.And(*problem.assumptions))


@pytest.mark.parametrize("target", [ADVERSARIAL, STANDARD])
def test_the_cells_of_a_built_in_target_are_those_of_its_formula(target):
    problem, _ = read_problem("hinge", target=target.name)
    (derivation := Derivation.about(problem)).advance(*stages.CELLS[:4])
    found = {cell.costs: cell.where for cell in derivation.facts.cells}
    in_order = sp.Symbol("least value") <= sp.Symbol("greatest value")
    assert set(found) == {cell.costs for cell in target.cells}
    assert not any(differ(found[cell.costs], cell.where, in_order) for cell in target.cells)
    assert pickle.loads(pickle.dumps(target)) == target


@pytest.mark.parametrize(
    ("loss", "flags", "reason"),
    [
        ("trades(hinge)", {"family": "nn"}, "both the margin and its extremes"),
        ("hinge", {"family": "nn", "target": "adversarial-reject"}, "more than the sign"),
        ("(1 - inf(t))**2", {"family": "nn"}, "a wider ball may lower"),
        ("sup((1 - t)**2) + t**2", {"family": "all"}, "must be monotone"),
    ],
)
def test_what_no_lemma_covers_is_undecided_with_the_reason(loss, flags, reason):
    result = symcalib.derive(loss, **flags)
    assert result.status == "undecided" and reason in result.reason


def test_no_bounds_are_given_for_networks_that_no_lemma_covers():
    values = dict.fromkeys(("lamda", "Lambda", "W"), 1) | {"gamma": "1/4"}
    assert symcalib.delta("trades(hinge)", "nn", values=values).status == "undecided"


@pytest.mark.parametrize(
    ("assume", "cause"),
    [(["eta > c", "eta < c/2", "c > 0"], "no eta"), (["t > c", "c > 1"], "no norm")],
)
def test_assumptions_that_leave_nothing_to_ask_are_refused(assume, cause):
    with pytest.raises(symcalib.InputError, match=cause):
        symcalib.derive("hinge", assume=assume)


def test_parameters_that_allow_no_eta_are_vacuously_calibrated():
    found = symcalib.derive("t", assume="Abs(eta - 1/2) >= beta").condition
    assert not differ(found, read("beta > 1/2"), sp.true)


def test_a_word_of_the_language_never_executes_text():
    with pytest.raises(symcalib.InputError, match="SymPy expressions"):
        symcalib.sup("1/0")


def test_a_loss_may_use_that_the_extremes_are_in_order():
    result = symcalib.derive("hinge(t) + sqrt(sup(t) - inf(t))", assume="massart(1/4)")
    assert result.status == "calibrated"


@pytest.mark.parametrize(
    ("ask", "loss", "flags", "expected"),
    [
        # A straddler at η = ½ + β loses η for the target, and 2η − 1 for the surrogate.
        (
            symcalib.psi,
            "hinge",
            {"family": "all", "sup": True, "assume": "massart(1/4)"},
            "Max(2*epsilon/3, 2*epsilon - 1)",
        ),
        # C = 1 − (2η − 1)·s, and the best mistake has s = γ; a straddler loses ε at η = max(ε, ¾).
        (
            symcalib.delta,
            "hinge",
            {"assume": ["massart(1/4)", "t >= 1/2"], "values": {"gamma": "1/4"}},
            "(2*Max(epsilon, 3/4) - 1)/4",
        ),
        # At v = 0 the surrogate's excess is |4η − 1|, and the target's |η − ¼|, which is at most ¾.
        (
            symcalib.delta,
            "by_label(3, 1)*hinge(t)",
            {"family": "all", "target": "cost-sensitive(1/4)"},
            "Piecewise((4*epsilon, epsilon <= 3/4), (oo, True))",
        ),
    ],
)
def test_delta_and_psi_keep_to_the_setting(ask, loss, flags, expected):
    found = ask(loss, **flags).to_dict()
    formula, epsilon = read(found[ask.__name__]), sp.Symbol("epsilon")
    for level in (sp.Rational(n, 8) for n in range(1, 9)):
        assert formula.subs(epsilon, level) == read(expected).subs(epsilon, level)
    assert found["checks"]["random"]["passed"]


def test_psi_is_not_given_for_costs_that_differ_by_more_than_one():
    result = symcalib.psi("hinge", "all", target="Piecewise((2, t < 0), (0, True))")
    assert result.status != "exact" and "scale" in result.reason


@pytest.mark.parametrize(
    ("assume", "status"), [("Abs(eta - 1/2) >= 1/8", "calibrated"), ("eta != 1/2", "not_calibrated")]
)
def test_one_input_is_uniform_only_if_eta_stays_away_from_a_tie(assume, status):
    # A straddler loses about ½ for the target near η = ½, and only (2η − 1)·(1 − γ) for the hinge.
    result = symcalib.derive("hinge", norm=1, assume=assume, values={"gamma": "1/4"}, uniform=True)
    assert result.status == status


def test_a_verdict_for_fewer_parameters_than_were_allowed_says_so(tmp_path):
    # For p > 0 the risk at η = 1 is −p·(1 + v) beyond v = 1, which has no lower bound.
    loss, flags = "(1 - p)*hinge(t) - p*hinge(-t)", {"target": "standard", "assume": "0 <= p < 1/2"}
    said = "The question makes sense only where p ≤ 0."
    result = symcalib.derive(loss, "all", **flags)
    (path := tmp_path / "claims.toml").write_text(result.claim(), "utf-8")
    checked = symcalib.check(path)
    assert said in str(result).splitlines()[:3] and said in str(checked)
    assert checked.to_dict()["claims"][0]["narrowed"] == result.to_dict()["narrowed"] == ["p <= 0"]
    words = ["derive", loss, "--family", "all", "--target", "standard", "--assume", flags["assume"], "--bare"]
    assert "makes sense only where p <= 0" in CliRunner().invoke(main, words).stderr


@pytest.mark.parametrize(
    ("loss", "target", "limit"),
    [("Min(1, Max(0, -t))", "standard", 0), ("1/(1 + exp(t))", "adversarial", sp.oo)],
)
def test_a_sequence_of_bad_functions_has_finite_balls(loss, target, limit):
    # At η = 1 the first loss is nearly least just left of 0, and the second at straddlers far out.
    witness = symcalib.derive(f"by_label(2, 1)*({loss})", "all", target=target, assume="eta >= 1").witness
    lower, middle, upper = (x.subs(sp.Symbol("n"), 10**12) for x in witness.sequence)
    assert -sp.oo < lower <= middle <= upper < sp.oo and lower <= 0 and witness.value == limit
