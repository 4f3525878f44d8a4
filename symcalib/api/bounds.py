"""`bounds`: the least and greatest value of a hypothesis on the ball, and what kind of family it is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import sympy as sp

from symcalib.api.derive import as_sympy_would
from symcalib.api.running import DEFAULT_TIMEOUT, answered, refuse_bad_limits, run
from symcalib.model.derivation import Step
from symcalib.model.errors import is_internal
from symcalib.model.survey import BoundsAnswer, FamilyFacts
from symcalib.reading.expressions import Source
from symcalib.reading.own_symbols import OwnSymbols
from symcalib.reading.problems import Sources, read_problem
from symcalib.reading.written_family import FamilySource
from symcalib.report import latex_document
from symcalib.report.family_survey import bounds_document, bounds_headline, bounds_latex, bounds_text
from symcalib.tasks import bounds as family_survey
from symcalib.tasks import family_facts
from symcalib.terms import Formula

# Of the time limit. The facts come second to the bounds, and must not keep them waiting.
_SHARE_FOR_FACTS = 1 / 10


@dataclass(frozen=True, repr=False)
class Bounds:
    """What `bounds` found, in the caller's own symbols. None stands for undecided."""

    _answer: BoundsAnswer
    _facts: FamilyFacts
    _own: OwnSymbols

    @property
    def lower(self) -> sp.Expr | None:
        """M̲, in s, the weights and the parameters."""
        return self._theirs(self._answer.lower)

    @property
    def upper(self) -> sp.Expr | None:
        """M̄."""
        return self._theirs(self._answer.upper)

    @property
    def reason(self) -> str | None:
        """Why M̲ and M̄ are undecided or, if they are not, why a fact about the family is."""
        return self._answer.reason or self._facts.reason

    @property
    def internal_error(self) -> bool:
        return is_internal(self.reason)

    @property
    def assumptions(self) -> tuple[Formula, ...]:
        return tuple(map(self._theirs, self._answer.assumptions))

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._answer.steps

    @property
    def symmetric(self) -> Formula | None:
        """When the family reaches (−M̄, −f(x), −M̲) at every input at which it reaches (M̲, f(x), M̄)."""
        return self._theirs(self._facts.symmetric)

    @property
    def regular(self) -> Formula | None:
        """When some input is distinguishing (Definition 6)."""
        return self._theirs(self._facts.regular)

    @property
    def norms(self) -> dict[str, Formula] | None:
        """Conditions on t in [0, 1]: `distinguishing`, `only_positive`, `only_negative` and `vacuous`."""
        return self._facts.norms and {name: self._theirs(where) for name, where in self._facts.norms.items()}

    @property
    def criterion(self) -> str | None:
        """The id of the statement that `derive` uses on this family."""
        return self._facts.criterion

    def latex(self, standalone: bool = False) -> str:
        body = bounds_latex(self._answer, self._facts)
        return latex_document.standalone(body) if standalone else body

    def to_dict(self) -> dict[str, Any]:
        return bounds_document(self._answer, self._facts)

    def __str__(self) -> str:
        return bounds_text(self._answer, self._facts)

    def __repr__(self) -> str:
        return f"<Bounds: {', '.join(bounds_headline(self._answer).splitlines())}>"

    def _theirs(self, term: sp.Basic | None) -> sp.Basic | None:
        return None if term is None else as_sympy_would(self._own.restore(term))


def bounds(
    family: FamilySource = "linear",
    *,
    link: Source | None = None,
    weight: Sources = None,
    values: Mapping[str | sp.Symbol, Source] | None = None,
    assume: Sources = None,
    p: Source = 2,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Bounds:
    """Derive M̲ and M̄ in closed form, and whether the family is symmetric and regular.

    The arguments are as in `derive`. The facts about the family get a tenth of the time limit.
    """
    refuse_bad_limits(timeout, seed)
    problem, own = read_problem(0, family, link=link, weight=weight, values=values, assume=assume, p=p)
    facts_limit = timeout and timeout * _SHARE_FOR_FACTS
    answer = answered(
        partial(family_survey.ball_bounds, problem, seed), timeout, BoundsAnswer(problem, problem.assumptions)
    )
    if answer.reason:
        return Bounds(answer, FamilyFacts(), own)
    facts, interruption = run(partial(family_facts.facts, problem), facts_limit, FamilyFacts())
    if is_internal(interruption):
        return Bounds(answer.stopped(str(interruption)), facts, own)
    return Bounds(answer, replace(facts, reason=facts.reason or interruption), own)
