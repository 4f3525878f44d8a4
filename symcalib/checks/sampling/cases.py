"""A family that is defined by cases in its weights, as a union of families that are not."""

from collections.abc import Iterator
from itertools import combinations, groupby
from typing import NamedTuple

import sympy as sp

from symcalib.checks.sampling.evaluation import holds
from symcalib.checks.sampling.families import Hypotheses, Range, simplified
from symcalib.checks.sampling.intervals import ONE, Interval, negligible
from symcalib.checks.sampling.piecewise import Compiler
from symcalib.model.problem import ExpressionFamily
from symcalib.model.symbols import s

_MOST_CUTS = 5  # each may double the number of cases


class Case(NamedTuple):
    """Hypotheses that are not `reached` may lie outside the family, and only bound infima from below."""

    hypotheses: Hypotheses
    reached: bool


class _Stretch(NamedTuple):
    """Values of a weight at which a comparison has one truth value, or None if that is not known."""

    truth: bool | None
    closure: Range
    inside: Range  # an end that is left out has moved inwards


def cases_of(whole: Hypotheses, sup: bool) -> list[Case]:
    """Between them they hold every hypothesis."""
    return [Case(simplified(part, sup), reached) for part, reached in _cut(whole, True, _MOST_CUTS)]


def _cut(whole: Hypotheses, reached: bool, cuts: int) -> Iterator[Case]:
    if not cuts or (found := next(_comparisons(whole), None)) is None:
        yield Case(whole, reached)
        return
    weight, comparison = found
    for truth, closure, inside in _stretches(whole, weight, comparison):
        for assumed in (True, False) if truth is None else (truth,):
            expression = _assuming(whole.family.expression, comparison, assumed)
            known = reached and truth is not None
            ranges = [(inside, known)]
            if inside is not closure and expression.has(weight):
                ranges = [(inside, True), (closure, False)] if known else [(closure, False)]
            for span, sure in ranges:
                family = ExpressionFamily(expression, whole.family.weights)
                part = Hypotheses(family, whole.values, whole.radius, whole.extent)
                part.ranges = whole.ranges | {weight: span}
                yield from _cut(part, sure, cuts - 1)


def _comparisons(whole: Hypotheses) -> Iterator[tuple[sp.Symbol, sp.Basic]]:
    """Those that choose between cases and depend on one weight alone, each with that weight."""
    for node in sp.postorder_traversal(whole.family.expression):
        for comparison in _choices(node):
            varying = comparison.free_symbols & {s, *whole.ranges}
            if len(varying) == 1 and s not in varying:
                yield varying.pop(), comparison


def _choices(node: sp.Basic) -> list[sp.Basic]:
    if isinstance(node, sp.Abs):
        return [sp.Ge(node.args[0], 0, evaluate=False)]
    if isinstance(node, sp.Min | sp.Max):
        return [sp.Ge(*pair, evaluate=False) for pair in combinations(node.args, 2)]
    return [node] if node.is_Relational else []


def _assuming(node: sp.Basic, comparison: sp.Basic, truth: bool) -> sp.Basic:
    if comparison not in _choices(node):
        arguments = [_assuming(argument, comparison, truth) for argument in node.args]
    elif isinstance(node, sp.Min | sp.Max):
        beaten = comparison.args[isinstance(node, sp.Max) == truth]
        arguments = [argument for argument in node.args if argument != beaten]
    elif isinstance(node, sp.Abs):
        return node.args[0] if truth else -node.args[0]
    else:
        return sp.S(truth)
    if arguments == list(node.args):
        return node
    if isinstance(node, sp.Piecewise):
        arguments = [branch for branch in arguments if branch.args[1] is not sp.false]
        if not arguments or arguments[0].args[1] is sp.true:
            return arguments[0].args[0] if arguments else sp.nan
    if isinstance(node, sp.Min | sp.Max) and len(arguments) == 1:
        return arguments[0]
    # SymPy would rewrite these, in ways that the evaluation does not read.
    if isinstance(node, sp.Piecewise | sp.Function | sp.Min | sp.Max | sp.Rel):
        return node.func(*arguments, evaluate=False)
    return node.func(*arguments)


def _stretches(whole: Hypotheses, weight: sp.Symbol, comparison: sp.Basic) -> Iterator[_Stretch]:
    span = whole.ranges[weight]

    def at(end: Interval) -> list[tuple[bool | None, Interval, Interval]]:
        return [(holds(comparison, {**whole.values, weight: end}), end, end)] if end.bounded else []

    if span.single or span.low.high >= span.high.low:
        yield _Stretch(holds(comparison, {**whole.values, weight: span.outside}), span, span)
        return
    between = Compiler(weight, whole.values).truth(comparison, span.low.high, span.high.low)
    inner = [(truth, Interval(low), Interval(high)) for low, high, truth in between]
    for truth, group in groupby([*at(span.low), *inner, *at(span.high)], key=lambda part: part[0]):
        parts = list(group)
        closure = Range(parts[0][1], parts[-1][2])
        step = Interval(negligible() * min(ONE, closure.high.low - closure.low.high))
        # A part is a point or an open interval.
        opens, closes = (start.low != stop.low for _, start, stop in (parts[0], parts[-1]))
        opens, closes = opens and closure.low.bounded, closes and closure.high.bounded
        inside = Range(
            closure.low + step if opens else closure.low, closure.high - step if closes else closure.high
        )
        yield _Stretch(truth, closure, inside if opens or closes else closure)
