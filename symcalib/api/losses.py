"""`losses`: the catalogue."""

from collections.abc import Iterator, Mapping
from typing import Self

import sympy as sp

from symcalib.api.results import Exportable, theirs
from symcalib.model.sentence import Sentence, say
from symcalib.model.symbols import t
from symcalib.reading.catalogue import CATALOGUE, catalogue_name
from symcalib.reading.expressions import Source, read_term
from symcalib.reading.from_sympy import convert
from symcalib.reading.kept_ranges import Ranged, recorded_uses
from symcalib.reading.operands import read_entry
from symcalib.reading.refusal import explained
from symcalib.report.document import Document, Listing
from symcalib.report.json_fields import Fields
from symcalib.report.notation import sentence_text
from symcalib.terms import Formula, all_of, substitute


class NamedLoss(str):
    """An entry of the catalogue. It is its own name, so it goes wherever a loss does."""

    __slots__ = ()

    @property
    def formula(self) -> sp.Expr:
        """φ, in t. It carries the ranges of its parameters into any expression that uses it."""
        entry = read_entry(self)
        return Ranged(theirs(entry.formula), sp.And(*self.assumptions), evaluate=not entry.parameters)

    @property
    def assumptions(self) -> tuple[Formula, ...]:
        """The ranges of its parameters."""
        return tuple(map(theirs, read_entry(self).ranges))

    def __call__(self, /, *arguments: Source, **parameters: Source) -> sp.Expr:
        """φ at a margin, in the caller's symbols: `entry(2*t, rho=k)`. The ranges go with it."""
        entry = read_entry(self)
        with explained(f"call of {self}", None):
            values = {name: _as_given(value) for name, value in entry.bound(arguments, parameters).items()}
            # The same call as text would make, for its refusals.
            entry.called([convert(values[t])], {x.name: convert(y) for x, y in values.items() if x != t})
            # SymPy's own comparison settles a range by the signs that the symbols were declared with.
            ranges = entry.ranges_at(values, sp.Basic.xreplace)
        term = theirs(substitute(entry.formula, values))
        # A parameter that was left to the entry stays marked as ours, even without a range.
        return Ranged(term, sp.And(*map(theirs, ranges)), evaluate=values.keys() >= set(entry.parameters))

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
        entries = map(read_entry, self)
        return {"losses": [{"name": x.name, "loss": x.formula, "assume": x.ranges} for x in entries]}

    def __repr__(self) -> str:
        return str(self)


def _as_given(source: Source) -> sp.Expr:
    if isinstance(source, sp.Expr):
        return source
    with recorded_uses() as uses:
        term = read_term(source, "argument")
    return Ranged(term, all_of(*(use.ranges for use in uses)))


def _described(loss: NamedLoss) -> Sentence:
    entry = read_entry(loss)
    template = "{formula}, for {ranges}" if entry.ranges else "{formula}"
    return say(template, formula=entry.formula, ranges=all_of(*entry.ranges))


losses = Catalogue()
