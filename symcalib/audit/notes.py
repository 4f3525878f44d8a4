"""What `derive` adds to a decided answer: what follows for consistency, and what the paper's theorems say."""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from symcalib.audit import library
from symcalib.audit.inequalities import criterion, reaches, shown
from symcalib.audit.setting import Setting
from symcalib.model.derivation import Answer
from symcalib.model.meaning import is_of_kind
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.setting import ADVERSARIAL, CLASSICAL, SUPREMUM
from symcalib.model.statement import PREMISES, Calibration, Hypothesis
from symcalib.report.statements import title
from symcalib.solver.guessing.dead_cases import size
from symcalib.solver.solver import Claim
from symcalib.tasks.worker import Job, Progress
from symcalib.terms import Formula, all_of, equivalent
from symcalib.terms.errors import Contradiction, Undecided

# For the first kind of family that fits, the theorem that states inequalities.
_THEOREMS = {"linear": "theorem-13", "relu": "corollary-15", "glm": "theorem-14"}

# Limits are counts, so that the notes are the same on every run. `symcalib applies` has none but its timeout.
_LARGEST = 60  # nodes of the loss and of the family
_MOST_PARAMETERS = 3
_EFFORT = 1_000  # cells

_TO_APPLIES = "`symcalib applies` tests the paper's theorems without this limit."


def annotated(job: Job[Answer]) -> Iterator[Progress[Answer]]:
    """The job's reports with their notes. Those on uniform calibration get the notes of the ordinary kind."""
    for progress in job():
        answer = progress.known
        if answer.condition is None or answer.calibrated is None:
            yield progress
            continue
        plain = on_consistency(replace(answer, condition=answer.calibrated, notes=()))
        if progress.activity == "done":
            # The verdict stands if time runs out.
            yield Progress("comparing with the paper's theorems", _noted(answer, *plain.notes))
            plain = with_theorems(plain)
        yield Progress(progress.activity, _noted(answer, *plain.notes))


def on_consistency(answer: Answer) -> Answer:
    problem = answer.problem
    fails = "the loss is not consistent either: a distribution with all its mass at one input" + (
        ", such as the witness's, shows that." if answer.witness else " shows that."
    )
    if answer.status == "not_calibrated":
        return replace(answer, notes=(*answer.notes, say(f"As it is not calibrated, {fails}")))
    if problem.setting.target != ADVERSARIAL or not problem.setting.is_plain or problem.p != 2:
        follows = (
            "It does on a distribution for which, for the surrogate and for the target, the minimal risk on "
            "the family is finite and is the mean of the minimal inner risks."
        )
    elif problem.setting.surrogate == SUPREMUM:
        follows = (
            "If φ ≥ 0 everywhere and φ ≥ c > 0 on the "
            "margins up to 0, the loss is consistent on a distribution for which the minimal "
            "supremum-based risk is 0 (lemma-domination)."
        )
    else:
        follows = (
            f"By Theorem 19, a calibrated φ ≥ 0 is consistent on a distribution for which "
            f"{PREMISES['realisable']} and {PREMISES['attains_bayes']}."
        )
    if problem.norm is not None:
        follows += " The verdict covers only distributions whose inputs all have this norm."
    if problem.setting.restrictions:
        follows += " Its inputs and their η must be among the allowed ones almost surely."
    sentences = [say(f"Calibration alone does not give consistency. {follows}")]
    sentences += [say(f"Where the condition fails, {fails}")] * (answer.status == "conditional")
    return replace(answer, notes=(*answer.notes, joined(sentences)))


def with_theorems(answer: Answer) -> Answer:
    """A theorem that applies and contradicts the answer is a `Contradiction`."""
    problem = replace(answer.problem, assumptions=answer.assumptions)
    name = next((name for kind, name in _THEOREMS.items() if is_of_kind(problem.family, kind)), None)
    if name is None or problem.setting != CLASSICAL or problem.p != 2:
        return answer
    setting = Setting(problem)
    if max(size(problem.loss), size(setting.family.expression)) > _LARGEST:
        return _noted(
            answer, say(f"The problem is too large for a quick test of {title(name)}. {_TO_APPLIES}")
        )
    claim = library.statements("positive")[name].claim
    assert isinstance(claim, Calibration) and answer.condition is not None
    try:
        where = _where_it_applies(claim, setting)
    except Undecided:
        return _noted(
            answer, say(f"A quick test did not settle whether {title(name)} applies. {_TO_APPLIES}")
        )
    if where is sp.false:
        return answer
    given = all_of(setting.given, where)
    closed = reaches(setting, given)
    agreement = "That was proved to agree with the answer above."
    try:
        same = equivalent(criterion(claim.iff, setting, closed), answer.condition)
        if (point := setting.solver.counterexample(Claim(same, given), _EFFORT)) is not None:
            place = ", ".join(f"{symbol} = {value}" for symbol, value in point.items())
            at = f" at {place}" if place else ""
            raise Contradiction(f"{title(name)} applies and contradicts the derived condition{at}")
    except Undecided:
        agreement = f"A quick test could not compare that with the answer above. {_TO_APPLIES}"
    note = say(
        f"{title(name)} applies{'' if where is sp.true else ' where {where}'}. It says that the loss is "
        f"calibrated if and only if {{inequalities}}. {agreement}",
        where=where,
        inequalities=shown(claim.iff, setting, closed),
    )
    return _noted(answer, note)


def _noted(answer: Answer, *notes: Sentence) -> Answer:
    return replace(answer, notes=(*notes, *answer.notes))


def _where_it_applies(claim: Calibration, setting: Setting) -> Formula:
    where: Formula = sp.true
    solver, parameters = setting.solver, setting.problem.parameters
    for hypothesis in sorted(claim.hypotheses, key=_cost):
        formula, given = setting.formula(hypothesis), all_of(setting.given, where)
        if solver.counterexample(Claim(formula, given), _EFFORT) is None:
            continue
        if not formula.free_symbols:
            return sp.false
        if len(parameters) > _MOST_PARAMETERS:
            raise Undecided("too many parameters")
        where = all_of(where, solver.condition(formula, given))
        if where is sp.false:
            break
    return where


def _cost(hypothesis: Hypothesis) -> int:
    """Most losses fail one of the first two, which are also the cheapest to test."""
    order = ["non_increasing", "quasi_concave_even", "bounded", "continuous", None]
    return order.index(hypothesis.shape)
