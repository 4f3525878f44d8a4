"""Tactics for where the question makes sense. They refuse it if it makes none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import Facts
from symcalib.kernel.lemma import Misapplied
from symcalib.kernel.lemmas.domain import defined_everywhere
from symcalib.model.errors import InputError
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.model.symbols import s, t
from symcalib.model.written import is_written
from symcalib.solver.oracle import Asking
from symcalib.solver.solver import Solver
from symcalib.tactics.rule import Attempt, Move, rule
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    compare,
    conjuncts,
    for_all_of,
    negation,
    sorted_symbols,
    substitute,
    subterms,
)
from symcalib.terms.branches import defined
from symcalib.terms.errors import Undecided
from symcalib.terms.shape import continuous, continuous_at, possible_jumps


def refuse_contradictions(problem: Problem, assumptions: Sequence[Formula], solver: Solver) -> None:
    """Name assumptions that cannot hold together, and none that plays no part in it."""
    conflict = list(assumptions)
    if not solver.proves(sp.false, all_of(*conflict)):
        return
    for assumption in assumptions:
        others = [other for other in conflict if other != assumption]
        if solver.proves(sp.false, all_of(*others)):
            conflict = others
    for weight in getattr(problem.family, "weights", ()):
        if compare(weight.high, ">=", weight.low) in conflict:
            raise InputError(
                f"the range of the weight {weight.symbol} is empty: {weight.low} > {weight.high}"
            )
    raise InputError(
        f"the assumptions contradict each other: no values satisfy {' and '.join(map(str, conflict))}"
    )


def refuse_empty_setting(problem: Problem, solver: Solver) -> None:
    """Parameters that leave nothing to ask are only vacuous, unless all do."""
    setting, assumed = problem.setting, problem.assumed
    for what, where in (("norm t", setting.norms), ("eta", setting.allowed)) if setting.restrictions else ():
        if solver.proves(sp.false, all_of(assumed, where)):
            stated = " and ".join(str(x) for x in setting.restrictions if x in conjuncts(where))
            raise InputError(f"the assumptions allow no {what} in [0, 1]: nothing there satisfies {stated}")


@rule
def where_defined(facts: Facts, attempt: Attempt) -> Move:
    move, names = attempt(), {claim: name for name, claim in defined_everywhere(facts.problem).items()}
    for leaf in move.leaves:
        if leaf.answer is sp.false:
            name = names[leaf.request.term]
            raise InputError(f"the {name} is undefined {_place(facts, name, attempt.solver)}")
    if not (added := move.result.assumptions[len(facts.assumptions) :]):
        return move
    return move.saying(
        "The problem is defined only where {domain}, which is assumed from here on.", domain=all_of(*added)
    )


def _place(facts: Facts, name: str, solver: Solver) -> str:
    problem = facts.problem
    if name not in ("loss", "family") or is_written(problem.loss):
        return "at some point; it needs a value at every margin, for every η and at every norm"
    function, variable = (
        (problem.loss, t) if name == "loss" else (getattr(problem.family, "expression", s), s)
    )
    has_value = defined(function)
    symbols = list(dict.fromkeys([*problem.parameters, *sorted_symbols(has_value)]))
    # A negative number does have whole powers, so a whole exponent would show nothing.
    exponents = [node.exp for node in subterms(function) if node.is_Pow and node.exp.free_symbols]
    broken = any_of(*(compare(2 * each, "==", odd) for each in exponents for odd in (1, 3, 5, 7)))
    points = (
        solver.search(all_of(facts.given, negation(has_value), x), {}, symbols) for x in (broken, sp.true)
    )
    point = next(filter(None, points), {})
    shown = [f"{symbol} = {value}" for symbol, value in point.items() if symbol in has_value.free_symbols]
    return f"at {', '.join(shown)}; it needs a value for every real {variable}" if shown else "everywhere"


@rule
def without_jumps(facts: Facts, attempt: Attempt) -> Move:
    family, solver = facts.problem.family, attempt.solver
    if not isinstance(family, ExpressionFamily) or not family.expression.has(sp.Piecewise):
        return attempt()
    with suppress(Misapplied):
        return attempt().saying("Every hypothesis is continuous.")
    unbroken = continuous(family.expression, s, Asking(solver, all_of(facts.given, family.box)))
    where = solver.condition(for_all_of(family.variables[1:], family.box, unbroken), facts.given)
    what, place = "family" if family.link is None else "link", _jump(facts, family, s, solver)
    at = "" if place is None else f" at s = {place}"
    unless = "" if where is sp.false else f" unless {where}"
    raise InputError(f"the {what} has a jump{at}{unless}; it must be continuous in s")


@rule
def jump_in_a_weight(facts: Facts, attempt: Attempt) -> Move | None:
    family = facts.problem.family
    assert isinstance(family, ExpressionFamily), "other families are unbroken"
    for x in family.variables[1:]:
        if (place := _jump(facts, family, x, attempt.solver)) is not None:
            words = "The family can jump at {x} = {place}, so values in between need not be reached."
            caveat = f"the family's jump at {x} = {place} rules out shorter arguments"
            return replace(attempt().saying(words, x=x, place=place), caveat=caveat)
    return None


def _jump(facts: Facts, family: ExpressionFamily, x: sp.Symbol, solver: Solver) -> sp.Expr | None:
    """A place in the range of x at which the family jumps, for some values of the other symbols."""
    with suppress(Undecided):
        for place, real in possible_jumps(family.expression, x):
            breaks = negation(continuous_at(family.expression, x, place, Asking(solver)))
            jumps = all_of(facts.given, real, substitute(family.box, {x: place}), breaks)
            if solver.search(jumps, {}, sorted_symbols(jumps)) is not None:
                return place
    return None


@rule
def bounded_below(facts: Facts, attempt: Attempt) -> Move:
    move = attempt()
    if not move.leaves:
        return move
    (where,) = move.answers("condition") or [sp.true]
    if where is sp.false:
        raise InputError("the inner risk is unbounded below on this family, so calibration has no meaning")
    if where is sp.true:
        return move.saying("The inner risk is bounded below on the family.")
    return move.saying(
        "The inner risk is bounded below only where {where}, which is assumed from here on.", where=where
    )
