from typing import Any

import click

import symcalib
from symcalib.cli.options import LOSS_COMMAND, format_options, limit_options, loss_argument, problem_options
from symcalib.cli.output import UNDECIDED, emit, finish, showing_activity


@click.command(context_settings=LOSS_COMMAND)
@loss_argument
@problem_options
@format_options("text", "json")
@limit_options
def applies(form: str, **arguments: Any) -> None:
    """Find which of the paper's theorems apply to LOSS, and what stops the others.

    \b
    Example:
      symcalib applies ramp --family relu --set beta=1
    """
    with showing_activity():
        result = symcalib.applies(**arguments)
    emit(result, form)
    undecided = result.reason or any(each.applies is None for each in result.theorems.values())
    finish(result, UNDECIDED if undecided else 0)
