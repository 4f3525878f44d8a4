"""The procedures outside the kernel, for the leaves that it cannot prove itself."""

from contextlib import suppress
from dataclasses import replace
from math import inf

import sympy as sp

from symcalib.crosscheck import check_witness
from symcalib.crosscheck.quantities import check_limit_witness
from symcalib.kernel.replay import Kernel, Refuted
from symcalib.model.problem import Problem
from symcalib.model.proof import Leaf, Request
from symcalib.solver import budgets
from symcalib.solver.solver import Advice, Claim
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.engine import solver_for
from symcalib.tactics.rule import answer
from symcalib.terms import Formula, all_of, compare, conjuncts
from symcalib.terms.errors import Undecided

POLYNOMIAL = "the solver for polynomial pieces"
TRANSCENDENTAL = "the case analysis of transcendental terms"
RECHECK = "a recheck in interval arithmetic, which can only refute"


def kernel_for(problem: Problem, advice: Advice | None = None) -> Kernel:
    return Kernel(Outside(problem, advice), budgets.Z3_STEPS_IN_THE_KERNEL)


class Outside:
    """With a solver of its own, which has no result of the search."""

    def __init__(self, problem: Problem, advice: Advice | None) -> None:
        self._problem, self._solver = problem, solver_for(problem, advice)

    def __call__(self, leaf: Leaf) -> str:
        request = leaf.request
        if request.asked == "witness":
            recheck = check_limit_witness if request.also.limit else check_witness
            if fault := recheck(replace(self._problem, assumptions=conjuncts(request.given)), request.also):
                raise Refuted(f": {fault}")
            return RECHECK
        if not self._is_proved(leaf) and (again := answer(request, self._solver)) != leaf.answer:
            if again is None:
                raise Undecided(f"nothing shows that {leaf.about}")
            same = Leaf(leaf.about, Request("condition", again, _where_it_counts(request)), leaf.answer)
            self._prove(same.formula(), same.request.given)
        return TRANSCENDENTAL if is_transcendental(sp.Tuple(request.term, leaf.answer)) else POLYNOMIAL

    def _is_proved(self, leaf: Leaf) -> bool:
        """As it stands. Otherwise the request is answered again, and the two answers are compared."""
        request = leaf.request
        # The written form suits z3, and the infima suit the covering.
        tries: list[tuple[sp.Basic, float]] = []
        if request.also is not None and not is_transcendental(request.also):
            tries.append((request.also, 0))
        if request.asked in ("truth", "simpler", "condition"):
            tries.append((request.term, inf))
        elif request.asked == "formula" and not is_transcendental(request.term):
            tries.append((request.term, budgets.FORMULA_CHECK_CELLS))
        for term, effort in tries:
            with suppress(Undecided):
                self._prove(leaf.formula(term), request.given, effort)
                return True
        return False

    def _prove(self, formula: Formula, given: Formula, effort: float = inf) -> None:
        if (point := self._solver.counterexample(Claim(formula, given), effort)) is not None:
            place = ", ".join(f"{symbol} = {value}" for symbol, value in point.items())
            raise Refuted(f" at {place}" if place else "")


def _where_it_counts(request: Request) -> Formula:
    """An envelope is a function on (0, 1]."""
    if request.asked != "envelope":
        return request.given
    return all_of(request.given, compare(request.term[1], ">", 0), compare(request.term[1], "<=", 1))
