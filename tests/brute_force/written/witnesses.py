"""Rechecks a claimed counterexample, which has the members of symcalib's, in SymPy numbers."""

import sympy as sp
from flint import fmpq

from brute_force.formulas import Unclear
from brute_force.rationals import rational
from brute_force.witnesses import reaches

from .expressions import for_both_labels
from .polytopes import Polytope
from .regions import Region

LATE = 10**30  # the term of a sequence that is examined
ROUGHLY = fmpq(1, 10**9)


def witness_fault(judge, witness):
    """What is wrong with it, or None."""
    t, eta = rational(witness.t), rational(witness.eta)
    if not (0 <= t <= 1 and 0 <= eta <= 1 and judge.places.allow(t, eta)):
        return f"t = {t}, η = {eta} is outside the problem"
    if not judge.fails_at(t, eta):
        return f"no bad sequence is minimising at t = {t}, η = {eta}"
    least = judge.least_risk(t, eta, ROUGHLY / 2)
    if abs(_near(witness.risk) - least) > ROUGHLY:
        return f"the minimal risk is {least}, not {witness.risk}"

    terms = limits = (witness.lower, witness.value, witness.upper)
    if witness.sequence:
        terms = [x.xreplace(dict.fromkeys(x.free_symbols, sp.Integer(LATE))) for x in witness.sequence]
        if not all(map(_approaches, terms, limits)):
            return f"the sequence does not tend to {limits}"
    if not all(x.is_finite for x in terms):
        return f"{limits} is infinite, and there is no sequence"
    is_rational = all(x.is_Rational for x in terms)
    is_attained = is_rational and witness.exact and not witness.sequence and witness.risk.is_Rational
    goal, tolerance = (rational(witness.risk), 0) if is_attained else (least, ROUGHLY)
    fault = _hypothesis_fault(judge, t, eta, tuple(map(_near, terms)), min(goal, least), tolerance)
    if fault and not is_rational:
        raise Unclear("the witness is irrational")
    return fault


def _hypothesis_fault(judge, t, eta, triple, least, tolerance):
    if not reaches(None, judge.setting, t, triple):
        return f"the family does not reach {triple} at norm {t}"

    def inner_risk(function):
        plus, minus = for_both_labels(function, Region(Polytope.simplex([triple])))
        return eta * plus(*triple) + (1 - eta) * minus(*triple)

    if inner_risk(judge.target) <= judge.least_target_risk(t, eta):
        return f"{triple} is not bad at η = {eta}"
    if (risk := inner_risk(judge.loss)) > least + tolerance:
        return f"the inner risk of {triple} is {risk}, above the minimal {least}"
    return None


def _approaches(term, limit):
    if limit.is_infinite:
        return _near(term * sp.sign(limit)) > 10
    return abs(_near(term) - _near(limit)) < ROUGHLY


def _near(number):
    """On a grid, so that irrational numbers keep most of their rational differences."""
    return rational(
        number if number.is_Rational else sp.Rational(round((number * 10**60).evalf(130)), 10**60)
    )
