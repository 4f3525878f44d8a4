"""An affine hypothesis v·x + b as the point (v₁, v₂, a, b) with a = ‖v‖, in which its margins are linear."""

from dataclasses import dataclass
from typing import NamedTuple

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.intervals import ZERO
from symcalib.model.distribution import Atom
from symcalib.model.problem import Problem
from symcalib.model.symbols import B, W, gamma

# What a point costs is a term in its margin, and in the least and the greatest one on its ball.
LEAST, MARGIN, GREATEST = sp.symbols("m_least m m_greatest", cls=sp.Dummy)
SIDES = {LEAST: -1, MARGIN: 0, GREATEST: 1}


class Point(NamedTuple):
    """Also the coefficients of a linear form."""

    v1: fmpq = ZERO
    v2: fmpq = ZERO
    a: fmpq = ZERO
    b: fmpq = ZERO

    def dot(self, other: "Point") -> fmpq:
        return self.v1 * other.v1 + self.v2 * other.v2 + self.a * other.a + self.b * other.b

    def plus(self, factor: fmpq, other: "Point") -> "Point":
        return Point(*(own + factor * theirs for own, theirs in zip(self, other, strict=True)))


ORIGIN = Point()


@dataclass(frozen=True)
class Margins:
    """A distribution and the sizes of the family, in fractions."""

    masses: tuple[fmpq, ...]
    forms: tuple[Point, ...]  # y·(x₁, x₂, 0, 1)
    radius: fmpq
    largest_norm: fmpq
    largest_bias: fmpq

    @classmethod
    def of(cls, problem: Problem, atoms: tuple[Atom, ...]) -> "Margins":
        forms = (Point(*(atom.label * fraction(x) for x in (*atom.x, 0, 1))) for atom in atoms)
        sizes = (fraction(dict(problem.values)[name]) for name in (gamma, W, B))
        return cls(tuple(fraction(atom.mass) for atom in atoms), tuple(forms), *sizes)

    def at(self, side: sp.Symbol) -> list[Point]:
        """For each point of the distribution, the form of one of the `SIDES`."""
        return [form._replace(a=SIDES[side] * self.radius) for form in self.forms]

    def mean(self, side: sp.Symbol) -> Point:
        total = ORIGIN
        for mass, form in zip(self.masses, self.at(side), strict=True):
            total = total.plus(mass, form)
        return total


def fraction(number: sp.Rational | int) -> fmpq:
    return fmpq(number.numerator, number.denominator)
