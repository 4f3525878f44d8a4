"""Problems with known answers for the tests of the random check, built without the reader or the rules."""

from itertools import pairwise

import sympy as sp
from sympy import Abs, Eq, Max, Min, Piecewise, atan, exp, log, tanh
from sympy import Rational as R

from symcalib.model.problem import AllFunctions, ExpressionFamily, Networks, Problem, Weight
from symcalib.model.setting import MARGIN, SUPREMUM, TARGETS, Setting, sphere

t, s, gamma, rho, beta, sigma, a, b, c, q, B, G, W, Lambda = sp.symbols(
    "t s gamma rho beta sigma a b c q B G W Lambda"
)
HALF = R(1, 2)


def with_bias(link, bound=G):
    return ExpressionFamily(link + b, (Weight(b, -sp.S(bound), sp.S(bound)),))


def problem(loss, family=None, *assumptions, radius=gamma, **options):
    standing = [gamma > 0, gamma < 1] if radius == gamma else []
    if isinstance(family, Networks):
        standing += [bound > 0 for bound in (family.outer, family.inner) if bound.free_symbols]
    surrogate = SUPREMUM if options.pop("sup", False) else MARGIN
    setting = Setting(
        surrogate, TARGETS[options.pop("target", "adversarial")], sphere(options.pop("norm", None))
    )
    return Problem(loss, family or LINEAR, setting, radius, (*standing, *assumptions), **options)


def polyline(*knots):
    """Flat outside its knots."""
    knots = [(R(x), R(y)) for x, y in knots]
    pairs = pairwise(knots)
    inner = [(y + (v - y) * (t - x) / (u - x), t <= u) for (x, y), (u, v) in pairs]
    return Piecewise((knots[0][1], t <= knots[0][0]), *inner, (knots[-1][1], True), evaluate=False)


LINEAR, RELU, ALL = ExpressionFamily(s), with_bias(Max(0, s)), AllFunctions()
NETWORKS = Networks(Lambda, W)
AFFINE = ExpressionFamily(a * s + b, (Weight(a, sp.S.Zero, W), Weight(b, -B, B)))

RHO_MARGIN = Min(1, Max(0, 1 - t / rho))
HINGE = Max(0, 1 - t)
RAMP = Min(1, Max(0, (1 - t + beta) / 2))
MODIFIED_SQUARED = Min(1, Max(0, 1 - t + beta)) ** 2
SIGMOID = 1 / (1 + exp(t - beta))
LOGISTIC = log(1 + exp(-t))
ZERO_ONE = Piecewise((1, t <= 0), (0, True))
APPROACHED = Piecewise((R(3, 2), t <= -HALF), (1, t <= 0), (1 - t, t <= HALF), (0, True))

_LARGE_BIAS = (rho > 0, 1 + gamma < G)
_BETWEEN = (rho > gamma) & (rho <= G)
_PLATEAU = polyline((0, 1), ("1/2", "1/2"), ("51/100", "1/2"), (1, 0))
_NOTCH = polyline((0, 1), ("1/8", 0), ("1/4", 0), ("3/8", 1))

# Each problem with its exact condition.
CLAIMS = {
    "rho-margin": (problem(RHO_MARGIN, LINEAR, rho > 0), rho > gamma),
    "rho-margin, large bias": (problem(RHO_MARGIN, RELU, *_LARGE_BIAS), _BETWEEN),
    "rho-margin, relu": (problem(RHO_MARGIN, RELU, rho > 0, G > 0), _BETWEEN),
    "rho-margin, no bias": (problem(RHO_MARGIN, with_bias(Max(0, s), 0), rho > 0), rho > gamma),
    "rho-margin, networks": (problem(RHO_MARGIN, NETWORKS, rho > 0), rho > Lambda * W * gamma),
    "rho-margin, all": (problem(RHO_MARGIN, ALL, rho > 0), sp.false),
    "sup rho-margin": (problem(RHO_MARGIN, LINEAR, rho > 0, sup=True), sp.true),
    "sup rho-margin, networks": (problem(RHO_MARGIN, NETWORKS, rho > 0, sup=True), sp.true),
    "sup rho-margin, all": (problem(RHO_MARGIN, ALL, rho > 0, sup=True), sp.true),
    "sup rho-margin, relu": (problem(RHO_MARGIN, RELU, rho > 0, G > 0, sup=True), rho <= G - gamma),
    "shifted hinge": (problem(Max(0, 1 - t + beta)), sp.false),
    "shifted squared": (problem((1 - t + beta) ** 2), sp.false),
    "hinge, relu": (problem(HINGE, RELU, gamma < G), sp.false),
    "squared hinge, networks": (problem(HINGE**2, NETWORKS), sp.false),
    "sup hinge, relu": (problem(HINGE, RELU, gamma < G, sup=True), sp.false),
    "sup hinge, all": (problem(HINGE, ALL, sup=True), sp.false),
    "ramp": (problem(RAMP), (beta >= 1 - gamma) & (beta <= 1 + gamma)),
    "ramp, norm 1": (problem(RAMP, norm=sp.S.One), (beta > 0) & (beta < 2)),
    "sup ramp": (problem(RAMP, sup=True), (beta >= 1 - 2 * gamma) & (beta <= 1)),
    "sup ramp, all": (problem(RAMP, ALL, sup=True), beta > 0),
    "truncated hinge": (problem(Min(c, HINGE), LINEAR, c > 0), (c >= 1 - gamma) & (c <= 1 + gamma)),
    "modified squared": (
        problem(MODIFIED_SQUARED),
        (beta > gamma - 1)
        & (beta <= gamma)
        & (beta**2 + 2 * beta * gamma + 2 * beta - gamma**2 + 2 * gamma >= 0),
    ),
    "modified squared, relu": (
        problem(MODIFIED_SQUARED, RELU, 1 + gamma < G),
        (beta > gamma - 1) & (beta <= G - 1) & (2 * beta**2 + 4 * beta + 1 > 0),
    ),
    "plateau": (problem(_PLATEAU, radius=HALF), sp.false),
    "not monotone": (problem(polyline((-1, 1), ("-1/2", 2), ("1/2", 0)), radius=HALF), sp.false),
    "logistic, networks": (problem(LOGISTIC, NETWORKS), sp.false),
    "sup exponential": (problem(exp(-t), sup=True), sp.false),
    "sigmoid": (problem(SIGMOID), beta > 0),
    "sup sigmoid": (problem(SIGMOID, sup=True), beta > -gamma),
    "sup sigmoid, networks": (problem(SIGMOID, NETWORKS, sup=True), sp.false),
    "sup sigmoid, all": (problem(SIGMOID, ALL, sup=True), beta > 0),
    "savage": (problem(1 / (1 + exp(2 * t)) ** 2), sp.false),
    "tangent": (problem((2 * atan(t) - 1) ** 2), sp.false),
    "generalised cross-entropy": (problem((1 - (1 / (1 + exp(-t))) ** q) / q, LINEAR, q > 0), q > 1),
    "correntropy": (
        problem(1 - exp(-((1 - t) ** 2) / (2 * sigma**2)), LINEAR, sigma > 0),
        gamma < tanh(gamma / sigma**2),
    ),
    "truncated logistic": (
        problem(Min(c, LOGISTIC), LINEAR, c > 0),
        (c >= log(1 + exp(-gamma))) & (c <= log(4) - log(1 + exp(-gamma))),
    ),
    "zero-one": (problem(ZERO_ONE), sp.false),
    "sup zero-one, relu": (problem(ZERO_ONE, RELU, G >= 0, sup=True), sp.true),
    "closed step": (problem(Piecewise((1, t <= rho), (0, True)), LINEAR, rho > 0), Eq(rho, gamma)),
    "open step": (problem(Piecewise((1, t < rho), (0, True)), LINEAR, rho > 0), sp.false),
    "approached": (problem(APPROACHED, radius=HALF), sp.false),
    "sup notch": (problem(_NOTCH, radius=R(1, 4), sup=True), sp.false),
    "affine": (problem(RHO_MARGIN, AFFINE, rho > 0, W > 0, B > 0), (rho > W * gamma) & (W * gamma < B)),
    "sup affine": (problem(RHO_MARGIN, AFFINE, rho > 0, W > 0, B > 0, sup=True), sp.true),
    "leaky link": (problem(RHO_MARGIN, with_bias(Max(s, s / 4)), *_LARGE_BIAS), _BETWEEN),
    "tanh link": (problem(RHO_MARGIN, with_bias(tanh(s)), rho > 0, G > 1), rho > 2 * tanh(gamma / 2)),
    "absolute link": (problem(RHO_MARGIN, with_bias(Abs(s)), *_LARGE_BIAS), _BETWEEN),
    "sup absolute link": (problem(RHO_MARGIN, with_bias(Abs(s)), *_LARGE_BIAS, sup=True), rho <= G - gamma),
    "standard perceptron": (problem(Max(0, -t), ALL, target="standard"), sp.false),
    "standard hinge": (problem(Max(0, 1 - t + beta), ALL, target="standard"), beta > -1),
}
