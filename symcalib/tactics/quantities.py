"""Rules that write δ, ψ and the minimal inner risks in closed form."""

from itertools import groupby, product

import sympy as sp

from symcalib.model.sentence import say
from symcalib.model.symbols import epsilon, eta, t
from symcalib.solver.closed_forms import closed_form
from symcalib.solver.envelopes import convex_envelope
from symcalib.solver.polynomial.candidates import explicit_roots
from symcalib.solver.solver import Claim, Derived
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.measurement import Measurement, Mistake, measuring
from symcalib.tactics.rule import Conclusion, owed
from symcalib.tactics.state import Goal
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    between,
    cases,
    compare,
    infimum_over,
    least,
    negation,
    sorted_symbols,
    substitute,
)

_FIRST = (epsilon, eta, t)
_FEW_SYMBOLS = 3


def _likelier(mistake: Mistake) -> Formula:
    """What `costly` implies of η whatever ε is."""
    if not (mistake.goal.positive and mistake.goal.negative) or mistake.bad == "straddling":
        return sp.true
    return compare(eta, ">" if mistake.bad == "low" else "<", sp.S.Half)


def excess(state: Measurement, mistake: Mistake) -> tuple[sp.Expr, Formula]:
    """The least excess of the surrogate on a mistake, and the condition under which it counts."""
    bad = state.inner_risks(mistake.goal, mistake.bad)
    if bad is sp.oo:
        return bad, sp.false
    gap = bad - state.inner_risks(mistake.goal, "low", "high")
    etas = all_of(between(0, eta, 1), _likelier(mistake)) if mistake.eta is None else sp.true
    where = all_of(mistake.goal.where, mistake.costly, etas)
    places = {t: mistake.norm, eta: mistake.eta}
    ranging = [symbol for symbol, place in places.items() if place is None]
    fixed = {symbol: place for symbol, place in places.items() if place is not None}
    gap, where = substitute(gap, fixed), substitute(where, fixed)
    if not ranging:
        return gap, where
    if ranging == [t]:
        inside, outside = substitute(mistake.goal.where, fixed), substitute(mistake.costly, fixed)
        return infimum_over(ranging, inside, gap), outside
    return infimum_over(ranging, where, gap), sp.true


@measuring(uses=["lemma-candidates"])
def case_by_case(state: Measurement) -> Conclusion | None:
    """At one input and one η, δ is the excess of the widest kind of hypotheses that lose ε."""
    question = state.question
    if question.eta is None or any(each.norm is None for each in state.mistakes):
        return None
    # With few symbols, one formula for a difference is within reach, and shorter than one for each side.
    few = 1 if is_transcendental(state.problem.loss) else _FEW_SYMBOLS
    found: list[Derived] = []
    branches = []
    for (goal, bad), group in groupby(state.mistakes, key=lambda each: (each.goal, each.bad)):
        mistakes = list(group)
        fixed = {t: mistakes[0].norm, eta: question.eta}
        where = substitute(all_of(goal.where, any_of(*(each.costly for each in mistakes))), fixed)
        if state.solver.proves(negation(where), state.context):
            continue
        given = all_of(state.context, substitute(all_of(goal.where, _likelier(mistakes[0])), fixed))
        risks = [substitute(state.inner_risks(goal, *kinds), fixed) for kinds in ([bad], ["low", "high"])]
        whole = len(sorted_symbols(*risks)) <= few and risks[0] is not sp.oo
        parts = [
            closed_form(x, given, state.solver, _FIRST) for x in ([risks[0] - risks[1]] if whole else risks)
        ]
        found += [*parts, state.solver.simplified(where, state.context)]
        value = parts[0].term
        branches.append((value if whole or value is sp.oo else value - parts[1].term, found[-1].term))
    delta = cases(*branches, (sp.oo, sp.true))
    if not question.other_symbols:
        found.append(state.solver.simplified(delta, state.context))
        delta = found[-1].term
    result = say("Writing out the infima gives δ = {delta}.", delta=delta)
    return Conclusion(result, {"delta": delta}, owed(say("each formula equals its infimum"), *found))


@measuring(uses=["lemma-candidates"])
def at_the_corners(state: Measurement) -> Conclusion | None:
    """δ is the least excess at the ends of the ranges of t and η, if no excess in between is lower."""
    if is_transcendental(state.problem.loss) or all(None not in (x.eta, x.norm) for x in state.mistakes):
        return None
    solver = state.solver
    found: list[Derived] = []
    corners, gaps = [cases((0, state.vanishing), (sp.oo, sp.true))], []
    for mistake in state.mistakes:
        fixed = {x: place for x, place in {t: mistake.norm, eta: mistake.eta}.items() if place is not None}
        ranges = substitute(all_of(mistake.goal.where, between(0, eta, 1), _likelier(mistake)), fixed)
        given = all_of(state.given if mistake.eta is None else state.context, ranges)
        risks = [
            substitute(state.inner_risks(mistake.goal, *x), fixed) for x in ([mistake.bad], ["low", "high"])
        ]
        found += [closed_form(risk, given, solver, _FIRST) for risk in risks]
        if found[-2].term is sp.oo:
            continue
        gap, where = found[-2].term - found[-1].term, all_of(ranges, substitute(mistake.costly, fixed))
        gaps.append((gap, where))
        edges = (
            [root for root, _ in explicit_roots(mistake.costly.lhs - mistake.costly.rhs, eta)]
            if mistake.eta is None
            else []
        )
        for norm, probability in product([sp.S.Zero, sp.S.One], [*edges, sp.S.Half]):
            corner = {x: place for x, place in {t: norm, eta: probability}.items() if x not in fixed}
            if not solver.proves(negation(inside := substitute(where, corner)), state.context):
                corners.append(cases((substitute(gap, corner), inside), (sp.oo, sp.true)))
    found.append(closed_form(least(*corners), state.context, solver, _FIRST))
    delta = found[-1].term
    claims = [Claim(compare(gap, ">=", delta), all_of(state.context, where)) for gap, where in gaps]
    if any(solver.counterexample(claim, effort=0) is not None for claim in claims):
        return None
    result = say(
        "The infima lie at the ends of the ranges or at η = ½, which gives δ = {delta}.", delta=delta
    )
    provided = owed(say("each formula equals its infimum"), *found)
    provided += owed(say("no excess is lower"), Derived(delta, tuple(claims)))
    return Conclusion(result, {"delta": delta}, provided)


@measuring(uses=["lemma-candidates"])
def least_excess(state: Measurement) -> Conclusion:
    """δ is the least of the excesses of the mistakes."""
    parts = [excess(state, mistake) for mistake in state.mistakes]
    guarded = [cases(part, (sp.oo, sp.true)) for part in [(sp.S.Zero, state.vanishing), *parts]]
    found = closed_form(least(*guarded), state.context, state.solver, _FIRST)
    result = say("Writing out the infima gives δ = {delta}.", delta=found.term)
    return Conclusion(result, {"delta": found.term}, owed(say("the formula equals the infimum"), found))


@measuring(uses=["lemma-risk-bound"])
def envelope(state: Measurement) -> Conclusion:
    """ψ is the greatest convex function on [0, 1] that is 0 at 0 and nowhere above δ."""
    assert state.delta is not None
    found = convex_envelope(state.delta, epsilon, state.given, state.solver)
    psi = substitute(found.term, {epsilon: state.question.epsilon})
    asked = found if psi == found.term else closed_form(psi, state.context, state.solver, _FIRST)
    result = say("The convex envelope of δ is ψ = {psi}.", psi=found.term)
    return Conclusion(result, {"psi": asked.term}, owed(say("this is the envelope"), found, asked))


@measuring(uses=["lemma-calibration-function", "lemma-candidates"])
def least_risks(state: Measurement) -> Conclusion:
    """The minimal inner risk is an infimum for the surrogate; for the target the robust signs give it."""
    question = state.question
    fixed = {x: place for x, place in {t: question.norm, eta: question.eta}.items() if place is not None}
    ranges = substitute(all_of(between(0, eta, 1), between(0, t, 1)), fixed)
    goals = state.goals or ()
    monotone = bool(goals) and all(goal.non_increasing for goal in goals)
    surrogate = state.inner_risks(Goal(sp.true, True, True, monotone), "low", "high")
    target = cases(
        *((least(*[1 - eta] * goal.positive, *[eta] * goal.negative), goal.where) for goal in goals),
        (1, sp.true),
    )
    given = all_of(state.context, ranges)
    found = [
        closed_form(substitute(surrogate, fixed), given, state.solver, _FIRST),
        state.solver.simplified(substitute(target, fixed), given),
    ]
    result = say(
        "The minimal inner risk is {surrogate} for the surrogate and {target} for the target.",
        surrogate=found[0].term,
        target=found[1].term,
    )
    risks = (found[0].term, found[1].term)
    return Conclusion(result, {"least_risks": risks}, owed(say("these are the infima"), *found))
