"""A loss that is written in a label and a score, as a function of their product."""

from collections.abc import Collection
from contextlib import suppress

import sympy as sp

from symcalib.reading.from_sympy import convert
from symcalib.reading.refusal import Refusal


def of_the_margin(
    term: sp.Expr, label: str, score: str, margin: sp.Symbol, negative_labels: Collection[int] = (-1, 0)
) -> tuple[sp.Expr, int] | None:
    """With the label of the negative class. None if the two classes give different functions of the margin."""
    for negative_label in negative_labels:
        with suppress(Refusal):
            positive, negative = (
                convert(term, {sp.Symbol(label): sp.S(value), sp.Symbol(score): sign * margin})
                for value, sign in ((1, 1), (negative_label, -1))
            )
            if positive == negative or sp.signsimp(positive) == sp.signsimp(negative):
                return positive, negative_label
    return None
