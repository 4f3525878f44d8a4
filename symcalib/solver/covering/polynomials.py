"""Polynomials and rational functions in ordered variables.

Each is made once per ring and remembers what was computed from it, because a decision asks the same
questions at many points.
"""

from functools import cached_property
from math import inf

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symcalib.solver.budgets import Budget
from symcalib.solver.memory import remembered


class Ring:
    """Variables at levels 0, 1, …; the last, `root_level`, only ever names the root of a polynomial."""

    def __init__(self, variables: int) -> None:
        self.size = variables + 1
        self.root_level = variables
        self.context = fmpq_mpoly_ctx.get(("x", self.size))
        self._polynomials: dict[str, Polynomial] = {}
        self.one = self.polynomial(self.context.constant(1))
        self.budget = Budget(inf)  # of cells

    def polynomial(self, raw: fmpq_mpoly) -> "Polynomial":
        key = str(raw)
        known = self._polynomials.get(key)
        if known is None:
            known = self._polynomials[key] = Polynomial(self, raw)
        return known

    def ratio(self, top: fmpq_mpoly, bottom: fmpq_mpoly | None = None) -> "Ratio":
        if bottom is None or bottom.is_one():
            return self._ratio(self.polynomial(top), self.one)
        common = top.gcd(bottom)
        common *= (bottom / common).leading_coefficient()
        return self._ratio(self.polynomial(top / common), self.polynomial(bottom / common))

    @remembered
    def _ratio(self, top: "Polynomial", bottom: "Polynomial") -> "Ratio":
        return Ratio(top, bottom)

    def constant(self, value: fmpq | int) -> "Ratio":
        return self.ratio(self.context.constant(value))

    @remembered
    def variable(self, level: int) -> "Ratio":
        return self.ratio(self.context.gen(level))


class Polynomial:
    def __init__(self, ring: Ring, raw: fmpq_mpoly) -> None:
        self.ring = ring
        self.raw = raw
        self.degrees = list(map(int, raw.degrees()))
        self.level = max((level for level, degree in enumerate(self.degrees) if degree > 0), default=-1)

    @cached_property
    def factors(self) -> tuple["Polynomial", ...]:
        """The distinct irreducible factors, each scaled to one standard form."""
        if self.level < 0:
            return ()
        raws = [self.raw] if self.raw.total_degree() == 1 else [raw for raw, _ in self.raw.factor()[1]]
        return tuple(self.ring.polynomial(raw / raw.leading_coefficient()) for raw in raws)

    @remembered
    def coefficients(self, level: int) -> list["Polynomial"]:
        """As a polynomial in one variable, lowest degree first."""
        coefficients, rest, variable = [], self.raw, self.ring.context.gen(level)
        for _ in range(max(self.degrees[level], 0) + 1):
            constant = rest.subs({level: 0})
            coefficients.append(self.ring.polynomial(constant))
            rest = (rest - constant) / variable
        return coefficients

    def truncated(self, level: int, degree: int) -> "Polynomial":
        variable = self.ring.context.gen(level)
        parts = (c.raw * variable**power for power, c in enumerate(self.coefficients(level)[: degree + 1]))
        return self.ring.polynomial(sum(parts, self.ring.context.constant(0)))

    def derivative(self, level: int) -> "Polynomial":
        return self.ring.polynomial(self.raw.derivative(level))

    @cached_property
    def discriminant(self) -> "Polynomial":
        return self.ring.polynomial(self.raw.discriminant(self.level))

    @cached_property
    def root(self) -> "Ratio":
        """In the highest variable, in which it must be linear."""
        constant, linear = self.coefficients(self.level)
        return self.ring.ratio(-constant.raw, linear.raw)

    @remembered
    def resultant(self, other: "Polynomial", level: int) -> "Polynomial":
        return self.ring.polynomial(self.raw.resultant(other.raw, level))

    @remembered
    def renamed(self, old: int, new: int) -> "Polynomial":
        variables = list(self.ring.context.gens())
        variables[old] = variables[new]
        return self.ring.polynomial(self.raw.compose(*variables))

    @remembered
    def at(self, level: int, value: "Ratio") -> "Ratio":
        """With a rational function in place of one variable."""
        top, bottom = self.ring.context.constant(0), self.ring.one.raw
        for coefficient in reversed(self.coefficients(level)):
            bottom = bottom * value.bottom.raw
            top = top * value.top.raw + coefficient.raw * bottom
        return self.ring.ratio(top, bottom)


class Ratio:
    """A quotient of polynomials in lowest terms."""

    def __init__(self, top: Polynomial, bottom: Polynomial) -> None:
        self.top, self.bottom = top, bottom
        self.ring = top.ring
        self.level = max(top.level, bottom.level)

    @remembered
    def __add__(self, other: "Ratio") -> "Ratio":
        return self._combined(other.top.raw, other.bottom)

    @remembered
    def __sub__(self, other: "Ratio") -> "Ratio":
        return self._combined(-other.top.raw, other.bottom)

    @remembered
    def __mul__(self, other: "Ratio") -> "Ratio":
        return self.ring.ratio(self.top.raw * other.top.raw, self.bottom.raw * other.bottom.raw)

    def _combined(self, top: fmpq_mpoly, bottom: Polynomial) -> "Ratio":
        if bottom is self.bottom:
            return self.ring.ratio(self.top.raw + top, bottom.raw)
        return self.ring.ratio(
            self.top.raw * bottom.raw + top * self.bottom.raw, self.bottom.raw * bottom.raw
        )

    @cached_property
    def reciprocal(self) -> "Ratio":
        return self.ring.ratio(self.bottom.raw, self.top.raw)

    @cached_property
    def polynomial(self) -> Polynomial:
        """The polynomial whose root this is."""
        root = self.ring.context.gen(self.ring.root_level)
        return self.ring.polynomial(self.bottom.raw * root - self.top.raw)

    @cached_property
    def slope(self) -> Polynomial:
        """A polynomial with the sign of the derivative in the highest variable."""
        top, bottom = self.top.raw, self.bottom.raw
        return self.ring.polynomial(top.derivative(self.level) * bottom - top * bottom.derivative(self.level))
