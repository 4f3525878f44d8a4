"""The problems that symcalib and the solvers are timed on, each with its known answer."""

import random
from dataclasses import dataclass, field
from itertools import pairwise

import sympy as sp

import symcalib

t, s, gamma, rho, beta, G, Lambda, W = sp.symbols("t s gamma rho beta G Lambda W")
QUARTER = sp.Rational(1, 4)
GRID = 100_000  # knots are drawn from the multiples of its reciprocal


@dataclass(frozen=True)
class Problem:
    """Every loss here is continuous and never increases."""

    name: str
    loss: sp.Expr
    family: str
    answer: sp.Basic
    sup: bool = False
    values: dict = field(default_factory=dict)
    assume: tuple = ()
    link: sp.Expr | None = None

    def as_text(self):
        """The arguments of `symcalib.derive`, so that reading them is timed too."""
        return {
            "loss": str(self.loss),
            "family": self.family,
            "sup": self.sup,
            "link": None if self.link is None else str(self.link),
            "values": {str(name): str(value) for name, value in self.values.items()},
            "assume": [str(assumption) for assumption in self.assume],
        }


def condition_of(arguments, timeout):
    return symcalib.derive(**arguments, timeout=timeout).condition


def polyline(pieces, calibrated=True):
    """Flat outside [−1, 1] and falling within, with uneven knots that differ on the two sides of 0.

    It is concave left of 0, with slopes above −4. If it is steeper than that on the right, φ(u) + φ(−u) falls
    on [0, 1], and it is calibrated. If it is flatter than on the left, that sum is least at 0, and it is not.
    """
    rng = random.Random(pieces)
    left, right = (pieces - 2) // 2, (pieces - 1) // 2
    ticks = [-k for k in rng.sample(range(1, GRID), left - 1)] + rng.sample(range(1, GRID), right - 1)
    knots = [sp.Rational(k, GRID) for k in sorted([-GRID, 0, GRID, *ticks])]
    height, branches = sp.S(12), [(12, t <= -1)]
    for index, (low, high) in enumerate(pairwise(knots)):
        # On the right, odd and even numerators take turns, so that no two neighbours merge.
        steep = sp.Rational(2 * rng.randint(9, 15) + index % 2, 4)
        slope = 4 + 3 * low if low < 0 else steep if calibrated else steep / 8
        branches.append((height - slope * (t - low), t <= high))
        height -= slope * (high - low)
    return sp.Piecewise(*branches, (height, True), evaluate=False)


def in_pieces(pieces, family="linear", sup=False, calibrated=True):
    values = {gamma: QUARTER} | {"relu": {G: sp.S(2)}, "nn": {Lambda: sp.S.One, W: sp.S.One}}.get(family, {})
    return Problem(f"{pieces} pieces", polyline(pieces, calibrated), family, sp.S(calibrated), sup, values)


def compared():
    margin = sp.Min(1, sp.Max(0, 1 - t / rho))
    ramp = sp.Min(1, sp.Max(0, (1 - t + beta) / 2))
    fixed = {gamma: QUARTER, rho: 2 * QUARTER}
    large_bias = (rho > 0, 1 + gamma < G)
    return [
        Problem("hinge", sp.Max(0, 1 - t), "linear", sp.false, values={gamma: QUARTER}),
        Problem("ρ-margin", margin, "linear", sp.true, values=fixed),
        Problem("ρ-margin", margin, "linear", rho > gamma, assume=(rho > 0,)),
        Problem("shifted ramp", ramp, "linear", (beta >= 1 - gamma) & (beta <= 1 + gamma)),
        Problem("ρ-margin", margin, "relu", (rho > gamma) & (rho <= G), assume=large_bias),
        Problem("ρ-margin", margin, "glm", sp.true, values=fixed | {G: sp.S(2)}, link=sp.Max(s, s / 4)),
        Problem("ρ-margin", margin, "nn", rho > Lambda * W * gamma, assume=(rho > 0,)),
        Problem("ρ-margin", margin, "all", sp.false, values=fixed),
        Problem("shifted ramp", ramp, "all", beta > 0, sup=True),
        in_pieces(5),
        in_pieces(50),
        in_pieces(500),
        in_pieces(50, "relu", sup=True),
    ]
