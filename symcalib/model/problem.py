"""A calibration question: a loss, a family of hypotheses, and what is known about the parameters."""

from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from symcalib.model.setting import CLASSICAL, SUPREMUM, WRITTEN, Setting
from symcalib.model.symbols import eta, gamma, s, t
from symcalib.model.written import sup
from symcalib.terms import Formula, all_of, between, sorted_symbols, substitute
from symcalib.terms.errors import Undecided

EUCLIDEAN = sp.Integer(2)


@dataclass(frozen=True)
class Weight:
    """A weight that the learner chooses from a closed interval. An end may be infinite."""

    symbol: sp.Symbol
    low: sp.Expr
    high: sp.Expr

    @property
    def is_bounded(self) -> bool:
        return bool(self.low != -sp.oo and self.high != sp.oo)

    @property
    def formula(self) -> Formula:
        return between(self.low, self.symbol, self.high)


@dataclass(frozen=True)
class ExpressionFamily:
    """The hypotheses f(x) = h(w·x; weights), for a continuous h and a unit vector w."""

    expression: sp.Expr
    weights: tuple[Weight, ...] = ()
    name: str | None = None
    link: sp.Expr | None = None  # g, where the family was stated as g(s) + b with |b| ≤ G

    @property
    def variables(self) -> list[sp.Symbol]:
        return [s, *(weight.symbol for weight in self.weights)]

    @property
    def box(self) -> Formula:
        return all_of(*(weight.formula for weight in self.weights))

    @property
    def parameters(self) -> set[sp.Symbol]:
        ends = [end for weight in self.weights for end in (weight.low, weight.high)]
        return set(sorted_symbols(self.expression, *ends)) - set(self.variables)


@dataclass(frozen=True)
class Networks:
    """ReLU networks Σ uⱼ (wⱼ·x)₊ of any width, with ‖u‖₁ ≤ `outer` (Λ) and ‖wⱼ‖ ≤ `inner` (W)."""

    outer: sp.Expr
    inner: sp.Expr
    name: str = "nn"

    @property
    def steepest(self) -> sp.Expr:
        """ΛW, the largest slope of a network."""
        return self.outer * self.inner

    @property
    def parameters(self) -> set[sp.Symbol]:
        return set(sorted_symbols(self.outer, self.inner))


@dataclass(frozen=True)
class AllFunctions:
    """Every measurable function."""

    name: str = "all"

    @property
    def parameters(self) -> set[sp.Symbol]:
        return set()


Family = ExpressionFamily | Networks | AllFunctions


@dataclass(frozen=True)
class Problem:
    """Fixed values are already substituted everywhere; `values` only records them."""

    loss: sp.Expr  # φ, in t; for a `WRITTEN` surrogate, in the language of `model.written`
    family: Family
    setting: Setting = CLASSICAL
    radius: sp.Expr = gamma
    assumptions: tuple[Formula, ...] = ()  # the user's and the standing ones
    values: tuple[tuple[sp.Symbol, sp.Expr], ...] = ()
    p: sp.Expr = EUCLIDEAN  # perturbations and inputs are measured in ℓp, weights in its dual
    uniform: bool = False  # Definition 3 in place of Definition 2
    solve_for: sp.Symbol | None = None  # to stand alone in the condition

    @property
    def norm(self) -> sp.Expr | None:
        """The one norm of all inputs. None: every input of the unit ball."""
        return self.setting.norm

    @property
    def assumed(self) -> Formula:
        return all_of(*self.assumptions)

    @property
    def parameters(self) -> list[sp.Symbol]:
        """The free parameters, in alphabetical order."""
        terms = [self.loss, self.setting.target.expression, self.setting.allowed, self.radius]
        symbols = sorted_symbols(*terms, *self.assumptions, *self.family.parameters)
        return [symbol for symbol in symbols if symbol not in (t, eta)]

    @property
    def surrogate(self) -> sp.Expr:
        """In the language of `model.written`."""
        return sup(self.loss) if self.setting.surrogate == SUPREMUM else self.loss

    def added(self, assumptions: tuple[Formula, ...]) -> tuple[Formula, ...]:
        """Of a derivation's assumptions, those that it had to add."""
        return tuple(each for each in assumptions if each not in self.assumptions)

    def loss_at(self, margin: sp.Expr) -> sp.Expr:
        if self.setting.surrogate == WRITTEN:
            raise Undecided("this needs a loss that is a function of the margin alone")
        return _at(self.loss, margin)


@lru_cache(maxsize=256)
def _at(loss: sp.Expr, margin: sp.Expr) -> sp.Expr:
    return substitute(loss, {t: margin})
