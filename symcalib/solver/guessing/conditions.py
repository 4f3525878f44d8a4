"""A short quantifier-free formula for a set: guess from labelled points, ask where it is wrong, repeat."""

from collections.abc import Callable, Sequence

import sympy as sp
from flint import fmpq

from symcalib.solver.covering.germs import Sample
from symcalib.solver.covering.numbers import Irrational
from symcalib.solver.covering.polynomials import Polynomial
from symcalib.solver.covering.procedure import Evaluator
from symcalib.solver.guessing.points import random_points
from symcalib.solver.guessing.shortest_formula import Shape, shortest
from symcalib.solver.polynomial.prover import Point
from symcalib.terms import MIRRORED, Formula, all_of, any_of, compare
from symcalib.terms.errors import Contradiction, OutOfEffort, Undecided

FIRST_POINTS = 10
MOST_GUESSES = 150
BISECTIONS = 5


def eliminate(
    formula: Formula,
    variables: Sequence[sp.Symbol],
    given: Formula,
    refute: Callable[[Formula], Point | None],
) -> Formula:
    """`refute` gives a point of `given` where a guess differs from the formula; its None is the proof.

    Atoms are written with the earliest of the variables alone on the left where they can be.
    """
    examples = _Examples(formula, variables, given)
    for drawn in random_points(variables, given, FIRST_POINTS):
        examples.add(
            {variable: fmpq(x.numerator, x.denominator) for variable, x in zip(variables, drawn, strict=True)}
        )
    for _ in range(MOST_GUESSES):
        guess = examples.guess()
        point = refute(guess)
        if point is None:
            return guess
        point = {variable: point.get(variable, fmpq(0)) for variable in variables}
        if examples.add(point) == Evaluator(guess, variables).holds(point):
            raise Contradiction("two forms of the criterion disagree at a point")
        examples.approach_boundary()
    raise OutOfEffort("no short condition was found")


class _Examples:
    def __init__(self, formula: Formula, variables: Sequence[sp.Symbol], given: Formula) -> None:
        self.evaluator = Evaluator(formula, variables)
        self.admissible = Evaluator(given, variables)
        self.points: list[Point] = []
        self.samples: list[Sample] = []
        self.labels: list[bool] = []
        self.signs: dict[Polynomial, list[int]] = {}
        self.costs: dict[Polynomial, float] = {}

    def add(self, point: Point) -> bool | None:
        if not self.admissible.holds(point):
            return None
        label, polynomials = self.evaluator.explain(point)
        self.points.append(point)
        self.samples.append(self.evaluator.sample(point))
        self.labels.append(label)
        self._learn(polynomials)
        return bool(label)

    def approach_boundary(self) -> None:
        """Two close points with different labels leave few polynomials that can be the boundary."""
        newest, label = self.points[-1], self.labels[-1]
        others = [
            p for p, other in zip(self.points, self.labels, strict=True) if other != label and _is_rational(p)
        ]
        if not others or not _is_rational(newest):
            return
        ends = {label: newest, not label: min(others, key=lambda other: _distance(other, newest))}
        for _ in range(BISECTIONS):
            if _distance(ends[True], ends[False]) < fmpq(1, 32):
                return
            middle: Point = {x: (ends[True][x] + ends[False][x]) / 2 for x in newest}  # type: ignore[operator]
            side = self.add(middle)
            if side is None:
                return
            ends[side] = middle

    def guess(self) -> Formula:
        for _ in range(4):
            for polynomial, signs in self.signs.items():
                signs += [sample.sign(polynomial) for sample in self.samples[len(signs) :]]
            shape = shortest(list(self.signs.values()), list(self.costs.values()), self.labels)
            if shape is not None:
                return self._written(shape)
            # By Thom's lemma, derivatives tell apart the components on which all signs agree.
            levels = range(len(self.evaluator.numbers), len(self.evaluator.scope))
            self._learn([f for p in self.signs for level in levels for f in p.derivative(level).factors])
        raise Undecided("the region has parts that no polynomial met so far separates")

    def _learn(self, polynomials: Sequence[Polynomial]) -> None:
        for polynomial in polynomials:
            if polynomial not in self.signs and polynomial.level >= len(self.evaluator.numbers):
                self.signs[polynomial] = []
                self.costs[polynomial] = _cost(polynomial)

    def _written(self, shape: Shape) -> Formula:
        atoms, variables = list(self.signs), self.evaluator.variables
        outer, inner = (all_of, any_of) if shape.conjunctive else (any_of, all_of)
        return outer(
            *(
                inner(
                    *(
                        readable(self.evaluator.polynomial(atoms[x.atom]), x.relation, variables)
                        for x in group
                    )
                )
                for group in shape.groups
            )
        )


def readable(polynomial: sp.Expr, relation: str, variables: Sequence[sp.Symbol]) -> Formula:
    """`polynomial relation 0`, solved for a variable that enters with a constant slope if there is one."""
    terms = sp.Add.make_args(polynomial)
    for variable in variables:
        own = [term for term in terms if variable in term.free_symbols]
        slope, factor = own[0].as_coeff_Mul() if len(own) == 1 else (1, None)
        if factor == variable:
            return compare(
                variable,
                relation if slope > 0 else MIRRORED[relation],
                sp.expand(variable - polynomial / slope),
            )
        if own:
            break
    polynomial = polynomial.as_content_primitive()[1].expand()
    terms = polynomial.as_ordered_terms()
    if terms[0].could_extract_minus_sign():
        terms, relation = [-term for term in terms], MIRRORED[relation]
    negative = [term for term in terms if term.could_extract_minus_sign()]
    return compare(sp.Add(*terms) - sp.Add(*negative), relation, -sp.Add(*negative))


def _cost(polynomial: Polynomial) -> float:
    return 4 + sum(
        0.5 + 0.7 * int(sum(powers)) + 0.15 * (coefficient.height_bits() - 1)
        for powers, coefficient in polynomial.raw.terms()
    )


def _is_rational(point: Point) -> bool:
    return not any(isinstance(number, Irrational) for number in point.values())


def _distance(first: Point, second: Point) -> fmpq:
    return max((abs(first[x] - second[x]) for x in first), default=fmpq(0))  # type: ignore[operator]
