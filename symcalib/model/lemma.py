"""One of the project's own lemmas, as it is written for a reader."""

from collections.abc import Sequence
from typing import NamedTuple

MANUAL = "the symcalib manual, docs/lemmas.md"


class WrittenLemma(NamedTuple):
    """In the paper's Unicode notation. A blank line parts paragraphs; one that begins "1." is a list."""

    statement: str
    proof: str
    uses: Sequence[str] = ()
    remark: str = ""
    coq: str | None = None  # its theorems in the Coq library, parted by spaces
