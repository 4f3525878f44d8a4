"""A closed form of a term with exp, log or radicals: its formula in each case, pieced together."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import inf, isnan
from statistics import mean

import sympy as sp

from symcalib.solver import budgets
from symcalib.solver.budgets import Budget
from symcalib.solver.guessing.points import rough_sign
from symcalib.solver.guessing.roots_in_radicals import root_formulas
from symcalib.solver.tidying import tidied
from symcalib.solver.transcendental.analyst import Analyst
from symcalib.solver.transcendental.cases import Case, Leaf, Splitter
from symcalib.solver.transcendental.extrema import lowest_stations, opposite
from symcalib.solver.transcendental.kernels import argument_of, flat, function_of, unflat, units
from symcalib.solver.transcendental.pieces import resolved
from symcalib.solver.transcendental.places import Crossing, minus, order
from symcalib.solver.transcendental.profiles import Station, by_trend
from symcalib.solver.transcendental.signs import sign_factors
from symcalib.terms import (
    Binder,
    Formula,
    Infimum,
    Supremum,
    cases,
    contains,
    rebuild,
    sorted_symbols,
    substitute,
)
from symcalib.terms.branches import defined
from symcalib.terms.errors import Undecided, Unknown

Agreement = Callable[[Case, sp.Expr, sp.Expr], bool]

_CLEARLY_APART = 1e-9
_NO_FORMULA = "a stationary point has no closed form"


class Piecer(Analyst):
    def __init__(self, preferred: Sequence[sp.Symbol]) -> None:
        """Conditions are solved for the earliest of the `preferred` symbols."""
        super().__init__()
        self._preferred = preferred

    def value(self, term: sp.Expr, given: Formula) -> sp.Expr:
        """No infimum of the term may lie inside another."""
        return self.pieced(partial(_tidy_value, term=term), _agree, given, sorted_symbols(term))

    def pieced(
        self, compute: Callable[[Case], sp.Expr], agree: Agreement, given: Formula, symbols: list[sp.Symbol]
    ) -> sp.Expr:
        """What is computed in each case, as one term. `agree` shows that a formula serves another case."""
        leaves, splitter = self._settled(compute, given, *symbols), self._splitter(given, *symbols)
        variables = [x for x in dict.fromkeys((*self._preferred, *splitter.symbols)) if x in splitter.symbols]
        served: dict[sp.Expr, list[Leaf]] = {}
        for leaf in sorted(leaves, key=partial(_position, splitter, variables[:1])):
            if not any(leaf in some for some in served.values()):
                served[leaf.outcome] = [x for x in leaves if _serves(splitter, agree, leaf.outcome, x)]
        branches = []
        for formula in sorted(served, key=lambda formula: formula is sp.oo):
            own = served.pop(formula)
            # A boundary that a later formula serves too may go either way.
            shared = [leaf for some in served.values() for leaf in some if leaf in own]
            telling = [leaf for leaf in leaves if leaf not in shared]
            branches.append((formula, self._described(splitter, telling, own.__contains__, variables)))
            leaves = [leaf for leaf in leaves if leaf not in own or leaf in shared]
        return cases(*branches)


def _position(splitter: Splitter, leading: list[sp.Symbol], leaf: Leaf) -> tuple[int, float]:
    """From left to right. A formula from a boundary holds nowhere else, so those come last."""
    places = [splitter.cloud(x)[i] for i in splitter.live(leaf.facts) for x in leading]
    return list(leaf.facts.values()).count(0), mean(places or [inf])


def _serves(splitter: Splitter, agree: Agreement, formula: sp.Expr, leaf: Leaf) -> bool:
    if formula == leaf.outcome or sp.oo in (formula, leaf.outcome):
        return bool(formula == leaf.outcome)
    if (formula - leaf.outcome).free_symbols <= set(splitter.symbols):
        ours, theirs = splitter.cloud(formula), splitter.cloud(leaf.outcome)
        if any(rough_sign(ours[i], theirs[i]) for i in splitter.live(leaf.facts)):
            return False
    with suppress(Undecided):
        parts = splitter.leaves(
            lambda case: agree(case, formula, leaf.outcome), Budget(budgets.AGREEMENT_CASES), leaf.facts
        )
        return all(part.outcome is True for part in parts)
    return False


def _agree(case: Case, first: sp.Expr, second: sp.Expr) -> bool:
    if not resolved(case, defined(first)):
        return False
    difference = case.reduced(first - second)
    # Tidying is slow, and pointless where the boundary's equation is put in and no value comes near 0.
    if case.solved and all(
        abs(value) > _CLEARLY_APART or isnan(value) for value in case.splitter.cloud(difference)
    ):
        return False
    constant, atoms = sign_factors(tidied(difference, case.sign))
    return constant == 0 or any(case.facts.get(atom) == 0 for atom, _ in atoms)


def _tidy_value(case: Case, term: sp.Expr) -> sp.Expr:
    return tidied(case.reduced(_value(case, term)), case.sign)


def _value(case: Case, term: sp.Basic) -> sp.Expr:
    """The smooth formula of the term in this case."""
    if not contains(term, Binder):
        return resolved(case, term)
    if isinstance(term, sp.Piecewise):
        return _value(case, next(value for value, condition in term.args if resolved(case, condition)))
    if isinstance(term, Supremum):
        return -_value(case, opposite(term))
    if isinstance(term, Infimum) or (
        isinstance(term, sp.Min) and all(isinstance(x, Infimum) for x in term.args)
    ):
        return _least(case, lowest_stations(case, [term])[0])
    values = [_value(case, arg) for arg in term.args]
    return sp.oo if term.is_Add and sp.oo in values else resolved(case, rebuild(term, values))


def _least(case: Case, stations: list[Station]) -> sp.Expr:
    """Trends come first, since they settle what no comparison of two formulas could."""
    kept: list[Station] = []
    for station in stations:
        if not any(by_trend(station, other) in (0, 1) for other in kept):
            kept = [other for other in kept if by_trend(station, other) != -1] + [station]
    best = sp.oo
    for value in (tidied(_height(case, station), case.sign) for station in kept):
        best = value if case.sign(minus(value, best)) < 0 else best
    return best


def _height(case: Case, station: Station) -> sp.Expr:
    value = station.value()
    if value is not None:
        return value
    assert isinstance(station.place, Crossing)
    return at_crossing(case, station.form, station.place)


def at_crossing(case: Case, form: sp.Expr, place: Crossing) -> sp.Expr:
    """The value at a root of a linear or quadratic equation in the variable, or in its exp, atan or erf."""
    variable, equation = place.variable, flat(place.function)
    kernel, *others = (x for x in sorted_symbols(equation) if variable in unflat(x).free_symbols)
    kind = function_of(kernel)
    rate = unflat(argument_of(kernel)) / variable if kind else sp.S.One
    z, unit = sp.Dummy(positive=kind is sp.exp or None), units([equation])[kernel]
    polynomial = substitute(equation, {kernel: z ** (1 / unit)}).as_poly(z)
    if others or kind is sp.log or rate.has(variable) or polynomial is None or polynomial.degree() > 2:
        return substitute(form, {variable: _in_radicals(case, place)})
    square, linear, constant = (unflat(polynomial.nth(power)) for power in (2, 1, 0))
    if case.sign(square) == 0:
        root = -constant / linear
    else:
        # The equation's slope at a root is ± the square root of its discriminant.
        slope = place.after * case.sign(rate) * sp.sqrt(sp.factor(linear**2 - 4 * square * constant))
        root = (slope - linear) / (2 * square)
    if kind is None:
        return substitute(form, {variable: root})
    value = unflat(substitute(flat(form), {kernel: root ** (1 / unit)}))
    if variable in value.free_symbols and kind is not sp.exp:
        raise Unknown(_NO_FORMULA)
    return substitute(value, {variable: sp.log(root) / (unit * rate)})


def _in_radicals(case: Case, place: Crossing) -> sp.Expr:
    """The root of an algebraic equation: formulas are guessed, and one must be a zero between the ends."""
    variable, equation = place.variable, place.function
    for root in (x for x in equation.atoms(sp.Pow) if x.has(variable) and x.exp == sp.S.Half):
        equation = sp.expand(equation * substitute(equation, {root: -root}))
    polynomial = equation.as_poly(variable)
    for factor, _ in polynomial.factor_list()[1] if polynomial and polynomial.degree() > 1 else ():
        for guess in root_formulas(factor.all_coeffs()[::-1]) if factor.degree() > 1 else ():
            if (
                not guess.has(sp.I)
                and resolved(case, defined(guess))
                and order(case, guess, place.low) > 0 > order(case, guess, place.high)
                and _agree(case, substitute(place.function, {variable: guess}), sp.S.Zero)
            ):
                return guess
    raise Unknown(_NO_FORMULA)
