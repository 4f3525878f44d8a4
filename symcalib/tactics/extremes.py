"""Tactics for the least and greatest value of a function on a closed interval, such as M̲ and M̄."""

from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Literal

import sympy as sp

from symcalib.kernel.lemma import Misapplied
from symcalib.kernel.lemmas.extremes import Window
from symcalib.kernel.replay import LEMMAS
from symcalib.model.sentence import Sentence, joined, say
from symcalib.solver.guessing.dead_cases import size
from symcalib.solver.guessing.turning_points import turning_places
from symcalib.solver.polynomial.candidates import closed_interval
from symcalib.tactics.rule import Attempt, Handlers, Move, Rule, rule
from symcalib.terms import absolute, between, compare, greatest, least, substitute, subterms


def _stated(window: Window, move: Move, because: str, **terms: sp.Basic | Sentence) -> Move:
    return move.saying(
        f"{because} For {{range}}, {{h}} has the least value {{lower}} and the greatest value {{upper}}.",
        range=between(window.low, window.r, window.high),
        h=window.h,
        lower=move.result[0],
        upper=move.result[1],
        **terms,
    )


def _trend(window: Window, attempt: Attempt, low: sp.Expr, high: sp.Expr, either: bool = False) -> int:
    for sign in (1, -1, 0) if either else (1, -1):
        if attempt.proves(window.trend(sign, low, high), window.given):
            return sign
    raise Misapplied


@rule
def shift(window: Window, attempt: Attempt) -> Move:
    constant, _ = window.h.as_independent(window.r, as_Add=True)
    return _stated(window, attempt(), "Adding {constant} moves both extremes.", constant=constant)


@rule
def scale(window: Window, attempt: Attempt) -> Move | None:
    parts = [term.as_independent(window.r, as_Add=False) for term in sp.Add.make_args(window.h)]
    factor, rest = sp.Add(*(factor for factor, _ in parts)), parts[0][1]
    if rest == window.h or any(other != rest for _, other in parts):
        return None
    # The usual weight ranges evenly about 0, and no time need go into looking for its sign.
    span = closed_interval(window.given, factor) if factor.is_Symbol else None
    if not (span and span[0] == -span[1] != -sp.oo):
        for sign, relation, effect in ((1, ">=", "keeps"), (-1, "<=", "swaps")):
            if attempt.proves(compare(factor, relation, 0), window.given):
                because = f"The factor {{factor}} {effect} the order of the extremes."
                return _stated(window, attempt(factor, rest, sign), because, factor=factor)

    def by_magnitude(extreme: sp.Expr, given: sp.Basic) -> sp.Expr:
        lower, upper = given.args[-1].args  # the lemma's last assumption is that these are in order
        middle, half = (lower + upper) / 2, (upper - lower) / 2
        if size(middle) + size(half) >= size(lower) + size(upper):
            return extreme
        side = -1 if extreme == least(factor * lower, factor * upper) else 1
        return factor * middle + side * half * absolute(
            -factor if factor.could_extract_minus_sign() else factor
        )

    because = "The factor {factor} may have either sign, so either extreme may win."
    return _stated(window, attempt(factor, rest, 0, own={"simpler": by_magnitude}), because, factor=factor)


@rule
def distance_from_zero(window: Window, attempt: Attempt) -> Move | None:
    low, high = window.low, window.high
    if not attempt.proves(compare(window.h, "==", window.at(-window.r)), window.given):
        return None
    middle, half = (low + high) / 2, (high - low) / 2
    near, far = greatest(0, low, -high), greatest(-low, high)
    distances = {near: greatest(0, absolute(middle) - half), far: absolute(middle) + half}
    if size(middle) + size(half) > size(low) + size(high):
        distances = {near: near, far: far}
    own: Handlers = {
        "simpler": lambda x, given: distances[x] if x in distances else attempt.solver.simplified(x, given)
    }
    move = attempt(_trend(window, attempt, sp.S.Zero, sp.oo), own=own)
    return _stated(
        window, move, "The function is even and monotone on each side, so only the distance from 0 counts."
    )


@rule
def composition(window: Window, attempt: Attempt) -> Move | None:
    r, hole = window.r, sp.Dummy()
    for inner in reversed(subterms(window.h)):
        if not isinstance(inner, sp.Expr) or inner in (window.h, r) or not inner.has(r):
            continue
        if not (outer := substitute(window.h, {inner: hole})).has(r):
            with suppress(Misapplied):
                move = attempt(substitute(outer, {hole: r}), inner, own=attempt.wary)
                because = "The inner function {inner} takes every value between its extremes."
                return _stated(window, move, because, inner=inner)
    return None


def variation(turns: Literal["none", "with a formula", "named"], everywhere: bool = True) -> Rule:
    """The dearer the turns are to find, the later the rule is tried."""

    def tactic(window: Window, attempt: Attempt) -> Move:
        places: list[sp.Expr] = []
        if turns == "named":
            places = attempt.solver.turns(window.h, window.r, window.given)
        elif turns != "none":
            places = turning_places(window.h, window.r, partial(attempt.proves, given=window.given))
        reach = sp.oo if everywhere else window.within
        stretches = pairwise([-reach, *places, reach])
        signs = [_trend(window, attempt, *stretch, either=turns != "none") for stretch in stretches]
        move = attempt(places, signs, everywhere, own=attempt.wary)
        scope = "The function" if everywhere else "As |s| ≤ 1, only {scores} occurs, and there the function"
        scores = between(-reach, window.r, reach)
        return _stated(window, move, scope + " {table}.", scores=scores, table=_table(places, signs))

    return Rule(LEMMAS["variation"], tactic)


def _table(places: list[sp.Expr], signs: list[int]) -> Sentence:
    trends = {1: "never decreases", -1: "never increases", 0: "is monotone"}
    earlier = [
        say(trends[before] + " up to {place}", place=place)
        for place, (before, after) in zip(places, pairwise(signs), strict=True)
        if before * after <= 0
    ]
    return joined([*earlier, say(trends[signs[-1]])], ", then ")


@rule
def all_candidates(window: Window, attempt: Attempt) -> Move:
    # A candidate outside the interval counts as infinite; a value that h takes does as well.
    absent = dict.fromkeys((sp.oo, -sp.oo), window.ends[0])
    move = attempt(own={"simpler": lambda extreme, _: substitute(extreme, absent)})
    return _stated(window, move, "An extreme lies at an end, at a breakpoint or at a stationary point.")
