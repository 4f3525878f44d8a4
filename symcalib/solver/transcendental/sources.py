"""A long atom is best printed as the value that it came from, such as a slope at the end of a range."""

from contextlib import suppress
from functools import cache

import sympy as sp

from symcalib.solver import budgets
from symcalib.solver.guessing.dead_cases import size
from symcalib.solver.transcendental.cases import TINY, Case
from symcalib.solver.transcendental.kernels import kernels_in, unflat
from symcalib.solver.transcendental.places import Crossing, Place, spellings
from symcalib.solver.transcendental.signs import sign_factors
from symcalib.terms import is_infinity, substitute
from symcalib.terms.errors import Unknown


def note_source(case: Case, function: sp.Expr, variable: sp.Symbol, place: Place) -> None:
    if not (isinstance(place, Crossing) or is_infinity(place) or case.values) and place.free_symbols:
        note_value(case, _value(function, variable, place))


def note_value(case: Case, value: sp.Expr) -> None:
    """Only a guess at a spelling: whatever is printed is first proved equivalent."""
    known, atom = spellings(case.splitter), _long_atom(value)
    if atom in known or not case.facts.get(atom) or not (sign := case.plain_sign(value)):
        return
    terms = [sp.factor_terms(term) for term in sp.Add.make_args(value)]
    shared = set.intersection(*(set(sp.Mul.make_args(term)) for term in terms))
    scale = sp.Mul(*(x for x in shared if len(terms) > 1 and case.plain_sign(x) == 1))
    sides: dict[bool, list[sp.Expr]] = {True: [], False: []}
    for term in terms:
        is_left = sum(x for x in case.splitter.rough_signs(term) if x in (1, -1)) >= 0
        sides[is_left].append(_without_a_minus((term if is_left else -term) / scale))
    known[atom] = tuple(sp.Add(*sides[is_left]) for is_left in (True, False))[:: sign * case.facts[atom]]


@cache
def _value(function: sp.Expr, variable: sp.Symbol, place: sp.Expr) -> sp.Expr:
    return substitute(function, {variable: substitute(place, {TINY: sp.S.Zero})})


@cache
def _long_atom(value: sp.Expr) -> sp.Expr | None:
    """The value's longest atom, if the value is much shorter."""
    with suppress(Unknown):
        for atom, power in sign_factors(value)[1]:
            is_long = power % 2 and kernels_in(atom) and len(sp.Add.make_args(atom)) > budgets.Z3_TERMS
            if is_long and size(value) < size(unflat(atom)):
                return atom
    return None


def _without_a_minus(term: sp.Expr) -> sp.Expr:
    factors = list(sp.Mul.make_args(-term))
    sums = [factor for factor in factors if factor.is_Add]
    if not term.as_coeff_Mul()[0].is_negative or not sums:
        return term
    factors.remove(sums[0])
    return sp.Mul(-sums[0], *factors)
