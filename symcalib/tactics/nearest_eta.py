"""The tactic that settles each range of η at its ends."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import sympy as sp

from symcalib.kernel.facts import Facts, Gap, Group
from symcalib.kernel.lemma import Ledger
from symcalib.kernel.lemmas.nearest_eta import End, lies_aside, trends
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.setting import EVERY_ETA, Cell
from symcalib.model.symbols import eta, t
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.cells import cell_name
from symcalib.tactics.rule import Attempt, Move, answer, rule
from symcalib.terms import all_of, negation
from symcalib.terms.errors import Undecided
from symcalib.terms.limits import limit
from symcalib.terms.roots import switching_places


@rule
def nearest_eta(facts: Facts, attempt: Attempt) -> Move | None:
    if facts.setting.is_plain or not (facts.losses or all(x.goal.non_increasing for x in facts.criterion)):
        return None
    plans = [
        (gap, ends)
        for gap in facts.criterion
        for options in (_options(facts, attempt, gap) if gap.eta == eta else ())
        if (ends := _plan(facts, attempt, gap, options))
    ]
    if not plans:
        return None
    reasons = dict.fromkeys(_reason(gap, end) for gap, ends in plans for end in ends)
    return attempt(tuple(plans), first=[eta, t]).saying(
        "{reasons} So these ranges of η are settled at their ends; at a tie, the rivals must be no lower.",
        reasons=joined(list(reasons)),
    )


def _reason(gap: Gap, end: End) -> Sentence:
    words = "the losses are monotone, and each hypothesis of {bad} lies {aside} the good ones."
    if end.by_tilt:
        words = "L₊ − L₋ is {more} on {bad} than on the good hypotheses."
    elif end.tie:
        words = (
            "the losses are monotone, and between each hypothesis of {bad} and each good one lies one of "
            "{between}, which must lose at that η."
        )
    beyond, more, aside = ("above", "no less", "below") if end.side > 0 else ("below", "no greater", "above")
    groups = {"bad": _named(end.bad), "between": _named(end.losing(gap))}
    return say(f"For η {beyond} {{place}}, {words}", more=more, aside=aside, place=end.place, **groups)


def _named(groups: tuple[Group, ...]) -> Sentence:
    cells = [cell_name(x) for x in groups if isinstance(x, Cell)]
    return say("cell {names}", names=joined(cells, " or ")) if cells else say(f"the {groups[0]} kind")


def _plan(facts: Facts, attempt: Attempt, gap: Gap, options: list[End]) -> tuple[End, ...]:
    """Ends that serve every bad group between them, or none."""
    left, chosen = list(gap.bad), []
    ledger = Ledger(partial(answer, solver=attempt.solver))

    def serves(end: End, group: Group) -> bool:
        where = end.tie.inequality.where if end.tie else limit(gap.inequality.where, eta, end.place, 0)
        with suppress(Undecided):
            return lies_aside(facts, ledger, gap, replace(end, bad=(group,)), where)
        return False

    # The kinds overlap, so only cells can be in order; and their extremes are cheap only on curves.
    has_curves = facts.losses and all(len(x.variables) == 1 for each in facts.reach.values() for x in each)
    is_monotone = all(attempt.proves(claim, facts.given) for claim in trends(facts)) if options else False
    for end in (
        *(options if is_monotone else ()),
        *(replace(x, by_tilt=True) for x in options if has_curves),
    ):
        served = tuple(group for group in left if serves(end, group))
        chosen += [replace(end, bad=served)] if served else []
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

    roots = dict.fromkeys(x for x, real in switching_places(where, eta) if real is sp.true)
    held = [end for place in roots if place not in (0, 1) for end in ends(place, None)]
    return [held, [end for tie in facts.criterion if tie.eta != eta for end in ends(tie.eta, tie)]]
