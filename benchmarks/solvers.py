"""symcalib beside z3 and cvc5 given Definition 2, and beside SymPy alone."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click
from measuring import measure, print_machine, print_table
from problems import compared, condition_of
from rivals import ask_cvc5, ask_sympy, ask_z3, definition_script

TOOLS = ("symcalib", "z3", "cvc5", "SymPy")
_SMALL_SCRIPT = "(set-logic NRA)(assert (forall ((x Real)) (< (* x x) 2)))(check-sat)(reset)"


def another_loss(problem):
    """On the same family, as a user would have asked a moment ago."""
    own, text = problem.loss.free_symbols, problem.as_text()
    values = {name: value for name, value in problem.values.items() if name not in own}
    assume = [each for each in problem.assume if own.isdisjoint(each.free_symbols)]
    return text | {"loss": "min(2, max(0, 1 - 3*t))", "values": values, "assume": assume}


def attempt(tool, problem, timeout):
    """How it ended, and its measurement if there was anything to try."""
    if tool == "symcalib":
        warm_up = partial(condition_of, another_loss(problem), 60)
        found = measure(condition_of, problem.as_text(), timeout, warm_up=warm_up)
        if found.value is None and found.wall >= timeout:
            return "out of time", found
    elif tool != "SymPy":
        ask = {"z3": ask_z3, "cvc5": ask_cvc5}[tool]
        warm_up = partial(ask, _SMALL_SCRIPT)
        found = measure(ask, definition_script(problem), timeout=timeout, imports=[tool], warm_up=warm_up)
    elif problem.family == "linear" and not problem.sup:
        found = measure(ask_sympy, problem, timeout=timeout, imports=["sympy"])
    else:
        return "no method", None
    if isinstance(found.value, Exception):
        return "out of time" if isinstance(found.value, TimeoutError) else "error", found
    if found.value is None or isinstance(found.value, str):
        return {"unsat": "decided", "sat": "wrong"}.get(found.value, "gave up"), found
    return "decided" if found.value.simplify() == problem.answer.simplify() else "wrong", found


@click.command(help=__doc__)
@click.option("--timeout", default=40.0, show_default=True, help="Seconds for each tool on each problem.")
@click.option("--jobs", default=2, show_default=True, help="Attempts side by side.")
@click.option("--only", default="", help="Only problems whose name has this text.")
def main(timeout, jobs, only):
    print_machine("cvc5")
    problems = [problem for problem in compared() if only in problem.name]

    def row(problem, attempts):
        kind = "fixed" if problem.values else "symbolic"
        cells = [_cell(*each.result(), timeout) for each in attempts]
        ours, *solvers = (each.result() for each in attempts[:3])
        # A solver that does not answer counts as having used all its time.
        best = min(found.cpu if outcome == "decided" else timeout for outcome, found in solvers)
        bound = "" if any(outcome == "decided" for outcome, _ in solvers) else "> "
        ratio = f"{bound}{best / ours[1].cpu:.3g}" if ours[0] == "decided" else ""
        return [problem.name, problem.family + ", sup" * problem.sup, kind, *cells, ratio]

    with ThreadPoolExecutor(jobs) as pool:
        grid = [[pool.submit(attempt, tool, problem, timeout) for tool in TOOLS] for problem in problems]
        headings = ["loss", "family", "parameters", *TOOLS, "faster solver ÷ symcalib"]
        print_table(headings, map(row, problems, grid))
    summary = []
    for tool, column in zip(TOOLS, zip(*grid, strict=True), strict=True):
        outcomes = [each.result()[0] for each in column]
        summary.append([tool, f"{outcomes.count('decided')} of {len(outcomes)}", outcomes.count("wrong")])
    print_table(["tool", "decided", "wrong"], summary)


def _cell(outcome, found, timeout):
    if found is None:
        return outcome
    time = f"> {timeout:g} s" if outcome == "out of time" else f"{found.cpu:.2f} s"
    return f"{outcome}, " * (outcome not in ("decided", "out of time")) + f"{time}, {found.peak:.0f} MB"


if __name__ == "__main__":
    main()
