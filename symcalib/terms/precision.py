"""python-flint has one working precision for the whole process, which may be the caller's."""

import os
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


def _start_afresh() -> None:
    """In a fork, the thread whose turn it was does not exist."""
    global _turn
    _turn = RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
