"""Drawing under a time limit: in a worker, but in the caller's style."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

from symcalib.api.running import refuse_bad_limits, watcher
from symcalib.model.errors import NoPicture
from symcalib.report.plots.files import Picture
from symcalib.tasks import supervisor
from symcalib.tasks.worker import Progress

_RESERVED_SECONDS = 5


class SharedLimit:
    """One limit for an answer and its picture. An answer that runs out of time still gets its picture."""

    def __init__(self, timeout: float | None) -> None:
        refuse_bad_limits(timeout)
        import_module("symcalib.report.plots.curves")  # once, for the caller and for a fork of it
        self._timeout, self._started = timeout, time.monotonic()
        self.for_the_answer = timeout and timeout - min(_RESERVED_SECONDS, timeout / 2)

    @property
    def for_the_picture(self) -> float | None:
        return self._timeout and max(round(self._timeout - (time.monotonic() - self._started), 1), 1e-3)


def drawn_in_time(draw: Callable[[], Picture], timeout: float | None) -> Picture:
    from matplotlib import rcParams

    refuse_bad_limits(timeout)
    # Reading the backend would choose one.
    style = {name: rcParams[name] for name in rcParams if name != "backend"}
    figure, interruption = supervisor.run(partial(_drawing, draw, style), timeout, watcher.get())
    if figure is None:
        raise NoPicture(interruption)
    return figure


def _drawing(draw: Callable[[], Picture], style: dict[Any, Any]) -> Iterator[Progress["Picture | None"]]:
    from matplotlib import rc_context

    yield Progress("drawing", None)
    with rc_context(style):
        figure = draw()
    yield Progress("done", figure)
