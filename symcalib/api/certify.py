"""`certify`: the answer of `derive` as a theorem that Coq checks."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import sympy as sp

from symcalib.api.derive import Result, derive
from symcalib.api.running import DEFAULT_TIMEOUT, watcher
from symcalib.model.derivation import Answer
from symcalib.model.errors import is_internal
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Assignments, Sources
from symcalib.reading.written_family import FamilySource
from symcalib.report.answers import certify as report
from symcalib.report.answers import derive as derive_report
from symcalib.report.json_fields import Fields
from symcalib.report.plots.files import PathLike
from symcalib.report.printers.text import text
from symcalib.tasks.coq_check import objection
from symcalib.tasks.coq_folder import usable_folder, write_development
from symcalib.tasks.coq_writing import written


@dataclass(frozen=True, repr=False, kw_only=True)
class Certificate(Result, report=derive_report):
    """What `derive` found, and what Coq made of it."""

    output: Path | None  # the folder; None if nothing was written
    _objection: str | None

    @property
    def certified(self) -> bool:
        """Whether Coq accepted the proof, on no axioms but those of its standard library."""
        return self._objection is None

    @property
    def reason(self) -> str | None:
        """Why it is not certified."""
        return self._objection

    def _fields(self) -> Fields:
        return report.fields(self._answer, self.reason, self.output)

    def __str__(self) -> str:
        return text(report.document(self._answer, self.reason, self.output))

    def __repr__(self) -> str:
        status = "certified" if self.certified else f"not certified: {self.reason}"
        return f"<Certificate: {derive_report.headline(self._answer)}; {status}>"

    def _repr_latex_(self) -> None:
        """The verdict alone would look certified."""


def certify(
    loss: Source,
    family: FamilySource = "linear",
    *,
    output: PathLike,
    force: bool = False,
    sup: bool = False,
    link: Source | None = None,
    weight: Sources = None,
    values: Assignments = None,
    assume: Sources = None,
    norm: Source | None = None,
    target: Source = "adversarial",
    p: Source = 2,
    uniform: bool = False,
    solve_for: Source | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Certificate:
    """Derive the condition, write its proof in Coq to the folder `output`, and have Coq check that.

    The other arguments are those of `derive`. A folder that is not empty needs `force`.
    """
    folder, started = usable_folder(output, force), time.monotonic()
    flags: dict[str, Any] = {"link": link, "weight": weight, "values": values, "assume": assume, "norm": norm}
    flags |= {"sup": sup, "target": target, "p": p, "uniform": uniform, "timeout": timeout, "seed": seed}
    derived = derive(loss, family, solve_for=solve_for, **flags)
    answer = derived._answer
    if accepted := _accepted_as_stated(answer, timeout, started):
        write_development(folder, accepted, force)
        return Certificate(answer, derived._own, derived._seconds_left, output=folder, _objection=None)
    answer = answer.as_found
    script, reason = written(answer, timeout, time.monotonic() - started, watcher.get())
    write_development(folder, script, force)
    if script is not None:
        reason = objection(script, timeout, time.monotonic() - started, watcher.get())
    elif is_internal(reason) and answer.condition is not None:
        answer = answer.stopped(str(reason))
    place = None if script is None else folder
    return Certificate(answer, derived._own, derived._seconds_left, output=place, _objection=reason)


def _accepted_as_stated(answer: Answer, timeout: float | None, started: float) -> str | None:
    """A rearranged condition gets half of the time, since Coq may do better with the one that was found."""
    if answer.solved is None:
        return None
    # Coq seldom relates a root or a logarithm to what it inverts, and takes long to give up.
    if answer.problem.solve_for is None and _irrational(answer.solved) - _irrational(answer.condition):
        return None
    reserve = (started + timeout - time.monotonic()) / 2 if timeout else 0
    rearranged = replace(answer.as_found, condition=answer.solved)
    script, _ = written(rearranged, timeout, time.monotonic() - started + reserve, watcher.get())
    if script is None or objection(script, timeout, time.monotonic() - started + reserve, watcher.get()):
        return None
    return script


def _irrational(formula: sp.Basic) -> set[sp.Basic]:
    return {x for x in formula.atoms(sp.log, sp.Pow) if not (x.is_Pow and x.exp.is_Integer)}
