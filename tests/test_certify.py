"""`certify`: what counts as certified, the user's folder, the cache, and the end of coqc.

Most tests are about the plumbing. They use the real coqc on a library of two lines, which compiles at once.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from math import inf
from pathlib import Path

import pytest
from click.testing import CliRunner
from known import read

import symcalib
from symcalib.audit import library
from symcalib.cli import main
from symcalib.tasks import coq_library, coq_writing
from symcalib.tasks.coq_check import foreign_assumptions, objection
from symcalib.tasks.coq_process import scratch_coqc
from symcalib.terms.errors import Undecided

COQC = shutil.which("coqc")
needs_coq = pytest.mark.skipif(COQC is None, reason="coqc is missing; Debian's coq has it")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads the table of processes from /proc")

RHO_MARGIN = ["min(1, max(0, 1 - t/rho))", "--assume", "rho > 0"]
QUICK = ["-t", "--set", "gamma=1/2"]
SMALL_LIBRARY = {
    "_CoqProject": "-Q . Calibration\nOne.v\nTwo.v\n",
    "One.v": "Definition one := 1.\n",
    "Two.v": "From Calibration Require Import One.\nDefinition two := one + one.\n",
}
TRUE = "From Calibration Require Import Two.\nTheorem answer : two = 2.\nProof. reflexivity. Qed.\n"
ENDLESS = "Theorem answer : True.\nProof. do 1000000 (do 1000000 idtac). exact I. Qed.\n"


def run(*words):
    return CliRunner().invoke(main, ["certify", *map(str, words)], catch_exceptions=False)


def document(*words, status):
    outcome = run(*words, "--format", "json")
    assert (outcome.exit_code, outcome.stderr) == (status, ""), outcome.output
    return json.loads(outcome.stdout)


def filled(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def contents(folder):
    return {file.name: file.read_text("utf-8") for file in folder.iterdir()}


# The real library and the real printer.


@needs_coq
def test_a_certificate_builds_without_symcalib(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = document(*RHO_MARGIN, "--output", "new/proof", "--timeout", 600, status=0)
    assert (found["certified"], found["reason"], found["output"]) == (True, None, "new/proof")
    assert read(found["condition"]) == read("rho > gamma")
    assert [file.name for file in tmp_path.iterdir()] == ["new"]
    files = contents(tmp_path / "new/proof")
    assert all(name == "_CoqProject" or name.endswith(".v") for name in files)
    assert not [name for name, text in files.items() if re.search(r"\b(Admitted|admit|Axiom)\b", text)]
    assert all(x in files["Answer.v"] for x in ("Definition phi", "Definition condition", "Theorem answer"))
    assert files["Answer.v"].rstrip().endswith("Print Assumptions answer.")
    command = "coq_makefile -f _CoqProject -o Makefile && make"
    assert "Axioms:" in subprocess.check_output(command, shell=True, cwd="new/proof", text=True)


@needs_coq
@pytest.mark.parametrize(
    ("loss", "family", "flags", "condition"),
    [
        ("min(1, max(0, 1 - t/rho))", "relu", {"assume": ["rho > 0", "G > 0"]}, "(rho > gamma) & (rho <= G)"),
        ("1/(1 + exp(t - beta))", "linear", {}, "beta > 0"),
        # It rises beyond 1, and S = 2 − 2(2 + u²)/(4 + u⁴).
        ("(1 - t)^2/(1 + (1 - t)^2)", "linear", {}, "gamma**4 + 4*gamma**2 < 4"),
        ("min(1, max(0, 1 - t/phi))", "nn", {"sup": True, "assume": "phi > 0"}, "True"),
    ],
)
def test_a_sample_is_certified(loss, family, flags, condition, tmp_path):
    result = symcalib.certify(loss, family, output=tmp_path, timeout=600, **flags)
    assert (result.certified, result.reason, result.output) == (True, None, tmp_path)
    assert result.condition == read(condition)


@needs_coq
def test_a_falsified_condition_is_rejected_at_a_named_step(tmp_path, monkeypatch):
    printed = coq_writing.certificate

    def falsified(answer, argument):
        text = printed(answer, argument)
        return re.sub(r"(Definition condition.*?:=).*?\.\n", r"\1 rho >= gamma.\n", text, count=1, flags=re.S)

    monkeypatch.setattr(coq_writing, "certificate", falsified)
    result = symcalib.certify("rho-margin", output=tmp_path, timeout=None)
    assert not result.certified and result.reason.startswith("Coq rejected ")
    lines = (tmp_path / "Answer.v").read_text("utf-8").splitlines()
    line = int(re.search(r"Answer\.v, line (\d+)", result.reason)[1])
    assert line > next(number for number, text in enumerate(lines, 1) if "Definition condition" in text)
    assert "was not found" not in result.reason


@pytest.mark.parametrize("flags", [["--uniform"], ["--target", "standard", "--family", "all"], ["--p", "1"]])
def test_a_setting_that_the_library_lacks_is_not_certified(flags, tmp_path):
    found = document("hinge", "--set", "gamma=1/2", *flags, "--output", tmp_path, status=3)
    assert found["status"] != "undecided" and found["certified"] is False
    assert found["reason"] and not any(tmp_path.iterdir())


@needs_coq
def test_each_theorem_that_a_statement_names_rests_on_the_standard_axioms():
    theorems = [name for each in library.statements().values() if each.coq for name in each.coq.theorems]
    modules = [name.removesuffix(".v") for name in coq_library.sources()]
    with scratch_coqc() as coqc:
        coq_library.compile_library(coqc, inf)
        texts = coq_library.sources()
        named = [
            f"{module}.{theorem}"
            for theorem in theorems
            for module in modules
            if re.search(rf"^(Theorem|Lemma) {theorem}\b", texts[f"{module}.v"], re.M)
        ]
        assert [name.partition(".")[2] for name in named] == theorems != []
        assert foreign_assumptions(coqc, modules, named, inf) == []


def test_paper_and_graph_show_what_coq_proves():
    audit, graph = symcalib.paper("theorem-16.1"), symcalib.graph("theorem-16.1")
    (entry,) = audit.to_dict()["statements"]
    assert "Coq refutes it" in str(audit) and "theorem_16_linear_misprinted" in str(audit)
    assert "Coq refutes it" in audit.latex()
    assert "Coq" not in str(symcalib.paper("theorem-19"))
    assert "Coq proves it for positively homogeneous hypotheses" in str(symcalib.paper("lemma-small-norm"))
    nodes = {node["id"]: node["coq"] for node in graph.to_dict()["nodes"]}
    assert nodes["theorem-16.1"] == entry["coq"] and nodes["theorem-13"] is None
    assert "theorem-16.1-corrected (proved; in Coq)" in str(symcalib.graph())
    assert "lemma-26 (instances; partly in Coq)" in str(symcalib.graph())
    assert 'label="theorem-16.1 (in Coq)"' in graph.dot() and "theorem-13 (" not in graph.dot()


# The plumbing.


@pytest.fixture
def small(tmp_path, monkeypatch):
    """The small library, a cache of its own, and a printer that gives `TRUE`. Returns its folder."""
    monkeypatch.setattr(coq_library, "FOLDER", filled(tmp_path / "library", SMALL_LIBRARY))
    monkeypatch.setattr(coq_library, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr(coq_writing, "certificate", lambda answer, argument: TRUE)
    monkeypatch.setattr(coq_writing, "argued", lambda *_: (None, None))
    return coq_library.FOLDER


def certified(folder, **flags):
    """In this process, where the patches hold."""
    return symcalib.certify("-t", values={"gamma": "1/2"}, output=folder, timeout=None, **flags)


def wrapped_coqc(folder, before):
    """A PATH whose coqc runs a line of shell first."""
    filled(folder, {"coqc": f'#!/bin/sh\n{before}\nexec {COQC} "$@"\n'})
    (folder / "coqc").chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


@needs_coq
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Theorem answer : False.\nAdmitted.\nPrint Assumptions answer.", "not checked: Answer.answer"),
        ("Axiom classic : False.\nDefinition answer := classic.", "not checked: Answer.classic"),
        (
            "Unset Guard Checking.\nFixpoint loop (n : nat) : False := loop n.\nDefinition answer := loop 0.",
            "not checked: Answer.",
        ),
        ("Theorem other : True.\nProof. exact I. Qed.", "Answer.answer was not found"),
        (TRUE.replace("= 2", "= 3"), "(Answer.v, line 3): Unable to unify"),
    ],
)
def test_only_a_whole_proof_is_a_certificate(text, cause, small):
    assert cause in objection(text, None)


@needs_coq
def test_the_text_and_the_json_tell_the_same(small, tmp_path):
    result = certified(tmp_path / "my proof")
    verdict, status, files = str(result).split("\n\n")
    assert (verdict, status[:10]) == ("Not calibrated", "Certified:")
    assert files.endswith(f"cd '{tmp_path}/my proof' && coq_makefile -f _CoqProject -o Makefile && make")
    derived = symcalib.derive("-t", values={"gamma": "1/2"}).to_dict()
    assert result.to_dict() == derived | {"certified": True, "output": str(tmp_path / "my proof")}


def test_without_coq_the_files_are_written(small, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = certified(tmp_path / "proof")
    assert not result.certified and "apt-get install coq" in result.reason
    assert "apt-get install coq" in " ".join(str(result).split()) and result.status == "not_calibrated"
    project = "-Q . Calibration\nOne.v\nTwo.v\nAnswer.v\n"
    assert contents(tmp_path / "proof") == SMALL_LIBRARY | {"_CoqProject": project, "Answer.v": TRUE}


def test_an_undecided_answer_gives_its_own_reason(tmp_path):
    found = document(*RHO_MARGIN, "--output", tmp_path / "proof", "--timeout", "1e-9", status=3)
    assert (found["status"], found["certified"], found["output"]) == ("undecided", False, None)
    assert found["reason"].startswith("out of time") and not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("output", "flags", "cause"),
    [
        ("full", [], "--force"),
        ("full/notes.txt", ["--force"], "is not a folder"),
        ("full/notes.txt/proof", [], "is not a folder"),
        ("odd", ["--force"], "Answer.v: it is a folder"),
        ("x" * 300, [], "too long"),
        ("", ["--force"], "path of a folder"),
    ],
    ids=["not empty", "a file", "below a file", "a folder in a file's place", "a long name", "no name"],
)
def test_an_unusable_folder_is_refused_before_the_work(output, flags, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("symcalib.api.certify.derive", lambda *_, **__: pytest.fail("it began to derive"))
    full = filled(tmp_path / "full", {"notes.txt": "mine"})
    (tmp_path / "odd/Answer.v").mkdir(parents=True)
    outcome = run("hinge", "--output", output, *flags)
    assert (outcome.exit_code, outcome.stdout) == (2, "") and cause in outcome.stderr
    assert contents(full) == {"notes.txt": "mine"}


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="root may write anywhere")
def test_a_folder_that_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "locked").mkdir(0o555)
    with pytest.raises(symcalib.InputError, match="Permission denied"):
        symcalib.certify("hinge", output=tmp_path / "locked/proof")


def test_a_bad_loss_leaves_the_folder_as_it_was(tmp_path):
    folder = filled(tmp_path / "proof", {"Answer.v": "old"})
    assert run("max(0,", "--output", folder, "--force").exit_code == 2
    assert run("max(0,", "--output", tmp_path / "new").exit_code == 2
    assert contents(folder) == {"Answer.v": "old"} and list(tmp_path.iterdir()) == [folder]


def test_force_replaces_only_our_own_files(small, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    theirs = {"Mine.v": "mine", "Mine.vo": "mine"}
    folder = filled(tmp_path / "proof", theirs | dict.fromkeys(["Answer.v", "Answer.vo", "One.vo"], "old"))
    (folder / "Two.v").symlink_to("Mine.v")
    certified(folder, force=True)
    found = contents(folder)
    assert found.pop("_CoqProject") and found == theirs | coq_library.sources() | {"Answer.v": TRUE}


@pytest.mark.parametrize(
    ("error", "status"),
    [(Undecided("no such lemma"), "not_calibrated"), (KeyError("no such lemma"), "undecided")],
)
def test_an_old_certificate_cannot_pass_for_one_that_was_not_printed(
    error, status, small, tmp_path, monkeypatch
):
    def refuse(*_):
        raise error

    monkeypatch.setattr(coq_writing, "plan", refuse)
    monkeypatch.setattr(coq_writing, "certificate", refuse)
    folder = filled(tmp_path / "proof", {"Answer.v": "old", "Answer.vo": "old", "notes.txt": "mine"})
    result = certified(folder, force=True)
    assert (result.certified, result.output, result.status) == (False, None, status)
    assert "no such lemma" in result.reason and result.internal_error == (status == "undecided")
    assert contents(folder) == {"notes.txt": "mine"}


@pytest.fixture
def compiled(small, tmp_path, monkeypatch):
    """Checks `TRUE` in some threads at once, and returns the files of the library that were compiled."""
    log = tmp_path / "log"
    monkeypatch.setenv("PATH", wrapped_coqc(tmp_path / "bin", f'echo "$@" >> {log}'))

    def check(calls=1):
        log.write_text("")
        with ThreadPoolExecutor(calls) as threads:
            assert list(threads.map(objection, [TRUE] * calls, [600] * calls)) == [None] * calls
        return re.findall(r"(One|Two)\.v", log.read_text())

    return check


@needs_coq
def test_the_library_is_compiled_once_for_each_version(compiled, small, tmp_path):
    assert compiled(calls=3) == ["One", "Two"]
    assert compiled() == []
    filled(small, {"One.v": "Definition one := 0 + 1.\n"})
    assert compiled() == ["One", "Two"]
    wrapped_coqc(tmp_path / "bin", f'echo "$@" >> {tmp_path}/log # another build')
    assert compiled() == ["One", "Two"]


@needs_coq
def test_a_damaged_cache_is_mended_and_an_unusable_one_done_without(compiled, tmp_path):
    compiled()
    (entry,) = (each for each in tmp_path.glob("cache/coq/Two-*") if each.suffix != ".lock")
    entry.write_bytes(entry.read_bytes()[:-10])
    assert (compiled(), compiled()) == (["Two"], [])
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").write_text("a file")
    assert compiled() == ["One", "Two"]


@needs_coq
def test_the_library_has_a_time_limit_and_keeps_its_finished_part(compiled, small, tmp_path):
    filled(small, {"Two.v": ENDLESS})
    for limit in (1, 4, 16, 59):  # as long as this machine needs to reach the second file
        assert f"out of time after {limit} s, while compiling the Coq library" in objection(TRUE, limit)
        if "Two.v" in (tmp_path / "log").read_text():
            break
    filled(small, SMALL_LIBRARY)
    assert compiled() == ["Two"]


PROGRAM = f"""
import pathlib, signal, symcalib.cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits "ignore"
from symcalib.tasks import coq_library, coq_writing
coq_library.FOLDER = pathlib.Path("library").absolute()
coq_writing.certificate = lambda answer, argument: {ENDLESS!r}
symcalib.cli.main()
"""


@contextmanager
def stuck_in_coqc(folder, timeout):
    """The command, and the ids of a coqc that never ends and of a child of it. No ids if it ended earlier."""
    ids = folder / "ids"
    path = wrapped_coqc(folder / "bin", f'case "$*" in *Answer.v) sleep 900 & echo $$ $! > {ids};; esac')
    scratch = filled(folder / "scratch", {})
    environment = os.environ | {"PATH": path, "TMPDIR": str(scratch), "XDG_CACHE_HOME": str(folder)}
    words = [sys.executable, "-c", PROGRAM, "certify", *QUICK, "--output", "proof", "--force"]
    with subprocess.Popen(
        [*words, "--timeout", str(timeout)], cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as command:
        try:
            wait_until(lambda: (ids.exists() and ids.read_text()) or command.poll() is not None)
            yield command, ids.read_text().split() if ids.exists() else []
        finally:
            command.kill()


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process):
    try:
        return "(zombie)" not in Path(f"/proc/{process}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def assert_nothing_is_left(processes, folder):
    wait_until(lambda: not any(map(is_running, processes)))
    assert len(processes) == 2 and not any((folder / "scratch").iterdir())
    assert (folder / "proof/Answer.v").read_text() == ENDLESS


@needs_coq
@on_linux
@pytest.mark.parametrize(("sent", "status"), [("SIGINT", 130), ("SIGTERM", -15)])
def test_a_signal_ends_coqc_and_its_children(sent, status, small, tmp_path):
    with stuck_in_coqc(tmp_path, 900) as (command, processes):
        assert all(map(is_running, processes))
        command.send_signal(getattr(signal, sent))
        assert command.wait(120) == status
        assert_nothing_is_left(processes, tmp_path)


@needs_coq
@on_linux
def test_the_time_limit_ends_coqc_and_its_children(small, tmp_path):
    for timeout in (3, 12, 48):  # as long as this machine needs to reach coqc
        with stuck_in_coqc(tmp_path, timeout) as (command, processes):
            if processes:
                assert command.wait(timeout + 30) == 3
                assert f"out of time after {timeout} s, while Coq was checking" in command.stdout.read()
                break
    assert_nothing_is_left(processes, tmp_path)
