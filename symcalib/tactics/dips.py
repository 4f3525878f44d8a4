"""The tactic that settles a comparison of two infima of one curve by its tables of variation."""

from itertools import pairwise

import sympy as sp

from symcalib.kernel.facts import Facts
from symcalib.kernel.lemma import as_a, require
from symcalib.kernel.lemmas.dips import Reading, compared_infima
from symcalib.kernel.lemmas.scale import units_of
from symcalib.model.derivation import Inequality
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import t
from symcalib.solver import budgets
from symcalib.solver.polylines.ladders import knots_in
from symcalib.solver.polynomial.candidates import closed_interval
from symcalib.solver.solver import Solver
from symcalib.solver.transcendental.kernels import is_curved, is_transcendental
from symcalib.tactics.comparisons import comparisons
from symcalib.tactics.rule import Attempt, Move, rule
from symcalib.terms import (
    Binder,
    Formula,
    Infimum,
    all_of,
    compare,
    conjuncts,
    contains,
    least,
    substitute,
    subterms,
)
from symcalib.terms.shape import right_slope
from symcalib.terms.variation import Table, Trend

_WORDS: dict[Trend, str] = {
    "falls": "S′ < 0",
    "is constant": "S′ = 0",
    "never falls": "S′ ≥ 0",
    "turns": "S′ < 0 up to some point, which may be an end, and S′ ≥ 0 from there on,",
}


@rule
def dips(facts: Facts, attempt: Attempt) -> Move | None:
    units, solver = units_of(facts), attempt.solver
    readings = [
        _reading(each, units.given, solver) if contains(each.holds, Binder) else None
        for each in units.inequalities
    ]
    if not any(readings):
        return None

    def by_cases(claim: sp.Basic, given: Formula) -> Formula:
        _leave_to_cases(solver, claim)
        return solver.condition(claim, given)

    move = attempt(readings, own={"condition": by_cases})
    criterion = move.result.units.criterion
    if contains(criterion, Infimum):  # the value at a turn is needed, and the table has gained nothing
        return None
    _leave_to_cases(solver, criterion)
    # There is no way back from this step, so it is taken only if the next will succeed.
    solver.condition(criterion, units.given, criterion)
    described = (_described(each, x) for each, x in zip(units.inequalities, readings, strict=True) if x)
    return move.saying(
        "{comparisons}{tables} So the second infimum is the lower iff S falls, between the ends of the two "
        "ranges, to below all its earlier values.",
        comparisons=comparisons(facts, solver),
        tables=joined(list(dict.fromkeys(described))),
    )


def _leave_to_cases(solver: Solver, formula: Formula) -> None:
    """Its curved comparisons are values and slopes of the curve, whose table the case analysis has made."""
    atoms = (x for x in subterms(formula) if x.is_Relational)
    solver.leave_to_cases(*(x for x in atoms if any(is_curved(x, y) for y in x.free_symbols)))


def _reading(each: Inequality, assumed: Formula, solver: Solver) -> Reading:
    few, many = compared_infima(each.holds)
    u, body, given = few.variable, few.body, all_of(assumed, each.where)
    # The exact procedure is quicker with straight pieces than their many tables would be.
    require(is_curved(body, u) and not body.has(t), "a curve that is the same at every norm")
    # Likewise with many polynomial ones at fixed numbers, whose table nobody would read.
    is_plain = each.holds.free_symbols <= {t} and not is_transcendental(each.holds)
    require(not is_plain or knots_in(body) < budgets.TABLE_KNOTS, "a curve of few pieces")
    (start, near), (other_start, far) = (_ends(x, given, solver) for x in (few, many))
    mirrored = (start, other_start) != (0, 0)
    require(not mirrored or substitute(body, {u: -u}) == body, "an even curve")
    # The tables go only as far as they must, and their cases involve no parameter that the curve lacks.
    bounds = far.args if isinstance(far, sp.Min) else (far,)
    if compare(t, "<=", 1) in conjuncts(each.where):
        bounds = tuple(substitute(x, {t: sp.S.One}) for x in bounds)
    end = least(*(x for x in bounds if x.free_symbols <= body.free_symbols))
    tables = solver.tables(body, u, sp.S.Zero, end, assumed)
    # Each would ask again whether the curve falls at all, which is then the whole question.
    is_repeated = near == 0 and len(tables) > 1 and any("turns" in table.trends for table in tables)
    require(not is_repeated, "tables that save work")
    solver.leave_to_cases(compare(right_slope(body, u), "<", 0))
    return Reading(sp.S.Zero, near, far, mirrored, tuple(tables))


def _ends(infimum: Infimum, given: Formula, solver: Solver) -> tuple[sp.Expr, sp.Expr]:
    low, high, _ = as_a(tuple, closed_interval(infimum.where, infimum.variable))
    return solver.simplified(low, given), solver.simplified(high, given)


def _described(each: Inequality, reading: Reading) -> Sentence:
    curve, _ = compared_infima(each.holds)
    return say(
        "As a function of {u}, S = {body} is continuous{even}. {tables}",
        u=curve.variable,
        body=curve.body,
        even=" and even" if reading.mirrored else "",
        tables=joined([_table(table, curve.variable) for table in reading.tables]),
    )


def _table(table: Table, u: sp.Symbol) -> Sentence:
    rows = [
        say(
            _WORDS[trend] + " for {inside}",
            inside=all_of(compare(u, ">", low), sp.true if high == sp.oo else compare(u, "<", high)),
        )
        for trend, (low, high) in zip(table.trends, pairwise(table.places), strict=True)
    ]
    opening = "It has" if table.where is sp.true else "If {where}, it has"
    return say(opening + " {rows}.", where=table.where, rows=joined(rows, ", then "))
