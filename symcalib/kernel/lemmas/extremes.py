"""The infimum and supremum, on a closed interval, of a function that has a value on the whole line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import sympy as sp

from symcalib.kernel.lemma import Ledger, lemma, require
from symcalib.terms import (
    Formula,
    NeverRises,
    all_of,
    any_of,
    between,
    cases,
    compare,
    greatest,
    infimum,
    least,
    substitute,
    supremum,
)
from symcalib.terms.shape import continuous

Extremes = tuple[sp.Expr, sp.Expr]


@dataclass(frozen=True)
class Window:
    """The values of `h` as `r` runs from `low` up to `high`, both of which lie in [−within, within]."""

    h: sp.Expr
    r: sp.Symbol
    low: sp.Expr
    high: sp.Expr
    given: Formula
    within: sp.Expr = sp.oo

    def at(self, place: sp.Expr) -> sp.Expr:
        return substitute(self.h, {self.r: place})

    @property
    def ends(self) -> Extremes:
        return self.at(self.low), self.at(self.high)

    def trend(self, sign: int, low: sp.Expr, high: sp.Expr) -> Formula:
        """That h never falls on a stretch (sign 1), that it never rises (−1), or either (0)."""
        up, down = (NeverRises(self.r, between(low, self.r, high), side * self.h) for side in (-1, 1))
        return {1: up, -1: down, 0: any_of(up, down)}[sign]


def extremes(window: Window, ledger: Ledger) -> Extremes:
    return window.ends if window.h == window.r or not window.h.has(window.r) else ledger.result(window)


@lemma()
def shift(window: Window, ledger: Ledger) -> Extremes:
    """Adding a constant moves both extremes."""
    constant, rest = window.h.as_independent(window.r, as_Add=True)
    require(constant != 0, "a constant term")
    lower, upper = extremes(replace(window, h=rest), ledger)
    return lower + constant, upper + constant


@lemma()
def scale(window: Window, ledger: Ledger, factor: sp.Expr, rest: sp.Expr, sign: int) -> Extremes:
    """A constant factor keeps the order of the extremes (sign 1), swaps it (−1), or does either (0)."""
    require(not factor.has(window.r) and sp.expand_mul(factor * rest - window.h) == 0, "a constant factor")
    ledger.require_real(window.given, factor, rest)
    lower, upper = extremes(replace(window, h=rest), ledger)
    ends = (factor * lower, factor * upper)
    if sign:
        ledger.require(
            "the factor has one sign", compare(factor, ">=" if sign > 0 else "<=", 0), window.given
        )
        return ends if sign > 0 else ends[::-1]
    given = all_of(window.given, compare(lower, "<=", upper))
    return ledger.simpler(least(*ends), given), ledger.simpler(greatest(*ends), given)


@lemma()
def distance_from_zero(window: Window, ledger: Ledger, sign: int) -> Extremes:
    """For an even function that is monotone on each side, only the distance from 0 counts."""
    r, low, high, given = window.r, window.low, window.high, window.given
    ledger.require("the function is even", compare(window.h, "==", window.at(-r)), given)
    trend = window.trend(1 if sign > 0 else -1, sp.S.Zero, sp.oo)
    ledger.require("the function is monotone to the right of 0", trend, given)
    right = ledger.simpler(window.h, all_of(given, compare(r, ">=", 0)))
    near, far = (
        substitute(right, {r: ledger.simpler(distance, all_of(given, compare(low, "<=", high)))})
        for distance in (greatest(0, low, -high), greatest(-low, high))
    )
    return (near, far) if sign > 0 else (far, near)


@lemma()
def composition(window: Window, ledger: Ledger, outer: sp.Expr, inner: sp.Expr) -> Extremes:
    """A continuous inner function takes every value between its extremes."""
    about, given = "both functions are continuous on the line", window.given
    require(substitute(outer, {window.r: inner}) == window.h, "the two functions to compose to this one")
    ledger.require_real(given, inner, outer)
    oracle = ledger.oracle(about, given)
    ledger.require(about, all_of(*(continuous(f, window.r, oracle) for f in (inner, outer))), given)
    low, high = extremes(replace(window, h=inner), ledger)
    return extremes(Window(outer, window.r, low, high, given), ledger)


@lemma("lemma-table-extremes")
def variation(
    window: Window, ledger: Ledger, places: Sequence[sp.Expr], signs: Sequence[int], everywhere: bool
) -> Extremes:
    """A function that is monotone between some places has its extremes at them or at the ends."""
    given, reach = window.given, sp.oo if everywhere else window.within
    require(window.r not in sp.Tuple(*places).free_symbols, "fixed places")
    ledger.require_real(given, *places)
    in_order = all_of(*(compare(a, "<=", b) for a, b in pairwise(places)))
    ledger.require("the places are in order", in_order, given)
    for sign, stretch in zip(signs, pairwise([-reach, *places, reach]), strict=True):
        ledger.require("the function is monotone on each stretch", window.trend(sign, *stretch), given)
    lower, upper = (_extreme(window, ledger, places, [side * x for x in signs], side) for side in (1, -1))
    return lower, upper


def _extreme(
    window: Window, ledger: Ledger, places: Sequence[sp.Expr], signs: list[int], side: int
) -> sp.Expr:
    """The least value (side 1) or the greatest (−1). The signs are those of side·h."""
    at_low, at_high = window.ends
    if set(signs) in ({1}, {-1}):
        return at_low if signs[0] > 0 else at_high
    if 0 not in signs and signs == sorted(signs):
        turn = places[signs.index(1) - 1]
        beside = (at_low, compare(window.low, ">", turn)), (at_high, compare(window.high, "<", turn))
        return cases(*beside, (window.at(turn), sp.true))
    outright, others = [], [at_low, at_high]
    for place, (before, after) in zip(places, pairwise(signs), strict=True):
        if before <= 0 <= after:
            branch = (window.at(place), between(window.low, place, window.high))
            is_global = compare(window.h, ">=" if side > 0 else "<=", branch[0])
            if ledger.proves("the extremum is global", is_global, window.given):
                outright.append(branch)
            else:
                others.append(cases(branch, (at_low, sp.true)))
    return cases(*outright, ((least if side > 0 else greatest)(*others), sp.true))


@lemma("lemma-candidates")
def all_candidates(window: Window, ledger: Ledger) -> Extremes:
    """An extreme lies at an end, at a breakpoint or at a stationary point."""
    inside = between(window.low, window.r, window.high)
    lower, upper = (
        ledger.ask("this is the extreme", "closed form", extremum(window.r, inside, window.h), window.given)
        for extremum in (infimum, supremum)
    )
    given = all_of(window.given, compare(window.low, "<=", window.high))
    return ledger.simpler(lower, given), ledger.simpler(upper, given)
