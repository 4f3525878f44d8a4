"""`table`: losses against families."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from symcalib.api.results import Exportable, theirs
from symcalib.api.running import DEFAULT_TIMEOUT, refuse_bad_limits, run_batch
from symcalib.model.errors import InputError
from symcalib.model.problem import Problem
from symcalib.model.table import Cell
from symcalib.reading.catalogue import CATALOGUE, catalogue_name
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Assignments, Sources, listed
from symcalib.reading.tables import Question, for_each_surrogate, labelled, read_table
from symcalib.reading.written_family import Family, FamilySource
from symcalib.report.answers.table import cell_fields, records, table_document
from symcalib.report.document import Document
from symcalib.report.json_fields import Fields
from symcalib.report.printers.markdown import markdown
from symcalib.report.printers.spreadsheet import comma_separated
from symcalib.report.remedies import with_remedy
from symcalib.tasks import derive as pipeline
from symcalib.tasks.worker import Progress

_FAMILIES = ("linear", "relu", "nn", "all")


@dataclass(frozen=True, repr=False)
class Table(Exportable):
    """What `table` found."""

    _rows: tuple[tuple[Cell, ...], ...]
    _questions: tuple[Question, ...]  # one for each cell

    @property
    def cells(self) -> tuple[Cell, ...]:
        """Row by row: `loss`, `label`, `family`, `sup`, `status`, `condition`, `assumptions`, `reason`."""
        return tuple(map(theirs, self._cells, (asked.own for asked in self._questions)))

    def markdown(self) -> str:
        return markdown(self._document())

    def csv(self) -> str:
        return comma_separated(records(self._cells, self._problems))

    def _document(self) -> Document:
        named = {cell.loss for cell in self._cells if catalogue_name(cell.loss)}
        return table_document(self._rows, self._problems, named)

    def _fields(self) -> Fields:
        return {"cells": list(map(cell_fields, self._cells, self._problems))}

    def _reasons(self) -> Iterable[str | None]:
        return (cell.reason for cell in self._cells)

    def __repr__(self) -> str:
        return f"<Table of {len(self._questions)} cells>"

    def _repr_markdown_(self) -> str:
        return self.markdown()

    @property
    def _cells(self) -> list[Cell]:
        return [cell for row in self._rows for cell in row]

    @property
    def _problems(self) -> list[Problem]:
        return [asked.problem for asked in self._questions]


def table(
    losses: Sources | Mapping[str, Source] = None,
    families: FamilySource | Iterable[FamilySource] | None = None,
    *,
    labels: str | Iterable[str | None] | None = None,
    sup: bool | None = None,
    link: Source | None = None,
    weight: Sources = None,
    values: Assignments = None,
    assume: Sources = None,
    norm: Source | None = None,
    target: Source = "adversarial",
    p: Source = 2,
    solve_for: Source | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
    jobs: int | None = None,
) -> Table:
    """Run `derive` for each loss on each family, `jobs` at a time (by default, one on each core).

    The defaults are the whole catalogue; linear, relu, nn and all; and with `sup=None` both surrogates.
    A value, an assumption or `solve_for` goes to the cells with its parameters. `timeout` is for each cell.
    `labels` name the rows, as do the keys if `losses` is a mapping.
    """
    refuse_bad_limits(timeout, seed)
    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise InputError(f"jobs must be a positive integer; it is {jobs!r}")
    if not isinstance(sup, bool | None):
        raise InputError(f"sup must be true, false or None, not {sup!r}")
    rows, names = labelled(list(CATALOGUE) if losses is None else losses, labels)
    columns: list[FamilySource] = [*listed(_FAMILIES if families is None else families)]
    read = read_table(
        rows, columns, link, listed(weight), values, listed(assume), solve_for, norm=norm, target=target, p=p
    )
    questions = for_each_surrogate(read, sup)
    cells = _answered(questions, timeout, seed, jobs)
    width = len(cells) // len(rows)
    cells = [replace(cell, label=names[index // width]) for index, cell in enumerate(cells)]
    return Table(tuple(tuple(cells[i : i + width]) for i in range(0, len(cells), width)), tuple(questions))


def _answered(
    questions: Sequence[Question], timeout: float | None, seed: int, width: int | None
) -> list[Cell]:
    cells = [_blank(asked) for asked in questions]
    jobs = [
        partial(_derivation, cell, asked.problem, seed) for cell, asked in zip(cells, questions, strict=True)
    ]
    for index, (known, interruption) in enumerate(run_batch(jobs, timeout, width)):
        cell = known or cells[index]
        if cell.status == "undecided":
            cell = replace(cell, reason=with_remedy(cell.reason or interruption, questions[index].problem))
        cells[index] = cell
    return cells


def _blank(asked: Question) -> Cell:
    family = _in_one_line(asked.family.expression if isinstance(asked.family, Family) else asked.family)
    if asked.link is not None:
        family = f"glm with {_in_one_line(asked.link)}"
    cell = Cell(_in_one_line(asked.loss), family, asked.sup, assumptions=asked.problem.assumptions)
    return replace(cell, status="refused", reason=asked.refusal) if asked.refusal else cell


def _in_one_line(source: Source) -> str:
    return " ".join(str(source).split())


def _derivation(cell: Cell, problem: Problem, seed: int) -> Iterator[Progress[Cell]]:
    if cell.status == "refused":
        return
    try:
        for progress in pipeline.answer(problem, seed):
            known = progress.known
            found = replace(cell, status=known.status, condition=known.stated, reason=known.reason)
            if known.condition is not None and known.random:
                found = replace(found, untested=known.random.reason)
            yield Progress(
                progress.activity, replace(found, assumptions=known.assumptions, narrowed=known.narrowed)
            )
    except InputError as error:
        yield Progress("done", replace(cell, status="refused", reason=str(error)))
