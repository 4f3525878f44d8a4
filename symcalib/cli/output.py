"""Writing a result, and showing on a terminal what a long run is doing."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

FAILED = 1
UNDECIDED = 3
INTERNAL_ERROR = 4


def emit(result: Any, form: str, standalone: bool = False) -> None:
    """For any result with `__str__`, `to_dict` and `latex`."""
    if form == "json":
        click.echo(json.dumps(result.to_dict(), indent=2))
    elif form == "smtlib":
        click.echo(result.smtlib())
    else:
        click.echo(result.latex(standalone=standalone) if form == "latex" else str(result))


def finish(result: Any, status: int) -> None:
    """Exit with the status, unless the result has an internal error."""
    raise SystemExit(INTERNAL_ERROR if result.internal_error else status)


def chosen_format(form: str, standalone: bool) -> str:
    if standalone and form not in ("text", "latex"):
        raise click.UsageError("--standalone belongs to --format latex")
    return "latex" if standalone else form


@contextmanager
def showing_activity() -> Iterator[None]:
    from symcalib.api.running import watcher

    if not sys.stderr.isatty():
        yield
        return
    started = time.monotonic()

    def show(activity: str) -> None:
        click.echo(f"\r\x1b[K{activity} … (from {time.monotonic() - started:.0f} s)", err=True, nl=False)

    token = watcher.set(show)
    try:
        yield
    finally:
        watcher.reset(token)
        click.echo("\r\x1b[K", err=True, nl=False)
