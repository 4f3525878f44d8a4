"""The solver for piecewise polynomial terms and formulas."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import TypeVar

import sympy as sp

from symcalib.solver import budgets
from symcalib.solver.covering.numbers import Point, from_sympy, to_sympy
from symcalib.solver.covering.procedure import Evaluator, Extremum, locate, piecewise_form
from symcalib.solver.guessing.conditions import eliminate
from symcalib.solver.guessing.dead_cases import cancelled, pruned, size
from symcalib.solver.guessing.loop import unrefuted
from symcalib.solver.guessing.points import Cloud, random_cloud
from symcalib.solver.polynomial.candidates import assembled, candidate_values
from symcalib.solver.polynomial.prover import Prover
from symcalib.terms import (
    Binder,
    ForAll,
    Formula,
    Infimum,
    Supremum,
    Values,
    all_of,
    cases,
    compare,
    conjuncts,
    contains,
    equivalent,
    negation,
    rebuild,
    rewrite,
    sorted_symbols,
    truth,
)
from symcalib.terms.branches import defined, divides_by
from symcalib.terms.errors import OutOfEffort, Undecided

T = TypeVar("T")

FIRST_TRIED = (sp.S.One, sp.S.Zero, sp.S.Half)


@dataclass(frozen=True)
class Claim:
    """A formula that is true at every point of `given`."""

    formula: Formula
    given: Formula


class AlgebraicSolver:
    """Every method answers exactly or raises `Undecided`."""

    def __init__(self, preferred: Sequence[sp.Symbol] = ()) -> None:
        """Atoms of a short formula are solved for the earliest of the `preferred` symbols that they have."""
        self.preferred = list(preferred)
        self._prover = Prover()
        self._evaluators: dict[tuple[Formula, tuple[sp.Symbol, ...]], Evaluator] = {}
        self._searched: dict[object, Values | None] = {}
        self._clouds: dict[tuple[Formula, tuple[sp.Symbol, ...]], Cloud] = {}
        self._simplified: dict[tuple[sp.Basic, Formula], sp.Basic] = {}
        self._closed: dict[tuple[sp.Basic, Formula], sp.Basic] = {}

    def counterexample(self, claim: Claim, effort: float = inf) -> Values | None:
        """None proves the claim."""
        point = self._prover.counterexample(claim.formula, claim.given, effort)
        return None if point is None else {symbol: to_sympy(number) for symbol, number in point.items()}

    def proves(self, formula: Formula, given: Formula) -> bool:
        """With limited effort: False means only that there is no proof."""
        try:
            return self.counterexample(Claim(formula, given), budgets.SIDE_PROOF_CELLS) is None
        except Undecided:
            return False

    def search(
        self,
        formula: Formula,
        fixed: Mapping[sp.Symbol, sp.Expr],
        free: Sequence[sp.Symbol],
        hasty: bool = False,
    ) -> Values | None:
        """Simple values of the free symbols, earliest first, that make the formula true, or None if none do.

        A `hasty` search may give up after a few points.
        """
        if hasty and len(free) > 1:
            for value in FIRST_TRIED:
                if (found := self.search(formula, {**fixed, free[0]: value}, free[1:])) is not None:
                    return {free[0]: value} | found
            raise OutOfEffort("no example was found at the first points tried")
        key, numbers = (formula, (*fixed, *free)), tuple(fixed.values())
        if key not in self._evaluators:
            self._evaluators[key] = Evaluator(*key)
        if (key, numbers) not in self._searched:
            point = self._evaluators[key].search(
                {symbol: from_sympy(value) for symbol, value in fixed.items()}
            )
            self._searched[key, numbers] = point and {symbol: to_sympy(point[symbol]) for symbol in free}
        return self._searched[key, numbers]

    def locate(self, binder: Binder) -> Extremum | None:
        return locate(binder)

    def eventually(self, term: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        """A formula without cases for the term, once its one variable (if it has one) is large enough."""
        if variable not in term.free_symbols:
            return Evaluator(term, ()).value({})
        return piecewise_form(term, variable, compare(variable, ">", 1))[-1][0]

    def condition(
        self,
        formula: Formula,
        given: Formula,
        written_out: Formula | None = None,
        first: Sequence[sp.Symbol] = (),
    ) -> Formula:
        """A short formula without binders that is equivalent to `formula`.

        `written_out` is the same formula without infima, if that is known; z3 can work with it.
        """
        variables = self.in_order(first, formula, given)
        if not variables:
            # With η left in, the written form is the longer one.
            if written_out is not None and all(
                not contains(x.body, Binder) for x in conjuncts(written_out) if isinstance(x, ForAll)
            ):
                formula = written_out
            return truth(self._is_true(formula))
        forms = [formula] if written_out is None else [written_out, formula]

        def refute(guess: Formula) -> Point | None:
            return by_first_form(
                forms,
                lambda form, effort: self._prover.counterexample(equivalent(guess, form), given, effort),
            )

        return eliminate(formula, variables, given, refute)

    def _is_true(self, formula: Formula) -> bool:
        """For a formula without free symbols. One false instance spares the proofs of all the other parts."""
        for part in conjuncts(formula):
            if isinstance(part, ForAll) and isinstance(part.body, ForAll):
                for value in FIRST_TRIED:
                    if self.search(negation(part.matrix), {part.variable: value}, []) is not None:
                        return False
        return self._prover.counterexample(formula, sp.true) is None

    def in_order(self, first: Sequence[sp.Symbol], *terms: sp.Basic) -> list[sp.Symbol]:
        symbols = sorted_symbols(*terms)
        return list(dict.fromkeys(x for x in (*first, *self.preferred, *symbols) if x in symbols))

    def simplified(self, term: sp.Basic, given: Formula) -> sp.Basic:
        """The term without the cases that never arise, or as it is if that cannot be proved."""
        if (term, given) not in self._simplified:
            self._simplified[term, given] = self._simplify(term, given)
        return self._simplified[term, given]

    def _simplify(self, term: sp.Basic, given: Formula) -> sp.Basic:
        if size(term) > budgets.PRUNED_NODES or contains(term, Binder):
            return term
        key = (given, tuple(sorted_symbols(term, given)))
        if key not in self._clouds:
            self._clouds[key] = random_cloud(key[1], given, budgets.PRUNING_POINTS)

        def claim(guess: sp.Basic | None) -> Claim:
            """Where no point is known, the guess is None: that there is none."""
            if guess is None:
                return Claim(sp.false, given)
            same = compare(guess, "==", term) if isinstance(term, sp.Expr) else equivalent(guess, term)
            return Claim(all_of(defined(guess), same), given)

        def refute(guess: sp.Basic | None) -> Values | None:
            return None if guess == term else self.counterexample(claim(guess), budgets.PRUNING_CELLS)

        def improve(_: sp.Basic | None, point: Values) -> sp.Basic:
            self._clouds[key] = Cloud(key[1], [*self._clouds[key].points, [point.get(x, 0) for x in key[1]]])
            return pruned(term, self._clouds[key])

        first = pruned(term, self._clouds[key]) if self._clouds[key].points else None
        with suppress(Undecided):
            found = unrefuted(first, refute, improve, budgets.PRUNING_GUESSES, "shorter form")
            return term if found is None else found
        return term

    def closed_form(self, term: sp.Basic, given: Formula) -> sp.Basic:
        """The term or formula with each infimum and supremum written out."""

        def write_out(node: sp.Basic) -> sp.Basic:
            if not isinstance(node, Infimum | Supremum):
                return node
            if (node, given) not in self._closed:
                self._closed[node, given] = self._written_out(node, given)
            return self._closed[node, given]

        if len(sorted_symbols(term, given)) <= 1:
            with suppress(Undecided):
                return self._swept(term, given)
        # A relation stays one even if it is always true: the reader wants to see why.
        sides = [
            self.simplified(rewrite(side, write_out), given)
            for side in (term.args if term.is_Relational else [term])
        ]
        return cancelled(sides[0], term.rel_op, sides[1]) if term.is_Relational else sides[0]

    def _swept(self, term: sp.Basic, given: Formula) -> sp.Basic:
        """With one free symbol, the exact procedure lists the pieces of each infimum."""
        if not isinstance(term, Infimum | Supremum):
            return (
                rebuild(term, [self._swept(arg, given) for arg in term.args])
                if contains(term, Binder)
                else term
            )
        if not term.free_symbols:
            return Evaluator(term, ()).value({})
        (variable,) = term.free_symbols
        *earlier, (last, _, _) = piecewise_form(term, variable, given)
        return cases(
            *((value, compare(variable, relation, end)) for value, relation, end in earlier), (last, sp.true)
        )

    def _written_out(self, binder: Binder, given: Formula) -> sp.Basic:
        values = candidate_values(binder)
        # A limit may run into a pole that the function itself never reaches.
        if divides_by(binder.body, binder.variable):
            whole = assembled(binder, values)
            if whole.has(sp.zoo, sp.nan) or not self.proves(defined(whole), given):
                raise Undecided("a one-sided limit is infinite")
        short = []
        for value, guard in values:
            if (where := self.simplified(guard, relevant_to(given, guard))) is not sp.false:
                nonzero = all_of(*(part for part in conjuncts(where) if isinstance(part, sp.Ne)))
                context = all_of(relevant_to(given, value), nonzero, defined(value))
                short.append((self.simplified(value, context), where))
        whole = self.simplified(assembled(binder, short), given)
        return self._simplified.setdefault((whole, given), whole)


def by_first_form(forms: list[sp.Basic], attempt: Callable[[sp.Basic, float], T]) -> T:
    """Of forms of one term, all but the last get z3 alone (effort 0), and are dropped once it fails."""
    while len(forms) > 1:
        with suppress(Undecided):
            return attempt(forms[0], 0)
        del forms[0]
    return attempt(forms[0], inf)


def relevant_to(given: Formula, term: sp.Basic) -> Formula:
    """The assumptions, which are as good without those on symbols that nothing links to the term."""
    symbols, size_before = set(term.free_symbols), -1
    while len(symbols) > size_before:
        size_before = len(symbols)
        linked = [part for part in conjuncts(given) if part.free_symbols & symbols]
        symbols.update(*(part.free_symbols for part in linked))
    return all_of(*linked)
