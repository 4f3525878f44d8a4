"""Lemmas by which η = ½ settles the criterion at every other η."""

from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import EVEN, Facts, Goal, Kind, Patch, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.kernel.lemmas.criterion import failing_at_the_centre, open_goals, settling
from symcalib.kernel.lemmas.reach import bias_of, has_ample_bias, has_monotone_link
from symcalib.model.derivation import Inequality
from symcalib.model.setting import ADVERSARIAL
from symcalib.model.symbols import t
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    compare,
    conjuncts,
    exist,
    for_all_of,
    infimum,
    infimum_over,
    substitute,
)
from symcalib.terms.shape import convex


def _open_goals(facts: Facts, non_increasing: bool) -> list[Goal]:
    goals = [goal for goal in open_goals(facts) if goal.non_increasing or not non_increasing]
    require(goals and facts.setting.target == ADVERSARIAL, "such goals and the adversarial target")
    return goals


@step("lemma-centre", needs=("criterion",))
def centre_wins(facts: Facts, ledger: Ledger) -> Facts:
    """If the even part is least at 0, the narrowest hypothesis centred on 0 straddles and is optimal."""
    goals, loss_at, u = _open_goals(facts, non_increasing=False), facts.problem.loss_at, facts.fresh("u")
    require(facts.setting.is_plain, "the largest norm to be allowed")
    least_at_zero = compare(infimum(u, sp.true, loss_at(u) + loss_at(-u)), ">=", 2 * loss_at(sp.S.Zero))
    ledger.require("φ(u) + φ(−u) is least at 0", least_at_zero, facts.given)
    where = ledger.simpler(substitute(any_of(*(x.where for x in goals)), facts.largest_norm), facts.given)
    chart, given, half = facts.charts[0], all_of(facts.given, where), sp.S.Zero
    box = substitute(chart.box, facts.largest_norm)
    left, right = facts.setting.surrogate.ends(chart.triple.at(facts.largest_norm))
    if facts.setting.surrogate.sees_ball:
        width = sp.expand_mul(right - left)
        moving = [x for x in chart.variables if width.has(x)]
        ranges = all_of(*(part for part in conjuncts(box) if part.has(*moving)))
        half = ledger.ask(
            "no hypothesis is narrower", "closed form", infimum_over(moving, ranges, width / 2), given
        )
    if half != 0:
        ledger.require(
            "φ is convex", convex(loss_at(u), u, ledger.oracle("φ is convex", facts.given)), facts.given
        )
    # The values f(x) of an unbroken family form an interval, which holds numbers of both signs.
    if facts.setting.surrogate.sees_ball or not facts.has("unbroken"):
        centred = exist(chart.variables, box, all_of(compare(left, "==", -half), compare(right, "==", half)))
        ledger.require("a narrowest hypothesis is centred on 0", centred, given)
    goal = Goal(all_of(compare(t, "==", facts.largest_norm[t]), where), True, True)
    facts = failing_at_the_centre(facts, goal.where, half, sp.false)
    return settling(facts, goals, (goal, Inequality(goal.where, sp.false)))


@step("lemma-even-part", needs=("criterion", "symmetric"))
def even_part(facts: Facts, ledger: Ledger) -> Facts:
    """On a symmetric family, straddlers must lose at η = ½ to hypotheses that lean to the positive side."""
    goals = _open_goals(facts, non_increasing=True)
    for goal in goals:
        _straddlers_between(facts, ledger, goal, "high", "low")
    # With several weights the patches keep only the narrowest balls, and may lack their mirror images.
    folded = leaning(facts) if all(len(chart.variables) == 1 for chart in facts.charts) else facts
    holds = straddlers_lose(folded, goals[0])
    return settling(facts, goals, *((x, facts.inequality(x.where, holds)) for x in goals))


def straddlers_lose(facts: Facts, goal: Goal) -> Formula:
    """To the high hypotheses, at η = ½."""
    straddling, high = (facts.least_risk(goal, kind, weights=EVEN) for kind in ("straddling", "high"))
    return compare(straddling, ">", high)


def leaning(facts: Facts) -> Facts:
    """With only those hypotheses whose ball has its centre at 0 or right of it."""
    reach = {
        kind: tuple(replace(x, where=all_of(x.where, compare(x.left + x.right, ">=", 0))) for x in patches)
        for kind, patches in facts.reach.items()
    }
    return replace(facts, reach=reach)


@step("lemma-balance", needs=("criterion",))
def balance(facts: Facts, ledger: Ledger) -> Facts:
    """At η = ½ the best positive and the best negative hypotheses must tie, and beat the straddlers."""
    goals = _open_goals(facts, non_increasing=True)
    for goal in goals:
        _straddlers_between(facts, ledger, goal, "high", "low")
        _straddlers_between(facts, ledger, goal, "low", "high")
    low, high, straddling = (
        facts.least_risk(goals[0], x, weights=EVEN) for x in ("low", "high", "straddling")
    )
    conditions = (compare(straddling, ">", low), compare(low, "==", high))
    return settling(
        facts, goals, *((x, facts.inequality(x.where, holds)) for x in goals for holds in conditions)
    )


def _straddlers_between(facts: Facts, ledger: Ledger, goal: Goal, winning: Kind, bad: Kind) -> None:
    """Some straddler is as good as the bad hypothesis for one label, and as the winner for the other.

    A winner that a straddler matches for both labels needs nothing: it cannot win.
    """
    about, given = (
        "a straddler lies between each bad hypothesis and each good one",
        all_of(facts.given, goal.where),
    )
    chart, bias = facts.charts[0], bias_of(facts.charts[0])
    if bias and chart.ranges[1:] and facts.has("unbroken"):  # a ball may be moved towards 0 until it touches
        can_move = has_monotone_link(ledger, chart, bias, facts.given) or has_ample_bias(
            ledger, chart, bias, given
        )
        if can_move:
            return
    winners, losers, straddlers = (
        [facts.renamed(patch, mark) for patch in facts.reach[kind]]
        for kind, mark in zip((winning, bad, "straddling"), "123", strict=True)
    )

    def between(winner: Patch, left: sp.Expr, right: sp.Expr) -> Formula:
        mixed = (left, winner.right) if winning == "high" else (winner.left, right)
        return any_of(
            *(
                exist(
                    x.variables,
                    x.where,
                    all_of(compare(x.left, ">=", ends[0]), compare(x.right, "<=", ends[1])),
                )
                for ends in (mixed, (winner.left, winner.right))
                for x in straddlers
            )
        )

    # No bad ball gets past 0, and that bound, with a quantifier less, is mostly enough.
    at_zero = all_of(*(for_all_of(x.variables, x.where, between(x, sp.S.Zero, sp.S.Zero)) for x in winners))
    if not (facts.setting.surrogate.sees_ball and ledger.proves(about, at_zero, given)):
        claims = [
            for_all_of((*x.variables, *y.variables), all_of(x.where, y.where), between(x, y.left, y.right))
            for x in winners
            for y in losers
        ]
        ledger.require(about, all_of(*claims), given)
