"""Rules for the least and greatest value of a continuous function on a closed interval.

M̲ and M̄ of h(s; weights) are these values on [s − γ, s + γ]. Each rule gives values that the function takes
there, and counts only once its side conditions are proved.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import sympy as sp

from symcalib.model.derivation import Obligation, Step
from symcalib.model.problem import Weight
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import s
from symcalib.solver.guessing.dead_cases import size
from symcalib.solver.guessing.turning_points import seems_false, turning_places
from symcalib.solver.polynomial.candidates import closed_interval
from symcalib.solver.shape import continuous
from symcalib.solver.solver import Solver
from symcalib.tactics.rule import owed
from symcalib.terms import (
    Formula,
    NeverRises,
    absolute,
    all_of,
    any_of,
    between,
    cases,
    compare,
    greatest,
    infimum,
    least,
    substitute,
    subterms,
    supremum,
)
from symcalib.terms.branches import defined
from symcalib.terms.errors import Undecided


@dataclass(frozen=True)
class BallBounds:
    lower: sp.Expr
    upper: sp.Expr
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Question:
    """The extremes of `h` as `r` runs from `low` to `high`."""

    h: sp.Expr
    r: sp.Symbol
    low: sp.Expr
    high: sp.Expr
    given: Formula
    solver: Solver

    def at(self, place: sp.Expr) -> sp.Expr:
        return substitute(self.h, {self.r: place})

    @property
    def ends(self) -> list[sp.Expr]:
        return [self.at(self.low), self.at(self.high)]

    def proves(self, claim: Formula) -> bool:
        return not seems_false(claim, self.given) and self.solver.proves(claim, self.given)

    def owes(self, about: str, claim: Formula) -> Obligation:
        return Obligation(say(about), claim, self.given)

    def trend(self, low: sp.Expr, high: sp.Expr, either: bool = False) -> tuple[int, Formula] | None:
        """1 if h never falls on a stretch, −1 if it never rises, or 0 for `either`; and the proved claim."""
        up, down = (NeverRises(self.r, between(low, self.r, high), sign * self.h) for sign in (-1, 1))
        claims = [(1, up), (-1, down)] + [(0, any_of(up, down))] * either
        return next(((sign, claim) for sign, claim in claims if self.proves(claim)), None)


@dataclass(frozen=True)
class Finding:
    lower: sp.Expr
    upper: sp.Expr
    because: Sentence
    provided: Sequence[Obligation] = ()
    earlier: tuple[Step, ...] = ()


def ball_bounds_of(
    h: sp.Expr, weights: tuple[Weight, ...], radius: sp.Expr, given: Formula, solver: Solver, r: sp.Symbol
) -> BallBounds:
    """M̲ and M̄ in s. The name `r` must be free for the score of a perturbed input."""
    given = all_of(given, *(weight.formula for weight in weights))
    question = Question(substitute(h, {s: r}), r, s - radius, s + radius, given, solver)
    try:
        return extremes(question)
    except Undecided:
        if (found := monotone_within(question, 1 + radius)) is None:
            raise
        return _stated(question, "monotone", found)


def extremes(question: Question) -> BallBounds:
    """Use the first rule that applies. The last one always does, or raises `Undecided`."""
    if question.h == question.r or not question.h.has(question.r):
        return BallBounds(question.at(question.low), question.at(question.high))
    return next(_stated(question, rule.__name__, found) for rule in RULES if (found := rule(question)))


def _stated(question: Question, name: str, found: Finding) -> BallBounds:
    result = say(
        "{because} For {range}, {h} has the least value {lower} and the greatest value {upper}.",
        because=found.because,
        range=between(question.low, question.r, question.high),
        h=question.h,
        lower=found.lower,
        upper=found.upper,
    )
    uses = ("lemma-candidates",) * (name in ("interior_extrema", "all_candidates"))
    step = Step(name.replace("_", "-"), uses, result, tuple(found.provided))
    return BallBounds(found.lower, found.upper, (*found.earlier, step))


def shift(question: Question) -> Finding | None:
    constant, rest = question.h.as_independent(question.r, as_Add=True)
    if constant == 0:
        return None
    inner = extremes(replace(question, h=rest))
    because = say("Adding {constant} moves both extremes.", constant=constant)
    return Finding(inner.lower + constant, inner.upper + constant, because, earlier=inner.steps)


def scale(question: Question) -> Finding | None:
    parts = [term.as_independent(question.r, as_Add=False) for term in sp.Add.make_args(question.h)]
    factor, rest = sp.Add(*(factor for factor, _ in parts)), parts[0][1]
    if rest == question.h or any(other != rest for _, other in parts):
        return None
    inner = extremes(replace(question, h=rest))
    ends = [factor * inner.lower, factor * inner.upper]
    # The usual weight ranges evenly about 0, and no time need go into looking for its sign.
    span = closed_interval(question.given, factor) if factor.is_Symbol else None
    signs = (
        () if span and span[0] == -span[1] != -sp.oo else ((">=", ends, "keeps"), ("<=", ends[::-1], "swaps"))
    )
    for relation, (lower, upper), effect in signs:
        if question.proves(sign := compare(factor, relation, 0)):
            because = say(f"The factor {{factor}} {effect} the order of the extremes.", factor=factor)
            provided = [question.owes("the factor has one sign", sign)]
            return Finding(lower, upper, because, provided, inner.steps)
    middle, half = _middle_and_half(inner.lower, inner.upper)
    lower, upper = least(*ends), greatest(*ends)
    if size(middle) + size(half) < size(inner.lower) + size(inner.upper):
        magnitude = absolute(-factor if factor.could_extract_minus_sign() else factor)
        lower, upper = (factor * middle + side * half * magnitude for side in (-1, 1))
    because = say("The factor {factor} may have either sign, so either extreme may win.", factor=factor)
    return Finding(lower, upper, because, earlier=inner.steps)


def monotone(question: Question) -> Finding | None:
    if (trend := question.trend(-sp.oo, sp.oo)) is None:
        return None
    sign, claim = trend
    words = "never decreases" if sign > 0 else "never increases"
    lower, upper = question.ends[::sign]
    because = say(f"The function {words}, so its extremes are at the ends.")
    return Finding(lower, upper, because, [question.owes(f"the function {words}", claim)])


def monotone_within(question: Question, reach: sp.Expr) -> Finding | None:
    """As |s| ≤ 1, a turn that has no formula may lie beyond every perturbed input."""
    if (trend := question.trend(-reach, reach)) is None:
        return None
    lower, upper = question.ends[:: trend[0]]
    because = say(
        "As |s| ≤ 1, only {scores} occurs, and there the function is monotone.",
        scores=between(-reach, question.r, reach),
    )
    return Finding(lower, upper, because, [question.owes("the function is monotone", trend[1])])


def distance_from_zero(question: Question) -> Finding | None:
    even = compare(question.h, "==", question.at(-question.r))
    if not question.proves(even) or (trend := question.trend(sp.S.Zero, sp.oo)) is None:
        return None
    right = question.solver.simplified(question.h, all_of(question.given, compare(question.r, ">=", 0)))
    middle, half = _middle_and_half(question.low, question.high)
    distances = (greatest(0, absolute(middle) - half), absolute(middle) + half)
    if size(middle) + size(half) > size(question.low) + size(question.high):
        distances = (greatest(0, question.low, -question.high), greatest(-question.low, question.high))
    lower, upper = (substitute(right.term, {question.r: distance}) for distance in distances[:: trend[0]])
    because = say("The function is even and monotone on each side, so only the distance from 0 counts.")
    provided = [
        question.owes("the function is even", even),
        question.owes("the function is monotone to the right of 0", trend[1]),
        *owed(say("the cases left out never arise"), right),
    ]
    return Finding(lower, upper, because, provided)


def composition(question: Question) -> Finding | None:
    r, hole = question.r, sp.Dummy()
    for inner in reversed(subterms(question.h)):
        if not isinstance(inner, sp.Expr) or inner in (question.h, r) or not inner.has(r):
            continue
        if (outer := substitute(question.h, {inner: hole})).has(r):
            continue
        outer = substitute(outer, {hole: r})
        parts = (inner, outer)
        if not question.proves(total := all_of(*map(defined, parts))):
            continue
        if not question.proves(unbroken := all_of(*(continuous(f, r, question.proves) for f in parts))):
            continue
        try:
            first = extremes(replace(question, h=inner))
            second = extremes(replace(question, h=outer, low=first.lower, high=first.upper))
        except Undecided:
            return None
        because = say("The inner function {inner} takes every value between its extremes.", inner=inner)
        provided = [question.owes("both functions are continuous on the line", all_of(total, unbroken))]
        return Finding(second.lower, second.upper, because, provided, first.steps + second.steps)
    return None


def interior_extrema(question: Question) -> Finding | None:
    places = turning_places(question.h, question.r, question.proves)
    in_order = all_of(*(compare(first, "<=", second) for first, second in pairwise(places)))
    if not question.proves(in_order):
        return None
    signs, claims = [], [in_order]
    for low, high in pairwise([-sp.oo, *places, sp.oo]):
        if (trend := question.trend(low, high, either=True)) is None:
            return None
        signs.append(trend[0])
        claims.append(trend[1])
    provided = [question.owes("the function is monotone on each piece", claim) for claim in claims]
    turns = list(zip(places, pairwise(signs), strict=True))
    valleys = [place for place, (before, after) in turns if before <= 0 <= after]
    peaks = [place for place, (before, after) in turns if before >= 0 >= after]
    bounds = []
    for pick, relation, own in ((least, ">=", valleys), (greatest, "<=", peaks)):
        outright, others = [], question.ends
        for place in own:
            branch = (question.at(place), between(question.low, place, question.high))
            if question.proves(unbeaten := compare(question.h, relation, branch[0])):
                provided.append(question.owes("the extremum is global", unbeaten))
                outright.append(branch)
            else:
                others.append(cases(branch, (others[0], sp.true)))
        bounds.append(cases(*outright, (pick(*others), sp.true)))
    turning = [say("{place}", place=place) for place in places if place in valleys + peaks]
    template = "The function turns only at {places}, so an extreme is at such a place or at an end."
    because = say(template if turning else "The function never turns.", places=joined(turning, ", "))
    return Finding(bounds[0], bounds[1], because, provided)


def all_candidates(question: Question) -> Finding:
    window = between(question.low, question.r, question.high)
    lower, upper = (
        question.solver.closed_form(extremum(question.r, window, question.h), question.given)
        for extremum in (infimum, supremum)
    )
    because = say("An extreme lies at an end, at a breakpoint or at a stationary point.")
    # A candidate outside the interval counts as infinite; a value that h takes does as well.
    absent = dict.fromkeys((sp.oo, -sp.oo), question.ends[0])
    provided = owed(say("the cases left out never arise"), lower, upper)
    return Finding(substitute(lower.term, absent), substitute(upper.term, absent), because, provided)


RULES: tuple[Callable[[Question], Finding | None], ...] = (
    shift,
    scale,
    monotone,
    distance_from_zero,
    composition,
    interior_extrema,
    all_candidates,
)


def _middle_and_half(low: sp.Expr, high: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    return (low + high) / 2, (high - low) / 2
