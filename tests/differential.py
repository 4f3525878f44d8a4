"""Random problems, each given to symcalib and to the brute force.

    python tests/differential.py --count 5000 --out differential.jsonl

Problem number n is the same in every run, and a run goes on where the last one stopped. Each line of the
file is one problem's outcome. Wrong verdicts and undecided inputs also go to a second file, each with the
command that shows it.
"""

import ctypes
import json
import os
import random
import shlex
import signal
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from pathlib import Path

import brute_force as brute
import click
import sympy as sp
from flint import fmpq, fmpq_poly

import symcalib
from symcalib.tasks.garbage_collection import collect_seldom
from symcalib.tasks.worker import RECURSION_LIMIT

# Each parameter is left free in turn. Besides the setting's own, φ may become φ((t − β)/ρ) + c·max(0, −t).
VALUES = {
    "gamma": [Fraction(k, 8) for k in range(1, 8)],
    "G": [Fraction(k, 8) for k in range(20)],
    "B": [Fraction(k, 8) for k in range(20)],
    "W": [Fraction(k, 4) for k in range(1, 10)],
    "Lambda": [Fraction(k, 4) for k in range(1, 10)],
    "beta": [Fraction(k, 8) for k in range(-8, 9)],
    "rho": [Fraction(k, 4) for k in range(1, 10)],
    "c": [Fraction(k, 4) for k in range(9)],
}
# The families with a bias cost two or three times as much as the others.
SHARES = {"linear": 5, "nn": 4, "all": 4, "relu": 3, "a*s + b": 2, "glm": 2}
RANGES = {"B": "B >= 0", "W": "W > 0", "rho": "rho > 0", "c": "c >= 0"}
GRID = list(
    product([Fraction(k, 16) for k in range(16, -1, -1)], ["1/2", 0, 1, "1/4", "3/4", "0.49", "0.51"])
)


@dataclass(frozen=True)
class Case:
    loss: brute.Piecewise
    setting: brute.Setting
    free: tuple[str, ...] = ()

    def arguments(self):
        variable = "(t - beta)" if "beta" in self.free else "t"
        text = self.loss.text(f"({variable}/rho)" if "rho" in self.free else variable)
        stated = self.setting.arguments()
        return stated | {
            "loss": text + " + c*Max(0, -t)" * ("c" in self.free),
            "values": {name: number for name, number in stated["values"].items() if name not in self.free},
            "assume": [RANGES[name] for name in self.free if name in RANGES],
        }

    def command(self):
        stated = self.arguments()
        words = ["symcalib", "derive", stated["loss"], *["--sup"] * stated["sup"]]
        flags = [(name, stated[name]) for name in ("family", "link", "norm") if name in stated]
        flags += [(name, text) for name in ("weight", "assume") for text in stated.get(name, [])]
        flags += [("set", f"{name}={number}") for name, number in stated["values"].items()]
        return shlex.join(words + [word for name, text in flags for word in (f"--{name}", text)])

    def at(self, point):
        """The problem at values of the free parameters."""
        neutral = {"beta": Fraction(0), "rho": Fraction(1), "c": Fraction(0)}
        beta, rho, c = (fmpq(*point.get(name, x).as_integer_ratio()) for name, x in neutral.items())
        knots = sorted({beta + rho * knot for knot in self.loss.knots} | ({fmpq(0)} if c else set()))
        inner = fmpq_poly([-beta / rho, 1 / rho])

        def piece(u):
            return self.loss.piece_at(inner(u))(inner) + fmpq_poly([0, -c if u < 0 else 0])

        inside = [(a + b) / 2 for a, b in zip([knots[0] - 1, *knots], [*knots, knots[-1] + 1], strict=True)]
        loss = brute.Piecewise(knots, [piece(u).coeffs() for u in inside], [piece(u)(u) for u in knots])
        return Case(loss, replace(self.setting, **{x: v for x, v in point.items() if x not in neutral}))


def numbered_case(number):
    rng = random.Random(number)
    (family,) = rng.choices(list(SHARES), SHARES.values())
    sup, monotone, jumps = rng.random() < 0.5, rng.random() < 0.6, rng.random() < 0.4
    # The brute force has no quadratic pieces on all functions, or under a supremum where the loss rises.
    if rng.random() < 0.3 and family != "all" and (monotone or not sup):
        loss, setting = brute.random_quadratic_problem(rng, family, sup, monotone, jumps)
    else:
        loss, setting = brute.random_problem(rng, family, sup, monotone, jumps, fixed_norm=rng.random() < 0.1)
    names = [*setting.arguments()["values"], "beta", "rho", "c"]
    free = rng.sample(names, rng.choice([0] * 16 + [1, 1, 1, 2]))
    # A constant loss has no scale to assume anything of.
    is_constant = not sp.sympify(loss.text("t")).free_symbols
    return Case(loss, setting, tuple(name for name in free if not (is_constant and name == "rho")))


def compare(case, timeout=None):
    """symcalib's result, and what the brute force finds wrong with it, if anything."""
    result = symcalib.derive(**case.arguments(), timeout=timeout)
    if result.status == "undecided":
        return result, None
    faults = [_witness_fault(case, result)]
    for point in _points(case, result.condition):
        claimed = bool(result.condition.xreplace({sp.Symbol(x): sp.Rational(v) for x, v in point.items()}))
        fault = _verdict_fault(case.at(point), claimed, timeout) if point or claimed else None
        faults.append(fault and fault + "".join(f", {name} = {number}" for name, number in point.items()))
    if not case.free and result.status == "not_calibrated" and case.loss.degree < 2:
        faults.append(_verdict_fault(case, False, timeout))
    return result, next(filter(None, faults), None)


def _points(case, condition):
    """Values of the free parameters at random, and on and beside the rational edges of the condition."""
    rng = random.Random(0)
    points = [{name: rng.choice(VALUES[name]) for name in case.free} for _ in range(4)]
    for atom, start, name in product(sorted(condition.atoms(sp.Rel), key=str), points[:1], case.free):
        others = {sp.Symbol(x): sp.Rational(v) for x, v in start.items() if x != name}
        side = sp.together((atom.lhs - atom.rhs).xreplace(others)).as_numer_denom()[0]
        if side.free_symbols and side.is_polynomial():
            edges = [Fraction(str(root)) for root in side.as_poly().ground_roots() if root.is_Rational]
            near = [edge + Fraction(k, 1000) for edge in edges for k in (-1, 0, 1)]
            points += [start | {name: x} for x in near if VALUES[name][0] <= x <= VALUES[name][-1]]
    return [point for i, point in enumerate(points) if point not in points[:i]]


def _verdict_fault(case, calibrated, timeout):
    if case.loss.degree < 2:
        failure = brute.find_failure(case.loss, case.setting)
    else:
        failure = next((place for place in GRID if brute.fails_at(case.loss, case.setting, *place)), None)
    if failure:
        return "called calibrated, but fails at t = {}, η = {}".format(*failure) if calibrated else None
    if calibrated:
        return None
    if case.loss.degree < 2:
        return "called not calibrated, but no norm and η fail"
    # The brute force cannot search all norms of a quadratic loss, but can confirm a failure.
    fixed = symcalib.derive(**case.arguments(), timeout=timeout)
    return "calibrated only once it is fixed" if fixed.status == "calibrated" else _witness_fault(case, fixed)


def _witness_fault(case, result):
    found = result.witness
    if found is None:
        return "there is no witness" if result.status in ("not_calibrated", "conditional") else None
    # A constant loss has no shift or scale.
    point = {name: found.parameters.get(sp.Symbol(name), sp.S.One) for name in case.free}
    # The brute force has only rationals.
    if not all(number.is_Rational for number in (found.t, found.eta, *point.values())):
        return None
    fixed = case.at({name: Fraction(str(number)) for name, number in point.items()})
    triple = [x if x.is_Rational else None for x in (found.lower, found.value, found.upper)]
    return brute.witness_fault(fixed.loss, fixed.setting, found.t, found.eta, *triple)


class OutOfTime(BaseException):
    pass


def _stop(*_):
    raise OutOfTime


def _prepare():
    """Problems share a process, for speed, and are stopped by CPU time, which other jobs do not use up."""
    signal.signal(signal.SIGPROF, _stop)
    sys.setrecursionlimit(RECURSION_LIMIT)
    sys.unraisablehook = lambda _: None  # the stop may fall in a destructor, and is then sent again
    collect_seldom()


def _outcome(number, timeout):
    case, started = numbered_case(number), sum(os.times()[:4])
    try:
        try:
            signal.setitimer(signal.ITIMER_PROF, timeout, 0.2)
            result, fault = compare(case)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        outcome, detail = ("wrong", fault) if fault else (result.status, result.reason)
    except symcalib.InputError as error:
        outcome, detail = "wrong", f"refused: {error}"
    except (OutOfTime, ctypes.ArgumentError):  # z3's wrappers turn the one into the other
        outcome, detail = "undecided", "out of time"
    except Exception as error:
        outcome, detail = "undecided", f"a fault: {error!r}"
    return {
        "number": number,
        "outcome": outcome,
        "detail": detail,
        "kind": f"{case.setting.family}, {'sup' if case.setting.sup else 'margin'}",
        "cpu": round(sum(os.times()[:4]) - started, 2),
        "command": case.command(),
    }


@click.command(help=__doc__.splitlines()[0])
@click.option("--count", default=5000, show_default=True, help="Run the problems numbered below this.")
@click.option("--out", type=Path, default="differential.jsonl", show_default=True)
@click.option("--timeout", default=10.0, show_default=True, help="CPU seconds for each problem.")
@click.option("--jobs", default=os.cpu_count(), show_default=True)
@click.option("--retry", is_flag=True, help="Run the wrong and undecided problems again.")
def main(count, out, timeout, jobs, retry):
    lines = out.read_text("utf-8").splitlines() if out.exists() else []
    done = {row["number"]: row for row in (json.loads(line) for line in lines if line.endswith("}"))}
    faulty = ("wrong", "undecided")
    waiting = [n for n in range(count) if n not in done or (retry and done[n]["outcome"] in faulty)]
    faults = out.with_suffix(".faults.txt")
    with (
        ProcessPoolExecutor(jobs, initializer=_prepare) as pool,
        out.open("a", encoding="utf-8", buffering=1) as file,
    ):
        file.write("\n" * bool(lines and not lines[-1].endswith("}")))  # a line that a kill cut short
        try:
            for row in pool.map(partial(_outcome, timeout=timeout), waiting):
                done[row["number"]] = row
                file.write(json.dumps(row) + "\n")
                if row["outcome"] in faulty:
                    click.echo("{number} {outcome} ({kind}): {detail}".format(**row))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            listed = [row for outcome in faulty for row in done.values() if row["outcome"] == outcome]
            entries = ["# {number} {outcome}: {detail}\n{command}\n".format(**row) for row in listed]
            faults.write_text("".join(entries), "utf-8")
    _summarise(list(done.values()))
    click.echo(f"\nWrong and undecided inputs are in {faults}.")
    raise SystemExit(any(row["outcome"] == "wrong" for row in done.values()))


def _summarise(rows):
    outcomes = ("calibrated", "not_calibrated", "conditional", "undecided", "wrong")
    click.echo(f"\n| problems | count | {' | '.join(outcomes)} | CPU s |\n{'| --- ' * 8}|")
    for kind in [*sorted({row["kind"] for row in rows}), "total"]:
        chosen = [row for row in rows if kind in (row["kind"], "total")]
        counts = Counter(row["outcome"] for row in chosen)
        cells = [kind, len(chosen), *(counts[x] for x in outcomes), round(sum(row["cpu"] for row in chosen))]
        click.echo(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
