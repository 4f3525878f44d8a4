"""Where the time of an answer goes: in a warm process, and in a whole command."""

import statistics
import time
from collections import Counter
from functools import partial
from importlib import import_module

import click
from measuring import measure, print_machine, print_table

STAGES = {
    "running the symbolic check": "replay",
    "running the random check": "random check",
    "comparing with the paper's theorems": "the paper's theorems",
    "looking for a proof by cases": "proof by cases",
}
SEARCH, READING = "search and witness", "reading and writing"
WARM = (1, 2, 6, 7, 9)  # the compared problems on which z3 wins, or nearly


def timed(call):
    """CPU seconds by stage, of a call that runs in this process."""
    from symcalib.api.running import watcher

    spent, last = Counter(), [READING, time.process_time()]

    def enter(activity):
        spent[last[0]] += time.process_time() - last[1]
        last[:] = READING if activity == "done" else STAGES.get(activity, SEARCH), time.process_time()

    watcher.set(enter)
    call()
    enter("done")
    return spent


def warm(index):
    from problems import compared, condition_of
    from solvers import another_loss

    from symcalib.tasks.garbage_collection import tidy_up
    from symcalib.tasks.worker import prepare

    problem, at_first = compared()[index], prepare()
    condition_of(another_loss(problem), None)
    tidy_up(at_first)
    return timed(partial(condition_of, problem.as_text(), None))


def cold(family):
    from symcalib.tasks.garbage_collection import collect_seldom, keep_freed_memory

    collect_seldom()
    keep_freed_memory()
    loading = Counter()
    for name, module in (("loading SymPy", "sympy"), ("loading the rest", "symcalib.api.derive")):
        started = time.process_time()
        loaded = import_module(module)
        loading[name] = time.process_time() - started
    collect_seldom()
    assume = ["rho > 0", "G > 0"] if family == "relu" else ["rho > 0"]
    derive = partial(loaded.derive, "min(1, max(0, 1 - t/rho))", family, assume=assume, timeout=None)
    return loading + timed(lambda: str(derive()))


@click.command(help=__doc__)
@click.option("--repeat", default=5, show_default=True, help="Runs of which the median is shown.")
def main(repeat):
    from problems import compared

    def medians(function, argument, columns):
        runs = [measure(function, argument, imports=()).value for _ in range(repeat)]
        return [float(statistics.median(run[name] for run in runs)) for name in columns]

    print_machine()
    *stages, proof = SEARCH, *STAGES.values()
    names = [f"{x.name}, {x.family}, {'fixed' if x.values else 'symbolic'}" for x in compared()]
    print_table(["problem", *stages], ([names[i], *medians(warm, i, stages)] for i in WARM))
    stages = ["loading SymPy", "loading the rest", *stages, proof, READING]
    print_table(["family", *stages], ([x, *medians(cold, x, stages)] for x in ("linear", "relu")))


if __name__ == "__main__":
    main()
