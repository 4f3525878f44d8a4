"""How time and memory grow with the number of pieces: at fixed parameters, and with γ free."""

from dataclasses import replace

import click
from measuring import measure, median, print_machine, print_table
from problems import condition_of, in_pieces

import symcalib

# The family, whether the loss is supremum-based, and whether it is calibrated. If not, it has a witness.
SERIES = [("linear", False, True), ("linear", False, False), ("linear", True, True), ("nn", False, True)]
SERIES += [("relu", False, True), ("relu", True, True), ("relu", True, False)]
COUNTS = (10, 100, 1_000)


def printed(arguments, timeout):
    """As the command does it, with the search for a proof by cases."""
    result = symcalib.derive(**arguments, timeout=timeout)
    str(result)
    return result.condition


def series():
    for family, sup, calibrated in SERIES:
        yield family + ", sup" * sup, condition_of, {n: in_pieces(n, family, sup, calibrated) for n in COUNTS}
    yield "linear, printed", printed, {n: in_pieces(n) for n in COUNTS}
    # The answer is the same for every γ. The time is quadratic, which rules out a thousand pieces.
    yield "linear, γ free", condition_of, {n: replace(in_pieces(n), values={}) for n in COUNTS[:2]}


def rows(repeat, timeout):
    for name, ask, problems in series():
        last = None
        for pieces, problem in problems.items():
            found = measure(ask, problem.as_text(), timeout)
            if found.value == problem.answer:
                again = (measure(ask, problem.as_text(), timeout) for _ in range(repeat - 1))
                found = median([found, *again])
            outcome = {problem.answer: "right", None: "undecided"}.get(found.value, f"WRONG: {found.value}")
            growth = (
                [f"{found.cpu / last.cpu:.1f}", f"{found.peak / last.peak:.1f}"]
                if last and outcome == "right"
                else ["", ""]
            )
            setting = [name, "yes" if problem.answer else "no"]
            yield [*setting, pieces, outcome, found.cpu, found.wall, round(found.peak), *growth]
            last = found if outcome == "right" else None


@click.command(help=__doc__)
@click.option("--repeat", default=3, show_default=True, help="Runs of which the median is shown.")
@click.option("--timeout", default=60.0, show_default=True)
def main(repeat, timeout):
    print_machine()
    headings = ["family", "calibrated", "pieces", "answer", "CPU s", "wall s", "MB", "× time", "× memory"]
    print_table(headings, rows(repeat, timeout))


if __name__ == "__main__":
    main()
