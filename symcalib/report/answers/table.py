"""The answer of `table`: losses against families."""

import re
from collections.abc import Sequence

from symcalib.model.errors import is_internal
from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import gamma
from symcalib.model.table import Cell
from symcalib.report import prose, statements
from symcalib.report.checks import untested
from symcalib.report.document import (
    Document,
    Items,
    Section,
    Table,
    Wordings,
)
from symcalib.report.json_fields import Fields, as_json, picked, problem_fields
from symcalib.report.notation import as_text
from symcalib.report.reasons import alarm, no_verdict
from symcalib.terms import Formula, all_of

Rows = Sequence[Sequence[Cell]]

_LONGEST_CELL = 60  # characters; a longer condition becomes a note, as does one with cases
_FIELDS = ("loss", "family", "sup", "status", "condition", "assumptions", "reason")


def table_document(rows: Rows, problems: Sequence[Problem]) -> Document:
    tables, notes = _laid_out(rows)
    return [
        alarm(cell.reason for row in rows for cell in row),
        *tables,
        Section("Setting", [list(_setting(rows, problems))], "running"),
        Wordings([Section("Notes", [Items(notes)], "running")], notes),
    ]


def cell_fields(cell: Cell, problem: Problem) -> Fields:
    return {
        **problem_fields(problem),
        "formula": problem.loss,
        **picked(cell, *_FIELDS, "untested"),
        "internal_error": is_internal(cell.reason),
    }


def records(cells: Sequence[Cell]) -> Table:
    """For a spreadsheet: a row for each cell."""
    rows = [
        picked(cell, *_FIELDS) | {"sup": str(cell.sup).lower(), "assumptions": all_of(*cell.assumptions)}
        for cell in cells
    ]
    return Table("", [_FIELDS, *([as_json(entry) or "" for entry in row.values()] for row in rows)])


def _setting(rows: Rows, problems: Sequence[Problem]) -> list[Sentence]:
    written = [each.family for each in problems if not each.family.name]
    ranges = [weight.formula for family in written for weight in getattr(family, "weights", ())]
    values = {name: value for each in problems for name, value in each.values}
    own: dict[str, list[Formula]] = {}
    shared: list[Formula] = []
    for cell, each in zip((cell for row in rows for cell in row), problems, strict=True):
        for assumption in each.assumptions:
            of_loss = assumption.free_symbols & (each.loss.free_symbols - {gamma})
            (own.setdefault(cell.loss, []) if of_loss else shared).append(assumption)
    by_loss = [say("{terms} for {loss}", terms=_listed(terms), loss=loss) for loss, terms in own.items()]
    listed = {
        "Weights": _listed(ranges),
        "Fixed": prose.assignments(values),
        "Assumed": joined([_listed(shared)] * bool(shared) + by_loss, "; "),
    }
    opening = say("Each cell says whether the loss is calibrated, or under which condition.")
    stated = [say(f"{title}: {{terms}}.", terms=terms) for title, terms in listed.items() if terms.parts]
    return [opening, prose.inputs(problems[0]), *prose.target(problems[0]), *stated]


def _listed(formulas: list[Formula]) -> Sentence:
    return joined([Sentence((formula,)) for formula in dict.fromkeys(formulas)], ", ")


def _laid_out(rows: Rows) -> tuple[list[Table], list[Sentence]]:
    """A table for each kind of surrogate, and numbered notes for what a cell has no room for."""
    notes: dict[Sentence, int] = {}

    def noted(entry: Sentence, note: Sentence) -> Sentence:
        return say("{entry} ({number})", entry=entry, number=str(notes.setdefault(note, len(notes) + 1)))

    def written(cell: Cell) -> Sentence:
        if is_internal(cell.reason):
            return noted(say("internal error"), Sentence((no_verdict(cell.reason),)))
        if cell.condition is None:
            return noted(say(cell.status), say("{reason}.", reason=_capitalised(cell.reason or cell.status)))
        words = {"calibrated": "yes", "not_calibrated": "no"}
        entry = say(words.get(cell.status, "{condition}"), condition=cell.condition)
        if len(as_text(cell.condition)) > _LONGEST_CELL or "{" in as_text(cell.condition):
            entry = noted(say("conditional"), say("Calibrated if and only if {entry}.", entry=entry))
        if cell.narrowed:
            entry = noted(
                entry, say("The question makes sense only where {where}.", where=all_of(*cell.narrowed))
            )
        if cell.untested:
            entry = noted(entry, Sentence((f"Random: {untested(cell.untested)}",)))
        return entry

    tables = []
    for sup in dict.fromkeys(cell.sup for cell in rows[0]):
        lines = [[cell for cell in row if cell.sup == sup] for row in rows]
        grid: list[list[Sentence | str]] = [["loss", *(cell.family for cell in lines[0])]]
        grid += [[line[0].loss, *map(written, line)] for line in lines]
        tables.append(Table(statements.SURROGATES[sup].capitalize(), grid))
    return tables, [say("({number}) {note}", number=str(number), note=note) for note, number in notes.items()]


def _capitalised(reason: str) -> str:
    """A reason may begin with the name of a parameter, which keeps its case."""
    return re.sub(r"^(the|an?|out|no) (?=\w)", lambda word: word[0].capitalize(), " ".join(reason.split()))
