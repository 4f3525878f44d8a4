"""Puts terms into terms. SymPy's way reasons about cases and relations, and fails on a division by zero."""

from collections.abc import Mapping, Sequence
from functools import cache

import sympy as sp
from sympy.functions.elementary.piecewise import ExprCondPair

_REASONING = (sp.And, sp.Or, sp.Min, sp.Max, sp.Rel, sp.Abs, sp.Piecewise, ExprCondPair)


def replaced(term: sp.Basic, replacements: Mapping[sp.Basic, sp.Basic]) -> sp.Basic:
    """All at once, and the outermost first."""

    @cache
    def visit(node: sp.Basic) -> sp.Basic:
        if node in replacements or isinstance(node, sp.CRootOf):
            return replacements.get(node, node)
        arguments = tuple(map(visit, node.args))
        return node if arguments == node.args else built(type(node), arguments)

    return visit(term)


def conjunction(formulas: Sequence[sp.Basic]) -> sp.Basic:
    return built(sp.And, formulas) if formulas else sp.true


def built(kind: type, arguments: Sequence[sp.Basic]) -> sp.Basic:
    if not issubclass(kind, _REASONING):
        return kind(*arguments)
    return sp.Basic.__new__(kind, *arguments)
