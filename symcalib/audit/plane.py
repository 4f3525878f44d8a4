"""Risks of the linear family on a finite distribution in the plane: exact, or else between proved bounds."""

from functools import cache, cached_property

import sympy as sp

from symcalib.audit.circle import W1, W2, direction, enclosed_infimum
from symcalib.audit.setting import Setting
from symcalib.audit.survey import Minimum, Survey, Verdict
from symcalib.model.distribution import Atom, Bounds, Weights
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.terms import Formula, all_of, between, compare, infimum, negation, substitute

_u = sp.Symbol("u")


class Plane(Survey):
    """Each risk is a term in the two weights."""

    limit = (
        "this loss suits at most 50 to 200; thousands need a piecewise linear one, with fractions or "
        "decimals for its coefficients and for γ"
    )

    def __init__(self, setting: Setting, atoms: tuple[Atom, ...]) -> None:
        super().__init__(setting, atoms)
        self._least = cache(self._minimum)

    @cached_property
    def _terms(self) -> dict[str, sp.Expr]:
        return self._risks(bias=sp.S.Zero, norm=sp.S.One)

    def risks_of(self, w: Weights) -> dict[str, Bounds]:
        return {name: self._value(risk, w) for name, risk in self._terms.items()}

    def _minima(self) -> dict[str, Minimum]:
        return {name: self._least(risk) for name, risk in self._terms.items()}

    def _verdict(self, minimal: dict[str, Bounds]) -> Verdict:
        is_optimal = compare(self._terms["adversarial"], "<=", minimal["adversarial"].upper)
        good, bad = (self._least(self._terms["surrogate"], x) for x in (is_optimal, negation(is_optimal)))
        consistent = self._above(bad.value, good.value)
        return Verdict(consistent, good.value, bad.place if consistent is False else None)

    def _minimum(self, risk: sp.Expr, where: Formula = sp.true) -> Minimum:
        if is_transcendental(risk):
            return Minimum(enclosed_infimum(risk, where))
        best = Minimum(Bounds(sp.oo, sp.oo), None, False)
        for half in (1, -1):
            at = dict(zip((W1, W2), direction(_u, half), strict=True))
            binder = infimum(_u, all_of(between(-1, _u, 1), substitute(where, at)), substitute(risk, at))
            if binder is sp.oo or (found := self._setting.solver.locate(binder)) is None:
                continue
            value = Bounds(found.value, found.value)
            if self._above(best.value, value) or (not best.is_attained and self._equal(best.value, value)):
                w1, w2 = (sp.expand(sp.radsimp(each)) for each in direction(found.place, half))
                best = Minimum(value, (w1, w2), found.side == 0)
        return best
