"""The regions of a margin-based or supremum-based loss against a 0/1 target.

Only for these do the edges of a family stand for all of it, one neuron for every network, and constants and
two-valued functions for all functions.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from symcalib.crosscheck.arcs import Arc, TwoValued, arcs_of
from symcalib.crosscheck.evaluation import Values
from symcalib.crosscheck.families import Hypotheses
from symcalib.crosscheck.infima import Region
from symcalib.crosscheck.instance import Instance, Regions
from symcalib.crosscheck.intervals import BOTTOM, TOP, ZERO, Interval
from symcalib.crosscheck.links import Path
from symcalib.crosscheck.partitions import Part, clipped, overlay
from symcalib.crosscheck.pieces import IDENTITY
from symcalib.crosscheck.piecewise import Compiler, Function
from symcalib.crosscheck.subsets import Subset, between, closed, common, image, union, without
from symcalib.crosscheck.suprema import Suprema
from symcalib.crosscheck.target import NEGATIVE, POSITIVE, STRADDLES, Outcome, costs_of
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.model.setting import ADVERSARIAL
from symcalib.model.symbols import t


class AboutSigns(Instance):
    def __init__(self, problem: Problem, values: Values) -> None:
        super().__init__(problem, values)
        self._on_ball, self._target = problem.setting.surrogate.sees_ball, problem.setting.target
        self._has_weights = isinstance(problem.family, ExpressionFamily) and bool(problem.family.weights)

    @cached_property
    def loss(self) -> Function:
        return Compiler(t, self.values).function(self.problem.loss, BOTTOM, TOP)

    @cached_property
    def _suprema(self) -> Suprema:
        return Suprema(self.loss)

    def _add_family(self, regions: Regions, norm: Interval) -> None:
        taken: dict[Outcome, list[Subset]] = defaultdict(list)
        possible: dict[Outcome, list[Subset]] = defaultdict(list)
        for hypotheses, reached in self.cases:
            paths = list(hypotheses.paths(norm))
            self.work += 8 + 2 * len(paths)
            for path in paths:
                for low, high, outcomes in self.costs.along(path):
                    sure = reached and len(outcomes) == 1
                    for outcome in outcomes:
                        regions[outcome].inhabited |= sure
                        if self._on_ball:
                            regions[outcome].add(
                                self._arcs_on_ball(Part(low, high, path.label)), reached=sure
                            )
                        else:
                            inner, outer = image(path.label.value, low, high)
                            taken[outcome] += [inner] * sure
                            possible[outcome].append(outer)
            if not hypotheses.complete:
                self._bound_by_boxes(hypotheses, norm, possible)
            elif self._on_ball and not self.costs.sees_ball and self._has_weights:
                self._bound_across_zero(paths, regions)
        # A value that a straddler takes is counted for it alone: it is bad whenever anything is, and so
        # the gap is seen to be zero even where both infima are the same irrational number.
        straddled = union(taken[STRADDLES])
        for outcome, values in possible.items():
            own, maybe = union(taken[outcome]), common(union(values), self._allowed(outcome))
            if outcome is not STRADDLES:
                own, maybe = without(own, straddled), without(maybe, straddled)
            self._add_values(regions[outcome], own, reached=True)
            self._add_values(regions[outcome], without(maybe, own), reached=False)

    def _arcs_on_ball(self, path: Path) -> list[Arc]:
        """The supremum-based losses of continuous hypotheses, which take every value from M̲ to M̄."""
        low, high, (lower, _, upper) = path
        plus, minus = (
            self._suprema.along(lower, upper, low, high),
            self._suprema.along(-upper, -lower, low, high),
        )
        arcs = arcs_of(plus, minus)
        self.work += sum(2 if arc.exact else 6 for arc in arcs)
        return arcs

    def _add_all_functions(self, regions: Regions) -> None:
        """On a ball, a constant does as well as any function of its sign, and two values as any straddler."""
        for outcome in (POSITIVE, NEGATIVE, STRADDLES):
            if outcome is not STRADDLES or self._target.has_straddlers:
                regions[outcome].inhabited = True
                # As in `regions`, a value that a straddler takes is counted for it alone.
                if outcome is STRADDLES or self._on_ball or not self.costs.sees_ball:
                    self._add_values(regions[outcome], self._allowed(outcome), reached=True)
        if self._on_ball and self._target.has_straddlers:
            sides = (self._arcs_within(closed(Interval(*ends))) for ends in ((BOTTOM, ZERO), (ZERO, TOP)))
            regions[STRADDLES].add([TwoValued(*sides)], reached=True)

    def _bound_by_boxes(
        self, hypotheses: Hypotheses, norm: Interval, possible: dict[Outcome, list[Subset]]
    ) -> None:
        """No hypothesis does better on the ball than a constant that it takes there."""
        for box in hypotheses.boxes(norm):
            self.work += 3
            triple = hypotheses.enclose(box)
            for outcome in self.costs.at(triple):
                values = closed(triple.value)
                if outcome is STRADDLES and self._on_ball:
                    values = closed(Interval(ZERO))
                elif outcome is STRADDLES:  # It is 0 somewhere on the ball.
                    values = common(values, closed(hypotheses.change_on_ball(box)))
                possible[outcome].append(values)

    def _bound_across_zero(self, paths: Iterable[Path], regions: Regions) -> None:
        """On its way to an edge, a hypothesis that straddles may change the sign of f(x)."""
        adversarial = costs_of(ADVERSARIAL, self.values)
        for path in paths:
            for low, high, outcomes in adversarial.along(path):
                if STRADDLES in outcomes:
                    arcs = self._arcs_on_ball(Part(low, high, path.label))
                    for region in regions.values():
                        region.add(arcs, reached=False)

    def _allowed(self, outcome: Outcome) -> Subset:
        """The values of f(x) that the outcome leaves open, or that stand for it on a ball."""
        if outcome is POSITIVE:
            return between(ZERO, TOP, with_ends=not self.costs.sees_ball)
        if outcome is NEGATIVE:
            return between(BOTTOM, ZERO)
        return closed(Interval(ZERO)) if self._on_ball else between(BOTTOM, TOP)

    def _add_values(self, region: Region, values: Subset, reached: bool) -> None:
        arcs = self._arcs_within(values)
        self.work += len(arcs) // 4
        region.add(arcs, reached)

    @cached_property
    def _margin_arcs(self) -> list[Part[Arc]]:
        """The losses φ(v) and φ(−v) for every real v."""
        mirrored = [Part(-high, -low, piece.after(-IDENTITY)) for low, high, piece in reversed(self.loss)]
        return [Part(low, high, Arc(low, high, *both)) for low, high, both in overlay(self.loss, mirrored)]

    def _arcs_within(self, values: Subset) -> list[Arc]:
        """An arc that is not cut keeps what it has computed."""
        return [
            arc if (low, high) == (arc.low, arc.high) else Arc(low, high, arc.plus, arc.minus)
            for stretch in values
            if stretch.label
            for low, high, arc in clipped(self._margin_arcs, stretch.low, stretch.high)
        ]
