"""From an answer to the text of its certificate, within the time limit."""

from collections.abc import Iterator
from functools import partial

from symcalib.model.derivation import Answer
from symcalib.report.coq import certificate
from symcalib.tasks import supervisor
from symcalib.tasks.argue import argument
from symcalib.tasks.worker import Progress
from symcalib.terms.errors import Undecided

Written = tuple[str | None, str | None]  # the text of Answer.v, or else why there is none


def written(answer: Answer, timeout: float | None, spent: float, watch: supervisor.Watch = None) -> Written:
    """Of the time limit, `spent` is gone."""
    if answer.condition is None:
        return None, answer.reason or "the derivation is undecided"
    if timeout is not None and spent >= timeout:
        return None, f"out of time after {timeout:g} s, before the certificate was written"
    left = timeout and timeout - spent
    known, interruption = supervisor.run(partial(_writing, answer), left, watch)
    if interruption and timeout and left:
        # The worker knew only what was left of the limit.
        interruption = interruption.replace(f"after {left:g} s", f"after {timeout:g} s")
    return known or (None, interruption)


def _writing(answer: Answer) -> Iterator[Progress[Written | None]]:
    try:
        yield Progress("looking for a proof by cases", None)
        found = argument(answer)
        yield Progress("writing the certificate", None)
        yield Progress("done", (certificate(answer, found), None))
    except Undecided as obstacle:
        yield Progress("done", (None, str(obstacle)))
