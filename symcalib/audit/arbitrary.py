"""Proofs for an arbitrary loss and link.

Each value φ(u) or g(s) becomes a real unknown, and each hypothesis is used at the points that the fact
mentions. That only weakens what is assumed, so a proof is sound; a failure refutes nothing.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import sympy as sp

from symcalib.model.statement import Fact, Hypothesis
from symcalib.model.symbols import G, gamma
from symcalib.model.vocabulary import expanded, g, phi
from symcalib.solver.solver import Solver
from symcalib.terms import (
    Binder,
    ForAll,
    Formula,
    NeverRises,
    all_of,
    compare,
    implies,
    substitute,
    subterms,
)
from symcalib.terms.errors import Undecided

_STANDING = all_of(compare(gamma, ">", 0), compare(gamma, "<", 1), compare(G, ">=", 0))


def follows(fact: Fact, hypotheses: Sequence[Hypothesis]) -> bool:
    where, holds = expanded(fact.where), expanded(fact.holds)
    axioms = [opened(expanded(each.formula)) for each in hypotheses]
    mentioned = [where, holds, *(body for variables, body in axioms if not variables)]
    instances: list[Formula] = []
    for variables, body in axioms:  # convexity brings in midpoints, at which later hypotheses are used too
        instances += _instances(variables, body, mentioned + instances)
    given = all_of(_STANDING, where, *instances)
    values = _values([given, holds])
    bound = {node.variable for term in (given, holds) for node in subterms(term) if isinstance(node, Binder)}
    if any(value.free_symbols & bound for value in values):
        raise Undecided("a quantifier runs over the argument of an arbitrary function")
    functional = [
        implies(compare(first.args[0], "==", second.args[0]), compare(first, "==", second))
        for first, second in combinations(values, 2)
        if first.func == second.func
    ]
    unknowns = {value: sp.Symbol(f"value_{index}") for index, value in enumerate(values)}
    return Solver().proves(substitute(holds, unknowns), substitute(all_of(given, *functional), unknowns))


def opened(formula: Formula) -> tuple[list[sp.Symbol], Formula]:
    """The leading universal variables, and what is said of them."""
    if isinstance(formula, NeverRises):
        return opened(formula.spelled_out)
    if not isinstance(formula, ForAll):
        return [], formula
    variables, body = opened(formula.body)
    return [formula.variable, *variables], implies(formula.where, body)


def _instances(variables: list[sp.Symbol], body: Formula, mentioned: list[Formula]) -> Iterator[Formula]:
    """A variable that enters g is a score, and any other is a margin."""
    scores = {x for value in _values([body]) if value.func == g for x in value.free_symbols}
    points = {
        function: [value.args[0] for value in _values(mentioned) if value.func == function]
        for function in (phi, g)
    }
    for chosen in product(*(points[g if variable in scores else phi] for variable in variables)):
        if len(set(chosen)) == len(chosen):
            yield substitute(body, dict(zip(variables, chosen, strict=True)))


def _values(terms: Sequence[sp.Basic]) -> list[sp.Expr]:
    return list(dict.fromkeys(node for term in terms for node in subterms(term) if node.func in (phi, g)))
