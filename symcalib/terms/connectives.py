"""Conjunctions and disjunctions that keep their arguments as they were given.

SymPy's constructors sort and simplify them, and its logic works only on what those constructors made. So
ours have types of their own: they equal none of SymPy's, and its cache cannot hand one to the caller.
"""

from typing import Any, ClassVar

import sympy as sp


class _AsGiven:
    """Made by `terms.verbatim`. Whatever SymPy rebuilds from one is SymPy's own."""

    __slots__ = ()
    func: ClassVar[type]

    def __new__(cls, *args: sp.Basic, **options: object) -> Any:
        return cls.func(*args, **options)


# SymPy sorts and prints by the name of a class.
class And(_AsGiven, sp.And):
    func = sp.And


class Or(_AsGiven, sp.Or):
    func = sp.Or
