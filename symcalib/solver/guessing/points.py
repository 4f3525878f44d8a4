"""Floating-point values at random points. They suggest what to try proving, and never decide anything."""

import math
import random
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import compress, islice
from typing import Any

import sympy as sp
from flint import fmpq

from symcalib.terms import OPERATORS, Binder, Formula, all_of, conjuncts, contains, is_infinity
from symcalib.terms.zeros import Equation, OnlyZero, closed_in, trial_points

TOLERANCE = 1e-11
_TRIAL_POINTS = 24  # for a zero; nearer to an end, rounding can feign a change of sign
_SCALES = [(0, 1), (0, 1), (0, 1), (0, 3), (0, 3), (-1, 1), (-3, 3), (0, 8)]
_DENOMINATORS = (4, 24, 24, 120, 120, 120, 120, 120)
_FUNCTIONS: dict[type, Callable[..., float]] = {
    sp.Pow: math.pow,
    sp.Min: lambda *terms: math.nan if any(map(math.isnan, terms)) else min(terms),
    sp.Max: lambda *terms: math.nan if any(map(math.isnan, terms)) else max(terms),
    sp.Abs: abs,
    sp.exp: math.exp,
    sp.log: math.log,
    sp.tanh: math.tanh,
    sp.atan: math.atan,
    sp.erf: math.erf,
}
# These take all their arguments at once, and never raise.
_FOLDS: dict[type, Callable[..., Any]] = {sp.Add: sum, sp.Mul: math.prod, sp.And: all, sp.Or: any}


class Cloud:
    """Points, and the values of terms at all of them. A value that does not exist is NaN."""

    def __init__(self, variables: Sequence[sp.Symbol], points: Sequence[Sequence[Any]]) -> None:
        self.variables, self.points = tuple(variables), list(points)
        self._columns: dict[sp.Basic, list[Any]] = {
            variable: [float(point[i]) for point in points] for i, variable in enumerate(variables)
        }

    def __call__(self, term: sp.Basic) -> list[Any]:
        if term not in self._columns:
            self._columns[term] = self._column(term)
        return self._columns[term]

    def _column(self, term: sp.Basic) -> list[Any]:
        if term in (sp.true, sp.false):
            return [bool(term)] * len(self.points)
        if not term.args or isinstance(term, sp.CRootOf):
            return [_guarded(float, [term])] * len(self.points)
        if isinstance(term, OnlyZero):
            return self._zeros(term)
        if isinstance(term, Equation):
            return [float(not math.isnan(x)) for x in self(OnlyZero(*term.args))]
        if term.is_Relational:
            holds = OPERATORS[term.rel_op]
            return [holds(rough_sign(a, b), 0) for a, b in zip(self(term.lhs), self(term.rhs), strict=True)]
        if isinstance(term, sp.Piecewise):
            branches = [(self(value), self(condition)) for value, condition in term.args]
            points = range(len(self.points))
            return [next((values[i] for values, applies in branches if applies[i]), math.nan) for i in points]
        rows = zip(*map(self, term.args), strict=True)
        if term.is_Add and term.has(OnlyZero):
            # What a named point's equation leaves over is rounding, however large its terms are.
            return [0 if abs(sum(row)) < TOLERANCE * max(map(abs, row)) else sum(row) for row in rows]
        if term.func in _FOLDS:
            return list(map(_FOLDS[term.func], rows))
        return [_guarded(_FUNCTIONS[term.func], row) for row in rows]

    def _zeros(self, zero: OnlyZero) -> list[float]:
        f = self._along(zero.at(u := sp.Dummy()), u)
        ends = [[None] * len(self.points) if is_infinity(end) else self(end) for end in zero.ends]

        def find(i: int) -> float:
            def sign(place: float) -> int:
                value = _guarded(f, (i, place))
                return int(value > 0) - int(value < 0)

            points = islice(trial_points(ends[0][i], ends[1][i], 1.0), _TRIAL_POINTS)
            found = closed_in(sign, points, sys.float_info.mant_dig - 1)
            return found[0] if found else math.nan

        if zero.free_symbols or not self.points:
            return list(map(find, range(len(self.points))))
        return [find(0)] * len(self.points)

    def _along(self, term: sp.Expr, u: sp.Symbol) -> Callable[[int, float], Any]:
        """A smooth term as a function of a point's position in the cloud and of one more variable."""
        if term == u:
            return lambda _, place: place
        if u not in term.free_symbols:
            column = self(term)
            return lambda i, _: column[i]
        parts, kind = [self._along(arg, u) for arg in term.args], term.func
        if kind in _FOLDS:
            return lambda i, place: _FOLDS[kind]([part(i, place) for part in parts])
        return lambda i, place: _FUNCTIONS[kind](*[part(i, place) for part in parts])


def rough_sign(first: float, second: float) -> float:
    if first == second or (
        -1e-2 < first - second < 1e-2 and abs(first - second) < TOLERANCE * (1e-3 + abs(first))
    ):
        return 0
    return 1 if first > second else -1 if first < second else math.nan


def random_points(variables: Sequence[sp.Symbol], context: Formula, most: int) -> list[tuple[Fraction, ...]]:
    """Points that seem to satisfy the context, simple ones first; the same on every run."""
    context = all_of(*(part for part in conjuncts(context) if not contains(part, Binder)))
    found: dict[tuple[float, ...], None] = {}
    for position, denominator in enumerate(_DENOMINATORS):
        drawn = _drawn(len(variables), position, most if denominator == 4 else 3 * most)
        found |= dict.fromkeys(compress(drawn, Cloud(variables, drawn)(context)))
        if len(found) >= most or not variables:
            break
    return [tuple(map(_as_fraction, point)) for point in islice(found, most)]


def exact_points(variables: Sequence[sp.Symbol], context: Formula, most: int) -> list[dict[sp.Symbol, fmpq]]:
    """The same points, for the exact procedure."""
    return [
        {variable: fmpq(x.numerator, x.denominator) for variable, x in zip(variables, point, strict=True)}
        for point in random_points(variables, context, most)
    ]


def random_cloud(variables: Sequence[sp.Symbol], context: Formula, most: int) -> Cloud:
    return Cloud(variables, random_points(variables, context, most))


@cache
def _drawn(dimension: int, position: int, count: int) -> list[tuple[float, ...]]:
    generator, denominator = random.Random(position), _DENOMINATORS[position]

    def number(low: int, high: int) -> float:
        return (low * denominator + int(generator.random() * ((high - low) * denominator + 1))) / denominator

    return [tuple(number(*scale) for scale in generator.choices(_SCALES, k=dimension)) for _ in range(count)]


@cache
def _as_fraction(number: float) -> Fraction:
    return Fraction(number).limit_denominator(max(_DENOMINATORS))


def _guarded(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    try:
        return function(*arguments)
    except (ValueError, ArithmeticError, TypeError):
        return math.nan
