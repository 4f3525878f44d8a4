"""Drawing under a time limit: in a worker, but in the caller's style."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from symcalib.api.running import watcher
from symcalib.model.errors import NoPicture
from symcalib.report.plots.files import Picture
from symcalib.tasks import supervisor
from symcalib.tasks.worker import Progress

LEAST_SECONDS = 5  # so that a derivation which used up the limit still gets its picture


def drawn_in_time(draw: Callable[[], Picture], seconds_left: float | None) -> Picture:
    from matplotlib import rcParams

    # Reading the backend would choose one.
    style = {name: rcParams[name] for name in rcParams if name != "backend"}
    limit = None if seconds_left is None else max(seconds_left, LEAST_SECONDS)
    figure, interruption = supervisor.run(partial(_drawing, draw, style), limit, watcher.get())
    if figure is None:
        raise NoPicture(interruption)
    return figure


def _drawing(draw: Callable[[], Picture], style: dict[Any, Any]) -> Iterator[Progress["Picture | None"]]:
    from matplotlib import rc_context

    yield Progress("drawing", None)
    with rc_context(style):
        figure = draw()
    yield Progress("done", figure)
