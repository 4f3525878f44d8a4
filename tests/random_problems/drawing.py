"""Problem n of the differential test. It depends only on n, and every ten problems have all the kinds."""

import random
import re
from dataclasses import replace
from fractions import Fraction

import brute_force as brute
import sympy as sp

from .cases import VALUES, Case, FormulaCase, ShapeCase
from .written_drawing import WRITTEN_KINDS, written_case

FIRST_WRITTEN = 1_000_000  # the written settings are numbered from here
KINDS = (
    "polynomial-fixed",
    "polynomial-free",
    "transcendental-fixed",
    "transcendental-free",
    "jump",
    "exponent",
    "exponent-show",
)
ROUND = [*KINDS, "polynomial-fixed", "polynomial-fixed", "polynomial-fixed"]
# The families with a bias cost two or three times as much as the others.
SHARES = {"linear": 5, "nn": 4, "all": 4, "relu": 3, "a*s + b": 2, "glm": 2}
FORMULA_SHARES = {"linear": 6, "nn": 3, "all": 3, "relu": 3, "a*s + b": 3}
ATTEMPTS = 8

# In each template, u stands for a shifted and scaled margin.
FALLING = [
    "1/(1 + exp(u))",
    "1/(1 + exp(u))",
    "1 - tanh(u)",
    "2 - atan(u)",
    "1 - erf(u)",
    "1/(1 + exp(u))**2",
    "1 - exp(-exp(-u))",
    "log(1 + exp(-u)) - log(1 + exp(-u - 1))",
]
CONVEX = ["log(1 + exp(-u))", "exp(-u)", "sqrt(1 + u**2) - u"]
BUMPS = [
    "1 - exp(-(1 - u)**2)",
    "exp(-u**2)",
    "(2*atan(u) - 1)**2",
    "log(1 + (1 - u)**2)",
    "-u*exp(-u**2)",
    "(1/2 - tanh(u))**2",
    "exp(-u) + u/2",
]
POLYLINES = ["Max(0, 1 - t)", "Min(1, Max(0, 1 - t))", "Min(1, Max(0, 1 - 2*t))", "Max(0, -t)", "Abs(1 - t)"]
# Those with a base that vanishes need q > 0.
POWERS = ["Max(0, 1 - u)**q", "Abs(1 - u)**q", "Min(1, Max(0, 1 - u))**q", "1 - Min(1, Max(0, u))**q"]
POSITIVE_POWERS = [
    "(1 + u**2)**q",
    "(1 + (1 - u)**2)**q",
    "(1 + exp(-u))**q",
    "(1/(1 + exp(u)))**q",
    "1 - (1/(1 + exp(-u)))**q",
]
# The exponent decides which term wins far out.
RACES = [
    "u**2 - (1 + u**2)**q",
    "(1 + u**2)**q - u**2",
    "(1 + u**2)**q - u",
    "Abs(u)**q - Abs(u)",
    "Abs(u)**q - u",
    "(1 + exp(-u))**q - exp(-u)",
    "exp(-u) - (1 + exp(-u))**q",
    "Max(0, 1 - u)**q - Max(0, -u)",
    "Max(0, 1 - u)**2 - Max(0, -u)**q",
]


def kind_of(number):
    kinds = WRITTEN_KINDS if number >= FIRST_WRITTEN else ROUND
    return kinds[number % len(kinds)]


def numbered_case(number):
    rng, kind = random.Random(number), kind_of(number)
    if kind in WRITTEN_KINDS:
        return written_case(rng, kind)
    if kind == "exponent-show":
        return ShapeCase(*_with_exponent(rng))
    if kind == "exponent":
        loss, assumed = _with_exponent(rng)
        family, sup, standard = _setting(rng, FORMULA_SHARES | {"all": 6})
        setting = brute.random_setting(rng, family, sup)
        return FormulaCase(loss, setting, ("q",), ranges={"q": assumed}, standard=standard)
    if kind.startswith("transcendental"):
        return _transcendental(rng, free=kind.endswith("free"))
    if kind == "jump":
        return _with_step(rng)
    return _polynomial(rng, _weighted(rng, SHARES), rng.choice([1, 1, 1, 2]) if kind.endswith("free") else 0)


def _weighted(rng, shares):
    return rng.choices(list(shares), shares.values())[0]


def _polynomial(rng, family, free, pieces=None):
    sup, monotone, jumps = rng.random() < 0.5, rng.random() < 0.6, rng.random() < 0.4
    # The brute force has no quadratic pieces on all functions, or under a supremum where the loss rises.
    if rng.random() < 0.3 and family != "all" and (monotone or not sup):
        loss, setting = brute.random_quadratic_problem(rng, family, sup, monotone, jumps, pieces)
    else:
        loss, setting = brute.random_problem(rng, family, sup, monotone, jumps, pieces, rng.random() < 0.1)
    # A constant loss has no shift or scale.
    own = ["beta", "rho", "c"] if sp.sympify(loss.text("t")).free_symbols else ["c"]
    return Case(loss, setting, tuple(rng.sample([*setting.arguments()["values"], *own], free)))


def _with_step(rng):
    if rng.random() < 0.5:
        calibrated = rng.random() < 0.7  # with a parameter free, this mostly gives a condition
        for _ in range(2 * ATTEMPTS):
            if ((case := _across_a_gap(rng)).find_failure() is None) == calibrated:
                break
        return replace(case, free=rng.choice([(), (), ("k",), ("k",), ("gamma",), ("beta",)]))
    case = _polynomial(rng, "stepped", 0, pieces=rng.choice([3, 3, 4]))
    return replace(case, free=rng.choice([(), (), (), (), (), ("k",), ("gamma",)]))


def _across_a_gap(rng):
    """A jump matters most where it skips f(x) = 0, and for the simple losses that have short cuts."""
    sup = rng.random() < 0.3
    while not (setting := brute.random_setting(rng, "stepped", sup)).step.skips_zero:
        pass
    foot = rng.choice([Fraction(1, 2), 1, 2, 4])
    hinge, square = [foot, -1], [foot**2, -2 * foot, 1]
    shapes = [(hinge, [0]), (hinge, [-foot, 1]), (square, [0]), *([] if sup else [(square, square)])]
    ramp = brute.Polyline([(foot - rng.choice([Fraction(1, 2), 1, 2]), 1), (foot, 0)])
    return Case(rng.choice([ramp, *(brute.Piecewise([foot], shape) for shape in shapes)]), setting)


def _setting(rng, shares):
    family, standard = _weighted(rng, shares), rng.random() < 0.15
    # On all functions no margin-based loss is calibrated against the adversarial target.
    sup = rng.random() < (0.7 if family == "all" else 0.5) and not standard
    return family, sup, standard


def _transcendental(rng, free):
    """A coin chooses the verdict, and problems are drawn until floats suggest it."""
    family, sup, standard = _setting(rng, FORMULA_SHARES)
    calibrated = rng.random() < 0.6
    for _ in range(ATTEMPTS):
        loss = _composition(rng)
        values = {name: rng.choice(VALUES[name][1:]) for name in ("beta", "rho", "c") if _has(loss, name)}
        case = FormulaCase(loss, brute.random_setting(rng, family, sup), (), values, standard=standard)
        if all(lead > 1e-12 for lead, *_ in case.judge.rough_leads()) == calibrated:
            break
    names = [*values, *values, *case.setting.arguments()["values"]]
    return replace(case, free=(rng.choice(names),)) if free else case


def _composition(rng):
    def term(templates, margins=("(t - beta)", "((t - beta)/rho)", "((t - beta)/rho)", "(t/rho)")):
        return _filled(rng, templates, margins)

    second = ("t", "(2*t)", "(t - 1)", "(2*t + 1)")
    return rng.choice(
        [
            term(FALLING),
            term(FALLING),
            term(FALLING),
            term(CONVEX),
            term(BUMPS),
            f"Min(c, {term(CONVEX)})",
            f"Max(c/4, {term(FALLING)})",
            f"Min(c, {term(BUMPS)})",
            f"{term(FALLING)} + c*{rng.choice(POLYLINES)}",
            f"{term(FALLING)} + c*({term(FALLING + CONVEX, second)})",
            f"{term(FALLING)} + c*({term(BUMPS, second)})/4",
        ]
    )


def _with_exponent(rng):
    """A loss, and what is assumed of its exponent q."""

    def term(templates):
        return _filled(rng, templates, ("t", "t", "t", "(2*t)", "(t - 1/2)", "(t/2)"))

    single = POWERS + POSITIVE_POWERS
    loss = rng.choice(
        [
            term(single),
            term(single),
            term(RACES),
            term(RACES),
            f"Min({rng.choice(['1', '3/2', '2'])}, {term(single)})",
            f"{term(single)} + {term(single).replace('q', rng.choice(['q', '2', '(2*q)']))}",
        ]
    )
    ranges = ["q > 0", "q > 0", "q > 0", "q >= 1", "q > 1", "0 < q < 1"]
    ranges += [] if "Abs" in loss or "Max" in loss else ["q < 0", "q >= -1"]
    return loss, rng.choice(ranges)


def _filled(rng, templates, margins):
    return re.sub(r"\bu\b", rng.choice(margins), rng.choice(templates))


def _has(text, name):
    return re.search(rf"\b{name}\b", text)
