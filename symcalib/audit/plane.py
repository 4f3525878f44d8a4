"""Risks of the linear family on a finite distribution in the plane: exact, or else between proved bounds."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import sympy as sp

from symcalib.audit.circle import W1, W2, direction, enclosed_infimum
from symcalib.audit.setting import Setting
from symcalib.model.distribution import Atom, Bounds, PlaneRisks, Vector
from symcalib.model.statement import Premise
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.terms import Formula, all_of, between, cases, compare, infimum, negation, substitute
from symcalib.terms.errors import Undecided

_u = sp.Symbol("u")
_ZERO = Bounds(sp.S.Zero, sp.S.Zero)


class _Minimum(NamedTuple):
    value: Bounds
    place: Vector | None = None  # weights at or near which it lies
    is_attained: bool | None = None  # None: not known


class Plane:
    """Each risk is a term in the two weights."""

    def __init__(self, setting: Setting, atoms: tuple[Atom, ...]) -> None:
        self._setting, self._atoms = setting, atoms
        radius = setting.problem.radius
        margins = [(atom.mass, atom.label * (atom.x[0] * W1 + atom.x[1] * W2)) for atom in atoms]
        losses = {
            "adversarial": lambda m: cases((1, compare(m, "<=", radius)), (0, sp.true)),
            "surrogate": lambda m: setting.surrogate(1, m - radius, m, m + radius),
            "margin": setting.problem.loss_at,
        }
        self._risks = {
            name: sp.Add(*(mass * loss(m) for mass, m in margins)) for name, loss in losses.items()
        }
        self._least = cache(self._minimum)

    def risks_of(self, w: Vector) -> dict[str, Bounds]:
        at = {W1: w[0], W2: w[1]}
        values = {name: self._setting.value(substitute(risk, at)) for name, risk in self._risks.items()}
        return {name: Bounds(value, value) for name, value in values.items()}

    def survey(self) -> PlaneRisks:
        minimal = {name: self._least(risk).value for name, risk in self._risks.items()}
        premises: dict[Premise, bool | None] = {
            "realisable": self._equal(minimal["adversarial"], _ZERO),
            "attains_bayes": None,
            "zero_surrogate_risk": self._equal(minimal["surrogate"], _ZERO),
        }
        with suppress(Undecided):
            minimal["bayes"] = self._bayes()
            reaches = self._equal(minimal["margin"], minimal["bayes"])
            premises["attains_bayes"] = reaches and self._least(self._risks["margin"]).is_attained
        # The adversarial risk takes finitely many values, so it converges only by becoming minimal.
        is_optimal = compare(self._risks["adversarial"], "<=", minimal["adversarial"].upper)
        good, bad = (self._least(self._risks["surrogate"], x) for x in (is_optimal, negation(is_optimal)))
        consistent = self._above(bad.value, good.value)
        found = PlaneRisks(self._setting.problem, self._atoms, minimal=minimal, premises=premises)
        witness = bad.place if consistent is False else None
        return replace(found, consistent=consistent, witness=witness, best_optimal=good.value)

    def _bayes(self) -> Bounds:
        """An arbitrary function chooses its value at each point freely."""
        total, setting = sp.S.Zero, self._setting
        for x in dict.fromkeys(atom.x for atom in self._atoms):
            here = [
                atom.mass * setting.problem.loss_at(atom.label * _u) for atom in self._atoms if atom.x == x
            ]
            total += setting.value(infimum(_u, sp.true, sp.Add(*here)))
        return Bounds(total, total)

    def _minimum(self, risk: sp.Expr, where: Formula = sp.true) -> _Minimum:
        if is_transcendental(risk):
            return _Minimum(enclosed_infimum(risk, where))
        best = _Minimum(Bounds(sp.oo, sp.oo), None, False)
        for half in (1, -1):
            at = dict(zip((W1, W2), direction(_u, half), strict=True))
            binder = infimum(_u, all_of(between(-1, _u, 1), substitute(where, at)), substitute(risk, at))
            if binder is sp.oo or (found := self._setting.solver.locate(binder)) is None:
                continue
            value = Bounds(found.value, found.value)
            if self._above(best.value, value) or (not best.is_attained and self._equal(best.value, value)):
                w1, w2 = (sp.expand(sp.radsimp(each)) for each in direction(found.place, half))
                best = _Minimum(value, (w1, w2), found.side == 0)
        return best

    def _above(self, first: Bounds, second: Bounds) -> bool | None:
        if self._proves(first.lower, ">", second.upper):
            return True
        return False if self._proves(first.upper, "<=", second.lower) else None

    def _equal(self, first: Bounds, second: Bounds) -> bool | None:
        differs = [self._above(first, second), self._above(second, first)]
        return False if True in differs else None if None in differs else True

    def _proves(self, left: sp.Expr, relation: str, right: sp.Expr) -> bool:
        if left.is_infinite or right.is_infinite:
            left, right = (x if x.is_infinite else sp.S.Zero for x in (left, right))
        return self._setting.solver.proves(compare(left, relation, right), sp.true)
