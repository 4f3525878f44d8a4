"""The command line. Its modules import the rest of symcalib late, so that `--help` is quick."""

import atexit
import errno
import gc
import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, NoReturn

import click

from symcalib import __version__
from symcalib.cli.calibration import certify, delta, derive, psi, table
from symcalib.cli.output import without_picture
from symcalib.cli.plot import plot
from symcalib.cli.statements import applies, check, graph, paper, risks
from symcalib.cli.surveys import bounds, losses, show
from symcalib.model.errors import InputError, NoPicture
from symcalib.reading.notices import each_notice_once
from symcalib.tasks.garbage_collection import collect_seldom

BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141  # as a shell reports SIGPIPE


class _Group(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # The output is mathematics, which a legacy code page cannot write.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        collect_seldom()
        # Frozen objects are not searched for cycles on the way out either.
        atexit.register(gc.freeze)
        # On Windows click would take a*b for a pattern of file names.
        kwargs["windows_expand_args"] = False
        with _exit_statuses():
            return super().main(*args, **kwargs)

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _exit_statuses():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        log, notices = logging.getLogger("symcalib"), logging.StreamHandler(sys.stderr)
        log.addHandler(notices)
        ctx.call_on_close(lambda: log.removeHandler(notices))
        ctx.with_resource(each_notice_once())
        with _exit_statuses():
            # What a command sets in order to show its progress ends with it.
            return copy_context().run(super().invoke, ctx)


@contextmanager
def _exit_statuses() -> Iterator[None]:
    """Python and click would exit with 1, which says that a claim is false."""
    try:
        try:
            yield
        except NoPicture as obstacle:
            raise SystemExit(without_picture(obstacle)) from None
    except InputError as error:
        _stop(BAD_INPUT, f"Error: {error}")
    except KeyboardInterrupt:
        _stop(INTERRUPTED, "Interrupted.")
    except OSError as error:
        is_closed = error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL)
        _stop(*((CLOSED_PIPE, None) if is_closed else (BAD_INPUT, f"Error: {error}")))


def _stop(status: int, message: str | None) -> NoReturn:
    for stream, text in ((sys.stdout, None), (sys.stderr, message)):
        try:
            click.echo(text, stream, nl=text is not None)
        except OSError:
            # Python would try again on the way out, and then choose the status itself.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise SystemExit(status)


@click.group(
    cls=_Group,
    commands=[
        applies,
        bounds,
        certify,
        check,
        delta,
        derive,
        graph,
        losses,
        paper,
        plot,
        psi,
        risks,
        show,
        table,
    ],
)
@click.version_option(__version__, prog_name="symcalib")
def main() -> None:
    """Find out which surrogate losses are calibrated for adversarially robust classification.

    \b
    Example:
      symcalib derive "min(1, max(0, 1 - t/rho))" --assume "rho > 0"
    """
