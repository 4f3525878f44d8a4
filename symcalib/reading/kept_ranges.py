"""How the ranges of a catalogue loss travel from a formula that uses it to the problem's assumptions."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import sympy as sp
from sympy.printing.precedence import PRECEDENCE, precedence

from symcalib.model.errors import InputError
from symcalib.model.symbols import s, t
from symcalib.terms import Formula, compare, conjuncts, sorted_symbols


class Ranged(sp.UnevaluatedExpr):
    """`Ranged(formula, ranges)` prints and computes as the formula, and becomes it once the ranges hold.

    It also marks its bare symbols as the catalogue's, so that the caller's own may take their place.
    """

    is_commutative = True

    def __new__(cls, formula: sp.Expr, ranges: Formula, evaluate: bool = True) -> Any:
        if evaluate and (ranges is sp.true or not formula.free_symbols | ranges.free_symbols):
            return formula
        return sp.Expr.__new__(cls, formula, ranges)

    def __getnewargs__(self) -> tuple[object, ...]:
        return *self.args, False  # so that a copy keeps the mark

    def __eq__(self, other: object) -> bool:
        """An entry's formula equals the same one typed out."""
        return bool(self.args == other.args if isinstance(other, Ranged) else self.args[0] == other)

    def __hash__(self) -> int:
        """Not that of the formula, or SymPy's cache would hand out the one for the other."""
        return hash(self.args)

    @property
    def precedence(self) -> int:
        """SymPy's printers would leave out the brackets of k/(1/x)."""
        is_operation = isinstance(self.args[0], sp.Mul | sp.Pow)
        return int(PRECEDENCE["Add"] if is_operation else precedence(self.args[0]))

    def _latex(self, printer: Any) -> str:
        """And in LaTeX those of a sum inside a product."""
        inside = printer._print(self.args[0])
        return rf"\left({inside}\right)" if self.args[0].is_Add and printer._print_level > 1 else str(inside)

    def _eval_derivative(self, variable: sp.Symbol) -> sp.Expr:
        return Ranged(self.args[0].diff(variable), self.args[1])

    def _eval_is_extended_real(self) -> Any:
        return self.args[0].is_extended_real

    def _eval_evalf(self, precision: int) -> sp.Expr:
        return Ranged(self.args[0]._evalf(precision), self.args[1])


@dataclass(frozen=True)
class Use:
    """A catalogue loss inside a formula."""

    term: sp.Expr
    ranges: Formula
    entry: str | None = None
    defaults: frozenset[sp.Symbol] = frozenset()  # the parameters that keep the entry's names for them


_USES: ContextVar[list[Use] | None] = ContextVar("uses", default=None)


@contextmanager
def recorded_uses() -> Iterator[list[Use]]:
    """Of all that is read meanwhile, whatever its notation."""
    uses: list[Use] = []
    token = _USES.set(uses)
    try:
        yield uses
    finally:
        _USES.reset(token)


def record(use: Use) -> None:
    if (uses := _USES.get()) is not None and use not in uses:
        uses.append(use)


def ranges_of(uses: Collection[Use], parameters: Collection[sp.Symbol]) -> list[Formula]:
    for use in uses:
        # A variable by another name has been renamed since, so it is missing from the parameters.
        is_renamed = use.term.free_symbols.isdisjoint({t, s})
        for name in sorted_symbols(use.ranges):
            if name in (t, s) or (is_renamed and name not in parameters):
                raise InputError(
                    f"a catalogue loss needs {use.ranges}, but {name} is no parameter of the problem; "
                    "call the variable t, and keep it out of the parameters"
                )
    return [_plainly(part) for use in uses for part in conjuncts(use.ranges)]


def _plainly(bound: Formula) -> Formula:
    """c > 0 for 2·c > 0 and for 1/c > 0."""
    if not (isinstance(bound, sp.Gt) and bound.rhs == 0):
        return bound
    return compare(sp.Mul(*bound.lhs.as_numer_denom()).as_content_primitive()[1], ">", 0)


def remarks_on_shared(uses: Collection[Use], others: Collection[sp.Symbol]) -> Iterator[str]:
    """The beta of massart is seldom meant to be that of the loss, the family or the target."""
    for use in uses:
        for name in sorted_symbols(*use.defaults.intersection(others)):
            yield (
                f"{use.entry} shares the parameter {name} with the rest of the problem; "
                f"to keep them apart, write {use.entry}({name}={name}_2)"
            )


def remarks_on(uses: Collection[Use]) -> Iterator[str]:
    for first, second in combinations(uses, 2):
        for name in sorted_symbols(*first.defaults & second.defaults) if first.entry != second.entry else ():
            yield (
                f"{first.entry} and {second.entry} share the parameter {name}; "
                f"to keep them apart, give one the argument {name}={name}_2"
            )
