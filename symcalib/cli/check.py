import click

import symcalib
from symcalib.cli.options import format_options, limit_options
from symcalib.cli.output import FAILED, UNDECIDED, emit, finish
from symcalib.cli.progress import progress_bar


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@format_options("text", "json")
@limit_options
def check(files: tuple[str, ...], form: str, timeout: float, seed: int) -> None:
    """Prove or refute the claims in each FILE. --timeout is for each claim.

    \b
    A file is TOML, with tables such as:
      [[claim]]
      name = "Corollary 3"
      loss = "min(1, max(0, 1 - t/rho))"
      assume = ["rho > 0"]
      condition = "rho > gamma"

    \b
    Example:
      symcalib check claims.toml
    """
    with progress_bar("claim"):
        result = symcalib.check(*files, timeout=timeout, seed=seed)
    emit(result, form)
    verdicts = {each.holds for each in result.claims + result.bounds}
    finish(result, FAILED if False in verdicts else 0 if verdicts == {True} else UNDECIDED)
