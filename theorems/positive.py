"""The results that give calibrated losses: Theorem 13 to Corollary 18."""

from collections.abc import Callable
from dataclasses import replace

import sympy as sp

from symcalib.model.statement import Calibration, CoqProof, ForAllParameters, Statement
from symcalib.model.symbols import G, gamma, t
from symcalib.model.vocabulary import A_LOWER, A_UPPER, S, g, phi, rho
from symcalib.terms import Formula, all_of, compare, for_all, least

from . import examples as draw
from .examples import example, linked, network, on_instances, written
from .hypotheses import (
    BIAS_FLIPS_ALL,
    FAVOURS_POSITIVE,
    FAVOURS_POSITIVE_BIAS,
    LARGE_BIAS,
    LINK_LEANS_UP,
    MONOTONE_LINK,
    RHO_MARGIN,
    SYMMETRIC,
    WELL_SHAPED,
    given,
)
from .notation import ALL_FUNCTIONS, ANY_FAMILY, ANY_NORM, BEYOND_RADIUS, LINEAR, LINKS, NETWORKS, chain

LINK = (*MONOTONE_LINK, *BIAS_FLIPS_ALL, LINK_LEANS_UP)


def _on_links(loss: Callable[[sp.Expr], sp.Expr], lower: sp.Expr) -> Formula:
    """The two conditions of Theorem 14, in which Theorem 16(2) has φ for S."""
    balanced = compare(loss(G - g(-t)), "==", loss(g(t) + G))
    robust = compare(least(loss(A_UPPER(t)), loss(lower)), ">", loss(G - g(-t)))
    return for_all(t, ANY_NORM, all_of(balanced, robust))


RHO_MARGIN_ON_LINKS = _on_links(phi, -A_LOWER(t))
LEAKY = "max(s, s/4)"
EVERY_RHO = ForAllParameters("rho-margin", RHO_MARGIN)

STATEMENTS = (
    Statement(
        "theorem-13",
        Calibration(
            (*WELL_SHAPED, FAVOURS_POSITIVE),
            for_all(t, BEYOND_RADIUS, compare(S(gamma), ">", S(t))),
            "linear",
        ),
        uses=("lemma-26", "lemma-24.2", "lemma-24.3", "lemma-24.6", "lemma-24.7"),
        checks=on_instances(
            example("rho-margin", rho="1/2"),
            example("rho-margin", rho="1/4"),
            example("ramp", beta="1/2"),
            example("modified-squared", beta=0),
            example("sigmoid", beta=1),
            example("sigmoid", beta=0),
            drawn=draw.plain(draw.well_shaped_loss),
            count=5,
        ),
        checked_with=LINEAR,
        repairs={"lemma-24.3": ("lemma-far-end",)},
        note="It needs dimension 2 or more.",
    ),
    Statement(
        "theorem-14",
        Calibration((*WELL_SHAPED, *LINK, FAVOURS_POSITIVE_BIAS), _on_links(S, A_LOWER(t)), "glm"),
        uses=("lemma-28", "lemma-24.3", "lemma-24.8", "lemma-24.9"),
        checks=on_instances(
            linked("ramp", LEAKY, beta=1, G=2),
            linked("ramp", LEAKY, beta="3/2", G=2),
            linked("rho-margin", "s", rho="1/4", G=2),
            drawn=draw.on_links(draw.well_shaped_loss),
            count=2,
        ),
        checked_with=LINKS,
        repairs={"lemma-24.3": ("lemma-far-end", "lemma-24.3-corrected", "lemma-24.5")},
    ),
    Statement(
        "corollary-15",
        Calibration(
            (*WELL_SHAPED, LARGE_BIAS, given(compare(phi(-G), ">", phi(G)))),
            all_of(for_all(t, ANY_NORM, compare(S(G), "==", S(t + G))), compare(S(gamma), ">", S(G))),
            "relu",
        ),
        uses=("theorem-14", "lemma-24.2"),
        checks=on_instances(
            example("ramp", beta=1, G=2),
            example("rho-margin", rho="201/100", G=2),
            example("rho-margin", rho="1/4", G=2),
            drawn=lambda random: example(
                draw.well_shaped_loss(random), gamma=draw.radius(random), G=draw.quarters(random, 6, 9)
            ),
            count=2,
        ),
        checked_with=LINKS,
    ),
    Statement(
        "theorem-16.1",
        Calibration((RHO_MARGIN,), compare(rho, ">", 1), "linear"),
        uses=("theorem-13",),
        checks=(EVERY_RHO,),
        checked_with=(*LINEAR, "candidates"),
        correction="theorem-16.1-corrected",
        coq=CoqProof(("theorem_16_linear_misprinted",)),
    ),
    Statement(
        "theorem-16.1-corrected",
        Calibration((RHO_MARGIN,), compare(rho, ">", gamma), "linear"),
        uses=("theorem-13",),
        checks=(EVERY_RHO,),
        checked_with=(*LINEAR, "candidates"),
        note="It needs dimension 2 or more.",
        coq=CoqProof(("theorem_16_linear",)),
    ),
    Statement(
        "theorem-16.2",
        Calibration((RHO_MARGIN, *LINK), RHO_MARGIN_ON_LINKS, "glm"),
        uses=("theorem-14",),
        checks=on_instances(
            linked("rho-margin", LEAKY, rho=2, G=2),
            linked("rho-margin", LEAKY, rho="1/4", G=2),
            drawn=draw.on_links(draw.rho_margin),
            count=2,
        ),
        checked_with=LINKS,
    ),
    Statement(
        "theorem-16.3",
        Calibration((RHO_MARGIN, LARGE_BIAS), chain(gamma, "<", rho, "<=", G), "relu"),
        uses=("corollary-15",),
        checks=(EVERY_RHO,),
        checked_with=(*LINKS, "candidates"),
        coq=CoqProof(("theorem_16_relu",)),
    ),
    Statement(
        "theorem-17",
        Calibration((RHO_MARGIN, SYMMETRIC), sp.true, sup=True),
        uses=("lemma-26",),
        checks=on_instances(
            network("rho-margin", rho=3),
            replace(example("rho-margin", rho=1), family="all"),
            written("rho-margin", "s + b", "|b| <= 1/8", rho=1),
            drawn=draw.on_odd_families(draw.rho_margin),
            count=3,
        ),
        checked_with=ANY_FAMILY,
    ),
    *(
        Statement(
            f"corollary-18.{part}",
            Calibration((RHO_MARGIN,), sp.true, family, sup=True),
            uses=("theorem-17",),
            checks=(EVERY_RHO,),
            checked_with=(*rules, "candidates"),
            coq=CoqProof((f"corollary_18_{in_coq}",)),
        )
        for part, family, rules, in_coq in (
            (1, "linear", LINEAR, "linear"),
            (2, "nn", NETWORKS, "network"),
            (3, "all", ALL_FUNCTIONS, "all"),
        )
    ),
)
