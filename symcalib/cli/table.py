import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

import symcalib
from symcalib.cli.options import (
    LOSS_COMMAND,
    format_options,
    input_options,
    limit_options,
    not_a_flag,
    parameter_options,
    written_family_options,
)
from symcalib.cli.output import UNDECIDED, chosen_format, emit, finish


def _losses(ctx: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> list[Any] | None:
    return [not_a_flag(ctx, parameter, text) for text in texts] or None


@click.command(context_settings=LOSS_COMMAND)
@click.argument("losses", nargs=-1, metavar="[LOSS]...", callback=_losses)
@click.option(
    "--family",
    "families",
    multiple=True,
    metavar="FAMILY",
    help="Repeatable. Default: linear, relu, nn and all.",
)
@written_family_options
@click.option("--sup/--margin", default=None, help="Only this kind of surrogate. Default: both.")
@parameter_options
@input_options
@format_options("text", "markdown", "csv", "json", "latex")
@limit_options
@click.option("--jobs", type=int, metavar="N", help="Cells at a time. Default: one on each core.")
def table(form: str, standalone: bool, families: tuple[str, ...], **arguments: Any) -> None:
    """Derive each LOSS, by default every named one, on each family.

    --set and --assume apply to the cells that have their parameters. --timeout is for each cell.

    \b
    Example:
      symcalib table hinge rho-margin --family linear --family relu --assume "G > 1 + gamma"
    """
    form = chosen_format(form, standalone)
    with _progress_bar():
        result = symcalib.table(families=families or None, **arguments)
    if form in ("markdown", "csv"):
        click.echo(getattr(result, form)())
    else:
        emit(result, form, standalone)
    finish(result, UNDECIDED if any(cell.status == "undecided" for cell in result.cells) else 0)


@contextmanager
def _progress_bar() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from tqdm import tqdm

    from symcalib.api.table import counter

    tqdm.monitor_interval = 0  # with its thread running, a worker could not be a fork
    with tqdm(unit="cell", leave=False, miniters=1) as bar:

        def tick(done: int, total: int) -> None:
            bar.total, bar.n = total, done
            bar.refresh()

        token = counter.set(tick)
        try:
            yield
        finally:
            counter.reset(token)
