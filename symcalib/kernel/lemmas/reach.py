"""Each kind of hypothesis as a set with as few variables as will do, mostly one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import KINDS, Chart, Facts, Group, Kind, Patch, step
from symcalib.kernel.lemma import Ledger, as_a, require
from symcalib.model.problem import Weight
from symcalib.model.setting import ADVERSARIAL, MARGIN, SUPREMUM, Triple
from symcalib.model.symbols import s, t
from symcalib.terms import (
    Formula,
    NeverRises,
    all_of,
    any_of,
    between,
    compare,
    exist,
    exists,
    for_all_of,
    greatest,
    implies,
    infimum_over,
    is_infinity,
    least,
    negation,
    relevant_to,
    supremum_over,
)
from symcalib.terms.limits import limit

Stops = Mapping[sp.Symbol, sp.Expr]  # a value for each variable of a chart but one, which moves along an edge

_EXACT = "these ranges are exact"


def reaching(facts: Facts, patches: Callable[[Kind], Sequence[Patch]]) -> Facts:
    require(facts.setting.is_about_signs and not facts.losses, "one φ and a 0/1 loss")
    reach: dict[Group, tuple[Patch, ...]] = {
        kind: tuple(x for x in patches(kind) if x.where is not sp.false) for kind in KINDS
    }
    return replace(facts if facts.goals else facts.including("reach at every norm"), reach=reach)


def only_chart(facts: Facts, by_balls: bool) -> Chart:
    require(len(facts.charts) == 1 and len(facts.charts[0].variables) > 1, "weights to remove")
    require(facts.setting.surrogate == (SUPREMUM if by_balls else MARGIN), "another surrogate")
    require(not by_balls or facts.setting.target == ADVERSARIAL, "kinds that depend on the ball alone")
    return facts.charts[0]


@step(needs=("charts",), gives="reach")
def kinds_of_hypotheses(facts: Facts, ledger: Ledger) -> Facts:
    """Each kind of hypothesis is the part of the family that its condition on M̲ and M̄ picks out."""

    def part(chart: Chart, kind: Kind) -> Patch:
        where = all_of(chart.box, facts.is_of_kind(chart.triple, kind))
        if len(chart.variables) == 1:
            where = ledger.ask(_EXACT, "condition", where, facts.at_the_goals)
        return facts.patch(chart, where)

    return reaching(facts, lambda kind: [part(chart, kind) for chart in facts.charts])


@step(needs=("charts",), gives="reach")
def values_reached(facts: Facts, ledger: Ledger) -> Facts:
    """A margin-based loss sees only f(x), so only the set of values of each kind of hypothesis matters."""
    chart, u = only_chart(facts, by_balls=False), facts.fresh("u")

    def values(kind: Kind) -> Formula:
        attained = all_of(compare(chart.value, "==", u), facts.is_of_kind(chart.triple, kind))
        return ledger.ask(
            _EXACT, "condition", exist(chart.variables, chart.box, attained), facts.at_the_goals
        )

    return reaching(facts, lambda kind: [Patch((u,), values(kind), u, u, chart)])


@step("lemma-steepest", needs=("charts",), gives="reach")
def steepest_values(facts: Facts, ledger: Ledger) -> Facts:
    """On w·x + b, each value of each kind is that of a hypothesis with the longest w."""
    chart, u = only_chart(facts, by_balls=False), facts.fresh("u")
    bias = as_a(Weight, bias_of(chart))
    require(
        len(chart.ranges) == 3 and chart.variables[0] == s != bias.symbol and facts.setting.is_about_signs,
        "two weights",
    )
    (slope,) = (each for each in chart.ranges[1:] if each != bias)
    require(chart.value == slope.symbol * s + bias.symbol and slope.is_bounded, "a bounded slope")
    require(not sp.Tuple(slope.low, slope.high, bias.low, bias.high).has(*chart.variables), "fixed ranges")
    steepest = ledger.simpler(greatest(-slope.low, slope.high), facts.given)
    ends = (
        end if is_infinity(end) else end + side * steepest * t
        for end, side in ((bias.low, -1), (bias.high, 1))
    )
    reached, edge = between(next(ends), u, next(ends)), steepest * facts.problem.radius
    kinds = {
        "low": compare(u, "<=", edge),
        "high": compare(u, ">=", -edge),
        "straddling": between(-edge, u, edge),
    }
    if not facts.setting.target.sees_ball:
        kinds = {kind: facts.is_of_kind(Triple(u, u, u), kind) for kind in KINDS}
        kinds["straddling"] = sp.false
    return reaching(facts, lambda kind: [Patch((u,), all_of(reached, kinds[kind]), u, u, chart)])


def bias_of(chart: Chart) -> Weight | None:
    """A weight that is simply added. It shifts a ball without changing its shape."""
    return next(
        (x for x in chart.ranges if not any((y - x.symbol).has(x.symbol) for y in chart.triple)), None
    )


def has_ample_bias(ledger: Ledger, chart: Chart, bias: Weight, given: Formula) -> bool:
    rest = [each for each in chart.ranges if each != bias]
    lower, _, upper = (term - bias.symbol for term in chart.triple)
    room = all_of(between(bias.low, -lower, sp.oo), between(-sp.oo, -upper, bias.high))
    ample = for_all_of([each.symbol for each in rest], all_of(*(each.formula for each in rest)), room)
    return ledger.proves("each ball can be shifted until it straddles", ample, given)


def has_monotone_link(ledger: Ledger, chart: Chart, bias: Weight, given: Formula) -> bool:
    """Whether the family is g(s) + b with a monotone g."""
    score, *others = (each.symbol for each in chart.ranges if each != bias)
    trends = (NeverRises(score, sp.true, sign * (chart.value - bias.symbol)) for sign in (-1, 1))
    return not others and score == s and any(ledger.proves("the link is monotone", x, given) for x in trends)


@step("lemma-additive-bias", needs=("charts", "unbroken"), gives="reach")
def intervals_of_values(facts: Facts, ledger: Ledger) -> Facts:
    """The values of each kind of hypothesis fill an interval, with extremes over s for its ends."""
    chart, context, u = only_chart(facts, by_balls=False), facts.at_the_goals, facts.fresh("u")
    bias = as_a(Weight, bias_of(chart))
    rest = Chart(*chart.triple, tuple(each for each in chart.ranges if each != bias))
    require(rest.is_bounded and facts.setting.is_about_signs, "other weights that are bounded")
    lower, value, upper = (term - bias.symbol for term in chart.triple)
    by_ball = facts.setting.target.sees_ball
    is_ample = not by_ball or has_ample_bias(ledger, chart, bias, context)
    require(is_ample or has_monotone_link(ledger, chart, bias, facts.given), "kinds that are connected")

    def extreme(over: Callable[..., sp.Expr], end: sp.Expr, where: Formula) -> sp.Expr:
        if is_infinity(end):
            return end
        shifted = value + ledger.simpler(end, all_of(context, where))
        return ledger.ask(_EXACT, "closed form", over(rest.variables, where, shifted), context)

    def values(kind: Kind) -> Formula:
        low = -upper if by_ball and kind != "low" else bias.low
        high = -lower if by_ball and kind != "high" else bias.high
        where = all_of(
            rest.box, *(() if is_ample else (between(bias.low, high, sp.oo), between(-sp.oo, low, bias.high)))
        )
        ends = (
            extreme(infimum_over, greatest(bias.low, low), where),
            extreme(supremum_over, least(bias.high, high), where),
        )
        return all_of(
            between(ends[0], u, ends[1]), sp.true if by_ball else facts.is_of_kind(Triple(u, u, u), kind)
        )

    return reaching(facts, lambda kind: [Patch((u,), values(kind), u, u, chart)])


@step("lemma-narrowest-ball", needs=("charts",), gives="reach")
def narrowest_balls(facts: Facts, ledger: Ledger, uppers: Sequence[tuple[sp.Expr, Formula]]) -> Facts:
    """For each M̲ only the least M̄ of each kind matters. It is 0, or one of `uppers` where that is real."""
    chart, context = only_chart(facts, by_balls=True), facts.at_the_goals
    u, v = facts.fresh("u"), facts.fresh("v")
    for upper, real in uppers:
        require(not sp.Tuple(upper, real).has(v), "values for M̄ that are free of it")
        ledger.require_real(all_of(context, real), upper)
    pairs = ledger.ask("exactly these pairs are reached", "condition", pairs_reached(facts), context)

    def arc(upper: sp.Expr, *conditions: Formula) -> list[Patch]:
        where = ledger.ask(_EXACT, "condition", all_of(*conditions, limit(pairs, v, upper, 0)), context)
        return [] if where is sp.false else [Patch((u,), where, u, upper, chart)]

    arcs = [x for upper, real in uppers for x in arc(upper, real, negation(limit(pairs, v, upper, -1)))]
    touching = arc(sp.S.Zero)
    # Where the family jumps or a weight is unbounded, the least M̄ may be only approached.
    inside = [
        all_of(x.where, compare(x.right, "<=", v), implies(compare(v, ">=", 0), compare(x.right, ">=", 0)))
        for x in (*arcs, *touching)
    ]
    ledger.require("the least M̄ is attained", any_of(*inside), all_of(context, pairs))
    reach = {kind: _of_kind(facts, ledger, arcs, kind) for kind in KINDS}
    for patch in touching:
        holding = any_of(*(_holds_one(patch, facts.renamed(x, "2")) for x in reach["straddling"]))
        matched = for_all_of(patch.variables, patch.where, holding)
        if not ledger.proves("the balls with M̄ = 0 are no narrower than these", matched, context):
            reach |= {kind: [*reach[kind], patch] for kind in KINDS[1:]}
    return reaching(facts, reach.__getitem__)


def pairs_reached(facts: Facts) -> Formula:
    chart = only_chart(facts, by_balls=True)
    attained = all_of(
        compare(chart.lower, "==", facts.fresh("u")), compare(chart.upper, "==", facts.fresh("v"))
    )
    return exist(chart.variables, chart.box, attained)


def _of_kind(facts: Facts, ledger: Ledger, arcs: Sequence[Patch], kind: Kind) -> list[Patch]:
    parts = [replace(x, where=all_of(x.where, facts.is_of_kind(_ball(x), kind))) for x in arcs]
    return [x for x in parts if not ledger.proves(_EXACT, negation(x.where), facts.at_the_goals)]


def _ball(patch: Patch) -> Triple:
    return Triple(patch.left, sp.nan, patch.right)


def _holds_one(outer: Patch, inner: Patch, also: Formula = sp.true) -> Formula:
    inside = all_of(compare(inner.left, ">=", outer.left), compare(inner.right, "<=", outer.right), also)
    return exists(inner.variables[0], inner.where, inside)


def edge(facts: Facts, stops: Stops, shift: sp.Expr = sp.S.Zero) -> Patch:
    """The hypotheses with all variables but one at rest. The one that moves is u − shift."""
    chart, u = facts.charts[0], facts.fresh("u")
    (moving,) = (each for each in chart.ranges if each.symbol not in stops)
    require(stops.keys() < set(chart.variables), "places for the chart's variables alone")
    require(not sp.Tuple(shift, *stops.values()).has(u, *chart.variables), "places that are fixed")
    resting = [x for x in chart.ranges if x != moving and stops[x.symbol] not in (x.low, x.high)]
    triple = chart.triple.at({**stops, moving.symbol: u - shift})
    along = Weight(u, moving.low + shift, moving.high + shift)
    curve = Chart(*(Triple(*map(sp.expand_mul, triple)) if shift != 0 else triple), (along,))
    return facts.patch(curve, all_of(*(between(x.low, stops[x.symbol], x.high) for x in resting), curve.box))


def holds_a_ball_of(facts: Facts, arc: Patch) -> Formula:
    """That the chart's ball contains one of the arc that straddles if it does."""
    whole = facts.patch(facts.charts[0], sp.true)
    return _holds_one(whole, arc, implies(*(facts.is_of_kind(_ball(x), "straddling") for x in (whole, arc))))


@step("lemma-narrowest-ball", needs=("charts",), gives="reach")
def narrowest_edges(facts: Facts, ledger: Ledger, edges: Sequence[Stops], shifts: Sequence[sp.Expr]) -> Facts:
    """A few edges may be enough: every ball contains one of theirs that is of its own kind."""
    chart = only_chart(facts, by_balls=True)
    require(not any(is_infinity(x) for stops in edges for x in stops.values()), "finite places")
    covered = any_of(*(holds_a_ball_of(facts, edge(facts, stops)) for stops in edges))
    about = "every ball contains one of these that straddles if it does"
    ledger.require(about, covered, relevant_to(all_of(facts.at_the_goals, chart.box), covered))
    return _along(facts, ledger, edges, shifts)


def edges_of(facts: Facts, trends: tuple[int, int]) -> list[Stops]:
    """Of g(s) + b, if the width of its balls has these trends left and right of s = 0."""
    chart, (before, after) = only_chart(facts, by_balls=True), trends
    score, bias = chart.ranges[0], as_a(Weight, bias_of(chart))
    require(chart.ranges[1:] == (bias,) and score.symbol == s, "a link and a bias")
    minima = {score.low: before > 0, sp.S.Zero: before < 0 < after, score.high: after < 0}
    at_minima = [{score.symbol: place} for place, is_one in minima.items() if is_one]
    return at_minima + [{bias.symbol: end} for end in (bias.low, bias.high) if not is_infinity(end)]


def width_trend(facts: Facts, relation: str, sign: int) -> Formula:
    chart = facts.charts[0]
    score = chart.variables[0]
    return NeverRises(
        score, compare(score, relation, 0), (chart.lower - chart.upper) * (1 if sign > 0 else -1)
    )


@step("lemma-additive-bias", needs=("charts", "unbroken"), gives="reach")
def edges_of_a_link(
    facts: Facts, ledger: Ledger, trends: tuple[int, int], shifts: Sequence[sp.Expr]
) -> Facts:
    """For g(s) + b, a ball narrows as s moves and b follows, until the width turns or a range ends."""
    require(all(trends), "a trend on each side")
    for relation, sign in zip(("<=", ">="), trends, strict=True):
        about = "the width of the balls is monotone on each side of s = 0"
        ledger.require(about, width_trend(facts, relation, sign), facts.given)
    return _along(facts, ledger, edges_of(facts, trends), shifts)


def _along(facts: Facts, ledger: Ledger, edges: Sequence[Stops], shifts: Sequence[sp.Expr]) -> Facts:
    arcs, context = [], facts.at_the_goals
    ledger.require_real(context, *shifts, *(place for stops in edges for place in stops.values()))
    for arc in (edge(facts, stops, shift) for stops, shift in zip(edges, shifts, strict=True)):
        left, right = (ledger.simpler(end, all_of(context, arc.where)) for end in (arc.left, arc.right))
        arcs.append(replace(arc, where=ledger.simpler(arc.where, context), left=left, right=right))
    return reaching(facts, lambda kind: _of_kind(facts, ledger, arcs, kind))
