"""Running coqc in a scratch folder. Neither it, its children nor the folder outlive the caller."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from symcalib.terms.errors import Undecided

NOT_INSTALLED = (
    "Coq is not installed, as there is no coqc on the PATH. "
    "On Debian or Ubuntu, install it with: sudo apt-get install coq"
)

_LONGEST_WAIT = 1e6  # seconds; the system refuses to wait for as long as a time limit may be
# Its input closes when the caller ends, even by a signal that no handler sees.
_GUARD = 'read -r line; command -p rm -rf -- "$0"; kill -s KILL 0'


class CoqError(Undecided):
    """coqc ended in failure. The message is what it said."""


@dataclass(frozen=True)
class Coqc:
    program: Path
    folder: Path
    group: int | None  # of processes

    def run(self, *arguments: str, deadline: float) -> str:
        """The standard output. Raises `TimeoutError` once `time.monotonic()` is past the deadline."""
        try:
            ended = subprocess.run(
                [self.program, *arguments],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                process_group=self.group,
                timeout=seconds_until(deadline),
            )
        except subprocess.TimeoutExpired:
            raise TimeoutError from None
        if ended.returncode < 0:
            raise Undecided("coqc crashed or was stopped from outside")
        if ended.returncode:
            raise CoqError(ended.stderr.strip() or f"Error: coqc ended with status {ended.returncode}")
        return ended.stdout


def seconds_until(deadline: float) -> float:
    return min(max(deadline - time.monotonic(), 0), _LONGEST_WAIT)


@contextmanager
def scratch_coqc() -> Iterator[Coqc]:
    if (program := shutil.which("coqc")) is None:
        raise Undecided(NOT_INSTALLED)
    with (
        TemporaryDirectory(prefix="symcalib-", ignore_cleanup_errors=True) as folder,
        _guarded_group(folder) as group,
    ):
        yield Coqc(Path(program).absolute(), Path(folder), group)


@contextmanager
def _guarded_group(folder: str) -> Iterator[int | None]:
    if os.name != "posix":
        yield None
        return
    with subprocess.Popen(
        ["/bin/sh", "-c", _GUARD, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    ) as guard:
        try:
            yield guard.pid
        finally:
            with suppress(ProcessLookupError):
                os.killpg(guard.pid, signal.SIGKILL)
