"""What the public functions share: checked limits, a worker, and a line that shows what it is doing."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Protocol, Self, TypeVar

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


def refuse_bad_limits(timeout: float | None, seed: int = 0) -> None:
    is_number = isinstance(timeout, int | float) and not isinstance(timeout, bool)
    if timeout is not None and not (is_number and timeout > 0):
        raise InputError(f"the timeout must be a positive number of seconds; it is {timeout!r}")
    if not isinstance(seed, int):
        raise InputError(f"the seed must be an integer; it is {seed!r}")


def run(job: Job[T], timeout: float | None, start: T) -> tuple[T, str | None]:
    """The job's last report, and why it was cut short if it was. An internal error leaves only `start`."""
    known, interruption = supervisor.run(job, timeout, watcher.get())
    return start if known is None or is_internal(interruption) else known, interruption


def answered(job: Job[Known], timeout: float | None, start: Known) -> Known:
    """For answers that can tell how much of them stands when the job is cut short."""
    known, interruption = supervisor.run(job, timeout, watcher.get())
    known = start if known is None else known
    return known.stopped(interruption) if interruption else known
