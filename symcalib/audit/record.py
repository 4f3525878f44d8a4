"""What the checks of one statement have found so far."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import sympy as sp

from symcalib.audit.comparison import derivation
from symcalib.kernel.replay import LEMMAS
from symcalib.model.derivation import Answer
from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence
from symcalib.model.statement import Statement


class Refuted(Exception):
    def __init__(self, counterexample: Mapping[str, sp.Basic], *findings: Sentence) -> None:
        self.counterexample, self.findings = counterexample, findings


@dataclass
class Record:
    statement: Statement
    seed: int
    findings: list[Sentence] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    rested_on: dict[str, None] = field(default_factory=dict)
    is_general: bool = False  # a check has covered every case of the claim

    def cite(self, *names: str) -> None:
        """Every use of a rule or a statement passes through here."""
        for name in names:
            if name not in (*self.statement.uses, *self.statement.checked_with):
                raise LookupError(f"the check of {self.statement.id} uses {name} without declaring it")
            self.rested_on[name] = None

    def derive(self, problem: Problem) -> Answer:
        declared = self.statement.checked_with
        barred = frozenset(rule.name for rule in LEMMAS.values() if rule.uses) - set(declared)
        answer = derivation(problem, self.seed, barred)
        self.cite(*(step.rule for step in answer.steps if step.uses))
        return answer
