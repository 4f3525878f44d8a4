"""A weight and its range, from the condition that states them."""

import sympy as sp

from symcalib import terms
from symcalib.model.problem import Weight
from symcalib.reading.refusal import Refusal
from symcalib.terms import Formula

_FORMS = "write one weight with its range, as in -B <= b <= B, |b| <= B, b in [0, W] or b >= 0"


def weight_of(condition: Formula) -> Weight:
    bounds = terms.conjuncts(condition)
    if not bounds or not all(bound.is_Relational and bound.rel_op not in ("==", "!=") for bound in bounds):
        raise Refusal(_FORMS)
    if any(bound.rel_op in ("<", ">") for bound in bounds):
        raise Refusal("the range must be closed; write <= for <, or [a, b] for (a, b)")
    sides = dict.fromkeys(side for bound in bounds for side in bound.args)
    symbols = [side.args[0] if isinstance(side, sp.Abs) else side for side in sides]
    readings = [weight for symbol in symbols if symbol.is_Symbol and (weight := _reading(symbol, bounds))]
    if len(readings) > 1:
        # In |b| <= B or b <= B, either letter is bounded. The weight is the barred or the small one.
        barred = [weight for weight in readings if terms.absolute(weight.symbol) in sides]
        readings = barred or [weight for weight in readings if _is_small_letter(weight.symbol)]
        if len(readings) != 1:
            raise Refusal("it is unclear which name is the weight; give both ends, as in 0 <= a <= c")
    if not readings:
        raise Refusal(_FORMS)
    weight = readings[0]
    if terms.compare(weight.low, "<=", weight.high) is sp.false:
        raise Refusal(f"the range of {weight.symbol} is empty")
    return weight


def _is_small_letter(symbol: sp.Symbol) -> bool:
    return len(head := symbol.name.partition("_")[0]) == 1 and bool(head.islower())


def _reading(symbol: sp.Symbol, bounds: tuple[Formula, ...]) -> Weight | None:
    """The range of the symbol, if every inequality bounds it by a term without it."""
    lows, highs = [], []
    for bound in bounds:
        small, large = bound.args if bound.rel_op == "<=" else reversed(bound.args)
        if small.has(symbol) == large.has(symbol):
            return None
        if small == symbol:
            highs.append(large)
        elif large == symbol:
            lows.append(small)
        elif small == terms.absolute(symbol):
            lows.append(-large)
            highs.append(large)
        else:
            return None
    return Weight(symbol, terms.greatest(*lows), terms.least(*highs))
