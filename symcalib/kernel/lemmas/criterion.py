"""Definition 2 as comparisons of infima."""

from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import EVEN, HALF, Fact, Facts, Gap, Goal, Kind, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.model.derivation import Inequality
from symcalib.model.setting import ADVERSARIAL
from symcalib.model.symbols import eta, s
from symcalib.terms import NeverRises, all_of, any_of, compare

_NEEDS: tuple[Fact, ...] = ("goals", "reach", "bounded below")


@step("theorem-7", needs=(*_NEEDS, "symmetric"), gives="criterion")
def nothing_to_show(facts: Facts, ledger: Ledger) -> Facts:
    """On a symmetric family that is not regular, every loss is calibrated."""
    require(not facts.goals, "a family that is not regular")
    return _stated(facts)


@step("lemma-26", needs=(*_NEEDS, "symmetric"), gives="criterion")
def symmetric_criterion(facts: Facts, ledger: Ledger) -> Facts:
    """On a symmetric family, calibration is three comparisons of infima at each distinguishing input."""
    return _stated(facts)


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
    return _stated(facts)


@step("lemma-general-criterion", needs=_NEEDS, gives="criterion")
def general_criterion(facts: Facts, ledger: Ledger) -> Facts:
    """For any family, the bad hypotheses at an input depend only on which signs can be robust there."""
    return _stated(facts)


def _stated(facts: Facts) -> Facts:
    criterion = tuple(gap for goal in facts.goals for gap in _gaps(facts, goal))
    return reduced_to(replace(facts, criterion=criterion), *((gap.goal, gap.inequality) for gap in criterion))


def reduced_to(facts: Facts, *reduced: tuple[Goal, Inequality]) -> Facts:
    require(facts.written is None and not facts.has("calibrated"), "a criterion that is still open")
    return replace(facts, reduced=reduced, inequalities=tuple(each for _, each in reduced))


def _gaps(facts: Facts, goal: Goal) -> list[Gap]:
    """Every hypothesis is low or high, so staying above the minimum is staying above the other kind."""

    def above(bad: Kind, tie: sp.Expr) -> Gap:
        """Beyond the η at which the best hypothesis of this kind is as good for the target as any."""
        etas = (compare(eta, ">", tie), compare(eta, "<=", 1))
        if bad == "high":
            etas = (compare(eta, ">=", 0), compare(eta, "<", tie))
        holds = compare(
            facts.least_risk(goal, bad), ">", facts.least_risk(goal, "high" if bad == "low" else "low")
        )
        return Gap(facts.inequality(all_of(goal.where, *etas), holds), goal, bad, eta)

    has_straddlers, is_symmetric = facts.setting.target.has_straddlers, facts.has("symmetric")
    if not goal.has_both_signs:
        return (
            [above("low", sp.S.Zero) if goal.positive else above("high", sp.S.One)] if has_straddlers else []
        )
    gaps = [above("low", HALF)] if is_symmetric else [above("low", HALF), above("high", HALF)]
    if not has_straddlers:
        return gaps
    others: tuple[Kind, ...] = ("high",) if is_symmetric else ("high", "low")
    holds = compare(
        facts.least_risk(goal, "straddling", weights=EVEN), ">", facts.least_risk(goal, *others, weights=EVEN)
    )
    return [Gap(facts.inequality(goal.where, holds), goal, "straddling", HALF), *gaps]
