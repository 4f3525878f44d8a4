"""A problem as symcalib is given it, and at values of its free parameters as the brute force sees it."""

import shlex
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import product

import brute_force as brute
import sympy as sp
from flint import fmpq, fmpq_poly

# The values at which a free parameter is judged.
VALUES = {
    "gamma": [Fraction(k, 8) for k in range(1, 8)],
    "G": [Fraction(k, 8) for k in range(20)],
    "B": [Fraction(k, 8) for k in range(20)],
    "W": [Fraction(k, 4) for k in range(1, 10)],
    "Lambda": [Fraction(k, 4) for k in range(1, 10)],
    "k": [Fraction(k, 8) for k in range(1, 25)],
    "beta": [Fraction(k, 8) for k in range(-8, 9)],
    "rho": [Fraction(k, 4) for k in range(1, 10)],
    "c": [Fraction(k, 4) for k in range(9)],
    "q": [Fraction(k, 4) for k in (-8, -4, -2, 0, 1, 2, 3, 4, 6, 8, 12)],
}
RANGES = {"B": "B >= 0", "W": "W > 0", "k": "k > 0", "rho": "rho > 0", "c": "c >= 0"}
GRID = list(
    product([Fraction(k, 16) for k in range(16, -1, -1)], ["1/2", 0, 1, "1/4", "3/4", "0.49", "0.51"])
)


class Stated:
    def command(self):
        stated = self.arguments()
        words = ["symcalib", "derive", *(["--sup"] if stated["sup"] else [])]
        flags = [(name, stated[name]) for name in ("family", "link", "norm", "target") if name in stated]
        flags += [(name, text) for name in ("weight", "assume") for text in stated.get(name, [])]
        flags += [("set", f"{name}={number}") for name, number in stated["values"].items()]
        words += [word for name, text in flags for word in (f"--{name}", text)]
        return shlex.join([*words, "--", stated["loss"]])  # a loss may start with a minus

    def _arguments(self, loss, values, ranges):
        stated = self.setting.arguments()
        return stated | {
            "loss": loss,
            "values": {
                name: str(x) for name, x in (stated["values"] | values).items() if name not in self.free
            },
            "assume": [ranges[name] for name in self.free if name in ranges],
        }


@dataclass(frozen=True)
class Case(Stated):
    """Polynomial pieces, judged exactly. With β, ρ or c free, φ becomes φ((t − β)/ρ) + c·max(0, −t)."""

    loss: brute.Piecewise
    setting: brute.Setting
    free: tuple[str, ...] = ()

    beside = Fraction(1, 1000)  # how far from an edge of a condition it is judged

    def arguments(self):
        variable = "(t - beta)" if "beta" in self.free else "t"
        text = self.loss.text(f"({variable}/rho)" if "rho" in self.free else variable)
        return self._arguments(f"{text} + c*Max(0, -t)" if "c" in self.free else text, {}, RANGES)

    def at(self, point):
        """The problem at values of the free parameters."""
        neutral = {"beta": Fraction(0), "rho": Fraction(1), "c": Fraction(0)}
        beta, rho, c = (fmpq(*point.get(name, x).as_integer_ratio()) for name, x in neutral.items())
        knots = sorted({beta + rho * knot for knot in self.loss.knots} | ({fmpq(0)} if c else set()))
        inner = fmpq_poly([-beta / rho, 1 / rho])

        def piece(u):
            return self.loss.piece_at(inner(u))(inner) + fmpq_poly([0, -c if u < 0 else 0])

        inside = [(a + b) / 2 for a, b in zip([knots[0] - 1, *knots], [*knots, knots[-1] + 1], strict=True)]
        loss = brute.Piecewise(knots, [piece(u).coeffs() for u in inside], [piece(u)(u) for u in knots])
        return Case(loss, replace(self.setting, **{x: v for x, v in point.items() if x not in neutral}))

    @property
    def search_is_complete(self):
        return self.loss.degree < 2

    def is_bounded_below(self):
        return True  # the brute force takes no other loss on all functions

    def find_failure(self):
        if self.search_is_complete:
            return brute.find_failure(self.loss, self.setting)
        places = GRID if self.setting.norm is None else [(self.setting.norm, eta) for _, eta in GRID[:7]]
        return next((place for place in places if brute.fails_at(self.loss, self.setting, *place)), None)

    def witness_fault(self, found, point):
        if not all(number.is_Rational for number in (found.t, found.eta, *point.values())):
            raise brute.Unclear("the witness is irrational")
        fixed = self.at({name: Fraction(str(number)) for name, number in point.items()})
        triple = [
            x if x.is_Rational and found.exact else None for x in (found.lower, found.value, found.upper)
        ]
        return brute.witness_fault(fixed.loss, fixed.setting, found.t, found.eta, *triple)


@dataclass(frozen=True)
class FormulaCase(Stated):
    """Any continuous loss, judged numerically. `values` and `ranges` are those of its own parameters."""

    loss: str
    setting: brute.Setting
    free: tuple[str, ...] = ()
    values: dict[str, Fraction] = field(default_factory=dict)
    ranges: dict[str, str] = field(default_factory=dict)
    standard: bool = False

    beside = Fraction(1, 100)
    search_is_complete = False

    def arguments(self):
        stated = self._arguments(self.loss, self.values, RANGES | self.ranges)
        return stated | ({"target": "standard"} if self.standard else {})

    def at(self, point):
        of_setting = {name: x for name, x in point.items() if hasattr(self.setting, name)}
        values = self.values | {name: x for name, x in point.items() if name not in of_setting}
        return replace(self, setting=replace(self.setting, **of_setting), free=(), values=values)

    @cached_property
    def judge(self):
        return brute.Numerical(brute.Formula(self.loss, self.values), self.setting, self.standard)

    def is_bounded_below(self):
        return self.judge.is_bounded_below()

    def find_failure(self):
        return self.judge.find_failure()

    def witness_fault(self, found, point):
        place, triple = (found.t, found.eta), (found.lower, found.value, found.upper)
        rational = all(number.is_Rational for number in (*place, *point.values()))
        fault = self.at({name: _near(x) for name, x in point.items()}).judge.witness_fault(
            *map(_near, place),
            list(map(_near, triple)) if all(x.is_finite for x in triple) else None,
            exact=rational and found.exact and all(x.is_Rational for x in triple),
        )
        if fault and not rational:
            raise brute.Unclear("the witness is irrational")
        return fault


@dataclass(frozen=True)
class ShapeCase:
    """A question to `show` about a loss with the free exponent q."""

    loss: str
    assumed: str

    free = ("q",)
    beside = FormulaCase.beside

    def arguments(self):
        return {"loss": self.loss, "assume": [self.assumed]}

    def command(self):
        return shlex.join(["symcalib", "show", "--assume", self.assumed, "--", self.loss])


def _near(number):
    return Fraction(str(number if number.is_Rational else sp.Rational(number.evalf(280))))
