"""Running a job in a process of its own, so that a time limit holds inside SymPy, FLINT and z3 alike.

A job is a generator that reports what it knows before each piece of work. Whoever stops it keeps the last
report. Whatever it raises, bad input apart, is an internal error.
"""

import ctypes
import io
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any, Generic, TypeVar

import sympy as sp

from symcalib.model.errors import INTERNAL, InputError
from symcalib.tasks.garbage_collection import collect_seldom
from symcalib.terms.errors import Contradiction

T = TypeVar("T")

RECURSION_LIMIT = 10_000
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Progress(Generic[T]):
    activity: str  # what the job is about to do, or "done"
    known: T


Job = Callable[[], Iterator[Progress[T]]]


def run(
    job: Job[T], timeout: float | None, watch: Callable[[str], None] | None = None
) -> tuple[T | None, str | None]:
    """The job's last report, and why it did not finish if it did not. With no timeout it runs right here."""
    known, activity = None, "starting"
    try:
        for progress in _guarded(job) if timeout is None else _remotely(job, timeout):
            known, activity = progress.known, progress.activity
            if watch:
                watch(activity)
    except TimeoutError:
        return known, during(activity, f"out of time after {timeout:g} s")
    except ChildProcessError as error:
        return known, during(activity, str(error))
    return known, None


def during(activity: str, cause: str) -> str:
    return cause if activity == "done" else f"{cause}, while {activity}"


def described(error: Exception) -> str:
    if isinstance(error, Contradiction):
        return str(error)
    return f"{type(error).__name__} in {traceback.extract_tb(error.__traceback__)[-1].name}: {error}"


@contextmanager
def _bugs_as_internal_errors() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise ChildProcessError(INTERNAL + described(error)) from error


def _guarded(job: Job[T]) -> Iterator[Progress[T]]:
    with _bugs_as_internal_errors():
        yield from job()


def _remotely(job: Job[T], timeout: float) -> Iterator[Progress[T]]:
    deadline = time.monotonic() + timeout
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
    reader = None
    try:
        with launched(job, timeout) as stream:
            reader = threading.Thread(target=_relay, args=(stream, messages), daemon=True)
            reader.start()
            while True:
                try:
                    message = messages.get(
                        timeout=min(max(deadline - time.monotonic(), 0), threading.TIMEOUT_MAX)
                    )
                except queue.Empty:
                    raise TimeoutError from None
                if message is None:
                    return
                if isinstance(message, Exception):
                    raise message
                yield message
    finally:
        if reader:
            reader.join()


def launched(job: Job[Any], timeout: float) -> AbstractContextManager[IO[bytes]]:
    """The job's pickled reports, from a process that ends with the context."""
    # A fork starts at once, but may inherit a lock that another thread holds.
    launch = _forked if sys.platform == "linux" and threading.active_count() == 1 else _spawned
    return launch(job, timeout)


def _relay(stream: IO[bytes], messages: "queue.SimpleQueue[Any]") -> None:
    with stream:
        try:
            while (message := pickle.load(stream)) is not None:
                messages.put(message)
            messages.put(None)
        except (EOFError, pickle.UnpicklingError):
            messages.put(ChildProcessError("the computation crashed or was stopped from outside"))


@contextmanager
def _forked(job: Job[Any], timeout: float) -> Iterator[IO[bytes]]:
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.close(reading)
            _serve(job, timeout, os.fdopen(writing, "wb"))
        finally:
            os._exit(0)
    os.close(writing)
    try:
        yield os.fdopen(reading, "rb")
    finally:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


@contextmanager
def _spawned(job: Job[Any], timeout: float) -> Iterator[IO[bytes]]:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-c", "from symcalib.tasks.worker import main; main()"]
    # In a session of its own, so that Ctrl-C cannot reach it while it is still loading.
    child = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
    )
    assert child.stdin and child.stdout
    try:
        with child.stdin:
            child.stdin.write(pickled((job, timeout)))
        yield child.stdout
    finally:
        child.kill()
        child.wait()


def main() -> None:
    channel, sys.stdout = sys.stdout.buffer, sys.stderr
    sys.setrecursionlimit(RECURSION_LIMIT)
    collect_seldom()
    job, timeout = pickle.load(sys.stdin.buffer)
    _serve(job, timeout, channel)


def _serve(job: Job[Any], timeout: float, channel: IO[bytes]) -> None:
    # Ctrl-C is the parent's to handle. Should it be killed, Linux ends this process, and elsewhere the alarm.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if hasattr(signal, "alarm"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(min(timeout, 1e8)) + 2)
    sys.setrecursionlimit(RECURSION_LIMIT)
    collect_seldom()

    def send(message: object) -> None:
        channel.write(pickled(message))
        channel.flush()

    try:
        with _bugs_as_internal_errors():
            for progress in job():
                send(progress)
        send(None)
    except (InputError, ChildProcessError) as error:
        send(error)


class _Pickler(pickle.Pickler):
    """SymPy evaluates a term again when it is unpickled, which is slow and outside the time limit."""

    def reducer_override(self, obj: Any) -> Any:
        more_than_its_args = (sp.CRootOf, sp.Poly, sp.core.function.AppliedUndef)
        if isinstance(obj, sp.Basic) and obj.args and not isinstance(obj, more_than_its_args):
            return _restored, (type(obj), obj.args)
        return NotImplemented


def _restored(kind: type, args: tuple[sp.Basic, ...]) -> sp.Basic:
    if kind in (sp.Add, sp.Mul):
        return kind._from_args(args)  # type: ignore[attr-defined]
    if kind is sp.Pow or (issubclass(kind, sp.Function) and kind not in (sp.Piecewise, sp.Abs)):
        return kind(*args, evaluate=False)
    node = sp.Basic.__new__(kind, *args)
    if issubclass(kind, sp.And | sp.Or | sp.Min | sp.Max):
        node._argset = frozenset(args)
    return node


def pickled(message: object) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(message)
    return buffer.getvalue()
