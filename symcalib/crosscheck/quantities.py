"""Tests claims about δ, ψ and uniformity against Definition 4, and bounds δ and ψ where none is made."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random

import sympy as sp
from flint import ctx, fmpq
from sympy.logic.boolalg import Boolean

from symcalib.crosscheck.evaluation import as_term, describe, evaluate
from symcalib.crosscheck.excesses import Excesses
from symcalib.crosscheck.gaps import infimum
from symcalib.crosscheck.instance import Instance
from symcalib.crosscheck.intervals import HALF, ONE, PRECISION, ZERO, End, Interval, least
from symcalib.crosscheck.parameters import Point, Sampler
from symcalib.crosscheck.regions import instance_of
from symcalib.crosscheck.replacing import replaced
from symcalib.model.evidence import RandomCheck, Witness
from symcalib.model.problem import Problem
from symcalib.model.quantity import Enclosure, Question, uniform_delta
from symcalib.model.symbols import eta, gamma, t

# Budgets are counts, so that a seed fixes the result.
_DRAWS, _CROSSINGS = 6, 4
_POINTS_TO_CHECK, _STEPS_TO_CHECK = 24, 6
_POINTS_TO_BOUND, _STEPS_TO_BOUND = 400, 30
_DECIMALS = 10**5

# At a point: what is claimed, its enclosure from the definition, and the inputs evaluated for it.
Comparison = tuple[Interval, Interval, int]


def check_quantity(
    question: Question, assumptions: Sequence[Boolean], value: sp.Expr, seed: int
) -> RandomCheck:
    def compare(point: Point) -> Iterator[Comparison]:
        instance = instance_of(question.problem, point)
        excesses = _excesses(question, instance, _STEPS_TO_CHECK)
        found = _enclosing(question, instance, excesses, _POINTS_TO_CHECK)
        yield evaluate(value, point), found(evaluate(question.epsilon, point)), excesses.points

    return _check(question, [*assumptions, *question.restrictions, *_allowed(question)], value, compare, seed)


def check_least_risks(
    question: Question, assumptions: Sequence[Boolean], surrogate: sp.Expr, target: sp.Expr, seed: int
) -> RandomCheck:
    def compare(point: Point) -> Iterator[Comparison]:
        norm, probability = (evaluate(x if fixed is None else fixed, point) for x, fixed in places)
        regions = instance_of(question.problem, point).regions(norm)
        yield evaluate(surrogate, point), infimum(regions, regions, probability), 1
        if all(x.inhabited for x in regions.values()):
            yield evaluate(target, point), least(x.inner_risk(probability) for x in regions), 0

    places = ((t, question.norm), (eta, question.eta))
    ranges = [bound for x, fixed in places if fixed is None for bound in (x >= 0, x <= 1)]
    return _check(
        question,
        [*assumptions, *question.restrictions, *ranges, *_allowed(question, t, eta)],
        target,
        compare,
        seed,
    )


def check_uniformity(problem: Problem, condition: Boolean, vanishing: Boolean, seed: int) -> RandomCheck:
    """Test that δ is positive where the condition holds, and 0 even at ε = 1 where `vanishing` does."""
    counts, points, inconclusive, conclusive = {"inside": 0, "outside": 0}, 0, 0, 0
    if not problem.setting.is_plain:  # No mistake need cost the target as much as 1.
        vanishing = sp.false
    with ctx.workprec(PRECISION):
        for region, where, place in (("inside", condition, HALF), ("outside", vanishing, ONE)):
            sampler = Sampler(problem.parameters, [*problem.assumptions, where], Random(seed))
            for point in islice(sampler.points(4 * _DRAWS * (where is not sp.false)), _DRAWS // 2):
                excesses = _excesses(uniform_delta(problem), instance_of(problem, point), _STEPS_TO_CHECK)
                found = excesses.delta(Interval(place), None, _POINTS_TO_CHECK)
                counts[region] += 1
                points += excesses.points
                if found.high <= ZERO if region == "inside" else found.low > ZERO:
                    failure = (
                        f"At {describe(point) or 'these values'}, the definition gives δ({place}) = {found}."
                    )
                    return RandomCheck(seed, points, counts, inconclusive, conclusive, failure)
                if found.low > ZERO if region == "inside" else found.bounded:
                    conclusive += 1
                else:
                    inconclusive += excesses.points
    return RandomCheck(seed, points, counts, inconclusive, conclusive)


def check_limit_witness(problem: Problem, witness: Witness) -> str | None:
    """None if the risk is the minimal one, and mistakes come as close to it as the definition can tell."""
    with ctx.workprec(PRECISION):
        instance = instance_of(problem, {x: evaluate(value, {}) for x, value in witness.parameters.items()})
        norm, probability, risk = (evaluate(x, {}) for x in (witness.t, witness.eta, witness.risk))
        regions = instance.regions(norm)
        if not infimum(regions, regions, probability).meets(risk):
            return f"{witness.risk} is not the minimal inner risk"
        if not problem.setting.is_plain:
            return None
        found = Excesses(instance, None, _STEPS_TO_CHECK).delta(Interval(ONE), probability, _POINTS_TO_CHECK)
        return f"every mistake has an excess of at least {found.low}" if found.low > ZERO else None


def enclosures(question: Question, places: Sequence[sp.Expr]) -> Iterator[Enclosure]:
    """Bounds at these values of ε, rounded outwards, for a question with no other symbol."""
    with ctx.workprec(PRECISION):
        # A radius that is still a symbol plays no part.
        instance = instance_of(
            question.problem, {gamma: Interval(HALF)} if question.problem.radius == gamma else {}
        )
        excesses = _excesses(question, instance, _STEPS_TO_BOUND)
        share = 1 if question.name == "psi" else min(len(places), 4)
        found = _enclosing(question, instance, excesses, _POINTS_TO_BOUND // share)
        for place in places:
            bounds = found(evaluate(place, {}))
            yield Enclosure(place, _rounded(bounds, bounds.low, -1), _rounded(bounds, bounds.high, 1))


def _allowed(question: Question, *also: sp.Symbol) -> list[Boolean]:
    """The setting's restrictions on the norm and η, as far as no infimum runs over them."""
    places = {x: x for x in also} | {
        x: y for x, y in ((t, question.norm), (eta, question.eta)) if y is not None
    }
    bound = {t, eta} - places.keys()
    return [replaced(x, places) for x in question.problem.setting.restrictions if not x.free_symbols & bound]


def _rounded(bounds: Interval, end: End, direction: int) -> sp.Expr:
    if not isinstance(end, fmpq):
        return end.sign * sp.oo
    return (
        as_term(end)
        if bounds.exact
        else direction * sp.ceiling(direction * as_term(end) * _DECIMALS) / _DECIMALS
    )


def _excesses(question: Question, instance: Instance, steps: int) -> Excesses:
    return Excesses(
        instance, None if question.norm is None else evaluate(question.norm, instance.values), steps
    )


def _enclosing(
    question: Question, instance: Instance, excesses: Excesses, budget: int
) -> Callable[[Interval], Interval]:
    if question.name == "psi":
        return excesses.psi(budget)
    probability = None if question.eta is None else evaluate(question.eta, instance.values)
    return lambda place: excesses.delta(place, probability, budget)


def _check(
    question: Question,
    assumptions: list[Boolean],
    value: sp.Expr,
    compare: Callable[[Point], Iterator[Comparison]],
    seed: int,
) -> RandomCheck:
    symbols = {*question.problem.parameters, *(x for part in assumptions for x in part.free_symbols)}
    counts, points, inconclusive, conclusive = {"inside": 0, "boundary": 0}, 0, 0, 0
    with ctx.workprec(PRECISION):
        chosen = _points(Sampler(sorted(symbols, key=str), assumptions, Random(seed)), value)
        for point, region in chosen:
            counts[region] += 1
            for claimed, found, evaluated in compare(point):
                points += evaluated
                if not claimed.meets(found):
                    place = f"At {describe(point)}, the" if point else "The"
                    failure = f"{place} formula gives {claimed} and the definition {found}."
                    return RandomCheck(seed, points, counts, inconclusive, conclusive, failure)
                if all(x.bounded or x.exact for x in (claimed, found)):
                    conclusive += 1
                else:
                    inconclusive += evaluated
    return RandomCheck(seed, points, counts, inconclusive + (not chosen), conclusive)


def _points(sampler: Sampler, value: sp.Expr) -> list[tuple[Point, str]]:
    """Random points, and some at which the formula passes from one case to the next."""
    starts = list(islice(sampler.points(4 * _DRAWS), _DRAWS))
    on_boundary = [
        point
        for relation, start in zip(sorted(value.atoms(sp.Rel), key=str)[:_CROSSINGS], starts, strict=False)
        for point, _ in sampler.crossings(relation, start)
        if point is not None
    ]
    labelled = [(x, "inside") for x in starts] + [(x, "boundary") for x in on_boundary[:_CROSSINGS]]
    return list({describe(point): (point, region) for point, region in labelled}.values())
