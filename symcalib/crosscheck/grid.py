"""Points at which a formula is surely true, found by trial. Finding none proves nothing."""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice
from random import Random

import sympy as sp
from flint import ctx, fmpq
from sympy.logic.boolalg import Boolean

from symcalib.crosscheck.evaluation import as_term, evaluate, holds
from symcalib.crosscheck.intervals import PRECISION, Interval
from symcalib.crosscheck.parameters import Sampler

_POSITIVE = [fmpq(1), fmpq(2), fmpq(1, 2), fmpq(4), fmpq(1, 4), fmpq(16)]
_GRID = [fmpq(0), *(sign * x for x in _POSITIVE for sign in (1, -1))]
# The simplest pairs come first.
_PAIRS = [sorted((_GRID[i], _GRID[j])) for i, j in sorted(combinations(range(len(_GRID)), 2), key=max)]


def parameter_points(
    symbols: Sequence[sp.Symbol], where: Boolean, count: int, seed: int
) -> list[dict[sp.Symbol, sp.Expr]]:
    with ctx.workprec(PRECISION):
        points = islice(Sampler(symbols, [where], Random(seed)).points(4 * count), count)
        return [{x: as_term(fmpq(point[x].rational or 0)) for x in symbols} for point in points]


def pair_where(
    formula: Boolean, fixed: Mapping[sp.Symbol, sp.Expr], x: sp.Symbol, y: sp.Symbol
) -> dict[sp.Symbol, sp.Expr] | None:
    """Values x < y that make the formula true."""
    with ctx.workprec(PRECISION):
        values = {symbol: evaluate(value, {}) for symbol, value in fixed.items()}
        for first, second in _PAIRS:
            if holds(formula, values | {x: Interval(first), y: Interval(second)}):
                return {x: as_term(first), y: as_term(second)}
    return None
