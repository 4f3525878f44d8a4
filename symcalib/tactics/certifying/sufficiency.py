"""Where the condition holds, a challenger is below a level that the bad scores are not below."""

from collections.abc import Iterator, Sequence
from functools import partial

import sympy as sp
from flint import fmpq

from symcalib.model.certificate import BETTER, SCORE, SLACK, Level
from symcalib.model.refutation import Refutation
from symcalib.model.symbols import eta, t
from symcalib.solver import budgets
from symcalib.tactics.certifying import slack
from symcalib.tactics.certifying.cases import Cases, Clause, assuming
from symcalib.tactics.certifying.evaluation import Numbers, Point
from symcalib.tactics.certifying.line import BESIDE, Line, is_beyond, is_reached
from symcalib.tactics.certifying.places import located
from symcalib.tactics.certifying.polynomials import Value
from symcalib.terms import Formula, substitute


class Sufficiency:
    def __init__(self, line: Line) -> None:
        self.line = line
        self._levels: list[Level] = []

    def refutation(self, assumed: Sequence[Clause], condition: Formula) -> Refutation:
        asked = assuming(self.line.asked, "Asked")
        given = [*assumed, assuming(condition, "Condition"), asked, Clause("Bad", self._is_not_bad)]
        return Cases(given, self._proposal).refutation()

    def _is_not_bad(self, at: Numbers) -> bool:
        norm, weight, score, better = map(at.symbol, (t, eta, SCORE, BETTER))
        risk = partial(self.line.target.at, at, weight)
        return (
            is_beyond(at, norm, score)
            or is_beyond(at, norm, better)
            or at.test(risk(better), ">=", risk(score))
        )

    def _proposal(self, point: Point, last: Clause | None) -> Clause | None:
        if last is not None and last.fails_at(point):
            return last
        at = Numbers(slack.tight(point))
        old = (x for x in self._levels if at.attempt(partial(self._parts, x, at)))
        level = next(old, None) or self._new_level(at)
        if level is None:
            return None
        if level.challenger.has(SLACK):
            if slack.IS_POSITIVE.fails_at(point):
                return slack.IS_POSITIVE
            if (clause := slack.too_wide(point, partial(self._is_below, level))) is not None:
                return clause
        return Clause(level, partial(self._parts, level))

    def _height(self, level: Level, at: Numbers) -> Value:
        if level.limit is not None:
            return at.value(level.limit)
        return self.line.surrogate.at(at, at.symbol(eta), at.value(level.place))

    def _is_below(self, level: Level, at: Numbers) -> bool:
        challenger = at.value(level.challenger)
        return is_reached(at, at.symbol(t), challenger) and at.test(
            self.line.surrogate.at(at, at.symbol(eta), challenger), "<", self._height(level, at)
        )

    def _parts(self, level: Level, at: Numbers) -> bool:
        return self._is_below(level, at) and at.test(
            self._height(level, at), "<=", self.line.surrogate.at(at, at.symbol(eta), at.symbol(SCORE))
        )

    def _new_level(self, at: Numbers) -> Level | None:
        if len(self._levels) >= budgets.CERTIFIED_CLAUSES:
            return None
        norm, risk = at.symbol(t), partial(self.line.surrogate.at, at, at.symbol(eta))
        scores = located(self.line.scores, at.point, -norm, norm)
        best = scores[min(scores, key=risk)]
        own = sorted(self._in_the_cell(at, scores), key=lambda x: self._height(Level(best, *x), at))
        others = [(scores[x], None) for x in sorted(scores, key=risk)]
        options = [Level(best, *x) for x in own[:1]]
        options += [Level(x[0] + side * SLACK, *x) for x in own[:1] for side in (1, -1)]
        options += [Level(best, *x) for x in others]
        level = next((x for x in options if at.attempt(partial(self._parts, x, at))), None)
        self._levels += [level] if level else []
        return level

    def _in_the_cell(
        self, at: Numbers, scores: dict[fmpq, sp.Expr]
    ) -> Iterator[tuple[sp.Expr, sp.Expr | None]]:
        """The places in or beside the bad score's cell, each with the limit from there if the risk jumps."""
        costs, surrogate = self.line.target.by_labels(at, at.symbol(SCORE)), self.line.surrogate
        for score, place in scores.items():
            for near in (score, score + BESIDE, score - BESIDE):
                if abs(near) <= at.symbol(t) and self.line.target.by_labels(at, near) == costs:
                    limit = surrogate.piece(at.point, near)
                    jumps = at.test(
                        at.value(limit, {SCORE: score}), "!=", surrogate.at(at, at.symbol(eta), score)
                    )
                    yield place, substitute(limit, {SCORE: place}) if jumps else None
