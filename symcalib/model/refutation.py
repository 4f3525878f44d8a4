"""A refutation by cases on the signs of polynomials, which go by their numbers. Cases.v checks it."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import sympy as sp

# A set of signs is a sum of these.
NEGATIVE, ZERO, POSITIVE = 1, 2, 4
ANY_SIGN = NEGATIVE | ZERO | POSITIVE


class Combination(NamedTuple):
    """A polynomial whose sign follows from those of its parts."""

    rule: Literal["Sum", "Product", "Square"]
    parts: tuple["Combination | int", ...]


Reason = Combination | int


@dataclass(frozen=True, eq=False)
class Split:
    polynomial: int
    signs: int
    yes: "Step"
    no: "Step"


@dataclass(frozen=True, eq=False)
class Derive:
    reason: Reason
    rest: "Step"


@dataclass(frozen=True, eq=False)
class Clash:
    """No sign is left for it."""

    polynomial: int


@dataclass(frozen=True, eq=False)
class Absurd:
    """The known signs make a clause false."""

    clause: Hashable
    swapped: tuple[int, ...]  # the differences a − b for which Min(a, b) is taken to be b


Step = Split | Derive | Clash | Absurd
Monomials = dict[tuple[int, ...], sp.Rational]


@dataclass(frozen=True)
class Auxiliary:
    """The clause that the symbol is the reciprocal or the root of a polynomial, if that has one."""

    kind: Literal["reciprocal", "square_root"]
    symbol: sp.Symbol
    of: sp.Expr


@dataclass(frozen=True, eq=False)
class Refutation:
    root: Step
    variables: tuple[sp.Symbol, ...]
    polynomials: dict[int, Monomials]
    auxiliaries: tuple[Auxiliary, ...]  # each after those that it mentions

    @property
    def clauses(self) -> list[Hashable]:
        return list(dict.fromkeys(x.clause for x in steps_of(self.root) if isinstance(x, Absurd)))


def following(step: Step) -> tuple[Step, ...]:
    return (
        (step.yes, step.no) if isinstance(step, Split) else (step.rest,) if isinstance(step, Derive) else ()
    )


def steps_of(root: Step) -> list[Step]:
    """Each once, after those that follow it."""
    seen: dict[Step, None] = {}

    def visit(step: Step) -> None:
        if step not in seen:
            for each in following(step):
                visit(each)
            seen[step] = None

    visit(root)
    return list(seen)


def premises(reason: Reason) -> Iterator[int]:
    if isinstance(reason, int):
        yield reason
    else:
        for part in reason.parts:
            yield from premises(part)


def polynomials_in(step: Step) -> tuple[int, ...]:
    if isinstance(step, Derive):
        return tuple(premises(step.reason))
    return step.swapped if isinstance(step, Absurd) else (step.polynomial,)
