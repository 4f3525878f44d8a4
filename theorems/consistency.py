"""From calibration to consistency: Theorems 19 to 22."""

import sympy as sp

from symcalib.model.statement import (
    Consistency,
    Dominates,
    OnDistribution,
    OnInstances,
    Premise,
    Statement,
)
from symcalib.model.symbols import G, gamma
from symcalib.model.vocabulary import A_LOWER, A_UPPER, phi, rho
from symcalib.terms import compare, least

from . import examples as draw
from .examples import example, linked
from .hypotheses import LARGE_BIAS, NON_INCREASING, NON_NEGATIVE, RHO_MARGIN, SYMMETRIC, given
from .notation import chain
from .positive import EVERY_RHO, LEAKY, LINK, RHO_MARGIN_ON_LINKS

_PRINTED: tuple[Premise, ...] = ("realisable", "attains_bayes")
_SOURCE = "Awasthi, Frank, Mao, Mohri and Zhong (2021), Theorem"
_AXES = ("1, 0, +1", "0, 1, +1")
_BY_DOMINATION = ("lemma-domination",)

STATEMENTS = (
    Statement(
        "theorem-19",
        Consistency((NON_NEGATIVE,), _PRINTED, calibrated=True),
        uses=("definition-1", "definition-2"),
        source=f"{_SOURCE} 25",
        note="The printed statement also allows that hypothesis to miss the least risk by a slack, which it "
        "then adds to the surrogate risks in the conclusion.",
    ),
    Statement(
        "theorem-20",
        Consistency((NON_NEGATIVE, NON_INCREASING), _PRINTED, sup=True, calibrated=True, against_margin=True),
        uses=("definition-1", "definition-2"),
        source=f"{_SOURCE} 27",
        note="The supremum-based risk may never come that low, so this is not consistency, and it does not "
        "give Theorem 22.",
    ),
    Statement(
        "theorem-21.1",
        Consistency((RHO_MARGIN, given(compare(rho, ">", 1))), _PRINTED, "linear"),
        uses=("theorem-16.1", "theorem-19"),
        checks=(Dominates(phi(gamma), EVERY_RHO),),
        checked_with=_BY_DOMINATION,
        repairs={"theorem-16.1": ("theorem-16.1-corrected",)},
        note="It is vacuous: with ρ > 1 no linear hypothesis has margin-based risk 0, so no distribution "
        "meets the premises. The corrected version has content.",
    ),
    Statement(
        "theorem-21.1-corrected",
        Consistency((RHO_MARGIN, given(compare(rho, ">", gamma))), _PRINTED, "linear"),
        uses=("theorem-16.1-corrected", "theorem-19"),
        checks=(OnDistribution(example("rho-margin", rho="1/2"), _AXES), Dominates(phi(gamma), EVERY_RHO)),
        checked_with=_BY_DOMINATION,
    ),
    Statement(
        "theorem-21.2",
        Consistency((RHO_MARGIN, *LINK, given(RHO_MARGIN_ON_LINKS)), _PRINTED, "glm"),
        uses=("theorem-16.2", "theorem-19"),
        checks=(
            Dominates(
                least(phi(A_UPPER(1)), phi(-A_LOWER(1))),
                OnInstances((linked("rho-margin", LEAKY, rho=1, G=2),), draw.on_links(draw.rho_margin), 3),
            ),
        ),
        checked_with=_BY_DOMINATION,
    ),
    Statement(
        "theorem-21.3",
        Consistency((RHO_MARGIN, LARGE_BIAS, given(chain(gamma, "<", rho, "<=", G))), _PRINTED, "relu"),
        uses=("theorem-16.3", "theorem-19"),
        checks=(Dominates(phi(gamma), EVERY_RHO),),
        checked_with=_BY_DOMINATION,
    ),
    Statement(
        "theorem-22",
        Consistency((RHO_MARGIN, SYMMETRIC), _PRINTED, sup=True),
        uses=("theorem-17", "theorem-20"),
        checks=(OnDistribution(example("rho-margin", rho="1/2", gamma="1/2"), _AXES),),
        correction="theorem-22-corrected",
    ),
    Statement(
        "theorem-22-corrected",
        Consistency((RHO_MARGIN,), ("zero_surrogate_risk",), sup=True),
        uses=("definition-1", "lemma-domination"),
        checks=(OnDistribution(example("rho-margin", rho="1/4"), _AXES), Dominates(sp.S.One, EVERY_RHO)),
        note="The family need not be symmetric.",
    ),
)
