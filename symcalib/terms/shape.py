"""Properties of a function that has a value on the whole line, as formulas in its parameters.

Each formula is equivalent to its property. Where the short one rests on a side condition that the oracle
cannot settle, the definition takes its place.
"""

from collections.abc import Collection
from contextlib import suppress
from typing import Protocol

import sympy as sp

from symcalib.terms import (
    Formula,
    NeverRises,
    absolute,
    all_of,
    any_of,
    between,
    cases,
    compare,
    conjuncts,
    contains,
    exists,
    for_all,
    implies,
    infimum,
    is_infinity,
    rebuild,
    substitute,
    subterms,
    supremum,
    unused,
)
from symcalib.terms.branches import (
    PIECEWISE,
    alternatives,
    branches,
    defined,
    derivative,
    smooth_forms,
    switches,
)
from symcalib.terms.errors import Undecided
from symcalib.terms.limits import limit
from symcalib.terms.roots import explicit_roots

PROPERTIES = ("continuous", "bounded", "convex", "non_increasing", "quasi_concave_even")


class Oracle(Protocol):
    def proves(self, formula: Formula) -> bool:
        """False means only that there is no proof."""

    def limit(self, f: sp.Expr, x: sp.Symbol, place: sp.Expr, side: int) -> sp.Expr:
        """From above (side 1) or below (−1). It may be infinite, or `Undecided`."""


def having(name: str, f: sp.Expr, x: sp.Symbol, oracle: Oracle) -> Formula:
    """That f has one of the `PROPERTIES`."""
    if name in ("continuous", "convex"):
        return (continuous if name == "continuous" else convex)(f, x, oracle)
    return {"bounded": bounded, "non_increasing": non_increasing, "quasi_concave_even": quasi_concave_even}[
        name
    ](f, x)


def non_increasing(f: sp.Expr, x: sp.Symbol) -> Formula:
    return NeverRises(x, sp.true, f)


def quasi_concave_even(f: sp.Expr, x: sp.Symbol) -> Formula:
    """An even function is quasi-concave iff it never rises to the right of 0."""
    return NeverRises(x, compare(x, ">=", 0), f + substitute(f, {x: -x}))


def bounded(f: sp.Expr, x: sp.Symbol) -> Formula:
    return all_of(compare(supremum(x, sp.true, f), "<", sp.oo), compare(infimum(x, sp.true, f), ">", -sp.oo))


def continuous(f: sp.Expr, x: sp.Symbol, oracle: Oracle) -> Formula:
    """Only the conditions of a Piecewise can make a jump."""
    try:
        places = possible_jumps(f, x)
    except Undecided:
        if oracle.proves(cases_meet(f)):
            return sp.true
        place = unused("place", f, x)
        return for_all(place, sp.true, _continuous_by_definition(f, x, place))
    return all_of(*(implies(real, continuous_at(f, x, place, oracle)) for place, real in places))


def jointly_continuous(f: sp.Expr, variables: Collection[sp.Symbol], oracle: Oracle) -> Formula:
    """Enough for continuity in all the variables at once, though not necessary.

    A choice among finitely many continuous terms is so if it is continuous in each variable alone: a path
    along the axes joins any two near points, and cannot cross the gap between two terms' values.
    """
    present = [x for x in variables if x in f.free_symbols]
    if not present or not contains(f, sp.Piecewise):
        return sp.true
    if len(present) == 1:
        return continuous(f, present[0], oracle)
    if isinstance(f, sp.Piecewise):
        values = [pair.expr for node in subterms(f) if isinstance(node, sp.Piecewise) for pair in node.args]
        return all_of(*map(defined, values), *(continuous(f, x, oracle) for x in present))
    parts = list(f.args)
    if f.is_Add or f.is_Mul:
        # Jumps in one variable may cancel, as in x·sign(x).
        own = [[part for part in parts if part.free_symbols.intersection(present) == {x}] for x in present]
        parts = [*(f.func(*group) for group in own), *(x for x in parts if not any(x in g for g in own))]
    return all_of(*(jointly_continuous(part, present, oracle) for part in parts))


def possible_jumps(f: sp.Expr, x: sp.Symbol) -> list[tuple[sp.Expr, Formula]]:
    """Places, each with the condition for its formula to be real."""
    conditions = [pair.cond for node in subterms(f) if isinstance(node, sp.Piecewise) for pair in node.args]
    equations = [equation for condition in conditions for equation in switches(condition, x)]
    return list(dict.fromkeys(root for equation in equations for root in explicit_roots(equation, x)))


def continuous_at(f: sp.Expr, x: sp.Symbol, place: sp.Expr, oracle: Oracle) -> Formula:
    try:
        sides = [limit(f, x, place, side) for side in (-1, 1)]
        # A branch may have no value at the end of its stretch, and still have a limit there.
        reached = all_of(*(substitute(defined(limit(f, x, x, side)), {x: place}) for side in (-1, 1)))
        if not any(side.has(sp.zoo, sp.nan) for side in sides) and _follows(reached, f, x, oracle):
            return all_of(*(compare(side, "==", substitute(f, {x: place})) for side in sides))
    except Undecided:
        pass
    with suppress(Undecided):
        sides = [oracle.limit(f, x, place, side) for side in (-1, 1)]
        value = substitute(f, {x: place})
        return all_of(*(sp.false if is_infinity(side) else compare(side, "==", value) for side in sides))
    return _continuous_by_definition(f, x, place)


def convex(f: sp.Expr, x: sp.Symbol, oracle: Oracle) -> Formula:
    """Continuous, with a slope to the right that never falls."""
    with suppress(Undecided):
        slope = right_slope(f, x)
        # At the foot of a power the formula of the slope may have no value, or a limit that is hard to find.
        for foot in _feet(f, x):
            if _follows(all_of(defined(foot), any_of(compare(x, "==", foot), defined(slope))), f, x, oracle):
                rising = [NeverRises(x, compare(x, side, foot), -slope) for side in "<>"]
                across = compare(slope, ">=", substitute(slope, {x: 2 * foot - x}))
                return all_of(continuous(f, x, oracle), *rising, for_all(x, compare(x, ">", foot), across))
        if _follows(defined(slope), f, x, oracle):
            return all_of(continuous(f, x, oracle), NeverRises(x, sp.true, -slope))
    y = unused("y", f, x)
    return all_of(continuous(f, x, oracle), for_all(x, sp.true, for_all(y, sp.true, below_chord(f, x, y))))


def below_chord(f: sp.Expr, x: sp.Symbol, y: sp.Symbol) -> Formula:
    """Midway between x and y."""
    return compare(2 * substitute(f, {x: (x + y) / 2}), "<=", f + substitute(f, {x: y}))


def right_slope(f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """The derivative from the right of a continuous function, wherever the result has a value."""
    try:
        *earlier, (_, last) = branches(f, x)
        slopes = [(derivative(form, x), limit(guard, x, x, 1)) for guard, form in earlier]
        return cases(*slopes, (derivative(last, x), sp.true))
    except Undecided:
        if isinstance(f, sp.Piecewise):
            raise
    if isinstance(f, PIECEWISE):
        # Where two arguments tie, their slopes say which takes over.
        pick = sp.Max(x, -x, evaluate=False) if isinstance(f, sp.Abs) else f
        first, *others = (value for value, _ in alternatives(f))
        rest = rebuild(pick, others)
        both = [right_slope(first, x), right_slope(rest, x)]
        beats = "<" if isinstance(f, sp.Min) else ">"
        return cases(
            (both[0], compare(first, beats, rest)),
            (both[1], compare(rest, beats, first)),
            (rebuild(pick, both), sp.true),
        )
    names = {sp.Dummy(): arg for arg in f.args}
    outer = f.func(*names)
    return sp.Add(*(substitute(outer.diff(y), names) * right_slope(arg, x) for y, arg in names.items()))


def _feet(f: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    """Places where the base of a root or of a symbolic power is 0, as far as they have a plain formula."""
    bases = [node.base for node in subterms(f) if node.is_Pow and not node.exp.is_Integer]
    forms = [form for base in bases for form in smooth_forms(base, x) if form.is_polynomial(x)]
    return [root for form in forms if sp.degree(form, x) == 1 for root, _ in explicit_roots(form, x)]


def _follows(needed: Formula, f: sp.Expr, x: sp.Symbol, oracle: Oracle) -> bool:
    """Whether a condition holds at every x, given that f has a value."""
    known = conjuncts(defined(f))
    pending = all_of(*(part for part in conjuncts(needed) if part not in known))
    constant = all_of(*(part for part in known if x not in part.free_symbols))
    return pending is sp.true or oracle.proves(implies(constant, pending))


def cases_meet(f: sp.Expr) -> Formula:
    """Enough for continuity, if it holds at every point: each case ties with the later ones on its edges."""
    claims = []
    for node in subterms(f):
        for position, (value, condition) in enumerate(
            node.args[:-1] if isinstance(node, sp.Piecewise) else ()
        ):
            later = cases(*(pair.args for pair in node.args[position + 1 :]))
            atoms = [atom for atom in subterms(condition) if atom.is_Relational]
            edge = any_of(*(compare(atom.lhs, "==", atom.rhs) for atom in atoms))
            claims += [*map(defined, (value, condition, later)), implies(edge, compare(value, "==", later))]
    return all_of(*claims)


def _continuous_by_definition(f: sp.Expr, x: sp.Symbol, place: sp.Expr) -> Formula:
    error, reach = unused("error", f, x), unused("reach", f, x)
    close = compare(absolute(f - substitute(f, {x: place})), "<=", error)
    nearby = for_all(x, between(place - reach, x, place + reach), close)
    return for_all(error, compare(error, ">", 0), exists(reach, compare(reach, ">", 0), nearby))
