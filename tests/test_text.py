"""The text of an answer reads as mathematics and fits a terminal."""

import pickle
import random
import unicodedata
from dataclasses import replace

import pytest
import sympy as sp
from known import derived, known_claim, known_claims

import symcalib
from symcalib.model.evidence import Reliance, SymbolicCheck
from symcalib.model.sentence import say
from symcalib.report.answers.derive import answer_document
from symcalib.report.notation import as_text
from symcalib.report.printers.text import text as as_printed
from symcalib.report.printers.wrapping import wrapped
from symcalib.terms import all_of, between, compare, infimum

s, t, u, beta, gamma, rho, G = sp.symbols("s t u beta gamma rho G")


def prose_of(name):
    return " ".join(str(derived(known_claim(name))).split())


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (all_of(s >= -t, s - gamma <= 0), "−t ≤ s ≤ γ"),
        (s + gamma >= 0, "s ≥ −γ"),
        (-G < -1, "G > 1"),
        (2 * s >= 0, "s ≥ 0"),
        (-2 * s >= 0, "−2s ≥ 0"),
        (between(0, u, 0), "u = 0"),
        (all_of(compare(u, ">", 0), compare(u, "<=", 0)), "0 < u ≤ 0"),
        ((1 - t + beta) / 2, "(1 + β − t)/2"),
        (s + sp.S.Half, "s + 1/2"),
        (infimum(u, all_of(u >= -G, u <= t, u <= gamma), u**2), "inf_{u ∈ [−G, min(γ, t)]} u²"),
    ],
)
def test_a_formula_is_arranged_as_one_would_by_hand(term, text):
    assert as_text(term) == text


def test_a_line_ends_outside_a_formula_if_it_can():
    assert (
        wrapped("and so we have max(0, 1 − t) > 0 here", 22, "", "  ")
        == "and so we have\n  max(0, 1 − t) > 0\n  here"
    )


def test_a_long_formula_is_broken_before_its_relation():
    assert wrapped("max(a + b, c + d) > max(e + f, g)", 30, "", " ") == "max(a + b, c + d)\n > max(e + f, g)"


def test_wrapping_keeps_every_word_and_the_width():
    rng = random.Random(0)
    for _ in range(200):
        words = rng.choices(["word", "(a", "b)", "+", "≤", "x,", "inf_{u}"], k=rng.randrange(1, 60))
        lines = wrapped(" ".join(words), 30, "  ", "     ")
        assert lines.split() == words
        assert max(map(len, lines.splitlines())) <= 30


def test_below_its_first_line_no_known_answer_is_wider_than_100_columns():
    lines = [line for claim in known_claims() for line in str(derived(claim)).splitlines()[1:]]
    assert [line for line in lines if sum(not unicodedata.combining(x) for x in line) > 100] == []


def test_a_witness_says_why_it_is_bad():
    assert "yet it is not robust" in prose_of("shifted hinge, linear")


def test_a_witness_that_is_a_sequence_says_so():
    text = prose_of("every minimiser is robust, but bad hypotheses approach the minimum")
    assert "The witness is a sequence" in text
    assert "tend to the infimum 3/4" in text  # (φ(1/2 − 0) + φ(−1/2 + 0))/2 = (1/2 + 1)/2


def test_an_undecided_answer_shows_what_is_proved_and_nothing_vacuous():
    answer = replace(
        derived(known_claim("rho-margin, linear"))._answer,
        condition=None,
        reason="it is hard",
        sufficient=rho > 1,
        necessary=sp.true,
        notes=(say("Mind {edge}.", edge=sp.Eq(rho, gamma)),),
    )
    text = as_printed(answer_document(answer))
    assert text.startswith("Undecided: it is hard\n\nProved so far\n  It is calibrated if ρ > 1.\n\n")
    assert "Notes\n  Mind ρ = γ." in text


OUTSIDE = [
    ("candidates", "the covering"),
    ("solve", "the covering"),
    ("solve", "the covering"),
    ("peaks", "Arb"),
]
CHECK = SymbolicCheck(14, 14, outside=tuple(Reliance(*each) for each in OUTSIDE))


def checked(command):
    """A result that has CHECK, and the key of `checks` under which it stands."""
    if command == "bounds":
        result = symcalib.bounds(timeout=None)
        return replace(result, _facts=replace(result._facts, symbolic=CHECK)), "family"
    if command == "show":
        result = symcalib.show("hinge", timeout=None)
        findings = {"convex": replace(result._answer.findings["convex"], symbolic=CHECK)}
        return replace(result, _answer=replace(result._answer, findings=findings)), "convex"
    result = getattr(symcalib, command)("hinge", "all", target="standard", timeout=None)
    return replace(result, _answer=replace(result._answer, symbolic=CHECK)), "symbolic"


@pytest.mark.parametrize("command", ["derive", "psi", "bounds", "show"])
def test_every_format_says_what_was_proved_outside_the_kernel(command):
    result, key = checked(command)
    for output in (str(result), result.latex()):
        assert (
            "the kernel replayed the proof, with 14 of 14 obligations proved. 3 of them rest on the "
            "covering, outside the kernel (candidates, solve). 1 of them rests on Arb, outside the "
            "kernel (peaks)."
        ) in " ".join(output.split())
    assert result.to_dict()["checks"][key]["outside"] == [{"rule": x, "procedure": y} for x, y in OUTSIDE]


@pytest.mark.parametrize("target", ["adversarial", "standard"])
def test_only_another_target_than_the_papers_is_named_even_in_an_answer_from_a_worker(target):
    result = pickle.loads(pickle.dumps(symcalib.derive("hinge", "all", target=target, timeout=None)))
    assert ("Target:" in str(result)) == (target == "standard")
