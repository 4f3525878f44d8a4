"""The front of the solver. Whatever is not piecewise polynomial goes to the case analysis."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import TypeVar

import sympy as sp

from symcalib.solver import budgets
from symcalib.solver.covering.numbers import Point, from_sympy, to_sympy
from symcalib.solver.covering.procedure import Evaluator, Extremum, locate, piecewise_form
from symcalib.solver.covering.radicals import radicals
from symcalib.solver.guessing.conditions import eliminate
from symcalib.solver.guessing.dead_cases import cancelled, pruned, size
from symcalib.solver.guessing.loop import unrefuted
from symcalib.solver.guessing.points import Cloud, random_cloud
from symcalib.solver.memory import remembered
from symcalib.solver.polylines.binders import unbound
from symcalib.solver.polynomial.candidates import assembled, candidate_values
from symcalib.solver.polynomial.prover import Advice, Prover
from symcalib.solver.transcendental.abstraction import Abstraction, abstraction, comparisons_apart
from symcalib.solver.transcendental.analyst import Analyst
from symcalib.solver.transcendental.examples import example, located
from symcalib.solver.transcendental.kernels import is_curved, is_transcendental
from symcalib.solver.transcendental.limits import value_at
from symcalib.solver.transcendental.pieces import Range, pieces
from symcalib.terms import (
    Binder,
    Exists,
    ForAll,
    Formula,
    Infimum,
    Supremum,
    Values,
    all_of,
    compare,
    conjuncts,
    contains,
    equivalent,
    free_in,
    negation,
    rebuild,
    relevant_to,
    rewrite,
    sorted_symbols,
    substitute,
    subterms,
    truth,
)
from symcalib.terms.branches import defined, divides_by
from symcalib.terms.errors import OutOfEffort, Undecided
from symcalib.terms.variation import Table
from symcalib.terms.zeros import OnlyZero

__all__ = ["Advice", "Claim", "Solver", "Values"]

T = TypeVar("T")

FIRST_TRIED = (sp.S.One, sp.S.Zero, sp.S.Half)


@dataclass(frozen=True)
class Claim:
    """A formula that is true at every point of `given`."""

    formula: Formula
    given: Formula


class Solver:
    """Every method answers exactly or raises `Undecided`."""

    def __init__(self, preferred: Sequence[sp.Symbol] = (), advice: Advice | None = None) -> None:
        """Atoms of a short formula are solved for the earliest of the `preferred` symbols that they have."""
        self.preferred, self.advice = list(preferred), advice or Advice()
        self._prover, self._analyst = Prover(self.advice), Analyst()
        self._evaluator = cache(Evaluator)
        self._clouds: dict[tuple[Formula, tuple[sp.Symbol, ...]], Cloud] = {}
        self._simplified: dict[tuple[sp.Basic, Formula], sp.Basic] = {}

    def release_z3(self) -> None:
        """Give up its contexts, which hold much memory. What is settled stays."""
        self._prover.release_z3()
        self._analyst.refuter.release_z3()

    def counterexample(self, claim: Claim, effort: float = inf) -> Values | None:
        """None proves the claim."""
        # One cell with several roots of parameters can take minutes, which no limit on effort would catch.
        roots = [x for x in radicals(claim.formula) if x.free_symbols]
        if len(roots) > 1 and not contains(claim.formula, Binder):
            try:
                return self._analyst.counterexample(claim.formula, claim.given, budgets.FEW_CASES)
            except Undecided:
                if effort < inf:
                    raise
        if self._left_to_cases(claim.formula):
            try:
                return self._analyst.counterexample(claim.formula, claim.given)
            except Undecided:
                if effort < inf:
                    raise
        if self.suits_tables(claim.formula):
            with suppress(Undecided):
                return self._analyst.counterexample(
                    claim.formula, claim.given, min(effort / budgets.CELLS_PER_CASE, budgets.CASES)
                )
        if not is_transcendental(claim.formula):
            point = self._prover.counterexample(claim.formula, _algebraic(claim.given), effort)
            if point is None or not is_transcendental(claim.given):
                return None if point is None else {x: to_sympy(number) for x, number in point.items()}
        formula = self._without_algebraic_binders(claim.formula, claim.given)
        return self._analyst.counterexample(formula, claim.given, effort / budgets.CELLS_PER_CASE)

    def proves(self, formula: Formula, given: Formula) -> bool:
        """With limited effort: False means only that there is no proof."""
        try:
            return self.counterexample(Claim(formula, given), budgets.SIDE_PROOF_CELLS) is None
        except Undecided:
            return False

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
        if atoms := self._left_to_cases(formula):
            return self._by_cases(formula, given, tuple(first), tuple(x.lhs - x.rhs for x in atoms))
        if self.suits_tables(formula):
            with suppress(Undecided):
                found = self._analyst.condition(formula, given, self.in_order(first, formula, given))
                # The exact procedure needs no named point.
                if not contains(found, OnlyZero):
                    return self._guarded(found, formula, given)
            self.advice.beyond_tables.add(_infima(formula))
        if not is_transcendental(formula):
            found = self._eliminated(formula, _algebraic(given), written_out, first)
            return self.simplified(found, given) if is_transcendental(given) else found
        reduced = self._without_algebraic_binders(formula, given)
        found = self._analyst.condition(reduced, given, self.in_order(first, formula, given))
        return self._guarded(found, reduced, given)

    @remembered
    def _by_cases(
        self, formula: Formula, given: Formula, first: Sequence[sp.Symbol], sources: Sequence[sp.Expr]
    ) -> Formula:
        found = self._analyst.condition(formula, given, self.in_order(first, formula, given), sources)
        if contains(found, OnlyZero) and not is_transcendental(formula):
            raise Undecided("a point was named that the exact procedure can do without")
        return self._guarded(found, formula, given)

    def leave_to_cases(self, *comparisons: Formula) -> None:
        """Formulas with these go to the case analysis, which factors them; z3 may stall on their degree."""
        self.advice.for_cases.update(x.args for x in comparisons)

    def _left_to_cases(self, formula: Formula) -> list[Formula]:
        nodes = subterms(formula) if self.advice.for_cases else ()
        return [x for x in nodes if x.is_Relational and x.args in self.advice.for_cases]

    def suits_tables(self, formula: Formula) -> bool:
        """Curves of one variable with several parameters: a covering grows fast with their degree."""
        infima = _infima(formula)
        if is_transcendental(formula) or len(free_in(formula)) < 2 or infima in self.advice.beyond_tables:
            return False
        has_curves = any(is_curved(x.body, x.variable) for x in infima)
        return has_curves and not any(contains(x.body, Binder) for x in infima)

    def _guarded(self, condition: Formula, meaning: Formula, given: Formula) -> Formula:
        """An atom that tells two cases apart may have no value in a third, as a logarithm may not."""

        def lacks_a_value(formula: Formula) -> bool:
            claim = Claim(defined(formula, lazily=True), given)
            with suppress(Undecided):
                return self.counterexample(claim, budgets.PRUNING_CELLS) is not None
            return False

        if not lacks_a_value(condition):
            return condition
        guarded = rewrite(
            condition, lambda x: all_of(defined(x), x) if x.is_Relational and lacks_a_value(x) else x
        )
        if not self.proves(equivalent(guarded, meaning), given):
            raise Undecided("the condition that was found has no value for some parameters")
        return guarded

    def _eliminated(
        self, formula: Formula, given: Formula, written_out: Formula | None, first: Sequence[sp.Symbol] = ()
    ) -> Formula:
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
        if any(map(is_transcendental, (formula, *fixed.values()))):
            if not is_transcendental(formula):
                formula, fixed = substitute(formula, fixed), {}
            if contains(formula, ForAll, Exists):
                formula, fixed = self._without_algebraic_binders(substitute(formula, fixed), sp.true), {}
            return example(self._analyst.at_numbers, formula, dict(fixed), free, hasty)
        if hasty and len(free) > 1:
            for value in FIRST_TRIED:
                if (found := self.search(formula, {**fixed, free[0]: value}, free[1:])) is not None:
                    return {free[0]: value} | found
            raise OutOfEffort("no example was found at the first points tried")
        return self._searched(self._evaluator(formula, (*fixed, *free)), *fixed.items())

    @remembered
    def _searched(self, evaluator: Evaluator, *fixed: tuple[sp.Symbol, sp.Expr]) -> Values | None:
        point = evaluator.search({symbol: from_sympy(value) for symbol, value in fixed})
        return point and {symbol: to_sympy(point[symbol]) for symbol in evaluator.variables[len(fixed) :]}

    def locate(self, binder: Binder) -> Extremum | None:
        return located(self._analyst.at_numbers({}), binder) if is_transcendental(binder) else locate(binder)

    def eventually(self, term: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        """A formula without cases for the term, once its one variable (if it has one) is large enough."""
        if not is_transcendental(term):
            form = piecewise_form(term, compare(variable, ">", 1))
            return form.args[-1].expr if isinstance(form, sp.Piecewise) else form
        if contains(term, Binder):
            term = self.closed_form(term, variable > 1 if term.has(variable) else sp.true)
        return [*pieces(self._analyst.at_numbers({}), term, variable, sp.S.One, sp.oo)][-1].form

    def limit_at_infinity(self, term: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        """Of a term without cases or other symbols."""
        return value_at(self._analyst.at_numbers({}), term, variable, sp.oo, -1)

    def limit(self, term: sp.Expr, variable: sp.Symbol, place: sp.Expr, side: int, given: Formula) -> sp.Expr:
        """From above (side 1) or below (−1), by cases of the parameters. It may be infinite."""
        return self._analyst.limit(term, variable, place, side, given)

    @remembered
    def turns(self, term: sp.Expr, variable: sp.Symbol, given: Formula) -> list[sp.Expr]:
        """Places between which a function is monotone. One that has no formula is named by its equation."""
        return self._analyst.turns(term, variable, relevant_to(given, term))

    def tables(
        self, term: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr, given: Formula
    ) -> list[Table]:
        """Of the variation of a continuous function from `low` to `high`, which may be ∞."""
        given = relevant_to(given, term)
        parameters = [x for x in self.in_order((), term, given) if x != variable]
        return self._analyst.tables(term, variable, Range(low, high, True, high != sp.oo), given, parameters)

    def onset(self, where: Formula, variable: sp.Symbol, given: Formula) -> sp.Expr:
        """The left end of the one interval on which a formula holds."""
        return self._analyst.onset(where, variable, given)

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
            return self._written_out(node, given) if isinstance(node, Infimum | Supremum) else node

        if len(sorted_symbols(term, given)) <= 1 and not any(map(is_transcendental, (term, given))):
            with suppress(Undecided):
                return _swept(term, given)
        # A relation stays one even if it is always true: the reader wants to see why.
        sides = [
            self.simplified(rewrite(side, write_out), given)
            for side in (term.args if term.is_Relational else [term])
        ]
        return cancelled(sides[0], term.rel_op, sides[1]) if term.is_Relational else sides[0]

    @remembered
    def _written_out(self, binder: Binder, given: Formula) -> sp.Basic:
        if not is_transcendental(binder):
            return self._by_candidates(binder, given)
        if named := abstraction(binder):
            return named.concrete(self._by_candidates(*self._in_context(named, given)))
        # Which candidate wins is the hard question itself, so only their guards are simplified.
        values = self._analyst.candidates(binder, given)
        if not self.proves(all_of(*(defined(term) for pair in values for term in pair)), given):
            raise Undecided("a stationary point has no formula that holds throughout")
        parts = [(self.simplified(value, given), self.simplified(guard, given)) for value, guard in values]
        return assembled(binder, parts)

    def _by_candidates(self, binder: Binder, given: Formula) -> sp.Basic:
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

    @remembered
    def _without_algebraic_binders(self, formula: Formula, given: Formula) -> Formula:
        """The exact procedure is complete, so it removes every binder whose variable enters no kernel."""
        if not contains(formula, Binder):
            return formula
        if isinstance(formula, sp.And | sp.Or):
            return rebuild(formula, [self._without_algebraic_binders(part, given) for part in formula.args])
        if named := abstraction(formula):
            term, context = self._in_context(named, given)
            written = None
            if term.is_Relational and named.concrete(named.term).free_symbols:
                with suppress(Undecided):
                    written = self.closed_form(term, context)
            return named.concrete(self._eliminated(term, context, written))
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


def by_first_form(forms: list[sp.Basic], attempt: Callable[[sp.Basic, float], T]) -> T:
    """Of forms of one term, all but the last get z3 alone (effort 0), and are dropped once it fails."""
    while len(forms) > 1:
        with suppress(Undecided):
            return attempt(forms[0], 0)
        del forms[0]
    return attempt(forms[0], inf)


def _infima(formula: Formula) -> frozenset[Infimum]:
    return frozenset(node for node in subterms(formula) if isinstance(node, Infimum))


def _swept(term: sp.Basic, given: Formula) -> sp.Basic:
    """With one free symbol, the exact procedure lists the pieces of each infimum."""
    if isinstance(term, Infimum | Supremum):
        plain = unbound(term, given)
        return piecewise_form(term, given) if plain is None else plain
    return rebuild(term, [_swept(arg, given) for arg in term.args]) if contains(term, Binder) else term


def _algebraic(given: Formula) -> Formula:
    """What is proved under fewer assumptions holds under all of them."""
    return all_of(*(part for part in conjuncts(given) if not is_transcendental(part)))
