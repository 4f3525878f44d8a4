"""The rewriting after which an identity with exp and ln is one of rational functions."""

from collections.abc import Iterable
from math import lcm

import sympy as sp

from symcalib.report.coq.syntax import Syntax
from symcalib.terms import subterms

_KINDS = (sp.exp, sp.log, sp.tanh)


def rewriting(syntax: Syntax, variable: sp.Symbol, uses: Iterable[tuple[sp.Expr, sp.Expr]]) -> str:
    """A tactic for a goal that holds each of these formulas at its point; empty if none is needed."""
    uses = [use for use in uses if is_transcendental(use[0])]
    units: dict[str, int] = {}
    for _ in range(2):  # the first round finds the units
        expansion = _Expansion(syntax, units)
        for formula, point in uses:
            expansion.of(formula, {variable: expansion.of(point, {})})
    return expansion.tactic


def without_logarithms(syntax: Syntax, term: sp.Expr) -> str:
    """A tactic for the sign of a sum with logarithms, which is that of exp(n·term) − 1."""
    scale = lcm(*(n.q for x, n in sp.expand(term).as_coefficients_dict().items() if x.has(sp.log)))
    units: dict[str, int] = {}
    for _ in range(2):
        expansion = _Expansion(syntax, units)
        power = expansion.of(sp.exp(scale * term, evaluate=False), {})
    product = sp.factor(power - 1)
    bases = (x.as_base_exp()[0] for x in sp.Mul.make_args(product))
    signs = "".join(f"weigh {expansion.syntax.argument(x)}; " for x in bases if x.is_Add)
    difference = f"difference {expansion.syntax.argument(product)}"
    return f"exponentiate {scale}; {signs}{difference}; algebra after {expansion.tactic}"


def is_transcendental(term: sp.Basic) -> bool:
    return any(map(_is_function, subterms(term)))


def _is_function(node: sp.Basic) -> bool:
    return node is sp.E or isinstance(node, _KINDS) or (node.is_Pow and not (2 * node.exp).is_Integer)


class _Expansion:
    """Terms in new symbols: one for the logarithm of each factor, one for the exponential of each summand."""

    def __init__(self, syntax: Syntax, units: dict[str, int]) -> None:
        self._names = dict(syntax.names)
        self.syntax, self._units = Syntax(self._names), units
        self._logarithms: dict[sp.Expr, sp.Expr] = {}  # new symbols, each with its argument
        self._exponents: dict[sp.Expr, sp.Expr] = {}
        self._steps: dict[str, None] = {}

    @property
    def tactic(self) -> str:
        return f"({'; '.join(['exponentials', *self._steps])})" if self._steps else ""

    def of(self, term: sp.Expr, values: dict[sp.Symbol, sp.Expr]) -> sp.Expr:
        if term is sp.E:
            return self._exponential(sp.S.One)
        if not term.args or isinstance(term, sp.Piecewise):
            return values.get(term, term)
        args = [self.of(each, values) for each in term.args]
        if not _is_function(term):
            return term.func(*args)
        if isinstance(term, sp.tanh):
            up, down = self._exponential(args[0]), self._exponential(-args[0])
            return (up - down) / (up + down)
        if isinstance(term, sp.log):
            return self._logarithm(args[0])
        return self._exponential(args[1] * self._logarithm(args[0]) if term.is_Pow else args[0])

    def _named(self, function: str, argument: sp.Expr) -> sp.Symbol:
        text = f"({function} {self.syntax.argument(argument)})"
        symbol = sp.Symbol(text, commutative=True, complex=True)  # unlike any symbol of the user's
        self._names[symbol] = text
        (self._exponents if function == "exp" else self._logarithms)[symbol] = argument
        return symbol

    def _exponential(self, exponent: sp.Expr) -> sp.Expr:
        powers = []
        for rest, n in sp.expand(exponent).as_coefficients_dict().items():
            key = self.syntax.term(rest)
            unit = self._units[key] = lcm(self._units.get(key, 1), n.q)
            is_undone = rest in self._logarithms and unit == 1
            powers.append(
                (self._logarithms[rest] if is_undone else self._named("exp", rest / unit), n * unit)
            )
        self._rewrite("split_exponential", powers)
        return sp.Mul(*(base**n for base, n in powers))

    def _logarithm(self, argument: sp.Expr) -> sp.Expr:
        number, powers = sp.S.One, []
        for part, side in zip(sp.fraction(sp.together(argument)), (1, -1), strict=True):
            content, factors = sp.factor_list(part) if part.free_symbols else (part, [])
            number *= content**side
            powers += [(base, side * n) for base, n in factors]
        if not (number.is_Rational and number > 0):
            number, powers = sp.S.One, [(argument, 1)]
        powers += [(sp.Integer(prime), n) for prime, n in sp.factorrat(number, limit=1000).items()]
        self._rewrite("split_logarithm", powers)
        return sp.Add(*(n * self._logarithm_of_factor(base) for base, n in powers))

    def _logarithm_of_factor(self, base: sp.Expr) -> sp.Expr:
        return self._exponents[base] if base in self._exponents else self._named("ln", base)

    def _rewrite(self, tactic: str, powers: list[tuple[sp.Expr, sp.Expr]]) -> None:
        def written(base: sp.Expr, n: sp.Expr) -> str:
            return (
                f"{'/ ' if n < 0 else ''}{self.syntax.argument(base)}{f' ^ {abs(n)}' if abs(n) != 1 else ''}"
            )

        self._steps[f"{tactic} ({' * '.join(written(*each) for each in powers if each[1]) or 1})"] = None
