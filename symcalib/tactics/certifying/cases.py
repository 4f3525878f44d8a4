"""A refutation of clauses, which may be proposed on the way.

It takes a point of the current case and a clause that is false there, and splits on the signs behind that.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from random import Random

from flint import fmpq

from symcalib.model.refutation import ANY_SIGN, ZERO, Absurd, Refutation, polynomials_in, steps_of
from symcalib.tactics.certifying.elimination import Elimination, Goal
from symcalib.tactics.certifying.evaluation import SIGNS, Numbers, Point, Trace
from symcalib.tactics.certifying.feasibility import Facts, Feasibility
from symcalib.tactics.certifying.polynomials import Table, sign_of
from symcalib.tactics.certifying.proofs import EACH_SIGN, Proof, Proofs
from symcalib.terms import Formula, negation
from symcalib.terms.errors import Undecided


@dataclass(frozen=True)
class Clause:
    name: Hashable  # by which the script finds its hypothesis
    fails: Callable[[Numbers], bool]

    def fails_at(self, point: Point) -> bool:
        at = Numbers(point)
        return at.attempt(lambda: self.fails(at))


def assuming(formula: Formula, name: Hashable = None) -> Clause:
    opposite = negation(formula)
    return Clause(name or formula, lambda at: at.shows(opposite))


class Unrefuted(Undecided):
    """No clause is false at the point."""

    def __init__(self, point: Point) -> None:
        super().__init__("one of its cases is left open")
        self.point = point


Proposal = Callable[[Point, Clause | None], Clause | None]  # gets the clause that served last


class Cases:
    def __init__(self, given: Sequence[Clause], propose: Proposal = lambda point, last: None) -> None:
        self.given, self.propose = given, propose
        self.table = Table()
        self.proofs, self.feasibility = Proofs(self.table), Feasibility(self.table)
        self.elimination = Elimination(self.proofs, self.feasibility)
        self._random = Random(0)

    def refutation(self) -> Refutation:
        root = self._at({}, {}, None).step
        steps, table = steps_of(root), self.table
        polynomials = {x: table.monomials(x) for step in steps for x in polynomials_in(step)}
        auxiliaries = tuple(each.clause for each in table.defined.values())
        return Refutation(root, tuple(table.symbols), polynomials, auxiliaries)

    def _at(self, facts: Facts, point: Point, last: Clause | None) -> Proof:
        clause = next((each for each in self.given if each.fails_at(point)), None)
        if clause is None:
            clause = last = self.propose(point, last)
        trace = Trace(point, self.table, lambda number: self._implied(facts, number))
        if clause is None or not trace.attempt(lambda: clause.fails(trace)):
            raise Unrefuted(point)
        needs: Facts = {}
        asked = [each for each in dict.fromkeys(trace.asked) if self.table.degrees[each[0]]]
        for number, signs in asked:
            needs[number] = needs.get(number, ANY_SIGN) & signs
        leaf = Proof(Absurd(clause.name, tuple(trace.swapped)), needs)
        return self.proofs.remembered(self._towards(facts, asked, leaf, last))

    def _towards(self, facts: Facts, asked: list[tuple[int, int]], leaf: Proof, last: Clause | None) -> Proof:
        """The point itself lies in every first branch."""
        asked = [(number, signs) for number, signs in asked if facts.get(number, ANY_SIGN) & ~signs]
        if not asked:
            return leaf
        number, signs = asked[0]

        def onwards(facts: Facts) -> Proof:
            return self._towards(facts, asked[1:], leaf, last)

        for each in self.table.defined.values():
            is_root = each.clause.kind == "square_root"
            own_sign = (self.table.number(self.table.generators[each.variable]), SIGNS[">="])
            if asked[0] == (each.equation, ZERO) or (is_root and asked[0] == own_sign):
                needs = {each.of: SIGNS[">=" if is_root else "!="], number: ANY_SIGN ^ signs}
                absurd = Proof(Absurd(each.clause, ()), needs)
                return self.proofs.split(facts, number, signs, onwards, lambda _: absurd)  # noqa: B023
        return self.proofs.split(facts, number, signs, onwards, lambda more: self._elsewhere(more, last))

    def _elsewhere(self, facts: Facts, last: Clause | None) -> Proof:
        normal = {x: signs for x, signs in facts.items() if self.table.normal(x)[0] == x}
        found = self.feasibility.point(normal)
        if isinstance(found, list):
            return self.elimination.refuted(facts, Goal(tuple(found)))
        return self._at(facts, self._shaken(found, normal), last)

    def _implied(self, facts: Facts, number: int) -> int:
        normal, reason = self.table.normal(number)
        known = self.proofs.known(facts, normal)
        return sum(x for x in EACH_SIGN if self.proofs.signs(facts | {number: x}, reason) & known)

    def _shaken(self, point: Point, facts: Facts) -> Point:
        """z3 likes coincidences, and what is proposed for one may serve nowhere else."""
        values = [point.get(x, fmpq(0)) for x in self.table.symbols]
        values += [fmpq(0)] * (len(self.table.generators) - len(values))
        for symbol in point:
            i = self.table.symbols[symbol]
            moved = [(self.table[x], signs) for x, signs in facts.items() if i in self.table.degrees[x]]
            old, step = values[i], fmpq(self._random.randrange(100, 1000), 2**14)
            for new in (old + step, old - step, old + step / 64, old - step / 64, old):
                values[i] = new
                if all(sign_of(polynomial(*values)) & signs for polynomial, signs in moved):
                    break
        return {x: values[self.table.symbols[x]] for x in point}
