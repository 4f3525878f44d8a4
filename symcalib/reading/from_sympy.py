"""SymPy expressions and Python numbers into the term language, by the operations that text goes through."""

import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal

import sympy as sp
from sympy.functions.elementary.piecewise import ExprCondPair

from symcalib import terms
from symcalib.model.symbols import G, Lambda, W, gamma, t
from symcalib.reading import arithmetic, functions, names, written_calls
from symcalib.reading.catalogue import refuse_as_number
from symcalib.reading.kept_ranges import Ranged, Use, record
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


def symbols_by_name(*sources: sp.Basic) -> dict[str, sp.Symbol]:
    """A bare symbol that may have come from symcalib gives way to the caller's own of that name."""
    found: dict[str, sp.Symbol] = {}
    for symbol in terms.sorted_symbols(*sources):
        name = plain_name(symbol)
        rivals = {found.setdefault(name, symbol), symbol}
        if len(rivals) > 1 and sp.Symbol(name) in _handed_out(sources):
            rivals.discard(sp.Symbol(name))
        if len(rivals) > 1:
            raise Refusal(f"two different symbols are both called {name}; make it once and use it throughout")
        (found[name],) = rivals
    return found


def _handed_out(sources: Iterable[sp.Basic]) -> set[sp.Symbol]:
    """In a catalogue formula, or in the condition of an earlier result."""
    entries = [node for source in sources for node in terms.subterms(source) if isinstance(node, Ranged)]
    return {t, gamma, G, Lambda, W, *terms.sorted_symbols(*entries)}


def convert(source: object, replacements: Mapping[sp.Symbol, sp.Expr] | None = None) -> sp.Basic:
    conversion = _Conversion(replacements or {})
    result = conversion.visit(_as_sympy(source), depth=0)
    if not replacements:
        symbols_by_name(*(x for x in conversion.done if isinstance(x, sp.Symbol | Ranged)))
    return result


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

    def visit(self, node: sp.Basic, depth: int) -> Value:
        if depth > MAX_DEPTH:
            raise Refusal(f"operations are nested deeper than the limit of {MAX_DEPTH}")
        if node not in self.done:
            self.done[node] = self._node(node, depth) if node.args else self._atom(node)
        return self.done[node]

    def _atom(self, node: sp.Basic) -> sp.Basic:
        if isinstance(node, sp.Symbol):
            return sp.Symbol(plain_name(node))
        if node.is_Float:
            # The shortest numeral that gives the same float is the one that was typed.
            is_double = node._prec == _DOUBLE_PRECISION and sp.Float(float(node)) == node
            return arithmetic.decimal(repr(float(node)) if is_double else str(node))
        measure(node)
        return node

    def _node(self, node: sp.Basic, depth: int) -> Value:
        if isinstance(node, sp.im) and node.args[0].is_Symbol:  # real_root asks for it
            return sp.S.Zero
        if isinstance(node, Ranged):
            term, ranges = (self.visit(part, depth + 1) for part in node.args)
            if ranges is sp.false:
                raise Refusal("a catalogue loss in it has a parameter out of range")
            record(Use(real(term), ranges))
            return term
        kind = type(node).__name__
        # SymPy reads sup(t) in our own output as an undefined function of that name.
        if node.is_Function and (written := written_calls.lookup(kind)):
            return written_calls.call(written, [self.visit(part, depth + 1) for part in node.args])
        is_built_in = (node.func.__module__ or "").startswith("sympy.")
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
