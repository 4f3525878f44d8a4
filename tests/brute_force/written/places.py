"""The pairs (norm, η) at which the assumptions ask for calibration."""

from itertools import combinations

from flint import fmpq_poly

from brute_force.rationals import ONE, ZERO

from .expressions import View, X, Y, compiled
from .polytopes import Polytope
from .regions import Region, regions

SQUARE = Polytope.polygon([(t, eta, ZERO) for t, eta in ((ZERO, ZERO), (ONE, ZERO), (ONE, ONE), (ZERO, ONE))])


class Places:
    def __init__(self, assumptions, values):
        self._tests = [compiled(text, values) for text in assumptions]
        cut = [pair for face in SQUARE.faces() for pair in regions(face, self._hold)]
        allowed = [region.polytope for region, holds in cut if holds]
        self.is_empty = not allowed
        self._corners = [corner for polytope in allowed for corner in polytope.corners]
        self._spans = {(min(part.corners)[0], max(part.corners)[0]) for part in allowed}
        edges = [(a, b) for polytope in allowed for a, b in polytope.edges() if a[0] != b[0]]
        lines = [fmpq_poly([-a[0], 1]) * (b[1] - a[1]) / (b[0] - a[0]) + a[1] for a, b in edges]
        # The bounds on η, as polynomials in the norm.
        self.bounds = list({str(line): line for line in lines}.values())

    def allow(self, t, eta):
        return self._hold(Region(Polytope.simplex([(t, eta, ZERO)])))

    def allow_norm(self, t):
        return any(low < t < high or low == t == high for low, high in self._spans)

    def ends_at(self, t):
        """Between two of these η, all are allowed or none is."""
        ends = [*(bound(t) for bound in self.bounds), *(eta for norm, eta, _ in self._corners if norm == t)]
        return [eta for eta in ends if 0 <= eta <= 1]

    def norm_stops(self, etas):
        """Where what is allowed changes its shape, or a bound passes another or one of `etas`."""
        gaps = [a - b for a, b in combinations([*self.bounds, *map(fmpq_poly, etas)], 2)]
        crossings = [-gap[0] / gap[1] for gap in gaps if gap.degree() == 1]
        return {t for t in (*crossings, *(corner[0] for corner in self._corners)) if 0 <= t <= 1}

    def _hold(self, region):
        return all(test(View(region, X, eta=Y)) for test in self._tests)
