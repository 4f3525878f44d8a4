"""Two judges of formulas that owe nothing to symcalib: z3 asked directly, and evaluation to 60 digits."""

import operator
from functools import lru_cache, reduce

import mpmath
import sympy as sp
import z3

_memoised = lru_cache(maxsize=None, typed=True)  # false and 0 are different terms

RELATIONS = {
    sp.Lt: operator.lt,
    sp.Le: operator.le,
    sp.Eq: operator.eq,
    sp.Ne: operator.ne,
    sp.Ge: operator.ge,
    sp.Gt: operator.gt,
}

_IN_Z3 = {
    sp.Add: z3.Sum,
    sp.Mul: z3.Product,
    sp.Abs: z3.Abs,
    sp.And: z3.And,
    sp.Or: z3.Or,
    sp.Not: z3.Not,
    sp.ITE: z3.If,
}


@_memoised
def in_z3(term):
    """A formula, or a term's value wherever that is finite."""
    if term.is_Symbol:
        return z3.Real(term.name)
    if term.is_Number:
        return z3.RealVal(str(term) if term.is_Rational else 0)
    if term in (sp.true, sp.false):
        return z3.BoolVal(bool(term))
    if term.is_Relational:
        return _compared(term.lhs, RELATIONS[type(term)], term.rhs)
    if term.is_Pow:
        base = in_z3(term.base) if term.exp.q == 1 else in_z3(term.base) ** z3.Q(1, term.exp.q)
        power = z3.Product([base] * abs(term.exp.p))
        return power if term.exp > 0 else 1 / power
    if isinstance(term, sp.Piecewise | sp.Min | sp.Max):
        return _chosen(term, in_z3)
    return _IN_Z3[term.func](*map(in_z3, term.args))


@_memoised
def _infinity(term):
    """The sign of a term where it is infinite, as the infimum over no hypotheses is, and elsewhere 0."""
    if not term.has(sp.oo, -sp.oo) or term.is_Number:
        return z3.RealVal({sp.oo: 1, -sp.oo: -1}.get(term, 0))
    if isinstance(term, sp.Piecewise | sp.Min | sp.Max):
        return _chosen(term, _infinity)
    assert term.is_Add, term
    return z3.Sum([_infinity(part) for part in term.args])


def _compared(left, relation, right):
    finite = z3.And(_infinity(left) == 0, _infinity(right) == 0)
    return z3.If(finite, relation(in_z3(left), in_z3(right)), relation(_infinity(left), _infinity(right)))


def _chosen(term, translate):
    if isinstance(term, sp.Piecewise):
        branches = [(pair.expr, in_z3(pair.cond)) for pair in term.args]
    else:
        beats = operator.le if isinstance(term, sp.Min) else operator.ge
        branches = [
            (part, z3.And([_compared(part, beats, later) for later in term.args[i + 1 :]]))
            for i, part in enumerate(term.args)
        ]
    (last, _), *earlier = reversed(branches)
    return reduce(lambda rest, pair: z3.If(pair[1], translate(pair[0]), rest), earlier, translate(last))


def example_of(*formulas):
    """A model of z3's formulas, or None if it proves that there is none."""
    solver = z3.Then("simplify", "qfnra-nlsat").solver()
    solver.add(*formulas)
    verdict = solver.check()
    assert verdict != z3.unknown, solver.reason_unknown()
    return solver.model() if verdict == z3.sat else None


def model_found(*formulas):
    """For formulas with quantifiers, which z3 may not settle: whether a limited search finds one."""
    solver = z3.Solver()
    solver.set("rlimit", 300_000)
    solver.add(*formulas)
    return solver.check() == z3.sat


def is_algebraic(*formulas):
    nodes = {node for formula in formulas for node in sp.preorder_traversal(formula)}
    return not any(
        isinstance(node, sp.NumberSymbol | sp.CRootOf)
        or (isinstance(node, sp.Function) and not isinstance(node, sp.Piecewise | sp.Abs))
        or (node.is_Pow and not node.exp.is_Rational)
        for node in nodes
    )


precise = mpmath.mp.clone()
precise.dps = 60
TIE = precise.mpf(10) ** -45  # sides this close are equal: the point was put on their boundary

_IN_MPMATH = {
    sp.Add: lambda *parts: sum(parts),
    sp.Mul: lambda *parts: reduce(operator.mul, parts),
    sp.Pow: operator.pow,
    sp.Min: min,
    sp.Max: max,
    sp.Abs: abs,
    sp.Not: operator.not_,
}


def value(term, point):
    """The number or truth value of a term, at a point that maps symbols to numbers of `precise`."""
    return _compiled(term)(point)


@_memoised
def _compiled(term):
    if term.is_Symbol:
        return operator.itemgetter(term)
    if term in (sp.true, sp.false) or term.is_number:
        constant = _number(term) if term.is_number else bool(term)
        return lambda _: constant
    if isinstance(term, sp.Piecewise):
        pairs = [(_compiled(pair.expr), _compiled(pair.cond)) for pair in term.args]
        return lambda point: next(branch(point) for branch, applies in pairs if applies(point))
    parts = [_compiled(arg) for arg in term.args]
    if isinstance(term, sp.And | sp.Or):
        connect = all if isinstance(term, sp.And) else any
        return lambda point: connect(part(point) for part in parts)
    if isinstance(term, sp.ITE):
        return lambda point: parts[1 if parts[0](point) else 2](point)
    if term.is_Relational:
        return lambda point: RELATIONS[type(term)](_excess(parts[0](point), parts[1](point)), 0)
    operation = _IN_MPMATH.get(type(term)) or getattr(precise, type(term).__name__)
    return lambda point: operation(*(part(point) for part in parts))


def _number(term):
    return precise.mpf(float(term)) if term.is_infinite else precise.convert(term.evalf(precise.dps))


def _excess(left, right):
    return 0 if left == right or abs(left - right) < TIE else left - right


def atoms(*formulas):
    return sorted(set().union(*(formula.atoms(sp.Rel) for formula in formulas)), key=str)


def crossings(atom, point, symbol, stops):
    """Values of the symbol, between the stops, at which the two sides of the atom meet."""

    def gap(x):
        moved = point | {symbol: x}
        return value(atom.lhs, moved) - value(atom.rhs, moved)

    gaps = [gap(stop) for stop in stops]
    for i in range(len(stops) - 1):
        if gaps[i] == 0:
            yield stops[i]
        elif gaps[i] * gaps[i + 1] < 0:
            root = precise.findroot(gap, stops[i : i + 2], solver="anderson", verify=False, maxsteps=200)
            if abs(gap(root)) < TIE:
                yield root


def points_about(boundaries, assumed, rng, count):
    """Admissible points: `count` anywhere, and for each atom some on and 10⁻⁴ off its boundary."""
    symbols = sorted(assumed.free_symbols.union(*(atom.free_symbols for atom in boundaries)), key=str)
    line = [precise.mpf(2 * k + 1) / 16 for k in range(-24, 24)]
    step = precise.mpf(10) ** -4

    def draw():
        while True:
            point = {x: precise.mpf(rng.randint(-200, 300)) / 101 for x in symbols}
            if value(assumed, point):
                return point

    points = [draw() for _ in range(count if symbols else 1)]
    for atom in boundaries:
        found = []
        for _ in range(20 * count):
            point, symbol = draw(), rng.choice(sorted(atom.free_symbols, key=str))
            stops = [x for x in line if value(assumed, point | {symbol: x})]
            for root in crossings(atom, point, symbol, stops):
                found += [point | {symbol: root + shift} for shift in (0, -step, step)]
            if len(found) >= count:
                break
        points += found
    return [point for point in points if value(assumed, point)]
