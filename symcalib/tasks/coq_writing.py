"""From an answer to the text of its certificate, within the time limit."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symcalib.model.argument import Argument
from symcalib.model.derivation import Answer
from symcalib.report.coq import certificate
from symcalib.report.coq.setting import is_the_papers, require_defined
from symcalib.report.coq.written import Development
from symcalib.tactics.certifying.plan import plan
from symcalib.tasks import supervisor
from symcalib.tasks.argue import argued
from symcalib.tasks.worker import Progress
from symcalib.terms.errors import Undecided

Written = tuple[str | None, str | None]  # the text of Answer.v, or else why there is none
_MOMENT = 0.01  # seconds; a worker needs a positive limit


def written(answer: Answer, timeout: float | None, spent: float, watch: supervisor.Watch = None) -> Written:
    """Of the time limit, `spent` is gone."""
    if answer.condition is None:
        return None, answer.reason or "the derivation is undecided"
    if timeout is not None and spent >= timeout:
        return None, f"out of time after {timeout:g} s, before the certificate was written"
    started, left, known = time.monotonic(), timeout and timeout - spent, None
    found, interruption = argued(answer, left, watch) if is_the_papers(answer.problem) else (None, None)
    if not interruption:
        left = left and max(left - (time.monotonic() - started), _MOMENT)
        known, interruption = supervisor.run(partial(_writing, answer, found), left, watch)
    if interruption and timeout and left:
        # The worker knew only what was left of the limit.
        interruption = interruption.replace(f"after {left:g} s", f"after {timeout:g} s")
    return known or (None, interruption)


def _writing(answer: Answer, found: Argument | None) -> Iterator[Progress[Written | None]]:
    yield Progress("writing the certificate", None)
    try:
        yield Progress("done", (_text(answer, found), None))
    except Undecided as obstacle:
        yield Progress("done", (None, str(obstacle)))


def _text(answer: Answer, found: Argument | None) -> str:
    require_defined(answer.problem)
    if is_the_papers(answer.problem):
        try:
            return certificate(answer, found)
        except Undecided:
            # Fixed values can turn a written setting into this one, and must not cost it its certificate.
            with suppress(Undecided):
                return Development(answer, plan(answer)).text()
            raise
    return Development(answer, plan(answer)).text()
