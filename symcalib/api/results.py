"""What every result shares: its formats, and formulas in the caller's own symbols."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any

import sympy as sp

from symcalib.audit import library
from symcalib.model.errors import is_internal
from symcalib.reading.own_symbols import OwnSymbols
from symcalib.report.document import Document
from symcalib.report.json_fields import FORMAT, Fields, as_json
from symcalib.report.printers.latex import latex
from symcalib.report.printers.text import text
from symcalib.terms import rewrite


class Printable(ABC):
    """A result gives its document and its fields, and gets every format from here."""

    @abstractmethod
    def _document(self) -> Document: ...

    @abstractmethod
    def _fields(self) -> Fields: ...

    def _reasons(self) -> Iterable[str | None]:
        return [getattr(self, "reason", None)]

    @property
    def internal_error(self) -> bool:
        """Whether anything is undecided because of a bug in symcalib."""
        return any(map(is_internal, self._reasons()))

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, **as_json(self._fields()), "internal_error": self.internal_error}

    def __str__(self) -> str:
        return text(self._document())


class Exportable(Printable):
    """One that a paper would quote."""

    def latex(self, standalone: bool = False) -> str:
        return latex(self._document(), library.written_lemmas(), standalone)


def member(path: str, doc: str | None = None) -> Any:
    """A read-only attribute, taken as it is from this path in the result."""
    return property(attrgetter(path), doc=doc)


def formula_member(path: str, doc: str | None = None) -> Any:
    """Likewise, but in the caller's own symbols, which the result has as `_own`."""
    return property(lambda result: theirs(attrgetter(path)(result), result._own), doc=doc)


def theirs(value: Any, own: OwnSymbols) -> Any:
    """With the caller's own symbols in a term, or in the terms of a tuple or a mapping."""
    match value:
        case sp.Basic():
            return rewrite(own.restore(value), _in_sympys_order)
        case tuple():
            return tuple(theirs(each, own) for each in value)
        case Mapping():
            return {theirs(key, own): theirs(entry, own) for key, entry in value.items()}
    return value


def _in_sympys_order(node: sp.Basic) -> sp.Basic:
    """So that == agrees with a typed formula."""
    return node.func(*node.args) if isinstance(node, sp.And | sp.Or) else node
