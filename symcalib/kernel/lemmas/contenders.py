"""Lemmas that compare single hypotheses, and so need no minimiser of the bad ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import sympy as sp

from symcalib.kernel.facts import Facts, Gap, Patch, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.kernel.lemmas.criterion import as_stated, reduced_to
from symcalib.kernel.lemmas.near_zero import has_limit, limit_by_cases
from symcalib.model.derivation import Inequality
from symcalib.model.symbols import eta, t
from symcalib.terms import (
    Formula,
    absolute,
    all_of,
    any_of,
    between,
    compare,
    for_all,
    infimum,
    least,
    negation,
    substitute,
)
from symcalib.terms.limits import limit
from symcalib.terms.shape import continuous_at


@dataclass(frozen=True)
class Challenge:
    """Each hypothesis u of a patch is beaten by the hypothesis `sign`·u of another, except near u = 0."""

    rival: Patch
    sign: int


def risk_at(facts: Facts, gap: Gap, patch: Patch, place: sp.Expr) -> sp.Expr:
    (u,) = patch.variables
    return substitute(facts.risk(patch, (gap.eta, 1 - gap.eta), False), {u: place})


def patches_of(facts: Facts, groups: Sequence[object]) -> list[Patch]:
    found = [x for group, patches in facts.reach.items() if group in groups for x in patches]
    require(facts.losses and len({x.variables for x in found}) == 1 == len(found[0].variables), "curves")
    return found


def _is_continuous(facts: Facts, ledger: Ledger, patch: Patch, place: sp.Expr) -> None:
    about, given = "the losses are continuous there", facts.at_any_norm
    for loss in patch.losses:
        claim = continuous_at(loss, patch.variables[0], place, ledger.oracle(about, given))
        ledger.require(about, claim, given)


@step("lemma-contenders", needs=("criterion",))
def contenders(
    facts: Facts, ledger: Ledger, challenges: Sequence[Mapping[Patch, Challenge]], only_where: Formula
) -> Facts:
    """If all other bad hypotheses are beaten, only those at u = 0 can have the minimal inner risk."""
    require(only_where.free_symbols <= set(facts.problem.parameters), "a condition on the parameters")
    ledger.require_real(facts.given, only_where)
    first, later = [], []
    for gap, own in zip(as_stated(facts), challenges, strict=True):
        for patch in patches_of(facts, gap.bad):
            require(own[patch].rival in patches_of(facts, facts.everything), "a rival in the family")
            given = all_of(facts.given, only_where, gap.inequality.where)
            _is_beaten(facts, ledger, gap, patch, own[patch], given)
            first.append((gap, _contender(facts, ledger, gap, patch)))
        later.append((gap, replace(gap.inequality, where=all_of(gap.inequality.where, negation(only_where)))))
    fails = negation(all_of(*(x.formula for _, x in first)))
    if only_where is not sp.true and ledger.proves(
        "for the other parameters the one at 0 is not beaten",
        fails,
        all_of(facts.given, negation(only_where)),
    ):
        later = []
    kept = {x: replace(gap.goal, is_settled=True) for gap, x in (*first, *later) if x.where is not sp.false}
    return reduced_to(facts, *((goal, x) for x, goal in kept.items()))


def lead(facts: Facts, gap: Gap, patch: Patch, challenge: Challenge) -> sp.Expr:
    (u,) = patch.variables
    return sp.expand_mul(
        risk_at(facts, gap, patch, u) - risk_at(facts, gap, challenge.rival, challenge.sign * u)
    )


def _is_beaten(
    facts: Facts, ledger: Ledger, gap: Gap, patch: Patch, challenge: Challenge, given: Formula
) -> None:
    (u,), distance = patch.variables, facts.fresh("epsilon")
    require(challenge.sign in (1, -1), "the same place, or its mirror image")
    away = all_of(patch.where, any_of(compare(u, "<=", -distance), compare(u, ">=", distance)))
    given = all_of(given, compare(distance, ">", 0))
    exists = substitute(challenge.rival.where, {u: challenge.sign * u})
    ledger.require("each rival is a hypothesis", exists, all_of(given, away))
    ahead = lead(facts, gap, patch, challenge)
    ledger.require("at 0 the rival is level", compare(substitute(ahead, {u: sp.S.Zero}), ">=", 0), given)
    # As an infimum of the same curve, the value at 0 can be compared by the trends between.
    grows = compare(infimum(u, away, ahead), ">", infimum(u, between(0, u, 0), ahead))
    ledger.require("away from 0 the rival stays ahead", grows, given)


def _contender(facts: Facts, ledger: Ledger, gap: Gap, patch: Patch) -> Inequality:
    """That the hypothesis at 0 is beaten, unless a good curve falls from it to first or second order."""
    (u,), zero, given = patch.variables, sp.S.Zero, all_of(facts.given, gap.inequality.where)
    _is_continuous(facts, ledger, patch, zero)
    where = all_of(gap.inequality.where, any_of(*(limit(patch.where, u, zero, side) for side in (0, 1, -1))))
    own = risk_at(facts, gap, patch, zero)
    for good in patches_of(facts, gap.good):
        side = next((x for x in (1, -1) if limit(good.where, u, zero, x) is sp.true), 0)
        start = risk_at(facts, gap, good, zero)
        if side and ledger.proves("a good curve sets out from it", compare(start, "==", own), given):
            quotient = (risk_at(facts, gap, good, side * facts.fresh("u")) - start) / facts.fresh("u") ** 2
            slope = limit_by_cases(facts, ledger, "that curve sets out at this rate", quotient, zero)
            where = all_of(where, negation(has_limit(slope, "<", 0)))
            # As an infimum of the same curve, it can be compared by the trends between.
            own = infimum(u, between(0, u, 0), risk_at(facts, gap, good, u))
            break
    where = ledger.ask("it must be compared just there", "condition", where, facts.given)
    good_risk = substitute(facts.least_risk(gap.goal, *gap.good), {eta: gap.eta})
    return facts.inequality(where, compare(own, ">", good_risk))


@step("lemma-first-appearance", needs=("criterion",))
def first_appearance(
    facts: Facts, ledger: Ledger, gap: Gap, norm: sp.Expr, places: Mapping[Patch, sp.Expr], bad: sp.Expr
) -> Facts:
    """Just above the norm at which the good hypotheses appear, a bad one beats them all."""
    require(gap in as_stated(facts) and gap.eta.free_symbols.isdisjoint({eta, t}), "a comparison at one η")
    data = [norm, bad, *places.values()]
    require(sp.Tuple(*data).free_symbols <= set(facts.problem.parameters), "fixed places")
    ledger.require_real(facts.given, *data)
    ledger.require("norms just above it are allowed", limit(gap.inequality.where, t, norm, 1), facts.given)
    best = []
    for patch in patches_of(facts, gap.good):
        (u,), place = patch.variables, places[patch]
        require(not sp.Tuple(*patch.losses).has(t), "losses that are free of the norm")
        _is_continuous(facts, ledger, patch, place)
        near = for_all(u, patch.where, compare(absolute(u - place), "<=", absolute(t - norm)))
        ledger.require("the good hypotheses close in on one", near, all_of(facts.given, gap.inequality.where))
        best.append(risk_at(facts, gap, patch, place))
    wins = (
        all_of(substitute(x.where, {x.variables[0]: bad}), compare(risk, "<", least(*best)))
        for x in patches_of(facts, gap.bad)
        if not (risk := risk_at(facts, gap, x, bad)).has(t)
    )
    ledger.require(
        "a bad hypothesis beats that one", any_of(*wins), all_of(facts.given, gap.inequality.where)
    )
    return reduced_to(facts, (replace(gap.goal, is_settled=True), replace(gap.inequality, holds=sp.false)))
