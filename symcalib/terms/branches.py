"""The smooth branches of a piecewise term, and the places where it may pass from one to another."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations, product

import sympy as sp
from sympy.logic.boolalg import Boolean

from symcalib.terms import (
    Binder,
    Formula,
    all_of,
    any_of,
    compare,
    negation,
    rebuild,
    substitute,
    subterms,
)
from symcalib.terms.errors import OutOfEffort
from symcalib.terms.zeros import Equation, HasOneZero, OnlyZero

MOST_BRANCHES = 2_000
PIECEWISE = (sp.Piecewise, sp.Min, sp.Max, sp.Abs)

Branch = tuple[Formula, sp.Expr]


@lru_cache(maxsize=4096)
def branches(term: sp.Expr, variable: sp.Symbol) -> tuple[Branch, ...]:
    """Exclusive guards, each with the term's formula there. What is free of the variable stays as it is."""
    if variable not in term.free_symbols or not term.args or isinstance(term, Equation):
        return ((sp.true, term),)
    if isinstance(term, PIECEWISE):
        found, none_yet = [], sp.true
        for value, condition in alternatives(term):
            found += [
                (all_of(none_yet, condition, guard), smooth) for guard, smooth in branches(value, variable)
            ]
            none_yet = all_of(none_yet, negation(condition))
        return tuple(found)
    options = [branches(arg, variable) for arg in term.args]
    if sp.prod(map(len, options)) > MOST_BRANCHES:
        raise OutOfEffort("a term has too many combinations of pieces")
    return tuple(
        (all_of(*(guard for guard, _ in choice)), rebuild(term, [smooth for _, smooth in choice]))
        for choice in product(*options)
    )


def divides_by(term: sp.Basic, variable: sp.Symbol) -> bool:
    """Whether the variable occurs in a power whose exponent may be negative."""
    return any(
        node.is_Pow and node.base.has(variable) and not (node.exp.is_Rational and node.exp > 0)
        for node in subterms(term)
    )


def alternatives(term: sp.Expr) -> list[tuple[sp.Expr, Formula]]:
    """Min, Max, Abs or Piecewise as values with conditions, of which the first true one counts."""
    if isinstance(term, sp.Piecewise):
        return [tuple(pair.args) for pair in term.args]
    if isinstance(term, sp.Abs):
        return [(term.args[0], compare(term.args[0], ">=", 0)), (-term.args[0], sp.true)]
    beats = "<=" if isinstance(term, sp.Min) else ">="
    return [
        (arg, all_of(*(compare(arg, beats, other) for other in term.args[i + 1 :])))
        for i, arg in enumerate(term.args)
    ]


@lru_cache(maxsize=4096)
def smooth_forms(term: sp.Expr, variable: sp.Symbol) -> tuple[sp.Expr, ...]:
    """The formulas of the branches, without their guards."""
    if variable not in term.free_symbols or not term.args or isinstance(term, Equation):
        return (term,)
    if isinstance(term, PIECEWISE):
        return _distinct(form for value, _ in alternatives(term) for form in smooth_forms(value, variable))
    options = [smooth_forms(arg, variable) for arg in term.args]
    if sp.prod(map(len, options)) > MOST_BRANCHES:
        raise OutOfEffort("a term has too many combinations of pieces")
    return _distinct(rebuild(term, choice) for choice in product(*options))


def derivative(form: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """Of a smooth branch, in which whatever is piecewise is a constant."""
    names = {node: sp.Dummy() for node in subterms(form) if isinstance(node, PIECEWISE)}
    return substitute(substitute(form, names).diff(x), {name: node for node, name in names.items()})


def switches(term: sp.Basic, variable: sp.Symbol) -> tuple[sp.Expr, ...]:
    """Smooth functions, one of which is 0 wherever the term or formula changes its branch."""
    differences = []
    for node in subterms(term):
        if isinstance(node, sp.Min | sp.Max) or node.is_Relational:
            differences += [first - second for first, second in combinations(node.args, 2)]
        elif isinstance(node, sp.Abs):
            differences.append(node.args[0])
    forms = _distinct(form for difference in differences for form in smooth_forms(difference, variable))
    return tuple(form for form in forms if variable in form.free_symbols)


def defined(term: sp.Basic, lazily: bool = False) -> Formula:
    """Where a term has a real value. A branch that is not taken need not have one.

    `lazily`: nor need the rest of a formula that one part settles, as in a ≠ 0 and 1/a > 2.
    """
    if term.is_Rational or term.is_Symbol:
        return sp.true
    if term in (sp.I, sp.zoo, sp.nan) or (isinstance(term, sp.CRootOf) and not term.is_real):
        return sp.false
    if isinstance(term, Binder | sp.CRootOf | HasOneZero):
        return sp.true
    if isinstance(term, OnlyZero):
        return compare(HasOneZero(*term.args), "==", 1)
    if isinstance(term, sp.Piecewise):
        needs: Formula = sp.false
        for value, condition in reversed(term.args):
            here = defined(value, lazily)
            if not (here is needs is sp.true):
                needs = all_of(any_of(negation(condition), here), any_of(condition, needs))
            needs = all_of(defined(condition, lazily), needs)
        return needs
    parts = [defined(arg, lazily) for arg in term.args]
    inner = all_of(*parts)
    if lazily and isinstance(term, sp.And | sp.Or):
        settling = map(negation, term.args) if isinstance(term, sp.And) else term.args
        return any_of(inner, *map(all_of, parts, settling))
    if isinstance(term, Boolean):
        return inner
    if isinstance(term, sp.log):
        return all_of(inner, compare(term.args[0], ">", 0))
    if not term.is_Pow or (term.exp.is_Integer and term.exp > 0):
        return inner
    if term.exp.is_Integer:
        return all_of(inner, compare(term.base, "!=", 0))
    at_zero = all_of(compare(term.base, "==", 0), compare(term.exp, ">", 0))
    return all_of(inner, any_of(compare(term.base, ">", 0), at_zero))


def _distinct(terms: Iterable[sp.Expr]) -> tuple[sp.Expr, ...]:
    return tuple(dict.fromkeys(terms))
