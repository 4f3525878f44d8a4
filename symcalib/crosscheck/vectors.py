"""Real vectors and real networks, which test the reduction of a family to the one variable s = w·x."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import add
from random import Random

from flint import fmpq

from symcalib.crosscheck.arcs import inner_risk
from symcalib.crosscheck.evaluation import Values, describe, evaluate
from symcalib.crosscheck.families import Hypotheses, Range
from symcalib.crosscheck.infima import Search
from symcalib.crosscheck.instance import Instance, Regions
from symcalib.crosscheck.intervals import HALF, ONE, TOP, ZERO, Interval, greatest, least, power
from symcalib.crosscheck.links import Triple
from symcalib.crosscheck.parameters import draw_between
from symcalib.crosscheck.target import STRADDLES
from symcalib.model.problem import Networks
from symcalib.model.symbols import s

Vector = list[Interval]

_WIDTHS = (1, 2, 3, 5, 8)


class Space:
    """ℝᵈ for a random d from 2 to 5, with inputs in the ℓp norm and weights in its dual."""

    def __init__(self, p: Interval, random: Random) -> None:
        self._random, self.dimension = random, random.randint(2, 5)
        self._p = p
        self._dual = Interval(TOP) if p.rational == ONE else (Interval(ONE) - p.reciprocal()).reciprocal()

    def input(self, norm: Interval) -> Vector:
        return scaled(self._unit(self._p), norm)

    def weight(self) -> Vector:
        return self._unit(self._dual)

    def weight_towards(self, x: Vector) -> Vector:
        """A unit weight with w·x = ‖x‖."""
        return _aligned(x, self._p, self._dual)

    def perturbations(self, weights: Sequence[Vector], radius: Interval) -> Iterator[Vector]:
        """Points of the ball: for each weight the two that move w·x furthest, and random ones."""
        for weight in weights:
            steepest = _aligned(weight, self._dual, self._p)
            yield from (scaled(steepest, radius), scaled(steepest, -radius))
        yield from (self.input(radius), self.input(radius.times(draw_between(ZERO, ONE, self._random))))

    def _unit(self, p: Interval) -> Vector:
        numbers = [fmpq(self._random.choice([-5, -3, -2, -1, 1, 2, 4, 7]), 3) for _ in range(self.dimension)]
        if p.rational == 2:
            # Stereographic projection gives a rational point of the sphere.
            square = sum((number**2 for number in numbers[1:]), ZERO)
            return [Interval(number / (square + 1)) for number in (square - 1, *(2 * n for n in numbers[1:]))]
        vector = [Interval(number) for number in numbers]
        return scaled(vector, _norm(vector, p).reciprocal())


def dot(first: Vector, second: Vector) -> Interval:
    return reduce(add, (a * b for a, b in zip(first, second, strict=True)))


def scaled(vector: Vector, factor: Interval) -> Vector:
    return [entry * factor for entry in vector]


def draw_weight(span: Range, random: Random) -> Interval:
    if span.low.high >= span.high.low or (span.ends and random.randrange(4) == 0):
        return random.choice(span.ends)
    return Interval(draw_between(span.low.high, span.high.low, random))


def values_on_ball(
    function: Callable[[Vector], Interval], x: Vector, perturbations: Iterator[Vector]
) -> list[Interval]:
    return [function([a + b for a, b in zip(x, move, strict=True)]) for move in perturbations]


def perturbed_values(
    hypotheses: Hypotheses, weights: Values, space: Space, norm: Interval
) -> tuple[Interval, list[Interval]]:
    """For a real input x and a real unit weight w: w·x, and values of the hypothesis on the ball around x."""
    x, w = space.input(norm), space.weight()

    def hypothesis(point: Vector) -> Interval:
        return evaluate(hypotheses.family.expression, {**hypotheses.values, **weights, s: dot(w, point)})

    return dot(w, x), values_on_ball(hypothesis, x, space.perturbations([w], hypotheses.radius))


def escapes(values: list[Interval], lower: Interval, upper: Interval) -> bool:
    return any(value.high < lower.low or value.low > upper.high for value in values)


def impossible_hypothesis(instance: Instance, norm: Interval, regions: Regions, random: Random) -> str | None:
    """Draw one real hypothesis, and describe it if it does what the one-variable description rules out."""
    if instance.hypotheses is None:
        return None
    space = Space(evaluate(instance.problem.p, instance.values), random)
    if isinstance(instance.problem.family, Networks):
        name, triple = _real_network(instance, instance.problem.family, space, norm, random)
    else:
        name, triple = _real_expression(instance.hypotheses, space, norm, random)
    where = f"{name} in {space.dimension} dimensions, at t = {norm},"
    if triple is None:
        return f"{where} takes a value that the family's description in s rules out"
    # It may straddle unseen, or share its value with one that does.
    outcomes = (*instance.costs.at(triple), STRADDLES)
    losses = instance.charges[0].at(triple), instance.charges[1].at(triple)
    for eta in (ZERO, HALF, ONE):
        infimum = Search([region for outcome, region in regions.items() if outcome in outcomes], eta)
        if inner_risk(losses, eta).high < infimum.low:
            return f"{where} has an inner risk at η = {eta} below the infimum found for its kind"
    return None


def _real_expression(
    hypotheses: Hypotheses, space: Space, norm: Interval, random: Random
) -> tuple[str, Triple[Interval] | None]:
    weights = {symbol: draw_weight(span, random) for symbol, span in hypotheses.ranges.items()}
    place, seen = perturbed_values(hypotheses, weights, space, norm)
    triple = hypotheses.link_at(weights).triple(place)
    impossible = escapes(seen, triple.lower, triple.upper) or escapes([place], -norm, norm)
    return f"the hypothesis with {describe({s: place, **weights})}", None if impossible else triple


def _real_network(
    instance: Instance, family: Networks, space: Space, norm: Interval, random: Random
) -> tuple[str, Triple[Interval] | None]:
    """The triple holds the values that were seen on the ball, among them the two on the ray through x."""
    outer, inner = evaluate(family.outer, instance.values), evaluate(family.inner, instance.values)
    direction, width = space.input(Interval(ONE)), random.choice(_WIDTHS)
    x = scaled(direction, norm)
    units = [space.weight() if random.randrange(3) else space.weight_towards(direction) for _ in range(width)]
    shares = [random.choice([-2, -1, 1, 2, 3, 5]) for _ in units]
    total = sum(map(abs, shares)) * random.choice([-1, 1])
    neurons = [(outer.times(fmpq(k, total)), scaled(w, inner)) for k, w in zip(shares, units, strict=True)]

    def network(point: Vector) -> Interval:
        return reduce(add, (u * greatest([dot(w, point), Interval(ZERO)]) for u, w in neurons))

    value = network(x)
    inwards = least([norm, instance.radius])
    radial = iter([scaled(direction, instance.radius), scaled(direction, -inwards)])
    seen = [value, *values_on_ball(network, x, radial)]
    seen += values_on_ball(network, x, space.perturbations(units[:1], instance.radius))
    reach, change = outer * inner * norm, outer * inner * instance.radius
    impossible = escapes([value], -reach, reach) or escapes(seen, value - change, value + change)
    return f"a network of width {width}", None if impossible else Triple(least(seen), value, greatest(seen))


def _norm(vector: Vector, p: Interval) -> Interval:
    if p.low is TOP:
        return greatest(map(abs, vector))
    return power(reduce(add, (power(abs(entry), p) for entry in vector)), p.reciprocal())


def _aligned(vector: Vector, p: Interval, dual: Interval) -> Vector:
    """A vector of dual norm 1 whose product with a non-zero `vector` is its ℓp norm: equality in Hölder."""
    directions = [Interval(-ONE if entry.high < ZERO else ONE) for entry in vector]
    if p.low is TOP:
        largest = max(range(len(vector)), key=lambda index: abs(vector[index]).low)
        return [
            direction if index == largest else Interval(ZERO) for index, direction in enumerate(directions)
        ]
    raised = [d * power(abs(entry), p - Interval(ONE)) for d, entry in zip(directions, vector, strict=True)]
    return scaled(raised, _norm(raised, dual).reciprocal())
