"""The share of the known claims, or of problems in written settings, that Coq certifies, and the time."""

import os
import statistics
import subprocess
import sys
import time
import tomllib
from math import inf
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click
import sympy as sp
from measuring import measure, print_machine, print_table

import symcalib
from symcalib.tasks.coq_library import compile_library
from symcalib.tasks.coq_process import scratch_coqc
from symcalib.terms import all_of, sorted_symbols, substitute

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from known import arguments, known_claims

FILES = ("algebraic", "analytic")
WRITTEN = tomllib.loads(Path(__file__).with_name("written_settings.toml").read_text("utf-8"))
GRID = [sp.Rational(k, 12) for k in (*range(13), 15, 18, 24, 36)]
DRAWS = 3_000  # enough to meet an equation between two parameters


def outcome_of(claim):
    with TemporaryDirectory() as folder:
        result = symcalib.certify(claim["loss"], output=folder, **arguments(claim))
    return "certified" if result.certified else result.reason


def at_fixed_values(claim):
    """One point of the grid inside its condition and one outside, where there are such."""
    result = symcalib.derive(claim["loss"], **arguments(claim))
    if result.condition is None:
        return
    assumed, draws, found = all_of(*result.assumptions), Random(0), {}
    for _ in range(DRAWS):
        point = {x: draws.choice(GRID) for x in sorted_symbols(assumed, result.condition)}
        if substitute(assumed, point) is sp.true:
            found.setdefault("inside" if substitute(result.condition, point) is sp.true else "outside", point)
    for side, point in sorted(found.items()):
        values = claim.get("set", {}) | {str(x): str(value) for x, value in point.items()}
        yield claim | {"name": f"{claim['name']}, {side}", "set": values}


def chosen(is_written, only):
    groups = {f"{file}.toml": known_claims(file) for file in FILES}
    if is_written:
        linear = [x for x in known_claims("settings/written") if "family" not in x and "exp" not in x["loss"]]
        groups = {"known": linear, **WRITTEN}
    for group, claims in groups.items():
        for claim in (each for each in claims if only in each["name"]):
            yield group, claim
            if group == "known":
                yield from (("known, at fixed values", each) for each in at_fixed_values(claim))


def library_seconds():
    started = time.perf_counter()
    with scratch_coqc() as coqc:
        compile_library(coqc, inf)
    return time.perf_counter() - started


def totals(file, runs):
    times = [each.wall for each in runs if each.value == "certified"]
    spread = [statistics.median(times), max(times)] if times else ["", ""]
    return [file, len(runs), len(times), f"{len(times) / len(runs):.0%}", *spread]


@click.command(help=__doc__)
@click.option("--only", default="", help="Only claims whose name has this text.")
@click.option(
    "--written", is_flag=True, help="Polynomial problems in written settings, in place of the others."
)
def main(only, written):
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
        print_table(["claim", "outcome", "wall s"], (row(*each) for each in chosen(written, only)))
    print_table(
        ["problems", "claims", "certified", "share", "median wall s, if certified", "slowest"],
        (totals(*each) for each in runs.items()),
    )


if __name__ == "__main__":
    main()
