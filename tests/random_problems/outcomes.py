"""One problem from its number to its row of the results, with symcalib stopped by CPU time."""

import os
import signal
import sys

import symcalib
from symcalib.tasks.garbage_collection import collect_seldom
from symcalib.tasks.worker import RECURSION_LIMIT

from .cases import ShapeCase
from .comparison import Findings, judge_refusal, judge_result, judge_shape
from .drawing import kind_of, numbered_case

INTERNAL = "internal error: "
OUT_OF_TIME = "out of time"


class _OutOfTime(BaseException):
    pass


def prepare_process():
    sys.setrecursionlimit(RECURSION_LIMIT)
    sys.unraisablehook = lambda _: None  # the stop may fall in a destructor, and is then sent again
    collect_seldom()


def numbered_row(number, timeout):
    started, case = _cpu(), numbered_case(number)
    timer = Timer(timeout)
    found = outcome(case, timer)
    spent = {"cpu": round(timer.spent, 2), "judge_cpu": round(_cpu() - started - timer.spent, 2)}
    return {"number": number, "kind": kind_of(number), **found, **spent, "command": case.command()}


def lost_row(number, name, detail):
    found = {"outcome": name, "status": None, "detail": detail, "cpu": 0, "judge_cpu": 0}
    return {"number": number, "kind": kind_of(number), **found, "command": numbered_case(number).command()}


def outcome(case, timer):
    try:
        status, reason, findings = (_of_show if isinstance(case, ShapeCase) else _of_derive)(case, timer)
    except Exception as error:  # one problem must not end a long run
        status, reason, findings = None, None, Findings(doubts=[f"the judge crashed: {error!r}"])
    ranked = [
        ("wrong", findings.faults),
        ("internal error", timer.errors),
        ("undecided", status == "undecided" and [reason]),
        ("not judged", findings.doubts),
        ("refused", status == "refused" and [reason]),
    ]
    name, details = next(((name, details) for name, details in ranked if details), ("agreed", []))
    return {"outcome": name, "status": status, "detail": "; ".join(details[:3])}


def _of_derive(case, timer):
    def derive(problem):
        result = timer.run(symcalib.derive, problem)
        timer.note(result is not None and result.reason, problem)
        return result

    def derive_fixed(problem):
        try:
            return derive(problem)
        except symcalib.InputError as error:
            timer.note(f"{INTERNAL}a part of what was answered is refused: {error}", problem)
            return None

    try:
        result = derive(case)
    except symcalib.InputError as error:
        return "refused", str(error), judge_refusal(case, str(error))
    if result is None:
        return "undecided", OUT_OF_TIME, Findings()
    return result.status, result.reason, judge_result(case, result, derive_fixed)


def _of_show(case, timer):
    """Undecided if any of the properties is."""
    try:
        shape = timer.run(symcalib.show, case)
    except symcalib.InputError as error:
        return "refused", str(error), Findings([f"refused without cause: {error}"])
    if shape is None:
        return "undecided", OUT_OF_TIME, Findings()
    reasons = shape.to_dict()["reasons"]
    for reason in reasons.values():
        timer.note(reason, case)
    reason = "; ".join(f"{name}: {reasons[name]}" for name, x in shape.properties.items() if x is None)
    return "undecided" if reason else "shown", reason, judge_shape(case, shape)


class Timer:
    """Problems share a process, for speed, and each call has CPU time, which other jobs do not use up."""

    def __init__(self, seconds):
        self.seconds, self.spent, self.errors = seconds, 0, []

    def note(self, reason, case):
        if reason and reason.startswith(INTERNAL):
            self.errors.append(f"{reason}, in {case.command()}")

    def run(self, function, case):
        """None if the time runs out or the call crashes."""
        arguments, stops, started = case.arguments(), [], _cpu()

        def stop(*_):
            stops.append(True)
            raise _OutOfTime

        signal.signal(signal.SIGPROF, stop)
        try:
            try:
                signal.setitimer(signal.ITIMER_PROF, self.seconds, 0.2)
                result = function(**arguments, timeout=None)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except (_OutOfTime, Exception) as error:  # z3's wrappers turn the one into the other
            if stops:
                return None
            if isinstance(error, symcalib.InputError):
                raise
            self.note(f"{INTERNAL}{error!r}", case)
            return None
        finally:
            self.spent += _cpu() - started
        return None if stops else result


def _cpu():
    return sum(os.times()[:4])
