"""`delta` and `psi`: how well a loss is calibrated."""

import time
from dataclasses import replace
from functools import partial
from typing import NoReturn

from symcalib.api.drawing import drawn_in_time
from symcalib.api.results import Answered, Exportable, formula_member, member, theirs
from symcalib.api.running import DEFAULT_TIMEOUT, answered, refuse_bad_limits
from symcalib.model.errors import InputError, is_internal
from symcalib.model.quantity import QuantityAnswer, Question
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Assignments, Sources
from symcalib.reading.questions import read_question
from symcalib.reading.written_family import FamilySource
from symcalib.report.answers import quantities as report
from symcalib.report.plots.files import PathLike, Picture, refuse_early, saved
from symcalib.tasks import quantities as quantity_pipeline
from symcalib.terms import Formula

# Of the time limit. The minimal inner risks come second to δ, and must not keep it waiting.
_SHARE_FOR_RISKS = 1 / 4
_SHARE_FOR_BOUNDS = 1 / 3


class Quantity(Answered[QuantityAnswer], Exportable, report=report):
    """What `delta` or `psi` found, in the caller's own symbols. A formula that was not found is None."""

    status = member("status", "`exact`, `bounded` (see `bounds`) or `undecided`.")
    delta = formula_member(
        "delta",
        "The calibration function, in `epsilon`. From `psi`, the one of which ψ is the envelope.",
    )
    psi = formula_member("psi")
    surrogate_risk = formula_member(
        "surrogate_risk",
        "From `delta`: the minimal inner risk, in `t` and `eta` unless they are fixed.",
    )
    target_risk = formula_member("target_risk")
    bounds = member(
        "enclosures",
        "Without a closed form: a proved `lower` and `upper` bound at each of some values of `epsilon`.",
    )
    reason = member("reason", "Why there is no closed form.")
    steps = member("steps")

    @property
    def assumptions(self) -> tuple[Formula, ...]:
        return tuple(theirs(self._answer.assumptions + self._answer.question.restrictions, self._own))

    def plot(
        self, path: PathLike | None = None, force: bool = False, *, timeout: float | None = DEFAULT_TIMEOUT
    ) -> Picture:
        """The graph over ε, also saved if there is a path. Every other symbol must have been fixed."""
        refuse_early(path, force)
        from symcalib.report.plots.quantities import quantity_figure

        answer = self._answer
        formulas = [x for x in (answer.delta, answer.psi) if x is not None]
        if answer.status == "undecided":
            raise InputError(f"there is nothing to plot: {answer.reason}")
        if answer.question.epsilon.is_number:
            raise InputError("a plot runs over epsilon, so epsilon cannot be fixed")
        if loose := [x for x in answer.question.other_symbols if any(x in f.free_symbols for f in formulas)]:
            raise InputError(f"a plot needs numbers: fix {', '.join(map(str, loose))}")
        return saved(drawn_in_time(partial(quantity_figure, answer), timeout), path, force)

    def _repr_latex_(self) -> str | None:
        return report.formula_latex(self._answer)

    def __bool__(self) -> NoReturn:
        raise TypeError("a quantity is not true or false. Test its status")


def delta(
    loss: Source,
    family: FamilySource = "linear",
    *,
    keep: Sources = None,
    sup: bool = False,
    link: Source | None = None,
    weight: Sources = None,
    values: Assignments = None,
    assume: Sources = None,
    norm: Source | None = None,
    target: Source = "adversarial",
    p: Source = 2,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Quantity:
    """Derive the calibration function (Definition 4), and the minimal inner risks.

    The arguments are as in `derive`; `values` may also fix `eta` and `epsilon`. The infimum is taken over η
    and over the norm, unless it is fixed, or named in `keep` as "eta" or "t".
    """
    refuse_bad_limits(timeout, seed)
    setting = {"sup": sup, "link": link, "weight": weight, "norm": norm, "target": target, "p": p}
    question, own = read_question("delta", loss, family, keep=keep, values=values, assume=assume, **setting)
    return Quantity(_answer(question, timeout, seed), own)


def psi(
    loss: Source,
    family: FamilySource = "linear",
    *,
    sup: bool = False,
    link: Source | None = None,
    weight: Sources = None,
    values: Assignments = None,
    assume: Sources = None,
    norm: Source | None = None,
    target: Source = "adversarial",
    p: Source = 2,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Quantity:
    """Derive the convex envelope of the uniform calibration function, which bounds the target's risk.

    The arguments are as in `derive`; `values` may also fix `epsilon`.
    """
    refuse_bad_limits(timeout, seed)
    setting = {"sup": sup, "link": link, "weight": weight, "norm": norm, "target": target, "p": p}
    question, own = read_question("psi", loss, family, keep=None, values=values, assume=assume, **setting)
    return Quantity(_answer(question, timeout, seed), own)


def _answer(question: Question, timeout: float | None, seed: int) -> QuantityAnswer:
    started = time.monotonic()

    def left(share: float = 1) -> float | None:
        return timeout and max(min(timeout * share, started + timeout - time.monotonic()), 1e-3)

    loose = question.other_symbols
    limit = timeout if loose or timeout is None else timeout * (1 - _SHARE_FOR_BOUNDS)
    start = QuantityAnswer(question, question.problem.assumptions)
    answer = answered(partial(quantity_pipeline.closed_form, question, seed), limit, start)
    if answer.psi is not None or is_internal(answer.reason):
        return answer
    if answer.value is not None:
        return answered(partial(quantity_pipeline.least_risks, answer, seed), left(_SHARE_FOR_RISKS), answer)
    if loose:
        return replace(answer, reason=f"{answer.reason}; fix {', '.join(map(str, loose))} to get bounds")
    return answered(partial(quantity_pipeline.bounds, answer), left(), answer)
