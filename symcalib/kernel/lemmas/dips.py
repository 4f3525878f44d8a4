"""A comparison of two infima of one curve S, read off its tables of variation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import sympy as sp

from symcalib.kernel.facts import Facts, step
from symcalib.kernel.lemma import Ledger, as_a, require
from symcalib.kernel.lemmas.scale import restored, units_of
from symcalib.model.derivation import Inequality
from symcalib.model.symbols import t
from symcalib.terms import (
    Binder,
    Formula,
    Infimum,
    NeverRises,
    all_of,
    any_of,
    between,
    cases,
    compare,
    conjuncts,
    contains,
    equivalent,
    exists,
    for_all,
    infimum,
    least,
    negation,
    relevant_to,
    substitute,
    truth,
)
from symcalib.terms.branches import defined
from symcalib.terms.shape import continuous, right_slope
from symcalib.terms.variation import Table, Trend


class Reading(NamedTuple):
    """An inequality as inf S on [start, near] > inf S on [start, far], with the tables of S."""

    start: sp.Expr
    near: sp.Expr
    far: sp.Expr  # it may be ∞
    mirrored: bool  # S is even, and these are the ranges of |u|
    tables: tuple[Table, ...]


@dataclass(frozen=True)
class Curve:
    body: sp.Expr
    u: sp.Symbol
    slope: sp.Expr  # to the right

    def at(self, place: sp.Expr) -> sp.Expr:
        return substitute(self.body, {self.u: place})

    def falls_at(self, place: sp.Expr) -> Formula:
        return compare(substitute(self.slope, {self.u: place}), "<", 0)

    def inside(self, low: sp.Expr, high: sp.Expr) -> Formula:
        return all_of(_less(low, self.u), _less(self.u, high))

    def has(self, trend: Trend, low: sp.Expr, high: sp.Expr) -> Formula:
        u, inside = self.u, self.inside(low, high)
        return {
            "falls": for_all(u, inside, self.falls_at(u)),
            "is constant": for_all(u, inside, compare(self.slope, "==", 0)),
            "never falls": for_all(u, inside, compare(self.slope, ">=", 0)),
            "turns": NeverRises(u, inside, cases((1, self.falls_at(u)), (0, sp.true))),
        }[trend]


_CLAIMS: dict[Trend, str] = {
    "falls": "S′ < 0 on this stretch",
    "is constant": "S′ = 0 on this stretch",
    "never falls": "S′ ≥ 0 on this stretch",
    "turns": "on this stretch, S′ is never negative again once it has stopped being so",
}


@step("lemma-dips", needs=("criterion",))
def dips(facts: Facts, ledger: Ledger, readings: Sequence[Reading | None]) -> Facts:
    """The longer range has the lower infimum iff the curve falls to a new low beyond the shorter one."""
    require(facts.written is None and not facts.has("calibrated"), "a criterion that is still open")
    units = units_of(facts)
    parameters = set(facts.problem.parameters) - set(units.pinned)
    written = tuple(
        each if reading is None else _read(ledger, each, Reading(*reading), units.given, parameters)
        for each, reading in zip(units.inequalities, readings, strict=True)
    )
    shown = tuple(
        Inequality(own.where, restored(units, each.holds))
        for (_, own), each in zip(facts.reduced, written, strict=True)
    )
    return replace(facts, units=replace(units, inequalities=written), written=written, inequalities=shown)


def compared_infima(holds: Formula) -> tuple[Infimum, Infimum]:
    """Of one curve, the first of which is to be the greater."""
    require(isinstance(holds, sp.StrictGreaterThan), "a comparison of two infima")
    few, many = (as_a(Infimum, side) for side in holds.args)
    require((many.variable, many.body) == (few.variable, few.body), "one curve")
    require(not contains(few.body, Binder), "a curve without binders")
    return few, many


def _read(
    ledger: Ledger, each: Inequality, reading: Reading, assumed: Formula, parameters: set[sp.Symbol]
) -> Inequality:
    few, many = compared_infima(each.holds)
    u, body, given = few.variable, few.body, all_of(assumed, each.where)
    start, near, far, mirrored, _ = reading
    tables = [Table(*table) for table in reading.tables]
    fixed = sp.Tuple(start, *(x for table in tables for x in (table.where, *table.places)))
    require(u not in {t, *parameters, *given.free_symbols}, "a variable of the curve's own")
    require(fixed.free_symbols | (body.free_symbols - {u}) <= parameters, "a curve and tables for all norms")
    require(sp.Tuple(near, far).free_symbols <= {t, *parameters} and near != sp.oo, "ends in the parameters")
    if mirrored:
        ledger.require("S is even", compare(body, "==", substitute(body, {u: -u})), assumed)
    for where, end in ((few.where, near), (many.where, far)):
        _require_in_order(ledger, given, sp.true, start, end)
        if mirrored:
            where = all_of(compare(u, ">=", 0), any_of(where, substitute(where, {u: -u})))
        ledger.require("the range is this interval", equivalent(where, between(start, u, end)), given)
    curve = Curve(body, u, right_slope(body, u))
    _require_tables(ledger, curve, start, tables, relevant_to(assumed, sp.Tuple(body, fixed)))
    for where, (*_, end), _ in tables:
        reaches = negation(_less(end, far))
        ledger.require("the table reaches the end of the range", reaches, all_of(given, where))
    is_longer = ledger.simpler(_less(near, far), given)
    longer = all_of(given, is_longer)
    near, by_table = ledger.simpler(near, longer), []
    for table in tables:
        parts = conjuncts(all_of(is_longer, any_of(*_new_lows(ledger, curve, table, near, far, longer))))
        moving = all_of(*(part for part in parts if t in part.free_symbols))
        if moving is not sp.true:  # z3 may stall on a quantifier around more than it needs
            about, throughout = "this holds at every norm just then", replace(each, holds=moving).formula
            moving = _condition(ledger, about, throughout, assumed, table.where)
        by_table.append(all_of(table.where, moving, *(x for x in parts if t not in x.free_symbols)))
    return replace(each, holds=any_of(*by_table))


def _require_tables(
    ledger: Ledger, curve: Curve, start: sp.Expr, tables: Sequence[Table], given: Formula
) -> None:
    about, body, u = "S is continuous, and has a slope to the right", curve.body, curve.u
    ledger.require(about, all_of(defined(body), continuous(body, u, ledger.oracle(about, given))), given)
    ledger.require(about, defined(curve.slope), all_of(given, compare(u, ">=", start)))
    regions = [table.where for table in tables]
    ledger.require_real(given, *regions)
    ledger.require("the tables cover the parameters", any_of(*regions), given)
    for where, places, trends in tables:
        require(places[0] == start and trends, "tables that begin where the ranges do")
        _require_in_order(ledger, given, where, *places)
        for trend, stretch in zip(trends, pairwise(places), strict=True):
            ledger.require(_CLAIMS[trend], curve.has(trend, *stretch), all_of(given, where))


def _condition(ledger: Ledger, about: str, formula: Formula, given: Formula, where: Formula) -> Formula:
    """Equivalent to the formula `where` that is true, and with a value elsewhere too."""
    found = ledger.ask(about, "condition", formula, relevant_to(all_of(given, where), formula))
    ledger.require_real(given, found)
    return found


def _require_in_order(ledger: Ledger, given: Formula, where: Formula, *places: sp.Expr) -> None:
    """They must have a value outside `where` too, since one formula will hold all the cases."""
    finite = places[:-1] if places[-1] == sp.oo else places
    require(not sp.Tuple(*finite).has(sp.oo, -sp.oo), "finite places")
    ledger.require_real(given, *finite)
    in_order = all_of(*(compare(first, "<=", second) for first, second in pairwise(finite)))
    ledger.require("the places are in order", in_order, all_of(given, where))


def _new_lows(
    ledger: Ledger, curve: Curve, table: Table, near: sp.Expr, far: sp.Expr, given: Formula
) -> Iterator[Formula]:
    """For each stretch: that S falls on it somewhere between the two ends, to below all earlier values."""
    lows, is_at_a_low = [curve.at(table.places[0])], True  # the least of these is the infimum so far
    for trend, (low, high) in zip(table.trends, pairwise(table.places), strict=True):
        if trend in ("falls", "turns"):
            overlaps = all_of(_less(low, high), _less(near, high), _less(low, far))
            overlaps = ledger.simpler(overlaps, all_of(given, table.where))
            if trend == "turns":
                overlaps = all_of(overlaps, _turns_beyond(ledger, curve, low, high, near, given, table.where))
            reached = _least_value(curve, trend, low, least(far, high))
            is_new = sp.true if is_at_a_low else all_of(*(compare(reached, "<", x) for x in lows))
            yield all_of(overlaps, is_new)
            lows = [*([] if is_at_a_low else lows), _least_value(curve, trend, low, high)]
        is_at_a_low &= trend in ("falls", "is constant")


def _turns_beyond(
    ledger: Ledger, curve: Curve, low: sp.Expr, high: sp.Expr, point: sp.Expr, given: Formula, where: Formula
) -> Formula:
    """That a point left of `high` is left of the turn. The slope tells, so the turn needs no formula."""
    found = curve.falls_at(point)
    if not ledger.proves("the first range ends past this place", _less(low, point), all_of(given, where)):
        ever = exists(curve.u, curve.inside(low, high), curve.falls_at(curve.u))
        found = any_of(all_of(_less(low, point), found), all_of(compare(point, "<=", low), ever))
    if not contains(found, Binder, sp.Piecewise):
        return found
    about = "S falls beyond the first range just then"
    return _condition(ledger, about, found, given, all_of(where, _less(point, high)))


def _least_value(curve: Curve, trend: Trend, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    if trend == "falls" and high != sp.oo:
        return curve.at(high)
    return infimum(curve.u, between(low, curve.u, high), curve.body)


def _less(first: sp.Expr, second: sp.Expr) -> Formula:
    """Of numbers that are finite, unless they are written ∞."""
    return truth(first != sp.oo) if sp.oo in (first, second) else compare(first, "<", second)
