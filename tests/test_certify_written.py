"""`certify` in written settings: what Coq accepts, what it rejects, and the reasons for all else."""

import re
import shutil
from dataclasses import replace
from functools import cache
from math import inf

import pytest
from known import read

import symcalib
from symcalib.report.coq.written import Development
from symcalib.tactics.certifying.plan import plan
from symcalib.tasks import coq_library, coq_writing
from symcalib.tasks.coq_process import CoqError, scratch_coqc
from symcalib.terms.errors import Undecided

needs_coq = pytest.mark.skipif(shutil.which("coqc") is None, reason="coqc is missing; Debian's coq has it")

MASSART = ["beta >= 0", "beta <= 1/2", "Abs(eta - 1/2) >= beta"]
NO_NOISE = "eta*(1 - eta) <= 0"
HALF = {"gamma": "1/2"}


@cache
def least_squares():
    return symcalib.derive("(1 - t)**2", assume=MASSART, timeout=None)._answer.as_found


@pytest.fixture(scope="module")
def compiles():
    """Without the list of axioms, which takes longer than these proofs."""
    with scratch_coqc() as coqc:
        coq_library.compile_library(coqc, inf)

        def run(text):
            (coqc.folder / "Answer.v").write_text(text.replace("Print Assumptions answer.", ""), "utf-8")
            coqc.run(*coq_library.FLAGS, "Answer.v", deadline=inf)

        yield run


@needs_coq
def test_a_written_loss_and_target_are_stated_as_written(tmp_path):
    result = symcalib.certify(
        "sup(by_label(a, 1)*Min(1, Max(0, 1 - t)))",
        target="by_label(2, 1)*Piecewise((1, inf(t) <= 0), (0, True))",
        assume="a > 0",
        values=HALF,
        norm=1,
        output=tmp_path,
        timeout=600,
    )
    assert (result.certified, result.reason) == (True, None)
    text = (tmp_path / "Answer.v").read_text("utf-8")
    assert re.search(r"Definition phi .* := sup \(fun t : R => .*by_label label a 1", text)
    assert "Definition allowed (t eta : R) : Prop := t = 1 /\\ eta >= 0 /\\ eta <= 1." in text
    losses = "(written d (1 / 2) (phi a)) (written d (1 / 2) (target))"
    assert f"(calibrated_for d (allowed) (linear d) {losses} <-> condition a)." in text
    assert text.endswith("Print Assumptions answer.\n")


@needs_coq
@pytest.mark.parametrize(
    ("loss", "flags", "uses"),
    [
        ("(1 - t)**2", {"sup": True, "assume": NO_NOISE}, "picked Rmax"),
        ("Max(0, 1 - t/rho)", {"assume": ["rho > 0", NO_NOISE]}, "reciprocal rho"),
        ("Max(0, 1 - t)**3", {"assume": "Abs(eta - 1/2) >= 1/4", "values": HALF}, "cell_is_beaten"),
        ("Abs(a - t)", {"assume": "eta <= 1/4", "target": "standard"}, "bad_is_beaten"),
        ("Piecewise((t - p, t > p), (1, True))", {"assume": ["p > 0", "p < 1", NO_NOISE]}, "limit_is_beaten"),
        ("(a - t)**2", {"assume": "eta >= 1", "values": {"gamma": "1/sqrt(2)"}}, "square_root"),
    ],
)
def test_each_kind_of_step_is_accepted(loss, flags, uses, compiles):
    answer = symcalib.derive(loss, timeout=None, **flags)._answer.as_found
    text = Development(answer, plan(answer)).text()
    assert uses in text
    compiles(text)


def test_the_papers_setting_is_searched_where_no_lemma_settles_it(monkeypatch):
    monkeypatch.setattr(coq_writing, "argued", lambda *_: (None, None))
    text, reason = coq_writing.written(symcalib.derive("-t", values=HALF, timeout=None)._answer, None, 0)
    assert reason is None and "(margin (phi)) (adversarial d (1 / 2)) <-> condition" in text


@needs_coq
@pytest.mark.parametrize("wrong", ["beta >= gamma/2", "beta > gamma"])
def test_a_wrong_condition_has_no_proof_and_fails_with_that_of_the_right_one(wrong, compiles):
    falsified = replace(least_squares(), condition=read(wrong))
    with pytest.raises(Undecided, match=r"the condition is (necessary|sufficient) gave up"):
        plan(falsified)
    with pytest.raises(CoqError, match="the cases do not refute it"):
        compiles(Development(falsified, plan(least_squares())).text())


@pytest.mark.parametrize(
    ("loss", "flags", "cause"),
    [
        ("hinge", {"family": "all"}, "only on the linear family"),
        ("exp(-t)", {}, "the loss has exp(-t)"),
        ("hinge", {"p": 1}, "only Euclidean balls"),
    ],
)
def test_what_is_not_covered_has_a_reason(loss, flags, cause, tmp_path):
    result = symcalib.certify(loss, assume=NO_NOISE, values=HALF, output=tmp_path, timeout=None, **flags)
    assert result.status != "undecided" and not result.certified and cause in result.reason
    assert not any(tmp_path.iterdir())
