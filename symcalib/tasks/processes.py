"""The processes in which jobs run. One whose job has ended well is kept for the next, with all it knows."""

import atexit
import os
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from symcalib.tasks.fork import OPEN_FILES, Fork
from symcalib.tasks.interpreter import Interpreter
from symcalib.tasks.worker import Job

_Process = Fork | Interpreter

_open: set[_Process] = set()
_idle: deque[_Process] = deque()


@dataclass
class Link:
    """Whoever hears a job end well on the channel says so. Otherwise its process is not used again."""

    channel: Connection
    ended_well: bool = False


@contextmanager
def started(job: Job[Any], timeout: float) -> Iterator[Link]:
    """The job runs until the context is left."""
    process, link = _kept(), None
    try:
        if process:
            process.begin(job, timeout)
        else:
            _open.add(process := (Fork if may_fork() else Interpreter)(job, timeout))
        yield (link := Link(process.channel))
    finally:
        if process and link and link.ended_well:
            process.rest()
            _idle.append(process)
        elif process:
            _end(process)


def may_fork() -> bool:
    """A fork starts at once, but may inherit a lock that another thread holds."""
    return sys.platform == "linux" and threading.active_count() == 1 and OPEN_FILES.is_dir()


def _kept() -> _Process | None:
    """The one that worked last knows most. Other threads take theirs at the same time."""
    with suppress(IndexError):
        while not (process := _idle.pop()).is_alive:
            _end(process)
        return process
    return None


def _end(process: _Process) -> None:
    _open.discard(process)
    process.end()


@atexit.register
def dismiss() -> None:
    """End the processes that have no job."""
    while process := _kept():
        _end(process)


def _disown() -> None:
    """A fork of the caller must neither use the caller's processes nor keep their input open."""
    _idle.clear()
    for process in _open:
        process.disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
