"""Whole commands beside importing SymPy, a table with and without fork, and refusals of oversized input."""

import os
import sys
from pathlib import Path

import click
from measuring import measure, measure_command, median, print_machine, print_table

import symcalib

SYMCALIB = (sys.executable, "-m", "symcalib")
RHO_MARGIN = (*SYMCALIB, "derive", "min(1, max(0, 1 - t/rho))", "--assume", "rho > 0")
COMMANDS = {
    '`python -c "import sympy"`': (sys.executable, "-c", "import sympy"),
    "`symcalib --help`": (*SYMCALIB, "--help"),
    "`derive`, ρ-margin, linear": RHO_MARGIN,
    "`derive`, ρ-margin, relu": (*RHO_MARGIN, "--family", "relu", "--assume", "G > 0"),
    "`derive`, `9**9**9**9`": (*SYMCALIB, "derive", "9**9**9**9"),
    "`derive`, `1e999999999`": (*SYMCALIB, "derive", "1e999999999"),
    "`derive`, 20,000 brackets": (*SYMCALIB, "derive", "(" * 20_000 + "t" + ")" * 20_000),
}


@click.command(help=__doc__)
@click.option("--repeat", default=7, show_default=True, help="Runs of which the median is shown.")
def main(repeat):
    print_machine()
    # An installed package has its bytecode, as SymPy does; a first run writes that of a clone.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    measure_command(*RHO_MARGIN)
    # In rounds, so that a busy moment does not fall on one command alone.
    rounds = [[measure_command(*words) for words in COMMANDS.values()] for _ in range(repeat)]
    found = [median(runs) for runs in zip(*rounds, strict=True)]
    print_table(
        ["command", "exit status", "CPU s", "wall s", "MB", "× the import"],
        (
            [name, each.value, each.cpu, each.wall, round(each.peak), each.cpu / found[0].cpu]
            for name, each in zip(COMMANDS, found, strict=True)
        ),
    )
    forked, kept = (
        median(measure(a_table, warm_up=warm_up) for _ in range(3)) for warm_up in (None, only_a_thread)
    )
    print_table(
        ["a table of 48 cells", "CPU s", "wall s", "× with fork"],
        (
            [name, each.cpu, each.wall, each.wall / forked.wall]
            for name, each in (("with fork", forked), ("without, the workers' start included", kept))
        ),
    )
    # Only now, since a command's peak memory starts from the size of the process that launches it.
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    from test_reading_refusals import TOO_LARGE

    times = {kind: measure(refuses, text) for kind, text in TOO_LARGE.items()}
    slowest = max(times, key=lambda kind: times[kind].cpu)
    refused = sum(each.value is True for each in times.values())
    print(
        f"{refused} of {len(times)} oversized inputs refused; slowest: {slowest}, {times[slowest].cpu:.2f} s."
    )


def a_table():
    losses = ["hinge", "ramp", "rho-margin", "sigmoid", "logistic", "exponential", "squared-hinge", "savage"]
    symcalib.table(losses, ["linear", "nn", "all"])


def only_a_thread():
    """Nothing is asked beforehand."""


def refuses(text):
    try:
        symcalib.derive(text)
    except symcalib.InputError:
        return True
    return False


if __name__ == "__main__":
    main()
