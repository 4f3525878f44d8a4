"""A smooth term as a rational function of its symbols and of kernels: exponentials, logarithms, atan and erf.

Exponents are split into monomials and logarithms into factors, so most identities become identities of
polynomials. Powers are read as exp(b·log a), which is right only where the base is positive.
"""

from collections.abc import Iterable
from functools import cache, lru_cache, reduce
from itertools import product
from math import prod
from operator import mul

import sympy as sp
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symcalib.solver.covering.numbers import as_expression, to_sympy
from symcalib.solver.memory import remembered
from symcalib.terms import (
    Infimum,
    NeverRises,
    Rises,
    Supremum,
    contains,
    sorted_symbols,
    substitute,
    subterms,
)
from symcalib.terms.errors import Unknown
from symcalib.terms.zeros import Equation

FUNCTIONS = (sp.exp, sp.log, sp.tanh, sp.atan, sp.erf)
ODD_AND_RISING = (sp.atan, sp.erf)
LARGEST_DEGREE = 32

# Each with its function (exp, log, atan or erf) and its argument, which is itself flat.
_KERNELS: dict[sp.Symbol, tuple[type, sp.Expr]] = {}
# A named point is a plain symbol in a flat term.
_POINTS: dict[sp.Symbol, Equation] = {}


@lru_cache(maxsize=1024)
def is_transcendental(term: sp.Basic) -> bool:
    """Whether the exact procedure cannot take the term. It takes radicals that it need not differentiate."""
    if not contains(term, sp.Pow, *FUNCTIONS, sp.NumberSymbol, Equation):
        return False
    nodes = subterms(term)
    moving = {node.variable for node in nodes if isinstance(node, Infimum | Supremum | NeverRises | Rises)}
    return any(_is_kernel(node, moving) for node in nodes)


def is_curved(f: sp.Expr, x: sp.Symbol) -> bool:
    """Whether some piece is written as more than a line."""
    return is_transcendental(f) or any(node.is_Pow and node.has(x) for node in subterms(f))


def _is_kernel(node: sp.Basic, moving: set[sp.Symbol]) -> bool:
    if not node.is_Pow:
        return isinstance(node, (*FUNCTIONS, sp.NumberSymbol, Equation))
    if not node.exp.is_Rational:
        return True
    # Higher roots of parameters are algebraic, but of a degree that stalls the exact procedure.
    return node.exp.q > 1 and bool(node.free_symbols if node.exp.q > 2 else node.free_symbols & moving)


@cache
def derivative(function: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    return function.diff(variable)


def function_of(term: sp.Expr) -> type | None:
    """None if the term is no kernel."""
    return _KERNELS[term][0] if term in _KERNELS else None


def argument_of(kernel: sp.Symbol) -> sp.Expr:
    return _KERNELS[kernel][1]


@cache
def kernels_in(term: sp.Basic) -> list[sp.Symbol]:
    """Those inside other kernels too, inner ones first."""
    found: dict[sp.Symbol, None] = {}
    for symbol in sorted_symbols(term):
        if symbol in _KERNELS:
            found |= dict.fromkeys([*kernels_in(argument_of(symbol)), symbol])
    return list(found)


@cache
def flat(term: sp.Expr) -> sp.Expr:
    if term.is_Symbol or term.is_Rational:
        return term
    if isinstance(term, Equation):
        _POINTS[symbol := sp.Symbol(str(term))] = term
        return symbol
    if term is sp.E:
        return exponential(sp.S.One)
    if term is sp.pi:
        return 4 * _kernel(sp.atan, sp.S.One)
    if term.is_Add or term.is_Mul:
        return term.func(*map(flat, term.args))
    if term.is_Pow:
        base = flat(term.base)
        if term.exp.is_Integer or base == 0:
            return base**term.exp if term.exp.is_Integer else base
        return exponential(flat(term.exp) * logarithm(base))
    if not isinstance(term, FUNCTIONS):
        raise Unknown(f"no rule handles {term}")
    argument = flat(term.args[0])
    if isinstance(term, sp.exp):
        return exponential(argument)
    if isinstance(term, sp.log):
        return logarithm(argument)
    if isinstance(term, sp.tanh):
        return 1 - 2 / (exponential(2 * argument) + 1)
    argument = sp.expand(argument)
    if argument.could_extract_minus_sign():
        return -_kernel(type(term), -argument)
    return _kernel(type(term), argument) if argument != 0 else argument


@cache
def unflat(term: sp.Basic) -> sp.Basic:
    meanings = {node: _POINTS[node] for node in subterms(term) if node in _POINTS}
    for node in subterms(term):
        base, power = node.args if node.is_Pow else (node, sp.S.One)
        if function := function_of(base):
            argument = unflat(argument_of(base))
            meanings[node] = sp.exp(power * argument) if function is sp.exp else function(argument) ** power
    return substitute(term, meanings)


def exponential(exponent: sp.Expr) -> sp.Expr:
    result = sp.S.One
    for term in sp.Add.make_args(sp.expand(exponent, power_base=False)):
        coefficient, monomial = term.as_coeff_Mul()
        if function_of(monomial) is sp.log:
            whole = sp.floor(coefficient)
            result *= argument_of(monomial) ** whole
            coefficient -= whole
        if coefficient != 0:
            result *= _kernel(sp.exp, monomial) ** coefficient
    return result


def logarithm(argument: sp.Expr) -> sp.Expr:
    """Plainly positive factors are split off; the others stay together, since only their product is."""
    constant, factors = factored(argument)
    if constant == 0:
        raise Unknown("a logarithm of 0 is needed")
    total, others = sp.S.Zero, {}
    for prime, power in sp.factorrat(abs(constant), limit=10_000).items():
        total += power * _kernel(sp.log, sp.Integer(prime))
    for factor, power in factors:
        base, exponent = factor.as_base_exp()
        if function_of(base) is sp.exp:
            total += power * exponent * argument_of(base)
        elif is_plainly_positive(factor):
            total += power * _kernel(sp.log, factor)
        else:
            others[factor] = power
    # A quotient and its inverse must have one kernel.
    side = -1 if others and others[max(others, key=sp.default_sort_key)] < 0 else 1
    rest = sp.Mul(sp.sign(constant), *(factor ** (side * power) for factor, power in others.items()))
    return total if rest == 1 else total + side * _kernel(sp.log, rest)


def linear_in(polynomial: sp.Expr, *carriers: sp.Symbol) -> tuple[sp.Expr, sp.Expr, sp.Expr] | None:
    """(slope, power, rest) with the polynomial = slope·power + rest, if the carriers occur in one power."""
    parts = [term.as_independent(*carriers, as_Add=False) for term in sp.Add.make_args(polynomial)]
    powers = {power for _, power in parts} - {1}
    if len(powers) != 1:
        return None
    slope, rest = (sp.Add(*(c for c, power in parts if power == wanted)) for wanted in (*powers, 1))
    return slope, powers.pop(), rest


def is_plainly_positive(polynomial: sp.Expr) -> bool:
    """No term can be negative, and one is positive."""
    signs = [_plain_sign(term) for term in sp.Add.make_args(polynomial)]
    return None not in signs and 1 in signs


def _plain_sign(term: sp.Expr) -> int | None:
    coefficient, factors = term.as_coeff_mul()
    pairs = [factor.as_base_exp() for factor in factors]
    powers = [power for base, power in pairs if not _is_positive_base(base)]
    is_square = all(power.is_Integer and power % 2 == 0 for power in powers)
    return int(not powers) if coefficient > 0 and is_square else None


def _is_positive_base(base: sp.Expr) -> bool:
    return is_plainly_positive(base) if base.is_Add else bool(base in _KERNELS and base.is_positive)


def _kernel(function: type, argument: sp.Expr) -> sp.Symbol:
    is_positive = function is sp.exp or (argument.is_Rational and argument > int(function is sp.log))
    # So marked, SymPy multiplies the kernel's fractional powers out.
    symbol = sp.Symbol(f"{function.__name__}({argument})", positive=bool(is_positive) or None)
    _KERNELS.setdefault(symbol, (function, argument))
    return symbol


@cache
def _powers(term: sp.Basic) -> dict[sp.Symbol, set[sp.Rational]]:
    """The powers in which each exponential occurs; any other symbol counts as occurring in the first."""
    base, power = term.args if term.is_Pow and term.base.is_Symbol else (term, sp.S.One)
    if base.is_Symbol:
        return {base: {abs(power) if function_of(base) is sp.exp else sp.S.One}}
    return _merged(map(_powers, term.args))


def _merged(parts: Iterable[dict[sp.Symbol, set[sp.Rational]]]) -> dict[sp.Symbol, set[sp.Rational]]:
    merged: dict[sp.Symbol, set[sp.Rational]] = {}
    for part in parts:
        for symbol, powers in part.items():
            merged.setdefault(symbol, set()).update(powers)
    return {symbol: merged[symbol] for symbol in sorted(merged, key=lambda symbol: symbol.name)}


def units(terms: Iterable[sp.Basic]) -> dict[sp.Symbol, sp.Rational]:
    """For each symbol, the power of it of which all its powers in the terms are whole powers."""
    return {symbol: _unit(powers) for symbol, powers in _merged(map(_powers, terms)).items()}


def _unit(powers: set[sp.Rational]) -> sp.Rational:
    return reduce(sp.Rational.gcd, powers)


def _coordinates(powers: set[sp.Rational]) -> tuple[list[sp.Rational], dict[sp.Rational, tuple[int, ...]]]:
    """A few numbers of which each power is a small whole combination, so that degrees stay low."""
    unit = _unit(powers)
    if max(powers) <= LARGEST_DEGREE * unit:
        return [unit], {power: (int(power / unit),) for power in powers}
    basis: list[int] = []
    found = {}
    for power in sorted(powers, key=lambda power: (power.q, power)):
        whole, reach = int(power / unit), range(-4, 5) if len(basis) < 4 else range(-1, 2)
        options = product(reach, repeat=min(len(basis), 7))
        fitting = [option for option in options if sum(map(mul, option, basis)) == whole]
        found[power] = min(
            fitting, key=lambda option: sum(map(abs, option)), default=(0,) * len(basis) + (1,)
        )
        basis += [] if fitting else [whole]
    return [unit * whole for whole in basis], found


class Ring:
    """FLINT's polynomials in the symbols and kernels of some flat terms. Each generator has a meaning."""

    def __init__(self, *terms: sp.Expr) -> None:
        self._coordinates = {x: _coordinates(powers) for x, powers in _merged(map(_powers, terms)).items()}
        self.meanings = [symbol**step for symbol, (basis, _) in self._coordinates.items() for step in basis]
        self.context = fmpq_mpoly_ctx.get(("x", len(self.meanings)))
        unused = iter(self.context.gens())
        self._generators = {x: [next(unused) for _ in basis] for x, (basis, _) in self._coordinates.items()}

    def expression(self, polynomial: fmpq_mpoly) -> sp.Expr:
        return as_expression(polynomial, self.meanings)

    @remembered
    def quotient(self, node: sp.Expr) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """The numerator and the denominator, in lowest terms."""
        one = self.context.constant(1)
        if node.is_Rational:
            return self.context.constant(fmpq(node.p, node.q)), one
        if node.is_Add or node.is_Mul:
            top, bottom = self.quotient(node.args[0])
            for above, below in map(self.quotient, node.args[1:]):
                top, bottom = top * above if node.is_Mul else top * below + above * bottom, bottom * below
                if not bottom.is_one():
                    common = top.gcd(bottom)
                    top, bottom = top / common, bottom / common
            return top, bottom
        base, power = node.as_base_exp()
        if base == node and not node.is_Symbol:
            raise Unknown("a term has no finite value")
        if function_of(base) is sp.exp:
            pairs = list(zip(self._generators[base], self._coordinates[base][1][abs(power)], strict=False))
            top, bottom = (prod((x ** max(sign * n, 0) for x, n in pairs), start=one) for sign in (1, -1))
            power = sp.sign(power)
        else:
            top, bottom = (self._generators[base][0], one) if base.is_Symbol else self.quotient(base)
        if abs(power) > 2_000 or (power < 0 and top.is_zero()):
            raise Unknown("a power is too large, or a denominator is 0")
        top, bottom = top ** int(abs(power)), bottom ** int(abs(power))
        return (top, bottom) if power > 0 else (bottom, top)


def coefficients(polynomial: fmpq_mpoly, index: int) -> list[fmpq_mpoly]:
    """Of the powers of one generator, from the constant upwards."""
    found, generator = [], polynomial.context().gen(index)
    while not polynomial.is_zero():
        found.append(polynomial.subs({index: 0}))
        polynomial = (polynomial - found[-1]) / generator
    return found


@cache
def flat_derivative(term: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    """Of a flat term. On long sums of monomials SymPy's own is far slower."""
    if term.is_Add:
        return sp.Add(*(flat_derivative(part, variable) for part in term.args))
    if term.is_Mul:
        slopes = [flat_derivative(part, variable) for part in term.args]
        return sp.Add(
            *(
                sp.Mul(*term.args[:i], part, *term.args[i + 1 :])
                for i, slope in enumerate(slopes)
                for part in sp.Add.make_args(slope)
                if part != 0
            )
        )
    if term.is_Pow:
        return term.exp * term.base ** (term.exp - 1) * flat_derivative(term.base, variable)
    if function_of(term) is sp.exp:
        return term * flat_derivative(argument_of(term), variable)
    return flat(derivative(unflat(term), variable))


@cache
def factored(term: sp.Expr) -> tuple[sp.Rational, tuple[tuple[sp.Expr, int], ...]]:
    """A flat term as a constant and polynomial factors, with negative powers for the denominator."""
    if not _powers(term):
        return term, ()
    ring = Ring(term)
    (above, upper), (below, lower) = (part.factor() for part in ring.quotient(term))
    factors = [(ring.expression(p), n) for p, n in (*upper, *((p, -n) for p, n in lower))]
    # Two generators of one exponential are not independent, so a factor may turn out to be a number.
    number = sp.Mul(to_sympy(above / below), *(f**n for f, n in factors if f.is_Rational))
    if not number.is_Rational:
        raise Unknown("a denominator is 0")
    return number, tuple((f, n) for f, n in factors if not f.is_Rational) if number else ()
