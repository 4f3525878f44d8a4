"""The value of a term in floating point, computed apart from the code under test, and random terms."""

import math
import operator
import random

import sympy as sp

from symcalib import terms

_OPERATIONS = {
    sp.Add: lambda *parts: math.fsum(parts),
    sp.Mul: lambda *parts: math.prod(parts),
    sp.Pow: math.pow,
    sp.Min: min,
    sp.Max: max,
    sp.Abs: abs,
    sp.exp: math.exp,
    sp.log: math.log,
    sp.tanh: math.tanh,
    sp.atan: math.atan,
    sp.erf: math.erf,
    sp.And: lambda *parts: all(parts),
    sp.Or: lambda *parts: any(parts),
    sp.Lt: operator.lt,
    sp.Le: operator.le,
    sp.Eq: operator.eq,
    sp.Ne: operator.ne,
    sp.Ge: operator.ge,
    sp.Gt: operator.gt,
}
NAMES = "t s rho gamma Lambda W G a b c_1 rho_max sigma lamda f I N S beta chi scale lr2 w_rho rho_in Phi_1"
SYMBOLS = sp.symbols(NAMES)


def value(term, point):
    """Raises KeyError for a node outside the term language."""
    if term.is_Symbol:
        return point[term.name]
    if isinstance(term, sp.Piecewise):
        assert term.args[-1].cond is sp.true
        return next(value(pair.expr, point) for pair in term.args if value(pair.cond, point))
    if not term.args:
        return bool(term) if term in (sp.true, sp.false) else float(term)
    return _OPERATIONS[term.func](*(value(part, point) for part in term.args))


def _defined_value(term, point):
    try:
        return value(term, point)
    except (ValueError, OverflowError):
        return None


def assert_same_function(found, expected):
    """Compare on a grid of t that holds every breakpoint, with the other names at multiples of 1/8."""
    assert found.free_symbols <= expected.free_symbols
    names = sorted(symbol.name for symbol in expected.free_symbols)
    parameters = {name: (3 + 2 * index) / 8 for index, name in enumerate(names)}
    for step in range(-24, 25):
        point = parameters | {"t": step / 8, "s": step / 8}
        assert math.isclose(value(found, point), value(expected, point), abs_tol=1e-12), (found, point)


def assert_same_values(found, expected, rng):
    """Compare at random points, where both are defined."""
    for _ in range(4):
        point = {symbol.name: rng.uniform(-1, 2) for symbol in SYMBOLS}
        first, second = _defined_value(found, point), _defined_value(expected, point)
        if first is not None and second is not None:
            assert math.isclose(first, second, rel_tol=1e-6, abs_tol=1e-8), (found, expected)


def random_term(rng: random.Random, depth: int):
    def smaller():
        return random_term(rng, depth - 1)

    def positive():
        return rng.choice([1 + smaller() ** 2, sp.exp(rng.choice(SYMBOLS)) + 1, sp.S(3)])

    def extreme():
        return rng.choice([terms.least, terms.greatest])(rng.choice(SYMBOLS), smaller())

    def by_cases():
        branches = [(smaller(), random_formula(rng, depth - 1)) for _ in range(rng.randint(1, 2))]
        return terms.cases(*branches, (smaller(), sp.true))

    if depth <= 0:
        number = sp.Rational(rng.choice([-3, -1, 1, 2, 12]), rng.choice([1, 1, 2, 7]))
        return rng.choice([*rng.sample(SYMBOLS, 6), number, number, sp.pi, sp.E])
    return rng.choice(
        [
            lambda: smaller() + smaller(),
            lambda: smaller() - smaller(),
            lambda: smaller() * smaller(),
            lambda: random_term(rng, 0) * random_term(rng, 0) * smaller(),
            lambda: smaller() / rng.choice(SYMBOLS),
            lambda: smaller() / (2 * positive()),
            lambda: (rng.choice(SYMBOLS) + smaller()) ** rng.choice([2, 3]),
            lambda: (
                positive() ** rng.choice([sp.S.Half, sp.Rational(-2, 3), rng.choice(SYMBOLS), -SYMBOLS[0]])
            ),
            lambda: rng.choice([sp.exp, sp.tanh, sp.atan, sp.erf])(rng.choice(SYMBOLS) * random_term(rng, 0)),
            lambda: sp.log(positive()),
            lambda: terms.absolute(smaller()),
            lambda: terms.cases((1, random_formula(rng, 0)), (0, sp.true)),
            extreme,
            by_cases,
        ]
    )()


def random_formula(rng: random.Random, depth: int):
    if depth <= 0 or rng.random() < 0.4:
        sign = rng.choice(["<", "<=", ">", ">=", "<", ">", "==", "!="])
        return terms.compare(rng.choice(SYMBOLS[:3]), sign, random_term(rng, depth))
    connect = rng.choice([terms.all_of, terms.all_of, terms.any_of])
    return connect(*(random_formula(rng, depth - 1) for _ in range(rng.randint(2, 3))))
