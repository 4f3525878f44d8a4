import signal

import known
import pytest

from symcalib.tactics import recalling
from symcalib.tasks import processes


@pytest.fixture(scope="session", autouse=True)
def _share_derived_claims(request, tmp_path_factory):
    # Each xdist worker has a directory of its own inside the run's.
    own = tmp_path_factory.getbasetemp()
    known.store = own.parent if hasattr(request.config, "workerinput") else own


@pytest.fixture(scope="session", autouse=True)
def _hear_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and the tests' commands would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _nothing_kept_from_other_tests():
    """They may have broken the solver on purpose."""
    recalling._kept.clear()


@pytest.fixture(autouse=True)
def _workers_see_every_patch():
    """A kept worker has the code as it was when it started."""

    def dismissing(change):
        def changed(*arguments, **keywords):
            processes.dismiss()
            return change(*arguments, **keywords)

        return changed

    with pytest.MonkeyPatch.context() as patch:
        for name in ("setattr", "delattr", "setitem", "delitem", "undo"):
            patch.setattr(pytest.MonkeyPatch, name, dismissing(getattr(pytest.MonkeyPatch, name)))
        yield


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.stats.get("passed", []) + terminalreporter.stats.get("failed", [])
    counts = [count for report in reports for name, count in report.user_properties if name == "cvc5"]
    if counts:
        confirmed, contradicted, unknown, uncovered = map(sum, zip(*counts, strict=True))
        terminalreporter.write_line(
            f"cvc5 on {len(counts)} claims: {confirmed} queries confirmed, {contradicted} contradicted, "
            f"{unknown} not decided; {uncovered} obligations have no SMT-LIB form."
        )
