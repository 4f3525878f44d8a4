"""The graph of statements and rules."""

import inspect
import json
import re
from dataclasses import replace
from pathlib import Path

import networkx as nx
import pytest
from click.testing import CliRunner

import symcalib
from symcalib.audit import dependencies, library
from symcalib.audit.checking import checked
from symcalib.cli import main
from symcalib.kernel.replay import LEMMAS

DECLARED = library.statements()
GRAPH = symcalib.graph()
NODES = GRAPH.networkx.nodes

# What each printed proof cites, by number, as read from the paper.
PRINTED = """7: 2 6; 8: 23 5; 9: 8; 10: 23 5; 11: 23 5; 12: 11; 13: 26 24.2 24.3 24.6 24.7;
14: 28 24.3 24.8 24.9; 15: 14 24.2; 16: 13 14 15; 17: 26; 18: 17; 21: 16.1 16.2 16.3 19; 22: 17 20;
23: 4 6; 24.3: 24.1; 24.5: 24.2; 24.8: 24.4; 24.9: 24.2; 25: 4; 26: 25 5; 27: 4; 28: 27 5"""


def run(*words):
    return CliRunner().invoke(main, ["graph", *words], catch_exceptions=False)


def rebuilt(name, **fields):
    return dependencies.build((DECLARED | {name: replace(DECLARED[name], **fields)}).values())


def test_the_edges_include_those_of_the_printed_proofs():
    for number, cited in (line.strip().split(": ") for line in PRINTED.split(";")):
        parts = library.matching(number, DECLARED)
        assert {used.split("-")[1] for part in parts for used in DECLARED[part].uses} == set(cited.split())


def test_the_graph_is_acyclic_and_has_every_rule():
    assert nx.is_directed_acyclic_graph(GRAPH.networkx)
    assert all(set(GRAPH.networkx[rule.name]) >= set(rule.uses) for rule in LEMMAS.values())


def test_whatever_is_used_is_declared():
    source = "".join(inspect.getsource(rule.apply) for rule in LEMMAS.values())
    named = re.findall(r'"((?:lemma|theorem|corollary|proposition|definition)-[\w.-]+)"', source)
    assert {*named, *(name for name in NODES if NODES[name]["kind"] != "rule")} == set(DECLARED)


@pytest.mark.parametrize("rule", LEMMAS.values(), ids=lambda rule: rule.name)
def test_a_rule_declares_each_statement_that_it_names(rule):
    source = inspect.getsource(rule.apply)
    numbered = re.findall(r"(Lemma|Theorem|Corollary|Proposition) (\d+)", source)
    named = {*re.findall(r"\blemma-[\w-]+", source), *(f"{kind.lower()}-{n}" for kind, n in numbered)}
    assert named <= set(GRAPH.rests_on(rule.name))


def test_a_check_cannot_use_a_rule_that_rests_on_its_statement():
    with pytest.raises(LookupError, match="rests on itself"):
        rebuilt("lemma-25", checked_with=("symmetric-criterion",))


def test_a_check_cannot_cite_what_it_does_not_declare():
    with pytest.raises(LookupError, match="uses lemma-domination without declaring it"):
        checked(replace(DECLARED["theorem-21.3"], checked_with=()), 0)


def test_a_check_is_denied_the_rules_that_it_does_not_declare():
    problem = {"loss": "rho-margin", "sup": True}
    assert "lemma-26" in symcalib.graph(symcalib.derive(**problem)).rests_on("derivation")
    used = checked(DECLARED["corollary-18.1"], 0).rested_on
    assert "general-criterion" in used and "symmetric-criterion" not in used


def test_the_false_lemma_reaches_the_positive_results_on_margin_based_losses_only():
    numbers = {name.split("-")[1].split(".")[0] for name in GRAPH.dependents("lemma-24.3")}
    assert numbers == {"13", "14", "15", "16", "21"}
    assert {"lemma-24.1", "lemma-28", "definition-4"} <= set(GRAPH.rests_on("theorem-16.3"))


def test_each_true_statement_behind_a_false_step_is_repaired():
    tainted = {name: node["repaired"] for name, node in NODES.items() if node["through"]}
    assert {name for name, repaired in tainted.items() if not repaired} == {"lemma-24.3", "theorem-16.1"}
    assert NODES["theorem-21.1"]["through"] == ["lemma-24.1", "lemma-24.3", "theorem-16.1"]
    assert not any(NODES[name]["kind"] == "rule" for name in tainted)


def test_without_its_repair_a_proof_and_all_that_follow_from_it_are_open():
    nodes = rebuilt("theorem-14", repairs={}).nodes
    found = [nodes[name]["repaired"] for name in ("theorem-14", "corollary-15", "theorem-21.3", "theorem-13")]
    assert found == [False, False, False, True]


def test_json_dot_and_mermaid_have_the_same_edges():
    document = json.loads(run("--format", "json").stdout)
    edges = {tuple(edge) for edge in document["edges"]}
    assert document["format"] == 1 and ("theorem-13", "lemma-26") in edges
    assert {name for edge in edges for name in edge} <= {node["id"] for node in document["nodes"]}
    assert set(re.findall(r'"(.+?)" -> "(.+?)"', run("--format", "dot").stdout)) == edges
    mermaid = run("--format", "mermaid").stdout
    names = dict(re.findall(r'(\w+)\["(.+)"\]', mermaid))
    assert {(names[a], names[b]) for a, b in re.findall(r"(\w+) -.*> (\w+)", mermaid)} == edges


def test_an_id_keeps_only_what_lies_above_and_below_it():
    found = {node["id"] for node in json.loads(run("corollary-15", "--format", "json").stdout)["nodes"]}
    assert {"theorem-14", "theorem-16.3", "theorem-21.3"} <= found and "theorem-13" not in found


def test_a_caller_cannot_change_the_graph():
    GRAPH.networkx.clear()
    assert "theorem-13" in GRAPH.networkx


def test_the_manual_shows_the_current_graph():
    page = (Path(__file__).parent.parent / "docs" / "paper.md").read_text("utf-8")
    assert f"```mermaid\n{symcalib.graph('lemma-24.1').mermaid()}\n```" in page


def test_an_unknown_id_is_refused():
    outcome = run("even-parts")
    assert outcome.exit_code == 2 and "did you mean even-part?" in outcome.stderr
