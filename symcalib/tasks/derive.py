"""Under which condition a loss is calibrated, or uniformly calibrated."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

import sympy as sp

from symcalib.crosscheck import Offer, check_condition, check_witness
from symcalib.crosscheck.quantities import check_uniformity
from symcalib.model.derivation import UNFINISHED, Answer
from symcalib.model.evidence import RandomCheck, Witness
from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence, say
from symcalib.solver.solver import Values
from symcalib.tactics import stages
from symcalib.tactics.conclusion import from_settled_cases
from symcalib.tactics.engine import Derivation
from symcalib.tactics.isolation import is_alone
from symcalib.tactics.witness import failure
from symcalib.tasks.driver import Run, drive
from symcalib.tasks.worker import Progress, described
from symcalib.terms import subterms
from symcalib.terms.errors import Contradiction, PartlyDecided, Undecided

Reports = Iterator[Progress[Answer]]

ISOLATING = stages.ISOLATION.activity  # meanwhile the condition is proved, but may yet change its form

_NO_WITNESS = say("No single input and η is a witness: the excess tends to 0 only along a sequence of them.")


def answer(problem: Problem, seed: int, barred: Collection[str] = ()) -> Reports:
    task = _uniformly_calibrated if problem.uniform else _calibrated
    return drive(task, problem, Answer(problem, problem.assumptions), seed, barred)


def _calibrated(run: Run[Answer]) -> Reports:
    yield from run.through(*stages.preparation(run.facts.problem))
    yield from _solved(run)
    yield from run.confirm("calibrated", "condition")
    _test_calibration(run)
    yield from _isolated(run)
    if run.facts.condition is not sp.true:
        yield from _witnessed(run)


def _uniformly_calibrated(run: Run[Answer]) -> Reports:
    yield from run.through(*stages.preparation(run.facts.problem))
    yield from run.claim(stages.UNIFORMITY)
    if run.facts.uniformity is not sp.false:
        yield from _solved(run)
        yield from run.confirm("calibrated", "necessary")
        _test_calibration(run)
        if run.facts.uniformity is None and run.facts.calibrated is not sp.false:
            yield from run.claim(*stages.POSITIVE_INFIMUM)
    yield from run.claim(stages.CONJUNCTION)
    yield from run.confirm("calibrated", "condition", "necessary")
    facts = run.facts
    run.checks.append(partial(check_uniformity, _assumed(run), facts.condition, facts.vanishing, run.seed))
    yield from _isolated(run)
    if facts.condition is sp.true:
        return
    if (facts.calibrated, facts.vanishing) == (sp.true, sp.false):
        _note(run, _NO_WITNESS)
    else:
        yield from _witnessed(run)


def _solved(run: Run[Answer]) -> Reports:
    yield from run.through(*stages.INEQUALITIES)
    try:
        yield from run.claim(stages.SOLVE)
    except PartlyDecided as found:
        yield from run.claim(replace(stages.SOLVE, rules=from_settled_cases(found)))
        if not run.facts.has("calibrated"):
            yield from run.confirm("sufficient", "necessary")
            raise


def _isolated(run: Run[Answer]) -> Reports:
    """The verdict is reported by now, and stands as it was found unless the kernel accepts another form."""
    if run.known.status != "conditional":
        return
    verdict, before = run.known, replace(run.derivation, moves=list(run.derivation.moves))
    try:
        yield from run.claim(stages.ISOLATION)
        for report in run.confirm("solved"):
            yield report if report.known.condition is None else Progress(ISOLATING, report.known)
    except Contradiction:
        raise
    except Exception as error:
        run.known, run.derivation = verdict, before
        if not isinstance(error, Undecided):
            _note(run, say("Rearranging the condition crashed with {error}.", error=described(error)))
    name = run.facts.problem.solve_for
    atoms = [x for x in subterms(run.known.stated) if x.is_Relational and name in x.free_symbols]
    if stuck := [x for x in atoms if not is_alone(name, x)]:
        _note(run, say("No way was found to solve {atom} for {name}.", atom=stuck[0], name=name))


def _note(run: Run[Answer], note: Sentence) -> None:
    run.known = replace(run.known, notes=(*run.known.notes, note))


def _witnessed(run: Run[Answer]) -> Reports:
    """The verdict is reported by now, and only a contradiction undoes it."""
    verdict = run.known = replace(run.known, witness_reason=UNFINISHED)
    try:
        yield from run.claim(stages.WITNESS)
        yield from run.confirm("witness")
    except Contradiction:
        raise
    except Exception as error:
        cause = f"gave up ({error})" if isinstance(error, Undecided) else f"crashed with {described(error)}"
        run.known = replace(verdict, witness_reason=f"the search {cause}")
        return
    run.known = replace(run.known, witness_reason=None)
    if (witness := run.known.witness) and not witness.limit:
        run.checks.insert(0, partial(_recheck, _assumed(run), witness, run.seed))


def _test_calibration(run: Run[Answer]) -> None:
    """In the form that is printed by then."""
    problem, found, offer = _assumed(run), run.facts.calibrated, partial(_offer, replace(run.derivation))
    run.checks.append(
        lambda: check_condition(problem, found if problem.uniform else run.known.stated, offer, run.seed)
    )


def _assumed(run: Run[Answer]) -> Problem:
    return replace(run.facts.problem, assumptions=run.facts.assumptions)


def _recheck(problem: Problem, witness: Witness, seed: int) -> RandomCheck:
    fault = check_witness(problem, witness)
    return RandomCheck(seed, failure=fault and f"the witness does not stand: {fault}")


def _offer(derivation: Derivation, parameters: Values) -> Offer:
    try:
        found = failure(derivation.facts, derivation.solver, parameters)
    except Undecided:
        return None
    return found[:2] if found else "nowhere"
