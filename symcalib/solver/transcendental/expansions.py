"""Limits of the form ∞ − ∞, 0·∞ and 1/0, from an expansion with a bound on what it leaves out.

The variable tends to +∞. Which of two terms is the larger, and whether a coefficient is 0, may depend on the
parameters; each such question is put to `sign`, and none is assumed.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, reduce
from operator import add, mul
from typing import TypeAlias

import sympy as sp

from symcalib.solver import budgets
from symcalib.solver.transcendental.kernels import derivative
from symcalib.terms import substitute
from symcalib.terms.errors import Unknown

# A sum of terms c·exp(g) is written as pairs (g, c). Each growth g is itself such a sum, of terms that tend
# to infinity. In a growth the pair ((), c) stands for c·log log log x, below which nothing is expanded.
Sum: TypeAlias = tuple[tuple["Sum", sp.Expr], ...]
Sign: TypeAlias = Callable[[sp.Expr], int]

CONSTANT: Sum = ()
_LINEAR: Sum = reduce(lambda inner, _: ((inner, sp.S.One),), range(3), CONSTANT)  # log x
_Z = sp.Symbol("small part")


class _TooFewTerms(Unknown):
    """What was left out may be as large as what was kept."""


def limit_by_expansion(term: sp.Expr, variable: sp.Symbol, sign: Sign) -> sp.Expr:
    """The term must be smooth and defined for all large values of the variable."""
    for order in budgets.SERIES_ORDERS:
        with suppress(_TooFewTerms):
            expander = _Expander(variable, sign, order)
            return expander.limit(expander.expanded(term))
    raise Unknown("the first terms of an expansion cancel")


@dataclass(frozen=True)
class _Series:
    """The terms, plus something that is O(exp(g)) for one of the growths g in `errors`."""

    terms: Sum = ()
    errors: tuple[Sum, ...] = ()

    @property
    def growths(self) -> tuple[Sum, ...]:
        return (*(growth for growth, _ in self.terms), *self.errors)

    def __add__(self, other: "_Series") -> "_Series":
        return _series(self.terms + other.terms, self.errors + other.errors)

    def __mul__(self, other: "_Series") -> "_Series":
        terms = [(_collected(g + h), c * d) for g, c in self.terms for h, d in other.terms]
        errors = [
            _collected(g + h) for x, y in ((self, other), (other, self)) for g in x.errors for h in y.growths
        ]
        return _series(terms, errors)


def _term(coefficient: sp.Expr | int, growth: Sum = CONSTANT) -> _Series:
    return _series([(growth, sp.S(coefficient))], ())


def _series(terms: Iterable[tuple[Sum, sp.Expr]], errors: Iterable[Sum]) -> _Series:
    """Without what an error swallows whatever the parameters are."""
    errors = tuple(dict.fromkeys(errors))
    largest = tuple(g for g in errors if not any(_plainly_below(g, h) for h in errors))
    kept = _collected((g, c) for g, c in terms if not any(g == h or _plainly_below(g, h) for h in largest))
    if len(kept) + len(largest) > budgets.SERIES_TERMS:
        raise Unknown("an expansion has too many terms")
    return _Series(kept, largest)


def _collected(terms: Iterable[tuple[Sum, sp.Expr]]) -> Sum:
    totals: dict[Sum, sp.Expr] = {}
    for growth, coefficient in terms:
        totals[growth] = totals.get(growth, sp.S.Zero) + coefficient
    return tuple((growth, totals[growth]) for growth in sorted(totals, key=_place) if totals[growth] != 0)


@cache
def _place(growth: Sum) -> tuple[object, ...]:
    return tuple(sp.default_sort_key(growth))


def _scaled(terms: Sum, factor: sp.Expr | int) -> Sum:
    return _collected((growth, coefficient * factor) for growth, coefficient in terms)


def _compared(first: Sum, second: Sum, sign: Sign) -> int:
    """1 if exp(first)/exp(second) tends to ∞, −1 if it tends to 0, and 0 if the two are equal."""
    leader, _ = _leading(_collected(first + _scaled(second, -1)), sign)
    return 0 if leader is None else sign(leader[1])


def _leading(terms: Sum, sign: Sign) -> tuple[tuple[Sum, sp.Expr] | None, Sum]:
    """The largest term that is not 0, and the terms that are negligible beside it."""
    while terms:
        contenders = [g for g, _ in terms if not any(_plainly_below(g, h) for h, _ in terms)]
        top = reduce(lambda g, h: h if _compared(h, g, sign) > 0 else g, contenders)
        tied = [g for g in contenders if g == top or not _compared(g, top, sign)]
        total = sp.Add(*(c for g, c in terms if g in tied))
        terms = tuple((g, c) for g, c in terms if g not in tied)
        if sign(total):
            return (top, total), terms
    return None, ()


@cache
def _plainly_below(first: Sum, second: Sum) -> bool:
    """Without a question about the parameters, each of which would split the case."""
    with suppress(Unknown):
        return first != second and _compared(first, second, _rational_sign) < 0
    return False


def _rational_sign(number: sp.Expr) -> int:
    if not number.is_Rational:
        raise Unknown("a sign depends on the parameters")
    return int(number.p > 0) - int(number.p < 0)


@dataclass(frozen=True)
class _Expander:
    variable: sp.Symbol
    sign: Sign
    order: int

    def limit(self, series: _Series) -> sp.Expr:
        leader, _ = _leading(series.terms, self.sign)
        trend = -1 if leader is None else _compared(leader[0], CONSTANT, self.sign)
        self._swallows(leader[0] if leader and trend > 0 else CONSTANT, series.errors)
        if leader is None or trend < 0:
            return sp.S.Zero
        return self.sign(leader[1]) * sp.oo if trend else leader[1]

    def expanded(self, term: sp.Expr) -> _Series:
        if not term.has(self.variable):
            return _term(term)
        if term == self.variable:
            return _term(1, _LINEAR)
        if term.is_Add or term.is_Mul:
            return reduce(add if term.is_Add else mul, map(self.expanded, term.args))
        if term.is_Pow and not term.exp.has(self.variable):
            return self._power(self.expanded(term.base), term.exp)
        if term.is_Pow:
            return self._exp(self.expanded(term.exp) * self._log(self.expanded(term.base)))
        functions = {
            sp.exp: self._exp,
            sp.log: self._log,
            sp.tanh: self._tanh,
            sp.atan: self._atan,
            sp.erf: self._erf,
        }
        if type(term) not in functions:
            raise Unknown(f"no rule expands {term}")
        return functions[type(term)](self.expanded(term.args[0]))

    def _power(self, series: _Series, exponent: sp.Expr) -> _Series:
        if series == _Series() and self.sign(exponent) > 0:
            return series
        growth, coefficient, small = self._factored(series, positive=not exponent.is_Integer)
        size = _term(coefficient**exponent, _scaled(growth, exponent))
        return size * self._taylor((1 + _Z) ** exponent, small)

    def _log(self, series: _Series) -> _Series:
        growth, coefficient, small = self._factored(series, positive=True)
        if CONSTANT in dict(growth):
            raise Unknown("too many logarithms lie inside one another")
        return _Series(growth) + _term(sp.log(coefficient)) + self._taylor(sp.log(1 + _Z), small)

    def _exp(self, series: _Series) -> _Series:
        try:
            large, constant, small = self._by_size(series)
        except _TooFewTerms:
            growth, coefficient, _ = self._factored(series)
            if self.sign(coefficient) > 0 or _compared(growth, CONSTANT, self.sign) <= 0:
                raise
            return _Series(errors=(((growth, coefficient / 2),),))
        return _term(sp.exp(constant), large) * self._taylor(sp.exp(_Z), small)

    def _tanh(self, series: _Series) -> _Series:
        if not (side := self._side(series)):
            return self._near_its_limit(sp.tanh, series)
        return _term(side) * self._taylor((1 - _Z) / (1 + _Z), self._exp(_term(-2 * side) * series))

    def _atan(self, series: _Series) -> _Series:
        if not (side := self._side(series)):
            return self._near_its_limit(sp.atan, series)
        return _term(side * sp.pi / 2) + self._taylor(-sp.atan(_Z), self._power(series, sp.S.NegativeOne))

    def _erf(self, series: _Series) -> _Series:
        """At infinity erfc(u)·√π·u·exp(u²) has the asymptotic series Σ (2k − 1)!!·(−1/(2u²))ᵏ."""
        if not (side := self._side(series)):
            return self._near_its_limit(sp.erf, series)
        inverse = self._power(series, sp.S.NegativeOne)
        coefficients = [sp.factorial2(2 * k - 1) / sp.Integer(-2) ** k for k in range(self.order)]
        tail = self._exp(_term(-1) * series * series) * inverse * _polynomial(coefficients, inverse * inverse)
        return _term(side) + _term(-1 / sp.sqrt(sp.pi)) * tail

    def _side(self, series: _Series) -> int:
        """±1 if it tends to ±∞, and 0 if it has a finite limit."""
        return {sp.oo: 1, -sp.oo: -1}.get(self.limit(series), 0)

    def _near_its_limit(self, function: type, series: _Series) -> _Series:
        _, constant, small = self._by_size(series)  # the large terms add up to 0
        return self._taylor(function(constant + _Z), small)

    def _taylor(self, function: sp.Expr, small: _Series) -> _Series:
        coefficients = []
        for k in range(self.order):
            coefficients.append(substitute(function, {_Z: sp.S.Zero}) / sp.factorial(k))
            function = derivative(function, _Z)
        return _polynomial(coefficients, small)

    def _by_size(self, series: _Series) -> tuple[Sum, sp.Expr, _Series]:
        """The terms that tend to infinity, the constant, and the part that tends to 0."""
        self._swallows(CONSTANT, series.errors)
        trends = {growth: _compared(growth, CONSTANT, self.sign) for growth, _ in series.terms}
        large, level, small = (
            tuple(x for x in series.terms if trends[x[0]] == trend) for trend in (1, 0, -1)
        )
        return large, sp.Add(*(coefficient for _, coefficient in level)), _Series(small, series.errors)

    def _factored(self, series: _Series, positive: bool = False) -> tuple[Sum, sp.Expr, _Series]:
        """As c·exp(g)·(1 + small): g, c and the part that tends to 0."""
        leader, rest = _leading(series.terms, self.sign)
        if leader is None:
            raise _TooFewTerms
        growth, coefficient = leader
        self._swallows(growth, series.errors)
        if positive and self.sign(coefficient) < 0:
            raise Unknown("a root or a logarithm of a negative term is needed")
        return growth, coefficient, _Series(rest, series.errors) * _term(1 / coefficient, _scaled(growth, -1))

    def _swallows(self, growth: Sum, errors: Iterable[Sum]) -> None:
        if any(_compared(error, growth, self.sign) >= 0 for error in errors):
            raise _TooFewTerms


def _polynomial(coefficients: list[sp.Expr], small: _Series) -> _Series:
    """The start of a power series at something that tends to 0, and the size of its remainder."""
    total = _series((), (_scaled(growth, len(coefficients)) for growth in small.growths))
    remainder, power = total, _term(1)
    for coefficient in coefficients:
        total += _term(coefficient) * power
        power = power * small + remainder
    return total
