"""Risks on a finite distribution in the plane, as far as they do not depend on the family."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import sympy as sp

from symcalib.audit.circle import W1, W2
from symcalib.audit.setting import Setting
from symcalib.model.distribution import Atom, Bounds, PlaneRisks, Weights
from symcalib.model.statement import Premise
from symcalib.terms import cases, compare, infimum, substitute
from symcalib.terms.errors import Undecided

_u = sp.Symbol("u")
_ZERO = Bounds(sp.S.Zero, sp.S.Zero)


class Minimum(NamedTuple):
    value: Bounds
    place: Weights | None = None  # at or near which it lies
    is_attained: bool | None = None  # None: not known


class Verdict(NamedTuple):
    consistent: bool | None
    best_optimal: Bounds
    witness: Weights | None = None
    reason: str | None = None


class Survey(ABC):
    """A family supplies its minimal risks and the verdict."""

    def __init__(self, setting: Setting, atoms: tuple[Atom, ...]) -> None:
        self._setting, self._atoms = setting, atoms

    @abstractmethod
    def risks_of(self, w: Weights) -> dict[str, Bounds]: ...

    @abstractmethod
    def _minima(self) -> dict[str, Minimum]: ...

    @abstractmethod
    def _verdict(self, minimal: dict[str, Bounds]) -> Verdict:
        """The adversarial risk takes finitely many values, so it converges only by becoming minimal.

        Consistency thus means that the other hypotheses keep away from the minimal surrogate risk.
        """

    def survey(self) -> PlaneRisks:
        minima = self._minima()
        minimal = {name: minimum.value for name, minimum in minima.items()}
        premises: dict[Premise, bool | None] = {
            "realisable": self._equal(minimal["adversarial"], _ZERO),
            "attains_bayes": None,
            "zero_surrogate_risk": self._equal(minimal["surrogate"], _ZERO),
        }
        with suppress(Undecided):
            minimal["bayes"] = Bounds(self._bayes, self._bayes)
            reaches = self._equal(minimal["margin"], minimal["bayes"])
            premises["attains_bayes"] = reaches and minima["margin"].is_attained
        found = PlaneRisks(self._setting.problem, self._atoms, minimal=minimal, premises=premises)
        return replace(found, **self._verdict(minimal)._asdict())

    def _risks(self, bias: sp.Expr, norm: sp.Expr) -> dict[str, sp.Expr]:
        """As terms in the two weights, which have this norm."""
        setting, reach = self._setting, self._setting.problem.radius * norm
        margins = [(each.mass, each.label * (each.x[0] * W1 + each.x[1] * W2 + bias)) for each in self._atoms]
        losses = {
            "adversarial": lambda m: cases((1, compare(m, "<=", reach)), (0, sp.true)),
            "surrogate": lambda m: setting.surrogate(1, m - reach, m, m + reach),
            "margin": setting.problem.loss_at,
        }
        return {name: sp.Add(*(mass * loss(m) for mass, m in margins)) for name, loss in losses.items()}

    def _value(self, risk: sp.Expr, w: Weights) -> Bounds:
        value = self._setting.value(substitute(risk, {W1: w[0], W2: w[1]}))
        return Bounds(value, value)

    @cached_property
    def _bayes(self) -> sp.Expr:
        """An arbitrary function chooses its value at each point freely."""
        total, setting = sp.S.Zero, self._setting
        for x in dict.fromkeys(atom.x for atom in self._atoms):
            here = [
                atom.mass * setting.problem.loss_at(atom.label * _u) for atom in self._atoms if atom.x == x
            ]
            total += setting.value(infimum(_u, sp.true, sp.Add(*here)))
        return total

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
