"""Tactics that compare single hypotheses. Floats only choose what to try."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import sympy as sp

from symcalib.kernel.facts import Facts, Gap, Patch
from symcalib.kernel.lemma import Misapplied
from symcalib.kernel.lemmas.contenders import Challenge, lead, patches_of, risk_at
from symcalib.model.problem import AllFunctions
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import eta, t
from symcalib.solver.guessing.turning_points import seems_false
from symcalib.tactics.cells import triple_of
from symcalib.tactics.rule import Attempt, Move, rule
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    compare,
    conjuncts,
    for_all_of,
    least,
    negation,
    substitute,
)
from symcalib.terms.roots import switching_places

_RATES = (
    " The change in the risk of the good hypotheses beside it, over {u}, tends to {rates}. Where that is "
    "negative they beat it, and the criterion below is for the rest."
)


@rule
def contenders(facts: Facts, attempt: Attempt) -> Move | None:
    if not (facts.losses and isinstance(facts.problem.family, AllFunctions) and facts.setting.sees_ball):
        return None
    challenges, conditions = [], []
    for gap in facts.criterion:
        found = {patch: _challenge(facts, attempt, gap, patch) for patch in patches_of(facts, gap.bad)}
        challenges.append({patch: challenge for patch, (challenge, _) in found.items()})
        conditions += [where for _, where in found.values()]
    if (where := attempt.solver.simplified(all_of(*conditions), facts.given)) is sp.false:
        return None
    move = attempt(tuple(challenges), where, first=[eta, t])
    rivals = [
        say("At {etas}: {pairs}.", etas=_etas(gap), pairs=joined([_pair(*x) for x in own.items()], "; "))
        for gap, own in zip(facts.criterion, challenges, strict=True)
    ]
    rates = [_rate(facts, attempt, x) for x in dict.fromkeys(move.answers("limit by cases"))]
    return move.saying(
        "{each} bad hypothesis with {u} away from 0 is beaten by a margin. {rivals} So it is enough to beat "
        "{u} = 0, and that is needed for all parameters.{rates}",
        each="Each" if where is sp.true else say("Where {where}, each", where=where),
        u=facts.fresh("u"),
        rivals=joined(rivals),
        rates=say(_RATES, u=facts.fresh("u") ** 2, rates=joined(rates, ", and ")) if rates else "",
    )


def _rate(facts: Facts, attempt: Attempt, rate: sp.Expr) -> Sentence:
    """Without the cases of η that are not in question."""
    gaps = [gap for gap in facts.criterion if (gap.eta == eta) == rate.has(eta)] or facts.criterion
    etas = any_of(*map(_etas, gaps))
    return say("{x} at {etas}", x=attempt.solver.simplified(rate, all_of(facts.given, etas)), etas=etas)


def _etas(gap: Gap) -> Formula:
    inside = (x for x in conjuncts(gap.inequality.where) if x.has(eta))
    return all_of(compare(eta, "==", gap.eta), *inside)


def _pair(patch: Patch, challenge: Challenge) -> Sentence:
    (u,) = patch.variables
    rival = triple_of(challenge.rival, {u: challenge.sign * u})
    return say("{bad} with {where} by {rival}", bad=triple_of(patch, {}), where=patch.where, rival=rival)


def _challenge(facts: Facts, attempt: Attempt, gap: Gap, patch: Patch) -> tuple[Challenge, Formula]:
    """A rival that never seems worse, with the parameters for which it is ahead at |u| = 1."""
    (u,), options = patch.variables, []
    given = all_of(facts.given, gap.inequality.where, patch.where, compare(u, "!=", 0))
    for rival, sign in product(patches_of(facts, facts.everything), (1, -1)):
        ahead = lead(facts, gap, patch, challenge := Challenge(rival, sign))
        if ahead == 0 or seems_false(compare(ahead, ">=", 0), given):
            continue
        if attempt.solver.proves(substitute(rival.where, {u: sign * u}), given):
            options.append((ahead, challenge))
    for ahead, challenge in sorted(options, key=lambda option: sp.count_ops(option[0])):
        probes = (substitute(sp.Tuple(patch.where, compare(ahead, ">", 0)), {u: x}) for x in (1, -1))
        claims = (for_all_of((t, eta), all_of(gap.inequality.where, x), wins) for x, wins in probes)
        if (where := attempt.solver.condition(all_of(*claims), facts.given)) is not sp.false:
            return challenge, where
    raise Misapplied


@rule
def first_appearance(facts: Facts, attempt: Attempt) -> Move | None:
    for gap in (x for x in facts.criterion if facts.losses and x.eta != eta):
        for norm, places, bad, risk in _appearances(facts, attempt, gap):
            with suppress(Misapplied):
                (u,) = next(iter(places)).variables
                return attempt(gap, norm, places, bad).saying(
                    "Take η = {eta}. As t falls to {norm}, the optimal hypotheses close in on {places}, with "
                    "the inner risk {best}. The bad one with {u} = {bad} has {risk}, which is less.",
                    best=least(*(risk_at(facts, gap, x, place) for x, place in places.items())),
                    risk=risk,
                    places=joined([say("{u} = {x}", u=u, x=x) for x in places.values()], " or "),
                    eta=gap.eta,
                    norm=norm,
                    u=u,
                    bad=bad,
                )
    return None


def _appearances(
    facts: Facts, attempt: Attempt, gap: Gap
) -> Iterator[tuple[sp.Expr, dict[Patch, sp.Expr], sp.Expr, sp.Expr]]:
    """A norm at which the good curves are empty, their ends, and a bad place with a risk that seems less."""
    good, bad = patches_of(facts, gap.good), patches_of(facts, gap.bad)
    (u,) = good[0].variables
    for norm in _ends(gap.inequality.where, t):
        inhabited = any_of(*(substitute(x.where, {t: norm}) for x in good))
        if all(_ends(x.where, u) for x in good) and attempt.solver.proves(negation(inhabited), facts.given):
            places = {x: _ends(x.where, u)[0] for x in good}
            best = least(*(risk_at(facts, gap, x, place) for x, place in places.items()))
            yield from (
                (norm, places, place, risk)
                for x in bad
                for place in (sp.S.Zero, *_ends(x.where, u))
                if (risk := risk_at(facts, gap, x, place)) != best
                and not seems_false(compare(best, ">=", risk), facts.given)
            )


def _ends(where: Formula, x: sp.Symbol) -> list[sp.Expr]:
    return [root for root, real in switching_places(where, x) if real is sp.true and not root.has(t)]
