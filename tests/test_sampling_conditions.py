"""The random check passes true conditions and refutes false ones."""

from dataclasses import replace

import pytest
import sympy as sp
from sampling_problems import (
    ALL,
    CLAIMS,
    HALF,
    LINEAR,
    RHO_MARGIN,
    B,
    G,
    Lambda,
    W,
    a,
    b,
    beta,
    c,
    gamma,
    polyline,
    problem,
    q,
    rho,
    s,
)
from sympy import Rational as R

from symcalib.crosscheck import check_condition, families
from symcalib.model.problem import ExpressionFamily, Networks, Weight


def run(question, condition, seed=0):
    return check_condition(question, condition, lambda parameters: None, seed)


@pytest.mark.parametrize("name", CLAIMS)
def test_known_condition_passes(name):
    result = run(*CLAIMS[name])
    assert result.failure is None
    assert result.points > 0


@pytest.mark.parametrize("name", [name for name, (_, right) in CLAIMS.items() if right is not sp.true])
def test_claiming_that_a_loss_is_always_calibrated_is_caught(name):
    assert "reach the minimal inner risk" in run(CLAIMS[name][0], sp.true).failure


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("rho-margin", rho >= gamma),
        ("rho-margin", rho > 1),
        ("rho-margin", sp.false),
        ("rho-margin, relu", (rho > gamma) & (rho < G)),
        ("rho-margin, relu", (rho >= gamma) & (rho <= G)),
        ("rho-margin, relu", rho > gamma),
        ("rho-margin, networks", rho > gamma),
        ("rho-margin, networks", rho >= Lambda * W * gamma),
        ("sup rho-margin", sp.false),
        ("sup rho-margin, relu", rho <= G),
        ("sup rho-margin, relu", rho < G - gamma),
        ("sup rho-margin, relu", rho <= G - gamma + R(1, 10000)),
        ("ramp", (beta > 1 - gamma) & (beta <= 1 + gamma)),
        ("ramp", (beta > 0) & (beta < 2)),
        ("ramp, norm 1", (beta >= 0) & (beta < 2)),
        ("sup ramp", (beta >= 1 - gamma) & (beta <= 1)),
        ("sup ramp, all", beta >= 0),
        ("modified squared", (beta > gamma - 1) & (beta <= gamma)),
        ("modified squared, relu", (beta > gamma - 1) & (beta <= G - 1)),
        ("closed step", rho >= gamma),
        ("sigmoid", beta > -gamma),
        ("sup sigmoid", beta > 0),
        ("generalised cross-entropy", q > 2),
        ("truncated logistic", c >= sp.log(1 + sp.exp(-gamma))),
        ("affine", (rho > W * gamma) & (W * gamma <= B)),
        ("tanh link", rho > sp.tanh(gamma)),
        ("sup absolute link", rho <= G),
        ("standard hinge", beta >= -1),
    ],
    ids=str,
)
def test_wrong_condition_is_caught(name, wrong):
    question, right = CLAIMS[name]

    def invented_failure(parameters):
        return (sp.S.One, HALF) if right.xreplace(parameters) else None

    assert check_condition(question, wrong, invented_failure, 0).failure


def test_points_lie_inside_outside_and_on_the_boundary_and_the_seed_fixes_them():
    result = run(*CLAIMS["rho-margin"], seed=7)
    assert all(result.parameter_points[key] for key in ("inside", "outside", "boundary"))
    assert result.inconclusive == 0
    assert result == run(*CLAIMS["rho-margin"], seed=7)


@pytest.mark.parametrize(
    "assumptions",
    [
        (rho > gamma, rho < gamma + R(1, 10**9)),
        (sp.Eq(rho, 3 * gamma),),
        (sp.Eq(rho * gamma, 1),),
        (rho > 10**6,),
    ],
    ids=str,
)
def test_narrow_assumptions_are_met(assumptions):
    asked = []
    check_condition(problem(RHO_MARGIN, LINEAR, *assumptions), sp.false, asked.append, 0)
    assert len(asked) > 3
    assert all(assumption.xreplace(point) for point in asked for assumption in assumptions)


def test_assumptions_without_a_rational_point_are_inconclusive():
    result = run(problem(RHO_MARGIN, LINEAR, sp.Eq(rho**2, 2)), sp.true)
    assert (result.passed, result.points, result.inconclusive) == (False, 0, 1)
    assert (result.failure, result.reason) == (None, "no point was conclusive")


@pytest.mark.parametrize(
    ("offered", "complaint"),
    [
        ((R(3, 4), HALF), None),
        ((sp.sqrt(2) / 2, sp.log(2)), None),
        ((R(1, 4), HALF), "no hypothesis is bad"),
        ((sp.S(2), HALF), "outside the problem"),
    ],
)
def test_offered_failure_is_examined(offered, complaint):
    # With ρ = γ a straddler is as good as any hypothesis, for every t above γ and every η.
    question = problem(RHO_MARGIN.subs(rho, R(1, 4)), radius=R(1, 4))
    failure = check_condition(question, sp.false, lambda _: offered, 0).failure
    assert failure is None if complaint is None else complaint in failure


def test_positive_gap_at_an_irrational_point_is_caught():
    question = problem(RHO_MARGIN.subs(rho, HALF), radius=R(1, 4))
    result = check_condition(question, sp.false, lambda _: (sp.sqrt(2) / 2, sp.log(2)), 0)
    assert "stay above" in result.failure


def test_failure_between_the_seven_special_values_of_eta_is_found():
    knots = [(-16, 2), (-12, 6.5), (-8, 20), (-5, 20), (0, 30), (5, 20), (8, 0), (12, 6), (16, 11)]
    loss = polyline(*((R(u, 20), y) for u, y in knots))
    assert run(problem(loss, radius=R(1, 4), norm=R(13, 20)), sp.true).failure


def test_two_valued_function_refutes_a_loss_that_passes_over_constants():
    loss = polyline((-2, 2), (-1, 1), (0, 2), (1, 1), (2, 0))
    assert run(problem(loss, ALL, radius=HALF, sup=True), sp.true).failure


def test_loss_of_500_pieces_is_decided_exactly():
    # It never increases, and its even part falls strictly on [0, 1].
    loss = polyline(*((R(k, 500), 1 - R(k, 500) ** 2) for k in range(501)))
    result = run(problem(loss, radius=R(1, 4)), sp.true)
    assert (result.passed, result.inconclusive) == (True, 0)


@pytest.mark.parametrize("p", [sp.S.One, R(3, 2), sp.oo])
@pytest.mark.parametrize("name", ["sup rho-margin", "rho-margin, networks"])
def test_other_norms_give_the_same_condition(name, p):
    question, right = CLAIMS[name]
    assert run(replace(question, p=p), right).passed


def test_unbounded_weights_let_a_straddler_take_any_value():
    family = ExpressionFamily(a * s + b, (Weight(a, sp.S.Zero, sp.oo), Weight(b, -sp.oo, sp.oo)))
    assert run(problem(RHO_MARGIN, family, rho > 0), sp.true).failure
    assert run(problem(RHO_MARGIN, family, rho > 0, sup=True), sp.true).passed


def test_weight_inside_the_link_is_checked():
    # Straddlers reach the values up to 2γ, so ρ must exceed that.
    family = ExpressionFamily(a * (s + b), (Weight(a, sp.S.One, sp.S(2)), Weight(b, -sp.S.One, sp.S.One)))
    assert run(problem(RHO_MARGIN.subs(rho, R(1, 8)), family, radius=R(1, 4)), sp.true).failure
    assert run(problem(RHO_MARGIN.subs(rho, 1), family, radius=R(1, 4)), sp.true).passed


def test_real_networks_expose_a_wrong_reduction_to_one_neuron(monkeypatch):
    true_reduction = families.one_neuron
    monkeypatch.setattr(families, "one_neuron", lambda n: true_reduction(Networks(n.outer / 100, n.inner)))
    assert "a network of width" in run(*CLAIMS["sup rho-margin, networks"]).failure
