"""At fixed numbers: points at which a formula is true, and places at which an infimum lies."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cmp_to_key
from itertools import product

import sympy as sp

from symcalib.solver.covering.numbers import from_sympy, rational_bounds, simplest_between, to_sympy
from symcalib.solver.covering.procedure import Extremum
from symcalib.solver.transcendental.cases import TINY, Case
from symcalib.solver.transcendental.evaluation import exceptions, holds, places_of
from symcalib.solver.transcendental.extrema import lowest_stations, opposite
from symcalib.solver.transcendental.pieces import Range, ranges, resolved
from symcalib.solver.transcendental.places import Crossing, Place, enclosure, rational_between
from symcalib.solver.transcendental.profiles import difference
from symcalib.terms import (
    Binder,
    ForAll,
    Formula,
    Infimum,
    Supremum,
    Values,
    all_of,
    conjuncts,
    contains,
    exist,
    is_infinity,
    negation,
    substitute,
)
from symcalib.terms.errors import Unknown

# Trial points near an end lie these powers of 2 nearer to it than the middle does.
FIRST_STEPS, LAST_STEPS = (3, 7), (2, 5, 11, 16, 24, 36, 52, 70)
DIGITS = 14  # of a place that has no closed form


def example(
    case_at: Callable[[Values], Case], formula: Formula, fixed: Values, free: Sequence[sp.Symbol], hasty: bool
) -> Values | None:
    """Values of the free symbols that make the formula true; None proves that there are none."""
    case = case_at(fixed)
    if not free:
        return {} if holds(case, formula) else None
    variable, *rest = free
    later = [part for part in conjuncts(formula) if contains(part, Binder) or part.has(*rest)]
    own, others = all_of(*(part for part in conjuncts(formula) if part not in later)), all_of(*later)
    spans = ranges(case, own, variable)
    tried: set[sp.Expr] = set()

    def first_in(some: list[Range], steps: Sequence[int]) -> Values | None:
        for trial in (value for span in some for value in _trials(case, span, steps)):
            if (value := case.numerical(trial)) not in tried:
                tried.add(value)
                with suppress(Unknown):
                    if (
                        found := example(case_at, others, fixed | {variable: value}, rest, hasty)
                    ) is not None:
                        return {variable: value} | found
        return None

    if found := first_in(spans, FIRST_STEPS):
        return found
    if not spans:
        return None
    if hasty:
        raise Unknown("no example was found at the first points tried")
    never = ForAll(variable, own, negation(exist(rest, others) if rest else others))
    with suppress(Unknown):
        # Ruling out a whole range of comparisons between infima costs far more than trying on.
        case.hasty = others.has(Infimum, Supremum)
        if not case.hasty:
            never = substitute(never, fixed)
            case = case_at({})
            spans = [span for leaf in exceptions(case, never) for span in places_of(case, never, leaf)]
        if not spans or (not rest and holds(case, never)):
            return None
    if found := first_in(spans, LAST_STEPS):
        return found
    raise Unknown("no example was found at the points tried")


def _trials(case: Case, span: Range, steps: Sequence[int]) -> Iterator[sp.Expr]:
    ends = [(span.high, span.with_high), (span.low, span.with_low)]
    yield from (end for end, kept in ends if kept and not isinstance(end, Crossing))
    if span.low == span.high:
        return
    yield (middle := rational_between(case, span.low, span.high))
    for step, (end, kept) in product(steps, ends):
        if kept and step in FIRST_STEPS:
            continue
        if end in (sp.oo, -sp.oo):
            yield middle + sp.sign(end) * 2**step
            continue
        nearest = min(map(to_sympy, rational_bounds(enclosure(case, end))), key=lambda x: abs(x - middle))
        window = map(from_sympy, sorted(nearest + (middle - nearest) * k / 2**step for k in (1, 2)))
        yield to_sympy(simplest_between(*window))


def located(case: Case, binder: Binder) -> Extremum | None:
    """None if its set is empty. A closed form is preferred to a fraction, and a value to a limit."""
    sign = -1 if isinstance(binder, Supremum) else 1
    (stations,) = lowest_stations(case, [binder if sign > 0 else opposite(binder)])
    if not stations:
        return None
    stations.sort(key=lambda station: (isinstance(station.place, Crossing), station.side != 0))
    best = min(stations, key=cmp_to_key(difference))
    place, side, value = best.place, best.side, best.value()
    if (side or isinstance(place, Crossing)) and (stretch := best.profile.flat_beside(best)):
        place, side = rational_between(case, *stretch), 0
    is_exact = not isinstance(place, Crossing)
    if isinstance(place, Crossing):
        place, side = _fraction_near(case, place, side), 0
        value = substitute(best.form, {binder.variable: place})
    assert value is not None
    if not _is_within(case, binder, place, side):
        place, side = -place, -side
    return Extremum(sign * value, place, side, is_exact)


def _fraction_near(case: Case, place: Place, side: int) -> sp.Expr:
    ball = enclosure(case, place)
    if not ball.is_finite():
        raise Unknown("a place could not be enclosed")
    low, high = rational_bounds(ball)
    reach = (high - low + 1) / 10**DIGITS
    return to_sympy(simplest_between(*((high, high + reach) if side >= 0 else (low - reach, low))))


def _is_within(case: Case, binder: Binder, place: sp.Expr, side: int) -> bool:
    if not side:
        return bool(resolved(case, substitute(binder.where, {binder.variable: place})))
    ends = [span.low if side > 0 else span.high for span in ranges(case, binder.where, binder.variable)]
    if is_infinity(place):
        return place in ends
    return bool(resolved(case, substitute(binder.where, {binder.variable: place + side * TINY})))
