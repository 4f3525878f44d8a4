"""An infimum as the least of finitely many values.

It lies at an end of the set, at a breakpoint (the value or a one-sided limit), or at a stationary point.
A candidate too many does no harm, since each counts only where it belongs to the set.
"""

from itertools import product

import sympy as sp

from symcalib.terms import (
    MIRRORED,
    Binder,
    Formula,
    Supremum,
    all_of,
    between,
    cases,
    conjuncts,
    disjuncts,
    greatest,
    least,
    substitute,
)
from symcalib.terms.branches import derivative, smooth_forms, switches
from symcalib.terms.errors import Undecided
from symcalib.terms.limits import limit, may_jump
from symcalib.terms.roots import Guarded, explicit_roots


def candidate_values(binder: Binder) -> list[Guarded]:
    """Values, each with the condition under which it counts. The extremum itself must be finite."""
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
            ends = [
                root for equation in switches(where, variable) for root in explicit_roots(equation, variable)
            ]
            low, high = -sp.oo, sp.oo
        else:
            low, high, nonempty = interval
            ends = [(end, sp.true) for end in (low, high) if end not in (sp.oo, -sp.oo)]
            values += [(substitute(body, {variable: end}), nonempty) for end, _ in ends]
        if (low == -sp.oo or high == sp.oo) and not all(form.is_polynomial(variable) for form in smooth):
            raise Undecided("a limit at infinity has no closed form")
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
