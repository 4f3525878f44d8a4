"""Definition 2 over all norms, for piecewise-linear losses."""

from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from .definitions import failing_eta, lower_left_hull
from .rationals import HALF, ONE, ZERO, fraction, rational
from .tracks import tracks

ROOT_GRID = 2**42


class Failure(NamedTuple):
    t: Fraction
    eta: Fraction


@lru_cache(maxsize=8)
def find_failure(loss, setting):
    """A norm and an η at which calibration fails, or None. Honours `setting.norm`.

    A failure is always a proof. None is a proof too, but for one gap: a critical norm may be
    irrational, and norms within 10⁻¹² of such a one are not examined (those on both sides are).
    """
    norms = norms_to_test(tracks(loss, setting)) if setting.norm is None else [setting.norm]
    for t in norms:
        if (eta := failing_eta(loss, setting, t)) is not None:
            return Failure(fraction(t), eta)
    return None


def norms_to_test(all_tracks, etas=(ZERO, HALF, ONE), more_stops=()):
    """Every rational norm at which the verdict could change, and one inside each stretch between.

    `etas` are those at which the bad set, or what is asked, changes: numbers, or polynomials in the norm.
    """
    ends = [t for track in all_tracks for t in (track.start, track.end)]
    stops = sorted({ZERO, ONE, *(t for t in (*ends, *more_stops) if 0 < t < 1)})
    yield from reversed(stops)
    stretches = list(pairwise(stops))
    while stretches:
        low, high = stretches.pop()
        t = (low + high) / 2
        yield t
        present = [track for track in all_tracks if track.exists_at(t)]
        roots = [root for guard in _guards(present, t, etas) for root in _roots(guard)]
        # Past a root the hull is another one, with other guards, so each part is examined afresh.
        if roots := sorted({(a, b) for a, b in roots if low < b and a < high}):
            yield from (a for a, b in roots if a == b)
            gaps = pairwise([(low, low), *roots, (high, high)])
            stretches += [(a, b) for (_, a), (b, _) in gaps if a < b]


def _guards(present, t, etas):
    """Polynomials in the norm. Until one vanishes, the same candidates are minimal as at t.

    They place every candidate against each edge of the hull, and against the best for each of `etas`.
    """
    points = [track.losses_at(t) for track in present]
    chain = [present[points.index(point)] for point in lower_left_hull(points)]
    lines = [
        (
            a.minus * b.scale - a.scale * b.minus,
            a.scale * b.plus - a.plus * b.scale,
            a.plus * b.minus - a.minus * b.plus,
        )
        for a, b in pairwise(chain)
    ]
    for eta in map(fmpq_poly, etas if present else ()):
        here = eta(t)
        risks = [here * plus + (1 - here) * minus for plus, minus in points]
        best = present[risks.index(min(risks))]
        lines.append((eta * best.scale, (1 - eta) * best.scale, (eta - 1) * best.minus - eta * best.plus))
    return [x * track.plus + y * track.minus + z * track.scale for x, y, z in lines for track in present]


def _roots(polynomial):
    """A rational root as (r, r), an irrational one as a tiny interval around it."""
    if polynomial.degree() < 1:
        return
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            root = rational(-factor[0] / factor[1])
            yield root, root
            continue
        for root, _ in factor.complex_roots():
            if root.imag == 0:
                nearest = round(float(root.real) * ROOT_GRID)
                yield fmpq(nearest - 1, ROOT_GRID), fmpq(nearest + 1, ROOT_GRID)
