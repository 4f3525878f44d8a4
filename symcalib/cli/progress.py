"""What a long run is doing, shown on a terminal only."""

import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import click


def showing_progress(counting: str | None = None) -> AbstractContextManager[None]:
    """A bar for a batch, whose jobs are called `counting`; for a single job, the step that it is at."""
    if not sys.stderr.isatty():
        return nullcontext()
    return _bar(counting) if counting else _activity()


@contextmanager
def _activity() -> Iterator[None]:
    from symcalib.api.running import watcher

    started = time.monotonic()

    def show(activity: str) -> None:
        click.echo(f"\r\x1b[K{activity} … (from {time.monotonic() - started:.0f} s)", err=True, nl=False)

    watcher.set(show)
    try:
        yield
    finally:
        clear_line()


def clear_line() -> None:
    if sys.stderr.isatty():
        click.echo("\r\x1b[K", err=True, nl=False)


@contextmanager
def _bar(unit: str) -> Iterator[None]:
    from tqdm import tqdm

    from symcalib.api.running import counter

    tqdm.monitor_interval = 0  # with its thread running, a worker could not be a fork
    with tqdm(unit=unit, leave=False, miniters=1) as bar:

        def tick(done: int, total: int) -> None:
            bar.total, bar.n = total, done
            bar.refresh()

        counter.set(tick)
        yield
