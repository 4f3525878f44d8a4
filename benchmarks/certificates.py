"""The share of the known claims that Coq certifies, and how long that takes."""

import os
import statistics
import subprocess
import sys
import time
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from measuring import measure, print_machine, print_table

import symcalib
from symcalib.tasks.coq_library import compile_library
from symcalib.tasks.coq_process import scratch_coqc

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from known import arguments, known_claims

FILES = ("algebraic", "analytic")


def outcome_of(claim):
    with TemporaryDirectory() as folder:
        result = symcalib.certify(claim["loss"], output=folder, **arguments(claim))
    return "certified" if result.certified else result.reason


def library_seconds():
    started = time.perf_counter()
    with scratch_coqc() as coqc:
        compile_library(coqc, inf)
    return time.perf_counter() - started


def totals(file, runs):
    times = [each.wall for each in runs if each.value == "certified"]
    spread = [statistics.median(times), max(times)] if times else ["", ""]
    return [f"{file}.toml", len(runs), len(times), f"{len(times) / len(runs):.0%}", *spread]


@click.command(help=__doc__)
@click.option("--only", default="", help="Only claims whose name has this text.")
def main(only):
    print_machine()
    runs = {}

    def row(file, claim):
        found = measure(outcome_of, claim, imports=("symcalib.api.certify",))
        runs.setdefault(file, []).append(found)
        return [claim["name"], str(found.value).replace("|", r"\|"), found.wall]

    with TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        version = subprocess.check_output(["coqc", "--print-version"], text=True).split()[0]
        print(f"Coq {version} compiled the library in {library_seconds():.0f} s.\n")
        claims = [(file, claim) for file in FILES for claim in known_claims(file) if only in claim["name"]]
        print_table(["claim", "outcome", "wall s"], (row(*each) for each in claims))
    print_table(
        ["file", "claims", "certified", "share", "median wall s, if certified", "slowest"],
        (totals(*each) for each in runs.items()),
    )


if __name__ == "__main__":
    main()
