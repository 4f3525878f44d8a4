"""Definition 2 as comparisons of infima."""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import BY_ETA, EVEN, HALF, Fact, Facts, Gap, Goal, Kind, Patch, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.model.derivation import Inequality
from symcalib.model.setting import ADVERSARIAL, EVERY_ETA
from symcalib.model.symbols import eta, s
from symcalib.terms import Formula, NeverRises, all_of, any_of, compare, negation, substitute

_NEEDS: tuple[Fact, ...] = ("goals", "reach", "bounded below")


@step("theorem-7", needs=(*_NEEDS, "symmetric"), gives="criterion")
def nothing_to_show(facts: Facts, ledger: Ledger) -> Facts:
    """On a symmetric family that is not regular, every loss is calibrated."""
    require(not facts.goals, "a family that is not regular")
    return _stated(facts, ledger)


@step("lemma-26", needs=(*_NEEDS, "symmetric"), gives="criterion")
def symmetric_criterion(facts: Facts, ledger: Ledger) -> Facts:
    """On a symmetric family, calibration is three comparisons of infima at each distinguishing input."""
    return _stated(facts, ledger)


@step("lemma-28", needs=_NEEDS, gives="criterion")
def link_criterion(facts: Facts, ledger: Ledger) -> Facts:
    """With a non-decreasing link and a large enough bias, the same three comparisons apply at every input."""
    link = getattr(facts.problem.family, "link", None)
    require(link is not None and facts.setting.target == ADVERSARIAL, "a link and the adversarial target")
    require(all(goal.has_both_signs for goal in facts.goals), "both signs")
    ledger.require(
        "every input is distinguishing", any_of(*(x.where for x in facts.goals)), facts.at_any_norm
    )
    ledger.require("the link never decreases", NeverRises(s, sp.true, -sp.S(link)), facts.given)
    return _stated(facts, ledger)


@step("lemma-general-criterion", needs=_NEEDS, gives="criterion")
def general_criterion(facts: Facts, ledger: Ledger) -> Facts:
    """For any family, the bad hypotheses at an input depend only on which signs can be robust there."""
    return _stated(facts, ledger)


def _stated(facts: Facts, ledger: Ledger) -> Facts:
    gaps = (gap for goal in facts.goals for gap in _gaps(facts, ledger, goal))
    criterion = tuple(gap for gap in gaps if gap.inequality.where is not sp.false)
    return reduced_to(replace(facts, criterion=criterion), *((gap.goal, gap.inequality) for gap in criterion))


def reduced_to(facts: Facts, *reduced: tuple[Goal, Inequality]) -> Facts:
    require(
        facts.written is None and facts.units is None and not facts.has("calibrated"),
        "a criterion that is still open",
    )
    return replace(facts, reduced=reduced, inequalities=tuple(each for _, each in reduced))


def as_stated(facts: Facts) -> tuple[Gap, ...]:
    """The criterion, if no lemma has reduced it yet."""
    require([x for _, x in facts.reduced] == [x.inequality for x in facts.criterion], "the whole criterion")
    return facts.criterion


def open_goals(facts: Facts) -> list[Goal]:
    """Those with both signs whose criterion no lemma has settled yet."""
    goals = [goal for goal in dict(facts.reduced) if goal.has_both_signs and not goal.is_settled]
    require(goals and facts.setting.etas == EVERY_ETA, "an open criterion with both signs, at every η")
    return goals


def norms_of(facts: Facts, ledger: Ledger, goals: Sequence[Goal]) -> Formula:
    return ledger.simpler(any_of(*(goal.where for goal in goals)), facts.given)


def settling(
    facts: Facts, goals: Sequence[Goal], *new: tuple[Goal, Inequality], only_where: Formula = sp.true
) -> Facts:
    """With the `new` inequalities in place of those of the goals, perhaps for some parameters only."""
    kept = [(replace(goal, is_settled=True), each) for goal, each in new]
    for goal, each in facts.reduced:
        rest = negation(only_where) if goal in goals else sp.true
        if rest is not sp.false:
            kept.append(
                (replace(goal, where=all_of(goal.where, rest)), replace(each, where=all_of(each.where, rest)))
            )
    return reduced_to(facts, *kept)


def failing_at_the_centre(facts: Facts, where: Formula, half: sp.Expr, holds: Formula) -> Facts:
    """At these norms the criterion is that something beats the ball (−half, half) at η = ½."""
    u, goal = facts.fresh("u"), Goal(where, True, True, non_increasing=True)
    centre = Patch((u,), compare(u, "==", half), -u, u, facts.charts[0])
    gap = Gap(facts.inequality(where, holds), goal, ("straddling",), HALF, (centre,))
    return replace(facts, criterion=(gap, *facts.criterion))


def mirrors_eta(facts: Facts, ledger: Ledger) -> bool:
    """Whether each η < ½ asks the same as 1 − η, which is allowed with it."""
    etas = facts.setting.etas
    mirrored = sp.true if etas == EVERY_ETA else substitute(etas, {eta: 1 - eta})
    given = all_of(facts.at_any_norm, etas)
    return facts.has("symmetric") and ledger.proves("1 − η is allowed with η", mirrored, given)


def _gaps(facts: Facts, ledger: Ledger, goal: Goal) -> list[Gap]:
    """Every hypothesis is low or high, so staying above the minimum is staying above the other kind."""

    def gap(bad: Kind, good: tuple[Kind, ...], place: sp.Expr, *etas: Formula) -> Gap:
        where, weights = all_of(goal.where, *etas), BY_ETA if place == eta else EVEN
        if facts.setting.etas != EVERY_ETA:
            allowed = all_of(where, substitute(facts.setting.etas, {eta: place}))
            where = ledger.ask("these norms and η are allowed", "condition", allowed, facts.given)
        risks = (facts.least_risk(goal, *kinds, weights=weights) for kinds in ((bad,), good))
        return Gap(
            facts.inequality(where, compare(next(risks), ">", next(risks))), goal, (bad,), place, good=good
        )

    def above(bad: Kind, tie: sp.Expr) -> Gap:
        """Beyond the η at which the best hypothesis of this kind is as good for the target as any."""
        if bad == "low":
            return gap(bad, ("high",), eta, compare(eta, ">", tie), compare(eta, "<=", 1))
        return gap(bad, ("low",), eta, compare(eta, ">=", 0), compare(eta, "<", tie))

    has_straddlers = facts.setting.target.has_straddlers
    if not goal.has_both_signs:
        return (
            [above("low", sp.S.Zero) if goal.positive else above("high", sp.S.One)] if has_straddlers else []
        )
    gaps = [above("low", HALF)] if mirrors_eta(facts, ledger) else [above("low", HALF), above("high", HALF)]
    if not has_straddlers:
        return gaps
    return [gap("straddling", ("high",) if facts.has("symmetric") else ("high", "low"), HALF), *gaps]
