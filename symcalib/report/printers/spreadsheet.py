"""A table as CSV."""

import csv
import io

from symcalib.report.document import Table
from symcalib.report.printers.text import line


def comma_separated(table: Table) -> str:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([_inert(line(x)) for x in row] for row in table.rows)
    return file.getvalue().removesuffix("\n")


def _inert(text: str) -> str:
    """A spreadsheet would run a field that begins like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
