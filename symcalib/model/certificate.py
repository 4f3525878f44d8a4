"""What a certificate for a written setting on the linear family is made of, in the terms of Written.v."""

from dataclasses import dataclass

import sympy as sp

from symcalib.model.refutation import Refutation

# No parameter can have a space in its name.
SCORE = sp.Symbol("the score")  # s = w·x, or the margin at a point of the ball
BETTER = sp.Symbol("better score")  # one with less target risk
LABEL = sp.Symbol("the label")
SLACK = sp.Symbol("the slack")  # positive, and as small as need be


@dataclass(frozen=True)
class Extreme:
    """An `inf` or a `sup` is taken at one of these places, which are terms in the margin."""

    node: sp.Expr
    places: tuple[sp.Expr, ...]
    proof: Refutation


@dataclass(frozen=True)
class Level:
    """The challenger's inner risk is below a level, and that of the bad score is not."""

    challenger: sp.Expr
    place: sp.Expr
    limit: sp.Expr | None = None  # the level, unless it is the inner risk at the place


@dataclass(frozen=True)
class Failure:
    """At this norm and η, the score has more target risk than `better`, yet no `rival` beats it."""

    norm: sp.Expr
    eta: sp.Expr
    score: sp.Expr
    better: sp.Expr
    rival: sp.Symbol
    approach: "Approach | None" = None
    floor: sp.Expr | None = None  # of the inner risk; given one, only rivals with less target risk count


@dataclass(frozen=True)
class Approach:
    """The least inner risk is only a limit at `place`. From there to the score, the risk is `piece`."""

    place: sp.Expr
    piece: sp.Expr  # a polynomial in `SCORE`
    between: sp.Symbol


@dataclass(frozen=True)
class KeptSign:
    """If this polynomial in `SLACK` is positive at 0, it is so at the slack."""

    polynomial: sp.Expr


@dataclass(frozen=True)
class Plan:
    """The clauses of the refutations are the classes above, assumptions, and the names of hypotheses."""

    extremes: tuple[Extreme, ...]
    sufficiency: Refutation
    necessity: Refutation
