"""Rational parameter points that meet the assumptions: inside a condition, outside it and on its boundary.

Every point comes from a line on which one parameter moves, cut exactly where the formulas change, so a
narrow region is found as easily as a wide one.
"""

from collections.abc import Iterator, Sequence
from random import Random

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.evaluation import evaluate, holds
from symcalib.crosscheck.intervals import BOTTOM, TOP, ZERO, End, Interval, simplest_between
from symcalib.crosscheck.partitions import Part, combined
from symcalib.crosscheck.piecewise import Compiler
from symcalib.crosscheck.replacing import replaced

Point = dict[sp.Symbol, Interval]

_STEP = fmpq(1, 1000)
_DISTANCES = [fmpq(n, 16) for n in (1, 2, 3, 4, 6, 8, 12, 16, 20, 24, 32, 48, 80)]
_SWEEPS = 4


class Sampler:
    """`scale` stretches the draws of a parameter without a bound. `near_ends` draws the others at a side."""

    def __init__(
        self,
        symbols: Sequence[sp.Symbol],
        assumptions: Sequence[sp.Basic],
        random: Random,
        scale: int = 1,
        near_ends: bool = False,
    ) -> None:
        self._random, self._scale, self._near_ends = random, scale, near_ends
        self._given = [
            part for whole in assumptions for part in (whole.args if isinstance(whole, sp.And) else [whole])
        ]
        self._assumptions = self._given
        # No line through a point keeps an equality, so each one defines a parameter instead.
        self._definitions: list[tuple[sp.Symbol, sp.Expr]] = []
        for index in range(len(self._given)):
            if definition := _solved(self._assumptions[index]):
                self._definitions.append(definition)
                self._assumptions = [replaced(formula, dict([definition])) for formula in self._assumptions]
        self._free = [symbol for symbol in symbols if symbol not in dict(self._definitions)]
        self._restricting = {
            symbol: [formula for formula in self._assumptions if formula.has(symbol)] for symbol in self._free
        }

    def points(self, attempts: int) -> Iterator[Point]:
        """Independent points, as many as so many attempts find."""
        for _ in range(attempts if self._free else 1):
            point = {symbol: Interval(draw_between(BOTTOM, TOP, self._random)) for symbol in self._free}
            for _ in range(_SWEEPS):
                for symbol in self._random.sample(self._free, len(self._free)):
                    point[symbol] = Interval(self._redraw(symbol, point))
                if (complete := self._completed(point)) is not None:
                    yield complete
                    break

    def crossings(self, condition: sp.Basic, start: Point) -> Iterator[tuple[Point | None, list[Point]]]:
        """Where the condition changes on a line through `start`: the point if rational, and two near it."""
        for symbol, value in self._definitions:
            condition = replaced(condition, {symbol: value})
        moving = [symbol for symbol in self._free if condition.has(symbol)]
        if not moving:
            return
        symbol = self._random.choice(moving)
        for allowed in self._best_parts(symbol, start):
            parts = Compiler(symbol, start).truth(condition, allowed.low, allowed.high)
            known = [part for part in parts if part.label is not None and not part.is_point]
            # The edge of the assumptions is a boundary too, where they include it.
            changes = [allowed.closure] if allowed.is_point else []
            changes += [Interval(known[k].high, known[k + 1].low) for k in range(len(known) - 1)]
            for change in changes:
                if isinstance(change.low, fmpq) and isinstance(change.high, fmpq):
                    near = (
                        change.low if change.exact else simplest_between(change.low - _STEP / 8, change.low)
                    )
                    on, *beside = (
                        self._completed(start | {symbol: Interval(near + offset)})
                        for offset in (ZERO, -_STEP, _STEP)
                    )
                    yield on if change.exact else None, [point for point in beside if point is not None]

    def _best_parts(self, symbol: sp.Symbol, point: Point) -> list[Part[int]]:
        """Where on its line the parameter meets the most assumptions."""
        met: list[Part[int]] = [Part(BOTTOM, TOP, 0)]
        for formula in self._restricting[symbol]:
            truth = Compiler(symbol, point).truth(formula, BOTTOM, TOP)
            met = combined(met, truth, lambda both: both[0] + bool(both[1]))
        most = max(part.label for part in met)
        return [part for part in met if part.label == most]

    def _redraw(self, symbol: sp.Symbol, point: Point) -> End:
        parts = self._best_parts(symbol, point)
        low, high, _ = self._random.choices(parts, [1 if part.is_point else 8 for part in parts])[0]
        # Answers often change where two parameters are equal.
        equal = [value.low for other, value in point.items() if other != symbol and low < value.low < high]
        if equal and self._random.randrange(8) == 0:
            return self._random.choice(equal)
        if self._near_ends and isinstance(low, fmpq) and isinstance(high, fmpq):
            low, high = self._random.choice([(low, low + (high - low) / 6), (high - (high - low) / 6, high)])
        return low if low == high else draw_between(low, high, self._random, self._scale)

    def _completed(self, point: Point) -> Point | None:
        """The point with its defined parameters, if it is rational and surely meets the assumptions."""
        point = dict(point)
        for symbol, value in reversed(self._definitions):
            point[symbol] = evaluate(value, point)
        rational = all(value.rational is not None for value in point.values())
        return point if rational and all(holds(formula, point) for formula in self._given) else None


def draw_between(low: End, high: End, random: Random, scale: int = 1) -> fmpq:
    """A short fraction in the open interval."""
    if isinstance(low, fmpq) and isinstance(high, fmpq):
        cell, index = (high - low) / 32, random.randrange(1, 31)
        return simplest_between(low + cell * index, low + cell * (index + 1))
    distance = scale * random.choice(_DISTANCES)
    if isinstance(low, fmpq):
        return simplest_between(low + distance, low + distance * fmpq(17, 16))
    if isinstance(high, fmpq):
        return -draw_between(-high, TOP, random, scale)
    return distance * random.choice([-1, 1, 1])


def _solved(formula: sp.Basic) -> tuple[sp.Symbol, sp.Expr] | None:
    """A parameter in which an equality is linear, and its value."""
    if isinstance(formula, sp.Eq):
        difference = formula.lhs - formula.rhs
        for symbol in sorted(difference.free_symbols, key=str):
            polynomial = difference.as_poly(symbol)
            if polynomial is not None and polynomial.degree() == 1:
                slope, offset = polynomial.all_coeffs()
                return symbol, -offset / slope
    return None
