"""Tactics by which η = ½ settles the criterion at every other η."""

from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import Facts
from symcalib.model.sentence import say
from symcalib.model.symbols import t
from symcalib.solver.guessing.turning_points import seems_false
from symcalib.solver.transcendental.kernels import is_curved, is_transcendental
from symcalib.tactics.recalling import recalling
from symcalib.tactics.rule import Attempt, Move, rule
from symcalib.terms import compare


@rule
def centre_wins(facts: Facts, attempt: Attempt) -> Move | None:
    problem, on_ball, u = facts.problem, facts.setting.surrogate.sees_ball, facts.fresh("u")
    # The even-part lemma settles these at once, and leaves an inequality that shows why.
    is_plain = not (is_transcendental(facts.charts[0].value) or (on_ball and is_curved(problem.loss, t)))
    if is_plain and all(goal.non_increasing for goal in facts.goals if goal.has_both_signs):
        return None
    if seems_false(
        compare(problem.loss_at(u) + problem.loss_at(-u), ">=", 2 * problem.loss_at(sp.S.Zero)), facts.given
    ):
        return None
    move = attempt()
    half = next(iter(move.answers("closed form")), sp.S.Zero)
    return move.saying(
        "As {because}, a hypothesis with {ends} has the minimal inner risk at η = ½. It straddles, so the "
        "criterion fails where {where}.",
        because="φ(u) + φ(−u) is least at u = 0" if half == 0 else "φ is convex",
        ends=say("M̲ = {lower} and M̄ = {upper}", lower=-half, upper=half) if on_ball else "f(x) = 0",
        where=move.result.inequalities[0].where,
    )


@rule
def even_part(facts: Facts, attempt: Attempt) -> Move:
    return _about_the_family(facts, attempt)().saying(
        "Where φ never increases, the comparison at η = ½ implies the other two. So only the even part "
        "S = {even} matters: its infimum over the straddlers must exceed its infimum over the family.",
        even=_even_part(facts),
    )


@rule
def balance(facts: Facts, attempt: Attempt) -> Move:
    return _about_the_family(facts, attempt)().saying(
        "Where both signs occur and φ never increases, only the even part S = {even} matters. Its infima "
        "over M̲ ≤ 0 and over M̄ ≥ 0 must be equal, or one side would still win just past η = ½, and its "
        "infimum over the straddlers must exceed them.",
        even=_even_part(facts),
    )


def _about_the_family(facts: Facts, attempt: Attempt) -> Attempt:
    """These lemmas ask only where the straddlers lie, which another loss may have asked before."""
    return replace(attempt, solver=recalling(facts.problem, attempt.solver))


def _even_part(facts: Facts) -> str:
    return "φ(M̲) + φ(−M̄)" if facts.setting.surrogate.sees_ball else "φ(f(x)) + φ(−f(x))"
