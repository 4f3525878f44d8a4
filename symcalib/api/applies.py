"""`applies`: the paper's theorems as tools."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import sympy as sp

from symcalib.api.results import Printable, theirs
from symcalib.api.running import DEFAULT_TIMEOUT, refuse_bad_limits, run
from symcalib.audit import applying
from symcalib.model.audit import Application
from symcalib.model.problem import Problem
from symcalib.reading.expressions import Source
from symcalib.reading.own_symbols import OwnSymbols
from symcalib.reading.problems import Sources, read_problem
from symcalib.reading.written_family import FamilySource
from symcalib.report.answers.applies import application_fields, applications_document
from symcalib.report.document import Document
from symcalib.report.json_fields import Fields, problem_fields


@dataclass(frozen=True, repr=False)
class Applications(Printable):
    """What `applies` found."""

    _found: tuple[Application, ...]
    _problem: Problem
    _own: OwnSymbols
    reason: str | None  # why it stopped early

    @property
    def theorems(self) -> dict[str, Application]:
        """By id. Each `applies` under a condition, and then gives its `conclusion`; None is undecided."""
        return {
            x.id: replace(x, applies=theirs(x.applies, self._own), conclusion=theirs(x.conclusion, self._own))
            for x in self._found
        }

    def _document(self) -> Document:
        return applications_document(self._found, self._problem, self.reason)

    def _fields(self) -> Fields:
        theorems = list(map(application_fields, self._found))
        return {"theorems": theorems, "reason": self.reason, **problem_fields(self._problem)}

    def __repr__(self) -> str:
        names = [each.id for each in self._found if each.applies not in (None, sp.false)]
        return f"<Applications: {', '.join(names) or 'none'}>"


def applies(
    loss: Source,
    family: FamilySource = "linear",
    *,
    sup: bool = False,
    link: Source | None = None,
    weight: Sources = None,
    values: Mapping[str | sp.Symbol, Source] | None = None,
    assume: Sources = None,
    norm: Source | None = None,
    target: str = "adversarial",
    p: Source = 2,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Applications:
    """Test the hypotheses of each of the paper's theorems about calibration. The arguments are `derive`'s."""
    refuse_bad_limits(timeout, seed)
    flags: dict[str, Any] = {"link": link, "weight": weight, "values": values, "assume": assume, "norm": norm}
    problem, own = read_problem(loss, family, sup=sup, target=target, p=p, **flags)
    start = {name: Application(name) for name in applying.theorems()}
    found, interruption = run(partial(applying.applications, problem, seed), timeout, start)
    return Applications(tuple(found.values()), problem, own, interruption)
