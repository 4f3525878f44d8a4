"""Random problems, each given to symcalib and to the brute force.

    python tests/differential.py --count 2000 --timeout 4 --out differential.jsonl
    python tests/differential.py --written --count 500 --timeout 10 --out written.jsonl

Problem number n is the same in every run, and a run goes on where the last one stopped. Each line of the
file is one problem's outcome. Those that were not answered and found right also go to a second file, each
with the command that shows it.
"""

import json
import multiprocessing
import os
import signal
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from queue import SimpleQueue

import click
from random_problems.cases import Case
from random_problems.comparison import judge_result
from random_problems.drawing import FIRST_WRITTEN, KINDS, kind_of
from random_problems.outcomes import OUT_OF_TIME, lost_row, numbered_row, prepare_process
from random_problems.written_drawing import WRITTEN_KINDS

import symcalib

ALL_KINDS = (*KINDS, *WRITTEN_KINDS)
OUTCOMES = ("agreed", "wrong", "undecided", "refused", "not judged", "internal error")
FAILED = ("wrong", "internal error")
LISTED = (*FAILED, "not judged", "undecided")
PATIENCE = 30  # times the limit, in wall time: z3 can stall where no signal reaches it


def compare(case: Case, timeout=None):
    """symcalib's result, and what the brute force finds wrong with it or cannot confirm, if anything."""

    def derive(problem):
        return symcalib.derive(**problem.arguments(), timeout=timeout)

    findings = judge_result(case, result := derive(case), derive)
    return result, next(iter(findings.faults + findings.doubts), None)


@click.command(help=__doc__.splitlines()[0])
@click.option("--count", default=2000, show_default=True, help="Run this many problems, from the first.")
@click.option("--written", is_flag=True, help="Run the written settings instead of the built-in ones.")
@click.option("--kind", "kinds", type=click.Choice(ALL_KINDS), multiple=True, help="Only those of this kind.")
@click.option("--out", type=Path, default="differential.jsonl", show_default=True)
@click.option("--timeout", default=4.0, show_default=True, help="CPU seconds for each call of symcalib.")
@click.option("--jobs", default=os.cpu_count(), show_default=True)
@click.option("--retry", is_flag=True, help="Run the problems of the second file again.")
def main(count, written, kinds, out, timeout, jobs, retry):
    lines = out.read_text("utf-8").splitlines() if out.exists() else []
    done = {row["number"]: row for row in (json.loads(line) for line in lines if line.endswith("}"))}
    first = FIRST_WRITTEN if written or set(kinds) & set(WRITTEN_KINDS) else 0
    chosen = [n for n in range(first, first + count) if kind_of(n) in (kinds or ALL_KINDS)]
    waiting = [n for n in chosen if n not in done or (retry and done[n]["outcome"] in LISTED)]
    faults = out.with_suffix(".faults.txt")
    with out.open("a", encoding="utf-8", buffering=1) as file:
        file.write("\n" if lines and not lines[-1].endswith("}") else "")  # a line that a kill cut short
        try:
            for row in _rows(waiting, timeout, jobs):
                done[row["number"]] = row
                file.write(json.dumps(row) + "\n")
                if row["outcome"] in LISTED:
                    click.echo("{number} {outcome} ({kind}): {detail}".format(**row))
        finally:
            faults.write_text(_listing(done.values(), LISTED), "utf-8")
    rows = [done[n] for n in chosen]
    click.echo(f"\n{summary(rows)}\n\n{_listing(rows, FAILED)}")
    click.echo(f"Wrong answers, internal errors, and what is not judged or undecided are in {faults}.")
    raise SystemExit(any(row["outcome"] in FAILED for row in rows))


def _rows(numbers, timeout, jobs):
    """Each job has a process to itself, so that a crash is laid to the problem that caused it."""
    start = partial(ProcessPoolExecutor, 1, multiprocessing.get_context("spawn"), prepare_process)
    idle = SimpleQueue()
    for _ in range(jobs):
        idle.put(start())

    def row(number):
        process = idle.get()
        try:
            pid = process.submit(os.getpid).result()
            return process.submit(numbered_row, number, timeout).result(PATIENCE * timeout)
        except TimeoutError:
            os.kill(pid, signal.SIGKILL)
            process = start()
            return lost_row(number, "not judged", "it did not stop when its time was up")
        except BrokenProcessPool:
            process = start()
            return lost_row(number, "internal error", "the process died")
        finally:
            idle.put(process)

    with ThreadPoolExecutor(jobs) as threads:
        yield from threads.map(row, numbers)


def _listing(rows, outcomes):
    listed = [row for outcome in outcomes for row in rows if row["outcome"] == outcome]
    return "".join("# {number} {outcome}: {detail}\n{command}\n".format(**row) for row in listed)


def summary(rows):
    table = []
    for kind in (*ALL_KINDS, "total"):
        if chosen := [row for row in rows if kind in (row["kind"], "total")]:
            counts = Counter(row["outcome"] for row in chosen)
            line = {"kind": kind, "problems": len(chosen)} | {name: counts[name] for name in OUTCOMES}
            line["undecided"] = f"{counts['undecided']} ({counts['undecided'] / len(chosen):.0%})"
            line["undecided for time"] = sum(row["detail"] == OUT_OF_TIME for row in chosen)
            line["CPU s"] = round(sum(row["cpu"] for row in chosen))
            line["judge's CPU s"] = round(sum(row["judge_cpu"] for row in chosen))
            table.append(line)
    lines = [table[0], ["---"] * len(table[0]), *(line.values() for line in table)] if table else []
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


if __name__ == "__main__":
    main()
