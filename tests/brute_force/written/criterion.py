"""Definition 2: calibration fails where hypotheses that are bad for the target reach the least inner risk."""

from functools import cached_property
from itertools import pairwise

from flint import fmpq

from brute_force.definitions import ties
from brute_force.families import NEED, SUPPLY
from brute_force.formulas import Unclear
from brute_force.norms import Failure, norms_to_test
from brute_force.rationals import HALF, ONE, ZERO, fraction
from brute_force.tracks import least_norm

from .cells import cells, tracks
from .curved import Curved
from .expressions import compiled
from .places import Places

ADVERSARIAL = "Piecewise((1, inf(t) <= 0), (0, True))"
BESIDE = fmpq(1, 10**5)
KNOT_NORMS = 4  # how many norms are sampled among the knots of a curved loss


class Straight:
    """All the candidates of one kind for a piecewise-linear loss, as pairs of losses."""

    def __init__(self, points):
        self.points = points

    def least(self, eta):
        return min(minus + eta * (plus - minus) for plus, minus in self.points)

    def stays_above(self, eta, level):
        return True


class Judge:
    """`setting` gives the family. The loss must be bounded below on it, and `values` fix every name."""

    def __init__(self, loss, target, assumptions, setting, values):
        self.setting = setting
        self.loss, self.target = compiled(loss, values), compiled(target, values)
        self.places = Places(assumptions, values)
        self._cells, self.costs = cells(self.loss, self.target, setting, loss_may_jump="Piecewise" in loss)
        self._pieces = [piece for cell in self._cells for piece in cell.pieces]
        self._is_straight = all(piece.degree <= 1 and not piece.guards for piece in self._pieces)
        self._at_norm = {}

    @property
    def search_is_complete(self):
        return self._is_straight or self.places.is_empty

    def find_failure(self):
        """A failure is a proof. None is one if the search is complete, as in `brute_force.find_failure`."""
        doubts = []
        for t in filter(self.places.allow_norm, self._norms()):
            for eta in self._etas(t):
                if self._seems_to_fail(t, eta) and self.places.allow(t, eta):
                    try:
                        if self.fails_at(t, eta):
                            return Failure(fraction(t), fraction(eta))
                    except Unclear as doubt:
                        doubts.append(doubt)
                        if len(doubts) > 3:
                            raise
        if doubts:
            raise doubts[0]
        return None

    def fails_at(self, t, eta):
        """Either answer is proved."""
        good, bad = self._sides(t, eta)
        if not bad:
            return False
        least_good, least_bad = (min(kind.least(eta) for kind in side) for side in (good, bad))
        if least_bad <= least_good and all(kind.stays_above(eta, least_bad) for kind in good):
            return True
        # Some good hypothesis is now known to lie below this level.
        level = least_bad if least_bad <= least_good else (least_good + least_bad) / 2
        if not all(kind.stays_above(eta, level) for kind in bad):
            raise Unclear(f"the least risks at t = {t}, η = {eta} are known only roughly")
        return False

    def least_risk(self, t, eta, tolerance):
        """At most `tolerance` too high."""
        kinds = self._kinds_at(t).values()
        least = min(kind.least(eta) for kind in kinds)
        if not all(kind.stays_above(eta, least - tolerance) for kind in kinds):
            raise Unclear(f"the least risk at t = {t}, η = {eta} is not known")
        return least

    def least_target_risk(self, t, eta):
        return min(self._target_risks(t, eta).values())

    def _seems_to_fail(self, t, eta):
        good, bad = self._sides(t, eta)
        return bad and min(kind.least(eta) for kind in bad) <= min(kind.least(eta) for kind in good)

    def _sides(self, t, eta):
        """The kinds that are optimal for the target, and the others."""
        kinds, risks = self._kinds_at(t), self._target_risks(t, eta)
        least = min(risks.values())
        return [kinds[k] for k in kinds if risks[k] == least], [kinds[k] for k in kinds if risks[k] > least]

    def _target_risks(self, t, eta):
        return {k: eta * self.costs[k][0] + (1 - eta) * self.costs[k][1] for k in self._kinds_at(t)}

    def _kinds_at(self, t):
        key = "any" if self.setting.family == "all" else str(t)
        if key not in self._at_norm:
            members = {}
            if self._is_straight:
                for track in (track for track in self._tracks if track.exists_at(t)):
                    members.setdefault(track.kind, []).append(track.losses_at(t))
            else:
                for cell in (cell for cell in self._cells if cell.exists_at(t)):
                    members.setdefault(cell.kind, []).extend(cell.pieces)
            self._at_norm[key] = {
                kind: Straight(each) if self._is_straight else Curved(each, t)
                for kind, each in members.items()
            }
        return self._at_norm[key]

    @cached_property
    def _tracks(self):
        return tracks(self._cells)

    def _norms(self):
        # Any kinds may be the ones that exist at a norm.
        etas = sorted({ZERO, ONE, *(eta for a in self.costs for b in self.costs for eta in ties([a, b]))})
        stops = self.places.norm_stops(etas)
        if self._is_straight:
            return norms_to_test(self._tracks, [*etas, *self.places.bounds], stops)
        if self.setting.family == "all" and all(bound.degree() < 1 for bound in self.places.bounds):
            return [t for t in _with_middles(stops) if self.places.allow_norm(t)][:1]
        stops |= {cell.first for cell in self._cells if 0 <= cell.first <= 1}
        corners = [corner for piece in self._pieces for corner in piece.polytope.corners]
        knots = sorted(t for t in {least_norm(c[NEED], c[SUPPLY]) for c in corners} if t and 0 < t < 1)
        knots = [t for t in knots if self.places.allow_norm(t) and t not in stops]
        beside = {t + BESIDE for t in stops if t + BESIDE < 1}
        # An upper bound may be open.
        beside |= {t - BESIDE for t in stops if t > BESIDE and not self.places.allow_norm(t)}
        return sorted(stops | beside | set(knots[:: 1 + len(knots) // (KNOT_NORMS + 1)]), reverse=True)

    def _etas(self, t):
        """For a piecewise-linear loss these cover every allowed η.

        Where the least risk is linear in η and the bad set stays the same, the gap is concave and not
        negative, so if it vanishes inside such a stretch it vanishes in the middle.
        """
        kinds = self._kinds_at(t)
        stops = {ZERO, ONE, *self.places.ends_at(t), *ties([self.costs[k] for k in kinds])}
        turns = ties([point for kind in kinds.values() for point in kind.points])
        if self._is_straight:
            return _with_middles({*stops, *turns})
        beside = {eta + side * BESIDE for eta in stops for side in (-1, 1)}
        etas = {HALF, *_with_middles(stops), *beside, *turns}
        return sorted(eta for eta in etas if 0 <= eta <= 1 and self.places.allow(t, eta))


def _with_middles(stops):
    return [*(stops := sorted(stops)), *((a + b) / 2 for a, b in pairwise(stops))]
