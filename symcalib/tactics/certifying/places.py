"""Where a piecewise function may be least or greatest, as far as quotients and square roots can say."""

from collections.abc import Iterable
from contextlib import suppress

import sympy as sp
from flint import fmpq

from symcalib.tactics.certifying.evaluation import NoValue, Numbers, Point, foreign_part
from symcalib.terms.branches import derivative, switches
from symcalib.terms.errors import Undecided
from symcalib.terms.roots import explicit_roots


def zeros(forms: Iterable[sp.Expr], variable: sp.Symbol) -> list[sp.Expr]:
    """The simplest first."""
    found: dict[sp.Expr, None] = {}
    for form in forms:
        with suppress(Undecided):
            found |= {x: None for x, _ in explicit_roots(form, variable) if foreign_part(x) is None}
    return sorted(found, key=lambda x: (not is_rational(x), sp.count_ops(x)))


def is_rational(term: sp.Expr) -> bool:
    return all(power.exp.is_Integer for power in term.atoms(sp.Pow))


def breaks(terms: Iterable[sp.Basic], variable: sp.Symbol) -> list[sp.Expr]:
    return zeros((form for term in terms for form in switches(term, variable)), variable)


def turns(forms: Iterable[sp.Expr], variable: sp.Symbol) -> list[sp.Expr]:
    return zeros((derivative(form, variable) for form in forms), variable)


def located(terms: Iterable[sp.Expr], point: Point, low: fmpq, high: fmpq) -> dict[fmpq, sp.Expr]:
    """The values that they have in the interval, each with the first term that has it."""
    found: dict[fmpq, sp.Expr] = {}
    at = Numbers(point)
    for term in terms:
        with suppress(NoValue):
            if low <= (value := at.value(term)) <= high:
                found.setdefault(value, term)
    return found
