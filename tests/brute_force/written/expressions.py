"""A written loss, target or assumption as the polynomial, or the truth value, that it is on a region."""

import ast
import operator
from functools import cache, reduce
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from brute_force.formulas import Unclear
from brute_force.rationals import ZERO, rational

from .polytopes import Polytope
from .regions import RING, Region, regions

X, Y, Z = RING.gens()
LINE = Polytope.simplex([(fmpq(sign * 10**80), ZERO, ZERO) for sign in (-1, 1)])
ORIGIN = Polytope.simplex([(ZERO, ZERO, ZERO)])
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
}
_SIGNS = {ast.Lt: (-1,), ast.LtE: (-1, 0), ast.Gt: (1,), ast.GtE: (0, 1)}


class View(NamedTuple):
    """What the names stand for. `ball` is the least and the greatest margin."""

    region: Region
    t: object = None
    label: int = 1
    ball: tuple = ()
    eta: object = None


def for_both_labels(function, region):
    """On a region of triples (M̲, f(x), M̄)."""
    return function(View(region, Y, 1, (X, Z))), function(View(region, -Y, -1, (-Z, -X)))


def is_true(text, values):
    return compiled(text, values)(View(Region(ORIGIN)))


def compiled(text, values):
    """A function of a view."""
    return _compiled(_parsed(text), values)


@cache
def _parsed(text):
    return ast.parse(text, mode="eval").body


def _compiled(node, values):
    def parts(*nodes):
        return [_compiled(part, values) for part in nodes]

    match node:
        case ast.Name(id="t" | "eta"):
            return operator.attrgetter(node.id)
        case ast.Constant(value=True):
            return lambda _: True
        case ast.Name() | ast.Constant():
            number = RING.constant(rational(values[node.id] if isinstance(node, ast.Name) else node.value))
            return lambda _: number
        case ast.UnaryOp(op=ast.USub()):
            [a] = parts(node.operand)
            return lambda view: -a(view)
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int(power))):
            [a] = parts(node.left)
            return lambda view: a(view) ** power
        case ast.BinOp():
            (a, b), operation = parts(node.left, node.right), _OPERATORS[type(node.op)]
            return lambda view: operation(a(view), b(view))
        case ast.Compare(ops=[order], comparators=[right]):
            (a, b), signs = parts(node.left, right), _SIGNS[type(order)]
            return lambda view: view.region.sign(a(view) - b(view)) in signs
        case ast.Call(func=ast.Name(id="Piecewise")):
            cases = [parts(*case.elts) for case in node.args]
            return lambda view: next(value(view) for value, applies in cases if applies(view))
        case ast.Call(func=ast.Name(id="Min" | "Max" as name)):
            terms, side = parts(*node.args), 1 if name == "Max" else -1
            return lambda view: _outermost(view.region, [term(view) for term in terms], side)
        case ast.Call(func=ast.Name(id="Abs")):
            [a] = parts(*node.args)
            return lambda view: _outermost(view.region, [value := a(view), -value], 1)
        case ast.Call(func=ast.Name(id="by_label")):
            plus, minus = parts(*node.args)
            return lambda view: (plus if view.label == 1 else minus)(view)
        case ast.Call(func=ast.Name(id="inf" | "sup" as name)):
            return _extreme(*parts(*node.args), 1 if name == "sup" else -1)
    raise Unclear(f"{ast.unparse(node)} is not piecewise polynomial")


def _outermost(region, terms, side):
    return reduce(lambda a, b: a if side * region.sign(a - b, either_at_zero=True) >= 0 else b, terms)


def _extreme(function, side):
    """The supremum on the ball, or the infimum for side −1, of a hypothesis that is continuous."""
    stretches_for = cache(lambda label: _monotone_stretches(function, label))

    @cache
    def best_end(label):
        heights = [side * piece(u, 0, 0) for a, b, piece in stretches_for(label) for u in (a, b)]
        steps = [b - a for a, b in pairwise(heights)]
        return 0 if max(steps) <= 0 else 1 if min(steps) >= 0 else None

    def extreme(view):
        if (end := best_end(view.label)) is not None:
            return function(view._replace(t=view.ball[end]))
        (low, high), sign = view.ball, view.region.sign
        fixed, moving = [], []
        for a, b, piece in stretches_for(view.label):
            # A knot is closed, and a stretch between two is open.
            if sign(b - low) >= (a < b) and sign(high - a) >= (a < b):
                rises = side * (piece(b, 0, 0) - piece(a, 0, 0)) > 0
                if a < b and (sign(b - high) if rises else sign(low - a)) > 0:
                    moving.append(piece.compose(high if rises else low, Y, Z))
                else:
                    fixed.append(piece(b if rises else a, 0, 0))
        peak = [RING.constant(side * max(side * height for height in fixed))] if fixed else []
        return _outermost(view.region, peak + moving, side)

    return extreme


def _monotone_stretches(function, label):
    """From left to right, (a, b, polynomial in x) for each open stretch, and (a, a, …) for each knot."""

    def piece_on(region):
        piece = function(View(region, X, label))
        region.sign(piece.derivative("x"))
        if region.guards:
            raise Unclear("a knot is irrational")
        return piece

    found = [(sorted(region.polytope.corners), piece) for region, piece in regions(LINE, piece_on)]
    return sorted(((ends[0][0], ends[-1][0], piece) for ends, piece in found), key=lambda each: each[:2])
