"""`losses`: the catalogue."""

from collections.abc import Iterator, Mapping
from typing import Self

import sympy as sp

from symcalib.api.results import Exportable
from symcalib.model.sentence import Sentence, say
from symcalib.model.symbols import t
from symcalib.reading.catalogue import CATALOGUE, catalogue_name
from symcalib.reading.expressions import read_formula, read_function
from symcalib.report.document import Document, Listing
from symcalib.report.json_fields import Fields
from symcalib.report.notation import sentence_text
from symcalib.terms import Formula, all_of


class NamedLoss(str):
    """An entry of the catalogue. It is its own name, so it goes wherever a loss does."""

    __slots__ = ()

    @property
    def formula(self) -> sp.Expr:
        """φ, in t."""
        return read_function(CATALOGUE[self][0], t)

    @property
    def assumptions(self) -> tuple[Formula, ...]:
        """The ranges of its parameters."""
        return tuple(read_formula(text, "assumption") for text in CATALOGUE[self][1:])

    def __repr__(self) -> str:
        return f"<{self}: {sentence_text(_described(self))}>"


class Catalogue(Exportable, Mapping[str, NamedLoss]):
    """The named losses, by name. Calling it returns it, as every command has a function of its name."""

    def __call__(self) -> Self:
        return self

    def __getitem__(self, name: str) -> NamedLoss:
        found = catalogue_name(name) if isinstance(name, str) else None
        if found is None:
            raise KeyError(name)
        return NamedLoss(found)

    def __iter__(self) -> Iterator[str]:
        return iter(CATALOGUE)

    def __len__(self) -> int:
        return len(CATALOGUE)

    def _document(self) -> Document:
        return [Listing([(name, _described(loss)) for name, loss in self.items()])]

    def _fields(self) -> Fields:
        return {
            "losses": [{"name": name, "loss": x.formula, "assume": x.assumptions} for name, x in self.items()]
        }

    def __repr__(self) -> str:
        return str(self)


def _described(loss: NamedLoss) -> Sentence:
    template = "{formula}, for {ranges}" if loss.assumptions else "{formula}"
    return say(template, formula=loss.formula, ranges=all_of(*loss.assumptions))


losses = Catalogue()
