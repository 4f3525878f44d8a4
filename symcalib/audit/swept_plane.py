"""Risks of the linear family for a piecewise linear loss: exact, and quick on thousands of points."""

from collections import defaultdict
from functools import cache, cached_property

import sympy as sp
from flint import ctx, fmpq

from symcalib.audit.bisection import DIGITS
from symcalib.audit.broken_line import BrokenLine
from symcalib.audit.margins import MARGIN, fraction
from symcalib.audit.setting import Setting
from symcalib.audit.surds import Surd
from symcalib.audit.survey import Minimum, Survey, Verdict, costs
from symcalib.audit.sweep import Direction, Low, Pair, Sweep, lowest
from symcalib.crosscheck.intervals import PRECISION, ZERO
from symcalib.model.distribution import Atom, Bounds, PlaneRisks, Weights
from symcalib.solver.covering.procedure import piecewise_form
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.terms import between

# Many unlike denominators add up to numbers that SymPy cannot take the root of, nor Python print.
_MOST_BITS = 4_000


def broken_lines(setting: Setting) -> dict[str, BrokenLine] | None:
    """The costs, if all are piecewise linear with rational coefficients on the margins that can occur."""
    lines = {}
    for name, cost in costs(setting, MARGIN, setting.problem.radius).items():
        if is_transcendental(cost):
            return None
        if (line := BrokenLine.of(piecewise_form(cost, between(-1, MARGIN, 1)))) is None:
            return None
        lines[name] = line
    return lines


class SweptPlane(Survey):
    limit = "their number times that of the loss's kinks should stay below about 200,000"

    def __init__(self, setting: Setting, atoms: tuple[Atom, ...], lines: dict[str, BrokenLine]) -> None:
        super().__init__(setting, atoms)
        self._lines, self._least_surrogate = lines, cache(self._least_surrogate_where)
        self._masses: dict[Pair, fmpq] = defaultdict(fmpq)
        for atom in atoms:
            z = atom.label * fraction(atom.x[0]), atom.label * fraction(atom.x[1])
            self._masses[z] += fraction(atom.mass)

    def risks_of(self, w: Weights) -> dict[str, Bounds]:
        """Of a vector of fractions that was scaled to norm 1."""
        (c1, root1), (c2, root2) = (each.as_coeff_Mul() for each in w)
        square = fraction((root1 if c1 else root2) ** 2)
        direction = Direction((ZERO, ZERO), (fraction(c1), fraction(c2)), square)
        margins = [(mass, direction.under(*z)) for z, mass in self._masses.items()]
        return {name: _bounds(line.mean(margins)) for name, line in self._lines.items()}

    def survey(self) -> PlaneRisks:
        with ctx.workprec(PRECISION):
            return super().survey()

    def _minima(self) -> dict[str, Minimum]:
        surrogate = margin = lowest(filter(None, map(self._least_surrogate, (True, False))))
        if self._lines["margin"] != self._lines["surrogate"]:
            margin = self._sweep.least(self._lines["margin"])
        return {
            "adversarial": Minimum(_bounds(Surd(min(self._errors), ZERO, ZERO))),
            "surrogate": _minimum(surrogate),
            "margin": _minimum(margin),
        }

    def _verdict(self, minimal: dict[str, Bounds]) -> Verdict:
        good, bad = map(self._least_surrogate, (True, False))
        assert good
        if bad is None or good.risk.is_below(bad.risk):
            return Verdict(True, _bounds(good.risk))
        weights = bad.place.weights
        witness = tuple(each.term() for each in weights) if all(map(_is_writable, weights)) else None
        return Verdict(False, _bounds(good.risk), witness)

    @cached_property
    def _sweep(self) -> Sweep:
        return Sweep(self._masses, self._lines.values())

    @cached_property
    def _errors(self) -> list[fmpq]:
        """The adversarial risk on each cell."""
        return [form.constant for form in self._sweep.forms(self._lines["adversarial"])]

    def _least_surrogate_where(self, is_optimal: bool) -> Low | None:
        least = min(self._errors)
        return self._sweep.least(self._lines["surrogate"], [(x == least) is is_optimal for x in self._errors])


def _minimum(low: Low | None) -> Minimum:
    assert low
    return Minimum(_bounds(low.risk), is_attained=low.is_attained)


def _is_writable(number: Surd) -> bool:
    return all(x.height_bits() <= _MOST_BITS for x in (number if number.q else [number.p]))


def _bounds(number: Surd) -> Bounds:
    if _is_writable(number):
        return Bounds(term := number.term(), term)
    lower = Surd(number.p * DIGITS, number.q * DIGITS, number.d).floor(0)
    return Bounds(sp.Rational(lower, DIGITS), sp.Rational(lower + 1, DIGITS))
