"""Rules that find the narrowest balls on the edges of a family: the curves along which one weight moves."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import sympy as sp

from symcalib.model.derivation import Obligation
from symcalib.model.problem import Weight
from symcalib.model.sentence import joined, say
from symcalib.solver.polynomial.candidates import explicit_roots
from symcalib.solver.shape import derivative
from symcalib.solver.solver import Claim, Values
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.bias import bias_of
from symcalib.tactics.continuity import is_unbroken, unbroken_family
from symcalib.tactics.reach import by_kind, context_of, has_weights_to_remove
from symcalib.tactics.rule import Conclusion, owed, rule
from symcalib.tactics.state import Chart, Patch, State
from symcalib.terms import (
    Formula,
    NeverRises,
    all_of,
    any_of,
    between,
    compare,
    conjuncts,
    exists,
    implies,
    is_infinity,
    substitute,
)
from symcalib.terms.branches import smooth_forms, switches
from symcalib.terms.errors import Undecided

MOST_EDGES = 400
EFFORT = 30_000  # cells


def _applies(state: State) -> bool:
    return state.problem.sup and has_weights_to_remove(state) and state.problem.target == "adversarial"


@rule(uses=["lemma-narrowest-ball"])
def narrowest_edges(state: State) -> Conclusion | None:
    """A few edges may be enough: every ball contains one of theirs that is of its own kind."""
    if not _applies(state) or is_transcendental(state.charts[0].value):
        return None
    (chart,) = state.charts
    given = all_of(context_of(state), chart.box)
    unused = list(_edges(state, chart, {each.symbol: list(_stops(chart, each)) for each in chart.ranges}))
    chosen: list[Patch] = []
    while True:
        covered = any_of(*(_contains(chart, edge) for edge in chosen))
        point = state.solver.counterexample(Claim(covered, given), EFFORT)
        if point is None:
            break
        widths = {
            edge: width for edge in unused if (width := _width_inside(state, chart, edge, point)) is not None
        }
        if not widths:
            return None
        chosen.append(min(widths, key=widths.__getitem__))
        unused.remove(chosen[-1])
    for edge in chosen[:-1]:
        fewer = any_of(*(_contains(chart, other) for other in chosen if other != edge))
        if state.solver.proves(fewer, given):
            chosen, covered = [other for other in chosen if other != edge], fewer
    about = say("every ball contains one of these that straddles if it does")
    return _concluded(state, chosen, [Obligation(about, covered, given)])


@rule(uses=["lemma-additive-bias"])
def edges_of_a_link(state: State) -> Conclusion | None:
    """For g(s) + b, a ball narrows as s moves and b follows, until the width turns or a range ends."""
    if not _applies(state) or not is_transcendental(state.charts[0].value):
        return None
    (chart,) = state.charts
    bias = bias_of(chart)
    if bias is None or len(chart.ranges) != 2:
        return None
    (score,) = (each for each in chart.ranges if each != bias)
    if not score.is_bounded or not is_unbroken(state):
        return None
    x, width = score.symbol, chart.upper - chart.lower
    trends = []
    for side in (compare(x, "<=", 0), compare(x, ">=", 0)):
        options = {sign: NeverRises(x, side, -sign * width) for sign in (1, -1)}
        trends += [next(((s, c) for s, c in options.items() if state.solver.proves(c, state.given)), None)]
    if trends[0] is None or trends[1] is None:
        raise Undecided("the width of the balls turns at a place that no rule finds")
    (before, first), (after, second) = trends[0], trends[1]
    stops = [score.low] * (before > 0) + [sp.S.Zero] * (before < 0 < after) + [score.high] * (after < 0)
    places = {x: stops, bias.symbol: [end for end in (bias.low, bias.high) if not is_infinity(end)]}
    about = say("the width of the balls is monotone on each side of s = 0")
    return _concluded(
        state,
        list(_edges(state, chart, places)),
        [unbroken_family(state), *(Obligation(about, claim, state.given) for claim in (first, second))],
    )


def _stops(chart: Chart, weight: Weight) -> Iterator[sp.Expr]:
    """The values of a weight at which the balls may stop narrowing."""
    x, width = weight.symbol, chart.upper - chart.lower
    equations = [*switches(width, x), *(derivative(form, x) for form in smooth_forms(width, x))]
    inner = [root for equation in equations for root, real in explicit_roots(equation, x) if real is sp.true]
    for place in dict.fromkeys([weight.low, weight.high, *inner]):
        if not is_infinity(place) and not place.has(*chart.variables):
            yield place


def _edges(state: State, chart: Chart, stops: dict[sp.Symbol, list[sp.Expr]]) -> Iterator[Patch]:
    """Those along the last weights first: there the bias moves, and the formulas are simplest."""
    if sp.prod(len(places) or 1 for places in stops.values()) > MOST_EDGES:
        raise Undecided("the family has too many edges")
    u = state.fresh("u")
    for moving in reversed(chart.ranges):
        resting = [each for each in chart.ranges if each != moving]
        for places in product(*(stops[each.symbol] for each in resting)):
            values = {each.symbol: place for each, place in zip(resting, places, strict=True)} | {
                moving.symbol: u
            }
            admitted = [
                between(x.low, p, x.high)
                for x, p in zip(resting, places, strict=True)
                if p not in (x.low, x.high)
            ]
            lower, value, upper = (
                substitute(term, values) for term in (chart.lower, chart.value, chart.upper)
            )
            edge = Chart(lower, value, upper, (replace(moving, symbol=u),))
            if (where := all_of(*admitted, edge.box)) is not sp.false:
                yield Patch((u,), where, lower, upper, edge)


def _contains(chart: Chart, edge: Patch) -> Formula:
    inside = all_of(compare(edge.left, ">=", chart.lower), compare(edge.right, "<=", chart.upper))
    straddlers = [
        all_of(compare(low, "<=", 0), compare(high, ">=", 0))
        for low, high in ((chart.lower, chart.upper), (edge.left, edge.right))
    ]
    return exists(edge.variables[0], edge.where, all_of(inside, implies(*straddlers)))


def _width_inside(state: State, chart: Chart, edge: Patch, point: Values) -> sp.Expr | None:
    """The width of a ball of the edge that the ball at the point contains, if there is one."""
    contains = _contains(chart, edge)
    fixed = {x: point.get(x, sp.S.Zero) for x in sorted(contains.free_symbols, key=str)}
    found = state.solver.search(contains.matrix, fixed, edge.variables)
    return None if found is None else substitute(edge.right - edge.left, fixed | found).evalf(30)


def _centred(edge: Patch) -> Patch:
    """Balls of one width, named by their centres: the even part of the loss is then an even function."""
    (u,), (weight,) = edge.variables, edge.chart.ranges
    centre = sp.expand_mul(edge.left + edge.right) / 2 - u
    if centre.has(u) or (edge.right - edge.left).has(u):
        return edge
    terms = (edge.left, edge.right, edge.chart.lower, edge.chart.value, edge.chart.upper)
    left, right, lower, value, upper = (sp.expand_mul(substitute(term, {u: u - centre})) for term in terms)
    moved = Weight(u, weight.low + centre, weight.high + centre)
    where = all_of(*(part for part in conjuncts(edge.where) if not part.has(u)), moved.formula)
    return Patch((u,), where, left, right, Chart(lower, value, upper, (moved,)))


def _concluded(state: State, edges: list[Patch], provided: list[Obligation]) -> Conclusion:
    arcs, found, context = [], [], context_of(state)
    for edge in edges:
        where = state.solver.simplified(edge.where, context)
        left, right = (
            state.solver.simplified(end, all_of(context, edge.where)) for end in (edge.left, edge.right)
        )
        arc = Patch(edge.variables, where.term, left.term, right.term, edge.chart)
        arcs.append(_centred(arc) if is_transcendental(state.problem.loss) else arc)
        found += [where, left, right]
    listed = [say("({left}, {right}) for {where}", left=x.left, right=x.right, where=x.where) for x in arcs]
    result = say(
        "A wider ball has no smaller loss, so only these (M̲, M̄) matter: {arcs}.", arcs=joined(listed, "; ")
    )
    provided += owed(say("the cases left out never arise"), *found)
    return Conclusion(result, {"reach": by_kind(state, arcs)}, provided)
