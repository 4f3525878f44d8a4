"""What is found about a family serves later problems, and changes none of their answers."""

import pytest
import sympy as sp

import symcalib
from symcalib.solver.solver import Solver
from symcalib.tactics import recalling

EARLIER = {"loss": "min(1, max(0, 1 - t/rho))", "assume": ["rho > 0"]}


def everything(**problem):
    result = symcalib.derive(**problem, timeout=None)
    return result.to_dict(), result.smtlib()


def test_another_loss_costs_no_question_about_the_family(monkeypatch):
    asked, outcome = [], recalling.Recalling._outcome
    monkeypatch.setattr(recalling.Recalling, "_outcome", lambda *x: asked.append(x) or outcome(*x))
    everything(**EARLIER)
    assert asked
    asked.clear()
    assert symcalib.derive("max(0, k - t)", assume="k > 0", timeout=None).status == "not_calibrated"
    assert not asked


@pytest.mark.parametrize(
    "setting", [{}, {"sup": True}, {"assume": "rho > 0 and gamma > rho/2"}, {"norm": "1/2"}]
)
def test_what_was_kept_changes_no_answer(setting):
    problem = {"loss": "min(2, max(0, 1 - t/rho))", "assume": "rho > 0"} | setting
    afresh = everything(**problem)
    recalling._kept.clear()
    everything(**EARLIER)
    assert everything(**problem) == afresh == everything(**problem)


def test_the_solver_catches_up_before_a_new_question(monkeypatch):
    x, asked = sp.Symbol("gamma"), []
    monkeypatch.setattr(Solver, "proves", lambda _, claim, given: asked.append(claim) or len(asked))
    problem = symcalib.derive("hinge", timeout=1e-9)._answer.problem
    for last in (x > 2, x > 3):
        asked.clear()
        solver = recalling.Recalling(problem, Solver())
        assert [solver.proves(claim, sp.true) for claim in (x > 1, last)] == [1, 2]
        assert asked == [x > 1, last]


def test_the_kernel_does_not_trust_what_was_kept():
    everything(**EARLIER)
    for key, kept in recalling._kept.items():
        if key[-1][0] == "condition" and kept.outcome not in (sp.true, sp.false):
            recalling._kept[key] = kept._replace(outcome=sp.Symbol("t") > 2 * sp.Symbol("gamma"))
    assert symcalib.derive(**EARLIER, timeout=None).internal_error
