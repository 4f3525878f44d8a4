"""Rules that remove η: for a loss that never increases, η = ½ settles every other value."""

from dataclasses import replace

import sympy as sp

from symcalib.model.derivation import Inequality, Obligation
from symcalib.model.sentence import say
from symcalib.tactics.bias import ample_bias, bias_of, monotone_link
from symcalib.tactics.continuity import is_unbroken, unbroken_family
from symcalib.tactics.criterion import EVEN, inequality
from symcalib.tactics.rule import Conclusion, rule
from symcalib.tactics.state import Goal, Kind, Patch, State
from symcalib.terms import Formula, all_of, any_of, compare, exist, for_all_of, substitute


@rule(uses=["lemma-even-part"])
def even_part(state: State) -> Conclusion | None:
    """On a symmetric family, straddlers must lose at η = ½ to hypotheses that lean to the positive side."""
    goals = _goals(state)
    if not goals or not state.symmetric:
        return None
    assert state.reach is not None
    leaning = {
        kind: tuple(
            replace(patch, where=all_of(patch.where, compare(patch.left + patch.right, ">=", 0)))
            for patch in patches
        )
        for kind, patches in state.reach.items()
    }
    # With several weights the patches keep only the narrowest balls, and may lack their mirror images.
    folded = (
        replace(state, reach=leaning) if all(len(chart.variables) == 1 for chart in state.charts) else state
    )
    holds = compare(folded.least_risk("straddling", EVEN, True), ">", folded.least_risk("high", EVEN, True))
    result = say(
        "Where φ never increases, the comparison at η = ½ implies the other two. So only the even part "
        "S = {even} matters: its infimum over the straddlers must exceed its infimum over the family.",
        even=_even_part(state),
    )
    provided = [owed for goal in goals for owed in _straddlers_between(state, goal, "high", "low")]
    return Conclusion(result, {"reduced": _replaced(state, goals, [holds])}, provided)


@rule(uses=["lemma-balance"])
def balance(state: State) -> Conclusion | None:
    """At η = ½ the best positive and the best negative hypotheses must tie, and beat the straddlers."""
    goals = _goals(state)
    if not goals:
        return None
    low, high, straddling = (state.least_risk(kind, EVEN, True) for kind in ("low", "high", "straddling"))
    result = say(
        "Where both signs occur and φ never increases, only the even part S = {even} matters. Its infima "
        "over M̲ ≤ 0 and over M̄ ≥ 0 must be equal, or one side would still win just past η = ½, and its "
        "infimum over the straddlers must exceed them.",
        even=_even_part(state),
    )
    provided = [
        owed
        for goal in goals
        for kinds in (("high", "low"), ("low", "high"))
        for owed in _straddlers_between(state, goal, *kinds)
    ]
    conditions = [compare(straddling, ">", low), compare(low, "==", high)]
    return Conclusion(result, {"reduced": _replaced(state, goals, conditions)}, provided)


def _goals(state: State) -> list[Goal]:
    if state.problem.target != "adversarial":
        return []
    return [goal for goal in state.goals or () if goal.positive and goal.negative and goal.non_increasing]


def _even_part(state: State) -> str:
    return "φ(M̲) + φ(−M̄)" if state.problem.sup else "φ(f(x)) + φ(−f(x))"


def _replaced(
    state: State, goals: list[Goal], conditions: list[Formula]
) -> tuple[tuple[Goal, Inequality], ...]:
    new = [(goal, inequality(state, goal.where, holds)) for goal in goals for holds in conditions]
    return (*new, *(pair for pair in state.reduced if pair[0] not in goals))


def _straddlers_between(state: State, goal: Goal, winning: Kind, bad: Kind) -> list[Obligation]:
    """Some straddler is as good as the bad hypothesis for one label, and as the winner for the other.

    A winner that a straddler matches for both labels needs nothing: it cannot win.
    """
    assert state.reach is not None
    about, given = (
        say("a straddler lies between each bad hypothesis and each good one"),
        all_of(state.given, goal.where),
    )
    if shifting := _by_shifting(state, given):
        return [unbroken_family(state), Obligation(about, *shifting)]

    def copies(kind: Kind, mark: str) -> list[Patch]:
        return [_renamed(state, patch, mark) for patch in state.reach[kind]]  # type: ignore[index]

    def some_straddler(left: sp.Expr, right: sp.Expr) -> Formula:
        return any_of(
            *(
                exist(
                    each.variables,
                    each.where,
                    all_of(compare(each.left, ">=", left), compare(each.right, "<=", right)),
                )
                for each in copies("straddling", "3")
            )
        )

    def between(winner: Patch, left: sp.Expr, right: sp.Expr) -> Formula:
        ends = (left, winner.right) if winning == "high" else (winner.left, right)
        return any_of(some_straddler(*ends), some_straddler(winner.left, winner.right))

    # No bad ball gets past 0, and that bound, with a quantifier less, is mostly enough.
    if state.problem.sup:
        winners = copies(winning, "1")
        claim = all_of(*(for_all_of(x.variables, x.where, between(x, sp.S.Zero, sp.S.Zero)) for x in winners))
        if state.solver.proves(claim, given):
            return [Obligation(about, claim, given)]
    claims = []
    for winner in copies(winning, "1"):
        for loser in copies(bad, "2"):
            either = between(winner, loser.left, loser.right)
            claims.append(
                for_all_of((*winner.variables, *loser.variables), all_of(winner.where, loser.where), either)
            )
    return [Obligation(about, all_of(*claims), given)]


def _by_shifting(state: State, given: Formula) -> tuple[Formula, Formula] | None:
    """A proved claim, and its context, under which a ball can be moved towards 0 until it touches."""
    chart = state.charts[0]
    if len(chart.ranges) < 2 or (bias := bias_of(chart)) is None or not is_unbroken(state):
        return None
    if (monotone := monotone_link(state, chart, bias)) is not None:
        return monotone, state.given
    ample = ample_bias(chart, bias)
    return (ample, given) if state.solver.proves(ample, given) else None


def _renamed(state: State, patch: Patch, mark: str) -> Patch:
    names = {variable: state.fresh(f"{variable}_{mark}") for variable in patch.variables}
    where, left, right = (substitute(term, names) for term in (patch.where, patch.left, patch.right))
    return Patch(tuple(names.values()), where, left, right, patch.chart)
