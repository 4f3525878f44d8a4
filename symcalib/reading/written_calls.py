"""`inf(e)`, `sup(e)` and `by_label(a, b)`, as calls.

They are not in the table of functions: without a bracket, inf is infinity and sup is a name like any other.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import sympy as sp

from symcalib.model.written import by_label, inf, is_written, sees_ball, sup
from symcalib.reading.measure import measure
from symcalib.reading.refusal import Refusal
from symcalib.reading.values import Value, real

_SPELLINGS = {"inf": inf, "infimum": inf, "sup": sup, "supremum": sup, "bylabel": by_label}


def lookup(spelling: str) -> type | None:
    return _SPELLINGS.get(spelling.lstrip("\\").replace("_", "").lower())


def call(function: type, arguments: Sequence[Value], keywords: Mapping[str, Value] | None = None) -> sp.Expr:
    if function is by_label and (keywords or len(arguments) != 2):
        raise Refusal("by_label takes two arguments: by_label(a, b) is a for y = +1, and b for y = −1")
    if function is not by_label and (keywords or len(arguments) != 1):
        raise Refusal(
            f"{function} takes one argument, an expression in the margin, as in {function}(t); "
            f"for one of several values write {'min' if function is inf else 'max'}(a, b)"
        )
    result = CONSTRUCTORS[function](*map(real, arguments))
    measure(result)
    return result


def refuse_written(term: sp.Basic) -> sp.Basic:
    if is_written(term):
        raise Refusal("inf(...), sup(...) and by_label(...) have a meaning only in a loss or a target")
    return term


def _extreme(function: type, term: sp.Expr) -> sp.Expr:
    if sees_ball(term):
        raise Refusal(
            f"{function}(...) has another inf or sup inside it; there is only one ball, "
            "so its argument must be an expression in the margin t alone"
        )
    return function(term) if term.free_symbols else term


def _by_label(positive: sp.Expr, negative: sp.Expr) -> sp.Expr:
    return positive if positive == negative else by_label(positive, negative)


CONSTRUCTORS: dict[type, Callable[..., sp.Expr]] = {
    inf: partial(_extreme, inf),
    sup: partial(_extreme, sup),
    by_label: _by_label,
}
