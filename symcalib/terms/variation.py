"""A table of variation, as the solver finds it and the kernel checks it."""

from typing import Literal, NamedTuple

import sympy as sp

from symcalib.terms import Formula

# "turns": the slope is negative up to some point and never after it. That point may be either end.
Trend = Literal["falls", "is constant", "never falls", "turns"]


class Table(NamedTuple):
    """For the parameters of `where`, the trend of a curve from each place to the next."""

    where: Formula
    places: tuple[sp.Expr, ...]  # only the last may be ∞
    trends: tuple[Trend, ...]
