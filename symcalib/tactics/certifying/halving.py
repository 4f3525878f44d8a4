"""Refutes signs of irreducible polynomials in one variable, by Bernstein's form on short intervals."""

from functools import reduce
from math import comb

from flint import fmpq, fmpq_mpoly

from symcalib.model.refutation import NEGATIVE, POSITIVE, ZERO, Reason
from symcalib.solver import budgets
from symcalib.tactics.certifying.feasibility import Facts
from symcalib.tactics.certifying.polynomials import Table, product, total
from symcalib.tactics.certifying.proofs import Proof, Proofs
from symcalib.terms.errors import OutOfEffort

End = fmpq | None  # None is infinite


def by_halving(proofs: Proofs, facts: Facts, core: list[int], variable: int) -> Proof:
    table, x = proofs.table, proofs.table.generators[variable]
    bounds = {p: -_at_zero(table[p]) for p in core if table[p].total_degree() == 1}

    def between(facts: Facts, low: End, high: End, depth: int) -> Proof:
        for number in core if low is not None or high is not None else ():
            reason = _form(table, number, variable, low, high)
            if not proofs.signs(facts, reason) & facts[number]:
                return proofs.derive(facts, number, reason, lambda more: between(more, low, high, depth + 1))
        if depth > budgets.HALVINGS:
            raise OutOfEffort("halving did not refute one of its cases")
        middle = _inside(low, high)
        return proofs.split(
            facts,
            table.number(x - middle),
            NEGATIVE | ZERO,
            lambda more: between(more, low, middle, depth + 1),
            lambda more: between(more, middle, high, depth + 1),
        )

    low = max((end for p, end in bounds.items() if not facts[p] & NEGATIVE), default=None)
    high = min((end for p, end in bounds.items() if not facts[p] & POSITIVE), default=None)
    return between(facts, low, high, 0)


def _inside(low: End, high: End) -> fmpq:
    if low is not None:
        return low + abs(low) + 1 if high is None else (low + high) / 2
    return fmpq(0) if high is None else high - abs(high) - 1


def _at_zero(polynomial: fmpq_mpoly) -> fmpq:
    return polynomial(*[fmpq(0)] * polynomial.context().nvars())


def _form(table: Table, number: int, variable: int, low: End, high: End) -> Reason:
    """As a sum of products of x − low and x − high."""
    x, degree = table.generators[variable], table.degrees[number][variable]
    start = next(end for end in (low, high) if end is not None)
    shifted = table[number].compose(*(y + start if y == x else y for y in table.generators))
    taylor = [_at_zero(part) for part in table.coefficients(shifted, variable)]
    first = table.number(x - start)
    if low is None or high is None or low == high:
        return reduce(total, (product(table.number(c), *[first] * i) for i, c in enumerate(taylor)))
    width, second = high - low, table.number(x - high)
    values = [
        sum((taylor[k] * width**k * fmpq(comb(i, k), comb(degree, k)) for k in range(i + 1)), fmpq(0))
        for i in range(degree + 1)
    ]
    # The products vanish at the ends, so a strict sign must come from a constant.
    least = min(values, key=lambda value: value**2)
    terms: list[Reason] = [table.number(least)]
    for i, value in enumerate(values):
        coefficient = (value - least) * comb(degree, i) * (-1) ** (degree - i) / width**degree
        terms.append(product(table.number(coefficient), *[first] * i, *[second] * (degree - i)))
    return reduce(total, terms)
