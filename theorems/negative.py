"""Theorem 7, and the results that rule out convex losses."""

from dataclasses import replace

import sympy as sp

from symcalib.model.statement import Calibration, CoqProof, Example, OnInstances, Statement, ZeroIsBest

from . import examples as draw
from .examples import example, linked, network, on_instances, written
from .hypotheses import (
    BIAS_FLIPS_ORIGIN,
    CONTAINS_ZERO,
    CONVEX,
    MONOTONE_LINK,
    NON_INCREASING,
    NON_NEGATIVE,
    NOT_REGULAR,
    REGULAR,
    SYMMETRIC,
    VANISHES_SOMEWHERE,
)
from .notation import ALL_FUNCTIONS, ANY_FAMILY, LINEAR, LINKS, NETWORKS, WRITTEN, a, b

_CONVEX = (NON_NEGATIVE, CONVEX)
_FALLING = (*_CONVEX, NON_INCREASING)
_BY_8, _BY_23 = ("theorem-8",), ("lemma-23", "proposition-5")
_NAMED = (example("hinge"), example("squared-hinge"))
_HINGE_ON_RELU = linked("hinge", "max(0, s)", G="1/2")
_DEAD_ZONE = "max(0, s - 3/4) + min(0, s + 3/4)"
_NEEDS_A_PLANE = "It needs dimension 2 or more: on the line the hinge loss is calibrated."
_RELU = "For the ReLU link the two inequalities say G > γ."
# What is assumed of a family, how its examples are drawn, the rules that they need, and a note.
_FAMILIES = {
    "linear": ((), draw.plain, LINEAR, _NEEDS_A_PLANE),
    "glm": ((*MONOTONE_LINK, *BIAS_FLIPS_ORIGIN), draw.on_links, LINKS, _RELU),
    "nn": ((), draw.on_networks, NETWORKS, None),
    "all": ((), draw.plain, ALL_FUNCTIONS, None),
}


def _never(
    name: str, family: str, uses: tuple[str, ...], *named: Example, sup: bool = False, count: int = 2
) -> Statement:
    """No convex loss is calibrated on the family. A supremum-based one is also assumed never to increase."""
    of_family, on_family, rules, note = _FAMILIES[family]
    of_loss, loss = (_FALLING, draw.falling_convex_loss) if sup else (_CONVEX, draw.convex_loss)
    claim = Calibration((*of_loss, *of_family), sp.false, family, sup)
    checks = on_instances(*named, drawn=on_family(loss), count=count)
    return Statement(name, claim, uses=uses, checks=checks, checked_with=rules, note=note)


STATEMENTS = (
    Statement(
        "theorem-7",
        Calibration((SYMMETRIC, NOT_REGULAR), sp.true, sup=None),
        uses=("definition-2", "definition-6"),
        checks=on_instances(
            written("hinge", _DEAD_ZONE),
            replace(written("squared", _DEAD_ZONE), sup=True),
            drawn=lambda random: written(
                draw.any_loss(random), draw.dead_zone(random), gamma=draw.radius(random)
            ),
            count=3,
        ),
        checked_with=WRITTEN,
        coq=CoqProof(("theorem_7",)),
    ),
    Statement(
        "theorem-8",
        Calibration((*_CONVEX, VANISHES_SOMEWHERE), sp.false),
        uses=_BY_23,
        checks=(OnInstances((written("hinge", "max(s, s/2)"),)), ZeroIsBest(a, b, (VANISHES_SOMEWHERE,))),
        checked_with=WRITTEN,
    ),
    _never("corollary-9.1", "linear", _BY_8, *map(example, ("hinge", "squared", "logistic")), count=3),
    _never("corollary-9.2", "glm", _BY_8, _HINGE_ON_RELU),
    _never("corollary-9.3", "nn", _BY_8, network("hinge"), network("squared")),
    _never("corollary-9.4", "all", _BY_8, *_NAMED),
    _never("theorem-10.1", "linear", _BY_23, *_NAMED, example("exponential"), sup=True),
    replace(
        _never("theorem-10.2", "glm", _BY_23, _HINGE_ON_RELU, sup=True, count=1),
        checked_with=(*WRITTEN, "narrowest-balls"),
    ),
    Statement(
        "theorem-11",
        Calibration((*_FALLING, REGULAR, CONTAINS_ZERO), sp.false, sup=True),
        uses=_BY_23,
        checks=(OnInstances((network("hinge"),)), ZeroIsBest(sp.S.Zero, sp.S.Zero, (REGULAR, CONTAINS_ZERO))),
        checked_with=(*ANY_FAMILY, "lemma-ends-of-the-ball"),
    ),
    _never("corollary-12.1", "nn", ("theorem-11",), network("squared-hinge"), sup=True),
    _never("corollary-12.2", "all", ("theorem-11",), *_NAMED, sup=True),
)
