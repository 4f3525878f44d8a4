"""`delta`, `psi` and `derive --uniform`: known answers, bounds, output, and what is refused."""

import json
from functools import cache
from itertools import product

import pytest
import sympy as sp
from click.testing import CliRunner
from judges import precise, value
from known import read
from known_quantities import computed, known_quantities
from pdflatex import complaints, manuscript, needs_tex

import symcalib
from symcalib.cli import main
from symcalib.crosscheck.quantities import check_quantity, check_uniformity, enclosures
from symcalib.reading.questions import read_question
from symcalib.solver.envelopes import convex_envelope
from symcalib.solver.solver import Solver
from symcalib.tactics import rule

epsilon, eta = sp.symbols("epsilon eta")
R = sp.Rational
ENTRIES = known_quantities()
STANDARD = {"family": "all", "target": "standard"}
ONE_POINT = ("rho-margin", "--norm", "3/4", "--set", "gamma=1/4", "--set", "rho=1/2", "--set", "eta=3/4")
# Between them these meet every case of the known formulas, and the boundaries of most.
GRID = {"epsilon": [R(n, 20) for n in (1, 5, 8, 10, 11, 15, 19)], "gamma": [R(1, 8), R(1, 2)]}
OTHERS = [R(-3, 2), R(-1), R(1, 4), R(1, 2), R(7, 8), R(1), R(11, 10), R(3)]


def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


@cache
def found_for(index):
    return computed(*ENTRIES[index], timeout=240)


def known(name):
    return found_for(next(i for i, (_, entry) in enumerate(ENTRIES) if entry["name"] == name))


def question(name, loss, family="linear", values=None, **setting):
    return read_question(name, loss, family, keep=None, values=values, assume=None, **setting)[0]


def agree(found, expected, assumptions):
    symbols = sorted(set().union(*(x.free_symbols for x in (found, expected, *assumptions))), key=str)
    grid = product(*(GRID.get(symbol.name, OTHERS) for symbol in symbols))
    points = (dict(zip(symbols, map(precise.convert, numbers), strict=True)) for numbers in grid)
    pairs = [(value(found, x), value(expected, x)) for x in points if all(value(a, x) for a in assumptions)]
    return bool(pairs) and all(a == b or abs(a - b) < 1e-40 for a, b in pairs)


@pytest.mark.parametrize("index", range(len(ENTRIES)), ids=[entry["name"] for _, entry in ENTRIES])
def test_each_known_quantity_is_derived_exactly(index):
    kind, entry = ENTRIES[index]
    key, found = "condition" if kind == "claim" else kind, found_for(index).to_dict()
    assert found[key] is not None, found["reason"]
    assert agree(read(found[key]), read(entry[key]), list(map(read, found["assumptions"])))
    assert found["checks"]["symbolic"]["passed"] and found["checks"]["random"]["points"] > 0


def test_psi_of_the_logistic_loss_has_a_value_at_1():
    assert known("logistic").psi.subs(epsilon, 1) == sp.log(2)


def test_the_minimal_inner_risks_of_the_hinge_loss_are_given():
    found = known("hinge, inputs of norm 1")
    for probability in (0, R(1, 5), R(1, 2), R(7, 8), 1):
        assert found.target_risk.subs(eta, probability) == min(probability, 1 - probability)
        assert found.surrogate_risk.subs(eta, probability) == 2 * min(probability, 1 - probability)


def test_delta_with_eta_kept_is_the_logistic_loss_at_0_less_the_entropy():
    found = symcalib.delta("logistic", keep="eta", **STANDARD).delta
    excess = sp.log(2) + R(1, 5) * sp.log(R(1, 5)) + R(4, 5) * sp.log(R(4, 5))
    for probability in (R(1, 5), R(4, 5)):
        assert abs(found.subs({eta: probability, epsilon: R(3, 5)}) - excess).evalf(50) < 1e-40
        assert found.subs({eta: probability, epsilon: R(61, 100)}) is sp.oo


def test_delta_is_infinite_where_no_hypothesis_is_robust_and_beyond_1():
    assert symcalib.delta("hinge", norm="1/4", values={"gamma": "1/4"}).delta is sp.oo
    assert symcalib.delta("hinge", values={"epsilon": 2}).delta is sp.oo


def test_psi_at_one_epsilon_is_the_envelope_there_and_not_delta():
    found = symcalib.psi("ramp", norm=1, values={"beta": 1, "gamma": "1/4", "epsilon": "1/4"})
    assert (found.psi, found.delta.subs(epsilon, R(1, 4))) == (R(3, 32), R(1, 8))


def test_the_answer_is_in_the_symbols_of_the_caller():
    t, rho = sp.Symbol("t", real=True), sp.Symbol("rho", positive=True)
    found = symcalib.psi(sp.Max(0, rho - t), **STANDARD)
    assert found.psi == rho * epsilon
    with pytest.raises(TypeError):
        bool(found)


@pytest.mark.parametrize(
    ("function", "envelope"),
    [
        ("sqrt(epsilon)", "epsilon"),
        ("exp(epsilon) - 1", "exp(epsilon) - 1"),
        ("log(1 + epsilon)", "epsilon*log(2)"),
        ("exp(2*epsilon)", "Piecewise((2*E*epsilon, epsilon <= 1/2), (exp(2*epsilon), True))"),
        ("1/4 + epsilon**2", "Piecewise((epsilon, epsilon <= 1/2), (1/4 + epsilon**2, True))"),
    ],
)
def test_the_envelope_follows_chords_and_tangents_from_the_origin(function, envelope):
    assert agree(convex_envelope(read(function), epsilon, sp.true, Solver()), read(envelope), [])


@pytest.mark.parametrize(
    ("loss", "options", "condition"),
    [
        ("rho-margin", {"norm": 1}, "rho > gamma"),
        ("rho-margin", {"family": "relu", "assume": "G > 1 + gamma"}, "(rho > gamma) & (rho <= G)"),
        ("rho-margin", {"family": "all", "sup": True}, "True"),
        ("rho-margin", {"sup": True}, "False"),
        ("zero-one", {"sup": True}, "True"),
        ("hinge", {"target": "standard"}, "False"),
    ],
)
def test_uniform_calibration_has_its_exact_condition(loss, options, condition):
    found = symcalib.derive(loss, uniform=True, **options)
    assert agree(found.condition, read(condition), found.assumptions)
    assert (found.witness is None) == (condition == "True")


def test_the_rho_margin_loss_is_calibrated_and_not_uniformly():
    words = ("derive", "rho-margin", "--set", "rho=1/2", "--set", "gamma=1/4")
    assert run(*words).stdout.startswith("Calibrated\n")
    assert run(*words, "--uniform").stdout.startswith("Not uniformly calibrated\n")
    found = json.loads(run(*words, "--uniform", "--format", "json").stdout)
    assert (found["uniform"], found["status"], found["condition"]) == (True, "not_calibrated", "False")
    witness = found["witness"]
    assert (witness["limit"], witness["t"], witness["eta"], witness["lower"]) == (True, "1/4", "1", "0")


@pytest.mark.parametrize(
    ("asked", "truth"),
    [
        (("psi", "squared", "all", None, {"target": "standard"}), "epsilon**2"),
        (("delta", "hinge", "linear", {"gamma": "1/4"}, {"norm": 1}), "3*Max(0, 2*epsilon - 1)/4"),
        (("psi", "ramp", "linear", {"gamma": "1/4", "beta": 1}, {"norm": 1}), "3*epsilon/8"),
        (("delta", "rho-margin", "linear", {"gamma": "1/4", "rho": "1/2"}, {}), "0"),
    ],
)
def test_bounds_are_narrow_and_enclose_the_known_function(asked, truth):
    for bounds in enclosures(question(*asked[:4], **asked[4]), [R(1, 3), R(7, 10)]):
        assert (
            bounds.lower
            <= read(truth).subs(epsilon, bounds.epsilon)
            <= bounds.upper
            < bounds.lower + R(1, 500)
        )


@cache
def bounded():
    return symcalib.delta("logistic", "relu", values={"G": 2, "gamma": "1/4", "epsilon": "7/10"})


def test_without_a_closed_form_there_are_bounds_that_are_labelled_so():
    def risk(u):
        return R(7, 10) * sp.log(1 + sp.exp(-u)) + R(3, 10) * sp.log(1 + sp.exp(u))

    found = bounded().to_dict()
    assert (found["status"], found["delta"]) == ("bounded", None) and str(bounded()).startswith("Only bounds")
    # The straddler at the radius, against the minimiser log(7/3).
    (bounds,) = found["bounds"]
    assert 0 < read(bounds["lower"]) <= risk(R(1, 4)) - risk(sp.log(R(7, 3))) <= read(bounds["upper"])


def test_without_a_closed_form_or_numbers_the_status_is_3():
    outcome = run("delta", "logistic", "--family", "relu", "--set", "G=2")
    assert outcome.exit_code == 3 and "fix gamma to get bounds" in outcome.stdout.splitlines()[0]


@pytest.mark.parametrize("wrong", ["0", "Max(0, 2*epsilon - 1)", "(1 - gamma)*epsilon", "oo"])
def test_the_random_check_refutes_a_wrong_delta(wrong):
    asked = question("delta", "hinge", norm=1)
    assert not check_quantity(asked, asked.problem.assumptions, read(wrong), 0).passed


def test_the_random_check_tells_delta_from_its_envelope():
    asked = question("psi", "ramp", norm=1, values={"beta": 1, "gamma": "1/4"})
    assert not check_quantity(asked, (), read("Min(epsilon/2, 3*Max(epsilon, 1/2)/8)"), 0).passed


def test_the_random_check_refutes_wrong_claims_about_uniformity():
    values = {"rho": "1/2", "gamma": "1/4"}
    assert not check_uniformity(question("psi", "hinge").problem, sp.true, sp.false, 0).passed
    uniform = question("psi", "rho-margin", "relu", values | {"G": 2}).problem
    assert not check_uniformity(uniform, sp.false, sp.true, 0).passed


def test_a_broken_rule_gives_no_formula(monkeypatch):
    honest = rule.closed_form
    monkeypatch.setattr(rule, "closed_form", lambda *arguments: 2 * honest(*arguments))
    found = symcalib.delta("hinge", values={"gamma": "1/4"}, norm=1, timeout=None)
    assert (found.status, found.delta, found.internal_error) == ("undecided", None, True)
    assert "check failed" in found.reason


def test_the_command_prints_delta_first_and_the_same_every_time():
    first = run("delta", *ONE_POINT)
    assert (first.exit_code, first.stdout.splitlines()[0]) == (0, "δ(ε) = {3/8 if ε ≤ 3/4; ∞ otherwise}")
    assert run("delta", *ONE_POINT).stdout == first.stdout


def test_psi_states_the_risk_bound_with_its_gaps():
    found = known("hinge")
    assert "gap_target) ≤ R_surrogate(f)" in str(found) and "gap_surrogate" in found.to_dict()["risk_bound"]
    assert "lemma-risk-bound" in found.steps[-1].uses


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("delta", "--set", "epsilon=0"), "epsilon must be positive"),
        (("psi", "--set", "epsilon=3/2"), "epsilon must lie in (0, 1]"),
        (("delta", "--set", "eta=-1/2"), "eta must lie in [0, 1]"),
        (("delta", "--set", "eta=gamma"), "must be a number"),
        (("psi", "--set", "eta=1"), "eta cannot be fixed"),
        (("delta", "--norm", "2"), "the norm must lie in [0, 1]"),
        (("delta", "--set", "t=1"), "fix it with --norm"),
        (("delta", "--keep", "gamma"), "--keep takes eta or t"),
        (("delta", "--keep", "t", "--norm", "1"), "t is fixed at 1"),
        (("delta", "--assume", "eta > epsilon"), "add --keep eta"),
        (("delta", "--assume", "epsilon > 2"), "contradict"),
        (("psi", "--plot", "graph.bmp"), ".png, .svg or .pdf"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(words, cause):
    outcome = run(words[0], "hinge", *words[1:])
    assert (outcome.exit_code, outcome.stdout) == (2, "") and cause in outcome.stderr


def test_the_plot_shows_the_function_and_overwrites_nothing(tmp_path):
    found, file = known("rho-margin at one point"), tmp_path / "delta.svg"
    x, y = found.plot(file).axes[0].lines[0].get_data()
    assert set(y[x < 0.74]) == {3 / 8} and "<svg" in file.read_text("utf-8")
    assert "exists" in run("delta", *ONE_POINT, "--plot", str(file)).stderr
    with pytest.raises(symcalib.InputError, match="fix gamma"):
        known("hinge, inputs of norm 1").plot()


@needs_tex
def test_the_latex_compiles_with_no_line_in_the_margin(tmp_path):
    names = ["rho-margin at one point", "shifted ramp, inputs of norm 1", "logistic", "sup rho-margin"]
    fragments = {name: known(name).latex() for name in names}
    fragments["uniform"] = symcalib.derive("rho-margin", uniform=True).latex()
    fragments["bounds"] = bounded().latex()
    assert complaints(manuscript(fragments), tmp_path) == []
