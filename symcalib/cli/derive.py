from typing import Any

import click

import symcalib
from symcalib.cli.options import LOSS_COMMAND, format_options, limit_options, loss_argument, problem_options
from symcalib.cli.output import UNDECIDED, chosen_format, emit, finish, showing_activity


@click.command(context_settings=LOSS_COMMAND)
@loss_argument
@problem_options
@click.option("--uniform", is_flag=True, help="Ask for uniform calibration: one δ for all inputs and all η.")
@format_options("text", "json", "latex", "smtlib")
@click.option("--bare", is_flag=True, help="Print only the condition, as text or LaTeX.")
@limit_options
def derive(form: str, standalone: bool, bare: bool, **arguments: Any) -> None:
    """Derive the exact condition under which LOSS is calibrated.

    \b
    Example:
      symcalib derive "min(1, max(0, 1 - t/rho))" --family relu --assume "rho > 0"
    """
    form = chosen_format(form, standalone)
    if bare and (standalone or form not in ("text", "latex")):
        raise click.UsageError("--bare goes with --format text or --format latex, without --standalone")
    with showing_activity():
        result = symcalib.derive(**arguments)
    if not bare:
        emit(result, form, standalone)
    elif condition := result.bare_condition("latex" if form == "latex" else "text"):
        click.echo(condition)
        if untested := result.to_dict()["checks"]["random"]["reason"]:
            click.echo(f"The random check has not passed: {untested}.", err=True)
    else:
        click.echo(str(result).splitlines()[0], err=True)
    finish(result, UNDECIDED if result.status == "undecided" else 0)
