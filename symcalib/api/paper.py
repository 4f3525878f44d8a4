"""`paper`: the paper's statements and the project's lemmas, each checked afresh."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from symcalib.api.results import Exportable
from symcalib.api.running import DEFAULT_TIMEOUT, refuse_bad_limits, run_batch
from symcalib.audit import dependencies, library
from symcalib.audit.checking import checked, checking
from symcalib.model.audit import Entry
from symcalib.model.statement import Outcome
from symcalib.report.answers.paper import audit_document, entry_fields, summary
from symcalib.report.document import Document
from symcalib.report.json_fields import Fields


@dataclass(frozen=True, repr=False)
class Audit(Exportable):
    """What `paper` found. Each statement has `id`, `uses`, `verdict`, `evidence` and `as_recorded`."""

    statements: tuple[Entry, ...]
    _seed: int
    _in_detail: bool

    def _document(self) -> Document:
        return audit_document(self.statements, self._in_detail)

    def _fields(self) -> Fields:
        return {"seed": self._seed, "statements": list(map(entry_fields, self.statements))}

    def _reasons(self) -> Iterable[str | None]:
        return (each.outcome.reason for each in self.statements)

    def __repr__(self) -> str:
        return f"<Audit: {summary(self.statements)}>"


def paper(id: str | None = None, *, timeout: float | None = DEFAULT_TIMEOUT, seed: int = 0) -> Audit:
    """Check the statement with this id, or its parts, or every statement. `timeout` is for each one."""
    refuse_bad_limits(timeout, seed)
    declared = library.statements()
    dependencies.build(declared.values())  # refuses a check that rests on its own statement
    chosen = [declared[name] for name in (declared if id is None else library.matching(id, declared))]
    testable = [each for each in chosen if each.checks]
    results = run_batch([partial(checking, each.id, seed) for each in testable], timeout)
    outcomes = {
        each.id: outcome or Outcome(reason=interruption)
        for each, (outcome, interruption) in zip(testable, results, strict=True)
    }
    entries = (
        Entry(each, outcomes.get(each.id) or checked(each, seed), declared.get(each.correction or ""))
        for each in chosen
    )
    return Audit(tuple(entries), seed, id is not None)
