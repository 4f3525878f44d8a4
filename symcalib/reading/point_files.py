"""Labelled points in a CSV file, as spreadsheets and data libraries save it."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from flint import fmpq

from symcalib.model.errors import InputError
from symcalib.reading.limits import MAX_DIGITS
from symcalib.reading.point_columns import Columns, by_header, by_position, names_a_column
from symcalib.reading.refusal import quoted

_SEPARATORS = "\t;,| "
_SAMPLE = 200  # rows from which the separator is told
_DECIMAL = re.compile(r"([-+]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]{1,3}))?")
_FRACTION = re.compile(r"([-+]?[0-9]+)/(0*[1-9][0-9]*)")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[,.][0-9]{3}")
_SUMMARY = re.compile(r"(?i)((.* |sub)?total|sum|mean|average|median|min|max)s?:?")
_ADORNMENTS = re.compile(r"[\s'’,%$€£]")  # with which a cell is refused, but is no word


class _Line(NamedTuple):
    number: int
    cells: list[str]  # without the empty ones at the end

    @property
    def numerals(self) -> int:
        return sum(_value(cell) is not None for cell in self.cells)


def numeral(text: str) -> fmpq | None:
    """The exact value of a plain decimal or fraction. The parser of formulas is too slow for a table."""
    if len(text := text.strip().replace("−", "-")) > MAX_DIGITS:
        return None
    if match := _DECIMAL.fullmatch(text):
        sign, whole, places, exponent = match.groups("0")
        shift = int(exponent) - len(places)
        return int(sign + whole + places) * fmpq(10) ** shift if abs(shift) < MAX_DIGITS else None
    return fmpq(int(match[1]), int(match[2])) if (match := _FRACTION.fullmatch(text)) else None


def read_point_file(file: str) -> Iterator[tuple[int, list[fmpq]]]:
    """Each point after the number of its line: x₁, x₂, the label and perhaps the mass."""
    try:
        data = Path(file).read_bytes()
        # Numbers are ASCII, so a byte of another code page can only spoil a word.
        text = data.decode(json.detect_encoding(data), errors="replace")
        separator = max(_SEPARATORS, key=lambda each: _rows_of_numbers(text, each))
        _refuse_swallowed_rows(text, separator, file)
        yield from _points(list(_lines(text, separator)), separator, file)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}") from None
    except csv.Error as error:
        raise InputError(f"{file} is not a CSV file: {error}") from None


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each after the number of its first line."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    number = 1
    for row in reader:
        yield number, row
        number = reader.line_num + 1


def _lines(text: str, separator: str) -> Iterator[_Line]:
    for number, row in _records(text, separator):
        cells = [cell.strip() for cell in row]
        if separator == " " and cells[:1] == ["#"] and any(map(names_a_column, cells)):
            del cells[0]  # numpy.savetxt puts it before the header
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield _Line(number, cells)


def _rows_of_numbers(text: str, separator: str) -> tuple[int, int]:
    """How many rows hold a point, and how many would but for a word in one cell."""
    counts = [line.numerals for line in islice(_lines(text, separator), _SAMPLE) if line.cells[2:]]
    return sum(count >= 3 for count in counts), counts.count(2)


def _value(cell: str) -> fmpq | None:
    return numeral(cell.replace(",", "."))


def _refuse_swallowed_rows(text: str, separator: str, file: str) -> None:
    """A quoted remark may have several lines, but none of them may look like a point."""
    for number, cells in _records(text, separator):
        later = (line for cell in cells for line in cell.split("\n")[1:])
        if any(_Line(number, line.split(separator)).numerals >= 3 for line in later):
            raise InputError(
                f"{file}, line {number}: a quotation mark is not closed in its line, "
                "and takes in the points below"
            )


def _points(lines: list[_Line], separator: str, file: str) -> Iterator[tuple[int, list[fmpq]]]:
    lines = _with_plain_header(lines, file)
    header, rows = _parts(lines)
    if not any(row.cells[2:] and row.numerals for row in rows):
        raise InputError(
            f"{file} has no points; it must be CSV text with rows of x1, x2, label and perhaps mass, "
            "as plain decimals or fractions"
        )
    _refuse_a_damaged_first_point(header, lines[: len(lines) - len(rows)], file)
    width = len((header or rows[0]).cells)
    filled = {i for row in rows for i, cell in enumerate(row.cells) if cell}
    if header:
        bare = ((i, _ADORNMENTS.sub("", cell)) for row in rows for i, cell in enumerate(row.cells))
        numeric = {i for i, cell in bare if numeral(cell) is not None}
        columns = by_header(header.cells, filled, numeric, f"{file}, line {header.number}")
    else:
        if [row.cells[0] for row in rows[:3]] in (["0", "1", "2"], ["1", "2", "3"]):
            raise InputError(
                f"{file}: the first column counts the rows; remove it, or name it id in a header"
            )
        columns = by_position(rows[0].cells, f"{file}, line {rows[0].number}")
    table = []
    for number, cells in rows:
        if len(cells) > width or (header is None and any(cells[: min(columns.values())])):
            above = "the header; a column of row names needs a heading too" if header else "the first point"
            raise InputError(f"{file}, line {number}: it has more cells than {above}")
        table.append(_Line(number, [cells[i] if i < len(cells) else "" for i in columns.values()]))
    _refuse_a_summary(rows, columns, file)
    _refuse_unclear_marks(table, separator, file)
    for line in table:
        yield line.number, list(_numbers(line, columns, file))


def _with_plain_header(lines: list[_Line], file: str) -> list[_Line]:
    """pandas numbers the columns that have no name, and NumPy writes a header with any separator."""
    if not lines:
        return lines
    (number, cells), *rest = lines
    words = _words(cells)
    may_be_a_point = words in (["0", "1", "0"], ["0", "0", "0"])
    if may_be_a_point and rest and all("." in "".join(line.cells) for line in rest):
        raise InputError(
            f"{file}, line {number}: {', '.join(words)} may be a point or the numbers of the columns; "
            "put the header x1, x2, label above the points"
        )
    if words[:2] == ["0", "1"] and words[2:] and (words[2] == "2" or names_a_column(words[2])):
        cells = [f"column {cell}" if cell.isdigit() else cell for cell in cells]
    elif len(cells) < 3 <= len(words):
        known, fits = sum(map(names_a_column, words)), rest and len(rest[0].cells) == len(words)
        cells = words if known == len(words) or (known and fits and cells[0].startswith("#")) else cells
    return [_Line(number, cells), *rest]


def _words(cells: list[str]) -> list[str]:
    return [word for cell in cells for word in re.split(rf"[{_SEPARATORS}#()\[\]]+", cell) if word]


def _parts(lines: list[_Line]) -> tuple[_Line | None, list[_Line]]:
    """The header and the rows. Only above a header may a title hold a number: elsewhere it may be a point."""
    start = next((i for i, line in enumerate(lines) if line.numerals >= 3), len(lines))
    headers = [i for i, line in enumerate(lines[:start]) if line.cells[2:] and not line.numerals]
    if headers:
        index = max(headers, key=lambda i: (*_likeness_to_a_header(lines[i].cells), i))
        return lines[index], lines[index + 1 :]
    return None, list(dropwhile(lambda line: not line.numerals, lines))


def _likeness_to_a_header(cells: list[str]) -> tuple[int, bool]:
    """A broken first point, such as #N/A or NaN throughout, has no number either."""
    names = [cell.removeprefix("# ") for cell in cells if cell]
    return sum(map(names_a_column, names)), len({x for x in names if x[0].isalpha()}) == len(names)


def _refuse_a_damaged_first_point(header: _Line | None, above: list[_Line], file: str) -> None:
    """With no cell that is a number, it would pass for a title or a header."""
    if header is None:
        suspects = [line for line in above if _Line(line.number, _words(line.cells)).numerals >= 3]
    else:
        known, is_wordy = _likeness_to_a_header(header.cells)
        has_decimals = any(re.search(r"\.[0-9]", cell) for cell in header.cells)
        suspects = [header] if not known and (has_decimals or not is_wordy) else []
    if suspects:
        number, cells = suspects[0]
        raise InputError(
            f"{file}, line {number}: {quoted(' '.join(cells))} may be a damaged point; "
            "write it as the others, or put the header x1, x2, label in its place"
        )


def _refuse_a_summary(rows: list[_Line], columns: Columns, file: str) -> None:
    """It is known by its word, or by any word where most rows have their numbers."""
    for i in sorted(set(range(max(len(row.cells) for row in rows))) - set(columns.values())):
        filled = [(number, cell) for number, cells in rows for cell in cells[i : i + 1] if cell]
        words = [(number, cell) for number, cell in filled if _value(cell) is None]
        for number, word in words:
            if _SUMMARY.fullmatch(word) or 2 * len(words) <= len(filled):
                raise InputError(
                    f"{file}, line {number}: the row {quoted(word)} seems to sum up the others; remove it"
                )


def _refuse_unclear_marks(table: list[_Line], separator: str, file: str) -> None:
    """A comma or a point in a number is the decimal mark, unless it may be there to group thousands."""
    commas, points = (
        [
            (number, cell)
            for number, cells in table
            for cell in cells
            if mark in cell and _value(cell) is not None
        ]
        for mark in ",."
    )
    doubtful = commas or (points if separator != "," else [])
    if (commas and points) or (doubtful and all(_THOUSANDS.fullmatch(cell) for _, cell in doubtful)):
        number, cell = min(doubtful, points or commas, key=len)[0]
        raise InputError(
            f"{file}, line {number}: the mark in {quoted(cell)} may group thousands or begin decimals; "
            "use one decimal mark throughout, and no mark for thousands"
        )


def _numbers(line: _Line, columns: Columns, file: str) -> Iterator[fmpq]:
    for role, cell in zip(columns, line.cells, strict=True):
        if (value := _value(cell)) is None:
            cause = f"is {quoted(cell)}, which is no decimal or fraction" if cell else "is missing"
            raise InputError(f"{file}, line {line.number}: {role} {cause}")
        yield value
