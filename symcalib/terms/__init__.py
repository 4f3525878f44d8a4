"""The term language: SymPy, with infima and quantifiers added.

SymPy's own constructors for Min, Max, Piecewise and relations reason about their arguments, which is slow
and not always right. The constructors here only fold rational numbers. Tell the kind of a node by
`isinstance` or `func`, since connectives have types of their own.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import sympy as sp
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean

from symcalib.terms.connectives import And, Or
from symcalib.terms.zeros import Equation

Formula: TypeAlias = Boolean
Values = dict[sp.Symbol, sp.Expr]

OPERATORS: dict[str, Callable[[object, object], bool]] = {
    "<": operator.lt,  # type: ignore[dict-item]
    "<=": operator.le,  # type: ignore[dict-item]
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,  # type: ignore[dict-item]
    ">": operator.gt,  # type: ignore[dict-item]
}
NEGATED = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}

_LONG = 8  # arguments, from which on what a node holds is remembered
_OPAQUE = (sp.CRootOf, Equation)
_BINDING_NOTHING = (sp.Add, sp.Mul, sp.Rel, sp.And, sp.Or, sp.Min, sp.Max, sp.Piecewise, sp.Tuple)


class Binder:
    """A node whose arguments are a variable, the formula that restricts it, and a body."""

    __slots__ = ()
    args: tuple[sp.Basic, ...]

    @property
    def variable(self) -> sp.Symbol:
        return self.args[0]

    @property
    def where(self) -> Formula:
        return self.args[1]

    @property
    def body(self) -> sp.Basic:
        return self.args[2]

    @property
    def free_symbols(self) -> set[sp.Symbol]:
        return (free_in(self.where) | free_in(self.body)) - {self.variable}


class Infimum(Binder, sp.Expr):
    """`Infimum(u, where, body)`: the greatest lower bound of the body; +∞ if no u satisfies `where`."""

    is_commutative = True
    is_number = False


class Supremum(Binder, sp.Expr):
    """`Supremum(u, where, body)`: the least upper bound of the body; −∞ if no u satisfies `where`."""

    is_commutative = True
    is_number = False


class ForAll(Binder, Boolean):
    """`ForAll(x, where, body)`: the body is true for every real x that satisfies `where`."""

    @property
    def matrix(self) -> Formula:
        return implies(self.where, self.body)


class Exists(Binder, Boolean):
    """`Exists(x, where, body)`: the body is true for some real x that satisfies `where`."""

    @property
    def matrix(self) -> Formula:
        return all_of(self.where, self.body)


class NeverRises(Binder, Boolean):
    """`NeverRises(u, where, body)`: the body is non-increasing in u on the interval `where`."""

    @property
    def spelled_out(self) -> Formula:
        later = unused(f"{self.variable}_2", self)
        shift = {self.variable: later}
        in_order = all_of(substitute(self.where, shift), compare(self.variable, "<", later))
        falls = compare(self.body, ">=", substitute(self.body, shift))
        return for_all(self.variable, self.where, for_all(later, in_order, falls))


class Rises(Binder, Boolean):
    """The negation of `NeverRises`."""


def is_infinity(term: object) -> bool:
    """Whether it is written ±∞. SymPy's `is_infinite` reasons, and also holds of 1/0."""
    return term is sp.oo or term is sp.S.NegativeInfinity


def is_plain_number(term: sp.Basic) -> bool:
    return bool(term.is_Rational) or is_infinity(term)


def compare(left: sp.Expr | int, relation: str, right: sp.Expr | int) -> Formula:
    left, right = _as_term(left), _as_term(right)
    if left == right:
        return truth(OPERATORS[relation](0, 0))
    if is_plain_number(left) and is_plain_number(right):
        return truth(bool(OPERATORS[relation](left, right)))
    return sp.Basic.__new__(sp.Rel.ValidRelationOperator[relation], left, right)


def between(low: sp.Expr | int, term: sp.Expr, high: sp.Expr | int) -> Formula:
    """The closed interval as a formula. An infinite end says nothing."""
    return all_of(
        sp.true if low == -sp.oo else compare(term, ">=", low),
        sp.true if high == sp.oo else compare(term, "<=", high),
    )


def truth(value: bool) -> Formula:
    return sp.true if value else sp.false


def all_of(*formulas: Formula) -> Formula:
    return _connect(And, formulas, neutral=sp.true, absorbing=sp.false)


def any_of(*formulas: Formula) -> Formula:
    return _connect(Or, formulas, neutral=sp.false, absorbing=sp.true)


def negation(formula: Formula) -> Formula:
    if formula.is_Relational:
        return compare(formula.lhs, NEGATED[formula.rel_op], formula.rhs)
    if isinstance(formula, sp.And):
        return any_of(*map(negation, formula.args))
    if isinstance(formula, sp.Or):
        return all_of(*map(negation, formula.args))
    if isinstance(formula, ForAll):
        return exists(formula.variable, formula.where, negation(formula.body))
    if isinstance(formula, Exists):
        return for_all(formula.variable, formula.where, negation(formula.body))
    if isinstance(formula, NeverRises | Rises):
        return (Rises if isinstance(formula, NeverRises) else NeverRises)(*formula.args)
    if formula in (sp.true, sp.false):
        return truth(formula is sp.false)
    raise TypeError(f"not a formula of the term language: {formula}")


def implies(premise: Formula, conclusion: Formula) -> Formula:
    return any_of(negation(premise), conclusion)


def equivalent(first: Formula, second: Formula) -> Formula:
    return sp.true if first == second else all_of(implies(first, second), implies(second, first))


def for_all(variable: sp.Symbol, where: Formula, body: Formula) -> Formula:
    return (
        sp.true if where is sp.false or body is sp.true else sp.Basic.__new__(ForAll, variable, where, body)
    )


def exists(variable: sp.Symbol, where: Formula, body: Formula) -> Formula:
    return sp.false if sp.false in (where, body) else sp.Basic.__new__(Exists, variable, where, body)


def for_all_of(variables: Sequence[sp.Symbol], where: Formula, body: Formula) -> Formula:
    return _nested(for_all, variables, where, body)


def exist(variables: Sequence[sp.Symbol], where: Formula, body: Formula = sp.true) -> Formula:
    return _nested(exists, variables, where, body)


def infimum_over(variables: Sequence[sp.Symbol], where: Formula, body: sp.Expr) -> sp.Expr:
    return _nested(infimum, variables, where, body)


def supremum_over(variables: Sequence[sp.Symbol], where: Formula, body: sp.Expr) -> sp.Expr:
    return _nested(supremum, variables, where, body)


def _nested(
    bind: Callable[..., sp.Basic], variables: Sequence[sp.Symbol], where: Formula, body: sp.Basic
) -> sp.Basic:
    """One binder for each variable, with every restriction as far out as it can stand."""
    if not variables:
        return implies(where, body) if bind is for_all else all_of(where, body) if bind is exists else body
    pending = conjuncts(where)
    for variable in reversed(variables[1:]):
        body = bind(variable, all_of(*(part for part in pending if variable in part.free_symbols)), body)
        pending = tuple(part for part in pending if variable not in part.free_symbols)
    return bind(variables[0], all_of(*pending), body)


def infimum(variable: sp.Symbol, where: Formula, body: sp.Expr) -> sp.Expr:
    return sp.oo if where is sp.false else Infimum(variable, where, body)


def supremum(variable: sp.Symbol, where: Formula, body: sp.Expr) -> sp.Expr:
    return -sp.oo if where is sp.false else Supremum(variable, where, body)


def least(*terms: sp.Expr | int) -> sp.Expr:
    return _extreme(sp.Min, terms, min, neutral=sp.oo)


def greatest(*terms: sp.Expr | int) -> sp.Expr:
    return _extreme(sp.Max, terms, max, neutral=-sp.oo)


def absolute(term: sp.Expr) -> sp.Expr:
    return abs(term) if is_plain_number(term) else sp.Basic.__new__(sp.Abs, term)


def cases(*branches: tuple[sp.Expr | int, Formula]) -> sp.Expr:
    """A Piecewise: the value of the first branch whose condition is true."""
    kept: list[tuple[sp.Expr, Formula]] = []
    for value, condition in branches:
        if condition is sp.false:
            continue
        if kept and kept[-1][0] == value:
            condition = any_of(kept.pop()[1], condition)
        kept.append((_as_term(value), condition))
        if condition is sp.true:
            break
    if not kept:
        return sp.nan
    if kept[0][1] is sp.true:
        return kept[0][0]
    return sp.Basic.__new__(sp.Piecewise, *(sp.Basic.__new__(ExprCondPair, *pair) for pair in kept))


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return () if formula is sp.true else tuple(formula.args) if isinstance(formula, sp.And) else (formula,)


def disjuncts(formula: Formula) -> tuple[Formula, ...]:
    return () if formula is sp.false else tuple(formula.args) if isinstance(formula, sp.Or) else (formula,)


def relevant_to(given: Formula, term: sp.Basic) -> Formula:
    """The assumptions, which are as good without those on symbols that nothing links to the term."""
    symbols, size_before = free_in(term), -1
    while len(symbols) > size_before:
        size_before = len(symbols)
        linked = [part for part in conjuncts(given) if _free_in(part) & symbols]
        symbols.update(*map(_free_in, linked))
    return all_of(*linked)


def free_in(term: sp.Basic) -> set[sp.Symbol]:
    """`term.free_symbols`, without going through the term each time."""
    return set(_free_in(term))


@lru_cache(maxsize=8192)
def _free_in(node: sp.Basic) -> frozenset[sp.Symbol]:
    if isinstance(node, _BINDING_NOTHING):
        return frozenset().union(*map(_free_in, node.args))
    return frozenset(node.free_symbols)


def sorted_symbols(*terms: sp.Basic) -> list[sp.Symbol]:
    return sorted(set().union(*map(free_in, terms)), key=_sort_name)


def unused(name: str, *terms: sp.Basic) -> sp.Symbol:
    taken = {node for term in terms for node in subterms(term) if node.is_Symbol}
    taken.update(*map(free_in, terms))
    return next(
        y for i in range(len(taken) + 1) if (y := sp.Symbol(f"{name}_{i}" if i else name)) not in taken
    )


def _sort_name(symbol: sp.Symbol) -> tuple[str, int]:
    return symbol.name, getattr(symbol, "dummy_index", 0)


def subterms(term: sp.Basic) -> list[sp.Basic]:
    """Each distinct node once, after its arguments. What a root's equation holds does not count."""
    return list(_visited((term,), {}))


def _visited(nodes: Iterable[sp.Basic], seen: dict[sp.Basic, None]) -> dict[sp.Basic, None]:
    for node in nodes:
        if (args := node.args) and node not in seen and not isinstance(node, _OPAQUE):
            if len(args) >= _LONG:
                seen.update(_below(id(node), node))
            else:
                _visited(args, seen)
        seen[node] = None
    return seen


@lru_cache(maxsize=64)
def _below(_identity: int, node: sp.Basic) -> dict[sp.Basic, None]:
    """By identity, since an equal node may have its arguments in another order."""
    return _visited(node.args, {})


def contains(term: sp.Basic, *kinds: type) -> bool:
    return any(issubclass(kind, kinds) for kind in set(map(type, _visited((term,), {}))))


def rewrite(term: sp.Basic, change: Callable[[sp.Basic], sp.Basic]) -> sp.Basic:
    """Apply a change to every node, from the leaves up."""
    changed: dict[sp.Basic, sp.Basic] = {}
    for node in subterms(term):
        args = node.args
        if changed and not isinstance(node, Equation):
            args = tuple(map(changed.get, args, args))
        if (new := change(node if args == node.args else rebuild(node, args))) is not node:
            changed[node] = new
    return changed.get(term, term)


def rebuild(node: sp.Basic, args: Sequence[sp.Basic]) -> sp.Basic:
    """A node of the same kind with other arguments."""
    if node.is_Relational:
        return compare(args[0], node.rel_op, args[1])
    if isinstance(node, sp.Piecewise):
        return cases(*(pair.args for pair in args))
    if isinstance(node, ExprCondPair):
        return sp.Basic.__new__(ExprCondPair, *args)
    constructor = _CONSTRUCTORS.get(node.func, node.func)
    return constructor(*args)


def substitute(term: sp.Basic, replacements: Mapping[sp.Basic, sp.Basic]) -> sp.Basic:
    """Replace free symbols or whole subterms, all at once. A replacement must not use a bound name."""
    done: dict[sp.Basic, sp.Basic] = {old: _as_term(new) for old, new in replacements.items()}

    def visit(node: sp.Basic) -> sp.Basic:
        if (found := done.get(node)) is not None:
            return found
        if not (before := node.args) or isinstance(node, sp.CRootOf):
            return node
        if isinstance(node, Binder) and node.variable in replacements:
            inner = {old: new for old, new in replacements.items() if old != node.variable}
            args = tuple([substitute(arg, inner) for arg in before])
        else:
            args = tuple(map(visit, before))
        found = done[node] = node if args == before else rebuild(node, args)
        return found

    return term if all(old is new for old, new in done.items()) else visit(term)


def _as_term(value: sp.Basic | int) -> sp.Basic:
    return sp.Integer(value) if isinstance(value, int) else value


def _flattened(kind: Any, terms: Iterable[sp.Basic]) -> list[sp.Basic]:
    return list(
        dict.fromkeys(part for term in terms for part in (term.args if isinstance(term, kind) else (term,)))
    )


def verbatim(kind: type, args: Sequence[sp.Basic]) -> sp.Basic:
    """The node with just these arguments, in this order."""
    if kind in (sp.Min, sp.Max):
        return _extreme_in_order(kind, *args)
    is_arithmetic = issubclass(kind, sp.Add | sp.Mul | sp.Pow | sp.Function)
    if (is_arithmetic and kind not in (sp.Piecewise, sp.Abs)) or kind in (sp.And, sp.Or):
        return kind(*args, evaluate=False)
    return sp.Basic.__new__(kind, *args)


@lru_cache(maxsize=1024)
def _extreme_in_order(kind: type, *args: sp.Expr) -> sp.Expr:
    """SymPy's own if it has this order. Its cache would otherwise give the caller ours for the equal one."""
    sorted_by_sympy = kind(*args, evaluate=False)
    return sorted_by_sympy if sorted_by_sympy.args == args else sp.Basic.__new__(kind, *args)


def _connect(
    kind: type[And | Or], formulas: Iterable[Formula], neutral: Formula, absorbing: Formula
) -> Formula:
    parts = [part for part in formulas if part is not neutral]
    if not parts:
        return neutral
    parts = [part for part in _flattened(kind.func, parts) if part is not neutral]
    if any(part is absorbing for part in parts):
        return absorbing
    return neutral if not parts else parts[0] if len(parts) == 1 else sp.Basic.__new__(kind, *parts)


def _extreme(
    kind: type, terms: Iterable[sp.Expr | int], pick: Callable[[list[sp.Expr]], sp.Expr], neutral: sp.Expr
) -> sp.Expr:
    parts = _flattened(kind, map(_as_term, terms))
    number = pick([neutral, *filter(is_plain_number, parts)])
    if number == -neutral:
        return number
    parts = [part for part in parts if not is_plain_number(part)]
    if number != neutral or not parts:
        parts.insert(0, number)
    return parts[0] if len(parts) == 1 else _extreme_in_order(kind, *parts)


_CONSTRUCTORS: dict[type, Callable[..., sp.Basic]] = {
    sp.Min: least,
    sp.Max: greatest,
    sp.Abs: absolute,
    sp.And: all_of,
    sp.Or: any_of,
    ForAll: for_all,
    Exists: exists,
    Infimum: infimum,
    Supremum: supremum,
}
