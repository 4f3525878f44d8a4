"""A piecewise linear cost in one margin, in fractions."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import sympy as sp
from flint import fmpq

from symcalib.audit.margins import MARGIN, fraction
from symcalib.audit.surds import Surd
from symcalib.crosscheck.evaluation import evaluate
from symcalib.crosscheck.intervals import ZERO, Interval
from symcalib.terms.branches import smooth_forms, switches

Piece = tuple[fmpq, fmpq]  # the slope and the value at 0


@dataclass(frozen=True)
class BrokenLine:
    margin: sp.Symbol
    kinks: list[fmpq]  # jumps too
    pieces: list[Piece]  # from left to right
    on_kinks: list[Piece]  # a line through the value at each

    @classmethod
    def of(cls, cost: sp.Expr) -> "BrokenLine | None":
        """A term that is written in lines with rational coefficients."""
        if len(cost.free_symbols) > 1:
            return None
        (m,) = cost.free_symbols or {MARGIN}
        edges = [form.as_poly(m) for form in switches(cost, m)]
        lines = [*edges, *(form.as_poly(m) for form in smooth_forms(cost, m))]
        if not all(x is not None and x.degree() <= 1 and (x.domain.is_ZZ or x.domain.is_QQ) for x in lines):
            return None

        def height(x: fmpq) -> fmpq:
            value = evaluate(cost, {m: Interval(x)}).rational
            assert value is not None  # arithmetic on fractions is exact
            return value

        def piece(low: fmpq, high: fmpq) -> Piece:
            x, step = (2 * low + high) / 3, (high - low) / 3
            slope = (height(x + step) - (y := height(x))) / step
            return slope, y - slope * x

        cuts = sorted({ZERO, *(fraction(-edge.TC() / edge.LC()) for edge in edges if edge.degree() == 1)})
        first, *others = (piece(*ends) for ends in pairwise([cuts[0] - 1, *cuts, cuts[-1] + 1]))
        line = cls(m, [], [first], [])
        for cut, right in zip(cuts, others, strict=True):
            left, y = line.pieces[-1], height(cut)
            on_kink = left if left[0] * cut + left[1] == y else (ZERO, y)
            if not left == on_kink == right:
                line.kinks.append(cut)
                line.on_kinks.append(on_kink)
                line.pieces.append(right)
        return line

    def piece_at(self, margin: Surd) -> Piece:
        index = bisect_left(self.kinks, 0, key=lambda kink: -margin.against(kink))
        is_on_kink = index < len(self.kinks) and not margin.against(self.kinks[index])
        return self.on_kinks[index] if is_on_kink else self.pieces[index]

    def mean(self, margins: Iterable[tuple[fmpq, Surd]]) -> Surd:
        """Of the costs of margins with these masses. They share one root."""
        p = q = d = ZERO
        for mass, margin in margins:
            slope, start = self.piece_at(margin)
            p, q, d = p + mass * (start + slope * margin.p), q + mass * slope * margin.q, margin.d
        return Surd(p, q, d)
