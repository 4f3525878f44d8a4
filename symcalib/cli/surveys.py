"""The commands about a loss alone, or a family alone."""

from typing import Any

import click

import symcalib
from symcalib.cli.options import family_options, limit_options, loss_command, parameter_options
from symcalib.cli.output import UNDECIDED, Outcome, printed_as


@loss_command
@parameter_options
@printed_as("text", "json", "latex")
@limit_options
def show(**arguments: Any) -> Outcome:
    """Show how LOSS is read, and derive its properties.

    These are: continuous, bounded, convex, non-increasing and quasi-concave even.

    \b
    Example:
      symcalib show "max(0, 1 - t, 1 - k*t)"
    """
    result = symcalib.show(**arguments)
    return result, UNDECIDED if None in result.properties.values() else 0


@click.command()
@printed_as("text", "json", "latex")
def losses() -> Outcome:
    """List the named losses, which go wherever a LOSS does.

    \b
    Example:
      symcalib losses
    """
    return symcalib.losses(), 0


@click.command()
@family_options
@parameter_options
@printed_as("text", "json", "latex")
@limit_options
def bounds(**arguments: Any) -> Outcome:
    """Derive a family's least and greatest value on the ball.

    Also finds whether the family is symmetric and regular, and which criterion applies to it.

    \b
    Example:
      symcalib bounds --family "a*s + b" --weight "|a| <= W" --weight "|b| <= B"
    """
    result = symcalib.bounds(**arguments)
    return result, UNDECIDED if result.lower is None and result.reason else 0
