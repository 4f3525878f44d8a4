"""Rules that find the parameters for which the question makes sense, and refuse it if there are none."""

from itertools import starmap

import sympy as sp

from symcalib.model.derivation import Obligation
from symcalib.model.errors import InputError
from symcalib.model.problem import ExpressionFamily
from symcalib.model.sentence import say
from symcalib.model.symbols import s, t
from symcalib.tactics.rule import Conclusion, owed, rule
from symcalib.tactics.state import State
from symcalib.terms import (
    Formula,
    all_of,
    compare,
    conjuncts,
    for_all,
    for_all_of,
    infimum_over,
    negation,
    subterms,
)
from symcalib.terms.branches import defined


def refuse_contradictions(state: State) -> None:
    """Name assumptions that cannot hold together, and none that plays no part in it."""
    conflict = list(state.assumptions)
    if not state.solver.proves(sp.false, all_of(*conflict)):
        return
    for assumption in state.assumptions:
        others = [other for other in conflict if other != assumption]
        if state.solver.proves(sp.false, all_of(*others)):
            conflict = others
    for weight in getattr(state.problem.family, "weights", ()):
        if compare(weight.high, ">=", weight.low) in conflict:
            raise InputError(
                f"the range of the weight {weight.symbol} is empty: {weight.low} > {weight.high}"
            )
    raise InputError(
        f"the assumptions contradict each other: no values satisfy {' and '.join(map(str, conflict))}"
    )


@rule()
def where_defined(state: State) -> Conclusion | None:
    """Parameters range over the values for which the loss and the hypotheses have a value everywhere."""
    problem, solver = state.problem, state.solver
    functions = [("loss", problem.loss, [t])]
    if isinstance(problem.family, ExpressionFamily):
        functions.append(("family", problem.family.expression, [s]))
    added: list[Formula] = []
    provided: list[Obligation] = []
    for name, function, variables in functions:
        has_value = defined(function)
        ranges = getattr(problem.family, "weights", ()) if name == "family" else ()
        box = all_of(*(each.formula for each in ranges))
        everywhere = for_all_of([*variables, *(each.symbol for each in ranges)], box, has_value)
        if solver.proves(everywhere, state.given):
            continue
        domain = solver.condition(everywhere, state.given)
        if domain.term is sp.false:
            raise InputError(f"the {name} is undefined {_place(state, has_value, variables[0])}")
        added += conjuncts(domain.term)
        provided += owed(say(f"the {name} is defined on the whole line"), domain)
    if not added:
        return None
    result = say(
        "The problem is defined only where {domain}, which is assumed from here on.", domain=all_of(*added)
    )
    return Conclusion(result, {"assumptions": (*state.assumptions, *added)}, provided)


def _place(state: State, has_value: Formula, variable: sp.Symbol) -> str:
    symbols = [
        *state.problem.parameters,
        *sorted(has_value.free_symbols - set(state.problem.parameters), key=str),
    ]
    point = state.solver.search(all_of(state.given, negation(has_value)), {}, symbols) or {}
    shown = [f"{symbol} = {value}" for symbol, value in point.items() if symbol in has_value.free_symbols]
    return f"at {', '.join(shown)}; it needs a value for every real {variable}" if shown else "everywhere"


@rule()
def bounded_below(state: State) -> Conclusion | None:
    """The inner risk must have a finite infimum on the family, or there is nothing to approach."""
    assert state.reach is not None
    functions = [(state.problem.loss, (t,)), *((chart.value, chart.variables) for chart in state.charts)]
    if all(chart.is_bounded for chart in state.charts) and not any(starmap(_may_have_pole, functions)):
        return None
    finite = all_of(
        *(
            compare(
                infimum_over(patch.variables, patch.where, state.surrogate(patch, label, False)), ">", -sp.oo
            )
            for patch in (*state.reach["low"], *state.reach["high"])
            for label in (1, -1)
            if patch.chart.connected
        )
    )
    bounded = state.solver.condition(for_all(t, state.norms, finite), state.given)
    if bounded.term is sp.false:
        raise InputError("the inner risk is unbounded below on this family, so calibration has no meaning")
    result = say("The inner risk is bounded below on the family.")
    if bounded.term is not sp.true:
        result = say(
            "The inner risk is bounded below only where {where}, which is assumed from here on.",
            where=bounded.term,
        )
    assumptions = (*state.assumptions, *conjuncts(bounded.term))
    return Conclusion(
        result, {"assumptions": assumptions}, owed(say("the inner risk is bounded below"), bounded)
    )


def _may_have_pole(function: sp.Expr, variables: tuple[sp.Symbol, ...]) -> bool:
    """A function that is defined throughout has one only where a case ends."""
    return function.has(sp.Piecewise) and any(
        defined(node) is not sp.true and node.has(*variables)
        for node in subterms(function)
        if node.is_Pow or isinstance(node, sp.log)
    )
