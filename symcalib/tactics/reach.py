"""Tactics that remove the weights, so that each infimum over hypotheses runs over one real variable."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

import sympy as sp

from symcalib.kernel.facts import Chart, Facts, Patch
from symcalib.kernel.lemma import Ledger
from symcalib.kernel.lemmas.links import Link, Summit
from symcalib.kernel.lemmas.reach import (
    Stops,
    edge,
    edges_of,
    has_ample_bias,
    holds_a_ball_of,
    pairs_reached,
    width_trend,
)
from symcalib.model.problem import Weight
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import s, t
from symcalib.solver.guessing.turning_points import turning_places
from symcalib.solver.polynomial.candidates import closed_interval
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.narrowest_arcs import MOST_ARCS, covering_arcs
from symcalib.tactics.rule import Attempt, Move, answer, rule
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    compare,
    is_infinity,
    negation,
    relevant_to,
    substitute,
)
from symcalib.terms.branches import derivative, smooth_forms, switches
from symcalib.terms.errors import Undecided
from symcalib.terms.roots import explicit_roots, switching_places


def _listed(facts: Facts) -> Sentence:
    names = {"low": "with M̲ ≤ 0", "high": "with M̄ ≥ 0", "straddling": "that straddle"}
    if not facts.setting.target.sees_ball:
        names = {"low": "with f(x) < 0", "high": "with f(x) ≥ 0"}
    sets = {
        names[kind]: any_of(*(x.where for x in patches))
        for kind, patches in facts.reach.items()
        if kind in names
    }
    endings = {sp.true: "take every value", sp.false: "do not occur"}
    parts = [
        say(f"{name} {endings.get(where, 'run over {where}')}", where=where) for name, where in sets.items()
    ]
    return say("The hypotheses {parts}.", parts=joined(parts, "; those "))


def _by_values(facts: Facts, move: Move) -> Move:
    return move.saying(
        "The loss sees only the value {u} = f(x). {sets}", u=facts.fresh("u"), sets=_listed(move.result)
    )


@rule
def values_of_a_link(facts: Facts, attempt: Attempt) -> Move | None:
    chart, link = facts.charts[0], Link.of(facts, 1)
    ledger = Ledger(partial(answer, solver=attempt.solver))
    if not is_transcendental(chart.value):
        return None
    # With one formula and room for the bias, the solver finds short ends by itself.
    if not switches(chart.value, s) and has_ample_bias(ledger, chart, chart.ranges[1], facts.at_the_goals):
        return None
    direction = 1 if attempt.proves(link.rises(), facts.given) else -1
    if not attempt.proves((link := Link.of(facts, direction)).rises(), facts.given):
        return None
    return _by_values(facts, attempt(direction, *(_summit(facts, attempt, x) for x in (link, link.mirrored))))


def _summit(facts: Facts, attempt: Attempt, link: Link) -> Summit:
    proves = partial(attempt.proves, given=facts.given)
    places = turning_places(link.drop, s, proves) or attempt.solver.turns(link.drop, s, facts.given)
    if (peak := next((x for x in places if proves(link.peaks_at(x))), None)) is None:
        raise Undecided("f(x) − M̲ does not rise to one peak")

    def lower(place: sp.Expr) -> sp.Expr:
        return substitute(link.triple.lower, {s: place})

    options = [
        (t, link.high, compare(link.high, "<=", -lower(t))),
        (None, link.high, compare(link.high, "<", -lower(peak))),
        (t, -lower(t), compare(t, "<", peak)),
        (peak, -lower(peak), sp.true),
    ]
    best: list[tuple[sp.Expr, sp.Expr, Formula]] = []
    context = facts.at_the_goals
    for place, bias, where in options:
        if attempt.solver.proves(negation(where), context):
            continue
        if place is None:
            assumed = all_of(facts.given, where)
            place = attempt.solver.onset(compare(link.high, ">", -link.triple.lower), s, assumed)
        if attempt.solver.proves(where, context):
            return Summit(peak, (*best, (place, bias, sp.true)))
        best.append((place, bias, where))
        context = all_of(context, negation(where))
    raise Undecided("no input has a robust hypothesis")


@rule
def steepest_values(facts: Facts, attempt: Attempt) -> Move:
    return _by_values(facts, attempt())


@rule
def intervals_of_values(facts: Facts, attempt: Attempt) -> Move | None:
    return _by_values(facts, attempt()) if is_transcendental(facts.charts[0].value) else None


@rule
def values_reached(facts: Facts, attempt: Attempt) -> Move:
    return _by_values(facts, attempt(first=[facts.fresh("u"), t]))


@rule
def kinds_of_hypotheses(facts: Facts, attempt: Attempt) -> Move:
    variables = {x for chart in facts.charts for x in chart.variables}

    def plain(where: Formula, given: Formula) -> Formula:
        for variable in variables & where.free_symbols:
            if closed_interval(where, variable) is None:
                with suppress(Undecided):
                    return attempt.solver.condition(where, given, first=[variable, t])
                return where
        return attempt.solver.simplified(where, given)

    move = attempt(own={"condition": plain})
    return move.saying(_listed(move.result))


@rule
def narrowest_balls(facts: Facts, attempt: Attempt) -> Move:
    u, v = facts.fresh("u"), facts.fresh("v")
    reached = pairs_reached(facts)
    pairs = attempt.solver.condition(reached, facts.at_the_goals, first=[v, u, t])

    def condition(formula: Formula, given: Formula) -> Formula:
        return pairs if formula == reached else attempt.solver.condition(formula, given, first=[u, t])

    uppers = list(dict.fromkeys(switching_places(pairs, v)))
    words = (
        "The family reaches (M̲, M̄) = ({u}, {v}) where {pairs}. "
        "For each M̲ only the least M̄ of each kind matters."
    )
    return attempt(uppers, own={"condition": condition}).saying(words, u=u, v=v, pairs=pairs)


@rule
def narrowest_edges(facts: Facts, attempt: Attempt) -> Move | None:
    pairs_reached(facts)  # which is refused where there are no balls to narrow
    chart, solver = facts.charts[0], attempt.solver
    if is_transcendental(chart.value):
        return None
    # The loss's own parameters have no part in this, and can lead z3 astray.
    given = relevant_to(all_of(facts.at_the_goals, chart.box), sp.Tuple(*chart.triple, chart.box))
    stops = {edge(facts, each): each for each in _edges(chart)}
    if (chosen := covering_arcs(stops, partial(holds_a_ball_of, facts), given, solver)) is None:
        return None
    edges = [stops[arc] for arc in chosen]
    return _along(attempt(edges, _shifts(facts, edges)), len(edges))


@rule
def edges_of_a_link(facts: Facts, attempt: Attempt) -> Move | None:
    edges_of(facts, (1, 1))  # which is refused for other families
    if not is_transcendental(facts.charts[0].value) or not facts.has("unbroken"):
        return None
    before, after = (
        next((x for x in (1, -1) if attempt.solver.proves(width_trend(facts, side, x), facts.given)), 0)
        for side in ("<=", ">=")
    )
    if not (before and after):
        raise Undecided("the width of the balls turns at a place that no rule finds")
    edges = edges_of(facts, (before, after))
    return _along(attempt((before, after), _shifts(facts, edges)), len(edges))


def _edges(chart: Chart) -> Iterator[Stops]:
    """Those along the last weights first: there the bias moves, and the formulas are simplest."""
    stops = {each.symbol: list(_stops(chart, each)) for each in chart.ranges}
    if sp.prod(len(places) or 1 for places in stops.values()) > MOST_ARCS:
        raise Undecided("the family has too many edges")
    for moving in reversed(chart.variables):
        resting = [x for x in chart.variables if x != moving]
        yield from (
            dict(zip(resting, places, strict=True)) for places in product(*map(stops.__getitem__, resting))
        )


def _stops(chart: Chart, weight: Weight) -> Iterator[sp.Expr]:
    """The values of a weight at which the balls may stop narrowing."""
    x, width = weight.symbol, chart.upper - chart.lower
    equations = [*switches(width, x), *(derivative(form, x) for form in smooth_forms(width, x))]
    inner = [root for equation in equations for root, real in explicit_roots(equation, x) if real is sp.true]
    for place in dict.fromkeys([weight.low, weight.high, *inner]):
        if not is_infinity(place) and not place.has(*chart.variables):
            yield place


def _shifts(facts: Facts, edges: Sequence[Stops]) -> list[sp.Expr]:
    """Balls of one width are named by their centres: the even part of the loss is then an even function."""

    def shift(arc: Patch) -> sp.Expr:
        (u,), centre = arc.variables, sp.expand_mul(arc.left + arc.right) / 2
        is_steady = not (centre - u).has(u) and not (arc.right - arc.left).has(u)
        return centre - u if is_steady and is_transcendental(facts.problem.loss) else sp.S.Zero

    return [shift(edge(facts, stops)) for stops in edges]


def _along(move: Move, count: int) -> Move:
    forms = move.answers("simpler")
    listed = [
        say("({l}, {r}) for {where}", l=forms[3 * i], r=forms[3 * i + 1], where=forms[3 * i + 2])
        for i in range(count)
    ]
    return move.saying(
        "A wider ball has no smaller loss, so only these (M̲, M̄) matter: {arcs}.", arcs=joined(listed, "; ")
    )
