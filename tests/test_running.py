"""Time limits, interruption and repeatability."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
import stalling
from known import arguments, derived, known_claim

import symcalib
from symcalib.model.errors import is_internal
from symcalib.tasks import derive as pipeline
from symcalib.tasks import supervisor, worker

RHO_MARGIN = {"loss": "min(1, max(0, 1 - t/rho))", "assume": "rho > 0"}
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads the table of processes from /proc")


def cut_short(first):
    """With as long a limit as this machine needs to reach the stall."""
    for timeout in (first, 4 * first, 16 * first, 64 * first):
        result = symcalib.derive(**RHO_MARGIN, timeout=timeout)
        if "solving" in result.reason:
            break
    return result


def assert_kept_its_steps(result):
    assert (result.status, result.condition) == ("undecided", None)
    assert result.reason.startswith("out of time after") and "solving" in result.reason
    assert "ball-bounds" in [step.rule for step in result.steps] and result.inequalities


def test_the_time_limit_holds_inside_sympy(monkeypatch):
    monkeypatch.setattr(pipeline, "answer", stalling.in_sympy)
    assert_kept_its_steps(cut_short(1.5))


def test_the_time_limit_holds_inside_z3_from_a_thread(monkeypatch):
    monkeypatch.setattr(pipeline, "answer", stalling.in_z3)
    with ThreadPoolExecutor(1) as threads:
        assert_kept_its_steps(threads.submit(cut_short, 3).result())


def test_threads_derive_side_by_side():
    def status(rho):
        return symcalib.derive(RHO_MARGIN["loss"], values={"rho": rho, "gamma": "1/2"}).status

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(status, ["1/2", "501/1000"])) == ["not_calibrated", "calibrated"]


def _killed():
    yield worker.Progress("counting", 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _faulty():
    yield worker.Progress("counting", 1)
    yield worker.Progress("done", 1 // 0)


@pytest.mark.parametrize(
    ("job", "cause"), [(_killed, "stopped from outside"), (_faulty, "ZeroDivisionError")]
)
def test_a_worker_that_dies_leaves_its_last_report_and_the_cause(job, cause):
    known, reason = supervisor.run(job, timeout=300)
    assert known == 1 and cause in reason and reason.endswith("while counting")


@contextmanager
def stalled_command():
    """The command and its worker's id, once its terminal shows the step at which it is stuck."""
    program = (
        "import stalling, symcalib.cli; symcalib.tasks.derive.answer = stalling.in_z3; symcalib.cli.main()"
    )
    screen, terminal = os.openpty()
    words = [sys.executable, "-c", program, "derive", "hinge", "--timeout", "900"]
    with subprocess.Popen(words, stderr=terminal, env=ENVIRONMENT, start_new_session=True) as command:
        try:
            os.close(terminal)
            shown = b""
            while b"solving for the parameters" not in shown:
                shown += os.read(screen, 1000)
            yield command, int(Path(f"/proc/{command.pid}/task/{command.pid}/children").read_text())
        finally:
            command.kill()
            os.close(screen)


def is_running(process):
    try:
        return "(zombie)" not in Path(f"/proc/{process}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


@on_linux
def test_ctrl_c_stops_the_command_and_its_worker():
    with stalled_command() as (command, child):
        assert is_running(child)
        os.killpg(command.pid, signal.SIGINT)
        assert command.wait(300) == 130
        assert not is_running(child)


@on_linux
def test_the_worker_does_not_outlive_a_command_that_is_killed():
    with stalled_command() as (command, child):
        command.kill()
        deadline = time.monotonic() + 300
        while is_running(child):
            assert time.monotonic() < deadline
            time.sleep(0.01)


REPEATED = ["rho-margin, ReLU with a large bias", "shifted ramp, linear", "shifted sigmoid, linear"]
REPEAT = """
import json, sys, symcalib
for loss, arguments in json.loads(sys.argv[1]):
    result = symcalib.derive(loss, **arguments, timeout=None)
    print(json.dumps([str(result), result.to_dict(), result.latex(), result.smtlib()]))
"""


@pytest.mark.parametrize(("hash_seed", "order"), [("1", 1), ("2", -1)])
def test_the_output_depends_neither_on_the_hash_seed_nor_on_earlier_calls(hash_seed, order):
    claims = [known_claim(name) for name in REPEATED[::order]]
    problems = json.dumps([(claim["loss"], arguments(claim)) for claim in claims])
    environment = ENVIRONMENT | {"PYTHONHASHSEED": hash_seed}
    lines = subprocess.check_output([sys.executable, "-c", REPEAT, problems], env=environment).splitlines()
    for line, result in zip(lines, map(derived, claims), strict=True):
        assert json.loads(line) == [str(result), result.to_dict(), result.latex(), result.smtlib()]


def _counting(last, seconds):
    for number in range(last + 1):
        yield worker.Progress("counting", [number] * 50_000)  # more than a pipe holds
    time.sleep(seconds)


def _refusing():
    yield worker.Progress("reading", 1)
    raise symcalib.InputError("no such loss")


def _unsendable():
    yield worker.Progress("counting", 1)
    yield worker.Progress("done", lambda: 2)


@pytest.mark.parametrize("from_a_thread", [False, True])
def test_each_job_of_a_batch_ends_in_its_own_way(from_a_thread):
    def batch():
        jobs = [partial(_counting, 3, 0), _killed, _unsendable]
        return sorted(supervisor.run_all(jobs, 300, width=2))

    with ThreadPoolExecutor(1) as threads:
        finished, killed, unsendable = threads.submit(batch).result() if from_a_thread else batch()
    assert finished == (0, [3] * 50_000, None)
    assert killed[1] == 1 and "stopped from outside" in killed[2]
    assert unsendable[1] == 1 and is_internal(unsendable[2])


def test_a_job_that_is_out_of_time_stops_no_other():
    late, finished = supervisor.run_all([partial(_counting, 2, 900), partial(_counting, 1, 0)], 2, width=1)
    assert late == (0, [2] * 50_000, "out of time after 2 s, while counting")
    assert finished == (1, [1] * 50_000, None)


@pytest.mark.parametrize("timeout", [None, float("inf")])
def test_bad_input_is_raised_after_the_reports_that_came_before_it(timeout):
    seen = []
    with pytest.raises(symcalib.InputError, match="no such loss"):
        supervisor.run(_refusing, timeout, seen.append)
    assert seen == ["reading"]
