"""The commands that ask whether a loss is calibrated, and how well."""

from collections.abc import Callable
from typing import Any

import click

import symcalib
from symcalib.cli.options import (
    LOSS_COMMAND,
    input_options,
    limit_options,
    loss_command,
    not_a_flag,
    parameter_options,
    plot_options,
    problem_options,
    written_family_options,
)
from symcalib.cli.output import UNDECIDED, Outcome, printed_as, without_picture
from symcalib.model.errors import NoPicture

_uniform_option = click.option(
    "--uniform", is_flag=True, help="Ask for uniform calibration: one δ for all inputs and all η."
)

_solve_for_option = click.option(
    "--solve-for", metavar="NAME", help="Write the condition with this parameter alone on one side."
)


@loss_command
@problem_options
@_uniform_option
@_solve_for_option
@printed_as("text", "json", "latex", "smtlib")
@click.option("--bare", is_flag=True, help="Print only the condition, as text or LaTeX.")
@limit_options
def derive(**arguments: Any) -> Outcome:
    """Derive the exact condition under which LOSS is calibrated.

    \b
    Example:
      symcalib derive "min(1, max(0, 1 - t/rho))" --family relu --assume "rho > 0"
    """
    result = symcalib.derive(**arguments)
    return result, UNDECIDED if result.status == "undecided" else 0


@loss_command
@problem_options
@_uniform_option
@_solve_for_option
@click.option("--output", required=True, metavar="DIR", help="The folder for the Coq development.")
@click.option("--force", is_flag=True, help="Overwrite the Coq files of a folder that is not empty.")
@printed_as("text", "json")
@limit_options
def certify(**arguments: Any) -> Outcome:
    """Derive the condition for LOSS, and have Coq check a proof of it.

    The files are written even if Coq is not installed. Exits with 0 if Coq accepted them, and else with 3.

    \b
    Example:
      symcalib certify "min(1, max(0, 1 - t/rho))" --assume "rho > 0" --output proof
    """
    result = symcalib.certify(**arguments)
    return result, 0 if result.certified else UNDECIDED


@loss_command
@problem_options
@click.option(
    "--keep", multiple=True, metavar="eta|t", help="Leave it symbolic, and take no infimum. Repeatable."
)
@printed_as("text", "json", "latex")
@plot_options
@limit_options
def delta(**arguments: Any) -> Outcome:
    """Derive the calibration function of LOSS.

    It is the infimum over eta and over the norm, unless --set, --norm or --keep says otherwise.

    \b
    Example:
      symcalib delta "max(0, 1 - t)" --norm 1
    """
    return _quantity(symcalib.delta, **arguments)


@loss_command
@problem_options
@printed_as("text", "json", "latex")
@plot_options
@limit_options
def psi(**arguments: Any) -> Outcome:
    """Derive the ψ-transform of LOSS, and its bound on the risk.

    \b
    Example:
      symcalib psi "exp(-t)" --family all --target standard
    """
    return _quantity(symcalib.psi, **arguments)


def _quantity(
    compute: Callable[..., Any], plot: str | None, force: bool, timeout: float, **arguments: Any
) -> Outcome:
    from symcalib.api.drawing import SharedLimit
    from symcalib.report.plots.files import refuse_early

    if plot is None:
        result = compute(**arguments, timeout=timeout)
    else:
        refuse_early(plot, force)
        limit = SharedLimit(timeout)
        result = compute(**arguments, timeout=limit.for_the_answer)
        try:
            if result.status != "undecided":
                result.plot(plot, force, timeout=limit.for_the_picture)
        except NoPicture as obstacle:
            # The answer is printed all the same.
            return result, without_picture(obstacle)
    return result, 0 if result.status == "exact" else UNDECIDED


def _losses(ctx: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> list[Any] | None:
    return [not_a_flag(ctx, parameter, text) for text in texts] or None


@click.command(context_settings=LOSS_COMMAND)
@click.argument("losses", nargs=-1, metavar="[LOSS]...", callback=_losses)
@click.option(
    "--label", "labels", multiple=True, metavar="TEXT", help="The name of a row. One for each LOSS, in order."
)
@click.option(
    "--family",
    "families",
    multiple=True,
    metavar="FAMILY",
    help="As in derive, such as affine. Repeatable. Default: linear, relu, nn and all.",
)
@written_family_options
@click.option("--sup/--margin", default=None, help="Only this kind of surrogate. Default: both.")
@parameter_options
@input_options
@_solve_for_option
@printed_as("text", "markdown", "csv", "json", "latex", counting="cell")
@limit_options
@click.option("--jobs", type=int, metavar="N", help="Cells at a time. Default: one on each core.")
def table(families: tuple[str, ...], labels: tuple[str, ...], **arguments: Any) -> Outcome:
    """Derive each LOSS, by default every named one, on each family.

    --set and --assume apply to the cells that have their parameters. --timeout is for each cell.

    \b
    Example:
      symcalib table hinge rho-margin --family linear --family relu --assume "G > 1 + gamma"
    """
    result = symcalib.table(families=families or None, labels=labels or None, **arguments)
    return result, UNDECIDED if any(cell.status == "undecided" for cell in result.cells) else 0
