"""The factors of the differences on which a loss's Min, Max, Abs and tests turn."""

from itertools import combinations, islice, product

import sympy as sp

from symcalib.terms import subterms

_MOST_FORMULAS = 16  # of one subterm
_REACH_OF_NRA = 2  # in degree


def factored_choices(loss: sp.Expr, variable: sp.Symbol) -> list[sp.Expr]:
    """The numerators of too high a degree for Coq's arithmetic, as products."""
    found = []
    for first, second in (pair for node in subterms(loss) for pair in _compared(node)):
        for left, right in product(_formulas(first), _formulas(second)):
            top = sp.numer(sp.together(left - right))
            if top.is_polynomial() and top.has(variable) and sp.total_degree(top) > _REACH_OF_NRA:
                found.append(sp.factor(top))
    return [each for each in dict.fromkeys(found) if not each.is_Add]


def _compared(node: sp.Basic) -> list[tuple[sp.Expr, sp.Expr]]:
    if isinstance(node, sp.Abs):
        return [(node.args[0], sp.S.Zero)]
    return list(combinations(node.args, 2)) if node.is_Relational or isinstance(node, sp.Min | sp.Max) else []


def _formulas(term: sp.Expr) -> list[sp.Expr]:
    """The smooth terms that it may equal."""
    if isinstance(term, sp.Piecewise):
        return [each for branch in term.args for each in _formulas(branch.expr)]
    if isinstance(term, sp.Min | sp.Max):
        return [each for part in term.args for each in _formulas(part)]
    if isinstance(term, sp.Abs):
        return [side * each for each in _formulas(term.args[0]) for side in (1, -1)]
    choices = islice(product(*map(_formulas, term.args)), _MOST_FORMULAS)
    return [term.func(*args) for args in choices] if term.args else [term]
