"""`risks`: consistency on a finite distribution in the plane."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import sympy as sp

from symcalib.api.results import Printable, member
from symcalib.api.running import DEFAULT_TIMEOUT, refuse_bad_limits, run
from symcalib.audit import library
from symcalib.audit import risks as computing
from symcalib.model.distribution import Atom, Bounds, PlaneRisks, Vector
from symcalib.model.errors import InputError
from symcalib.model.problem import Problem
from symcalib.reading.distributions import Numbers, read_direction, read_distribution
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Sources, read_problem
from symcalib.report.answers.risks import headline, risks_document, risks_fields
from symcalib.report.document import Document
from symcalib.report.json_fields import Fields


@dataclass(frozen=True, repr=False)
class Risks(Printable):
    """What `risks` found. A risk has a `lower` and an `upper` bound, which are equal where it is exact."""

    _found: PlaneRisks
    _problem: Problem
    _atoms: tuple[Atom, ...]
    _w: Vector | None

    consistent = member(
        "_found.consistent",
        "Whether minimising the surrogate risk minimises the adversarial one on this distribution.",
    )
    reason = member("_found.reason", "Why it stopped early.")

    @property
    def hypothesis(self) -> dict[str, Bounds]:
        """The risks of `w`: adversarial, surrogate and margin (margin-based)."""
        return dict(self._found.hypothesis)

    @property
    def minimal(self) -> dict[str, Bounds]:
        """Their infima over the linear family, and bayes: that of the last over all functions."""
        return dict(self._found.minimal)

    def _document(self) -> Document:
        refuted = [name for name, each in library.statements().items() if each.correction]
        return risks_document(self._found, self._problem, self._atoms, self._w, refuted)

    def _fields(self) -> Fields:
        return risks_fields(self._found, self._problem, self._atoms, self._w)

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
