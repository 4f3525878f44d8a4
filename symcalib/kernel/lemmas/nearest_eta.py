"""A range of η is settled at its ends, if the bad hypotheses lie to one side of the good ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sympy as sp

from symcalib.kernel.facts import Facts, Gap, Group, Patch, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.kernel.lemmas.criterion import as_stated, reduced_to
from symcalib.model.derivation import Inequality
from symcalib.model.setting import ANY, Triple
from symcalib.model.symbols import eta, t
from symcalib.model.written import LABELS
from symcalib.terms import (
    Formula,
    NeverRises,
    all_of,
    any_of,
    compare,
    exist,
    infimum_over,
    negation,
    relevant_to,
    substitute,
    supremum_over,
)
from symcalib.terms.limits import limit


@dataclass(frozen=True)
class End:
    """An η from which some bad groups lose ever more, as η rises (side 1) or falls (−1)."""

    place: sp.Expr
    side: int
    bad: tuple[Group, ...]
    tie: Gap | None = None  # the comparison at this η, if the range does not hold it
    by_tilt: bool = False  # the hypotheses are ordered by L₊ − L₋, and not separated by others

    def losing(self, gap: Gap) -> tuple[Group, ...]:
        """The groups that must lose at this η."""
        return (self.tie or gap).bad


@step("lemma-nearest-eta", needs=("criterion",))
def nearest_eta(facts: Facts, ledger: Ledger, plans: Sequence[tuple[Gap, Sequence[End]]]) -> Facts:
    """What is beaten at one η is beaten wherever the label that it favours is less likely."""
    ranges = {gap: gap.inequality.where for gap in as_stated(facts)}
    added: list[tuple[Gap, Inequality]] = []
    for gap, ends in plans:
        require(gap in ranges and gap.eta == eta, "a range of η")
        require({x for end in ends for x in end.bad} == set(gap.bad), "an end for each bad group")
        settled = []
        for end in ends:
            found = _at_the_end(facts, ledger, gap, end)
            added.append((gap, found))
            beyond = (">" if end.side > 0 else "<") + ("" if end.tie else "=")
            settled += [found.where, compare(eta, beyond, end.place)]
        rest = all_of(ranges[gap], negation(all_of(*settled)))
        ranges[gap] = ledger.ask("this is the rest of the range", "condition", rest, facts.given)
    kept = [(gap, replace(gap.inequality, where=where)) for gap, where in ranges.items()]
    kept = sorted([*kept, *added], key=lambda pair: pair[1].where.has(eta))
    reduced = ((replace(gap.goal, is_settled=True), x) for gap, x in kept if x.where is not sp.false)
    return reduced_to(facts, *reduced)


def _at_the_end(facts: Facts, ledger: Ledger, gap: Gap, end: End) -> Inequality:
    """What the range asks there, and where that settles it."""
    require(end.side in (1, -1) and end.place.free_symbols <= {t, *facts.problem.parameters}, "a fixed end")
    ledger.require_real(facts.at_any_norm, end.place)
    bad, good = (substitute(facts.least_risk(gap.goal, *x), {eta: end.place}) for x in (gap.bad, gap.good))
    where, holds = limit(gap.inequality.where, eta, end.place, 0), compare(bad, ">", good)
    if (tie := end.tie) is not None:
        require(tie in facts.criterion and tie.eta == end.place, "a comparison at this end")
        where = all_of(limit(gap.inequality.where, eta, end.place, end.side), tie.inequality.where)
        # The groups that lose at the tie need no second comparison.
        rivals = [x for x in gap.bad if x not in tie.bad]
        holds = compare(substitute(facts.least_risk(gap.goal, *rivals), {eta: end.place}), ">=", good)
    where = ledger.ask("the range has this end just there", "condition", where, facts.given)
    require(lies_aside(facts, ledger, gap, end, where), "bad hypotheses to one side of the good ones")
    return facts.inequality(where, holds)


def lies_aside(facts: Facts, ledger: Ledger, gap: Gap, end: End, where: Formula) -> bool:
    given = all_of(facts.given, where)
    if end.by_tilt:
        return all(_is_more_tilted(facts, ledger, gap, end, group, given) for group in end.bad)
    about = "a hypothesis that must lose lies between each bad one and each good one"
    return all(
        ledger.proves("each loss is monotone in M̲, f(x) and M̄", x, facts.given) for x in trends(facts)
    ) and all(ledger.proves(about, x, relevant_to(given, x)) for x in _separations(facts, gap, end))


def _is_more_tilted(facts: Facts, ledger: Ledger, gap: Gap, end: End, group: Group, given: Formula) -> bool:
    """A group that only ties at the end must be so by a margin."""
    about = "L₊ − L₋ puts the bad hypotheses to one side of the good ones"
    winners = [facts.renamed(x, "2") for good in gap.good for x in facts.reach[good]]

    def tilt(patch: Patch) -> sp.Expr:
        return sp.expand_mul(facts.risk(patch, (end.side, -end.side), gap.goal.non_increasing))

    def in_order(loser: Patch, winner: Patch) -> bool:
        if group in end.losing(gap):
            claim = compare(tilt(loser), ">=", tilt(winner))
            return ledger.proves(about, claim, all_of(given, loser.where, winner.where))
        lowest = infimum_over(loser.variables, loser.where, tilt(loser))
        highest = supremum_over(winner.variables, winner.where, tilt(winner))
        if ledger.proves(about, compare(lowest, ">", highest), given):
            return True
        lowest, highest = (ledger.ask(about, "closed form", x, given) for x in (lowest, highest))
        return ledger.proves(about, compare(lowest, ">", highest), given)

    return all(in_order(facts.renamed(x, "1"), winner) for x in facts.reach[group] for winner in winners)


def _losses(facts: Facts) -> list[sp.Expr]:
    """At any triple. Without a written form, each is φ at one end of the ball or at x."""
    is_monotone = all(gap.goal.non_increasing for gap in facts.criterion)
    require(facts.losses or is_monotone, "a loss that never increases")
    left, right = facts.setting.surrogate.ends(ANY)
    return list(facts.losses) or [left, right]


def trends(facts: Facts) -> list[Formula]:
    """That raising f never raises the loss for y = +1, nor lowers that for y = −1."""
    pairs = zip(LABELS, facts.losses, strict=False)
    return [NeverRises(x, sp.true, label * loss) for label, loss in pairs for x in ANY if loss.has(x)]


def _separations(facts: Facts, gap: Gap, end: End) -> list[Formula]:
    """Some third hypothesis is as good as the good one for one label, and as either for the other."""
    losers, winners, middles = (
        [facts.renamed(patch, mark) for group in groups for patch in facts.reach[group]]
        for groups, mark in zip((end.bad, gap.good, end.losing(gap)), "123", strict=True)
    )

    def matches(middle: Patch, other: Patch, label: int) -> Formula:
        loss = _losses(facts)[label < 0]
        ours, theirs = (Triple(x.left, x.centre, x.right) for x in (middle, other))
        if not facts.losses:
            ours, theirs = (x._replace(value=x.lower) for x in (ours, theirs))
        pairs = ((a, b) for x, a, b in zip(ANY, ours, theirs, strict=True) if loss.has(x))
        return all_of(*(compare(a, ">=" if label > 0 else "<=", b) for a, b in pairs))

    def separated(loser: Patch, winner: Patch) -> Formula:
        found = (
            exist(x.variables, x.where, all_of(matches(x, other, end.side), matches(x, winner, -end.side)))
            for other in (loser, winner)
            for x in middles
        )
        return any_of(negation(loser.where), negation(winner.where), *found)

    return [separated(loser, winner) for loser in losers for winner in winners]
