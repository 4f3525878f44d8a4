"""`risks`: consistency on a finite distribution in the plane."""

from collections.abc import Iterable
from functools import partial

from symcalib.api.results import Answered, formula_member, member
from symcalib.api.running import DEFAULT_TIMEOUT, answered, refuse_bad_limits
from symcalib.audit import risks as computing
from symcalib.model.distribution import PlaneRisks
from symcalib.model.errors import InputError
from symcalib.reading.distributions import Numbers, read_direction, read_distribution
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Assignments, Sources, read_problem
from symcalib.report.answers import risks as report


class Risks(Answered[PlaneRisks], report=report):
    """What `risks` found. A risk has a `lower` and an `upper` bound, which are equal where it is exact."""

    consistent = member(
        "consistent",
        "Whether minimising the surrogate risk minimises the adversarial one on this distribution.",
    )
    reason = member("reason", "Why it stopped early.")
    hypothesis = formula_member(
        "hypothesis", "The risks of `w`: adversarial, surrogate and margin (margin-based)."
    )
    minimal = formula_member(
        "minimal", "Their infima over the linear family, and bayes: that of the last over all functions."
    )


def risks(
    loss: Source,
    points: Iterable[Numbers],
    *,
    w: Numbers | None = None,
    sup: bool = False,
    values: Assignments = None,
    assume: Sources = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Risks:
    """The minimal risks of linear hypotheses, those of `w`, and which theorems on consistency apply.

    A point is (x₁, x₂, label) or (x₁, x₂, label, mass). `values` must fix gamma and every other parameter.
    """
    refuse_bad_limits(timeout, seed)
    problem, own = read_problem(loss, sup=sup, values=values, assume=assume)
    if problem.parameters:
        flags = " ".join(f"--set {symbol}=VALUE" for symbol in problem.parameters)
        raise InputError(f"risks are numbers, so every parameter needs a value: add {flags}")
    asked = PlaneRisks(problem, read_distribution(points), None if w is None else read_direction(w))
    return Risks(answered(partial(computing.risks, asked, seed), timeout, asked), own)
