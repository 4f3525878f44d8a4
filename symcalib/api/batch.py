"""Many jobs, one on each core, each under a time limit of its own."""

from collections.abc import Sequence
from contextlib import closing
from typing import TypeVar

from symcalib.api.table import counter
from symcalib.model.errors import is_internal
from symcalib.tasks import supervisor
from symcalib.tasks.worker import Job

T = TypeVar("T")


def run_batch(jobs: Sequence[Job[T]], timeout: float | None) -> list[tuple[T | None, str | None]]:
    """In the order of the jobs: each one's last report, and why it was cut short if it was.

    An internal error leaves no report.
    """
    results, tick = {}, counter.get()
    with closing(supervisor.run_all(jobs, timeout, supervisor.cores())) as outcomes:
        tick(0, len(jobs))
        for index, known, interruption in outcomes:
            results[index] = (None if is_internal(interruption) else known, interruption)
            tick(len(results), len(jobs))
    return [results[index] for index in range(len(jobs))]
