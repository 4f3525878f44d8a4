"""`derive`: the exact condition under which a loss is calibrated."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NoReturn

import sympy as sp

from symcalib.api.pictures import picture, refuse_early, saved
from symcalib.api.running import DEFAULT_TIMEOUT, answered, refuse_bad_limits
from symcalib.api.smtlib import answer_smtlib
from symcalib.model.derivation import Answer, Inequality, Status, Step
from symcalib.model.errors import InputError, is_internal
from symcalib.model.evidence import Witness
from symcalib.reading.expressions import Source
from symcalib.reading.own_symbols import OwnSymbols
from symcalib.reading.problems import Sources, read_problem
from symcalib.reading.written_family import FamilySource
from symcalib.report.documents import answer_document
from symcalib.report.latex import answer_latex, verdict_latex
from symcalib.report.notation import as_latex, as_text
from symcalib.report.plots.files import PathLike
from symcalib.report.text import answer_text, headline
from symcalib.tasks import derive as pipeline
from symcalib.tasks import uniform as uniform_pipeline
from symcalib.terms import Formula, rewrite

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Result:
    """What `derive` found. Formulas are SymPy objects in the caller's own symbols."""

    _answer: Answer
    _own: OwnSymbols

    @property
    def status(self) -> Status:
        return self._answer.status

    @property
    def condition(self) -> Formula | None:
        """Necessary and sufficient under `assumptions`; None if undecided."""
        return self._theirs(self._answer.condition)

    @property
    def reason(self) -> str | None:
        """Why the result is undecided."""
        return self._answer.reason

    @property
    def internal_error(self) -> bool:
        """Whether the result is undecided because of a bug in symcalib."""
        return is_internal(self.reason)

    @property
    def sufficient(self) -> Formula | None:
        """If undecided: a condition that was proved to imply calibration."""
        return self._theirs(self._answer.sufficient)

    @property
    def necessary(self) -> Formula | None:
        """If undecided: a condition that calibration was proved to imply."""
        return self._theirs(self._answer.necessary)

    @property
    def assumptions(self) -> tuple[Formula, ...]:
        return tuple(map(self._theirs, self._answer.assumptions))

    @property
    def inequalities(self) -> tuple[Inequality, ...]:
        """The loss is calibrated iff each `holds` is true throughout its `where`."""
        return tuple(
            Inequality(self._theirs(x.where), self._theirs(x.holds)) for x in self._answer.inequalities
        )

    @property
    def witness(self) -> Witness | None:
        found = self._answer.witness
        return found and replace(
            found, parameters={self._own.restore(x): v for x, v in found.parameters.items()}
        )

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._answer.steps

    def latex(self, standalone: bool = False) -> str:
        return answer_latex(self._answer, standalone)

    def bare_condition(self, form: Literal["latex", "text"] = "latex") -> str | None:
        """The condition alone, in LaTeX without dollar signs or in Unicode; None if undecided."""
        if form not in ("latex", "text"):
            raise InputError(f"the bare condition comes as latex or text, not {form!r}")
        write = as_latex if form == "latex" else as_text
        return None if self._answer.condition is None else write(self._answer.condition)

    def smtlib(self) -> str:
        """The algebraic obligations as an SMT-LIB script; `unsat` confirms each query."""
        return answer_smtlib(self._answer)

    def plot(
        self,
        path: PathLike | None = None,
        force: bool = False,
        *,
        kind: str = "loss",
        values: Mapping[str | sp.Symbol, Source] | None = None,
        axes: Sources = None,
    ) -> "Figure":
        """A picture of the `loss`, the inner `risk` or the calibrated `region`, saved if there is a path.

        `values` fixes parameters, and for the risk `t` and `eta`. An axis is "rho" or "rho=0:2".
        """
        refuse_early(path, force)
        return saved(picture(self._answer, kind, values, axes), path, force)

    def to_dict(self) -> dict[str, Any]:
        return answer_document(self._answer)

    def __str__(self) -> str:
        return answer_text(self._answer)

    def __repr__(self) -> str:
        return f"<Result: {headline(self._answer)}>"

    def _repr_latex_(self) -> str | None:
        return verdict_latex(self._answer)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a result is not true or false: it may be conditional or undecided. Test result.status"
        )

    def _theirs(self, formula: Formula | None) -> Formula | None:
        return None if formula is None else as_sympy_would(self._own.restore(formula))


def as_sympy_would(formula: Formula) -> Formula:
    """With the parts of each "and" and "or" in SymPy's order, so that == agrees with a typed formula."""
    return rewrite(formula, lambda node: node.func(*node.args) if isinstance(node, sp.And | sp.Or) else node)


def derive(
    loss: Source,
    family: FamilySource = "linear",
    *,
    sup: bool = False,
    link: Source | None = None,
    weight: Sources = None,
    values: Mapping[str | sp.Symbol, Source] | None = None,
    assume: Sources = None,
    norm: Source | None = None,
    target: str = "adversarial",
    p: Source = 2,
    uniform: bool = False,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Result:
    """Derive the condition on the parameters under which the loss is calibrated on the family.

    The arguments are the flags of `symcalib derive`, with `values` for `--set`. Each takes text or SymPy.
    `timeout=None` runs without a limit, in the calling process. Bad input raises `InputError`.
    """
    refuse_bad_limits(timeout, seed)
    problem, own = read_problem(
        loss,
        family,
        sup=sup,
        link=link,
        weight=weight,
        values=values,
        assume=assume,
        norm=norm,
        target=target,
        p=p,
    )
    if not isinstance(uniform, bool):
        raise InputError(f"uniform must be true or false, not {uniform!r}")
    problem = replace(problem, uniform=uniform)
    job = partial(uniform_pipeline.answer if uniform else pipeline.answer, problem, seed)
    return Result(answered(job, timeout, Answer(problem, problem.assumptions)), own)
