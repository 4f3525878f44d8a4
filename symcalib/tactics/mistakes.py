"""Rules that turn Definition 4 into differences of infima, and remove η and t from them where they can."""

from dataclasses import replace

import sympy as sp

from symcalib.model.derivation import Obligation
from symcalib.model.problem import AllFunctions
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import eta, t
from symcalib.solver.shape import continuous
from symcalib.tactics.continuity import unbroken_family
from symcalib.tactics.measurement import Measurement, Mistake, measuring
from symcalib.tactics.rule import Conclusion, owed
from symcalib.tactics.state import Goal, Kind, Patch, State
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    between,
    compare,
    for_all_of,
    greatest,
    implies,
    negation,
    substitute,
)

HALF = sp.Rational(1, 2)

_DEFINITION = (
    "δ is the least excess of the inner risk over its minimum, among the hypotheses that lose ε or more."
)


@measuring(uses=["definition-4", "lemma-25"])
def symmetric_calibration_function(state: Measurement) -> Conclusion | None:
    """On a symmetric family, δ is an infimum over the straddlers, with or without the wrong sign."""
    return _stated(state) if state.symmetric else None


@measuring(uses=["definition-4", "lemma-calibration-function"])
def calibration_function(state: Measurement) -> Conclusion:
    """What a hypothesis loses for the target depends only on its kind, and on which signs can be robust."""
    return _stated(state)


def _stated(state: Measurement) -> Conclusion:
    question, goals = state.question, state.goals or ()
    mistakes = [
        Mistake(goal, bad, compare(question.epsilon, "<=", loss), question.eta, question.norm)
        for goal in goals
        for bad, loss in _losses(state, goal)
    ]
    if state.symmetric and question.eta is None:
        mistakes = mistakes[::2]  # every other one is a mirror image
    signs = dict.fromkeys((goal.positive, goal.negative) for goal in goals if _losses(state, goal))
    sentences = [_who_loses(state, *each) for each in signs] or [say("There are none, so δ = ∞.")]
    return Conclusion(joined([say(_DEFINITION), *sentences]), {"mistakes": tuple(mistakes)})


def _losses(state: State, goal: Goal) -> list[tuple[Kind, sp.Expr]]:
    """Kinds of hypotheses, wider ones first, each with an excess for the target that all its members have."""
    wrong_sign: list[tuple[Kind, sp.Expr]] = [("low", 2 * eta - 1), ("high", 1 - 2 * eta)]
    if state.problem.target == "standard":
        return wrong_sign if goal.positive and goal.negative else []
    if goal.positive and goal.negative:
        return [*wrong_sign, ("straddling", eta), ("straddling", 1 - eta)]
    return [("low", eta)] if goal.positive else [("high", 1 - eta)]


def _who_loses(state: State, positive: bool, negative: bool) -> Sentence:
    if state.problem.target == "standard":
        return say("Where both signs occur, the wrong one loses |2η − 1|.")
    if positive and negative:
        return say(
            "Where both signs are robust, the wrong one loses |2η − 1| and a straddler loses {most}.",
            most=greatest(eta, 1 - eta),
        )
    sign, loss = ("positive", "η") if positive else ("negative", "1 − η")
    return say(f"Where only {sign} hypotheses are robust, a straddler loses {loss}.")


def compactness(state: State) -> list[Obligation] | None:
    """What makes the inner risk a continuous function on a compact set, if it can be one."""
    problem = state.problem
    if not all(chart.is_bounded for chart in state.charts) or (problem.sup and problem.target == "standard"):
        return None
    u = state.fresh("u")
    unbroken = continuous(problem.loss_at(u), u, lambda claim: state.solver.proves(claim, state.given))
    return [Obligation(say("φ is continuous"), unbroken, state.given), unbroken_family(state)]


def at_norm(goal: Goal, norm: int) -> Formula:
    return substitute(goal.where, {t: sp.Integer(norm)})


def same_signs_throughout(state: State) -> Formula:
    """A sign that is robust at one norm is so at every larger one, so the two extreme norms tell."""
    goals = state.goals or ()
    if state.problem.target == "standard":
        goals = tuple(goal for goal in goals if goal.positive and goal.negative)
    return all_of(*(implies(at_norm(goal, 1), at_norm(goal, 0)) for goal in goals))


@measuring(uses=["lemma-closing-gap"])
def closing_gap(state: Measurement) -> Conclusion | None:
    """Near the norm at which a sign first becomes robust, a continuous loss cannot tell it from a mistake."""
    question = state.question
    if question.eta is not None or question.norm is not None or not (compact := compactness(state)):
        return None
    steady = state.solver.condition(same_signs_throughout(state), state.given)
    if steady.term is sp.true:
        return None
    mistakes = [
        replace(each, goal=replace(each.goal, where=all_of(steady.term, at_norm(each.goal, 0), state.norms)))
        for each in state.mistakes
    ]
    kept = [each for each in mistakes if not state.solver.proves(negation(each.goal.where), state.given)]
    result = say(
        ("A" if steady.term is sp.false else "Where {where}, a")
        + " sign is robust at large norms and not at small ones. As t falls to where that changes, the excess"
        " of its rivals tends to 0 even if the label is certain, so δ = 0.",
        where=negation(steady.term),
    )
    vanishing = all_of(negation(steady.term), compare(question.epsilon, "<=", 1))
    provided = [*compact, *owed(say("these are the signs at t = 0 and t = 1"), steady)]
    return Conclusion(result, {"mistakes": tuple(kept), "vanishing": vanishing}, provided)


@measuring(uses=["lemma-least-certain-label"])
def ordered_hypotheses(state: Measurement) -> Conclusion | None:
    """If φ never increases and better hypotheses lie further out, each excess grows with |η − ½|."""
    if not _may_fix_eta(state) or not all(each.goal.non_increasing for each in state.mistakes):
        return None
    claims = [
        for_all_of(
            (*left.variables, *right.variables),
            all_of(left.where, right.where),
            all_of(compare(left.left, "<=", right.left), compare(left.right, "<=", right.right)),
        )
        for bad in _sides(state)
        for inside in _copies(state, bad, True, "1")
        for outside in _copies(state, bad, False, "2")
        for left, right in [(inside, outside) if bad == "low" else (outside, inside)]
    ]
    return _with_least_eta(state, say("the hypotheses of each sign lie beyond all others"), claims)


@measuring(uses=["lemma-least-certain-label"])
def right_sign_costs_less(state: Measurement) -> Conclusion | None:
    """If φ(u) ≤ φ(−u) for the u ≥ 0 that occur, the excess of the wrong sign grows with |η − ½|."""
    if not _may_fix_eta(state) or state.problem.target != "standard" or state.problem.sup:
        return None
    assert state.reach is not None
    loss_at = state.problem.loss_at
    signs: dict[Kind, str] = {"low": ">=", "high": "<="}
    claims = [
        for_all_of(patch.variables, patch.where, compare(loss_at(patch.left), sign, loss_at(-patch.left)))
        for kind, sign in signs.items()
        for patch in state.reach[kind]
    ]
    return _with_least_eta(state, say("a negative margin costs at least as much as its opposite"), claims)


@measuring(uses=["lemma-least-certain-label"])
def one_best_mistake(state: Measurement) -> Conclusion | None:
    """On a symmetric family, an excess is convex and least at η = ½ if its bad infimum is linear beyond ½."""
    if not _may_fix_eta(state) or not state.symmetric:
        return None
    claims = []
    for mistake in state.mistakes:
        risk = state.inner_risks(mistake.goal, mistake.bad)
        low, middle, high = (substitute(risk, {eta: sp.Rational(n, 4)}) for n in (2, 3, 4))
        # A concave function that meets its chord in the middle is that chord.
        straight = (
            compare(high, ">=", low) if mistake.bad == "straddling" else compare(low + high, ">=", 2 * middle)
        )
        claims.append(implies(mistake.goal.where, straight))
    return _with_least_eta(
        state,
        say(
            "the infimum over each kind of mistake is linear in η ≥ ½, and that over the straddlers constant"
        ),
        claims,
    )


def _may_fix_eta(state: Measurement) -> bool:
    """Without symmetry, the straddlers may come closest at any η between their two rivals."""
    if state.question.eta is not None or (state.question.epsilon.is_number and state.question.epsilon > 1):
        return False
    return bool(state.mistakes) and (state.symmetric or all(x.bad != "straddling" for x in state.mistakes))


def _sides(state: Measurement) -> list[Kind]:
    return list(dict.fromkeys(each.bad for each in state.mistakes if each.bad != "straddling"))


def _copies(state: State, kind: Kind, belongs: bool, mark: str) -> list[Patch]:
    """The hypotheses of a kind, or all the others, in variables of their own."""
    patches = []
    for chart in state.charts:
        names = {variable: state.fresh(f"{variable}_{mark}") for variable in chart.variables}
        member = state.is_of_kind(chart, kind)
        where = all_of(chart.box, member if belongs else negation(member))
        ends = (chart.lower, chart.upper) if state.problem.sup else (chart.value, chart.value)
        where, left, right = (substitute(term, names) for term in (where, *ends))
        patches.append(Patch(tuple(names.values()), where, left, right, chart))
    return patches


def _with_least_eta(state: Measurement, about: Sentence, claims: list[Formula]) -> Conclusion:
    epsilon = state.question.epsilon

    def least_certain(mistake: Mistake) -> sp.Expr:
        if mistake.bad == "straddling":
            return greatest(HALF, epsilon)
        likelihood = (1 + epsilon) / 2 if mistake.goal.positive and mistake.goal.negative else epsilon
        return likelihood if mistake.bad == "low" else 1 - likelihood

    mistakes = tuple(replace(each, eta=least_certain(each), costly=sp.true) for each in state.mistakes)
    places = [say("η = {eta}", eta=place) for place in dict.fromkeys(each.eta for each in mistakes)]
    result = say(
        "Each excess grows with the certainty of the label, so the infima over η lie at {places}.",
        places=joined(places, " and "),
    )
    norms = any_of(*(each.goal.where for each in mistakes))
    given = all_of(state.given, norms)
    return Conclusion(result, {"mistakes": mistakes}, [Obligation(about, claim, given) for claim in claims])


@measuring(uses=["lemma-least-certain-label"])
def straddlers_come_closest(state: Measurement) -> Conclusion | None:
    """If no hypothesis of the wrong sign beats the straddlers, they alone decide δ."""
    straddling = [each for each in state.mistakes if each.bad == "straddling" and each.eta is not None]
    if not straddling or state.question.eta is not None or any(each.norm is None for each in straddling):
        return None
    provided = []
    for goal, norm in ((each.goal, each.norm) for each in straddling):
        holds = compare(state.inner_risks(goal, "low"), ">=", state.inner_risks(goal, "straddling"))
        holds, where = (substitute(x, {t: norm}) for x in (holds, goal.where))
        given = all_of(state.context, where, between(HALF, eta, 1))
        provided.append(Obligation(say("no hypothesis of the wrong sign beats the straddlers"), holds, given))
    result = say("No hypothesis of the wrong sign beats the straddlers, so they alone decide δ.")
    return Conclusion(result, {"mistakes": tuple(straddling)}, provided)


@measuring(uses=["lemma-all-functions"])
def any_norm(state: Measurement) -> Conclusion | None:
    """All functions reach the same at every input."""
    if state.question.norm is not None or not isinstance(state.problem.family, AllFunctions):
        return None
    mistakes = tuple(replace(each, norm=sp.S.One) for each in state.mistakes)
    return Conclusion(say("The norm of the input plays no part."), {"mistakes": mistakes})


@measuring(uses=["lemma-origin"])
def origin(state: Measurement) -> Conclusion | None:
    """If larger norms add no better mistakes, they only lower the minimum, and δ is least at t = 0."""
    if not state.mistakes or state.question.norm is not None:
        return None
    steady = [
        Obligation(say("the same signs occur at t = 0"), at_norm(goal, 0), all_of(state.given, goal.where))
        for goal in dict.fromkeys(each.goal for each in state.mistakes)
    ]
    no_better = []
    for mistake in state.mistakes:
        risk, where = state.inner_risks(mistake.goal, mistake.bad), at_norm(mistake.goal, 0)
        near, far = (substitute(risk, {t: sp.Integer(norm)}) for norm in (0, 1))
        holds, where = compare(far, ">=", near), all_of(where, mistake.costly, between(0, eta, 1))
        if mistake.eta is not None:
            holds, where = (substitute(formula, {eta: mistake.eta}) for formula in (holds, where))
        about = say("the best mistake at t = 1 is no better than at t = 0")
        no_better.append(Obligation(about, holds, all_of(state.context, where)))
    mistakes = tuple(replace(each, norm=sp.S.Zero) for each in state.mistakes)
    result = say("Larger norms lower the minimum and add no better mistakes, so the infimum lies at t = 0.")
    return Conclusion(result, {"mistakes": mistakes}, [*steady, *no_better])
