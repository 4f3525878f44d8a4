"""Guesses at writing an atom as two simpler parts with the same sign right of 0."""

from collections.abc import Iterator

import sympy as sp

from symcalib.solver.transcendental.cases import Case
from symcalib.solver.transcendental.kernels import (
    argument_of,
    function_of,
    is_plainly_positive,
    kernels_in,
    unflat,
)
from symcalib.terms import sorted_symbols, substitute

PLACES = (sp.Rational(1, 8), sp.S.One, sp.S(4))


def likely_parts(case: Case, atom: sp.Expr, variable: sp.Symbol) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """One part is the atom with an exponential set to 1 or a parameter to 0. Both are smooth everywhere."""
    moving = [kernel for kernel in kernels_in(atom) if unflat(kernel).has(variable)]
    # With fewer kernels, differentiating removes them one by one.
    if len(moving) < 2 or not atom.has(variable):
        return
    if not all(_is_smooth(kernel, [variable, *moving]) for kernel in moving):
        return
    parameters = unflat(atom).free_symbols - {variable}
    if not parameters <= set(case.splitter.symbols):
        return
    live = case.splitter.live(case.facts, case.solved)
    for symbol in sorted_symbols(atom):
        is_exponential = symbol in moving and function_of(symbol) is sp.exp
        if is_exponential or symbol in parameters:
            simpler = substitute(atom, {symbol: sp.S.One if is_exponential else sp.S.Zero})
            parts = (atom - simpler, simpler)
            columns = [
                case.splitter.rough_signs(part, {variable: place} | case.solved)
                for part in parts
                for place in PLACES
            ]
            if simpler != 0 and live and not any({1, -1} <= {column[i] for column in columns} for i in live):
                yield parts


def _is_smooth(kernel: sp.Symbol, moving: list[sp.Symbol]) -> bool:
    argument = argument_of(kernel)
    denominators = [
        node.base for node in argument.atoms(sp.Pow) if node.exp < 0 and function_of(node.base) is not sp.exp
    ]
    has_pole = any(base.has(*moving) and not is_plainly_positive(base) for base in denominators)
    return not has_pole and (function_of(kernel) is not sp.log or is_plainly_positive(argument))
