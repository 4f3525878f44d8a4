"""Polynomial constraints that every real point satisfies, with each kernel as a variable of its own.

What is impossible for them is impossible. A point of theirs need not be a real one.
"""

from contextlib import suppress
from functools import cache, cached_property, reduce
from itertools import combinations

import sympy as sp
import z3

from symcalib.solver import budgets
from symcalib.solver.covering.numbers import rational_bounds, to_sympy
from symcalib.solver.memory import remembered
from symcalib.solver.polynomial.smtlib import name_of, script
from symcalib.solver.transcendental.enclosures import enclose
from symcalib.solver.transcendental.kernels import (
    ODD_AND_RISING,
    argument_of,
    exponential,
    function_of,
    kernels_in,
    unflat,
    units,
)
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    between,
    compare,
    conjuncts,
    implies,
    sorted_symbols,
    substitute,
    subterms,
)
from symcalib.terms.errors import Undecided
from symcalib.terms.smtlib import add

DENOMINATOR = 10**9  # of the bounds on a constant

Units = tuple[tuple[sp.Symbol, sp.Rational], ...]


class Refuter:
    """Puts many small questions to z3, each about formulas that it has mostly seen before."""

    def __init__(self) -> None:
        self._session = _Session()

    def refutes(self, formula: Formula) -> bool:
        """Whether z3 shows at little cost that a flat formula without binders has no point."""
        # z3 has been seen to crash after many unfinished queries in one context.
        if self._session.unfinished >= budgets.Z3_UNFINISHED:
            self.release_z3()
        return self._session.refutes(formula)

    def release_z3(self) -> None:
        self._session = _Session()


class _Session:
    unfinished = 0

    @cached_property
    def _context(self) -> z3.Context:
        return z3.Context()

    def refutes(self, formula: Formula) -> bool:
        solver = z3.Tactic("qfnra-nlsat", self._context).solver()
        solver.set(rlimit=budgets.Z3_STEPS_FOR_A_CASE)
        for part in filter(_is_tame, conjuncts(_relaxed(formula))):
            with suppress(Undecided):
                add(solver, self._translation(part))
        outcome = solver.check()
        self.unfinished += outcome == z3.unknown
        return bool(outcome == z3.unsat)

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


def _relaxed(formula: Formula) -> Formula:
    """A flat formula with what is known of its kernels, in variables whose powers are all whole."""
    atoms = list(dict.fromkeys(atom for part in conjuncts(formula) for atom in _atoms(part)))
    present = tuple((k, unit) for k, unit in units(atoms).items() if function_of(k) is sp.exp)
    mirrors = {atom: mirror for atom in atoms if (mirror := _mirror(atom, present)) is not None}
    terms = [*atoms, *mirrors.values()]
    kernels = list(dict.fromkeys(kernel for term in terms for kernel in kernels_in(term)))
    unit = units([*terms, *map(argument_of, kernels)])
    facts = [compare(_name(kernel), ">", 0) for kernel in kernels if kernel.is_positive]
    facts += [_agree(atom, mirror) for atom, mirror in mirrors.items()]
    facts += [_facts(kernel, unit[kernel]) for kernel in kernels]
    facts += [
        _agree(first + sign * second, argument_of(first) + sign * argument_of(second))
        for first, second in combinations(kernels, 2)
        if function_of(first) is function_of(second) and function_of(first) in ODD_AND_RISING
        for sign in (1, -1)
    ]
    parts = conjuncts(all_of(formula, *facts))
    return all_of(*(_lifted(part, tuple((k, unit[k]) for k in kernels_in(part))) for part in parts))


def _name(kernel: sp.Symbol) -> sp.Symbol:
    return sp.Symbol(f"{kernel.name}^")


@cache
def _atoms(formula: Formula) -> list[sp.Expr]:
    return [node.lhs - node.rhs for node in subterms(formula) if node.is_Relational]


@cache
def _lifted(formula: Formula, known: Units) -> Formula:
    unit = dict(known)
    powers = {node: node.as_base_exp() for node in subterms(formula) if node.is_Pow or node.is_Symbol}
    return substitute(
        formula,
        {
            node: _name(base) ** (power / unit[base])
            for node, (base, power) in powers.items()
            if base in unit and (power / unit[base]).is_Integer
        },
    )


@cache
def _facts(kernel: sp.Symbol, unit: sp.Rational) -> Formula:
    function, argument, value = function_of(kernel), argument_of(kernel), kernel**unit
    facts = []
    if function is sp.exp and function_of(argument) is sp.log and unit.q <= budgets.RELAXED_DEGREE:
        inner = argument_of(argument)
        facts.append(implies(compare(inner, ">", 0), compare(value**unit.q, "==", inner**unit.p)))
    if not unflat(value).free_symbols:
        if (ball := enclose(unflat(value), {})).is_finite():
            low, high = (to_sympy(end * DENOMINATOR) for end in rational_bounds(ball))
            facts.append(between(sp.floor(low) / DENOMINATOR, value, sp.ceiling(high) / DENOMINATOR))
    elif function is sp.exp:
        exponent = unit * argument
        facts += [_agree(value - 1, argument), _above_tangent(value, 1 + exponent, argument)]
        # tanh(x/2) is nearer to 0 than x/2. For a plain symbol it seldom helps, and slows z3.
        if not argument.is_Symbol:
            facts.append(_agree(exponent * (value + 1) - 2 * (value - 1), argument))
    elif function is sp.log:
        tangents = [
            _above_tangent(argument - 1, value, value),
            _above_tangent(value * argument, argument - 1, value),
        ]
        facts.append(implies(compare(argument, ">", 0), all_of(_agree(value, argument - 1), *tangents)))
    else:
        bound = 1 if function is sp.erf else sp.Rational(15708, 10000)
        facts += [_agree(value, argument), compare(value, "<", bound), compare(value, ">", -bound)]
        if function is sp.atan:
            facts.append(_agree(argument - value, argument))
    return all_of(*facts)


@cache
def _mirror(atom: sp.Expr, known: Units) -> sp.Expr | None:
    """If the atom's terms are exponents elsewhere, exp(atom) − 1: it has the same sign."""
    present = dict(known)
    exponents = {argument_of(kernel) for kernel in present} - {sp.S.One}
    terms = dict(reversed(term.as_coeff_Mul()) for term in sp.Add.make_args(atom))
    shared = [monomial for monomial in terms if monomial in exponents]
    others = [monomial for monomial in terms if monomial not in exponents]
    if not shared or len(terms) < 2 or any(kernels_in(m) or not m.is_rational_function() for m in others):
        return None
    # Scale the atom so that the exponentials already present appear in whole powers.
    scale = 1 / abs(reduce(sp.Rational.gcd, (terms[m] / present.get(exponential(m), 1) for m in shared)))
    mirror = exponential(scale * atom)
    powers = [power / present[base] for base, power in mirror.as_powers_dict().items() if base in present]
    degree = max((max(abs(power.p), power.q) for power in powers), default=0)
    return mirror - 1 if degree <= budgets.RELAXED_DEGREE else None


@cache
def _agree(first: sp.Expr, second: sp.Expr) -> Formula:
    return any_of(*(all_of(compare(first, sign, 0), compare(second, sign, 0)) for sign in ("<", "==", ">")))


def _above_tangent(curve: sp.Expr, tangent: sp.Expr, distance: sp.Expr) -> Formula:
    return any_of(compare(curve, ">", tangent), compare(distance, "==", 0))
