"""A target, by name or written out."""

import re
from difflib import get_close_matches
from itertools import combinations_with_replacement

import sympy as sp

from symcalib.model.errors import InputError
from symcalib.model.setting import TARGETS, Target
from symcalib.model.symbols import epsilon, eta, t
from symcalib.model.written import LABELS, for_label, inf, is_step_function, sup
from symcalib.reading import named_settings
from symcalib.reading.catalogue import normalised
from symcalib.reading.expressions import Source, read_users_function
from symcalib.reading.kept_ranges import record
from symcalib.reading.named_calls import NamesParser
from symcalib.reading.operands import Given
from symcalib.reading.refusal import explained, quoted
from symcalib.reading.values import real
from symcalib.terms import greatest, least, substitute, subterms

_NAME = re.compile(r"([^\W\d][-\w ]*)(\(.*)?", re.DOTALL)
_CHOICES = f"use {', '.join(named_settings.TARGETS)}, or an expression such as 1[inf(t) <= 0]"


def read_target(source: Source, given: Given) -> Target:
    if isinstance(source, str) and normalised(source) in TARGETS:
        return TARGETS[normalised(source)]
    expression = _named(source) if isinstance(source, str) else None
    if expression is None:
        expression = read_users_function(source, t, "target", given)
    if expression.free_symbols.isdisjoint({t, eta, epsilon}):  # 0-1 is no target that always costs −1
        raise InputError(f"the target {quoted(source)} does not depend on the margin t; {_CHOICES}")
    if not is_step_function(expression):
        raise InputError(
            "the target must have finitely many values, so the margin may occur only in the conditions "
            f"of its cases, as in 1[inf(t) <= 0]; it is {quoted(expression)}"
        )
    return Target(expression)


def recognised(expression: sp.Expr) -> Target:
    """A 0/1 loss that is written out is the built-in one, for which more is known."""
    if expression.free_symbols <= {t} and _sees_only_signs(expression):
        costs = _costs_by_signs(expression)
        for target in TARGETS.values():
            if costs == _costs_by_signs(target.expression):
                return target
    return Target(expression)


def _named(text: str) -> sp.Expr | None:
    with explained("target", text):
        if not (head := _NAME.fullmatch(text.strip())):
            return None
        parser = NamesParser(text, named_settings.TARGETS)
        if parser.name_ahead():
            expression = real(parser.operand())
            parser.finish()
            record(parser.uses[-1])
            return expression
    name, is_called = normalised(head[1]), bool(head[2])
    close = get_close_matches(name, named_settings.TARGETS, n=1, cutoff=0.8 if is_called else 0.6)
    if close or not is_called:
        hint = f"did you mean {close[0]}?" if close else _CHOICES
        raise InputError(f"no target is called {quoted(head[1])}; {hint}")
    return None


def _sees_only_signs(expression: sp.Expr) -> bool:
    return all(
        is_step_function(node) or _is_a_margin(node.lhs - node.rhs)
        for node in subterms(expression)
        if node.is_Relational
    )


def _is_a_margin(term: sp.Expr) -> bool:
    """t, inf(t) or sup(t), up to a number as a factor."""
    rest = term.as_coeff_Mul()[1]
    return _is_a_margin(rest.args[0]) if isinstance(rest, inf | sup) else bool(rest == t)


def _costs_by_signs(expression: sp.Expr) -> list[sp.Basic]:
    """For each label, and all signs of the least margin, the margin at x and the greatest."""
    return [
        _cost(for_label(expression, label), *signs)
        for label in LABELS
        for signs in combinations_with_replacement((-1, 0, 1), 3)
    ]


def _cost(expression: sp.Basic, low: int, margin: int, high: int) -> sp.Basic:
    extremes = {
        node: (least if isinstance(node, inf) else greatest)(
            *(substitute(node.args[0], {t: each}) for each in range(low, high + 1))
        )
        for node in subterms(expression)
        if isinstance(node, inf | sup)
    }
    return substitute(expression, {**extremes, t: margin})
