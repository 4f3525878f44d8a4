"""Definitions by cases, which must give a value everywhere.

Each comparison is brought to the form `quantity ⋈ threshold`, with a rational threshold. The thresholds of
a quantity cut the line into cells. Different quantities, such as t and t − ρ, vary independently, which
tries every order of symbolic thresholds: a gap is never missed.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import sympy as sp

from symcalib import terms
from symcalib.reading.limits import MAX_COVERAGE_STEPS
from symcalib.reading.measure import measure
from symcalib.reading.refusal import Refusal
from symcalib.terms import Formula

# For each quantity, the cells that it may lie in. Bit 2k + 1 is its kth threshold, bit 2k the cell below.
Box = dict[sp.Expr, int]

_ADVICE = "add a case, or end with one for 'otherwise' (in Piecewise, the condition True)"
_ARRAYS = re.compile(r"\b(?:np|numpy|jnp|jax|torch|tf|Tensor|ndarray)\b|\b[FK]\.\w|\)\.[a-z]\w*\(")


def by_cases(branches: Sequence[tuple[sp.Expr, Formula]]) -> sp.Expr:
    """The value of the first case that holds, as one flat Piecewise that ends in `true`."""
    *earlier, (last, _) = branches
    conditions = [condition for _, condition in branches]
    if not any(condition is sp.true for condition in conditions):
        _Coverage(conditions).refuse_gaps()
    rest = [pair.args for pair in last.args] if isinstance(last, sp.Piecewise) else [(last, sp.true)]
    result = terms.cases(*earlier, *rest)
    measure(result)
    return result


def is_plainly_false(formula: Formula) -> bool:
    """True only if it holds nowhere."""
    try:
        _Coverage([terms.negation(formula)]).refuse_gaps()
    except Refusal:
        return False
    return True


def is_array_code(text: str) -> bool:
    return _ARRAYS.search(text) is not None


def one_of(first: Formula, second: Formula) -> Formula:
    """For arrays, + between conditions means "or". That is their sum if they never hold together."""
    try:
        by_cases([(sp.S.Zero, terms.negation(first)), (sp.S.One, terms.negation(second))])
    except Refusal:
        raise Refusal(
            "between arrays of conditions, + means 'or'; write | for it, or 1.0*(...) + 1.0*(...) for the sum"
        ) from None
    return terms.any_of(first, second)


class _Coverage:
    def __init__(self, conditions: Sequence[Formula]) -> None:
        self.failures = [_without_bars(terms.negation(condition)) for condition in conditions]
        self.forms = {atom: _normal_form(atom) for failure in self.failures for atom in _atoms(failure)}
        thresholds = defaultdict(set)
        for quantity, _, threshold in self.forms.values():
            thresholds[quantity].add(threshold)
        self.ranks = {
            quantity: {threshold: rank for rank, threshold in enumerate(sorted(found))}
            for quantity, found in thresholds.items()
        }
        self.steps = 0

    def refuse_gaps(self) -> None:
        everything = {quantity: (2 << 2 * len(ranks)) - 1 for quantity, ranks in self.ranks.items()}
        if gaps := self._restrict([everything], terms.all_of(*self.failures)):
            places = [self._describe(*item) for item in gaps[0].items() if item[1] != everything[item[0]]]
            place = " and ".join(sorted(places))
            raise Refusal(
                f"the cases leave a gap{f' where {place}' if 0 < len(place) < 80 else ''}; {_ADVICE}"
            )

    def _restrict(self, boxes: list[Box], formula: Formula) -> list[Box]:
        """The parts of the boxes in which the formula holds."""
        self.steps += len(boxes)
        if self.steps > MAX_COVERAGE_STEPS:
            raise Refusal(f"the cases are too many to check for gaps; {_ADVICE}")
        if formula.is_Relational:
            quantity, sign, threshold = self.forms[formula]
            at = 2 << 2 * self.ranks[quantity][threshold]
            cells = {"<": at - 1, "<=": 2 * at - 1, "==": at, "!=": ~at, ">=": -at, ">": -2 * at}[sign]
            return [box | {quantity: box[quantity] & cells} for box in boxes if box[quantity] & cells]
        if formula is sp.true or isinstance(formula, sp.And):
            for part in terms.conjuncts(formula):
                boxes = self._restrict(boxes, part)
            return boxes
        union: list[Box] = []
        for part in terms.disjuncts(formula):
            for box in self._restrict(boxes, part):
                if union and sum(union[-1][quantity] != cells for quantity, cells in box.items()) <= 1:
                    union[-1] = {quantity: union[-1][quantity] | cells for quantity, cells in box.items()}
                else:
                    union.append(box)
        return union

    def _describe(self, quantity: sp.Expr, cells: int) -> str:
        rank, is_point = divmod((cells & -cells).bit_length() - 1, 2)
        thresholds = list(self.ranks[quantity])
        if is_point:
            return f"{quantity} = {thresholds[rank]}"
        above = f"{thresholds[rank - 1]} < " if rank else ""
        return f"{above}{quantity}{f' < {thresholds[rank]}' if rank < len(thresholds) else ''}"


def _atoms(formula: Formula) -> list[Formula]:
    return [formula] if formula.is_Relational else [atom for part in formula.args for atom in _atoms(part)]


def _without_bars(formula: Formula) -> Formula:
    """|a| < b as two comparisons, so that it meets the cases on a."""
    if not formula.is_Relational:
        return terms.rebuild(formula, list(map(_without_bars, formula.args))) if formula.args else formula
    left, sign, right = formula.lhs, formula.rel_op, formula.rhs
    if isinstance(right, sp.Abs):
        left, sign, right = right, terms.MIRRORED[sign], left
    if not isinstance(left, sp.Abs):
        return formula
    inside = left.args[0]
    if sign in ("==", "!="):
        at_most = terms.all_of(terms.compare(inside, "<=", right), terms.compare(-inside, "<=", right))
        at_least = terms.any_of(terms.compare(inside, ">=", right), terms.compare(-inside, ">=", right))
        equal = terms.all_of(at_most, at_least)
        return equal if sign == "==" else terms.negation(equal)
    connect = terms.all_of if "<" in sign else terms.any_of
    return connect(terms.compare(inside, sign, right), terms.compare(-inside, sign, right))


def _normal_form(atom: Formula) -> tuple[sp.Expr, str, Fraction]:
    left, sign, right = atom.lhs, atom.rel_op, atom.rhs
    if left.is_Rational:
        left, sign, right = right, terms.MIRRORED[sign], left
    if left.is_Symbol and right.is_Rational:
        return left, sign, Fraction(right.p, right.q)
    if measure(atom).infinite:
        raise Refusal("infinity is not a real number")
    constant, rest = (left - right).as_coeff_Add()
    scale = (
        min((part.as_coeff_Mul() for part in sp.Add.make_args(rest)), key=lambda pair: str(pair[1]))[0] or 1
    )
    threshold = -constant / scale
    return rest / scale, sign if scale > 0 else terms.MIRRORED[sign], Fraction(threshold.p, threshold.q)
