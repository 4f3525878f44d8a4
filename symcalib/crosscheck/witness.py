"""Rechecks a counterexample from Definition 2."""

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.arcs import Losses
from symcalib.crosscheck.evaluation import evaluate, holds
from symcalib.crosscheck.gaps import bad_sets, infimum
from symcalib.crosscheck.instance import Instance
from symcalib.crosscheck.intervals import HUGE, ONE, TOP, ZERO, Interval, greatest
from symcalib.crosscheck.links import Triple
from symcalib.crosscheck.pieces import Piece, constant
from symcalib.crosscheck.piecewise import Compiler
from symcalib.crosscheck.reaching import may_reach
from symcalib.crosscheck.target import possible_outcomes
from symcalib.model.evidence import Witness
from symcalib.model.problem import Problem

_N = sp.Symbol("n")
_LATE = fmpq(10**9)  # the term of a sequence that stands for all large n


def objection(problem: Problem, witness: Witness) -> str | None:
    values = {symbol: evaluate(value, {}) for symbol, value in witness.parameters.items()}
    for symbol in problem.parameters:
        if symbol not in values or not values[symbol].bounded:
            return f"It gives no real value for {symbol}."
    for symbol, value in problem.values:
        if symbol in values and not values[symbol].meets(evaluate(value, values)):
            return f"It changes {symbol}, which is fixed at {value}."
    for assumption in problem.assumptions:
        if holds(assumption, values) is False:
            return f"Its parameters do not meet the assumption {assumption}."
    instance = Instance(problem, values)
    norm, eta, risk = (evaluate(number, values) for number in (witness.t, witness.eta, witness.risk))
    if not instance.admits(norm, eta):
        return f"t = {norm}, η = {eta} is outside the problem."

    stated = Triple(witness.lower, witness.value, witness.upper).map(lambda term: evaluate(term, values))
    if witness.sequence is None:
        if not all(entry.bounded for entry in stated):
            return "Its hypothesis has no real values, and it gives no sequence."
        terms, triple = stated.map(constant), stated
    else:
        sequence = Triple(*witness.sequence)
        terms = sequence.map(lambda term: Compiler(_N, values).function(term, _LATE, TOP)[-1].label)
        triple = sequence.map(lambda term: evaluate(term, values | {_N: Interval(_LATE)}))
        if not all(term.limit(TOP).meets(limit) for term, limit in zip(terms, stated, strict=True)):
            return f"Its sequence does not tend to {tuple(stated)}."
    if not may_reach(instance, norm, triple):
        return f"No hypothesis of the family has (M̲, f(x), M̄) = {tuple(triple)} at t = {norm}."
    regions = instance.regions(norm)
    if bad_sets(regions, eta)[1].isdisjoint(possible_outcomes(triple, problem.setting.target)):
        return f"Its hypothesis is not bad at η = {eta}."
    if not (actual := _limit_of_inner_risk(instance, terms, eta)).meets(risk):
        return f"The inner risk of its hypothesis is {actual}, not {risk}."
    if (best := infimum(regions, regions, eta)).high < max(risk.low, actual.low):
        return f"The minimal inner risk is {best}, less than {risk}."
    return None


def _limit_of_inner_risk(instance: Instance, terms: Triple[Piece], eta: Interval) -> Interval:
    if not instance.on_ball:
        windows = [(terms.value, terms.value)]
    elif instance.hypotheses is None:
        windows = [(term, term) for term in terms]  # A function may take these three values and no other.
    else:
        windows = [(terms.lower, terms.upper)]

    def loss(left: Piece, right: Piece) -> Interval:
        return instance.suprema.along(left, right, HUGE, TOP)[-1].label.limit(TOP)

    losses: Losses = (
        greatest(loss(left, right) for left, right in windows),
        greatest(loss(-right, -left) for left, right in windows),
    )
    weighted = zip((eta, Interval(ONE) - eta), losses, strict=True)
    return sum((weight * loss for weight, loss in weighted if weight.sign != 0), Interval(ZERO))
