"""The sets on which formulas in one variable are true."""

from dataclasses import dataclass

import sympy as sp

from symcalib.solver.transcendental.cases import Case
from symcalib.solver.transcendental.pieces import at_point, pieces
from symcalib.solver.transcendental.places import Place
from symcalib.terms import Formula


@dataclass(frozen=True)
class Range:
    low: Place
    high: Place
    with_low: bool
    with_high: bool


LINE = Range(-sp.oo, sp.oo, False, False)


def ranges(case: Case, where: Formula, variable: sp.Symbol) -> list[Range]:
    """The maximal intervals on which a formula without binders is true."""
    memory, key = case.memory_of(where, variable)
    if key not in memory:
        memory[key] = _ranges(case, where, variable)
    return list(memory[key])


def _ranges(case: Case, where: Formula, variable: sp.Symbol) -> list[Range]:
    found: list[Range] = []
    for piece in pieces(case, where, variable, -sp.oo, sp.oo):
        at_low = piece.low != -sp.oo and bool(at_point(case, where, variable, piece.low))
        continues = bool(found) and found[-1].high == piece.low
        if at_low or piece.form:
            start = found.pop() if at_low and continues else Range(piece.low, piece.low, at_low, at_low)
            found.append(
                Range(start.low, piece.high if piece.form else piece.low, start.with_low, not piece.form)
            )
    return found
