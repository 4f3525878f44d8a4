"""The real roots of a rational function, where they have a formula."""

from functools import lru_cache

import sympy as sp

from symcalib.terms import Formula, all_of, compare, substitute, subterms
from symcalib.terms.branches import PIECEWISE, switches
from symcalib.terms.errors import Undecided

Guarded = tuple[sp.Expr, Formula]


@lru_cache(maxsize=4096)
def explicit_roots(equation: sp.Expr, variable: sp.Symbol) -> list[Guarded]:
    """Every isolated real root of a rational function, each with a condition for its formula to be real."""
    if variable not in equation.free_symbols:
        return []
    # Piecewise coefficients are constants here, and must not be multiplied out.
    names = {
        node: sp.Dummy()
        for node in subterms(equation)
        if isinstance(node, PIECEWISE) and variable not in node.free_symbols
    }
    top = sp.fraction(sp.together(substitute(equation, names)))[0]
    if not top.is_polynomial(variable):
        raise Undecided(f"the roots of {equation} have no closed form")
    polynomial = sp.Poly(top, variable)
    factors = (
        [polynomial] if polynomial.degree() <= 1 else [factor for factor, _ in polynomial.factor_list()[1]]
    )
    back = {name: node for node, name in names.items()}
    return [
        (substitute(root, back), substitute(real, back))
        for factor in factors
        for root, real in _roots(factor.all_coeffs(), factor)
        if real is not sp.false
    ]


def switching_places(term: sp.Basic, variable: sp.Symbol) -> list[Guarded]:
    """Where a formula may change its truth, or a term its piece."""
    return [root for switch in switches(term, variable) for root in explicit_roots(switch, variable)]


def _roots(coefficients: list[sp.Expr], factor: sp.Poly) -> list[Guarded]:
    if len(coefficients) <= 1:
        return []
    leader, *rest = coefficients
    proper = compare(leader, "!=", 0)
    degenerate = [] if proper is sp.true else _roots(rest, factor)
    if len(rest) == 1:
        return [
            (sp.expand(-rest[0] / leader) if leader.is_Rational else sp.factor(-rest[0] / leader), proper)
        ]
    if len(rest) == 2:
        discriminant = sp.factor_terms(sp.expand(rest[0] ** 2 - 4 * leader * rest[1]))
        real = all_of(proper, compare(discriminant, ">=", 0))
        if real is sp.false:
            return degenerate
        return [
            ((sign * sp.sqrt(discriminant) - rest[0]) / (2 * leader), real) for sign in (-1, 1)
        ] + degenerate
    if all(coefficient.is_Rational for coefficient in coefficients):
        return [(root, sp.true) for root in sp.Poly(coefficients, sp.Symbol("x")).real_roots()]
    raise Undecided(
        f"the roots of a polynomial of degree {factor.degree()} with parameters have no closed form"
    )
