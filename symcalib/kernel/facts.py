"""What the lemmas have established about a problem. Each fact is true wherever the assumptions are."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, Literal, cast

import sympy as sp

from symcalib.kernel.lemma import Ledger, Lemma, lemma, require
from symcalib.model.derivation import Inequality
from symcalib.model.evidence import Witness
from symcalib.model.problem import Problem, Weight
from symcalib.model.quantity import Question, uniform_delta
from symcalib.model.setting import Cell, Setting, Triple
from symcalib.model.survey import Failure, Property
from symcalib.model.symbols import eta, t
from symcalib.model.written import LABELS, Label
from symcalib.terms import (
    Formula,
    all_of,
    conjuncts,
    greatest,
    infimum_over,
    least,
    substitute,
    unused,
)

# Wrong for y = +1, wrong for y = −1, or both.
Kind = Literal["low", "high", "straddling"]
KINDS: tuple[Kind, ...] = ("low", "high", "straddling")
Group = Kind | Cell  # of hypotheses: kinds serve a 0/1 loss with one φ, and cells every setting
SLACK = sp.Symbol("small distance")  # by which hypotheses stay inside an open cell
WINDOW_ENDS = (sp.Symbol("left end"), sp.Symbol("right end"))
HALF = sp.S.Half
EVEN = (sp.S.One, sp.S.One)  # weights that give twice the inner risk at η = ½
BY_ETA = (eta, 1 - eta)

Subject = Problem | Question | Property
Fact = Literal[
    "defined",  # the loss and the hypotheses have a value on the whole line
    "continuous",  # every hypothesis is
    "unbroken",  # the family is continuous in s and its weights together
    "expression",
    "losses",
    "cells",
    "charts",
    "symmetric",
    "goals",
    "reach",
    "reach at every norm",  # and not only at those of the goals
    "bounded below",  # the inner risk is
    "criterion",
    "calibrated",
    "mistakes",
    "delta",
    "uniformity",
]


@dataclass(frozen=True)
class Chart:
    """Hypotheses at an input of norm t: their triples, as some variables run over their ranges."""

    lower: sp.Expr
    value: sp.Expr
    upper: sp.Expr
    ranges: tuple[Weight, ...]
    connected: bool = True  # f takes every value from M̲ to M̄ on the ball; otherwise just those two

    @property
    def triple(self) -> Triple:
        return Triple(self.lower, self.value, self.upper)

    @property
    def variables(self) -> tuple[sp.Symbol, ...]:
        return tuple(each.symbol for each in self.ranges)

    @property
    def is_bounded(self) -> bool:
        return all(each.is_bounded for each in self.ranges)

    @property
    def box(self) -> Formula:
        return all_of(*(each.formula for each in self.ranges))


@dataclass(frozen=True)
class Patch:
    """Hypotheses as the surrogate sees them, by their two ends."""

    variables: tuple[sp.Symbol, ...]
    where: Formula
    left: sp.Expr
    right: sp.Expr
    chart: Chart
    centre: sp.Expr = sp.nan  # f(x), which only a written loss sees beside the ends
    losses: tuple[sp.Expr, ...] = ()  # for y = +1 and y = −1, if they have a shorter form here


@dataclass(frozen=True)
class Goal:
    """Norms (and parameters) at which the family has robust hypotheses of just these signs."""

    where: Formula
    positive: bool
    negative: bool
    non_increasing: bool = False  # a hypothesis loses φ(left) for y = +1, and φ(−right) for y = −1
    is_settled: bool = False  # its inequalities are no longer those of the criterion

    @property
    def has_both_signs(self) -> bool:
        return self.positive and self.negative


@dataclass(frozen=True)
class Gap:
    """One condition of the criterion: the bad hypotheses stay above the minimal inner risk."""

    inequality: Inequality
    goal: Goal
    bad: tuple[Group, ...]
    eta: sp.Expr
    among: tuple[Patch, ...] = ()  # some bad hypotheses, if the best are known to be among them
    good: tuple[Group, ...] = ()  # with the bad ones, they come as low as any hypothesis


@dataclass(frozen=True)
class Units:
    """The reduced criterion and the assumptions, with some positive parameters at 1."""

    inequalities: tuple[Inequality, ...]
    given: Formula
    meanings: Mapping[sp.Symbol, sp.Expr]  # of the other parameters and of t
    pinned: tuple[sp.Symbol, ...]

    @property
    def criterion(self) -> Formula:
        return all_of(*(each.formula for each in self.inequalities))


@dataclass(frozen=True)
class Mistake:
    """At the norms of `goal` and where `costly`, hypotheses of one kind lose at least ε for the target."""

    goal: Goal
    bad: Group
    costly: Formula  # in η and ε
    eta: sp.Expr | None  # None: the infimum is taken over it
    norm: sp.Expr | None


@dataclass(frozen=True)
class Facts:
    problem: Problem
    assumptions: tuple[Formula, ...]
    asked: Question | Property | None = None  # None: calibration, or facts about the family
    established: frozenset[Fact] = frozenset()
    supposed: Formula = sp.true  # calibration, while only its uniformity is in question
    expression: sp.Expr | None = None  # h
    ranges: tuple[Weight, ...] = ()  # of s and of the weights in h
    bounds: tuple[sp.Expr, sp.Expr] | None = None  # M̲ and M̄ of h
    charts: tuple[Chart, ...] = ()  # they match or beat each hypothesis with one of its own kind
    goals: tuple[Goal, ...] = ()  # at other norms every hypothesis straddles
    inputs: Formula = sp.true  # the norms of all the goals
    window: sp.Expr | None = None  # the supremum of φ between the `WINDOW_ENDS`
    losses: tuple[sp.Expr, ...] = ()  # the surrogate for y = +1 and y = −1, at the triple `ANY`
    cells: Mapping[Cell, Formula] = field(default_factory=dict)  # each with the norms at which it is reached
    reach: Mapping[Group, tuple[Patch, ...]] = field(default_factory=dict)  # as the charts, by group
    criterion: tuple[Gap, ...] = ()
    reduced: tuple[tuple[Goal, Inequality], ...] = ()  # equivalent to calibration
    units: Units | None = None
    written: tuple[Inequality, ...] | None = None  # the same without infima, in the units if there are any
    calibrated: Formula | None = None
    mistakes: tuple[Mistake, ...] = ()  # δ is the least of their excesses
    vanishing: Formula = sp.false  # where δ is 0; the mistakes cover the rest
    uniformity: Formula | None = None  # when a calibrated loss is uniformly so
    # The rest is what answers state, under the same names.
    inequalities: tuple[Inequality, ...] = ()
    condition: Formula | None = None
    solved: Formula | None = None
    sufficient: Formula | None = None
    necessary: Formula | None = None
    witness: Witness | None = None
    delta: sp.Expr | None = None
    psi: sp.Expr | None = None
    surrogate_risk: sp.Expr | None = None
    target_risk: sp.Expr | None = None
    norms: Mapping[str, Formula] | None = None
    regular: Formula | None = None
    symmetric: Formula | None = None
    failure: Failure | None = None

    @staticmethod
    def about(subject: Subject) -> "Facts":
        problem, asked = (subject, None) if isinstance(subject, Problem) else (subject.problem, subject)
        return Facts(problem, problem.assumptions, asked)

    @property
    def lower(self) -> sp.Expr | None:
        return self.bounds and self.bounds[0]

    @property
    def upper(self) -> sp.Expr | None:
        return self.bounds and self.bounds[1]

    def has(self, fact: Fact) -> bool:
        return fact in self.established

    def including(self, *facts: Fact) -> "Facts":
        return replace(self, established=self.established.union(facts))

    def assuming(self, where: Formula) -> "Facts":
        require(where is sp.true or not isinstance(self.asked, Property), "an answer that states assumptions")
        return replace(self, assumptions=(*self.assumptions, *conjuncts(where)))

    @property
    def setting(self) -> Setting:
        return self.problem.setting

    @property
    def given(self) -> Formula:
        return all_of(*self.assumptions, self.supposed)

    @property
    def at_any_norm(self) -> Formula:
        return all_of(self.given, self.setting.norms)

    @property
    def at_the_goals(self) -> Formula:
        return all_of(self.at_any_norm, self.inputs)

    @property
    def largest_norm(self) -> dict[sp.Symbol, sp.Expr]:
        """Of the sphere or the unit ball. What a family reaches at one norm it reaches at each larger one."""
        return {t: sp.S.One if self.problem.norm is None else self.problem.norm}

    @property
    def measured(self) -> Question:
        """The δ that is in question. Its envelope at one ε depends on it at all of them."""
        is_delta = isinstance(self.asked, Question) and self.asked.name == "delta"
        return cast(Question, self.asked) if is_delta else uniform_delta(self.problem)

    @property
    def in_range(self) -> Formula:
        return all_of(self.given, *self.measured.restrictions)

    def fresh(self, name: str) -> sp.Symbol:
        """A symbol that no parameter or weight has."""
        weights = getattr(self.problem.family, "weights", ())
        return unused(name, self.given, *self.problem.parameters, *(each.symbol for each in weights))

    def is_of_kind(self, triple: Triple, kind: Group) -> Formula:
        if isinstance(kind, Cell):
            return triple.put_into(kind.where)
        low, high = (self.setting.target.errs(triple, label) for label in LABELS)
        return {"low": low, "high": high, "straddling": all_of(low, high)}[kind]

    def patch(self, chart: Chart, where: Formula) -> Patch:
        left, right = (chart.lower, chart.upper) if self.losses else self.setting.surrogate.ends(chart.triple)
        return Patch(chart.variables, where, left, right, chart, chart.value if self.losses else sp.nan)

    def renamed(self, patch: Patch, mark: str) -> Patch:
        names = {variable: self.fresh(f"{variable}'{mark}") for variable in patch.variables}
        terms = (patch.where, patch.left, patch.right, patch.centre)
        where, left, right, centre = (substitute(term, names) for term in terms)
        losses = tuple(substitute(loss, names) for loss in patch.losses)
        return Patch(tuple(names.values()), where, left, right, patch.chart, centre, losses)

    def loss(self, patch: Patch, label: Label, non_increasing: bool) -> sp.Expr:
        if patch.losses:
            return patch.losses[LABELS.index(label)]
        if self.losses:
            return Triple(patch.left, patch.centre, patch.right).put_into(self.losses[LABELS.index(label)])
        margins = (patch.left, patch.right) if label > 0 else (-patch.right, -patch.left)
        if non_increasing or patch.left == patch.right:
            return self.problem.loss_at(margins[0])
        if not patch.chart.connected:
            return greatest(*map(self.problem.loss_at, margins[::label]))
        if self.window is not None:
            return substitute(self.window, dict(zip(WINDOW_ENDS, margins, strict=True)))
        return self.setting.surrogate.loss(self.problem.loss, label, patch.left, patch.right, self.fresh("z"))

    def risk(self, patch: Patch, weights: tuple[sp.Expr, sp.Expr], non_increasing: bool) -> sp.Expr:
        """The losses for y = +1 and y = −1, weighted."""
        labelled = zip(weights, LABELS, strict=True)
        return sp.Add(
            *(weight * self.loss(patch, y, non_increasing) for weight, y in labelled if weight != 0)
        )

    def least_risk(self, goal: Goal, *kinds: Group, weights: tuple[sp.Expr, sp.Expr] = BY_ETA) -> sp.Expr:
        patches = (patch for kind in kinds for patch in self.reach[kind])
        return least(
            *(infimum_over(x.variables, x.where, self.risk(x, weights, goal.non_increasing)) for x in patches)
        )

    @property
    def everything(self) -> tuple[Group, ...]:
        """Groups that hold every hypothesis between them."""
        return tuple(self.cells) if self.losses else ("low", "high")

    def inequality(self, where: Formula, holds: Formula) -> Inequality:
        """With the norm written in, if it is fixed."""
        return Inequality(where, holds if self.problem.norm is None else substitute(holds, self.largest_norm))


def step(
    *uses: str, needs: tuple[Fact, ...] = (), gives: Fact | None = None
) -> Callable[[Callable[..., Facts]], Lemma]:
    """Declare a lemma that adds to the facts. Each named fact is established once."""

    def declare(apply: Callable[..., Facts]) -> Lemma:
        @wraps(apply)
        def guarded(facts: Facts, ledger: Ledger, *data: Any) -> Facts:
            require(facts.established.issuperset(needs), f"the facts {', '.join(needs)}")
            require(gives not in facts.established, f"the fact {gives} to be still open")
            found = apply(facts, ledger, *data)
            if sp.true not in (facts.supposed, found.supposed):
                rest = replace(found, mistakes=facts.mistakes, uniformity=facts.uniformity)
                require(rest == facts and gives in (None, "mistakes", "uniformity"), "nothing to be supposed")
            return found.including(gives) if gives else found

        return lemma(*uses)(guarded)

    return declare
