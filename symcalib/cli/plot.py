from typing import Any

import click
from click.core import ParameterSource

from symcalib.cli.options import LOSS_COMMAND, limit_options, not_a_flag, problem_options
from symcalib.cli.output import UNDECIDED, finish
from symcalib.cli.progress import showing_progress
from symcalib.cli.statements import claims_option


@click.command(context_settings=LOSS_COMMAND)
@click.argument("subject", metavar="LOSS", required=False, callback=not_a_flag)
@click.option(
    "--kind", type=click.Choice(["loss", "risk", "region", "graph"]), default="loss", help="Default: loss."
)
@click.option("--output", required=True, metavar="FILE", help="Where to write: .png, .svg or .pdf.")
@click.option("--force", is_flag=True, help="Overwrite the file if it exists.")
@click.option(
    "--axis",
    "axes",
    multiple=True,
    metavar="NAME[=LOW:HIGH]",
    help="An axis of the region, the horizontal one first; or t, for the loss. Repeatable.",
)
@claims_option
@problem_options
@limit_options
def plot(
    subject: str | None, kind: str, output: str, force: bool, claims: tuple[str, ...], **arguments: Any
) -> None:
    """Draw LOSS, its inner risk, its calibrated region, or the graph.

    \b
      loss    φ with its even part
      risk    the inner risk, the bad hypotheses and the witness; --set eta and t to move it
      region  where, in the plane of two parameters, LOSS is calibrated
      graph   what rests on what; takes no LOSS, or the id of a statement or a claim

    For the graph, --timeout is for each claim, and for the picture.
    The commands delta and psi draw their own graphs, with --plot.

    \b
    Example:
      symcalib plot "min(1, max(0, 1 - t/rho))" --assume "rho > 0" --kind region --output region.png
    """
    from symcalib.api.plot import drawn
    from symcalib.report.plots.files import refuse_early, saved
    from symcalib.report.reasons import no_verdict

    context = click.get_current_context()
    if kind == "graph":
        from symcalib.api.graph import built_graph

        limits = {name: arguments.pop(name) for name in ("timeout", "seed")}
        if any(context.get_parameter_source(name) is ParameterSource.COMMANDLINE for name in arguments):
            raise click.UsageError("--kind graph takes only an id, and no flag that states a problem")
        refuse_early(output, force)
        with showing_progress("claim"):
            graph = built_graph(subject, claims, **limits, to_draw=True)
        graph.plot(output, force, timeout=limits["timeout"])
        finish(graph, 0)
    if claims:
        raise click.UsageError("--claims belongs to --kind graph")
    if subject is None:
        raise click.UsageError("Missing argument 'LOSS'.")
    refuse_early(output, force)
    with showing_progress():
        figure, result = drawn(subject, kind, **arguments)
    saved(figure, output, force)
    if result is not None and result.reason:
        click.echo(f"{no_verdict(result.reason).rstrip('.')}. The picture shows what is known.", err=True)
        finish(result, UNDECIDED)
