"""The regions of any written surrogate and target, from the triples (M̲, f(x), M̄) that the family has."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, partial

from flint import fmpq

from symcalib.crosscheck.arcs import Arc, Losses, arcs_of
from symcalib.crosscheck.covers import exact_polytopes, first_boxes, polytopes_around
from symcalib.crosscheck.evaluation import Values
from symcalib.crosscheck.families import Box, Hypotheses, halves
from symcalib.crosscheck.infima import Region, Search
from symcalib.crosscheck.instance import Instance, Regions
from symcalib.crosscheck.intervals import ANYTHING, ONE, TOP, ZERO, Interval
from symcalib.crosscheck.partitions import Part
from symcalib.crosscheck.pieces import constant
from symcalib.crosscheck.polytopes import Polytope, triples_within
from symcalib.crosscheck.shortcuts import AboutSigns
from symcalib.crosscheck.solids import Solids
from symcalib.crosscheck.target import Outcome
from symcalib.model.problem import Networks, Problem
from symcalib.model.written import sees_ball

_REFINING = 600  # the work that searches may add at one input, by cutting polytopes and boxes
_STEPS_IN_A_BOX = 2


def instance_of(problem: Problem, values: Values) -> Instance:
    return (AboutSigns if problem.setting.is_about_signs else _Written)(problem, values)


class _Written(Instance):
    def __init__(self, problem: Problem, values: Values) -> None:
        super().__init__(problem, values)
        self._solids = Solids(self.charges, self.spend)
        self._limit = 0

    def spend(self, work: int) -> bool:
        """Whether there is room for more."""
        self.work, self._limit = self.work + work, self._limit - work
        return self._limit > 0

    def _add_family(self, regions: Regions, norm: Interval) -> None:
        on_ball = sees_ball(self.problem.surrogate) or self.costs.sees_ball
        for hypotheses, reached in self.cases:
            # The values of f(x) alone are all taken on the edges of a complete family.
            if all(span.single for span in hypotheses.ranges.values()) or (
                hypotheses.complete and not on_ball
            ):
                self._add_paths(regions, hypotheses, norm, reached)
            elif (polytopes := exact_polytopes(hypotheses, norm)) is not None:
                self._add_polytopes(regions, polytopes, reached)
            else:
                self._add_paths(regions, hypotheses, norm, reached)
                for box in first_boxes(hypotheses, norm):
                    cover = _Cover(box, partial(self._around, hypotheses), self.spend)
                    for outcome in cover.regions:
                        regions[outcome].add([_Share(cover, outcome)], reached=False)
        if isinstance(self.problem.family, Networks) and on_ball:
            self._allow_anything(regions)  # One neuron is not known to do as well as any network.
        self._limit = _REFINING

    def _add_all_functions(self, regions: Regions) -> None:
        self._add_polytopes(regions, triples_within(), reached=True)
        windows = (x for charge in (*self.charges, *self.costs.charges) for x in charge.windows.values())
        if any(window.surely_turns for window in windows):
            self._allow_anything(regions)  # A function with jumps can skip the peak.
        self._limit = _REFINING

    def _add_paths(self, regions: Regions, hypotheses: Hypotheses, norm: Interval, reached: bool) -> None:
        for path in hypotheses.paths(norm):
            for low, high, outcomes in self.costs.along(path):
                arcs = arcs_of(*(charge.along(Part(low, high, path.label)) for charge in self.charges))
                self.work += 2 + sum(1 if arc.exact else 4 for arc in arcs)
                for outcome in outcomes:
                    regions[outcome].inhabited |= (sure := reached and len(outcomes) == 1)
                    regions[outcome].add(arcs, sure)

    def _add_polytopes(self, regions: Regions, polytopes: Iterable[Polytope], reached: bool) -> None:
        for polytope in polytopes:
            self.spend(6)
            for part, outcomes in self.costs.on(polytope):
                patches = self._solids.patches(part)
                for outcome in outcomes:
                    regions[outcome].inhabited |= (sure := reached and len(outcomes) == 1)
                    regions[outcome].add(patches, sure)

    def _around(self, hypotheses: Hypotheses, box: Box) -> Regions:
        regions: Regions = defaultdict(Region)
        self._add_polytopes(regions, polytopes_around(hypotheses, box), reached=True)
        return dict(regions)

    def _allow_anything(self, regions: Regions) -> None:
        for outcome in self.costs.costing(ANYTHING, ANYTHING):
            regions[outcome].add([Arc(ZERO, ZERO, constant(ANYTHING), constant(ANYTHING))], reached=False)


class _Cover:
    """A box of s and weights. Its regions hold more triples than its hypotheses have."""

    def __init__(self, box: Box, around: Callable[[Box], Regions], spend: Callable[[int], bool]) -> None:
        self._box, self._around, self._spend = box, around, spend
        self.regions = around(box)

    @cached_property
    def halves(self) -> list["_Cover"]:
        symbol = next((x for x, side in self._box.items() if not side.narrow), None)
        if symbol is None or not self._spend(8):
            return []
        # The side that is cut goes to the end of the queue.
        box = {x: side for x, side in self._box.items() if x != symbol} | {symbol: self._box[symbol]}
        return [_Cover(half, self._around, self._spend) for half in halves(box, symbol)]


class _Share:
    """The hypotheses of a box that have one outcome, bounded from below."""

    def __init__(self, cover: _Cover, outcome: Outcome) -> None:
        self._cover, self._outcome = cover, outcome
        self.losses: Losses = self._floor(ONE, 0), self._floor(ZERO, 0)

    @cached_property
    def halves(self) -> list["_Share"]:
        return [_Share(half, self._outcome) for half in self._cover.halves]

    def infimum(self, eta: fmpq) -> Interval:
        return self._floor(eta, _STEPS_IN_A_BOX)

    def _floor(self, eta: fmpq, steps: int) -> Interval:
        region = self._cover.regions.get(self._outcome, Region())
        return Interval(Search([region], eta).narrowed(steps).low, TOP)
