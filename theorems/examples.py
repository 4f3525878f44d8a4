"""Random losses, links and families. The audit decides whether a draw meets a statement's hypotheses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random

import sympy as sp

from symcalib.model.statement import Example, OnInstances
from symcalib.model.symbols import s, t
from symcalib.terms import cases, compare, greatest, least

Draw = Callable[[Random], sp.Expr]


def example(loss: str | sp.Expr, **values: object) -> Example:
    """γ is 1/4 unless it is given."""
    return Example(loss, {"gamma": "1/4"} | {name: str(value) for name, value in values.items()})


def network(loss: str | sp.Expr, **values: object) -> Example:
    return replace(example(loss, **{"Lambda": 2, "W": 1} | values), family="nn")


def linked(loss: str | sp.Expr, link: str | sp.Expr, **values: object) -> Example:
    return replace(example(loss, **values), family="glm", link=link)


def written(loss: str | sp.Expr, family: str | sp.Expr, *weight: str, **values: object) -> Example:
    return replace(example(loss, **values), family=family, weight=weight)


def on_instances(*named: Example, drawn: Callable[[Random], Example], count: int) -> tuple[OnInstances]:
    """The checks of a statement that is only tested."""
    return (OnInstances(named, drawn, count),)


def quarters(random: Random, low: int, high: int) -> sp.Rational:
    """Coarse numbers coincide often, which puts draws on the boundaries of the conditions."""
    return sp.Rational(random.randint(low, high), 4)


def radius(random: Random) -> sp.Rational:
    return quarters(random, 1, 3)


def polyline(knots: Sequence[tuple[sp.Expr | int, sp.Expr | int]]) -> sp.Expr:
    """Flat outside its knots."""
    lines = [
        (y + sp.Rational(next_y - y, next_x - x) * (t - x), compare(t, "<=", next_x))
        for (x, y), (next_x, next_y) in pairwise(knots)
    ]
    return cases((knots[0][1], compare(t, "<=", knots[0][0])), *lines, (knots[-1][1], sp.true))


def any_loss(random: Random) -> sp.Expr:
    places = sorted(random.sample(range(-4, 5), 3))
    return polyline([(sp.Rational(place, 4), random.randint(0, 4)) for place in places])


def falling_loss(random: Random) -> sp.Expr:
    places, heights = sorted(random.sample(range(-4, 7), 3)), sorted(random.sample(range(6), 3), reverse=True)
    return polyline([(sp.Rational(place, 4), height) for place, height in zip(places, heights, strict=True)])


def well_shaped_loss(random: Random) -> sp.Expr:
    """Over each stretch it falls at least as far on the right as it rises on the left."""
    places = [sp.Rational(place, 4) for place in sorted(random.sample(range(1, 9), 2))]
    falls = [random.randint(1, 3) for _ in places]
    rises = [random.choice([0, fall - 1, fall]) for fall in falls]
    top = sum(falls)
    right = [(place, top - drop) for place, drop in zip(places, accumulate(falls), strict=True)]
    left = [(-place, top + gain) for place, gain in zip(places, accumulate(rises), strict=True)]
    return polyline([*reversed(left), (0, top), *right])


def falling_convex_loss(random: Random) -> sp.Expr:
    return greatest(0, *(quarters(random, 0, 6) - quarters(random, 1, 8) * t for _ in range(2)))


def convex_loss(random: Random) -> sp.Expr:
    return greatest(falling_convex_loss(random), quarters(random, 0, 4) * t - quarters(random, 0, 4))


def link(random: Random) -> sp.Expr:
    """With one kink, and steeper to the right of it."""
    return greatest(quarters(random, 0, 2) * s, quarters(random, 3, 4) * s + quarters(random, 0, 1))


def odd_link(random: Random) -> sp.Expr:
    end = quarters(random, 1, 4)
    return least(end, greatest(-end, quarters(random, 2, 8) * s))


def dead_zone(random: Random) -> sp.Expr:
    """Odd, and 0 so far out that at large radii no ball escapes."""
    end = quarters(random, 2, 4)
    return greatest(0, s - end) + least(0, s + end)


def plain(loss: Draw) -> Callable[[Random], Example]:
    return lambda random: example(loss(random), gamma=radius(random))


def on_networks(loss: Draw) -> Callable[[Random], Example]:
    return lambda random: network(loss(random), gamma=radius(random), Lambda=quarters(random, 1, 8))


def on_links(loss: Draw) -> Callable[[Random], Example]:
    return lambda random: linked(loss(random), link(random), gamma=radius(random), G=quarters(random, 5, 9))


def on_odd_families(loss: Draw) -> Callable[[Random], Example]:
    return lambda random: written(loss(random), odd_link(random), gamma=radius(random))


def rho_margin(random: Random) -> sp.Expr:
    return least(1, greatest(0, 1 - t / quarters(random, 1, 10)))
