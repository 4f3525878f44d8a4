"""Symbols, ranges, forms and groups of rules that the declarations share."""

from typing import Any

import sympy as sp

from symcalib.model.statement import (
    Example,
    Fact,
    Facts,
    ForArbitraryLoss,
    Hypothesis,
    OnInstances,
    Statement,
)
from symcalib.model.symbols import eta, gamma, t
from symcalib.terms import Formula, all_of, between, compare

from .examples import example, polyline

HALF = sp.Rational(1, 2)
a, b, left, r, u, v, z = sp.symbols("a b l r u v z")
TWO_STEPS = example(polyline([(-1, 3), (-HALF, 2), (0, 2), (1, 0)]))


def chain(*parts: sp.Expr | int | str) -> Formula:
    """`chain(0, "<", t, "<=", 1)`."""
    return all_of(*(compare(*parts[i : i + 3]) for i in range(0, len(parts) - 2, 2)))  # type: ignore[arg-type]


def proved(
    name: str, hypotheses: tuple[Hypothesis, ...], *facts: Fact, met_by: Example = TWO_STEPS, **fields: Any
) -> Statement:
    """Formulas that follow for arbitrary φ and g."""
    # The example shows that the hypotheses can be met, without which they would prove anything.
    satisfiable = [OnInstances((met_by,))] if hypotheses else []
    return Statement(name, Facts(hypotheses, facts), checks=(*satisfiable, ForArbitraryLoss()), **fields)


ANY_NORM = between(0, t, 1)
BEYOND_RADIUS = chain(gamma, "<", t, "<=", 1)
ANY_ETA = between(0, eta, 1)
ABOVE_HALF = chain(HALF, "<", eta, "<=", 1)
BELOW_HALF = chain(0, "<=", eta, "<", HALF)

# A check may use the rules that its statement lists, and those that rest on no statement. None of these rests
# on one of the paper's theorems or lemmas, so the checks are a second route to them.
_CRITERION = ("robust-signs", "never-increases", "peaks", "general-criterion")
_NARROWEST = ("narrowest-edges", "narrowest-balls", "edges-of-a-link", "intervals-of-values")
WRITTEN = ("one-variable", "ball-bounds", *_CRITERION)
LINEAR = (*WRITTEN, "even-part")
LINKS = (*WRITTEN, *_NARROWEST, "balance")
NETWORKS = ("one-neuron", "ball-bounds", *_CRITERION, "even-part")
ALL_FUNCTIONS = ("two-values", "constants-suffice", *_CRITERION, "even-part")
ANY_FAMILY = tuple(dict.fromkeys((*LINEAR, *_NARROWEST, *NETWORKS, *ALL_FUNCTIONS)))
