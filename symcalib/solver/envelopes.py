"""The convex envelope of a function on (0, 1] that is never negative, never falls, and counts as 0 at 0."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

import sympy as sp

from symcalib.solver.fitting import fitted
from symcalib.solver.solver import Solver
from symcalib.solver.tidying import neat, tidied
from symcalib.solver.transcendental.cases import Case, is_regular
from symcalib.solver.transcendental.closed_forms import Piecer, at_crossing
from symcalib.solver.transcendental.kernels import derivative, is_transcendental
from symcalib.solver.transcendental.limits import value_at
from symcalib.solver.transcendental.pieces import Piece, pieces, ranges, resolved
from symcalib.solver.transcendental.places import Crossing, minus
from symcalib.solver.transcendental.roots import signs
from symcalib.terms import (
    Formula,
    all_of,
    cases,
    compare,
    greatest,
    negation,
    sorted_symbols,
    substitute,
    supremum,
    unused,
)
from symcalib.terms.branches import defined
from symcalib.terms.errors import Undecided, Unknown

Corner = tuple[sp.Expr, sp.Expr]


def convex_envelope(f: sp.Expr, x: sp.Symbol, given: Formula, solver: Solver) -> sp.Expr:
    """The greatest convex and lower semicontinuous function below f."""
    if not is_transcendental(supremum(x, sp.true, f)) and not is_transcendental(given):
        with suppress(Undecided):
            return _biconjugate(f, x, given, solver)
    compute, symbols = partial(_wrapped, f=f, x=x), [y for y in sorted_symbols(f) if y != x]
    return Piecer(solver.preferred).pieced(compute, partial(_agree, x=x), given, symbols)


def _biconjugate(f: sp.Expr, x: sp.Symbol, given: Formula, solver: Solver) -> sp.Expr:
    """The supremum of the lines that stay below f."""
    slope, y = unused("slope", f, given, x), unused("y", f, given, x)
    within = all_of(compare(x, ">", 0), compare(x, "<=", 1))
    drop = greatest(0, supremum(y, substitute(within, {x: y}), slope * y - substitute(f, {x: y})))
    lines = supremum(slope, compare(slope, ">=", 0), slope * x - drop)
    return fitted(lines, all_of(given, within), solver, [x])


def _wrapped(case: Case, f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """From the origin along the flattest chords, until the rest of the graph is convex."""
    rest = [_explicit(case, piece) for piece in pieces(case, f, x, sp.S.Zero, sp.S.One)]
    if rest[0].form is sp.oo:
        return f
    corner: Corner = (sp.S.Zero, sp.S.Zero)
    branches: list[tuple[sp.Expr, sp.Expr]] = []
    while rest and not _is_convex(case, rest, x, corner):
        slope, end = _flattest(case, rest, x, corner)
        intercept = tidied(corner[1] - slope * corner[0], case.sign)
        branches.append((intercept + slope * x, end[0]))
        rest = [piece for piece in rest if case.sign(piece.high - end[0]) > 0]
        rest[:1], corner = [replace(piece, low=end[0]) for piece in rest[:1]], end
    if not branches and not case.sign(_height(case, rest[-1], x, -1) - _at_one(case, f, x)):
        return f
    *earlier, (last, _) = branches + [(piece.form, piece.high) for piece in rest]
    ending = [(last, sp.true)]
    if not is_regular(case, last, {x: sp.S.One}):
        ending = [(last, compare(x, "<", 1)), (_height(case, rest[-1], x, -1), sp.true)]
    return cases(*((form, compare(x, "<=", neat(end))) for form, end in earlier), *ending)


def _agree(case: Case, first: sp.Expr, second: sp.Expr, x: sp.Symbol) -> bool:
    """Both are continuous, so the open pieces tell."""
    undefined = all_of(compare(x, ">", 0), compare(x, "<=", 1), negation(defined(first)))
    return not ranges(case, undefined, x) and not any(
        segment.sign
        for piece in pieces(case, first - second, x, sp.S.Zero, sp.S.One)
        for segment in signs(case, piece.form, x, piece.low, piece.high)
    )


def _explicit(case: Case, piece: Piece) -> Piece:
    low, high = (
        at_crossing(case, end.variable, end) if isinstance(end, Crossing) else end
        for end in (piece.low, piece.high)
    )
    return Piece(low, high, piece.form)


def _at_one(case: Case, f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    return tidied(resolved(case, substitute(f, {x: sp.S.One})), case.sign)


def _height(case: Case, piece: Piece, x: sp.Symbol, side: int, order: int = 0) -> sp.Expr:
    """The limit of the function or of its slope (order 1), at the left end (side 1) or the right."""
    form = derivative(piece.form, x) if order else piece.form
    return tidied(value_at(case, form, x, piece.low if side > 0 else piece.high, side), case.sign)


def _is_convex(case: Case, graph: list[Piece], x: sp.Symbol, start: Corner) -> bool:
    if case.sign(_height(case, graph[0], x, 1) - start[1]):
        return False
    for piece in graph:
        bend = derivative(derivative(piece.form, x), x)
        if any(segment.sign < 0 for segment in signs(case, bend, x, piece.low, piece.high)):
            return False
    return all(
        case.sign(_height(case, right, x, 1) - _height(case, left, x, -1)) == 0
        and case.sign(minus(_height(case, right, x, 1, 1), _height(case, left, x, -1, 1))) >= 0
        for left, right in pairwise(graph)
    )


def _flattest(case: Case, graph: list[Piece], x: sp.Symbol, start: Corner) -> tuple[sp.Expr, Corner]:
    """The least slope of a chord from the start, and the furthest point at which it meets the graph."""
    best, end = sp.oo, start
    for place, height in (corner for piece in graph for corner in _touching(case, piece, x, start)):
        slope = tidied((height - start[1]) / (place - start[0]), case.sign)
        if case.sign(minus(slope, best)) <= 0:
            best, end = slope, (place, height)
    on_graph = case.sign(_height(case, graph[0], x, 1) - start[1]) == 0
    if on_graph and case.sign(minus(_height(case, graph[0], x, 1, 1), best)) < 0:
        raise Unknown("the envelope leaves a curve at a point that has no closed form")
    return best, end


def _touching(case: Case, piece: Piece, x: sp.Symbol, start: Corner) -> Iterator[Corner]:
    """Where a chord from the start is tangent to the piece, and the piece's right end."""
    turn = derivative(piece.form, x) * (x - start[0]) - (piece.form - start[1])
    for before, after in pairwise(signs(case, turn, x, piece.low, piece.high)):
        if before.sign < after.sign:
            part = _explicit(case, Piece(piece.low, before.high, piece.form))
            yield tidied(part.high, case.sign), _height(case, part, x, -1)
    yield piece.high, _height(case, piece, x, -1)
