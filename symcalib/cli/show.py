from typing import Any

import click

import symcalib
from symcalib.cli.options import LOSS_COMMAND, format_options, limit_options, loss_argument, parameter_options
from symcalib.cli.output import UNDECIDED, chosen_format, emit, finish, showing_activity


@click.command(context_settings=LOSS_COMMAND)
@loss_argument
@parameter_options
@format_options("text", "json", "latex")
@limit_options
def show(form: str, standalone: bool, **arguments: Any) -> None:
    """Show how LOSS is read, and derive its properties.

    These are: continuous, bounded, convex, non-increasing and quasi-concave even.

    \b
    Example:
      symcalib show "max(0, 1 - t, 1 - k*t)"
    """
    form = chosen_format(form, standalone)
    with showing_activity():
        result = symcalib.show(**arguments)
    emit(result, form, standalone)
    finish(result, UNDECIDED if None in result.properties.values() else 0)
