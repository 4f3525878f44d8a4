"""A finite distribution against the theorems on consistency."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import sympy as sp

from symcalib.audit import library
from symcalib.audit.affine import AffinePlane
from symcalib.audit.comparison import derivation
from symcalib.audit.plane import Plane
from symcalib.audit.setting import Setting, admissible
from symcalib.audit.survey import Survey
from symcalib.audit.swept_plane import SweptPlane, broken_lines
from symcalib.model.distribution import Atom, Met, PlaneRisks
from symcalib.model.sentence import Sentence, say
from symcalib.model.statement import PREMISES, Consistency
from symcalib.report.statements import supposed
from symcalib.tasks.worker import Progress
from symcalib.terms.errors import Undecided


def _linear(setting: Setting, atoms: tuple[Atom, ...]) -> Survey:
    return SweptPlane(setting, atoms, lines) if (lines := broken_lines(setting)) else Plane(setting, atoms)


FAMILIES: dict[str, Callable[[Setting, tuple[Atom, ...]], Survey]] = {
    "linear": _linear,
    "affine": AffinePlane,
}


def risks(known: PlaneRisks, seed: int) -> Iterator[Progress[PlaneRisks]]:
    try:
        yield Progress("checking the loss", known)
        setting = admissible(known.problem)
        plane = FAMILIES[str(known.problem.family.name)](setting, known.atoms)
        known = replace(known, limit=plane.limit)
        if known.w:
            yield Progress("computing the risks of w", known)
            known = replace(known, hypothesis=plane.risks_of(known.w))
        yield Progress("minimising the risks", known)
        known = replace(plane.survey(), w=known.w, hypothesis=known.hypothesis)
    except Undecided as obstacle:
        yield Progress("done", replace(known, reason=str(obstacle)))
        return
    for name, statement in library.statements().items():
        if isinstance(claim := statement.claim, Consistency) and setting.fits(claim):
            yield Progress(f"testing the hypotheses of {name}", known)
            met = replace(_verdict(claim, known, setting, seed), is_false=bool(statement.correction))
            known = replace(known, theorems=known.theorems | {name: met})
    yield Progress("done", known)


def _verdict(claim: Consistency, known: PlaneRisks, setting: Setting, seed: int) -> Met:
    """The first hypothesis that fails, or else the first that is undecided."""
    undecided = None
    for words, is_met in _hypotheses(claim, known, setting, seed):
        if is_met is False:
            return Met(False, words)
        undecided = undecided or (None if is_met else Met(None, words))
    return undecided or Met(True)


def _hypotheses(
    claim: Consistency, known: PlaneRisks, setting: Setting, seed: int
) -> Iterator[tuple[Sentence, bool | None]]:
    # The hypotheses come in order: one that mentions ρ has a meaning only after the one that introduces it.
    for hypothesis in claim.hypotheses:
        try:
            yield supposed(hypothesis), setting.meets((hypothesis,))
        except Undecided:
            yield supposed(hypothesis), None
            return
    yield from ((say(PREMISES[premise]), known.premises[premise]) for premise in claim.premises)
    if claim.calibrated:
        try:
            yield say("the surrogate is calibrated"), derivation(setting.problem, seed).condition is sp.true
        except Undecided:
            yield say("the surrogate is calibrated"), None
