"""Transcendental terms that no bound variable enters are just numbers to a binder, and can be given names."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import sympy as sp

from symcalib.solver import budgets
from symcalib.solver.covering.numbers import rational_bounds, to_sympy
from symcalib.solver.guessing.points import random_cloud
from symcalib.solver.transcendental.enclosures import enclose
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.terms import (
    Binder,
    Formula,
    all_of,
    any_of,
    between,
    compare,
    contains,
    least,
    rebuild,
    sorted_symbols,
    substitute,
    subterms,
)

DENOMINATOR = 10**6


@dataclass(frozen=True)
class Abstraction:
    term: sp.Basic  # piecewise polynomial
    meanings: dict[sp.Symbol, sp.Expr]

    def concrete(self, term: sp.Basic) -> sp.Basic:
        return substitute(term, self.meanings)

    def likely_facts(self, given: Formula) -> Iterator[list[Formula]]:
        """Guesses at how the names compare, each with the weaker guesses to try in its place."""
        cloud = random_cloud(sorted_symbols(given, *self.meanings.values()), given, budgets.ORDER_POINTS)
        for first, second in combinations([*self.meanings, sp.S.Zero], 2):
            options = [compare(first, relation, second) for relation in ("==", ">", "<", ">=", "<=")]
            yield [option for option in options if all(cloud(self.concrete(option)))]
        for name, meaning in self.meanings.items():
            if not meaning.free_symbols and (ball := enclose(meaning, {})).is_finite():
                low, high = (to_sympy(end) * DENOMINATOR for end in rational_bounds(ball))
                yield [between((sp.floor(low) - 1) / DENOMINATOR, name, (sp.ceiling(high) + 1) / DENOMINATOR)]


def comparisons_apart(relation: Formula) -> Formula:
    """A comparison of minima as several, so that the infima that can be abstracted stand alone."""
    left, sense, right = relation.lhs, relation.rel_op, relation.rhs
    if sense == "==":
        halves = [compare(left, ">=", right), compare(right, ">=", left)]
        return relation if comparisons_apart(halves[0]) == halves[0] else all_of(*halves)
    if sense not in (">", ">="):
        return relation
    ours, theirs = _groups(left), _groups(right)
    return all_of(*(any_of(*(compare(one, sense, other) for other in theirs)) for one in ours))


def _groups(term: sp.Expr) -> list[sp.Expr]:
    parts = term.args if isinstance(term, sp.Min) else (term,)
    plain = [part for part in parts if abstraction(part)]
    return [least(*group) for group in (plain, [part for part in parts if part not in plain]) if group]


def abstraction(term: sp.Basic) -> Abstraction | None:
    """None if a bound variable enters a transcendental function."""
    bound = {node.variable for node in subterms(term) if isinstance(node, Binder)}
    names: dict[sp.Expr, sp.Symbol] = {}

    def is_fixed(node: sp.Basic) -> bool:
        return isinstance(node, sp.Expr) and not node.free_symbols & bound and not contains(node, Binder)

    def visit(node: sp.Basic) -> sp.Basic:
        if not is_transcendental(node):
            return node
        if is_fixed(node):
            factor, rest = node.as_content_primitive() if node.is_Add else node.as_coeff_Mul()
            if rest.could_extract_minus_sign():
                factor, rest = -factor, -rest
            return factor * names.setdefault(rest, sp.Symbol(f"number {len(names) + 1}"))
        if (node.is_Add or node.is_Mul) and len(fixed := list(filter(is_fixed, node.args))) > 1:
            return node.func(visit(node.func(*fixed)), *(visit(arg) for arg in node.args if arg not in fixed))
        return rebuild(node, [visit(arg) for arg in node.args])

    named = visit(term)
    return (
        None if is_transcendental(named) else Abstraction(named, {x: meaning for meaning, x in names.items()})
    )
