"""What a solver hands back: results, and the claims that they rest on."""

from dataclasses import dataclass

import sympy as sp

from symcalib.terms import Formula

Values = dict[sp.Symbol, sp.Expr]


@dataclass(frozen=True)
class Claim:
    """A formula that is true at every point of `given`."""

    formula: Formula
    given: Formula


@dataclass(frozen=True)
class Derived:
    """A result, and the claims that show it equal to what was asked for."""

    term: sp.Basic
    claims: tuple[Claim, ...] = ()
