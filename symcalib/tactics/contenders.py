"""Tactics that compare single hypotheses. Floats only choose what to try."""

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
from symcalib.terms import Formula, all_of, compare, for_all_of, least, substitute
from symcalib.terms.branches import switches
from symcalib.terms.roots import explicit_roots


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
    return attempt(tuple(challenges), where, first=[eta, t]).saying(
        "{where}ach bad hypothesis with {u} away from 0 is beaten by a margin: {pairs}. So only {u} = 0 is left "
        "to beat, which the good ones beside it do wherever their risk falls to first or second order.",
        where=say("E") if where is sp.true else say("Where {where}, e", where=where),
        u=facts.fresh("u"),
        pairs=joined([*dict.fromkeys(_pair(*x) for each in challenges for x in each.items())], "; "),
    )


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
    if not facts.losses:
        return None
    for gap in (x for x in facts.criterion if x.eta != eta):
        good = patches_of(facts, gap.good)
        (u,), where = good[0].variables, gap.inequality.where
        bad_places = dict.fromkeys(
            [sp.S.Zero, *(x for y in patches_of(facts, gap.bad) for x in _ends(y.where, u))]
        )
        for norm in _ends(where, t):
            places = {x: _last_one(facts, attempt, x, norm) for x in good}
            if None in places.values():
                continue
            best = least(*(risk_at(facts, gap, x, place) for x, place in places.items()))
            for bad in bad_places:
                if seems_false(compare(best, ">=", risk_at(facts, gap, good[0], bad)), facts.given):
                    continue
                with suppress(Misapplied):
                    return attempt(gap, norm, places, bad).saying(
                        "Take η = {eta}. As t falls to {norm}, the optimal hypotheses close in on {places}, and "
                        "the bad one with {u} = {bad} has a lower inner risk than that. So the criterion fails.",
                        eta=gap.eta,
                        norm=norm,
                        places=joined([say("{u} = {x}", u=u, x=x) for x in places.values()], " or "),
                        u=u,
                        bad=bad,
                    )
    return None


def _ends(where: Formula, x: sp.Symbol) -> list[sp.Expr]:
    roots = (found for switch in switches(where, x) for found in explicit_roots(switch, x))
    return [root for root, real in roots if real is sp.true and not root.has(t)]


def _last_one(facts: Facts, attempt: Attempt, patch: Patch, norm: sp.Expr) -> sp.Expr | None:
    """The end of a patch that is empty at this norm."""
    (u,) = patch.variables
    is_empty = attempt.solver.proves(sp.false, all_of(facts.given, substitute(patch.where, {t: norm})))
    return next(iter(_ends(patch.where, u)), None) if is_empty else None
