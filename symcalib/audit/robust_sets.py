"""The heaviest sets of points at which one affine hypothesis is robustly right."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from flint import fmpq

from symcalib.audit.margins import Margins, Point
from symcalib.crosscheck.intervals import ONE, ZERO


class RobustSets:
    """A hypothesis is adversarially optimal just if its least margins are positive on one of them."""

    def __init__(self, margins: Margins) -> None:
        heaviest, self._sets = ZERO, set[tuple[int, ...]]()
        for each in _candidates(margins):
            if (mass := sum((margins.masses[i] for i in each), ZERO)) > heaviest:
                heaviest, self._sets = mass, set()
            if mass == heaviest:
                self._sets.add(each)
        self.least_risk = 1 - heaviest

    def include_one(self, chosen: Sequence[bool]) -> bool:
        """Whether the chosen points include a whole set."""
        return any(all(chosen[i] for i in each) for each in self._sets)


def _candidates(margins: Margins) -> Iterator[tuple[int, ...]]:
    """Each can be robustly right, and each set that can lies in one of them.

    Scaling keeps a hypothesis right, so all that matters of W and B is whether B is 0.
    """
    forms, radius = margins.forms, margins.radius

    def clears(score: fmpq, distance: fmpq, v: Point) -> bool:
        return bool(score > 0 and score**2 > distance**2 * v.dot(v))

    yield ()
    if not margins.largest_bias:
        for v in _directions(forms):
            yield tuple(i for i, form in enumerate(forms) if clears(form.dot(v), radius, v))
        return
    for label in (1, -1):
        yield tuple(i for i, form in enumerate(forms) if form.b == label)
    positive = [form for form in forms if form.b > 0]
    for v in _directions(forms):
        scores = [form.dot(v) for form in forms]
        # The boundary lies just over γ below the lowest positive point that is right.
        for lowest in (form.dot(v) for form in positive):
            yield tuple(
                i
                for i, score in enumerate(scores)
                if (score >= lowest if forms[i].b > 0 else clears(score + lowest, 2 * radius, v))
            )


def _directions(forms: Sequence[Point]) -> Iterator[Point]:
    """Those in which a set can have its widest margin.

    That is along the shortest way between two convex hulls, or from the origin to one. It joins two corners,
    or is normal to an edge. They come one by one, since for a large input they would fill the memory.
    """
    signed = dict.fromkeys(Point(form.v1, form.v2) for form in forms)
    yield from signed
    for first, second in combinations(signed, 2):
        edge = first.plus(-ONE, second)
        yield from (first.plus(ONE, second), Point(-edge.v2, edge.v1), Point(edge.v2, -edge.v1))
