"""A family that is defined by cases in its weights, as a union of families that are not."""

from collections.abc import Iterator
from itertools import combinations, groupby, product
from typing import NamedTuple

import sympy as sp

from symcalib.crosscheck.evaluation import holds
from symcalib.crosscheck.families import Hypotheses, Range, Ranges, simplified
from symcalib.crosscheck.intervals import ONE, Interval, negligible
from symcalib.crosscheck.piecewise import Compiler
from symcalib.model.symbols import s

_MOST_CUTS = 5  # each may double the number of cases
_SAMPLES = 4


class Case(NamedTuple):
    """Hypotheses that are not `reached` may lie outside the family, and only bound infima from below."""

    hypotheses: Hypotheses
    reached: bool


class _Side(NamedTuple):
    """Ranges of some weights, between which they make a comparison true, or false."""

    truth: bool
    outside: Ranges  # holds all such values
    inside: list[Ranges]  # each holds only such values


def cases_of(whole: Hypotheses, sup: bool) -> list[Case]:
    """Between them they hold every hypothesis."""
    return [Case(simplified(part, sup), reached) for part, reached in _cut(whole, True, _MOST_CUTS)]


def _cut(whole: Hypotheses, reached: bool, cuts: int) -> Iterator[Case]:
    comparisons = (x for node in sp.postorder_traversal(whole.family.expression) for x in _choices(node))
    comparison = next((x for x in comparisons if x.has(*whole.ranges) and not x.has(s)), None)
    if comparison is None or not cuts:
        yield Case(whole, reached)
        return
    weights = [weight for weight in whole.ranges if comparison.has(weight)]
    sides = (
        _on_a_line(whole, comparison, *weights)
        if len(weights) == 1
        else _in_a_box(whole, comparison, weights)
    )
    for truth, outside, inside in sides:
        expression = _assuming(whole.family.expression, comparison, truth)
        if not reached:
            parts = [(outside, False)]
        elif inside and (inside[0] == outside or not expression.has(*weights)):
            parts = [(outside, True)]
        else:
            parts = [(outside, False), *((ranges, True) for ranges in inside)]
        for ranges, sure in parts:
            yield from _cut(whole.restricted(expression, ranges), sure, cuts - 1)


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


def _on_a_line(whole: Hypotheses, comparison: sp.Basic, weight: sp.Symbol) -> Iterator[_Side]:
    span = whole.ranges[weight]
    if span.low.high >= span.high.low:
        yield from _in_a_box(whole, comparison, [weight])
        return

    def at(end: Interval) -> list[tuple[bool | None, Interval, Interval]]:
        return [(holds(comparison, {**whole.values, weight: end}), end, end)] if end.bounded else []

    between = Compiler(weight, whole.values).truth(comparison, span.low.high, span.high.low)
    inner = [(truth, Interval(low), Interval(high)) for low, high, truth in between]
    for truth, group in groupby([*at(span.low), *inner, *at(span.high)], key=lambda part: part[0]):
        parts = [Range(low, high) for _, low, high in group]  # each a point or an open interval
        low, high = parts[0].low, parts[-1].high
        outside = {weight: Range(low, high)}
        if truth is None:
            yield from (_Side(assumed, outside, []) for assumed in (True, False))
            continue
        step = Interval(negligible() * min(ONE, high.low - low.high))
        low = low + step if low.bounded and not parts[0].single else low
        high = high - step if high.bounded and not parts[-1].single else high
        yield _Side(truth, outside, [{weight: Range(low, high)}])


def _in_a_box(whole: Hypotheses, comparison: sp.Basic, weights: list[sp.Symbol]) -> Iterator[_Side]:
    """The box is not cut, so only sample points are known to lie on a side."""
    box = {weight: whole.ranges[weight] for weight in weights}
    everywhere = holds(comparison, {**whole.values, **{weight: span.outside for weight, span in box.items()}})
    if everywhere is not None:
        yield _Side(everywhere, box, [box])
        return
    grid = [dict(zip(box, point, strict=True)) for point in product(*(span.samples for span in box.values()))]
    for truth in (True, False):
        points = [point for point in grid if holds(comparison, {**whole.values, **point}) is truth]
        chosen = points[:: len(points) // _SAMPLES + 1]
        yield _Side(truth, box, [{weight: Range(x, x) for weight, x in point.items()} for point in chosen])
