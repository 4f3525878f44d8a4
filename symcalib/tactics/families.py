"""Rules that say which triples (M̲, f(x), M̄) a family reaches at an input of norm t."""

import sympy as sp

from symcalib.model.derivation import Obligation
from symcalib.model.problem import AllFunctions, ExpressionFamily, Networks, Weight
from symcalib.model.sentence import say
from symcalib.model.symbols import s, t
from symcalib.tactics import mirror
from symcalib.tactics.bounds import ball_bounds_of
from symcalib.tactics.rule import Conclusion, rule
from symcalib.tactics.state import Chart, State, Triple
from symcalib.terms import (
    absolute,
    all_of,
    between,
    cases,
    compare,
    greatest,
    least,
    substitute,
)


@rule(uses=["lemma-one-variable"])
def one_variable(state: State) -> Conclusion | None:
    """A hypothesis h(w·x) depends on w only through s = w·x, which fills [−t, t]."""
    family = state.problem.family
    if not isinstance(family, ExpressionFamily):
        return None
    result = say(
        "At an input of norm t, f(x) = {h}, where s = w·x takes every value in [−t, t].", h=family.expression
    )
    return Conclusion(result, {"expression": (family.expression, (Weight(s, -t, t), *family.weights))})


@rule(uses=["lemma-one-neuron"])
def one_neuron(state: State) -> Conclusion | None:
    """One neuron attains every extreme that a network of any width does."""
    family = state.problem.family
    if not isinstance(family, Networks):
        return None
    steepest = family.outer * family.inner
    if state.problem.sup:
        c = state.fresh("c")
        # A ball that holds 0 is all the same to the adversarial target, so there the cut-off can wait.
        neuron = c * (s if state.problem.target == "adversarial" else greatest(0, s))
        expression = (neuron, (Weight(s, t, t), Weight(c, -steepest, steepest)))
        result = say(
            "No network does better than one neuron aligned with x, so f(x) = {h} with s = t and {range}.",
            h=neuron,
            range=between(-steepest, c, steepest),
        )
    else:
        expression = (steepest * s, (Weight(s, -t, t),))  # type: ignore[assignment]
        result = say(
            "Networks reach the same values, robustly or not, as {h} with s in [−t, t].", h=steepest * s
        )
    return Conclusion(result, {"expression": expression, "realised": _as_neuron})


def _as_neuron(triple: Triple) -> Triple:
    """A neuron is the linear function cut off at 0."""
    lower, value, upper = triple
    positive = compare(value, ">=", 0)
    return (
        cases((greatest(0, lower), positive), (lower, sp.true)),
        value,
        cases((upper, positive), (least(0, upper), sp.true)),
    )


@rule(uses=["lemma-ball-bounds", "lemma-candidates"])
def ball_bounds(state: State) -> Conclusion | None:
    """M̲ and M̄ are the least and greatest value of h on [s − γ, s + γ]."""
    if state.expression is None:
        return None
    h, (scores, *weights) = state.expression
    found = ball_bounds_of(
        h, tuple(weights), state.problem.radius, state.given, state.solver, state.fresh("r")
    )
    chart = Chart(found.lower, h, found.upper, (scores, *weights))
    if scores.low == scores.high:
        lower, value, upper = (substitute(term, {s: scores.low}) for term in (found.lower, h, found.upper))
        chart = Chart(lower, value, upper, tuple(weights))
    result = say(
        "On the ball of radius γ, M̲ = {lower} and M̄ = {upper}.", lower=found.lower, upper=found.upper
    )
    obligations = [obligation for step in found.steps for obligation in step.obligations]
    return Conclusion(result, {"charts": (chart,), "bounds": (found.lower, found.upper)}, obligations)


@rule(uses=["lemma-all-functions"])
def two_values(state: State) -> Conclusion | None:
    """Among all functions, those with at most two values on the ball are enough."""
    if not isinstance(state.problem.family, AllFunctions):
        return None
    u, v = state.fresh("u"), state.fresh("v")
    line = (Weight(u, -sp.oo, sp.oo),)
    if state.problem.sup:
        signed = (Weight(u, -sp.oo, sp.S.Zero), Weight(v, sp.S.Zero, sp.oo))
        straddlers = Chart(u, u, v, signed, connected=False)
        result = say(
            "Constants, and functions with one value of each sign on the ball, do as well as any other."
        )
    else:
        straddlers = Chart(-absolute(u), u, absolute(u), line, connected=False)
        result = say(
            "Any real number is the value f(x) of a constant, and also of a function that straddles."
        )
    charts = (Chart(u, u, u, line),) + (straddlers,) * (state.problem.target == "adversarial")
    return Conclusion(result, {"charts": charts})


@rule(uses=["lemma-all-functions"])
def constants_suffice(state: State) -> Conclusion | None:
    """If φ never increases, the constant 0 is the best function that straddles."""
    if not (isinstance(state.problem.family, AllFunctions) and state.problem.sup and len(state.charts) > 1):
        return None
    if not all(goal.non_increasing for goal in state.goals or ()):
        return None
    return Conclusion(say("As φ never increases, constants alone suffice."), {"charts": state.charts[:1]})


@rule()
def symmetry(state: State) -> Conclusion | None:
    """With each triple (M̲, f(x), M̄) the family may reach its mirror image (−M̄, −f(x), −M̲)."""
    if state.problem.target != "adversarial":
        return None
    if (identity := mirror.reflection(state)) is not None:
        box = all_of(*(each.formula for each in state.charts[0].ranges if each.symbol != s))
        owes = Obligation(say("with f the family has −f"), identity, all_of(state.given, box))
    elif state.problem.norm is None and not state.solver.proves(
        mirror.mirrored_at_origin(state), state.given
    ):
        return None
    else:
        given = all_of(state.given, state.norms)
        owes = Obligation(say("each triple has its mirror image"), mirror.mirrored(state), given)
    return Conclusion(
        say("The family is symmetric: it does for y = −1 what it does for y = +1."),
        {"symmetric": True},
        [owes],
    )
