"""Where a piecewise rational function may be least or greatest, as far as rational terms can say."""

from collections.abc import Iterable
from contextlib import suppress

import sympy as sp
from flint import fmpq

from symcalib.tactics.certifying.evaluation import Numbers, Point, irrational_part
from symcalib.terms.branches import derivative, switches
from symcalib.terms.errors import Undecided
from symcalib.terms.roots import explicit_roots


def zeros(forms: Iterable[sp.Expr], variable: sp.Symbol) -> list[sp.Expr]:
    """The simplest first."""
    found: dict[sp.Expr, None] = {}
    for form in forms:
        with suppress(Undecided):
            found |= {x: None for x, _ in explicit_roots(form, variable) if irrational_part(x) is None}
    return sorted(found, key=sp.count_ops)


def breaks(terms: Iterable[sp.Basic], variable: sp.Symbol) -> list[sp.Expr]:
    return zeros((form for term in terms for form in switches(term, variable)), variable)


def turns(forms: Iterable[sp.Expr], variable: sp.Symbol) -> list[sp.Expr]:
    return zeros((derivative(form, variable) for form in forms), variable)


def located(terms: Iterable[sp.Expr], point: Point, low: fmpq, high: fmpq) -> dict[fmpq, sp.Expr]:
    """The values that they have in the interval, each with the first term that has it."""
    found: dict[fmpq, sp.Expr] = {}
    at = Numbers(point)
    for term in terms:
        with suppress(ZeroDivisionError):
            if low <= (value := at.value(term)) <= high:
                found.setdefault(value, term)
    return found
