"""A problem at fixed parameters: at each norm, the surrogate's losses on the hypotheses of each outcome."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from symcalib.crosscheck.arcs import Arc, TwoValued
from symcalib.crosscheck.cases import Case, cases_of
from symcalib.crosscheck.evaluation import Values, evaluate
from symcalib.crosscheck.families import Hypotheses
from symcalib.crosscheck.infima import Region
from symcalib.crosscheck.intervals import BOTTOM, ONE, TOP, ZERO, Interval
from symcalib.crosscheck.links import Path
from symcalib.crosscheck.partitions import Part, overlay
from symcalib.crosscheck.pieces import IDENTITY
from symcalib.crosscheck.piecewise import Compiler
from symcalib.crosscheck.subsets import Subset, between, closed, common, image, union, without
from symcalib.crosscheck.suprema import Suprema
from symcalib.crosscheck.target import Outcome, outcomes_along, possible_outcomes
from symcalib.model.problem import AllFunctions, ExpressionFamily, Problem
from symcalib.model.setting import ADVERSARIAL
from symcalib.model.symbols import t

Regions = dict[Outcome, Region]


class Instance:
    def __init__(self, problem: Problem, values: Values) -> None:
        self.problem, self.parameters = problem, values
        self.on_ball, self.target = problem.setting.surrogate.sees_ball, problem.setting.target
        self.values = {symbol: evaluate(value, values) for symbol, value in problem.values} | dict(values)
        self.radius = evaluate(problem.radius, self.values)
        self.norm = None if problem.norm is None else evaluate(problem.norm, self.values)
        self._extent = ONE if self.norm is None else max(ONE, self.norm.high)
        self.loss = Compiler(t, self.values).function(problem.loss, BOTTOM, TOP)
        self._has_weights = isinstance(problem.family, ExpressionFamily) and bool(problem.family.weights)
        self.work = 0  # paths and arcs built so far

    @cached_property
    def hypotheses(self) -> Hypotheses | None:
        """None for the family of all functions."""
        if isinstance(self.problem.family, AllFunctions):
            return None
        return Hypotheses(self.problem.family, self.values, self.radius, self._extent)

    @cached_property
    def cases(self) -> list[Case]:
        return cases_of(self.hypotheses, self.on_ball) if self.hypotheses else []

    @cached_property
    def suprema(self) -> Suprema:
        return Suprema(self.loss)

    def admits(self, norm: Interval, eta: Interval) -> bool:
        """False only if the input or η surely lies outside the problem."""
        return norm.meets(self.norm or Interval(ZERO, ONE)) and eta.meets(Interval(ZERO, ONE))

    def regions(self, norm: Interval) -> Regions:
        """The outcomes that may occur at an input of this norm."""
        regions: Regions = defaultdict(Region)
        norm = Interval(max(norm.low, ZERO), min(norm.high, self._extent))
        if self.hypotheses is None:
            self._add_all_functions(regions)
            return dict(regions)
        taken: dict[Outcome, list[Subset]] = defaultdict(list)
        possible: dict[Outcome, list[Subset]] = defaultdict(list)
        for hypotheses, reached in self.cases:
            paths = list(hypotheses.paths(norm))
            self.work += 8 + 2 * len(paths)
            for path in paths:
                for low, high, outcomes in outcomes_along(path, self.target):
                    sure = reached and len(outcomes) == 1
                    for outcome in outcomes:
                        regions[outcome].inhabited |= sure
                        if self.on_ball:
                            regions[outcome].add(self.arcs_on_ball(Part(low, high, path.label)), reached=sure)
                        else:
                            inner, outer = image(path.label.value, low, high)
                            taken[outcome] += [inner] * sure
                            possible[outcome].append(outer)
            if not hypotheses.complete:
                self._bound_by_boxes(hypotheses, norm, possible)
            elif self.on_ball and not self.target.sees_ball and self._has_weights:
                self._bound_across_zero(paths, regions)
        # A value that a straddler takes is counted for it alone: it is bad whenever anything is, and so
        # the gap is seen to be zero even where both infima are the same irrational number.
        straddled = union(taken[Outcome.STRADDLES])
        for outcome, values in possible.items():
            own, maybe = union(taken[outcome]), common(union(values), self._allowed(outcome))
            if outcome is not Outcome.STRADDLES:
                own, maybe = without(own, straddled), without(maybe, straddled)
            self._add_values(regions[outcome], own, reached=True)
            self._add_values(regions[outcome], without(maybe, own), reached=False)
        return dict(regions)

    def arcs_on_ball(self, path: Path) -> list[Arc]:
        """The supremum-based losses of continuous hypotheses, which take every value from M̲ to M̄."""
        low, high, (lower, _, upper) = path
        plus, minus = (
            self.suprema.along(lower, upper, low, high),
            self.suprema.along(-upper, -lower, low, high),
        )
        arcs = [Arc(start, stop, *both) for start, stop, both in overlay(plus, minus)]
        self.work += sum(2 if arc.exact else 6 for arc in arcs)
        return arcs

    def _add_all_functions(self, regions: Regions) -> None:
        """On a ball, a constant does as well as any function of its sign, and two values as any straddler."""
        for outcome in Outcome:
            if outcome is not Outcome.STRADDLES or self.target.has_straddlers:
                regions[outcome].inhabited = True
                # As in `regions`, a value that a straddler takes is counted for it alone.
                if outcome is Outcome.STRADDLES or self.on_ball or not self.target.sees_ball:
                    self._add_values(regions[outcome], self._allowed(outcome), reached=True)
        if self.on_ball and self.target.has_straddlers:
            sides = (self._arcs_within(closed(Interval(*ends))) for ends in ((BOTTOM, ZERO), (ZERO, TOP)))
            regions[Outcome.STRADDLES].add([TwoValued(*sides)], reached=True)

    def _bound_by_boxes(
        self, hypotheses: Hypotheses, norm: Interval, possible: dict[Outcome, list[Subset]]
    ) -> None:
        """No hypothesis does better on the ball than a constant that it takes there."""
        for box in hypotheses.boxes(norm):
            self.work += 3
            triple = hypotheses.enclose(box)
            for outcome in possible_outcomes(triple, self.target):
                values = closed(triple.value)
                if outcome is Outcome.STRADDLES and self.on_ball:
                    values = closed(Interval(ZERO))
                elif outcome is Outcome.STRADDLES:  # It is 0 somewhere on the ball.
                    values = common(values, closed(hypotheses.change_on_ball(box)))
                possible[outcome].append(values)

    def _bound_across_zero(self, paths: Iterable[Path], regions: Regions) -> None:
        """On its way to an edge, a hypothesis that straddles may change the sign of f(x)."""
        for path in paths:
            for low, high, outcomes in outcomes_along(path, ADVERSARIAL):
                if Outcome.STRADDLES in outcomes:
                    arcs = self.arcs_on_ball(Part(low, high, path.label))
                    for region in regions.values():
                        region.add(arcs, reached=False)

    def _allowed(self, outcome: Outcome) -> Subset:
        """The values of f(x) that the outcome leaves open, or that stand for it on a ball."""
        if outcome is Outcome.POSITIVE:
            return between(ZERO, TOP, with_ends=not self.target.sees_ball)
        if outcome is Outcome.NEGATIVE:
            return between(BOTTOM, ZERO)
        return closed(Interval(ZERO)) if self.on_ball else between(BOTTOM, TOP)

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
            for low, high, (arc, belongs) in overlay(self._margin_arcs, values)
            if belongs
        ]
