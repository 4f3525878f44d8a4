"""What a derivation of δ or ψ knows beyond that of a condition."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import Any, cast

import sympy as sp

from symcalib.model.quantity import Question
from symcalib.model.symbols import eta
from symcalib.tactics.rule import Conclusion, Rule, rule
from symcalib.tactics.state import Goal, Kind, State
from symcalib.terms import Formula, all_of, least


@dataclass(frozen=True)
class Mistake:
    """At the norms of `goal` and where `costly`, hypotheses of one kind lose at least ε for the target."""

    goal: Goal
    bad: Kind
    costly: Formula  # in η and ε
    eta: sp.Expr | None  # None: the infimum is taken over it
    norm: sp.Expr | None


@dataclass(frozen=True, kw_only=True)
class Measurement(State):
    question: Question
    mistakes: tuple[Mistake, ...] = ()
    vanishing: Formula = sp.false  # where δ is known to be 0; the mistakes cover the rest
    delta: sp.Expr | None = None
    psi: sp.Expr | None = None
    least_risks: tuple[sp.Expr, sp.Expr] | None = None  # of the surrogate and of the target

    @classmethod
    def of(cls, state: State, question: Question) -> "Measurement":
        return cls(**{field.name: getattr(state, field.name) for field in fields(State)}, question=question)

    @property
    def context(self) -> Formula:
        return all_of(self.given, *self.question.restrictions)

    def inner_risks(self, goal: Goal, *kinds: Kind) -> sp.Expr:
        """The infimum over the hypotheses of these kinds, in t and η."""
        return least(*(self.least_risk(kind, (eta, 1 - eta), goal.non_increasing) for kind in kinds))


def measuring(uses: Iterable[str] = ()) -> Callable[[Callable[[Measurement], Conclusion | None]], Rule]:
    """Declare a rule that is only ever given a `Measurement`."""
    return cast(Any, rule(uses))  # type: ignore[no-any-return]
