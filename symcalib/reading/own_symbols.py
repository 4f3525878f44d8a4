"""The caller's own SymPy symbols: what they assume, and the way back to them.

SymPy has already simplified the caller's expressions with these assumptions, so none may be dropped.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import sympy as sp
from sympy.core.facts import InconsistentAssumptions

from symcalib.model.errors import InputError
from symcalib.model.problem import Weight
from symcalib.model.symbols import s, t
from symcalib.reading.expressions import variable_of
from symcalib.reading.from_sympy import plain_name, symbols_by_name
from symcalib.reading.refusal import explained
from symcalib.reading.values import relation
from symcalib.terms import Formula, compare, conjuncts, substitute

# The first that a symbol has says all that is known of its sign.
_SIGNS = {
    "zero": "==",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
# What else a real symbol can be, with the more telling first. No condition on reals expresses these.
_KINDS = (
    "prime",
    "composite",
    "even",
    "odd",
    "integer",
    "rational",
    "transcendental",
    "irrational",
    "algebraic",
    "noninteger",
    "polar",
    "antihermitian",
)


@dataclass(frozen=True)
class OwnSymbols:
    theirs: dict[sp.Symbol, sp.Symbol]  # by plain symbol

    @classmethod
    def of(
        cls, loss: object, others: Iterable[object], link: object = None, target: object = None
    ) -> "OwnSymbols":
        variables = {
            own: variable_of(function, own)
            for function, own in ((loss, t), (link, s))
            if isinstance(function, sp.Basic)
        }
        of_target = variable_of(target, t) if isinstance(target, sp.Basic) else None
        sources = [source for source in (loss, link, target, *others) if isinstance(source, sp.Basic)]
        with explained("problem", None):
            symbols = symbols_by_name(*sources)
            for variable in filter(None, [*variables.values(), of_target]):
                _refuse_restricted(symbols.get(plain_name(variable), variable))
        theirs = {
            sp.Symbol(name): x for name, x in symbols.items() if name == t.name or x != variables.get(t)
        }
        for symbol in theirs.values():
            _as_real(symbol)
        return cls(theirs)

    def assumptions(self, parameters: Collection[sp.Symbol]) -> list[Formula]:
        """Signs become assumptions."""
        signs = {plain: _sign(symbol) for plain, symbol in self.theirs.items() if plain in parameters}
        return [compare(plain, _SIGNS[sign], 0) for plain, sign in signs.items() if sign]

    def refuse_unmet_kinds(self, values: Mapping[sp.Symbol, sp.Expr], only: Collection[sp.Symbol]) -> None:
        """An integer, or the like, must be fixed at a number of its kind."""
        for plain in only:
            symbol = self.theirs.get(plain, plain)
            for kind, holds in _kinds(symbol).items():
                declared = f"{symbol} is declared with {kind}={holds}"
                if plain not in values or values[plain].free_symbols:
                    raise InputError(
                        f"{declared}, but a parameter ranges over real numbers; "
                        "fix it at a number with values=, or declare it with real=True"
                    )
                if getattr(values[plain], f"is_{kind}") is not holds:
                    raise InputError(
                        f"{declared}, which does not hold for {values[plain]}, or cannot be shown"
                    )

    def refuse_unmet_ranges(self, weights: Iterable[Weight], assumed: Formula) -> None:
        """The learner chooses s and the weights, so a sign cannot be assumed of them."""
        _refuse_restricted(self.theirs.get(s))
        for weight in weights:
            symbol = self.theirs.get(weight.symbol, weight.symbol)
            if _kinds(symbol) or not _has_sign(weight, _sign(symbol), conjuncts(assumed)):
                raise InputError(
                    f"the weight {symbol} takes every value of its range, which its declaration may not "
                    "allow; declare it with real=True alone, and restrict its range"
                )

    def restore(self, term: sp.Basic) -> sp.Basic:
        changed = {plain: symbol for plain, symbol in self.theirs.items() if plain != symbol}
        return substitute(term, changed) if changed else term


def _as_real(symbol: sp.Symbol) -> sp.Symbol:
    """With all that follows for a real number: positive=False is then nonpositive=True."""
    try:
        if symbol.is_real is not False:
            return sp.Symbol(symbol.name, **symbol.assumptions0 | {"real": True})
    except InconsistentAssumptions:
        pass
    raise InputError(f"{symbol} is declared not to be real; every name stands for a finite real number")


def _sign(symbol: sp.Symbol) -> str | None:
    facts = _as_real(symbol).assumptions0
    return next((sign for sign in _SIGNS if facts.get(sign)), None)


def _kinds(symbol: sp.Symbol) -> dict[str, bool]:
    """What is declared beyond a sign."""
    facts = _as_real(symbol).assumptions0
    implied = sp.Symbol(symbol.name, **{_sign(symbol) or "real": True}).assumptions0
    declared = {kind: facts[kind] for kind in _KINDS if kind in facts and kind not in implied}
    return dict(sorted(declared.items(), key=lambda item: not item[1]))


def _refuse_restricted(variable: sp.Symbol | None) -> None:
    if variable is not None and (_sign(variable) or _kinds(variable)):
        raise InputError(
            f"the variable {variable} must range over the whole real line; declare it with real=True alone"
        )


def _has_sign(weight: Weight, sign: str | None, assumed: Collection[Formula]) -> bool:
    def known(end: sp.Expr, comparison: str) -> bool:
        return relation(end, comparison, sp.S.Zero) in (sp.true, *assumed)

    positive, negative = known(weight.low, ">"), known(-weight.high, ">") or known(weight.high, "<")
    nonnegative, nonpositive = positive or known(weight.low, ">="), negative or known(weight.high, "<=")
    return {
        None: True,
        "zero": nonnegative and nonpositive,
        "positive": positive,
        "negative": negative,
        "nonnegative": nonnegative,
        "nonpositive": nonpositive,
        "nonzero": positive or negative,
    }[sign]
