"""From a family to its checked M̲ and M̄."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symcalib.checks.sampling import check_bounds
from symcalib.model.derivation import Obligation, Step
from symcalib.model.problem import ExpressionFamily, Networks, Problem, Weight
from symcalib.model.sentence import Sentence, say
from symcalib.model.survey import BoundsAnswer
from symcalib.model.symbols import s
from symcalib.solver.solver import Claim
from symcalib.tactics import continuity, engine
from symcalib.tactics.bounds import BallBounds, ball_bounds_of
from symcalib.tactics.rule import Rule
from symcalib.tactics.state import State
from symcalib.tasks.driver import at_random, symbolically
from symcalib.tasks.worker import Progress
from symcalib.terms import (
    all_of,
    between,
    compare,
    greatest,
    infimum,
    substitute,
    supremum,
)
from symcalib.terms.errors import Undecided

_SECOND_PROOF_EFFORT = 5_000  # cells

_ANY_FUNCTION = say(
    "M̲ and M̄ have no formula on this family: a measurable function can have any M̲ ≤ f(x) ≤ M̄ at any input, "
    "and either may be infinite."
)


def ball_bounds(problem: Problem, seed: int) -> Iterator[Progress[BoundsAnswer]]:
    known = BoundsAnswer(problem, problem.assumptions)
    try:
        yield Progress("checking the family", known)
        state, steps = through(continuity.without_jumps, problem)
        family, notes = _with_a_formula(state)
        known = replace(known, assumptions=state.assumptions, steps=steps, notes=notes)
        if family is not None:
            yield Progress("deriving M̲ and M̄", known)
            r = state.fresh("r")
            found = ball_bounds_of(
                family.expression, family.weights, problem.radius, state.given, state.solver, r
            )
            yield Progress("checking M̲ and M̄", known)
            known = yield from _checked(known, state, family, found, seed)
    except Undecided as obstacle:
        known = replace(known, reason=str(obstacle))
    yield Progress("done", known)


def through(last: Rule, problem: Problem) -> tuple[State, tuple[Step, ...]]:
    """The engine's stages, as far as the one that has this rule."""
    state, steps = engine.start(problem), []
    for stage in engine.STAGES[: engine.STAGES.index(stage_of(last)) + 1]:
        state, step = engine.apply_stage(stage, state)
        steps += [step] if step else []
    return state, tuple(steps)


def stage_of(rule: Rule) -> engine.Stage:
    return next(stage for stage in engine.STAGES if rule in stage.rules)


def _with_a_formula(state: State) -> tuple[ExpressionFamily | None, tuple[Sentence, ...]]:
    """The hypotheses whose bounds have a closed form, and what can be said of the others."""
    family = state.problem.family
    if isinstance(family, ExpressionFamily):
        return family, ()
    if not isinstance(family, Networks):
        return None, (_ANY_FUNCTION,)
    c, steepest = state.fresh("c"), family.outer * family.inner
    neuron = ExpressionFamily(c * greatest(0, s), (Weight(c, -steepest, steepest),))
    notes = (
        say(
            "The formulas are those of one neuron, f(x) = {h} with s = w·x, ‖w‖ = 1 and {range}.",
            h=neuron.expression,
            range=neuron.weights[0].formula,
        ),
        say(
            "A wider network has no closed form. At any width it has the Lipschitz constant {steepest}, so "
            "f(x) − {reach} ≤ M̲ ≤ f(x) ≤ M̄ ≤ f(x) + {reach}. One neuron attains every extreme that "
            "matters for calibration (lemma-one-neuron).",
            steepest=steepest,
            reach=steepest * state.problem.radius,
        ),
    )
    return neuron, notes


def _checked(
    known: BoundsAnswer, state: State, family: ExpressionFamily, found: BallBounds, seed: int
) -> Generator[Progress[BoundsAnswer], None, BoundsAnswer]:
    problem, r = state.problem, state.fresh("r")
    along, ball = substitute(family.expression, {s: r}), between(s - problem.radius, r, s + problem.radius)
    given = all_of(state.given, between(-1, s, 1), *(weight.formula for weight in family.weights))
    # A continuous function attains its infimum and supremum on the ball.
    outright = [
        Obligation(
            say("both are bounds, and are attained"), compare(extremum(r, ball, along), "==", form), given
        )
        for extremum, form in ((infimum, found.lower), (supremum, found.upper))
    ]
    opening = say("M̲ and M̄ are the least and greatest value of {h} for {ball}.", h=along, ball=ball)
    steps = (*known.steps, Step("ball-bounds", ("lemma-ball-bounds",), opening), *found.steps)
    # The rules' side conditions are a proof already. This second one is added wherever it can be settled.
    with suppress(Undecided):
        for each in outright:
            state.solver.counterexample(Claim(each.claim, each.given), _SECOND_PROOF_EFFORT)
        result = say("Checked without the rules: both are bounds, and both are attained.")
        steps += (Step("bound-and-attained", (), result, tuple(outright)),)
    known = yield from symbolically(known, steps, state.solver)
    if known.reason:
        return known
    forms = found.lower, found.upper
    check = partial(check_bounds, family, problem.radius, state.assumptions, *forms, seed, problem.p)
    return (
        yield from at_random(replace(known, lower=found.lower, upper=found.upper, steps=steps), seed, check)
    )
