"""Tactics for δ, ψ and the minimal inner risks."""

from itertools import product

import sympy as sp

from symcalib.kernel.facts import HALF, Facts, Goal, Mistake
from symcalib.kernel.replay import LEMMAS
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import epsilon, eta, t
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.rule import Attempt, Move, Rule, plain, rule
from symcalib.terms import Formula, all_of, greatest, negation
from symcalib.terms.roots import switching_places

FIRST = (epsilon, eta, t)  # cases are told apart by these, where they can be
_FEW_SYMBOLS = 3
_WRITTEN_OUT = "Writing out the infima gives δ = {delta}."


def _stated(facts: Facts, attempt: Attempt) -> Move:
    move = attempt()
    sentences = dict.fromkeys(_who_loses(move.result, each.goal) for each in move.result.mistakes)
    return move.saying(
        "δ is the least excess of the inner risk over its minimum, among the hypotheses that lose ε or "
        "more. {who}",
        who=joined(list(sentences) or [say("There are none, so δ = ∞.")]),
    )


symmetric_calibration_function = Rule(LEMMAS["symmetric-calibration-function"], _stated)
calibration_function = Rule(LEMMAS["calibration-function"], _stated)


costly_cells = plain(
    "costly-cells",
    "δ is the least excess of the inner risk over its minimum, on the cells that cost the target ε or more "
    "above a cell that the family reaches.",
)


def _who_loses(facts: Facts, goal: Goal) -> Sentence:
    if not facts.setting.target.has_straddlers:
        return say("Where both signs occur, the wrong one loses |2η − 1|.")
    if goal.has_both_signs:
        words = "Where both signs are robust, the wrong one loses |2η − 1| and a straddler loses {most}."
        return say(words, most=greatest(eta, 1 - eta))
    sign, loss = ("positive", "η") if goal.positive else ("negative", "1 − η")
    return say(f"Where only {sign} hypotheses are robust, a straddler loses {loss}.")


@rule
def closing_gap(facts: Facts, attempt: Attempt) -> Move:
    move = attempt()
    (steady,) = move.answers("condition")
    return move.saying(
        ("A" if steady is sp.false else "Where {where}, a")
        + " sign is robust at large norms and not at small ones. As t falls to where that changes, the excess"
        " of its rivals tends to 0 even if the label is certain, so δ = 0.",
        where=negation(steady),
    )


def _at_least_certain(facts: Facts, attempt: Attempt) -> Move:
    move = attempt()
    places = [say("η = {eta}", eta=place) for place in dict.fromkeys(x.eta for x in move.result.mistakes)]
    words = "Each excess grows with the certainty of the label, so the infima over η lie at {places}."
    return move.saying(words, places=joined(places, " and "))


ordered_hypotheses = Rule(LEMMAS["ordered-hypotheses"], _at_least_certain)
right_sign_costs_less = Rule(LEMMAS["right-sign-costs-less"], _at_least_certain)
one_best_mistake = Rule(LEMMAS["one-best-mistake"], _at_least_certain)
straddlers_come_closest = plain(
    "straddlers-come-closest", "No hypothesis of the wrong sign beats the straddlers, so they alone decide δ."
)
any_norm = plain("any-norm", "The norm of the input plays no part.")
origin = plain(
    "origin", "Larger norms lower the minimum and add no better mistakes, so the infimum lies at t = 0."
)


@rule
def case_by_case(facts: Facts, attempt: Attempt) -> Move:
    # With few symbols, one formula for a difference is within reach, and shorter than one for each side.
    few = 1 if is_transcendental(facts.problem.loss) else _FEW_SYMBOLS
    return attempt(few, first=FIRST).saying(_WRITTEN_OUT)


@rule
def at_the_corners(facts: Facts, attempt: Attempt) -> Move | None:
    if is_transcendental(facts.problem.loss) or all(None not in (x.eta, x.norm) for x in facts.mistakes):
        return None

    def corners(mistake: Mistake) -> list[tuple[sp.Expr, sp.Expr]]:
        etas = [*_edges(mistake.costly, eta), HALF] if mistake.eta is None else [HALF]
        norms = [sp.S.Zero, sp.S.One, *_edges(all_of(*facts.setting.restrictions), t)]
        return list(product(norms, dict.fromkeys(etas)))

    move = attempt({each: corners(each) for each in facts.mistakes}, first=FIRST)
    return move.saying("The infima lie at the ends of the ranges or at η = ½, which gives δ = {delta}.")


def _edges(where: Formula, x: sp.Symbol) -> list[sp.Expr]:
    return [root for root, _ in switching_places(where, x) if not root.has(t, eta)]


@rule
def least_excess(facts: Facts, attempt: Attempt) -> Move:
    return attempt(first=FIRST).saying(_WRITTEN_OUT)


@rule
def envelope(facts: Facts, attempt: Attempt) -> Move:
    move = attempt(first=FIRST)
    return move.saying("The convex envelope of δ is ψ = {psi}.", psi=move.answers("envelope")[0])


@rule
def least_risks(facts: Facts, attempt: Attempt) -> Move:
    words = "The minimal inner risk is {surrogate_risk} for the surrogate and {target_risk} for the target."
    return attempt(first=FIRST).saying(words)
