"""`applies`: the paper's theorems as tools."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import sympy as sp

from symcalib.api.derive import as_sympy_would
from symcalib.api.running import DEFAULT_TIMEOUT, refuse_bad_limits, run
from symcalib.audit import applying
from symcalib.model.audit import Application
from symcalib.model.errors import is_internal
from symcalib.model.problem import Problem
from symcalib.reading.expressions import Source
from symcalib.reading.own_symbols import OwnSymbols
from symcalib.reading.problems import Sources, read_problem
from symcalib.reading.written_family import FamilySource
from symcalib.report.applications import applications_document, applications_text


@dataclass(frozen=True, repr=False)
class Applications:
    """What `applies` found."""

    _found: tuple[Application, ...]
    _problem: Problem
    _own: OwnSymbols
    reason: str | None  # why it stopped early

    @property
    def theorems(self) -> dict[str, Application]:
        """By id. Each `applies` under a condition, and then gives its `conclusion`; None is undecided."""

        def theirs(formula: sp.Basic | None) -> sp.Basic | None:
            return None if formula is None else as_sympy_would(self._own.restore(formula))

        return {
            x.id: replace(x, applies=theirs(x.applies), conclusion=theirs(x.conclusion)) for x in self._found
        }

    @property
    def internal_error(self) -> bool:
        return is_internal(self.reason)

    def to_dict(self) -> dict[str, Any]:
        return applications_document(self._found, self._problem, self.reason)

    def __str__(self) -> str:
        return applications_text(self._found, self._problem, self.reason)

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
