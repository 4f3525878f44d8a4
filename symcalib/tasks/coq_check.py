"""Whether Coq accepts a certificate, on no axioms but those of its standard library."""

import re
import time
from collections.abc import Callable, Sequence
from math import inf

from symcalib.report.coq import step_at
from symcalib.tasks.coq_library import FLAGS, NAME, compile_library
from symcalib.tasks.coq_process import Coqc, CoqError, scratch_coqc
from symcalib.terms.errors import Undecided

ANSWER = "Answer.v"

# Those of the real numbers, and the excluded middle.
STANDARD_AXIOMS = (
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "FunctionalExtensionality.functional_extensionality_dep",
    "Classical_Prop.classic",
)

# In seconds. A first call must not fail on a slow machine, but whoever shortens the limit wants an early end.
_FOR_THE_LIBRARY = 600
_HURRIED = 60

_ERROR = re.compile(r'(?:^File "(?:\./)?([^"\n]*)", lines? (\d+)[^\n]*\n)?^Error:(.*)', re.M | re.S)
_LONGEST_MESSAGE = 200  # characters; Coq may print a whole goal


def objection(
    text: str, timeout: float | None, spent: float = 0, watch: Callable[[str], None] | None = None
) -> str | None:
    """Why this text of Answer.v is no certificate; None if it is one.

    Of the time limit, `spent` is gone. The library is compiled under a limit of its own.
    """
    whole, watch = timeout or inf, watch or (lambda activity: None)
    limit = whole if whole < _HURRIED else max(whole, _FOR_THE_LIBRARY)
    activity = "compiling the Coq library"
    advice = ". That is done once, and the finished part is kept: run again, or give a longer --timeout"
    try:
        with scratch_coqc() as coqc:
            watch(activity)
            compile_library(coqc, time.monotonic() + limit)
            limit, activity, advice = whole, f"Coq was checking {ANSWER}", ""
            watch("checking the certificate with Coq")
            deadline = time.monotonic() + limit - spent
            (coqc.folder / ANSWER).write_text(text, "utf-8")
            coqc.run(*FLAGS, ANSWER, deadline=deadline)
            foreign = foreign_assumptions(coqc, ["Answer"], ["Answer.answer"], deadline)
    except TimeoutError:
        return f"out of time after {limit:g} s, while {activity}{advice}"
    except CoqError as error:
        return _rejection(str(error), text, activity)
    except Undecided as obstacle:
        return str(obstacle)
    except OSError as error:
        return f"Coq could not be run: {error}"
    return f"the proof rests on what Coq has not checked: {', '.join(foreign)}" if foreign else None


def foreign_assumptions(
    coqc: Coqc, modules: Sequence[str], theorems: Sequence[str], deadline: float
) -> list[str]:
    """What the theorems assume beyond the standard axioms. coqc accepts `Admitted`, so it must be asked."""
    # Nothing is imported, so Coq prints each name with its module, and none can pass for a standard one.
    lines = [
        f"From {NAME} Require {' '.join(modules)}.",
        f"Definition all := {''.join(f'let _ := @{name} in ' for name in theorems)}I.",
        "Print Assumptions all.",
    ]
    (coqc.folder / "Assumed.v").write_text("\n".join(lines) + "\n", "utf-8")
    printed = coqc.run(*FLAGS, "Assumed.v", deadline=deadline).strip()
    if printed == "Closed under the global context":
        return []
    heading, _, entries = printed.partition("\n")
    if heading != "Axioms:" or not entries:
        raise Undecided("Coq did not list the assumptions of the proof")
    return [name for name in re.findall(r"^[^\s:]+", entries, re.M) if name not in STANDARD_AXIOMS]


def _rejection(output: str, text: str, activity: str) -> str:
    found = _ERROR.search(output)
    file, line, message = found.groups() if found else (None, None, output)
    message = " ".join(message.split()).rstrip(".")
    message = message[:_LONGEST_MESSAGE] + " …" * (len(message) > _LONGEST_MESSAGE)
    if file == ANSWER and line:
        return f"Coq rejected {step_at(text, int(line))} ({ANSWER}, line {line}): {message}"
    return f"an error{f' in {file}' if file else ''} while {activity}: {message}"
