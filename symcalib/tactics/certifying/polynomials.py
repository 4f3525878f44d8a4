"""Numbered polynomials. A reciprocal or a square root is a variable with an equation."""

from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any, Literal, TypeAlias

import sympy as sp
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symcalib.model.refutation import (
    ANY_SIGN,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Auxiliary,
    Combination,
    Monomials,
    Reason,
)
from symcalib.solver import budgets
from symcalib.terms.errors import OutOfEffort

Value: TypeAlias = Any  # a rational number, or in a `Trace` also a polynomial

# An irrational point is replaced by one so near that whatever vanishes there is smaller than this.
_NEGLIGIBLE = fmpq(1, 10**100)
DIGITS = 130


def sign_of(number: fmpq) -> int:
    return POSITIVE if number > _NEGLIGIBLE else NEGATIVE if -number > _NEGLIGIBLE else ZERO


def product(*parts: Reason) -> Reason:
    return reduce(lambda a, b: Combination("Product", (a, b)), parts)


def total(first: Reason, second: Reason) -> Reason:
    return Combination("Sum", (first, second))


@dataclass(frozen=True)
class Defined:
    clause: Auxiliary
    variable: int
    of: int
    equation: int  # 0 where the variable has its meaning


class Table:
    def __init__(self) -> None:
        self.ring = fmpq_mpoly_ctx.get(("x", budgets.CERTIFIED_VARIABLES), "deglex")
        self.generators = self.ring.gens()
        self.symbols: dict[sp.Symbol, int] = {}
        self.defined: dict[tuple[str, int], Defined] = {}
        self.polynomials: list[fmpq_mpoly] = []
        self.evident: list[int] = []  # the signs that each may have, if nothing is known
        self.degrees: list[dict[int, int]] = []  # in the variables that occur
        self._numbers: dict[str, int] = {}
        self._normal: dict[int, tuple[int, Reason]] = {}

    def __getitem__(self, number: int) -> fmpq_mpoly:
        return self.polynomials[number]

    def variable(self, symbol: sp.Symbol) -> fmpq_mpoly:
        if self.symbols.setdefault(symbol, len(self.symbols)) >= len(self.generators):
            raise OutOfEffort("it needs too many variables")
        return self.generators[self.symbols[symbol]]

    def number(self, value: Value | int) -> int:
        polynomial = value if isinstance(value, fmpq_mpoly) else self.ring.constant(value)
        number = self._numbers.setdefault(str(polynomial), len(self.polynomials))
        if number == len(self.polynomials):
            self.polynomials.append(polynomial)
            self.degrees.append({i: int(n) for i, n in enumerate(polynomial.degrees()) if n > 0})
            leader = 0 if polynomial.is_zero() else polynomial.leading_coefficient()
            own = POSITIVE if leader > 0 else NEGATIVE if leader < 0 else ZERO
            self.evident.append(ANY_SIGN if self.degrees[number] else own)
        return number

    def define(self, kind: Literal["reciprocal", "square_root"], of: int) -> Defined:
        if (kind, of) not in self.defined:
            symbol = sp.Symbol(f"{kind} {len(self.defined) + 1}")
            clause, variable = (
                Auxiliary(kind, symbol, self._in(of, list(self.symbols))),
                self.variable(symbol),
            )
            equation = self[of] * variable - 1 if kind == "reciprocal" else variable**2 - self[of]
            self.defined[kind, of] = Defined(clause, self.symbols[symbol], of, self.number(equation))
        return self.defined[kind, of]

    def coefficients(self, polynomial: fmpq_mpoly, variable: int) -> list[fmpq_mpoly]:
        """From the constant one up."""
        found = []
        while not polynomial.is_zero():
            found.append(polynomial.subs({variable: 0}))
            polynomial = (polynomial - found[-1]) / self.generators[variable]
        return found

    def normal(self, number: int) -> tuple[int, Reason]:
        """Its monic multiple without reciprocals, and how the sign of that follows."""
        if number not in self._normal:
            polynomial, reason = self[number], product(number)
            for each in reversed(self.defined.values()):
                degree = int(polynomial.degrees()[each.variable])
                if each.clause.kind == "reciprocal" and degree > 0:
                    divisor = self[each.of]
                    parts = enumerate(self.coefficients(polynomial, each.variable))
                    cleared = reduce(add, (part * divisor ** (degree - i) for i, part in parts))
                    multiple = self.number((cleared - polynomial * divisor**degree) / self[each.equation])
                    reason = total(product(reason, *[each.of] * degree), product(multiple, each.equation))
                    polynomial = cleared
            self._normal[number] = self.monic(polynomial, reason)
        return self._normal[number]

    def monic(self, polynomial: fmpq_mpoly, reason: Reason) -> tuple[int, Reason]:
        if polynomial.is_constant() or (leader := polynomial.leading_coefficient()) == 1:
            return self.number(polynomial), reason
        return self.number(polynomial / leader), product(self.number(1 / leader), reason)

    def through_monic(self, polynomial: fmpq_mpoly) -> tuple[int, Reason]:
        """Its monic multiple, and how its own sign follows from that."""
        if polynomial.is_constant() or (leader := polynomial.leading_coefficient()) == 1:
            return self.number(polynomial), self.number(polynomial)
        number = self.number(polynomial / leader)
        return number, product(self.number(leader), number)

    def monomials(self, number: int) -> Monomials:
        size = len(self.symbols)
        terms = self[number].terms()
        return {tuple(map(int, powers[:size])): sp.Rational(int(c.p), int(c.q)) for powers, c in terms}

    def expression(self, value: Value) -> sp.Expr:
        meanings: list[sp.Expr] = list(self.symbols)
        for each in self.defined.values():
            inner = self._in(each.of, meanings)
            meanings[each.variable] = 1 / inner if each.clause.kind == "reciprocal" else sp.sqrt(inner)
        return self._in(self.number(value), meanings)

    def _in(self, number: int, meanings: list[sp.Expr]) -> sp.Expr:
        terms = self.monomials(number).items()
        return sp.Add(*(c * sp.Mul(*map(sp.Pow, meanings, powers)) for powers, c in terms))
