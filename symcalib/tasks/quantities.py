"""δ and ψ as formulas, or else as bounds at fixed numbers, and the minimal inner risks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import sympy as sp

from symcalib.crosscheck.quantities import check_least_risks, check_quantity, enclosures
from symcalib.model.errors import is_internal
from symcalib.model.quantity import QuantityAnswer, Question
from symcalib.model.symbols import epsilon
from symcalib.tactics import stages
from symcalib.tactics.domain import refuse_contradictions
from symcalib.tasks.driver import Run, drive
from symcalib.tasks.worker import Progress
from symcalib.terms import substitute

Reports = Iterator[Progress[QuantityAnswer]]

_TENTHS = [sp.Rational(n, 10) for n in range(1, 11)]


def closed_form(question: Question, seed: int) -> Reports:
    def task(run: Run[QuantityAnswer]) -> Reports:
        yield from run.through(*stages.preparation(run.facts.problem))
        restricted = (*run.facts.assumptions, *question.restrictions)
        refuse_contradictions(question.problem, restricted, run.derivation.solver)
        yield from run.through(*stages.MISTAKES)
        yield from _formula(run, stages.DELTA, run.facts.measured)
        if question.name == "psi":
            yield from _formula(run, stages.PSI, question)

    return drive(task, question, QuantityAnswer(question, question.problem.assumptions), seed)


def _formula(run: Run[QuantityAnswer], stage: stages.Stage, question: Question) -> Reports:
    yield from run.claim(stage)
    yield from run.confirm(question.name)
    run.known = replace(run.known, claims=(*run.known.claims, run.known.steps[-1]))
    formula = getattr(run.known, question.name)
    run.checks.append(partial(check_quantity, question, run.facts.assumptions, formula, run.seed))


def least_risks(known: QuantityAnswer, seed: int) -> Reports:
    """The answer with its minimal inner risks, if they are found and proved."""

    def task(run: Run[QuantityAnswer]) -> Reports:
        yield from run.claim(*stages.least_risks(run.facts.problem))
        yield from run.confirm("surrogate_risk", "target_risk")
        risks = run.known.surrogate_risk, run.known.target_risk
        run.checks.append(partial(check_least_risks, known.question, run.facts.assumptions, *risks, seed))

    blank = QuantityAnswer(known.question, known.question.problem.assumptions)
    for progress in drive(task, known.question, blank, seed):
        found, both = progress.known, known
        if found.surrogate_risk is not None or is_internal(found.reason):
            both = replace(
                known,
                surrogate_risk=found.surrogate_risk,
                target_risk=found.target_risk,
                steps=(*known.steps, *found.steps[-1:]),
                symbolic=found.symbolic and found.symbolic.after(known.symbolic),
                random=found.random.after(known.random) if found.random else known.random,
            )
        yield Progress(
            progress.activity, both.stopped(str(found.reason)) if is_internal(found.reason) else both
        )


def bounds(known: QuantityAnswer) -> Reports:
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
