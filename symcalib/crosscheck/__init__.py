"""The random check: Definition 2 evaluated at exact points, with no code from the rules or their algebra.

It can refute and never proves. It refutes from exact numbers, from rigorous enclosures, and from a gap that
stays 0 at high precision. Every other point is counted as inconclusive.
"""

from collections.abc import Mapping

import sympy as sp
from flint import ctx
from sympy.logic.boolalg import Boolean

from symcalib.crosscheck import bounds as _bounds
from symcalib.crosscheck import condition as _condition
from symcalib.crosscheck.condition import FindFailure, Offer
from symcalib.crosscheck.evaluation import evaluate
from symcalib.crosscheck.gaps import Gap, enclose_gap
from symcalib.crosscheck.instance import Instance
from symcalib.crosscheck.intervals import PRECISION, Interval
from symcalib.crosscheck.witness import objection
from symcalib.model.evidence import RandomCheck, Witness
from symcalib.model.problem import ExpressionFamily, Problem

__all__ = ["Gap", "Interval", "Offer", "check_bounds", "check_condition", "check_witness", "gap"]

_EUCLIDEAN = sp.Integer(2)


def check_condition(
    problem: Problem, condition: Boolean, find_failure: FindFailure, seed: int
) -> RandomCheck:
    """Test that the loss is calibrated exactly where the condition holds.

    Where it does not hold, `find_failure` is given the free parameters and names a failing (t, η). It says
    "nowhere" if it has shown that there is none, and None if it cannot tell.
    """
    with ctx.workprec(PRECISION):
        return _condition.check(problem, condition, find_failure, seed)


def check_witness(problem: Problem, witness: Witness) -> str | None:
    """None if the witness stands, and otherwise the reason why it does not."""
    with ctx.workprec(PRECISION):
        return objection(problem, witness)


def check_bounds(
    family: ExpressionFamily,
    radius: sp.Expr,
    assumptions: tuple[Boolean, ...],
    lower: sp.Expr,
    upper: sp.Expr,
    seed: int,
    p: sp.Expr = _EUCLIDEAN,
) -> RandomCheck:
    """Test closed forms of M̲ and M̄, written in s, the weights and the parameters, for |s| ≤ 1."""
    with ctx.workprec(PRECISION):
        return _bounds.check(family, radius, assumptions, (lower, upper), seed, sp.S(p))


def gap(
    problem: Problem,
    parameters: Mapping[sp.Symbol, sp.Expr],
    t: sp.Expr,
    eta: sp.Expr,
    epsilon: sp.Expr | None = None,
) -> Gap:
    """Enclose the infimum of the inner risk over the bad hypotheses and over all, at an input of norm `t`.

    A hypothesis is bad if the target's excess inner risk is positive or, given `epsilon`, at least that.
    """
    with ctx.workprec(PRECISION):
        instance = Instance(
            problem, {symbol: evaluate(sp.S(value), {}) for symbol, value in parameters.items()}
        )
        norm, probability = evaluate(sp.S(t), instance.values), evaluate(sp.S(eta), instance.values)
        if not instance.admits(norm, probability):
            raise ValueError(f"t = {t}, η = {eta} is outside the problem")
        excess = None if epsilon is None else evaluate(sp.S(epsilon), instance.values)
        return enclose_gap(instance.regions(norm), probability, excess)
