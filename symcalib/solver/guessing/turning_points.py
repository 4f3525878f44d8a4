"""Guesses at where a function turns and at what is worth proving of it. They never decide anything."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

import sympy as sp

from symcalib.solver import budgets
from symcalib.solver.guessing.points import random_cloud
from symcalib.terms import (
    Binder,
    Formula,
    NeverRises,
    all_of,
    compare,
    contains,
    sorted_symbols,
    substitute,
)
from symcalib.terms.branches import defined, derivative, smooth_forms, switches
from symcalib.terms.errors import Undecided
from symcalib.terms.roots import explicit_roots

Proves = Callable[[Formula], bool]

_PLAINLY = 1e-6
_cloud = lru_cache(maxsize=32)(random_cloud)


def turning_places(f: sp.Expr, x: sp.Symbol, proves: Proves) -> list[sp.Expr]:
    """The breakpoints and stationary points that have a formula, in the order that they seem to have."""
    slopes = [derivative(form, x) for form in smooth_forms(f, x)]
    roots = []
    for equation in (*switches(f, x), *slopes):
        factors = [equation] if equation.is_polynomial(x) else sp.Mul.make_args(sp.factor_terms(equation))
        for factor in factors:
            with suppress(Undecided):
                roots += explicit_roots(factor, x)
    places: list[sp.Expr] = []
    for root in dict.fromkeys(root for root, _ in roots):
        if not root.has(sp.I) and proves(defined(root)):
            places.insert(sum(_precedes(place, root, proves) for place in places), root)
    return places


def seems_false(claim: Formula, given: Formula) -> bool:
    """Whether floats plainly contradict a trend, = or ≥, whose proof would be slow to fail."""
    if isinstance(claim, NeverRises):
        later = {claim.variable: claim.variable + sp.Rational(1, 4)}
        given = all_of(given, claim.where, substitute(claim.where, later))
        pairs = [(claim.body, substitute(claim.body, later))]
    else:
        pairs = [claim.args] if isinstance(claim, sp.Eq | sp.Ge) else []
        pairs += [claim.args[::-1]] if isinstance(claim, sp.Eq) else []
    if not pairs or contains(sp.Tuple(given, *pairs[0]), Binder):
        return False
    cloud = _cloud(tuple(sorted_symbols(given, *pairs[0])), given, budgets.TREND_POINTS)
    return any(
        high - low > _PLAINLY * (1 + abs(low))
        for pair in pairs
        for low, high in zip(*map(cloud, pair), strict=True)
    )


def _precedes(first: sp.Expr, second: sp.Expr, proves: Proves) -> bool:
    difference = second - first
    return bool(difference.evalf() >= 0) if difference.is_number else proves(compare(first, "<=", second))
