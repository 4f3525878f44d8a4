"""A worker that is a fork of the caller, on Linux. It has its first job from the start."""

import ctypes
import os
import signal
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, NoReturn

from symcalib.tasks.garbage_collection import tidy_up
from symcalib.tasks.pickling import pickled
from symcalib.tasks.worker import Job, grace, prepare, reports, unpacked

_PR_SET_PDEATHSIG = 1
OPEN_FILES = Path("/proc/self/fd")


class Fork:
    def __init__(self, job: Job[Any], timeout: float) -> None:
        self.channel, theirs = Pipe()
        caller, self._id, self._is_reaped = os.getpid(), os.fork(), False
        if self._id == 0:
            _serve(theirs, job, timeout, caller)
        theirs.close()

    @property
    def is_alive(self) -> bool:
        return not self._reaped(os.WNOHANG)

    def begin(self, job: Job[Any], timeout: float) -> None:
        with suppress(OSError):  # the channel then tells of a crash
            self.channel.send((pickled(job), timeout))

    def rest(self) -> None:
        """Its channel serves every job."""

    def end(self) -> None:
        with self.channel:
            if self.is_alive:
                os.kill(self._id, signal.SIGKILL)
                self._reaped(0)

    def disown(self) -> None:
        self.channel.close()

    def _reaped(self, options: int) -> bool:
        """From then on its id may be that of any other process."""
        try:
            self._is_reaped = self._is_reaped or os.waitpid(self._id, options)[0] != 0
        except ChildProcessError:
            self._is_reaped = True
        return self._is_reaped


def _serve(channel: Connection, job: Job[Any], timeout: float, caller: int) -> NoReturn:
    try:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        _leave_the_caller(channel.fileno())
        at_first = prepare()
        while os.getppid() == caller:
            signal.alarm(grace(timeout))
            for report, _ in reports(job):
                channel.send_bytes(report)
            signal.alarm(0)
            tidy_up(at_first)
            packed, timeout = channel.recv()
            job = partial(unpacked, packed)
    finally:
        os._exit(0)


def _leave_the_caller(own: int) -> None:
    """Its handlers must not run twice, nor a pipe or a lock that it closes later stay open here."""
    for number in signal.valid_signals():
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    nowhere = os.open(os.devnull, os.O_RDWR)
    # Closed, their numbers would go to new files, which the caller's objects could then write to.
    for file in {int(x.name) for x in OPEN_FILES.iterdir()} - {own, nowhere}:
        os.dup2(nowhere, file)
