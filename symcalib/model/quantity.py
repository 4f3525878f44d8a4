"""How well a loss is calibrated: what is asked, and what was found."""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

import sympy as sp

from symcalib.model.derivation import Step
from symcalib.model.errors import is_internal
from symcalib.model.evidence import RandomCheck, SymbolicCheck
from symcalib.model.problem import AllFunctions, Problem
from symcalib.model.proof import Proof
from symcalib.model.symbols import epsilon, eta, t
from symcalib.terms import Formula, compare

Precision = Literal["exact", "bounded", "undecided"]


@dataclass(frozen=True)
class Question:
    """The calibration function or its convex envelope. `eta`, `norm` and `epsilon` are numbers or symbols."""

    name: Literal["delta", "psi"]
    problem: Problem
    eta: sp.Expr | None = None  # None: the infimum over η
    norm: sp.Expr | None = None  # None: the infimum over the norm
    epsilon: sp.Expr = epsilon
    restrictions: tuple[Formula, ...] = ()  # the ranges of those among ε, η and t that stay symbols

    @property
    def other_symbols(self) -> list[sp.Symbol]:
        """Those of the answer besides ε."""
        problem = self.problem
        if isinstance(problem.family, AllFunctions) or not problem.setting.sees_ball:
            problem = replace(problem, radius=sp.S.Half, assumptions=())
        return [*problem.parameters, *(x for x in (self.eta, self.norm) if x in (eta, t))]


def uniform_delta(problem: Problem) -> Question:
    """δ over every η and every input of the problem, for each ε in (0, 1]."""
    restrictions = (compare(epsilon, ">", 0), compare(epsilon, "<=", 1))
    return Question("delta", problem, norm=problem.norm, restrictions=restrictions)


@dataclass(frozen=True)
class Enclosure:
    """Proved bounds on a quantity at one ε."""

    epsilon: sp.Expr
    lower: sp.Expr
    upper: sp.Expr


@dataclass(frozen=True)
class QuantityAnswer:
    """Everything derived so far. A formula is None until it has passed the symbolic check."""

    question: Question
    assumptions: tuple[Formula, ...]
    delta: sp.Expr | None = None
    psi: sp.Expr | None = None
    reason: str | None = None  # why there is no closed form
    surrogate_risk: sp.Expr | None = None  # the minimal inner risks, in t and η unless they are fixed
    target_risk: sp.Expr | None = None
    enclosures: tuple[Enclosure, ...] = ()
    steps: tuple[Step, ...] = ()
    claims: tuple[Step, ...] = ()  # those of the steps that state a formula
    symbolic: SymbolicCheck | None = None
    random: RandomCheck | None = None
    proof: tuple[Proof, ...] = ()

    @property
    def value(self) -> sp.Expr | None:
        return self.psi if self.question.name == "psi" else self.delta

    @property
    def status(self) -> Precision:
        return "exact" if self.value is not None else "bounded" if self.enclosures else "undecided"

    def stopped(self, cause: str) -> "QuantityAnswer":
        """What stands if the work ends here. No formula or bound outlives an internal error."""
        if is_internal(cause):
            steps = tuple(takewhile(lambda step: step not in self.claims, self.steps))
            blank = QuantityAnswer(self.question, self.assumptions, reason=cause, steps=steps)
            return replace(blank, symbolic=self.symbolic, random=self.random)
        reason = (self.reason or cause) if self.value is None else None
        return replace(self, reason=reason, random=self.random and self.random.stopped(cause))
