"""Answer.v: its terms mean what SymPy's do, its names are safe, and Coq accepts only a true one."""

import re
import shutil
from dataclasses import replace
from functools import cache
from math import inf

import pytest
import sympy as sp
from known import derived, known_claim, read

import symcalib
from symcalib.kernel.elementary.lemmas import LEMMAS
from symcalib.model.argument import Argument, Case, Split, Unargued
from symcalib.report.coq import certificate, step_at
from symcalib.report.coq.names import identifiers
from symcalib.report.coq.syntax import Syntax
from symcalib.tasks import coq_library
from symcalib.tasks.argue import argument
from symcalib.tasks.coq_process import CoqError, scratch_coqc
from symcalib.terms import substitute
from symcalib.terms.errors import Undecided

needs_coq = pytest.mark.skipif(shutil.which("coqc") is None, reason="coqc is missing; Debian's coq has it")

RHO_MARGIN = "rho-margin, linear"
RAMP = "min(1, max(0, 1 - t))"
HALF = {"gamma": "1/2"}
UNBIASED = {"family": "relu", "values": HALF | {"G": "0"}}

# Between them, the two samples use every lemma.
KNOWN = [
    RHO_MARGIN,
    "rho-margin, ReLU with any bias",
    "rho-margin, ReLU without a bias",
    "rho-margin, all functions",
    "sup rho-margin, network",
    "sup rho-margin, all functions",
    "sup hinge, ReLU",
    "sup hinge, all functions",
    "not monotone: fails only at eta = 0 and eta = 1",
    "every minimiser is robust, but bad hypotheses approach the minimum",
    "logistic, network",
]
OTHERS = [
    (RAMP, {"norm": "r", "values": HALF}),
    (RAMP, {"family": "relu", "sup": True, "values": HALF | {"G": "2"}}),
    (RAMP, {"family": "relu", "sup": True, "values": HALF | {"G": "1"}}),
    (RAMP, {"sup": True, **UNBIASED}),
    ("min(1, max(0, 2 - t))", {"sup": True, **UNBIASED}),
    ("max(0, 1 - t)", UNBIASED),
    ("max(0, min(1 - t/2, 1 - t))", UNBIASED),
    ("(1 - t)**2", {"sup": True, **UNBIASED}),
    ("max(0, 1 - t)", {"family": "nn", "sup": True, "values": HALF}),
    ("min(3/2, max(0, 1 - t))", {"family": "nn", "sup": True, "values": HALF | {"Lambda": "2", "W": "2"}}),
    ("(1 - t)**2", {"sup": True, "values": HALF}),
    ("min(1, 2*max(0, 1 - t)**2)", {"values": HALF}),
    ("max(0, a - t) + max(0, b - t)", {"family": "all", "sup": True}),
]


def argued(result):
    return result._answer, argument(result._answer)


@cache
def known(name):
    return argued(derived(known_claim(name)))


@cache
def sample():
    others = (argued(symcalib.derive(loss, timeout=None, **flags)) for loss, flags in OTHERS)
    return [*map(known, KNOWN), *others]


@pytest.fixture(scope="module")
def rejection():
    """A function that gives the step at which Coq rejects a text, or None."""
    with scratch_coqc() as coqc:
        coq_library.compile_library(coqc, inf)

        def check(text):
            # Listing the axioms takes longer than most proofs, and test_certify.py does it.
            (coqc.folder / "Answer.v").write_text(text.replace("Print Assumptions answer.", ""), "utf-8")
            try:
                coqc.run(*coq_library.FLAGS, "Answer.v", deadline=inf)
            except CoqError as error:
                return step_at(text, int(re.search(r"line (\d+)", str(error))[1]))
            return None

        yield check


def in_one_file(texts):
    """Coq then loads the library once."""
    parts = [text.split("\n", 1) for text in texts]
    return "\n".join([parts[0][0], *(f"Module M{i}.\n{rest}End M{i}." for i, (_, rest) in enumerate(parts))])


@needs_coq
def test_coq_accepts_a_use_of_every_lemma(rejection):
    leaves = [leaf for _, found in sample() for _, leaf in found.leaves]
    assert {leaf.lemma for leaf in leaves if isinstance(leaf, Case)} == set(LEMMAS)
    assert rejection(in_one_file(certificate(*each) for each in sample())) is None


def test_the_theorem_states_the_answer():
    statement = certificate(*known("rho-margin, ReLU with any bias")).partition("Proof.")[0]
    assert "Definition phi (rho t : R) : R := Rmin 1 (Rmax 0 (1 - t / rho))." in statement
    condition = re.search(r"Definition condition \(G gamma rho : R\) : Prop := (.*)\.", statement)[1]
    assert read(" & ".join(f"({x})" for x in condition.split("/\\"))) == read("(rho > gamma) & (rho <= G)")
    assumptions, claim = statement.splitlines()[-2:]
    assert {x.strip() for x in assumptions.split("->")} - {"G >= 0", ""} == {
        "(2 <= d)%nat",
        "rho > 0",
        "G > 0",
        "gamma > 0",
        "gamma < 1",
    }
    assert "calibrated d gamma (unit_ball d) (relu d G) (margin (phi rho)) <-> condition G gamma rho" in claim


@needs_coq
@pytest.mark.parametrize(
    ("condition", "step"),
    [
        ("rho > 1", "the claim that the condition holds, in the case rho > gamma"),
        ("rho >= gamma", "the claim that the condition fails, in the case rho <= gamma"),
    ],
)
def test_a_falsified_condition_is_rejected(condition, step, rejection):
    answer, found = known(RHO_MARGIN)
    assert rejection(certificate(replace(answer, condition=read(condition)), found)) == step


@needs_coq
def test_an_argument_forged_to_fit_a_false_condition_is_rejected(rejection):
    answer, found = known(RHO_MARGIN)
    forged = replace(found, tree=replace(found.tree, atom=read("rho >= gamma")))
    step = rejection(certificate(replace(answer, condition=read("rho >= gamma")), forged))
    assert (
        step == "the premise that S falls below its level, in the lemma line-falls, in the case rho >= gamma"
    )


@needs_coq
def test_the_argument_for_another_loss_is_rejected(rejection):
    answer, found = known(RHO_MARGIN)
    hinge = replace(answer.problem, loss=read("Max(0, 1 - t/rho)"))
    assert rejection(certificate(replace(answer, problem=hinge), found)) == "the loss on (-oo, 0]"


@needs_coq
def test_coq_gives_a_term_the_value_that_sympy_does(rejection):
    point = {
        sp.Symbol("a"): sp.Rational(-3, 2),
        sp.Symbol("b"): sp.Integer(4),
        sp.Symbol("c"): sp.Rational(1, 5),
    }
    terms = [
        "-a**2 - b/c/3 + (a - b)*(-c)",
        "-a/(b*c) - 2/(3*(a + b)**2)",
        "(-a)**3 - (a*b)**-2 - (1/a - 1)**3",
        "Min(a, -b, c) - Max(a, c/2)**2 * Abs(a - b)",
        "Piecewise((1, (a < 0) & (b < 0)), (2, (c >= 1) | Ne(b, 4)), (a, (a > 0) | (c <= 1)), (4, True))",
        "Piecewise((a, Eq(b, 4) & (c > 0)), (b, True))**2",
        "sqrt(b)**3 - a/sqrt(b)",
    ]
    syntax = Syntax({x: f"({value})" for x, value in point.items()})
    goals = (f"Goal {syntax.term(x)} = {x.subs(point)}. Proof. by_definition. Qed." for x in map(read, terms))
    assert (
        rejection("\n".join(["Require Import Calibration.Tactics.", "Open Scope R_scope.", *goals])) is None
    )


WORDS = "fun R d n u phi exp answer condition lra S O I H Rmin piece1 relu ρ rho λ_1 _ 1 x' x é"
ODD_NAMES = [*WORDS.split(), "a b", "a_b", "*) Axiom wrong : False. (*", '"', "a.\nAdmitted", ""]


def test_names_become_distinct_identifiers():
    symbols = [*map(sp.Symbol, ODD_NAMES), sp.Dummy("x"), sp.Dummy("x")]
    names = identifiers(symbols)
    assert len(set(names.values())) == len(symbols)
    assert all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*'?", name) for name in names.values())
    shown = [names[sp.Symbol(x)] for x in ("rho", "ρ", "λ_1", "fun", "d", "R", "a b")]
    assert shown == ["rho", "rho'", "lambda_1", "fun'", "d'", "R'", "a_b'"]


@needs_coq
def test_no_name_injects_or_shadows_anything(rejection):
    answer, _ = known(RHO_MARGIN)
    symbols = [sp.Symbol(name) for name in ODD_NAMES if name != "rho"]
    comment = sp.Symbol("*) Axiom wrong : False. (*")
    loss, condition, *assumptions = (
        substitute(x, {sp.Symbol("rho"): comment})
        for x in (answer.problem.loss, answer.condition, *answer.assumptions)
    )
    assumptions = (*assumptions, sp.Add(*symbols) > 0)
    problem = replace(answer.problem, loss=loss, assumptions=assumptions)
    renamed = replace(answer, problem=problem, assumptions=assumptions, condition=condition)
    text = certificate(renamed, argument(renamed))
    assert not re.search(r"\b(Axiom|Admitted)\b", text)
    assert rejection(text) is None


def test_a_case_without_a_lemma_is_named():
    answer, found = known(RHO_MARGIN)
    partly = Argument(found.variable, Split(found.tree.atom, found.tree.holds, Unargued(False)))
    with pytest.raises(Undecided, match="the case rho <= gamma rests on the solver alone"):
        certificate(answer, partly)


@pytest.mark.parametrize(("loss", "cause"), [("erf(-t)", "erf"), ("Max(0, 1 - t)**rho", "real power")])
def test_a_function_that_coq_lacks_is_named(loss, cause):
    answer, found = known(RHO_MARGIN)
    with pytest.raises(Undecided, match=cause):
        certificate(replace(answer, problem=replace(answer.problem, loss=read(loss))), found)
