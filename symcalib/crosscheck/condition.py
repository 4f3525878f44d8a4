"""Tests a claimed condition for calibration against Definition 2."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice, product
from random import Random
from typing import Literal

import sympy as sp
from flint import ctx
from sympy.logic.boolalg import Boolean

from symcalib.crosscheck.evaluation import FUNCTIONS, as_term, describe, evaluate, holds
from symcalib.crosscheck.gaps import Finding, compare
from symcalib.crosscheck.inputs import revealing_etas, revealing_norms
from symcalib.crosscheck.instance import Instance, Regions
from symcalib.crosscheck.intervals import HALF, PRECISION, Interval
from symcalib.crosscheck.parameters import Point, Sampler
from symcalib.crosscheck.pieces import Ratio
from symcalib.crosscheck.regions import instance_of
from symcalib.crosscheck.ties import beats_all_others, is_close, looks_tied, settled
from symcalib.crosscheck.vectors import impossible_hypothesis
from symcalib.model.evidence import RandomCheck
from symcalib.model.problem import ExpressionFamily, Networks, Problem

Offer = tuple[sp.Expr, sp.Expr] | Literal["nowhere"] | None
FindFailure = Callable[[dict[sp.Symbol, sp.Rational]], Offer]

# Budgets are counts, so that a seed fixes the result. A unit of work is about one path, arc or comparison.
_WORK_WITHOUT_WEIGHTS, _WORK = 900, 4500
# Another round of parameter points begins only below this. In a setting about signs, a unit costs less.
_WORK_FOR_ROUNDS = {True: 12000, False: 7500}
_WORK_OF_AN_OFFER = 250
_NORMS_AT_LEAST = 4
_STEPS = 10
_TIES = 3  # looked at with high precision, at each parameter point
_LOOKS_TO_REFUTE, _LOOKS_TO_CONFIRM = 8, 2  # in all, at the ties of a written setting: its terms are longer
_POINTS = {True: 6, False: 3}  # drawn at random, by the truth of the condition
_CROSSINGS = 8
_ATTEMPTS = 24
_ALTERNATIVES, _ON_EQUATIONS = 4, 3
_ORDINARY, _FAR_POINTS = 4, 4


@ctx.workprec(PRECISION)
def check_condition(
    problem: Problem, condition: Boolean, find_failure: FindFailure, seed: int
) -> RandomCheck:
    """Test that the loss is calibrated exactly where the condition holds.

    Where it does not hold, `find_failure` is given the free parameters and names a failing (t, η). It says
    "nowhere" if it has shown that there is none, and None if it cannot tell.
    """
    random = Random(seed)
    trial = _Trial(random, real_hypotheses=12 if isinstance(problem.family, Networks) else 4)
    has_no_weights = isinstance(problem.family, ExpressionFamily) and not problem.family.weights
    is_cheap = has_no_weights and problem.setting.is_about_signs
    counts = dict.fromkeys(("inside", "outside", "boundary"), 0)
    tested: set[str] = set()
    failure = None
    # A written setting brings more parameters, and so more corners in which a condition can be wrong.
    for near_ends in (False,) if problem.setting.is_plain else (False, True, False):
        if failure is not None or trial.work >= _WORK_FOR_ROUNDS[problem.setting.is_about_signs]:
            break
        points = [
            x
            for x in _parameter_points(problem, condition, random, near_ends)
            if describe(x[0]) not in tested
        ]
        trial.allowance = (_WORK_WITHOUT_WEIGHTS if is_cheap else _WORK) // max(1, len(points))
        for point, on_boundary, claimed in points:
            tested.add(describe(point))
            counts["boundary" if on_boundary else "inside" if claimed else "outside"] += 1
            if failure := trial.test(instance_of(problem, point), claimed, find_failure):
                failure = (
                    f"At {describe(point)}, {failure}." if point else f"{failure[0].upper()}{failure[1:]}."
                )
                break
    return RandomCheck(
        seed, trial.points, counts, trial.inconclusive + (not tested), trial.conclusive, failure
    )


class _Trial:
    """The tests at each parameter point, and their tally."""

    def __init__(self, random: Random, real_hypotheses: int) -> None:
        self._random, self._real_hypotheses = random, real_hypotheses
        self.allowance = 0  # of work at each parameter point
        self.points = self.inconclusive = self.conclusive = self.work = 0
        self._looks = self._most_looks = 0
        self._ties: Counter[Instance] = Counter()

    def test(self, instance: Instance, claimed: bool, find_failure: FindFailure) -> str | None:
        """The refutation, if there is one."""
        # Where a failure is claimed, a tie can only confirm it.
        self._most_looks = _LOOKS_TO_REFUTE if claimed or not self.conclusive else _LOOKS_TO_CONFIRM
        if claimed:
            failure = self._expect_calibration(instance)
        elif seen := self._first_failure(instance):
            failure = self._try_real_hypotheses(instance, *seen)
        else:
            fractions = {symbol: value.rational for symbol, value in instance.parameters.items()}
            offered = find_failure({symbol: as_term(x) for symbol, x in fractions.items() if x is not None})
            failure = self._expect_failure(instance, offered)
            self.work += _WORK_OF_AN_OFFER
        self.work += instance.work
        return failure

    def _expect_calibration(self, instance: Instance) -> str | None:
        before = self.points
        for norm, regions in self._inputs(instance):
            for eta, finding in self._findings(instance, norm, regions):
                self.inconclusive += finding is Finding.INCONCLUSIVE
                self.conclusive += finding is Finding.POSITIVE_GAP
                if finding is Finding.NO_GAP:
                    return (
                        "the condition holds, yet bad hypotheses reach the minimal inner risk"
                        f" at t = {norm}, η = {eta}"
                    )
            if reason := self._try_real_hypotheses(instance, norm, regions):
                return reason
        if self.points == before:  # With nothing allowed the claim is vacuously true.
            self.points += 1
            self.inconclusive += not instance.allowed.is_surely_empty
        return None

    def _first_failure(self, instance: Instance) -> tuple[sp.Expr, Regions] | None:
        """At the least norm and η = ½, if it is there. For a curved loss, an offer takes far longer."""
        pieces = [part.label for part in instance.loss]
        if all(isinstance(x, Ratio) and x.top.degree() <= 2 and not x.bottom.degree() for x in pieces):
            return None
        for norm, regions in islice(self._inputs(instance), 1):
            if instance.allowed.has(evaluate(norm, instance.values), half := Interval(HALF)):
                found = self._finding(instance, norm, regions, half, _STEPS) is Finding.NO_GAP
                self.conclusive += found
                return (norm, regions) if found else None
        return None

    def _expect_failure(self, instance: Instance, offered: Offer) -> str | None:
        if not isinstance(offered, tuple):
            before = self.points
            if self._finds_failure(instance):
                return None
            self.inconclusive += max(1, self.points - before)
            return offered and "the condition fails, yet the criterion holds and no failure can be found"
        norm, eta = (evaluate(number, instance.values) for number in offered)
        claim = f"the condition fails and calibration is said to fail at t = {norm}, η = {eta}"
        if not instance.admits(norm, eta):
            return f"{claim}, which is outside the problem"
        regions = instance.regions(norm)
        finding = self._finding(instance, offered[0], regions, eta, 3 * _STEPS)
        self.conclusive += finding is Finding.NO_GAP
        if finding is Finding.INCONCLUSIVE:
            self.inconclusive += 1
            if not self.conclusive:  # Another failure could refute nothing, and only confirm.
                self._finds_failure(instance)
        if finding is Finding.NOTHING_TO_SHOW:
            return f"{claim}, yet no hypothesis is bad there"
        if finding is Finding.POSITIVE_GAP:
            return f"{claim}, yet bad hypotheses stay above the minimal inner risk there"
        return self._try_real_hypotheses(instance, offered[0], regions)

    def _finds_failure(self, instance: Instance) -> bool:
        found = any(
            finding is Finding.NO_GAP
            for norm, regions in self._inputs(instance)
            for _, finding in self._findings(instance, norm, regions)
        )
        self.conclusive += found
        return found

    def _inputs(self, instance: Instance) -> Iterator[tuple[sp.Expr, Regions]]:
        for count, norm in enumerate(revealing_norms(instance, self._random), start=1):
            yield (
                instance.problem.norm if norm.rational is None else as_term(norm.rational),
                instance.regions(norm),
            )
            is_enough = count >= (_NORMS_AT_LEAST if instance.problem.setting.is_about_signs else 2)
            if is_enough and instance.work >= self.allowance:
                return

    def _findings(
        self, instance: Instance, norm: sp.Expr, regions: Regions
    ) -> Iterator[tuple[Interval, Finding]]:
        # One input stands for all where the family is that of all functions, so it can take longer.
        steps = _STEPS if instance.hypotheses else 4 * _STEPS
        for eta in revealing_etas(instance, evaluate(norm, instance.values), regions, self._random):
            yield eta, self._finding(instance, norm, regions, eta, steps)

    def _finding(
        self, instance: Instance, norm: sp.Expr, regions: Regions, eta: Interval, steps: int
    ) -> Finding:
        finding, work = compare(regions, eta, steps)
        instance.work += 1 + work
        self.points += 1
        if finding is not Finding.INCONCLUSIVE or (number := eta.rational) is None:
            return finding
        if (
            self._ties[instance] >= _TIES
            or self._looks >= self._most_looks
            or not is_close(instance, regions, number)
        ):
            return finding
        self._looks += not instance.problem.setting.is_about_signs
        if not looks_tied(regions, number):
            return finding
        self._ties[instance] += 1
        return Finding.NO_GAP if beats_all_others(regions, number) else settled(instance, norm, number)

    def _try_real_hypotheses(self, instance: Instance, norm: sp.Expr, regions: Regions) -> str | None:
        for _ in range(min(2, self._real_hypotheses)):
            self._real_hypotheses -= 1
            if reason := impossible_hypothesis(
                instance, evaluate(norm, instance.values), regions, self._random
            ):
                return reason
        return None


def _parameter_points(
    problem: Problem, condition: Boolean, random: Random, near_ends: bool
) -> list[tuple[Point, bool, bool]]:
    """Distinct points, each with whether it lies on a boundary and whether the condition holds there."""
    fixed = {symbol: evaluate(value, {}) for symbol, value in problem.values}
    sampler = Sampler(problem.parameters, problem.assumptions, random, near_ends=near_ends)
    relations = sorted(condition.atoms(sp.Rel), key=str)
    chosen: dict[str, tuple[Point, bool, bool]] = {}
    wanted = dict(_POINTS) if relations else dict.fromkeys(_POINTS, sum(_POINTS.values()))
    crossed: list[list[bool]] = []
    is_costly = condition.has(*FUNCTIONS)

    def choose(point: Point, on_boundary: bool = False) -> None:
        if (claimed := holds(condition, fixed | point)) is not None:
            chosen.setdefault(describe(point), (point, on_boundary, claimed))

    for start in chain(_on_equations(problem, condition, random), sampler.points(_ATTEMPTS)):
        claimed = holds(condition, fixed | start)
        if claimed is not None and wanted[claimed]:
            wanted[claimed] -= 1
            choose(start)
        elif not relations:
            break
        if is_costly and all(sum(kind[i] for kind in crossed) >= 2 for i in range(len(relations))):
            continue  # Each atom has been crossed twice, and its zeros take long to find.
        for on, beside in sampler.crossings(condition, start):
            # One crossing for each atom, known by the atoms that differ among its points. One that is not
            # rational tells less, since only its neighbours can be tested, so it gets a second try.
            near = beside + ([] if on is None else [on])
            kind = [len({holds(relation, point) for point in near}) > 1 for relation in relations]
            if crossed.count(kind) < (2 if on is None else 1) and len(crossed) < _CROSSINGS:
                crossed.append(kind)
                for point in near:
                    choose(point, on_boundary=point is on)
    if not problem.setting.is_plain:
        for point in _on_edges(problem, condition, random):
            choose(point, on_boundary=True)
    if (scale := _largest_constant(problem)) > _ORDINARY:
        # Answers often change where a parameter passes a constant, and ordinary draws stay below this one.
        far = Sampler(problem.parameters, problem.assumptions, random, 4 * scale)
        for point in islice(far.points(_ATTEMPTS), _FAR_POINTS):
            choose(point)
    return list(chosen.values())


def _on_equations(problem: Problem, condition: Boolean, random: Random) -> Iterator[Point]:
    """Points of the condition that meet one of its equations. Ordinary draws never do."""
    for alternative in islice(_alternatives(condition), _ALTERNATIVES):
        if any(isinstance(atom, sp.Eq) for atom in alternative):
            sampler = Sampler(problem.parameters, [*problem.assumptions, *alternative], random)
            yield from islice(sampler.points(_ATTEMPTS // 2), _ON_EQUATIONS)


def _on_edges(problem: Problem, condition: Boolean, random: Random) -> Iterator[Point]:
    """Points of the condition on each closed edge of the assumptions, where a term often drops out."""
    for edge in (part for x in problem.assumptions for part in (x.args if isinstance(x, sp.And) else [x])):
        if isinstance(edge, sp.Le | sp.Ge):
            given = [*problem.assumptions, sp.Eq(*edge.args, evaluate=False), condition]
            yield from islice(Sampler(problem.parameters, given, random).points(3), 1)


def _alternatives(formula: Boolean) -> Iterator[tuple[Boolean, ...]]:
    """Conjunctions that imply the formula. A part without an equation is left whole."""
    if isinstance(formula, sp.Or) and formula.has(sp.Eq):
        for part in formula.args:
            yield from _alternatives(part)
    elif isinstance(formula, sp.And):
        each = (islice(_alternatives(part), _ALTERNATIVES) for part in formula.args)
        yield from (tuple(chain(*choice)) for choice in product(*each))
    else:
        yield (formula,)


def _largest_constant(problem: Problem) -> int:
    terms = [problem.loss, problem.setting.target.expression, *(value for _, value in problem.values)]
    if isinstance(family := problem.family, ExpressionFamily):
        terms += [family.expression, *(end for weight in family.weights for end in (weight.low, weight.high))]
    return max((int(abs(number)) for term in terms for number in term.atoms(sp.Rational)), default=0)
