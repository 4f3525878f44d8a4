"""Theorems as tools: `applies`, and the notes of `derive`."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
import sympy as sp
from click.testing import CliRunner
from known import read

import symcalib
from symcalib.audit import notes
from symcalib.cli import main
from symcalib.model.derivation import Answer
from symcalib.reading.problems import read_problem
from symcalib.terms.errors import Contradiction

QUARTER = {"gamma": "1/4"}


def theorems(*words, status=0):
    outcome = CliRunner().invoke(main, ["applies", *words, "--format", "json"], catch_exceptions=False)
    assert outcome.exit_code == status
    return {each["id"]: each for each in json.loads(outcome.stdout)["theorems"]}


def applying(found):
    return {name for name, each in found.items() if each["applies"] != "False"}


def failing(theorem):
    return {x["hypothesis"]: x["point"] for x in theorem["hypotheses"] if x["condition"] != "True"}


def noted(loss, condition, family="linear", **flags):
    """The notes for an answer that is given, not derived."""
    problem, _ = read_problem(loss, family, **flags)
    condition = read(condition)
    answer = notes.with_theorems(notes.on_consistency(Answer(problem, problem.assumptions, condition)))
    return symcalib.Result(answer, None).to_dict()


def test_only_the_negative_results_apply_to_the_hinge_loss():
    found = theorems("hinge")
    assert applying(found) == {"theorem-8", "corollary-9.1", "lemma-26"}
    assert found["theorem-8"]["conclusion"] == "False"
    assert failing(found["theorem-13"])["φ is bounded"] == {"t": "-oo"}
    assert found["theorem-10.1"]["elsewhere"] == "the supremum-based surrogate"


def test_the_point_that_is_named_breaks_the_hypothesis():
    found = theorems("ramp", "--set", "beta=-1/2", "--set", "gamma=1/4")["theorem-13"]
    ((hypothesis, point),) = failing(found).items()
    first, second = read(point["t_1"]), read(point["t_2"])

    def even(u):
        return sum(min(1, max(0, (read("1/2") - x) / 2)) for x in (u, -u))

    assert "quasi-concave" in hypothesis and 0 <= first < second and even(first) < even(second)


def test_a_theorem_applies_under_a_condition_on_the_parameters():
    found = symcalib.applies("rho-margin", "relu", values={"rho": 2} | QUARTER).theorems
    assert found["corollary-15"].applies == read("G > 5/4")
    assert {found[name].conclusion for name in ("theorem-14", "corollary-15", "theorem-16.3")} == {
        read("G >= 2")
    }
    assert found["lemma-26"].applies is sp.false


def test_a_rho_margin_loss_is_known_by_its_values_and_not_by_its_formula():
    found = symcalib.applies("max(0, 1 - 4*t) - max(0, -4*t)", sup=True).theorems
    assert (found["theorem-17"].applies, found["theorem-17"].conclusion) == (sp.true, sp.true)
    found = symcalib.applies("min(1, max(0, 1 - t/(2*u)))", assume="u > 0", values=QUARTER).theorems
    assert found["theorem-16.1-corrected"].conclusion == found["theorem-13"].conclusion == read("u > 1/8")


def test_theorem_17_does_not_cover_the_relu_family():
    found = theorems("rho-margin", "--sup", "--family", "relu", "--set", "G=2", "--set", "gamma=1/4")
    assert list(failing(found["theorem-17"])) == ["the family is symmetric"]


def test_no_theorem_is_about_one_norm_or_the_standard_target():
    assert (
        applying(theorems("hinge", "--norm", "1"))
        == applying(theorems("hinge", "--target", "standard"))
        == set()
    )


def test_applies_refuses_what_derive_refuses_and_reports_a_timeout():
    with pytest.raises(symcalib.InputError, match="undefined"):
        symcalib.applies("1/t")
    assert theorems("ramp", "--timeout", "0.001", status=3)["theorem-13"]["applies"] is None


def test_derive_shows_theorem_13_without_loading_networkx():
    script = (
        "import sys, symcalib; notes = symcalib.derive('rho-margin', timeout=None).to_dict()['notes'];"
        "print(ascii(notes[0]), 'networkx' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "Theorem 13 applies." in output and "proved to agree" in output and output.endswith("False\n")


def test_the_closed_forms_for_relu_are_the_papers():
    note, _ = noted("rho-margin", "(rho > gamma) & (rho <= G)", "relu", assume="G > 1 + gamma")["notes"]
    upper, lower = (read(x.split(" = ")[1]) for x in note.split("Here ")[1].split(". ")[0].split(" and "))
    grid = [(sp.Rational(i, 8), sp.Rational(j, 4)) for i in range(9) for j in (1, 2, 3)]
    assert all(upper.subs({"t": t, sp.Symbol("gamma"): radius}) == min(t, radius) for t, radius in grid)
    assert lower == read("-gamma") and note.startswith("Corollary 15 applies.")


def test_a_theorem_that_contradicts_the_answer_is_a_contradiction():
    with pytest.raises(Contradiction, match="Theorem 13 applies and contradicts"):
        noted("rho-margin", "rho >= gamma")


def test_a_theorem_is_compared_only_where_it_applies():
    found = noted("ramp", "beta >= 1 - gamma", assume="beta <= 1 + gamma")
    assert found["notes"][0].startswith("Theorem 13 applies where beta >= 0.")


def test_a_large_loss_is_not_tested():
    pieces = ", ".join(f"({60 - i}, t <= {i}/60)" for i in range(60))
    assert "too large for a quick test" in noted(f"Piecewise({pieces}, (0, True))", "False")["notes"][0]


def test_the_verdict_is_reported_before_the_theorems_are_tested():
    problem, _ = read_problem("hinge", values=QUARTER)
    *_, before, last = notes.annotated(lambda: symcalib.api.derive.pipeline.answer(problem, 0))
    assert replace(before.known, notes=()) == replace(last.known, notes=())
    assert before.known.status == "not_calibrated"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({}, "By Theorem 19"),
        ({"sup": True}, "lemma-domination"),
        ({"target": "standard"}, "minimal inner risks"),
    ],
)
def test_calibration_alone_is_never_called_consistency(flags, words):
    (note,) = noted("hinge", "True", "all", **flags)["notes"]
    assert note.startswith("Calibration alone does not give consistency.") and words in note


def test_a_loss_that_is_not_calibrated_is_not_consistent():
    assert "not consistent" in noted("hinge", "False")["notes"][0]


def test_a_hypothesis_on_the_loss_fails_at_a_value_of_its_variable():
    (failed,) = (x for x in theorems("(1 - t)^2 - 1")["corollary-9.1"]["hypotheses"] if x["point"])
    assert list(failed["point"]) == ["t"] and 0 < read(failed["point"]["t"]) < 2
