from typing import Any

import click

import symcalib
from symcalib.cli.options import family_options, format_options, limit_options, parameter_options
from symcalib.cli.output import UNDECIDED, chosen_format, emit, finish, showing_activity


@click.command()
@family_options
@parameter_options
@format_options("text", "json", "latex")
@limit_options
def bounds(form: str, standalone: bool, **arguments: Any) -> None:
    """Derive a family's least and greatest value on the ball.

    Also finds whether the family is symmetric and regular, and which criterion applies to it.

    \b
    Example:
      symcalib bounds --family "a*s + b" --weight "|a| <= W" --weight "|b| <= B"
    """
    form = chosen_format(form, standalone)
    with showing_activity():
        result = symcalib.bounds(**arguments)
    emit(result, form, standalone)
    finish(result, UNDECIDED if result.lower is None and result.reason else 0)
