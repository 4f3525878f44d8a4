"""What a rule is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from symcalib.model.derivation import Obligation
from symcalib.model.sentence import Sentence
from symcalib.solver.solver import Derived
from symcalib.tactics.state import State


@dataclass(frozen=True)
class Conclusion:
    """What a rule found. It counts only once everything in `provided` is proved."""

    result: Sentence
    adds: dict[str, Any]  # fields of the state
    provided: Sequence[Obligation] = field(default=())


@dataclass(frozen=True)
class Rule:
    name: str
    uses: tuple[str, ...]
    summary: str
    apply: Callable[[State], Conclusion | None]  # None: the rule does not apply


def rule(uses: Iterable[str] = ()) -> Callable[[Callable[[State], Conclusion | None]], Rule]:
    """Declare a rule and the statements that it rests on."""

    def declare(apply: Callable[[State], Conclusion | None]) -> Rule:
        summary = (apply.__doc__ or "").strip().split("\n")[0]
        return Rule(apply.__name__.replace("_", "-"), tuple(uses), summary, apply)

    return declare


def owed(about: Sentence, *results: Derived) -> list[Obligation]:
    """The claims behind the solver's results, as obligations."""
    claims = dict.fromkeys(claim for result in results for claim in result.claims)
    return [Obligation(about, claim.formula, claim.given) for claim in claims]
