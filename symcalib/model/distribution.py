"""Finite distributions in the plane, and the risks of linear hypotheses on them."""

from dataclasses import dataclass, field, replace

import sympy as sp

from symcalib.model.errors import is_internal
from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence
from symcalib.model.statement import Premise

Vector = tuple[sp.Expr, sp.Expr]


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
    w: Vector | None = None  # the weights of the hypothesis
    hypothesis: dict[str, Bounds] = field(default_factory=dict)
    minimal: dict[str, Bounds] = field(default_factory=dict)  # also bayes: margin-based, over all functions
    premises: dict[Premise, bool | None] = field(default_factory=dict)
    consistent: bool | None = None
    witness: Vector | None = None  # not optimal for the target, at or beside a minimiser of the surrogate
    best_optimal: Bounds | None = None  # the least surrogate risk among the adversarially optimal hypotheses
    theorems: dict[str, Met] = field(default_factory=dict)
    reason: str | None = None

    def stopped(self, cause: str) -> "PlaneRisks":
        known = PlaneRisks(self.problem, self.atoms, self.w) if is_internal(cause) else self
        return replace(known, reason=known.reason or cause)
