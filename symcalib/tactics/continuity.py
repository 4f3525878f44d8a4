"""Where a family is continuous.

It must be so in s, for M̲ and M̄ to be attained. In a weight it may jump, but then no rule may count on the
values in between.
"""

from contextlib import suppress
from functools import partial

import sympy as sp

from symcalib.model.derivation import Obligation
from symcalib.model.errors import InputError
from symcalib.model.problem import ExpressionFamily
from symcalib.model.sentence import say
from symcalib.model.symbols import s
from symcalib.solver.shape import continuous, continuous_at, jointly_continuous, possible_jumps
from symcalib.tactics.rule import Conclusion, rule
from symcalib.tactics.state import State
from symcalib.terms import Formula, all_of, for_all_of, negation, sorted_symbols, substitute
from symcalib.terms.errors import Undecided


@rule()
def without_jumps(state: State) -> Conclusion | None:
    """Every hypothesis must be continuous, for all admissible parameters."""
    family, solver = state.problem.family, state.solver
    if not isinstance(family, ExpressionFamily) or not family.expression.has(sp.Piecewise):
        return None
    given = all_of(state.given, _box(family))
    unbroken = continuous(family.expression, s, partial(solver.proves, given=given))
    if not solver.proves(unbroken, given):
        always = unbroken
        if family.weights:
            always = for_all_of([weight.symbol for weight in family.weights], _box(family), unbroken)
        if (where := solver.condition(always, state.given).term) is not sp.true:
            what, place = "family" if family.link is None else "link", _jump(state, family, s)
            at = "" if place is None else f" at s = {place}"
            unless = "" if where is sp.false else f" unless {where}"
            raise InputError(f"the {what} has a jump{at}{unless}; it must be continuous in s")
        unbroken, given = always, state.given
    owes = Obligation(say("the cases of the family meet as s moves"), unbroken, given)
    return Conclusion(say("Every hypothesis is continuous."), {}, [owes])


@rule()
def jump_in_a_weight(state: State) -> Conclusion | None:
    """A family that jumps in a weight need not reach the values in between."""
    family = state.problem.family
    if not isinstance(family, ExpressionFamily) or is_unbroken(state):
        return None
    for x in (weight.symbol for weight in family.weights):
        if (place := _jump(state, family, x)) is not None:
            result = say(
                "The family can jump at {x} = {place}, so values in between need not be reached.",
                x=x,
                place=place,
            )
            return Conclusion(result, {"jump": f"{x} = {place}"})
    return None


def unbroken_family(state: State) -> Obligation:
    """What makes the hypotheses at an input a connected set, and a compact one if the weights are bounded."""
    family, claim, given = state.problem.family, sp.true, state.given
    if isinstance(family, ExpressionFamily) and family.weights:
        given = all_of(given, _box(family))
        variables = [s, *(weight.symbol for weight in family.weights)]
        claim = jointly_continuous(family.expression, variables, partial(state.solver.proves, given=given))
    return Obligation(say("the family is continuous in its weights"), claim, given)


def is_unbroken(state: State) -> bool:
    owed = unbroken_family(state)
    return state.solver.proves(owed.claim, owed.given)


def _box(family: ExpressionFamily) -> Formula:
    return all_of(*(weight.formula for weight in family.weights))


def _jump(state: State, family: ExpressionFamily, x: sp.Symbol) -> sp.Expr | None:
    """A place in the range of x at which the family jumps, for some values of the other symbols."""
    with suppress(Undecided):
        for place, real in possible_jumps(family.expression, x):
            breaks = negation(continuous_at(family.expression, x, place))
            jumps = all_of(state.given, real, substitute(_box(family), {x: place}), breaks)
            if state.solver.search(jumps, {}, sorted_symbols(jumps)) is not None:
                return place
    return None
