"""The norms and the values of η that a setting allows at fixed parameters."""

from collections.abc import Iterator

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.evaluation import Values, evaluate, holds
from symcalib.crosscheck.intervals import HALF, ONE, ZERO, Interval, simplest_between
from symcalib.crosscheck.partitions import Part, coalesce
from symcalib.crosscheck.piecewise import Compiler, Truth
from symcalib.crosscheck.replacing import conjunction
from symcalib.model.setting import Setting
from symcalib.model.symbols import eta, t

_UNIT = Interval(ZERO, ONE)
_EVERYWHERE: Truth = [Part(ZERO, ZERO, True), Part(ZERO, ONE, True), Part(ONE, ONE, True)]


class Allowed:
    def __init__(self, setting: Setting, values: Values) -> None:
        self._values = values
        self.norm = None if setting.norm is None else evaluate(setting.norm, values)
        restrictions = setting.restrictions
        self._on_norms = conjunction([part for part in restrictions if not part.has(eta)])
        self._on_etas = conjunction([part for part in restrictions if part.has(eta)])
        self._on_both = conjunction(restrictions)
        self.ties_eta_to_norm = bool(self._on_etas.has(t))

    def has(self, norm: Interval, probability: Interval) -> bool | None:
        """None where the enclosures cannot tell. A norm that meets the only one is taken for it."""
        if not (norm.meets(self.norm or _UNIT) and probability.meets(_UNIT)):
            return False
        return holds(self._on_both, {**self._values, t: norm, eta: probability})

    @property
    def is_surely_empty(self) -> bool:
        if self.norm is not None:
            norms = [self.norm] * (self.has(self.norm, _UNIT) is not False)
        else:
            norms = [part.closure for part in self.norms() if part.label is not False]
        return all(part.label is False for norm in norms for part in self.etas(norm))

    def norms(self) -> Truth:
        """A partition of [0, 1]."""
        return _on_unit_interval(self._on_norms, t, self._values)

    def norms_of_simple_etas(self) -> Iterator[Truth]:
        """Where η = ½, 0 and 1 are allowed. At the ends of these, the allowed η often change their shape."""
        for probability in (HALF, ZERO, ONE) if self.ties_eta_to_norm else ():
            yield _on_unit_interval(self._on_etas, t, {**self._values, eta: Interval(probability)})

    def etas(self, norm: Interval) -> Truth:
        """A partition of [0, 1]."""
        return _on_unit_interval(self._on_both, eta, {**self._values, t: norm})


def contains(allowed: Truth, x: fmpq) -> bool:
    return any(label and (low < x < high or low == x == high) for low, high, label in allowed)


def ends(allowed: Truth, step: fmpq) -> list[fmpq]:
    """The ends of each allowed stretch, or in place of an open one a point just inside."""
    found = []
    for low, high, label in allowed:
        assert isinstance(low, fmpq) and isinstance(high, fmpq)
        if label:
            inset = step * (high - low)
            found += [low if contains(allowed, low) else simplest_between(low + inset / 2, low + inset)]
            found += [high if contains(allowed, high) else simplest_between(high - inset, high - inset / 2)]
    return distinct(found)


def distinct(numbers: list[fmpq]) -> list[fmpq]:
    """In their order. Hashing a fraction takes far longer than printing it."""
    return list({str(x): x for x in numbers}.values())


def _on_unit_interval(formula: sp.Basic, variable: sp.Symbol, values: Values) -> Truth:
    if formula is sp.true:
        return _EVERYWHERE
    first, last = (Part(x, x, holds(formula, {**values, variable: Interval(x)})) for x in (ZERO, ONE))
    return [first, *coalesce(Compiler(variable, values).truth(formula, ZERO, ONE)), last]
