"""A family cut into cells on which the sign of a hypothesis and the pieces of the loss stay the same.

A cell is the relative interior of its corners. Its formulas, extended to the boundary, give limits from
within the cell, so jumps and infima that are not attained need no further care.
"""

from functools import lru_cache
from typing import NamedTuple

from .families import CLEARANCES, LOWER, NEED, SUPPLY, UPPER, VALUE, hypotheses
from .polygons import centre, cut_at_levels, faces
from .rationals import ZERO

POSITIVE, STRADDLING, NEGATIVE = "positive", "straddling", "negative"


class Cell(NamedTuple):
    corners: list
    kind: str
    inside: tuple

    def exists_at(self, t):
        shortfalls = [corner[NEED] - t * corner[SUPPLY] for corner in self.corners]
        return min(shortfalls) < 0 or max(shortfalls) <= 0


def kind_of(hypothesis):
    return POSITIVE if hypothesis[LOWER] > 0 else NEGATIVE if hypothesis[UPPER] < 0 else STRADDLING


def axes_read(setting):
    """The coordinates at which the surrogate evaluates the loss."""
    if not setting.sup:
        return (VALUE,)
    return (LOWER, VALUE, UPPER) if setting.family == "all" else (LOWER, UPPER)


@lru_cache(maxsize=8)
def cells(loss, setting):
    # Cutting at turning points puts the least value of a parabola in each coordinate on an edge.
    levels = sorted({sign * u for u in (*loss.knots, *loss.turning_points()) for sign in (1, -1)})
    polygons = hypotheses(loss, setting)
    for axis in (LOWER, UPPER):
        polygons = cut_at_levels(polygons, axis, [ZERO])
    for axis in axes_read(setting):
        polygons = cut_at_levels(polygons, axis, levels)
    return cells_of(polygons)


def cells_of(polygons):
    # Keys are text because flint's rationals are slow to hash.
    distinct = {str(sorted(face)): face for polygon in polygons for face in faces(polygon)}
    found = [Cell(face, kind_of(inside := centre(face)), inside) for face in distinct.values()]
    return [cell for cell in found if all(clearance > 0 for clearance in cell.inside[CLEARANCES:])]


def loss_terms(loss, setting, inside, label, points):
    """For each point, the terms whose maximum is the surrogate loss, by the formulas in force at `inside`."""
    pieces = [(axis, loss.piece_at(label * inside[axis])) for axis in axes_read(setting)]
    peak = []
    # A continuous hypothesis takes every value between its bounds; an arbitrary one need not.
    if setting.sup and setting.family != "all":
        peak = sorted(loss.knot_heights(*sorted((label * inside[LOWER], label * inside[UPPER]))))[-1:]
    return [[piece(label * point[axis]) for axis, piece in pieces] + peak for point in points]


def inner_risks(loss, setting, inside, eta, points):
    plus, minus = (loss_terms(loss, setting, inside, label, points) for label in (1, -1))
    return [eta * max(a) + (1 - eta) * max(b) for a, b in zip(plus, minus, strict=True)]
