"""Linear arithmetic, in which every product and every value of a function is one more unknown."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, product

import sympy as sp
import z3

from symcalib.terms import sorted_symbols
from symcalib.terms.smtlib import Reader, add

Signs = frozenset[int]  # those that a term may have
Fact = tuple[sp.Expr, Signs]

ANY_SIGN, POSITIVE, ZERO = frozenset({-1, 0, 1}), frozenset({1}), frozenset({0})
SIGNS = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "==": ZERO,
    ">=": frozenset({0, 1}),
    ">": POSITIVE,
    "!=": frozenset({-1, 1}),
}
RELATIONS = {signs: relation for relation, signs in SIGNS.items()}

_MOST_PRODUCTS = 400  # among which a sum is sought
_PRODUCTS_PER_QUESTION = 8  # they take about as long as one about a sign
_MOST_FACTORS = 3  # of each
_STEPS_FOR_A_SHORTER_SUM = 300_000


@lru_cache(maxsize=16384)
def monomials(term: sp.Expr) -> dict[sp.Expr, sp.Rational]:
    return dict(sp.expand(term).as_coefficients_dict())


@lru_cache(maxsize=16384)
def degree(term: sp.Expr) -> int:
    """Of a polynomial in symbols and their exponentials, and 0 for any other term."""

    def of_power(power: sp.Expr) -> sp.Expr:
        base, exponent = power.as_base_exp()
        count, rest = exponent.as_coeff_Mul()
        is_plain = (base.is_Symbol and rest == 1) or (
            base is sp.E and rest.free_symbols and rest.is_polynomial()
        )
        return count if is_plain and count.is_Integer and count > 0 else sp.oo

    degrees = [sum(map(of_power, sp.Mul.make_args(x))) for x in monomials(term) if x != 1]
    return 0 if sp.oo in degrees else int(max(degrees, default=0))


@lru_cache(maxsize=16384)
def _multiplied(factors: tuple[sp.Expr, ...]) -> dict[sp.Expr, sp.Rational]:
    if not factors:
        return {sp.S.One: sp.S.One}
    pairs = product(_multiplied(factors[:-1]).items(), monomials(factors[-1]).items())
    return dict(sp.Add(*(m * n * x * y for (x, m), (y, n) in pairs)).as_coefficients_dict())


def _number(value: sp.Rational) -> str:
    return f"(/ {value.p}.0 {value.q}.0)" if value.p >= 0 else f"(- {_number(-value)})"


def _sum(summands: Iterable[tuple[sp.Rational, str]]) -> str:
    return f"(+ 0.0 {' '.join(f'(* {_number(n)} {name})' for n, name in summands)})"


class Arithmetic:
    """It answers each question by itself, so that no answer depends on an earlier one."""

    def __init__(self, tersely: bool) -> None:
        self._tersely, self.work = tersely, 0  # questions asked, weighted by their size
        self._reader = Reader()
        self._solver = z3.SimpleSolver(ctx=self._reader.context)
        self._names: dict[object, str] = {sp.S.One: "1.0"}
        self._parsed: dict[Fact, z3.BoolRef] = {}

    def possible(self, term: sp.Expr, facts: Sequence[Fact]) -> Signs:
        self.work += 1
        self._solver.push()
        add(self._solver, *(self._stated(*fact) for fact in facts if fact[1] != ANY_SIGN))
        found = {x for x in ANY_SIGN if self._solver.check(self._stated(term, frozenset({x}))) != z3.unsat}
        self._solver.pop()
        return frozenset(found)

    def as_positive_sum(self, term: sp.Expr, facts: Sequence[Fact], strictly: bool) -> sp.Expr | None:
        """The term as a sum of squares and of products of terms that the facts keep from being negative."""
        bounds = ((x * side, 0 not in signs) for x, signs in facts for side in (1, -1) if -side not in signs)
        known = [each for each in dict.fromkeys(bounds) if degree(each[0])]
        related = [each for each in known if each[0].free_symbols & term.free_symbols]
        # Fewer bounds give a shorter sum.
        for usable in dict.fromkeys(map(tuple, (related, known))):
            products = [((x**2,), False) for x in sorted_symbols(term)] + [
                (tuple(x for x, _ in chosen), all(is_strict for _, is_strict in chosen))
                for count in range(min(degree(term), _MOST_FACTORS) + 1)
                for chosen in combinations_with_replacement(usable, count)
                if sum(degree(x) for x, _ in chosen) <= degree(term)
            ]
            if len(products) <= _MOST_PRODUCTS and (found := self._weights(term, products, strictly)):
                return _written(found)
        return None

    def _weights(
        self, term: sp.Expr, products: Sequence[tuple[tuple[sp.Expr, ...], bool]], strictly: bool
    ) -> list[tuple[sp.Rational, tuple[sp.Expr, ...]]]:
        self.work += 1 + len(products) // _PRODUCTS_PER_QUESTION
        columns: dict[sp.Expr, list[tuple[sp.Rational, str]]] = {x: [] for x in monomials(term)}
        for place, (factors, _) in enumerate(products):
            for monomial, n in _multiplied(factors).items():
                columns.setdefault(monomial, []).append((n, f"w{place}"))
        lines = [f"(declare-const w{i} Real) (assert (>= w{i} 0.0))" for i in range(len(products))]
        wanted = monomials(term)
        lines += [
            f"(assert (= {_sum(row)} {_number(wanted.get(x, sp.S.Zero))}))" for x, row in columns.items()
        ]
        if strictly:
            strict = ((sp.S.One, f"w{i}") for i, (_, is_strict) in enumerate(products) if is_strict)
            lines.append(f"(assert (> {_sum(strict)} 0.0))")
        solver = z3.SimpleSolver(ctx=self._solver.ctx)
        solver.from_string("\n".join(lines))
        if solver.check() != z3.sat:
            return []
        found = _nonzero(solver.model())
        if self._tersely:
            used = [z3.Real(f"w{i}", solver.ctx) > 0 for i in range(len(products))]
            solver.set(rlimit=_STEPS_FOR_A_SHORTER_SUM)
            while solver.check(z3.AtMost(*used, len(found) - 1)) == z3.sat:
                found = _nonzero(solver.model())
        return [(n, products[place][0]) for place, n in sorted(found.items())]

    def _stated(self, term: sp.Expr, signs: Signs) -> z3.BoolRef:
        if (term, signs) not in self._parsed:
            relation = {"==": "=", "!=": "distinct"}.get(RELATIONS.get(signs, ""), RELATIONS.get(signs))
            summands = [(n, self._name(x)) for x, n in monomials(term).items()]
            text = f"({relation} {_sum(summands)} 0.0)" if signs else "false"
            self._parsed[term, signs] = self._reader.formula(text)
        return self._parsed[term, signs]

    def _name(self, monomial: sp.Expr) -> str:
        if monomial not in self._names:
            self._names[monomial] = f"x{len(self._names)}"
            self._reader.constant(self._names[monomial])
        return self._names[monomial]


def _nonzero(model: z3.ModelRef) -> dict[int, sp.Rational]:
    weights = {x.name(): model[x] for x in model.decls() if x.name().startswith("w")}
    return {int(name[1:]): n for name, x in weights.items() if (n := sp.Rational(x.as_fraction()))}


def _written(summands: Sequence[tuple[sp.Rational, tuple[sp.Expr, ...]]]) -> sp.Expr:
    def summand(weight: sp.Rational, factors: tuple[sp.Expr, ...]) -> sp.Expr:
        rest = sp.Mul(*factors)
        return sp.Mul(weight, rest, evaluate=False) if rest.is_Add else weight * rest

    return sp.Add(*(summand(*each) for each in summands), evaluate=False)
