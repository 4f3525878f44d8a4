"""The rule for supremum-based losses on networks, which are decided by the slopes of φ at 0."""

from functools import partial

import sympy as sp

from symcalib.model.derivation import Inequality, Obligation
from symcalib.model.problem import Networks
from symcalib.model.sentence import say
from symcalib.model.symbols import t
from symcalib.solver.shape import continuous_at, is_curved
from symcalib.tactics.rule import Conclusion, owed, rule
from symcalib.tactics.state import State
from symcalib.terms import NeverRises, all_of, any_of, compare, exists, negation


@rule(uses=["lemma-slopes-at-zero"])
def slopes_at_zero(state: State) -> Conclusion | None:
    """Just above t = γ, a neuron gains next to nothing on one label, so it must lose nothing on the other."""
    problem, solver = state.problem, state.solver
    if not (isinstance(problem.family, Networks) and problem.sup and problem.target == "adversarial"):
        return None
    # For lines the exact procedure is quick, and leaves an inequality in t.
    if problem.norm is not None or not state.goals or not is_curved(problem.loss, t):
        return None
    u, zero = state.fresh("u"), sp.S.Zero
    loss = problem.loss_at(u)
    left, right = (solver.slope(loss, u, zero, side, state.given) for side in (-1, 1))
    level = compare(loss, "==", problem.loss_at(zero))
    flat_left, flat_right = (exists(u, compare(u, side, 0), level) for side in "<>")
    settled = any_of(
        all_of(compare(left, "<", 0), NeverRises(u, compare(u, "<=", 0), loss)),
        all_of(NeverRises(u, sp.true, loss), any_of(compare(right, "<", 0), flat_left, flat_right)),
    )
    if not solver.proves(settled, state.given):
        return None
    falls = all_of(compare(left, "==", 0), any_of(compare(right, "<", 0), negation(flat_right)))
    holds = solver.condition(falls, state.given)
    result = say(
        "As t falls to γ, a neuron's M̲ falls to 0 and its M̄ does not. It beats the function 0 at "
        "every such norm iff the slope of φ on the left of 0, which is {left}, vanishes and φ falls at once "
        "on the right, where its slope is {right}.",
        left=left,
        right=right,
    )
    unbroken = continuous_at(loss, u, zero, partial(solver.proves, given=state.given))
    provided = [
        Obligation(say("φ is continuous at 0"), unbroken, state.given),
        Obligation(say("the slopes at 0 settle the matter"), settled, state.given),
    ]
    provided += owed(say("this is where φ has such slopes"), holds)
    norms = all_of(compare(t, ">", problem.radius), compare(t, "<=", 1))
    return Conclusion(result, {"reduced": ((state.goals[0], Inequality(norms, holds.term)),)}, provided)
