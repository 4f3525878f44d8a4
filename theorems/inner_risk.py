"""Lemma 24: the shape of the inner risk of a loss whose even part is quasi-concave."""

import sympy as sp

from symcalib.model.statement import AtPoint, Check, Fact, Facts, ForArbitraryLoss, OnInstances, Statement
from symcalib.model.symbols import G, eta, t
from symcalib.model.vocabulary import C, S, g
from symcalib.terms import Formula, all_of, between, compare, exists, infimum, least

from .examples import example, linked, polyline
from .hypotheses import (
    BIAS_FLIPS_ALL,
    FAVOURS_POSITIVE,
    FAVOURS_POSITIVE_BIAS,
    LINK_LEANS_UP,
    MONOTONE_LINK,
    WELL_SHAPED,
)
from .notation import ABOVE_HALF, ANY_ETA, ANY_NORM, BELOW_HALF, BEYOND_RADIUS, HALF, chain, left, r, u, v

_TWO_STEPS = example(polyline([(-1, 3), (-HALF, 2), (0, 2), (1, 0)]))
_THREE_QUARTERS = sp.Rational(3, 4)
_LINKED = (*WELL_SHAPED, *MONOTONE_LINK, *BIAS_FLIPS_ALL, FAVOURS_POSITIVE_BIAS, LINK_LEANS_UP)
_LEAST, _GREATEST = g(-t) - G, g(t) + G

# The example shows that the hypotheses can be met, without which they would prove anything.
PROOF: tuple[Check, ...] = (OnInstances((_TWO_STEPS,)), ForArbitraryLoss())
_LINKED_PROOF = (OnInstances((linked("rho-margin", "max(0, s)", rho=1, G=2),)), ForArbitraryLoss())


def _above_an_end(probability: sp.Expr) -> Formula:
    return compare(C(u, probability), ">=", least(C(left, probability), C(r, probability)))


def _shaped(where: Formula, holds: Formula) -> Facts:
    return Facts(WELL_SHAPED, (Fact(where, holds),))


STATEMENTS = (
    Statement(
        "lemma-24.1",
        _shaped(all_of(ANY_ETA, between(left, u, r)), _above_an_end(eta)),
        words="The inner risk is quasi-concave, whatever η is.",
        checks=(AtPoint(_TWO_STEPS, {eta: _THREE_QUARTERS, left: -sp.S.One, u: -HALF, r: sp.S.Zero}),),
        correction="lemma-24.1-corrected",
    ),
    Statement(
        "lemma-24.1-corrected",
        _shaped(between(left, u, r), _above_an_end(HALF)),
        words="The inner risk is quasi-concave at η = ½.",
        checks=PROOF,
    ),
    Statement(
        "lemma-24.2",
        Facts(
            WELL_SHAPED,
            (
                Fact(sp.true, compare(C(-u, HALF), "==", C(u, HALF))),
                Fact(chain(0, "<=", u, "<=", v), compare(C(u, HALF), ">=", C(v, HALF))),
            ),
        ),
        checks=PROOF,
    ),
    Statement(
        "lemma-24.3",
        _shaped(
            all_of(ANY_ETA, compare(left, "<=", r)),
            compare(infimum(u, between(left, u, r), C(u, eta)), "==", least(C(left, eta), C(r, eta))),
        ),
        words="On an interval the inner risk is least at an end.",
        uses=("lemma-24.1",),
        checks=(AtPoint(_TWO_STEPS, {eta: _THREE_QUARTERS, left: -sp.S.One, r: sp.S.Zero}),),
        correction="lemma-24.3-corrected",
    ),
    Statement(
        "lemma-24.3-corrected",
        Facts(
            WELL_SHAPED,
            (
                Fact(between(left, u, r), _above_an_end(HALF)),
                Fact(all_of(ABOVE_HALF, between(-r, u, r)), compare(C(u, eta), ">=", C(r, eta))),
                Fact(all_of(BELOW_HALF, between(left, u, -left)), compare(C(u, eta), ">=", C(left, eta))),
            ),
        ),
        words="On an interval the inner risk is least at an end if η = ½, or if the interval reaches at "
        "least as far towards the likelier label as away from it.",
        uses=("lemma-24.1-corrected", "lemma-24.4", "lemma-24.5"),
        checks=PROOF,
    ),
    Statement(
        "lemma-24.4",
        _shaped(all_of(ABOVE_HALF, chain(0, "<=", u, "<=", v)), compare(C(u, eta), ">=", C(v, eta))),
        checks=PROOF,
    ),
    Statement(
        "lemma-24.5",
        _shaped(all_of(BELOW_HALF, chain(u, "<=", v, "<=", 0)), compare(C(u, eta), "<=", C(v, eta))),
        uses=("lemma-24.2",),
        checks=PROOF,
    ),
    *(
        Statement(
            f"lemma-24.{part}",
            Facts(
                (*WELL_SHAPED, FAVOURS_POSITIVE),
                (Fact(all_of(etas, BEYOND_RADIUS), compare(C(-t, eta), relation, C(t, eta))),),
            ),
            checks=PROOF,
        )
        for part, etas, relation in ((6, ABOVE_HALF, ">"), (7, BELOW_HALF, "<"))
    ),
    Statement(
        "lemma-24.8",
        Facts(
            _LINKED, (Fact(all_of(ABOVE_HALF, ANY_NORM), compare(C(_LEAST, eta), ">", C(_GREATEST, eta))),)
        ),
        uses=("lemma-24.4",),
        checks=_LINKED_PROOF,
    ),
    Statement(
        "lemma-24.9",
        Facts(
            _LINKED,
            (
                Fact(
                    all_of(ANY_NORM, BELOW_HALF, compare(S(_LEAST), "==", S(_GREATEST))),
                    compare(C(_LEAST, eta), "<", C(_GREATEST, eta)),
                ),
                Fact(
                    all_of(ANY_NORM, compare(S(_LEAST), "!=", S(_GREATEST))),
                    exists(eta, BELOW_HALF, compare(C(_LEAST, eta), ">=", C(_GREATEST, eta))),
                ),
            ),
        ),
        words="The least value beats the greatest for every η < ½ exactly if they tie at η = ½.",
        uses=("lemma-24.2",),
        checks=_LINKED_PROOF,
    ),
)
