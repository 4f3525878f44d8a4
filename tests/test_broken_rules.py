"""With a lemma or the solver broken on purpose, the checks withhold the verdict."""

from dataclasses import replace

import pytest
import sympy as sp

import symcalib
from symcalib.kernel.replay import LEMMAS
from symcalib.model.symbols import gamma
from symcalib.solver.solver import Solver
from symcalib.tactics import witness
from symcalib.terms import compare, rewrite, substitute

RHO_MARGIN = {"loss": "min(1, max(0, 1 - t/rho))", "assume": "rho > 0"}
RAMP = {"loss": "min(1, max(0, (1 - t + beta)/2))"}


@pytest.fixture
def derive_with(monkeypatch):
    """Derives with a lemma that is wrong about some facts. The kernel believes it, as the tactics do."""

    def derive(name, fields, change, problem):
        sound = LEMMAS[name].apply

        def broken(*arguments):
            facts = sound(*arguments)
            changed = replace(facts, **{field: change(getattr(facts, field)) for field in fields.split()})
            assert changed != facts
            return changed

        monkeypatch.setitem(vars(LEMMAS[name]), "apply", broken)
        return symcalib.derive(**problem, timeout=None)

    return derive


def assert_withheld(result, check):
    assert (result.status, result.condition, result.witness) == ("undecided", None, None)
    assert result.reason.startswith(f"internal error: the {check} check failed") and result.internal_error
    assert result.to_dict()["checks"][check]["passed"] is False
    assert "if and only if" not in str(result)


def exchanged(relations):
    def change(node):
        if not node.is_Relational:
            return node
        return compare(node.lhs, relations.get(node.rel_op, node.rel_op), node.rhs)

    return lambda formula: rewrite(formula, change)


def in_each_chart(**changes):
    return lambda charts: tuple(
        replace(chart, **{end: change(chart) for end, change in changes.items()}) for chart in charts
    )


def in_each_inequality(change):
    return lambda pairs: tuple((goal, replace(each, holds=change(each.holds))) for goal, each in pairs)


def test_a_criterion_that_allows_a_tie_is_caught(derive_with):
    weakened = in_each_inequality(exchanged({">": ">="}))
    assert_withheld(derive_with("even-part", "reduced", weakened, RHO_MARGIN), "random")


def test_a_criterion_the_wrong_way_round_is_caught(derive_with):
    reversed_ = in_each_inequality(exchanged({">": "<"}))
    assert_withheld(derive_with("even-part", "reduced", reversed_, RHO_MARGIN), "random")


@pytest.mark.parametrize(
    ("problem", "relations"), [(RAMP, {">=": ">"}), (RAMP, {"<=": "<"}), (RHO_MARGIN, {">": ">="})]
)
def test_a_condition_that_is_wrong_only_on_its_boundary_is_caught(derive_with, problem, relations):
    assert_withheld(derive_with("solve", "condition calibrated", exchanged(relations), problem), "random")


@pytest.mark.parametrize("problem", [RHO_MARGIN, RAMP | {"sup": True}])
def test_a_ball_without_its_radius_is_caught(derive_with, problem):
    point = in_each_chart(lower=lambda chart: chart.value, upper=lambda chart: chart.value)
    assert_withheld(derive_with("ball-bounds", "charts", point, problem), "random")


def test_a_wrong_sign_in_the_lower_bound_is_caught(derive_with):
    flipped = in_each_chart(lower=lambda chart: substitute(chart.lower, {gamma: -gamma}))
    assert_withheld(derive_with("ball-bounds", "charts", flipped, RHO_MARGIN), "random")


def test_a_solver_that_claims_a_wrong_condition_fails_the_symbolic_check(monkeypatch):
    strict, closed = (compare(sp.Symbol("rho"), relation, gamma) for relation in (">", ">="))
    sound = Solver.condition
    monkeypatch.setattr(
        Solver, "condition", lambda *x, **y: closed if (found := sound(*x, **y)) == strict else found
    )
    result = symcalib.derive(**RHO_MARGIN, timeout=None)
    assert_withheld(result, "symbolic")
    assert "solve is false at" in result.reason


def test_a_witness_that_is_not_minimal_is_caught(monkeypatch):
    sound = witness.find_witness
    zero = {"lower": sp.Rational(-1, 2), "value": sp.S.Zero, "upper": sp.Rational(1, 2), "eta": sp.S.One}
    monkeypatch.setattr(witness, "find_witness", lambda *arguments: replace(sound(*arguments), **zero))
    assert_withheld(symcalib.derive("hinge", values={"gamma": "1/2"}, timeout=None), "symbolic")
