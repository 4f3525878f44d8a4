"""Terms at a point: as numbers, or as the polynomials that Cases.v finds, with the signs that it asks for.

Nothing is substituted or simplified, since Coq must meet the very same tests.
"""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, partial, reduce
from math import isqrt

import sympy as sp
from flint import fmpq

from symcalib.model.certificate import LABEL
from symcalib.model.refutation import ANY_SIGN, NEGATIVE, POSITIVE, ZERO
from symcalib.model.written import by_label, inf, sup
from symcalib.tactics.certifying.polynomials import DIGITS, Table, Value, sign_of
from symcalib.terms import Formula
from symcalib.terms.errors import Undecided

Point = Mapping[sp.Symbol, fmpq]  # a symbol that it lacks is 0
Bound = Mapping[sp.Basic, Value]  # the values of bound symbols, and of `inf` and `sup`

SIGNS = {"<": NEGATIVE, "<=": NEGATIVE | ZERO, "==": ZERO, "!=": NEGATIVE | POSITIVE}
SIGNS |= {">": POSITIVE, ">=": POSITIVE | ZERO}
_NOTHING = fmpq(0)


class NoValue(Undecided):
    """A division by 0, or the root of a negative number."""


class Numbers:
    """Evaluates in numbers."""

    def __init__(self, point: Point) -> None:
        self.point = point

    def symbol(self, symbol: sp.Symbol) -> Value:
        return self.point.get(symbol, _NOTHING)

    def test(self, left: Value, relation: str, right: Value | int) -> bool:
        return bool(sign_of(left - right) & SIGNS[relation])

    def ordered(self, first: Value, second: Value) -> tuple[Value, Value]:
        return (first, second) if first <= second else (second, first)

    def reciprocal(self, divisor: Value) -> Value:
        if sign_of(divisor) == ZERO:
            raise NoValue("a divisor may be 0")
        return 1 / divisor

    def root(self, square: Value) -> Value:
        if (sign := sign_of(square)) == NEGATIVE:
            raise NoValue("a root may have no value")
        scale = int(square.q) * 10**DIGITS
        return fmpq(isqrt(int((square * scale**2).p)), scale) if sign == POSITIVE else _NOTHING

    def attempt(self, claim: Callable[[], bool]) -> bool:
        """Whether it is true. If not, it leaves no trace."""
        try:
            return claim()
        except NoValue:
            return False

    def value(self, term: sp.Expr, bound: Bound | None = None) -> Value:
        return _compiled(term)(self, bound or {})

    def shows(self, formula: Formula, bound: Bound | None = None) -> bool:
        if formula.is_Relational:
            return self.test(self.value(formula.lhs, bound), formula.rel_op, self.value(formula.rhs, bound))
        if isinstance(formula, sp.Or):
            return any(self.attempt(partial(self.shows, x, bound)) for x in formula.args)
        return formula is not sp.false and all(self.shows(x, bound) for x in formula.args)


class Trace(Numbers):
    """Evaluates in polynomials, on the pieces in which the point lies."""

    def __init__(self, point: Point, table: Table, known: Callable[[int], int] = lambda _: ANY_SIGN) -> None:
        super().__init__(point)
        self.table, self.known = table, known
        self.asked: list[tuple[int, int]] = []  # polynomials with their signs, in order
        self.swapped: dict[int, None] = {}
        self._coordinates = [_NOTHING] * len(table.generators)
        self._signs: dict[int, int] = {}

    def symbol(self, symbol: sp.Symbol) -> Value:
        variable = self.table.variable(symbol)
        self._coordinates[self.table.symbols[symbol]] = super().symbol(symbol)
        return variable

    def sign(self, number: int) -> int:
        if number not in self._signs:
            self._signs[number] = sign_of(self.table[number](*self._coordinates))
        return self._signs[number]

    def test(self, left: Value, relation: str, right: Value | int) -> bool:
        number, signs = self.table.number(left - right), SIGNS[relation]
        holds = bool(self.sign(number) & signs)
        self.asked.append((number, signs if holds else ANY_SIGN ^ signs))
        return holds

    def ordered(self, first: Value, second: Value) -> tuple[Value, Value]:
        number = self.table.number(first - second)
        sign = self.sign(number)
        # At a tie, the side that needs no new case.
        if sign == POSITIVE or (sign == ZERO and self.known(number) == SIGNS[">="]):
            self.asked.append((number, SIGNS[">="]))
            self.swapped[number] = None
            return second, first
        self.asked.append((number, SIGNS["<="]))
        return first, second

    def reciprocal(self, divisor: Value) -> Value:
        number = self.table.number(divisor)
        value = super().reciprocal(self.table[number](*self._coordinates))
        if not self.table.degrees[number]:
            return value
        inverse = self.table.define("reciprocal", number)
        self._coordinates[inverse.variable] = value
        self.asked += [(number, self.sign(number)), (inverse.equation, ZERO)]
        return self.table.generators[inverse.variable]

    def root(self, square: Value) -> Value:
        number = self.table.number(square)
        value = super().root(self.table[number](*self._coordinates))
        root = self.table.define("square_root", number)
        self._coordinates[root.variable], variable = value, self.table.generators[root.variable]
        self.asked += [
            (number, SIGNS[">="]),
            (self.table.number(variable), SIGNS[">="]),
            (root.equation, ZERO),
        ]
        return variable

    def moved(self, symbol: sp.Symbol, value: fmpq) -> "Trace":
        """All other variables keep their values, even those that are defined by this one."""
        other = Trace({**self.point, symbol: value}, self.table)
        other._coordinates = list(self._coordinates)
        other.symbol(symbol)
        return other

    def attempt(self, claim: Callable[[], bool]) -> bool:
        before = len(self.asked)
        if not (holds := super().attempt(claim)):
            del self.asked[before:]
        return holds


def foreign_part(term: sp.Basic) -> sp.Basic | None:
    """One that is made of more than cases, arithmetic and square roots."""
    kinds = (
        sp.Add,
        sp.Mul,
        sp.Min,
        sp.Max,
        sp.Abs,
        sp.Piecewise,
        sp.Tuple,
        sp.And,
        sp.Or,
        inf,
        sup,
        by_label,
    )
    if term.is_Symbol or term.is_Rational or term in (sp.true, sp.false):
        return None
    if isinstance(term, kinds) or term.is_Relational or (term.is_Pow and (2 * term.exp).is_Integer):
        return next((x for x in map(foreign_part, term.args) if x is not None), None)
    return term


_Compiled = Callable[[Numbers, Bound], Value]


@lru_cache(maxsize=4096)
def _compiled(term: sp.Expr) -> _Compiled:
    """It groups as `report.coq.syntax` does."""
    if term.is_Rational:
        number = fmpq(term.p, term.q)
        return lambda at, bound: number
    if term.is_Symbol or isinstance(term, inf | sup):
        return lambda at, bound: bound[term] if term in bound else at.symbol(term)
    if isinstance(term, sp.Piecewise):
        *tested, (last, _) = [(_compiled(pair.args[0]), pair.args[1]) for pair in term.args]
        return lambda at, bound: next((x for x, test in tested if _passes(test, at, bound)), last)(at, bound)
    parts = [_compiled(arg) for arg in term.args]
    if term.is_Add or term.is_Mul:
        operation = operator.add if term.is_Add else operator.mul
        return lambda at, bound: reduce(operation, [part(at, bound) for part in parts])
    if term.is_Pow:
        return partial(_power, parts[0], term.exp.p, term.exp.q == 2)
    if isinstance(term, by_label):
        return lambda at, bound: parts[not at.test(_NOTHING, "<", bound[LABEL])](at, bound)
    if isinstance(term, sp.Abs):
        return lambda at, bound: at.ordered(x := parts[0](at, bound), -x)[1]
    side = isinstance(term, sp.Max)
    return lambda at, bound: reduce(lambda b, a: at.ordered(a, b)[side], [x(at, bound) for x in parts[::-1]])


def _power(base: _Compiled, exponent: int, is_of_root: bool, at: Numbers, bound: Bound) -> Value:
    value = (at.root(base(at, bound)) if is_of_root else base(at, bound)) ** abs(exponent)
    return value if exponent > 0 else at.reciprocal(value)


def _passes(test: Formula, at: Numbers, bound: Bound) -> bool:
    """Part by part, as nested tests do."""
    if isinstance(test, sp.And | sp.Or):
        return (all if isinstance(test, sp.And) else any)(_passes(x, at, bound) for x in test.args)
    return at.shows(test, bound)
