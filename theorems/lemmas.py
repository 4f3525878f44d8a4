"""The project's own lemmas. docs/lemmas.md has their proofs, or docs/errata.md if they mend the paper."""

import sympy as sp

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


def written_proof(name: str, words: str, uses: tuple[str, ...] = (), page: str = "lemmas") -> Statement:
    """A lemma that is proved in the manual only. The audit reports it as cited."""
    return Statement(name, words=words, uses=uses, source=f"the symcalib manual, docs/{page}.md")


def _bad(etas: Formula, best: sp.Expr, members: Formula, occurring: Formula = sp.true) -> tuple[Fact, Fact]:
    where = all_of(etas, compare(left, "<=", r), occurring)
    return exactly(where, members, compare(T(left, r, eta), ">", best))


def _least_even_risk(kind: Formula) -> sp.Expr:
    return infimum(f, kind, RISK(f, HALF))


_LOW, _HIGH = compare(left, "<=", 0), compare(r, ">=", 0)

STATEMENTS = (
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
        words="On any family, a surrogate is calibrated exactly if the bad hypotheses stay above its "
        "minimal inner risk. Which are bad depends on whether both signs, or only one, can be robust at the "
        "input. That is a case analysis of the target.",
        uses=("definition-4", "proposition-5"),
        checks=(ForArbitraryLoss(),),
        note="The cases of the standard target are proved in the manual only.",
    ),
    written_proof(
        "lemma-centre",
        "If the even part of the loss is least at 0, a narrowest hypothesis centred on 0 straddles and is "
        "optimal at η = ½, provided that it is constant on the ball or the loss is convex.",
        uses=("lemma-general-criterion",),
    ),
    written_proof(
        "lemma-slopes-at-zero",
        "On networks, a supremum-based loss that falls on the left of 0 is not calibrated. One that never "
        "increases, with slope 0 on the left of 0 and a negative slope on the right, is.",
        uses=("lemma-one-neuron", "lemma-even-part"),
    ),
    written_proof(
        "lemma-additive-bias",
        "Where a bias is added, the values of each kind of hypothesis fill an interval, and the narrowest "
        "balls have the bias at an end of its range or the score where the width has a local minimum.",
        uses=("lemma-ball-bounds", "lemma-narrowest-ball"),
    ),
    written_proof(
        "lemma-one-variable",
        "At an input of norm t the score s = w·x fills [−t, t], and on the ball it fills [s − γ, s + γ].",
    ),
    written_proof(
        "lemma-ball-bounds",
        "For f(x) = h(w·x) with h continuous, M̲ and M̄ are the extremes of h on [s − γ, s + γ].",
        uses=("lemma-one-variable",),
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
    written_proof(
        "lemma-one-neuron",
        "Over each kind of hypothesis, single neurons reach the same infima as networks of any width.",
    ),
    written_proof(
        "lemma-all-functions",
        "Every measurable function is matched or beaten by one of its own kind with at most two values on "
        "the ball.",
    ),
    written_proof(
        "lemma-narrowest-ball",
        "Of the continuous hypotheses of one kind with the same M̲, those with the least M̄ have the least "
        "supremum-based loss.",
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
        uses=("lemma-general-criterion", "lemma-ends-of-the-ball"),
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
        uses=("lemma-balance",),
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
    written_proof(
        "lemma-candidates",
        "An infimum over an interval is a value or a one-sided limit at an end, a breakpoint or a "
        "stationary point.",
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
        uses=("lemma-24.2",),
        checks=PROOF,
    ),
    written_proof(
        "lemma-domination",
        "Let a surrogate be at least c > 0 wherever the adversarial loss is 1, and never negative. It is "
        "consistent on each distribution on which its minimal risk is 0. For a margin-based loss with "
        "infimum 0, the premises of Theorem 21 make that so.",
        uses=("definition-1",),
        page="errata",
    ),
)
