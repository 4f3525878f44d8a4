"""Workers that are kept: forks, and the interpreters of notebooks, macOS and Windows."""

import _thread
import ctypes
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest
import sympy as sp
from known import arguments, derived, known_claim
from test_running import ENVIRONMENT, is_running, on_linux

import symcalib
from symcalib.tasks import garbage_collection, processes, supervisor
from symcalib.tasks.worker import Progress, grace
from symcalib.terms.roots import explicit_roots


@pytest.fixture(params=[False, pytest.param(True, marks=on_linux)], ids=["interpreter", "fork"])
def forks(request, monkeypatch):
    monkeypatch.setattr(processes, "may_fork", lambda: request.param)
    return request.param


@pytest.fixture
def _without_fork(monkeypatch):
    monkeypatch.setattr(processes, "may_fork", lambda: False)


either_way, without_fork = pytest.mark.usefixtures("forks"), pytest.mark.usefixtures("_without_fork")


def _own_id(then=None):
    yield Progress("working", os.getpid())
    if then:
        then()
    yield Progress("done", os.getpid())


def _refuse():
    raise symcalib.InputError("no such loss")


def worker_id():
    known, interruption = supervisor.run(_own_id, 300)
    assert interruption is None and known != os.getpid()
    return known


@either_way
def test_a_worker_is_kept_after_an_answer_and_after_bad_input():
    first = worker_id()
    with pytest.raises(symcalib.InputError):
        supervisor.run(partial(_own_id, _refuse), 300)
    assert worker_id() == first


@without_fork
def test_a_worker_outlives_the_thread_that_started_it():
    seen = []
    thread = threading.Thread(target=lambda: seen.append(worker_id()))
    thread.start()
    thread.join()
    assert seen == [worker_id()]


def _segfault():
    signal.raise_signal(signal.SIGSEGV)


@pytest.mark.parametrize(
    ("ending", "timeout", "cause"),
    [(partial(time.sleep, 900), 1, "out of time"), (_segfault, float("inf"), "crashed")],
)
@either_way
def test_a_worker_is_replaced_after_a_timeout_or_a_crash(ending, timeout, cause):
    first = worker_id()
    known, interruption = supervisor.run(partial(_own_id, ending), timeout)
    assert known == first and cause in interruption
    assert worker_id() != first and not is_running(first)


@on_linux
@either_way
def test_a_worker_that_was_killed_while_idle_costs_no_answer():
    os.kill(first := worker_id(), signal.SIGKILL)
    os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
    assert worker_id() != first


@without_fork
def test_a_path_object_in_the_search_path_is_harmless(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", [*sys.path, tmp_path, None])
    assert symcalib.derive("hinge").status == "not_calibrated"


@either_way
def test_a_stop_button_that_sends_no_signal_is_obeyed_at_once():
    """So it is on Windows, where the interpreter sees the request only between two waits."""
    first, button = worker_id(), threading.Timer(0.3, _thread.interrupt_main)
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        supervisor.run(partial(_own_id, partial(time.sleep, 900)), 60, lambda _: button.start())
    button.join()
    assert time.monotonic() - started < 30 and not is_running(first)


@on_linux
@either_way
def test_a_fork_of_the_caller_leaves_its_worker_alone():
    first = worker_id()
    if (child := os.fork()) == 0:
        try:
            os._exit(worker_id() == first)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0 and worker_id() == first


@either_way
def test_a_worker_keeps_none_of_the_callers_pipes_open():
    with subprocess.Popen([sys.executable, "-c", "open(0).read()"], stdin=subprocess.PIPE) as reader:
        errors = os.dup(2)
        os.dup2(reader.stdin.fileno(), 2)
        try:
            worker = worker_id()
        finally:
            os.dup2(errors, 2)
            os.close(errors)
        reader.stdin.close()
        try:
            assert reader.wait(60) == 0 and worker_id() == worker
        finally:
            processes.dismiss()


@on_linux
@either_way
def test_the_callers_handler_of_a_signal_never_runs_in_a_worker(tmp_path):
    before = signal.signal(signal.SIGUSR1, lambda *_: (tmp_path / "handled").touch())
    try:
        supervisor.run(partial(_own_id, partial(signal.raise_signal, signal.SIGUSR1)), 300)
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert not list(tmp_path.iterdir())


@either_way
def test_an_idle_worker_outlasts_the_limit_of_its_last_job():
    first = worker_id()
    assert supervisor.run(_own_id, 0.9) == (first, None)
    time.sleep(grace(0.9) + 0.2)
    assert worker_id() == first


def _twice():
    yield Progress("done", (sp.Symbol("x") + sp.Symbol("x")).is_Mul)


@either_way
def test_a_worker_does_not_keep_the_mode_that_sympy_was_in():
    with sp.evaluate(False):
        worker_id()
    assert supervisor.run(_twice, 300) == (True, None)


def _holding_the_lock():
    ctypes.PyDLL(None).sleep(900)


ORPHANING = """
import functools, os, signal, time, test_kept_workers as here
here.processes.may_fork = lambda: {}
print(here.worker_id(), flush=True)
def die(activity):
    os.kill(os.getpid(), signal.SIGKILL)
{}
die("idle")
"""
BUSY = "here.supervisor.run(functools.partial(here._own_id, {}), {}, die)"


@on_linux
@pytest.mark.parametrize(
    "work",
    ["", BUSY.format("functools.partial(time.sleep, 900)", 900), BUSY.format("here._holding_the_lock", 1)],
)
def test_a_worker_does_not_outlive_its_caller(forks, work):
    command = [sys.executable, "-c", ORPHANING.format(forks, work)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=ENVIRONMENT, cwd=Path(__file__).parent
    ) as caller:
        orphan = int(caller.stdout.readline())
    assert_ends(orphan)


def assert_ends(process):
    deadline = time.monotonic() + 60
    while is_running(process):
        assert time.monotonic() < deadline
        time.sleep(0.01)


FORKING = """
import os, signal, sys, test_kept_workers as here
here.processes.may_fork = lambda: False
def fork(activity):
    if activity == "working" and os.fork() == 0:
        sys.stdin.read()
        os._exit(0)
print(here.supervisor.run(here._own_id, 300, fork)[0], flush=True)
os.kill(os.getpid(), signal.SIGKILL)
"""


@on_linux
def test_a_fork_that_was_made_during_a_call_does_not_keep_the_worker_alive():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", FORKING], env=ENVIRONMENT, **pipes) as caller:
        assert_ends(int(caller.stdout.readline()))


def test_the_caches_are_emptied_once_they_are_large(monkeypatch):
    for most, is_kept in ((10**12, True), (0, False)):
        monkeypatch.setattr(garbage_collection, "MOST_BLOCKS", most)
        explicit_roots(sp.Symbol("x") - 1, sp.Symbol("x"))
        garbage_collection.tidy_up(0)
        assert bool(explicit_roots.cache_info().currsize) is is_kept


@either_way
def test_a_kept_worker_gives_what_a_new_process_gives():
    names = ["shifted sigmoid, linear", "rho-margin, ReLU with a large bias", "shifted ramp, linear"]
    claims, first = [known_claim(name) for name in (*names, names[0])], worker_id()
    for claim in claims:
        kept, new = symcalib.derive(claim["loss"], **arguments(claim), timeout=300), derived(claim)
        assert json.dumps(kept.to_dict()) == json.dumps(new.to_dict()) and kept.latex() == new.latex()
    assert worker_id() == first


@either_way
def test_a_picture_comes_in_the_callers_style():
    matplotlib = pytest.importorskip("matplotlib")
    with matplotlib.rc_context({"axes.labelsize": 23}):
        figure = symcalib.plot("hinge", timeout=300)
    assert figure.axes[0].xaxis.label.get_size() == 23 and pickle.loads(pickle.dumps(figure)).axes
