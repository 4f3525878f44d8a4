"""`derive`: the exact condition under which a loss is calibrated."""

import time
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal, NoReturn

import sympy as sp

from symcalib.api.drawing import drawn_in_time
from symcalib.api.results import Answered, Exportable, formula_member, member, theirs
from symcalib.api.running import DEFAULT_TIMEOUT, answered, refuse_bad_limits, watcher
from symcalib.api.smtlib import answer_smtlib
from symcalib.audit.notes import annotated
from symcalib.model.argument import Argument
from symcalib.model.derivation import Answer
from symcalib.model.errors import InputError
from symcalib.model.evidence import Witness
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Assignments, Sources, listed, read_problem, solving_for
from symcalib.reading.views import read_view, refuse_many_weights
from symcalib.reading.written_family import FamilySource
from symcalib.report.answers import derive as report
from symcalib.report.claim_table import claim_table
from symcalib.report.document import Document
from symcalib.report.notation import as_latex, as_text
from symcalib.report.plots.files import PathLike, Picture, refuse_early, saved
from symcalib.report.remedies import remedies, with_remedy
from symcalib.tasks import derive as pipeline
from symcalib.tasks.argue import argued


@dataclass(frozen=True, repr=False)
class Result(Answered[Answer], Exportable, report=report):
    """What `derive` found. Formulas are SymPy objects in the caller's own symbols."""

    _seconds_left: float | None = field(default=DEFAULT_TIMEOUT, compare=False)  # for the proof by cases

    status = member("status")
    condition = formula_member("stated", "Necessary and sufficient under `assumptions`; None if undecided.")
    reason = member("reason", "Why the result is undecided.")
    sufficient = formula_member(
        "sufficient", "If undecided: a condition that was proved to imply calibration."
    )
    necessary = formula_member("necessary", "If undecided: a condition that calibration was proved to imply.")
    assumptions = formula_member("assumptions")
    witness_reason = member("witness_reason", "Why no witness was found, although the loss can fail.")
    steps = member("steps")
    inequalities = formula_member(
        "inequalities", "The loss is calibrated iff each `holds` is true throughout its `where`."
    )

    @property
    def witness(self) -> Witness | None:
        found = self._answer.witness
        return found and replace(theirs(found), parameters=theirs(found.parameters, self._own))

    @property
    def remedies(self) -> list[str]:
        """If undecided: what to try, the most promising first."""
        return remedies(self._answer)

    def bare_condition(self, form: Literal["latex", "text"] = "latex") -> str | None:
        """The condition alone, in LaTeX without dollar signs or in Unicode; None if undecided."""
        if form not in ("latex", "text"):
            raise InputError(f"the bare condition comes as latex or text, not {form!r}")
        write = as_latex if form == "latex" else as_text
        return None if self._answer.condition is None else write(self._answer.stated)

    def claim(self, id: str | None = None, *, name: str | None = None, uses: Sources = None) -> str:
        """The problem and its condition as a `[[claim]]`, to write into a claims file."""
        from symcalib.reading.claims import claims_in

        answer = self._answer
        if answer.condition is None:
            raise InputError(f"an undecided result has no condition to claim: {answer.reason}")
        if answer.problem.uniform:
            raise InputError("a claims file has no key for uniform calibration; use latex()")
        table = claim_table(answer, {"id": id, "name": name, "uses": listed(uses)})
        claims_in(table, "this result")  # what `check` would refuse is refused here
        return table

    def smtlib(self) -> str:
        """The algebraic obligations as an SMT-LIB script; `unsat` confirms each query."""
        return answer_smtlib(self._answer)

    def plot(
        self,
        path: PathLike | None = None,
        force: bool = False,
        *,
        kind: str = "loss",
        values: Assignments = None,
        axes: Sources = None,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> Picture:
        """A picture of the `loss`, the inner `risk` or the calibrated `region`, saved if there is a path.

        `values` fixes parameters, and for the risk `t` and `eta`. An axis is "rho" or "rho=0:2".
        """
        refuse_early(path, force)
        from symcalib.report.plots.loss import loss_figure
        from symcalib.report.plots.region import region_figure
        from symcalib.report.plots.risk import risk_figure

        given, windows = read_view(kind, values, axes, self._answer.problem.parameters)
        if kind == "risk":
            refuse_many_weights(len(getattr(self._answer.problem.family, "weights", ())))
            draw = partial(risk_figure, self._answer, given)
        else:
            draw = partial(loss_figure if kind == "loss" else region_figure, self._answer, given, windows)
        return saved(drawn_in_time(draw, timeout), path, force)

    @cached_property
    def _argued(self) -> tuple[Argument | None, str | None]:
        """Only a reader needs the proof by cases."""
        return argued(self._answer, self._seconds_left, watcher.get())

    def _document(self) -> Document:
        return report.document(self._answer, *self._argued)

    def _repr_latex_(self) -> str | None:
        return report.verdict_latex(self._answer)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a result is not true or false: it may be conditional or undecided. Test result.status"
        )


def derive(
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
    uniform: bool = False,
    solve_for: Source | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Result:
    """Derive the condition on the parameters under which the loss is calibrated on the family.

    The arguments are the flags of `symcalib derive`, with `values` for `--set`. Each takes text or SymPy.
    `timeout=None` runs without a limit, in the calling process. Bad input raises `InputError`.
    """
    refuse_bad_limits(timeout, seed)
    flags: dict[str, Any] = {"link": link, "weight": weight, "values": values, "assume": assume, "norm": norm}
    if isinstance(solve_for, sp.Symbol):
        flags["assume"] = [*listed(assume), solve_for]  # so that it comes back as the caller's
    problem, own = read_problem(loss, family, sup=sup, target=target, p=p, **flags)
    if not isinstance(uniform, bool):
        raise InputError(f"uniform must be true or false, not {uniform!r}")
    problem = solving_for(replace(problem, uniform=uniform), solve_for)
    job = partial(annotated, partial(pipeline.answer, problem, seed))
    started = time.monotonic()
    answer = answered(job, timeout, Answer(problem, problem.assumptions))
    answer = replace(answer, reason=with_remedy(answer.reason, problem))
    return Result(answer, own, timeout and round(timeout - (time.monotonic() - started), 1))
