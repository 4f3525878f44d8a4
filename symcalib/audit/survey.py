"""Risks on a finite distribution in the plane, as far as they do not depend on the family."""

from abc import ABC, abstractmethod
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import sympy as sp
from flint import fmpq

from symcalib.audit.circle import W1, W2
from symcalib.audit.margins import fraction
from symcalib.audit.setting import Setting
from symcalib.crosscheck.evaluation import as_term
from symcalib.crosscheck.intervals import ZERO
from symcalib.model.distribution import Atom, Bounds, PlaneRisks, Vector, Weights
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


def costs(setting: Setting, margin: sp.Expr, reach: sp.Expr) -> dict[str, sp.Expr]:
    """What a point adds to each risk, if a perturbation can move its margin so far."""
    return {
        "adversarial": cases((1, compare(margin, "<=", reach)), (0, sp.true)),
        "surrogate": setting.surrogate(1, margin - reach, margin, margin + reach),
        "margin": setting.problem.loss_at(margin),
    }


class Survey(ABC):
    """A family supplies its minimal risks and the verdict."""

    limit: str  # on the number of points, for the default time limit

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
        shares = defaultdict(list)
        for atom in self._atoms:
            margin = atom.label * (atom.x[0] * W1 + atom.x[1] * W2 + bias)
            for name, cost in costs(setting, margin, reach).items():
                shares[name].append(atom.mass * cost)
        return {name: sp.Add(*each) for name, each in shares.items()}

    def _value(self, risk: sp.Expr, w: Weights) -> Bounds:
        value = self._setting.value(substitute(risk, {W1: w[0], W2: w[1]}))
        return Bounds(value, value)

    @cached_property
    def _bayes(self) -> sp.Expr:
        """An arbitrary function chooses its value at each point freely."""
        at: dict[Vector, dict[int, fmpq]] = defaultdict(lambda: {1: ZERO, -1: ZERO})
        for atom in self._atoms:
            at[atom.x][atom.label] += fraction(atom.mass)
        # Points with one η have one least inner risk.
        by_eta: dict[fmpq, fmpq] = defaultdict(fmpq)
        for masses in at.values():
            mass = masses[1] + masses[-1]
            by_eta[masses[1] / mass] += mass
        return sp.Add(*(self._least_share(mass * eta, mass * (1 - eta)) for eta, mass in by_eta.items()))

    def _least_share(self, positive: fmpq, negative: fmpq) -> sp.Expr:
        loss_at = self._setting.problem.loss_at
        risk = sp.Add(*(as_term(mass) * loss_at(m) for mass, m in ((positive, _u), (negative, -_u)) if mass))
        return self._setting.value(infimum(_u, sp.true, risk))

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
