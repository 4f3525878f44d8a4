"""What a derivation knows. Rules read it and return what to add."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import sympy as sp

from symcalib.model.derivation import Inequality
from symcalib.model.problem import Problem, Weight
from symcalib.model.symbols import t
from symcalib.solver.solver import Solver
from symcalib.terms import (
    Formula,
    all_of,
    between,
    compare,
    greatest,
    infimum_over,
    least,
    sorted_symbols,
    substitute,
    supremum,
)

Triple = tuple[sp.Expr, sp.Expr, sp.Expr]
# Wrong for y = +1 (M̲ ≤ 0), wrong for y = −1 (M̄ ≥ 0), or both.
Kind = Literal["low", "high", "straddling"]
KINDS: tuple[Kind, ...] = ("low", "high", "straddling")
WINDOW_ENDS = (sp.Symbol("left end"), sp.Symbol("right end"))


@dataclass(frozen=True)
class Chart:
    """Hypotheses at an input of norm t: the triples (M̲, f(x), M̄) as some variables run over their ranges."""

    lower: sp.Expr
    value: sp.Expr
    upper: sp.Expr
    ranges: tuple[Weight, ...]
    connected: bool = True  # f takes every value from M̲ to M̄ on the ball; otherwise just those two

    @property
    def variables(self) -> tuple[sp.Symbol, ...]:
        return tuple(each.symbol for each in self.ranges)

    @property
    def is_bounded(self) -> bool:
        return all(each.is_bounded for each in self.ranges)

    @property
    def box(self) -> Formula:
        return all_of(*(each.formula for each in self.ranges))


@dataclass(frozen=True)
class Patch:
    """Hypotheses as the surrogate sees them: `left` and `right` are M̲ and M̄, or both are f(x)."""

    variables: tuple[sp.Symbol, ...]
    where: Formula
    left: sp.Expr
    right: sp.Expr
    chart: Chart


@dataclass(frozen=True)
class Goal:
    """Calibration at the norms (and parameters) `where`, which have robust hypotheses of the given signs."""

    where: Formula
    positive: bool
    negative: bool
    non_increasing: bool = False


@dataclass(frozen=True)
class Gap:
    """One condition of the criterion: the hypotheses of one kind stay above the minimal inner risk."""

    inequality: Inequality
    goal: Goal
    bad: Kind
    eta: sp.Expr


@dataclass(frozen=True)
class State:
    problem: Problem
    solver: Solver
    assumptions: tuple[Formula, ...]
    expression: tuple[sp.Expr, tuple[Weight, ...]] | None = None  # h, and the ranges of s and the weights
    realised: Callable[[Triple], Triple] = lambda triple: triple  # undoes a reduction of the family
    charts: tuple[Chart, ...] = ()
    bounds: tuple[sp.Expr, sp.Expr] | None = None
    jump: str | None = None  # a place at which the family jumps in a weight
    symmetric: bool = False
    goals: tuple[Goal, ...] | None = None
    window: sp.Expr | None = None  # the supremum of φ between the `WINDOW_ENDS`, without a binder
    reach: dict[Kind, tuple[Patch, ...]] | None = None
    criterion: tuple[Gap, ...] | None = None
    reduced: tuple[tuple[Goal, Inequality], ...] = ()  # equivalent to the criterion, still with infima
    inequalities: tuple[Inequality, ...] | None = None
    condition: Formula | None = None
    sufficient: Formula | None = None
    necessary: Formula | None = None

    @property
    def given(self) -> Formula:
        return all_of(*self.assumptions)

    @property
    def norms(self) -> Formula:
        return between(0, t, 1) if self.problem.norm is None else compare(t, "==", self.problem.norm)

    def fresh(self, name: str) -> sp.Symbol:
        """A symbol that no parameter or weight has."""
        weights = getattr(self.problem.family, "weights", ())
        taken = {
            *sorted_symbols(self.given),
            *self.problem.parameters,
            *(weight.symbol for weight in weights),
        }
        return next(
            x for i in range(len(taken) + 1) if (x := sp.Symbol(f"{name}_{i}" if i else name)) not in taken
        )

    def is_of_kind(self, chart: Chart, kind: Kind) -> Formula:
        """The target's verdict on a hypothesis. The standard target counts f(x) = 0 as positive."""
        if self.problem.target == "standard":
            low, high = compare(chart.value, "<", 0), compare(chart.value, ">=", 0)
        else:
            low, high = compare(chart.lower, "<=", 0), compare(chart.upper, ">=", 0)
        return {"low": low, "high": high, "straddling": all_of(low, high)}[kind]

    def surrogate(self, patch: Patch, label: int, non_increasing: bool) -> sp.Expr:
        """The surrogate loss for y = ±1."""
        loss_at = self.problem.loss_at
        if non_increasing or patch.left == patch.right:
            return loss_at(patch.left if label > 0 else -patch.right)
        if not patch.chart.connected:
            return greatest(loss_at(label * patch.left), loss_at(label * patch.right))
        if self.window is not None:
            ends = (patch.left, patch.right) if label > 0 else (-patch.right, -patch.left)
            return substitute(self.window, dict(zip(WINDOW_ENDS, ends, strict=True)))
        z = self.fresh("z")
        return supremum(z, between(patch.left, z, patch.right), loss_at(label * z))

    def risk(self, patch: Patch, weights: tuple[sp.Expr, sp.Expr], non_increasing: bool) -> sp.Expr:
        """The losses for y = +1 and y = −1, weighted: the inner risk if the weights are η and 1 − η."""
        labelled = zip(weights, (1, -1), strict=True)
        return sp.Add(
            *(weight * self.surrogate(patch, y, non_increasing) for weight, y in labelled if weight != 0)
        )

    def least_risk(self, kind: Kind, weights: tuple[sp.Expr, sp.Expr], non_increasing: bool) -> sp.Expr:
        assert self.reach is not None
        return least(
            *(
                infimum_over(patch.variables, patch.where, self.risk(patch, weights, non_increasing))
                for patch in self.reach[kind]
            )
        )
