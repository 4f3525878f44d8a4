"""An infimum as the least of finitely many values.

It lies at an end of the set, at a breakpoint (the value or a one-sided limit), or at a stationary point,
unless the function falls without bound. A candidate too many does no harm, since each counts only where
it belongs to the set.
"""

from functools import lru_cache
from itertools import product

import sympy as sp

from symcalib.terms import (
    MIRRORED,
    Binder,
    Formula,
    Supremum,
    all_of,
    any_of,
    between,
    cases,
    compare,
    conjuncts,
    disjuncts,
    greatest,
    least,
    rebuild,
    substitute,
    subterms,
)
from symcalib.terms.branches import PIECEWISE, branches, derivative, smooth_forms, switches
from symcalib.terms.errors import Undecided
from symcalib.terms.limits import limit, may_jump
from symcalib.terms.roots import Guarded, explicit_roots, switching_places


def candidate_values(binder: Binder) -> list[Guarded]:
    """Values, each with the condition under which it counts. An infinite one stands for no bound."""
    variable, body = binder.variable, binder.body
    smooth = smooth_forms(body, variable)
    places = [
        root
        for equation in (*switches(body, variable), *(derivative(form, variable) for form in smooth))
        for root in explicit_roots(equation, variable)
    ]
    jumps = may_jump(body, variable)
    values: list[Guarded] = []
    for where in _alternatives(binder.where):
        interval = closed_interval(where, variable)
        if interval is None:
            ends = switching_places(where, variable)
            low, high = -sp.oo, sp.oo
        else:
            low, high, nonempty = interval
            ends = [(end, sp.true) for end in (low, high) if end not in (sp.oo, -sp.oo)]
            values += [(substitute(body, {variable: end}), nonempty) for end, _ in ends]
        if (low == -sp.oo or high == sp.oo) and not all(form.is_polynomial(variable) for form in smooth):
            raise Undecided("a limit at infinity has no closed form")
        for side in (side for side, end in ((-1, low), (1, high)) if end == side * sp.oo):
            if (unbounded := _is_unbounded(binder, where, side)) is not sp.false:
                values.append((sp.oo if isinstance(binder, Supremum) else -sp.oo, unbounded))
        anywhere = [(sp.S.Zero, sp.true)] if (low, high) == (-sp.oo, sp.oo) else []
        inner = list(dict.fromkeys([*places, *anywhere]))
        at_points = inner if interval else list(dict.fromkeys([*ends, *inner]))
        beside = list(dict.fromkeys([*ends, *inner])) if jumps or not interval else []
        for (place, real), side in [*product(at_points, [0]), *product(beside, [-1, 1])]:
            # A closed set holds the place itself, which is enough if there is no jump.
            if side and interval and limit(body, variable, place, side) == limit(body, variable, place, 0):
                continue
            member = all_of(real, limit(where, variable, place, side))
            if member is not sp.false:
                values.append((limit(body, variable, place, side), member))
    return list(dict.fromkeys(values))


def _is_unbounded(binder: Binder, where: Formula, side: int) -> Formula:
    """Whether the set reaches to +∞ (side 1) or −∞ (−1), and the extremum is infinite along the way."""
    variable, relation = binder.variable, ">" if isinstance(binder, Supremum) else "<"
    if (reaches := _far_out(where, variable, side)) is sp.false:
        return sp.false
    escapes = [
        all_of(_far_out(guard, variable, side), grows)
        for guard, form in branches(binder.body, variable)
        if (grows := _first_sign(_coefficients(form, variable, side)[:-1], relation)) is not sp.false
    ]
    return all_of(reaches, any_of(*escapes))


@lru_cache(maxsize=4096)
def _far_out(formula: Formula, variable: sp.Symbol, side: int) -> Formula:
    """What the formula says once the variable is near enough to +∞ (side 1) or −∞ (−1)."""
    if variable not in formula.free_symbols:
        return formula
    if isinstance(formula, sp.And | sp.Or):
        return rebuild(formula, [_far_out(part, variable, side) for part in formula.args])
    if not formula.is_Relational:
        raise Undecided("a limit at infinity has no closed form")
    return any_of(
        *(
            all_of(reached, _first_sign(_coefficients(form, variable, side), formula.rel_op))
            for guard, form in branches(formula.lhs - formula.rhs, variable)
            if (reached := _far_out(guard, variable, side)) is not sp.false
        )
    )


def _coefficients(form: sp.Expr, variable: sp.Symbol, side: int) -> list[sp.Expr]:
    """Of a polynomial in side·variable that has the sign of the form, highest power first.

    It is the form itself if that is a polynomial.
    """
    if variable not in form.free_symbols:
        return [form]
    names = {node: sp.Dummy() for node in subterms(form) if isinstance(node, PIECEWISE)}
    plain = substitute(form, names)
    if not plain.is_polynomial(variable):
        plain = sp.Mul(*sp.fraction(sp.together(plain)))
    if not plain.is_polynomial(variable) or form.has(sp.oo, -sp.oo):
        raise Undecided("a limit at infinity has no closed form")
    back = {name: node for node, name in names.items()}
    polynomial = sp.Poly(plain.xreplace({variable: side * variable}), variable)
    return [substitute(coefficient, back) for coefficient in polynomial.all_coeffs()]


def _first_sign(numbers: list[sp.Expr], relation: str) -> Formula:
    """The relation to 0 of the first number that is not 0, or of 0 if there is none."""
    found = tie = compare(0, relation, 0)
    for number in reversed(numbers):
        if found is tie:
            found = compare(number, relation, 0)
        else:
            decides = all_of(compare(number, "!=", 0), compare(number, relation, 0))
            found = any_of(decides, all_of(compare(number, "==", 0), found))
    return found


def rough_count(binder: Binder) -> int:
    """About how many candidates there are, found without working them out."""
    variable, body = binder.variable, binder.body
    curved = [
        form
        for form in smooth_forms(body, variable)
        if form.has(sp.Pow) and derivative(form, variable).has(variable)
    ]
    places = len(switches(body, variable)) + len(switches(binder.where, variable)) + len(curved)
    is_plain = not may_jump(body, variable) and closed_interval(binder.where, variable) is not None
    return places if is_plain else 2 * places


def assembled(binder: Binder, values: list[Guarded]) -> sp.Expr:
    pick, absent = (greatest, -sp.oo) if isinstance(binder, Supremum) else (least, sp.oo)
    return pick(*(cases((value, guard), (absent, sp.true)) for value, guard in values))


def closed_interval(where: Formula, variable: sp.Symbol) -> tuple[sp.Expr, sp.Expr, Formula] | None:
    """The ends of the set and when it has a point, if it is given by weak bounds with constant slopes."""
    lows, highs, others = [], [], []
    for part in conjuncts(where):
        if variable not in part.free_symbols:
            others.append(part)
            continue
        bound = solved_for(part, variable)
        if bound is None or bound[0] not in ("<=", ">=", "=="):
            return None
        lows += [bound[1]] if bound[0] != "<=" else []
        highs += [bound[1]] if bound[0] != ">=" else []
    low, high = greatest(*lows), least(*highs)
    return low, high, all_of(*others, *(between(a, b, sp.oo) for a in lows for b in highs))


def solved_for(atom: Formula, variable: sp.Symbol) -> tuple[str, sp.Expr] | None:
    """The atom as `variable relation bound`, if the variable enters it with a constant slope."""
    if not atom.is_Relational:
        return None
    constant, rest = (atom.lhs - atom.rhs).as_independent(variable, as_Add=True)
    slope, factor = rest.as_coeff_Mul()
    if factor != variable:
        return None
    return atom.rel_op if slope > 0 else MIRRORED[atom.rel_op], -constant / slope


def _alternatives(where: Formula) -> list[Formula]:
    """The formula as a list of conjunctions."""
    if isinstance(where, sp.And):
        return [all_of(*choice) for choice in product(*map(_alternatives, where.args))]
    if isinstance(where, sp.Or):
        return [option for part in disjuncts(where) for option in _alternatives(part)]
    return [where]
