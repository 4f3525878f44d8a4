"""What is compared with what, and where: a surrogate, a target, and the η and norms that are allowed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import sympy as sp

from symcalib.model.symbols import eta, t
from symcalib.model.written import LABELS, Label, by_label, inf, sees_ball
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    between,
    cases,
    compare,
    conjuncts,
    negation,
    substitute,
    supremum,
)


class Triple(NamedTuple):
    """All that a surrogate or a target sees of a hypothesis at one input: M̲, f(x) and M̄."""

    lower: sp.Expr
    value: sp.Expr
    upper: sp.Expr

    def at(self, values: Mapping[sp.Symbol, sp.Expr]) -> "Triple":
        return Triple(*(substitute(term, values) for term in self))

    def put_into(self, term: sp.Basic) -> sp.Basic:
        return substitute(term, dict(zip(ANY, self, strict=True)))


# The triple in which settings are written. No parameter can have a space in its name.
ANY = Triple(sp.Symbol("least value"), sp.Symbol("value at x"), sp.Symbol("greatest value"))
IN_ORDER = all_of(compare(ANY.lower, "<=", ANY.value), compare(ANY.value, "<=", ANY.upper))


@dataclass(frozen=True)
class Surrogate:
    """How the problem's loss is used. It sees the values of f between two ends."""

    name: str
    left: sp.Expr
    right: sp.Expr

    @property
    def sees_ball(self) -> bool:
        return bool(self.left != self.right)

    def ends(self, triple: Triple) -> tuple[sp.Expr, sp.Expr]:
        return triple.put_into(self.left), triple.put_into(self.right)

    @staticmethod
    def loss(phi: sp.Expr, label: Label, left: sp.Expr, right: sp.Expr, z: sp.Symbol) -> sp.Expr:
        """The supremum of φ(y·z) for z between the ends. φ is written in t, and the name z must be free."""
        if left == right:
            return substitute(phi, {t: label * left})
        return supremum(z, between(left, z, right), substitute(phi, {t: label * z}))


@dataclass(frozen=True)
class Cell:
    """The triples that cost the target the same: `costs` for y = +1 and for y = −1."""

    where: Formula
    costs: tuple[sp.Expr | int, sp.Expr | int]

    @property
    def risk(self) -> sp.Expr:
        """The inner risk, in η."""
        return self.costs[0] * eta + self.costs[1] * (1 - eta)


@dataclass(frozen=True)
class Target:
    """A loss with finitely many values. The two 0/1 losses come with the cells that part the triples."""

    expression: sp.Expr  # in the language of `model.written`
    name: str = "written"
    cells: tuple[Cell, ...] = ()

    def __reduce__(self) -> tuple[object, ...]:
        """SymPy rearranges a formula that it unpickles, and a 0/1 loss must stay equal to itself."""
        return (_named, (self.name,)) if self.cells else (Target, (self.expression,))

    @property
    def sees_ball(self) -> bool:
        return sees_ball(self.expression)

    @property
    def has_straddlers(self) -> bool:
        """Whether a hypothesis can be wrong for both labels."""
        return any(all(cell.costs) for cell in self.cells)

    def errs(self, triple: Triple, label: Label) -> Formula:
        free = (cell.where for cell in self.cells if not cell.costs[LABELS.index(label)])
        return triple.put_into(negation(any_of(*free)))


MARGIN = Surrogate("margin-based", ANY.value, ANY.value)
SUPREMUM = Surrogate("supremum-based", ANY.lower, ANY.upper)
WRITTEN = Surrogate("written", ANY.lower, ANY.upper)  # the loss itself says what it sees

ADVERSARIAL = Target(
    cases((1, compare(inf(t), "<=", 0)), (0, sp.true)),
    "adversarial",
    (
        Cell(compare(ANY.lower, ">", 0), (0, 1)),
        Cell(compare(ANY.upper, "<", 0), (1, 0)),
        Cell(all_of(compare(ANY.lower, "<=", 0), compare(ANY.upper, ">=", 0)), (1, 1)),
    ),
)
STANDARD = Target(
    cases((1, compare(t, "<", 0)), (by_label(0, 1), compare(t, "<=", 0)), (0, sp.true)),
    "standard",
    (Cell(compare(ANY.value, ">=", 0), (0, 1)), Cell(compare(ANY.value, "<", 0), (1, 0))),
)
TARGETS = {target.name: target for target in (ADVERSARIAL, STANDARD)}


def _named(name: str) -> Target:
    return TARGETS[name]


EVERY_ETA = between(0, eta, 1)
UNIT_BALL = between(0, t, 1)


def sphere(norm: sp.Expr | None) -> Formula:
    """The inputs of one norm, or of any."""
    return UNIT_BALL if norm is None else sp.Eq(t, norm, evaluate=False)


@dataclass(frozen=True)
class Setting:
    surrogate: Surrogate = MARGIN
    target: Target = ADVERSARIAL
    norms: Formula = UNIT_BALL  # a `sphere`, or the unit ball with more conjuncts in t
    etas: Formula = EVERY_ETA  # perhaps with more conjuncts, in η and t

    @property
    def norm(self) -> sp.Expr | None:
        """The only allowed norm, if there is just one."""
        return self.norms.rhs if isinstance(self.norms, sp.Eq) else None

    @property
    def restrictions(self) -> tuple[Formula, ...]:
        """What is assumed of η and the norm."""
        standing = conjuncts(all_of(sphere(self.norm), EVERY_ETA))
        return tuple(part for part in conjuncts(self.allowed) if part not in standing)

    @property
    def allowed(self) -> Formula:
        return all_of(self.norms, self.etas)

    @property
    def is_about_signs(self) -> bool:
        """Whether one φ serves both labels, at x or on the whole ball, and the target is a 0/1 loss."""
        return self.surrogate in (MARGIN, SUPREMUM) and self.target in TARGETS.values()

    @property
    def is_plain(self) -> bool:
        """Whether, besides, every η is allowed, on one sphere or in the whole ball."""
        return self.is_about_signs and not self.restrictions

    @property
    def sees_ball(self) -> bool:
        """Otherwise the radius plays no part."""
        return self.surrogate.sees_ball or self.target.sees_ball


CLASSICAL = Setting()  # the paper's: a margin-based surrogate against the adversarial 0/1 loss
