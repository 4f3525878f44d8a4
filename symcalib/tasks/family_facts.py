"""Whether a family is symmetric and regular, what its inputs ask for, and which criterion follows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from symcalib.model.problem import Problem
from symcalib.model.survey import FamilyFacts
from symcalib.model.symbols import t
from symcalib.solver.solver import Derived
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics import criterion, engine, families, mirror
from symcalib.tactics.robustness import furthest, some_escapes
from symcalib.tactics.state import KINDS, Goal, Kind, State
from symcalib.tasks.bounds import stage_of, through
from symcalib.tasks.worker import Progress
from symcalib.terms import (
    Binder,
    Formula,
    all_of,
    any_of,
    compare,
    contains,
    for_all,
    negation,
    substitute,
)
from symcalib.terms.errors import Contradiction, Undecided

# Whether some hypothesis is positive on the whole ball, and whether some is negative.
_SIGNS = {
    "distinguishing": (True, True),
    "only_positive": (True, False),
    "only_negative": (False, True),
    "vacuous": (False, False),
}


def facts(problem: Problem) -> Iterator[Progress[FamilyFacts]]:
    known = FamilyFacts()
    try:
        yield Progress("testing for symmetry", known)
        state, _ = through(families.symmetry, problem)
        known = replace(known, symmetric=sp.true if state.symmetric else None)
        yield Progress("sorting the norms", known)
        norms = _norms(state)
        known = replace(known, norms=norms, criterion=_criterion(state, norms))
        yield Progress("testing for regularity", known)
        # What a family reaches at one norm it reaches at every larger one.
        known = replace(known, regular=_condition(state, substitute(norms["distinguishing"], {t: sp.S.One})))
        if not state.symmetric:
            yield Progress("testing for symmetry", known)
            known = replace(known, symmetric=_symmetric(state))
    except Undecided as obstacle:
        known = replace(known, reason=str(obstacle))
    yield Progress("done", known)


def _norms(state: State) -> dict[str, Formula]:
    def robust(unless: Kind) -> Formula:
        somewhere = any_of(*(_checked(state, some_escapes(state, chart, unless)) for chart in state.charts))
        return _condition(state, somewhere, state.norms)

    positive = robust("low")
    both = (positive, positive if state.symmetric else robust("high"))
    kinds = {
        name: all_of(*(where if sign else negation(where) for where, sign in zip(both, signs, strict=True)))
        for name, signs in _SIGNS.items()
    }
    return {name: _condition(state, where, state.norms) for name, where in kinds.items()}


def _criterion(state: State, norms: dict[str, Formula]) -> str:
    """The engine chooses, as it does in `derive`. With no loss, it needs no hypotheses to compare."""
    goals = tuple(
        Goal(all_of(state.norms, norms[name]), *signs)
        for name, signs in _SIGNS.items()
        if any(signs) and norms[name] is not sp.false
    )
    state = replace(state, goals=goals, reach=dict.fromkeys(KINDS, ()))
    _, step = engine.apply_stage(stage_of(criterion.general_criterion), state)
    assert step is not None
    return step.uses[0]


def _symmetric(state: State) -> Formula:
    if _is_lopsided(state) or _condition(state, mirror.mirrored_at_origin(state)) is sp.false:
        return sp.false
    return _condition(state, for_all(t, state.norms, mirror.mirrored(state)))


def _is_lopsided(state: State) -> bool:
    """Whether f(x) is proved to reach further to one side than to the other, at inputs of norm 1."""
    if len(state.charts) == 1 and is_transcendental((chart := state.charts[0]).value):
        with suppress(Undecided):
            excess = sum(_checked(state, furthest(state, chart, chart.value, side)) for side in (1, -1))
            return state.solver.proves(compare(substitute(excess, {t: sp.S.One}), "!=", 0), state.given)
    return False


def _condition(state: State, formula: Formula, context: Formula = sp.true) -> Formula:
    given = all_of(state.given, context)
    if contains(formula, Binder) or not is_transcendental(formula):
        return _checked(state, state.solver.condition(formula, given, first=[t]))
    # Solving would only spell out the same comparison in exponentials, case by case.
    for verdict, claim in ((sp.true, formula), (sp.false, negation(formula))):
        if state.solver.proves(claim, given):
            return verdict
    return _checked(state, state.solver.simplified(formula, given))


def _checked(state: State, found: Derived) -> sp.Basic:
    if any(state.solver.counterexample(claim) is not None for claim in found.claims):
        raise Contradiction("the symbolic check failed")
    return found.term
