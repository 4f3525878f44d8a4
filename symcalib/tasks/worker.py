"""A job, and what the process that runs it does.

A job is a generator that reports what it knows before each piece of work. Whoever stops it keeps the last
report. Whatever it raises, bad input apart, is an internal error.
"""

import ctypes
import io
import pickle
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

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
Message = Progress[T] | InputError | str | None


def described(error: Exception) -> str:
    if isinstance(error, Contradiction):
        return str(error)
    return f"{type(error).__name__} in {traceback.extract_tb(error.__traceback__)[-1].name}: {error}"


def messages(job: Job[T]) -> Iterator[Message[T]]:
    """The job's reports, and then its end: a refusal of the input, why it failed, or None."""
    try:
        yield from job()
        yield None
    except InputError as error:
        yield error
    except Exception as error:
        yield INTERNAL + described(error)


def serve(job: Job[Any], timeout: float, send: Callable[[bytes], None]) -> None:
    # Ctrl-C is the parent's to handle. Should it be killed, Linux ends this process, and elsewhere the alarm.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if hasattr(signal, "alarm"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(min(timeout, 1e8)) + 2)
    sys.setrecursionlimit(RECURSION_LIMIT)
    collect_seldom()
    for message in messages(job):
        try:
            send(pickled(message))
        except Exception as error:
            send(pickled(INTERNAL + described(error)))
            return


def main() -> None:
    """In a fresh interpreter: the job comes on standard input, and its messages go to standard output."""
    channel, sys.stdout = sys.stdout.buffer, sys.stderr

    def send(message: bytes) -> None:
        pickle.dump(message, channel)
        channel.flush()

    sys.setrecursionlimit(RECURSION_LIMIT)
    collect_seldom()
    job, timeout = pickle.load(sys.stdin.buffer)
    serve(job, timeout, send)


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
