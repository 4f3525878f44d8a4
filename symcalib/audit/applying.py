"""Which of the paper's theorems apply to a problem, and which hypothesis stops each of the others."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

import sympy as sp

from symcalib.audit import library
from symcalib.audit.arbitrary import opened
from symcalib.audit.inequalities import criterion, reaches, shown
from symcalib.audit.setting import Setting, admissible
from symcalib.model.audit import Applicability, Application, Tested
from symcalib.model.problem import Problem
from symcalib.model.setting import CLASSICAL, MARGIN, SUPREMUM
from symcalib.model.statement import Calibration, Hypothesis
from symcalib.model.symbols import t
from symcalib.model.vocabulary import A_UPPER, f, phi
from symcalib.report.statements import FAMILIES, SURROGATES, supposed
from symcalib.solver.solver import Values
from symcalib.tasks import show
from symcalib.tasks.worker import Progress
from symcalib.terms import Binder, Formula, all_of, conjuncts, contains, negation
from symcalib.terms.errors import Undecided


def theorems() -> dict[str, Calibration]:
    """The paper's true statements about calibration. A false one gives way to its correction."""
    return {
        name: each.claim
        for name, each in library.statements().items()
        if isinstance(each.claim, Calibration) and name.split("-")[1][0].isdigit() and not each.correction
    }


def applications(problem: Problem, seed: int) -> Iterator[Progress[Applicability]]:
    claims = theorems()
    found = {name: Application(name) for name in claims}

    def progress(activity: str) -> Progress[Applicability]:
        return Progress(activity, Applicability(problem, tuple(found.values())))

    yield progress("checking the assumptions")
    try:
        setting = admissible(problem)
    except Undecided:
        return
    tested = cache(lambda hypothesis: _tested(hypothesis, setting, seed))
    for name, claim in claims.items():
        if elsewhere := _elsewhere(claim, setting):
            found[name] = Application(name, sp.false, elsewhere=elsewhere)
    for name in [name for name in claims if not found[name].elsewhere]:
        yield progress(f"testing the hypotheses of {name}")
        own = tuple(map(tested, claims[name].hypotheses))
        found[name] = Application(name, _together(own, setting), hypotheses=own)
    for name, each in found.items():
        # Lemmas 26 and 28 restate the question; answering it is the work of `derive`.
        if each.applies not in (None, sp.false) and not claims[name].iff.has(f):
            yield progress(f"working out the conclusion of {name}")
            found[name] = _concluded(each, claims[name], setting)
    yield progress("done")


def _elsewhere(claim: Calibration, setting: Setting) -> str | None:
    problem = setting.problem
    if replace(problem.setting, surrogate=MARGIN) != CLASSICAL or problem.p != 2:
        return "the adversarial target on the whole unit ball of ℓ₂"
    if claim.sup not in (None, problem.setting.surrogate == SUPREMUM):
        return f"the {SURROGATES[bool(claim.sup)]} surrogate"
    return None if setting.fits(claim) else FAMILIES[str(claim.family)]


def _tested(hypothesis: Hypothesis, setting: Setting, seed: int) -> Tested:
    words, problem = supposed(hypothesis), setting.problem
    if hypothesis.shape:
        *_, last = show.finding(hypothesis.shape, problem.loss, problem.assumptions, seed)
        if (failure := last.known.failure) is None:
            return Tested(words, last.known.condition)
        names = sp.symbols(f"t_1:{len(failure.t) + 1}") if failure.t[1:] else [t]
        values = {x: value for x, value in failure.parameters.items() if problem.loss.has(x)}
        return Tested(words, last.known.condition, values | dict(zip(names, failure.t, strict=True)))
    try:
        formula = setting.formula(hypothesis)
        condition = setting.solver.condition(formula, setting.given)
    except Undecided:
        return Tested(words)
    return Tested(words, condition, {} if condition is sp.true else _failure(formula, condition, setting))


def _failure(formula: Formula, condition: Formula, setting: Setting) -> Values:
    """Values of the parameters and of the leading universal variables at which the hypothesis is false."""
    for part in conjuncts(formula):
        variables, body = opened(part)
        if not variables and contains(body, Binder) and condition is sp.false:
            continue  # it is false for want of a point, whatever the parameters are
        with suppress(Undecided):
            free = [*setting.problem.parameters, *variables]
            if point := setting.solver.search(all_of(setting.given, negation(body)), {}, free):
                point = {symbol: value for symbol, value in point.items() if symbol in body.free_symbols}
                # A hypothesis in words names no variable, and the reader knows the loss's as t.
                names = {variables[0]: t} if len(variables) == 1 and variables[0].name[0] == "u" else {}
                return {names.get(symbol, symbol): value for symbol, value in point.items()}
    return {}


def _together(hypotheses: tuple[Tested, ...], setting: Setting) -> Formula | None:
    conditions = [each.condition for each in hypotheses]
    decided = all_of(*(each for each in conditions if each is not None))
    with suppress(Undecided):
        decided = setting.solver.condition(decided, setting.given)
    return None if None in conditions and decided is not sp.false else decided


def _concluded(found: Application, claim: Calibration, setting: Setting) -> Application:
    within = Setting(replace(setting.problem, assumptions=(*setting.problem.assumptions, found.applies)))
    closed = reaches(within, within.given) if claim.iff.has(A_UPPER) else {}
    if claim.iff.has(t, phi):
        found = replace(found, inequalities=shown(claim.iff, within, closed))
    with suppress(Undecided):
        conclusion = within.solver.condition(criterion(claim.iff, within, closed), within.given)
        return replace(found, conclusion=conclusion)
    return found
