"""`bounds`: the least and greatest value of a hypothesis on the ball, and what kind of family it is."""

from dataclasses import replace
from functools import partial

from symcalib.api.results import Answered, Exportable, formula_member, member
from symcalib.api.running import DEFAULT_TIMEOUT, answered, refuse_bad_limits
from symcalib.model.errors import is_internal
from symcalib.model.survey import BoundsAnswer
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Assignments, Sources, read_problem
from symcalib.reading.written_family import FamilySource
from symcalib.report.answers import bounds as report
from symcalib.tasks import bounds as family_survey

# Of the time limit. The facts come second to the bounds, and must not keep them waiting.
_SHARE_FOR_FACTS = 1 / 10


class Bounds(Answered[BoundsAnswer], Exportable, report=report):
    """What `bounds` found, in the caller's own symbols. None stands for undecided."""

    lower = formula_member("lower", "M̲, in s, the weights and the parameters.")
    upper = formula_member("upper", "M̄.")
    assumptions = formula_member("assumptions")
    steps = member("steps")
    symmetric = formula_member("facts.symmetric", "When each (M̲, f(x), M̄) comes with (−M̄, −f(x), −M̲).")
    regular = formula_member("facts.regular", "When some input is distinguishing (Definition 6).")
    norms = formula_member("facts.norms", "The t in [0, 1] that are distinguishing, one-sided or vacuous.")
    criterion = member("facts.criterion", "The id of the statement that `derive` uses on this family.")

    @property
    def reason(self) -> str | None:
        """Why M̲ and M̄ are undecided or, if they are not, why a fact about the family is."""
        return self._answer.reason or self._answer.facts.reason


def bounds(
    family: FamilySource = "linear",
    *,
    link: Source | None = None,
    weight: Sources = None,
    values: Assignments = None,
    assume: Sources = None,
    p: Source = 2,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Bounds:
    """Derive M̲ and M̄ in closed form, and whether the family is symmetric and regular.

    The arguments are as in `derive`. The facts about the family get a tenth of the time limit.
    """
    refuse_bad_limits(timeout, seed)
    problem, own = read_problem(
        0, family, link=link, weight=weight, values=values, assume=assume, p=p, plain_for="bounds"
    )
    start = BoundsAnswer(problem, problem.assumptions)
    answer = answered(partial(family_survey.ball_bounds, problem, seed), timeout, start)
    if answer.reason:
        return Bounds(answer, own)
    facts_limit = timeout and timeout * _SHARE_FOR_FACTS
    facts = answered(partial(family_survey.facts, problem), facts_limit, answer.facts)
    if is_internal(facts.reason):
        return Bounds(answer.stopped(str(facts.reason)), own)
    return Bounds(replace(answer, facts=facts), own)
