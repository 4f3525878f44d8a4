"""`bounds`: the least and greatest value of a hypothesis on the ball, and what kind of family it is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import sympy as sp

from symcalib.api.results import Exportable, formula_member, member
from symcalib.api.running import DEFAULT_TIMEOUT, answered, refuse_bad_limits, run
from symcalib.model.errors import is_internal
from symcalib.model.survey import BoundsAnswer, FamilyFacts
from symcalib.reading.expressions import Source
from symcalib.reading.own_symbols import OwnSymbols
from symcalib.reading.problems import Sources, read_problem
from symcalib.reading.written_family import FamilySource
from symcalib.report.answers.bounds import bounds_document, bounds_fields, bounds_headlines
from symcalib.report.document import Document
from symcalib.report.json_fields import Fields
from symcalib.tasks import bounds as family_survey

# Of the time limit. The facts come second to the bounds, and must not keep them waiting.
_SHARE_FOR_FACTS = 1 / 10


@dataclass(frozen=True, repr=False)
class Bounds(Exportable):
    """What `bounds` found, in the caller's own symbols. None stands for undecided."""

    _answer: BoundsAnswer
    _facts: FamilyFacts
    _own: OwnSymbols

    lower = formula_member("_answer.lower", "M̲, in s, the weights and the parameters.")
    upper = formula_member("_answer.upper", "M̄.")
    assumptions = formula_member("_answer.assumptions")
    steps = member("_answer.steps")
    symmetric = formula_member("_facts.symmetric", "When each (M̲, f(x), M̄) comes with (−M̄, −f(x), −M̲).")
    regular = formula_member("_facts.regular", "When some input is distinguishing (Definition 6).")
    norms = formula_member("_facts.norms", "The t in [0, 1] that are distinguishing, one-sided or vacuous.")
    criterion = member("_facts.criterion", "The id of the statement that `derive` uses on this family.")

    @property
    def reason(self) -> str | None:
        """Why M̲ and M̄ are undecided or, if they are not, why a fact about the family is."""
        return self._answer.reason or self._facts.reason

    def _document(self) -> Document:
        return bounds_document(self._answer, self._facts)

    def _fields(self) -> Fields:
        return bounds_fields(self._answer, self._facts)

    def __repr__(self) -> str:
        return f"<Bounds: {', '.join(bounds_headlines(self._answer))}>"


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
    facts, interruption = run(partial(family_survey.facts, problem), facts_limit, FamilyFacts())
    if is_internal(interruption):
        return Bounds(answer.stopped(str(interruption)), facts, own)
    return Bounds(answer, replace(facts, reason=facts.reason or interruption), own)
