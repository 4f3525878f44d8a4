"""A point without a closed form, named by its equation and its interval."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from math import prod
from typing import Any, TypeVar

import sympy as sp
from flint import arb, fmpq
from sympy.core.symbol import Str

from symcalib.terms.precision import working_precision

Number = TypeVar("Number", bound=Any)  # floats or balls

# One variable serves every equation, so equal points are equal terms, and no substitution can capture it.
_UNKNOWN = sp.Dummy("u", dummy_index=0)
# An infinite end is kept as a word, since a term that has ∞ in it is taken for one that may be infinite.
_ENDLESS = {-sp.oo: Str("-oo"), sp.oo: Str("oo")}
_INFINITE = {word: end for end, word in _ENDLESS.items()}
_HALVINGS = 40  # of the distance to an end, in the search for a change of sign
_OPERATIONS: dict[type, Callable[..., arb]] = {
    sp.Add: lambda *terms: sum(terms, arb(0)),
    sp.Mul: lambda *factors: prod(factors, start=arb(1)),
    sp.Pow: lambda base, exponent: (exponent * base.log()).exp(),
    type(sp.E): arb.const_e,
    type(sp.pi): arb.pi,
    **{function: getattr(arb, function.__name__) for function in (sp.exp, sp.log, sp.tanh, sp.atan, sp.erf)},
}


class Equation(sp.Expr):
    """A number that belongs to the equation f(u) = 0 on the open interval (low, high)."""

    is_Atom = True  # so that SymPy's simplifications leave the equation as it is
    is_commutative = True
    is_real = True

    def __new__(cls, f: sp.Expr, u: sp.Symbol, low: sp.Basic | float, high: sp.Basic | float) -> "Equation":
        ends = [end if isinstance(end, sp.Basic) else sp.Number(end) for end in (low, high)]
        if u != _UNKNOWN:
            if not u.is_Symbol or any(u in part.free_symbols for part in (*ends, *f.atoms(Equation))):
                raise ValueError("the unknown must be a name that no end and no inner point depends on")
            f = f.xreplace({u: _UNKNOWN})
        node: Equation = sp.Expr.__new__(cls, f, _UNKNOWN, *(_ENDLESS.get(end, end) for end in ends))
        return node

    @property
    def ends(self) -> tuple[sp.Expr, sp.Expr]:
        low, high = (_INFINITE.get(end, end) for end in self.args[2:])
        return low, high

    def at(self, place: sp.Expr) -> sp.Expr:
        """f(place)."""
        f = self.args[0]
        return f.xreplace({inner: inner for inner in f.atoms(Equation)} | {_UNKNOWN: place})

    @property
    def free_symbols(self) -> set[sp.Symbol]:
        return set().union(*(arg.free_symbols for arg in self.args)) - {_UNKNOWN}

    @property
    def is_number(self) -> bool:
        return not self.free_symbols

    def unknown(self) -> sp.Symbol:
        """A letter for the variable that no parameter of the equation has."""
        taken = {symbol.name for symbol in self.free_symbols}
        return sp.Symbol(next(x for n in range(len(taken) + 1) if (x := f"u_{n}" if n else "u") not in taken))

    def _eval_subs(self, old: sp.Basic, _: sp.Basic) -> sp.Basic | None:
        return self if _UNKNOWN in old.free_symbols else None

    def _sympystr(self, printer: Any) -> str:
        parts = (self.at(self.unknown()), self.unknown(), *self.ends)
        return f"{type(self).__name__}({', '.join(map(printer.doprint, parts))})"


class HasOneZero(Equation):
    """1 if f is defined on the interval, has just one zero there, and changes its sign at it. Otherwise 0."""


class OnlyZero(Equation):
    """`OnlyZero(f, u, low, high)`: the only u in the open interval with f = 0, where f changes its sign.

    Once the parameters are numbers, `evalf` finds it. It stays as it is if no single change of sign is seen.
    """

    def _eval_derivative(self, x: sp.Symbol) -> sp.Expr:
        f = self.at(u := sp.Dummy())
        return (-f.diff(x) / f.diff(u)).xreplace({u: self})

    def _eval_evalf(self, prec: int) -> sp.Expr | None:
        # SymPy asks at many precisions, and a few roundings of them serve all.
        if not (ball := enclosed(self, {}, prec + 32 - prec % -64)).is_finite():
            return None
        middle = ball.mid().fmpq()
        return sp.S.Zero if 0 in ball else sp.Float(sp.Rational(int(middle.p), int(middle.q)), precision=prec)


def trial_points(low: Number | None, high: Number | None, one: Number) -> Iterator[Number]:
    """The middle of an interval, and then points ever nearer to its two ends. None is an infinite end."""
    for n in range(1, _HALVINGS):
        for share in dict.fromkeys((one / 2**n, 1 - one / 2**n)):
            odds = share / (1 - share)
            if low is None:
                yield odds - 1 / odds if high is None else high - odds
            else:
                yield low + (odds if high is None else share * (high - low))


def closed_in(
    sign: Callable[[Number], int], points: Iterator[Number], bits: int
) -> tuple[Number, Number] | None:
    """Two near points with opposite signs. `sign` gives 0 where it cannot tell."""
    seen: dict[int, Number] = {}
    for point in points:
        if found := sign(point):
            seen[found] = point
        if len(seen) == 2:
            break
    else:
        return None
    for _ in range(2 * bits + _HALVINGS):
        if abs(seen[1] - seen[-1]) * 2**bits <= abs(seen[1]):
            break
        # A point may hit the zero itself, and then its neighbour does not.
        inner = (seen[1] + (seen[-1] - seen[1]) * eighths / 8 for eighths in (4, 3))
        if not (step := next(({found: x} for x in inner if (found := sign(x))), None)):
            break
        seen |= step
    return min(seen.values()), max(seen.values())


def enclosed(zero: OnlyZero, known: Mapping[sp.Expr, arb], bits: int) -> arb:
    """A ball around a change of sign, which is the zero if that exists. Not finite if none is seen."""
    balls = [(x, known.get(x)) for x in zero.free_symbols]
    if not all(isinstance(ball, arb) and ball.is_finite() for _, ball in balls):
        return arb("nan")
    return _enclosed(
        zero, frozenset((x, known[x].mid().fmpq(), known[x].rad().fmpq()) for x, _ in balls), bits
    )


@lru_cache(maxsize=1024)
def _enclosed(zero: OnlyZero, balls: frozenset[tuple[sp.Symbol, fmpq, fmpq]], bits: int) -> arb:
    with working_precision(2 * bits):
        known = {x: arb(middle) + arb(0, radius) for x, middle, radius in balls}
        low, high = (None if end in _ENDLESS else _ball(end, known, bits) for end in zero.ends)

        def sign(place: arb) -> int:
            if not ((low is None or low < place) and (high is None or place < high)):
                return 0
            value = _ball(zero.args[0], known | {_UNKNOWN: place}, bits)
            return int(value > 0) - int(value < 0)

        points = [x.mid() for x in trial_points(low, high, arb(1))]
        even = (points[1] + (points[2] - points[1]) * k / 12 for k in range(1, 12))
        if sum(a != b for a, b in pairwise(filter(None, map(sign, sorted([*points[:15], *even]))))) > 1:
            return arb("nan")
        found = closed_in(sign, iter(points), bits)
        return found[0].union(found[1]) if found else arb("nan")


def _ball(node: sp.Expr, known: Mapping[sp.Expr, arb], bits: int) -> arb:
    if node.is_Symbol:
        return known[node]
    if node.is_Rational or node.is_Float:
        return arb(fmpq((x := sp.Rational(node)).p, x.q))
    if isinstance(node, OnlyZero):
        return enclosed(node, known, bits)
    if node.is_Pow and node.exp.is_Integer:
        return _ball(node.base, known, bits) ** int(node.exp)
    operation = _OPERATIONS.get(type(node))
    return operation(*(_ball(arg, known, bits) for arg in node.args)) if operation else arb("nan")
