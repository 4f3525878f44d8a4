"""`risks`: consistency on a finite distribution in the plane."""

from dataclasses import replace
from functools import partial

from symcalib.api.results import Answered, formula_member, member
from symcalib.api.running import DEFAULT_TIMEOUT, answered, refuse_bad_limits
from symcalib.audit import risks as computing
from symcalib.model.distribution import PlaneRisks, Weights
from symcalib.model.errors import InputError
from symcalib.model.problem import Problem
from symcalib.model.symbols import B, W, gamma
from symcalib.reading.distributions import Numbers, Points, read_affine, read_direction, read_distribution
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
        "minimal", "Their infima over the family, and bayes: that of the last over all functions."
    )


def risks(
    loss: Source,
    points: Points,
    *,
    family: str = "linear",
    w: Numbers | None = None,
    sup: bool = False,
    values: Assignments = None,
    assume: Sources = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Risks:
    """The minimal risks of the family, those of `w`, and which theorems on consistency apply.

    A point is (x₁, x₂, label) or (x₁, x₂, label, mass). `points` is a list of them, an array with one in each
    row, or the path of a CSV file. `values` must fix gamma and every other parameter.
    `family` is linear or affine. A linear `w` is scaled to norm 1; an affine one ends in its bias.
    """
    refuse_bad_limits(timeout, seed)
    if not isinstance(family, str) or family.strip().lower() not in computing.FAMILIES:
        raise InputError(f"risks takes the family {' or '.join(computing.FAMILIES)}, not {family!r}")
    problem, own = read_problem(loss, family, sup=sup, values=values, assume=assume, plain_for="risks")
    if problem.parameters:
        flags = " ".join(f"--set {symbol}=VALUE" for symbol in problem.parameters)
        raise InputError(f"risks are numbers, so every parameter needs a value: add {flags}")
    asked = PlaneRisks(problem, read_distribution(points))
    if asked.has_bias:
        _refuse_irrational_sizes(problem)
    if w is not None:
        asked = replace(asked, w=_read_hypothesis(w, asked))
    return Risks(answered(partial(computing.risks, asked, seed), timeout, asked), own)


def _refuse_irrational_sizes(problem: Problem) -> None:
    for name, value in problem.values:
        if name in (W, B, gamma) and not value.is_Rational:
            raise InputError(f"on the affine family {name} must be a fraction or a decimal; it is {value}")


def _read_hypothesis(w: Numbers, asked: PlaneRisks) -> Weights:
    values = dict(asked.problem.values)
    return read_affine(w, values[W], values[B]) if asked.has_bias else read_direction(w)
