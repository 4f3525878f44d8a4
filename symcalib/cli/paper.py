import click

import symcalib
from symcalib.cli.options import format_options, limit_options
from symcalib.cli.output import FAILED, UNDECIDED, chosen_format, emit, finish
from symcalib.cli.progress import progress_bar


@click.command()
@click.argument("name", metavar="[ID]", required=False)
@format_options("text", "json", "latex")
@limit_options
def paper(name: str | None, form: str, standalone: bool, timeout: float, seed: int) -> None:
    """Check the paper's statements afresh, or the one with this ID.

    Exits with 0 if each comes out as recorded, errata included. --timeout is for each statement.

    \b
    Example:
      symcalib paper theorem-16.1
    """
    form = chosen_format(form, standalone)
    with progress_bar("statement"):
        result = symcalib.paper(name, timeout=timeout, seed=seed)
    emit(result, form, standalone)
    surprises = {each.verdict for each in result.statements if not each.as_recorded}
    finish(result, FAILED if surprises - {"unchecked"} else UNDECIDED if surprises else 0)
