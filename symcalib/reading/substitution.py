"""Putting fixed values into a term, within the limits that its text had to meet."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache

import sympy as sp

from symcalib import terms
from symcalib.reading import arithmetic, written_calls
from symcalib.reading.measure import measure
from symcalib.reading.refusal import Cancellation
from symcalib.reading.values import relation

_OPERATIONS: dict[type, Callable[..., sp.Expr]] = {
    sp.Add: arithmetic.add,
    sp.Mul: arithmetic.multiply,
    sp.Pow: arithmetic.power,
    sp.exp: arithmetic.exp,
    sp.log: arithmetic.log,
    **written_calls.CONSTRUCTORS,
}


def with_values(term: sp.Basic, values: Mapping[sp.Symbol, sp.Expr]) -> sp.Basic:
    """Refuses a result that is too large or is not real, as t/rho is not for rho = 0."""

    @cache
    def visit(node: sp.Basic) -> sp.Basic:
        if not node.args:
            return values.get(node, node)
        if isinstance(node, sp.Piecewise):
            branches = list(possible_branches(node))
            result = node if branches == [pair.args for pair in node.args] else terms.cases(*branches)
        else:
            args = tuple(map(visit, node.args))
            result = node if args == node.args else _rebuilt(node, args)
        measure(result)
        return result

    def possible_branches(cases: sp.Piecewise) -> Iterator[tuple[sp.Expr, terms.Formula]]:
        """A case that the values rule out need not be defined for them."""
        for value, condition in cases.args:
            if visit(condition) is not sp.false:
                yield visit(value), visit(condition)
            if visit(condition) is sp.true:
                return

    return visit(term) if values else term


def _rebuilt(node: sp.Basic, args: tuple[sp.Basic, ...]) -> sp.Basic:
    if node.is_Relational:
        return relation(args[0], node.rel_op, args[1])
    if type(node) in _OPERATIONS:
        with suppress(Cancellation):  # beta/rho is simply 0 once beta is
            return _OPERATIONS[type(node)](*args)
    return terms.rebuild(node, args)
