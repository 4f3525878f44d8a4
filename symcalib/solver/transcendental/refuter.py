"""Many small questions to z3, each about formulas that it has mostly seen before."""

from contextlib import suppress
from functools import cache, cached_property

import sympy as sp
import z3

from symcalib.solver import budgets
from symcalib.solver.memory import remembered
from symcalib.solver.polynomial.smtlib import name_of, script
from symcalib.terms import Formula, conjuncts, sorted_symbols
from symcalib.terms.errors import Undecided


class Refuter:
    @cached_property
    def _context(self) -> z3.Context:
        return z3.Context()

    def refutes(self, formula: Formula) -> bool:
        """Whether z3 shows at little cost that a polynomial formula without binders has no point."""
        solver = z3.Tactic("qfnra-nlsat", self._context).solver()
        solver.set(rlimit=budgets.Z3_STEPS_FOR_A_CASE)
        for part in filter(_is_tame, conjuncts(formula)):
            with suppress(Undecided):
                z3.Z3_solver_assert(self._context.ref(), solver.solver, self._translation(part).as_ast())
        return bool(solver.check() == z3.unsat)

    @remembered
    def _translation(self, formula: Formula) -> z3.BoolRef:
        symbols = sorted_symbols(formula)
        (parsed,) = z3.parse_smt2_string(script(formula, symbols), ctx=self._context)
        names = [
            (z3.Real(name_of(level, symbol), self._context), z3.Real(f"{symbol.name}'", self._context))
            for level, symbol in enumerate(symbols)
        ]
        return z3.substitute(parsed, *names)


@cache
def _is_tame(formula: Formula) -> bool:
    """z3 stalls on high degrees without counting steps. Leaving a part out only makes a refutation harder."""
    return all(abs(power.exp) <= budgets.Z3_POWER for power in formula.atoms(sp.Pow))
