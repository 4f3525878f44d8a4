"""The project's own lemmas. lemmas.toml states and proves them; here are the parts that the audit checks."""

import tomllib
from dataclasses import replace
from pathlib import Path

import sympy as sp

from symcalib.model.lemma import MANUAL, WrittenLemma
from symcalib.model.statement import Calibration, Fact, Facts, ForArbitraryLoss, OnInstances, Statement
from symcalib.model.symbols import eta, gamma, t
from symcalib.model.vocabulary import M_LOWER, M_UPPER, RISK, C, S, T, f, phi
from symcalib.terms import Formula, all_of, between, compare, for_all, infimum, least

from . import examples as draw
from .criteria import exactly, straddles
from .examples import example, linked
from .hypotheses import BIAS_FLIPS_ALL, MONOTONE_LINK, NON_INCREASING, WELL_SHAPED
from .inner_risk import PROOF
from .notation import (
    ABOVE_HALF,
    ANY_ETA,
    ANY_NORM,
    BELOW_HALF,
    BEYOND_RADIUS,
    HALF,
    WRITTEN,
    a,
    left,
    r,
    u,
    v,
)

WRITTEN_LEMMAS = {
    name: WrittenLemma(**fields)
    for name, fields in tomllib.loads(Path(__file__).with_name("lemmas.toml").read_text("utf-8")).items()
}


def _bad(etas: Formula, best: sp.Expr, members: Formula, occurring: Formula = sp.true) -> tuple[Fact, Fact]:
    where = all_of(etas, compare(left, "<=", r), occurring)
    return exactly(where, members, compare(T(left, r, eta), ">", best))


def _least_even_risk(kind: Formula) -> sp.Expr:
    return infimum(f, kind, RISK(f, HALF))


_LOW, _HIGH = compare(left, "<=", 0), compare(r, ">=", 0)

_CHECKED = (
    Statement(
        "lemma-general-criterion",
        Facts(
            (),
            (
                *_bad(compare(eta, "==", HALF), least(eta, 1 - eta), straddles(left, r)),
                *_bad(ABOVE_HALF, least(eta, 1 - eta), _LOW),
                *_bad(BELOW_HALF, least(eta, 1 - eta), _HIGH),
                *_bad(ANY_ETA, 1 - eta, all_of(_LOW, compare(eta, ">", 0)), occurring=_HIGH),
                *_bad(ANY_ETA, eta, all_of(_HIGH, compare(eta, "<", 1)), occurring=_LOW),
            ),
        ),
        words="Which hypotheses are bad depends on whether both signs, or only one, can be robust at the "
        "input. That is a case analysis of the target.",
        checks=(ForArbitraryLoss(),),
        note="The cases of the standard target are proved in the manual only.",
    ),
    Statement(
        "lemma-ends-of-the-ball",
        Facts(
            (NON_INCREASING,),
            (
                Fact(
                    between(left, u, r),
                    all_of(compare(phi(u), "<=", phi(left)), compare(phi(-u), "<=", phi(-r))),
                ),
            ),
        ),
        words="The supremum-based loss is φ(M̲) for y = +1 and φ(−M̄) for y = −1.",
        checks=PROOF,
    ),
    Statement(
        "lemma-balance",
        Calibration(
            (NON_INCREASING, *MONOTONE_LINK, *BIAS_FLIPS_ALL),
            for_all(
                t,
                ANY_NORM,
                all_of(
                    compare(
                        _least_even_risk(straddles(M_LOWER(f), M_UPPER(f))),
                        ">",
                        _least_even_risk(compare(M_LOWER(f), "<=", 0)),
                    ),
                    compare(
                        _least_even_risk(compare(M_LOWER(f), "<=", 0)),
                        "==",
                        _least_even_risk(compare(M_UPPER(f), ">=", 0)),
                    ),
                ),
            ),
            "glm",
        ),
        checks=(
            OnInstances(
                (
                    linked("rho-margin", "max(0, s)", rho=2, G=2),
                    linked("rho-margin", "max(0, s)", rho=3, G=2),
                ),
                draw.on_links(draw.falling_loss),
                1,
            ),
        ),
        checked_with=WRITTEN,
        note="The manual proves it for every family in which a straddler lies between each bad hypothesis "
        "and each good one.",
    ),
    Statement(
        "lemma-even-part",
        Calibration(
            (NON_INCREASING,),
            for_all(
                t,
                BEYOND_RADIUS,
                compare(infimum(u, between(0, u, gamma), S(u)), ">", infimum(u, between(0, u, t), S(u))),
            ),
            "linear",
        ),
        checks=(
            OnInstances(
                (example("hinge"), example("rho-margin", rho=1), example("1 if t <= 1/4, 0 otherwise")),
                draw.plain(draw.falling_loss),
                4,
            ),
        ),
        checked_with=WRITTEN,
        note="The manual proves it for every symmetric family to which lemma-balance applies.",
    ),
    Statement(
        "lemma-far-end",
        Facts(
            WELL_SHAPED,
            (
                Fact(
                    all_of(
                        ABOVE_HALF,
                        *(compare(x, ">=", 0) for x in (a, v)),
                        compare(u, "<=", a),
                        compare(S(a), ">", S(v)),
                        compare(S(u), ">=", S(v)),
                    ),
                    compare(C(u, eta), ">", C(v, eta)),
                ),
            ),
        ),
        words="A positive value that wins at η = ½ wins for every larger η. This replaces Lemma 24(3) in the "
        "proofs of Theorems 13 and 14.",
        checks=PROOF,
    ),
)


def _statement(name: str, lemma: WrittenLemma) -> Statement:
    """The audit reports as cited a lemma that has only its written proof."""
    cited = Statement(name, words=" ".join(lemma.statement.split()), source=MANUAL)
    return replace(next((each for each in _CHECKED if each.id == name), cited), uses=tuple(lemma.uses))


STATEMENTS = tuple(_statement(name, lemma) for name, lemma in WRITTEN_LEMMAS.items())
