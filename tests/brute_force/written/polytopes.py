"""Convex polytopes of any dimension. As in a polygon, a corner is a tuple of any affine functions."""

from functools import reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

from brute_force.polygons import between


class Polytope(NamedTuple):
    corners: list
    walls: list  # for each corner, a bit for each bounding hyperplane that it lies on

    @classmethod
    def simplex(cls, corners):
        return cls(corners, [2 ** len(corners) - 1 - 2**i for i in range(len(corners))])

    @classmethod
    def polygon(cls, corners):
        n = len(corners)
        return cls.simplex(corners) if n <= 3 else cls(corners, [2**i | 2 ** ((i + 1) % n) for i in range(n)])

    def edges(self):
        pairs = combinations(range(len(self.corners)), 2)
        return [(self.corners[i], self.corners[j]) for i, j in pairs if self._is_edge(i, j)]

    def split(self, heights):
        """The closed parts where an affine function, given at the corners, is ≤ 0, is 0 and is ≥ 0."""
        wall = 1 << reduce(or_, self.walls).bit_length()
        below, on, above = [], [], []
        for corner, walls, height in zip(self.corners, self.walls, heights, strict=True):
            if height == 0:
                on.append((corner, walls | wall))
            else:
                (below if height < 0 else above).append((corner, walls))
        for i, j in combinations(range(len(heights)), 2):
            if heights[i] * heights[j] < 0 and self._is_edge(i, j):
                crossing = between(self.corners[i], self.corners[j], heights[i] / (heights[i] - heights[j]))
                on.append((crossing, self.walls[i] & self.walls[j] | wall))
        return [Polytope([c for c, _ in part], [w for _, w in part]) for part in (below + on, on, above + on)]

    def faces(self):
        """Their relative interiors make up the polytope."""
        return [
            Polytope([self.corners[i] for i in face], [self.walls[i] for i in face]) for face in self._faces()
        ]

    def facets(self):
        """The corners of each."""
        return [[self.corners[i] for i in facet] for facet in self._facets(tuple(range(len(self.corners))))]

    def simplices(self):
        """The corners of simplices that fill the polytope."""
        return [[self.corners[i] for i in part] for part in self._simplices(tuple(range(len(self.corners))))]

    def _is_edge(self, i, j):
        shared = self.walls[i] & self.walls[j]
        return sum(walls & shared == shared for walls in self.walls) == 2

    def _facets(self, face):
        bits = range(reduce(or_, self.walls).bit_length())
        parts = {tuple(i for i in face if self.walls[i] >> bit & 1) for bit in bits} - {face, ()}
        return sorted(part for part in parts if not any(set(part) < set(other) for other in parts))

    def _faces(self):
        found = [tuple(range(len(self.corners)))]
        for face in found:
            found += [facet for facet in self._facets(face) if facet not in found]
        return found

    def _simplices(self, face):
        if len(face) <= 3:
            return [face]
        opposite = [facet for facet in self._facets(face) if face[0] not in facet]
        return [(face[0], *part) for facet in opposite for part in self._simplices(facet)]
