"""Which columns of a table hold the coordinates, the label and the mass."""

import re
import unicodedata
from collections.abc import Sequence, Set

from symcalib.model.errors import InputError
from symcalib.reading.notices import note
from symcalib.reading.refusal import quoted

Columns = dict[str, int]  # in the order of the roles

_ROLES = ("x1", "x2", "the label", "the mass")
_PAIRS = (("x1", "x2"), ("x0", "x1"), ("x", "y"))
_LABELS = ("label", "labels", "class", "target", "y")
_MASSES = ("mass", "masses", "weight", "weights", "sampleweight", "count", "frequency", "probability")
_INDICES = ("id", "index", "row", "unnamed0")
_ADVICE = "name the columns x1, x2, label and perhaps mass, and remove other columns of numbers"


def names_a_column(cell: str) -> bool:
    return _plain(cell) in (*_LABELS, *_MASSES, *(name for pair in _PAIRS for name in pair))


def by_position(first: Sequence[str], place: str) -> Columns:
    """Of a table without a header, which empty columns may precede."""
    start = next(i for i, cell in enumerate(first) if cell)
    if (count := len(first) - start) not in (3, 4):
        raise InputError(
            f"{place}: a point is x1, x2, label and perhaps mass, in 3 or 4 cells; this line has {count}"
            + "; with decimal commas, separate the cells by semicolons" * (count > 4)
        )
    return dict(zip(_ROLES, range(start, len(first)), strict=False))


def by_header(header: Sequence[str], filled: Set[int], numeric: Set[int], place: str) -> Columns:
    """A column of numbers is left out only if it counts the rows: it may be a mass or a third coordinate."""
    names = list(map(_plain, header))
    if twice := [x for x in header if names_a_column(x) and names.count(_plain(x)) > 1]:
        raise InputError(f"{place}: two columns are named {quoted(twice[0])}")
    first = min(filled)
    free = [i for i, name in enumerate(names) if name not in _INDICES and (name or i > first)]

    def take(*wanted: str) -> int | None:
        found = next((i for name in wanted for i in free if names[i] == name), None)
        if found is not None:
            free.remove(found)
        return found

    pair = next((pair for pair in _PAIRS if set(pair) <= set(names)), _PAIRS[0])
    chosen = [take(pair[0]), take(pair[1]), take(*_LABELS)]
    # In "height, weight, class" the weight is a coordinate.
    is_needed = chosen[2] is not None and 0 < len(numeric & set(free)) <= chosen.count(None)
    mass = None if is_needed else take(*_MASSES)
    others = [i for i in free if i in numeric]
    if len(others) > chosen.count(None):
        name = quoted(header[others[-1]])
        raise InputError(f"{place}: it is not clear what the column {name} holds; {_ADVICE}")
    if len(others) < chosen.count(None):
        role = [role for role, column in zip(_ROLES, chosen, strict=False) if column is None][len(others)]
        raise InputError(f"{place}: no column of numbers is left for {role}; {_ADVICE}")
    in_turn = iter(others)
    columns = dict(zip(_ROLES, [next(in_turn) if i is None else i for i in chosen], strict=False))
    if others:
        guesses = ", ".join(f"{quoted(header[i])} as {role}" for role, i in columns.items() if i in others)
        note(f"in {place}, the columns are read in order: {guesses}")
    if words := [quoted(header[i]) for i in free if i in filled - numeric]:
        note(f"in {place}, columns without numbers are left out: {', '.join(words)}")
    return columns if mass is None or mass not in filled else columns | {_ROLES[3]: mass}


def _plain(name: str) -> str:
    """`X_1`, `x₁` and `# x1` are all x1."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())
