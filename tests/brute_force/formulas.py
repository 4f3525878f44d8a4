"""A continuous loss from its text in Python's syntax, in floats and in balls of high precision."""

import ast
import math
import operator
from functools import reduce
from itertools import combinations

import numpy as np
from flint import arb

from .rationals import rational


class Unclear(Exception):
    """The judge cannot tell."""


def _power(base, exponent):
    # Arb has no power of a ball around 0.
    return arb(0) if base.contains(0) and base.rad() < 1e-200 and exponent > 0 else base**exponent


_SHARED = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    "Abs": abs,
}
_FLOATS = _SHARED | {
    "number": lambda x: np.float64(float(x)),
    ast.Pow: np.power,
    "Min": lambda *terms: reduce(np.minimum, terms),
    "Max": lambda *terms: reduce(np.maximum, terms),
    "atan": np.arctan,
    "erf": np.vectorize(math.erf, otypes=[float]),
    **{name: getattr(np, name) for name in ("exp", "log", "sqrt", "tanh")},
}
_BALLS = _SHARED | {
    "number": arb,
    ast.Pow: _power,
    "Min": lambda *terms: reduce(arb.min, terms),
    "Max": lambda *terms: reduce(arb.max, terms),
    **{name: getattr(arb, name) for name in ("atan", "erf", "exp", "log", "sqrt", "tanh")},
}


class Formula:
    """A function of t, with a rational value for every other name."""

    def __init__(self, text, values=None):
        self._tree = ast.parse(text, mode="eval").body
        self._values = {name: rational(value) for name, value in (values or {}).items()}
        self._in_balls = self._compiled(self._tree, _BALLS)

    def ball(self, u):
        """At a rational, in the precision that is in force."""
        return self._in_balls(arb(u))

    def floats(self, u, node=None):
        with np.errstate(all="ignore"):
            return self._compiled(node or self._tree, _FLOATS)(u) + np.zeros_like(u)

    def kinks(self, reach):
        """Where a Min, Max or Abs changes its case in [−reach, reach], as rationals within 10⁻⁹."""
        found = set()
        for call in ast.walk(self._tree):
            if isinstance(call, ast.Call) and call.func.id in ("Min", "Max", "Abs"):
                terms = [*call.args, ast.Constant(0)] if call.func.id == "Abs" else call.args
                for first, second in combinations(terms, 2):
                    found |= set(self._sign_changes(ast.BinOp(first, ast.Sub(), second), -reach, reach))
        return sorted({rational(f"{u:.9f}") for u in found})

    def _sign_changes(self, node, low, high, rounds=3):
        grid = np.linspace(low, high, 2049)
        changes = np.flatnonzero(np.diff(self.floats(grid, node) > 0))[:8]
        if rounds == 1:
            return grid[changes]
        return [u for i in changes for u in self._sign_changes(node, grid[i], grid[i + 1], rounds - 1)[:1]]

    def _compiled(self, node, table):
        match node:
            case ast.Name(id="t"):
                return lambda u: u
            case ast.Name() | ast.Constant():
                number = self._values[node.id] if isinstance(node, ast.Name) else rational(node.value)
                return lambda _: table["number"](number)
            case ast.BinOp():
                function, terms = table[type(node.op)], [node.left, node.right]
            case ast.UnaryOp():
                function, terms = table[type(node.op)], [node.operand]
            case _:
                function, terms = table[node.func.id], node.args
        parts = [self._compiled(term, table) for term in terms]
        return lambda u: function(*[part(u) for part in parts])
