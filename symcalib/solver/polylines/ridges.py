"""A term in u and a parameter t, as a sum of polylines that each depend on u + β·t for one direction β.

That holds only while the parts without u stay linear, so a reading is good for one strip of t.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import sympy as sp
from flint import fmpq

from symcalib.solver.polylines.functions import (
    END,
    START,
    ZERO,
    Cut,
    Line,
    Parts,
    Polyline,
    added,
    filled,
    joined,
    lower,
    merged,
    overlay,
    scaled,
    signs,
    stretches,
)
from symcalib.terms import OPERATORS, Formula
from symcalib.terms.branches import PIECEWISE

ONE = fmpq(1)

Branch = tuple[sp.Expr, Formula]


class NoPolyline(Exception):
    """The term has another form, and is left to the covering."""


class Sum(NamedTuple):
    """`slope`·u + `drift`·t + `offset`, plus multiples of piecewise terms that have u in them."""

    slope: fmpq
    drift: fmpq
    offset: fmpq
    bent: list[tuple[fmpq, sp.Expr]]


class Strip:
    """The values of t from `low` to `high`, which comes down as reading meets the knots of terms in t."""

    def __init__(self, u: sp.Symbol, t: sp.Symbol | None = None, low: Cut = START, high: Cut = END) -> None:
        self.u, self.t, self.low, self.high = u, t, low, high
        self._lines: dict[sp.Expr, Line] = {}

    def sum(self, *terms: tuple[fmpq, sp.Expr]) -> Sum:
        slope, drift, offset, bent, pending = ZERO, ZERO, ZERO, [], list(terms)
        while pending:
            factor, node = pending.pop()
            if node.is_Rational:
                offset += factor * fmpq(node.p, node.q)
            elif node.is_Add:
                pending += [(factor, arg) for arg in node.args]
            elif node.is_Mul and len(node.args) == 2 and (number := node.args[0]).is_Rational:
                pending.append((factor * fmpq(number.p, number.q), node.args[1]))
            elif node.is_Symbol and node == self.u:
                slope += factor
            elif node.is_Symbol and node == self.t:
                drift += factor
            elif not isinstance(node, PIECEWISE):
                raise NoPolyline
            elif node in self._lines or (self.t is not None and not _has(node, self.u)):
                line = self._line(node)
                drift, offset = drift + factor * line[0], offset + factor * line[1]
            else:
                bent.append((factor, node))
        return Sum(slope, drift, offset, bent)

    def sign(self, line: Line) -> int:
        """Of a line in t."""
        self.high, sign = signs(line, self.low, self.high)[0]
        return sign

    def _line(self, node: sp.Expr) -> Line:
        if node not in self._lines:
            high, line = Ridge(Strip(self.t)).function(node, self.low, self.high)[0]
            assert line is not None
            self.high, self._lines[node] = high, line
        return self._lines[node]


class Ridge:
    """Reads terms as functions of u + `direction`·t. The first linear part fixes the direction."""

    def __init__(self, strip: Strip) -> None:
        self._strip = strip
        self.direction: fmpq | None = None

    def function(self, term: sp.Expr, low: Cut = START, high: Cut = END) -> Polyline:
        """It is finite everywhere."""
        return self._summed(self._strip.sum((ONE, term)), low, high)

    def truth(self, formula: Formula, low: Cut = START, high: Cut = END) -> Parts[bool]:
        if formula.is_Relational:
            holds = OPERATORS[formula.rel_op]
            difference = self._strip.sum((ONE, formula.lhs), (-ONE, formula.rhs))
            if not (difference.slope or difference.bent):
                return [(high, holds(self._strip.sign((difference.drift, difference.offset)), 0))]
            return joined(
                (cut, holds(sign, 0))
                for start, stop, line in stretches(self._summed(difference, low, high), low)
                for cut, sign in signs(line, start, stop)  # type: ignore[arg-type]
            )
        if isinstance(formula, sp.And | sp.Or):
            rule = all if isinstance(formula, sp.And) else any
            return merged(
                formula.args,
                lambda part: self.truth(part, low, high),
                lambda first, second: joined((cut, rule(both)) for cut, *both in overlay(first, second)),
            )
        if formula is sp.true or formula is sp.false:
            return [(high, formula is sp.true)]
        raise NoPolyline

    def first_match(self, branches: Sequence[Branch], low: Cut = START, high: Cut = END) -> Parts[sp.Expr]:
        """The value that is taken on each part."""

        def taken(branch: Branch) -> Parts[sp.Expr | None]:
            return [(cut, branch[0] if holds else None) for cut, holds in self.truth(branch[1], low, high)]

        found: Parts[sp.Expr] = merged(branches, taken, partial(filled, low))
        if any(value is None for _, value in found):
            raise NoPolyline
        return found

    def _summed(self, total: Sum, low: Cut, high: Cut) -> Polyline:
        if total.slope and self.direction is None:
            self.direction = total.drift / total.slope
        if total.drift != total.slope * (self.direction or ZERO):
            raise NoPolyline
        line: Polyline = [(high, (total.slope, total.offset))]
        if not total.bent:
            return line
        return added(line, merged(total.bent, lambda x: scaled(self._bent(x[1], low, high), x[0]), added))

    def _bent(self, node: sp.Expr, low: Cut, high: Cut) -> Polyline:
        if isinstance(node, sp.Piecewise):
            chosen = stretches(self.first_match([pair.args for pair in node.args], low, high), low)
            return [part for start, stop, value in chosen for part in self.function(value, start, stop)]
        flip = ONE if isinstance(node, sp.Min) else -ONE
        terms = [(flip, arg) for arg in node.args] + [(ONE, node.args[0])] * isinstance(node, sp.Abs)
        least = merged(terms, lambda x: self._summed(self._strip.sum(x), low, high), partial(lower, low))
        return scaled(least, flip)


def _has(node: sp.Basic, symbol: sp.Symbol) -> bool:
    return node == symbol if node.is_Symbol else any(_has(arg, symbol) for arg in node.args)
