"""From signs that no point has to a clash, by sums and products that remove one variable after another.

Where a variable is linear this is the method of Fourier and Motzkin, with cases on the signs of coefficients.
A higher power is lowered by remainders, which may fail. z3 keeps the set of polynomials small.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from flint import fmpq_mpoly

from symcalib.model.refutation import ANY_SIGN, NEGATIVE, POSITIVE, ZERO, Combination, Reason
from symcalib.solver import budgets
from symcalib.tactics.certifying.feasibility import Facts, Feasibility
from symcalib.tactics.certifying.halving import by_halving
from symcalib.tactics.certifying.polynomials import product, total
from symcalib.tactics.certifying.proofs import EACH_SIGN, Proof, Proofs, Rest
from symcalib.terms.errors import OutOfEffort

_GAVE_UP = "no sums and products were found that refute one of its cases"


@dataclass(frozen=True)
class Goal:
    active: tuple[int, ...]  # monic polynomials whose signs contradict each other
    depth: int = 0
    lowered: frozenset[tuple[int, int]] = frozenset()  # polynomials, each with a variable

    def changed(self, new: Iterable[int], old: Sequence[int] = ()) -> "Goal":
        return replace(self, active=tuple(dict.fromkeys([*(x for x in self.active if x not in old), *new])))


class Elimination:
    def __init__(self, proofs: Proofs, feasibility: Feasibility) -> None:
        self.proofs, self.feasibility, self.table = proofs, feasibility, proofs.table

    def refuted(self, facts: Facts, goal: Goal) -> Proof:
        if goal.depth > budgets.ELIMINATION_DEPTH:
            raise OutOfEffort(_GAVE_UP)
        core = self.feasibility.fewest(self._among(facts, goal.active))
        goal = Goal(tuple(core), goal.depth + 1, goal.lowered)
        for number in core:
            factors = self.table[number].factor()[1] if self.table[number].total_degree() > 1 else []
            if sum(power for _, power in factors) > 1:
                return self.proofs.remembered(self._factored(facts, goal, number, factors))
        variables = sorted({x for number in core for x in self.table.degrees[number]})
        if len(variables) == 1 and self._degree(core, variables[0]) > 1 and not self._is_pinned(facts, core):
            return self.proofs.remembered(by_halving(self.proofs, facts, core, variables[0]))
        open_ones = [x for x in variables if self._degree(core, x) == 1 or self._to_lower(goal, x)]
        if not open_ones:
            raise OutOfEffort(_GAVE_UP)
        variable = min(open_ones, key=lambda x: self._cost(facts, core, x))
        return self.proofs.remembered(self._without(facts, goal, variable))

    def _among(self, facts: Facts, numbers: Iterable[int]) -> Facts:
        return {x: facts[x] for x in numbers if x in facts}

    def _is_pinned(self, facts: Facts, core: list[int]) -> bool:
        return any(facts[x] == ZERO and self.table[x].total_degree() == 1 for x in core)

    def _then(self, goal: Goal) -> Rest:
        return lambda facts: self.refuted(facts, goal)

    def _degree(self, numbers: Iterable[int], variable: int) -> int:
        return max(self.table.degrees[x].get(variable, 0) for x in numbers)

    def _having(self, numbers: Iterable[int], variable: int) -> list[int]:
        found = (x for x in numbers if variable in self.table.degrees[x])
        return sorted(found, key=lambda x: (self._degree([x], variable), self.feasibility.hardness(x)))

    def _leader(self, number: int, variable: int) -> fmpq_mpoly:
        return self.table.coefficients(self.table[number], variable)[-1]

    def _to_lower(self, goal: Goal, variable: int) -> list[int]:
        curved = (x for x in self._having(goal.active, variable) if self._degree([x], variable) > 1)
        return [x for x in curved if (x, variable) not in goal.lowered]

    def _cost(self, facts: Facts, core: list[int], variable: int) -> tuple[int, ...]:
        having = self._having(core, variable)
        leaders = [self.table.through_monic(self._leader(x, variable))[0] for x in having]
        is_solved = any(facts[x] == ZERO and self._degree([x], variable) == 1 for x in having)
        unknown = sum(self.proofs.known(facts, x) not in EACH_SIGN for x in set(leaders))
        growth = sum(self.feasibility.hardness(x)[0] for x in leaders)
        return 1 if is_solved else self._degree(having, variable), unknown + growth, len(having)

    def _factored(
        self, facts: Facts, goal: Goal, number: int, factors: list[tuple[fmpq_mpoly, int]]
    ) -> Proof:
        powers = {self.table.through_monic(factor)[0]: power for factor, power in factors}
        order = sorted(powers, key=lambda x: (x not in facts, self.feasibility.hardness(x)))
        squares = [Combination("Square", (x,)) for x in order for _ in range(powers[x] // 2)]
        reason = product(*squares, *(x for x in order if powers[x] % 2))

        def done(facts: Facts) -> Proof:
            return self.proofs.derive(facts, number, reason, self._then(goal.changed(order, [number])))

        def from_factor(facts: Facts, i: int) -> Proof:
            signs = self.proofs.signs(facts, reason)
            if not signs & facts[number] or not signs & ~facts[number]:
                return done(facts)
            if i < len(order) - 1:
                return self.proofs.by_sign(facts, order[i], lambda more: from_factor(more, i + 1))
            fitting = [
                x for x in EACH_SIGN if self.proofs.signs(facts | {order[i]: x}, reason) & facts[number]
            ]
            return self.proofs.split(facts, order[i], sum(fitting), done, done)

        return from_factor(facts, 0)

    def _without(self, facts: Facts, goal: Goal, variable: int) -> Proof:
        having = self._having(goal.active, variable)
        equation = next((x for x in having if facts[x] == ZERO), None)
        others = [x for x in having if x != equation]
        if equation is not None:
            others = [x for x in others if self._degree([x], variable) >= self._degree([equation], variable)]
        is_solved = equation is not None and bool(others)
        for number in [equation] if equation is not None and is_solved else having:
            if (split := self._prepared(facts, goal, number, variable)) is not None:
                return split
            # Its sign may be part of the contradiction that is left.
            goal = goal.changed([self.table.through_monic(self._leader(number, variable))[0]])
        if equation is not None and is_solved:
            rests = [self._remainder(x, equation, variable)[1:] for x in others]
            is_linear = self._degree([equation], variable) == 1
            return self._derived(facts, goal.changed((), having if is_linear else others), rests)
        if self._degree(having, variable) == 1:
            rests = [self._remainder(a, b, variable)[1:] for a, b in combinations(having, 2)]
            return self._derived(facts, goal.changed((), having), rests)
        return self._lowered(facts, goal, self._to_lower(goal, variable)[-1], variable)

    def _prepared(self, facts: Facts, goal: Goal, number: int, variable: int) -> Proof | None:
        """The cases that give it a side and its leading coefficient a sign. None if it has both."""
        coefficient = self._leader(number, variable)
        leader, reason = self.table.through_monic(coefficient)
        if facts[number] == NEGATIVE | POSITIVE:
            return self.proofs.by_sign(facts, number, self._then(goal))
        if self.proofs.known(facts, leader) == ZERO:
            power = self.table.generators[variable] ** self._degree([number], variable)
            shorter = self.table[number] - coefficient * power
            derivation = self.table.monic(shorter, total(number, product(self.table.number(-power), reason)))
            return self._derived(facts, goal.changed([leader], [number]), [derivation])
        if self.proofs.known(facts, leader) not in EACH_SIGN:
            return self.proofs.by_sign(facts, leader, self._then(goal.changed([leader])))
        return None

    def _remainder(self, number: int, divisor: int, variable: int) -> tuple[int, int, Reason]:
        """The quotient and the remainder, both monic, and how the sign of the remainder follows."""
        leader, degree = self._leader(divisor, variable), self._degree([divisor], variable)
        rest, quotient, scales = self.table[number], self.table.ring.constant(0), []
        while len(parts := self.table.coefficients(rest, variable)) > degree:
            term = parts[-1] * self.table.generators[variable] ** (len(parts) - 1 - degree)
            rest, quotient = rest * leader - term * self.table[divisor], quotient * leader - term
            scales.append(self.table.through_monic(leader)[1])
        monic, multiplier = self.table.through_monic(quotient)
        return monic, *self.table.monic(rest, total(product(number, *scales), product(multiplier, divisor)))

    def _derived(self, facts: Facts, goal: Goal, derivations: Sequence[tuple[int, Reason]]) -> Proof:
        useful = [each for each in derivations if self.proofs.signs(facts, each[1]) != ANY_SIGN]
        goal = goal.changed(number for number, _ in useful)

        def from_derivation(facts: Facts, i: int) -> Proof:
            if i == len(useful):
                return self.refuted(facts, goal)
            return self.proofs.derive(facts, *useful[i], lambda more: from_derivation(more, i + 1))

        return from_derivation(facts, 0)

    def _lowered(self, facts: Facts, goal: Goal, number: int, variable: int) -> Proof:
        """Where its slope has a sign, it is bounded by its values at the bounds of the variable."""
        slope = self.table.through_monic(self.table[number].derivative(variable))[0]
        degree = self._degree([number], variable)
        lower = [x for x in self._having(goal.active, variable) if self._degree([x], variable) <= degree]
        divisors = list(dict.fromkeys([slope, *(x for x in lower if x != number)]))
        goal = replace(goal, lowered=goal.lowered | {(number, variable)})

        def from_divisor(facts: Facts, goal: Goal, i: int) -> Proof:
            if core := self.feasibility.contradiction(self._among(facts, goal.changed((), [number]).active)):
                return self.refuted(facts, replace(goal, active=tuple(core)))
            if i == len(divisors):
                return self.refuted(facts, goal)
            quotient, rest, reason = self._remainder(number, divisors[i], variable)
            later = goal.changed([divisors[i], quotient, rest])

            def derived(facts: Facts) -> Proof:
                return self.proofs.derive(facts, rest, reason, lambda more: from_divisor(more, later, i + 1))

            def sided(facts: Facts) -> Proof:
                sides = (POSITIVE | ZERO, NEGATIVE | ZERO)
                side = min(sides, key=lambda x: self.proofs.signs(facts | {quotient: x}, reason) == ANY_SIGN)
                weak, strict = (self.proofs.signs(facts | {quotient: x}, reason) for x in (side, side ^ ZERO))
                if weak != strict:
                    return self.proofs.by_sign(facts, quotient, derived)
                return self.proofs.split(facts, quotient, side, derived, derived)

            leader = self.table.through_monic(self._leader(divisors[i], variable))[0]
            return self.proofs.by_sign(facts, leader, lambda x: self._one_sided(x, divisors[i], sided))

        return from_divisor(facts, goal, 0)

    def _one_sided(self, facts: Facts, number: int, rest: Rest) -> Proof:
        if ~self.proofs.known(facts, number) & (NEGATIVE | POSITIVE):
            return rest(facts)
        return self.proofs.split(facts, number, POSITIVE, rest, rest)
