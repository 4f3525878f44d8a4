"""What every result shares: its formats, and formulas in the caller's own symbols."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, is_dataclass, replace
from operator import attrgetter
from types import ModuleType
from typing import Any, ClassVar, Generic, TypeVar

import sympy as sp

from symcalib.audit import library
from symcalib.model.errors import is_internal
from symcalib.reading.own_symbols import OwnSymbols
from symcalib.report.document import Document
from symcalib.report.json_fields import FORMAT, Fields, as_json
from symcalib.report.printers.latex import latex
from symcalib.report.printers.text import text
from symcalib.tasks.pickling import pickled
from symcalib.terms import rewrite

A = TypeVar("A")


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

    def __getstate__(self) -> bytes:
        return pickled(vars(self))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


class Exportable(Printable):
    """One that a paper would quote."""

    def latex(self, standalone: bool = False) -> str:
        return latex(self._document(), library.written_lemmas(), standalone)


@dataclass(frozen=True, repr=False)
class Answered(Printable, Generic[A]):
    """A result that is one answer, with the way back to the caller's own symbols."""

    _answer: A
    _own: OwnSymbols
    _report: ClassVar[ModuleType]

    def __init_subclass__(cls, report: ModuleType) -> None:
        """`report` is the module of `report.answers` with the answer's document, fields and headline."""
        super().__init_subclass__()
        cls._report = report

    def _document(self) -> Document:
        return list(self._report.document(self._answer))

    def _fields(self) -> Fields:
        return dict(self._report.fields(self._answer))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._report.headline(self._answer)}>"


def member(path: str, doc: str | None = None) -> Any:
    """A read-only attribute, taken as it is from this path in the result's answer."""
    return property(attrgetter(f"_answer.{path}"), doc=doc)


def formula_member(path: str, doc: str | None = None) -> Any:
    """Likewise, but in the caller's own symbols."""
    return property(lambda result: theirs(attrgetter(path)(result._answer), result._own), doc=doc)


def theirs(value: Any, own: OwnSymbols | None = None) -> Any:
    """SymPy's own nodes and the caller's own symbols, in a term or in a tuple, a mapping or a record."""
    match value:
        case sp.Basic():
            return rewrite(own.restore(value) if own else value, _in_sympys_order)
        case tuple():
            return tuple(theirs(each, own) for each in value)
        case Mapping():
            return {theirs(key, own): theirs(entry, own) for key, entry in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **theirs(vars(value), own))
    return value


def _in_sympys_order(node: sp.Basic) -> sp.Basic:
    """So that == agrees with a typed formula, and SymPy's logic accepts it."""
    is_lattice = isinstance(node, sp.And | sp.Or | sp.Min | sp.Max)
    return node.func(*node.args, evaluate=False) if is_lattice else node
