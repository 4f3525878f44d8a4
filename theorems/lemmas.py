"""The project's own lemmas. lemmas.toml states and proves them; here are the parts that the audit checks."""

import tomllib
from dataclasses import replace
from pathlib import Path

import sympy as sp

from symcalib.model.lemma import MANUAL, WrittenLemma
from symcalib.model.statement import Calibration, CoqProof, Fact, Statement
from symcalib.model.symbols import eta, gamma, t
from symcalib.model.vocabulary import RISK, C, S, T, f, phi
from symcalib.terms import Formula, all_of, between, compare, for_all, infimum, least

from . import examples as draw
from .criteria import HIGH, LOW, STRADDLING, exactly, straddles
from .examples import example, linked, on_instances
from .hypotheses import BIAS_FLIPS_ALL, MONOTONE_LINK, NON_INCREASING, WELL_SHAPED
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
    proved,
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


def _at_one_half(first: Formula, relation: str, second: Formula) -> Formula:
    """Compares the least inner risks of two kinds of hypothesis."""
    return compare(infimum(f, first, RISK(f, HALF)), relation, infimum(f, second, RISK(f, HALF)))


def _least_up_to(end: sp.Expr) -> sp.Expr:
    return infimum(u, between(0, u, end), S(u))


_LOW, _HIGH = compare(left, "<=", 0), compare(r, ">=", 0)

_CHECKED = (
    proved(
        "lemma-general-criterion",
        (),
        *_bad(compare(eta, "==", HALF), least(eta, 1 - eta), straddles(left, r)),
        *_bad(ABOVE_HALF, least(eta, 1 - eta), _LOW),
        *_bad(BELOW_HALF, least(eta, 1 - eta), _HIGH),
        *_bad(ANY_ETA, 1 - eta, all_of(_LOW, compare(eta, ">", 0)), occurring=_HIGH),
        *_bad(ANY_ETA, eta, all_of(_HIGH, compare(eta, "<", 1)), occurring=_LOW),
        words="Which hypotheses are bad depends on whether both signs, or only one, can be robust at the "
        "input. That is a case analysis of the target.",
        note="The cases of the standard target are proved in the manual only.",
    ),
    proved(
        "lemma-ends-of-the-ball",
        (NON_INCREASING,),
        Fact(between(left, u, r), all_of(compare(phi(u), "<=", phi(left)), compare(phi(-u), "<=", phi(-r)))),
        words="The supremum-based loss is φ(M̲) for y = +1 and φ(−M̄) for y = −1.",
    ),
    Statement(
        "lemma-balance",
        Calibration(
            (NON_INCREASING, *MONOTONE_LINK, *BIAS_FLIPS_ALL),
            for_all(t, ANY_NORM, all_of(_at_one_half(STRADDLING, ">", LOW), _at_one_half(LOW, "==", HIGH))),
            "glm",
        ),
        checks=on_instances(
            linked("rho-margin", "max(0, s)", rho=2, G=2),
            linked("rho-margin", "max(0, s)", rho=3, G=2),
            drawn=draw.on_links(draw.falling_loss),
            count=1,
        ),
        checked_with=WRITTEN,
        note="The manual proves it for every family in which a straddler lies between each bad hypothesis "
        "and each good one.",
    ),
    Statement(
        "lemma-even-part",
        Calibration(
            (NON_INCREASING,),
            for_all(t, BEYOND_RADIUS, compare(_least_up_to(gamma), ">", _least_up_to(t))),
            "linear",
        ),
        checks=on_instances(
            example("hinge"),
            example("rho-margin", rho=1),
            example("1 if t <= 1/4, 0 otherwise"),
            drawn=draw.plain(draw.falling_loss),
            count=4,
        ),
        checked_with=WRITTEN,
        note="The manual proves it for every symmetric family to which lemma-balance applies.",
    ),
    proved(
        "lemma-far-end",
        WELL_SHAPED,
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
        words="A positive value that wins at η = ½ wins for every larger η. This replaces Lemma 24(3) in the "
        "proofs of Theorems 13 and 14.",
    ),
)

_PARTLY_IN_COQ = {"lemma-small-norm": "for positively homogeneous hypotheses"}


def _statement(name: str, lemma: WrittenLemma) -> Statement:
    """The audit reports as cited a lemma that has only its written proof."""
    cited = Statement(name, words=" ".join(lemma.statement.split()), source=MANUAL)
    statement = next((each for each in _CHECKED if each.id == name), cited)
    coq = CoqProof(tuple(lemma.coq.split()), _PARTLY_IN_COQ.get(name)) if lemma.coq else None
    return replace(statement, uses=tuple(lemma.uses), coq=coq)


STATEMENTS = tuple(_statement(name, lemma) for name, lemma in WRITTEN_LEMMAS.items())
