"""A problem at fixed parameters: at each norm, the surrogate's losses on the hypotheses of each outcome."""

from collections import defaultdict
from functools import cached_property

from symcalib.crosscheck.allowed import Allowed
from symcalib.crosscheck.cases import Case, cases_of
from symcalib.crosscheck.charges import charges
from symcalib.crosscheck.evaluation import Values, evaluate
from symcalib.crosscheck.families import Hypotheses
from symcalib.crosscheck.infima import Region
from symcalib.crosscheck.intervals import ONE, ZERO, Interval
from symcalib.crosscheck.piecewise import Function
from symcalib.crosscheck.target import Outcome, costs_of
from symcalib.model.problem import AllFunctions, Problem

Regions = dict[Outcome, Region]


class Instance:
    def __init__(self, problem: Problem, values: Values) -> None:
        self.problem, self.parameters = problem, values
        self.values = {symbol: evaluate(value, values) for symbol, value in problem.values} | dict(values)
        self.radius = evaluate(problem.radius, self.values)
        self.allowed = Allowed(problem.setting, self.values)
        self.charges = charges(problem.surrogate, self.values)
        self.costs = costs_of(problem.setting.target, self.values)
        self._extent = ONE if self.allowed.norm is None else max(ONE, self.allowed.norm.high)
        self.work = 0  # paths, arcs and polytopes built so far

    @cached_property
    def loss(self) -> Function:
        """The parts of the surrogate on constant hypotheses, for one label after the other."""
        return [part for charge in self.charges for part in charge.on_constants]

    @cached_property
    def hypotheses(self) -> Hypotheses | None:
        """None for the family of all functions."""
        if isinstance(self.problem.family, AllFunctions):
            return None
        return Hypotheses(self.problem.family, self.values, self.radius, self._extent)

    @cached_property
    def cases(self) -> list[Case]:
        return cases_of(self.hypotheses, self.problem.setting.surrogate.sees_ball) if self.hypotheses else []

    def admits(self, norm: Interval, eta: Interval) -> bool:
        """False only if the input or η surely lies outside the problem."""
        return self.allowed.has(norm, eta) is not False

    def regions(self, norm: Interval) -> Regions:
        """The outcomes that may occur at an input of this norm."""
        if self.hypotheses is None:
            return self._of_all_functions
        regions: Regions = defaultdict(Region)
        self._add_family(regions, Interval(max(norm.low, ZERO), min(norm.high, self._extent)))
        return dict(regions)

    @cached_property
    def _of_all_functions(self) -> Regions:
        regions: Regions = defaultdict(Region)
        self._add_all_functions(regions)
        return dict(regions)

    def _add_family(self, regions: Regions, norm: Interval) -> None:
        raise NotImplementedError

    def _add_all_functions(self, regions: Regions) -> None:
        raise NotImplementedError
