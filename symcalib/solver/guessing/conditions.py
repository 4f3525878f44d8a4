"""A short quantifier-free formula for a set: guess from labelled points, ask where it is wrong, repeat."""

from collections.abc import Callable, Collection, Iterable, Sequence

import sympy as sp
from flint import fmpq

from symcalib.solver import budgets
from symcalib.solver.covering.germs import Sample, Trace, Value
from symcalib.solver.covering.numbers import Irrational, Point
from symcalib.solver.covering.polynomials import Polynomial
from symcalib.solver.covering.procedure import Evaluator
from symcalib.solver.guessing.loop import unrefuted
from symcalib.solver.guessing.points import exact_points
from symcalib.solver.guessing.shortest_formula import shortest
from symcalib.terms import MIRRORED, Formula, compare
from symcalib.terms.errors import Contradiction, Undecided


def eliminate(
    formula: Formula,
    variables: Sequence[sp.Symbol],
    given: Formula,
    refute: Callable[[Formula], Point | None],
) -> Formula:
    """`refute` gives a point of `given` where a guess differs from the formula; its None is the proof.

    Atoms are written with the earliest of the variables alone on the left where they can be.
    """
    examples = Examples(Evaluator(formula, variables), variables, given)
    for point in exact_points(variables, given, budgets.CONDITION_POINTS):
        examples.add({**point})

    def fitting() -> Formula:
        everywhere = range(len(examples.points))
        return examples.condition({i for i in everywhere if examples.values[i]}, everywhere)

    def improve(guess: Formula, wrong: Point) -> Formula:
        point = {variable: wrong.get(variable, fmpq(0)) for variable in variables}
        if examples.add(point) and examples.values[-1] == Evaluator(guess, variables).holds(point):
            raise Contradiction("two forms of the criterion disagree at a point")
        _approach_boundary(examples)
        return fitting()

    return unrefuted(fitting(), refute, improve, budgets.CONDITION_GUESSES, "short condition")


class Examples:
    """Points, the value of a term or formula at each, and the polynomials that may bound its pieces."""

    def __init__(self, evaluator: Evaluator, variables: Sequence[sp.Symbol], given: Formula) -> None:
        self.evaluator, self.variables = evaluator, variables
        self.admissible = Evaluator(given, variables)
        self.points: list[Point] = []
        self.samples: list[Sample] = []
        self.values: list[Value] = []
        self._costs: dict[Polynomial, float] = {}

    def add(self, point: Point) -> bool:
        """False if the point is not admissible."""
        if not self.admissible.holds(point):
            return False
        sample, trace = self.evaluator.sample(point), Trace()
        self.values.append(self.evaluator.compute(sample, trace))
        self.points.append(point)
        self.samples.append(sample)
        self.learn(trace)
        return True

    def learn(self, boundaries: Iterable[Polynomial]) -> None:
        for factor in (factor for polynomial in boundaries for factor in polynomial.factors):
            if factor not in self._costs and factor.level >= len(self.evaluator.numbers):
                self._costs[factor] = _cost(factor)

    def condition(self, inside: Collection[int], among: Collection[int]) -> Formula:
        """A short formula that is true at the points `inside`, and false at the others `among`."""
        points = sorted({*inside, *among})

        def write(atom: int, relation: str) -> Formula:
            return readable(self.evaluator.polynomial(atoms[atom]), relation, self.variables)

        for _ in range(budgets.DERIVATIVE_ROUNDS):
            atoms = list(self._costs)
            signs = [[self.samples[i].sign(atom) for i in points] for atom in atoms]
            found = shortest(signs, list(self._costs.values()), [i in inside for i in points], write)
            if found is not None:
                return found
            # By Thom's lemma, derivatives tell apart the components on which all signs agree.
            levels = range(len(self.evaluator.numbers), len(self.evaluator.scope))
            self.learn(atom.derivative(level) for atom in atoms for level in levels)
        raise Undecided("the region has parts that no polynomial met so far separates")


def _approach_boundary(examples: Examples) -> None:
    """Two close points with different labels leave few polynomials that can be the boundary."""
    newest, label = examples.points[-1], bool(examples.values[-1])
    labelled = zip(examples.points, examples.values, strict=True)
    others = [point for point, other in labelled if other != label and _is_rational(point)]
    if not others or not _is_rational(newest):
        return
    ends = {label: newest, not label: min(others, key=lambda other: _distance(other, newest))}
    for _ in range(budgets.BISECTIONS):
        middle: Point = {x: (ends[True][x] + ends[False][x]) / 2 for x in newest}  # type: ignore[operator]
        if _distance(ends[True], ends[False]) < fmpq(1, 32) or not examples.add(middle):
            return
        ends[bool(examples.values[-1])] = middle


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
