"""Definition 4 as differences of infima, without η and t where they can go; then δ, ψ and the least risks."""

from dataclasses import replace
from itertools import groupby, permutations

import sympy as sp

from symcalib.kernel.facts import HALF, Fact, Facts, Goal, Kind, Mistake, step
from symcalib.kernel.lemma import Ledger, as_a, require
from symcalib.kernel.lemmas.criterion import mirrors_eta
from symcalib.model.problem import AllFunctions
from symcalib.model.quantity import Question
from symcalib.model.setting import EVERY_ETA, MARGIN, STANDARD, UNIT_BALL
from symcalib.model.symbols import epsilon, eta, t
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    between,
    cases,
    compare,
    equivalent,
    for_all_of,
    greatest,
    implies,
    infimum,
    infimum_over,
    least,
    negation,
    substitute,
)
from symcalib.terms.errors import Undecided
from symcalib.terms.shape import continuous

_NEEDS: tuple[Fact, ...] = ("goals", "reach", "bounded below")
_FORMULA = "each formula equals its infimum"


@step("definition-4", "lemma-25", needs=(*_NEEDS, "symmetric"), gives="mistakes")
def symmetric_calibration_function(facts: Facts, ledger: Ledger) -> Facts:
    """On a symmetric family, δ is an infimum over the straddlers, with or without the wrong sign."""
    mistakes, is_halved = _mistakes(facts), facts.measured.eta is None and mirrors_eta(facts, ledger)
    return replace(facts, mistakes=mistakes[::2] if is_halved else mistakes)  # no mirror images


@step("definition-4", "lemma-calibration-function", needs=_NEEDS, gives="mistakes")
def calibration_function(facts: Facts, ledger: Ledger) -> Facts:
    """What a hypothesis loses for the target depends only on its kind, and on which signs can be robust."""
    return replace(facts, mistakes=_mistakes(facts))


@step("definition-4", "lemma-cell-criterion", needs=("cells", "bounded below"), gives="mistakes")
def costly_cells(facts: Facts, ledger: Ledger) -> Facts:
    """A hypothesis loses ε for the target if the family reaches a cell that is cheaper than its own by ε."""
    asked, found = facts.measured, []
    half = compare(eta, ">=", HALF) if asked.eta is None and mirrors_eta(facts, ledger) else sp.true
    for (cell, is_reached), (rival, is_there) in permutations(facts.cells.items(), 2):
        goal = Goal(
            ledger.simpler(all_of(facts.setting.norms, is_reached, is_there), facts.given), False, False
        )
        costly = all_of(
            compare(asked.epsilon, "<=", sp.expand(cell.risk - rival.risk)), facts.setting.etas, half
        )
        if not ledger.proves("no other mistakes count", negation(costly), all_of(facts.in_range, goal.where)):
            found.append(Mistake(goal, cell, costly, asked.eta, asked.norm))
    return replace(facts, mistakes=tuple(found))


def _mistakes(facts: Facts) -> tuple[Mistake, ...]:
    asked, found = facts.measured, []
    allowed = sp.true if facts.setting.etas == EVERY_ETA else facts.setting.etas
    for goal in facts.goals:
        # Wider kinds first, each with an excess for the target that all its members have.
        losses: list[tuple[Kind, sp.Expr]] = [("low", 2 * eta - 1), ("high", 1 - 2 * eta)]
        if facts.setting.target.has_straddlers and goal.has_both_signs:
            losses += [("straddling", eta), ("straddling", 1 - eta)]
        elif facts.setting.target.has_straddlers:
            losses = [("low", eta)] if goal.positive else [("high", 1 - eta)]
        elif not goal.has_both_signs:
            continue
        found += [
            Mistake(goal, bad, all_of(compare(asked.epsilon, "<=", x), allowed), asked.eta, asked.norm)
            for bad, x in losses
        ]
    return tuple(found)


def at_norm(goal: Goal, norm: int) -> Formula:
    return substitute(goal.where, {t: sp.Integer(norm)})


def steady_signs(facts: Facts, ledger: Ledger) -> Formula:
    """For a continuous risk on a compact set: where the same signs are robust at t = 0 as at t = 1."""
    setting, u = facts.setting, facts.fresh("u")
    require(setting.is_plain, "every η and every norm, and a 0/1 loss")
    require(facts.has("unbroken") and all(chart.is_bounded for chart in facts.charts), "a compact family")
    require(
        facts.problem.norm is None and (setting.target.sees_ball or not setting.sees_ball), "closed kinds"
    )
    oracle = ledger.oracle("φ is continuous", facts.given)
    ledger.require("φ is continuous", continuous(facts.problem.loss_at(u), u, oracle), facts.given)
    goals = [goal for goal in facts.goals if setting.target.has_straddlers or goal.has_both_signs]
    steady = all_of(*(implies(at_norm(goal, 1), at_norm(goal, 0)) for goal in goals))
    return ledger.ask("these are the signs at t = 0 and t = 1", "condition", steady, facts.given)


@step("lemma-closing-gap", needs=("mistakes",))
def closing_gap(facts: Facts, ledger: Ledger) -> Facts:
    """Near the norm at which a sign first becomes robust, a continuous loss cannot tell it from a mistake."""
    require(facts.measured.eta is None and facts.measured.norm is None, "an infimum over η and the norm")
    require(
        facts.vanishing is sp.false and (steady := steady_signs(facts, ledger)) is not sp.true, "a new sign"
    )
    mistakes = [
        replace(x, goal=replace(x.goal, where=all_of(steady, at_norm(x.goal, 0), facts.setting.norms)))
        for x in facts.mistakes
    ]
    kept = [
        x for x in mistakes if not ledger.proves("no other norms occur", negation(x.goal.where), facts.given)
    ]
    vanishing = all_of(negation(steady), compare(facts.measured.epsilon, "<=", 1))
    return replace(facts, mistakes=tuple(kept), vanishing=vanishing)


@step("lemma-least-certain-label", needs=("mistakes",))
def ordered_hypotheses(facts: Facts, ledger: Ledger) -> Facts:
    """If φ never increases and better hypotheses lie further out, each excess grows with |η − ½|."""
    require(all(each.goal.non_increasing for each in facts.mistakes), "a loss that never increases")
    claims = []
    for bad in dict.fromkeys(each.bad for each in facts.mistakes if each.bad != "straddling"):
        members = [(chart, facts.is_of_kind(chart.triple, bad)) for chart in facts.charts]
        inside = [facts.renamed(facts.patch(x, all_of(x.box, member)), "1") for x, member in members]
        outside = [
            facts.renamed(facts.patch(x, all_of(x.box, negation(member))), "2") for x, member in members
        ]
        for a, b in ((x, y) if bad == "low" else (y, x) for x in inside for y in outside):
            in_order = all_of(compare(a.left, "<=", b.left), compare(a.right, "<=", b.right))
            claims.append(for_all_of((*a.variables, *b.variables), all_of(a.where, b.where), in_order))
    return _at_least_certain(facts, ledger, "the hypotheses of each sign lie beyond all others", claims)


@step("lemma-least-certain-label", needs=("mistakes",))
def right_sign_costs_less(facts: Facts, ledger: Ledger) -> Facts:
    """If φ(u) ≤ φ(−u) for the u ≥ 0 that occur, the excess of the wrong sign grows with |η − ½|."""
    require((facts.setting.surrogate, facts.setting.target) == (MARGIN, STANDARD), "its setting")
    loss_at = facts.problem.loss_at
    relations: dict[Kind, str] = {"low": ">=", "high": "<="}
    claims = [
        for_all_of(x.variables, x.where, compare(loss_at(x.left), relation, loss_at(-x.left)))
        for kind, relation in relations.items()
        for x in facts.reach[kind]
    ]
    return _at_least_certain(
        facts, ledger, "a negative margin costs at least as much as its opposite", claims
    )


@step("lemma-least-certain-label", needs=("mistakes", "symmetric"))
def one_best_mistake(facts: Facts, ledger: Ledger) -> Facts:
    """On a symmetric family, an excess is convex and least at η = ½ if its bad infimum is linear beyond ½."""
    require(not facts.losses, "mistakes by their kinds")
    claims = []
    for each in facts.mistakes:
        low, middle, high = (
            substitute(facts.least_risk(each.goal, each.bad), {eta: sp.S(n) / 4}) for n in (2, 3, 4)
        )
        # A concave function that meets its chord in the middle is that chord.
        straight = (
            compare(high, ">=", low) if each.bad == "straddling" else compare(low + high, ">=", 2 * middle)
        )
        claims.append(implies(each.goal.where, straight))
    about = "the infimum over each kind of mistake is linear in η ≥ ½, and that over the straddlers constant"
    return _at_least_certain(facts, ledger, about, claims)


def _at_least_certain(facts: Facts, ledger: Ledger, about: str, claims: list[Formula]) -> Facts:
    level = facts.measured.epsilon
    require(facts.mistakes and all(each.eta is None for each in facts.mistakes), "an infimum over η")
    require(not (level.is_number and level > 1), "an ε that some mistake reaches")
    # Without symmetry, the straddlers may come closest at any η between their two rivals.
    require(facts.has("symmetric") or all(x.bad != "straddling" for x in facts.mistakes), "symmetry")
    for claim in claims:
        ledger.require(about, claim, all_of(facts.given, any_of(*(x.goal.where for x in facts.mistakes))))

    nearest = HALF if facts.setting.etas == EVERY_ETA else _nearest_to_one_half(facts, ledger)

    def least_certain(mistake: Mistake) -> sp.Expr:
        if mistake.bad == "straddling":
            return greatest(nearest, level)
        likelihood = (1 + level) / 2 if mistake.goal.has_both_signs else level
        if nearest != HALF:
            below = sp.false if mistake.goal.has_both_signs else compare(likelihood, "<=", 1 - nearest)
            likelihood = cases((likelihood, below), (greatest(nearest, likelihood), sp.true))
        return likelihood if mistake.bad == "low" else 1 - likelihood

    return replace(
        facts, mistakes=tuple(replace(x, eta=least_certain(x), costly=sp.true) for x in facts.mistakes)
    )


def _nearest_to_one_half(facts: Facts, ledger: Ledger) -> sp.Expr:
    """The right end of an open band around ½, if just the η outside it are allowed."""
    about, etas = "just the η outside a band around ½ are allowed", facts.setting.etas
    require(not etas.has(t), "the same η at every norm")
    end = ledger.ask(about, "formula", infimum(eta, all_of(etas, compare(eta, ">=", HALF)), eta), facts.given)
    require(not end.has(sp.oo), "some η for all parameters")
    outside = any_of(between(0, eta, 1 - end), between(end, eta, 1))
    ledger.require(about, equivalent(etas, outside), facts.given)
    return end


@step("lemma-least-certain-label", needs=("mistakes",))
def straddlers_come_closest(facts: Facts, ledger: Ledger) -> Facts:
    """If no hypothesis of the wrong sign beats the straddlers, they alone decide δ."""
    straddling = [each for each in facts.mistakes if each.bad == "straddling"]
    require(straddling and facts.measured.eta is None, "straddlers, and an infimum over η")
    require(all(None not in (each.eta, each.norm) for each in straddling), "one η and one norm for each")
    for goal, norm in ((each.goal, {t: each.norm}) for each in straddling):
        holds = compare(facts.least_risk(goal, "low"), ">=", facts.least_risk(goal, "straddling"))
        given = all_of(facts.in_range, substitute(goal.where, norm), between(HALF, eta, 1))
        ledger.require("no hypothesis of the wrong sign beats the straddlers", substitute(holds, norm), given)
    return replace(facts, mistakes=tuple(straddling))


@step("lemma-all-functions", needs=("mistakes",))
def any_norm(facts: Facts, ledger: Ledger) -> Facts:
    """All functions reach the same at every input."""
    require(facts.measured.norm is None and isinstance(facts.problem.family, AllFunctions), "all functions")
    _asks_every_norm_alike(facts)
    return replace(facts, mistakes=tuple(replace(each, norm=sp.S.One) for each in facts.mistakes))


def _asks_every_norm_alike(facts: Facts) -> None:
    require(facts.setting.norms == UNIT_BALL and not facts.setting.etas.has(t), "the same η at every norm")


@step("lemma-origin", needs=("mistakes",))
def origin(facts: Facts, ledger: Ledger) -> Facts:
    """If larger norms add no better mistakes, they only lower the minimum, and δ is least at t = 0."""
    require(facts.mistakes and all(each.norm is None for each in facts.mistakes), "an infimum over the norm")
    _asks_every_norm_alike(facts)
    for goal in dict.fromkeys(each.goal for each in facts.mistakes):
        ledger.require("the same signs occur at t = 0", at_norm(goal, 0), all_of(facts.given, goal.where))
    for each in facts.mistakes:
        near, far = (substitute(facts.least_risk(each.goal, each.bad), {t: norm}) for norm in (0, 1))
        where, fixed = all_of(at_norm(each.goal, 0), each.costly, between(0, eta, 1)), places(each)
        about = "the best mistake at t = 1 is no better than at t = 0"
        given = all_of(facts.in_range, substitute(where, fixed))
        ledger.require(about, substitute(compare(far, ">=", near), fixed), given)
    return replace(facts, mistakes=tuple(replace(each, norm=sp.S.Zero) for each in facts.mistakes))


def places(mistake: Mistake) -> dict[sp.Symbol, sp.Expr]:
    return {x: place for x, place in {t: mistake.norm, eta: mistake.eta}.items() if place is not None}


def likelier(mistake: Mistake) -> Formula:
    """What `costly` implies of η whatever ε is."""
    if not mistake.goal.has_both_signs or mistake.bad == "straddling":
        return sp.true
    return compare(eta, ">" if mistake.bad == "low" else "<", HALF)


def _risks(facts: Facts, mistake: Mistake) -> list[sp.Expr]:
    """The infimum over the mistake's kind, and that over the family."""
    both = facts.least_risk(mistake.goal, mistake.bad), facts.least_risk(mistake.goal, *facts.everything)
    return [substitute(risk, places(mistake)) for risk in both]


def excess(facts: Facts, mistake: Mistake) -> tuple[sp.Expr, Formula]:
    """The least excess of the surrogate on a mistake, and the condition under which it counts."""
    (bad, best), fixed = _risks(facts, mistake), places(mistake)
    if bad is sp.oo:
        return bad, sp.false
    norms, costly = substitute(mistake.goal.where, fixed), substitute(mistake.costly, fixed)
    if eta not in fixed:
        where = all_of(norms, costly, between(0, eta, 1), likelier(mistake))
        return infimum_over([x for x in (t, eta) if x not in fixed], where, bad - best), sp.true
    return (
        (bad - best, all_of(norms, costly)) if t in fixed else (infimum_over([t], norms, bad - best), costly)
    )


@step("lemma-candidates", needs=("mistakes",), gives="delta")
def case_by_case(facts: Facts, ledger: Ledger, few: int) -> Facts:
    """At one input and one η, δ is the excess of the widest kind of hypotheses that lose ε.

    With `few` symbols or fewer, a difference gets one formula, and otherwise each of its sides does.
    """
    require(facts.measured.eta is not None and all(x.norm is not None for x in facts.mistakes), "one place")
    require(not facts.losses, "kinds that are nested")
    branches = []
    for (goal, _), group in groupby(facts.mistakes, key=lambda each: (each.goal, each.bad)):
        first, *others = group
        fixed, (bad, best) = places(first), _risks(facts, first)
        where = substitute(all_of(goal.where, any_of(*(x.costly for x in (first, *others)))), fixed)
        if ledger.proves("no other mistakes count", negation(where), facts.in_range):
            continue
        given = all_of(facts.in_range, substitute(all_of(goal.where, likelier(first)), fixed))
        if len(sp.Tuple(bad, best).free_symbols) <= few and bad is not sp.oo:
            value = ledger.ask(_FORMULA, "formula", bad - best, given)
        elif (value := ledger.ask(_FORMULA, "formula", bad, given)) is not sp.oo:
            value -= ledger.ask(_FORMULA, "formula", best, given)
        branches.append((value, ledger.simpler(where, facts.in_range)))
    delta = cases(*branches, (sp.oo, sp.true))
    return replace(
        facts, delta=delta if facts.measured.other_symbols else ledger.simpler(delta, facts.in_range)
    )


@step("lemma-candidates", needs=("mistakes",), gives="delta")
def at_the_corners(
    facts: Facts, ledger: Ledger, corners: dict[Mistake, list[tuple[sp.Expr, sp.Expr]]]
) -> Facts:
    """δ is the least excess at these norms and η, if no excess elsewhere is lower."""
    chosen = sp.Tuple(*(x for each in facts.mistakes for pair in corners[each] for x in pair))
    require(chosen.free_symbols <= {epsilon, *facts.problem.parameters}, "corners that are fixed by ε")
    ledger.require_real(facts.in_range, *chosen)
    values, gaps = [cases((0, facts.vanishing), (sp.oo, sp.true))], []
    for each in facts.mistakes:
        fixed = places(each)
        ranges = substitute(all_of(each.goal.where, between(0, eta, 1), likelier(each)), fixed)
        given = all_of(facts.given if each.eta is None else facts.in_range, ranges)
        bad, best = (ledger.ask(_FORMULA, "formula", risk, given) for risk in _risks(facts, each))
        if bad is sp.oo:
            continue
        where = all_of(ranges, substitute(each.costly, fixed))
        gaps.append((bad - best, where))
        for corner in (
            {x: y for x, y in zip((t, eta), pair, strict=True) if x not in fixed} for pair in corners[each]
        ):
            if not ledger.proves(
                "no other corners count", negation(inside := substitute(where, corner)), facts.in_range
            ):
                values.append(cases((substitute(bad - best, corner), inside), (sp.oo, sp.true)))
    delta = ledger.ask(_FORMULA, "formula", least(*values), facts.in_range)
    for gap, where in gaps:
        ledger.require("no excess is lower", compare(gap, ">=", delta), all_of(facts.in_range, where))
    return replace(facts, delta=delta)


@step("lemma-candidates", needs=("mistakes",), gives="delta")
def least_excess(facts: Facts, ledger: Ledger) -> Facts:
    """δ is the least of the excesses of the mistakes."""
    parts = [(sp.S.Zero, facts.vanishing), *(excess(facts, mistake) for mistake in facts.mistakes)]
    lowest = least(*(cases(part, (sp.oo, sp.true)) for part in parts))
    return replace(facts, delta=ledger.ask(_FORMULA, "formula", lowest, facts.in_range))


@step("lemma-risk-bound", needs=("delta",))
def envelope(facts: Facts, ledger: Ledger) -> Facts:
    """ψ is the greatest convex function on [0, 1] that is 0 at 0 and nowhere above δ."""
    asked = as_a(Question, facts.asked)
    require(asked.name == "psi", "a question about ψ")
    for cell, rival in permutations(facts.cells if facts.losses else (), 2):
        at_most_one = compare(cell.risk - rival.risk, "<=", 1)
        if not ledger.proves(
            "no excess of the target is above 1", at_most_one, all_of(facts.given, EVERY_ETA)
        ):
            raise Undecided(
                "ψ is a function on [0, 1], and the target's costs may differ by more; scale them"
            )
    whole = ledger.ask("this is the envelope", "envelope", sp.Tuple(facts.delta, epsilon), facts.given)
    if (psi := substitute(whole, {epsilon: asked.epsilon})) != whole:
        psi = ledger.ask("this is its value", "formula", psi, all_of(facts.given, *asked.restrictions))
    return replace(facts, psi=psi)


@step("lemma-calibration-function", "lemma-candidates", needs=("reach at every norm",))
def least_risks(facts: Facts, ledger: Ledger) -> Facts:
    """The minimal inner risk is an infimum for the surrogate; for the target the cheapest cell gives it."""
    require(facts.cells, "the cells that are reached")
    fixed = {x: y for x, y in {t: facts.measured.norm, eta: facts.measured.eta}.items() if y is not None}
    given = all_of(
        facts.in_range, substitute(all_of(EVERY_ETA, UNIT_BALL, *facts.setting.restrictions), fixed)
    )
    # Whether φ never increases does not depend on the norm, but is known only where some goal is.
    goals = any_of(*(goal.where for goal in facts.goals if goal.non_increasing))
    monotone = ledger.proves("φ never increases", substitute(goals, facts.largest_norm), facts.given)
    surrogate = facts.least_risk(Goal(sp.true, True, True, monotone), *facts.everything)
    signs = [(least(1 - eta if x.positive else 1, eta if x.negative else 1), x.where) for x in facts.goals]
    cheapest = cases(*signs, (1, sp.true))
    if facts.losses:
        cheapest = least(*(cases((x.risk, where), (sp.oo, sp.true)) for x, where in facts.cells.items()))
    return replace(
        facts,
        surrogate_risk=ledger.ask("these are the infima", "formula", substitute(surrogate, fixed), given),
        target_risk=ledger.ask(
            _FORMULA, "formula" if facts.losses else "simpler", substitute(cheapest, fixed), given
        ),
    )
