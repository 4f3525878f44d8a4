"""A mathematical statement as data: what it claims, what its proof uses, and how it is checked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Literal

import sympy as sp

from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence
from symcalib.terms import Formula

Verdict = Literal["holds", "refuted", "unchecked"]
Evidence = Literal["proved", "instances", "cited", "definition"]
Shape = Literal["continuous", "bounded", "convex", "non_increasing", "quasi_concave_even"]
# What a consistency theorem may ask of a distribution.
Premise = Literal["realisable", "attains_bayes", "zero_surrogate_risk"]

PREMISES: dict[Premise, str] = {
    "realisable": "the minimal adversarial risk on the family is 0",
    "attains_bayes": "some hypothesis has the least margin-based risk among all measurable functions",
    "zero_surrogate_risk": "the minimal surrogate risk on the family is 0",
}


@dataclass(frozen=True)
class Hypothesis:
    """`formula` is in the vocabulary, and is all that a proof for arbitrary φ and g may use.

    For a given problem the hypothesis is decided from `shape` or `on` if it has one, else from `formula`.
    """

    words: str | Sentence | None = None  # None: the formula speaks for itself
    formula: Formula = sp.true
    shape: Shape | None = None  # of φ
    on: Callable[[Problem], Formula] | None = None


@dataclass(frozen=True)
class Calibration:
    """Under the hypotheses, the surrogate is calibrated exactly if `iff` is true."""

    hypotheses: tuple[Hypothesis, ...]
    iff: Formula
    family: str | None = None  # None: any
    sup: bool | None = False  # None: either kind of surrogate


@dataclass(frozen=True)
class Fact:
    """`holds` is true for all values of the free symbols that satisfy `where`."""

    where: Formula
    holds: Formula


@dataclass(frozen=True)
class Facts:
    """Every φ and g that meet the hypotheses make each fact true."""

    hypotheses: tuple[Hypothesis, ...]
    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Consistency:
    """Under the hypotheses, the surrogate is `consistent` on every distribution that meets the premises."""

    hypotheses: tuple[Hypothesis, ...]
    premises: tuple[Premise, ...]
    family: str | None = None
    sup: bool | None = False
    calibrated: bool = False  # one more hypothesis: that the surrogate is calibrated
    consistent: bool = True
    against_margin: bool = False  # surrogate risks must approach the minimal margin-based risk, not their own


Claim = Calibration | Facts | Consistency


@dataclass(frozen=True)
class Example:
    """The arguments of `derive`. The family and the surrogate default to those of the claim."""

    loss: str | sp.Expr
    values: Mapping[str, str] = field(default_factory=dict)
    family: str | sp.Expr | None = None
    link: str | sp.Expr | None = None
    weight: tuple[str, ...] = ()
    sup: bool | None = None


@dataclass(frozen=True)
class OnInstances:
    """The named examples, and `count` drawn ones that meet the hypotheses."""

    named: tuple[Example, ...]
    draw: Callable[[Random], Example] | None = None
    count: int = 0


@dataclass(frozen=True)
class ForAllParameters:
    """The claim is about one loss, whose condition is derived with every parameter left free."""

    loss: str
    because: Hypothesis  # the one that says so


@dataclass(frozen=True)
class ForArbitraryLoss:
    """The facts follow from finitely many instances of the hypotheses."""


@dataclass(frozen=True)
class ZeroIsBest:
    """A hypothesis with f(x) = 0 straddles, and no hypothesis has less inner risk at η = ½."""

    lower: sp.Expr  # its M̲ and M̄, which may be symbols
    upper: sp.Expr
    because: tuple[Hypothesis, ...]  # those that provide it, at a distinguishing input


@dataclass(frozen=True)
class AtPoint:
    """One loss, and values of the free symbols of the facts."""

    example: Example
    point: Mapping[sp.Symbol, sp.Expr]


@dataclass(frozen=True)
class Dominates:
    """Wherever a hypothesis is not robustly right, the surrogate is at least `floor`, which is positive."""

    floor: sp.Expr
    over: ForAllParameters | OnInstances


@dataclass(frozen=True)
class OnDistribution:
    """Labelled points of the plane, as `risks` takes them, for the linear family."""

    example: Example
    points: tuple[str, ...]


Check = OnInstances | ForAllParameters | ForArbitraryLoss | ZeroIsBest | AtPoint | Dominates | OnDistribution


@dataclass(frozen=True)
class CoqProof:
    """Theorems of symcalib's Coq library. If the statement is false, they are the refutation."""

    theorems: tuple[str, ...]
    scope: str | None = None  # words such as "for the linear family", if it has only a part of the statement


@dataclass(frozen=True)
class Statement:
    id: str
    claim: Claim | None = None
    words: str | None = None  # what it says, or with a claim, what that means
    uses: tuple[str, ...] = ()  # in the written proof, which for the paper's statements is the printed one
    checks: tuple[Check, ...] = ()
    checked_with: tuple[str, ...] = ()  # the rules, and the further statements, that the checks may rest on
    source: str | None = None  # where the proof is, if it is not checked here
    correction: str | None = None  # for a statement that is recorded as false
    repairs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # a false step: what replaces it
    note: str | None = None
    coq: CoqProof | None = None

    @property
    def kind(self) -> str:
        return self.id.partition("-")[0]

    @property
    def recorded(self) -> tuple[Verdict, Evidence]:
        """How the audit is expected to come out. A counterexample proves its verdict."""
        if not self.checks:
            return "unchecked", "definition" if self.kind == "definition" else "cited"
        if self.correction:
            return "refuted", "proved"
        checks = [check.over if isinstance(check, Dominates) else check for check in self.checks]
        general = any(isinstance(check, ForAllParameters | ForArbitraryLoss | ZeroIsBest) for check in checks)
        return "holds", "proved" if general else "instances"


@dataclass(frozen=True)
class Outcome:
    """What checking a statement found. Until a check finishes, nothing stands behind it but its source."""

    verdict: Verdict = "unchecked"
    evidence: Evidence = "cited"
    findings: tuple[Sentence, ...] = ()
    counts: Mapping[str, int] = field(default_factory=dict)
    counterexample: Mapping[str, sp.Basic] | None = None
    rested_on: tuple[str, ...] = ()  # the rules and statements that the checks did use
    reason: str | None = None  # why a check could not be completed
