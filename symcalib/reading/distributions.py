"""Labelled points of the plane, and the weights of a linear or affine hypothesis."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from numbers import Real
from typing import NamedTuple

import sympy as sp
from flint import fmpq, fmpz

from symcalib.model.distribution import Atom, Vector, Weights
from symcalib.model.errors import InputError
from symcalib.reading.expressions import Source, read_term
from symcalib.reading.limits import MAX_DIGITS, MAX_POINTS
from symcalib.reading.notices import note
from symcalib.reading.point_files import numeral, read_point_file
from symcalib.reading.refusal import quoted, shortened

Numbers = str | Iterable[Source]
Points = Iterable[Numbers] | str | os.PathLike[str]

_EXPECTED = "must be a list, such as ['1, 0, +1', '0, 1, -1'], an array, or the path of a CSV file"
# Rounding to six decimals adds less than this to a norm, and so does arithmetic in single precision.
_SLACK = fmpq(1, 10**6)
_UNIT = 10**15  # a point that is moved has coordinates in multiples of its inverse


class _Row(NamedTuple):
    name: str  # for messages
    numbers: list[fmpq]


def read_distribution(points: Points) -> tuple[Atom, ...]:
    """Each point is x₁, x₂, a label and perhaps a mass. Masses are scaled to sum to 1."""
    rows = list(islice(_rows(points), MAX_POINTS + 1))
    if not rows:
        raise InputError("a distribution needs a point, such as '1, 0, +1'")
    if len(rows) > MAX_POINTS:
        raise InputError(f"a distribution may have at most {MAX_POINTS:,} points")
    for name, numbers in rows:
        if len(numbers) not in (3, 4):
            raise InputError(f"{name} must be two coordinates, a label and perhaps a mass")
        if len(numbers) != len(rows[0].numbers):
            raise InputError(f"give a mass to every point or to none; {name} differs from the first")
    return tuple(map(Atom, _places(rows), _labels(rows), _masses(rows)))


def read_direction(source: Numbers) -> Vector:
    """Scaled to norm 1."""
    numbers = _numbers(source, "hypothesis")
    if len(numbers) != 2 or not any(numbers):
        raise InputError(f"the hypothesis {source!r} must be two weights that are not both 0, as in '3, 4'")
    norm = sp.sqrt(numbers[0] ** 2 + numbers[1] ** 2)
    return numbers[0] / norm, numbers[1] / norm


def read_affine(source: Numbers, largest_norm: sp.Expr, largest_bias: sp.Expr) -> Weights:
    """Not scaled, since the surrogate risk depends on the scale."""
    numbers = _numbers(source, "hypothesis")
    if len(numbers) != 3:
        raise InputError(
            f"the affine hypothesis {source!r} must be two weights and a bias, as in '1, 0, -0.5'"
        )
    outside = f"the hypothesis {source!r} lies outside the family"
    if (norm := sp.sqrt(numbers[0] ** 2 + numbers[1] ** 2)) > largest_norm:
        raise InputError(f"{outside}: its weights have norm {norm}, and W = {largest_norm}")
    if abs(numbers[2]) > largest_bias:
        raise InputError(f"{outside}: its bias is {numbers[2]}, and B = {largest_bias}")
    return tuple(numbers)


def _rows(points: Points) -> Iterator[_Row]:
    if isinstance(points, str | os.PathLike):
        if isinstance(points, str) and "," in points and not os.path.exists(points):  # noqa: PTH110 (never raises)
            raise InputError(f"there is no file {quoted(points)}; the points {_EXPECTED}")
        for line, numbers in read_point_file(file := os.fspath(points)):
            yield _Row(f"the point in line {line} of {file}", numbers)
        return
    if not isinstance(points, Iterable) or getattr(points, "ndim", 2) == 0:
        raise InputError(f"the points {_EXPECTED}")
    for count, point in enumerate(points, start=1):
        if getattr(point, "ndim", 1) != 1:
            raise InputError("an array needs one row for each point, as in numpy.column_stack([X, y])")
        name = f"the point {point!r}" if isinstance(point, str) else f"the point in row {count}"
        yield _Row(name, _fractions(point, name))


def _places(rows: list[_Row]) -> list[Vector]:
    places, moved = [], []
    for name, (x1, x2, *_) in rows:
        if (square := x1**2 + x2**2) > (1 + _SLACK) ** 2:
            raise InputError(
                f"{name} lies outside the unit disc: its norm is {sp.sqrt(sp.Float(_term(square))).n(8)}; "
                "divide the coordinates of all points by the greatest norm"
            )
        if square > 1:
            moved.append(name)
            # Rounded towards 0, so that the theorems, which are about the disc, apply.
            x1, x2 = (
                fmpq(((x * _UNIT) ** 2 / square).floor().isqrt(), _UNIT if x > 0 else -_UNIT)
                for x in (x1, x2)
            )
        places.append((_term(x1), _term(x2)))
    if moved:
        others = f" The same goes for {len(moved) - 1:,} more." if moved[1:] else ""
        note(
            f"{moved[0]} lies outside the unit disc by at most 0.000001. It is taken for a rounded point of "
            f"the circle, and moved there, to 15 decimals.{others}"
        )
    return places


def _labels(rows: list[_Row]) -> list[int]:
    labels = [row.numbers[2] for row in rows]
    if set(labels) == {fmpq(0), fmpq(1)}:
        note("the labels are 0 and 1, so 0 is read as −1")
        return [2 * int(label) - 1 for label in labels]
    # Where 0 and 1 are meant, the label to blame is another one.
    wrong = sorted((row for row in rows if abs(row.numbers[2]) != 1), key=lambda row: row.numbers[2] == 0)
    if wrong:
        raise InputError(
            f"the label of {wrong[0].name} is {shortened(wrong[0].numbers[2])}; the labels must be "
            "+1 and -1, or else 1 and 0 with both present"
        )
    return list(map(int, labels))


def _masses(rows: list[_Row]) -> list[sp.Expr]:
    masses = [numbers[3] if numbers[3:] else fmpq(1) for _, numbers in rows]
    denominator, largest = fmpz(1), 10**MAX_DIGITS
    for row, mass in zip(rows, masses, strict=True):
        if mass <= 0:
            raise InputError(f"the mass of {row.name} must be positive")
        if (denominator := denominator.lcm(mass.q)) > largest:
            raise InputError(f"the masses have no common denominator of {MAX_DIGITS:,} digits; use decimals")
    total = sum(masses, fmpq(0))
    return [_term(mass / total) for mass in masses]


def _numbers(source: Numbers, what: str) -> list[sp.Expr]:
    return list(map(_term, _fractions(source, f"the {what} {source!r}")))


def _fractions(source: Numbers, name: str) -> list[fmpq]:
    if not isinstance(source, Iterable) or getattr(source, "ndim", 1) != 1:
        raise InputError(f"{name} must be a sequence of numbers")
    return [_fraction(part, name) for part in (source.split(",") if isinstance(source, str) else source)]


def _fraction(source: Source, name: str) -> fmpq:
    # A float is written as the shortest numeral that gives it, which is the one that was typed.
    if isinstance(source, str | Real) and (plain := numeral(str(source))) is not None:
        return plain
    if not (number := read_term(source, name.removeprefix("the "))).is_Rational:
        raise InputError(f"{name} must consist of fractions or decimals")
    return fmpq(number.p, number.q)


def _term(number: fmpq) -> sp.Rational:
    return sp.Rational(int(number.p), int(number.q))
