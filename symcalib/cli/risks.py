from typing import Any

import click

import symcalib
from symcalib.cli.options import LOSS_COMMAND, format_options, limit_options, loss_argument, parameter_options
from symcalib.cli.output import UNDECIDED, emit, finish, showing_activity


@click.command(context_settings=LOSS_COMMAND)
@loss_argument
@click.option(
    "--point",
    "points",
    multiple=True,
    required=True,
    metavar="X1,X2,Y[,MASS]",
    help="A labelled point of the unit disc. Repeatable.",
)
@click.option("--w", metavar="W1,W2", help="Also compute the risks of this hypothesis, scaled to norm 1.")
@click.option("--sup", is_flag=True, help="Use the supremum-based surrogate.")
@parameter_options
@format_options("text", "json")
@limit_options
def risks(form: str, **arguments: Any) -> None:
    """Decide whether LOSS is consistent on a finite distribution.

    The points lie in the plane, and the hypotheses are linear.

    \b
    Example:
      symcalib risks rho-margin --sup --set rho=1/2 --set gamma=1/2 --point 1,0,+1 --point 0,1,+1
    """
    with showing_activity():
        result = symcalib.risks(**arguments)
    emit(result, form)
    finish(result, UNDECIDED if result.consistent is None or result.reason else 0)
