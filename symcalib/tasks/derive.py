"""From a problem to a checked answer: the rules, the symbolic check, the witness, the random check."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial

import sympy as sp

from symcalib.audit import notes
from symcalib.checks.sampling import Offer, check_condition, check_witness
from symcalib.model.derivation import Answer, Status
from symcalib.model.errors import INTERNAL
from symcalib.model.problem import Problem
from symcalib.tactics import engine
from symcalib.tactics.state import State
from symcalib.tactics.witness import failure, find_witness
from symcalib.tasks.driver import at_random, refuted, symbolically
from symcalib.tasks.worker import Progress
from symcalib.terms.errors import PartlyDecided, Undecided

_STATUS: dict[object, Status] = {sp.true: "calibrated", sp.false: "not_calibrated"}


def answer(problem: Problem, seed: int, barred: Collection[str] = ()) -> Iterator[Progress[Answer]]:
    """What is known before each piece of work, and last of all the answer. `barred` rules are not used.

    The verdict is first reported before the random check, which may yet raise `Contradiction`.
    """
    known = Answer(problem, problem.assumptions)
    try:
        yield Progress("checking the assumptions", known)
        state = engine.start(problem)
        for stage in engine.STAGES:
            yield Progress(stage.activity, known)
            state, step = engine.apply_stage(stage, state, barred)
            known = replace(
                known,
                assumptions=state.assumptions,
                bounds=state.bounds,
                inequalities=state.inequalities or tuple(each for _, each in state.reduced),
                steps=(*known.steps, step) if step else known.steps,
            )
    except Undecided as obstacle:
        if isinstance(obstacle, PartlyDecided) and stage is engine.STAGES[-1]:
            known = replace(
                known,
                sufficient=None if obstacle.sufficient is sp.false else obstacle.sufficient,
                necessary=None if obstacle.necessary is sp.true else obstacle.necessary,
            )
        yield Progress("done", replace(known, reason=str(obstacle)))
        return
    yield from _checked(state, known, seed)


def _checked(state: State, derived: Answer, seed: int) -> Iterator[Progress[Answer]]:
    condition, problem = state.condition, replace(state.problem, assumptions=state.assumptions)
    assert condition is not None
    # Until it is confirmed, the step that names the condition would be a verdict by another name.
    known = yield from symbolically(replace(derived, steps=derived.steps[:-1]), derived.steps, state.solver)
    if known.reason:
        yield Progress("done", known)
        return
    witness = fault = None
    if condition is not sp.true:
        yield Progress("finding a witness", known)
        try:
            witness = find_witness(state)
        except Undecided as obstacle:
            known = replace(known, reason=f"no witness could be confirmed: {obstacle}")
    if witness and (fault := check_witness(problem, witness)):
        fault = f"no witness could be confirmed: {fault}"
        known = known.stopped(INTERNAL + fault)
    if not known.reason:
        status = _STATUS.get(condition, "conditional")
        known = replace(known, status=status, condition=condition, witness=witness, steps=derived.steps)
        known = notes.on_consistency(known)
    # Without a witness too, since the cause may be a wrong condition.
    known = yield from at_random(
        known, seed, lambda: check_condition(problem, condition, partial(_offer, state), seed)
    )
    if fault:
        yield from refuted(known, fault)
    if not known.reason:
        yield Progress("comparing with the paper's theorems", known)  # the verdict stands if time runs out
        known = notes.with_theorems(known)
    yield Progress("done", known)


def _offer(state: State, parameters: Mapping[sp.Symbol, sp.Expr]) -> Offer:
    try:
        found = failure(state, parameters)
    except Undecided:
        return None
    return found[:2] if found else "nowhere"
