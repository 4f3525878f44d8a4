"""Terms and formulas as functions of one symbol, compiled once into pieces."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import sympy as sp

from symcalib.crosscheck.evaluation import (
    FUNCTIONS,
    SATISFYING_SIGNS,
    Values,
    connect,
    evaluate,
    first_match,
    holds,
)
from symcalib.crosscheck.intervals import ANYTHING, End, Interval, greatest, interior_point
from symcalib.crosscheck.partitions import Part, balanced, coalesce, combined, in_order, overlay, relabel
from symcalib.crosscheck.pieces import EXP, IDENTITY, LOG, Piece, constant, power
from symcalib.crosscheck.signs import signs

Function = list[Part[Piece]]
Truth = list[Part[bool | None]]


@dataclass(frozen=True)
class Compiler:
    """Reads terms in `variable`, on a point or an open interval, with the other symbols at `values`."""

    variable: sp.Symbol
    values: Values

    def function(self, term: sp.Expr, low: End, high: End) -> Function:
        kind = type(term)
        if term.is_Symbol and term == self.variable:
            return [Part(low, high, IDENTITY)]
        if kind is sp.Piecewise:
            return self._first_match(term.args, low, high)
        if kind not in FUNCTIONS and kind not in _MERGES and kind is not sp.Abs:
            return [Part(low, high, constant(evaluate(term, self.values)))]
        arguments = [self.function(argument, low, high) for argument in term.args]
        if kind in FUNCTIONS:
            return relabel(arguments[0], FUNCTIONS[kind].after)
        if kind is sp.Abs:
            return maximum(arguments[0], negated(arguments[0]))
        return balanced(arguments, _MERGES[kind])

    def truth(self, formula: sp.Basic, low: End, high: End) -> Truth:
        if isinstance(formula, sp.And | sp.Or):
            parts = [self.truth(part, low, high) for part in formula.args]
            return balanced(parts, partial(combined, rule=partial(connect, formula)))
        # A comparison with infinity comes out the same at every point.
        if not formula.is_Relational or any(side.is_Number and side.is_infinite for side in formula.args):
            return [Part(low, high, holds(formula, self._at(Interval(interior_point(low, high)))))]
        left, right = (self.function(side, low, high) for side in formula.args)
        satisfying = SATISFYING_SIGNS[formula.rel_op]
        return coalesce(
            [
                Part(start, stop, None if sign is None else sign in satisfying)
                for part in overlay(left, right)
                for start, stop, sign in signs(part.label[0] - part.label[1], part.low, part.high)
            ]
        )

    def _at(self, place: Interval) -> Values:
        return {**self.values, self.variable: place}

    def _first_match(self, branches: Sequence[sp.Basic], low: End, high: End) -> Function:
        found: Function = []
        unmatched = [(low, high)]
        for index, branch in enumerate(branches):
            value, condition = branch.args
            parts = [part for ends in unmatched for part in self.truth(condition, *ends)]
            unmatched = [(part.low, part.high) for part in parts if part.label is False]
            for part in parts:
                if part.label:
                    found += self.function(value, part.low, part.high)
                elif part.label is None:
                    either = first_match(branches[index:], self._at(part.closure))
                    found.append(Part(part.low, part.high, constant(either)))
        return in_order(found + [Part(*ends, constant(ANYTHING)) for ends in unmatched])


def negated(function: Function) -> Function:
    return relabel(function, operator.neg)


def maximum(first: Function, second: Function) -> Function:
    larger: Function = []
    for low, high, (one, other) in overlay(first, second):
        for part in signs(one - other, low, high, weak=True):
            if part.label is None:
                piece = constant(greatest([one.over(part.closure), other.over(part.closure)]))
            else:
                piece = one if part.label >= 0 else other
            larger.append(Part(part.low, part.high, piece))
    return coalesce(larger)


def pointwise(operation: Callable[[Piece, Piece], Piece]) -> Callable[[Function, Function], Function]:
    return lambda first, second: [
        Part(low, high, operation(*both)) for low, high, both in overlay(first, second)
    ]


def _power(base: Piece, exponent: Piece) -> Piece:
    return (
        EXP.after(exponent * LOG.after(base)) if exponent.fixed is None else power(exponent.fixed).after(base)
    )


_MERGES: dict[type, Callable[[Function, Function], Function]] = {
    sp.Add: pointwise(operator.add),
    sp.Mul: pointwise(operator.mul),
    sp.Pow: pointwise(_power),
    sp.Max: maximum,
    sp.Min: lambda first, second: negated(maximum(negated(first), negated(second))),
}
