"""The decision procedure's front: SymPy in, exact answers out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from symcalib.solver.covering.compiler import Compiler, binder_depth
from symcalib.solver.covering.covering import Span, cover, inside, pieces
from symcalib.solver.covering.extrema import Stretch, extremum
from symcalib.solver.covering.germs import Root, Sample, Trace, Value
from symcalib.solver.covering.numbers import Number, Point, as_expression, from_sympy, to_sympy
from symcalib.solver.covering.polynomials import Polynomial, Ratio
from symcalib.solver.covering.radicals import radicals, without_radicals
from symcalib.terms import Binder, Formula, Supremum, cases, compare, substitute
from symcalib.terms.errors import Undecided


class Evaluator:
    """A term or formula, ready to be evaluated at many points.

    An irrational number in it becomes an extra variable, ahead of the others, that never moves.
    """

    def __init__(self, term: sp.Basic, variables: Sequence[sp.Symbol]) -> None:
        self.variables = tuple(variables)
        constants = {number: sp.Dummy() for number in radicals(term) if not number.free_symbols}
        self.scope = (*constants.values(), *variables)
        self.meanings = (*constants, *variables)
        self.numbers = [from_sympy(number) for number in constants]
        term = substitute(term, constants) if constants else term
        self.term = term if isinstance(term, sp.Expr) else without_radicals(term)
        self.compiler = Compiler(len(self.scope) + binder_depth(self.term))
        self.compute = self.compiler(self.term, self.scope)

    def sample(self, point: Mapping[sp.Symbol, Number], levels: int | None = None) -> Sample:
        sample = Sample(self.compiler.ring)
        for number in [*self.numbers, *(point[variable] for variable in self.variables[:levels])]:
            sample = sample.extended(number)
        return sample

    def holds(self, point: Point) -> bool:
        return bool(self.compute(self.sample(point), {}))

    def value(self, point: Point) -> sp.Expr:
        sample = self.sample(point)
        return _number(sample, self.compute(sample, {}))

    def polynomial(self, polynomial: Polynomial) -> sp.Expr:
        return as_expression(polynomial.raw, self.meanings)

    def expression(self, value: Value) -> sp.Expr:
        """A germ in closed form."""
        if isinstance(value, float):
            return sp.Float(value)
        if not isinstance(value, Root):
            return self.polynomial(value.top) / self.polynomial(value.bottom)
        if any(degree > 0 for degree in value.polynomial.degrees[len(self.numbers) : -1]):
            raise Undecided("a value is a root of a polynomial whose coefficients vary")
        return to_sympy(value.number)

    def search(self, fixed: Point) -> Point | None:
        """Values for the remaining variables that make the formula true, or None: there are none.

        `fixed` gives the first variables.
        """

        def descend(sample: Sample, trace: Trace) -> list[Number] | None:
            if sample.level + 1 == len(self.scope):
                return sample.point if self.compute(sample, trace) else None
            for _, cell in cover(sample, Span(), descend, trace):
                if cell.outcome is not None:
                    found: list[Number] = cell.outcome
                    return found
                trace.update(cell.trace)
            return None

        found = descend(self.sample(fixed, len(fixed)), {})
        return None if found is None else dict(zip(self.variables, found[len(self.numbers) :], strict=False))


def piecewise_form(term: sp.Expr, within: Formula) -> sp.Expr:
    """A term in at most one variable, as smooth formulas from left to right."""
    if not term.free_symbols:
        return Evaluator(term, ()).value({})
    (variable,) = term.free_symbols
    evaluator = Evaluator(cases((term, within), (sp.oo, sp.true)), [variable])
    sample = evaluator.sample({}, 0)
    admitted = Evaluator(within, [variable])
    runs: list[tuple[Value, Span]] = []
    parts = pieces(sample, Span(), evaluator.compute, {})
    parts = [(span, value) for span, value in parts if admitted.holds({variable: inside(sample, span)})]
    # A point at the very start needs no case of its own if the next formula has the same value there.
    if len(parts) > 1 and parts[0][0].is_point:
        parts = parts[_agree(sample.extended(inside(sample, parts[0][0])), parts[0][1], parts[1][1]) :]
    for span, value in parts:
        number = inside(sample, span)
        if runs and (
            value is runs[-1][0] or (span.is_point and _agree(sample.extended(number), value, runs[-1][0]))
        ):
            value = runs.pop()[0]
        runs.append((value, span))
    *earlier, (last, _) = [
        (
            evaluator.expression(value),
            compare(variable, "<=" if span.is_point else "<", _number(sample, span.high)),
        )
        for value, span in runs
    ]
    return cases(*earlier, (last, sp.true))


def _agree(sample: Sample, first: Value, second: Value) -> bool:
    """Whether two germs, one of them from a neighbouring cell, are known to be equal at the sample."""
    for value in (first, second):
        if isinstance(value, Root) and value.polynomial.degrees[sample.level] > 0:
            return False
        if isinstance(value, Ratio) and sample.sign(value.bottom) == 0:
            return False
    return sample.order(first, second) == 0


@dataclass(frozen=True)
class Extremum:
    """Where an infimum or supremum lies: at `place` if `side` is 0, else as the limit from that side."""

    value: sp.Expr
    place: sp.Expr
    side: int
    is_exact: bool = True  # otherwise the place has no closed form, and this is a fraction very near it


def locate(binder: Binder) -> Extremum | None:
    """For a binder without free symbols; None if its set is empty. A value is preferred to a limit."""
    evaluator = Evaluator(binder, ())
    sample = evaluator.sample({})
    found: list[Stretch] = evaluator.compiler.graph(evaluator.term, evaluator.scope, with_points=True)(
        sample, {}
    )
    direction = 1 if isinstance(binder, Supremum) else -1
    best = extremum(sample, found, direction, {})
    options = []
    for stretch in found:
        if sample.order(stretch.best(direction), best) != 0:
            continue
        if stretch.trend == 0:
            options.append(Extremum(_number(sample, best), to_sympy(inside(sample, stretch.span)), 0))
            continue
        side = -stretch.trend * direction
        end = stretch.span.low if side > 0 else stretch.span.high
        options.append(Extremum(_number(sample, best), _number(sample, end), side))
    return min(options, key=lambda option: (option.side != 0, not option.place.is_Rational), default=None)


def _number(sample: Sample, value: Value) -> sp.Expr:
    return sp.Float(value) if isinstance(value, float) else to_sympy(sample.number(value))
