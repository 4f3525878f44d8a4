"""`paper`: the paper's statements and the project's lemmas, each checked afresh."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from symcalib.api.batch import run_batch
from symcalib.api.running import DEFAULT_TIMEOUT, refuse_bad_limits
from symcalib.audit import dependencies, library
from symcalib.audit.checking import checked, checking, unfinished
from symcalib.model.audit import Entry
from symcalib.model.errors import is_internal
from symcalib.report import latex_document
from symcalib.report.paper import audit_document, audit_latex, audit_text, summary


@dataclass(frozen=True, repr=False)
class Audit:
    """What `paper` found. Each statement has `id`, `uses`, `verdict`, `evidence` and `as_recorded`."""

    statements: tuple[Entry, ...]
    _seed: int
    _in_detail: bool

    @property
    def internal_error(self) -> bool:
        return any(is_internal(each.outcome.reason) for each in self.statements)

    def latex(self, standalone: bool = False) -> str:
        body = audit_latex(self.statements)
        if standalone:
            return latex_document.standalone(body)
        return "\n".join([rf"\begingroup{latex_document.LOOSE_LINES}", body, r"\par\endgroup"])

    def to_dict(self) -> dict[str, Any]:
        return audit_document(self.statements, self._seed)

    def __str__(self) -> str:
        return audit_text(self.statements, self._in_detail)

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
        each.id: outcome or unfinished(str(interruption))
        for each, (outcome, interruption) in zip(testable, results, strict=True)
    }
    entries = (
        Entry(each, outcomes.get(each.id) or checked(each, seed), declared.get(each.correction or ""))
        for each in chosen
    )
    return Audit(tuple(entries), seed, id is not None)
