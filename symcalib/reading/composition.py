"""A loss of the catalogue, called inside a formula: hinge(2*t), or rho_margin(t, rho=2*c)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import sympy as sp

from symcalib.model.symbols import eta, t
from symcalib.reading import functions, names
from symcalib.reading.catalogue import called_as, catalogue_name
from symcalib.reading.kept_ranges import Use, record
from symcalib.reading.refusal import Refusal, quoted, shortened
from symcalib.reading.substitution import with_values
from symcalib.reading.values import Value, is_formula, real
from symcalib.terms import Formula, Values, all_of, sorted_symbols

T = TypeVar("T")

# Each of these words also names another function.
AMBIGUOUS = ("exponential", "logistic", "probit", "ramp", "squared", "tangent")


def entry_called(spelling: str) -> str | None:
    """A function keeps its name, so the entry sigmoid is called as sigmoid_loss."""
    return None if functions.lookup(spelling) else catalogue_name(spelling)


@dataclass(frozen=True)
class Entry:
    name: str
    formula: sp.Expr  # in t
    ranges: tuple[Formula, ...]

    @property
    def parameters(self) -> list[sp.Symbol]:
        return [symbol for symbol in sorted_symbols(self.formula) if symbol not in (t, eta)]

    def bound(self, arguments: Sequence[T], keywords: Mapping[str, T]) -> dict[sp.Symbol, T]:
        """What a call puts for t and for parameters. Of several, each needs its name."""
        usage = f"{called_as(self.name)}({', '.join(['t', *(f'{x}=...' for x in self.parameters)])})"
        if not 1 <= len(arguments) <= (2 if len(self.parameters) == 1 else 1):
            raise Refusal(f"these arguments do not fit {usage}")
        return self._with_keywords(dict(zip([t, *self.parameters], arguments, strict=False)), keywords, usage)

    def _with_keywords(
        self, values: dict[sp.Symbol, T], keywords: Mapping[str, T], usage: str
    ) -> dict[sp.Symbol, T]:
        for keyword, value in keywords.items():
            name = sp.Symbol(names.canonical(names.GREEK.get(keyword, keyword)))
            if name in values:
                raise Refusal(f"{quoted(keyword)} is given twice")
            if name not in self.parameters:
                raise Refusal(f"{quoted(keyword)} is no parameter of {usage}")
            values[name] = value
        return values

    def called(self, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> sp.Expr:
        """The term. The range of a parameter becomes one of what is put for it, and is recorded."""
        record(use := self.use(arguments, keywords))
        return use.term

    def use(self, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Use:
        values = {name: real(value) for name, value in self.bound(arguments, keywords).items()}
        ranges = self.ranges_at(values, with_values)
        term = with_values(self.formula, values)
        return Use(term, all_of(*ranges), self.name, frozenset(self.parameters - values.keys()))

    def ranges_at(self, values: Values, put: Callable[[Formula, Values], Formula]) -> list[Formula]:
        ranges = [put(each, values) for each in self.ranges]
        if sp.false in ranges:
            broken = self.ranges[ranges.index(sp.false)]
            given = ", ".join(f"{x} = {shortened(values[x])}" for x in sorted_symbols(broken) if x in values)
            raise Refusal(f"{given} is out of range: {self.name} needs {broken}")
        return ranges


class NamedSetting(Entry):
    """An entry of `named_settings`. Its arguments are its parameters alone, in alphabetical order."""

    def bound(self, arguments: Sequence[T], keywords: Mapping[str, T]) -> dict[sp.Symbol, T]:
        usage = self.name + f"({', '.join(f'{x}=...' for x in self.parameters)})" * bool(self.parameters)
        if len(arguments) > len(self.parameters):
            raise Refusal(f"these arguments do not fit {usage}")
        values = self._with_keywords(dict(zip(self.parameters, arguments, strict=False)), keywords, usage)
        for name, value in values.items():
            if isinstance(value, sp.Basic) and (is_formula(value) or value.has(t, eta)):
                raise Refusal(f"the {name} of {self.name} must be a number or an expression in parameters")
        return values
