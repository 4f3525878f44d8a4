"""The answer of `table`: losses against families."""

import re
from collections.abc import Container, Sequence

from symcalib.model.errors import is_internal
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import gamma
from symcalib.model.table import Cell
from symcalib.model.written import sees_ball
from symcalib.report import prose, statements, written
from symcalib.report.checks import untested
from symcalib.report.document import (
    Document,
    Items,
    Section,
    Table,
    Wordings,
)
from symcalib.report.json_fields import Fields, as_json, picked, problem_fields
from symcalib.report.notation import as_latex, as_text
from symcalib.report.notation.latex_line_breaks import is_wide, room_in_first_column
from symcalib.report.reasons import alarm, no_verdict
from symcalib.terms import Formula, all_of

Rows = Sequence[Sequence[Cell]]
Heading = Sentence | str

_LONGEST_CELL = 60  # characters; a longer condition becomes a note, as does one with cases
_FIELDS = ("loss", "family", "sup", "status", "condition", "assumptions", "reason")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def table_document(rows: Rows, problems: Sequence[Problem], named: Container[str]) -> Document:
    """`named` holds the losses that were given by their names. A page typesets the others."""
    return [
        alarm(cell.reason for row in rows for cell in row),
        Wordings(*(_worded(rows, problems, named, is_typeset) for is_typeset in (False, True))),
    ]


def _worded(rows: Rows, problems: Sequence[Problem], named: Container[str], is_typeset: bool) -> Document:
    families = [
        _typeset_family(cell, problem) if is_typeset else cell.family
        for cell, problem in zip(rows[0], problems, strict=False)
        if cell.sup == rows[0][0].sup
    ]
    headings: list[Heading] = []
    definitions: list[Sentence] = []
    for number, ((cell, *_), problem) in enumerate(zip(rows, problems[:: len(rows[0])], strict=True), 1):
        given = cell.loss if cell.loss in named else _own(cell, problem, len(families), is_typeset)
        letter, argument = ("φ", "(t)") if written.own_loss(problem) is None else ("L", "")
        headings.append(cell.label or given or f"{letter}{number}".translate(_LOWERED))
        if headings[-1] != given:
            template = (
                f"{letter}{argument} = {{loss}} for {{name}}"
                if cell.label
                else f"{{name}}{argument} = {{loss}}"
            )
            definitions.append(say(template, name=headings[-1], loss=written.shown(problem.loss)))
    tables, notes = _laid_out(rows, headings, families, any(sees_ball(each.loss) for each in problems))
    cells = [cell for row in rows for cell in row]
    setting = _setting(cells, problems, [heading for heading in headings for _ in rows[0]], definitions)
    return [
        *tables,
        Section("Setting", [list(setting)], "running"),
        *(notes if is_typeset else [Section("Notes", [Items(notes)], "running")]),
    ]


def _own(cell: Cell, problem: Problem, columns: int, is_typeset: bool) -> Heading | None:
    """None if the row has no room for the loss."""
    if not is_typeset:
        return cell.loss if len(cell.loss) <= _LONGEST_CELL else None
    formula = as_latex(loss := written.shown(problem.loss))
    is_large = r"\begin" in formula or is_wide(formula, room_in_first_column(columns))
    return None if is_large else Sentence((loss,))


def _typeset_family(cell: Cell, problem: Problem) -> Heading:
    family = problem.family
    if isinstance(family, ExpressionFamily) and family.name in ("glm", None):
        return say("glm with {link}", link=family.link) if family.name else Sentence((family.expression,))
    return cell.family


def cell_fields(cell: Cell, problem: Problem) -> Fields:
    return {
        **problem_fields(problem),
        "formula": problem.loss,
        **picked(cell, *_FIELDS, "untested", "label"),
        "internal_error": is_internal(cell.reason),
    }


def records(cells: Sequence[Cell], problems: Sequence[Problem]) -> Table:
    """For a spreadsheet: a row for each cell. The later columns are there only if they say something."""
    fields = (*_FIELDS, "label") if any(cell.label for cell in cells) else _FIELDS
    rows = [
        picked(cell, *fields) | {"sup": str(cell.sup).lower(), "assumptions": all_of(*cell.assumptions)}
        for cell in cells
    ]
    settings = [each.setting for each in problems]
    if any(written.own_target(each) is not None or each.restrictions for each in settings):
        for row, problem in zip(rows, problems, strict=True):
            row["target"] = problem_fields(problem)["target"]
            row["restrictions"] = all_of(*problem.setting.restrictions)
    return Table("", [list(rows[0]), *([as_json(entry) or "" for entry in row.values()] for row in rows)])


def _setting(
    cells: Sequence[Cell], problems: Sequence[Problem], headings: list[Heading], definitions: list[Sentence]
) -> list[Sentence]:
    unnamed = [each.family for each in problems if not each.family.name]
    ranges = [weight.formula for family in unnamed for weight in getattr(family, "weights", ())]
    values = {name: value for each in problems for name, value in each.values}
    own: dict[Heading, list[Formula]] = {}
    shared: list[Formula] = []
    for heading, each in zip(headings, problems, strict=True):
        for assumption in each.assumptions:
            of_loss = assumption.free_symbols & (each.loss.free_symbols - {gamma})
            (own.setdefault(heading, []) if of_loss else shared).append(assumption)
    by_loss = [say("{terms} for {loss}", terms=_listed(terms), loss=loss) for loss, terms in own.items()]
    listed = {
        "Losses": joined(definitions, "; "),
        "Weights": _listed(ranges),
        "Fixed": prose.assignments(values),
        "Assumed": joined([_listed(shared)] * bool(shared) + by_loss, "; "),
    }
    opening = say("Each cell says whether the loss is calibrated, or under which condition.")
    stated = [say(f"{title}: {{terms}}.", terms=terms) for title, terms in listed.items() if terms.parts]
    # A refused cell may lack the values and the assumptions.
    asked = next(
        (x for cell, x in zip(cells, problems, strict=True) if cell.status != "refused"), problems[0]
    )
    legend = written.legend([term for each in problems for term in written.formulas(each)])
    stated += [legend] if legend else []
    if any(map(written.needs_extremes, problems)):
        stated.append(
            say(f"For a written loss or target, the family “all” has the functions {written.ATTAINED}.")
        )
    return [opening, prose.inputs(problems[0]), *prose.target(asked), *prose.allowed(asked), *stated]


def _listed(formulas: list[Formula]) -> Sentence:
    return joined([Sentence((formula,)) for formula in dict.fromkeys(formulas)], ", ")


def _laid_out(
    rows: Rows, headings: list[Heading], families: list[Heading], has_own_extremes: bool
) -> tuple[list[Table], list[Sentence]]:
    """A table for each kind of surrogate, and numbered notes for what a cell has no room for."""
    notes: dict[Sentence, int] = {}

    def noted(entry: Sentence, note: Sentence) -> Sentence:
        return say("{entry} ({number})", entry=entry, number=str(notes.setdefault(note, len(notes) + 1)))

    def entry_of(cell: Cell) -> Sentence:
        if is_internal(cell.reason):
            return noted(say("internal error"), Sentence((no_verdict(cell.reason),)))
        if cell.condition is None:
            return noted(say(cell.status), say("{reason}.", reason=_capitalised(cell.reason or cell.status)))
        words = {"calibrated": "yes", "not_calibrated": "no"}
        entry = say(words.get(cell.status, "{condition}"), condition=cell.condition)
        if len(as_text(cell.condition)) > _LONGEST_CELL or "{" in as_text(cell.condition):
            entry = noted(say("conditional"), say("Calibrated if and only if {entry}.", entry=entry))
        if narrowed := prose.narrowed(cell.narrowed):
            entry = noted(entry, narrowed)
        if cell.untested:
            entry = noted(entry, Sentence((f"Random: {untested(cell.untested)}",)))
        return entry

    tables = []
    for sup in dict.fromkeys(cell.sup for cell in rows[0]):
        lines = [[cell for cell in row if cell.sup == sup] for row in rows]
        grid: list[list[Heading]] = [["loss", *families]]
        grid += [[heading, *map(entry_of, line)] for heading, line in zip(headings, lines, strict=True)]
        as_written = ", or as written if the loss has inf or sup" * (sup and has_own_extremes)
        tables.append(Table(statements.SURROGATES[sup].capitalize() + as_written, grid))
    return tables, [say("({number}) {note}", number=str(number), note=note) for note, number in notes.items()]


def _capitalised(reason: str) -> str:
    """A reason may begin with the name of a parameter, which keeps its case."""
    return re.sub(r"^(the|an?|out|no) (?=\w)", lambda word: word[0].capitalize(), " ".join(reason.split()))
