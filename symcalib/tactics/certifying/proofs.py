"""Builds the steps of a refutation. A proof knows what it needs, so it has no idle step and can be reused."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from symcalib.model.refutation import (
    ANY_SIGN,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Clash,
    Derive,
    Reason,
    Split,
    Step,
    premises,
)
from symcalib.tactics.certifying.feasibility import Facts
from symcalib.tactics.certifying.polynomials import Table

EACH_SIGN = (POSITIVE, NEGATIVE, ZERO)


class Proof(NamedTuple):
    step: Step
    needs: Facts


Rest = Callable[[Facts], Proof]


class Proofs:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._that_need: dict[int, list[Proof]] = defaultdict(list)

    def known(self, facts: Facts, number: int) -> int:
        return facts.get(number, self.table.evident[number])

    def signs(self, facts: Facts, reason: Reason) -> int:
        if isinstance(reason, int):
            return self.known(facts, reason)
        a, b = self.signs(facts, reason.parts[0]), self.signs(facts, reason.parts[-1])
        opposed = bool((a & NEGATIVE and b & POSITIVE) or (a & POSITIVE and b & NEGATIVE))
        if reason.rule == "Sum":
            return (a | b) & ~ZERO | a & b & ZERO | ZERO * opposed
        return (
            (a | b) & ZERO
            | POSITIVE * bool(a & b & ~ZERO)
            | NEGATIVE * (opposed and reason.rule == "Product")
        )

    def remembered(self, proof: Proof) -> Proof:
        for number in proof.needs:
            self._that_need[number].append(proof)
        return proof

    def split(self, facts: Facts, number: int, signs: int, yes: Rest, no: Rest) -> Proof:
        known = self.known(facts, number)
        if not known & signs or not known & ~signs:
            return (yes if known & signs else no)(facts)
        sides = []
        for side, rest in ((signs, yes), (ANY_SIGN ^ signs, no)):
            sides.append(self._with(facts, number, side, lambda more: self._normalised(more, number, rest)))  # noqa: B023
            if not known & ~sides[-1].needs.get(number, ANY_SIGN):
                return sides[-1]
        first, second = sides
        needs = self._joined(first.needs, second.needs)
        needs[number] = first.needs[number] & signs | second.needs[number] & ~signs
        return self._proof(Split(number, signs, first.step, second.step), needs)

    def by_sign(self, facts: Facts, number: int, rest: Rest) -> Proof:
        """In each case, the polynomial has just one sign."""
        return self.split(
            facts, number, POSITIVE, rest, lambda x: self.split(x, number, NEGATIVE, rest, rest)
        )

    def derive(self, facts: Facts, number: int, reason: Reason, rest: Rest) -> Proof:
        known, signs = self.known(facts, number), self.signs(facts, reason)
        if not known & ~signs:
            return rest(facts)
        proof = self._with(facts, number, signs, rest)
        wanted = proof.needs.get(number, ANY_SIGN)
        if not known & ~wanted:
            return proof
        used = {x: facts[x] for x in premises(reason) if x in facts}
        for premise in used:
            for sign in EACH_SIGN:
                if not self.signs(used | {premise: used[premise] | sign}, reason) & known & ~wanted:
                    used[premise] |= sign
        needs = proof.needs | {number: wanted | ANY_SIGN ^ self.signs(used, reason)}
        return self._proof(Derive(reason, proof.step), self._joined(needs, used))

    def _normalised(self, facts: Facts, number: int, rest: Rest) -> Proof:
        return self.derive(facts, *self.table.normal(number), rest)

    def _with(self, facts: Facts, number: int, signs: int, rest: Rest) -> Proof:
        facts = facts | {number: self.known(facts, number) & signs}
        if not facts[number]:
            return Proof(Clash(number), {number: 0})
        for proof in self._that_need[number]:
            if all(not facts.get(x, ANY_SIGN) & ~wanted for x, wanted in proof.needs.items()):
                return proof
        return rest(facts)

    def _proof(self, step: Step, needs: Facts) -> Proof:
        return Proof(step, {x: signs for x, signs in needs.items() if self.table.evident[x] & ~signs})

    @staticmethod
    def _joined(first: Facts, second: Facts) -> Facts:
        return first | {x: signs & first.get(x, ANY_SIGN) for x, signs in second.items()}
