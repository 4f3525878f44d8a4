"""A table of losses against families as text, Markdown, CSV, JSON and LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from textwrap import wrap

from symcalib.model.errors import is_internal
from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import gamma
from symcalib.model.table import Cell
from symcalib.report import prose
from symcalib.report.documents import FORMAT, Document, problem_fields, source
from symcalib.report.latex_document import paragraph
from symcalib.report.notation import as_source, as_text, sentence_text
from symcalib.report.reasons import alarm, no_verdict
from symcalib.report.text import WIDTH, section
from symcalib.terms import Formula, all_of

Rows = Sequence[Sequence[Cell]]
Grid = list[list[Sentence]]

_NARROWEST = 16  # characters of a column of text
_LONGEST_CELL = 60  # characters; a longer condition becomes a note


def table_document(rows: Rows, problems: Sequence[Problem]) -> Document:
    cells = (cell for row in rows for cell in row)
    fields = [
        problem_fields(problem)
        | {"formula": as_source(problem.loss)}
        | _fields(cell)
        | {"internal_error": is_internal(cell.reason), "untested": cell.untested}
        for cell, problem in zip(cells, problems, strict=True)
    ]
    return {
        "format": FORMAT,
        "internal_error": any(each["internal_error"] for each in fields),
        "cells": fields,
    }


def table_csv(rows: Rows) -> str:
    """A line for each cell."""
    records = [
        _fields(cell) | {"sup": str(cell.sup).lower(), "assumptions": as_source(all_of(*cell.assumptions))}
        for row in rows
        for cell in row
    ]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([list(records[0]), *([_inert(x or "") for x in each.values()] for each in records)])
    return text.getvalue().removesuffix("\n")


def table_text(rows: Rows, problems: Sequence[Problem]) -> str:
    grids, notes = _laid_out(rows)
    blocks = alarm(cell.reason for row in rows for cell in row)
    blocks += [f"{title}\n{_aligned(grid)}" for title, grid in grids.items()]
    blocks.append(section("Setting", map(sentence_text, _setting(rows, problems))))
    return "\n\n".join(filter(None, [*blocks, section("Notes", map(sentence_text, notes))]))


def table_markdown(rows: Rows, problems: Sequence[Problem]) -> str:
    grids, notes = _laid_out(rows)
    blocks = []
    for title, grid in grids.items():
        head, *body = ([_markdown(entry) for entry in line] for line in grid)
        lines = [f"| {' | '.join(line)} |" for line in (head, ["---"] * len(head), *body)]
        blocks += [f"**{title}**", "\n".join(lines)]
    blocks.append(_markdown(joined(_setting(rows, problems))))
    return "\n\n".join(filter(None, [*blocks, "\n".join(f"- {_markdown(note)}" for note in notes)]))


def table_latex(rows: Rows, problems: Sequence[Problem]) -> str:
    grids, notes = _laid_out(rows, lambda entry: "{" not in sentence_text(entry))
    blocks = []
    for title, grid in grids.items():
        count = len(grid[0])
        column = rf"p{{\dimexpr\linewidth/{count}-2\tabcolsep\relax}}"
        head, *body = (
            " & ".join(rf"\raggedright {paragraph(entry)}" for entry in line) + r" \tabularnewline"
            for line in grid
        )
        opening = [
            rf"\begin{{longtable}}{{{column * count}}}",
            rf"\multicolumn{{{count}}}{{l}}{{\textbf{{{title}}}}} \\",
        ]
        blocks.append(
            "\n".join([*opening, r"\hline", head, r"\hline \endhead", *body, r"\hline", r"\end{longtable}"])
        )
    return "\n\n".join([*blocks, paragraph(joined(_setting(rows, problems))), *map(paragraph, notes)])


def _fields(cell: Cell) -> Document:
    return {
        "loss": cell.loss,
        "family": cell.family,
        "sup": cell.sup,
        "status": cell.status,
        "condition": source(cell.condition),
        "assumptions": [as_source(assumption) for assumption in cell.assumptions],
        "reason": cell.reason,
    }


def _setting(rows: Rows, problems: Sequence[Problem]) -> list[Sentence]:
    first = problems[0]
    sentences = [say("Each cell says whether the loss is calibrated, or under which condition.")]
    sentences.append(prose.hypotheses(first, ())[1])
    sentences += prose.target(first)
    ranges = [
        weight.formula
        for each in problems
        for weight in getattr(each.family, "weights", ())
        if not each.family.name
    ]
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
    return sentences + [
        say(f"{title}: {{terms}}.", terms=terms) for title, terms in listed.items() if terms.parts
    ]


def _listed(formulas: list[Formula]) -> Sentence:
    return joined([Sentence((formula,)) for formula in dict.fromkeys(formulas)], ", ")


def _laid_out(
    rows: Rows, fits: Callable[[Sentence], bool] = lambda _: True
) -> tuple[dict[str, Grid], list[Sentence]]:
    """A grid for each kind of surrogate, and numbered notes for what a cell has no room for."""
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
        if len(as_text(cell.condition)) > _LONGEST_CELL or not fits(entry):
            entry = noted(say("conditional"), say("Calibrated if and only if {entry}.", entry=entry))
        if cell.narrowed:
            entry = noted(
                entry, say("The question makes sense only where {where}.", where=all_of(*cell.narrowed))
            )
        if cell.untested:
            entry = noted(entry, Sentence((f"Random: {prose.untested(cell.untested)}",)))
        return entry

    grids = {}
    for sup in dict.fromkeys(cell.sup for cell in rows[0]):
        lines = [[cell for cell in row if cell.sup == sup] for row in rows]
        grids["Supremum-based" if sup else "Margin-based"] = [
            [say("loss"), *(Sentence((cell.family,)) for cell in lines[0])],
            *([Sentence((line[0].loss,)), *map(written, line)] for line in lines),
        ]
    return grids, [say("({number}) {note}", number=str(number), note=note) for note, number in notes.items()]


def _capitalised(reason: str) -> str:
    """A reason may begin with the name of a parameter, which keeps its case."""
    return re.sub(r"^(the|an?|out|no) (?=\w)", lambda word: word[0].capitalize(), " ".join(reason.split()))


def _aligned(grid: Grid) -> str:
    texts = [[sentence_text(entry) for entry in line] for line in grid]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    while sum(widths) + 2 * len(widths) > WIDTH and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1
    texts.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "".join(f"  {part:{width}}" for part, width in zip(parts, widths, strict=True)).rstrip()
        for line in texts
        for parts in zip_longest(*map(wrap, line, widths), fillvalue="")
    )


def _markdown(entry: Sentence) -> str:
    """A < with a space after it opens no tag."""
    return re.sub(r"[\\`*_\[\]|&~$#]|<(?! )", r"\\\g<0>", sentence_text(entry))


def _inert(text: str) -> str:
    """A spreadsheet would run a field that begins like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
