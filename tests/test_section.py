"""A user's claims as a section of a paper, and as nodes of the graph."""

import json
import re
from dataclasses import replace
from functools import cache

import pytest
import sympy as sp
from click.testing import CliRunner
from known import derived, known_claims
from pdflatex import manuscript, needs_tex, typeset

import symcalib
from symcalib.cli import main
from symcalib.reading.claims import claims_in

CLAIMS = """
[[claim]]
id = "prop:main"
name = '100% \\input{x} & [more]'
uses = ["ρ margin_1", "Theorem 13", "lemma-even-part", "misprint", "theorem-16.1"]
loss = "min(c, max(0, 1 - t))"
sup = true
assume = "0 < c < 2"
set = { gamma = 0.5 }
condition = "2*c >= 2"

[[claim]]
id = "ρ margin_1"
loss = "rho-margin"
condition = "rho > gamma"

[[claim]]
id = "misprint"
uses = "theorem-16.1"
loss = "rho-margin"
condition = "rho > 1"

[[claim]]
name = 'a "b" <i>'
loss = "hinge"
family = "all"
target = "standard"
condition = true

[[bounds]]
id = "shift"
family = "relu"
p = "inf"
lower = "max(0, s - gamma) + b"
upper = "max(b, s + gamma + b)"
"""
HINGE = '[[claim]]\nloss = "hinge"\ncondition = false\n'


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "claims.toml"
    path.write_text(CLAIMS, "utf-8")
    return symcalib.check(path)


@pytest.fixture
def run(tmp_path):
    def run(content, *words):
        (path := tmp_path / "claims.toml").write_text(content, "utf-8")
        return CliRunner().invoke(main, [*words, str(path)], catch_exceptions=False)

    return run


def propositions(source):
    found = re.findall(r"\\begin\{proposition\}(.*?)\\end\{proposition\}\s*(.*?\\end\{proof\})", source, re.S)
    return [tuple(" ".join(part.split()) for part in each) for each in found]


@cache
def psi():
    return symcalib.psi("hinge", "all", target="standard")


def test_each_proved_claim_is_a_proposition_with_its_proof_after_those_that_it_uses(checked):
    found = propositions(checked.latex())
    labels = [re.findall(r"\\label\{(.*?)\}", stated) for stated, _ in found]
    assert labels == [["shift"], ["ρ margin_1"], ["prop:main"], []]
    assert all(proof.startswith(r"\begin{proof}") for _, proof in found)
    assert r"[{100\% \textbackslash{}input\{x\} \& [more]}]" in found[2][0]


def test_a_proposition_names_what_departs_from_the_setting(checked):
    bounds, plain, main, standard = (stated for stated, _ in propositions(checked.latex()))
    assert r"\mathcal{H}_{\mathrm{relu}}" in bounds and r"\ell_{\infty}" in bounds
    assert r"margin-based loss is $\mathcal{H}_{\mathrm{linear}}$-calibrated if and only if" in plain
    assert all(words in main for words in ("supremum-based", r"\gamma = \frac{1}{2}", "0 < c < 2"))
    assert r"\mathcal{H}_{\mathrm{all}}$-calibrated with respect to the standard 0/1 loss." in standard


def test_a_proof_owns_up_to_the_step_from_the_derived_form_to_the_claimed_one(checked):
    bounds, plain, (stated, proof), _ = propositions(checked.latex())
    assert r"2 c \ge 2" in stated
    assert r"equivalent to $c \ge 1$; only the solver checked this" in proof
    assert "equal the claimed formulas" in bounds[1] and "solver" not in plain[1]


def test_the_setting_and_each_lemma_are_given_once(checked):
    source = " ".join(checked.latex().split())
    for words in ("We follow Awasthi", r"\emph{inner risk}", "A witness is an input", r"\section{"):
        assert source.count(words) == 1, words
    lemmas = re.findall(r"\\begin\{lemma\}\[\{(.*?)\}\]", source)
    assert len(lemmas) == len(set(lemmas)) and {"line falls", "even part"} <= set(lemmas)


def test_uses_are_cited_unless_they_are_false(checked):
    source = " ".join(checked.latex().split())
    cited = r"Proposition~\ref{ρ margin_1}, Theorem~13 of AMMZ and Lemma~\ref{symcalib:lemma-even-part}."
    assert f"builds on {cited}" in source
    assert "does without Theorem~16(1) of AMMZ, which is false" in source
    assert "does without the false claim (misprint)" in source
    assert "It uses what is false: misprint, theorem-16.1." in str(checked)


def test_a_false_claim_is_no_proposition_and_its_counterexample_is_given(checked):
    finding = " ".join(checked.latex().partition("False claim (misprint)")[2].split(r"\medbreak")[0].split())
    assert r"yet the claimed condition fails. The derived condition is $\rho > \gamma$." in finding
    assert r"\label{misprint}" not in checked.latex() and r"\begin{pro" not in finding


def test_an_undecided_claim_states_only_what_was_proved(checked):
    claim = checked.claims[1]
    answer = replace(claim.answer, condition=None, sufficient=sp.Symbol("rho") > 1)
    claim = replace(claim, holds=None, derived=None, reason="out of time", answer=answer)
    source = replace(checked, _claims=(claim,), _bounds=()).latex()
    assert "Undecided claim" in source and r"It is calibrated if $\rho > 1$." in source
    assert r"\begin{pro" not in source and "derived with" not in source


@pytest.mark.parametrize(
    ("condition", "flags", "status"),
    [("false", [], 0), ("true", [], 1), ("false", ["--timeout", "0.001"], 3)],
)
def test_latex_keeps_the_exit_status(run, condition, flags, status):
    outcome = run(HINGE.replace("false", condition), "check", "--format", "latex", "--standalone", *flags)
    assert (outcome.exit_code, r"\begin{proposition}" in outcome.stdout) == (status, status == 0)
    assert outcome.stdout.startswith(r"\documentclass")


def test_a_quantity_is_a_theorem_with_a_proof_that_keeps_its_marks():
    stated, proof = re.split(r"\\end\{theorem\}\s*\\begin\{proof\}", " ".join(psi().latex().split()))
    assert r"\[ \psi(\epsilon) = \epsilon. \]" in stated.partition(r"\begin{theorem}")[2]
    assert "only the solver checked" in proof.partition(r"\end{proof}")[0]
    assert r"\begin{theorem}" not in symcalib.psi("hinge", timeout=0.001).latex()


@needs_tex
@pytest.mark.parametrize(
    "preamble", ["", r"\usepackage{hyperref}\newtheorem{theorem}{Theorem}\newtheorem{lemma}[theorem]{Lemma}"]
)
def test_exports_share_a_document_even_with_themselves(checked, tmp_path, preamble):
    section, theorem = checked.latex(), psi().latex()
    # Within the second copy, a reference must lead to that copy's own proposition.
    probe = r"\typeout{cited: \csname r@prop:main\symcalibstars{prop:main}{}\endcsname}"
    again = section.replace(r"\par\endgroup", rf"\ref{{prop:main}}{probe}\par\endgroup")
    fragments = {
        "psi": theorem,
        "first": section,
        "second": again,
        "psi again": theorem,
        "own": r"\ref{shift}",
    }
    (tmp_path / "page.tex").write_text(manuscript(fragments, preamble), "utf-8")
    assert typeset(tmp_path) == []
    assert "cited: {7}" in (tmp_path / "page.log").read_text("latin-1")
    labels = re.findall(r"newlabel\{(symcalib:.*?)\}", (tmp_path / "page.aux").read_text("utf-8"))
    assert sorted(labels) == sorted(set(re.findall(r"label\{(symcalib:.*?)\}", section + theorem)))


@needs_tex
def test_a_standalone_section_compiles_and_a_clash_would_be_noticed(checked, tmp_path):
    source = checked.latex(standalone=True)
    (tmp_path / "page.tex").write_text(source.replace(r"\label{prop:main}", r"\label{shift}"), "utf-8")
    assert typeset(tmp_path) == ["LaTeX Warning: Label `shift' multiply defined."]


def test_the_graph_has_each_claim_with_its_status_and_the_false_steps_that_it_uses(checked):
    nodes = {x["id"]: x for x in symcalib.graph(claims=checked).to_dict()["nodes"]}
    statuses = {id: x["status"] for id, x in nodes.items() if x["kind"] == "claim"}
    proved = dict.fromkeys(["prop:main", "ρ margin_1", "claim-1", "shift"], "proved")
    assert statuses == proved | {"misprint": "refuted"}
    main = nodes["prop:main"]
    assert list(main["uses"]) == ["ρ margin_1", "theorem-13", "lemma-even-part", "misprint", "theorem-16.1"]
    assert {"misprint", "theorem-16.1"} <= set(main["through"]) and main["repaired"]
    assert nodes["misprint"]["repaired"] is False and nodes["shift [rule]"]["kind"] == "rule"


def test_every_format_of_the_graph_shows_the_claims(checked):
    graph = symcalib.graph("misprint", claims=checked)
    assert graph.dependents("misprint") == ["prop:main"] and "lemma-24.3" in graph.rests_on("prop:main")
    assert "misprint (refuted) ← theorem-16.1" in str(graph) and ": proved in another way" in str(graph)
    assert '"prop:main" -> "misprint"' in graph.dot() and 'label="misprint (refuted)"' in graph.dot()
    keys = {id: key for key, id in re.findall(r'(\w+)\("(\S+) \(\w+\)"\)', graph.mermaid())}
    assert f"{keys['prop:main']} --> {keys['misprint']}\n" in graph.mermaid()
    assert {"prop:main", "misprint"} <= {each.get_text() for each in graph.plot().axes[0].texts}
    whole = symcalib.graph(claims=checked)
    assert "<i>" not in whole.dot() + whole.mermaid()


def test_the_command_checks_the_claims_for_the_graph(run):
    outcome = run(
        f'{HINGE}id = "Mine"', "graph", "Mine", "--format", "json", "--timeout", "0.001", "--claims"
    )
    (node,) = json.loads(outcome.stdout)["nodes"]
    assert (outcome.exit_code, node["id"], node["status"]) == (0, "Mine", "undecided")


@pytest.mark.parametrize("command", [["check"], ["graph", "--claims"]])
@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        (['id = "first"', 'uses = "frist"'], "unknown id 'frist', which no claim or statement has; did you"),
        (['uses = "even-part"'], "did you mean 'lemma-even-part'?"),
        (['id = "a"', 'id = "a"'], "the id 'a' is taken already"),
        (['id = "theorem-13"'], "names the statement theorem-13"),
        (['id = "Theorem 16"'], "names the statement theorem-16.1"),
        (['id = "a"\nuses = "a"'], "cycle: a → a"),
        (['id = "a"\nuses = "b"', 'id = "b"\nuses = ["13", "a"]'], "cycle: a → b → a"),
        (["uses = true"], "uses must be text"),
        *(
            ([f"id = '{id}'"], "cannot be a LaTeX label")
            for id in ("", "a}b", 'a"b', "<b>", r"\x", "5%", "a  b")
        ),
    ],
)
def test_a_bad_id_is_refused_with_its_cause(run, command, tables, cause):
    outcome = run("\n".join(HINGE + keys for keys in tables), *command)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr and "claims.toml" in outcome.stderr


@pytest.mark.parametrize("claim", known_claims(), ids=lambda x: x["name"])
def test_a_result_is_written_as_a_claim_about_the_same_problem(claim):
    result = derived(claim)
    (read,) = claims_in(result.claim("mine", name='a "b" \\', uses="13"), "file")
    assert (read.id, read.name, read.uses) == ("mine", 'a "b" \\', ("13",))
    problem = result._answer.problem
    assert replace(read.problem, values=(), assumptions=()) == replace(problem, values=(), assumptions=())
    assert sp.And(*read.problem.assumptions) == sp.And(*problem.assumptions)


def test_a_claim_of_a_rearranged_condition_needs_no_step_by_the_solver(tmp_path):
    result = symcalib.derive("min(1, max(0, 1 - k*t))", assume="k > 0")
    (path := tmp_path / "claims.toml").write_text(result.claim(), "utf-8")
    ((stated, proof),) = propositions(symcalib.check(path).latex())
    assert r"k < \frac{1}{\gamma}" in stated
    assert "Rearranged" in proof and "solver" not in proof


def test_an_undecided_result_makes_no_claim():
    with pytest.raises(symcalib.InputError, match="no condition to claim"):
        symcalib.derive("hinge", timeout=0.001).claim()
