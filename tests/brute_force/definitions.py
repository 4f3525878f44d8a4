"""Definitions 2 and 4 at one norm. Every answer is exact."""

from itertools import pairwise
from math import inf

from .cells import NEGATIVE, POSITIVE, STRADDLING
from .parabolas import least_risks_by_cell
from .rationals import HALF, ONE, ZERO, fraction, rational
from .tracks import tracks


def minimal_risk(loss, setting, t, eta):
    return fraction(min(least_risks(loss, setting, t, eta).values()))


def delta(loss, setting, t, eta, epsilon):
    """Definition 4; `math.inf` when no hypothesis has an adversarial excess of ε."""
    risks = least_risks(loss, setting, t, eta)
    excess = target_excess(risks, rational(eta))
    bad = [risks[kind] for kind in risks if excess[kind] >= rational(epsilon)]
    return fraction(min(bad) - min(risks.values())) if bad else inf


def fails_at(loss, setting, t, eta):
    """Whether δ is 0 for some ε > 0."""
    return _bad_is_minimal(least_risks(loss, setting, t, eta), rational(eta))


def failing_eta(loss, setting, t):
    """An η at which a piecewise-linear loss fails at norm t, or None if all of [0, 1] passes.

    Where the minimal risk is linear in η and the bad set stays the same, the gap is concave and not
    negative, so if it vanishes inside such a stretch it vanishes in the middle.
    """
    candidates = _candidates(loss, setting, rational(t))
    stops = sorted([ZERO, HALF, ONE, *ties([losses for _, losses in candidates])])
    for eta in [HALF, *stops, *((a + b) / 2 for a, b in pairwise(stops))]:
        if _bad_is_minimal(_least_among(candidates, eta), eta):
            return fraction(eta)
    return None


def least_risks(loss, setting, t, eta):
    """The infimum of the surrogate's inner risk over each kind of hypothesis that exists at norm t."""
    t, eta = rational(t), rational(eta)
    if loss.degree > 1:
        return _least_by_kind(least_risks_by_cell(loss, setting, t, eta))
    return _least_among(_candidates(loss, setting, t), eta)


def target_excess(kinds, eta):
    """The adversarial 0/1 inner risk of each kind, less the least among them."""
    risks = {POSITIVE: 1 - eta, NEGATIVE: eta, STRADDLING: ONE}
    least = min(risks[kind] for kind in kinds)
    return {kind: risks[kind] - least for kind in kinds}


def ties(points):
    """The η at which the least of η·x + (1 − η)·y passes from one point to another."""
    return [(a[1] - b[1]) / (a[1] - b[1] + b[0] - a[0]) for a, b in pairwise(lower_left_hull(points))]


def lower_left_hull(points):
    """The corners of the convex hull that minimise η·x + (1 − η)·y for some 0 < η < 1, by increasing x."""
    chain = []
    for x, y in sorted(points):
        if chain and y >= chain[-1][1]:
            continue
        while len(chain) > 1:
            (ax, ay), (bx, by) = chain[-2:]
            if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                break
            chain.pop()
        chain.append((x, y))
    return chain


def _candidates(loss, setting, t):
    if not 0 <= t <= 1:
        raise ValueError("the norm must lie in [0, 1]")
    return [(track.kind, track.losses_at(t)) for track in tracks(loss, setting) if track.exists_at(t)]


def _least_among(candidates, eta):
    return _least_by_kind((kind, minus + eta * (plus - minus)) for kind, (plus, minus) in candidates)


def _least_by_kind(risks):
    least = {}
    for kind, risk in risks:
        if kind not in least or risk < least[kind]:
            least[kind] = risk
    return least


def _bad_is_minimal(risks, eta):
    least = min(risks.values())
    return any(excess > 0 and risks[kind] == least for kind, excess in target_excess(risks, eta).items())
