"""`losses`: the catalogue."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import sympy as sp

from symcalib.model.sentence import Sentence, say
from symcalib.model.symbols import t
from symcalib.reading.catalogue import CATALOGUE, catalogue_name
from symcalib.reading.expressions import read_formula, read_function
from symcalib.report import latex_document
from symcalib.report.documents import FORMAT
from symcalib.report.notation import as_source, sentence_text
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


class Catalogue(Mapping[str, NamedLoss]):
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

    def latex(self, standalone: bool = False) -> str:
        entries = (say("{name}: {loss}.", name=name, loss=_described(loss)) for name, loss in self.items())
        items = [f"\\item {latex_document.paragraph(entry)}" for entry in entries]
        body = "\n".join([r"\begin{itemize}", *items, r"\end{itemize}"])
        return latex_document.standalone(body) if standalone else body

    def to_dict(self) -> dict[str, Any]:
        entries = [
            {"name": name, "loss": as_source(loss.formula), "assume": list(map(as_source, loss.assumptions))}
            for name, loss in self.items()
        ]
        return {"format": FORMAT, "losses": entries}

    def __repr__(self) -> str:
        width = max(map(len, self))
        return "\n".join(f"{name:{width}}  {sentence_text(_described(loss))}" for name, loss in self.items())


def _described(loss: NamedLoss) -> Sentence:
    template = "{formula}, for {ranges}" if loss.assumptions else "{formula}"
    return say(template, formula=loss.formula, ranges=all_of(*loss.assumptions))


losses = Catalogue()
