"""Uniform calibration: the checked condition for calibration, and what Definition 3 adds to it."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

import sympy as sp

from symcalib.checks.sampling.quantities import check_limit_witness, check_uniformity
from symcalib.model.derivation import Answer, Inequality, Status, Step
from symcalib.model.errors import is_internal
from symcalib.model.problem import Problem
from symcalib.model.quantity import uniform_delta
from symcalib.model.sentence import say
from symcalib.tactics import engine
from symcalib.tactics.limit_witness import find_limit_witness
from symcalib.tactics.measurement import Measurement
from symcalib.tactics.state import State
from symcalib.tasks import derive as pipeline
from symcalib.tasks.driver import at_random, awaiting, refuted, symbolically
from symcalib.tasks.worker import Progress
from symcalib.terms import Formula, all_of, negation
from symcalib.terms.errors import Undecided

_STATUS: dict[object, Status] = {sp.true: "calibrated", sp.false: "not_calibrated"}
_NO_WITNESS = say("No single input is a witness: the excess tends to 0 only along a sequence of inputs.")


def answer(problem: Problem, seed: int) -> Iterator[Progress[Answer]]:
    """As `pipeline.answer`."""
    known = Answer(problem, problem.assumptions)
    ordinary: Iterator[Progress[Answer]] = iter(())  # it waits at its verdict until this proof is finished
    try:
        yield Progress("checking the assumptions", known)
        state = engine.start(problem)
        for stage in engine.PREPARATION:
            yield Progress(stage.activity, known)
            state, step = engine.apply_stage(stage, state)
            steps = (*known.steps, step) if step else known.steps
            known = replace(known, assumptions=state.assumptions, bounds=state.bounds, steps=steps)
        yield Progress(engine.UNIFORMITY.activity, known)
        state, step = engine.apply_stage(engine.UNIFORMITY, Measurement.of(state, uniform_delta(problem)))
        added = [step] if step else []
        vanishing = sp.false if state.condition is None else negation(state.condition)
        plain = replace(known, condition=sp.true)
        if state.condition is not sp.false:
            ordinary = pipeline.answer(problem, seed)
            for progress in ordinary:
                plain, known = progress.known, _without_verdict(progress.known)
                if plain.condition is not None:
                    break
                yield Progress(progress.activity, known)
            else:
                return
            yield Progress(engine.UNIFORMITY.activity, known)
        if state.condition is None and plain.condition is not sp.false:
            state = replace(state, assumptions=(*state.assumptions, plain.condition))
            state = _applied(engine.UNIFORM_STAGES, state, added)
        extra = sp.true if state.condition is None else state.condition
        state = replace(state, assumptions=known.assumptions, condition=all_of(plain.condition, extra))
        state = _applied([engine.CONJUNCTION], state, added)
        inequalities = (*plain.inequalities, *[Inequality(state.norms, extra)] * (extra is not sp.true))
        claimed = replace(plain, steps=(*plain.steps, *added), inequalities=inequalities)
        known = yield from _proved(state, known, claimed, vanishing)
    except Undecided as obstacle:
        known = replace(known, reason=str(obstacle))
    known = yield from _resumed(ordinary, known, seed)
    if (condition := known.condition) is not None:
        assumed = replace(state.problem, assumptions=state.assumptions)
        known = yield from at_random(
            known, seed, lambda: check_uniformity(assumed, condition, vanishing, seed)
        )
        if known.witness is None and condition is not sp.true:
            known = replace(known, notes=(*known.notes, _NO_WITNESS))
    yield Progress("done", known)


def _resumed(
    ordinary: Iterator[Progress[Answer]], known: Answer, seed: int
) -> Generator[Progress[Answer], None, Answer]:
    """`known` with the random check of ordinary calibration, and with what the theorems say of that."""
    yield Progress("running the random check", known if known.reason else awaiting(known, seed))
    for progress in ordinary:
        plain = progress.known
        known = replace(known, random=plain.random, notes=plain.notes)
        if is_internal(plain.reason):
            known = known.stopped(str(plain.reason))
        yield Progress(progress.activity, known if known.reason else awaiting(known, seed))
    return known


def _without_verdict(plain: Answer) -> Answer:
    """Calibration is necessary for uniform calibration, and no more."""
    necessary = plain.necessary if plain.condition is None else plain.condition
    return replace(
        plain, status="undecided", condition=None, witness=None, sufficient=None, necessary=necessary
    )


def _applied(stages: Sequence[engine.Stage], state: State, steps: list[Step]) -> State:
    for stage in stages:
        state, step = engine.apply_stage(stage, state)
        steps += [step] if step else []
    return state


def _proved(
    state: State, known: Answer, claimed: Answer, vanishing: Formula
) -> Generator[Progress[Answer], None, Answer]:
    """`claimed` with its verdict and its witness, or else `known` with the reason."""
    unchecked = claimed.steps[len(known.steps) :] if known.symbolic else claimed.steps
    known = yield from symbolically(known, unchecked, state.solver)
    if known.reason:
        return known
    witness = claimed.witness
    if witness is None and vanishing is not sp.false:
        yield Progress("finding a witness", known)
        witness = find_limit_witness(state, vanishing)
        if fault := check_limit_witness(replace(state.problem, assumptions=state.assumptions), witness):
            yield from refuted(known, f"no witness could be confirmed: {fault}")
    status = _STATUS.get(state.condition, "conditional")
    return replace(
        claimed, status=status, condition=state.condition, witness=witness, symbolic=known.symbolic
    )
