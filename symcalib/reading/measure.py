"""What the limits need to know about a term, and where the term may be undefined."""

from functools import lru_cache
from typing import Literal, NamedTuple

import sympy as sp
from sympy.functions.elementary.piecewise import ExprCondPair

from symcalib.model.written import by_label, inf, sup
from symcalib.reading.limits import (
    MAX_COMPOSITION,
    MAX_DEGREE,
    MAX_DEPTH,
    MAX_DIGITS,
    MAX_PARAMETERS,
    MAX_PIECES,
    MAX_ROOT,
    MAX_SIZE,
)
from symcalib.reading.refusal import Refusal
from symcalib.terms.zeros import OnlyZero

# What a term needs in order to be defined. "cases" stands for all that a Piecewise needs in its branches.
Need = tuple[Literal["nonzero", "nonnegative", "cases"], sp.Expr]

NUMBER_TOO_LARGE = f"a number would have more than {MAX_DIGITS:,} digits"
DEGREE_TOO_HIGH = f"the degree is above the limit of {MAX_DEGREE}"
ROOT_TOO_HIGH = f"the denominator of an exponent is above the limit of {MAX_ROOT:,}; write 1/3 for 0.3333"

_LARGEST = 10**MAX_DIGITS
_SMOOTH = (sp.exp, sp.log, sp.tanh, sp.atan, sp.erf)
_WRITTEN = (inf, sup, by_label)
_NODES = (sp.Add, sp.Mul, sp.Pow, sp.Min, sp.Max, sp.Abs, sp.Piecewise, ExprCondPair, sp.And, sp.Or, sp.Rel)


class Measure(NamedTuple):
    size: int = 1
    depth: int = 1
    composition: int = 0
    corners: int = 0
    degree: int = 0
    constant: bool = True
    infinite: bool = False
    needs: frozenset[Need] = frozenset()


_CONSTANT, _SYMBOL, _INFINITE = Measure(), Measure(degree=1, constant=False), Measure(infinite=True)


def measure(term: sp.Basic) -> Measure:
    """Refuses a term that is past a limit or outside the term language."""
    if term.is_Rational:
        if abs(term.p) >= _LARGEST or term.q >= _LARGEST:
            raise Refusal(NUMBER_TOO_LARGE)
        return _CONSTANT
    if term.is_Symbol:
        return _SYMBOL
    if isinstance(term, OnlyZero):
        inner = measure(
            sp.Add(term.args[0], *(end for end in term.ends if not end.is_Number), evaluate=False)
        )
        # Like a parameter, it has no value until it is shown to exist.
        return _SYMBOL._replace(size=1 + inner.size, depth=1 + inner.depth, composition=1 + inner.composition)
    if isinstance(term, sp.CRootOf) and term.is_real:
        return _CONSTANT
    if term.args:
        return _measure_node(term)
    if term is sp.oo or term is sp.S.NegativeInfinity:
        return _INFINITE
    if any(term is known for known in (sp.true, sp.false, sp.E, sp.pi)):
        return _CONSTANT
    raise Refusal("this is not a real number")


def within_limits(term: sp.Basic) -> sp.Basic:
    measure(term)
    if len(term.free_symbols) > MAX_PARAMETERS + 1:
        raise Refusal(f"there are more parameters than the limit of {MAX_PARAMETERS}")
    return term


@lru_cache(maxsize=MAX_SIZE // 4)
def _measure_node(term: sp.Basic) -> Measure:
    if not isinstance(term, _NODES + _SMOOTH + _WRITTEN):
        raise Refusal("this is not a real number")
    columns = zip(*map(measure, term.args), strict=True)
    sizes, depths, compositions, corners, degrees, constants, infinites, needs = columns
    result = Measure(
        size=1 + sum(sizes),
        depth=1 + max(depths),
        composition=max(compositions) + isinstance(term, _SMOOTH),
        corners=sum(corners) + _own_corners(term),
        degree=_degree(term, degrees),
        constant=all(constants) and not isinstance(term, _WRITTEN),
        infinite=any(infinites),
        needs=_needs(term, frozenset().union(*needs)),
    )
    if result.degree > MAX_DEGREE:
        raise Refusal(DEGREE_TOO_HIGH)
    if result.corners >= MAX_PIECES:
        raise Refusal(f"there are more pieces than the limit of {MAX_PIECES:,}")
    if result.depth > MAX_DEPTH:
        raise Refusal(f"operations are nested deeper than the limit of {MAX_DEPTH}")
    if result.composition > MAX_COMPOSITION:
        raise Refusal(f"exp, log and their like are nested deeper than the limit of {MAX_COMPOSITION}")
    if result.size > MAX_SIZE:
        raise Refusal(f"written out, it has more parts than the limit of {MAX_SIZE:,}")
    return result


def _own_corners(term: sp.Basic) -> int:
    if isinstance(term, sp.Min | sp.Max | sp.Piecewise):
        return len(term.args) - 1
    return int(isinstance(term, sp.Abs))


def _degree(term: sp.Basic, degrees: tuple[int, ...]) -> int:
    if term.is_Mul:
        return sum(degrees)
    if term.is_Pow and term.exp.is_Rational:
        if term.exp.q > MAX_ROOT:
            raise Refusal(ROOT_TOO_HIGH)
        return degrees[0] * int(-(-abs(term.exp.p) // term.exp.q))
    return degrees[0] if isinstance(term, ExprCondPair) else max(degrees)


def _needs(term: sp.Basic, inherited: frozenset[Need]) -> frozenset[Need]:
    if isinstance(term, sp.Piecewise):
        return frozenset({("cases", term)}) if inherited else inherited
    if term.is_Pow:
        return inherited | needs_of_power(term.base, term.exp)
    if isinstance(term, sp.log):
        return inherited | needs_of_logarithm(term.args[0])
    return inherited


def needs_of_power(base: sp.Expr, exponent: sp.Expr) -> frozenset[Need]:
    needs = frozenset() if exponent.is_Integer else _nonnegative(base)
    # SymPy writes 1/x**p as x**(-p).
    return needs | _nonzero(base) if exponent.could_extract_minus_sign() else needs


def needs_of_logarithm(argument: sp.Expr) -> frozenset[Need]:
    return _nonnegative(argument) | _nonzero(argument)


def _nonzero(term: sp.Expr) -> frozenset[Need]:
    if measure(term).constant or _is_plainly_positive(term, strictly=True):
        return frozenset()
    if term.is_Mul:
        return frozenset().union(*map(_nonzero, term.args))
    return (
        _nonzero(term.args[0]) if term.is_Pow or isinstance(term, sp.Abs) else frozenset({("nonzero", term)})
    )


def _nonnegative(term: sp.Expr) -> frozenset[Need]:
    if measure(term).constant or _is_plainly_positive(term, strictly=False):
        return frozenset()
    # SymPy moves positive factors out of a root, which changes nothing about where it is defined.
    signed = [part for part in sp.Mul.make_args(term) if not _is_plainly_positive(part, strictly=True)]
    signed = [sp.sign(part) if part.is_Rational else part for part in signed]
    return frozenset({("nonnegative", sp.Mul(*signed))})


def _is_plainly_positive(term: sp.Expr, strictly: bool) -> bool:
    """True only if the form of the term shows it to be positive, or at least zero, for all real values."""
    if term.is_Rational:
        return bool(term.p > 0 if strictly else term.p >= 0)
    if isinstance(term, sp.exp | sp.NumberSymbol) or (term.is_Dummy and term.is_positive):
        return True
    if not strictly and (
        isinstance(term, sp.Abs) or (term.is_Pow and term.exp.is_Integer and term.exp.is_even)
    ):
        return True
    if term.is_Pow:
        return _is_plainly_positive(term.base, strictly)
    signs = (_is_plainly_positive(part, strictly) for part in term.args)
    if term.is_Add:
        return all(_is_plainly_positive(x, strictly=False) for x in term.args) and (
            not strictly or any(signs)
        )
    if isinstance(term, sp.Max):
        return any(signs)
    return isinstance(term, sp.Mul | sp.Min) and all(signs)
