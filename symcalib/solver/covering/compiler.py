"""Terms and formulas as computations on germs."""

import operator
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, partial, reduce
from itertools import pairwise
from math import inf
from typing import Any

import sympy as sp
from flint import fmpq

from symcalib.solver import budgets
from symcalib.solver.covering import germs
from symcalib.solver.covering.covering import Atlas, Computation, Span, cover, pieces
from symcalib.solver.covering.extrema import Stretch, Table, extremum, rises, stretches
from symcalib.solver.covering.germs import Sample, Trace, Undefined, Value
from symcalib.solver.covering.numbers import from_sympy
from symcalib.solver.covering.polynomials import Ratio, Ring
from symcalib.solver.memory import remembered
from symcalib.solver.polylines.binders import unbound
from symcalib.solver.polylines.ladders import as_ladder
from symcalib.terms import OPERATORS, Binder, Exists, ForAll, NeverRises, Rises, Supremum, contains, free_in
from symcalib.terms.errors import Undecided

Scope = tuple[sp.Symbol, ...]  # the variables, by level

# Each irrational operand of an arithmetic operation borrows one level.
SPARE_LEVELS = 2


@cache
def binder_depth(term: sp.Basic) -> int:
    return max(map(binder_depth, term.args), default=0) + isinstance(term, Binder)


class Compiler:
    def __init__(self, levels: int) -> None:
        self.ring = Ring(levels + SPARE_LEVELS)

    @remembered
    def __call__(self, node: sp.Basic, scope: Scope) -> Computation:
        if node.is_Symbol:
            return _Constant(self.ring.variable(_levels(scope)[node]))
        if node.is_Rational:
            return _Constant(self.ring.constant(fmpq(node.p, node.q)))
        if node in _CONSTANTS:
            return _Constant(_CONSTANTS[node])
        if isinstance(node, Binder) and (plain := unbound(node)) is not None:
            return self(plain, scope)
        if isinstance(node, ForAll | Exists):
            return self._quantifier(node, scope)
        if isinstance(node, NeverRises | Rises):
            graph = self.graph(node, scope)
            return lambda sample, trace: rises(sample, graph(sample, trace), trace) == isinstance(node, Rises)
        if isinstance(node, Binder):
            return self._extremum(node, scope)
        if isinstance(node, sp.Piecewise) and _is_ladder(node):
            return self._ladder(node, scope)
        if isinstance(node, sp.Expr) and len(node.args) >= budgets.LADDER_CASES:
            plain = as_ladder(node)
            if plain is not None and plain != node:
                return self(plain, scope)
        if isinstance(node, sp.Piecewise):
            return self._piecewise(node, scope)
        if node.is_Pow and node.exp.is_Rational:
            base = self(node.base, scope)
            return _power(base if node.exp.is_Integer else _radical(base, node.exp.q), node.exp.p)
        if isinstance(node, sp.CRootOf):
            root = self.ring.context.gen(self.ring.root_level)
            raw = sum((int(c) * root**power for (power,), c in node.poly.terms()), 0 * root)
            return _Constant(germs.Root(self.ring.polynomial(raw).factors[0], from_sympy(node)))
        if not (node.is_Relational or node.func in _BUILDERS):
            raise Undecided(f"{node} is not piecewise polynomial")
        parts = [self(arg, scope) for arg in node.args]
        return _relation(node.rel_op, *parts) if node.is_Relational else _BUILDERS[node.func](parts)

    def _piecewise(self, node: sp.Piecewise, scope: Scope) -> Computation:
        values = [self(value, scope) for value, _ in node.args]
        conditions = [self(condition, scope) for _, condition in node.args]

        def first_match(sample: Sample, trace: Trace) -> Any:
            for condition, value in zip(conditions, values, strict=True):
                if condition(sample, trace):
                    return value(sample, trace)
            raise Undefined("no case of a piecewise term applies")

        return first_match

    def _ladder(self, node: sp.Piecewise, scope: Scope) -> Computation:
        values = [self(pair.expr, scope) for pair in node.args]
        rungs = [pair.cond for pair in node.args[:-1]]
        argument = self(rungs[0].lhs, scope)
        ends = [(self.ring.constant(fmpq(x.rhs.p, x.rhs.q)), x.rel_op == "<=") for x in rungs]

        def search(sample: Sample, trace: Trace) -> Any:
            place = argument(sample, trace)
            position = bisect_left(ends, True, key=lambda end: sample.order(place, end[0]) < end[1])
            for end, _ in ends[max(position - 1, 0) : position + 1]:
                germs.compare(sample, place, end, trace)
            return values[position](sample, trace)

        return search

    def _quantifier(self, node: ForAll | Exists, scope: Scope) -> Computation:
        decisive = isinstance(node, Exists)
        body = self(node.matrix, (*scope, node.variable))

        def decide(sample: Sample, trace: Trace) -> bool:
            everywhere: Trace = {}
            for _, cell in cover(sample, Span(), body, everywhere):
                if cell.outcome == decisive:
                    trace.update(cell.trace)
                    return decisive
                everywhere.update(cell.trace)
            trace.update(everywhere)
            return not decisive

        return _once_per_value(decide, _top_level(node, scope))

    def _extremum(self, node: Binder, scope: Scope) -> Computation:
        graph = self.graph(node, scope)
        direction = 1 if isinstance(node, Supremum) else -1
        domain, body = self._domain(node, scope), self(node.body, (*scope, node.variable))
        is_fixed = _top_level(node.body, scope, node.variable) < 0 <= _top_level(node, scope)
        tables: list[Table | None] = [] if is_fixed and contains(node.body, sp.Piecewise) else [None]

        def compute(sample: Sample, trace: Trace) -> Value:
            if not tables:
                try:
                    tables.append(Table(sample, pieces(sample, Span(), body, {}), direction))
                except Undefined:
                    tables.append(None)
            if tables[0] is None:
                return extremum(sample, graph(sample, trace), direction, trace)
            return tables[0].extremum(sample, domain(sample, trace), trace)

        return _once_per_value(compute, _top_level(node, scope))

    def _domain(self, node: Binder, scope: Scope) -> Computation:
        """The spans that a binder's variable ranges over."""
        where = self(node.where, (*scope, node.variable))
        return _once_per_value(
            lambda sample, trace: _merged(pieces(sample, Span(), where, trace)),
            _top_level(node.where, scope, node.variable),
        )

    def graph(self, node: Binder, scope: Scope, with_points: bool = False) -> Computation:
        """The monotone stretches of a binder's body, over the set that its variable ranges over."""
        inner = (*scope, node.variable)
        domain = self._domain(node, scope)
        # The value of a continuous body at a point is already the limit on a span beside it.
        skip_points = not with_points and not contains(node.body, sp.Piecewise, Binder)

        def along(sample: Sample, trace: Trace, body: Computation, body_level: int) -> list[tuple[Span, Any]]:
            atlas = sample.owner(body_level).memory.setdefault(("atlas", body), Atlas())
            spans: list[Span] = domain(sample, trace)
            ends = [end for span in spans if not span.is_point for end in (span.low, span.high)]
            found = []
            for span in spans:
                if not (skip_points and span.is_point and any(span.low is end for end in ends)):
                    found += pieces(sample, span, body, trace, atlas, skip_points)
            return found

        whole = partial(
            along, body=self(node.body, inner), body_level=_top_level(node.body, scope, node.variable)
        )
        # In η·A + (1 − η)·B the pieces are those of A and B, whatever η is.
        parts = _choices(node.body)
        level = max((_top_level(part, scope, node.variable) for part in parts), default=-1)
        if not parts or level == _top_level(node.body, scope, node.variable):
            return lambda sample, trace: list(stretches(sample, whole(sample, trace), trace))
        computations = [self(part, inner) for part in parts]
        shared = _once_per_value(
            partial(along, body=lambda *at: tuple(part(*at) for part in computations), body_level=level),
            max(level, _top_level(node.where, scope, node.variable)),
        )

        @cache
        def combined(values: tuple[Ratio, ...]) -> Ratio:
            return self._polynomial(node.body, inner, dict(zip(parts, values, strict=True)))

        def compute(sample: Sample, trace: Trace) -> list[Stretch]:
            found = shared(sample, trace)
            if all(type(value) is Ratio for _, values in found for value in values):
                return list(stretches(sample, [(span, combined(values)) for span, values in found], trace))
            return list(stretches(sample, whole(sample, trace), trace))

        return compute

    def _polynomial(self, node: sp.Expr, scope: Scope, known: Mapping[sp.Expr, Ratio]) -> Ratio:
        if node in known:
            return known[node]
        if node.is_Add or node.is_Mul:
            terms = (self._polynomial(arg, scope, known) for arg in node.args)
            return reduce(operator.add if node.is_Add else operator.mul, terms)
        value: Ratio = self(node, scope)(Sample(self.ring), {})
        return value


def _choices(term: sp.Expr) -> list[sp.Expr]:
    """The largest subterms of which the term is a polynomial, apart from symbols and rationals."""
    if term.is_Add or term.is_Mul:
        return list(dict.fromkeys(part for arg in term.args for part in _choices(arg)))
    return [] if term.is_Symbol or term.is_Rational else [term]


class _Constant:
    """A computation that needs no sample: a polynomial, an infinity or a truth value."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __call__(self, sample: Sample, trace: Trace) -> Any:
        return self.value


def _levels(scope: Scope) -> Mapping[sp.Symbol, int]:
    return {symbol: level for level, symbol in enumerate(scope)}


def _top_level(node: Any, scope: Scope, bound: sp.Symbol | None = None) -> int:
    levels = _levels(scope)
    return max((levels[symbol] for symbol in free_in(node) if symbol != bound), default=-1)


def _once_per_value(compute: Computation, level: int) -> Computation:
    """Compute once for each value of the variables up to `level`, the highest that matters."""

    def recall(sample: Sample, trace: Trace) -> Any:
        memory = sample.owner(level).memory
        if recall not in memory:
            own: Trace = {}
            memory[recall] = compute(sample, own), own
        outcome, own = memory[recall]
        trace.update(own)
        return outcome

    return recall


def _merged(parts: list[tuple[Span, bool]]) -> list[Span]:
    """The spans on which a formula is true, joined across points that only its wording singled out."""
    spans: list[Span] = []
    run = 0
    for span, holds in parts:
        run = run + 1 if holds else 0
        if run >= 3 and not span.is_point:
            span = Span(spans[-2].low, span.high)
            del spans[-2:]
        if holds:
            spans.append(span)
    return spans


def _is_ladder(node: sp.Piecewise) -> bool:
    """Whether each condition implies the next, as in x ≤ 0, x < 1, x ≤ 1, otherwise."""
    *rungs, last = (pair.cond for pair in node.args)
    return (
        last is sp.true
        and bool(rungs)
        and all(
            rung.is_Relational
            and rung.rel_op in ("<", "<=")
            and rung.rhs.is_Rational
            and rung.lhs == rungs[0].lhs
            for rung in rungs
        )
        and all((a.rhs, a.rel_op) < (b.rhs, b.rel_op) for a, b in pairwise(rungs))
    )


def _relation(relation: str, left: Computation, right: Computation) -> Computation:
    truth = {sign: OPERATORS[relation](sign, 0) for sign in (-1, 0, 1)}
    return lambda sample, trace: truth[
        germs.compare(sample, left(sample, trace), right(sample, trace), trace)
    ]


def _connective(parts: list[Computation], decisive: bool) -> Computation:
    def decide(sample: Sample, trace: Trace) -> bool:
        # One decisive part is the whole reason, which keeps the cell large.
        all_parts: Trace = {}
        for part in parts:
            own: Trace = {}
            if part(sample, own) == decisive:
                trace.update(own)
                return decisive
            all_parts.update(own)
        trace.update(all_parts)
        return not decisive

    return decide


def _operate(operation: Any, sample: Sample, first: Value, second: Value, trace: Trace) -> Value:
    if not isinstance(first, float) and not isinstance(second, float):
        return germs.arithmetic(sample, operation, first, second, trace)
    zero = sample.ring.constant(0)
    result = operation(
        *(
            value
            if isinstance(value, float)
            else operation is operator.mul and germs.compare(sample, value, zero, trace)
            for value in (first, second)
        )
    )
    if result not in (inf, -inf):
        raise Undefined("a term is ∞ − ∞ or 0·∞")
    return inf if result == inf else -inf


def _fold(operation: Any, parts: list[Computation]) -> Computation:
    known = [part for part in parts if isinstance(part, _Constant) and isinstance(part.value, Ratio)]
    rest = [part for part in parts if part not in known]
    if known:
        rest.append(_Constant(reduce(operation, (part.value for part in known))))
    if len(rest) == 1:
        return rest[0]

    def compute(sample: Sample, trace: Trace) -> Value:
        total: Value = rest[0](sample, trace)
        for part in rest[1:]:
            total = _operate(operation, sample, total, part(sample, trace), trace)
        return total

    return compute


def _power(base: Computation, exponent: int) -> Computation:
    def reciprocal(sample: Sample, trace: Trace) -> Value:
        value, zero = base(sample, trace), sample.ring.constant(0)
        if isinstance(value, float):
            return zero
        if germs.compare(sample, value, zero, trace) == 0:
            raise Undefined("a denominator is 0")
        return _operate(lambda a, _: a.reciprocal, sample, value, zero, trace)

    factor = base if exponent > 0 else reciprocal
    if abs(exponent) == 1 or (isinstance(factor, _Constant) and isinstance(factor.value, Ratio)):
        return _fold(operator.mul, [factor] * abs(exponent))
    return lambda sample, trace: _raised(sample, factor(sample, trace), abs(exponent), trace)


def _radical(base: Computation, degree: int) -> Computation:
    def compute(sample: Sample, trace: Trace) -> Value:
        value, ring = base(sample, trace), sample.ring
        sign = germs.compare(sample, value, ring.constant(0), trace)
        if sign < 0 or isinstance(value, float):
            raise Undefined("a root of a negative number is taken")
        if sign == 0:
            return ring.constant(0)
        power = ring.ratio(ring.context.gen(ring.root_level) ** degree)
        equation = value.polynomial.at(ring.root_level, power).top
        candidates = germs.roots(sample, [equation], ring.root_level, trace)
        return next(
            root
            for root in candidates
            if sample.order(root, ring.constant(0)) > 0
            and sample.order(_raised(sample, root, degree, {}), value) == 0
        )

    return compute


def _raised(sample: Sample, value: Value, exponent: int, trace: Trace) -> Value:
    if isinstance(value, float):
        return value**exponent
    one = sample.ring.constant(1)
    return _operate(
        lambda base, start: reduce(operator.mul, [base] * exponent, start), sample, value, one, trace
    )


def _extreme(parts: list[Computation], direction: int) -> Computation:
    return lambda sample, trace: germs.extreme(
        sample, [part(sample, trace) for part in parts], direction, trace
    )


def _absolute(parts: list[Computation]) -> Computation:
    def compute(sample: Sample, trace: Trace) -> Value:
        value: Value = parts[0](sample, trace)
        if germs.compare(sample, value, sample.ring.constant(0), trace) >= 0:
            return value
        return _operate(operator.mul, sample, value, sample.ring.constant(-1), trace)

    return compute


_CONSTANTS: dict[sp.Basic, Any] = {sp.true: True, sp.false: False, sp.oo: inf, -sp.oo: -inf}
_BUILDERS: dict[type, Any] = {
    sp.Add: lambda parts: _fold(operator.add, parts),
    sp.Mul: lambda parts: _fold(operator.mul, parts),
    sp.Min: lambda parts: _extreme(parts, -1),
    sp.Max: lambda parts: _extreme(parts, 1),
    sp.Abs: _absolute,
    sp.And: lambda parts: _connective(parts, decisive=False),
    sp.Or: lambda parts: _connective(parts, decisive=True),
}
