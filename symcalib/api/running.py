"""What the public functions share: checked limits, a worker, and a line that shows what it is doing."""

from collections.abc import Callable, Sequence
from contextlib import closing
from contextvars import ContextVar
from typing import Protocol, Self, TypeVar

from sympy.core.parameters import global_parameters

from symcalib.model.errors import InputError, is_internal
from symcalib.tasks import supervisor
from symcalib.tasks.worker import Job


class _Stoppable(Protocol):
    def stopped(self, cause: str) -> Self: ...


T = TypeVar("T")
Known = TypeVar("Known", bound=_Stoppable)

DEFAULT_TIMEOUT = 60

# Set by the command line; a library call stays silent.
watcher: ContextVar[Callable[[str], None] | None] = ContextVar("watcher", default=None)
# Likewise. It is told how many jobs of a batch are done, and of how many.
counter: ContextVar[Callable[[int, int], None]] = ContextVar("counter", default=lambda done, total: None)


def refuse_bad_limits(timeout: float | None, seed: int = 0) -> None:
    if not global_parameters.evaluate:
        raise InputError(
            "symcalib cannot compute inside `with sympy.evaluate(False)`; call it after the block"
        )
    is_number = isinstance(timeout, int | float) and not isinstance(timeout, bool)
    if timeout is not None and not (is_number and timeout > 0):
        raise InputError(f"the timeout must be a positive number of seconds; it is {timeout!r}")
    if not isinstance(seed, int):
        raise InputError(f"the seed must be an integer; it is {seed!r}")


def answered(job: Job[Known], timeout: float | None, start: Known) -> Known:
    """The job's last report, which can tell how much of it stands if the job was cut short."""
    known, interruption = supervisor.run(job, timeout, watcher.get())
    known = start if known is None else known
    return known.stopped(interruption) if interruption else known


def run_batch(
    jobs: Sequence[Job[T]], timeout: float | None, width: int | None = None
) -> list[tuple[T | None, str | None]]:
    """In the order of the jobs: each one's last report, and why it was cut short if it was.

    By default one runs on each core, under a time limit of its own. An internal error leaves no report.
    """
    results, tick = {}, counter.get()
    with closing(supervisor.run_all(jobs, timeout, width or supervisor.cores())) as outcomes:
        tick(0, len(jobs))
        for index, known, interruption in outcomes:
            results[index] = (None if is_internal(interruption) else known, interruption)
            tick(len(results), len(jobs))
    return [results[index] for index in range(len(jobs))]
