"""A counterexample to uniform calibration: where a sign appears, and the best hypothesis there."""

import sympy as sp

from symcalib.kernel.facts import Facts
from symcalib.model.evidence import Witness
from symcalib.model.symbols import t
from symcalib.solver.solver import Solver, Values
from symcalib.terms import all_of, any_of, compare, infimum, infimum_over, substitute
from symcalib.terms.errors import Undecided


def find_limit_witness(facts: Facts, solver: Solver) -> Witness:
    """Where some sign is robust at t = 1 and not at t = 0. The risk must be continuous."""
    symbols = facts.problem.parameters
    positive = all_of(*(compare(symbol, ">", 0) for symbol in symbols))
    options = (
        solver.search(all_of(facts.given, facts.vanishing, x), {}, symbols) for x in (positive, sp.true)
    )
    parameters = next((each for each in options if each is not None), None)
    if parameters is None:
        raise Undecided("no parameters were found at which a sign appears")
    norm, probability = _appearance(facts, solver, parameters)
    (chart,) = facts.charts
    patch = facts.patch(chart, chart.box)
    monotone = all(goal.non_increasing for goal in facts.goals)
    risk, point = facts.risk(patch, (probability, 1 - probability), monotone), parameters | {t: norm}
    least_risk = sp.oo
    for position, variable in enumerate(chart.variables):
        where, body = substitute(chart.box, point), substitute(risk, point)
        found = solver.locate(infimum_over(chart.variables[position:], where, body))
        if found is None or not found.is_exact:
            raise Undecided("no hypothesis was found at the norm at which a sign appears")
        point[variable], least_risk = found.place, found.value
    lower, value, upper = (
        solver.eventually(substitute(term, point), t) for term in (chart.lower, chart.value, chart.upper)
    )
    fixed = {symbol: substitute(number, parameters) for symbol, number in facts.problem.values}
    everything = dict(sorted((parameters | fixed).items(), key=lambda item: str(item[0])))
    return Witness(everything, norm, probability, lower, value, upper, least_risk, limit=True)


def _appearance(facts: Facts, solver: Solver, parameters: Values) -> tuple[sp.Expr, sp.Expr]:
    """The norm, and the η that makes the new sign certain."""
    for probability, sign in ((sp.S.One, "positive"), (sp.S.Zero, "negative")):
        norms = any_of(*(goal.where for goal in facts.goals if getattr(goal, sign)))
        norms = substitute(all_of(facts.setting.norms, norms), parameters)
        found = None if norms is sp.false else solver.locate(infimum(t, norms, t))
        if found is not None and found.value is not sp.oo and (found.side or found.place != 0):
            return found.place, probability
    raise Undecided("no norm was found at which a sign appears")
