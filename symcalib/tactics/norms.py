"""Rules that sort the inputs by what can be asked of them."""

from dataclasses import replace

import sympy as sp

from symcalib.model.sentence import joined, say
from symcalib.model.symbols import t
from symcalib.solver.solver import Derived
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.robustness import some_escapes
from symcalib.tactics.rule import Conclusion, owed, rule
from symcalib.tactics.state import WINDOW_ENDS, Goal, Kind, State
from symcalib.terms import (
    NeverRises,
    all_of,
    any_of,
    between,
    compare,
    greatest,
    negation,
    substitute,
    supremum,
    supremum_over,
)

_DESCRIPTIONS = {
    (True, True): "Where {where}, there are {robust}hypotheses of both signs.",
    (True, False): "Where {where}, there are positive {robust}hypotheses but no negative ones.",
    (False, True): "Where {where}, there are negative {robust}hypotheses but no positive ones.",
}


@rule(uses=["definition-6"])
def robust_signs(state: State) -> Conclusion:
    """An input is distinguishing, one-sided or vacuous, by the signs that hypotheses keep on its ball."""
    solver, context = state.solver, all_of(state.given, state.norms)

    def escapes(kind: Kind) -> Derived:
        charts = [some_escapes(state, chart, kind) for chart in state.charts]
        where = solver.condition(any_of(*(each.term for each in charts)), context, first=[t])
        return Derived(where.term, sum((each.claims for each in charts), where.claims))

    positive = escapes("low")
    negative = positive if state.symmetric else escapes("high")
    found, goals = [positive, negative], []
    for signs in _DESCRIPTIONS:
        parts = [each.term if sign else negation(each.term) for sign, each in zip(signs, found, strict=False)]
        where = solver.simplified(all_of(state.norms, *parts), state.given)
        found.append(where)
        if where.term is not sp.false:
            goals.append(Goal(where.term, *signs))
    robust = "robust " * (state.problem.target == "adversarial")
    sentences = [say(_DESCRIPTIONS[g.positive, g.negative], where=g.where, robust=robust) for g in goals]
    if not goals:
        sentences = [say("Every hypothesis straddles at every input.")]
    elif not solver.proves(any_of(positive.term, negative.term), context):
        sentences.append(say("At other norms every hypothesis straddles, and there is nothing to show."))
    return Conclusion(joined(sentences), {"goals": tuple(goals)}, owed(say("these ranges are exact"), *found))


@rule(uses=["lemma-ends-of-the-ball"])
def never_increases(state: State) -> Conclusion | None:
    """Where φ never increases on the margins that occur, its supremum on the ball is at M̲ or M̄."""
    if not state.goals:
        return None
    u, solver = state.fresh("u"), state.solver
    loss = state.problem.loss_at(u)
    falls, ends = NeverRises(u, sp.true, loss), []
    if not solver.proves(falls, state.given):
        ends = [solver.closed_form(end, state.given) for end in _largest_margins(state)]
        worst, best = (end.term for end in ends)
        falls = NeverRises(u, between(-best, u, worst), loss)
        if worst != best:
            beyond = supremum(u, between(worst, u, best), loss)
            falls = all_of(falls, compare(beyond, "<=", state.problem.loss_at(worst)))
    found = solver.condition(falls, state.given)
    if found.term is sp.false:
        return None
    goals = [
        replace(goal, where=all_of(goal.where, case), non_increasing=non_increasing)
        for goal in state.goals
        for case, non_increasing in ((found.term, True), (negation(found.term), False))
        if case is not sp.false
        and not (case is not sp.true and solver.proves(negation(case), all_of(state.given, goal.where)))
    ]
    claim = say("φ never increases" + " on the margins that the family reaches" * bool(ends))
    if ends and worst != best:
        claim = say(
            "φ never increases from {least} to {worst}, and is no higher than at that end up to {best}",
            least=-best,
            worst=worst,
            best=best,
        )
    result = say(
        "{claim}" if found.term is sp.true else "Where {where}, {claim}", claim=claim, where=found.term
    )
    ending = (
        ", so its supremum on the ball is φ(M̲) for y = +1 and φ(−M̄) for y = −1." if state.problem.sup else "."
    )
    return Conclusion(joined([result, say(ending)], ""), {"goals": tuple(goals)}, owed(claim, *ends, found))


@rule(uses=["lemma-ball-bounds", "lemma-candidates"])
def peaks(state: State) -> Conclusion | None:
    """The supremum of φ over a ball is at one of its ends, or at a peak of φ that it contains."""
    loss, goals = state.problem.loss, state.goals or ()
    if not state.problem.sup or all(goal.non_increasing for goal in goals) or is_transcendental(loss):
        return None
    (left, right), z = WINDOW_ENDS, state.fresh("z")
    window = supremum(z, between(left, z, right), state.problem.loss_at(z))
    found = state.solver.closed_form(window, all_of(state.given, compare(left, "<=", right)))
    names = {left: state.fresh("l"), right: state.fresh("r")}
    result = say(
        "On a ball whose margins run from {l} to {r}, the supremum of φ is {sup}.",
        l=names[left],
        r=names[right],
        sup=substitute(found.term, names),
    )
    return Conclusion(
        result, {"window": found.term}, owed(say("the candidates left out are never the greatest"), found)
    )


def _largest_margins(state: State) -> list[sp.Expr]:
    """How large the worst and the best margin on a ball can be, which they are at the largest norm."""
    worst, best = [], []
    for chart in state.charts:
        if not chart.is_bounded:
            return [sp.oo, sp.oo]
        left, right = (chart.lower, chart.upper) if state.problem.sup else (chart.value, chart.value)
        worst += [supremum_over(chart.variables, chart.box, end) for end in (left, -right)]
        best += [supremum_over(chart.variables, chart.box, end) for end in (right, -left)]
    largest = {t: sp.S.One if state.problem.norm is None else state.problem.norm}
    return [substitute(greatest(*sizes), largest) for sizes in (worst, best)]
