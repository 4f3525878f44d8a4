"""Leaves that z3 proves from a literal translation. What is not polynomial becomes an unknown number."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import sympy as sp
import z3

from symcalib.model.proof import Leaf
from symcalib.terms import (
    MIRRORED,
    NEGATED,
    Exists,
    ForAll,
    Formula,
    Infimum,
    NeverRises,
    Rises,
    Supremum,
    all_of,
    any_of,
    compare,
    contains,
    disjuncts,
    exists,
    for_all,
    free_in,
    is_infinity,
    negation,
    relevant_to,
    substitute,
)
from symcalib.terms.smtlib import Reader, add

# Beyond these, z3 stalls in routines that count no steps.
_LONGEST_TERM = 40_000  # characters
_HIGHEST_POWER = 8
_HIGHEST_DEGREE = 6  # of a term with cases
_MOST_INSTANCES = 8  # rounds for the quantifiers, whose numbers grow with each

DEFINITIONS = """(define-fun least ((a Real) (b Real)) Real (ite (<= a b) a b))
(define-fun greatest ((a Real) (b Real)) Real (ite (>= a b) a b))
(define-fun size ((a Real)) Real (ite (>= a 0) a (- a)))"""
_FOLDED = {sp.Min: "least", sp.Max: "greatest", sp.Add: "+", sp.Mul: "*", sp.And: "and", sp.Or: "or"}

_EXTENDED = (Infimum, Supremum, type(sp.oo), type(-sp.oo))


@dataclass(frozen=True)
class Scope:
    """What the binders around a node mean. To rename their variables in a long term would take long."""

    fresh: dict[sp.Symbol, sp.Dummy] = field(default_factory=dict)  # for the variable of each
    quantified: frozenset[sp.Symbol] = frozenset()  # those that did not become constants
    done: dict[sp.Expr, str] = field(default_factory=dict)


class _NoTranslation(Exception):
    pass


def is_proved(leaf: Leaf, reader: Reader, steps: int) -> bool:
    """False means only that z3 found no proof within these steps for each way in which the leaf may fail."""
    if (claim := leaf.formula()) is None:
        return False
    # An assumption on other symbols can only make z3 stall.
    given = relevant_to(leaf.request.given, claim) if free_in(claim) else leaf.request.given
    try:
        queries = [_Query(given, failure) for failure in disjuncts(negation(claim))]
    except _NoTranslation:
        return False
    for query in queries:
        solver = z3.SimpleSolver(ctx=reader.context)
        solver.set(rlimit=steps, **{"mbqi.max_iterations": _MOST_INSTANCES})
        add(solver, *(reader.formula(text, query.names.values()) for text in query.assertions))
        if solver.check() != z3.unsat:
            return False
    return True


class _Query:
    """SMT-LIB for two formulas at once. It may have more solutions than they do, and never fewer."""

    def __init__(self, given: Formula, failure: Formula) -> None:
        self.names: dict[sp.Expr, str] = {}
        self._known: list[str] = []  # about the unknown numbers
        parts = [self.formula(part, Scope(), is_asserted=True) for part in (given, failure)]
        self.assertions = [*self._known, *parts]

    def formula(self, node: Formula, scope: Scope, is_asserted: bool = False) -> str:
        """`is_asserted`: it lies under no universal quantifier and in no term."""
        if node is sp.true or node is sp.false:
            return str(node).lower()
        if isinstance(node, sp.And | sp.Or):
            return _folded(_FOLDED[node.func], (self.formula(x, scope, is_asserted) for x in node.args))
        if isinstance(node, ForAll | Exists):
            fresh = scope.fresh | {node.variable: (x := sp.Dummy())}
            if isinstance(node, Exists) and is_asserted:
                return self.formula(node.matrix, Scope(fresh), is_asserted)
            word = "forall" if isinstance(node, ForAll) else "exists"
            inner = Scope(fresh, scope.quantified | {node.variable})
            return f"({word} (({self._name(x)} Real)) {self.formula(node.matrix, inner)})"
        if (plainer := _unfolded(node)) != node:
            return self.formula(plainer, scope, is_asserted)
        relation = {"==": "=", "!=": "distinct"}.get(node.rel_op, node.rel_op)
        return f"({relation} {self.term(node.lhs, scope)} {self.term(node.rhs, scope)})"

    def term(self, node: sp.Expr, scope: Scope) -> str:
        if (text := scope.done.get(node)) is None:
            text = scope.done[node] = _short(self._term(node, scope))
        return text

    def _term(self, node: sp.Expr, scope: Scope) -> str:
        if node.is_Rational:
            return f"(/ {node.p}.0 {node.q}.0)" if node.p >= 0 else f"(- (/ {-node.p}.0 {node.q}.0))"
        if node.is_Symbol:
            return self._name(scope.fresh.get(node, node))
        if scope.quantified and _is_curved(node, scope.quantified):
            raise _NoTranslation
        if type(node) in _FOLDED:
            return _folded(_FOLDED[type(node)], (self.term(arg, scope) for arg in node.args))
        if isinstance(node, sp.Abs):
            return f"(size {self.term(node.args[0], scope)})"
        if (
            isinstance(node, sp.Piecewise)
            and node.args[-1].cond is sp.true
            and _degree(node) <= _HIGHEST_DEGREE
        ):
            text = self.term(node.args[-1].expr, scope)
            for value, condition in reversed(node.args[:-1]):
                text = _short(f"(ite {self.formula(condition, scope)} {self.term(value, scope)} {text})")
            return text
        if node.is_Pow and node.exp.is_Integer and 1 < abs(node.exp) <= _HIGHEST_POWER:
            factor = node.base if node.exp > 0 else sp.Pow(node.base, -1, evaluate=False)
            return _folded("*", [self.term(factor, scope)] * abs(node.exp))
        if node.has(*_EXTENDED, sp.zoo, sp.nan) or not scope.quantified.isdisjoint(node.free_symbols):
            raise _NoTranslation
        name = self._name(meaning := substitute(node, scope.fresh))
        if isinstance(node, sp.exp):
            self._known.append(f"(> {name} 0)")
        elif node.is_Pow and node.exp == -1 and not _is_transcendental_in_a_variable(meaning):
            base = self.term(node.base, scope)
            self._known.append(f"(or (= {base} 0) (= (* {name} {base}) 1))")
        elif node.is_Pow and node.exp == sp.S.Half:
            base = self.term(node.base, scope)
            self._known.append(f"(or (< {base} 0) (and (>= {name} 0) (= (* {name} {name}) {base})))")
        return name

    def _name(self, meaning: sp.Expr) -> str:
        return self.names.setdefault(meaning, f"x{len(self.names)}")


def _short(text: str) -> str:
    if len(text) > _LONGEST_TERM:
        raise _NoTranslation
    return text


def _is_curved(node: sp.Expr, quantified: frozenset[sp.Symbol]) -> bool:
    """z3 would try irrational numbers for such quantified variables, and stall on them."""
    if not (node.is_Pow or node.is_Mul):
        return False
    return sum(not quantified.isdisjoint(free_in(arg)) for arg in node.args) > (0 if node.is_Pow else 1)


def _degree(node: sp.Expr) -> int:
    """In the numbers that z3 must find. A divisor counts as a factor."""
    if node.is_Pow and node.exp.is_Integer:
        return abs(int(node.exp)) * _degree(node.base)
    if isinstance(node, sp.Piecewise):
        return max(_degree(pair.expr) for pair in node.args)
    if node.func in _FOLDED or isinstance(node, sp.Abs):
        return sum(map(_degree, node.args)) if node.is_Mul else max(map(_degree, node.args))
    return int(not node.is_Rational)


def _is_transcendental_in_a_variable(node: sp.Expr) -> bool:
    """Of a quantifier that became a constant. Dividing by such a term proves nothing, and stalls z3."""
    functions = node.atoms(sp.exp, sp.log, sp.tanh, sp.atan, sp.erf)
    return any(symbol.is_Dummy for function in functions for symbol in function.free_symbols)


def _folded(function: str, arguments: Iterable[str]) -> str:
    first, *others = arguments
    return f"({function} " * len(others) + first + "".join(f" {other})" for other in others)


def _unfolded(atom: Formula) -> Formula:
    """One step towards comparisons of finite terms without infima."""
    if isinstance(atom, NeverRises | Rises):
        spelled = NeverRises(*atom.args).spelled_out
        return spelled if isinstance(atom, NeverRises) else negation(spelled)
    sides = ((atom.lhs, atom.rel_op, atom.rhs), (atom.rhs, MIRRORED[atom.rel_op], atom.lhs))
    for side, relation, other in (each for each in sides if contains(each[0], *_EXTENDED)):
        if relation in ("==", "!="):
            equal = all_of(compare(side, "<=", other), compare(side, ">=", other))
            return equal if relation == "==" else negation(equal)
        if isinstance(side, sp.Piecewise) and side.args[-1].cond is sp.true:
            rest = sp.false
            for value, case in reversed(side.args):
                rest = any_of(all_of(case, compare(value, relation, other)), all_of(negation(case), rest))
            return rest
        if isinstance(side, sp.Min | sp.Max):
            join = all_of if isinstance(side, sp.Min) == (relation[0] == ">") else any_of
            return join(*(compare(part, relation, other) for part in side.args))
        if is_infinity(side) and not contains(other, *_EXTENDED):
            return compare(side, relation, 0)
    for side, relation, other in (each for each in sides if isinstance(each[0], Infimum | Supremum)):
        x, (weak, strict) = sp.Dummy(), (">=", ">") if isinstance(side, Infimum) else ("<=", "<")
        if relation in (weak, NEGATED[weak]):
            x = x if side.variable in free_in(other) else side.variable
            where, body = (substitute(part, {side.variable: x}) for part in (side.where, side.body))
            holds = for_all(x, where, compare(body, weak, other))
        else:  # a real number lies between any two extended ones
            holds = exists(x, compare(x, strict, other), compare(side, weak, x))
        return holds if relation in (weak, strict) else negation(holds)
    return atom
