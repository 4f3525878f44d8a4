"""The audit: one test for each statement, and evidence that the checks can fail."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
import sympy as sp
from click.testing import CliRunner
from known import read
from pdflatex import complaints, manuscript, needs_tex

import symcalib
from symcalib.api.paper import Audit
from symcalib.audit import library, record
from symcalib.audit.arbitrary import follows
from symcalib.audit.checking import checked
from symcalib.cli import main
from symcalib.model.audit import Entry
from symcalib.model.statement import Calibration, Consistency, Fact, Outcome
from symcalib.model.symbols import eta, gamma
from symcalib.model.vocabulary import C, phi, rho
from symcalib.terms import between, compare, negation, rewrite
from symcalib.testing import statement_tests
from symcalib.theorems import hypotheses

DECLARED = library.statements()
FALSE = ["theorem-16.1", "theorem-22", "lemma-24.1", "lemma-24.3"]
TRUE = [name for name, each in DECLARED.items() if each.checks and name not in FALSE]
u, v = sp.symbols("u v")

test_each_statement_comes_out_as_recorded = statement_tests(timeout=None)

_derived_once = cache(record.derivation)


@pytest.fixture(autouse=True)
def _share_derivations(monkeypatch):
    """A changed conclusion is compared with the same derivations as the true one."""
    monkeypatch.setattr(record, "derivation", _derived_once)


def run(*words):
    return CliRunner().invoke(main, ["paper", *words], catch_exceptions=False)


def entry(name):
    outcome = run(name, "--format", "json")
    assert outcome.exit_code == 0
    (found,) = json.loads(outcome.stdout)["statements"]
    return found


def changed(name, **fields):
    return replace(DECLARED[name], claim=replace(DECLARED[name].claim, **fields))


def verdict(statement):
    return checked(statement, seed=0).verdict


def test_all_28_numbers_are_declared_with_their_parts():
    parts = {9: 4, 10: 2, 12: 2, 16: 3, 18: 3, 21: 3, 24: 9}
    expected = [
        f"{n}.{i}" if n in parts else str(n) for n in range(1, 29) for i in range(1, parts.get(n, 1) + 1)
    ]
    assert [found[1] for name in DECLARED if (found := re.fullmatch(r"\w+-([\d.]+)", name))] == expected


def test_exactly_four_statements_are_recorded_as_false_and_their_corrections_as_proved():
    assert [name for name, each in DECLARED.items() if each.recorded[0] == "refuted"] == FALSE
    assert {DECLARED[DECLARED[name].correction].recorded for name in FALSE} == {("holds", "proved")}


def test_the_general_results_are_recorded_as_proved():
    names = [
        "8",
        "11",
        "16.3",
        "18",
        "23",
        "25",
        "27",
        "24.2",
        "24.4",
        "24.5",
        "24.6",
        "24.7",
        "24.8",
        "24.9",
    ]
    found = {DECLARED[part].recorded for name in names for part in library.matching(name, DECLARED)}
    assert found == {("holds", "proved")}


def test_each_lemma_of_the_project_has_its_proof_in_the_manual():
    pages = (Path(__file__).parent.parent / "docs").glob("*.md")
    headings = {
        x for page in pages for x in re.findall(r"^#+ (lemma-[a-z-]+)$", page.read_text("utf-8"), re.M)
    }
    assert headings == {name for name in DECLARED if re.fullmatch(r"lemma-[a-z-]+", name)}


@pytest.mark.parametrize("name", TRUE)
def test_the_opposite_conclusion_does_not_hold(name):
    claim = DECLARED[name].claim
    if isinstance(claim, Calibration):
        assert verdict(changed(name, iff=negation(claim.iff))) == "refuted"
    elif isinstance(claim, Consistency):
        assert verdict(changed(name, consistent=False)) != "holds"
    else:
        for fact in claim.facts:
            assert verdict(changed(name, facts=(Fact(fact.where, negation(fact.holds)),))) != "holds"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("theorem-13", ">", ">="), ("corollary-15", "==", ">="), ("theorem-16.3", "<=", "<")],
)
def test_one_changed_relation_is_refuted(name, old, new):
    def swap(node):
        return compare(node.lhs, new, node.rhs) if node.is_Relational and node.rel_op == old else node

    iff = DECLARED[name].claim.iff
    iff = iff.func(*iff.args[:2], swap(iff.body)) if name == "theorem-13" else rewrite(iff, swap)
    assert verdict(changed(name, iff=iff)) == "refuted"


@pytest.mark.parametrize("name", FALSE)
def test_a_refuted_statement_holds_with_the_claim_of_its_correction(name):
    correction = DECLARED[DECLARED[name].correction]
    mended = replace(DECLARED[name], claim=correction.claim, checks=correction.checks)
    assert verdict(replace(mended, uses=correction.uses)) == "holds"


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("theorem-8", hypotheses.CONVEX),
        ("theorem-8", hypotheses.VANISHES_SOMEWHERE),
        ("theorem-11", hypotheses.NON_INCREASING),
        ("lemma-24.4", hypotheses.QUASI_CONCAVE_EVEN),
        ("lemma-24.8", hypotheses.LINK_LEANS_UP),
        ("lemma-27", hypotheses.BIAS_FLIPS_ALL[0]),
        ("corollary-18.1", hypotheses.RHO_MARGIN),
    ],
)
def test_a_proof_fails_without_a_hypothesis_that_it_needs(name, dropped):
    kept = tuple(each for each in DECLARED[name].claim.hypotheses if each is not dropped)
    assert verdict(changed(name, hypotheses=kept)) == "unchecked"


def test_consistency_is_not_proved_at_rho_equal_to_gamma():
    weaker = (hypotheses.RHO_MARGIN, hypotheses.given(compare(rho, ">=", gamma)))
    assert verdict(changed("theorem-21.1-corrected", hypotheses=weaker)) == "unchecked"


def test_the_proof_for_arbitrary_losses_does_not_prove_the_false_lemma():
    quasi_concave = compare(C(u, eta), ">=", sp.Min(C(-1, eta), C(0, eta), evaluate=False))
    assert not follows(Fact(between(0, eta, 1) & between(-1, u, 0), quasi_concave), hypotheses.WELL_SHAPED)
    assert follows(Fact(compare(u, "==", v), compare(phi(u), "==", phi(v))), ())


def test_an_example_that_misses_the_hypotheses_is_no_evidence():
    statement = changed("corollary-9.4", hypotheses=(hypotheses.BOUNDED,))
    assert "does not meet the hypotheses" in checked(statement, 0).reason


def test_an_equivalence_needs_instances_on_both_sides():
    (check,) = DECLARED["theorem-13"].checks
    one_sided = replace(DECLARED["theorem-13"], checks=(replace(check, named=check.named[:1], count=0),))
    assert "only one side" in checked(one_sided, 0).reason


def test_theorem_16_1_fails_between_gamma_and_one():
    found = entry("Theorem 16(1)")
    assert (found["verdict"], found["correction"]) == ("refuted", "theorem-16.1-corrected")
    assert 0 < Fraction(found["counterexample"]["gamma"]) < Fraction(found["counterexample"]["rho"]) <= 1
    assert found["statement"].endswith("if and only if ρ > 1.")


@pytest.mark.parametrize("name", ["lemma-24.1", "lemma-24.3"])
def test_the_inner_risk_of_the_counterexample_dips_between_the_ends(name):
    found = entry(name)
    loss, probability = (read(found["counterexample"][key]) for key in ("loss", "eta"))
    risks = [
        probability * loss.subs("t", x) + (1 - probability) * loss.subs("t", -x)
        for x in (-1, read("-1/2"), 0)
    ]
    assert risks == [read("9/4"), read("7/4"), 2]
    assert all(f"= {risk}" in found["findings"][-1] for risk in risks)


def test_theorem_22_fails_on_two_points():
    found = entry("22")
    assert found["verdict"] == "refuted" and "at least 2 − √2" in found["findings"][-1]
    assert {found["counterexample"][key] for key in ("w_1", "w_2")} == {"0", "1"}


def test_instances_are_counted_and_a_seed_fixes_them():
    found = entry("corollary-12.2")
    assert (found["evidence"], found["counts"]["named"], found["counts"]["random"]) == ("instances", 2, 2)
    assert found == entry("corollary-12.2")


def test_a_number_selects_every_part_and_no_correction():
    assert library.matching("16", DECLARED) == ["theorem-16.1", "theorem-16.2", "theorem-16.3"]
    assert library.matching("2", DECLARED) == ["definition-2"]


def test_an_unknown_id_is_refused_with_the_one_that_has_its_number():
    outcome = run("theorem-26")
    assert (outcome.exit_code, outcome.stdout) == (2, "") and "did you mean lemma-26?" in outcome.stderr


def test_a_check_that_runs_out_of_time_is_unchecked():
    outcome = run("theorem-14", "--timeout", "0.01", "--seed", "1")
    assert outcome.exit_code == 3 and "unchecked, not finished: out of time" in outcome.stdout


def test_the_audit_runs_beside_other_threads():
    with ThreadPoolExecutor(1) as thread:
        (found,) = thread.submit(symcalib.paper, "lemma-24.3").result().statements
    assert found.verdict == "refuted"


def test_a_statement_that_is_not_as_recorded_fails_the_command(monkeypatch):
    wrong = DECLARED | {"lemma-24.1": replace(DECLARED["lemma-24.1"], correction=None)}
    monkeypatch.setattr(library, "statements", lambda: wrong)
    outcome = run("lemma-24.1", "--timeout", "100")
    assert outcome.exit_code == 1 and "(not as recorded)" in outcome.stdout


@needs_tex
def test_every_statement_and_refutation_compiles_inside_the_margins(tmp_path):
    stated = [
        Entry(each, Outcome(*each.recorded), DECLARED.get(each.correction)) for each in DECLARED.values()
    ]
    fragments = {name: symcalib.paper(name, timeout=None).latex() for name in [*FALSE, "theorem-21.2"]}
    whole = Audit(tuple(stated), 0, False).latex()
    assert complaints(manuscript(fragments | {"all": whole}), tmp_path) == []
