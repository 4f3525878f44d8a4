"""Enclosures of the slope of a continuous term, kinks included, when each symbol lies in an interval."""

import sympy as sp

from symcalib.crosscheck.evaluation import FUNCTIONS, Values, evaluate, holds
from symcalib.crosscheck.intervals import ANYTHING, ONE, ZERO, Interval, hull, power


def slope(term: sp.Expr, x: sp.Symbol, values: Values) -> Interval:
    if not term.has(x):
        return Interval(ZERO)
    if term == x:
        return Interval(ONE)
    first, *others = term.args
    if isinstance(term, sp.Piecewise):
        return hull(
            slope(value, x, values) for value, where in term.args if holds(where, values) is not False
        )
    if isinstance(term, sp.Min | sp.Max):
        whole = evaluate(term, values)
        return hull(slope(part, x, values) for part in term.args if evaluate(part, values).meets(whole))
    if isinstance(term, sp.Add):
        return sum((slope(part, x, values) for part in term.args), Interval(ZERO))
    inner, value = slope(first, x, values), evaluate(first, values)
    if isinstance(term, sp.Mul):
        rest = sp.Mul(*others, evaluate=False)
        return inner * evaluate(rest, values) + value * slope(rest, x, values)
    if isinstance(term, sp.Abs):
        return hull([inner, -inner])
    if isinstance(term, sp.Pow) and not term.exp.has(x):
        exponent = evaluate(term.exp, values)
        return exponent * power(value, exponent - Interval(ONE)) * inner
    return FUNCTIONS[type(term)].derivative.over(value) * inner if type(term) in FUNCTIONS else ANYTHING
