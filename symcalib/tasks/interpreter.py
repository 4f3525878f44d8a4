"""A worker that is a new interpreter. Jobs come on its standard input; reports go to its standard output."""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from symcalib.tasks.garbage_collection import tidy_up
from symcalib.tasks.pickling import pickled
from symcalib.tasks.worker import Job, grace, prepare, reports, unpacked


class Interpreter:
    """It ends when its input is closed."""

    def __init__(self, job: Job[Any], timeout: float) -> None:
        packed = pickled(job)
        # Imports skip what is not text. The working folder counts only if symcalib itself is from there.
        folders = [*(x for x in sys.path if x and isinstance(x, str)), str(Path(__file__).parents[2])]
        # Apart from the caller's terminal, so that Ctrl-C cannot reach it while it is loading.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # the caller may later wait for the reader of its own to finish
            env=os.environ | {"PYTHONPATH": os.pathsep.join(folders)},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._send(packed, timeout)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def begin(self, job: Job[Any], timeout: float) -> None:
        self._send(pickled(job), timeout)

    def rest(self) -> None:
        self.channel.close()
        self._relay.join()

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self.rest()
        with self._output, suppress(OSError):
            self._input.close()

    def disown(self) -> None:
        """Without closing its files, whose locks a thread may have held at the fork."""
        self._process.poll()  # which finds that it is no child of this process
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), self._input.fileno(), inheritable=False)

    def _send(self, job: bytes, timeout: float) -> None:
        self.channel, writing = Pipe(duplex=False)
        relay = threading.Thread(target=self._pass_on, args=(job, timeout, writing), daemon=True)
        relay.start()
        self._relay = relay

    def _pass_on(self, job: bytes, timeout: float, channel: Connection) -> None:
        """Windows can wait for a connection, but not for the output of a process."""
        with channel, suppress(EOFError, OSError, pickle.UnpicklingError):
            pickle.dump((job, timeout), self._input)
            self._input.flush()
            is_last = False
            while not is_last:
                report, is_last = pickle.load(self._output)
                channel.send_bytes(report)


def _listen(jobs: SimpleQueue[tuple[bytes, float]]) -> None:
    """The input closes when the caller ends, even by a signal that no handler sees."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _serve() -> None:
    channel, sys.stdout = sys.stdout.buffer, sys.stderr
    jobs: SimpleQueue[tuple[bytes, float]] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    at_first = prepare()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    while True:
        job, timeout = jobs.get()
        # FLINT can keep the listener from running. This watchdog needs no lock, and Windows has it too.
        faulthandler.dump_traceback_later(grace(timeout), file=nowhere, exit=True)
        try:
            for report in reports(partial(unpacked, job)):
                pickle.dump(report, channel)
                channel.flush()
        except OSError:
            os._exit(0)
        faulthandler.cancel_dump_traceback_later()
        tidy_up(at_first)


if __name__ == "__main__":
    _serve()
