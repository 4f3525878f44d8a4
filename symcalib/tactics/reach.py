"""Rules that remove the weights, so that each infimum over hypotheses runs over one real variable."""

from dataclasses import replace

import sympy as sp

from symcalib.model.derivation import Obligation
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import t
from symcalib.solver.polynomial.candidates import closed_interval, explicit_roots, limit
from symcalib.solver.solver import Derived
from symcalib.tactics.rule import Conclusion, owed, rule
from symcalib.tactics.state import KINDS, Chart, Kind, Patch, State
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    compare,
    exist,
    exists,
    for_all_of,
    implies,
    negation,
    substitute,
)
from symcalib.terms.branches import switches
from symcalib.terms.errors import Undecided

Reach = dict[Kind, tuple[Patch, ...]]


def context_of(state: State) -> Formula:
    return all_of(
        state.given,
        state.norms,
        any_of(*(goal.where for goal in state.goals or ())) if state.goals else sp.true,
    )


def _seen(state: State, chart: Chart) -> tuple[sp.Expr, sp.Expr]:
    return (chart.lower, chart.upper) if state.problem.sup else (chart.value, chart.value)


def has_weights_to_remove(state: State) -> bool:
    return len(state.charts) == 1 and len(state.charts[0].variables) > 1


@rule()
def values_reached(state: State) -> Conclusion | None:
    """A margin-based loss sees only f(x), so only the set of values of each kind of hypothesis matters."""
    if state.problem.sup or not has_weights_to_remove(state):
        return None
    (chart,) = state.charts
    u = state.fresh("u")
    found: dict[Kind, Derived] = {}
    for kind in KINDS:
        attained = all_of(compare(chart.value, "==", u), state.is_of_kind(chart, kind))
        found[kind] = state.solver.condition(
            exist(chart.variables, chart.box, attained), context_of(state), first=[u, t]
        )
    reach: Reach = {kind: (Patch((u,), found[kind].term, u, u, chart),) for kind in KINDS}
    result = say("The loss sees only the value {u} = f(x). {sets}", u=u, sets=listed(state, reach))
    return Conclusion(result, {"reach": reach}, owed(say("these ranges are exact"), *found.values()))


@rule(uses=["lemma-narrowest-ball"])
def narrowest_balls(state: State) -> Conclusion | None:
    """Of two hypotheses with the same M̲, the one with the smaller M̄ has no larger supremum-based loss."""
    if not (state.problem.sup and has_weights_to_remove(state) and state.problem.target == "adversarial"):
        return None
    (chart,) = state.charts
    solver, context = state.solver, context_of(state)
    u, v = state.fresh("u"), state.fresh("v")
    attained = all_of(compare(chart.lower, "==", u), compare(chart.upper, "==", v))
    pairs = solver.condition(exist(chart.variables, chart.box, attained), context, first=[v, u, t])
    found = [pairs]

    def arc(upper: sp.Expr, *conditions: Formula) -> tuple[Patch, ...]:
        found.append(solver.condition(all_of(*conditions), context, first=[u, t]))
        return () if found[-1].term is sp.false else (Patch((u,), found[-1].term, u, upper, chart),)

    edges = dict.fromkeys(root for switch in switches(pairs.term, v) for root in explicit_roots(switch, v))
    narrowest = [
        patch
        for upper, real in edges
        for patch in arc(
            upper, real, limit(pairs.term, v, upper, 0), negation(limit(pairs.term, v, upper, -1))
        )
    ]
    reach = by_kind(state, narrowest)
    touching = arc(sp.S.Zero, substitute(pairs.term, {v: sp.S.Zero}))
    provided = owed(say("exactly these pairs are reached"), *found)
    # Where the family jumps or a weight is unbounded, the least M̄ may be only approached.
    inside = [
        all_of(x.where, compare(x.right, "<=", v), implies(compare(v, ">=", 0), compare(x.right, ">=", 0)))
        for x in (*narrowest, *touching)
    ]
    provided.append(Obligation(say("the least M̄ is attained"), any_of(*inside), all_of(context, pairs.term)))
    for patch in touching:
        matched = _matched(patch, reach["straddling"], state.fresh("v"))
        if solver.proves(matched, context):
            provided.append(
                Obligation(say("the balls with M̄ = 0 are no narrower than these"), matched, context)
            )
        else:
            reach |= {kind: (*reach[kind], patch) for kind in ("high", "straddling")}
    result = say(
        "The family reaches (M̲, M̄) = ({u}, {v}) where {pairs}. "
        "For each M̲ only the least M̄ of each kind matters.",
        u=u,
        v=v,
        pairs=pairs.term,
    )
    return Conclusion(result, {"reach": reach}, provided)


def by_kind(state: State, arcs: list[Patch]) -> Reach:
    """The part of each arc that is of each kind."""
    parts: dict[Kind, list[Patch]] = {kind: [] for kind in KINDS}
    for arc in arcs:
        low, high = compare(arc.left, "<=", 0), compare(arc.right, ">=", 0)
        for kind, signs in zip(KINDS, (low, high, all_of(low, high)), strict=True):
            if not state.solver.proves(negation(all_of(arc.where, signs)), context_of(state)):
                parts[kind].append(replace(arc, where=all_of(arc.where, signs)))
    return {kind: tuple(patches) for kind, patches in parts.items()}


def _matched(patch: Patch, others: tuple[Patch, ...], spare: sp.Symbol) -> Formula:
    """That each ball of the patch contains one of the others."""
    inside = []
    for other in others:
        where, left, right = (
            substitute(x, {other.variables[0]: spare}) for x in (other.where, other.left, other.right)
        )
        inside.append(
            exists(spare, where, all_of(compare(left, ">=", patch.left), compare(right, "<=", patch.right)))
        )
    return for_all_of(patch.variables, patch.where, any_of(*inside))


@rule()
def kinds_of_hypotheses(state: State) -> Conclusion:
    """Each kind of hypothesis is the part of the family that its condition on M̲ and M̄ picks out."""
    reach: Reach = {}
    found: list[Derived] = []
    for kind in KINDS:
        patches = []
        for chart in state.charts:
            where = all_of(chart.box, state.is_of_kind(chart, kind))
            if len(chart.variables) == 1:
                found.append(_plain_range(state, where, chart.variables[0]))
                where = found[-1].term
            patches.append(Patch(chart.variables, where, *_seen(state, chart), chart))
        reach[kind] = tuple(patch for patch in patches if patch.where is not sp.false)
    return Conclusion(listed(state, reach), {"reach": reach}, owed(say("these ranges are exact"), *found))


def _plain_range(state: State, where: Formula, variable: sp.Symbol) -> Derived:
    interval = closed_interval(where, variable)
    if interval is not None:
        return state.solver.simplified(where, context_of(state))
    try:
        return state.solver.condition(where, context_of(state), first=[variable, t])
    except Undecided:
        return Derived(where)


def listed(state: State, reach: Reach) -> Sentence:
    names: dict[Kind, str] = {"low": "with M̲ ≤ 0", "high": "with M̄ ≥ 0", "straddling": "that straddle"}
    if state.problem.target == "standard":
        names = {"low": "with f(x) < 0", "high": "with f(x) ≥ 0"}
    sets = {kind: any_of(*(patch.where for patch in reach[kind])) for kind in names}
    endings = {sp.true: "take every value", sp.false: "do not occur"}
    parts = [
        say(f"{name} {endings.get(sets[kind], 'run over {where}')}", where=sets[kind])
        for kind, name in names.items()
    ]
    return say("The hypotheses {parts}.", parts=joined(parts, "; those "))
