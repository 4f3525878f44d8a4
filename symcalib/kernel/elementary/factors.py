"""A smooth term as a product, and simpler terms that have its sign."""

from collections.abc import Callable
from functools import lru_cache
from math import lcm

import sympy as sp

from symcalib.kernel.lemma import require
from symcalib.terms import rewrite, subterms

ODD_AND_RISING = (sp.atan, sp.erf)
_LONGEST = 400  # operations; a longer term is of no use to a reader, and slow to factor

Powers = tuple[tuple[sp.Expr, int], ...]


def is_plainly_positive(term: sp.Expr) -> bool:
    if term.is_Add or term.is_Mul:
        return all(map(is_plainly_positive, term.args))
    if term.is_Pow:
        return is_plainly_positive(term.base)
    return isinstance(term, sp.exp) or term in (sp.E, sp.pi) or bool(term.is_Rational and term > 0)


@lru_cache(maxsize=8192)
def tidied(term: sp.Expr) -> sp.Expr:
    """With logarithms and powers of positive products taken factor by factor."""

    def tidy(node: sp.Basic) -> sp.Basic:
        if isinstance(node, sp.tanh):
            return 1 - 2 / (1 + sp.exp(2 * node.args[0]))
        is_root = node.is_Pow and not node.exp.is_Integer
        if not (is_root or isinstance(node, sp.log)) or not is_plainly_positive(node.args[0]):
            return node
        number, powers = factored(node.args[0])
        if not all(is_plainly_positive(base) for base, _ in ((number, 1), *powers)):
            return node
        parts = [(*base.as_base_exp(), n) for base, n in ((number, 1), *powers)]
        if is_root:
            return sp.Mul(*(base ** (inner * n * node.exp) for base, inner, n in parts))
        return sp.Add(*(inner * n * sp.expand_log(sp.log(base)) for base, inner, n in parts))

    return rewrite(term, tidy)


@lru_cache(maxsize=8192)
def factored(term: sp.Expr) -> tuple[sp.Rational, Powers]:
    """A number and powers whose product is the term, wherever that has a value."""
    require(
        sp.count_ops(term) <= _LONGEST and not term.has(sp.zoo, sp.nan, sp.I, sp.oo, -sp.oo),
        "a short real term",
    )
    rational, meanings = _as_rational_function(tidied(term))
    top, bottom = sp.fraction(sp.together(rational))
    number, exponents = sp.S.One, dict[sp.Expr, int]()
    for part, side in ((top, 1), (bottom, -1)):
        content, found = sp.factor_list(part) if (whole := sp.expand(part)).free_symbols else (whole, [])
        if content == 0:
            return sp.S.Zero, ()
        number *= content**side
        for polynomial, n in found:
            base = polynomial.xreplace(meanings)
            exponents[base] = exponents.get(base, 0) + side * int(n)
    return number, tuple((base, n) for base, n in exponents.items() if n)


def _as_rational_function(term: sp.Expr) -> tuple[sp.Expr, dict[sp.Symbol, sp.Expr]]:
    """In new symbols, each with its meaning. eᵘ and e³ᵘ become powers of one symbol."""

    def exponents(node: sp.Expr) -> list[tuple[sp.Expr, sp.Expr, sp.Rational]]:
        base, exponent = node.as_base_exp()
        return [(base, rest, n) for rest, n in sp.expand(exponent).as_coefficients_dict().items()]

    def is_power(node: sp.Basic) -> bool:
        return node is sp.E or isinstance(node, sp.exp) or (node.is_Pow and not node.exp.is_Integer)

    units: dict[tuple[sp.Expr, sp.Expr], int] = {}
    for base, rest, n in (each for node in subterms(term) if is_power(node) for each in exponents(node)):
        units[base, rest] = lcm(units.get((base, rest), 1), n.q)
    names: dict[sp.Expr, sp.Symbol] = {}

    def named(meaning: sp.Expr) -> sp.Symbol:
        return names.setdefault(meaning, sp.Symbol(f"part {sp.srepr(meaning)}"))

    def power(base: sp.Expr, rest: sp.Expr, n: sp.Rational) -> sp.Expr:
        whole = sp.floor(n) if rest == 1 and base is not sp.E else 0
        unit = units[base, rest]
        return (convert(base) ** whole if whole else 1) * named(base ** (rest / unit)) ** ((n - whole) * unit)

    def convert(node: sp.Expr) -> sp.Expr:
        if is_power(node):
            return sp.Mul(*(power(*each) for each in exponents(node)))
        if node.is_Add or node.is_Mul or node.is_Pow:
            return node.func(*map(convert, node.args))
        return node if node.is_Symbol or node.is_Rational else named(node)

    rational = convert(term)
    return rational, {name: meaning for meaning, name in names.items()}


@lru_cache(maxsize=8192)
def is_zero(term: sp.Expr) -> bool:
    """For all values of its symbols. False means only that algebra does not show it."""
    number, powers = factored(term)
    return bool(number == 0 or any(sp.expand(base) == 0 for base, _ in powers))


def product(number: sp.Expr, powers: Powers) -> sp.Expr:
    """As it stands: SymPy would multiply a number into a sum."""
    rest = sp.powsimp(sp.Mul(*(base**n for base, n in powers)), combine="exp")
    return sp.Mul(number, rest, evaluate=False) if rest.is_Add and abs(number) != 1 else number * rest


@lru_cache(maxsize=8192)
def shortest(term: sp.Expr) -> sp.Expr:
    """The form of a term that is easiest to read."""
    forms = [term, sp.expand_mul(term), sp.expand(term, power_exp=False), product(*factored(term))]
    return min(forms, key=lambda form: len(str(form).replace(" ", "").replace("**", "")))


def of_the_same_sign(term: sp.Expr, sign: Callable[[sp.Expr], int | None]) -> sp.Expr | None:
    """By one rising function on both sides. `sign` gives 1 or −1 for a term that is plainly not 0."""
    if isinstance(term, ODD_AND_RISING):
        return term.args[0]
    parts = sp.Add.make_args(sp.expand_mul(term))
    logarithms = [x.as_coeff_Mul() for x in parts if isinstance(x.as_coeff_Mul()[1], sp.log)]
    if logarithms:
        scale = lcm(*(n.q for n, _ in logarithms))
        rest = sp.Add(*parts) - sp.Add(*(n * each for n, each in logarithms))
        if rest.has(sp.log):
            return None
        return sp.Mul(*(each.args[0] ** (scale * n) for n, each in logarithms)) * sp.exp(scale * rest) - 1
    root = next(
        (x for part in parts for x in sp.Mul.make_args(part) if x.is_Pow and x.exp == sp.S.Half), None
    )
    if root is not None:
        with_root = sp.Add(*(x for x in parts if root in sp.Mul.make_args(x)))
        parts = (with_root, sp.Add(*parts) - with_root)
    if len(parts) != 2 or {sign(parts[0]), sign(parts[1])} != {1, -1}:
        return None
    above, below = parts if sign(parts[0]) == 1 else parts[::-1]
    if root is not None:
        return sp.expand(above**2 - below**2)
    ratio = sp.powsimp(-above / below)
    if isinstance(above, ODD_AND_RISING) and isinstance(-below, type(above)):
        return above.args[0] - (-below).args[0]
    is_exponential = any(x.free_symbols and isinstance(x, sp.exp) for x in sp.Mul.make_args(ratio))
    return tidied(sp.log(ratio, evaluate=False)) if is_exponential and is_plainly_positive(ratio) else None
