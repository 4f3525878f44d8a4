"""The slack, which must be so small that a clause is what it is for every smaller one."""

from collections.abc import Callable

import sympy as sp
from flint import fmpq

from symcalib.model.certificate import SLACK, KeptSign
from symcalib.model.refutation import POSITIVE, ZERO
from symcalib.tactics.certifying.cases import Clause, assuming
from symcalib.tactics.certifying.evaluation import Numbers, Point, Trace
from symcalib.tactics.certifying.polynomials import Table
from symcalib.terms import compare

IS_POSITIVE = assuming(compare(SLACK, ">", 0), "Slack")
_TINY = fmpq(1, 10**8)


def tight(point: Point) -> Point:
    return {**point, SLACK: _TINY}


def too_wide(point: Point, evaluate: Callable[[Numbers], object]) -> Clause | None:
    """A clause that the point's slack breaks, if a tiny one would take the evaluation another way."""
    table = Table()
    tiny = Trace(tight(point), table)
    evaluate(tiny)
    wide, slack = tiny.moved(SLACK, point[SLACK]), table.symbols[SLACK]
    for number in dict.fromkeys(table.normal(x)[0] for x, _ in tiny.asked):
        if tiny.sign(number) == wide.sign(number):
            continue
        for factor, _ in table[number].factor()[1]:
            while not factor.is_zero() and tiny.sign(table.number(start := factor.subs({slack: 0}))) == ZERO:
                factor = (factor - start) / table.generators[slack]
            if (sign := tiny.sign(table.number(factor))) != wide.sign(table.number(factor)):
                polynomial = table.expression(factor if sign == POSITIVE else -factor)
                if polynomial.is_polynomial(SLACK) and (clause := _kept(polynomial)).fails_at(point):
                    return clause
    return None


def _kept(polynomial: sp.Expr) -> Clause:
    def fails(at: Numbers) -> bool:
        return at.test(at.value(polynomial, {SLACK: fmpq(0)}), ">", 0) and at.test(
            at.value(polynomial), "<=", 0
        )

    return Clause(KeptSign(polynomial), fails)
