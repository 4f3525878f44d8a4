"""From a question about δ or ψ to a checked formula, or else to bounds at fixed numbers."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar, cast

import sympy as sp

from symcalib.checks.sampling.quantities import check_least_risks, check_quantity, enclosures
from symcalib.model.derivation import Step
from symcalib.model.evidence import RandomCheck
from symcalib.model.quantity import QuantityAnswer, Question, uniform_delta
from symcalib.model.symbols import epsilon
from symcalib.tactics import domain, engine
from symcalib.tactics.measurement import Measurement
from symcalib.tactics.state import State
from symcalib.tasks.driver import at_random, awaiting, symbolically
from symcalib.tasks.worker import Progress
from symcalib.terms import substitute
from symcalib.terms.errors import Undecided

S = TypeVar("S", bound=State)
Report = Progress[QuantityAnswer]

_TENTHS = [sp.Rational(n, 10) for n in range(1, 11)]


def closed_form(question: Question, seed: int) -> Iterator[Report]:
    """What is known before each piece of work, and last of all the answer."""
    known = QuantityAnswer(question, question.problem.assumptions)
    # The envelope at one ε depends on δ at all of them.
    first = uniform_delta(question.problem) if question.name == "psi" else question
    checks: list[Callable[[], RandomCheck]] = []
    try:
        yield Progress("checking the assumptions", known)
        state, known = yield from _applied(engine.PREPARATION, engine.start(question.problem), known)
        domain.refuse_contradictions(replace(state, assumptions=(*state.assumptions, *question.restrictions)))
        measurement, found = yield from _applied(engine.DELTA_STAGES, Measurement.of(state, first), known)
        known = yield from _proved(measurement, found, 0)
        known = awaiting(replace(known, delta=measurement.delta), seed)
        checks.append(partial(check_quantity, first, measurement.assumptions, known.delta, seed))
        if question.name == "psi":
            asked = replace(measurement, question=question)
            measurement, found = yield from _applied(engine.PSI_STAGES, asked, known)
            known = replace((yield from _proved(measurement, found, len(known.steps))), psi=measurement.psi)
            checks.append(partial(check_quantity, question, measurement.assumptions, known.psi, seed))
    except _Stopped as stop:
        known = stop.known
    except Undecided as obstacle:
        known = replace(known, reason=str(obstacle))
    known = yield from at_random(replace(known, random=None), seed, *checks)
    yield Progress("done", known)


def least_risks(known: QuantityAnswer, seed: int) -> Iterator[Report]:
    """The answer with its minimal inner risks, if they are found and proved."""
    question = known.question
    yield Progress("writing out the minimal inner risks", known)
    try:
        state = engine.start(question.problem)
        for stage in engine.PREPARATION:
            # Without goals the weights are removed at every norm, the vacuous ones included.
            goals, hidden = state.goals, stage is engine.REACH
            state, _ = engine.apply_stage(stage, replace(state, goals=()) if hidden else state)
            state = replace(state, goals=goals) if hidden else state
        state, step = engine.apply_stage(engine.LEAST_RISKS, Measurement.of(state, question))
    except Undecided:
        return
    risks = cast(Measurement, state).least_risks
    assert step and risks
    proved = yield from symbolically(known, [step], state.solver)
    if not proved.reason:
        found = replace(proved, surrogate_risk=risks[0], target_risk=risks[1], steps=(*known.steps, step))
        check = partial(check_least_risks, question, state.assumptions, *risks, seed)
        yield Progress("done", (yield from at_random(found, seed, check)))


def bounds(known: QuantityAnswer) -> Iterator[Report]:
    """The answer with enclosures, at the fixed ε or at the tenths. Every other symbol must be fixed."""
    question = known.question
    places = [question.epsilon] if question.epsilon.is_number else _TENTHS
    allowed = [
        x for x in places if sp.false not in (substitute(r, {epsilon: x}) for r in question.restrictions)
    ]
    yield Progress("computing bounds", known)
    for enclosure in enclosures(question, allowed):
        known = replace(known, enclosures=(*known.enclosures, enclosure))
        yield Progress("computing bounds", known)


class _Stopped(Exception):
    def __init__(self, known: QuantityAnswer) -> None:
        self.known = known


def _applied(
    stages: Sequence[engine.Stage], state: S, known: QuantityAnswer
) -> Generator[Report, None, tuple[S, QuantityAnswer]]:
    for stage in stages:
        yield Progress(stage.activity, known)
        try:
            state, step = cast(tuple[S, Step | None], engine.apply_stage(stage, state))
        except Undecided as obstacle:
            raise _Stopped(replace(known, reason=str(obstacle))) from None
        known = replace(known, assumptions=state.assumptions, steps=(*known.steps, *filter(None, [step])))
    return state, known


def _proved(state: State, found: QuantityAnswer, checked: int) -> Generator[Report, None, QuantityAnswer]:
    """The last step states the formula, and is held back until those after the first `checked` are proved."""
    known = yield from symbolically(
        replace(found, steps=found.steps[:-1]), found.steps[checked:], state.solver
    )
    if known.reason:
        raise _Stopped(known)
    return replace(known, steps=found.steps, claims=(*known.claims, found.steps[-1]))
