"""The two lemmas that read a table of variation: with true tables, and with forged ones."""

from functools import cache

import pytest
import sympy as sp
from judges import example_of, in_z3
from sympy import Rational, oo
from tampering import Forger

import symcalib
from symcalib.kernel.lemma import Ledger, Misapplied
from symcalib.kernel.lemmas.dips import Reading
from symcalib.kernel.lemmas.extremes import Window, variation
from symcalib.model.proof import Proof
from symcalib.model.symbols import gamma, t
from symcalib.reading.problems import read_problem
from symcalib.solver.solver import Solver
from symcalib.tactics import stages
from symcalib.tactics.dips import dips
from symcalib.tactics.engine import Derivation
from symcalib.tactics.rule import Attempt, answer
from symcalib.tasks.outside import kernel_for
from symcalib.terms import compare
from symcalib.terms.variation import Table

c, u, B, W = sp.symbols("c u B W")
ZERO, HALF, ONE = sp.S.Zero, sp.S.Half, sp.S.One
FALLS, RISES, CONSTANT, TURNS = "falls", "never falls", "is constant", "turns"

# On [0, 1], S = log((c² + 1 + u²)² − 4u²) + a constant, so S′ has the sign of c² + u² − 1. Then it rises.
CAUCHY = "cauchy-hinge"
# S − 2 joins (0, 0), (⅛, ⅛), (⅜, −⅛), (½, 0) and (1, −½), so it is at a new low on (¼, ⅜] and past ⅝.
TWO_DIPS = (
    "Piecewise((1 - 2*t, t <= 0), (1 - t, t <= 1/8), (5/4 - 3*t, t <= 3/8), (1/2 - t, t <= 1/2), "
    "(3/2 - 3*t, True))"
)
EIGHTHS = tuple(Rational(k, 8) for k in (0, 1, 3, 4, 8))
# S is 1 up to ½, and ½ beyond.
STEP = "Piecewise((1/2, t <= 1/2), (0, True))"


def table(places, *trends, where=sp.true):
    return Table(where, tuple(map(sp.S, places)), trends)


def on_linear(*tables):
    return Reading(ZERO, gamma, t, False, tables)


@cache
def reduced(loss):
    derivation = Derivation.about(read_problem(loss)[0])
    derivation.advance(*stages.PREPARATION, *stages.INEQUALITIES[:-1])
    return derivation


def replayed(loss, reading):
    derivation = reduced(loss)
    forged = Proof("dips", ([reading],), Forger(derivation.solver))
    problem = derivation.facts.problem
    return kernel_for(problem).replay(problem, [*(x.proof for x in derivation.moves), forged], None)


def is_equivalent(first, second, assumed):
    return example_of(in_z3(assumed), in_z3(first) != in_z3(second)) is None


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({}, c**2 + gamma**2 < 1),
        ({"family": "affine", "assume": "B > 0"}, (c**2 + W**2 * gamma**2 < 1) & (W * gamma < B)),
        ({"family": "all", "sup": True}, c < 1),
    ],
)
def test_a_turn_is_compared_by_the_slope(arguments, expected):
    found = symcalib.derive(CAUCHY, **arguments)
    assert is_equivalent(found.condition, expected, sp.And(*found.assumptions))
    (step,) = (x for x in found.to_dict()["steps"] if x["rule"] == "dips")
    assert "S′ < 0 up to some point" in step["result"] and found.witness is not None


@pytest.mark.parametrize(
    "true",
    [table(EIGHTHS, RISES, FALLS, RISES, FALLS), table((0, EIGHTHS[1], HALF, 1), RISES, TURNS, FALLS)],
)
def test_a_second_dip_counts_only_below_the_first(true):
    derivation = reduced(TWO_DIPS)
    facts = Attempt(dips.lemma, derivation.facts, derivation.solver, None)([on_linear(true)]).result
    expected = ((4 * gamma >= 1) & (8 * gamma < 3)) | (8 * gamma >= 5)
    assert is_equivalent(facts.inequalities[0].holds, expected, facts.given)


WHOLE = table((0, 1), TURNS)
LARGE, SMALL = compare(c, ">=", 1), compare(c, "<", 1)
FORGERIES = {
    "a fall that goes on past the turn": (CAUCHY, on_linear(table((0, 1), FALLS))),
    "a fall that is left out": (CAUCHY, on_linear(table((0, 1), RISES))),
    "a turn in the wrong place": (
        CAUCHY,
        on_linear(table((0, 1), RISES, where=LARGE), table((0, 1 - c, 1), FALLS, RISES, where=SMALL)),
    ),
    "parameters without a table": (CAUCHY, on_linear(table((0, 1), RISES, where=LARGE))),
    "no table": (CAUCHY, on_linear()),
    "a table that stops short": (CAUCHY, on_linear(table((0, HALF), TURNS))),
    "a table that begins late": (TWO_DIPS, on_linear(table((HALF, 1), FALLS))),
    "a table for some norms only": (CAUCHY, on_linear(WHOLE, WHOLE._replace(where=compare(t, "<", HALF)))),
    "another first range": (CAUCHY, on_linear(WHOLE)._replace(near=gamma / 2)),
    "another second range": (CAUCHY, on_linear(WHOLE)._replace(far=ONE)),
    "two dips as one": (TWO_DIPS, on_linear(table((0, EIGHTHS[1], 1), RISES, TURNS))),
    "a rise as a level stretch": (TWO_DIPS, on_linear(table(EIGHTHS, CONSTANT, FALLS, RISES, FALLS))),
    "places out of order": (TWO_DIPS, on_linear(table((0, EIGHTHS[1], 0, EIGHTHS[1]), RISES, FALLS, RISES))),
    "a level stretch as a fall": ("min(1, max(0, 1/2 - t))", on_linear(table((0, 1), FALLS))),
    "a jump that the slope does not show": (STEP, on_linear(table((0, 1), CONSTANT))),
}


def test_the_true_table_is_accepted():
    assert replayed(CAUCHY, on_linear(WHOLE)).passed


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_table_is_rejected(name):
    found = replayed(*FORGERIES[name])
    assert found.refuted and "dips" in found.failure


def cubic_extremes(low, high, places, signs):
    window = Window(u**3 - 3 * u, u, sp.S(low), sp.S(high), sp.true)
    solver = Solver()
    return variation.apply(window, Ledger(lambda x: answer(x, solver)), [*map(sp.S, places)], signs, True)


@pytest.mark.parametrize(("low", "high"), [(-3, -2), (-2, 0), (0, 3), (-3, 3), (-1, 1), (2, 3)])
def test_the_extremes_of_a_cubic_are_those_at_whole_numbers(low, high):
    values = [x**3 - 3 * x for x in range(low, high + 1)]
    assert cubic_extremes(low, high, (-1, 1), (1, -1, 1)) == (min(values), max(values))


@pytest.mark.parametrize(
    ("places", "signs"),
    [((), (1,)), ((1,), (-1, 1)), ((-1, 2), (1, -1, 1)), ((-1, -2, 1), (1, 1, 0, 1)), ((-1, oo), (1, -1, 1))],
)
def test_a_forged_table_gives_no_extremes(places, signs):
    with pytest.raises(Misapplied):
        cubic_extremes(-3, 3, places, signs)
