"""SymPy expressions and Python numbers into the term language, by the operations that text goes through."""

import numbers
from collections.abc import Mapping
from decimal import Decimal

import sympy as sp
from sympy.functions.elementary.piecewise import ExprCondPair

from symcalib import terms
from symcalib.reading import arithmetic, functions, names
from symcalib.reading.catalogue import refuse_as_number
from symcalib.reading.limits import MAX_DEPTH
from symcalib.reading.measure import measure
from symcalib.reading.operands import Parser
from symcalib.reading.refusal import Refusal, quoted
from symcalib.reading.values import Value, formula, real, relation

_DOUBLE_PRECISION = 53


def plain_name(symbol: sp.Symbol) -> str:
    """The name that the symbol has inside symcalib: `rho_1` for `\\rho_{1}`."""
    parser = Parser(symbol.name)
    first = parser.advance()
    name = parser.name_with_subscript(first.text)
    refuse_as_number(name)
    if first.kind not in ("word", "name") or parser.token.kind != "end" or functions.lookup(name):
        raise Refusal(f"{quoted(symbol.name)} cannot be the name of a parameter; choose another")
    return str(names.parameter(name).name)


def convert(source: object, replacements: Mapping[sp.Symbol, sp.Expr] | None = None) -> sp.Basic:
    return _Conversion(replacements or {}).visit(_as_sympy(source), depth=0)


def _as_sympy(source: object) -> sp.Basic:
    if isinstance(source, sp.Basic):
        return source
    if isinstance(source, bool):
        return terms.truth(source)
    if isinstance(source, numbers.Rational):
        return sp.Rational(int(source.numerator), int(source.denominator))
    if isinstance(source, numbers.Real | Decimal):
        infinities = {"inf": sp.oo, "-inf": -sp.oo}
        return infinities.get(str(source)) or arithmetic.decimal(str(source))
    raise Refusal(f"expected text or a SymPy expression, found a {type(source).__name__}")


class _Conversion:
    def __init__(self, replacements: Mapping[sp.Symbol, sp.Expr]) -> None:
        self.done: dict[sp.Basic, Value] = dict(replacements)
        self.owners: dict[str, sp.Symbol] = {}

    def visit(self, node: sp.Basic, depth: int) -> Value:
        if depth > MAX_DEPTH:
            raise Refusal(f"operations are nested deeper than the limit of {MAX_DEPTH}")
        if node not in self.done:
            self.done[node] = self._node(node, depth) if node.args else self._atom(node)
        return self.done[node]

    def _atom(self, node: sp.Basic) -> sp.Basic:
        if isinstance(node, sp.Symbol):
            name = plain_name(node)
            if self.owners.setdefault(name, node) != node:
                raise Refusal(f"two different symbols are both called {quoted(name)}")
            return sp.Symbol(name)
        if node.is_Float:
            # The shortest numeral that gives the same float is the one that was typed.
            is_double = node._prec == _DOUBLE_PRECISION and sp.Float(float(node)) == node
            return arithmetic.decimal(repr(float(node)) if is_double else str(node))
        measure(node)
        return node

    def _node(self, node: sp.Basic, depth: int) -> Value:
        if isinstance(node, sp.im) and node.args[0].is_Symbol:  # real_root asks for it
            return sp.S.Zero
        kind = type(node).__name__
        is_built_in = type(node).__module__ is not None and type(node).__module__.startswith("sympy.")
        function = functions.lookup(kind) if is_built_in else None
        if not (function or isinstance(node, ExprCondPair | sp.Rel | sp.ITE)):
            raise Refusal(functions.unknown(kind))
        parts = [self.visit(part, depth + 1) for part in node.args]
        if node.is_Add:
            return arithmetic.add(*map(real, parts))
        if node.is_Mul:
            return arithmetic.multiply(*map(real, parts))
        if function:
            return functions.call(function, parts)
        if node.is_Relational:
            return relation(parts[0], node.rel_op, parts[1])
        if isinstance(node, sp.ITE):
            test, then, otherwise = map(formula, parts)
            return terms.any_of(terms.all_of(test, then), terms.all_of(terms.negation(test), otherwise))
        return tuple(parts)
