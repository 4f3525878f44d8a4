"""A profile as a table of variation, in which a turn without a plain formula stays inside its stretch."""

from itertools import dropwhile, pairwise

import sympy as sp

from symcalib.solver.transcendental.places import Crossing, Place
from symcalib.solver.transcendental.profiles import Profile
from symcalib.terms.errors import Unknown
from symcalib.terms.variation import Trend

Stretches = tuple[tuple[sp.Expr, Trend], ...]  # where each begins, and its trend

_BY_SIGN: dict[int, Trend] = {-1: "falls", 0: "is constant", 1: "never falls"}


def stretches(profile: Profile) -> Stretches:
    """Two falls are not joined, since the slope may be 0 between them."""
    steps = zip(pairwise(profile.stations), profile.steps, strict=True)
    signs = [(left.place, sign) for (left, right), sign in steps if left.side > 0 > right.side]
    found: list[tuple[sp.Expr, Trend]] = []
    for position, (place, sign) in enumerate(signs):
        before = found[-1][1] if found else None
        if sign >= 0 and before in ("never falls", "turns"):
            continue
        # That it is constant matters only on the way to a fall.
        trend = _BY_SIGN[sign if sign or any(x < 0 for _, x in signs[position:]) else 1]
        if sign >= 0 and before == "is constant":
            found[-1] = (found[-1][0], trend)
        elif sign >= 0 and before == "falls" and not _is_plain(place):
            found[-1] = (found[-1][0], "turns")
        elif isinstance(place, Crossing):
            raise Unknown("a fall begins at a point that has no closed form")
        else:
            found.append((place, trend))
    return tuple(found)


def is_one_turn(tables: list[Stretches]) -> bool:
    """Whether one stretch that turns would say as much as all these tables, with no cases."""
    trends = [[trend for _, trend in table] for table in tables]
    after_the_fall = (list(dropwhile(lambda x: x == "falls", each)) for each in trends)
    return any("turns" in each for each in trends) and all(len(x) <= 1 for x in after_the_fall)


def _is_plain(place: Place) -> bool:
    """A root or a logarithm of parameters would have no value in the other cases."""
    return not isinstance(place, Crossing) and bool(place.is_number or place.is_rational_function())
