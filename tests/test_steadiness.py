"""What the caller's process, its terminal and its libraries must not suffer."""

import errno
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import click
import flint
import numpy as np
import pytest
import sympy as sp
import z3
from click.testing import CliRunner

import symcalib
from symcalib import terms
from symcalib.api import drawing
from symcalib.cli import main
from symcalib.kernel.elementary import pieces
from symcalib.kernel.elementary.region import Region
from symcalib.kernel.lemma import Misapplied
from symcalib.model.derivation import Answer
from symcalib.model.symbols import eta, t
from symcalib.reading.problems import read_problem
from symcalib.report.plots.hypotheses import grid
from symcalib.report.plots.numbers import evaluated
from symcalib.tasks import supervisor
from symcalib.tasks.worker import Progress

COMMAND = [sys.executable, "-m", "symcalib"]


@pytest.mark.parametrize("words", [["--help"], ["losses"]])
def test_a_closed_pipe_is_not_taken_for_a_false_claim(words):
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run([*COMMAND, *words], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (141, b"")


def test_nor_is_a_closed_pipe_for_the_errors():
    reading, writing = os.pipe()
    os.close(reading)
    assert subprocess.run([*COMMAND, "derive", "--nope"], stderr=writing, check=False).returncode == 141
    os.close(writing)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_named():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        ended = subprocess.run(
            [*COMMAND, "--help"], stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert ended.returncode == 2 and ended.stderr.strip().endswith(os.strerror(errno.ENOSPC))


def test_a_product_is_no_pattern_of_file_names_on_windows(monkeypatch, tmp_path, capsys):
    (tmp_path / "2-t").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["symcalib", "derive", "2*t", "--format", "json"])
    with pytest.raises(SystemExit):
        main()
    assert '"loss": "2*t"' in capsys.readouterr().out


def _precise():
    yield Progress("starting", flint.ctx.prec)
    with flint.ctx.workprec(500):
        for _ in range(20):
            time.sleep(0.001)
            yield Progress("working", flint.ctx.prec)


def _precision():
    yield Progress("done", flint.ctx.prec)


@pytest.mark.parametrize("timeout", [None, 300])
def test_the_callers_precision_and_ours_are_kept_apart(timeout):
    seen = set()
    with flint.ctx.workprec(7):
        assert supervisor.run(_precise, timeout, lambda _: seen.add(flint.ctx.prec)) == (500, None)
        assert supervisor.run(_precision, timeout) == (53, None)
        assert seen == {flint.ctx.prec} == {7}


def test_threads_leave_the_precision_as_it_was():
    with flint.ctx.workprec(7), ThreadPoolExecutor(4) as threads:
        assert set(threads.map(lambda _: supervisor.run(_precise, None), range(8))) == {(500, None)}
        assert flint.ctx.prec == 7


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_fork_does_not_wait_for_the_turn_of_a_thread_that_it_lacks():
    began, may_end = threading.Event(), threading.Event()

    def slow():
        began.set()
        yield Progress("done", may_end.wait())

    with ThreadPoolExecutor(1) as threads:
        threads.submit(supervisor.run, slow, None)
        began.wait()
        if (child := os.fork()) == 0:
            signal.alarm(30)
            os._exit(supervisor.run(_precision, None)[0])
        may_end.set()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 53


def test_z3_never_runs_in_the_callers_process_under_a_limit(monkeypatch):
    import z3

    caller, check = os.getpid(), z3.Solver.check

    def only_in_a_worker(*arguments):
        assert os.getpid() != caller
        return check(*arguments)

    monkeypatch.setattr(z3.Solver, "check", only_in_a_worker)
    result = symcalib.derive("rho-margin", timeout=float("inf"))
    assert result.status == "conditional" and all([str(result), result.latex(), result.smtlib()])
    assert symcalib.derive("rho-margin", timeout=None).internal_error


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the patches")
@pytest.mark.parametrize("loss", ["rho-margin", "sigmoid"])
def test_the_search_holds_no_context_of_z3_during_the_first_replay(monkeypatch, loss):
    contexts, start = weakref.WeakSet(), z3.Context.__init__

    def count(*_):
        raise symcalib.InputError(f"{len(contexts)} are left")

    monkeypatch.setattr(z3.Context, "__init__", lambda context: contexts.add(context) or start(context))
    monkeypatch.setattr("symcalib.kernel.replay.Kernel.replay", count)
    with pytest.raises(symcalib.InputError, match=r"^0 are left"):
        symcalib.derive(loss)


def test_a_pickled_result_comes_back_as_it_was_without_being_evaluated(monkeypatch):
    result = symcalib.derive("1 if t <= 0, 1 - t/rho if t <= rho, 0 otherwise", assume="rho > 0")
    stored = pickle.dumps(result)
    with monkeypatch.context() as patch:
        patch.setattr(sp.Piecewise, "eval", None)
        again = pickle.loads(stored)
    assert again == result and again.to_dict() == result.to_dict() and str(again) == str(result)


def _endless(*_):
    time.sleep(900)


@pytest.mark.parametrize(
    ("drawer", "words"),
    [("loss.loss_figure", ["hinge"]), ("graph.graph_figure", ["--kind", "graph"])],
)
def test_drawing_obeys_the_time_limit(monkeypatch, tmp_path, drawer, words):
    monkeypatch.setattr(f"symcalib.report.plots.{drawer}", _endless)
    picture = tmp_path / "picture.png"
    ended = CliRunner().invoke(main, ["plot", *words, "--timeout", "0.5", "--output", str(picture)])
    assert ended.exit_code == 3 and "No picture: out of time after 0." in ended.stderr
    assert not picture.exists()


def test_a_derivation_and_its_picture_share_one_limit(monkeypatch):
    monkeypatch.setattr("symcalib.tasks.derive.answer", _endless)
    monkeypatch.setattr("symcalib.report.plots.region.region_figure", _endless)
    started = time.monotonic()
    with pytest.raises(RuntimeError, match=r"out of time after [12](\.\d)? s, while drawing"):
        symcalib.plot("rho-margin", kind="region", timeout=4)
    assert 3.9 < time.monotonic() - started < 6


def test_a_quantity_is_printed_even_if_there_is_no_time_to_draw_it(monkeypatch, tmp_path):
    monkeypatch.setattr("symcalib.report.plots.quantities.quantity_figure", _endless)
    monkeypatch.setattr(drawing.SharedLimit, "for_the_picture", 0.5)
    words = ["psi", "hinge", "--family", "all", "--target", "standard", "--plot", str(tmp_path / "psi.png")]
    ended = CliRunner().invoke(main, words)
    assert ended.exit_code == 3 and "No picture: out of time" in ended.stderr and "ψ(ε) = ε" in ended.stdout
    assert not list(tmp_path.iterdir())


def test_a_graph_with_too_many_nodes_is_refused_before_any_claim_is_checked(monkeypatch, tmp_path):
    monkeypatch.setattr(supervisor, "run_all", None)
    claims = tmp_path / "claims.toml"
    claims.write_text(
        "".join(f'[[claim]]\nid = "c{i}"\nloss = "hinge"\ncondition = "False"\n' for i in range(300))
    )
    words = ["plot", "--kind", "graph", "--claims", str(claims), "--output", str(tmp_path / "graph.png")]
    ended = CliRunner().invoke(main, words)
    assert ended.exit_code == 2 and "at most 300 nodes" in ended.stderr


def test_the_risk_of_a_family_with_many_weights_is_refused_before_any_work(monkeypatch):
    monkeypatch.setattr(supervisor, "run_all", None)
    family = " + ".join(f"a{i}*s**{i}" for i in range(14))
    with pytest.raises(symcalib.InputError, match="at most 10 weights; this one has 14"):
        symcalib.plot("hinge", family, kind="risk", weight=(f"|a{i}| <= 1" for i in range(14)))


@pytest.mark.parametrize("count", range(11))
def test_the_grid_of_hypotheses_is_no_larger_with_more_weights(count):
    names = [f"a{i}" for i in range(count)]
    family = symcalib.Family(" + ".join(["s", *names]), [f"|{x}| <= 1" for x in names])
    problem, _ = read_problem("hinge", family, values={"gamma": "1/4"})
    found = grid(Answer(problem, (), bounds=(t, t)), {t: sp.S.One, eta: sp.S.Half}, 4)
    assert 10_000 < found.value.size <= 800_000


def test_a_long_term_is_drawn_in_bounded_memory():
    steps = terms.cases(*((k + t / 2**k, terms.compare(t, "<", k)) for k in range(1, 200)), (0, sp.true))
    places = np.linspace(0.25, 198.75, 200_000).reshape(400, 500)
    tracemalloc.start()
    values = evaluated(steps, {t: places})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    pieces = np.floor(places) + 1
    assert np.allclose(values, pieces + places / 2**pieces) and peak < 100e6


@pytest.mark.parametrize("from_the_left", [True, False])
def test_the_proof_by_cases_gives_up_on_a_long_loss_without_going_through_it(monkeypatch, from_the_left):
    knots = [sp.Rational(k, 100) for k in range(-100, 100)]
    steps = [(2 - x, t <= x) if from_the_left else (2 + x, t >= -x) for x in knots]
    loss = terms.cases(*steps, (1 if from_the_left else 3, sp.true))
    cuts, by_sign = [], pieces.by_sign
    monkeypatch.setattr(pieces, "by_sign", lambda *x, **named: cuts.append(x) or by_sign(*x, **named))
    with pytest.raises(Misapplied, match="few pieces"):
        _ = pieces.Loss(loss, t, Region(), "u").pieces
    assert len(cuts) < 30
