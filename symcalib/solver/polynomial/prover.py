"""Proof and refutation of piecewise polynomial formulas, by whichever method suits each one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice, permutations
from math import inf

import sympy as sp
from flint import fmpq

from symcalib.solver import budgets
from symcalib.solver.budgets import Budget
from symcalib.solver.covering.germs import Trace
from symcalib.solver.covering.numbers import Point
from symcalib.solver.covering.procedure import Evaluator
from symcalib.solver.covering.radicals import radicals
from symcalib.solver.guessing.points import exact_points
from symcalib.solver.polynomial.instantiation import Instantiator
from symcalib.terms import (
    Binder,
    Formula,
    Infimum,
    NeverRises,
    Rises,
    Supremum,
    all_of,
    conjuncts,
    contains,
    disjuncts,
    negation,
    sorted_symbols,
)
from symcalib.terms.errors import OutOfEffort, Undecided
from symcalib.terms.smtlib import Reader


@dataclass
class Advice:
    """Which method suited which formula. It holds no result, so wrong advice can only cost time."""

    orders: dict[Formula, Sequence[sp.Symbol]] = field(default_factory=dict)
    beyond_z3: set[Formula] = field(default_factory=set)
    beyond_tables: set[frozenset[Infimum]] = field(default_factory=set)
    for_cases: set[tuple[sp.Expr, ...]] = field(default_factory=set)  # the sides of comparisons

    def with_that_of(self, other: "Advice") -> "Advice":
        """This one, once it has taken over the other's."""
        for name, hints in vars(other).items():
            getattr(self, name).update(hints)
        return self


class Prover:
    """Remembers what it has settled, so that asking again costs nothing."""

    def __init__(self, advice: Advice | None = None) -> None:
        self.advice = advice or Advice()
        self._reader: Reader | None = None
        self._instantiators: dict[tuple[Formula, tuple[sp.Symbol, ...]], Instantiator] = {}
        self._found: dict[Formula, Point | None] = {}

    def release_z3(self) -> None:
        self._reader, self._instantiators = None, {}

    def counterexample(self, claim: Formula, given: Formula, effort: float = inf) -> Point | None:
        """Values of the free symbols where `given` is true and the claim false; None proves the claim."""
        for failure in disjuncts(negation(claim)):
            point = self.find(all_of(given, failure), effort)
            if point is not None:
                return {symbol: fmpq(0) for symbol in sorted_symbols(claim)} | point
        return None

    def find(self, formula: Formula, effort: float = inf) -> Point | None:
        """A point where the formula is true. `effort` limits the cells of the exact procedure."""
        if formula is sp.false:
            return None
        if formula not in self._found:
            self._found[formula] = self._find(formula, effort)
        return self._found[formula]

    def _find(self, formula: Formula, effort: float) -> Point | None:
        variables = sorted_symbols(formula)
        if variables and not contains(formula, Infimum, Supremum, NeverRises, Rises):
            large = all_of(*(part for part in conjuncts(formula) if contains(part, Binder) or radicals(part)))
            small = all_of(*(part for part in conjuncts(formula) if part not in conjuncts(large)))
            if (known_by := formula if large is sp.true else large) not in self.advice.beyond_z3:
                try:
                    return self._by_z3(large, small, tuple(variables), effort)
                except Undecided:
                    self.advice.beyond_z3.add(known_by)
        if not effort:
            raise OutOfEffort("z3 did not settle the formula")
        return self._by_covering(formula, variables, effort)

    def _by_z3(
        self, large: Formula, small: Formula, variables: tuple[sp.Symbol, ...], effort: float
    ) -> Point | None:
        self._reader = self._reader or Reader()
        key, steps = (large, variables), int(min(budgets.Z3_STEPS, effort * budgets.Z3_STEPS_PER_CELL or inf))
        if large is not sp.true:
            if key not in self._instantiators:
                self._instantiators[key] = Instantiator(large, variables, self._reader)
            return self._instantiators[key].find(small, steps)
        if not 0 < effort <= budgets.PRUNING_CELLS:
            return Instantiator(large, variables, self._reader).find(small, steps)
        # Slight questions share a solver, until it fails on one.
        shared = self._instantiators.pop(key, None) or Instantiator(large, variables, self._reader)
        found = shared.find_and_forget(small, steps)
        self._instantiators[key] = shared
        return found

    def _by_covering(self, formula: Formula, variables: Sequence[sp.Symbol], effort: float) -> Point | None:
        """The cost varies a hundredfold with the order of the variables, so several take turns."""
        best = self.advice.orders.get(formula)
        orders = [best] if best else list(islice(_orders(formula, variables), budgets.VARIABLE_ORDERS))
        evaluators = [Evaluator(formula, order) for order in orders]
        for attempt in count():
            for rank, evaluator in enumerate(evaluators[: attempt * 2 + 1]):
                turn = budgets.FIRST_TURN_CELLS * 4 ** (attempt - bool(rank))
                allowed = effort if len(evaluators) == 1 else min(effort, turn)
                evaluator.compiler.ring.budget = Budget(allowed)
                try:
                    found = evaluator.search({})
                except OutOfEffort:
                    effort -= allowed
                    if not effort > 0:
                        raise
                else:
                    self.advice.orders[formula] = orders[rank]
                    return found
        raise AssertionError("unreachable")


def _orders(formula: Formula, variables: Sequence[sp.Symbol]) -> Iterator[Sequence[sp.Symbol]]:
    """Brown's heuristic on the polynomials met at a few points: the most involved variable goes first."""
    if len(variables) < 2:
        return iter([variables])
    evaluator = Evaluator(formula, variables)
    plain = all_of(*(part for part in conjuncts(formula) if part.is_Relational))
    met: Trace = {}
    for point in exact_points(variables, plain, budgets.ORDERING_POINTS):
        evaluator.compute(evaluator.sample(point), met)
    factors = {factor for polynomial in met for factor in polynomial.factors}

    def involvement(level: int) -> tuple[int, int]:
        level += len(evaluator.numbers)
        terms = [powers for factor in factors for powers in factor.raw.monoms() if powers[level]]
        return max((powers[level] for powers in terms), default=0), sum(sum(powers) for powers in terms)

    ranked = [variables[level] for level in sorted(range(len(variables)), key=involvement, reverse=True)]
    return permutations(ranked)
