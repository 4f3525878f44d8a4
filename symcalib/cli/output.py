"""Writing a result in the chosen format, and the exit statuses."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from symcalib.cli.options import Decorator, format_options
from symcalib.cli.progress import showing_progress

FAILED = 1
UNDECIDED = 3
INTERNAL_ERROR = 4

Outcome = tuple[Any, int]  # a result, and the exit status


def printed_as(*formats: str, counting: str | None = None) -> Decorator:
    """Gives a command that returns an outcome its `--format`, and prints the result so."""

    def decorate(command: Callable[..., Outcome]) -> Callable[..., Any]:
        @wraps(command)
        def printing(form: str, standalone: bool = False, **arguments: Any) -> None:
            form = chosen_format(form, standalone)
            with showing_progress(counting):
                result, status = command(**arguments)
            emit(result, form, standalone)
            finish(result, status)

        return format_options(*formats)(printing)

    return decorate


def emit(result: Any, form: str, standalone: bool) -> None:
    if form == "json":
        click.echo(json.dumps(result.to_dict(), indent=2))
    elif form == "latex":
        click.echo(result.latex(standalone))
    else:
        click.echo(str(result) if form == "text" else getattr(result, form)())


def finish(result: Any, status: int) -> None:
    """Exit with the status, unless the result has an internal error."""
    raise SystemExit(INTERNAL_ERROR if result.internal_error else status)


def chosen_format(form: str, standalone: bool) -> str:
    if standalone and form not in ("text", "latex"):
        raise click.UsageError("--standalone belongs to --format latex")
    return "latex" if standalone else form
