"""Convex sets of triples (M̲, f(x), M̄) with exact corners. They may be unbounded, flat, or lack some faces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import combinations
from operator import and_

from flint import fmpq, fmpq_mat

from symcalib.crosscheck.intervals import BOTTOM, ONE, TOP, ZERO, End, Interval, interior_point

Vector = tuple[fmpq, ...]  # (1, M̲, f(x), M̄) is a point, and (0, …) a direction
Plane = tuple[fmpq, ...]  # an affine function of the triple, with its constant first

AXES: list[Vector] = [tuple(fmpq(i == k) for i in range(4)) for k in (1, 2, 3)]
_FINITE: Plane = (ONE, ZERO, ZERO, ZERO)


class Polytope:
    """Where all `planes` are at least 0, and the `strict` ones above it. It is never empty.

    `corners` holds the vertices and extreme directions of its closure, each with the planes through it.
    Sets of planes are the bits of a number.
    """

    def __init__(self, corners: list[tuple[Vector, int]], planes: Sequence[Plane], strict: int = 0) -> None:
        self.corners, self.planes, self._strict = corners, planes, strict

    @cached_property
    def points(self) -> list[Vector]:
        return [corner for corner, _ in self.corners if corner[0]]

    @cached_property
    def rays(self) -> list[Vector]:
        return [corner for corner, _ in self.corners if not corner[0]]

    @cached_property
    def box(self) -> list[Interval]:
        return [self.range_of(axis) for axis in AXES]

    @property
    def centre(self) -> Vector:
        mean = [sum(column, ZERO) / len(self.points) for column in zip(*self.points, strict=True)]
        return tuple(sum(column, ZERO) for column in zip(mean, *self.rays, strict=True))

    def range_of(self, plane: Plane) -> Interval:
        values, rates = ([dot(plane, x) for x in among] for among in (self.points, self.rays))
        low: End = BOTTOM if rates and min(rates) < ZERO else min(values)
        return Interval(low, TOP if rates and max(rates) > ZERO else max(values))

    def split(self, plane: Plane) -> tuple[Polytope | None, Polytope | None]:
        """Where the function is at least 0, and where it is negative."""
        values = [dot(plane, corner) for corner, _ in self.corners]
        if min(values) >= ZERO:
            return self, None
        if max(values) < ZERO:
            return None, self
        bit = 1 << len(self.planes)
        above: list[tuple[fmpq, Vector, int]] = []
        below: list[tuple[fmpq, Vector, int]] = []
        on = []
        for value, (corner, planes) in zip(values, self.corners, strict=True):
            if value:
                (above if value > ZERO else below).append((value, corner, planes))
            else:
                on.append((corner, planes | bit))
        for rise, first, its_planes in above:
            for fall, second, other_planes in below:
                shared = its_planes & other_planes
                if sum(shared & planes == shared for _, planes in self.corners) == 2:  # an edge
                    crossing = [rise * b - fall * a for a, b in zip(first, second, strict=True)]
                    scale = crossing[0] or ONE
                    on.append((tuple(x / scale for x in crossing), shared | bit))
        return (
            _unless_empty([x[1:] for x in above] + on, [*self.planes, plane], self._strict),
            _unless_empty([x[1:] for x in below] + on, [*self.planes, opposite(plane)], self._strict | bit),
        )

    def within(self, planes: Iterable[Plane]) -> Polytope | None:
        part: Polytope | None = self
        for plane in planes:
            part = part and part.split(plane)[0]
        return part

    def halves(self) -> list[Polytope]:
        side, axis = max(zip(self.box, AXES, strict=True), key=lambda x: x[0].high - x[0].low)
        if side.narrow:
            return []
        return [half for half in self.split((-interior_point(side.low, side.high), *axis[1:])) if half]

    def directions(self) -> Iterator[Vector]:
        """Some along which a point can move and stay inside. Those that keep f(x) come first."""
        normals = [x for x in self._among(reduce(and_, (planes for _, planes in self.corners))) if any(x[1:])]
        tried: list[Vector] = [AXES[0], AXES[2], AXES[1]]
        if normals:
            _, a, b, c = normals[0]
            tried = [(ZERO, c, ZERO, -a), (ZERO, ZERO, c, -b), (ZERO, b, -a, ZERO)]
        return (x for x in tried if any(x) and not any(dot(normal, x) for normal in normals))

    def faces_towards(self, direction: Vector) -> list[Polytope]:
        """The closed faces at which points stop that move this way. There are none if they never do."""
        bits = [1 << k for k, plane in enumerate(self.planes) if dot(plane, direction) < ZERO]
        faces = [frozenset(i for i, (_, planes) in enumerate(self.corners) if planes & bit) for bit in bits]
        widest = [face for face in dict.fromkeys(faces) if not any(face < other for other in faces)]
        found = (_unless_empty([self.corners[i] for i in sorted(face)], self.planes, 0) for face in widest)
        return [face for face in found if face]

    def _among(self, bits: int) -> list[Plane]:
        return [plane for k, plane in enumerate(self.planes) if bits >> k & 1]


def dot(plane: Plane, vector: Vector) -> fmpq:
    return plane[0] * vector[0] + plane[1] * vector[1] + plane[2] * vector[2] + plane[3] * vector[3]


def opposite(vector: Vector) -> Vector:
    return tuple(-x for x in vector)


def single(point: Vector) -> Polytope:
    """Only for evaluating there: it has no planes."""
    return Polytope([(point, 0)], ())


def triples_within(planes: Sequence[Plane] = ()) -> list[Polytope]:
    """Between them, every M̲ ≤ f(x) ≤ M̄ at which no plane is negative."""
    return [part for half in _ALL_TRIPLES if (part := half.within(planes))]


def planes_around(vectors: Iterable[Vector]) -> list[Plane]:
    """They bound the convex hull of the points and directions."""
    spanning = list(dict.fromkeys(vectors))
    level = _normals(spanning)
    planes = level + [opposite(plane) for plane in level]
    seen = set()
    for some in combinations(spanning, 3 - len(level)):
        if len(normals := _normals([*some, *level])) == 1:
            values = [dot(normals[0], vector) for vector in spanning]
            if (min(values) >= ZERO or max(values) <= ZERO) and (
                face := tuple(map(bool, values))
            ) not in seen:
                seen.add(face)
                planes.append(normals[0] if min(values) >= ZERO else opposite(normals[0]))
    return planes


def _normals(vectors: Sequence[Vector]) -> list[Plane]:
    basis, count = fmpq_mat([list(vector) for vector in vectors]).numer_denom()[0].nullspace()
    return [tuple(fmpq(basis[i, k]) for i in range(4)) for k in range(count)]


def _unless_empty(corners: list[tuple[Vector, int]], planes: Sequence[Plane], strict: int) -> Polytope | None:
    """It is empty if it lies at infinity, which is the first plane, or within a face that it lacks."""
    is_empty = reduce(and_, (through for _, through in corners), -1) & (strict | 1)
    return None if is_empty else Polytope(corners, planes, strict)


def _half_of_all_triples(sign: int) -> Polytope:
    """With f(x) ≥ 0, or f(x) < 0: a set that holds a whole line has no corners."""
    rows = [(0, -1, 1, 0), (0, 0, -1, 1), (0, 0, sign, 0)]
    planes = [_FINITE, *(tuple(fmpq(x) for x in row) for row in rows)]
    vectors = [
        tuple(map(fmpq, x)) for x in ((1, 0, 0, 0), (0, -1, 0, 0), (0, 0, 0, 1), (0, sign, sign, sign))
    ]
    corners = [(x, sum([1 << k for k, plane in enumerate(planes) if dot(plane, x) == ZERO])) for x in vectors]
    return Polytope(corners, planes, strict=1 << 3 if sign < 0 else 0)


_ALL_TRIPLES = [_half_of_all_triples(1), _half_of_all_triples(-1)]
