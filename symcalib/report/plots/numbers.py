"""Terms as arrays of floats, which are good enough to draw."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from symcalib import terms
from symcalib.model.errors import InputError
from symcalib.terms.zeros import OnlyZero

Array = NDArray[Any]

_MOST_FLOATS, _LEAST_BLOCK = 10**7, 100
_MARGIN, _BISECTIONS = 1e-4, 40  # of an interval, left out because the function may be 0 at its ends

_FOLDS: dict[type, Callable[..., Any]] = {
    sp.Add: np.add,
    sp.Mul: np.multiply,
    sp.Min: np.minimum,
    sp.Max: np.maximum,
    sp.And: np.logical_and,
    sp.Or: np.logical_or,
    sp.Pow: np.power,
}
_FUNCTIONS: dict[type, Callable[..., Any]] = {
    sp.Abs: np.abs,
    sp.exp: np.exp,
    sp.log: np.log,
    sp.tanh: np.tanh,
    sp.atan: np.arctan,
    sp.erf: np.vectorize(math.erf, otypes=[float]),
}


def evaluated(term: sp.Basic, point: Mapping[sp.Symbol, ArrayLike], tie: float = 0) -> Array:
    """The values of a term, or the truth of a formula, in the shape that the arrays broadcast to.

    The sides of a relation count as equal if they differ by less than `tie`, relative to their size.
    """
    known: dict[sp.Basic, Any] = {symbol: np.asarray(value, dtype=float) for symbol, value in point.items()}
    shape = np.broadcast_shapes(*(value.shape for value in known.values()))
    size = math.prod(shape)
    # Every node keeps its values, so a long term is evaluated on one block of the points at a time.
    if size > _LEAST_BLOCK and size > (block := max(_LEAST_BLOCK, _MOST_FLOATS // len(terms.subterms(term)))):
        rows = {x: np.broadcast_to(value, shape).ravel() for x, value in known.items() if value.ndim}
        blocks = ({x: row[i : i + block] for x, row in rows.items()} for i in range(0, size, block))
        return np.concatenate([evaluated(term, known | each, tie) for each in blocks]).reshape(shape)

    def value(node: sp.Basic) -> Any:
        if node not in known:
            known[node] = computed(node)
        return known[node]

    def computed(node: sp.Basic) -> Any:
        if node is sp.true or node is sp.false:
            return np.bool_(node is sp.true)
        if node.is_Relational:
            left, right = value(node.lhs), value(node.rhs)
            left = np.where(np.isclose(left, right, tie, tie), right, left) if tie else left
            return terms.OPERATORS[node.rel_op](left, right)
        if isinstance(node, sp.Piecewise):
            rows = [[np.broadcast_to(value(part), shape) for part in pair.args] for pair in node.args]
            return np.select([row[1] for row in rows], [row[0] for row in rows], np.nan)
        if node.func in _FOLDS:
            return reduce(_FOLDS[node.func], map(value, node.args))
        if type(node) in _FUNCTIONS:
            return _FUNCTIONS[type(node)](value(node.args[0]))
        if getattr(node, "is_number", False):
            return np.float64(node)
        if isinstance(node, OnlyZero):
            return _zeros(node, point, shape)
        raise InputError(f"cannot draw {node}, which has no numerical value")

    with np.errstate(all="ignore"):
        result = np.broadcast_to(value(term), shape)
    known.clear()  # the two functions above form a cycle, which would hold it until the next collection
    return result


def _zeros(zero: OnlyZero, point: Mapping[sp.Symbol, ArrayLike], shape: tuple[int, ...]) -> Array:
    """By bisection in the angle atan(u), which makes every interval finite. NaN where no sign changes."""
    f = zero.at(u := sp.Dummy())
    low, high = (np.arctan(np.broadcast_to(evaluated(end, point), shape)) for end in zero.ends)
    shares = np.array([_MARGIN, *np.linspace(0, 1, 17)[1:-1], 1 - _MARGIN])

    def sign(angle: Array) -> Array:
        return np.sign(evaluated(f, {**point, u: np.tan(angle)}))

    angles = [low + share * (high - low) for share in shares]
    left = right = np.full(shape, np.nan)
    for (start, before), (stop, after) in pairwise((x, sign(x)) for x in angles):
        changes = (before * after <= 0) & (low < high)
        left, right = np.where(changes, start, left), np.where(changes, stop, right)
    first = sign(left)
    for _ in range(_BISECTIONS):
        is_left = sign(middle := (left + right) / 2) == first
        left, right = np.where(is_left, middle, left), np.where(is_left, right, middle)
    return np.asarray(np.tan(left))
