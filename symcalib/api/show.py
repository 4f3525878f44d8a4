"""`show`: how a loss was read, and the conditions under which it has each property."""

import time
from collections.abc import Iterable
from functools import partial

import sympy as sp

from symcalib.api.results import Answered, Exportable, formula_member, theirs
from symcalib.api.running import DEFAULT_TIMEOUT, answered, refuse_bad_limits
from symcalib.model.problem import Problem
from symcalib.model.survey import Failure, Finding, ShapeAnswer
from symcalib.model.symbols import gamma
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Assignments, Sources, read_problem
from symcalib.reading.settings import needs_the_margin_alone
from symcalib.report.answers import show as report
from symcalib.report.notation import as_text
from symcalib.tasks import show as loss_survey
from symcalib.tasks.worker import Job
from symcalib.terms import Formula, conjuncts, sorted_symbols


class Shape(Answered[ShapeAnswer], Exportable, report=report):
    """What `show` found, in the caller's own symbols."""

    assumptions = formula_member("assumptions")

    @property
    def loss(self) -> sp.Expr:
        """φ as it was read, in t."""
        return theirs(self._answer.problem.loss, self._own)

    @property
    def properties(self) -> dict[str, Formula | None]:
        """For each property a necessary and sufficient condition under `assumptions`; None if undecided."""
        return {name: theirs(found.condition, self._own) for name, found in self._answer.findings.items()}

    @property
    def failures(self) -> dict[str, Failure]:
        """Where a property fails: `parameters`, the margins `t` that show it, and the `values` there."""
        return {name: theirs(x.failure, self._own) for name, x in self._answer.findings.items() if x.failure}

    def _reasons(self) -> Iterable[str | None]:
        return (found.reason for found in self._answer.findings.values())

    def __repr__(self) -> str:
        return f"<Shape of {as_text(self._answer.problem.loss)}>"


def show(
    loss: Source,
    *,
    values: Assignments = None,
    assume: Sources = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Shape:
    """Derive when the loss is continuous, bounded, convex, non-increasing and quasi-concave even.

    The arguments are as in `derive`. The properties share the time limit, so that a hard one stops no other.
    """
    refuse_bad_limits(timeout, seed)
    problem, own = read_problem(loss, values=values, assume=assume, plain_for="show")
    if problem.setting.surrogate.sees_ball:
        raise needs_the_margin_alone("show")
    started = time.monotonic()

    def found_by(job: Job[Finding], sharing: int) -> Finding:
        left = timeout and max(timeout - (time.monotonic() - started), 0)
        return answered(job, left and float(f"{left / sharing:.2g}"), Finding())

    domain = found_by(partial(loss_survey.admissible, problem), sharing=1)
    names = loss_survey.PROPERTIES
    if domain.condition is None:
        undecided = dict.fromkeys(names, domain)
        return Shape(ShapeAnswer(problem, _relevant(problem, problem.assumed), undecided), own)
    assumptions = _relevant(problem, domain.condition)
    findings = {
        name: found_by(partial(loss_survey.finding, name, problem.loss, assumptions, seed), len(names) - done)
        for done, name in enumerate(names)
    }
    return Shape(ShapeAnswer(problem, assumptions, findings), own)


def _relevant(problem: Problem, assumed: Formula) -> tuple[Formula, ...]:
    """Without the range of γ, unless the loss or another assumption involves it."""
    others = tuple(part for part in conjuncts(assumed) if part.free_symbols != {gamma})
    return conjuncts(assumed) if gamma in sorted_symbols(problem.loss, *others) else others
