"""The values of the free parameters at which the answer to a written setting is judged.

Floats only choose the points, which are rational. An equation is met by moving one parameter onto it, and a
second round of moves reaches the edges within it.
"""

import math
import random
from fractions import Fraction
from itertools import pairwise

import sympy as sp

from .written_cases import names_in

STARTS = 24
INSIDE, OUTSIDE = 5, 2  # further points; a loss that is wrongly called calibrated is the worse fault
THROUGHOUT = 10  # where the answer has one side only, and so gives no hint
MOST = 24
BESIDE = Fraction(1, 1000)
POOL = sorted({Fraction(n, 16) for n in range(17)} | {Fraction(n, 4) for n in range(-8, 17)})
SCAN = [-8, -4, *map(float, POOL), 6, 8, 16, 32]
SIGNS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}


def written_points(case, formulas=()):
    """On and beside each edge that decides a formula, on the edges of the ranges, and on both sides."""
    if not case.free:
        return [{}]
    rng = random.Random(0)
    fixed = {name: sp.Rational(x) for name, x in case.numbers.items() if name not in case.free}
    symbols = {name: sp.Symbol(name) for name in case.free}
    ranges = [sp.sympify(text, locals=fixed | symbols) for text in case.ranges if names_in(text) & {*symbols}]
    chart = _Chart(case.free, sp.And(*ranges), [sp.S(formula) for formula in formulas])

    pools = {name: [x for x in POOL if chart.allows_alone(name, x)] for name in case.free}
    drawn = [{name: rng.choice(pools[name] or POOL) for name in case.free} for _ in range(8 * STARTS)]
    starts = chart.admitted([{name: case.numbers[name] for name in case.free}, *drawn])[:STARTS]
    moved = chart.admitted(point for start in starts for point in chart.moves(start))
    again = rng.sample(moved, min(len(moved), 2 * STARTS)) if len(case.free) > 1 else []
    candidates = chart.admitted(
        [*starts, *moved, *(point for start in again for point in chart.moves(start))]
    )

    tags, chosen, covered = [chart.tags(point) for point in candidates], [], set()
    for point, its_tags in zip(candidates, tags, strict=True):
        if its_tags - covered and len(chosen) < MOST:
            chosen.append(point)
            covered |= its_tags
    sides = {}
    for point in candidates:
        sides.setdefault(chart.truths(chart.signs(point)), []).append(point)
    for truths, side in sides.items():
        chosen += _spread(side, THROUGHOUT if len(sides) == 1 else INSIDE if all(truths) else OUTSIDE)
    return [point for i, point in enumerate(chosen) if point not in chosen[:i] and case.admits(point)]


class _Chart:
    """The inequalities of the ranges and of the formulas, in floats."""

    def __init__(self, names, ranges, formulas):
        self._names, self._ranges, self._formulas = names, ranges, formulas
        self._edges = ranges.atoms(sp.Rel)
        atoms = sorted(self._edges.union(*(formula.atoms(sp.Rel) for formula in formulas)), key=str)
        self._sides = {atom: sp.lambdify(sp.symbols(names), atom.lhs - atom.rhs, "math") for atom in atoms}

    def signs(self, point):
        return {atom: _sign(self._height(atom, point)) for atom in self._sides}

    def truths(self, signs):
        return tuple(_holds(formula, signs) for formula in self._formulas)

    def allows_alone(self, name, x):
        own = [atom for atom in self._edges if atom.free_symbols == {sp.Symbol(name)}]
        point = dict.fromkeys(self._names, x)
        return all(_sign(self._height(atom, point)) in SIGNS[atom.rel_op] for atom in own)

    def admitted(self, points):
        distinct = {tuple(map(float, point.values())): point for point in points}
        return [point for point in distinct.values() if _holds(self._ranges, self.signs(point))]

    def moves(self, start):
        for atom in self._sides:
            for name in sorted(map(str, atom.free_symbols)):
                for zero in self._zeros(atom, start, name) if name in start else []:
                    yield from (start | {name: zero + k * BESIDE} for k in (0, -1, 1))

    def tags(self, point):
        """What the point is an example of."""
        signs, found = self.signs(point), set()
        truths = self.truths(signs)
        for atom, sign in signs.items():
            if abs(self._height(atom, point)) < 10 * BESIDE:
                decides = any(self.truths(signs | {atom: other}) != truths for other in (-1, 0, 1))
                if decides or (atom in self._edges and sign == 0):
                    found.add((atom, sign, truths))
        return found

    def _height(self, atom, point):
        try:
            return float(self._sides[atom](*map(float, point.values())))
        except (ArithmeticError, ValueError, TypeError, NameError):
            return math.nan

    def _zeros(self, atom, start, name):
        start = {other: float(x) for other, x in start.items()}

        def height(x):
            return self._height(atom, start | {name: x})

        heights = [(x, height(x)) for x in SCAN]
        zeros = [x for x, y in heights if y == 0][:2]
        for (low, before), (high, after) in pairwise(heights):
            if before * after < 0:
                for _ in range(45):
                    middle = (low + high) / 2
                    low, high = (middle, high) if height(middle) * before > 0 else (low, middle)
                zeros.append(low)
        return [Fraction(x).limit_denominator(10**5) for x in zeros]


def _sign(height):
    return (height > 1e-12) - (height < -1e-12)


def _holds(formula, signs):
    if isinstance(formula, sp.And | sp.Or):
        return (all if isinstance(formula, sp.And) else any)(_holds(part, signs) for part in formula.args)
    if isinstance(formula, sp.Not):
        return not _holds(formula.args[0], signs)
    return signs[formula] in SIGNS[formula.rel_op] if formula.is_Relational else formula == sp.true


def _spread(points, count):
    """Each as far as can be from those before it, since a missing inequality shows in a corner."""
    places = [[math.asinh(8 * float(x)) for x in point.values()] for point in points]
    chosen, distances = [0], [math.inf] * len(points)
    while len(chosen) < min(count, len(points)):
        distances = [min(d, math.dist(x, places[chosen[-1]])) for d, x in zip(distances, places, strict=True)]
        chosen.append(distances.index(max(distances)))
    return [points[i] for i in chosen]
