"""Tests closed forms of M̲ and M̄ against the extremes of the hypothesis on the ball."""

from itertools import cycle, islice
from random import Random

import sympy as sp
from flint import ctx, fmpq
from sympy.logic.boolalg import Boolean

from symcalib.crosscheck.evaluation import describe, evaluate
from symcalib.crosscheck.families import Hypotheses
from symcalib.crosscheck.intervals import ONE, PRECISION, ZERO, Interval
from symcalib.crosscheck.links import Link
from symcalib.crosscheck.parameters import Sampler, draw_between
from symcalib.crosscheck.vectors import Space, draw_weight, escapes, perturbed_values
from symcalib.model.evidence import RandomCheck
from symcalib.model.problem import ExpressionFamily
from symcalib.model.symbols import s

_HYPOTHESES = 16
_STRETCHES = 6  # of each hypothesis
_WIDE = fmpq(1, 10**6)  # enclosures wider than this do not count as agreeing


@ctx.workprec(PRECISION)
def check_bounds(
    family: ExpressionFamily,
    radius: sp.Expr,
    assumptions: tuple[Boolean, ...],
    lower: sp.Expr,
    upper: sp.Expr,
    seed: int,
    p: sp.Expr | int = 2,
) -> RandomCheck:
    """The closed forms are written in s, the weights and the parameters, for |s| ≤ 1."""
    random = Random(seed)
    symbols = family.parameters.union(*(term.free_symbols for term in (radius, *assumptions, lower, upper)))
    symbols -= {s, *(weight.symbol for weight in family.weights)}
    ordered = [sp.Le(weight.low, weight.high, evaluate=False) for weight in family.weights]
    sampler = Sampler(sorted(symbols, key=str), [*assumptions, *ordered, sp.Gt(radius, 0)], random)
    parameter_points = list(islice(sampler.points(2 * _HYPOTHESES), _HYPOTHESES))
    points, inconclusive, conclusive = 0, int(not parameter_points), 0

    def result(failure: str | None) -> RandomCheck:
        return RandomCheck(seed, points, {"inside": len(parameter_points)}, inconclusive, conclusive, failure)

    for parameters in islice(cycle(parameter_points), _HYPOTHESES):
        hypotheses = Hypotheses(family, parameters, evaluate(radius, parameters), ONE)
        weights = {symbol: draw_weight(span, random) for symbol, span in hypotheses.ranges.items()}
        link = hypotheses.link_at(weights)
        for place in _revealing_places(link, random):
            values = parameters | weights | {s: place}
            triple = link.triple(place)
            points += 1
            agrees = True
            for name, form, actual in (("M̲", lower, triple.lower), ("M̄", upper, triple.upper)):
                claimed = evaluate(form, values)
                if not claimed.meets(actual):
                    return result(f"At {describe(values)}, {name} is {actual}, not {claimed}.")
                agrees &= abs(claimed - actual).high <= _WIDE
            conclusive += agrees
            inconclusive += not agrees
        points += 1
        space = Space(evaluate(sp.S(p), parameters), random)
        place, seen = perturbed_values(hypotheses, weights, space, Interval(draw_between(ZERO, ONE, random)))
        values = parameters | weights | {s: place}
        if escapes(seen, evaluate(lower, values), evaluate(upper, values)):
            return result(f"At {describe(values)}, a perturbation in {space.dimension} dimensions escapes.")
    return result(None)


def _revealing_places(link: Link, random: Random) -> list[Interval]:
    """Values of s at which the true bounds change their form, and between those."""
    paths = link.paths(Interval(ONE))
    chosen = random.sample(paths, min(len(paths), _STRETCHES))
    places = [x for low, high, _ in chosen for x in (low, draw_between(low, high, random))]
    return [Interval(x) for x in (*places, ZERO, ONE, draw_between(-ONE, ONE, random))]
