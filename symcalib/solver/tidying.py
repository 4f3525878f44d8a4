"""Shorter ways to write a smooth term. Each one has the same value wherever the term has one."""

from collections.abc import Callable
from functools import cache
from itertools import groupby

import sympy as sp

from symcalib.solver import budgets
from symcalib.terms import is_infinity, rewrite

Sign = Callable[[sp.Expr], int]


@cache
def neat(expression: sp.Expr) -> sp.Expr:
    """The shortest of a few forms."""
    forms = [sp.expand(expression), sp.factor_terms(expression), expression]
    if not expression.has(sp.exp, sp.E) or expression.count_ops() <= budgets.FACTORED_OPERATIONS:
        forms.insert(0, _upright(sp.factor(expression)))
    return min(forms, key=_length)


def tidied(term: sp.Expr, sign: Sign) -> sp.Expr:
    """With logarithms and radicals taken apart, which `sign` allows, so that equal terms look alike."""
    if is_infinity(term):
        return term

    def apart(node: sp.Basic) -> sp.Basic:
        if isinstance(node, sp.exp):
            return sp.Mul(*map(sp.exp, sp.Add.make_args(sp.expand_mul(node.args[0]))))
        if isinstance(node, sp.log):
            return sp.Add(*(n * sp.log(base) for base, n in _positive_factors(node.args[0], sign)))
        if node.is_Pow and not node.exp.is_Integer and sign(node.base) > 0:
            return sp.Mul(*(base ** (n * node.exp) for base, n in _positive_factors(node.base, sign)))
        return node

    split = rewrite(term, apart)
    logarithms = sorted((x for x in split.atoms(sp.log) if x.free_symbols), key=sp.default_sort_key)
    groups = sp.collect(sp.expand_mul(split), logarithms, evaluate=False) if logarithms else {1: split}
    total = sp.Add(*(_algebraic(part) * logarithm for logarithm, part in groups.items()))
    return min([sp.factor_terms(total), total], key=_length) if logarithms else total


def _positive_factors(term: sp.Expr, sign: Sign) -> list[tuple[sp.Expr, sp.Expr]]:
    """Of a positive term: it is the product of the absolute values of its factors."""
    # Factors such as 1 − e + e² of 1 + e³ would only hide what the term is.
    product = sp.factor_terms(sp.cancel(term)) if term.has(sp.exp, sp.E) else sp.factor(term)
    number, product = product.as_coeff_Mul()
    factors = [
        (sp.Integer(prime), sp.Integer(n)) for prime, n in sp.factorrat(abs(number), limit=10**4).items()
    ]
    for factor in sp.Mul.make_args(product) if product != 1 else ():
        base, power = factor.as_base_exp()
        factors.append((sp.expand(sign(base) * base), power))
    return factors


@cache
def _algebraic(term: sp.Expr) -> sp.Expr:
    """Terms with the same radicals are added up, and the radicals of each joined again."""
    sums: dict[tuple[tuple[sp.Expr, sp.Expr], ...], sp.Expr] = {}
    if not any(x.exp.is_Rational and not x.exp.is_Integer for x in term.atoms(sp.Pow)):
        return neat(term)
    for part in sp.Add.make_args(sp.expand(term, power_base=False, log=False, deep=True)):
        powers = [factor.as_base_exp() for factor in sp.Mul.make_args(part)]
        roots = tuple(
            (base, n % 1) for base, n in powers if n.is_Rational and not n.is_Integer and base is not sp.E
        )
        sums[roots] = sums.get(roots, 0) + part / sp.Mul(*(base**n for base, n in roots))
    if set(sums) <= {()}:
        return neat(term)
    parts = [neat(sp.factor(rest)) * _joined(roots) for roots, rest in sums.items()]
    return min([sp.Add(*parts), term], key=_length)


def _joined(roots: tuple[tuple[sp.Expr, sp.Expr], ...]) -> sp.Expr:
    ordered = sorted(roots, key=lambda root: root[1])
    groups = groupby(ordered, key=lambda root: root[1])
    return sp.Mul(*(sp.expand(sp.Mul(*(base for base, _ in group))) ** n for n, group in groups))


def _upright(product: sp.Expr) -> sp.Expr:
    """(1 − γ)·ε, not −(γ − 1)·ε. Most symbols here are less than 1."""
    number, rest = product.as_coeff_Mul()
    factors = []
    for base, power in (factor.as_base_exp() for factor in sp.Mul.make_args(rest)):
        if base.is_Add and power.is_Integer and (base + 1).is_Symbol:
            base, number = -base, number * (-1) ** power
        factors.append(base**power)
    turnable = [x for x in factors if x.is_Add and any(y.could_extract_minus_sign() for y in x.args)]
    if number < 0 and turnable:
        turned = max(turnable, key=_length)
        number, factors = -number, [-x if x is turned else x for x in factors]
    return sp.Mul(number, *factors) if not rest.is_Add else product


def _length(term: sp.Expr) -> int:
    return len(str(term))
