"""The lemmas on written settings, forced onto problems whose answer they would get wrong."""

from functools import partial

import pytest
import sympy as sp
from tampering import Forger

from symcalib.kernel.facts import SLACK
from symcalib.kernel.lemmas.contenders import Challenge, patches_of
from symcalib.kernel.lemmas.nearest_eta import End
from symcalib.model.proof import Proof
from symcalib.model.symbols import eta, gamma
from symcalib.reading.problems import read_problem
from symcalib.tactics import stages
from symcalib.tactics.engine import Derivation, first_move
from symcalib.tactics.narrowest_curves import covering_curves
from symcalib.tasks.outside import kernel_for

REJECT = {"loss": "Max(0, 1 - t, 1 - 3*t)", "family": "all", "target": "reject(c=1/4, r=1/2)"}
TRADES = {"loss": "trades(hinge)", "family": "all"}
OPEN_CELL = "Piecewise((1, inf(t) < 0), (0, True))"
REMOVING_ETA = next(x for x in stages.INEQUALITIES if x.activity == "removing η")


def honest(stage, search):
    return first_move(stage, search.solver, search.facts).proof.data


def curves(search):
    return {cell: covering_curves(search.facts, search.solver, cell) for cell in search.facts.cells}


def with_slack(search):
    assert any(x.has(SLACK) for each in curves(search).values() for curve in each for x in curve.values())
    return (curves(search),)


def from_the_tie(search, by_tilt=False):
    tie, *ranges = search.facts.criterion
    gap = next(x for x in ranges if x.inequality.where.subs(eta, 1) is not sp.false)
    return (((gap, (End(tie.eta, 1, gap.bad, tie, by_tilt),)),),)


def every_parameter(search):
    challenges, _ = honest(REMOVING_ETA, search)
    return challenges, sp.true


def against_itself(search):
    challenges, where = honest(REMOVING_ETA, search)
    return tuple({patch: Challenge(patch, 1) for patch in each} for each in challenges), where


def at_the_radius(search):
    facts, (tie, *_) = search.facts, search.facts.criterion
    signs = {
        x: 1 if x.where.subs(x.variables[0], -2 * gamma) is sp.false else -1
        for x in patches_of(facts, tie.good)
    }
    return tie, gamma, {patch: sign * gamma for patch, sign in signs.items()}, sp.S.Zero


# The problem, how many of the stages come first, the lemma with its data, and what the kernel objects.
MISUSES = {
    "a peak that a function may skip": (
        {"loss": "sup(abs(t)) + t", "family": "all"},
        *(3, "by-the-triple", lambda _: ()),
    ),
    "networks against a threshold": (
        {"loss": "hinge", "family": "nn", "target": "adversarial-reject"},
        *(4, "neurons-in-cells", lambda _: ()),
    ),
    "networks whose wider balls gain": (
        {"loss": "(1 - inf(t))**2", "family": "nn"},
        *(4, "neurons-in-cells", lambda _: ()),
    ),
    "labels with unequal weights": (
        {"loss": "by_label(2, 1)*hinge(t)"},
        *(6, "symmetry", lambda _: (None,)),
    ),
    "a loss that rewards a wide ball": (
        {"loss": "hinge(t) + hinge(sup(t))", "family": "all"},
        *(7, "narrowest-in-cells", lambda search: (curves(search),)),
    ),
    "a curve too few": (
        TRADES,
        *(7, "narrowest-in-cells", lambda search: ({x: y[-1:] for x, y in curves(search).items()},)),
    ),
    "a limit at a jump of the loss": (
        {"loss": f"hinge(t) + {OPEN_CELL}", "family": "all", "target": OPEN_CELL},
        *(7, "narrowest-in-cells", with_slack),
    ),
    "a set of optimal cells left out": (
        REJECT,
        *(9, "cell-criterion", lambda search: (honest(stages.CRITERION, search)[0][:-1],)),
    ),
    "a range taken for one η": (
        REJECT,
        9,
        "cell-criterion",
        lambda search: (
            tuple((x, sp.S.One if y == eta else y) for x, y in honest(stages.CRITERION, search)[0]),
        ),
    ),
    "a tie with no cell between the two": (REJECT, 10, "nearest-eta", from_the_tie),
    "rivals with the same tilt at the wall": (REJECT, 10, "nearest-eta", partial(from_the_tie, by_tilt=True)),
    "a loss that rises again": ({"loss": "by_label(2, 1)*(1 - t)**2"}, 10, "nearest-eta", from_the_tie),
    "rivals that are only level at λ = 0": (TRADES, 10, "contenders", every_parameter),
    "a hypothesis as its own rival": (TRADES, 10, "contenders", against_itself),
    "a bad hypothesis that only ties": ({"loss": "trades(hinge)"}, 10, "first-appearance", at_the_radius),
}


def is_refused(search, lemma, data):
    problem, proof = search.facts.problem, [move.proof for move in search.moves]
    kernel = kernel_for(problem)
    assert kernel.replay(problem, proof, None).passed
    found = kernel.replay(problem, [*proof, Proof(lemma, data, Forger(search.solver))], None)
    return (
        found.refuted and lemma in found.failure and ("is false" in found.failure or "needs" in found.failure)
    )


@pytest.mark.parametrize("name", MISUSES)
def test_a_lemma_is_refused_where_its_hypotheses_fail(name):
    arguments, before, lemma, data = MISUSES[name]
    search = Derivation.about(read_problem(**arguments)[0])
    search.advance(*(*stages.CELLS, stages.CRITERION)[:before])
    assert is_refused(search, lemma, data(search))


@pytest.mark.parametrize(
    ("assume", "lemma"),
    [
        ("massart(1/4)", "centre-wins"),
        ("massart(1/4)", "even-part"),
        ("massart(1/4)", "balance"),
        ("t <= 1/2", "centre-wins"),
        ("eta != 1/2", "one-input"),
    ],
)
def test_a_lemma_that_needs_every_eta_or_norm_is_refused_without(assume, lemma):
    norm = 1 if lemma == "one-input" else None
    search = Derivation.about(read_problem("hinge", assume=assume, norm=norm)[0])
    search.advance(*stages.PREPARATION, stages.CRITERION)
    assert is_refused(search, lemma, ())
