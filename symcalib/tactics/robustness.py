"""Whether some hypothesis keeps one sign on its whole ball, as a formula for the solver."""

from contextlib import suppress

import sympy as sp

from symcalib.solver.polynomial.candidates import solved_for
from symcalib.solver.solver import Claim, Derived
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.bounds import Question, extremes
from symcalib.tactics.state import Chart, Kind, State
from symcalib.terms import Formula, all_of, compare, exist, negation, sorted_symbols
from symcalib.terms.branches import defined
from symcalib.terms.errors import Undecided


def some_escapes(state: State, chart: Chart, kind: Kind) -> Derived:
    """That not every hypothesis of the chart is of this kind, "low" or "high"."""
    # The exact procedure removes the quantifiers of any other chart.
    if is_transcendental(chart.value) and state.problem.target == "adversarial":
        with suppress(Undecided):
            term, side, relation = (chart.lower, 1, ">") if kind == "low" else (chart.upper, -1, "<")
            best = furthest(state, chart, term, side)
            return Derived(_solved(compare(best.term, relation, 0)), best.claims)
    return Derived(exist(chart.variables, chart.box, negation(state.is_of_kind(chart, kind))))


def furthest(state: State, chart: Chart, term: sp.Expr, side: int) -> Derived:
    """The supremum (side 1) or infimum (−1) over the chart, by the rules for M̲ and M̄ in each variable."""
    claims = []
    for done, each in enumerate(chart.ranges, start=1):
        given = all_of(state.given, state.norms, *(later.formula for later in chart.ranges[done:]))
        if not each.is_bounded or not state.solver.proves(defined(term), given):
            raise Undecided("the rules need a bounded range, and a value beyond it too")
        found = extremes(Question(term, each.symbol, each.low, each.high, given, state.solver))
        term = found.upper if side > 0 else found.lower
        claims += [Claim(owed.claim, owed.given) for step in found.steps for owed in step.obligations]
    return Derived(term, tuple(claims))


def _solved(atom: Formula) -> Formula:
    """For the bound on a bias, if there is one."""
    return next((compare(x, *bound) for x in sorted_symbols(atom) if (bound := solved_for(atom, x))), atom)
