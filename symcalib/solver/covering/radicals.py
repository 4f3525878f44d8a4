"""Roots of numbers and parameters, as variables that a polynomial equation pins down."""

import sympy as sp

from symcalib.terms import (
    Binder,
    Exists,
    ForAll,
    Formula,
    all_of,
    between,
    compare,
    contains,
    greatest,
    rebuild,
    substitute,
    subterms,
)


def radicals(term: sp.Basic) -> list[sp.Expr]:
    """The irrational powers and polynomial roots in a term, inner ones first."""
    return [
        node
        for node in subterms(term)
        if isinstance(node, sp.CRootOf) or (node.is_Pow and node.exp.is_Rational and not node.exp.is_Integer)
    ]


def named(radical: sp.Expr, name: sp.Symbol) -> tuple[sp.Expr, Formula]:
    """The radical in terms of a new variable, and a formula that exactly one value of that variable meets."""
    if isinstance(radical, sp.CRootOf):
        (low, high), _ = radical.poly.intervals()[radical.index]
        return name, all_of(compare(radical.poly.as_expr(name), "==", 0), between(low, name, high))
    # A negative base is outside the domain, which is checked apart; here any one value will do.
    equation = compare(name**radical.exp.q, "==", greatest(0, radical.base))
    return name**radical.exp.p, all_of(equation, compare(name, ">=", 0))


def without_radicals(formula: Formula) -> Formula:
    """An equivalent formula, in which each radical is named as far out as its variables allow."""
    found = radicals(formula)
    if not found:
        return formula
    bound = {node.variable for node in subterms(formula) if isinstance(node, Binder)}
    for radical in found:
        if not radical.free_symbols & bound and not contains(radical, Binder):
            name = sp.Dummy("root")
            value, definition = named(radical, name)
            return Exists(name, definition, without_radicals(substitute(formula, {radical: value})))
    if isinstance(formula, ForAll | Exists):
        return formula.func(formula.variable, sp.true, without_radicals(formula.matrix))
    if isinstance(formula, sp.And | sp.Or):
        return rebuild(formula, [without_radicals(arg) for arg in formula.args])
    return formula
