"""What was found out about the statements, about their use on a problem, and about a user's claims."""

from dataclasses import dataclass, field, replace
from operator import attrgetter

import sympy as sp

from symcalib.model.derivation import Answer
from symcalib.model.errors import is_internal
from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence
from symcalib.model.statement import Evidence, Outcome, Statement, Verdict
from symcalib.model.survey import BoundsAnswer
from symcalib.terms import Formula


@dataclass(frozen=True)
class Entry:
    """One statement of the audit."""

    statement: Statement
    outcome: Outcome
    correction: Statement | None = None

    @property
    def id(self) -> str:
        return self.statement.id

    @property
    def uses(self) -> tuple[str, ...]:
        return self.statement.uses

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict

    @property
    def evidence(self) -> Evidence:
        return self.outcome.evidence

    @property
    def as_recorded(self) -> bool:
        return (self.verdict, self.evidence) == self.statement.recorded

    def __repr__(self) -> str:
        return f"<{self.id}: {self.verdict}, {self.evidence}>"


@dataclass(frozen=True)
class Tested:
    """A hypothesis on one problem: the parameters for which it holds, and a point at which it does not."""

    hypothesis: Sentence
    condition: Formula | None = None  # None: undecided
    point: dict[sp.Symbol, sp.Expr] = field(default_factory=dict)


@dataclass(frozen=True)
class Application:
    """A theorem on one problem. Where `applies` is true, the loss is calibrated iff `conclusion` is."""

    id: str
    applies: Formula | None = None  # None: undecided
    conclusion: Formula | None = None
    hypotheses: tuple[Tested, ...] = ()
    inequalities: Sentence | None = None
    elsewhere: str | None = None  # what the theorem is about, if that is not this problem


@dataclass(frozen=True)
class Applicability:
    problem: Problem
    theorems: tuple[Application, ...]
    reason: str | None = None  # why it stopped early

    def stopped(self, cause: str) -> "Applicability":
        untested = tuple(Application(each.id) for each in self.theorems)
        return replace(self, theorems=untested if is_internal(cause) else self.theorems, reason=cause)


@dataclass(frozen=True)
class WrittenClaim:
    """A table of a claims file: a condition for calibration, or formulas for M̲ and M̄."""

    file: str
    name: str
    problem: Problem
    condition: Formula | None = None
    bounds: tuple[sp.Expr, sp.Expr] | None = None
    id: str | None = None
    uses: tuple[str, ...] = ()
    title: str | None = None  # the name, if the file gives one


@dataclass(frozen=True)
class CheckedClaim:
    written: WrittenClaim
    holds: bool | None = None
    counterexample: dict[sp.Symbol, sp.Expr] | None = None
    derived: sp.Basic | None = None  # the condition, or the bound that differs
    calibrated: bool | None = None  # at the counterexample
    reason: str | None = None  # why it is undecided
    untested: str | None = None  # why the random check of the derived answer has not passed
    answer: Answer | BoundsAnswer | None = field(default=None, compare=False)
    narrowed: tuple[Formula, ...] = ()  # what the derivation had to assume; the claim is judged only there

    file = property(attrgetter("written.file"))
    name = property(attrgetter("written.name"))
    id = property(attrgetter("written.id"))
    uses = property(attrgetter("written.uses"))

    @property
    def status(self) -> str:
        return {True: "proved", False: "refuted", None: "undecided"}[self.holds]

    def __repr__(self) -> str:
        return f"<{self.name}: {self.status}>"
