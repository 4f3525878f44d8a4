"""The CPU time, wall time and peak memory of one call or one command, in a fresh process, on Linux."""

import importlib
import multiprocessing
import os
import platform
import re
import resource
import subprocess
import threading
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple


class Measurement(NamedTuple):
    value: Any  # what the call returned, or the exception that ended it; a command's exit status
    cpu: float  # seconds, with those of its child processes
    wall: float
    peak: float  # megabytes resident in its largest process, the interpreter and the imports included


def measure(function, *arguments, timeout=None, imports=("symcalib.api.derive",), warm_up=None):
    """Time `function(*arguments)`, once `imports` are loaded. All of them and the result must pickle.

    A call that runs out of time has a `TimeoutError` as its value and the timeout as its times. With
    `warm_up` the process has a second thread, as a notebook's does, and makes that call first.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_call, args=(theirs, function, arguments, imports, warm_up))
    process.start()
    theirs.close()
    try:
        ours.recv()
        started = time.perf_counter()
        if not ours.poll(timeout):
            return Measurement(TimeoutError(), timeout, timeout, _peak(process.pid))
        try:
            return ours.recv()
        except EOFError:
            wall = time.perf_counter() - started
            return Measurement(ChildProcessError("the process died"), wall, wall, float("nan"))
    finally:
        process.kill()
        process.join()


def measure_command(*words):
    """Time a whole command, whose output is dropped."""
    started = time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    wall = time.perf_counter() - started
    return Measurement(process.returncode, usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def median(measurements):
    """The run of median CPU time."""
    ordered = sorted(measurements, key=lambda each: each.cpu)
    return ordered[len(ordered) // 2]


def print_table(headings, rows):
    """As Markdown, each row as soon as it is there."""
    print(f"| {' | '.join(headings)} |\n{'| --- ' * len(headings)}|")
    for row in rows:
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()


def print_machine(*packages):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    names = ("sympy", "z3-solver", "python-flint", *packages)
    print(
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores; "
        f"Python {platform.python_version()}, {', '.join(f'{name} {version(name)}' for name in names)}.\n"
    )


def _call(channel, function, arguments, imports, warm_up):
    for module in imports:
        importlib.import_module(module)
    if warm_up:
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        warm_up()
    channel.send("ready")
    cpu, wall = _cpu(), time.perf_counter()
    try:
        value = function(*arguments)
    except Exception as error:
        value = RuntimeError(f"{type(error).__name__}: {error}")
    cpu, wall = _cpu() - cpu, time.perf_counter() - wall
    children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    channel.send(Measurement(value, cpu, wall, max(children, *map(_peak, ["self", *_kept()]))))


def _cpu():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    # The clock of another process, as clock_getcpuclockid gives it.
    kept = sum(time.clock_gettime(~process << 3 | 2) for process in _kept())
    return time.process_time() + children.ru_utime + children.ru_stime + kept


def _kept():
    """The children that are still there, which getrusage leaves out."""
    return [int(x) for file in Path("/proc/self/task").glob("*/children") for x in file.read_text().split()]


def _peak(process):
    # getrusage would start from the size of the process that launched this one.
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1024
