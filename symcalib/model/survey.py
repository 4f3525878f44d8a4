"""What is derived about a family alone, and about a loss alone."""

from dataclasses import dataclass, field, replace

import sympy as sp

from symcalib.model.derivation import Step
from symcalib.model.errors import is_internal
from symcalib.model.evidence import RandomCheck, SymbolicCheck
from symcalib.model.problem import Problem
from symcalib.model.proof import Proof
from symcalib.model.sentence import Sentence
from symcalib.terms import Formula


@dataclass(frozen=True)
class FamilyFacts:
    """Conditions on the parameters, and for `norms` on t as well. None is undecided."""

    symmetric: Formula | None = None
    regular: Formula | None = None
    norms: dict[str, Formula] | None = None  # keys: distinguishing, only_positive, only_negative, vacuous
    criterion: str | None = None  # the id of the statement that applies to all admissible parameters
    reason: str | None = None
    symbolic: SymbolicCheck | None = None
    proof: tuple[Proof, ...] = ()

    def stopped(self, cause: str) -> "FamilyFacts":
        return FamilyFacts(reason=cause) if is_internal(cause) else replace(self, reason=self.reason or cause)


@dataclass(frozen=True)
class BoundsAnswer:
    """M̲ and M̄, which are None until they are proved, and for a family that has no formula."""

    problem: Problem
    assumptions: tuple[Formula, ...]
    lower: sp.Expr | None = None
    upper: sp.Expr | None = None
    reason: str | None = None  # why they are undecided
    steps: tuple[Step, ...] = ()
    notes: tuple[Sentence, ...] = ()
    symbolic: SymbolicCheck | None = None
    random: RandomCheck | None = None
    proof: tuple[Proof, ...] = ()
    facts: FamilyFacts = field(default_factory=FamilyFacts)

    def stopped(self, cause: str) -> "BoundsAnswer":
        """What stands if the work ends here. No formula outlives an internal error."""
        if is_internal(cause):
            return replace(self, lower=None, upper=None, reason=cause, steps=())
        reason = (self.reason or cause) if self.lower is None else None
        return replace(self, reason=reason, random=self.random and self.random.stopped(cause))


@dataclass(frozen=True)
class Property:
    """The question of when the problem's loss has one of the `PROPERTIES`."""

    problem: Problem
    name: str


@dataclass(frozen=True)
class Failure:
    """Where a loss lacks a property: the margins that show it, and the values that are compared there."""

    parameters: dict[sp.Symbol, sp.Expr]
    t: tuple[sp.Expr, ...]
    values: tuple[sp.Expr, ...]


@dataclass(frozen=True)
class Finding:
    """The condition under which a loss has one property, or why that is undecided."""

    condition: Formula | None = None
    failure: Failure | None = None
    reason: str | None = None
    symbolic: SymbolicCheck | None = None
    proof: tuple[Proof, ...] = ()

    def stopped(self, cause: str) -> "Finding":
        return Finding(reason=cause) if is_internal(cause) else replace(self, reason=self.reason or cause)


@dataclass(frozen=True)
class ShapeAnswer:
    problem: Problem
    assumptions: tuple[Formula, ...]
    findings: dict[str, Finding] = field(default_factory=dict)
