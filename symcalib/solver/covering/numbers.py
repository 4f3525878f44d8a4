"""Real algebraic numbers, and the signs and roots of polynomials at points made of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cmp_to_key, lru_cache
from itertools import count
from typing import Any

import flint
import sympy as sp
from flint import arb, fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly, fmpz_poly

from symcalib.terms.errors import Undecided


@dataclass(frozen=True)
class Irrational:
    """A real root of an irreducible polynomial. The form is canonical, so equality is structural."""

    coefficients: tuple[int, ...]  # lowest degree first
    index: int  # among the real roots, from the left


Number = fmpq | Irrational
Point = dict[sp.Symbol, Number]
Terms = dict[tuple[int, ...], fmpq]


def order(first: Number, second: Number) -> int:
    """The sign of first − second."""
    if type(first) is fmpq and type(second) is fmpq:
        return -1 if first < second else int(first != second)
    if type(first) is type(second) and first == second:
        return 0
    for bits in _precisions():
        left, right = ball(first, bits), ball(second, bits)
        if not left.overlaps(right):
            return -1 if left < right else 1
    raise AssertionError("unreachable")


sort_key = cmp_to_key(order)  # orders rational and irrational numbers together


def ball(number: Number, bits: int) -> arb:
    if isinstance(number, Irrational):
        return _root_balls(number.coefficients, bits)[int(number.index)]
    with flint.ctx.workprec(bits):
        return arb(number)


def rational_bounds(value: arb) -> tuple[fmpq, fmpq]:
    middle, radius = value.mid().fmpq(), value.rad().fmpq()
    return middle - radius, middle + radius


def simplest_between(low: Number | None, high: Number | None) -> fmpq:
    """A rational with a small denominator strictly between two numbers; None is an infinite end."""
    for bits in _precisions():
        left = None if low is None else _enclosure(low, bits)[1]
        right = None if high is None else _enclosure(high, bits)[0]
        if left is None or right is None or left < right:
            return _simplest_rational(left, right)
    raise AssertionError("unreachable")


def sign_at(polynomial: fmpq_mpoly, point: Sequence[Number]) -> int:
    return _sign(*_restrict(polynomial, point, keep=None))


def roots_at(polynomial: fmpq_mpoly, variable: int, point: Sequence[Number]) -> list[Number]:
    """The distinct real roots in one variable, in order. The leading coefficient must not vanish there."""
    return _roots(*_restrict(polynomial, point, keep=variable))


def to_sympy(number: Number) -> sp.Expr:
    if not isinstance(number, Irrational):
        return sp.Rational(int(number.p), int(number.q))
    if len(number.coefficients) == 3:
        constant, linear, square = number.coefficients
        radical = sp.sqrt(linear**2 - 4 * square * constant)
        return (-linear + (radical if number.index else -radical)) / sp.Integer(2 * square)
    return sp.CRootOf(sp.Poly(number.coefficients[::-1], sp.Symbol("x")), number.index)


def as_expression(polynomial: fmpq_mpoly, meanings: Sequence[sp.Expr]) -> sp.Expr:
    """`meanings` are those of its first variables, and it has no others."""
    monomials = (
        sp.Mul(to_sympy(coefficient), *(x ** int(n) for x, n in zip(meanings, powers, strict=False) if n))
        for powers, coefficient in polynomial.terms()
    )
    return sp.Add(*monomials)


def from_sympy(number: sp.Expr) -> Number:
    if number.is_Rational:
        return fmpq(number.p, number.q)
    if isinstance(number, sp.CRootOf):
        return roots_of([fmpq(c.p, c.q) for c in reversed(number.poly.all_coeffs())])[int(number.index)]
    try:
        minimal = sp.minimal_polynomial(number, polys=True)
    except (sp.polys.polyerrors.NotAlgebraic, NotImplementedError) as error:
        raise Undecided(f"{number} is not an algebraic number") from error
    roots = roots_of([fmpq(c.p, c.q) for c in reversed(minimal.all_coeffs())])
    return min(roots, key=lambda root: abs((to_sympy(root) - number).evalf(60)))


def roots_of(coefficients: Sequence[fmpq]) -> list[Number]:
    """The distinct real roots of a polynomial with rational coefficients, lowest degree first."""
    roots: list[Number] = []
    for factor, _ in fmpq_poly(list(coefficients)).numer().factor()[1]:
        integers = tuple(map(int, factor.coeffs()))
        if len(integers) == 2:
            roots.append(fmpq(-integers[0], integers[1]))
        else:
            roots.extend(Irrational(integers, index) for index in range(len(_root_balls(integers, 64))))
    return sorted(roots, key=sort_key)


def _precisions() -> Iterator[int]:
    return (64 << doubling for doubling in count())


@lru_cache(maxsize=20_000)
def _root_balls(coefficients: tuple[int, ...], bits: int) -> list[arb]:
    # FLINT isolates every root, lists the real ones first and in order, and gives them no imaginary part.
    with flint.ctx.workprec(bits):
        roots: Any = fmpz_poly(list(coefficients)).complex_roots()
        return [root.real for root, _ in roots if root.imag.is_zero()]


def _enclosure(number: Number, bits: int) -> tuple[fmpq, fmpq]:
    return rational_bounds(ball(number, bits)) if isinstance(number, Irrational) else (number, number)


def _simplest_rational(low: fmpq | None, high: fmpq | None) -> fmpq:
    if (low is None or low < 0) and (high is None or high > 0):
        return fmpq(0)
    if low is None or low < 0:
        assert high is not None
        return -_simplest_rational(-high, None if low is None else -low)
    wholes = []
    while high is not None and low.floor() + 1 >= high:
        whole = low.floor()
        wholes.append(whole)
        low, high = 1 / (high - whole), None if low == whole else 1 / (low - whole)
    simplest = fmpq(low.floor() + 1)
    for whole in reversed(wholes):
        simplest = whole + 1 / simplest
    return simplest


def _restrict(
    polynomial: fmpq_mpoly, point: Sequence[Number], keep: int | None
) -> tuple[Terms, list[Irrational]]:
    """Put in the rational coordinates. What is left is in the irrational ones and then the kept variable."""
    used = [i for i, degree in enumerate(polynomial.degrees()) if degree > 0 and i != keep]
    rational: Any = {i: point[i] for i in used if not isinstance(point[i], Irrational)}
    restricted = polynomial.subs(rational)
    degrees = restricted.degrees()
    irrational = {i: number for i in used if degrees[i] > 0 and isinstance(number := point[i], Irrational)}
    left = [*irrational, *([] if keep is None else [keep])]
    terms = {tuple(int(powers[i]) for i in left): c for powers, c in restricted.terms()}
    return terms, list(irrational.values())


def _ball_value(terms: Terms, numbers: Sequence[Number], bits: int) -> arb:
    balls = [ball(number, bits) for number in numbers]
    with flint.ctx.workprec(bits):
        total = arb(0)
        for powers, coefficient in terms.items():
            product = arb(coefficient)
            for base, power in zip(balls, powers, strict=True):
                for _ in range(power):
                    product *= base
            total += product
        return total


def _sign(terms: Terms, numbers: Sequence[Number]) -> int:
    if not numbers:
        constant = terms.get((), fmpq(0))
        return -1 if constant < 0 else int(constant != 0)
    smallest: fmpq | None = None
    for bits in _precisions():
        value = _ball_value(terms, numbers, bits)
        if value > 0 or value < 0:
            return 1 if value > 0 else -1
        if smallest is None:
            # The value is a root of this polynomial, whose non-zero roots Cauchy's bound keeps away from 0.
            sizes = [abs(c) for c in _norm(_minus_variable(terms, len(numbers)), numbers) if c != 0]
            smallest = sizes[0] / (sizes[0] + max(sizes))
        if abs(value) < ball(smallest, bits):
            return 0
    raise AssertionError("unreachable")


def _minus_variable(terms: Terms, arity: int) -> Terms:
    return {(*powers, 0): c for powers, c in terms.items()} | {(0,) * arity + (1,): fmpq(-1)}


def _norm(terms: Terms, numbers: Sequence[Number]) -> list[fmpq]:
    """The product over all conjugates of the numbers: a polynomial in the last variable alone."""
    context = fmpq_mpoly_ctx.get(("x", len(numbers) + 1))
    product = context.from_dict(terms)
    for position, number in enumerate(numbers):
        variable = context.gen(position)
        if not isinstance(number, Irrational):
            product = product.subs({position: number})
        elif product.degrees()[position] > 0:
            minimal = sum((c * variable**k for k, c in enumerate(number.coefficients)), context.constant(0))
            product = product.resultant(minimal, position)
    by_degree = {int(powers[-1]): c for powers, c in product.terms()}
    return [by_degree.get(degree, fmpq(0)) for degree in range(max(by_degree, default=-1) + 1)]


def _roots(terms: Terms, numbers: Sequence[Number]) -> list[Number]:
    norm = _norm(terms, numbers)
    if not numbers:
        return roots_of(norm)
    if not norm:
        return _roots(*_with_named_leader(terms, numbers))
    candidates = roots_of(norm)
    fences = [simplest_between(a, b) for a, b in zip([None, *candidates], [*candidates, None], strict=True)]

    def is_root(position: int) -> bool:
        point = [*numbers, candidates[position]]
        if not _ball_value(terms, point, 128).contains(arb(0)):
            return False
        before, after = (_sign(terms, [*numbers, fence]) for fence in fences[position : position + 2])
        return before != after or _sign(terms, point) == 0

    return [candidate for position, candidate in enumerate(candidates) if is_root(position)]


def _with_named_leader(terms: Terms, numbers: Sequence[Number]) -> tuple[Terms, list[Number]]:
    """Make the leading coefficient a number of its own: none of its conjugates is 0, so no norm vanishes."""
    degree = max(powers[-1] for powers in terms)
    leader = {powers[:-1]: c for powers, c in terms.items() if powers[-1] == degree}
    (value,) = _roots(_minus_variable(leader, len(numbers)), numbers)
    lower = {(0, *powers): c for powers, c in terms.items() if powers[-1] < degree}
    return lower | {(1, *(0,) * len(numbers), degree): fmpq(1)}, [value, *numbers]
