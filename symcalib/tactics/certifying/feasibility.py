"""Whether polynomials can have given signs, by z3."""

import z3
from flint import fmpq

from symcalib.solver import budgets
from symcalib.solver.budgets import Budget
from symcalib.tactics.certifying.evaluation import SIGNS, Point
from symcalib.tactics.certifying.polynomials import DIGITS, Table
from symcalib.terms import OPERATORS
from symcalib.terms.errors import OutOfEffort
from symcalib.terms.smtlib import Reader

Facts = dict[int, int]  # polynomials, each with the signs that it may have

_RELATIONS = {signs: OPERATORS[relation] for relation, signs in SIGNS.items()}


class Feasibility:
    def __init__(self, table: Table) -> None:
        self.table, self.budget = table, Budget(budgets.CERTIFIED_CASES)
        self._reader = Reader()
        self._tactic = z3.Tactic("qfnra-nlsat", self._reader.context)
        self._variables = [self._reader.constant(f"x{i}") for i in range(len(table.generators))]
        self._terms: dict[int, z3.ArithRef] = {}
        self._atoms: dict[tuple[int, int], z3.BoolRef] = {}

    def point(self, facts: Facts) -> Point | list[int]:
        """Where they hold, or else some of them that contradict each other."""
        verdict, solver = self._asked(facts)
        if verdict == z3.unknown:
            raise OutOfEffort("z3 gave up on one of its cases")
        if verdict == z3.unsat:
            return self._core(solver, facts)
        model = solver.model()
        used = {i for number in facts for i in self.table.degrees[number]}
        values = {x: model.eval(self._variables[i], True) for x, i in self.table.symbols.items() if i in used}
        return {x: _number(value) for x, value in values.items()}

    def contradiction(self, facts: Facts) -> list[int] | None:
        verdict, solver = self._asked(facts)
        return self._core(solver, facts) if verdict == z3.unsat else None

    def fewest(self, facts: Facts) -> list[int]:
        """Of facts that contradict each other. The hardest are dropped first."""
        kept = list(facts)
        for number in sorted(facts, key=self.hardness, reverse=True):
            if number in kept and len(kept) > 1:
                kept = self.contradiction({x: facts[x] for x in kept if x != number}) or kept
        return kept

    def hardness(self, number: int) -> tuple[int, int]:
        return int(self.table[number].total_degree()), len(self.table[number])

    def _asked(self, facts: Facts) -> tuple[z3.CheckSatResult, z3.Solver]:
        self.budget.spend()
        solver = self._tactic.solver()
        solver.set(rlimit=budgets.Z3_STEPS_FOR_SIGNS, unsat_core=True)
        atoms = (z3.Ast * len(facts))(*(self._atom(*fact).ast for fact in facts.items()))
        # `Solver.check` would spend longer on the sorts of the atoms than z3 does on the question.
        verdict = z3.Z3_solver_check_assumptions(solver.ctx.ref(), solver.solver, len(facts), atoms)
        return z3.CheckSatResult(verdict), solver

    def _core(self, solver: z3.Solver, facts: Facts) -> list[int]:
        core = {atom.get_id() for atom in solver.unsat_core()}
        return [x for x, signs in facts.items() if self._atom(x, signs).get_id() in core] or list(facts)

    def _atom(self, number: int, signs: int) -> z3.BoolRef:
        if number not in self._terms:
            self._terms[number] = self._term(number)
        if (number, signs) not in self._atoms:
            self._atoms[number, signs] = _RELATIONS[signs](self._terms[number], 0)
        return self._atoms[number, signs]

    def _term(self, number: int) -> z3.ArithRef:
        degree, length = self.hardness(number)
        if degree > budgets.CERTIFIED_DEGREE or length > budgets.CERTIFIED_TERMS:
            raise OutOfEffort("its polynomials grow too large")
        occurring = self.table.degrees[number]
        monomials = (
            f"(* (/ {c.p}.0 {c.q}.0){''.join(f' x{i}' * int(powers[i]) for i in occurring)})"
            for powers, c in self.table[number].terms()
        )
        return self._reader.formula(f"(> (+ {' '.join(monomials)}) 0.0)").arg(0)


def _number(value: z3.ArithRef) -> fmpq:
    return fmpq((value.approx(DIGITS) if z3.is_algebraic_value(value) else value).as_string())
