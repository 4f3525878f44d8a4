"""Satisfiability by z3, with universal quantifiers replaced by instances that the exact procedure picks.

z3 is quick without quantifiers and seldom finishes with them. Instances only weaken a formula, so `unsat`
is a proof; a model counts only once the formula itself has been evaluated there.
"""

from collections.abc import Sequence

import sympy as sp
import z3
from flint import fmpq

from symcalib.solver import budgets
from symcalib.solver.covering.compiler import Compiler, binder_depth
from symcalib.solver.covering.covering import Span, cover, inside
from symcalib.solver.covering.germs import Sample
from symcalib.solver.covering.numbers import Irrational, Number, roots_of
from symcalib.solver.covering.polynomials import Ratio
from symcalib.solver.covering.radicals import radicals, without_radicals
from symcalib.solver.polynomial.smtlib import Circuit, Place, name_of
from symcalib.terms import (
    Binder,
    Exists,
    ForAll,
    Formula,
    all_of,
    compare,
    contains,
    for_all_of,
    implies,
    rebuild,
    substitute,
)
from symcalib.terms.errors import OutOfEffort, Undecided
from symcalib.terms.smtlib import Reader, add


class Instantiator:
    """Finds points of one large formula together with any of many small ones, and keeps what it learns."""

    def __init__(self, formula: Formula, variables: Sequence[sp.Symbol], reader: Reader) -> None:
        self.given = tuple(variables)
        self.variables = list(variables)
        self.blocks: list[tuple[sp.Symbol, ForAll]] = []
        ground = self._ground(without_radicals(formula))
        self.scope = tuple(self.variables)
        depth = max((binder_depth(block) for _, block in self.blocks), default=0)
        self.compiler = Compiler(len(self.scope) + depth)
        self.circuits = [self._circuit(block) for _, block in self.blocks]
        self.instances = 0
        self.reader, self.solver = reader, z3.SimpleSolver(ctx=reader.context)
        self.constants = [reader.constant(name_of(i, x)) for i, x in enumerate(self.scope)]
        add(self.solver, reader.formula(Circuit(ground, self.compiler.ring, self.scope).text()))

    def find(self, extra: Formula, steps: int) -> dict[sp.Symbol, Number] | None:
        """A point of both formulas. `extra` has no binders and no radicals."""
        assumption = z3.FreshBool(ctx=self.solver.ctx)
        text = Circuit(extra, self.compiler.ring, self.scope).text()
        add(self.solver, z3.Implies(assumption, self.reader.formula(text)))
        try:
            return self._point(steps, assumption)
        finally:
            add(self.solver, z3.Not(assumption))

    def find_and_forget(self, extra: Formula, steps: int) -> dict[sp.Symbol, Number] | None:
        """Likewise. For a short formula, setting up a new solver would take most of the time."""
        formula = self.reader.formula(Circuit(extra, self.compiler.ring, self.scope).text())
        self.solver.push()
        try:
            add(self.solver, formula)
            return self._point(steps)
        finally:
            self.solver.pop()

    def _point(self, steps: int, *assumptions: z3.BoolRef) -> dict[sp.Symbol, Number] | None:
        self.solver.set(rlimit=steps)
        while (verdict := self.solver.check(*assumptions)) == z3.sat:
            model = self.solver.model()
            sample = Sample(self.compiler.ring)
            for constant in self.constants:
                sample = sample.extended(_number(model.eval(constant, model_completion=True)))
            if not self._refine(sample):
                return dict(zip(self.given, sample.point, strict=False))
        if verdict == z3.unknown:
            raise OutOfEffort("z3 gave up")
        return None

    def _ground(self, formula: Formula) -> Formula:
        """Name each existential variable, and leave a switch in place of each universal block."""
        if isinstance(formula, Exists):
            witness = sp.Dummy(formula.variable.name)
            self.variables.append(witness)
            return self._ground(substitute(formula.matrix, {formula.variable: witness}))
        if isinstance(formula, ForAll):
            switch = sp.Dummy("switch")
            self.variables.append(switch)
            self.blocks.append((switch, formula))
            return compare(switch, ">", 0)
        if isinstance(formula, sp.And | sp.Or):
            return rebuild(formula, [self._ground(arg) for arg in formula.args])
        return formula

    def _circuit(self, block: ForAll) -> Circuit:
        bound, matrix = _prefix(block)
        if contains(matrix, Binder) or radicals(matrix):
            raise Undecided("the quantifiers alternate")
        return Circuit(matrix, self.compiler.ring, (*self.scope, *bound))

    def _refine(self, sample: Sample) -> bool:
        """Add an instance for each block that the model relies on and breaks. False if there is none."""
        before = self.instances
        for (switch, block), circuit in zip(self.blocks, self.circuits, strict=True):
            level = self.scope.index(switch)
            if sample.sign(self.compiler.ring.variable(level).top) <= 0:
                continue
            places = self._failure(sample, *_prefix(block), self.scope)
            if places is not None:
                self.instances += 1
                instance = f"(=> (> {name_of(level, switch)} 0) {circuit.text(places)})"
                add(self.solver, self.reader.formula(instance))
        if self.instances > budgets.Z3_INSTANCES:
            raise OutOfEffort("the quantifiers need too many instances")
        return self.instances > before

    def _failure(
        self, sample: Sample, bound: list[sp.Symbol], matrix: Formula, scope: tuple[sp.Symbol, ...]
    ) -> list[Place] | None:
        """Places for the bound variables at which the matrix is false; simple ones serve most models."""
        if not bound:
            return None if self.compiler(matrix, scope)(sample, {}) else []
        scope = (*scope, bound[0])
        rest = for_all_of(bound[1:], sp.true, matrix)
        options = [
            (place, part)
            for part, cell in cover(sample, Span(), self.compiler(rest, scope), {})
            if not cell.outcome
            for place in _places(sample, cell.span, part)
        ]
        if not options:
            return None
        place, part = min(options, key=lambda option: _cost(option[0]))
        inner = self._failure(sample.extended(inside(sample, part)), bound[1:], matrix, scope)
        assert inner is not None
        return [place, *inner]


def _prefix(block: Formula) -> tuple[list[sp.Symbol], Formula]:
    bound, premises = [], []
    while isinstance(block, ForAll):
        bound.append(block.variable)
        premises.append(block.where)
        block = block.body
    return bound, implies(all_of(*premises), block)


def _places(sample: Sample, cell: Span, part: Span) -> list[Place]:
    level = sample.level + 1
    ends = [(cell.low, 0)] if cell.is_point else [(cell.low, 1), (cell.high, -1)]
    places = [Place(level, end, side) for end, side in ends if isinstance(end, Ratio)]
    if places:
        return places
    number = inside(sample, part)
    if isinstance(number, Irrational):
        raise Undecided("a quantifier needs an irrational instance")
    return [Place(level, sample.ring.constant(number), 0)]


def _cost(place: Place) -> int:
    parts = (place.value.top.raw, place.value.bottom.raw)
    return abs(place.side) + sum(len(part) + 3 * max(int(part.total_degree()), 0) for part in parts)


def _number(value: z3.ExprRef) -> Number:
    if z3.is_rational_value(value):
        return fmpq(value.numerator_as_long(), value.denominator_as_long())
    if not z3.is_algebraic_value(value):
        raise OutOfEffort("z3 gave no exact model")
    coefficients = [fmpq(c.numerator_as_long(), c.denominator_as_long()) for c in value.poly()]
    return roots_of(coefficients)[int(value.index()) - 1]
