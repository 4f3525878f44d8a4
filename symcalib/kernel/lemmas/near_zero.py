"""Lemmas that read the verdict off how φ sets out from 0."""

from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import BY_ETA, EVEN, HALF, Facts, Goal, Patch, step
from symcalib.kernel.lemma import Ledger, as_a, require
from symcalib.kernel.lemmas.criterion import failing_at_the_centre, norms_of, open_goals, settling
from symcalib.kernel.lemmas.signs import falls_on_the_left, has_no_jump, stays_high_on_the_left
from symcalib.model.derivation import Inequality
from symcalib.model.problem import ExpressionFamily, Networks
from symcalib.model.setting import MARGIN, STANDARD, SUPREMUM, Setting
from symcalib.model.symbols import eta, s
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    cases,
    compare,
    exist,
    for_all,
    for_all_of,
    infimum,
    is_infinity,
    negation,
    substitute,
)
from symcalib.terms.branches import alternatives
from symcalib.terms.shape import continuous_at

Limit = list[tuple[sp.Expr, Formula]]  # its values, which may be infinite, each with its parameters


def limit_by_cases(facts: Facts, ledger: Ledger, about: str, term: sp.Expr, place: sp.Expr) -> Limit:
    """As u falls to 0, or rises to ∞."""
    side = -1 if place is sp.oo else 1
    found = ledger.ask(about, "limit by cases", sp.Tuple(term, facts.fresh("u"), place, side), facts.given)
    values, guards = zip(*(alternatives(found) if found.is_Piecewise else [(found, sp.true)]), strict=True)
    return [(x, all_of(guards[i], *map(negation, guards[:i]))) for i, x in enumerate(values)]


def has_limit(limit: Limit, relation: str, other: sp.Expr | int) -> Formula:
    return any_of(*(all_of(where, _compared(value, relation, sp.S(other))) for value, where in limit))


def _compared(left: sp.Expr, relation: str, right: sp.Expr) -> Formula:
    """Beside an infinity, any finite term is as good as 0."""
    if is_infinity(left) or is_infinity(right):
        left, right = (x if is_infinity(x) else sp.S.Zero for x in (left, right))
    return compare(left, relation, right)


def _changes(facts: Facts) -> tuple[sp.Expr, sp.Expr]:
    """What the margin u gains over the margin 0, and what −u costs."""
    loss_at, u = facts.problem.loss_at, facts.fresh("u")
    return loss_at(sp.S.Zero) - loss_at(u), loss_at(-u) - loss_at(sp.S.Zero)


def _rates(facts: Facts, ledger: Ledger, order: sp.Expr) -> list[Limit]:
    """Of the gain and the cost, as multiples of a power of u. Those of order 1 are the slopes."""
    require(order.free_symbols <= set(facts.problem.parameters), "an order in the parameters")
    ledger.require_real(facts.given, order)
    ledger.require("the order is positive", compare(order, ">", 0), facts.given)
    power = facts.fresh("u") ** order
    return [
        limit_by_cases(facts, ledger, "φ sets out from 0 at these rates", x / power, sp.S.Zero)
        for x in _changes(facts)
    ]


@step("lemma-slopes-at-zero", needs=("criterion", "symmetric"))
def slopes_at_zero(facts: Facts, ledger: Ledger, order: sp.Expr, by_signs: bool) -> Facts:
    """Just above t = γ, a neuron gains next to nothing on one label, so it must lose nothing on the other."""
    goals = open_goals(facts)
    require(facts.setting == Setting(SUPREMUM), "a supremum-based loss on the whole unit ball")
    where = norms_of(facts, ledger, goals)
    if not isinstance(facts.problem.family, Networks):
        _is_a_cone(facts, ledger, all_of(facts.given, where))
    falls_on_the_left(facts, ledger)
    gain, cost = _rates(facts, ledger, order)
    holds = all_of(has_limit(gain, ">", 0), has_limit(cost, "==", 0))
    fails = all_of(has_limit(gain, "<", sp.oo), has_limit(cost, ">", 0))
    if by_signs:
        about = "φ sets out from 0 in these directions"
        ones = (cases((1, compare(x, ">", 0)), (0, sp.true)) for x in _changes(facts))
        gains, costs = (has_limit(limit_by_cases(facts, ledger, about, x, sp.S.Zero), ">", 0) for x in ones)
        holds, fails = any_of(holds, all_of(gains, negation(costs))), any_of(fails, negation(gains))
    ledger.require("the rates at 0 settle the matter", any_of(holds, fails), facts.given)
    holds = ledger.ask("this is where φ has such rates", "condition", holds, facts.given)
    goal = Goal(where, True, True, non_increasing=True)
    beaten = compare(2 * facts.problem.loss_at(sp.S.Zero), ">", facts.least_risk(goal, "high", weights=EVEN))
    return settling(
        failing_at_the_centre(facts, where, sp.S.Zero, beaten), goals, (goal, Inequality(where, holds))
    )


def _is_a_cone(facts: Facts, ledger: Ledger, given: Formula) -> None:
    """The hypotheses are linear, and their norms fill a bounded interval from 0."""
    family = as_a(ExpressionFamily, facts.problem.family)
    require(facts.has("unbroken") and facts.charts[0].is_bounded, "bounded weights without a jump")
    slope = substitute(family.expression, {s: sp.S.One})
    ledger.require(
        "the hypotheses are linear", compare(family.expression, "==", slope * s), all_of(given, family.box)
    )
    ledger.require(
        "0 is a hypothesis", exist(family.variables[1:], family.box, compare(slope, "==", 0)), given
    )


@step("lemma-right-sign", needs=("criterion", "unbroken"))
def right_sign(facts: Facts, ledger: Ledger, is_mirrored: bool, leans: bool, order: sp.Expr | None) -> Facts:
    """For the standard target it is enough to beat the value 0, and that neither sign is ahead at η = ½."""
    require((facts.setting.surrogate, facts.setting.target) == (MARGIN, STANDARD), "its setting")
    goals, loss_at, u = open_goals(facts), facts.problem.loss_at, facts.fresh("u")
    where = norms_of(facts, ledger, goals)
    goal, given = Goal(where, True, True), all_of(facts.given, where)
    patches = (*facts.reach["low"], *facts.reach["high"])
    claims = []
    if is_mirrored:
        mirrored = (
            for_all_of(x.variables, x.where, _reaches(facts, patches, "==", -x.left)) for x in patches
        )
        ledger.require("with each value the family has its negative", all_of(*mirrored), given)
    else:
        ledger.require("some value is positive", _reaches(facts, patches, ">", sp.S.Zero), given)
        about = "φ is continuous at 0"
        ledger.require(
            about, continuous_at(loss_at(u), u, sp.S.Zero, ledger.oracle(about, facts.given)), facts.given
        )
        low, high = (facts.least_risk(goal, kind, weights=EVEN) for kind in ("low", "high"))
        claims.append(facts.inequality(where, compare(low, "==", high)))
    if leans:
        require(is_mirrored, "values that are symmetric")
        _leans(facts, ledger)
    else:
        stays_high_on_the_left(facts, ledger)
    if order is not None:
        gain, cost = _rates(facts, ledger, order)
        cheap = any_of(*(all_of(x, has_limit(gain, ">=", value)) for value, x in cost if value is not sp.oo))
        steep = ledger.ask(
            "this is where φ has such rates", "condition", all_of(has_limit(gain, ">", 0), cheap), facts.given
        )
        where = all_of(where, negation(steep))
    claims += _zero_is_beaten(facts, ledger, replace(goal, where=where), is_mirrored)
    return settling(facts, goals, *((goal, each) for each in claims))


def _reaches(facts: Facts, patches: tuple[Patch, ...], relation: str, value: sp.Expr) -> Formula:
    twins = (facts.renamed(patch, "2") for patch in patches)
    return any_of(*(exist(x.variables, x.where, compare(x.left, relation, value)) for x in twins))


def _leans(facts: Facts, ledger: Ledger) -> None:
    """The right sign costs less, and does not tie at infinity unless 0 is as good."""
    loss_at, u, given = facts.problem.loss_at, facts.fresh("u"), facts.given
    has_no_jump(facts, ledger)
    leaning = for_all(u, compare(u, ">", 0), compare(loss_at(u), "<", loss_at(-u)))
    ledger.require("φ(u) < φ(−u) for u > 0", leaning, given)
    if not all(chart.is_bounded for chart in facts.charts):
        terms = (loss_at(-u) - loss_at(u), _changes(facts)[1])
        gap, cost = (limit_by_cases(facts, ledger, "φ has these limits", x, sp.oo) for x in terms)
        ledger.require(
            "the signs do not tie at infinity",
            any_of(has_limit(gap, ">", 0), has_limit(cost, ">=", 0)),
            given,
        )


def _zero_is_beaten(facts: Facts, ledger: Ledger, goal: Goal, is_mirrored: bool) -> list[Inequality]:
    """At each η other than ½. If it is so at ½, it is at all."""
    if goal.where is sp.false:
        return []
    patch = facts.reach["high"][0]
    centre = replace(patch, where=compare(patch.left, "==", 0))

    def beaten(weights: tuple[sp.Expr, sp.Expr]) -> Formula:
        at_zero = sum(weights) * facts.problem.loss_at(sp.S.Zero)
        # As an infimum of the same curve, it can be compared by the trends between.
        if len(patch.variables) == 1 and patch.left == patch.variables[0]:
            at_zero = infimum(patch.left, centre.where, facts.risk(centre, weights, False))
        kinds = ("high",) if is_mirrored else ("high", "low")
        return compare(at_zero, ">", facts.least_risk(goal, *kinds, weights=weights))

    at_one_half = facts.inequality(goal.where, beaten(EVEN))
    if ledger.proves("the even part dips below its value at 0", at_one_half.formula, facts.given):
        return []
    etas = [all_of(compare(eta, ">", HALF), compare(eta, "<=", 1))]
    etas += [] if is_mirrored else [all_of(compare(eta, ">=", 0), compare(eta, "<", HALF))]
    return [facts.inequality(all_of(goal.where, each), beaten(BY_ETA)) for each in etas]
