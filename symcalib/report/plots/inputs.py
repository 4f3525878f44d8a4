"""The norm and the η at which an inner risk is drawn."""

import numpy as np
import sympy as sp

from symcalib.model.problem import Problem
from symcalib.model.symbols import eta, t
from symcalib.report.plots.numbers import evaluated
from symcalib.report.plots.setting import Values
from symcalib.terms import Formula, all_of, substitute, subterms

_TIE = 1e-12  # so that |0.6 − 0.5| ≥ 0.1
_SHARES = list(dict.fromkeys(sp.Rational(p, q) for q in (4, 2, 10, 100) for p in range(q, -1, -1)))


def allowed_input(problem: Problem, values: Values) -> Values | None:
    """The values, with a simple t and η where they have none. None if none is found that is allowed."""
    allowed = substitute(all_of(*problem.setting.restrictions), values)
    # At η = ½ only straddlers are bad.
    usual = sp.S.Half if problem.setting.target.has_straddlers else sp.Rational(3, 4)
    norms = [sp.S.One, *_SHARES, *_edges(allowed, t)]
    if problem.norm is not None:
        norms = [substitute(problem.norm, values)]
    etas = [usual, *_SHARES, *_edges(allowed, eta)]
    norms, etas = ([values[x]] if x in values else tried for x, tried in ((t, norms), (eta, etas)))
    fits = np.argwhere(evaluated(allowed, {t: [[x] for x in norms], eta: etas}, _TIE))
    return {**values, t: norms[fits[0, 0]], eta: etas[fits[0, 1]]} if fits.size else None


def _edges(allowed: Formula, variable: sp.Symbol) -> list[sp.Expr]:
    """Where a straight condition turns, since an equation allows nothing else."""
    gaps = (x.lhs - x.rhs for x in subterms(allowed) if x.is_Relational and x.free_symbols == {variable})
    lines = (x for x in gaps if x.is_polynomial(variable) and sp.degree(x, variable) == 1)
    return [x for line in lines if 0 <= (x := -line.subs(variable, 0) / line.diff(variable).expand()) <= 1]
