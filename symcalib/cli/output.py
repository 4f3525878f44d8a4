"""Writing a result in the chosen format, and the exit statuses."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from symcalib.cli.options import Decorator
from symcalib.cli.progress import clear_line, showing_progress
from symcalib.model.errors import NoPicture, is_internal

FAILED = 1
UNDECIDED = 3
INTERNAL_ERROR = 4

Outcome = tuple[Any, int]  # a result, and the exit status


def printed_as(*formats: str, counting: str | None = None) -> Decorator:
    """Gives a command that returns an outcome its `--format`, and prints the result so.

    The first format is the default. `--standalone` comes with LaTeX.
    """
    choice = click.option(
        "--format", "form", type=click.Choice(formats), default=formats[0], help=f"Default: {formats[0]}."
    )
    whole = click.option("--standalone", is_flag=True, help="Make LaTeX a whole document.")

    def decorate(command: Callable[..., Outcome]) -> Callable[..., Any]:
        @wraps(command)
        def printing(form: str, standalone: bool = False, bare: bool = False, **arguments: Any) -> None:
            if standalone and form not in ("text", "latex"):
                raise click.UsageError("--standalone belongs to --format latex")
            if bare and (standalone or form not in ("text", "latex")):
                raise click.UsageError(
                    "--bare goes with --format text or --format latex, without --standalone"
                )
            with showing_progress(counting):
                result, status = command(**arguments)
            if bare:
                _print_condition(result, form)
            else:
                click.echo(result.latex(standalone) if standalone else _formatted(result, form))
            finish(result, status)

        return choice(whole(printing) if "latex" in formats else printing)

    return decorate


def without_picture(obstacle: NoPicture) -> int:
    """Say why, and give the exit status."""
    clear_line()
    click.echo(f"No picture: {obstacle}.", err=True)
    return INTERNAL_ERROR if is_internal(str(obstacle)) else UNDECIDED


def finish(result: Any, status: int) -> None:
    """Exit with the status, unless the result has an internal error."""
    raise SystemExit(INTERNAL_ERROR if result.internal_error else status)


def _formatted(result: Any, form: str) -> str:
    if form == "json":
        return json.dumps(result.to_dict(), indent=2)
    return str(result if form == "text" else getattr(result, form)())


def _print_condition(result: Any, form: str) -> None:
    if not (condition := result.bare_condition(form)):
        click.echo(str(result).splitlines()[0], err=True)
        return
    click.echo(condition)
    fields = result.to_dict()
    if narrowed := " and ".join(fields["narrowed"]):
        click.echo(f"The question makes sense only where {narrowed}.", err=True)
    if untested := fields["checks"]["random"]["reason"]:
        click.echo(f"The random check has not passed: {untested}.", err=True)
