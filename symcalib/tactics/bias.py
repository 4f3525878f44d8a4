"""Families with a bias that is simply added. It shifts a ball without changing its shape."""

from collections.abc import Callable

import sympy as sp

from symcalib.model.derivation import Obligation
from symcalib.model.problem import Weight
from symcalib.model.sentence import say
from symcalib.solver.solver import Derived
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.continuity import is_unbroken, unbroken_family
from symcalib.tactics.reach import Reach, context_of, has_weights_to_remove, listed
from symcalib.tactics.rule import Conclusion, owed, rule
from symcalib.tactics.state import KINDS, Chart, Patch, State
from symcalib.terms import (
    Formula,
    NeverRises,
    all_of,
    between,
    for_all_of,
    greatest,
    infimum_over,
    is_infinity,
    least,
    supremum_over,
)


def bias_of(chart: Chart) -> Weight | None:
    terms = (chart.lower, chart.value, chart.upper)
    return next((x for x in chart.ranges if not any((term - x.symbol).has(x.symbol) for term in terms)), None)


def ample_bias(chart: Chart, bias: Weight) -> Formula:
    """That each ball can be shifted until it straddles."""
    rest = [each for each in chart.ranges if each != bias]
    lower, upper = chart.lower - bias.symbol, chart.upper - bias.symbol
    room = all_of(between(bias.low, -lower, sp.oo), between(-sp.oo, -upper, bias.high))
    return for_all_of([each.symbol for each in rest], all_of(*(each.formula for each in rest)), room)


def monotone_link(state: State, chart: Chart, bias: Weight) -> Formula | None:
    """A proved claim that the family is g(s) + b with a monotone g."""
    if len(chart.ranges) != 2:
        return None
    (score,) = (each.symbol for each in chart.ranges if each != bias)
    claims = (NeverRises(score, sp.true, sign * (chart.value - bias.symbol)) for sign in (-1, 1))
    return next((claim for claim in claims if state.solver.proves(claim, state.given)), None)


@rule(uses=["lemma-additive-bias"])
def intervals_of_values(state: State) -> Conclusion | None:
    """The values of each kind of hypothesis fill an interval, with extremes over s for its ends."""
    if state.problem.sup or not has_weights_to_remove(state) or not is_transcendental(state.charts[0].value):
        return None
    (chart,) = state.charts
    if (bias := bias_of(chart)) is None:
        return None
    solver, context, u = state.solver, context_of(state), state.fresh("u")
    rest = [each for each in chart.ranges if each != bias]
    # Over an unbounded weight, an extreme need not be attained.
    if not all(each.is_bounded for each in rest) or not is_unbroken(state):
        return None
    variables, box = [each.symbol for each in rest], all_of(*(each.formula for each in rest))
    lower, value, upper = (term - bias.symbol for term in (chart.lower, chart.value, chart.upper))
    is_standard = state.problem.target == "standard"
    ample = sp.true if is_standard else ample_bias(chart, bias)
    is_ample = solver.proves(ample, context)
    connected = ample if is_ample else monotone_link(state, chart, bias)
    if connected is None:
        return None
    found: list[Derived] = []

    def extreme(
        over: Callable[..., sp.Expr], pick: Callable[..., sp.Expr], biases: list[sp.Expr], where: Formula
    ) -> sp.Expr:
        if all(is_infinity(end) for end in biases):
            return biases[0]
        found.append(solver.simplified(pick(*biases), all_of(context, where)))
        found.append(solver.closed_form(over(variables, where, value + found[-1].term), context))
        return found[-1].term

    reach: Reach = {}
    for kind in KINDS:
        lows = [bias.low] + [-upper] * (kind != "low" and not is_standard)
        highs = [bias.high] + [-lower] * (kind != "high" and not is_standard)
        where = (
            box
            if is_ample
            else all_of(box, *(between(a, b, sp.oo) for a, b in ((lows[0], highs[-1]), (lows[-1], highs[0]))))
        )
        values = between(
            extreme(infimum_over, greatest, lows, where), u, extreme(supremum_over, least, highs, where)
        )
        sign = state.is_of_kind(Chart(u, u, u, ()), kind) if is_standard else sp.true
        reach[kind] = (Patch((u,), all_of(values, sign), u, u, chart),)
    result = say("The loss sees only the value {u} = f(x). {sets}", u=u, sets=listed(state, reach))
    about = say("the hypotheses of each kind are connected")
    provided = [
        unbroken_family(state),
        Obligation(about, connected, context if is_ample else state.given),
        *owed(say("these ranges are exact"), *found),
    ]
    return Conclusion(result, {"reach": reach}, provided)
