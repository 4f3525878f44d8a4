"""What is printed and drawn for written losses and targets, and for restricted η and norms."""

import csv
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import sympy as sp
from pdflatex import complaints, manuscript, needs_tex

import symcalib
from symcalib.api.check import Claims, checked
from symcalib.api.derive import Result
from symcalib.model.derivation import Answer
from symcalib.model.errors import InputError
from symcalib.model.evidence import Witness
from symcalib.reading.claims import claims_in
from symcalib.reading.problems import read_problem
from symcalib.report.costs import witness_costs

PROBLEMS = {
    "noise": {"loss": "(1 - t)**2", "assume": "massart", "values": {"gamma": "1/2"}},
    "mix": {"loss": "hinge(t) + sup(hinge)", "family": "all", "assume": "massart(1/4)"},
    "costs": {
        "loss": "by_label(a, 1)*hinge(t)",
        "family": "all",
        "target": "cost-sensitive",
        "assume": "a > 0",
    },
}
CLAIMS = """
[[claim]]
loss = "(1 - t)**2"
assume = "massart(1/2)"
condition = "True"

[[claim]]
loss = "by_label(3, 1)*hinge(t)"
family = "all"
target = "cost-sensitive(1/4)"
condition = "True"
"""


@cache
def derived(name):
    return symcalib.derive(**PROBLEMS[name], timeout=None)


@cache
def section():
    return Claims(tuple(checked(claims_in(CLAIMS, "claims"), None, 0)), ())


def stated(loss, condition=None, **flags):
    """A result without a derivation."""
    problem, own = read_problem(loss, **flags)
    return Result(Answer(problem, problem.assumptions, condition, None if condition else "not tried"), own)


def words(text):
    return " ".join(str(text).split())


def curves(figure):
    return {line.get_label(): line.get_xydata().T for line in figure.axes[0].lines}


def test_the_problem_is_stated_in_full():
    text = words(derived("mix"))
    assert "max(0, 1 − t) + sup(max(0, 1 − t′))" in text
    assert "t′ = y·f(x′)" in text
    assert "attain their extremes" in text
    assert "with |η − 1/2| ≥ 1/4" in text
    assert "Theorem 19" not in text + words(derived("noise"))


def test_a_proposition_carries_its_restrictions():
    proposition = words(derived("noise").latex()).partition(r"\end{proposition}")[0]
    assert r"\eta - \frac{1}{2}\right\rvert \ge \beta" in proposition
    assert r"at the allowed $x$ and $\eta$" in proposition


def test_an_export_defines_only_what_applies():
    source = derived("costs").latex()
    assert r"\ell_{\mathrm{target}}(f, x, y) =" in source
    assert "0/1" not in source
    assert "straddl" not in source


def test_json_has_the_setting():
    mix, costs = derived("mix").to_dict(), derived("costs").to_dict()
    assert (mix["sup"], mix["target"]) == (False, "adversarial")
    assert mix["restrictions"] == ["Abs(eta - 1/2) >= 1/4"]
    assert "sup(Max(0, 1 - t))" in mix["loss"]
    assert "by_label" in costs["target"]
    assert costs["restrictions"] == []


def test_a_witness_gives_its_costs():
    found, c = derived("costs").witness, sp.Symbol("c")
    plus, minus = (0, found.parameters[c]) if found.value >= 0 else (1 - found.parameters[c], 0)
    assert f"charges it {plus} for y = +1 and {minus} for y = −1" in words(derived("costs"))


@pytest.mark.parametrize(
    ("target", "triple", "costs"),
    [
        ("adversarial-reject(1/4, 1/2)", "-1/2, 0, 1", "1/4, 1"),
        ("reject(1/4, 1/2)", "1/2 + 1/n, 1/2 + 1/n, 1/2 + 1/n", "0, 1"),
        ("reject(1/4, 1/2)", "-n, -n, -n", "1, 0"),
        ("reject(1/4, 1/2)", "log(3/2), log(3/2), log(3/2)", "1/4, 1/4"),
        ("sup(Piecewise((1, t < 0), (3, t < 1), (0, True)))", "-1, 2, 2", "3, 3"),
        ("sup(Piecewise((1, t < 0), (3, t < 1), (0, True)))", "1, 2, 2", "0, 1"),
    ],
)
def test_costs_are_read_off_the_target(target, triple, costs):
    triple = sp.sympify(triple)
    found = Witness({}, sp.S.One, sp.S.One, *triple, sp.S.Zero)
    found = replace(found, sequence=triple) if sp.Tuple(*triple).free_symbols else found
    expression = read_problem("hinge", target=target)[0].setting.target.expression
    assert witness_costs(expression, found) == sp.sympify(costs)


@pytest.mark.parametrize(
    "flags",
    [
        *PROBLEMS.values(),
        {"loss": "trades(logistic)", "assume": ["t >= r", "r > 0", "no-noise"]},
        {"loss": "by_label(2, 1)*hinge(t)", "sup": True, "norm": "1/2", "assume": "eta >= t"},
        {"loss": "hinge", "target": "adversarial-reject", "values": {"c": "1/4"}},
    ],
)
def test_a_claim_reads_back(flags):
    problem = read_problem(**flags)[0]
    (claim,) = claims_in(stated(condition=sp.true, **flags).claim(), "claim")
    assert (claim.problem.loss, claim.problem.setting) == (problem.loss, problem.setting)
    assert set(claim.problem.assumptions) == set(problem.assumptions)


def test_remedies_suit_the_setting():
    on_networks = symcalib.derive("trades(hinge)", "nn", timeout=None)
    assert "--set" not in words(on_networks)
    assert "--family linear" in on_networks.reason
    remedies = words(stated("trades(hinge, 1)", assume="t <= 1/2", values={"gamma": "1/4"}).remedies)
    assert "--norm 1" not in remedies
    assert "polynomial pieces" not in remedies


def test_smtlib_and_the_graph_take_the_setting():
    assert "; Allowed: Abs(eta - 1/2) >= 1/4" in derived("mix").smtlib()
    assert "lemma-cell-criterion" in symcalib.graph(derived("mix")).rests_on("derivation")


def test_the_risk_bound_has_its_assumptions():
    found = symcalib.psi("hinge", "all", target="standard", assume="massart(1/4)", timeout=None)
    assert "almost surely, |η − 1/2| ≥ 1/4" in words(found)
    assert "almost surely" in words(found.latex())


def test_each_claim_of_a_section_states_its_own_setting():
    source = words(section().latex())
    first, second = (x.partition(r"\end{proposition}")[0] for x in source.split(r"\begin{proposition}")[1:])
    assert ("Allow only" in first, "Let the target be" in first) == (True, False)
    assert ("Allow only" in second, "Let the target be" in second) == (False, True)
    assert source.count("Calibration (AMMZ") == 1


def test_a_table_states_the_setting():
    table = symcalib.table("trades(hinge)", "nn", assume="t >= 1/2", timeout=None, jobs=1)
    assert "‖x‖ ≥ 1/2" in table.markdown()
    assert r"\sup_{x'}" in table.latex()
    (row,) = csv.DictReader(table.csv().splitlines())
    assert row["restrictions"] == "t >= 1/2"


@needs_tex
def test_the_exports_compile(tmp_path):
    fragments = {name: derived(name).latex() for name in PROBLEMS} | {"section": section().latex()}
    assert complaints(manuscript(fragments), tmp_path) == []


def test_a_written_loss_is_drawn_for_each_label_and_ball():
    figure = stated("by_label(2, 1)*sup(hinge)", values={"gamma": "1/2"}).plot()
    margin, ball = curves(figure)["loss, y = +1, ball of margins t ± γ"]
    assert np.allclose(ball, 2 * np.maximum(0, 1.5 - margin))
    margin, constant = curves(figure)["loss, y = −1, f constant"]
    assert np.allclose(constant, np.maximum(0, 1 - margin))


def test_the_risk_is_drawn_where_it_is_allowed():
    # At η = 1/3 the risk is 1 + f(x)/3, and the hypotheses with f(x) ≥ −γ are bad.
    result = stated("hinge", assume=["eta = 1/3", "t <= 1/2"], values={"gamma": "1/4"})
    figure = result.plot(kind="risk")
    assert "‖x‖ = 1/2, η = 1/3" in figure.axes[0].get_title()
    assert curves(figure)["minimal inner risk"][1][0] == pytest.approx(5 / 6)
    assert curves(figure)["infimum over the bad"][1][0] == pytest.approx(11 / 12, abs=1e-4)
    for values in ({"eta": "1/2"}, {"t": "3/4"}):
        with pytest.raises(InputError, match="is not allowed"):
            result.plot(kind="risk", values=values)


def test_a_region_shows_the_curve_of_an_equation():
    # The loss changes side at η = 1/(1 + a), and the target at c.
    ((a, c),) = curves(derived("costs").plot(kind="region")).values()
    assert np.ptp(c) > 0.5
    assert np.allclose(c, 1 / (1 + a))
