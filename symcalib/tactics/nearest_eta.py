"""The tactic that settles each range of η at its ends."""

from collections.abc import Iterator

import sympy as sp

from symcalib.kernel.facts import Facts, Gap
from symcalib.kernel.lemmas.nearest_eta import End, separations, trends
from symcalib.model.sentence import joined, say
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
        (gap, ends) for gap in facts.criterion if gap.eta == eta and (ends := _plan(facts, attempt, gap))
    ]
    if not plans:
        return None
    places = dict.fromkeys(end.place for _, ends in plans for end in ends)
    return attempt(tuple(plans), first=[eta, t]).saying(
        "Raising f lowers the loss for y = +1 and raises that for y = −1. So a range of η is settled at its "
        "ends, here {places}.",
        places=joined([say("η = {x}", x=x) for x in places], " and "),
    )


def _plan(facts: Facts, attempt: Attempt, gap: Gap) -> tuple[End, ...]:
    """Ends that serve every bad group between them, or none."""
    left, chosen = list(gap.bad), []
    for place, side, tie in _ends(facts, attempt, gap):
        where = all_of(facts.given, gap.inequality.where if tie is None else tie.inequality.where)
        between = gap.bad if tie is None else tie.bad
        served = [
            group
            for group in left
            if all(
                attempt.solver.proves(x, relevant_to(where, x))
                for x in separations(facts, End(place, side, (group,)), gap.good, between)
            )
        ]
        chosen += [End(place, side, tuple(served), tie)] if served else []
        if not (left := [group for group in left if group not in served]):
            return tuple(chosen)
    return ()


def _ends(facts: Facts, attempt: Attempt, gap: Gap) -> Iterator[tuple[sp.Expr, int, Gap | None]]:
    """Ties first. Polynomial infima are written out once for all η, so a closed end would only add work."""
    where = gap.inequality.where

    def is_end(place: sp.Expr, side: int) -> bool:
        inside = all_of(limit(where, eta, place, side), negation(limit(where, eta, place, -side)))
        return not attempt.solver.proves(negation(inside), facts.given)

    ties = [x for x in facts.criterion if x.eta != eta]
    options: list[tuple[sp.Expr, Gap | None]] = [(x.eta, x) for x in ties]
    if is_transcendental(facts.problem.loss):
        roots = (
            root for x in switches(where, eta) for root, real in explicit_roots(x, eta) if real is sp.true
        )
        closed = (
            x for x in roots if not attempt.solver.proves(negation(limit(where, eta, x, 0)), facts.given)
        )
        options = [*((x, None) for x in closed), *options]
    elif facts.setting.restrictions and any(x.has(eta) for x in facts.setting.restrictions):
        return
    yield from ((place, side, tie) for place, tie in options for side in (1, -1) if is_end(place, side))
