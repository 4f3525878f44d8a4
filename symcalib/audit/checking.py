"""Running a statement's checks. The verdict is computed; nothing here reads the recorded one."""

from collections.abc import Callable, Iterator
from typing import Any

from symcalib.audit import calibration, consistency, facts, library
from symcalib.audit.record import Record, Refuted
from symcalib.model import statement as kinds
from symcalib.model.statement import Outcome, Statement
from symcalib.tasks.worker import Progress
from symcalib.terms.errors import Undecided

_CHECKS: dict[tuple[type, type], Callable[[Any, Any, Record], None]] = {
    (kinds.Calibration, kinds.OnInstances): calibration.on_instances,
    (kinds.Calibration, kinds.ForAllParameters): calibration.for_all_parameters,
    (kinds.Calibration, kinds.ZeroIsBest): calibration.zero_is_best,
    (kinds.Facts, kinds.OnInstances): facts.on_instances,
    (kinds.Facts, kinds.ForArbitraryLoss): facts.for_arbitrary_loss,
    (kinds.Facts, kinds.AtPoint): facts.at_point,
    (kinds.Consistency, kinds.OnDistribution): consistency.on_distribution,
    (kinds.Consistency, kinds.Dominates): consistency.dominates,
}


def checked(statement: Statement, seed: int) -> Outcome:
    if not statement.checks:
        return Outcome(evidence="definition" if statement.kind == "definition" else "cited")
    record = Record(statement, seed)
    try:
        for check in statement.checks:
            _CHECKS[type(statement.claim), type(check)](check, statement.claim, record)
    except Refuted as found:
        return Outcome("refuted", "proved", found.findings, {}, found.counterexample, tuple(record.rested_on))
    except Undecided as obstacle:
        return Outcome(reason=str(obstacle))
    evidence: kinds.Evidence = "proved" if record.is_general else "instances"
    return Outcome(
        "holds", evidence, tuple(record.findings), dict(record.counts), None, tuple(record.rested_on)
    )


def checking(name: str, seed: int) -> Iterator[Progress[Outcome | None]]:
    """By id, because a statement holds functions, which cannot be sent to a worker."""
    yield Progress(f"checking {name}", None)
    yield Progress("done", checked(library.statements()[name], seed))
