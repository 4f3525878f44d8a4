"""Labelled points of the plane, and the weights of a linear or affine hypothesis."""

from collections.abc import Iterable, Sequence

import sympy as sp

from symcalib.model.distribution import Atom, Vector, Weights
from symcalib.model.errors import InputError
from symcalib.reading.expressions import Source, read_term

Numbers = str | Sequence[Source]


def read_distribution(points: Iterable[Numbers]) -> tuple[Atom, ...]:
    """Each point is x₁, x₂, a label and perhaps a mass. Masses are scaled to sum to 1."""
    if isinstance(points, str) or not isinstance(points, Iterable):
        raise InputError("the points must be a list, such as ['1, 0, +1', '0, 1, -1']")
    rows = [_point(point) for point in points]
    if not rows:
        raise InputError("a distribution needs a point, such as '1, 0, +1'")
    if len({len(row) for row in rows}) > 1:
        raise InputError("give a mass to every point or to none")
    masses = [row[3] if row[3:] else sp.S.One for row in rows]
    total = sp.Add(*masses)
    return tuple(
        Atom((row[0], row[1]), int(row[2]), mass / total) for row, mass in zip(rows, masses, strict=True)
    )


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


def _point(source: Numbers) -> list[sp.Expr]:
    row = _numbers(source, "point")
    if len(row) not in (3, 4):
        raise InputError(f"the point {source!r} must be two coordinates, a label and perhaps a mass")
    if row[0] ** 2 + row[1] ** 2 > 1:
        raise InputError(f"the point {source!r} lies outside the unit disc")
    if abs(row[2]) != 1:
        raise InputError(f"the label of the point {source!r} must be +1 or -1")
    if row[3:] and row[3] <= 0:
        raise InputError(f"the mass of the point {source!r} must be positive")
    return row


def _numbers(source: Numbers, what: str) -> list[sp.Expr]:
    if not isinstance(source, Iterable):
        raise InputError(f"the {what} {source!r} must be a sequence of numbers")
    numbers = [read_term(part, what) for part in (source.split(",") if isinstance(source, str) else source)]
    if not all(number.is_Rational for number in numbers):
        raise InputError(f"the {what} {source!r} must consist of fractions or decimals")
    return numbers
