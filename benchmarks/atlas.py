"""The atlas of each LOSS (by default every named one) in Markdown, with the share of cells decided.

\b
  python benchmarks/atlas.py --cells atlas.csv > docs/atlas.md
"""

import click
import sympy as sp
from measuring import print_machine, print_table
from tqdm import tqdm

import symcalib
from symcalib.api.running import counter

LARGE_BIAS = "G > 1 + gamma"

OPENING = """# Atlas

The [named losses](losses.md) on the families `linear`, `relu`, `nn` and `all`, with γ and every parameter
left symbolic. `python benchmarks/atlas.py` writes this page. Its tables are the output of:

```text
{command}
```
"""

SHARES = """## How much is decided

A loss counts as convex if `symcalib show` proves it convex for all its parameters. A refused cell is one
whose inner risk is unbounded below, and counts as decided. Each cell had {timeout:g} s.
"""


@click.command(help=__doc__)
@click.argument("losses", nargs=-1, metavar="[LOSS]...")
@click.option("--timeout", default=60.0, show_default=True, help="Seconds for each cell.")
@click.option("--jobs", type=int, help="Cells at a time. Default: one on each core.")
@click.option("--cells", type=click.File("x", "utf-8", lazy=False), help="A new file for the cells as CSV.")
def main(losses, timeout, jobs, cells):
    tqdm.monitor_interval = 0  # with its thread running, a worker could not be a fork
    names = losses or list(symcalib.losses)
    with tqdm(total=8 * len(names), unit="cell") as bar:
        counter.set(lambda done, _: bar.update(done - bar.n))
        table = symcalib.table(names, assume=LARGE_BIAS, timeout=timeout, jobs=jobs)
    if cells:
        print(table.csv(), file=cells, flush=True)
    convex = {name for name in names if symcalib.show(name).properties["convex"] is sp.true}
    words = ["symcalib table", *losses, f'--assume "{LARGE_BIAS}" --timeout {timeout:g} --format markdown']
    print(OPENING.format(command=" ".join(words)))
    print(table.markdown(), end="\n\n")
    print(SHARES.format(timeout=timeout))
    print_table(["family", "losses", "cells", "decided", "share", "undecided"], shares(table.cells, convex))
    print(f"Convex: {', '.join(name for name in names if name in convex) or 'none'}.\n")
    print_machine()


def shares(cells, convex):
    groups = {}
    for cell in sorted(cells, key=lambda cell: cell.loss not in convex):
        groups.setdefault((cell.family, "convex" if cell.loss in convex else "others"), []).append(cell)
    for (family, kind), group in groups.items():
        rest = [cell.loss + " (sup)" * cell.sup for cell in group if cell.status == "undecided"]
        decided = len(group) - len(rest)
        yield [family, kind, len(group), decided, f"{100 * decided // len(group)}%", ", ".join(rest)]


if __name__ == "__main__":
    main()
