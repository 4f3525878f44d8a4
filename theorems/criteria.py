"""The calibration function case by case, and the criteria that follow: Lemmas 23 and 25 to 28."""

from dataclasses import replace

import sympy as sp

from symcalib.model.statement import Calibration, CoqProof, Fact, Statement
from symcalib.model.symbols import G, epsilon, eta, gamma, s, t
from symcalib.model.vocabulary import M_LOWER, M_UPPER, RISK, T, f, g
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    between,
    compare,
    exists,
    for_all,
    greatest,
    infimum,
    least,
    negation,
)

from . import examples as draw
from .examples import example, linked, on_instances, written
from .hypotheses import BIAS_FLIPS_ALL, MONOTONE_LINK, SYMMETRIC
from .notation import (
    ABOVE_HALF,
    ANY_ETA,
    ANY_NORM,
    BELOW_HALF,
    HALF,
    WRITTEN,
    a,
    b,
    chain,
    left,
    proved,
    r,
    u,
    v,
)

_STANDING = (
    "The inequalities on g are the standing assumption of the paper's Appendix A.4. They do restrict the "
    "family: with the ReLU link and G = 0 no hypothesis is ever negative."
)
_LINK = (*MONOTONE_LINK, *BIAS_FLIPS_ALL)


def straddles(lower: sp.Expr, upper: sp.Expr) -> Formula:
    return chain(lower, "<=", 0, "<=", upper)


def exactly(where: Formula, members: Formula, holds: Formula) -> tuple[Fact, Fact]:
    """`holds` is true of the members, and of nothing else."""
    return Fact(all_of(where, members), holds), Fact(all_of(where, negation(members)), negation(holds))


def _least_target_risk(positive: tuple[sp.Expr, sp.Expr], negative: tuple[sp.Expr, sp.Expr]) -> Formula:
    return compare(least(T(*positive, eta), T(*negative, eta)), "==", least(eta, 1 - eta))


_NONE_DOES_BETTER = Fact(
    all_of(ANY_ETA, compare(left, "<=", r)), compare(T(left, r, eta), ">=", least(eta, 1 - eta))
)


def _three_cases(where: Formula, lower: sp.Expr, upper: sp.Expr) -> tuple[Fact, ...]:
    """Which hypotheses have a target excess of at least ε, at a distinguishing input."""
    where = all_of(where, ANY_ETA)
    large = compare(T(lower, upper, eta) - least(eta, 1 - eta), ">=", epsilon)
    bias, most = greatest(2 * eta - 1, 1 - 2 * eta), greatest(eta, 1 - eta)
    wrong = any_of(straddles(lower, upper), compare((2 * eta - 1) * lower, "<=", 0))
    return (
        Fact(all_of(where, compare(epsilon, ">", most)), negation(large)),
        *exactly(all_of(where, chain(bias, "<", epsilon, "<=", most)), straddles(lower, upper), large),
        *exactly(all_of(where, chain(0, "<", epsilon, "<=", bias)), wrong, large),
    )


# The kinds of hypothesis.
LOW, HIGH = compare(M_LOWER(f), "<=", 0), compare(M_UPPER(f), ">=", 0)
STRADDLING = straddles(M_LOWER(f), M_UPPER(f))


def _above_the_rest(bad: Formula, probability: sp.Expr) -> Formula:
    return compare(infimum(f, bad, RISK(f, probability)), ">", infimum(f, sp.true, RISK(f, probability)))


_THREE_COMPARISONS = all_of(
    _above_the_rest(STRADDLING, HALF),
    for_all(eta, ABOVE_HALF, _above_the_rest(LOW, eta)),
    for_all(eta, BELOW_HALF, _above_the_rest(HIGH, eta)),
)

LEMMA_23 = proved(
    "lemma-23",
    (),
    Fact(
        all_of(ANY_ETA, chain(0, "<", a, "<=", b), chain(u, "<=", v, "<", 0)),
        _least_target_risk((a, b), (u, v)),
    ),
    _NONE_DOES_BETTER,
    *exactly(compare(left, "<=", r), straddles(left, r), compare(T(left, r, HALF) - HALF, ">=", HALF)),
    words="At a distinguishing input, δ(½, x, ½) is the infimum of the surrogate's excess over the "
    "hypotheses that straddle. That is a case analysis of the target.",
    uses=("definition-4", "definition-6"),
)

STATEMENTS = (
    proved(
        "lemma-25",
        (),
        Fact(all_of(ANY_ETA, straddles(left, r)), compare(T(left, r, eta), "==", 1)),
        Fact(all_of(ANY_ETA, chain(0, "<", a, "<=", b)), _least_target_risk((a, b), (-b, -a))),
        _NONE_DOES_BETTER,
        *_three_cases(compare(left, "<=", r), left, r),
        words="On a symmetric family, δ is infinite where every hypothesis straddles. At any other input it "
        "is the infimum of the surrogate's excess over no hypothesis, over the straddlers, or over those "
        "and the ones on the less likely side, as ε gets smaller. That is a case analysis of the target.",
        uses=("definition-4",),
    ),
    Statement(
        "lemma-26",
        Calibration(
            (SYMMETRIC,),
            for_all(t, all_of(ANY_NORM, exists(f, sp.true, compare(M_LOWER(f), ">", 0))), _THREE_COMPARISONS),
            sup=None,
        ),
        uses=("lemma-25", "proposition-5"),
        checks=on_instances(
            example("hinge"),
            replace(example("rho-margin", rho=1), sup=True),
            # It passes at η = ½ and fails only near 0 and 1.
            example(draw.polyline([(-1, 1), (-HALF, 2), (HALF, 0)]), gamma="1/2"),
            written("rho-margin", "s/2", rho="1/4"),
            drawn=draw.on_odd_families(draw.any_loss),
            count=3,
        ),
        checked_with=WRITTEN,
        coq=CoqProof(("lemma_26",), "where the infima are finite"),
    ),
    proved(
        "lemma-27",
        _LINK,
        Fact(
            all_of(ANY_ETA, ANY_NORM),
            _least_target_risk((g(t - gamma) + G, g(t + gamma) + G), (g(-t - gamma) - G, g(gamma - t) - G)),
        ),
        _NONE_DOES_BETTER,
        Fact(between(s - gamma, u, s + gamma), between(g(s - gamma), g(u), g(s + gamma))),
        *_three_cases(sp.true, g(s - gamma) + b, g(s + gamma) + b),
        met_by=linked("hinge", "s", G=2),
        words="For the hypotheses g(s) + b every input is distinguishing, and δ has the three cases of "
        "Lemma 25.",
        uses=("definition-4",),
        note=_STANDING,
    ),
    Statement(
        "lemma-28",
        Calibration(_LINK, for_all(t, ANY_NORM, _THREE_COMPARISONS), "glm", sup=None),
        uses=("lemma-27", "proposition-5"),
        checks=on_instances(
            linked("rho-margin", "s", rho=1, G=2),
            linked("hinge", "max(0, s)", G=2),
            # It passes at η = ½ and fails just below.
            linked("rho-margin", "max(0, s)", rho="5/2", G=2),
            drawn=draw.on_links(draw.any_loss),
            count=1,
        ),
        checked_with=WRITTEN,
        note=_STANDING,
    ),
)
