"""The two infima of Definition 2 at one input and one η: over the bad hypotheses, and over all."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import sympy as sp
from flint import ctx, fmpq

from symcalib.crosscheck.evaluation import evaluate
from symcalib.crosscheck.infima import Search
from symcalib.crosscheck.instance import Regions
from symcalib.crosscheck.intervals import ANYTHING, BOTTOM, ONE, PRECISION, TOP, ZERO, Interval, least
from symcalib.crosscheck.regions import instance_of
from symcalib.crosscheck.target import Outcome, excesses
from symcalib.model.problem import Problem

STEPS_TO_ENCLOSE = 200


class Finding(Enum):
    NOTHING_TO_SHOW = auto()  # no hypothesis is bad
    POSITIVE_GAP = auto()
    NO_GAP = auto()  # bad hypotheses reach or approach the minimal inner risk
    INCONCLUSIVE = auto()


@dataclass(frozen=True)
class Gap:
    """Enclosures of the infimum of the inner risk. Over an empty bad set it is +∞."""

    bad: Interval
    family: Interval

    @property
    def size(self) -> Interval:
        """Encloses the calibration function δ."""
        if self.bad.low is TOP:
            return Interval(TOP)
        if not self.family.bounded:
            return Interval(ZERO, TOP)
        difference = self.bad - self.family
        return Interval(max(ZERO, difference.low), difference.high)


def bad_sets(
    regions: Regions, eta: Interval, epsilon: Interval | None = None
) -> tuple[set[Outcome], set[Outcome]]:
    """The outcomes that are surely bad, and those that may be."""
    inhabited = [outcome for outcome, region in regions.items() if region.inhabited]
    at_most = excesses(regions, regions, eta)
    at_least = at_most if len(inhabited) == len(regions) else excesses(regions, inhabited, eta)
    return (
        {x for x, by in at_least.items() if (by.low > ZERO if epsilon is None else by.low >= epsilon.high)},
        {x for x, by in at_most.items() if (by.high > ZERO if epsilon is None else by.high >= epsilon.low)},
    )


@ctx.workprec(PRECISION)
def gap(
    problem: Problem,
    parameters: Mapping[sp.Symbol, sp.Expr],
    t: sp.Expr,
    eta: sp.Expr,
    epsilon: sp.Expr | None = None,
) -> Gap:
    """Enclose the infimum of the inner risk over the bad hypotheses and over all, at an input of norm `t`.

    A hypothesis is bad if the target's excess inner risk is positive or, given `epsilon`, at least that.
    """
    instance = instance_of(
        problem, {symbol: evaluate(sp.S(value), {}) for symbol, value in parameters.items()}
    )
    norm, probability = evaluate(sp.S(t), instance.values), evaluate(sp.S(eta), instance.values)
    if not instance.admits(norm, probability):
        raise ValueError(f"t = {t}, η = {eta} is outside the problem")
    excess = None if epsilon is None else evaluate(sp.S(epsilon), instance.values)
    return enclose_gap(instance.regions(norm), probability, excess)


def enclose_gap(regions: Regions, eta: Interval, epsilon: Interval | None = None) -> Gap:
    surely, possibly = bad_sets(regions, eta, epsilon)
    bad = infimum(regions, possibly, eta)
    family = least([bad, infimum(regions, regions.keys() - possibly, eta)])
    return Gap(bad if surely == possibly else Interval(bad.low, infimum(regions, surely, eta).high), family)


def infimum(regions: Regions, outcomes: Iterable[Outcome], eta: Interval) -> Interval:
    def at(number: fmpq) -> Interval:
        return _search(regions, set(outcomes), number).narrowed(STEPS_TO_ENCLOSE)

    if not isinstance(eta.low, fmpq) or not isinstance(eta.high, fmpq):
        return ANYTHING
    if eta.exact:
        return at(eta.low)
    # An infimum of linear functions of η is concave: above its chords, and below their extensions.
    before = 2 * eta.low - eta.high
    if before < ZERO or eta.high > ONE:
        return ANYTHING
    left, right = at(eta.low), at(eta.high)
    return Interval(min(left.low, right.low), left.high + max(ZERO, left.high - at(before).low))


def compare(regions: Regions, eta: Interval, steps: int, tolerance: fmpq = ZERO) -> tuple[Finding, int]:
    """Whether the gap is positive, and how much work it took to tell. Up to `tolerance` it may count as 0."""
    surely, possibly = bad_sets(regions, eta)
    if not possibly:
        return Finding.NOTHING_TO_SHOW, 0
    if (number := eta.rational) is None:
        gap = enclose_gap(regions, eta)
        return Finding.POSITIVE_GAP if gap.size.low > ZERO else Finding.INCONCLUSIVE, 0
    if surely == possibly:
        return _race(regions, surely, number, steps, tolerance)
    # If some outcome may not occur, each finding must hold for the bad set that favours it least.
    work = 0
    for bad, safe in ((possibly, Finding.POSITIVE_GAP), (surely, Finding.NO_GAP)):
        finding, spent = _race(regions, bad, number, steps, tolerance)
        work += spent
        if finding is safe:
            return finding, work
    return Finding.INCONCLUSIVE, work


def _race(
    regions: Regions, outcomes: set[Outcome], eta: fmpq, steps: int, tolerance: fmpq
) -> tuple[Finding, int]:
    bad, good = _search(regions, outcomes, eta), _search(regions, regions.keys() - outcomes, eta)
    finding = Finding.INCONCLUSIVE
    for remaining in range(steps, -1, -1):
        if BOTTOM in (bad.high, good.high):
            break  # A risk that is unbounded below has no calibration function.
        if bad.low > good.high or (bad.high <= good.low + tolerance and bad.high < TOP):
            finding = Finding.POSITIVE_GAP if bad.low > good.high else Finding.NO_GAP
            break
        # Whichever looks higher has to be bounded from below.
        first, second = (bad, good) if bad.high > good.high + tolerance else (good, bad)
        if not remaining or not (first.step() or second.step()):
            break
    return finding, bad.work + good.work


def _search(regions: Regions, outcomes: set[Outcome], eta: fmpq) -> Search:
    return Search([region for outcome, region in regions.items() if outcome in outcomes], eta)
