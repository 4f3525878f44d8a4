"""The candidates for a minimiser of the inner risk of a piecewise-linear loss, at every norm.

The risk is affine in the pair (loss for +1, loss for −1), so only corners of polygons of such pairs
matter: those that exist at norm t, and those where the bound on the norm crosses an edge.
"""

from functools import lru_cache
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from .cells import cells, loss_terms
from .families import NEED, SUPPLY
from .polygons import cut_at_ties, edges
from .rationals import ONE

ALWAYS, NEVER = fmpq(-1), fmpq(2)


class Track(NamedTuple):
    """A candidate (plus/scale, minus/scale), polynomials in t, present from `start` until before `end`."""

    kind: str
    start: fmpq
    after_start: bool
    end: fmpq
    plus: fmpq_poly
    minus: fmpq_poly
    scale: fmpq_poly

    def exists_at(self, t):
        return (t > self.start if self.after_start else t >= self.start) and t < self.end

    def losses_at(self, t):
        return self.plus(t) / self.scale(t), self.minus(t) / self.scale(t)


class Corner(NamedTuple):
    norm: fmpq
    need: fmpq
    supply: fmpq
    plus: fmpq
    minus: fmpq


@lru_cache(maxsize=8)
def tracks(loss, setting):
    if loss.degree > 1:
        raise ValueError("only a piecewise-linear loss can be searched over all η or all norms")
    resting, moving = [], []
    for cell in cells(loss, setting):
        norms = [norm for c in cell.corners if (norm := least_norm(c[NEED], c[SUPPLY])) is not None]
        first, last = min(norms, default=ALWAYS), max(norms, default=ALWAYS)
        for polygon in _affine_parts(loss, setting, cell, first):
            # The inside of a cell needs a greater norm than its first corner, unless all corners agree.
            resting += [(c.norm, c.norm == first < last, c.plus, c.minus, cell.kind) for c in polygon]
            moving += [(cell.kind, *sorted(edge)) for edge in edges(polygon) if edge[0].norm != edge[1].norm]
    return unbeaten_tracks(resting, moving)


def unbeaten_tracks(resting, moving):
    """From corners (norm, only beyond it, plus, minus, kind) and edges (kind, earlier corner, later one)."""
    # Dropping candidates that are no better for either label than an earlier one changes no infimum.
    kept, found = [], []

    def beaten(kind, norm, plus, minus):
        return any(k == kind and n <= norm and p <= plus and m <= minus for n, _, p, m, k in reversed(kept))

    for norm, after_start, plus, minus, kind in sorted(resting):
        if not beaten(kind, norm, plus, minus):
            kept.append((norm, after_start, plus, minus, kind))
            polynomials = (fmpq_poly([number]) for number in (plus, minus, ONE))
            found.append(Track(kind, norm, after_start, NEVER, *polynomials))
    for kind, a, b in moving:
        if not beaten(kind, a.norm, min(a.plus, b.plus), min(a.minus, b.minus)):
            spare, short = fmpq_poly([-a.need, a.supply]), fmpq_poly([b.need, -b.supply])
            plus, minus = short * a.plus + spare * b.plus, short * a.minus + spare * b.minus
            found.append(Track(kind, a.norm, True, b.norm, plus, minus, short + spare))
    return list({str(track): track for track in found}.values())


def least_norm(need, supply):
    """None where 0 ≤ t·0: such a corner exists as soon as its cell does."""
    if supply == 0:
        return ALWAYS if need < 0 else None
    return max(need / supply, ALWAYS)


def _affine_parts(loss, setting, cell, first):
    """The cell, cut wherever a supremum passes from one term to another."""
    plus, minus = (loss_terms(loss, setting, cell.inside, label, cell.corners) for label in (1, -1))
    polygon = [(c[NEED], c[SUPPLY], *a, *b) for c, a, b in zip(cell.corners, plus, minus, strict=True)]
    split = 2 + len(plus[0])
    parts = [polygon]
    if len(polygon) > 1:
        parts = cut_at_ties(cut_at_ties(parts, range(2, split)), range(split, len(polygon[0])))

    def corner(point):
        norm = least_norm(*point[:2])
        return Corner(first if norm is None else norm, *point[:2], max(point[2:split]), max(point[split:]))

    return [[corner(point) for point in part] for part in parts]
