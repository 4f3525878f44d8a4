"""The processes in which jobs run: a fork for each, or else interpreters that are kept for later jobs."""

import atexit
import ctypes
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

from symcalib.tasks.pickling import pickled
from symcalib.tasks.worker import Job, grace, prepare, reports

_PR_SET_PDEATHSIG = 1
# Each context of z3 clears 17 MB, which takes ten times as long if glibc has given them back to the system.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(30 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(100 * 2**20)}


@dataclass
class Link:
    """Whoever hears a job end well on the channel says so. Otherwise its process is not used again."""

    channel: Connection
    ended_well: bool = False


def started(job: Job[Any], timeout: float) -> AbstractContextManager[Link]:
    """The job runs until the context is left."""
    return (_forked if may_fork() else _in_an_interpreter)(job, timeout)


def may_fork() -> bool:
    """A fork starts at once, but may inherit a lock that another thread holds."""
    return sys.platform == "linux" and threading.active_count() == 1


@contextmanager
def _forked(job: Job[Any], timeout: float) -> Iterator[Link]:
    reading, writing = Pipe(duplex=False)
    child = os.fork()
    if child == 0:
        try:
            reading.close()
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(grace(timeout))
            prepare()
            for report, _ in reports(job):
                writing.send_bytes(report)
        finally:
            os._exit(0)
    try:
        writing.close()
        yield Link(reading)
    finally:
        with reading, suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


class _Interpreter:
    """It runs `symcalib.tasks.interpreter`, and ends when its input is closed."""

    def __init__(self) -> None:
        # Imports skip what is not text. The working folder counts only if symcalib itself is from there.
        folders = [*(x for x in sys.path if x and isinstance(x, str)), str(Path(__file__).parents[2])]
        # Apart from the caller's terminal, so that Ctrl-C cannot reach it while it is loading.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "symcalib.tasks.interpreter"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_KEEP_FREED_MEMORY | os.environ | {"PYTHONPATH": os.pathsep.join(folders)},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        _open.add(self)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def relay(self, job: bytes, timeout: float, channel: Connection) -> None:
        """Windows can wait for a connection, but not for the output of a process."""
        with channel, suppress(EOFError, OSError, pickle.UnpicklingError):
            pickle.dump((job, timeout), self._input)
            self._input.flush()
            is_last = False
            while not is_last:
                report, is_last = pickle.load(self._output)
                channel.send_bytes(report)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        _open.discard(self)
        with self._output, suppress(OSError):
            self._input.close()

    def disown(self) -> None:
        """Without closing its files, whose locks a thread may have held at the fork."""
        self._process.poll()  # which finds that it is no child of this process
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), self._input.fileno(), inheritable=False)


_open: set[_Interpreter] = set()
_idle: deque[_Interpreter] = deque()


@contextmanager
def _in_an_interpreter(job: Job[Any], timeout: float) -> Iterator[Link]:
    packed, interpreter = pickled(job), _kept() or _Interpreter()
    reading, writing = Pipe(duplex=False)
    link = Link(reading)
    relay = threading.Thread(target=interpreter.relay, args=(packed, timeout, writing), daemon=True)
    relay.start()
    try:
        yield link
    finally:
        if not link.ended_well:
            interpreter.kill()
        reading.close()
        relay.join()
        if link.ended_well:
            _idle.append(interpreter)
        else:
            interpreter.close()


def _kept() -> _Interpreter | None:
    """The one that worked last knows most. Other threads take theirs at the same time."""
    with suppress(IndexError):
        while not (interpreter := _idle.pop()).is_alive:
            interpreter.close()
        return interpreter
    return None


@atexit.register
def dismiss() -> None:
    """End the interpreters that have no job."""
    while interpreter := _kept():
        interpreter.kill()
        interpreter.close()


def _disown() -> None:
    """A fork of the caller must neither use the caller's interpreters nor keep their input open."""
    _idle.clear()
    for interpreter in _open:
        interpreter.disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
