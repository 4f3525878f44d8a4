"""What a term shows of the roles of its names, whatever they are called."""

from contextlib import suppress

import sympy as sp

from symcalib.reading.from_sympy import convert
from symcalib.reading.refusal import Refusal
from symcalib.reading.values import relation
from symcalib.terms import subterms


def of_the_margin(term: sp.Expr, label: str, score: str, margin: sp.Symbol) -> tuple[sp.Expr, int] | None:
    """The term in the margin, and the negative class's label. None if the classes give different terms."""
    for negative_label in (-1, 0):
        with suppress(Refusal):
            positive, negative = (
                convert(term, {sp.Symbol(label): sp.S(value), sp.Symbol(score): sign * margin})
                for value, sign in ((1, 1), (negative_label, -1))
            )
            if positive == negative or sp.signsimp(positive) == sp.signsimp(negative):
                return positive, negative_label
    return None


def penalises_more(term: sp.Expr, name: str, sign: int) -> bool:
    """Whether the term is greater at one large value of this sign than at its negative. Only a hint."""
    others = dict.fromkeys(term.free_symbols, sp.S.Half)
    with suppress(Refusal):
        first, second = (convert(term, others | {sp.Symbol(name): sp.S(x)}) for x in (3 * sign, -3 * sign))
        return relation(first, ">", second) is sp.true
    return False


def inside_functions(term: sp.Expr) -> set[str]:
    """The names that occur in more than sums, products and quotients."""
    nodes = (node for node in subterms(term) if node.args and not (node.is_Add or node.is_Mul))
    return {x.name for node in nodes if not (node.is_Pow and node.exp == -1) for x in node.free_symbols}
