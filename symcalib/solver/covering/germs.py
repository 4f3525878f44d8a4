"""Exact arithmetic at one sample point that also holds on a whole cell around it.

A germ is a continuous algebraic function of the variables, known near the sample. Each comparison is
settled at the sample, and leaves in the trace the polynomials on which its outcome depends: it comes out
the same on any connected set on which they keep their order of vanishing. This is McCallum's projection,
done one comparison at a time.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from typing import Any

from flint import fmpq

from symcalib.solver.covering.numbers import Irrational, Number, order, roots_at, sign_at
from symcalib.solver.covering.polynomials import Polynomial, Ratio, Ring
from symcalib.terms.errors import Undecided

# A dict is a set that keeps its order, so every run takes the same path.
Trace = dict[Polynomial, None]


@dataclass(frozen=True, eq=False)
class Root:
    """The root, of a polynomial in the ring's root variable, that equals `number` at the sample."""

    polynomial: Polynomial
    number: Number


Germ = Ratio | Root
Value = Germ | float  # a float is always ±∞


class Undefined(Undecided):
    """A term has no value at the sample."""


class Sample:
    """Values for the variables up to one level. What depends only on lower ones is stored with the parent."""

    def __init__(self, ring: Ring, parent: "Sample | None" = None, number: Number | None = None) -> None:
        self.ring = ring
        self.ancestors: list[Sample] = [self] if parent is None else [*parent.ancestors, self]
        self.level = len(self.ancestors) - 2
        self.point: list[Any] = [fmpq(0)] * ring.size if parent is None else list(parent.point)
        self.is_rational: bool = parent is None or (parent.is_rational and not isinstance(number, Irrational))
        if parent is not None:
            self.point[self.level] = number
        self.memory: dict[object, Any] = {}

    def extended(self, number: Number) -> "Sample":
        return Sample(self.ring, self, number)

    def owner(self, level: int) -> "Sample":
        return self.ancestors[level + 1]

    def sign(self, polynomial: Polynomial) -> int:
        owner = self.ancestors[polynomial.level + 1]
        sign: int | None = owner.memory.get(polynomial)
        if sign is None:
            if owner.is_rational:
                value = polynomial.raw(*owner.point)
                sign = 0 if not value else -1 if value < 0 else 1
            else:
                sign = sign_at(polynomial.raw, owner.point)
            owner.memory[polynomial] = sign
        return sign

    def number(self, germ: Germ) -> Number:
        if isinstance(germ, Root):
            return germ.number
        owner = self.ancestors[germ.level + 1]
        number: Number | None = owner.memory.get(germ)
        if number is None:
            if owner.is_rational:
                number = germ.top.raw(*owner.point) / germ.bottom.raw(*owner.point)
            else:
                (number,) = roots_at(germ.polynomial.raw, self.ring.root_level, owner.point)
            owner.memory[germ] = number
        return number

    def order(self, first: Value, second: Value) -> int:
        """The sign of first − second at the sample alone."""
        if isinstance(first, float) or isinstance(second, float):
            left, right = (value if isinstance(value, float) else 0.0 for value in (first, second))
            return (left > right) - (left < right)
        if not self.is_rational and isinstance(first, Ratio) and isinstance(second, Ratio):
            difference = first - second
            return self.sign(difference.top) * self.sign(difference.bottom)
        return order(self.number(first), self.number(second))


def sign(sample: Sample, ratio: Ratio, trace: Trace) -> int:
    trace[ratio.top] = trace[ratio.bottom] = None
    return sample.sign(ratio.top) * sample.sign(ratio.bottom)


def compare(sample: Sample, first: Value, second: Value, trace: Trace) -> int:
    """The sign of first − second."""
    if first is second:
        return 0
    if isinstance(first, Ratio) and isinstance(second, Ratio):
        if first.level >= 0 or second.level >= 0:
            return sign(sample, first - second, trace)
    elif not (isinstance(first, float) or isinstance(second, float) or first.polynomial is second.polynomial):
        trace[first.polynomial.resultant(second.polynomial, sample.ring.root_level)] = None
    return sample.order(first, second)


def extreme(sample: Sample, values: Iterable[Value], direction: int, trace: Trace) -> Value:
    """The greatest (direction 1) or least (−1) value. How the others rank among themselves is left open."""
    values = list(values)
    best: Value = -direction * inf
    for value in values:
        if sample.order(value, best) == direction:
            best = value
    for value in values:
        compare(sample, best, value, trace)
    return best


def true_degree(sample: Sample, polynomial: Polynomial, level: int, trace: Trace) -> int:
    """The degree in one variable once vanishing coefficients are dropped; −1 if they all vanish."""
    coefficients = polynomial.coefficients(level)
    for degree in reversed(range(len(coefficients))):
        trace[coefficients[degree]] = None
        if sample.sign(coefficients[degree]):
            return degree
    return -1


def roots(sample: Sample, polynomials: Iterable[Polynomial], level: int, trace: Trace) -> list[Germ]:
    """The real roots in the variable at `level`, in no order. Factors free of it pass into the trace."""
    found: list[Germ] = []
    for factor in dict.fromkeys(factor for polynomial in polynomials for factor in polynomial.factors):
        if factor.level < level:
            trace[factor] = None
            continue
        key = ("roots", factor)
        if key not in sample.memory:
            own: Trace = {}
            sample.memory[key] = _irreducible_roots(sample, factor, own), own
        germs, own = sample.memory[key]
        trace.update(own)
        found.extend(germs)
    return found


def _irreducible_roots(sample: Sample, polynomial: Polynomial, trace: Trace) -> list[Germ]:
    ring, level = sample.ring, polynomial.level
    degree = true_degree(sample, polynomial, level, trace)
    if degree < 0:
        # It vanishes on the whole cylinder; its order there is fixed by those of its derivatives.
        return roots(sample, [polynomial.derivative(lower) for lower in range(level + 1)], level, trace)
    if polynomial.degrees[level] > 1:
        trace[polynomial.discriminant] = None
    if degree < polynomial.degrees[level]:
        return roots(sample, [polynomial.truncated(level, degree)], level, trace)
    if degree == 1:
        return [polynomial.root]
    defining = polynomial.renamed(level, ring.root_level)
    return [Root(defining, number) for number in roots_at(polynomial.raw, level, sample.point)]


def vanishes(sample: Sample, polynomial: Polynomial, place: Germ, trace: Trace) -> bool:
    """Whether the polynomial is 0 where the next variable equals `place`."""
    level = sample.level + 1
    if isinstance(place, Ratio):
        return sign(sample, polynomial.at(level, place), trace) == 0
    for root in roots(sample, [polynomial], level, trace):
        compare(sample, place, root, trace)
    return sample.extended(place.number).sign(polynomial) == 0


def value_at(sample: Sample, function: Value, place: Germ, trace: Trace) -> Value:
    """A function of the next variable, which must be defined at `place`, evaluated there."""
    ring, level = sample.ring, sample.level + 1
    if isinstance(function, float) or function.polynomial.degrees[level] <= 0:
        return function
    if isinstance(function, Ratio) and isinstance(place, Ratio):
        return function.top.at(level, place) * function.bottom.at(level, place).reciprocal
    number = sample.extended(sample.number(place)).number(function)
    defining = place.polynomial.renamed(ring.root_level, level).resultant(function.polynomial, level)
    return root_near(sample, defining, number, trace)


def root_near(sample: Sample, polynomial: Polynomial, number: Number, trace: Trace) -> Germ:
    """The one root of the polynomial, in the root variable, that continues the given number."""
    level = sample.ring.root_level
    if true_degree(sample, polynomial, level, trace) < 0:
        raise Undecided("an algebraic value degenerates at a point of the parameter space")
    candidates = roots(sample, [polynomial], level, trace)
    matching = [germ for germ in candidates if order(sample.number(germ), number) == 0]
    chosen = min(matching, key=lambda germ: isinstance(germ, Root))
    for germ in candidates:
        compare(sample, chosen, germ, trace)
    return chosen


def arithmetic(sample: Sample, operation: Any, first: Germ, second: Germ, trace: Trace) -> Value:
    """A rational operation on two germs, through a spare variable for each one that is not rational."""
    if isinstance(first, Ratio) and isinstance(second, Ratio):
        result: Value = operation(first, second)
        return result
    if isinstance(first, Ratio):
        return arithmetic(sample, lambda a, b: operation(b, a), second, first, trace)
    level = sample.level + 1
    inner: Trace = {}
    function = arithmetic(
        sample.extended(first.number), operation, sample.ring.variable(level), second, inner
    )
    for root in roots(sample, inner, level, trace):
        compare(sample, first, root, trace)
    return value_at(sample, function, first, trace)
