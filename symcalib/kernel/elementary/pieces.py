"""The loss as smooth formulas on intervals in their order, and the curves that are made of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import sympy as sp

from symcalib.kernel.elementary.cuts import Line, by_sign
from symcalib.kernel.elementary.factors import ODD_AND_RISING, is_zero, shortest
from symcalib.kernel.elementary.linear import SIGNS
from symcalib.kernel.elementary.region import Region
from symcalib.kernel.lemma import Misapplied, require
from symcalib.model.argument import PHI, Stretch
from symcalib.terms import is_infinity, least, rebuild, substitute, subterms, truth

_SMOOTH = (sp.Add, sp.Mul, sp.Pow, sp.exp, sp.log, sp.tanh, *ODD_AND_RISING)
_MOST_PIECES = 24  # a reader would not go through more

Part = tuple[Line, sp.Expr]


class Loss:
    """φ in one region of the parameters. Each method raises `Unsettled` if it needs a smaller one."""

    def __init__(self, term: sp.Expr, variable: sp.Symbol, region: Region, spare_letter: str) -> None:
        self._term, self.variable, self.region, self.spare_letter = term, variable, region, spare_letter

    @cached_property
    def pieces(self) -> tuple[Stretch, ...]:
        line = Line(self.region, self.variable, -sp.oo, sp.oo)
        parts = _smooth_parts(self._term, line)
        for part, formula in parts:
            _require_smooth(formula, part)
        return self._joined(
            parts, lambda x: _smooth_parts(self.at(self._term, x), line)[0][1], (False, False)
        )

    @cached_property
    def is_continuous(self) -> bool:
        return all(x.closed[1] and y.closed[0] for x, y in zip(self.pieces, self.pieces[1:], strict=False))

    def at(self, formula: sp.Expr, point: sp.Expr) -> sp.Expr:
        return substitute(formula, {self.variable: point})

    def value(self, curve: sp.Expr, point: sp.Expr, side: int = 0) -> sp.Expr:
        """At the point, or the limit from its right (side 1) or its left (−1)."""
        return shortest(self.at(self._beside(curve, point, side)[0], point))

    def slope_at(self, margin: sp.Expr) -> sp.Expr:
        """Of φ, on either side."""
        return shortest(self.at(self._piece_at(margin, 0).formula.diff(self.variable), margin))

    def right_of(self, curve: sp.Expr, point: sp.Expr) -> Stretch:
        formula, ends = self._beside(curve, point, 1)
        is_closed = self.is_continuous or is_zero(self.at(formula, point) - self.value(curve, point))
        return Stretch(point, least(*self.tightest(ends, "<=")), (is_closed, False), shortest(formula))

    def tightest(self, ends: Sequence[sp.Expr], relation: str) -> list[sp.Expr]:
        """Those that may be the least (<=) or the greatest (>=)."""
        kept: list[sp.Expr] = []
        for end in ends:
            if not any(self.region.holds(x, relation, end) for x in kept):
                kept = [*(x for x in kept if not self.region.holds(end, relation, x)), end]
        return kept

    def choices(self, curve: sp.Expr) -> list[list[tuple[sp.Expr, Stretch]]]:
        """For each φ(…) of the curve, its pieces in the curve's variable."""

        def seen_by(call: sp.Expr, piece: Stretch) -> Stretch:
            low, high = (self._solved(call, x) for x in (piece.low, piece.high)[:: self._direction(call)])
            return Stretch(low, high, (False, False), self.at(piece.formula, call.args[0]))

        pieces = [x for x in self.pieces if x.low != x.high]
        return [
            [(call, seen_by(call, x)) for x in pieces[:: self._direction(call)]] for call in _calls(curve)
        ]

    def table(self, curve: sp.Expr, low: sp.Expr, high: sp.Expr, includes_low: bool) -> tuple[Stretch, ...]:
        if self.region.holds(high, "==", low):
            return (Stretch(low, high, (True, True), self.value(curve, low)),)
        if not self.region.holds(low, "<=" if self.is_continuous else "<", high):
            self.region.unsettled(high - low)
        parts = [(Line(self.region, self.variable, low, high), curve)]
        for call in _calls(curve):
            parts = [each for line, term in parts for each in self._written_out(call, term, line)]
        value = None if self.is_continuous else partial(self.value, curve)
        return self._joined(parts, value, (includes_low, True))

    def _written_out(self, call: sp.Expr, term: sp.Expr, line: Line) -> list[Part]:
        direction, parts = self._direction(call), []
        for piece in [x for x in self.pieces if x.low != x.high][::direction]:
            end = self._solved(call, piece.high if direction > 0 else piece.low)
            cut = {side: part for part, side in line.cut(end, strictly=not self.is_continuous)}
            if -1 in cut:
                parts.append((cut[-1], substitute(term, {call: self.at(piece.formula, call.args[0])})))
            if 1 not in cut:
                break
            line = cut[1]
        return parts

    def _beside(self, curve: sp.Expr, point: sp.Expr, side: int) -> tuple[sp.Expr, list[sp.Expr]]:
        """The formula there, and the places where a piece of it ends on the right."""
        formulas, ends = {}, []
        for call in _calls(curve):
            direction = self._direction(call)
            piece = self._piece_at(self.at(call.args[0], point), side * direction)
            formulas[call] = self.at(piece.formula, call.args[0])
            ends.append(self._solved(call, piece.high if direction > 0 else piece.low))
        return substitute(curve, formulas), list(dict.fromkeys(ends))

    def _piece_at(self, margin: sp.Expr, side: int) -> Stretch:
        def bounds(piece: Stretch) -> list[tuple[sp.Expr, str, sp.Expr]]:
            weak = piece.closed if not side else (side > 0, side < 0)
            return [(piece.low, "<" + "=" * weak[0], margin), (margin, "<" + "=" * weak[1], piece.high)]

        for piece in self.pieces:
            if all(self.region.holds(*bound) for bound in bounds(piece)):
                return piece
        for piece in self.pieces:
            self.region.decide(*bounds(piece)[1])
        raise Misapplied(f"it needs the piece of φ at {margin}")

    def _direction(self, call: sp.Expr) -> int:
        slope = call.args[0].diff(self.variable)
        require(not slope.has(self.variable) and self.region.holds(slope, "!=", 0), "a linear argument of φ")
        return 1 if self.region.decide(slope, ">", 0) else -1

    def _solved(self, call: sp.Expr, margin: sp.Expr) -> sp.Expr:
        if is_infinity(margin):
            return margin * self._direction(call)
        return shortest((margin - self.at(call.args[0], sp.S.Zero)) / call.args[0].diff(self.variable))

    def _joined(
        self, parts: Sequence[Part], value: Callable[[sp.Expr], sp.Expr] | None, ends: tuple[bool, bool]
    ) -> tuple[Stretch, ...]:
        """A cut joins the neighbours that tend to its value, or stands alone. No `value` means no jumps."""

        def meets(formula: sp.Expr, point: sp.Expr) -> bool:
            if is_infinity(point) or value is None:
                return not is_infinity(point)
            return is_zero(gap := self.at(formula, point) - value(point)) or self.region.holds(gap, "==", 0)

        def alone(point: sp.Expr) -> Stretch:
            assert value
            return Stretch(point, point, (True, True), shortest(value(point)))

        table: list[Stretch] = []
        for line, formula in parts:
            row = Stretch(line.low, line.high, (meets(formula, line.low), meets(formula, line.high)), formula)
            is_covered = table[-1].closed[1] if table else not ends[0]
            if not (row.closed[0] or is_covered):
                table.append(alone(row.low))
            if table and is_covered and row.closed[0] and is_zero(table[-1].formula - formula):
                table[-1] = replace(table[-1], high=row.high, closed=(table[-1].closed[0], row.closed[1]))
            else:
                table.append(replace(row, formula=shortest(formula)))
        if ends[1] and not (table[-1].closed[1] or is_infinity(table[-1].high)):
            table.append(alone(table[-1].high))
        return tuple(table)


def _calls(curve: sp.Expr) -> list[sp.Expr]:
    return [node for node in subterms(curve) if isinstance(node, PHI)]


def _smooth_parts(term: sp.Expr, line: Line) -> list[Part]:
    """From left to right. It stops at the first piece too many: each cut goes through the whole term."""
    parts: list[Part] = []
    pending = [(line, term)]
    while pending:
        require(len(parts) + len(pending) <= _MOST_PIECES, "a loss of few pieces")
        line, term = pending.pop()
        if (node := _first_choice(term)) is None:
            parts.append((line, term))
        else:
            pending += reversed(_cut_at(node, term, line))
    return parts


def _cut_at(node: sp.Basic, term: sp.Expr, line: Line) -> list[Part]:
    first, second, *others = (node.args[0], -node.args[0]) if isinstance(node, sp.Abs) else node.args
    parts = []
    for part, signed in by_sign(first - second, line, strictly=True):
        signs = SIGNS[signed.relation]
        if node.is_Relational:
            chosen = truth(signs <= SIGNS[node.rel_op])
        else:
            chosen = first if (signs == SIGNS["<"]) == isinstance(node, sp.Min) else second
            chosen = rebuild(node, [chosen, *others]) if others else chosen
        parts.append((part, substitute(term, {node: chosen})))
    return parts


def _first_choice(term: sp.Basic) -> sp.Basic | None:
    """A comparison of smooth terms that is made whatever the others give, so that its sides have a value."""
    inner = [term.args[0].cond] if isinstance(term, sp.Piecewise) else term.args
    found = next((choice for arg in inner if (choice := _first_choice(arg)) is not None), None)
    is_choice = term.is_Relational or isinstance(term, sp.Min | sp.Max | sp.Abs)
    return term if found is None and is_choice else found


def _require_smooth(formula: sp.Expr, line: Line) -> None:
    """Up to the ends, so that φ is bounded on bounded sets and its limits are values of the formulas."""
    closure = line.region.between(line.low, line.variable, line.high, "<=")
    for node in (x for x in subterms(formula) if x.has(line.variable) and x.args):
        require(isinstance(node, _SMOOTH), f"the derivative of {node}")
        if isinstance(node, sp.log) or (node.is_Pow and not (node.exp.is_Integer and node.exp > 0)):
            relation = "!=" if node.is_Pow and node.exp.is_Integer else ">"
            require(
                closure.holds(node.args[0], relation, 0), f"{node} to be smooth up to the ends of its piece"
            )
