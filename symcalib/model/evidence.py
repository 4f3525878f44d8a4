"""Counterexamples, and what the checks found."""

from collections import Counter
from dataclasses import dataclass, field, replace

import sympy as sp


@dataclass(frozen=True)
class Witness:
    """A bad hypothesis whose inner risk is as low as any, at an input of norm `t` with P(y = +1) = `eta`.

    `lower`, `value` and `upper` are M̲, f(x) and M̄. Where no hypothesis attains the infimum, they are the
    limits (possibly infinite) of a sequence of bad hypotheses, and `sequence` gives that sequence's three
    terms in the symbol n, for all large n.
    """

    parameters: dict[sp.Symbol, sp.Expr] = field(hash=False)  # every parameter, fixed ones and gamma included
    t: sp.Expr
    eta: sp.Expr
    lower: sp.Expr
    value: sp.Expr
    upper: sp.Expr
    risk: sp.Expr  # the minimal inner risk, which the hypothesis attains or the sequence approaches
    sequence: tuple[sp.Expr, sp.Expr, sp.Expr] | None = None
    limit: bool = False  # against uniform calibration: all this is the limit along a sequence of inputs
    exact: bool = True  # otherwise the minimiser has no closed form, and this hypothesis is very near it


@dataclass(frozen=True)
class Reliance:
    """A leaf of a step was checked afresh, but by a procedure outside the kernel."""

    rule: str
    procedure: str  # in words, such as "the solver for polynomial pieces"
    is_proof: bool = True  # otherwise the procedure can only refute


@dataclass(frozen=True)
class SymbolicCheck:
    """How many obligations a derivation made, and how many of them were proved."""

    obligations: int = 0
    proved: int = 0
    failure: str | None = None
    refuted: bool = False  # the failure is an obligation that is false, and not merely unproved
    outside: tuple[Reliance, ...] = ()  # one for each leaf that the kernel could not prove itself

    @property
    def passed(self) -> bool:
        return self.failure is None and self.proved == self.obligations

    def after(self, earlier: "SymbolicCheck | None") -> "SymbolicCheck":
        """The tally of both. The earlier one has passed."""
        earlier = earlier or SymbolicCheck()
        counts = earlier.obligations + self.obligations, earlier.proved + self.proved
        return SymbolicCheck(*counts, self.failure, self.refuted, earlier.outside + self.outside)


@dataclass(frozen=True)
class RandomCheck:
    """What testing against the definition found. Passing proves nothing."""

    seed: int
    points: int = 0  # (parameters, t, η) at which both infima were computed
    parameter_points: dict[str, int] = field(default_factory=dict)  # keys: inside, outside, boundary
    inconclusive: int = 0  # points that neither agreed nor disagreed, such as a gap that cannot be signed
    conclusive: int = 0  # points that agreed, without those at which no hypothesis is bad
    failure: str | None = None  # the refutation
    finished: bool = True
    interruption: str | None = None  # why it did not finish

    @property
    def reason(self) -> str | None:
        """Why it has not passed."""
        if self.failure is not None:
            return "it refuted the answer"
        if not self.finished:
            return f"it did not finish ({self.interruption})" if self.interruption else "it did not finish"
        return (
            None if self.conclusive or (self.points and not self.inconclusive) else "no point was conclusive"
        )

    @property
    def passed(self) -> bool:
        return self.reason is None

    def stopped(self, cause: str) -> "RandomCheck":
        return self if self.finished else replace(self, interruption=self.interruption or cause)

    def after(self, earlier: "RandomCheck | None") -> "RandomCheck":
        """The tally of both."""
        if earlier is None:
            return self
        counts = Counter(earlier.parameter_points)
        counts.update(self.parameter_points)
        return RandomCheck(
            self.seed,
            earlier.points + self.points,
            dict(counts),
            earlier.inconclusive + self.inconclusive,
            earlier.conclusive + self.conclusive,
            earlier.failure or self.failure,
            earlier.finished and self.finished,
            earlier.interruption or self.interruption,
        )
