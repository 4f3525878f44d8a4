"""The target loss: what it charges a hypothesis, and so which hypotheses Definition 2 calls bad."""

from collections.abc import Collection
from enum import Enum
from functools import cache
from itertools import product

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.evaluation import possible_signs
from symcalib.crosscheck.intervals import ZERO, End, Interval
from symcalib.crosscheck.links import Path, Triple
from symcalib.crosscheck.partitions import Part, overlay
from symcalib.crosscheck.signs import signs
from symcalib.model.setting import ANY, Target

_ANY = (-1, 0, 1)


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


def possible_outcomes(triple: Triple[Interval], target: Target) -> tuple[Outcome, ...]:
    return _outcomes(target, *(tuple(possible_signs(each)) for each in triple))


def outcomes_along(path: Path, target: Target) -> list[Part[tuple[Outcome, ...]]]:
    """A partition of the path by outcome. A part has several where the enclosures cannot tell."""
    low, high, (lower, value, upper) = path
    if not target.sees_ball:
        return [Part(a, b, _outcomes(target, _ANY, _any(x), _ANY)) for a, b, x in signs(value, low, high)]
    ends = overlay(signs(lower, low, high), signs(upper, low, high))
    return [Part(a, b, _outcomes(target, _any(x), _ANY, _any(y))) for a, b, (x, y) in ends]


def _any(sign: int | None) -> tuple[int, ...]:
    return _ANY if sign is None else (sign,)


@cache
def _outcomes(target: Target, *possible: tuple[int, ...]) -> tuple[Outcome, ...]:
    """From the possible signs of M̲, f(x) and M̄."""
    triples = [map(sp.Integer, each) for each in product(*possible) if list(each) == sorted(each)]
    points = [dict(zip(ANY, triple, strict=True)) for triple in triples]
    return tuple(Outcome(cell.costs) for cell in target.cells if any(map(cell.where.xreplace, points)))
