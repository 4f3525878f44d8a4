"""Leaves that z3 proves from a literal translation. What is not polynomial becomes an unknown number."""

from collections.abc import Iterable, Mapping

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
    disjuncts,
    for_all,
    is_infinity,
    negation,
)

STEPS = 60_000  # of z3's work, for one query
LONGEST = 40_000  # characters of one query

_PRELUDE = """(define-fun least ((a Real) (b Real)) Real (ite (<= a b) a b))
(define-fun greatest ((a Real) (b Real)) Real (ite (>= a b) a b))
(define-fun size ((a Real)) Real (ite (>= a 0) a (- a)))"""
_FOLDED = {sp.Min: "least", sp.Max: "greatest", sp.Add: "+", sp.Mul: "*", sp.And: "and", sp.Or: "or"}

Scope = Mapping[sp.Symbol, str]  # the bound variables, with their names in the query


class _NoTranslation(Exception):
    pass


class Arithmetic:
    def __init__(self) -> None:
        self._context = z3.Context()

    def proves(self, leaf: Leaf) -> bool:
        """False means only that z3 found no proof."""
        if (claim := leaf.formula()) is None:
            return False
        try:
            queries = [_Query(leaf.request.given, failure) for failure in disjuncts(negation(claim))]
        except _NoTranslation:
            return False
        return all(map(self._has_no_solution, queries))

    def _has_no_solution(self, query: "_Query") -> bool:
        solver = z3.SimpleSolver(ctx=self._context)
        if query.has_quantifiers:
            solver = z3.Then("simplify", "nlqsat", ctx=self._context).solver()
        solver.set(rlimit=STEPS)
        solver.from_string(query.text)
        return bool(solver.check() == z3.unsat)


class _Query:
    """SMT-LIB for two formulas at once. It may have more solutions than they do, and never fewer."""

    def __init__(self, given: Formula, failure: Formula) -> None:
        self.unknowns: dict[object, str] = {}
        self.known: list[str] = []
        self.has_quantifiers = False
        self._done: dict[object, str] = {}
        parts = [self.formula(part, {}, is_outermost=True) for part in (given, failure)]
        constants = (f"(declare-const {name} Real)" for name in self.unknowns.values())
        self.text = "\n".join([_PRELUDE, *constants, *(f"(assert {x})" for x in (*self.known, *parts))])

    def formula(self, node: Formula, scope: Scope, is_outermost: bool = False) -> str:
        if node in (sp.true, sp.false):
            return str(node).lower()
        if isinstance(node, sp.And | sp.Or):
            return _folded(_FOLDED[type(node)], (self.formula(x, scope, is_outermost) for x in node.args))
        if isinstance(node, NeverRises | Rises):
            spelled = NeverRises(*node.args).spelled_out
            return self.formula(
                negation(spelled) if isinstance(node, Rises) else spelled, scope, is_outermost
            )
        if isinstance(node, Exists) and is_outermost:
            return self.formula(node.matrix, {**scope, node.variable: self.unknown(object())}, True)
        if isinstance(node, ForAll | Exists):
            self.has_quantifiers, name = True, f"bound{len(scope)}_{len(self._done)}"
            self._done[object()] = name
            body = self.formula(node.matrix, {**scope, node.variable: name})
            return f"({'forall' if isinstance(node, ForAll) else 'exists'} (({name} Real)) {body})"
        if (plainer := _unfolded(node)) != node:
            return self.formula(plainer, scope, is_outermost)
        relation = {"==": "=", "!=": "distinct"}.get(node.rel_op, node.rel_op)
        return f"({relation} {self.term(node.lhs, scope)} {self.term(node.rhs, scope)})"

    def term(self, node: sp.Expr, scope: Scope) -> str:
        key = (node, *scope.items())
        if key not in self._done:
            self._done[key] = self._term(node, scope)
        if len(self._done[key]) > LONGEST:
            raise _NoTranslation
        return self._done[key]

    def _term(self, node: sp.Expr, scope: Scope) -> str:
        if node.is_Rational:
            return f"(/ {node.p}.0 {node.q}.0)" if node.p >= 0 else f"(- {self.term(-node, scope)})"
        if node.is_Symbol:
            return scope.get(node) or self.unknown(node)
        if type(node) in _FOLDED:
            return _folded(_FOLDED[type(node)], (self.term(arg, scope) for arg in node.args))
        if isinstance(node, sp.Abs):
            return f"(size {self.term(node.args[0], scope)})"
        if isinstance(node, sp.Piecewise) and node.args[-1].cond is sp.true:
            text = self.term(node.args[-1].expr, scope)
            for value, condition in reversed(node.args[:-1]):
                text = f"(ite {self.formula(condition, scope)} {self.term(value, scope)} {text})"
            return text
        if node.is_Pow and node.exp.is_Integer and 0 < abs(node.exp) < 20:
            power = _folded("*", [self.term(node.base, scope)] * abs(node.exp))
            return power if node.exp > 0 else f"(/ 1.0 {power})"  # z3 lets 1/0 be any number
        if node.has(Infimum, Supremum, sp.oo, -sp.oo, sp.zoo, sp.nan) or not node.free_symbols.isdisjoint(
            scope
        ):
            raise _NoTranslation
        name = self.unknown(node)
        if node.is_Pow and node.exp == sp.S.Half:
            square = self.term(node.base, scope)
            self.known.append(f"(and (>= {name} 0) (or (< {square} 0) (= (* {name} {name}) {square})))")
        return name

    def unknown(self, meaning: object) -> str:
        return self.unknowns.setdefault(meaning, f"x{len(self.unknowns)}")


def _folded(function: str, arguments: Iterable[str]) -> str:
    first, *others = arguments
    return f"({function} " * len(others) + first + "".join(f" {other})" for other in others)


def _unfolded(atom: Formula) -> Formula:
    """One step towards comparisons of finite terms without infima."""
    for side, relation, other in (
        (atom.lhs, atom.rel_op, atom.rhs),
        (atom.rhs, MIRRORED[atom.rel_op], atom.lhs),
    ):
        if isinstance(side, sp.Piecewise) and side.has(sp.oo, -sp.oo):
            rest = sp.false
            for value, case in reversed(side.args):
                rest = any_of(all_of(case, compare(value, relation, other)), all_of(negation(case), rest))
            return rest
        if isinstance(side, Infimum | Supremum) and side.variable not in other.free_symbols:
            bound = ">=" if isinstance(side, Infimum) else "<="
            holds = for_all(side.variable, side.where, compare(side.body, bound, other))
            if relation in (bound, NEGATED[bound]):
                return holds if relation == bound else negation(holds)
        if isinstance(side, sp.Min | sp.Max) and side.has(Infimum, Supremum, sp.oo, -sp.oo):
            if relation in ("==", "!="):
                equal = all_of(compare(side, "<=", other), compare(side, ">=", other))
                return equal if relation == "==" else negation(equal)
            join = all_of if isinstance(side, sp.Min) == (relation[0] == ">") else any_of
            return join(*(compare(part, relation, other) for part in side.args))
        if is_infinity(side) and not other.has(Infimum, Supremum, sp.oo, -sp.oo):
            return compare(side, relation, 0)
    return atom
