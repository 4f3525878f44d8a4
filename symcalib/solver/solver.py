"""The solver for all terms."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import inf

import sympy as sp

from symcalib.solver import budgets
from symcalib.solver.covering.procedure import Extremum
from symcalib.solver.covering.radicals import radicals
from symcalib.solver.polynomial.candidates import assembled
from symcalib.solver.polynomial.solver import AlgebraicSolver, Claim
from symcalib.solver.transcendental.abstraction import Abstraction, abstraction, comparisons_apart
from symcalib.solver.transcendental.analyst import Analyst
from symcalib.solver.transcendental.examples import example, located
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.solver.transcendental.limits import value_at
from symcalib.solver.transcendental.pieces import pieces
from symcalib.terms import (
    Binder,
    Exists,
    ForAll,
    Formula,
    Values,
    all_of,
    conjuncts,
    contains,
    rebuild,
    substitute,
)
from symcalib.terms.branches import defined
from symcalib.terms.errors import Undecided

__all__ = ["Claim", "Solver", "Values"]


class Solver(AlgebraicSolver):
    """Hands whatever is not piecewise polynomial to the case analysis."""

    def __init__(self, preferred: Sequence[sp.Symbol] = ()) -> None:
        super().__init__(preferred)
        self._analyst = Analyst()
        self._reduced: dict[tuple[Formula, Formula], Formula] = {}

    def counterexample(self, claim: Claim, effort: float = inf) -> Values | None:
        # One cell with several roots of parameters can take minutes, which no limit on effort would catch.
        if sum(bool(x.free_symbols) for x in radicals(claim.formula)) > 1 and not contains(
            claim.formula, Binder
        ):
            try:
                return self._analyst.counterexample(claim.formula, claim.given, budgets.FEW_CASES)
            except Undecided:
                if effort < inf:
                    raise
        if not is_transcendental(claim.formula):
            point = super().counterexample(Claim(claim.formula, _algebraic(claim.given)), effort)
            if point is None or not is_transcendental(claim.given):
                return point
        formula = self._without_algebraic_binders(claim.formula, claim.given)
        return self._analyst.counterexample(formula, claim.given, effort / budgets.CELLS_PER_CASE)

    def condition(
        self,
        formula: Formula,
        given: Formula,
        written_out: Formula | None = None,
        first: Sequence[sp.Symbol] = (),
    ) -> Formula:
        if not is_transcendental(formula):
            found = super().condition(formula, _algebraic(given), written_out, first)
            return self.simplified(found, given) if is_transcendental(given) else found
        reduced = self._without_algebraic_binders(formula, given)
        return self._analyst.condition(reduced, given, self.in_order(first, formula, given))

    def search(
        self,
        formula: Formula,
        fixed: Mapping[sp.Symbol, sp.Expr],
        free: Sequence[sp.Symbol],
        hasty: bool = False,
    ) -> Values | None:
        if not any(map(is_transcendental, (formula, *fixed.values()))):
            return super().search(formula, fixed, free, hasty)
        if not is_transcendental(formula):
            formula, fixed = substitute(formula, fixed), {}
        if contains(formula, ForAll, Exists):
            formula, fixed = self._without_algebraic_binders(substitute(formula, fixed), sp.true), {}
        return example(self._analyst.at_numbers, formula, dict(fixed), free, hasty)

    def locate(self, binder: Binder) -> Extremum | None:
        if not is_transcendental(binder):
            return super().locate(binder)
        return located(self._analyst.at_numbers({}), binder)

    def eventually(self, term: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        if not is_transcendental(term):
            return super().eventually(term, variable)
        if contains(term, Binder):
            term = self.closed_form(term, variable > 1 if term.has(variable) else sp.true)
        return [*pieces(self._analyst.at_numbers({}), term, variable, sp.S.One, sp.oo)][-1].form

    def limit_at_infinity(self, term: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        """Of a term without cases or other symbols."""
        return value_at(self._analyst.at_numbers({}), term, variable, sp.oo, -1)

    def slope(self, term: sp.Expr, variable: sp.Symbol, place: sp.Expr, side: int, given: Formula) -> sp.Expr:
        """The derivative from above (side 1) or below (−1); `Undecided` unless it is finite."""
        return self._analyst.slope(term, variable, place, side, given)

    def _swept(self, term: sp.Basic, given: Formula) -> sp.Basic:
        if is_transcendental(term) or is_transcendental(given):
            raise Undecided("only polynomials can be swept")
        return super()._swept(term, given)

    def _written_out(self, binder: Binder, given: Formula) -> sp.Basic:
        if not is_transcendental(binder):
            return super()._written_out(binder, given)
        if named := abstraction(binder):
            return named.concrete(super()._written_out(*self._in_context(named, given)))
        # Which candidate wins is the hard question itself, so only their guards are simplified.
        values = self._analyst.candidates(binder, given)
        if not self.proves(all_of(*(defined(term) for pair in values for term in pair)), given):
            raise Undecided("a stationary point has no formula that holds throughout")
        parts = [(self.simplified(value, given), self.simplified(guard, given)) for value, guard in values]
        return assembled(binder, parts)

    def _without_algebraic_binders(self, formula: Formula, given: Formula) -> Formula:
        """The exact procedure is complete, so it removes every binder whose variable enters no kernel."""
        if not contains(formula, Binder):
            return formula
        if (formula, given) not in self._reduced:
            self._reduced[formula, given] = self._reduce(formula, given)
        return self._reduced[formula, given]

    def _reduce(self, formula: Formula, given: Formula) -> Formula:
        if isinstance(formula, sp.And | sp.Or):
            return rebuild(formula, [self._without_algebraic_binders(part, given) for part in formula.args])
        if named := abstraction(formula):
            term, context = self._in_context(named, given)
            written = None
            if term.is_Relational and not named.is_numerical:
                with suppress(Undecided):
                    written = self.closed_form(term, context)
            return named.concrete(super().condition(term, context, written))
        if formula.is_Relational and (parts := comparisons_apart(formula)) != formula:
            return self._without_algebraic_binders(parts, given)
        if isinstance(formula, ForAll | Exists) and formula.variable not in given.free_symbols:
            body = self._without_algebraic_binders(formula.body, all_of(given, formula.where))
            return rebuild(formula, [formula.variable, formula.where, body])
        return formula

    def _in_context(self, named: Abstraction, given: Formula) -> tuple[sp.Basic, Formula]:
        """The term with one name for equal numbers, and what is known of its symbols."""
        proved = [
            next((fact for fact in options if self.proves(named.concrete(fact), given)), sp.true)
            for options in named.likely_facts(given)
        ]
        same = {fact.lhs: fact.rhs for fact in proved if isinstance(fact, sp.Eq)}
        term = substitute(named.term, same)
        kept = [part for part in conjuncts(_algebraic(given)) if part.free_symbols <= term.free_symbols]
        return term, all_of(*kept, *(substitute(fact, same) for fact in proved))


def _algebraic(given: Formula) -> Formula:
    """What is proved under fewer assumptions holds under all of them."""
    return all_of(*(part for part in conjuncts(given) if not is_transcendental(part)))
