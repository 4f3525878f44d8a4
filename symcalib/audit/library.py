"""The declared statements, and finding them by name."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module

from symcalib.model.errors import InputError
from symcalib.model.lemma import WrittenLemma
from symcalib.model.statement import Statement


def statements(part: str = "index") -> dict[str, Statement]:
    """Those of one file of theorems/, which is quicker to load; by default all."""
    # The folder theorems/ ships under this name, which a type checker cannot follow.
    return {each.id: each for each in import_module(f"symcalib.theorems.{part}").STATEMENTS}


def refuted() -> set[str]:
    return {id for id, each in statements().items() if each.recorded[0] == "refuted"}


def written_lemmas() -> dict[str, WrittenLemma]:
    return dict(import_module("symcalib.theorems.lemmas").WRITTEN_LEMMAS)


def matching(name: str, ids: Iterable[str]) -> list[str]:
    """The id, or the parts of a statement. "Theorem 16(3)" and "16.3" do as well as theorem-16.3."""
    ids = list(ids)
    if not isinstance(name, str):
        raise InputError(f"an id is text, such as 'theorem-13'; this is {name!r}")
    if name in ids:
        return [name]
    plain = re.sub(r"[\s_]+", "-", re.sub(r"\s*\((\d+)\)", r".\1", name.strip().lower()))
    pattern = re.compile(rf"{'[a-z]+-' * plain[:1].isdigit()}{re.escape(plain)}(\.\d+)?")
    if found := [each for each in ids if pattern.fullmatch(each)]:
        return found
    number = plain.partition("-")[2]
    close = [each for each in ids if each.partition("-")[2] == number] or get_close_matches(plain, ids, n=1)
    hint = f"did you mean {close[0]}?" if close else "`symcalib graph` lists the ids"
    raise InputError(f"no statement is called {name!r}; {hint}")
