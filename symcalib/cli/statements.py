"""The commands about statements: the paper's, and a user's own claims."""

from typing import Any

import click

import symcalib
from symcalib.cli.options import (
    limit_options,
    loss_command,
    parameter_options,
    problem_options,
    sup_option,
)
from symcalib.cli.output import FAILED, UNDECIDED, Outcome, printed_as

claims_option = click.option(
    "--claims",
    multiple=True,
    metavar="FILE",
    help="Check these claims, and add them to the graph. Repeatable.",
)


@click.command()
@click.argument("name", metavar="[ID]", required=False)
@printed_as("text", "json", "latex", counting="statement")
@limit_options
def paper(name: str | None, timeout: float, seed: int) -> Outcome:
    """Check the paper's statements afresh, or the one with this ID.

    Exits with 0 if each comes out as recorded, errata included. --timeout is for each statement.

    \b
    Example:
      symcalib paper theorem-16.1
    """
    result = symcalib.paper(name, timeout=timeout, seed=seed)
    surprises = {each.verdict for each in result.statements if not each.as_recorded}
    return result, FAILED if surprises - {"unchecked"} else UNDECIDED if surprises else 0


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@printed_as("text", "json", "latex", counting="claim")
@limit_options
def check(files: tuple[str, ...], timeout: float, seed: int) -> Outcome:
    """Prove or refute the claims in each FILE. --timeout is for each claim.

    --format latex writes a section of a paper, with a proposition and its proof for each proved claim.

    \b
    A file is TOML, with tables such as:
      [[claim]]
      id = "prop:margin"
      uses = ["theorem-13"]
      loss = "min(1, max(0, 1 - t/rho))"
      assume = ["rho > 0"]
      condition = "rho > gamma"

    \b
    Example:
      symcalib check claims.toml
    """
    result = symcalib.check(*files, timeout=timeout, seed=seed)
    verdicts = {each.holds for each in result.claims + result.bounds}
    return result, FAILED if False in verdicts else 0 if verdicts == {True} else UNDECIDED


@loss_command
@problem_options
@printed_as("text", "json")
@limit_options
def applies(**arguments: Any) -> Outcome:
    """Find which of the paper's theorems apply to LOSS, and what stops the others.

    \b
    Example:
      symcalib applies ramp --family relu --set beta=1
    """
    result = symcalib.applies(**arguments)
    undecided = result.reason or any(each.applies is None for each in result.theorems.values())
    return result, UNDECIDED if undecided else 0


@loss_command
@click.option(
    "--point",
    "points",
    multiple=True,
    metavar="X1,X2,Y[,MASS]",
    help="A labelled point of the unit disc. Repeatable.",
)
@click.option(
    "--points",
    "files",
    multiple=True,
    metavar="FILE",
    help="A CSV file of x1, x2, label and perhaps mass, with or without a header.",
)
@click.option("--family", default="linear", metavar="FAMILY", help="linear (default) or affine.")
@click.option(
    "--w",
    metavar="W1,W2[,BIAS]",
    help="Also compute the risks of this hypothesis: scaled to norm 1 if linear, with a bias if affine.",
)
@sup_option
@parameter_options
@printed_as("text", "json")
@limit_options
def risks(points: tuple[str, ...], files: tuple[str, ...], **arguments: Any) -> Outcome:
    """Decide whether LOSS is consistent on a finite distribution.

    The points lie in the plane, and the hypotheses are linear or affine. The affine family needs --set for
    W and B.

    \b
    Example:
      symcalib risks rho-margin --sup --set rho=1/2 --set gamma=1/2 --point 1,0,+1 --point 0,1,+1
      symcalib risks hinge --set gamma=0.1 --points data.csv
    """
    if bool(points) + len(files) != 1:
        raise click.UsageError("give either one --points FILE, or a --point for each point")
    result = symcalib.risks(points=points or files[0], **arguments)
    return result, UNDECIDED if result.consistent is None or result.reason else 0


@click.command()
@click.argument("name", metavar="[ID]", required=False)
@claims_option
@printed_as("text", "json", "dot", "mermaid", counting="claim")
@limit_options
def graph(name: str | None, claims: tuple[str, ...], timeout: float, seed: int) -> Outcome:
    """Show what rests on what, or only what concerns the statement, rule or claim ID.

    --timeout is for each claim.

    \b
    Example:
      symcalib graph lemma-24.3
    """
    return symcalib.graph(name, claims=claims, timeout=timeout, seed=seed), 0
