"""The rule that refutes calibration outright: at η = ½ a hypothesis centred on 0 is as good as any."""

import sympy as sp

from symcalib.model.derivation import Inequality, Obligation
from symcalib.model.sentence import say
from symcalib.model.symbols import t
from symcalib.solver.guessing.turning_points import seems_false
from symcalib.solver.shape import convex, is_curved
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.continuity import is_unbroken, unbroken_family
from symcalib.tactics.criterion import HALF
from symcalib.tactics.rule import Conclusion, owed, rule
from symcalib.tactics.state import Gap, Goal, Patch, State
from symcalib.terms import (
    all_of,
    any_of,
    compare,
    conjuncts,
    exist,
    infimum,
    infimum_over,
    substitute,
)


@rule(uses=["lemma-centre"])
def centre_wins(state: State) -> Conclusion | None:
    """If the even part is least at 0, the narrowest hypothesis centred on 0 straddles and is optimal."""
    problem, solver = state.problem, state.solver
    goals = [goal for goal in state.goals or () if goal.positive and goal.negative]
    if not goals or problem.target != "adversarial":
        return None
    chart = state.charts[0]
    # The even-part lemma settles these at once, and leaves an inequality that shows why.
    is_plain = not (is_transcendental(chart.value) or (problem.sup and is_curved(problem.loss, t)))
    if is_plain and all(goal.non_increasing for goal in goals):
        return None
    u, largest = state.fresh("u"), {t: sp.S.One if problem.norm is None else problem.norm}
    loss = problem.loss_at(u)
    even, at_zero = loss + problem.loss_at(-u), 2 * problem.loss_at(sp.S.Zero)
    least_at_zero = compare(infimum(u, sp.true, even), ">=", at_zero)
    if seems_false(compare(even, ">=", at_zero), state.given) or not solver.proves(
        least_at_zero, state.given
    ):
        return None
    both_signs = solver.simplified(substitute(any_of(*(goal.where for goal in goals)), largest), state.given)
    where = both_signs.term
    given, box = all_of(state.given, where), substitute(chart.box, largest)
    provided = [Obligation(say("φ(u) + φ(−u) is least at 0"), least_at_zero, state.given)]
    provided += owed(say("both signs occur at the largest norm"), both_signs)
    half, because = sp.S.Zero, "φ(u) + φ(−u) is least at u = 0"
    if problem.sup:
        lower, upper = (substitute(end, largest) for end in (chart.lower, chart.upper))
        width = sp.expand_mul(upper - lower)
        moving = [x for x in chart.variables if width.has(x)]
        ranges = all_of(*(part for part in conjuncts(box) if part.has(*moving)))
        narrowest = solver.closed_form(
            infimum_over(moving, ranges, width / 2) if moving else width / 2, given
        )
        half = narrowest.term
        centred = exist(chart.variables, box, all_of(compare(lower, "==", -half), compare(upper, "==", half)))
        provided += owed(say("no hypothesis is narrower"), narrowest)
        provided.append(Obligation(say("a narrowest hypothesis is centred on 0"), centred, given))
        if half != 0:
            is_convex = convex(loss, u, lambda claim: solver.proves(claim, state.given))
            provided.append(Obligation(say("φ is convex"), is_convex, state.given))
            because = "φ is convex"
    elif is_unbroken(state):
        provided.append(unbroken_family(state))
    else:
        vanishes = exist(chart.variables, box, compare(substitute(chart.value, largest), "==", 0))
        provided.append(Obligation(say("some hypothesis has f(x) = 0"), vanishes, given))
    goal = Goal(all_of(compare(t, "==", largest[t]), where), True, True)
    failed = Inequality(goal.where, sp.false)
    result = say(
        f"As {because}, a hypothesis with {{ends}} has the minimal inner risk at η = ½. It straddles, so the "
        "criterion fails where {where}.",
        ends=say("M̲ = {lower} and M̄ = {upper}", lower=-half, upper=half) if problem.sup else "f(x) = 0",
        where=goal.where,
    )
    assert state.reach is not None and state.criterion is not None
    adds = {
        "goals": tuple(each for each in state.goals or () if each not in goals),
        "reach": state.reach | {"straddling": (Patch((u,), compare(u, "==", half), -u, u, chart),)},
        "criterion": (
            Gap(failed, goal, "straddling", HALF),
            *(g for g in state.criterion if g.goal not in goals),
        ),
        "reduced": ((goal, failed), *(pair for pair in state.reduced if pair[0] not in goals)),
    }
    return Conclusion(result, adds, provided)
