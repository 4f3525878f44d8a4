"""What a witness costs a written target, read off the target's formula."""

from itertools import pairwise

import sympy as sp

from symcalib.model.evidence import Witness
from symcalib.model.symbols import t
from symcalib.model.written import LABELS, for_label, inf, is_step_function, sup
from symcalib.terms import OPERATORS, all_of, cases, compare, greatest, least, rewrite, substitute, subterms


def witness_costs(target: sp.Expr, found: Witness) -> tuple[sp.Expr, sp.Expr] | None:
    """For y = +1 and y = −1; of a sequence, for large n. None where that would take a solver."""
    lower, value, upper = found.sequence or (found.lower, found.value, found.upper)
    margins = {1: (lower, value, upper), -1: (-upper, -value, -lower)}
    plus, minus = (_cost(substitute(for_label(target, y), found.parameters), *margins[y]) for y in LABELS)
    return (plus, minus) if plus.is_number and minus.is_number else None


def _cost(target: sp.Expr, low: sp.Expr, margin: sp.Expr, high: sp.Expr) -> sp.Expr:
    extremes = {x: _extreme(x, low, high) for x in subterms(target) if isinstance(x, inf | sup)}
    return rewrite(substitute(target, {**extremes, t: margin}), _settled)


def _extreme(node: sp.Expr, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    """Of a line or of a step function with straight conditions. Any other stays unknown."""
    (inner,) = node.args
    pick, never = (least, sp.oo) if isinstance(node, inf) else (greatest, -sp.oo)
    if _is_line(inner):
        return substitute(inner, {t: low if isinstance(node, inf) == bool(inner.diff(t) > 0) else high})
    gaps = [x.lhs - x.rhs for x in subterms(inner) if x.is_Relational and x.has(t)]
    if not (gaps and is_step_function(inner) and all(map(_is_line, gaps))):
        return sp.Dummy()
    jumps = sorted({-gap.subs(t, 0) / gap.diff(t) for gap in gaps})
    # Beyond the outer jumps, the ends of the ball stand for everything.
    met = [(x, all_of(compare(low, "<=", x), compare(x, "<=", high))) for x in jumps]
    met += [((a + b) / 2, all_of(compare(low, "<", b), compare(a, "<", high))) for a, b in pairwise(jumps)]
    met += [(low, sp.true), (high, sp.true)]
    return pick(*(cases((substitute(inner, {t: x}), where), (never, sp.true)) for x, where in met))


def _is_line(term: sp.Expr) -> bool:
    return bool(term.is_polynomial(t) and term.diff(t).is_number and term.diff(t) != 0)


def _settled(node: sp.Basic) -> sp.Basic:
    """A comparison of numbers, or of terms in n for large n, as true or false."""
    if not node.is_Relational:
        return node
    gap, small = node.lhs - node.rhs, sp.Dummy(positive=True)
    places = [x for x in gap.free_symbols if not x.is_Dummy]
    if places and gap.is_rational_function():
        gap = sp.cancel(gap.subs(places[0], 1 / small)).as_leading_term(small)
    sign = sp.sign(gap)
    return sp.S(OPERATORS[node.rel_op](int(sign), 0)) if sign.is_Integer else node
