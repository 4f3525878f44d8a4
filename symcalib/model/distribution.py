"""Finite distributions in the plane, and the risks of linear or affine hypotheses on them."""

from dataclasses import dataclass, field, replace

import sympy as sp

from symcalib.model.errors import OUT_OF_TIME, is_internal
from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence
from symcalib.model.statement import Premise

Vector = tuple[sp.Expr, sp.Expr]
Weights = tuple[sp.Expr, ...]  # of a hypothesis: two, and then the bias if the family is affine


@dataclass(frozen=True)
class Atom:
    x: Vector
    label: int
    mass: sp.Expr


@dataclass(frozen=True)
class Bounds:
    """Proved bounds on a number. They are equal where it is known exactly."""

    lower: sp.Expr
    upper: sp.Expr


@dataclass(frozen=True)
class Met:
    """Whether a theorem's hypotheses hold, and one that fails or is undecided."""

    applies: bool | None
    obstacle: Sentence | None = None
    is_false: bool = False  # the theorem itself


@dataclass(frozen=True)
class PlaneRisks:
    """Everything computed so far. Risks have the keys adversarial, surrogate and margin."""

    problem: Problem
    atoms: tuple[Atom, ...]
    w: Weights | None = None
    hypothesis: dict[str, Bounds] = field(default_factory=dict)
    minimal: dict[str, Bounds] = field(default_factory=dict)  # also bayes: margin-based, over all functions
    premises: dict[Premise, bool | None] = field(default_factory=dict)
    consistent: bool | None = None
    witness: Weights | None = None  # where the surrogate risk is low and the adversarial one not minimal
    best_optimal: Bounds | None = None  # the least surrogate risk among the adversarially optimal hypotheses
    theorems: dict[str, Met] = field(default_factory=dict)
    reason: str | None = None
    limit: str | None = None  # on the number of points, while the work that it bounds goes on

    @property
    def has_bias(self) -> bool:
        return self.problem.family.name == "affine"

    def stopped(self, cause: str) -> "PlaneRisks":
        known = PlaneRisks(self.problem, self.atoms, self.w) if is_internal(cause) else self
        if self.limit and cause.startswith(OUT_OF_TIME):
            cause += f". Points: {len(self.atoms):,}. Under the default time limit, {self.limit}"
        return replace(known, reason=known.reason or cause)
