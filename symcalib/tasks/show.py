"""From a loss to the conditions under which it has each property, and a point that shows each failure."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations

import sympy as sp

from symcalib.checks.sampling.grid import pair_where, parameter_points
from symcalib.model.problem import Problem
from symcalib.model.survey import Failure, Finding
from symcalib.model.symbols import t
from symcalib.solver import shape
from symcalib.solver.solver import Solver, Values
from symcalib.tactics import domain, engine
from symcalib.tasks.worker import Progress
from symcalib.terms import (
    Formula,
    absolute,
    all_of,
    between,
    compare,
    greatest,
    least,
    negation,
    sorted_symbols,
    substitute,
    supremum,
)
from symcalib.terms.errors import Contradiction, Undecided

PROPERTIES = ("continuous", "bounded", "convex", "non_increasing", "quasi_concave_even")

_TRIALS = 3  # values of the parameters at which a property is tested


def admissible(problem: Problem) -> Iterator[Progress[Finding]]:
    """The assumptions, with those that the loss needs in order to have a value everywhere."""
    stage = engine.Stage("finding where the loss is defined", (domain.where_defined,))
    yield Progress(stage.activity, Finding())
    try:
        yield Progress("done", Finding(engine.apply_stage(stage, engine.start(problem))[0].given))
    except Undecided as obstacle:
        yield Progress("done", Finding(reason=str(obstacle)))


def finding(
    name: str, loss: sp.Expr, assumptions: tuple[Formula, ...], seed: int
) -> Iterator[Progress[Finding]]:
    yield Progress(f"testing whether the loss is {name.replace('_', ' ')}", Finding())
    survey = _Survey(name, loss, all_of(*assumptions), seed)
    try:
        condition = survey.condition()
        yield Progress("finding a point that shows the failure", Finding(condition))
        yield Progress("done", Finding(condition, survey.failure(condition)))
    except Undecided as obstacle:
        yield Progress("done", Finding(reason=str(obstacle)))


class _Survey:
    """One property of one loss."""

    def __init__(self, name: str, loss: sp.Expr, given: Formula, seed: int) -> None:
        self.name, self.loss, self.given, self.seed = name, loss, given, seed
        self.parameters = [symbol for symbol in sorted_symbols(loss, given) if symbol != t]
        self.solver = Solver(sorted(self.parameters, key=lambda symbol: not loss.has(symbol)))
        self.later = shape.unused("later", loss, given)
        self.compared = loss + substitute(loss, {t: -t}) if name == "quasi_concave_even" else loss
        rises = compare(self.compared, "<", substitute(self.compared, {t: self.later}))
        # What two margins t < later satisfy if they refute the property.
        self.refutes: Formula | None = {
            "convex": negation(shape.below_chord(loss, t, self.later)),
            "non_increasing": rises,
            "quasi_concave_even": all_of(compare(t, ">=", 0), rises),
        }.get(name)

    def condition(self) -> Formula:
        if self._always_fails():
            return sp.false
        proves = partial(self.solver.proves, given=self.given)
        arguments = (proves,) if self.name in ("continuous", "convex") else ()
        found = self.solver.condition(getattr(shape, self.name)(self.loss, t, *arguments), self.given)
        if any(self.solver.counterexample(claim) is not None for claim in found.claims):
            raise Contradiction("the symbolic check failed")
        for values in parameter_points(self.parameters, all_of(self.given, found.term), _TRIALS, self.seed):
            if pair := self._tried(values):
                raise Contradiction(f"the random check failed at {values | pair}")
        return found.term

    def failure(self, condition: Formula) -> Failure | None:
        """None if there is none, or if the solver cannot name one."""
        if condition is sp.true:
            return None
        where = all_of(self.given, negation(condition))
        try:
            values = self._parameters(where)
            find = {"continuous": self._at_a_jump, "bounded": self._beyond_bounds}
            found = find.get(self.name, self._at_two_margins)(values)
        except Undecided:
            return None
        if found is None:
            raise Contradiction(f"no point confirms the failure at {values}")
        return found

    def _always_fails(self) -> bool:
        """Whether two margins that refute the property for some parameters are proved to for all."""
        if not self.parameters:
            return self._tried({}) is not None
        for values in parameter_points(self.parameters, self.given, _TRIALS, self.seed):
            if (pair := self._tried(values)) is None:
                break
            if self.solver.proves(substitute(self.refutes, pair), self.given):
                return True
        return False

    def _parameters(self, where: Formula) -> Values:
        with suppress(Undecided):
            if (values := self.solver.search(where, {}, self.parameters)) is not None:
                return values
        for values in parameter_points(self.parameters, where, 1, self.seed):
            return values
        raise Undecided("no values of the parameters were found")

    def _tried(self, values: Values) -> Values | None:
        return None if self.refutes is None else pair_where(self.refutes, values, t, self.later)

    def _at_two_margins(self, values: Values) -> Failure | None:
        in_order = all_of(compare(t, "<", self.later), self.refutes)
        pair = self._tried(values) or self.solver.search(in_order, values, [t, self.later])
        if pair is None:
            return None
        first, last = pair[t], pair[self.later]
        margins = (first, (first + last) / 2, last) if self.name == "convex" else (first, last)
        return Failure(values, margins, tuple(self._value(self.compared, values | {t: x}) for x in margins))

    def _at_a_jump(self, values: Values) -> Failure | None:
        loss = substitute(self.loss, values)
        try:
            places = self._edges(loss)
        except Undecided:
            places = [*(self.solver.search(negation(shape.cases_meet(loss)), {}, [t]) or {}).values()]
        for place in places:
            if not self._is_true(shape.continuous_at(loss, t, place)):
                return Failure(values, (place,), (self._value(loss, {t: place}),))
        return None

    def _beyond_bounds(self, values: Values) -> Failure | None:
        """At either end of the line, or where one case meets another."""
        loss = substitute(self.loss, values)
        places = self._edges(loss)
        apart = least(1, *(absolute(first - second) / 2 for first, second in combinations(places, 2)))
        near = {
            -sp.oo: compare(t, "<=", least(0, *places) - 1),
            sp.oo: compare(t, ">=", greatest(0, *places) + 1),
            **{place: between(place - apart, t, place + apart) for place in places},
        }
        for place, where in near.items():
            for sign in (1, -1):
                if not self._is_true(compare(supremum(t, where, sign * loss), "<", sp.oo)):
                    return Failure(values, (place,), (sign * sp.oo,))
        return None

    def _edges(self, loss: sp.Expr) -> list[sp.Expr]:
        return [place for place, real in shape.possible_jumps(loss, t) if self._is_true(real)]

    def _is_true(self, sentence: Formula) -> bool:
        return self.solver.condition(sentence, sp.true).term is sp.true

    def _value(self, term: sp.Expr, values: Values) -> sp.Expr:
        """At numbers, where the solver settles the cases that the term language leaves open."""
        return self.solver.eventually(substitute(term, values), t)
