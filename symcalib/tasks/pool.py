"""Running many jobs side by side, each in a process and under a time limit of its own.

One thread watches them all. Without other threads a worker can be a fork, which need not load SymPy again.
"""

import io
import os
import pickle
import selectors
import sys
import time
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import IO, Any, TypeVar

from symcalib.tasks import worker
from symcalib.tasks.worker import Job

T = TypeVar("T")

_LONGEST_WAIT = 3600  # seconds; a selector cannot wait for ever by number


@dataclass
class _Running:
    index: int
    deadline: float
    stream: IO[bytes]
    process: ExitStack
    received: bytearray = field(default_factory=bytearray)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    jobs: Sequence[Job[T]], timeout: float | None, width: int
) -> Generator[tuple[int, T | None, str | None], None, None]:
    """As each job ends: its index, and what `worker.run` returns. Closing the generator ends the rest."""
    if timeout is None or sys.platform == "win32":  # where a selector cannot watch a pipe
        for index, job in enumerate(jobs):
            yield index, *worker.run(job, timeout)
        return
    waiting = deque(enumerate(jobs))
    with ExitStack() as everything, selectors.DefaultSelector() as selector:
        while waiting or selector.get_map():
            while waiting and len(selector.get_map()) < width:
                index, job = waiting.popleft()
                process = everything.enter_context(ExitStack())
                stream = process.enter_context(process.enter_context(worker.launched(job, timeout)))
                running = _Running(index, time.monotonic() + timeout, stream, process)
                selector.register(stream, selectors.EVENT_READ, running)
            active: list[_Running] = [key.data for key in selector.get_map().values()]
            wait = min(_LONGEST_WAIT, *(each.deadline - time.monotonic() for each in active))
            ready = [key.data.index for key, _ in selector.select(wait)]
            for each in active:
                chunk = os.read(each.stream.fileno(), 1 << 20) if each.index in ready else None
                each.received += chunk or b""
                late = time.monotonic() >= each.deadline
                if chunk == b"" or late:
                    selector.unregister(each.stream)
                    each.process.close()
                    cause = (
                        f"out of time after {timeout:g} s"
                        if late
                        else "the computation was stopped from outside"
                    )
                    yield each.index, *_outcome(bytes(each.received), cause)


def _outcome(received: bytes, cause: str) -> tuple[Any, str | None]:
    """The last whole report, and why the job did not finish if it did not."""
    stream, known, activity = io.BytesIO(received), None, "starting"
    with suppress(EOFError, pickle.UnpicklingError):
        while not isinstance(message := pickle.load(stream), Exception):
            if message is None:
                return known, None
            known, activity = message.known, message.activity
        cause = str(message)
    return known, worker.during(activity, cause)
