"""Running jobs, each in a process of its own, so that a time limit holds inside SymPy, FLINT and z3 alike.

The calling thread watches them all.
"""

import os
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, TypeVar

from symcalib.model.errors import OUT_OF_TIME, InputError
from symcalib.tasks.processes import Link, started
from symcalib.tasks.worker import Job, Message, Progress, in_this_process

T = TypeVar("T")
Watch = Callable[[str], None] | None

_LONGEST_WAIT = 0.1  # seconds; on Windows, Ctrl-C and a notebook's stop button do not end a wait


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run(job: Job[T], timeout: float | None, watch: Watch = None) -> tuple[T | None, str | None]:
    ((_, known, interruption),) = run_all([job], timeout, 1, watch)
    return known, interruption


def run_all(
    jobs: Sequence[Job[T]], timeout: float | None, width: int, watch: Watch = None
) -> Generator[tuple[int, T | None, str | None], None, None]:
    """As each job ends: its index, its last report, and why it did not finish if it did not.

    Closing the generator ends the rest. With no timeout the jobs take turns right here.
    """
    heard: list[Progress[Any]] = [Progress("starting", lambda: None)] * len(jobs)
    here = ((index, message) for index, job in enumerate(jobs) for message in in_this_process(job))
    with ExitStack() as processes, closing(here):
        for index, message in here if timeout is None else _supervised(jobs, timeout, width, processes):
            if isinstance(message, InputError):
                raise message
            if isinstance(message, Progress):
                heard[index] = message
                if watch:
                    watch(message.activity)
            elif message is None or heard[index].activity == "done":
                yield index, heard[index].known(), message
            else:
                yield index, heard[index].known(), f"{message}, while {heard[index].activity}"


@dataclass
class _Worker:
    link: Link
    deadline: float
    process: ExitStack


def _supervised(
    jobs: Sequence[Job[T]], timeout: float, width: int, processes: ExitStack
) -> Iterator[tuple[int, Message[Any]]]:
    waiting = deque(enumerate(jobs))
    running: dict[int, _Worker] = {}
    while waiting or running:
        while waiting and len(running) < width:
            index, job = waiting.popleft()
            deadline, process = time.monotonic() + timeout, processes.enter_context(ExitStack())
            running[index] = _Worker(process.enter_context(started(job, timeout)), deadline, process)
        soonest = min(worker.deadline for worker in running.values())
        wait(
            [worker.link.channel for worker in running.values()],
            min(soonest - time.monotonic(), _LONGEST_WAIT),
        )
        for index, worker in list(running.items()):
            for message in _received(worker, timeout):
                if not isinstance(message, Progress):
                    running.pop(index).process.close()
                    yield index, message
                    break
                yield index, message


def _received(worker: _Worker, timeout: float) -> Iterator[Message[Any]]:
    """What has come since the last call. A late job is heard out first, since it may have finished."""
    is_late, is_gone = time.monotonic() >= worker.deadline, False
    try:
        while worker.link.channel.poll():
            message = pickle.loads(worker.link.channel.recv_bytes())
            worker.link.ended_well = message is None or isinstance(message, InputError)
            yield message
    except (EOFError, OSError):
        is_gone = True
    if is_late:
        yield f"{OUT_OF_TIME} after {timeout:g} s"
    elif is_gone:
        yield "the computation crashed or was stopped from outside"
