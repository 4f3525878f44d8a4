"""An infimum as the least of finitely many values.

It lies at an end of the set, at a breakpoint (the value or a one-sided limit), or at a stationary point.
A candidate too many does no harm, since each counts only where it belongs to the set.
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
    rewrite,
    substitute,
    subterms,
)
from symcalib.terms.branches import PIECEWISE, branches, smooth_forms, switches
from symcalib.terms.errors import Undecided

Guarded = tuple[sp.Expr, Formula]


def candidate_values(binder: Binder) -> list[Guarded]:
    """Values, each with the condition under which it counts. The extremum itself must be finite."""
    variable, body = binder.variable, binder.body
    smooth = smooth_forms(body, variable)
    places = [
        root
        for equation in (*switches(body, variable), *(_slope(form, variable) for form in smooth))
        for root in explicit_roots(equation, variable)
    ]
    may_jump = _may_jump(body, variable)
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
        beside = list(dict.fromkeys([*ends, *inner])) if may_jump or not interval else []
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
        if form.has(sp.Pow) and _slope(form, variable).has(variable)
    ]
    places = len(switches(body, variable)) + len(switches(binder.where, variable)) + len(curved)
    is_plain = not _may_jump(body, variable) and closed_interval(binder.where, variable) is not None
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


def limit(term: sp.Basic, variable: sp.Symbol, place: sp.Expr, side: int) -> sp.Basic:
    """The term at a place (side 0), or its limit from above (1) or below (−1), for continuous branches."""
    return substitute(_beside(term, variable, side) if side else term, {variable: place})


@lru_cache(maxsize=1024)
def _beside(term: sp.Basic, variable: sp.Symbol, side: int) -> sp.Basic:
    def beside(node: sp.Basic) -> sp.Basic:
        if not (node.is_Relational and variable in node.free_symbols):
            return node
        difference = node.lhs - node.rhs
        if not any(isinstance(part, PIECEWISE) and part.has(variable) for part in subterms(difference)):
            return _sign_beside(node, variable, side)
        return any_of(
            *(
                all_of(rewrite(guard, beside), _sign_beside(compare(smooth, node.rel_op, 0), variable, side))
                for guard, smooth in branches(difference, variable)
            )
        )

    if any(node.is_Relational and _may_jump(node, variable) for node in subterms(term)):
        raise Undecided("a condition depends on a piecewise term")
    return rewrite(term, beside)


def _may_jump(term: sp.Basic, variable: sp.Symbol) -> bool:
    return any(isinstance(node, sp.Piecewise) and node.has(variable) for node in subterms(term))


@lru_cache(maxsize=4096)
def _sign_beside(atom: Formula, variable: sp.Symbol, side: int) -> Formula:
    """What the atom says just beside the variable's value: the first derivative that is not 0 decides."""
    if not atom.is_Relational or variable not in atom.free_symbols:
        return atom
    top, bottom = sp.fraction(sp.together(atom.lhs - atom.rhs))
    derivative = top * bottom
    if not derivative.is_polynomial(variable):
        raise Undecided(f"the one-sided limit of {atom} has no closed form")
    slope = sp.expand(side * derivative.diff(variable))
    if slope.is_Rational and slope != 0:
        if atom.rel_op in ("==", "!="):
            return compare(slope, atom.rel_op, 0)
        stays = compare(slope, atom.rel_op, 0) is sp.true
        return compare(atom.lhs, atom.rel_op[0] + "=" * stays, atom.rhs)
    later = _sign_beside(compare(slope, atom.rel_op, 0), variable, side)
    return any_of(
        all_of(compare(derivative, "!=", 0), compare(derivative, atom.rel_op, 0)),
        all_of(compare(derivative, "==", 0), later),
    )


@lru_cache(maxsize=4096)
def explicit_roots(equation: sp.Expr, variable: sp.Symbol) -> list[Guarded]:
    """Every isolated real root of a rational function, each with a condition for its formula to be real."""
    if variable not in equation.free_symbols:
        return []
    # Piecewise coefficients are constants here, and must not be multiplied out.
    names = {
        node: sp.Dummy()
        for node in subterms(equation)
        if isinstance(node, PIECEWISE) and variable not in node.free_symbols
    }
    top = sp.fraction(sp.together(substitute(equation, names)))[0]
    if not top.is_polynomial(variable):
        raise Undecided(f"the roots of {equation} have no closed form")
    polynomial = sp.Poly(top, variable)
    factors = (
        [polynomial] if polynomial.degree() <= 1 else [factor for factor, _ in polynomial.factor_list()[1]]
    )
    back = {name: node for node, name in names.items()}
    return [
        (substitute(root, back), substitute(real, back))
        for factor in factors
        for root, real in _roots(factor.all_coeffs(), factor)
        if real is not sp.false
    ]


def _roots(coefficients: list[sp.Expr], factor: sp.Poly) -> list[Guarded]:
    if len(coefficients) <= 1:
        return []
    leader, *rest = coefficients
    proper = compare(leader, "!=", 0)
    degenerate = [] if proper is sp.true else _roots(rest, factor)
    if len(rest) == 1:
        return [
            (sp.expand(-rest[0] / leader) if leader.is_Rational else sp.factor(-rest[0] / leader), proper)
        ]
    if len(rest) == 2:
        discriminant = sp.factor_terms(sp.expand(rest[0] ** 2 - 4 * leader * rest[1]))
        real = all_of(proper, compare(discriminant, ">=", 0))
        if real is sp.false:
            return degenerate
        return [
            ((sign * sp.sqrt(discriminant) - rest[0]) / (2 * leader), real) for sign in (-1, 1)
        ] + degenerate
    if all(coefficient.is_Rational for coefficient in coefficients):
        return [(root, sp.true) for root in sp.Poly(coefficients, sp.Symbol("x")).real_roots()]
    raise Undecided(
        f"the roots of a polynomial of degree {factor.degree()} with parameters have no closed form"
    )


def _slope(form: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    names = {node: sp.Dummy() for node in subterms(form) if isinstance(node, PIECEWISE)}
    return substitute(substitute(form, names).diff(variable), {name: node for node, name in names.items()})


def _alternatives(where: Formula) -> list[Formula]:
    """The formula as a list of conjunctions."""
    if isinstance(where, sp.And):
        return [all_of(*choice) for choice in product(*map(_alternatives, where.args))]
    if isinstance(where, sp.Or):
        return [option for part in disjuncts(where) for option in _alternatives(part)]
    return [where]
