"""Rules that say what uniform calibration (Definition 3) asks beyond calibration."""

import sympy as sp

from symcalib.model.problem import AllFunctions
from symcalib.model.sentence import say
from symcalib.model.symbols import epsilon
from symcalib.tactics.measurement import Measurement, measuring
from symcalib.tactics.mistakes import compactness, same_signs_throughout
from symcalib.tactics.quantities import excess
from symcalib.tactics.rule import Conclusion, owed
from symcalib.terms import all_of, compare, for_all, implies


@measuring(uses=["definition-3", "lemma-uniform"])
def one_input(state: Measurement) -> Conclusion | None:
    """Where all inputs are alike, calibration is uniform, since the excess is continuous in η."""
    if state.problem.norm is None and not isinstance(state.problem.family, AllFunctions):
        return None
    result = say(
        "All inputs are alike, and each excess is continuous in η, so calibration is always uniform."
    )
    return Conclusion(result, {"condition": sp.true})


@measuring(uses=["definition-3", "lemma-uniform", "lemma-closing-gap"])
def no_sign_appears(state: Measurement) -> Conclusion | None:
    """A continuous calibrated loss is uniformly so iff the same signs are robust at every norm."""
    if not (compact := compactness(state)):
        return None
    steady = state.solver.condition(same_signs_throughout(state), state.given)
    outcomes = {sp.true: "That is always so.", sp.false: "That is never so."}
    result = say(
        "As φ is continuous, calibration is uniform if and only if the same signs are robust at every norm: "
        "near a norm at which one appears, the excess of its rivals tends to 0. "
        + outcomes.get(steady.term, "That is so where {where}."),
        where=steady.term,
    )
    provided = [*compact, *owed(say("these are the signs at t = 0 and t = 1"), steady)]
    return Conclusion(result, {"condition": steady.term}, provided)


@measuring(uses=["definition-3", "lemma-calibration-function"])
def positive_infimum(state: Measurement) -> Conclusion:
    """Calibration is uniform iff, for each ε, the infimum of δ over η and the norm is positive."""
    parts = [excess(state, mistake) for mistake in state.mistakes]
    positive = all_of(*(implies(counts, compare(term, ">", 0)) for term, counts in parts))
    found = state.solver.condition(
        for_all(epsilon, all_of(*state.question.restrictions), positive), state.given
    )
    outcomes = {sp.true: "is always positive", sp.false: "is always 0 for some ε"}
    outcome = outcomes.get(found.term, "is positive for every ε if and only if {where}")
    result = say(f"The infimum of δ over η and the norm {outcome}.", where=found.term)
    return Conclusion(result, {"condition": found.term}, owed(say("this is the condition"), found))


@measuring(uses=["definition-3"])
def calibrated_and_uniform(state: Measurement) -> Conclusion:
    """Both conditions together."""
    assert state.condition is not None
    found = state.solver.condition(state.condition, state.given)
    outcomes = {sp.true: "always", sp.false: "never"}
    verdict = f"{outcomes[found.term]} uniformly calibrated" if found.term in outcomes else None
    result = say(
        f"So the loss is {verdict or 'uniformly calibrated if and only if {where}'}.", where=found.term
    )
    return Conclusion(result, {"condition": found.term}, owed(say("this is the conjunction"), found))
