"""The target loss: what it charges a hypothesis, and so which hypotheses Definition 2 calls bad."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import TypeAlias

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.arcs import Losses, Vertex
from symcalib.crosscheck.charges import charges, of_label
from symcalib.crosscheck.cutting import Cutter
from symcalib.crosscheck.evaluation import Values, evaluate, possible_signs
from symcalib.crosscheck.intervals import ONE, ZERO, Interval, greatest, least
from symcalib.crosscheck.links import Path, Triple
from symcalib.crosscheck.partitions import Part, coalesce, overlay
from symcalib.crosscheck.polytopes import Polytope, triples_within
from symcalib.crosscheck.replacing import built
from symcalib.crosscheck.signs import signs
from symcalib.model.setting import ANY, Target
from symcalib.model.symbols import t
from symcalib.model.written import inf, sup

_ANY = (-1, 0, 1)
_HALVINGS = 4  # of a polytope that a curved threshold crosses

Cost: TypeAlias = fmpq | sp.Expr  # a term only if it is not known to be rational


@dataclass(frozen=True, eq=False)
class Outcome:
    """The target's loss for y = +1 and for y = −1."""

    costs: Losses

    @cached_property
    def exact(self) -> Vertex | None:
        plus, minus = (cost.rational for cost in self.costs)
        return None if plus is None or minus is None else (plus, minus)

    def inner_risk(self, eta: Interval) -> Interval:
        if self.exact and eta.low is eta.high:
            return Interval(self.exact[1] + eta.low * self._slope.low)
        return self.costs[1] + eta * self._slope

    @cached_property
    def _slope(self) -> Interval:
        return self.costs[0] - self.costs[1]


Outcomes = tuple[Outcome, ...]  # several where the enclosures cannot tell

POSITIVE, NEGATIVE, STRADDLES = _OF_SIGNS = tuple(
    Outcome((Interval(plus), Interval(minus))) for plus, minus in ((ZERO, ONE), (ONE, ZERO), (ONE, ONE))
)


def excesses(
    candidates: Collection[Outcome], rivals: Collection[Outcome], eta: Interval
) -> dict[Outcome, Interval]:
    """By how much the inner risk of each candidate exceeds that of the best of itself and its rivals."""
    risks = {outcome: outcome.inner_risk(eta) for outcome in candidates}
    if rivals and all(risk.low is risk.high for risk in risks.values()):
        best = min(risks[rival].low for rival in rivals)
        return {outcome: Interval(max(ZERO, risk.low - best)) for outcome, risk in risks.items()}
    found = {}
    for outcome, risk in risks.items():
        others = [risks[rival] for rival in rivals if rival is not outcome]
        found[outcome] = greatest([risk - least(others), Interval(ZERO)]) if others else Interval(ZERO)
    return found


class Costs:
    """A target at fixed parameters."""

    def __init__(self, target: Target, values: Values) -> None:
        self.target, self._values, self.sees_ball = target, values, target.sees_ball
        self.charges = charges(target.expression, values)
        self._outcomes: dict[tuple[Cost, Cost], Outcome] = {x.exact: x for x in _OF_SIGNS if x.exact}

    @cached_property
    def thresholds(self) -> list[Interval]:
        """The margins at which the cost of a constant hypothesis may change."""
        places = (part.low for charge in self.charges for part in charge.on_constants if part.is_point)
        return [Interval(place) for place in dict.fromkeys(places)]

    def at(self, triple: Triple[Interval]) -> Outcomes:
        return self._among_triples(*(charge.at(triple) for charge in self.charges))

    def along(self, path: Path) -> list[Part[Outcomes]]:
        parts = overlay(*(charge.along(path) for charge in self.charges))
        return coalesce(
            [Part(x.low, x.high, self._among_triples(*(y.over(x.closure) for y in x.label))) for x in parts]
        )

    def on(self, where: Polytope, halvings: int = _HALVINGS) -> Iterator[tuple[Polytope, Outcomes]]:
        for outer, plus in self._cutters[0].forms(where):
            for part, minus in self._cutters[1].forms(outer):
                if halvings and (plus.is_rough or minus.is_rough) and (halves := part.halves()):
                    yield from (found for half in halves for found in self.on(half, halvings - 1))
                else:
                    yield part, self.costing(plus.over(part), minus.over(part))

    def costing(self, plus: Interval, minus: Interval) -> Outcomes:
        """Those whose costs may lie in these intervals."""
        found = []
        for (first, one), (second, other) in product(self._within(plus, 0), self._within(minus, 1)):
            if (first, second) not in self._outcomes:
                self._outcomes[first, second] = Outcome((one, other))
            found.append(self._outcomes[first, second])
        return tuple(found)

    def _among_triples(self, plus: Interval, minus: Interval) -> Outcomes:
        """Two enclosures may each allow a cost that no triple has together with the other."""
        found = self.costing(plus, minus)
        return found if len(found) == 1 else tuple(x for x in found if x in self._of_any_triple)

    def _within(self, cost: Interval, label_index: int) -> list[tuple[Cost, Interval]]:
        if (fraction := cost.rational) is not None:
            return [(fraction, cost)]
        return [(name, value) for name, value in self._every_cost[label_index].items() if value.meets(cost)]

    @cached_property
    def _cutters(self) -> list[Cutter]:
        return [Cutter(charge) for charge in self.charges]

    @cached_property
    def _of_any_triple(self) -> set[Outcome]:
        return {x for half in triples_within() for _, outcomes in self.on(half) for x in outcomes}

    @cached_property
    def _every_cost(self) -> list[dict[Cost, Interval]]:
        found = []
        for charge in self.charges:
            values = {
                x: evaluate(x, self._values) for x in _steps(of_label(self.target.expression, charge.label))
            }
            found.append(
                {x if value.rational is None else value.rational: value for x, value in values.items()}
            )
        return found


class _CostsBySigns(Costs):
    """The cells of the two 0/1 losses go by signs alone, which is several times faster."""

    def at(self, triple: Triple[Interval]) -> Outcomes:
        return _by_signs(self.target, *(tuple(possible_signs(each)) for each in triple))

    def along(self, path: Path) -> list[Part[Outcomes]]:
        low, high, (lower, value, upper) = path
        if not self.sees_ball:
            return [
                Part(a, b, _by_signs(self.target, _ANY, _any(x), _ANY)) for a, b, x in signs(value, low, high)
            ]
        ends = overlay(signs(lower, low, high), signs(upper, low, high))
        return [Part(a, b, _by_signs(self.target, _any(x), _ANY, _any(y))) for a, b, (x, y) in ends]


def costs_of(target: Target, values: Values) -> Costs:
    return (_CostsBySigns if target.cells else Costs)(target, values)


def _steps(term: sp.Basic) -> list[sp.Expr]:
    """The values of a step function, and perhaps more."""
    if not term.has(t):
        return [term]
    if isinstance(term, sp.Piecewise | sp.Min | sp.Max | inf | sup):
        parts = [pair.args[0] for pair in term.args] if isinstance(term, sp.Piecewise) else term.args
        return list(dict.fromkeys(value for part in parts for value in _steps(part)))
    return list(dict.fromkeys(built(type(term), values) for values in product(*map(_steps, term.args))))


def _any(sign: int | None) -> tuple[int, ...]:
    return _ANY if sign is None else (sign,)


@cache
def _by_signs(target: Target, *possible: tuple[int, ...]) -> Outcomes:
    """From the possible signs of M̲, f(x) and M̄."""
    triples = [map(sp.Integer, each) for each in product(*possible) if list(each) == sorted(each)]
    points = [dict(zip(ANY, triple, strict=True)) for triple in triples]
    costs = [cell.costs for cell in target.cells if any(map(cell.where.xreplace, points))]
    return tuple(outcome for outcome in _OF_SIGNS if outcome.exact in costs)
