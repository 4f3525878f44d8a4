"""Where the condition fails, a bad score is a minimiser, or bad scores come down to the least risk."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cache, cached_property, partial
from itertools import chain, combinations, product

import sympy as sp
from flint import fmpq

from symcalib.model.certificate import SCORE, SLACK, Approach, Failure
from symcalib.model.refutation import Refutation
from symcalib.model.symbols import eta, t
from symcalib.solver import budgets
from symcalib.tactics.certifying import slack
from symcalib.tactics.certifying.cases import Cases, Clause, assuming
from symcalib.tactics.certifying.evaluation import NoValue, Numbers, Point, Trace
from symcalib.tactics.certifying.line import BESIDE, Line, is_beyond, is_reached
from symcalib.tactics.certifying.places import breaks, located, zeros
from symcalib.tactics.certifying.polynomials import Value
from symcalib.terms import Formula, negation, substitute

Curve = Callable[[fmpq], fmpq]

_FAR = fmpq(10**9)
_FLOORS = (sp.S.Zero, sp.Integer(-1000))
_GRID = [fmpq(k, 8) for k in range(-7, 8)]  # in units of the norm, for minimisers that have no rational term


class _Kind(Enum):
    MINIMISER = auto()
    LIMIT = auto()
    CELL = auto()  # for a minimiser that has no rational term


class Necessity:
    def __init__(self, line: Line) -> None:
        self.line = line
        self._failures: list[Failure] = []

    def refutation(self, assumed: Sequence[Clause], condition: Formula) -> Refutation:
        return Cases([*assumed, assuming(negation(condition), "Condition")], self._proposal).refutation()

    def _proposal(self, point: Point, last: Clause | None) -> Clause | None:
        at = Numbers(slack.tight(point))
        is_open = len(self._failures) < budgets.CERTIFIED_CLAUSES
        for failure in chain(list(self._failures), self._new_failures(at) if is_open else ()):
            if not at.attempt(partial(self._is_valid, failure, at)):
                continue
            clause = Clause(failure, partial(self._is_unbeaten, failure))
            if _has_slack(failure):
                if slack.IS_POSITIVE.fails_at(point):
                    return slack.IS_POSITIVE
                clause = slack.too_wide(point, partial(self._is_valid, failure)) or clause
            if clause.fails_at(point):
                self._failures += [] if failure in self._failures else [failure]
                return clause
        return None

    def _is_bad(self, failure: Failure, at: Numbers) -> bool:
        norm, weight, score, better = map(
            at.value, (failure.norm, failure.eta, failure.score, failure.better)
        )
        risk = partial(self.line.target.at, at, weight)
        if failure.approach:
            place = at.value(failure.approach.place)
            if not (is_reached(at, norm, place) and at.test(place, "!=", score)):
                return False
        return (
            at.shows(self.line.asked, {t: norm, eta: weight})
            and is_reached(at, norm, score)
            and is_reached(at, norm, better)
            and at.test(risk(better), "<", risk(score))
        )

    def _least(self, failure: Failure, at: Numbers) -> Value:
        if failure.approach:
            return at.value(failure.approach.piece, {SCORE: at.value(failure.approach.place)})
        return self.line.surrogate.at(at, at.value(failure.eta), at.value(failure.score))

    def _withstands(self, failure: Failure, at: Numbers, rival: Value) -> bool:
        if is_beyond(at, at.value(failure.norm), rival):
            return True
        weight = at.value(failure.eta)
        risk, cost = self.line.surrogate.at(at, weight, rival), partial(self.line.target.at, at, weight)
        if failure.floor is None:
            return at.test(risk, ">=", self._least(failure, at))
        return at.test(risk, ">=", at.value(failure.floor)) and (
            at.attempt(lambda: at.test(cost(rival), ">=", cost(at.value(failure.score))))
            or at.test(risk, ">=", self._least(failure, at))
        )

    def _follows_its_piece(self, failure: Failure, approach: Approach, at: Numbers, z: Value) -> bool:
        weight, score, place = map(at.value, (failure.eta, failure.score, approach.place))

        def either(*tests: tuple[Value, str, Value]) -> bool:
            return any(at.attempt(partial(at.test, *test)) for test in tests)

        if at.attempt(
            lambda: either((place, ">=", z), (z, ">", score)) and either((score, ">", z), (z, ">=", place))
        ):
            return True
        target, surrogate = (partial(x.at, at, weight) for x in (self.line.target, self.line.surrogate))
        return at.test(target(z), ">=", target(score)) and at.test(
            at.value(approach.piece, {SCORE: z}), ">=", surrogate(z)
        )

    def _is_unbeaten(self, failure: Failure, at: Numbers) -> bool:
        """Its clause is false: the rival that Coq was given does not beat it."""
        approach = failure.approach
        return (
            self._is_bad(failure, at)
            and self._withstands(failure, at, at.symbol(failure.rival))
            and (not approach or self._follows_its_piece(failure, approach, at, at.symbol(approach.between)))
        )

    def _is_valid(self, failure: Failure, at: Numbers) -> bool:
        """It is bad, and none of the likely rivals beats it."""
        if not self._is_bad(failure, at):
            return False
        bound, approach = {t: at.value(failure.norm), eta: at.value(failure.eta)}, failure.approach
        rivals = []
        for term in self.line.scores:
            with suppress(NoValue):
                rivals.append(at.value(term, bound))
        if approach and not self._follows_its_piece(failure, approach, at, at.value(failure.score)):
            return False
        if not isinstance(at, Trace):  # these have no terms
            rivals += [x + side for x in rivals for side in (BESIDE, -BESIDE)] + [x * bound[t] for x in _GRID]
        return all(self._withstands(failure, at, rival) for rival in rivals)

    @cached_property
    def _norms(self) -> list[list[sp.Expr]]:
        """Those without slack, and those with it."""
        ends = [x for x in breaks([self.line.asked], t) if not x.has(eta)]
        exact = [sp.S.One, *ends, *self.line.corners]
        return [exact, [x + side * SLACK for side in (1, -1) for x in exact]]

    @cached_property
    def _etas(self) -> list[list[sp.Expr]]:
        ties = zeros((a - b for a, b in combinations(self.line.target.pieces, 2)), eta)
        exact = [*(x for x in ties if x not in (0, 1)), *breaks([self.line.asked], eta)]
        return [exact, *([x + side * SLACK**power for side in (1, -1) for x in exact] for power in (1, 2))]

    def _new_failures(self, at: Numbers) -> Iterator[Failure]:
        """The fewer slacks, the sooner."""
        losses = cache(partial(self.line.surrogate.by_labels, at))
        costs = cache(partial(self.line.target.by_labels, at))
        for kind, (i, j) in product(_Kind, [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2)]):
            for norm, norm_term in located(self._norms[i], at.point, fmpq(0), _FAR).items():
                for weight, eta_term in located(
                    self._etas[j], {**at.point, t: norm}, fmpq(0), fmpq(1)
                ).items():
                    here = Numbers({**at.point, t: norm, eta: weight})
                    if not here.attempt(partial(here.shows, self.line.asked)):
                        continue
                    terms = {t: norm_term, eta: substitute(eta_term, {t: norm_term})}
                    risk, cost = (partial(_mixed, x, weight) for x in (losses, costs))
                    yield from self._failures_at(here, terms, risk, cost, kind)

    def _failures_at(
        self, at: Numbers, terms: dict[sp.Symbol, sp.Expr], risk: Curve, cost: Curve, kind: _Kind
    ) -> Iterator[Failure]:
        norm, number = at.symbol(t), len(self._failures) + 1
        cells, scores = (located(x, at.point, -norm, norm) for x in (self.line.cells, self.line.scores))
        better, least = min(cells, key=cost), min(map(risk, scores))
        for score, term in scores.items():
            for side in (1, -1) if kind is _Kind.LIMIT else (0,):
                near = score + side * BESIDE
                if (
                    abs(near) > norm
                    or at.test(risk(near), ">", least + abs(side) * BESIDE * _FAR)
                    or cost(near) <= cost(better)
                ):
                    continue
                place, better_term = (substitute(x, terms) for x in (term, cells[better]))
                failure = Failure(terms[t], terms[eta], place, better_term, sp.Symbol(f"rival {number}"))
                if side:
                    piece = substitute(self.line.surrogate.piece(at.point, near), terms)
                    approach = Approach(place, piece, sp.Symbol(f"between {number}"))
                    step = SLACK ** (1 + any(x.has(SLACK) for x in terms.values()))
                    failure = replace(failure, score=place + side * step, approach=approach)
                if kind is _Kind.CELL:
                    yield from (replace(failure, floor=floor) for floor in _FLOORS)
                else:
                    yield failure


def _mixed(by_labels: Callable[[fmpq], tuple[Value, ...]], weight: fmpq, score: fmpq) -> Value:
    plus, minus = by_labels(score)
    return weight * plus + (1 - weight) * minus


def _has_slack(failure: Failure) -> bool:
    return any(x.has(SLACK) for x in (failure.norm, failure.eta, failure.score))
