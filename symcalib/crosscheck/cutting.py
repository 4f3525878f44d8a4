"""Cuts a polytope of triples until a written loss or target is a single form on each part."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.charges import Charge
from symcalib.crosscheck.evaluation import FUNCTIONS, SATISFYING_SIGNS, connect, evaluate, possible_signs
from symcalib.crosscheck.forms import Form, Larger, Polynomial, coordinate, level, plane_of
from symcalib.crosscheck.intervals import ANYTHING, BOTTOM, TOP, ZERO, End, Interval, hull
from symcalib.crosscheck.links import Triple
from symcalib.crosscheck.pieces import EXP, LOG, Piece, power
from symcalib.crosscheck.piecewise import Compiler, Function
from symcalib.crosscheck.polytopes import Polytope, opposite
from symcalib.crosscheck.signs import sign_of
from symcalib.crosscheck.suprema import Suprema
from symcalib.model.setting import ANY

Forms = list[tuple[Polytope, Form]]
Truths = list[tuple[Polytope, bool | None]]
Merge = Callable[[Form, Form, Polytope], Forms]


class _Run(NamedTuple):
    """A piece that applies from the end of the previous run."""

    end: End
    has_end: bool
    piece: Piece


class Cutter:
    def __init__(self, charge: Charge) -> None:
        self._charge = charge
        self._margins = Triple(*(coordinate(k, charge.label) for k in (0, 1, 2)[:: charge.label]))
        self._runs: dict[sp.Basic, list[_Run]] = {}

    def forms(self, where: Polytope) -> Forms:
        return self._forms(self._charge.term, where)

    def _forms(self, term: sp.Expr, where: Polytope) -> Forms:
        read = [x for x in (*ANY, *self._charge.inside) if x in _symbols(term)]
        if not read:
            return [(where, level(evaluate(term, self._charge.values)))]
        if len(read) == 1 and read[0] in ANY:
            if term not in self._runs:
                self._runs[term] = _runs(Compiler(read[0], self._charge.values).function(term, BOTTOM, TOP))
            return _applied(self._runs[term], self._margins[ANY.index(read[0])], where)
        if term.is_Symbol:
            return self._supremum(term, self._charge.windows[term], where)
        kind = type(term)
        if kind is sp.Piecewise:
            return self._first_match(term.args, where)
        found = self._forms(term.args[0], where) if term.args else []
        if kind in FUNCTIONS:
            return [(part, _through(form, FUNCTIONS[kind], part)) for part, form in found]
        if kind is sp.Abs:
            return [x for part, form in found for x in _larger(form, -form, part)]
        if kind not in _MERGES:
            return [(where, level(ANYTHING))]
        for argument in term.args[1:]:
            found = [
                merged
                for outer, first in found
                for part, second in self._forms(argument, outer)
                for merged in _MERGES[kind](first, second, part)
            ]
        return found

    def _supremum(self, symbol: sp.Symbol, window: Suprema, where: Polytope) -> Forms:
        left, _, right = self._margins
        if window.trend:
            if symbol not in self._runs:
                self._runs[symbol] = _runs(window.parts)
            return _applied(self._runs[symbol], right if window.trend > 0 else left, where)
        runs = [_Run(part.high, part.is_point, part.label) for part in window.parts]
        found: Forms = []
        for outer, first in _visits(runs, left, where):
            for part, last in _visits(runs, right, outer):
                one, *others = (
                    _through((left, right)[end], piece, part) for piece, end in window.candidates(first, last)
                )
                best = [(part, one)]
                for other in others:
                    best = [x for smaller, form in best for x in _larger(form, other, smaller)]
                found += best
        return found

    def _first_match(self, branches: Sequence[sp.Basic], where: Polytope) -> Forms:
        if not branches:
            return [(where, level(ANYTHING))]
        value, condition = branches[0].args
        found: Forms = []
        for part, applies in self._truths(condition, where):
            forms = [] if applies is False else self._forms(value, part)
            forms += [] if applies else self._first_match(branches[1:], part)
            if applies is None:
                forms = [(part, level(hull(form.over(smaller) for smaller, form in forms), is_rough=True))]
            found += forms
        return found

    def _truths(self, formula: sp.Basic, where: Polytope) -> Truths:
        if isinstance(formula, sp.And | sp.Or):
            decisive = isinstance(formula, sp.Or)
            found: Truths = [(where, not decisive)]
            for argument in formula.args:
                found = [
                    (part, connect(formula, (so_far, answer)))
                    for outer, so_far in found
                    for part, answer in (
                        [(outer, so_far)] if so_far is decisive else self._truths(argument, outer)
                    )
                ]
            return found
        if not formula.is_Relational:
            return [(where, True if formula is sp.true else False if formula is sp.false else None)]
        return [
            decided
            for outer, left in self._forms(formula.lhs, where)
            for part, right in self._forms(formula.rhs, outer)
            for decided in _has_sign(left - right, SATISFYING_SIGNS[formula.rel_op], part)
        ]


@lru_cache(maxsize=1024)
def _symbols(term: sp.Basic) -> frozenset[sp.Symbol]:
    return frozenset(term.free_symbols)


def _runs(function: Function) -> list[_Run]:
    """A point joins a neighbour that tends to its value, which saves a cut."""
    runs: list[_Run] = []
    for index, (low, high, piece) in enumerate(function):
        value = piece.limit(low).rational if low == high else None
        if value is not None and runs[-1].piece.limit(low).rational == value:
            runs[-1] = runs[-1]._replace(has_end=True)
        elif value is None or function[index + 1].label.limit(low).rational != value:
            runs.append(_Run(high, low == high, piece))
    return runs


def _applied(runs: list[_Run], margin: Polynomial, where: Polytope) -> Forms:
    return [(part, _through(margin, runs[index].piece, part)) for part, index in _visits(runs, margin, where)]


def _visits(runs: list[_Run], margin: Polynomial, where: Polytope) -> Iterator[tuple[Polytope, int]]:
    """The parts on which the margin stays in one run, with its index."""
    assert margin.plane is not None
    rest: Polytope | None = where
    reach = margin.over(where)
    for index, (end, has_end, _) in enumerate(runs):
        if rest is None or end < reach.low:
            continue
        if not isinstance(end, fmpq) or end > reach.high:
            yield rest, index
            return
        beyond = (-end, *margin.plane[1:])
        part, rest = rest.split(opposite(beyond)) if has_end else rest.split(beyond)[::-1]
        if part:
            yield part, index


def _has_sign(form: Form, signs: set[int], where: Polytope) -> Truths:
    if (plane := plane_of(form)) is not None and (1 in signs) != (-1 in signs):
        side = 1 if (0 in signs) == (1 in signs) else -1  # the one that goes with 0
        parts = where.split(plane if side > 0 else opposite(plane))
        return [(part, sign in signs) for part, sign in zip(parts, (side, -side), strict=True) if part]
    answers = {sign in signs for sign in possible_signs(form.over(where))}
    if len(answers) == 1:
        return [(where, answers.pop())]
    return [(part, None if sign is None else sign in signs) for part, sign in _signs(form, where)]


def _larger(first: Form, second: Form, where: Polytope) -> Forms:
    return [
        (part, Larger(first, second) if sign is None else first if sign >= 0 else second)
        for part, sign in _signs(first - second, where, weak=True)
    ]


def _signs(form: Form, where: Polytope, weak: bool = False) -> list[tuple[Polytope, int | None]]:
    """The parts between the planes on which the form is 0. A `weak` sign of ±1 allows zeros too."""
    if (sign := sign_of(form.over(where), weak)) is not None:
        return [(where, sign)]
    if (plane := plane_of(form)) is not None:
        rest, negative = where.split(plane)
        zero, positive = rest.split(opposite(plane)) if rest and not weak else (None, rest)
        return [(part, sign) for part, sign in ((negative, -1), (zero, 0), (positive, 1)) if part]
    if not isinstance(form, Polynomial) or (factors := form.factors()) is None:
        return [(where, None)]
    return [
        (part, 0 if other == 0 else one and other and one * other)
        for outer, one in _signs(factors[0], where, weak)
        for part, other in ([(outer, one)] if one == 0 else _signs(factors[1], outer, weak))
    ]


def _power(base: Form, exponent: Form, where: Polytope) -> Forms:
    value = exponent.over(where)
    if value.narrow and not exponent.is_rough:
        return [(where, _through(base, power(value), where))]
    return [(where, (exponent * _through(base, LOG, where)).through(EXP))]


def _through(form: Form, piece: Piece, where: Polytope) -> Form:
    """The composition. At a pole on a face it has no limit, and is only enclosed."""
    whole = form.through(piece)
    if isinstance(whole, Polynomial):
        return whole
    reach = form.over(where)
    places = (x for x in (reach.low, ZERO, reach.high) if isinstance(x, fmpq) and reach.meets(Interval(x)))
    return whole if all(piece.limit(x).bounded for x in places) else level(whole.over(where), is_rough=True)


def _merge(operation: Callable[[Form, Form], Form]) -> Merge:
    return lambda first, second, where: [(where, operation(first, second))]


_MERGES: dict[type, Merge] = {
    sp.Add: _merge(operator.add),
    sp.Mul: _merge(operator.mul),
    sp.Pow: _power,
    sp.Max: _larger,
    sp.Min: lambda first, second, where: [(part, -x) for part, x in _larger(-first, -second, where)],
}
