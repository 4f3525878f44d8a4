"""An `inf` or a `sup` over the ball, as the least or the greatest of a few values."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations

import sympy as sp

from symcalib.model.certificate import LABEL, SCORE, Extreme
from symcalib.model.symbols import t
from symcalib.model.written import LABELS, for_label, sup
from symcalib.solver import budgets
from symcalib.tactics.certifying.cases import Cases, Clause, Unrefuted
from symcalib.tactics.certifying.evaluation import Bound, Numbers
from symcalib.tactics.certifying.places import breaks, turns
from symcalib.tactics.certifying.polynomials import Value
from symcalib.terms import greatest, least
from symcalib.terms.branches import smooth_forms
from symcalib.terms.errors import Undecided


def value_among(at: Numbers, node: sp.Expr, places: Sequence[sp.Expr], bound: Bound) -> Value:
    """As `picked` in Written.v."""
    values = [at.value(node.args[0], {**bound, t: at.value(place, bound)}) for place in places]
    return reduce(lambda best, value: at.ordered(best, value)[isinstance(node, sup)], values)


def extreme(node: sp.Expr, radius: sp.Expr, assumed: Sequence[Clause]) -> Extreme:
    """One end of the ball if that will do. Otherwise each counterexample adds a place."""
    ends = [t - radius, t + radius]
    terms = [for_label(node.args[0], label) for label in LABELS]
    corners = breaks(terms, t)
    inner = [*corners, *turns((form for term in terms for form in smooth_forms(term, t)), t)]
    inner += [(a + b) / 2 for a, b in combinations(corners, 2)]  # a step may have neither of its ends
    candidates = [*ends, *(greatest(ends[0], least(x, ends[1])) for x in inner)]
    places, is_first = [ends[0]], True
    while len(places) <= budgets.EXTREME_PLACES:
        try:
            proof = Cases([*assumed, _missed(node, places, radius)]).refutation()
        except Unrefuted as open_case:
            better = (x for x in candidates if _missed(node, [*places, x], radius).fails_at(open_case.point))
            if (place := next(better, None)) is None:
                break
            places, is_first = [place] if is_first else [*places, place], False
        else:
            return Extreme(node, tuple(places), proof)
    raise Undecided(f"{node} was not found to be attained at a place with a formula")


def _missed(node: sp.Expr, places: Sequence[sp.Expr], radius: sp.Expr) -> Clause:
    def fails(at: Numbers) -> bool:
        bound = {t: at.symbol(t), LABEL: at.symbol(LABEL)}
        best, reach = value_among(at, node, places, bound), at.value(radius)
        low, high = bound[t] - reach, bound[t] + reach

        def has(z: Value, relation: str) -> bool:
            return at.test(at.value(node.args[0], {**bound, t: z}), relation, best)

        def attains(z: Value) -> bool:
            return at.attempt(lambda: at.test(low, "<=", z) and at.test(z, "<=", high) and has(z, "=="))

        z = at.symbol(SCORE)
        is_no_better = (
            at.attempt(lambda: at.test(low, ">", z))
            or at.attempt(lambda: at.test(z, ">", high))
            or has(z, "<=" if isinstance(node, sup) else ">=")
        )
        return is_no_better and any(attains(at.value(place)) for place in places)

    return Clause("Missed", fails)
