"""Written settings with known answers for the random check, built without the reader or the rules."""

import sympy as sp
from sampling_problems import (
    ALL,
    HALF,
    HINGE,
    LINEAR,
    LOGISTIC,
    RELU,
    RHO_MARGIN,
    G,
    a,
    b,
    beta,
    c,
    gamma,
    q,
    rho,
    t,
)
from sympy import Abs, Eq, Max, Min, exp, tanh
from sympy import Rational as R

from symcalib.model.problem import Problem
from symcalib.model.setting import (
    ADVERSARIAL,
    EVERY_ETA,
    MARGIN,
    SUPREMUM,
    UNIT_BALL,
    WRITTEN,
    Setting,
    Target,
)
from symcalib.model.symbols import eta
from symcalib.model.written import by_label, inf, is_written, sup
from symcalib.terms import all_of, cases, least, substitute

lamda, mu, k, p, r, big = sp.symbols("lamda mu k p r R")


def written(loss, family=LINEAR, *assumptions, target=ADVERSARIAL, on_ball=False, radius=gamma):
    """An assumption in η or t restricts the setting."""
    etas = [x for x in assumptions if x.has(eta)]
    norms = [x for x in assumptions if x.has(t) and x not in etas]
    setting = Setting(
        WRITTEN if is_written(loss) else SUPREMUM if on_ball else MARGIN,
        target if isinstance(target, Target) else Target(target),
        all_of(UNIT_BALL, *norms),
        all_of(EVERY_ETA, *etas),
    )
    standing = [gamma > 0, gamma < 1] * (radius == gamma)
    return Problem(loss, family, setting, radius, (*standing, *(x for x in assumptions if not x.has(t, eta))))


def trades(phi):
    return phi + lamda * substitute(phi, {t: least(t * inf(t), t * sup(t))})


def mixed(phi):
    return lamda * phi + (1 - lamda) * sup(phi)


def ramp(start):
    return Min(1, Max(0, 1 - (t - start) / mu))


def reject(margin=t, cost=c):
    return cases((1, margin < -r), (cost, margin <= r), (0, sp.true))


def wrong_if(condition):
    return cases((1, condition), (0, sp.true))


MASSART = Abs(eta - HALF) >= beta
NOISE, SOME_NOISE = (beta >= 0, beta <= HALF, MASSART), (beta >= 0, beta < HALF, MASSART)
UNEVEN = by_label(1 - c, c) * wrong_if(inf(t) <= 0)
MIX, FLIPS = (lamda >= 0, lamda <= 1), (p >= 0, p < HALF, q >= 0, q < HALF)
MIRRORED_RHO_MARGIN = Min(1, Max(0, 1 + t / rho))

# Each problem with its exact condition, and then conditions that are too weak.
CLAIMS = {
    "hinge, Massart": (
        written(Max(0, 1 - t / rho), LINEAR, rho > 0, *NOISE),
        (rho > gamma) & (beta > 0),
        (rho >= gamma) & (beta > 0),
        (rho > gamma) & (beta >= 0),
    ),
    "least squares, Massart": (
        written((1 - t) ** 2, LINEAR, *NOISE),
        2 * beta > gamma,
        2 * beta >= gamma,
        3 * beta > gamma,
    ),
    "logistic, Massart": (
        written(LOGISTIC, LINEAR, *SOME_NOISE),
        2 * beta > tanh(gamma / 2),
        2 * beta > tanh(gamma / 3),
        beta > 0,
    ),
    "penalised hinge, no noise": (
        written(HINGE + lamda * t**2, LINEAR, lamda >= 0, eta * (1 - eta) <= 0),
        2 * lamda * gamma < 1,
        2 * lamda * gamma <= 1,
        lamda * gamma < 1,
    ),
    "sup hinge, relu, Massart": (
        written(HINGE, RELU, G > 0, *SOME_NOISE, on_ball=True),
        (gamma < G) & (beta > 0),
        (gamma <= G) & (beta > 0),
        gamma < G,
    ),
    "late ramp, large norms": (
        written(Min(1, Max(0, 1 - (t - p) / rho)), LINEAR, p >= 0, rho > 0, r >= 0, r <= 1, t >= r),
        (p + rho > gamma) & ((r > p) | (gamma >= p)),
        (p + rho > gamma) & ((r >= p) | (gamma >= p)),
        (p + rho >= gamma) & ((r > p) | (gamma >= p)),
    ),
    "rho-margin, small norms": (
        written(RHO_MARGIN, LINEAR, rho > 0, r > 0, r <= 1, t <= r),
        (rho > gamma) | (r <= gamma),
        (rho >= gamma) | (r <= gamma),
        (rho > gamma) | (r <= 2 * gamma),
    ),
    "sup rho-margin, relu, large norms": (
        written(RHO_MARGIN, RELU, rho > 0, G > 0, r >= 0, r <= 1, t >= r, on_ball=True),
        (rho <= G) & (rho <= G - gamma + r),
        rho <= G,
        rho <= G - gamma + r,
    ),
    "TRADES, hinge": (written(trades(HINGE), LINEAR, lamda >= 0), lamda > 0, lamda >= 0),
    "TRADES, squared hinge, all": (
        written(trades(HINGE**2), ALL, lamda >= 0),
        lamda > HALF,
        lamda >= HALF,
        lamda > R(2, 5),
    ),
    "TRADES, logistic, all": (
        written(trades(LOGISTIC), ALL, lamda >= 0),
        lamda > R(1, 4),
        lamda > R(1, 5),
        lamda >= R(1, 4),
    ),
    "mixed rho-margin": (
        written(mixed(RHO_MARGIN), LINEAR, rho > 0, *MIX),
        (lamda < 1) | (rho > gamma),
        (lamda <= 1) | (rho > gamma),
        (lamda < 1) | (rho >= gamma),
    ),
    "mixed hinge, all, Massart": (
        written(mixed(HINGE), ALL, *MIX, *NOISE),
        (lamda < 1) & (beta > 0),
        beta > 0,
        lamda < 1,
    ),
    "double hinge": (
        written(Max(0, 1 - t, 1 - a * t), ALL, a > 1, c > 0, c < HALF, r >= 0, target=reject()),
        Eq(a * c, 1 - c) & (r > 0) & (r < 1),
        (r > 0) & (r < 1),
        Eq(a * c, 1 - c) & (r >= 0) & (r < 1),
        Eq(a * c, 1 - c) & (r > 0) & (r <= 1),
        (a * c >= 1 - c) & (r > 0) & (r < 1),
    ),
    "double ramp": (
        written(c * ramp(r) + (1 - c) * ramp(-r), ALL, mu > 0, c > 0, c < HALF, r > 0, target=reject()),
        mu <= r,
        mu <= r + R(1, 100),
    ),
    "double sigmoid": (
        written(
            2 * c / (1 + exp(t - r)) + 2 * (1 - c) / (1 + exp(t + r)),
            ALL,
            c > 0,
            c < HALF,
            r > 0,
            target=reject(),
        ),
        sp.false,
        sp.true,
        r > 4,
    ),
    "sup double ramp": (
        written(
            sup(ramp(r) / 4 + 3 * ramp(-r) / 4),
            LINEAR,
            *(mu > 0, r > gamma, r < 1, big > r + gamma, big > 0, big < 1, t >= big),
            target=reject(inf(t), R(1, 4)),
        ),
        (mu <= r - gamma) & (big >= r + gamma + mu),
        mu <= r - gamma,
        big >= r + gamma + mu,
    ),
    "uneven hinge, all": (
        written(
            by_label(HINGE, b * Max(0, 1 - k * t)),
            ALL,
            *(b > 0, k > 0, c > 0, c < 1),
            target=by_label((1 - c) * wrong_if(t < 0), c * wrong_if(t <= 0)),
        ),
        Eq(b * k * (1 - c), c),
        sp.true,
        b * k * (1 - c) <= c,
    ),
    "weighted rho-margin": (
        written(by_label(a, 1) * RHO_MARGIN, LINEAR, a > 0, rho > 0, c > 0, c < 1, target=UNEVEN),
        Eq(a * c, 1 - c) & (rho > gamma),
        rho > gamma,
        Eq(a * c, 1 - c) & (rho >= gamma),
    ),
    "hinge, uneven costs, Massart": (
        written(HINGE, LINEAR, c > 0, c < 1, beta > 0, beta < HALF, MASSART, target=UNEVEN),
        (c >= HALF - beta) & (c <= HALF + beta),
        c >= HALF - beta,
        (c >= R(49, 100) - beta) & (c <= HALF + beta),
    ),
    "flipped labels": (
        written(
            by_label(1 - p, 1 - q) * RHO_MARGIN + by_label(p, q) * MIRRORED_RHO_MARGIN,
            LINEAR,
            rho > 0,
            *FLIPS,
        ),
        Eq(p, q) & (rho > gamma),
        rho > gamma,
        Eq(p, q) & (rho >= gamma),
    ),
    "corrected hinge, Massart": (
        written(
            (by_label(1 - q, 1 - p) * HINGE - by_label(p, q) * Max(0, 1 + t)) / (1 - p - q),
            LINEAR,
            *(*FLIPS, beta > 0, beta < HALF, MASSART),
        ),
        (p - q < 2 * beta) & (q - p < 2 * beta),
        (p - q <= 2 * beta) & (q - p < 2 * beta),
        p - q < 2 * beta,
    ),
    "sup rho-margin, relu, written out": (
        written(sup(RHO_MARGIN), RELU, rho > 0, G > 0, target=wrong_if(inf(t) <= 0)),
        rho <= G - gamma,
        rho <= G - gamma + R(1, 100),
    ),
    "ramp of the least margin": (
        written(Min(1, Max(0, (1 - inf(t) + beta) / 2)), target=sup(wrong_if(t <= 0))),
        (beta >= 1 - 2 * gamma) & (beta <= 1),
        (beta >= 1 - 2 * gamma) & (beta <= R(101, 100)),
        beta <= 1,
    ),
    "standard target written out": (
        written(Max(0, 1 - t + beta), ALL, target=cases((1, t < 0), (by_label(0, 1), t <= 0), (0, sp.true))),
        beta > -1,
        beta >= -1,
    ),
}
