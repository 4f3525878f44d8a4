from collections.abc import Callable
from typing import Any

import click

import symcalib
from symcalib.cli.options import LOSS_COMMAND, format_options, limit_options, loss_argument, problem_options
from symcalib.cli.output import UNDECIDED, chosen_format, emit, finish, showing_activity

_plot_option = click.option("--plot", metavar="FILE", help="Also draw the graph, as .png, .svg or .pdf.")
_force_option = click.option("--force", is_flag=True, help="Let --plot overwrite its file.")


@click.command(context_settings=LOSS_COMMAND)
@loss_argument
@problem_options
@click.option(
    "--keep", multiple=True, metavar="eta|t", help="Leave it symbolic, and take no infimum. Repeatable."
)
@format_options("text", "json", "latex")
@_plot_option
@_force_option
@limit_options
def delta(**arguments: Any) -> None:
    """Derive the calibration function of LOSS.

    It is the infimum over eta and over the norm, unless --set, --norm or --keep says otherwise.

    \b
    Example:
      symcalib delta "max(0, 1 - t)" --norm 1
    """
    _report(symcalib.delta, **arguments)


@click.command(context_settings=LOSS_COMMAND)
@loss_argument
@problem_options
@format_options("text", "json", "latex")
@_plot_option
@_force_option
@limit_options
def psi(**arguments: Any) -> None:
    """Derive the ψ-transform of LOSS, and its bound on the risk.

    \b
    Example:
      symcalib psi "exp(-t)" --family all --target standard
    """
    _report(symcalib.psi, **arguments)


def _report(
    compute: Callable[..., Any], form: str, standalone: bool, plot: str | None, force: bool, **arguments: Any
) -> None:
    from symcalib.report.plots.files import refuse_bad_destination, require_matplotlib

    form = chosen_format(form, standalone)
    if plot is not None:
        require_matplotlib()
        refuse_bad_destination(plot, force)
    with showing_activity():
        result = compute(**arguments)
    if plot is not None and result.status != "undecided":
        result.plot(plot, force)
    emit(result, form, standalone)
    finish(result, 0 if result.status == "exact" else UNDECIDED)
