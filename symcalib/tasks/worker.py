"""A job, and what the process that runs it does.

A job is a generator that reports what it knows before each piece of work. Whoever stops it keeps the last
report. Whatever it raises, bad input apart, is an internal error.
"""

import pickle
import signal
import sys
import traceback
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any, Generic, TypeVar

import flint
from sympy.core.parameters import global_parameters

from symcalib.model.errors import INTERNAL, InputError
from symcalib.tasks.garbage_collection import collect_seldom, keep_freed_memory
from symcalib.tasks.pickling import pickled
from symcalib.terms.errors import Contradiction
from symcalib.terms.precision import DEFAULT_BITS, working_precision

T = TypeVar("T")

RECURSION_LIMIT = 10_000
_LONGEST_GRACE = 2e6  # seconds, which the timers of every system can count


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


def messages(job: Job[T]) -> Generator[Message[T], None, None]:
    """The job's reports, and then its end: a refusal of the input, why it failed, or None."""
    try:
        yield from job()
        yield None
    except InputError as error:
        yield error
    except Exception as error:
        yield INTERNAL + described(error)


def in_this_process(job: Job[T]) -> Iterator[Message[Callable[[], T]]]:
    """The messages as `reports` sends them. Between two of them the caller has its own precision back."""
    remaining, bits = messages(job), DEFAULT_BITS
    try:
        while True:
            with working_precision(bits):
                message, bits = next(remaining), flint.ctx.prec
            if not isinstance(message, Progress):
                yield message
                return
            yield Progress(message.activity, partial(attrgetter("known"), message))
    finally:
        with working_precision(bits):
            remaining.close()


def reports(job: Job[Any]) -> Iterator[tuple[bytes, bool]]:
    """The pickled messages, each with whether it is the last. What is known is unpacked only on demand."""
    flint.ctx.prec = DEFAULT_BITS
    for message in messages(job):
        if not isinstance(message, Progress):
            yield pickled(message), True
            return
        try:
            known = partial(pickle.loads, pickled(message.known))
        except Exception as error:
            yield pickled(INTERNAL + described(error)), True
            return
        yield pickled(Progress(message.activity, known)), False


def unpacked(job: bytes) -> Iterator[Progress[Any]]:
    """As a job itself, so that a fault in unpacking is reported like any other."""
    loaded = len(sys.modules)
    work = pickle.loads(job)
    if len(sys.modules) > loaded:
        collect_seldom()
    yield from work()


def prepare() -> int:
    """Of a process that runs jobs; gives the blocks of memory that it starts with. Ctrl-C is the caller's."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(RECURSION_LIMIT)
    global_parameters.evaluate = global_parameters.distribute = True  # whatever they were at a fork
    collect_seldom()
    keep_freed_memory()
    return sys.getallocatedblocks()


def grace(timeout: float) -> int:
    """The seconds after which such a process ends by itself, should the caller fail to end it."""
    return int(min(timeout, _LONGEST_GRACE)) + 2
