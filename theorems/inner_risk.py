"""Lemma 24: the shape of the inner risk of a loss whose even part is quasi-concave."""

import sympy as sp

from symcalib.model.statement import AtPoint, Fact, Facts, Statement
from symcalib.model.symbols import G, eta, t
from symcalib.model.vocabulary import C, S, g
from symcalib.terms import Formula, all_of, between, compare, exists, infimum, least, negation

from .examples import linked
from .hypotheses import (
    BIAS_FLIPS_ALL,
    FAVOURS_POSITIVE,
    FAVOURS_POSITIVE_BIAS,
    LINK_LEANS_UP,
    MONOTONE_LINK,
    WELL_SHAPED,
)
from .notation import (
    ABOVE_HALF,
    ANY_ETA,
    ANY_NORM,
    BELOW_HALF,
    BEYOND_RADIUS,
    HALF,
    TWO_STEPS,
    chain,
    left,
    proved,
    r,
    u,
    v,
)

_THREE_QUARTERS = sp.Rational(3, 4)
_FAVOURING = (*WELL_SHAPED, FAVOURS_POSITIVE)
_LINKED = (*WELL_SHAPED, *MONOTONE_LINK, *BIAS_FLIPS_ALL, FAVOURS_POSITIVE_BIAS, LINK_LEANS_UP)
_LEAST, _GREATEST = g(-t) - G, g(t) + G
_TIE = compare(S(_LEAST), "==", S(_GREATEST))
_ON_RELU = linked("rho-margin", "max(0, s)", rho=1, G=2)


def _risks(first: sp.Expr, relation: str, second: sp.Expr, probability: sp.Expr = eta) -> Formula:
    return compare(C(first, probability), relation, C(second, probability))


def _above_an_end(probability: sp.Expr) -> Formula:
    return compare(C(u, probability), ">=", least(C(left, probability), C(r, probability)))


_LEAST_AT_AN_END = compare(infimum(u, between(left, u, r), C(u, eta)), "==", least(C(left, eta), C(r, eta)))

STATEMENTS = (
    Statement(
        "lemma-24.1",
        Facts(WELL_SHAPED, (Fact(all_of(ANY_ETA, between(left, u, r)), _above_an_end(eta)),)),
        words="The inner risk is quasi-concave, whatever η is.",
        checks=(AtPoint(TWO_STEPS, {eta: _THREE_QUARTERS, left: -sp.S.One, u: -HALF, r: sp.S.Zero}),),
        correction="lemma-24.1-corrected",
    ),
    proved(
        "lemma-24.1-corrected",
        WELL_SHAPED,
        Fact(between(left, u, r), _above_an_end(HALF)),
        words="The inner risk is quasi-concave at η = ½.",
    ),
    proved(
        "lemma-24.2",
        WELL_SHAPED,
        Fact(sp.true, _risks(-u, "==", u, HALF)),
        Fact(chain(0, "<=", u, "<=", v), _risks(u, ">=", v, HALF)),
    ),
    Statement(
        "lemma-24.3",
        Facts(WELL_SHAPED, (Fact(all_of(ANY_ETA, compare(left, "<=", r)), _LEAST_AT_AN_END),)),
        words="On an interval the inner risk is least at an end.",
        uses=("lemma-24.1",),
        checks=(AtPoint(TWO_STEPS, {eta: _THREE_QUARTERS, left: -sp.S.One, r: sp.S.Zero}),),
        correction="lemma-24.3-corrected",
    ),
    proved(
        "lemma-24.3-corrected",
        WELL_SHAPED,
        Fact(between(left, u, r), _above_an_end(HALF)),
        Fact(all_of(ABOVE_HALF, between(-r, u, r)), _risks(u, ">=", r)),
        Fact(all_of(BELOW_HALF, between(left, u, -left)), _risks(u, ">=", left)),
        words="On an interval the inner risk is least at an end if η = ½, or if the interval reaches at "
        "least as far towards the likelier label as away from it.",
        uses=("lemma-24.1-corrected", "lemma-24.4", "lemma-24.5"),
    ),
    proved(
        "lemma-24.4", WELL_SHAPED, Fact(all_of(ABOVE_HALF, chain(0, "<=", u, "<=", v)), _risks(u, ">=", v))
    ),
    proved(
        "lemma-24.5",
        WELL_SHAPED,
        Fact(all_of(BELOW_HALF, chain(u, "<=", v, "<=", 0)), _risks(u, "<=", v)),
        uses=("lemma-24.2",),
    ),
    proved("lemma-24.6", _FAVOURING, Fact(all_of(ABOVE_HALF, BEYOND_RADIUS), _risks(-t, ">", t))),
    proved("lemma-24.7", _FAVOURING, Fact(all_of(BELOW_HALF, BEYOND_RADIUS), _risks(-t, "<", t))),
    proved(
        "lemma-24.8",
        _LINKED,
        Fact(all_of(ABOVE_HALF, ANY_NORM), _risks(_LEAST, ">", _GREATEST)),
        met_by=_ON_RELU,
        uses=("lemma-24.4",),
    ),
    proved(
        "lemma-24.9",
        _LINKED,
        Fact(all_of(ANY_NORM, BELOW_HALF, _TIE), _risks(_LEAST, "<", _GREATEST)),
        Fact(all_of(ANY_NORM, negation(_TIE)), exists(eta, BELOW_HALF, _risks(_LEAST, ">=", _GREATEST))),
        met_by=_ON_RELU,
        words="The least value beats the greatest for every η < ½ exactly if they tie at η = ½.",
        uses=("lemma-24.2",),
    ),
)
