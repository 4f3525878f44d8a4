"""The language of written losses and targets: the margin t, its extremes on the ball, and the label."""

from typing import Literal

import sympy as sp

from symcalib.model.errors import InputError
from symcalib.model.symbols import t
from symcalib.terms import contains, rewrite

Label = Literal[1, -1]
LABELS: tuple[Label, Label] = (1, -1)


class _Word(sp.Function):
    is_real = True
    is_number = False

    def __new__(cls, *arguments: object, **options: object) -> "_Word":
        if any(isinstance(each, str) for each in arguments):  # SymPy would execute it
            raise InputError(
                f"{cls.__name__} takes SymPy expressions; in text, write {cls.__name__}(...) inside"
            )
        word: _Word = super().__new__(cls, *arguments, **options)
        return word


class inf(_Word):
    """`inf(e)`: the infimum of e, an expression in the margin, over the perturbation ball."""

    nargs = 1


class sup(_Word):
    """`sup(e)`: the supremum of e, an expression in the margin, over the perturbation ball."""

    nargs = 1


class by_label(_Word):
    """`by_label(a, b)`: a for y = +1, and b for y = −1."""

    nargs = 2


def sees_ball(term: sp.Basic) -> bool:
    return contains(term, inf, sup)


def is_written(term: sp.Basic) -> bool:
    """Whether it is more than a function of the margin."""
    return contains(term, inf, sup, by_label)


def for_label(term: sp.Basic, label: Label) -> sp.Basic:
    return rewrite(term, lambda node: node.args[LABELS.index(label)] if isinstance(node, by_label) else node)


def is_step_function(term: sp.Basic) -> bool:
    """Whether the margin occurs only in the conditions of cases. It then has finitely many values."""
    parts = [pair.expr for pair in term.args] if isinstance(term, sp.Piecewise) else term.args
    return term != t and all(map(is_step_function, parts))
