"""Resolving Min, Max, Abs and Piecewise: at one point, or along an interval of one variable."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import sympy as sp

from symcalib.solver.transcendental.cases import Case
from symcalib.solver.transcendental.places import Crossing, Place, minus, order, sign_at
from symcalib.solver.transcendental.roots import signs
from symcalib.terms import OPERATORS, Binder, Formula, conjuncts, rebuild, substitute, truth
from symcalib.terms.branches import PIECEWISE, defined
from symcalib.terms.errors import Unknown


@dataclass(frozen=True)
class Piece:
    """An open interval, and what the term or formula is on it."""

    low: Place
    high: Place
    form: sp.Basic


@dataclass(frozen=True)
class Range:
    low: Place
    high: Place
    with_low: bool
    with_high: bool


LINE = Range(-sp.oo, sp.oo, False, False)


def resolved(case: Case, term: sp.Basic, variable: sp.Symbol | None = None) -> sp.Basic:
    """The term with every choice made that does not depend on the variable, as far as the first that does."""
    while (choice := _next_choice(term)) is not None:
        difference = _difference(choice)
        if variable in difference.free_symbols:
            break
        term = _chosen(term, choice, case.sign(difference))
    return term


def pieces(case: Case, term: sp.Basic, variable: sp.Symbol, low: Place, high: Place) -> Iterator[Piece]:
    term = resolved(case, term, variable)
    choice = _next_choice(term)
    if choice is None:
        yield Piece(low, high, term)
        return
    for segment in signs(case, _difference(choice), variable, low, high):
        yield from pieces(case, _chosen(term, choice, segment.sign), variable, segment.low, segment.high)


def ranges(case: Case, where: Formula, variable: sp.Symbol) -> list[Range]:
    """The maximal intervals on which a formula without binders is true."""
    memory, key = case.memory_of(where, variable)
    if key not in memory:
        memory[key] = _ranges(case, where, variable)
    return list(memory[key])


def _ranges(case: Case, where: Formula, variable: sp.Symbol) -> list[Range]:
    found: list[Range] = []
    for piece in pieces(case, where, variable, -sp.oo, sp.oo):
        at_low = piece.low != -sp.oo and bool(at_point(case, where, variable, piece.low))
        continues = bool(found) and found[-1].high == piece.low
        if at_low or piece.form:
            start = found.pop() if at_low and continues else Range(piece.low, piece.low, at_low, at_low)
            found.append(
                Range(start.low, piece.high if piece.form else piece.low, start.with_low, not piece.form)
            )
    return found


def at_point(case: Case, term: sp.Basic, variable: sp.Symbol, place: Place) -> sp.Basic:
    """The smooth form that holds at the place itself, still in the variable."""
    while (choice := _next_choice(term)) is not None:
        term = _chosen(term, choice, _sign_at(case, _difference(choice), variable, place))
    return term


def _sign_at(case: Case, function: sp.Expr, variable: sp.Symbol, place: Place) -> int:
    """At a place without a formula, by where it lies among the function's own zeros."""
    try:
        return sign_at(case, function, variable, place, 0)
    except Unknown:
        if not isinstance(place, Crossing) or any(x.has(variable) for x in conjuncts(defined(function))):
            raise
    for segment in signs(case, function, variable, place.low, place.high):
        if (side := -1 if segment.high == place.high else order(case, place, segment.high)) <= 0:
            return segment.sign if side else 0
    raise AssertionError("the last segment holds the place")


@cache
def _next_choice(term: sp.Basic) -> sp.Basic | None:
    """An innermost choice, and never one in a branch that may not be taken, where it might be undefined."""
    if isinstance(term, Binder):
        raise Unknown("one infimum lies inside another")
    if isinstance(term, sp.CRootOf):
        return None
    inner = [term.args[0].cond] if isinstance(term, sp.Piecewise) else term.args
    found = next((choice for choice in map(_next_choice, inner) if choice is not None), None)
    if found is None and (term.is_Relational or isinstance(term, PIECEWISE)):
        return term
    return found


def _difference(choice: sp.Basic) -> sp.Expr:
    if isinstance(choice, sp.Abs):
        return choice.args[0]
    return minus(*choice.args[:2])


@cache
def _chosen(term: sp.Basic, choice: sp.Basic, sign: int) -> sp.Basic:
    if choice.is_Relational:
        outcome = truth(OPERATORS[choice.rel_op](sign, 0))
    elif isinstance(choice, sp.Abs):
        outcome = sign * choice.args[0]
    else:
        keeps_first = sign <= 0 if isinstance(choice, sp.Min) else sign >= 0
        outcome = rebuild(choice, [choice.args[0 if keeps_first else 1], *choice.args[2:]])
    return substitute(term, {choice: outcome})
