"""Steps, and the answer that they lead to."""

from dataclasses import dataclass, replace
from typing import Literal

import sympy as sp

from symcalib.model.errors import is_internal
from symcalib.model.evidence import RandomCheck, SymbolicCheck, Witness
from symcalib.model.problem import Problem
from symcalib.model.proof import Proof
from symcalib.model.sentence import Sentence
from symcalib.model.symbols import eta, t
from symcalib.terms import Formula, for_all_of

Status = Literal["calibrated", "not_calibrated", "conditional", "undecided"]

UNFINISHED = "the search did not finish"


@dataclass(frozen=True)
class Obligation:
    """A side condition: `claim` is true wherever `given` is. It is plain true for a limit or a recheck."""

    about: Sentence
    claim: Formula
    given: Formula


@dataclass(frozen=True)
class Step:
    """One use of a rule. `uses` has the ids of the statements that it rests on."""

    rule: str
    uses: tuple[str, ...]
    result: Sentence
    obligations: tuple[Obligation, ...] = ()


@dataclass(frozen=True)
class Inequality:
    """`holds` must be true at every t, and every η if there is one, that satisfies `where`."""

    where: Formula
    holds: Formula

    @property
    def formula(self) -> Formula:
        variables = [t, eta] if eta in self.where.free_symbols else [t]
        return for_all_of(variables, self.where, self.holds)


@dataclass(frozen=True)
class Answer:
    """Everything derived so far. It stays `undecided`, with no condition, until the proof is confirmed."""

    problem: Problem
    assumptions: tuple[Formula, ...]  # the problem's, and those that the loss needs in order to make sense
    condition: Formula | None = None
    reason: str | None = None  # why it is undecided
    calibrated: Formula | None = None  # the condition for ordinary calibration, even if more was asked
    bounds: tuple[sp.Expr, sp.Expr] | None = None  # M̲ and M̄
    inequalities: tuple[Inequality, ...] = ()
    witness: Witness | None = None
    witness_reason: str | None = None  # why a verdict that should have a witness has none
    steps: tuple[Step, ...] = ()
    symbolic: SymbolicCheck | None = None
    random: RandomCheck | None = None
    sufficient: Formula | None = None  # proved, where the exact condition was not found
    necessary: Formula | None = None
    notes: tuple[Sentence, ...] = ()
    proof: tuple[Proof, ...] = ()
    solved: Formula | None = None  # the condition rearranged for a reader, by the last of the steps

    @property
    def stated(self) -> Formula | None:
        """The condition as it is printed."""
        return self.condition if self.solved is None else self.solved

    @property
    def narrowed(self) -> tuple[Formula, ...]:
        return self.problem.added(self.assumptions)

    @property
    def as_found(self) -> "Answer":
        """Without that rearrangement."""
        return self if self.solved is None else replace(self, solved=None, steps=self.steps[:-1])

    @property
    def status(self) -> Status:
        verdicts: dict[object, Status] = {
            None: "undecided",
            sp.true: "calibrated",
            sp.false: "not_calibrated",
        }
        return verdicts.get(self.condition, "conditional")

    def stopped(self, cause: str) -> "Answer":
        """What stands if the work ends here. No verdict outlives an internal error."""
        if is_internal(cause):
            steps = self.steps if self.condition is None else self.as_found.steps[:-1]
            claimless = replace(
                self, condition=None, calibrated=None, witness=None, sufficient=None, necessary=None
            )
            return replace(claimless, reason=cause, steps=steps, notes=(), witness_reason=None, solved=None)
        reason = (self.reason or cause) if self.condition is None else None
        missing = f"{UNFINISHED} ({cause})" if self.witness_reason == UNFINISHED else self.witness_reason
        random = self.random and self.random.stopped(cause)
        return replace(self, reason=reason, witness_reason=missing, random=random)
