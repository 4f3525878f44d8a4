"""A loss that is given by its name."""

import re
from difflib import get_close_matches

from symcalib.model.errors import InputError
from symcalib.model.symbols import t
from symcalib.reading.catalogue import CATALOGUE, catalogue_name, normalised
from symcalib.reading.expressions import Source, read_function
from symcalib.reading.kept_ranges import record
from symcalib.reading.operands import read_entry

_WORDS = re.compile(r"[^\W\d_]+(?:[-_ ][^\W\d_]+)*")
_LONGEST = 60  # characters


def written_out(loss: Source) -> tuple[Source, list[str]]:
    """The formula of a named loss and the ranges of its parameters. Any other loss stays as it is."""
    if not isinstance(loss, str):
        return loss, []
    if name := catalogue_name(loss):
        formula, *ranges = CATALOGUE[name]
        record(read_entry(name).use([t], {}))
        return formula, ranges
    if normalised(loss) == "trades":
        raise InputError("trades is built on another loss; write trades(logistic), or trades(EXPRESSION)")
    if len(loss) < _LONGEST and _WORDS.fullmatch(loss.strip()) and (meant := _meant(loss)):
        raise InputError(
            f"no loss is called {loss.strip()!r}; did you mean {' or '.join(meant)}? "
            "`symcalib losses` lists the names"
        )
    return loss, []


def _meant(text: str) -> list[str]:
    """A slip such as ro-margin is also a formula, which only a very close name overrules."""
    name = normalised(text)
    if close := get_close_matches(name, CATALOGUE, n=1, cutoff=0.8):
        return close
    try:
        read_function(text, t)
    except InputError:
        longer = [entry for entry in CATALOGUE if f"-{name}" in f"-{entry}"]
        return longer[:3] or get_close_matches(name, CATALOGUE, n=1, cutoff=0.65)
    return []
