"""The target loss: what it charges a hypothesis, and so which hypotheses Definition 2 calls bad."""

from collections.abc import Collection
from enum import Enum

from flint import fmpq

from symcalib.checks.sampling.evaluation import possible_signs
from symcalib.checks.sampling.intervals import ZERO, End, Interval
from symcalib.checks.sampling.links import Path, Triple
from symcalib.checks.sampling.partitions import Part, overlay
from symcalib.checks.sampling.signs import signs


class Outcome(Enum):
    """The target's loss for y = +1 and for y = −1."""

    POSITIVE = (0, 1)
    NEGATIVE = (1, 0)
    STRADDLES = (1, 1)

    def inner_risk(self, eta: fmpq) -> fmpq:
        plus, minus = self.value
        return eta * int(plus) + (1 - eta) * int(minus)


def bad_outcomes(
    candidates: Collection[Outcome], rivals: Collection[Outcome], eta: fmpq, epsilon: End | None = None
) -> set[Outcome]:
    """The candidates whose inner risk exceeds that of the best rival: at all, or by at least `epsilon`."""
    if not rivals:
        return set()
    best = min(rival.inner_risk(eta) for rival in rivals)
    excess = {outcome: outcome.inner_risk(eta) - best for outcome in candidates}
    return {outcome for outcome, by in excess.items() if (by > ZERO if epsilon is None else by >= epsilon)}


def possible_outcomes(triple: Triple[Interval], target: str) -> list[Outcome]:
    if target == "standard":
        return _outcomes(possible_signs(triple.value), None)
    return _outcomes(possible_signs(triple.lower), possible_signs(triple.upper))


def outcomes_along(path: Path, target: str) -> list[Part[list[Outcome]]]:
    """A partition of the path by outcome. A part has several where the enclosures cannot tell."""
    low, high, (lower, value, upper) = path
    if target == "standard":
        return [
            Part(start, stop, _outcomes(_any(sign), None)) for start, stop, sign in signs(value, low, high)
        ]
    return [
        Part(start, stop, _outcomes(_any(of_lower), _any(of_upper)))
        for start, stop, (of_lower, of_upper) in overlay(signs(lower, low, high), signs(upper, low, high))
    ]


def _any(sign: int | None) -> list[int]:
    return [-1, 0, 1] if sign is None else [sign]


def _outcomes(first: list[int], of_upper: list[int] | None) -> list[Outcome]:
    """From the possible signs of M̲ and M̄, or of f(x) alone, where sign(0) = +1."""
    if of_upper is None:
        return [Outcome.POSITIVE] * (max(first) >= 0) + [Outcome.NEGATIVE] * (min(first) < 0)
    return (
        [Outcome.POSITIVE] * (max(first) > 0 and max(of_upper) > 0)
        + [Outcome.NEGATIVE] * (min(first) < 0 and min(of_upper) < 0)
        + [Outcome.STRADDLES] * (min(first) <= 0 <= max(of_upper))
    )
