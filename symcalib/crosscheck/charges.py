"""A written loss or target for one label at fixed parameters: what it charges a triple or a path."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import sympy as sp

from symcalib.crosscheck.evaluation import Values, evaluate
from symcalib.crosscheck.intervals import BOTTOM, TOP, End, Interval
from symcalib.crosscheck.links import Path, Triple, mirrored
from symcalib.crosscheck.partitions import Part
from symcalib.crosscheck.pieces import IDENTITY, Piece
from symcalib.crosscheck.piecewise import Compiler, Function
from symcalib.crosscheck.replacing import replaced
from symcalib.crosscheck.suprema import Suprema
from symcalib.model.setting import ANY
from symcalib.model.symbols import t
from symcalib.model.written import LABELS, Label, by_label, inf, sup


class Charge:
    """`term` is written in the least margin, the margin and the greatest, and in a symbol for each `window`.

    A hypothesis is taken to be continuous, so that it has every margin between the two on the ball.
    """

    def __init__(self, written: sp.Expr, label: Label, values: Values) -> None:
        self.label, self.values = label, values
        self.term, self.inside = _in_symbols(written, label)

    @cached_property
    def windows(self) -> dict[sp.Symbol, Suprema]:
        """Each symbol is the supremum of its function over the margins on the ball."""
        return {x: Suprema(Compiler(t, self.values).function(e, BOTTOM, TOP)) for x, e in self.inside.items()}

    @cached_property
    def on_constants(self) -> Function:
        """As a function of the margin, for hypotheses that are constant on the ball."""
        return _OnPath(t, self.values, self, Triple(IDENTITY, IDENTITY, IDENTITY)).function(
            self.term, BOTTOM, TOP
        )

    def at(self, triple: Triple[Interval]) -> Interval:
        return evaluate(self.term, self.symbols_at(triple if self.label > 0 else mirrored(triple)))

    def along(self, path: Path) -> Function:
        margins = path.label if self.label > 0 else mirrored(path.label)
        return _OnPath(t, self.values, self, margins).function(self.term, path.low, path.high)

    def symbols_at(self, margins: Triple[Interval]) -> Values:
        suprema = {x: window.between(margins.lower, margins.upper) for x, window in self.windows.items()}
        return {**self.values, **dict(zip(ANY, margins, strict=True)), **suprema}


def charges(written: sp.Expr, values: Values) -> list[Charge]:
    return [Charge(written, label, values) for label in LABELS]


def of_label(written: sp.Expr, label: Label) -> sp.Expr:
    while choices := written.atoms(by_label):
        written = replaced(written, {choice: choice.args[LABELS.index(label)] for choice in choices})
    return written


@dataclass(frozen=True)
class _OnPath(Compiler):
    charge: Charge
    margins: Triple[Piece]

    def function(self, term: sp.Expr, low: End, high: End) -> Function:
        if term.is_Symbol and term in ANY:
            return [Part(low, high, self.margins[ANY.index(term)])]
        if term.is_Symbol and term in self.charge.inside:
            return self.charge.windows[term].along(self.margins.lower, self.margins.upper, low, high)
        return super().function(term, low, high)

    def _at(self, place: Interval) -> Values:
        return self.charge.symbols_at(self.margins.map(lambda piece: piece.over(place)))


@lru_cache(maxsize=64)
def _in_symbols(written: sp.Expr, label: Label) -> tuple[sp.Expr, Mapping[sp.Symbol, sp.Expr]]:
    term, inside = of_label(written, label), dict[sp.Symbol, sp.Expr]()
    names: dict[sp.Basic, sp.Basic] = {inf(t): ANY.lower, t: ANY.value, sup(t): ANY.upper}
    for node in sp.postorder_traversal(term):
        if isinstance(node, inf | sup) and node not in names:
            symbol, sign = sp.Symbol(f"window {len(inside)}"), 1 if isinstance(node, sup) else -1
            inside[symbol], names[node] = sign * node.args[0], sign * symbol
    return replaced(term, names), inside
