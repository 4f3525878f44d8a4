"""A long piecewise term as cases from left to right, among which the covering can bisect."""

from contextlib import suppress

import sympy as sp
from flint import fmpq

from symcalib.solver.polylines.functions import START, Line, Parts, Polyline, joined, tidied
from symcalib.solver.polylines.ridges import NoPolyline, Ridge, Strip
from symcalib.terms import cases, compare, free_in, substitute, subterms
from symcalib.terms.branches import PIECEWISE


def knots_in(term: sp.Basic) -> int:
    return sum(len(x.args) - 1 or 1 for x in subterms(term) if type(x) in PIECEWISE)


def as_ladder(term: sp.Expr) -> sp.Expr | None:
    """Of a polyline, or of cases whose conditions all compare one term with rational numbers."""
    if len(symbols := free_in(term)) == 1:
        with suppress(NoPolyline):
            (x,) = symbols
            return written(tidied(Ridge(Strip(x)).function(term), START), x)
    if not isinstance(term, sp.Piecewise):
        return None
    conditions = sp.Tuple(*(pair.cond for pair in term.args))
    sides = {side for x in subterms(conditions) if x.is_Relational for side in x.args if not side.is_Rational}
    if len(sides) == 1:
        with suppress(NoPolyline):
            (side,), x = sides, sp.Dummy()
            branches = zip((pair.expr for pair in term.args), substitute(conditions, {side: x}), strict=True)
            return _ladder(joined(Ridge(Strip(x)).first_match(list(branches))), side)
    return None


def written(f: Polyline, x: sp.Symbol | None, infinity: sp.Expr = sp.oo) -> sp.Expr:
    """A constant needs no symbol."""

    def term(line: Line | None) -> sp.Expr:
        if line is None:
            return infinity
        return _rational(line[0]) * x + _rational(line[1]) if line[0] else _rational(line[1])

    return _ladder([(cut, term(line)) for cut, line in f], x)


def _ladder(parts: Parts[sp.Expr], x: sp.Expr) -> sp.Expr:
    *earlier, (_, last) = parts
    rungs = [(value, compare(x, "<=" if cut[2] else "<", _rational(cut[1]))) for cut, value in earlier]
    return cases(*rungs, (last, sp.true))


def _rational(number: fmpq) -> sp.Rational:
    return sp.Rational(int(number.p), int(number.q))
