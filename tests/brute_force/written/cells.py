"""A family cut into open cells of equal target, and each into closed pieces with polynomial losses.

The formulas of a piece, on its boundary, give the limits from within its cell.
"""

from typing import NamedTuple

from flint import fmpq

from brute_force.families import NEED, SUPPLY, hypotheses
from brute_force.rationals import ONE, ZERO
from brute_force.tracks import ALWAYS, Corner, least_norm, unbeaten_tracks

from .expressions import for_both_labels
from .polytopes import Polytope
from .regions import regions

FAR = fmpq(2**24)  # stands for infinity on all functions: no knot or minimiser that is drawn comes near


class Piece(NamedTuple):
    polytope: Polytope
    guards: tuple
    plus: object
    minus: object

    @property
    def degree(self):
        return max(self.plus.total_degree(), self.minus.total_degree())


class Cell(NamedTuple):
    kind: int  # its place in the list of the target's pairs of costs
    first: fmpq  # the least norm that a corner needs, and the greatest
    last: fmpq
    pieces: list

    def exists_at(self, t):
        return t > self.first or t >= self.last


def cells(loss, target, setting, loss_may_jump):
    """The cells, and the pairs (target for y = +1, target for y = −1) that they have."""

    def costs_on(region):
        if loss_may_jump:
            for_both_labels(loss, region)
        return tuple(cost(0, 0, 0) for cost in for_both_labels(target, region))

    costs, found, kept = [], [], []
    for face in _faces(setting):
        for region, pair in regions(face, costs_on):
            costs += [] if pair in costs else [pair]
            found.append((region, costs.index(pair)))
    for region, kind in sorted(found, key=lambda each: -len(each[0].polytope.corners)):
        corners = region.polytope.corners
        norms = [norm for c in corners if (norm := least_norm(c[NEED], c[SUPPLY])) is not None]
        cell = Cell(kind, min(norms, default=ALWAYS), max(norms, default=ALWAYS), [])
        if loss_may_jump or not any(_covers(*other, cell, corners) for other in kept):
            parts = regions(region.polytope, lambda part: for_both_labels(loss, part), region.guards, False)
            cell.pieces.extend(Piece(part.polytope, part.guards, *losses) for part, losses in parts)
            kept.append((cell, corners))
    return [cell for cell, _ in kept], costs


def tracks(all_cells):
    """For a piecewise-linear loss, the candidates for a minimiser at every norm."""
    resting, moving = [], []
    for cell in all_cells:
        for piece in cell.pieces:
            corners = [_corner(cell, piece, point) for point in piece.polytope.corners]
            resting += [
                (c.norm, c.norm == cell.first < cell.last, c.plus, c.minus, cell.kind) for c in corners
            ]
            if cell.first < cell.last:
                edges = Polytope(corners, piece.polytope.walls).edges()
                moving += [(cell.kind, *sorted(edge)) for edge in edges if edge[0].norm != edge[1].norm]
    return unbeaten_tracks(resting, moving)


def _corner(cell, piece, point):
    norm = least_norm(point[NEED], point[SUPPLY])
    losses = piece.plus(*point[:3]), piece.minus(*point[:3])
    return Corner(cell.first if norm is None else norm, point[NEED], point[SUPPLY], *losses)


def _covers(large, large_corners, small, small_corners):
    """A continuous loss gains nothing on the boundary of a cell of the same kind that exists as soon."""
    return (
        large.kind == small.kind
        and large.exists_at(small.first)
        and all(corner in large_corners for corner in small_corners)
    )


def _faces(setting):
    if setting.family == "all":
        triples = [(-FAR,) * (3 - n) + (FAR,) * n for n in range(4)]
        faces = Polytope.simplex([(*triple, ZERO, ONE) for triple in triples]).faces()
        # Those without both extreme constants lie at infinity.
        return [face for face in faces if face.corners[0][:3] == triples[0] and face.corners[-1][0] == FAR]
    faces = [face for polygon in hypotheses(None, setting) for face in Polytope.polygon(polygon).faces()]
    return list({str(sorted(face.corners)): face for face in faces}.values())
