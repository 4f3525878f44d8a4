"""`risks`: consistency on a finite distribution in the plane."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import sympy as sp

from symcalib.api.running import DEFAULT_TIMEOUT, refuse_bad_limits, run
from symcalib.audit import library
from symcalib.audit import risks as computing
from symcalib.model.distribution import Atom, Bounds, PlaneRisks, Vector
from symcalib.model.errors import InputError, is_internal
from symcalib.model.problem import Problem
from symcalib.reading.distributions import Numbers, read_direction, read_distribution
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Sources, read_problem
from symcalib.report.risks import headline, risks_document, risks_text


@dataclass(frozen=True, repr=False)
class Risks:
    """What `risks` found. A risk has a `lower` and an `upper` bound, which are equal where it is exact."""

    _found: PlaneRisks
    _problem: Problem
    _atoms: tuple[Atom, ...]
    _w: Vector | None

    @property
    def consistent(self) -> bool | None:
        """Whether minimising the surrogate risk minimises the adversarial one on this distribution."""
        return self._found.consistent

    @property
    def hypothesis(self) -> dict[str, Bounds]:
        """The risks of `w`: adversarial, surrogate and margin (margin-based)."""
        return dict(self._found.hypothesis)

    @property
    def minimal(self) -> dict[str, Bounds]:
        """Their infima over the linear family, and bayes: that of the last over all functions."""
        return dict(self._found.minimal)

    @property
    def reason(self) -> str | None:
        """Why it stopped early."""
        return self._found.reason

    @property
    def internal_error(self) -> bool:
        return is_internal(self.reason)

    def to_dict(self) -> dict[str, Any]:
        return risks_document(self._found, self._problem, self._atoms, self._w)

    def __str__(self) -> str:
        refuted = [name for name, each in library.statements().items() if each.correction]
        return risks_text(self._found, self._problem, self._atoms, self._w, refuted)

    def __repr__(self) -> str:
        return f"<Risks: {headline(self._found)}>"


def risks(
    loss: Source,
    points: Iterable[Numbers],
    *,
    w: Numbers | None = None,
    sup: bool = False,
    values: Mapping[str | sp.Symbol, Source] | None = None,
    assume: Sources = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Risks:
    """The minimal risks of linear hypotheses, those of `w`, and which theorems on consistency apply.

    A point is (x₁, x₂, label) or (x₁, x₂, label, mass). `values` must fix gamma and every other parameter.
    """
    refuse_bad_limits(timeout, seed)
    problem, _ = read_problem(loss, sup=sup, values=values, assume=assume)
    if problem.parameters:
        flags = " ".join(f"--set {symbol}=VALUE" for symbol in problem.parameters)
        raise InputError(f"risks are numbers, so every parameter needs a value: add {flags}")
    atoms, direction = read_distribution(points), None if w is None else read_direction(w)
    found, interruption = run(
        partial(computing.risks, problem, atoms, direction, seed), timeout, PlaneRisks()
    )
    return Risks(replace(found, reason=found.reason or interruption), problem, atoms, direction)
