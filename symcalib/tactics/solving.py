"""Rules that write the infima out, and solve the inequalities for the parameters."""

from itertools import accumulate

import sympy as sp

from symcalib.model.derivation import Inequality
from symcalib.model.sentence import say
from symcalib.model.symbols import eta, t
from symcalib.solver.polynomial.candidates import rough_count
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.comparisons import comparisons
from symcalib.tactics.rule import Conclusion, owed, rule
from symcalib.tactics.state import State
from symcalib.terms import Binder, Infimum, all_of, conjuncts, contains, substitute, subterms
from symcalib.terms.errors import OutOfEffort

MOST_CANDIDATES = (40, 60, 160, 320)  # by the number of parameters


@rule(uses=["lemma-candidates"])
def candidates(state: State) -> Conclusion | None:
    """An infimum lies at an end of its range, at a breakpoint or at a stationary point."""
    remaining = sp.Tuple(*(each.holds for _, each in state.reduced))
    infima = [x for x in subterms(remaining) if isinstance(x, Infimum)]
    if not infima:
        return None
    if _is_too_long(state, infima):
        raise OutOfEffort("written out, the inequalities would be too long to read")
    found, inequalities = [], []
    for _, inequality in state.reduced:
        where = inequality.where
        if state.problem.norm is not None:
            where = substitute(where, {t: state.problem.norm})
        found.append(state.solver.closed_form(inequality.holds, all_of(state.given, where)))
        inequalities.append(Inequality(inequality.where, found[-1].term))
    result = say(
        "{comparisons}Each infimum is the least of the values and one-sided limits at the ends, the "
        "breakpoints and the stationary points.",
        comparisons=comparisons(state),
    )
    return Conclusion(
        result,
        {"inequalities": tuple(inequalities)},
        owed(say("the candidates left out are never the least"), *found),
    )


def _is_too_long(state: State, infima: list[Infimum]) -> bool:
    """Each candidate costs a few proofs. That pays with many parameters, which only z3 can handle."""
    left = MOST_CANDIDATES[min(len(state.problem.parameters), len(MOST_CANDIDATES) - 1)]
    costly = [x for x in infima if not is_transcendental(x) and (x.has(eta) or state.problem.parameters)]
    if any(contains(x.body, Binder) for x in costly):
        return any(x.has(eta) for x in costly)
    return any(total > left for total in accumulate(map(rough_count, costly)))


@rule()
def solve(state: State) -> Conclusion:
    """The parameters for which every inequality holds throughout its range."""
    criterion = all_of(*(inequality.formula for _, inequality in state.reduced))
    written_out = (
        None if state.inequalities is None else all_of(*(each.formula for each in state.inequalities))
    )
    found = state.solver.condition(criterion, state.given, written_out)
    inequalities = state.inequalities
    if inequalities is None and not contains(all_of(*(each.holds for _, each in state.reduced)), Infimum):
        inequalities = tuple(each for _, each in state.reduced)
    if inequalities is None:
        # The roots of a polynomial with parameters need have no formula; t is then eliminated with them.
        inequalities = tuple(Inequality(state.norms, part) for part in conjuncts(found.term) or [sp.true])
    result = say("The inequalities hold throughout if and only if {condition}.", condition=found.term)
    if found.term in (sp.true, sp.false):
        fails = "Some inequality fails" + ", whatever the parameters" * bool(state.problem.parameters)
        result = say("The inequalities always hold." if found.term else f"{fails}.")
    if state.inequalities is None and state.reduced:
        result = say("{comparisons}{result}", comparisons=comparisons(state), result=result)
    obligations = owed(say("the condition is equivalent to the inequalities"), found)
    return Conclusion(result, {"condition": found.term, "inequalities": inequalities}, obligations)
