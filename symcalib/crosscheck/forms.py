"""Continuous functions of the triple on one polytope: exact polynomials, and enclosures of the rest."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import cached_property, reduce

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symcalib.crosscheck import intervals
from symcalib.crosscheck.intervals import ONE, ZERO, Interval, greatest, hull
from symcalib.crosscheck.links import Path
from symcalib.crosscheck.partitions import Part, relabel
from symcalib.crosscheck.pieces import IDENTITY, Piece, Ratio, constant, number
from symcalib.crosscheck.piecewise import Function, maximum, pointwise
from symcalib.crosscheck.polytopes import Plane, Polytope, Vector

_RING = fmpq_mpoly_ctx.get(("lower", "value", "upper"), "lex")
_NOTHING = Interval(ZERO)


class Form:
    """It extends to the faces that its polytope lacks, with the limits from inside."""

    is_rough = False  # it hides cases or a pole, and a smaller polytope may tell more
    _last: tuple[Polytope, Interval] | None = None

    def over(self, where: Polytope) -> Interval:
        """Encloses every value. The last is kept, as slopes ask for it again."""
        last = self._last
        if last is None or last[0] is not where:
            last = self._last = where, self._over(where)
        return last[1]

    def _over(self, where: Polytope) -> Interval:
        raise NotImplementedError

    def slope(self, where: Polytope, direction: Vector) -> Interval:
        raise NotImplementedError

    def along(self, path: Path) -> Function:
        raise NotImplementedError

    def through(self, piece: Piece) -> Form:
        """The composition piece(self)."""
        return level(piece.fixed, self.is_rough) if piece.fixed is not None else _Chain(piece, self)

    def __neg__(self) -> Form:
        return self.through(-IDENTITY)

    def __sub__(self, other: Form) -> Form:
        return self + -other

    def __add__(self, other: Form) -> Form:
        return _Sum(self, other)

    def __mul__(self, other: Form) -> Form:
        return _Product(self, other)


class Polynomial(Form):
    def __init__(self, polynomial: fmpq_mpoly) -> None:
        self._polynomial = polynomial

    @cached_property
    def _terms(self) -> list[tuple[Sequence[int], fmpq]]:
        return list(zip(self._polynomial.monoms(), self._polynomial.coeffs(), strict=True))

    @cached_property
    def plane(self) -> Plane | None:
        """The same function, if it is affine."""
        if self._polynomial.total_degree() > 1:
            return None
        coefficients = [ZERO] * 4
        for (a, b, c), coefficient in self._terms:
            coefficients[a + 2 * b + 3 * c] = coefficient
        return tuple(coefficients)

    def factors(self) -> tuple[Polynomial, Polynomial] | None:
        """Two of lower degree whose product it is."""
        factor = self._polynomial.factor()[1][0][0]
        rest = self._polynomial / factor
        return (Polynomial(factor), Polynomial(rest)) if rest.total_degree() else None

    def _over(self, where: Polytope) -> Interval:
        if self.plane is not None:
            return where.range_of(self.plane)
        total = _NOTHING
        for powers, coefficient in self._terms:
            sides = (
                intervals.power(x, Interval(fmpq(k))) for x, k in zip(where.box, powers, strict=True) if k
            )
            total += reduce(_times, sides, Interval(coefficient))
        return total

    def slope(self, where: Polytope, direction: Vector) -> Interval:
        rates = (self._polynomial.derivative(k) * step for k, step in enumerate(direction[1:]))
        return Polynomial(reduce(operator.add, rates)).over(where)

    def along(self, path: Path) -> Function:
        total: Piece = number(ZERO)
        for powers, coefficient in self._terms:
            factors = (piece for piece, k in zip(path.label, powers, strict=True) for _ in range(k))
            total += reduce(operator.mul, factors, number(coefficient))
        return [Part(path.low, path.high, total)]

    def through(self, piece: Piece) -> Form:
        if self._polynomial.total_degree() <= 0 and self.plane is not None:
            return level(piece.limit(self.plane[0]))
        if isinstance(piece, Ratio) and piece.affine:
            return Polynomial(self._polynomial * piece.top[1] + piece.top[0])
        return super().through(piece)  # Multiplied out, a power would have far wider enclosures.

    def __neg__(self) -> Form:
        return Polynomial(-self._polynomial)

    def __add__(self, other: Form) -> Form:
        if isinstance(other, Polynomial):
            return Polynomial(self._polynomial + other._polynomial)
        return _Sum(self, other)

    def __mul__(self, other: Form) -> Form:
        if isinstance(other, Polynomial):
            return Polynomial(self._polynomial * other._polynomial)
        return _Product(self, other)


class _Level(Form):
    """As with a constant piece, the value may differ from point to point within its interval."""

    def __init__(self, value: Interval, is_rough: bool) -> None:
        self._value, self.is_rough = value, is_rough

    def _over(self, where: Polytope) -> Interval:
        return self._value

    def slope(self, where: Polytope, direction: Vector) -> Interval:
        return _NOTHING

    def along(self, path: Path) -> Function:
        return [Part(path.low, path.high, constant(self._value))]


class _Chain(Form):
    def __init__(self, outer: Piece, inner: Form) -> None:
        self._outer, self._inner, self.is_rough = outer, inner, inner.is_rough

    def _over(self, where: Polytope) -> Interval:
        return self._outer.over(self._inner.over(where))

    def slope(self, where: Polytope, direction: Vector) -> Interval:
        rate = self._inner.slope(where, direction)
        return rate if rate.sign == 0 else _times(self._outer.derivative.over(self._inner.over(where)), rate)

    def along(self, path: Path) -> Function:
        return relabel(self._inner.along(path), self._outer.after)


class _Pair(Form):
    def __init__(self, first: Form, second: Form) -> None:
        self._first, self._second, self.is_rough = first, second, first.is_rough or second.is_rough


class _Sum(_Pair):
    def _over(self, where: Polytope) -> Interval:
        return self._first.over(where) + self._second.over(where)

    def slope(self, where: Polytope, direction: Vector) -> Interval:
        return self._first.slope(where, direction) + self._second.slope(where, direction)

    def along(self, path: Path) -> Function:
        return pointwise(operator.add)(self._first.along(path), self._second.along(path))


class _Product(_Pair):
    def _over(self, where: Polytope) -> Interval:
        return _times(self._first.over(where), self._second.over(where))

    def slope(self, where: Polytope, direction: Vector) -> Interval:
        first, second = self._first, self._second
        return _times(first.slope(where, direction), second.over(where)) + _times(
            first.over(where), second.slope(where, direction)
        )

    def along(self, path: Path) -> Function:
        return pointwise(operator.mul)(self._first.along(path), self._second.along(path))


class Larger(_Pair):
    """A maximum whose crease is curved, so that no cut removes it."""

    def _over(self, where: Polytope) -> Interval:
        return greatest([self._first.over(where), self._second.over(where)])

    def slope(self, where: Polytope, direction: Vector) -> Interval:
        return hull([self._first.slope(where, direction), self._second.slope(where, direction)])

    def along(self, path: Path) -> Function:
        return maximum(self._first.along(path), self._second.along(path))


def level(value: Interval, is_rough: bool = False) -> Form:
    fraction = value.rational
    return _Level(value, is_rough) if fraction is None else Polynomial(_RING.constant(fraction))


def plane_of(form: Form) -> Plane | None:
    return form.plane if isinstance(form, Polynomial) else None


def coordinate(index: int, sign: int) -> Polynomial:
    """M̲, f(x) or M̄, or its negative."""
    return Polynomial(_RING.gen(index) * (ONE * sign))


def _times(first: Interval, second: Interval) -> Interval:
    """Of values and not limits, so zero times anything is zero."""
    return _NOTHING if 0 in (first.sign, second.sign) else first * second
