"""The condition under which a loss has a property, and a point that shows each failure."""

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from symcalib.crosscheck.grid import parameter_points
from symcalib.model.problem import AllFunctions, Problem
from symcalib.model.survey import Finding, Property
from symcalib.tactics import stages
from symcalib.tactics.engine import Derivation
from symcalib.tactics.properties import TRIALS, refuting_margins
from symcalib.tasks.driver import Run, drive
from symcalib.tasks.worker import Progress
from symcalib.terms import Formula, all_of
from symcalib.terms.errors import Contradiction, Undecided
from symcalib.terms.shape import PROPERTIES

__all__ = ["PROPERTIES", "admissible", "finding", "subject_of"]

Reports = Iterator[Progress[Finding]]


def admissible(problem: Problem) -> Reports:
    """The assumptions, with those that the loss needs. The proof of each property shows that they suffice."""
    yield Progress(stages.DOMAIN.activity, Finding())
    try:
        (derivation := Derivation.about(problem)).advance(stages.DOMAIN)
        yield Progress("done", Finding(derivation.facts.given))
    except Undecided as obstacle:
        yield Progress("done", Finding(reason=str(obstacle)))


def subject_of(name: str, loss: sp.Expr, assumptions: tuple[Formula, ...]) -> Property:
    return Property(Problem(loss, AllFunctions(), radius=sp.S.Half, assumptions=assumptions), name)


def finding(name: str, loss: sp.Expr, assumptions: tuple[Formula, ...], seed: int) -> Reports:
    def task(run: Run[Finding]) -> Reports:
        testing = stages.Stage(f"testing whether the loss is {name.replace('_', ' ')}", stages.PROPERTY.rules)
        yield from run.claim(stages.DOMAIN, testing)
        where = all_of(run.facts.given, run.facts.condition)
        for values in parameter_points(run.facts.problem.parameters, where, TRIALS, seed):
            if pair := refuting_margins(run.facts, values):
                raise Contradiction(f"the random check failed at {values} and the margins {pair}")
        yield from run.confirm("condition")
        proved = run.known
        with suppress(Undecided):
            yield from run.claim(stages.FAILURE)
            yield from run.confirm("failure")
            proved = run.known
        run.known = proved

    return drive(task, subject_of(name, loss, assumptions), Finding(), seed)
