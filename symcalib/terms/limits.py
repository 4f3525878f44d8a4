"""A piecewise term or a formula just beside a place, where its branches are continuous."""

from functools import lru_cache

import sympy as sp

from symcalib.terms import Formula, all_of, any_of, compare, rewrite, substitute, subterms
from symcalib.terms.branches import PIECEWISE, branches
from symcalib.terms.errors import Undecided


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

    if any(node.is_Relational and may_jump(node, variable) for node in subterms(term)):
        raise Undecided("a condition depends on a piecewise term")
    return rewrite(term, beside)


def may_jump(term: sp.Basic, variable: sp.Symbol) -> bool:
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
