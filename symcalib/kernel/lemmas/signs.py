"""The inputs, sorted by the signs that hypotheses keep on their ball, and the loss on such a ball."""

from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import WINDOW_ENDS, Chart, Facts, Goal, Kind, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.kernel.lemmas.extremes import Window, extremes
from symcalib.model.setting import ADVERSARIAL
from symcalib.terms import (
    Formula,
    NeverRises,
    all_of,
    any_of,
    between,
    compare,
    exist,
    for_all,
    greatest,
    negation,
    substitute,
    supremum,
    supremum_over,
)
from symcalib.terms.branches import defined
from symcalib.terms.shape import continuous

# Whether some hypothesis is positive on the whole ball, and whether some is negative.
SIGNS = {
    "distinguishing": (True, True),
    "only_positive": (True, False),
    "only_negative": (False, True),
    "vacuous": (False, False),
}


@step("definition-6", needs=("charts",), gives="goals")
def robust_signs(facts: Facts, ledger: Ledger, by_extremes: bool) -> Facts:
    """An input is distinguishing, one-sided or vacuous, by the signs that hypotheses keep on its ball."""
    require(facts.setting.is_about_signs and not facts.losses, "one φ and a 0/1 loss")
    about = "these ranges are exact"

    def escapes(kind: Kind) -> Formula:
        somewhere = any_of(*(_escapes(facts, ledger, chart, kind, by_extremes) for chart in facts.charts))
        return ledger.ask(about, "condition", somewhere, facts.at_any_norm)

    positive = escapes("low")
    both = (positive, positive if facts.has("symmetric") else escapes("high"))
    kinds = {
        name: all_of(*(where if sign else negation(where) for where, sign in zip(both, signs, strict=True)))
        for name, signs in SIGNS.items()
    }
    goals = [
        Goal(ledger.simpler(all_of(facts.setting.norms, kinds[name]), facts.given), *signs)
        for name, signs in SIGNS.items()
        if any(signs) and (all(signs) or not facts.has("symmetric"))
    ]
    goals = [goal for goal in goals if goal.where is not sp.false]
    inputs = any_of(*(goal.where for goal in goals)) if goals else sp.true
    cells = dict(zip(facts.setting.target.cells[:2], both, strict=True))  # the others are never the cheaper
    return replace(facts, goals=tuple(goals), inputs=inputs, norms=kinds, cells=cells)


def _escapes(facts: Facts, ledger: Ledger, chart: Chart, kind: Kind, by_extremes: bool) -> Formula:
    """That not every hypothesis of the chart is of this kind."""
    if not by_extremes:
        return exist(chart.variables, chart.box, negation(facts.is_of_kind(chart.triple, kind)))
    require(facts.setting.target == ADVERSARIAL, "cells that are open")
    if kind == "low":
        return compare(furthest(facts, ledger, chart, chart.lower, 1), ">", 0)
    return compare(furthest(facts, ledger, chart, chart.upper, -1), "<", 0)


def furthest(facts: Facts, ledger: Ledger, chart: Chart, term: sp.Expr, side: int) -> sp.Expr:
    """The supremum (side 1) or infimum (−1) over the chart, one variable after another."""
    require(chart.is_bounded, "bounded weights")
    for done, each in enumerate(chart.ranges, start=1):
        given = all_of(facts.at_any_norm, *(later.formula for later in chart.ranges[done:]))
        ledger.require("the family has a value beyond its ranges too", defined(term), given)
        term = extremes(Window(term, each.symbol, each.low, each.high, given), ledger)[side > 0]
    return term


@step("lemma-ends-of-the-ball", needs=("goals",))
def never_increases(facts: Facts, ledger: Ledger) -> Facts:
    """Where φ never increases on the margins that occur, its supremum on the ball is at M̲ or M̄."""
    about, given, u = "φ never increases on the margins that occur", facts.given, facts.fresh("u")
    loss, where = facts.problem.loss_at(u), sp.true
    if not ledger.proves("φ never increases", NeverRises(u, sp.true, loss), given):
        worst, best = (ledger.ask(about, "closed form", end, given) for end in _largest_margins(facts))
        falls = NeverRises(u, between(-best, u, worst), loss)
        if worst != best:
            beyond = supremum(u, between(worst, u, best), loss)
            falls = all_of(falls, compare(beyond, "<=", facts.problem.loss_at(worst)))
        where = ledger.ask(about, "condition", falls, given)
    require(where is not sp.false, "a loss that never increases, for some parameters")
    goals = [
        replace(goal, where=all_of(goal.where, case), non_increasing=non_increasing)
        for goal in facts.goals
        for case, non_increasing in ((where, True), (negation(where), False))
        if case is sp.true or not ledger.proves(about, negation(case), all_of(given, goal.where))
    ]
    return replace(facts, goals=tuple(goals))


def _largest_margins(facts: Facts) -> list[sp.Expr]:
    """How large the worst and the best margin on a ball can be."""
    worst, best = [], []
    for chart in facts.charts:
        if not chart.is_bounded:
            return [sp.oo, sp.oo]
        left, right = facts.setting.surrogate.ends(chart.triple)
        worst += [supremum_over(chart.variables, chart.box, end) for end in (left, -right)]
        best += [supremum_over(chart.variables, chart.box, end) for end in (right, -left)]
    return [substitute(greatest(*sizes), facts.largest_norm) for sizes in (worst, best)]


def has_no_jump(facts: Facts, ledger: Ledger) -> None:
    about, u = "φ is continuous", facts.fresh("u")
    ledger.require(
        about, continuous(facts.problem.loss_at(u), u, ledger.oracle(about, facts.given)), facts.given
    )


def falls_on_the_left(facts: Facts, ledger: Ledger) -> None:
    ledger.require("φ never increases left of 0", left_trend(facts), facts.given)


def left_trend(facts: Facts) -> Formula:
    u = facts.fresh("u")
    return NeverRises(u, compare(u, "<=", 0), facts.problem.loss_at(u))


def stays_high_on_the_left(facts: Facts, ledger: Ledger) -> None:
    """A trend is mostly the quicker to prove."""
    if not ledger.proves("φ never increases left of 0", left_trend(facts), facts.given):
        u, loss_at = facts.fresh("u"), facts.problem.loss_at
        high = for_all(u, compare(u, "<=", 0), compare(loss_at(u), ">=", loss_at(sp.S.Zero)))
        ledger.require("φ is at least φ(0) left of 0", high, facts.given)


@step("lemma-ball-bounds", "lemma-candidates", needs=("defined",))
def peaks(facts: Facts, ledger: Ledger) -> Facts:
    """The supremum of φ over a ball is at one of its ends, or at a peak of φ that it contains."""
    (left, right), z = WINDOW_ENDS, facts.fresh("z")
    highest = supremum(z, between(left, z, right), facts.problem.loss_at(z))
    about, given = "the candidates left out are never the greatest", compare(left, "<=", right)
    return replace(facts, window=ledger.ask(about, "closed form", highest, all_of(facts.given, given)))
