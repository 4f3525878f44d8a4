"""Formulas as standard SMT-LIB, in polynomial atoms only.

Solvers give x/0 a value and turn each `ite` term into a new variable, which is slow, so terms are split into
guarded rational functions and denominators are cleared here.
"""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import sympy as sp
from flint import fmpq

from symcalib.solver import budgets
from symcalib.solver.covering.compiler import binder_depth
from symcalib.solver.covering.polynomials import Polynomial, Ratio, Ring
from symcalib.solver.covering.radicals import without_radicals
from symcalib.solver.memory import remembered
from symcalib.terms import (
    MIRRORED,
    OPERATORS,
    Binder,
    Exists,
    ForAll,
    Formula,
    NeverRises,
    Rises,
    is_infinity,
    negation,
)
from symcalib.terms.branches import PIECEWISE, alternatives
from symcalib.terms.errors import OutOfEffort, Undecided

Cases = dict[Ratio | float, str]  # each value, or ±∞, with the guard under which the term takes it


@dataclass(frozen=True)
class Place:
    """A value for a bound variable: a rational function, or (side ±1) any number close enough beside it."""

    level: int
    value: Ratio
    side: int


def script(formula: Formula, variables: Sequence[sp.Symbol]) -> str:
    """Declarations and one assertion."""
    formula = without_radicals(formula)
    circuit = Circuit(formula, Ring(len(variables) + 2 * binder_depth(formula)), tuple(variables))
    return f"{declarations(variables)}\n(assert {circuit.text()})"


def declarations(variables: Sequence[sp.Symbol]) -> str:
    return "\n".join(
        f"(declare-const {name_of(level, symbol)} Real)" for level, symbol in enumerate(variables)
    )


def name_of(level: int, symbol: sp.Symbol) -> str:
    # The number keeps apart bound variables of one name, and users' names from SMT-LIB's own.
    letters = "".join(letter for letter in symbol.name if letter.isascii() and letter.isalpha())
    return f"{letters or 'x'}_{level}"


class Circuit:
    """A formula as Boolean gates over the signs of rational functions, each named once with `let`."""

    def __init__(self, formula: Formula, ring: Ring, scope: tuple[sp.Symbol, ...]) -> None:
        self.ring, self.scope = ring, scope
        self.atoms: dict[tuple[Ratio, str], str] = {}
        self.gates: dict[str, str] = {}
        output = self.formula(formula)
        lets = "".join(f"\n(let (({name} {text}))" for text, name in self.gates.items())
        self.wiring = f"{lets} {output}{')' * len(self.gates)}"

    def text(self, places: Sequence[Place] = ()) -> str:
        """The formula, or its instance with the innermost variables at the places."""
        atoms = [
            f"({name} {self.signed(ratio, sense, places)})" for (ratio, sense), name in self.atoms.items()
        ]
        body = f"(let ({' '.join(atoms)}) {self.wiring})" if atoms else self.wiring
        poles = [
            self.signed(self.ring.ratio(place.value.bottom.raw), "==", places[:i])
            for i, place in enumerate(places)
        ]
        return _applied("or", [*(pole for pole in poles if pole != "false"), body], "")

    def signed(self, ratio: Ratio, relation: str, places: Sequence[Place]) -> str:
        """`ratio relation 0`, where a pole counts as a zero: only cases that are not taken have one."""
        product = self.ring.polynomial(ratio.top.raw * ratio.bottom.raw)
        if product.level < 0:
            return str(OPERATORS[relation](product.raw(*[0] * self.ring.size), 0)).lower()
        if not places:
            if relation == "!=":
                return f"(not (= {self.polynomial(product)} 0))"
            parts = [self.polynomial(part) for part in (ratio.top, ratio.bottom) if part is not self.ring.one]
            return f"({'=' if relation == '==' else relation} {_applied('*', parts, '1')} 0)"
        *outer, place = places
        # Beside a point, the sign is that of the first derivative that does not vanish there.
        taylor = [product.at(place.level, place.value)]
        for _ in range(product.degrees[place.level] if place.side else 0):
            product = self.ring.polynomial(product.raw.derivative(place.level) * place.side)
            taylor.append(product.at(place.level, place.value))
        text = self.signed(taylor.pop(), relation, outer)
        for term in reversed(taylor):
            text = f"(ite {self.signed(term, '==', outer)} {text} {self.signed(term, relation, outer)})"
        return text

    def named(self, text: str) -> str:
        if len(self.gates) > budgets.Z3_GATES:
            raise OutOfEffort("the formula is too large for an SMT solver")
        return self.gates.setdefault(text, f"?g{len(self.gates)}")

    def connect(self, word: str, parts: Sequence[str]) -> str:
        neutral, absorbing = ("true", "false") if word == "and" else ("false", "true")
        parts = [part for part in dict.fromkeys(parts) if part != neutral]
        if absorbing in parts:
            return absorbing
        text = _applied(word, parts, neutral)
        return self.named(text) if len(parts) > 1 else text

    def negated(self, text: str) -> str:
        return {"true": "false", "false": "true"}.get(text) or self.named(f"(not {text})")

    def formula(self, node: Formula) -> str:
        if node is sp.true or node is sp.false:
            return str(bool(node)).lower()
        if isinstance(node, ForAll | Exists):
            scope = (*self.scope, node.variable)
            word = "forall" if isinstance(node, ForAll) else "exists"
            body = Circuit(node.matrix, self.ring, scope).text()
            return f"({word} (({name_of(len(self.scope), node.variable)} Real)) {body})"
        if isinstance(node, NeverRises | Rises):
            spelled_out = NeverRises(*node.args).spelled_out
            return self.formula(spelled_out if isinstance(node, NeverRises) else negation(spelled_out))
        if node.is_Relational:
            return self.relation(node.lhs, node.rel_op, node.rhs)
        return self.connect(type(node).__name__.lower(), [self.formula(arg) for arg in node.args])

    @remembered
    def relation(self, left: sp.Expr, relation: str, right: sp.Expr) -> str:
        for side, sense, other in ((left, relation, right), (right, MIRRORED[relation], left)):
            if not isinstance(side, sp.Min | sp.Max):
                continue
            if sense in ("==", "!="):
                equal = self.connect(
                    "and", [self.relation(side, "<=", other), self.relation(side, ">=", other)]
                )
                return equal if sense == "==" else self.negated(equal)
            word = "and" if isinstance(side, sp.Min) == (sense[0] == ">") else "or"
            return self.connect(word, [self.relation(arg, sense, other) for arg in side.args])
        return self.connect(
            "or",
            [
                self.connect("and", [first_guard, second_guard, self.atom(first, relation, second)])
                for first, first_guard in self.cases(left).items()
                for second, second_guard in self.cases(right).items()
            ],
        )

    def atom(self, first: Ratio | float, relation: str, second: Ratio | float) -> str:
        if isinstance(first, float) or isinstance(second, float):
            sides = (side if isinstance(side, float) else 0.0 for side in (first, second))
            return str(OPERATORS[relation](*sides)).lower()
        difference = first - second
        if difference.level < 0:
            return self.signed(difference, relation, ())
        return self.atoms.setdefault((difference, relation), f"?a{len(self.atoms)}")

    @remembered
    def polynomial(self, polynomial: Polynomial) -> str:
        monomials = []
        for powers, coefficient in polynomial.raw.terms():
            factors = [] if coefficient == 1 else [_rational(coefficient)]
            for level, symbol in enumerate(self.scope):
                factors += [name_of(level, symbol)] * int(powers[level])
            monomials.append(_applied("*", factors, "1"))
        return _applied("+", monomials, "0")

    def merged(self, pairs: Iterable[tuple[Ratio | float, str]]) -> Cases:
        guards: dict[Ratio | float, list[str]] = {}
        for value, guard in pairs:
            if guard != "false":
                guards.setdefault(value, []).append(guard)
        return {value: self.connect("or", some) for value, some in guards.items()}

    @remembered
    def cases(self, node: sp.Expr) -> Cases:
        if node.is_Symbol:
            return {self.ring.variable(max(i for i, x in enumerate(self.scope) if x == node)): "true"}
        if node.is_Rational:
            return {self.ring.constant(fmpq(node.p, node.q)): "true"}
        if is_infinity(node):
            return {float(node): "true"}
        if node.is_Add or node.is_Mul:
            operation = operator.add if node.is_Add else operator.mul
            return reduce(partial(self.combined, operation), map(self.cases, node.args))
        if node.is_Pow and node.exp.is_Integer:
            return self.merged(
                (reduce(operator.mul, [value if node.exp > 0 else value.reciprocal] * abs(node.exp)), guard)
                for value, guard in _finite(self.cases(node.base)).items()
                if node.exp > 0 or not value.top.raw.is_zero()
            )
        if isinstance(node, PIECEWISE):
            return self.first_match([(value, self.formula(where)) for value, where in alternatives(node)])
        raise Undecided(f"SMT-LIB has no term for {'an infimum' if isinstance(node, Binder) else node}")

    def combined(self, operation: Any, first: Cases, second: Cases) -> Cases:
        return self.merged(
            (operation(a, b), self.connect("and", [a_guard, b_guard]))
            for a, a_guard in _finite(first).items()
            for b, b_guard in _finite(second).items()
        )

    def first_match(self, branches: list[tuple[sp.Expr, str]]) -> Cases:
        pairs, none_yet = [], "true"
        for branch, condition in branches:
            taken = self.connect("and", [none_yet, condition])
            pairs += [
                (value, self.connect("and", [taken, guard])) for value, guard in self.cases(branch).items()
            ]
            none_yet = self.connect("and", [none_yet, self.negated(condition)])
        return self.merged(pairs)


def _finite(cases: Cases) -> dict[Ratio, str]:
    finite = {value: guard for value, guard in cases.items() if isinstance(value, Ratio)}
    if len(finite) < len(cases):
        raise Undecided("SMT-LIB has no arithmetic on infinities")
    return finite


def _applied(function: str, arguments: list[str], empty: str) -> str:
    if len(arguments) > 1:
        return f"({function} {' '.join(arguments)})"
    return arguments[0] if arguments else empty


def _rational(number: fmpq) -> str:
    size = str(abs(number.p)) if number.q == 1 else f"(/ {abs(number.p)} {number.q})"
    return f"(- {size})" if number < 0 else size
