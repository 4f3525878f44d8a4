"""A process that does one job after another. Jobs come on standard input; reports go to standard output."""

import faulthandler
import os
import pickle
import sys
import threading
from collections.abc import Iterator
from functools import partial
from queue import SimpleQueue
from typing import Any

from symcalib.tasks.garbage_collection import collect_seldom, tidy_up
from symcalib.tasks.worker import Progress, grace, prepare, reports


def _listen(jobs: SimpleQueue[tuple[bytes, float]]) -> None:
    """The input closes when the caller ends, even by a signal that no handler sees."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _unpacked(job: bytes) -> Iterator[Progress[Any]]:
    loaded = len(sys.modules)
    unpacked = pickle.loads(job)
    if len(sys.modules) > loaded:
        collect_seldom()
    yield from unpacked()


def main() -> None:
    channel, sys.stdout = sys.stdout.buffer, sys.stderr
    jobs: SimpleQueue[tuple[bytes, float]] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    prepare()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    while True:
        job, timeout = jobs.get()
        # FLINT can keep the listener from running. This watchdog needs no lock, and Windows has it too.
        faulthandler.dump_traceback_later(grace(timeout), file=nowhere, exit=True)
        try:
            for report in reports(partial(_unpacked, job)):
                pickle.dump(report, channel)
                channel.flush()
        except OSError:
            os._exit(0)
        faulthandler.cancel_dump_traceback_later()
        tidy_up()


if __name__ == "__main__":
    main()
