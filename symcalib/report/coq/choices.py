"""The factors of the differences on which a loss's Min, Max, Abs and tests turn."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, combinations, islice, product

import sympy as sp

from symcalib.terms import subterms

_MOST_FORMULAS = 16  # of one subterm
_REACH_OF_NRA = 2  # in degree


def factored_choices(loss: sp.Expr, variable: sp.Symbol, breaks: Sequence[sp.Expr]) -> dict[sp.Expr, sp.Expr]:
    """The numerators that are beyond Coq's arithmetic, each as a product."""
    roots = [x for x in breaks if not all(power.exp.is_Integer for power in x.atoms(sp.Pow))]
    found = {}
    for first, second in (pair for node in subterms(loss) for pair in _compared(node)):
        for left, right in product(_formulas(first), _formulas(second)):
            top = sp.numer(sp.together(left - right))
            if top.has(variable) and top.is_polynomial():
                if factors := _at_roots(sp.Poly(top, variable).all_coeffs(), variable, roots):
                    found[top] = sp.Mul(*factors, evaluate=False)
                elif sp.total_degree(top) > _REACH_OF_NRA and not sp.factor(top).is_Add:
                    found[top] = sp.factor(top)
    return found


def _at_roots(coefficients: list[sp.Expr], variable: sp.Symbol, roots: Sequence[sp.Expr]) -> list[sp.Expr]:
    """A polynomial's factors, by Horner's scheme; none unless it vanishes at one of the roots."""
    for root in roots:
        *quotient, rest = accumulate(coefficients, partial(_horner_step, root))
        if rest == 0:
            other = sp.Add(*(x * variable**n for n, x in enumerate(reversed(quotient))))
            return [variable - root, *(_at_roots(quotient, variable, roots) or [sp.factor_terms(other)])]
    return []


def _horner_step(root: sp.Expr, value: sp.Expr, coefficient: sp.Expr) -> sp.Expr:
    return sp.cancel(sp.expand(value * root + coefficient))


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
