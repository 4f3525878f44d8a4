"""The inner risks of the surrogate and the target on the linear family, as functions of the score s = w·x."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import combinations, product

import sympy as sp
from flint import fmpq

from symcalib.model.certificate import LABEL, SCORE
from symcalib.model.symbols import eta, t
from symcalib.model.written import LABELS, for_label, inf, sup
from symcalib.tactics.certifying.evaluation import Numbers, Point, Trace
from symcalib.tactics.certifying.extremes import value_among
from symcalib.tactics.certifying.places import breaks, is_rational, turns
from symcalib.tactics.certifying.polynomials import Table, Value
from symcalib.terms import Formula, all_of, compare, greatest, least, substitute, subterms
from symcalib.terms.branches import smooth_forms

BESIDE = fmpq(1, 10**30)  # a step to one side of a place, far shorter than the slack and its square


def extremes_in(*terms: sp.Expr) -> list[sp.Expr]:
    return list(dict.fromkeys(x for term in terms for x in subterms(term) if isinstance(x, inf | sup)))


class Risk:
    def __init__(self, loss: sp.Expr, places: Mapping[sp.Expr, tuple[sp.Expr, ...]]) -> None:
        """`places` has those of each extreme."""
        self.loss, self._places = loss, {node: places[node] for node in extremes_in(loss)}

    def at(self, at: Numbers, weight: Value, score: Value) -> Value:
        plus, minus = self.by_labels(at, score)
        return weight * plus + (1 - weight) * minus

    def by_labels(self, at: Numbers, score: Value) -> tuple[Value, ...]:
        def loss(label: int) -> Value:
            bound = {t: label * score, LABEL: fmpq(label)}
            bound |= {node: value_among(at, node, places, bound) for node, places in self._places.items()}
            return at.value(self.loss, bound)

        return tuple(map(loss, LABELS))

    def piece(self, point: Point, score: fmpq) -> sp.Expr:
        """The formula, in η and the score, that it has there."""
        trace = Trace({**point, SCORE: score}, Table())
        return trace.table.expression(self.at(trace, trace.symbol(eta), trace.symbol(SCORE)))

    @cached_property
    def written_out(self) -> list[sp.Expr]:
        """The loss for each label, in the score. It serves only to find places."""
        values = {
            node: (greatest if isinstance(node, sup) else least)(
                *(substitute(node.args[0], {t: x}) for x in xs)
            )
            for node, xs in self._places.items()
        }
        return [substitute(for_label(substitute(self.loss, values), y), {t: y * SCORE}) for y in LABELS]

    @cached_property
    def pieces(self) -> list[sp.Expr]:
        forms = product(*(smooth_forms(term, SCORE) for term in self.written_out))
        return [eta * plus + (1 - eta) * minus for plus, minus in forms]

    @cached_property
    def breaks(self) -> list[sp.Expr]:
        return breaks(self.written_out, SCORE)

    @cached_property
    def turns(self) -> list[sp.Expr]:
        return turns(self.pieces, SCORE)


class Line:
    def __init__(self, surrogate: Risk, target: Risk, allowed: Formula, with_roots: bool) -> None:
        self.surrogate, self.target = surrogate, target
        self.asked = all_of(compare(0, "<=", t), compare(0, "<=", eta), compare(eta, "<=", 1), allowed)
        self.with_roots = with_roots
        self.corners = self.usable([sp.S.Zero, *target.breaks, *surrogate.breaks])
        self.scores = self.usable([t, -t, *self.corners, *surrogate.turns])  # the likely minimisers
        middles = [(a + b) / 2 for a, b in combinations(target.breaks, 2)]
        self.cells = [t, -t, sp.S.Zero, *target.breaks, *middles]  # they meet each cell of the target

    def usable(self, terms: Iterable[sp.Expr]) -> list[sp.Expr]:
        return [x for x in dict.fromkeys(terms) if self.with_roots or is_rational(x)]


def is_reached(at: Numbers, norm: Value, score: Value) -> bool:
    return at.test(-norm, "<=", score) and at.test(score, "<=", norm)


def is_beyond(at: Numbers, norm: Value, score: Value) -> bool:
    return at.attempt(lambda: at.test(-norm, ">", score)) or at.attempt(lambda: at.test(score, ">", norm))
