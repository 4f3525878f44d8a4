"""Risks of the affine family on a finite distribution in the plane: exact, or else between proved bounds."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property

import sympy as sp
from flint import ctx, fmpq

from symcalib.audit.arrangement import Arrangement, Candidate, best
from symcalib.audit.bisection import DIGITS, Bisection, rounded
from symcalib.audit.broken_line import BrokenLine
from symcalib.audit.cylinder import Block, Cylinder
from symcalib.audit.margins import GREATEST, LEAST, MARGIN, ORIGIN, Margins, Point
from symcalib.audit.robust_sets import RobustSets
from symcalib.audit.setting import Setting
from symcalib.audit.slopes import Span
from symcalib.audit.survey import Minimum, Survey, Verdict
from symcalib.crosscheck.evaluation import as_term, evaluate
from symcalib.crosscheck.intervals import PRECISION
from symcalib.model.distribution import Atom, Bounds, PlaneRisks, Weights
from symcalib.model.symbols import t
from symcalib.solver.oracle import Asking
from symcalib.terms import Binder, between, compare, contains, for_all, greatest, least, shape, substitute
from symcalib.terms.errors import Undecided

_SPLITS = 1_500  # for each search
_SPLITS_AFTER_A_VERDICT = 200  # they only narrow bounds that are printed
_NARROW = fmpq(1, DIGITS)
_OVERLAP = (
    "the bounds on the surrogate risk of the adversarially optimal hypotheses and of the others overlap"
)


class AffinePlane(Survey):
    """A risk is known by its cost: what one point adds to it, as a term in that point's margins."""

    limit = (
        "the affine family suits at most about 60, since its work grows as the fourth power of their "
        "number; the linear family takes thousands, with a piecewise linear loss"
    )

    def __init__(self, setting: Setting, atoms: tuple[Atom, ...]) -> None:
        super().__init__(setting, atoms)
        self._margins = Margins.of(setting.problem, atoms)
        self._arrangement, self._cylinder = cache(self._arranged), cache(self._enclosed)
        self._search, self._least = cache(self._searched), cache(self._minimum)

    def risks_of(self, w: Weights) -> dict[str, Bounds]:
        risks = self._risks(bias=w[2], norm=sp.sqrt(w[0] ** 2 + w[1] ** 2))
        return {name: self._value(risk, w) for name, risk in risks.items()}

    def survey(self) -> PlaneRisks:
        with ctx.workprec(PRECISION):
            return super().survey()

    def _minima(self) -> dict[str, Minimum]:
        return {
            "adversarial": Minimum(_exactly(as_term(self._robust.least_risk))),
            "surrogate": self._least(self._surrogate),
            "margin": self._least(self._setting.problem.loss_at(MARGIN)),
        }

    def _verdict(self, minimal: dict[str, Bounds]) -> Verdict:
        arrangement = self._arrangement(self._surrogate)
        return self._exact_verdict(arrangement.candidates) if arrangement else self._enclosed_verdict()

    @cached_property
    def _robust(self) -> RobustSets:
        return RobustSets(self._margins)

    @cached_property
    def _surrogate(self) -> sp.Expr:
        setting, loss_at = self._setting, self._setting.problem.loss_at
        cost = setting.surrogate(1, LEAST, MARGIN, GREATEST)
        if not contains(cost, Binder):
            return cost
        if not self._is_continuous:
            raise Undecided("on the affine family, --sup needs a loss that is continuous or never increases")
        # The supremum is at an end of the ball, or at a peak inside it, which a convex loss has not.
        turns = [] if self._is_convex else setting.solver.turns(setting.problem.loss, t, sp.true)
        nearest = (least(GREATEST, greatest(LEAST, turn)) for turn in turns)
        return greatest(*map(loss_at, (LEAST, GREATEST, *nearest)))

    @cached_property
    def _is_continuous(self) -> bool:
        return self._is_shown("continuous")

    @cached_property
    def _is_convex(self) -> bool:
        return self._is_shown("convex")

    def _is_shown(self, name: str) -> bool:
        solver = self._setting.solver
        with suppress(Undecided):
            formula = shape.having(name, self._setting.problem.loss, t, Asking(solver, sp.true))
            return solver.proves(formula, sp.true)
        return False

    def _may_be_optimal(self, least_margins: Sequence[Span]) -> bool:
        """With limits of optimal hypotheses, if the loss is continuous and so has the same infimum there.

        Those that are right on one set form a convex cone, so its closure only makes the inequalities weak.
        """
        return self._robust.include_one(
            [high > 0 or (high == 0 and self._is_continuous) for _, high in least_margins]
        )

    def _may_be_worse(self, least_margins: Sequence[Span]) -> bool:
        return not self._robust.include_one([low > 0 for low, _ in least_margins])

    def _arranged(self, cost: sp.Expr) -> Arrangement | None:
        line = BrokenLine.of(cost) if self._is_continuous else None
        arrangement = Arrangement(self._margins, line) if line else None
        return arrangement if arrangement and arrangement.is_small else None

    def _enclosed(self, cost: sp.Expr) -> Cylinder:
        return Cylinder(self._margins, cost, self._setting.problem.loss, self._is_continuous, self._is_convex)

    def _searched(self, cost: sp.Expr) -> Bisection[Block, Point]:
        search = self._cylinder(cost).search(lambda _: True)
        _narrow(search, _SPLITS)
        return search

    def _minimum(self, cost: sp.Expr) -> Minimum:
        is_attained = self._is_continuous or None  # the family is compact
        if arrangement := self._arrangement(cost):
            found = best(arrangement.candidates)
            return Minimum(_exactly(found.risk.term()), found.corner.weights, is_attained)
        search = self._search(cost)
        for point in (ORIGIN, search.best or ORIGIN):
            if self._is_minimiser(cost, point):
                return Minimum(_exactly(self._risk_at(cost, point)), _weights(point), True)
        return Minimum(search.bounds, None, is_attained)

    def _exact_verdict(self, candidates: list[Candidate]) -> Verdict:
        signs = [[(fmpq(sign), fmpq(sign)) for sign in each.signs] for each in candidates]
        optimal, others = (
            [each for each, spans in zip(candidates, signs, strict=True) if region(spans)]
            for region in (self._may_be_optimal, self._may_be_worse)
        )
        good, bad = best(optimal).risk, best(others) if others else None
        if bad is None or good.is_below(bad.risk):
            return Verdict(True, _exactly(good.term()))
        return Verdict(False, _exactly(good.term()), bad.corner.weights)

    def _enclosed_verdict(self) -> Verdict:
        cost = self._surrogate
        cylinder, whole, minimum = self._cylinder(cost), self._search(cost), self._least(cost)
        regions = self._may_be_optimal, self._may_be_worse
        good, bad = searches = [cylinder.search(region) for region in regions]
        for search, region in zip(searches, regions, strict=True):
            if whole.best and cylinder.lies_in(region, whole.best):
                search.offer(whole.upper, whole.best)
        # Bounds that only approach each other never show a tie, but a proved minimiser does.
        witness = ORIGIN if minimum.place == _weights(ORIGIN) and self._robust.least_risk < 1 else None
        for _ in range(_SPLITS):
            if bad.lower > min(good.upper, whole.upper):
                return Verdict(True, minimum.value)
            if witness is None and bad.best and self._is_no_worse(bad, good):
                witness = bad.best
            if witness or not any([good.split(), bad.split()]):
                break
        if witness is None and bad.best and self._is_minimiser(cost, bad.best):
            witness = bad.best
        if witness and cylinder.lies_in(self._may_be_optimal, witness) and self._is_minimiser(cost, witness):
            return Verdict(False, minimum.value, _weights(witness))
        _narrow(good, _SPLITS_AFTER_A_VERDICT)
        best_optimal = rounded(max(good.lower, whole.lower), good.upper)
        if witness is None:
            return Verdict(None, best_optimal, reason=_OVERLAP)
        return Verdict(False, best_optimal, _weights(witness))

    def _is_no_worse(self, bad: Bisection[Block, Point], good: Bisection[Block, Point]) -> bool:
        return bool(bad.upper <= max(good.lower, self._search(self._surrogate).lower))

    def _is_minimiser(self, cost: sp.Expr, point: Point) -> bool:
        """False means only that there is no proof."""
        search, risk = self._search(cost), self._cylinder(cost).risk(point)
        if risk.high <= search.lower or risk.low > search.upper:
            return bool(risk.high <= search.lower)
        with suppress(Undecided):
            near_bayes = evaluate(self._bayes, {}).meets(risk)
            if near_bayes and self._proves(self._risk_at(cost, point), "<=", self._bayes):
                return True
        return point == ORIGIN and (self._is_balanced_and_convex(cost) or self._rises_from_origin(cost))

    def _is_balanced_and_convex(self, cost: sp.Expr) -> bool:
        """By Jensen's inequality no risk is below φ(0) if the mean ball of every hypothesis holds 0."""
        mean = self._margins.mean(MARGIN if cost.has(MARGIN) else LEAST)
        is_balanced = mean.b * self._margins.largest_bias == 0 and mean.v1**2 + mean.v2**2 <= mean.a**2
        return is_balanced and self._is_convex

    def _rises_from_origin(self, cost: sp.Expr) -> bool:
        """No constant beats 0, and each other hypothesis is no better than 0 or than a constant."""
        problem, bias, cylinder = (
            self._setting.problem,
            as_term(self._margins.largest_bias),
            self._cylinder(cost),
        )
        constant = sp.Add(*(atom.mass * problem.loss_at(atom.label * t) for atom in self._atoms))
        none_beats = for_all(t, between(-bias, t, bias), compare(constant, ">=", problem.loss_at(sp.S.Zero)))
        if not self._setting.solver.proves(none_beats, sp.true):
            return False
        search = cylinder.search(lambda _: True, skips_rises=True)
        for _ in range(_SPLITS):
            if not search.split():
                break
        return bool(search.lower >= cylinder.risk(ORIGIN).high)

    def _risk_at(self, cost: sp.Expr, point: Point) -> sp.Expr:
        sides = {side: self._margins.at(side) for side in cost.free_symbols}
        costs = (
            atom.mass
            * substitute(cost, {side: as_term(forms[i].dot(point)) for side, forms in sides.items()})
            for i, atom in enumerate(self._atoms)
        )
        return self._setting.value(sp.Add(*costs))


def _narrow(search: Bisection[Block, Point], splits: int) -> None:
    for _ in range(splits):
        if search.upper <= search.lower + _NARROW or not search.split():
            return


def _exactly(value: sp.Expr) -> Bounds:
    return Bounds(value, value)


def _weights(point: Point) -> Weights:
    return as_term(point.v1), as_term(point.v2), as_term(point.b)
