"""Real arithmetic on terms, within the limits.

SymPy computes over the complex numbers and cancels freely. These operations refuse a result that is not
real, and one that is defined where its operands were not, as t/t is.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import sympy as sp

from symcalib import terms
from symcalib.reading.limits import MAX_DEGREE, MAX_DIGITS, MAX_EXPANSION, MAX_ROOT
from symcalib.reading.measure import (
    DEGREE_TOO_HIGH,
    NUMBER_TOO_LARGE,
    ROOT_TOO_HIGH,
    Need,
    measure,
    needs_of_logarithm,
    needs_of_power,
)
from symcalib.reading.refusal import Cancellation, Refusal, quoted

_BATCH = 16  # operands combined at once, so that a number cannot grow far before it is measured
_DECIMAL = re.compile(r"([-+]?[0-9]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]+))?")


def decimal(text: str) -> sp.Expr:
    """The exact value of a decimal numeral."""
    if text.isdecimal() and len(text) <= MAX_DIGITS:
        return sp.Integer(int(text))
    match = _DECIMAL.fullmatch(text)
    if match is None:
        raise Refusal(f"{quoted(text)} is not a real number")
    whole, places, exponent = match.groups("0")
    if len(text) > 2 * MAX_DIGITS or abs(shift := int(exponent) - len(places)) > 2 * MAX_DIGITS:
        raise Refusal(NUMBER_TOO_LARGE)
    digits = int(whole + places)
    return _checked(sp.Integer(digits * 10**shift) if shift >= 0 else sp.Rational(digits, 10**-shift))


def add(*parts: sp.Expr) -> sp.Expr:
    if len(parts) > _BATCH:
        return add(*(add(*batch) for batch in _batches(parts)))
    if len(parts) == 2 and parts[0].is_Rational and parts[0].p and (parts[1].is_Symbol or parts[1].is_Mul):
        return _checked(sp.Add._from_args(parts, is_commutative=True))  # nothing can combine
    return _checked(sp.Add(*parts), parts)


def subtract(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    return add(first, -second)


def multiply(*parts: sp.Expr) -> sp.Expr:
    if len(parts) > _BATCH:
        return multiply(*(multiply(*batch) for batch in _batches(parts)))
    others = [part for part in parts if not part.is_Rational]
    if not others or (len(others) == 1 and others[0].is_Symbol):  # most of a long Piecewise; SymPy is slower
        numbers = [part for part in parts if part.is_Rational]
        scale = sp.Rational(math.prod(part.p for part in numbers), math.prod(part.q for part in numbers))
        if not others or not scale.p:
            return _checked(scale)
        return others[0] if scale is sp.S.One else _checked(sp.Mul._from_args((scale, *others), True))
    factors = [factor for part in parts for factor in sp.Mul.make_args(part)]
    surds = [factor for factor in factors if factor.is_Pow and factor.base.is_Rational]
    if len(surds) > 1:  # SymPy merges roots of numbers into one root
        index = math.lcm(*(surd.exp.as_coeff_Mul()[0].q for surd in surds))
        _limit_root(sum(_digits(surd.base) for surd in surds), index)
    repeats = Counter(factor for factor in factors if isinstance(factor, sp.Piecewise | sp.Abs))
    if any(count > 1 for count in repeats.values()):  # SymPy would square with its own constructors
        powers = [power(factor, sp.Integer(count)) for factor, count in repeats.items()]
        return multiply(*powers, *(factor for factor in factors if factor not in repeats))
    return _checked(sp.Mul(*parts), parts)


def reciprocal(term: sp.Expr) -> sp.Expr:
    if term.is_Rational and term.p:
        return sp.Rational(term.q, term.p)
    return power(term, sp.S.NegativeOne)


def divide(numerator: sp.Expr, denominator: sp.Expr) -> sp.Expr:
    return multiply(numerator, reciprocal(denominator))


def power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if base is sp.E or isinstance(base, sp.exp):
        return exp(exponent if base is sp.E else multiply(base.args[0], exponent))
    if isinstance(base, sp.Piecewise):
        return _checked(terms.cases(*((power(value, exponent), where) for value, where in base.args)))
    if isinstance(base, sp.Abs) and exponent.is_Integer and exponent.is_even:
        return power(base.args[0], exponent)
    if base.is_Mul and exponent.is_Integer:
        return multiply(*(power(factor, exponent) for factor in base.args))
    value, height = approximate(base), approximate(exponent)
    if value == 0 and (height is None or height < 0):
        raise Refusal("division by zero" if height else "a power of 0 is undefined for negative exponents")
    if value is not None and value < 0 and not exponent.is_Integer:
        raise Refusal("a negative number has real powers only for whole exponents")
    if height is None:
        _limit_expansion(exponent)
    else:
        if value is None and abs(height) > MAX_DEGREE:
            raise Refusal(DEGREE_TOO_HIGH)
        _limit_power(base, exponent, height)
    return _checked(sp.Pow(base, exponent), (base, exponent), needs_of_power(base, exponent))


def sqrt(term: sp.Expr) -> sp.Expr:
    return power(term, sp.S.Half)


def root(term: sp.Expr, index: sp.Expr, is_odd: bool) -> sp.Expr:
    """The real root: an odd one has the sign of the term."""
    exponent, value = reciprocal(index), approximate(term)
    if is_odd and value is not None and value < 0:
        return -power(-term, exponent)
    if not (is_odd and needs_of_power(term, exponent)):
        return power(term, exponent)
    below = terms.compare(term, "<", 0)
    return _checked(terms.cases((-power(-term, exponent), below), (power(term, exponent), sp.true)))


def exp(term: sp.Expr) -> sp.Expr:
    _limit_expansion(term)
    for part in sp.Add.make_args(term):
        if abs(approximate(part) or 0) > MAX_DIGITS * math.log(10):
            raise Refusal(NUMBER_TOO_LARGE)
    for product in term.atoms(sp.Mul):  # SymPy turns c·log(b) into the power b^c
        for factor in product.args:
            if isinstance(factor, sp.log):
                coefficient = product.as_coeff_Mul()[0]
                _limit_power(factor.args[0], coefficient, coefficient)
    return _checked(sp.exp(term), (term,))


def log(term: sp.Expr) -> sp.Expr:
    value = approximate(term)
    if value is not None and value <= 0:
        raise Refusal("the logarithm of a number that is not positive is undefined")
    return _checked(sp.log(term, evaluate=value is not None), (term,), needs_of_logarithm(term))


def odd_function(function: type[sp.Function], term: sp.Expr) -> sp.Expr:
    """tanh, atan or erf in SymPy's normal form, without its costly search for complex special values."""
    if term.is_Rational:
        return function(term)
    if function is sp.tanh:
        _limit_expansion(term)
    if term.could_extract_minus_sign():
        return -function(-term, evaluate=False)
    return function(term, evaluate=False)


def _batches(parts: Sequence[sp.Expr]) -> list[Sequence[sp.Expr]]:
    return [parts[start : start + _BATCH] for start in range(0, len(parts), _BATCH)]


def approximate(term: sp.Expr) -> sp.Expr | None:
    """The value of a constant; zero if it cannot be told from zero."""
    if term.is_Rational:
        return term
    if not measure(term).constant or term.has(sp.Piecewise):
        return None
    value = term.evalf(20)
    if not value.is_Number:
        raise Refusal("this is not a real number")
    return value if value.is_comparable and value else sp.S.Zero


def _digits(number: sp.Expr) -> float:
    return math.log10(max(abs(number.p), number.q))


def _limit_power(base: sp.Expr, exponent: sp.Expr, height: sp.Expr) -> None:
    """Refuse before SymPy raises the numbers in the base."""
    digits = sum(map(_digits, base.atoms(sp.Rational))) + len(base.atoms(sp.NumberSymbol, sp.Function)) / 2
    if measure(base).constant or base.is_Mul:
        if digits * abs(height) > MAX_DIGITS:
            raise Refusal(NUMBER_TOO_LARGE)
        if exponent.is_Rational:
            _limit_root(digits, exponent.q)


def _limit_expansion(term: sp.Expr) -> None:
    """To learn the sign of an exponential, SymPy expands its argument into real and imaginary parts."""
    degree = measure(term).degree
    if math.comb(2 * len(term.free_symbols) + degree, degree) > MAX_EXPANSION:
        raise Refusal(
            "the degree and the parameters of this exponent or argument are together above the limit"
        )


def _limit_root(digits: float, index: int) -> None:
    """To simplify an nth root, SymPy forms and factors numbers up to n times as long."""
    if index > MAX_ROOT:
        raise Refusal(ROOT_TOO_HIGH)
    if digits * (index - 1) > 2 * MAX_DIGITS:
        raise Refusal(NUMBER_TOO_LARGE)


def _checked(
    result: sp.Expr, operands: Iterable[sp.Expr] = (), needs: frozenset[Need] = frozenset()
) -> sp.Expr:
    kept = measure(result).needs
    for operand in operands:
        needs |= measure(operand).needs
    if lost := needs - kept:
        kind, term = min(lost, key=str)
        where = {"nonzero": f"{quoted(term)} is zero", "nonnegative": f"{quoted(term)} is negative"}
        raise Cancellation(
            f"this is undefined where {where.get(kind, 'one of its cases is')}, "
            "and cancelling would hide that; write it in its simplified form"
        )
    return result
