"""The command line. Its modules import the rest of symcalib late, so that `--help` is quick."""

import atexit
import gc
import io
import logging
import sys
from contextvars import copy_context
from typing import Any

import click

from symcalib import __version__
from symcalib.cli.calibration import certify, delta, derive, psi, table
from symcalib.cli.plot import plot
from symcalib.cli.statements import applies, check, graph, paper, risks
from symcalib.cli.surveys import bounds, losses, show
from symcalib.model.errors import InputError
from symcalib.reading.notices import each_notice_once
from symcalib.tasks.garbage_collection import collect_seldom

BAD_INPUT = 2
INTERRUPTED = 130


class _Group(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # The output is mathematics, which a legacy code page cannot write.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        collect_seldom()
        # Frozen objects are not searched for cycles on the way out either.
        atexit.register(gc.freeze)
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        log, notices = logging.getLogger("symcalib"), logging.StreamHandler(sys.stderr)
        log.addHandler(notices)
        ctx.call_on_close(lambda: log.removeHandler(notices))
        ctx.with_resource(each_notice_once())
        try:
            # What a command sets in order to show its progress ends with it.
            return copy_context().run(super().invoke, ctx)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(INTERRUPTED)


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
