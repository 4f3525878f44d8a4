"""The tactic that settles each range of η at its ends."""

from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import Facts, Gap
from symcalib.kernel.lemmas.nearest_eta import End, separations, trends
from symcalib.model.sentence import joined, say
from symcalib.model.setting import EVERY_ETA
from symcalib.model.symbols import eta, t
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.rule import Attempt, Move, rule
from symcalib.terms import all_of, negation, relevant_to
from symcalib.terms.branches import switches
from symcalib.terms.limits import limit
from symcalib.terms.roots import explicit_roots


@rule
def nearest_eta(facts: Facts, attempt: Attempt) -> Move | None:
    is_monotone = facts.losses or all(gap.goal.non_increasing for gap in facts.criterion)
    if facts.setting.is_plain or not is_monotone:
        return None
    if not all(attempt.proves(x, facts.given) for x in trends(facts)):
        return None
    plans = [
        (gap, ends)
        for gap in facts.criterion
        for options in (_options(facts, attempt, gap) if gap.eta == eta else ())
        if (ends := _plan(facts, attempt, gap, options))
    ]
    if not plans:
        return None
    places = dict.fromkeys(end.place for _, ends in plans for end in ends)
    return attempt(tuple(plans), first=[eta, t]).saying(
        "Raising f lowers the loss for y = +1 and raises that for y = −1. So a range of η is settled at its "
        "ends, here {places}.",
        places=joined([say("η = {x}", x=x) for x in places], " and "),
    )


def _plan(facts: Facts, attempt: Attempt, gap: Gap, options: list[End]) -> tuple[End, ...]:
    """Ends that serve every bad group between them, or none."""
    left, chosen = list(gap.bad), []
    for end in options:
        tie = end.tie
        where = all_of(facts.given, gap.inequality.where if tie is None else tie.inequality.where)
        between = gap.bad if tie is None else tie.bad
        served = [
            group
            for group in left
            if all(
                attempt.solver.proves(x, relevant_to(where, x))
                for x in separations(facts, replace(end, bad=(group,)), gap.good, between)
            )
        ]
        chosen += [replace(end, bad=tuple(served))] if served else []
        if not (left := [group for group in left if group not in served]):
            return tuple(chosen)
    return ()


def _options(facts: Facts, attempt: Attempt, gap: Gap) -> list[list[End]]:
    """The ends that the range holds, and then those at which the target ties."""
    where = gap.inequality.where
    # Polynomial infima are written out once for all η, and it is dearer to do so again at each end.
    is_crowded = not is_transcendental(facts.problem.loss) and any(x[1:] for x in facts.reach.values())
    if is_crowded and facts.setting.etas != EVERY_ETA:
        return []

    def ends(place: sp.Expr, tie: Gap | None) -> list[End]:
        there = limit(where, eta, place, 0) if tie is None else tie.inequality.where
        beside = {side: limit(where, eta, place, side) for side in (1, -1)}
        claims = {side: negation(all_of(there, beside[side], negation(beside[-side]))) for side in beside}
        return [
            End(place, side, (), tie)
            for side, x in claims.items()
            if not attempt.solver.proves(x, facts.given)
        ]

    roots = dict.fromkeys(
        x for y in switches(where, eta) for x, real in explicit_roots(y, eta) if real is sp.true
    )
    held = [end for place in roots if place not in (0, 1) for end in ends(place, None)]
    return [held, [end for tie in facts.criterion if tie.eta != eta for end in ends(tie.eta, tie)]]
