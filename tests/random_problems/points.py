"""The values of the free parameters at which an answer is judged."""

import ast
import random
from fractions import Fraction
from itertools import pairwise, product

import sympy as sp
from brute_force import holds

from .cases import VALUES
from .written_cases import WrittenCase
from .written_points import written_points

_RELATIONS = {ast.Lt: sp.Lt, ast.LtE: sp.Le, ast.Gt: sp.Gt, ast.GtE: sp.Ge}


def points(case, formulas=()):
    """At random, and on and beside the edges of the formulas. An exponent takes all its values."""
    if isinstance(case, WrittenCase):
        return written_points(case, formulas)
    rng, assumed = random.Random(0), sp.And(*map(_chain, case.arguments()["assume"]))
    values = {name: VALUES[name] for name in case.free}
    if "q" in values:
        values["q"] = [q for q in values["q"] if holds(assumed, {"q": q})]
    found = [{name: rng.choice(values[name]) for name in values} for _ in range(4)]
    found += [found[0] | {"q": q} for q in values.get("q", [])]
    atoms = sorted({atom for formula in formulas for atom in formula.atoms(sp.Rel)}, key=str)
    for atom, start, name in product(atoms, found[:1], case.free):
        side = (atom.lhs - atom.rhs).xreplace(_in_sympy({x: v for x, v in start.items() if x != name}))
        near = [edge + k * case.beside for edge in _zeros(side, name) for k in (-1, 0, 1)]
        found += [start | {name: x} for x in near if values[name][0] <= x <= values[name][-1]]
    return [point for i, point in enumerate(found) if point not in found[:i]]


def _zeros(side, name):
    """The rational zeros of a rational function; of another, a number with three decimals near each."""
    if not side.free_symbols:
        return []
    numerator = sp.together(side).as_numer_denom()[0]
    if numerator.free_symbols and numerator.is_polynomial(sp.Symbol(name)):
        polynomial = numerator.as_poly(sp.Symbol(name))
        if polynomial.domain.is_ZZ or polynomial.domain.is_QQ:
            return [Fraction(str(root)) for root in polynomial.ground_roots()]

    def is_positive(thousandths):
        return side.xreplace({sp.Symbol(name): sp.Float(int(thousandths)) / 1000}).evalf().is_positive

    zeros = []
    for (low, before), (high, after) in pairwise(
        (int(1000 * x), is_positive(1000 * x)) for x in VALUES[name]
    ):
        if before != after:
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if is_positive(middle) == before else (low, middle)
            zeros.append(Fraction(high if before else low, 1000))
    return zeros


def _chain(text):
    """Inequalities such as 0 < q < 1, which SymPy does not read."""
    node = ast.parse(text, mode="eval").body
    terms = [
        sp.Symbol(x.id) if isinstance(x, ast.Name) else sp.S(ast.unparse(x))
        for x in (node.left, *node.comparators)
    ]
    return sp.And(*(_RELATIONS[type(op)](*pair) for op, pair in zip(node.ops, pairwise(terms), strict=True)))


def _in_sympy(point):
    return {sp.Symbol(name): sp.Rational(number) for name, number in point.items()}
