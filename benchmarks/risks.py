"""How the whole `risks` command grows with the number of points, on the linear family.

A quarter of the labels are flipped, and γ is 1/10. Each run reads a CSV file; the first table has a --w.
"""

import math
import sys
from fractions import Fraction
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click
from measuring import measure_command, median, print_machine, print_table

COUNTS = (200, 2_000, 20_000)
STEPS = "Piecewise((2, t <= -1/2), (1 - t, t <= 0), (1/2, t < 1/3), (t/4, True))"
TEN_KINKS = " + ".join(f"min(1/10, max(0, {k}/5 - 1/2 - t))" for k in range(5))
LOSSES = {
    "hinge": ["hinge"],
    "ramp": ["ramp", "--set", "beta=-1/2"],
    "ρ-margin": ["rho-margin", "--set", "rho=3/10"],
    "three jumps, not monotone": [STEPS],
    "ten kinks": [TEN_KINKS],
}


def in_disc(random):
    radius, angle = math.sqrt(random.random()), random.uniform(0, 2 * math.pi)
    return radius * math.cos(angle), radius * math.sin(angle)


def rounded_on_circle(random):
    angle = random.uniform(0, 2 * math.pi)
    return round(math.cos(angle), 7), round(math.sin(angle), 7)


def exactly_on_circle(random):
    u, half = Fraction(random.randint(-1000, 1000), 1000), random.choice([1, -1])
    return half * (1 - u**2) / (1 + u**2), 2 * u / (1 + u**2)


# How a point is drawn, and whether it has a mass.
DATA = {
    "7 digits": (lambda random: [round(x, 7) for x in in_disc(random)], False),
    "floats, with masses": (in_disc, True),
    "circle, 7 digits": (rounded_on_circle, False),
    "grid, with masses": (lambda random: [random.randint(-14, 14) / 20 for _ in range(2)], True),
    "circle, fractions": (exactly_on_circle, False),
}
SERIES = [("hinge", False, "7 digits"), ("hinge", True, "floats, with masses"), ("ramp", False, "7 digits")]
SERIES += [("ρ-margin", True, data) for data in DATA]
SERIES += [("three jumps, not monotone", True, "7 digits"), ("ten kinks", True, "floats, with masses")]

# The sizes that the manual names for other losses and for the affine family.
AFFINE = ["--family", "affine", "--set", "W=1", "--set", "B=1"]
LARGEST = {
    "squared hinge, sup": (["squared-hinge", "--sup"], 200),
    "logistic, sup": (["logistic", "--sup"], 50),
    "hinge, affine": (["hinge", *AFFINE], 60),
}


def write_points(path, data, count):
    random, (draw, has_mass) = Random(count), DATA[data]
    lines = ["x1,x2,label" + ",mass" * has_mass]
    for _ in range(count):
        x1, x2 = draw(random)
        label = 1 if (2 * x1 + x2 > 0) != (random.random() < 0.25) else -1
        lines.append(f"{x1},{x2},{label}" + f",{random.random()}" * has_mass)
    path.write_text("\n".join(lines))


def command(path, timeout, *problem):
    words = [sys.executable, "-m", "symcalib", "risks", *problem, "--set", "gamma=1/10"]
    return [*words, "--points", str(path), "--timeout", str(timeout)]


def cell(run):
    return f"{run.cpu:.1f}" + {0: "", 3: ", undecided"}.get(run.value, ", FAILED")


def largest(path, timeout):
    for name, (problem, count) in LARGEST.items():
        write_points(path, "7 digits", count)
        yield [name, count, cell(measure_command(*command(path, timeout, *problem)))]


def rows(path, repeat, timeout):
    for loss, sup, data in SERIES:
        words = command(path, timeout, *LOSSES[loss], *["--sup"] * sup, "--w", "2,1")
        found = []
        for count in COUNTS:
            write_points(path, data, count)
            found.append(median([measure_command(*words) for _ in range(repeat)]))
        yield [loss + ", sup" * sup, data, *map(cell, found), round(found[-1].peak)]


@click.command(help=__doc__)
@click.option("--repeat", default=3, show_default=True, help="Runs of which the median is shown.")
@click.option("--timeout", default=60.0, show_default=True)
def main(repeat, timeout):
    print_machine()
    headings = ["loss", "points", *(f"CPU s, {count:,}" for count in COUNTS), f"MB, {COUNTS[-1]:,}"]
    with TemporaryDirectory() as folder:
        print_table(headings, rows(Path(folder) / "points.csv", repeat, timeout))
        print_table(["problem", "points", "CPU s"], largest(Path(folder) / "points.csv", timeout))


if __name__ == "__main__":
    main()
