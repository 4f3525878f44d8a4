"""The front of the case analysis: SymPy in, answers out, or `Undecided`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from math import inf
from typing import Any

import sympy as sp

from symcalib.solver import budgets
from symcalib.solver.budgets import Budget
from symcalib.solver.transcendental.cases import (
    TINY,
    Case,
    Impossible,
    Leaf,
    Splitter,
)
from symcalib.solver.transcendental.conditions import presentable, separating
from symcalib.solver.transcendental.evaluation import NameWanted, decide, holds
from symcalib.solver.transcendental.extrema import lowest_stations, opposite, profile_over
from symcalib.solver.transcendental.flattening import is_flattened_whole
from symcalib.solver.transcendental.kernels import is_transcendental, unflat
from symcalib.solver.transcendental.limits import value_at
from symcalib.solver.transcendental.pieces import LINE, Range, pieces, ranges, resolved
from symcalib.solver.transcendental.places import Crossing, as_term, named, naming
from symcalib.solver.transcendental.relaxation import Refuter
from symcalib.solver.transcendental.sources import note_value
from symcalib.solver.transcendental.tables import Stretches, is_one_turn, stretches
from symcalib.terms import (
    Binder,
    Formula,
    Supremum,
    Values,
    all_of,
    any_of,
    cases,
    conjuncts,
    disjuncts,
    equivalent,
    for_all_of,
    is_infinity,
    negation,
    sorted_symbols,
    substitute,
    subterms,
)
from symcalib.terms.errors import PartlyDecided, Undecided, Unknown
from symcalib.terms.variation import Table
from symcalib.terms.zeros import Equation, OnlyZero


class Analyst:
    """Remembers what it has settled, so that asking again costs nothing."""

    def __init__(self) -> None:
        self.refuter = Refuter()
        self._splitter_over = cache(partial(Splitter, refuter=self.refuter))
        self._proved: set[tuple[Formula, Formula]] = set()

    def at_numbers(self, values: Mapping[sp.Symbol, sp.Expr]) -> Case:
        """The one case of a point. Its terms keep their symbols, so one point's algebra serves the next."""
        return Case(self._splitter(sp.true), Budget(budgets.CASES), {}, [], dict(values))

    def counterexample(self, claim: Formula, given: Formula, most_cases: float = inf) -> Values | None:
        """None proves the claim."""
        options = [part for part in disjuncts(claim) if part.is_Relational]
        if (claim, given) in self._proved or any(negation(part) in options for part in options):
            return None
        try:
            point = self._failure(claim, given, most_cases, _has_names(claim, given))
        except NameWanted:
            if most_cases < inf or _has_names(claim, given):
                raise
            point = self._failure(claim, given, most_cases, may_name=True)
        if point is None:
            self._proved.add((claim, given))
        return point

    def _failure(self, claim: Formula, given: Formula, most_cases: float, may_name: bool) -> Values | None:
        truth = partial(decide, formula=claim, may_name=may_name)
        for leaf in self._leaves(truth, given, claim, most_cases=most_cases):
            if leaf.outcome is not True and not _is_empty(self._splitter(given, claim), leaf):
                return self._point_of(leaf, claim, given)
        return None

    def condition(
        self,
        formula: Formula,
        given: Formula,
        variables: Sequence[sp.Symbol],
        sources: Sequence[sp.Expr] = (),
    ) -> Formula:
        """A short equivalent formula without binders. A long atom may be spelled as one of the `sources`."""
        splitter = self._splitter(given, formula)

        def truth(case: Case, may_name: bool) -> bool:
            outcome = decide(case, formula, may_name)
            for source in sources:
                with suppress(Unknown), case.without_splitting():
                    note_value(case, resolved(case, source))
            return outcome

        def outcomes(may_name: bool) -> Iterator[Leaf]:
            found = self._leaves(partial(truth, may_name=may_name), given, formula)
            return (x for x in found if not (isinstance(x.outcome, Unknown) and _is_empty(splitter, x)))

        leaves = list(outcomes(_has_names(formula, given)))
        if any(isinstance(leaf.outcome, NameWanted) for leaf in leaves):
            # Names are worth their length only if they settle every case.
            with suppress(Undecided):
                leaves = list(map(_unless_unknown, outcomes(may_name=True)))
        sufficient = self._described(splitter, leaves, lambda leaf: leaf.outcome is True, variables)
        if unknown := next((leaf.outcome for leaf in leaves if isinstance(leaf.outcome, Unknown)), None):
            necessary = self._described(splitter, leaves, lambda leaf: leaf.outcome is not False, variables)
            raise PartlyDecided(str(unknown), sufficient, necessary)
        self._proved.add((equivalent(sufficient, formula), given))
        return sufficient

    def candidates(self, binder: Binder, given: Formula) -> list[tuple[sp.Expr, Formula]]:
        """The local extrema, each with a condition under which the function takes or nears that value."""
        if isinstance(binder, Supremum):
            return [(-value, guard) for value, guard in self.candidates(opposite(binder), given)]
        variable = binder.variable

        def lowest(case: Case) -> list[tuple[sp.Expr, Formula | None]]:
            found: list[tuple[sp.Expr, Formula | None]] = []
            for station in lowest_stations(case, [binder])[0]:
                if (value := station.value()) is None:
                    raise Unknown("a local extremum has no closed form")
                if station.side or isinstance(station.place, Crossing) or binder.body.has(Supremum):
                    found.append((value, None))
                    continue
                for place in (station.place, -station.place):
                    if resolved(case, guard := substitute(binder.where, {variable: place})):
                        found.append((substitute(binder.body, {variable: place}), guard))
                        break
            return found

        guards: dict[sp.Expr, list[Formula]] = {}
        for leaf in self._settled(lowest, given, binder):
            for value, guard in leaf.outcome:
                guards.setdefault(value, []).append(unflat(leaf.formula) if guard is None else guard)
        return [(value, any_of(*some)) for value, some in guards.items()]

    def turns(self, term: sp.Expr, variable: sp.Symbol, given: Formula) -> list[sp.Expr]:
        """Places, from left to right, between which a function on the whole line is monotone."""

        def places(case: Case) -> list[sp.Expr]:
            with naming(case, True):
                profile, _ = profile_over(case, term, variable, [LINE])
                return [named(case, x, "a turn has no closed form") for x in profile.turns()]

        parameters = term.free_symbols - {variable}
        first, *others = (leaf.outcome for leaf in self._settled(places, given, *parameters))
        if any(other != first for other in others):
            raise Undecided("the number of turns of a function depends on its parameters")
        return list(first)

    def tables(
        self, term: sp.Expr, variable: sp.Symbol, span: Range, given: Formula, parameters: Sequence[sp.Symbol]
    ) -> list[Table]:
        """Tables of variation that together cover the parameters. It gives up early."""

        def table(case: Case) -> Stretches:
            return stretches(profile_over(case, term, variable, [span])[0])

        leaves: list[Leaf] = []
        outcomes: list[Stretches] = []
        for leaf in self._leaves(table, given, *parameters, most_cases=budgets.TABLE_CASES):
            leaves.append(_unless_unknown(leaf))
            outcomes += [] if leaf.outcome in outcomes else [leaf.outcome]
            if len(outcomes) > budgets.TABLES:
                raise Undecided("a function has too many tables of variation")
        if is_one_turn(outcomes):
            return [Table(sp.true, (span.low, span.high), ("turns",))]
        splitter, tables = self._splitter(given, *parameters), []
        for outcome in outcomes:
            where = self._described(splitter, leaves, partial(_has_outcome, outcome), parameters)
            starts, trends = zip(*outcome, strict=True)
            tables.append(Table(where, (*starts, span.high), trends))
        return tables

    def onset(self, where: Formula, variable: sp.Symbol, given: Formula) -> sp.Expr:
        """The left end of the one interval on which a formula holds."""

        def start(case: Case) -> sp.Expr:
            if len(spans := ranges(case, where, variable)) != 1:
                raise Unknown("a range is not an interval")
            with naming(case, True):
                return as_term(case, spans[0].low, "the end of a range has no closed form")

        served: dict[sp.Expr, list[Formula]] = {}
        for leaf in self._settled(start, given, *(where.free_symbols - {variable})):
            served.setdefault(leaf.outcome, []).append(unflat(leaf.formula))
        *earlier, last = served
        return cases(*((place, any_of(*served[place])) for place in earlier), (last, sp.true))

    def limit(self, term: sp.Expr, variable: sp.Symbol, place: sp.Expr, side: int, given: Formula) -> sp.Expr:
        """From above (side 1) or below (−1)."""

        def beside(case: Case) -> sp.Expr:
            if not is_infinity(place):
                # The signs just beside the place are far cheaper than those along a whole ray.
                with suppress(Unknown):
                    form = resolved(case, substitute(term, {variable: place + side * TINY}))
                    return substitute(form, {TINY: side * (variable - place)})
            ends = (-sp.oo, place) if side < 0 else (place, sp.oo)
            return [*pieces(case, term, variable, *ends)][0 if side > 0 else -1].form

        *earlier, last = self._settled(
            lambda case: value_at(case, beside(case), variable, place, side),
            given,
            *(term.free_symbols - {variable}),
        )
        return cases(*((leaf.outcome, unflat(leaf.formula)) for leaf in earlier), (last.outcome, sp.true))

    def _splitter(self, given: Formula, *terms: sp.Basic) -> Splitter:
        return self._splitter_over(given, tuple(sorted_symbols(given, *terms)))

    def _leaves(
        self, compute: Callable[[Case], Any], given: Formula, *terms: sp.Basic, most_cases: float = inf
    ) -> Iterator[Leaf]:
        unseen = all_of(*(part for part in conjuncts(given) if not is_flattened_whole(part)))

        def where_given(case: Case) -> Any:
            if not holds(case, unseen):
                raise Impossible
            return compute(case)

        return self._splitter(given, *terms).leaves(where_given, Budget(min(most_cases, budgets.CASES)))

    def _settled(self, compute: Callable[[Case], Any], given: Formula, *terms: sp.Basic) -> list[Leaf]:
        leaves = list(map(_unless_unknown, self._leaves(compute, given, *terms)))
        if not leaves:
            raise Unknown("the assumptions contradict each other")
        return leaves

    def _point_of(self, leaf: Leaf, claim: Formula, given: Formula) -> Values:
        """A case may be empty, so only a point of it refutes the claim."""
        splitter = self._splitter(given, claim)
        for point in islice(splitter.points_in(leaf.facts), budgets.COUNTEREXAMPLE_POINTS):
            with suppress(Unknown):
                if holds(self.at_numbers(point), all_of(given, negation(claim))):
                    return point
        raise leaf.outcome or Unknown("a case in which the claim fails was neither found nor ruled out")

    def _described(
        self,
        splitter: Splitter,
        leaves: list[Leaf],
        wanted: Callable[[Leaf], bool],
        variables: Sequence[sp.Symbol],
    ) -> Formula:
        """The first form, from the neatest down, that is proved true on just the wanted leaves."""
        inside, outside = ([leaf for leaf in leaves if wanted(leaf) == side] for side in (True, False))
        if not inside or not outside:
            return sp.true if inside else sp.false
        try:
            short = separating(splitter, leaves, wanted)
        except Undecided:
            return unflat(any_of(*(leaf.formula for leaf in inside)))
        shorter = self._shortened(short, splitter, variables)
        for logs in (True, False):
            form = presentable(shorter, splitter, variables, logs)
            if self._is_quickly_proved(equivalent(form, unflat(shorter)), splitter.given):
                return form
        return unflat(shorter)

    def _shortened(self, short: Formula, splitter: Splitter, variables: Sequence[sp.Symbol]) -> Formula:
        """Derivatives in the parameters may show that an atom follows from the others, where z3 cannot."""
        if (real := unflat(short)).has(OnlyZero) or not is_transcendental(real):
            return short
        atoms = [node for node in subterms(short) if node.is_Relational]
        for guess in (substitute(short, {atom: value}) for atom in atoms for value in (sp.true, sp.false)):
            if splitter.cloud(unflat(guess)) != splitter.cloud(real):
                continue
            symbols = [x for x in variables if x in splitter.symbols]
            for order in (symbols, symbols[::-1]):
                same = for_all_of(order, splitter.given, equivalent(unflat(guess), real))
                if symbols and self._is_quickly_proved(same, sp.true):
                    return self._shortened(guess, splitter, variables)
        return short

    def _is_quickly_proved(self, claim: Formula, given: Formula) -> bool:
        with suppress(Undecided):
            return self.counterexample(claim, given, budgets.FEW_CASES) is None
        return False


def _has_outcome(outcome: object, leaf: Leaf) -> bool:
    return bool(leaf.outcome == outcome)


def _has_names(*formulas: Formula) -> bool:
    return any(formula.has(Equation) for formula in formulas)


def _is_empty(splitter: Splitter, leaf: Leaf) -> bool:
    """What z3 proves within its steps depends on its earlier queries, so a new one has the last word."""
    if splitter.is_empty(leaf):
        return True
    is_short = all(len(sp.Add.make_args(atom)) <= budgets.Z3_TERMS for atom, _ in leaf.decisions)
    if not is_short or splitter.live(leaf.facts):
        return False
    return Refuter().refutes(all_of(splitter.flat_given, leaf.formula))


def _unless_unknown(leaf: Leaf) -> Leaf:
    if isinstance(leaf.outcome, Unknown):
        raise leaf.outcome
    return leaf
