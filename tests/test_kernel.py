"""Lemmas used as no tactic uses them. Each misuse would prove something false, by the argument beside it."""

from collections import defaultdict
from dataclasses import dataclass, replace

import pytest
import sympy as sp
from sympy import Rational, oo
from tampering import Forger

import symcalib
from symcalib.kernel.facts import WINDOW_ENDS, Chart, Facts
from symcalib.model.evidence import Witness
from symcalib.model.problem import ExpressionFamily, Problem, Weight
from symcalib.model.proof import Proof, Request
from symcalib.model.quantity import Question
from symcalib.model.setting import STANDARD, SUPREMUM, Setting, sphere
from symcalib.model.survey import Property
from symcalib.model.symbols import eta, gamma, s, t
from symcalib.solver.solver import Solver
from symcalib.tactics import stages
from symcalib.tactics.engine import first_move, solver_for
from symcalib.tactics.rule import answer
from symcalib.tasks.outside import kernel_for
from symcalib.terms import between, cases, compare, greatest, least, supremum

a, b, rho, u, v = sp.symbols("a b rho u v")
ZERO, HALF, ONE = sp.S.Zero, sp.S.Half, sp.S.One
RAMP, LINEAR = least(1, greatest(0, 1 - t)), ExpressionFamily(s)
RADII = (compare(gamma, ">", 0), compare(gamma, "<", 1))
SUP = Problem(RAMP, LINEAR, Setting(SUPREMUM), HALF)
SHIFTED = replace(SUP, family=ExpressionFamily(s + b, (Weight(b, -oo, oo),)))
RHO_MARGIN = Problem(
    least(1, greatest(0, 1 - t / rho)), LINEAR, radius=HALF, assumptions=(compare(rho, ">", 0),)
)


@dataclass
class Use:
    """A lemma with its data. The solver answers what `own` leaves as None."""

    lemma: str
    data: tuple = ()
    own: object = lambda _: None
    solver: object = None

    def get(self, request):
        if (found := self.own(request)) is not None:
            return found
        if isinstance(request, Request):
            return answer(request, self.solver)
        return first_move(stages.EXTREMES, self.solver, request).proof


def replayed(subject, *uses):
    problem = Facts.about(subject).problem
    solver = solver_for(problem)
    uses = [replace(Use(each) if isinstance(each, str) else each, solver=solver) for each in uses]
    return kernel_for(problem).replay(subject, [Proof(each.lemma, each.data, each) for each in uses], None)


def believed(_):
    return sp.true


FORGER = Forger(Solver())
CHART = ("where-defined", "without-jumps", "unbroken-family", "one-variable", "ball-bounds")
GOALS = (*CHART, Use("robust-signs", (False,)))
REACH = (*GOALS, "kinds-of-hypotheses", "bounded-below")
SOLVED = (*REACH, "general-criterion", "solve")


def witness(parameters):
    return Use("witness", (Witness(parameters, ONE, HALF, ZERO, HALF, ONE, HALF),))


# The subject, the steps before, the misuse, and words of the objection.
MISUSES = {
    # max(0, t − c) rises, whatever c is called.
    "a parameter with the name of a bound variable": (
        Property(Problem(greatest(0, t - sp.Symbol("t_2")), LINEAR), "non_increasing"),
        ["where-defined"],
        Use("has-property", own=believed),
        "is false",
    ),
    # The answer is true, but s − γ and s + γ are later put under its binder.
    "an answer that binds s": (
        SUP,
        GOALS,
        Use("peaks", own=lambda _: supremum(s, between(WINDOW_ENDS[0], s, WINDOW_ENDS[1]), SUP.loss_at(s))),
        "without binders",
    ),
    # Balls of radius 0 are narrower than any.
    "an edge that fixes the radius": (
        replace(SHIFTED, radius=gamma, assumptions=RADII),
        GOALS,
        Use("narrowest-edges", ([{s: ZERO, gamma: ZERO}], [ZERO])),
        "variables alone",
    ),
    "a least M̄ that is M̄ itself": (SHIFTED, GOALS, Use("narrowest-balls", ([(v, sp.true)],)), "free of it"),
    # At η = 1 and t = 1, δ(½) is ¾; it vanishes only as an infimum over the norm.
    "the infimum over norms at one norm": (
        Question("delta", Problem(RAMP, LINEAR, radius=Rational(1, 4)), ONE, ONE, HALF),
        [*REACH, "calibration-function"],
        Use("no-sign-appears"),
        "uniform calibration",
    ),
    # At γ = ½ the product has no value, and the other factor is 0 whatever the extremes are.
    "a factor with a pole": (
        Problem(RAMP, ExpressionFamily(2 * s), assumptions=RADII),
        CHART[:-1],
        Use(
            "ball-bounds",
            own=lambda w: Proof("scale", ((gamma - HALF) ** -2, (gamma - HALF) ** 2 * w.h, 1), FORGER),
        ),
        "is false",
    ),
    # t² is convex.
    "complex margins": (
        Property(Problem(t**2, LINEAR), "convex"),
        ["where-defined"],
        Use("never-has", (sp.I, sp.I + 1), believed),
        "is false",
    ),
    # s + a² is never below −1.
    "a complex weight": (
        Problem(RAMP, ExpressionFamily(s + a**2, (Weight(a, -oo, oo),)), radius=HALF),
        CHART,
        Use("symmetry", ([-s, sp.sqrt(-(a**2))],), believed),
        "is false",
    ),
    # The loss is calibrated at ρ = 1.
    "a witness that gives a value to a whole term": (
        RHO_MARGIN,
        SOLVED,
        witness({rho: ONE, compare(rho, "<=", HALF): sp.true, 1 / rho: sp.S(2)}),
        "a number for each symbol",
    ),
    # Each holds only where the loss is calibrated, and would be used where it is not.
    **{
        f"{lemma} where calibration is supposed": (
            replace(RHO_MARGIN, setting=Setting(norms=sphere(ONE)), uniform=True),
            [*SOLVED, "where-calibrated"],
            Use(lemma),
            words,
        )
        for lemma, words in (("candidates", "still open"), ("never-increases", "nothing to be supposed"))
    },
    # a/t is bounded on t > 0 iff a = 0, and with a ≥ 0 assumed in silence, iff a ≤ 0.
    "an assumption that is never stated": (
        Property(Problem(cases((a / t, compare(t, ">", 0)), (0, sp.true)), LINEAR, radius=HALF), "bounded"),
        [*CHART, "kinds-of-hypotheses"],
        Use("bounded-below"),
        "states assumptions",
    ),
    # Every excess is then at a corner, and δ is left with t in it.
    "a corner that moves": (
        Question(
            "delta", Problem(greatest(0, 1 - t), LINEAR, Setting(target=STANDARD), HALF), ONE, None, HALF
        ),
        [*REACH, "calibration-function"],
        Use("at-the-corners", (defaultdict(lambda: [(t, eta)]),)),
        "fixed by ε",
    ),
}


@pytest.mark.parametrize("name", MISUSES)
def test_a_misused_lemma_is_rejected(name):
    subject, before, misuse, words = MISUSES[name]
    assert replayed(subject, *before).passed
    assert words in replayed(subject, *before, misuse).failure


def test_the_same_lemmas_are_accepted_with_proper_data():
    assert replayed(SHIFTED, *GOALS, Use("narrowest-balls", ([(u + 1, sp.true)],))).passed
    assert replayed(SHIFTED, *GOALS, Use("narrowest-edges", ([{s: ZERO}], [ZERO]))).passed
    assert replayed(RHO_MARGIN, *SOLVED, witness({rho: HALF})).passed


def test_two_weights_stay_apart_when_they_are_renamed():
    weights = tuple(Weight(x, ZERO, ONE) for x in sp.symbols("a a_1"))
    h = weights[0].symbol * s + weights[1].symbol
    facts, chart = Facts.about(Problem(RAMP, ExpressionFamily(h, weights))), Chart(h, h, h, weights)
    assert (
        len({x for mark in "12" for x in facts.renamed(facts.patch(chart, chart.box), mark).variables}) == 4
    )


# The inner risk is least at u = 2η − 1, or at the end of the range that has that sign.
@pytest.mark.parametrize("family", ["linear", "relu", "all"])
def test_z3_does_not_stall_on_a_curved_piece_under_a_quantifier(family):
    assume = ["G > 0"] if family == "relu" else []
    assert symcalib.derive("squared", family, target="standard", assume=assume).status == "calibrated"
