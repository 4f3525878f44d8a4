"""The time and memory of each claim in tests/claims/, with both checks, and the share of the replay."""

import statistics
import sys
import time
from operator import eq
from pathlib import Path

import click
from measuring import measure, median, print_machine, print_table

import symcalib
from symcalib.kernel.replay import Kernel
from symcalib.tasks.garbage_collection import collect_seldom

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from known import arguments, known_claims


def status_of(claim):
    return symcalib.derive(claim["loss"], **arguments(claim)).status


def replay_of(claim):
    """The CPU time of the replay within a derivation, its obligations, and those proved in the kernel."""
    replay, spent = Kernel.replay, []

    def timed(*arguments):
        started = time.process_time()
        found = replay(*arguments)
        spent.append(time.process_time() - started)
        return found

    Kernel.replay = timed
    collect_seldom()  # as a worker does
    check = symcalib.derive(claim["loss"], timeout=None, **arguments(claim))._answer.symbolic
    return sum(spent), check.obligations, check.proved - sum(each.is_proof for each in check.outside)


@click.command(help=__doc__)
@click.option("--repeat", default=1, show_default=True, help="Runs of which the median is shown.")
@click.option("--only", default="", help="Only claims whose name has this text.")
@click.option("--written", is_flag=True, help="The claims in written settings, in place of the others.")
def main(repeat, only, written):
    print_machine()
    groups, replays = {}, []

    def row(claim):
        found = median(measure(status_of, claim) for _ in range(repeat))
        groups.setdefault("linear" if claim.get("family", "linear") == "linear" else "others", []).append(
            found
        )
        replays.append(sorted(measure(replay_of, claim).value for _ in range(repeat))[repeat // 2])
        return [claim["name"], found.value, found.cpu, found.wall, round(found.peak), *replays[-1]]

    claims = [claim for claim in known_claims("settings/*" if written else "*") if only in claim["name"]]
    print_table(
        ["claim", "status", "CPU s", "wall s", "MB", "replay s", "obligations", "in the kernel"],
        map(row, claims),
    )
    print_table(
        ["family", "claims", "decided", "median CPU s", "slowest CPU s", "largest MB"],
        (
            [
                name,
                len(group),
                sum(each.value in ("calibrated", "not_calibrated", "conditional") for each in group),
                median(group).cpu,
                max(each.cpu for each in group),
                round(max(each.peak for each in group)),
            ]
            for name, group in groups.items()
        ),
    )
    times, owed, own = zip(*replays, strict=True)
    print_table(
        ["median replay s", "slowest", "within 0.3 s", "obligations", "in the kernel", "claims wholly in it"],
        [
            [
                statistics.median(times),
                max(times),
                sum(x <= 0.3 for x in times),
                sum(owed),
                sum(own),
                sum(map(eq, owed, own)),
            ]
        ],
    )


if __name__ == "__main__":
    main()
