"""python-flint has one working precision for the whole process, which may be the caller's."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import flint

DEFAULT_BITS = 53

_turn = RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """For code that runs in the caller's process. Threads take turns, lest one restore another's value."""
    with _turn, flint.ctx.workprec(bits):
        yield
