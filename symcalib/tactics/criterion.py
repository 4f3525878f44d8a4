"""Rules that turn Definition 2 into comparisons of infima."""

import sympy as sp

from symcalib.model.derivation import Inequality, Obligation
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import eta, s, t
from symcalib.tactics.rule import Conclusion, rule
from symcalib.tactics.state import Gap, Goal, Kind, State
from symcalib.terms import Formula, NeverRises, all_of, any_of, compare, least, substitute

HALF = sp.Rational(1, 2)
EVEN = (sp.S.One, sp.S.One)  # twice the inner risk at η = ½

_THREE_CONDITIONS = (
    "the minimal inner risk must lie strictly below the infimum over the hypotheses that straddle at η = ½, "
    "over those with M̲ ≤ 0 for η > ½, and over those with M̄ ≥ 0 for η < ½."
)


@rule(uses=["theorem-7"])
def nothing_to_show(state: State) -> Conclusion | None:
    """On a symmetric family that is not regular, every loss is calibrated."""
    if state.goals or not state.symmetric:
        return None
    return _concluded(state, say("The family is symmetric and not regular, so every loss is calibrated."))


@rule(uses=["lemma-26"])
def symmetric_criterion(state: State) -> Conclusion | None:
    """On a symmetric family, calibration is three comparisons of infima at each distinguishing input."""
    if not state.symmetric:
        return None
    result = say(
        f"At each of these norms, {_THREE_CONDITIONS} By symmetry the third follows from the second."
    )
    return _concluded(state, result)


@rule(uses=["lemma-28"])
def link_criterion(state: State) -> Conclusion | None:
    """With a non-decreasing link and a large enough bias, the same three comparisons apply at every input."""
    link = getattr(state.problem.family, "link", None)
    goals = state.goals or ()
    if (
        link is None
        or state.problem.target != "adversarial"
        or not all(g.positive and g.negative for g in goals)
    ):
        return None
    everywhere = any_of(*(goal.where for goal in goals))
    provided = [
        Obligation(say("every input is distinguishing"), everywhere, all_of(state.given, state.norms)),
        Obligation(say("the link never decreases"), NeverRises(s, sp.true, -link), state.given),
    ]
    return _concluded(state, say(f"At every norm, {_THREE_CONDITIONS}"), provided)


@rule(uses=["lemma-general-criterion"])
def general_criterion(state: State) -> Conclusion:
    """For any family, the bad hypotheses at an input depend only on which signs can be robust there."""
    below = "the minimal inner risk must lie strictly below the infimum over the hypotheses with"
    both, positive, negative = _THREE_CONDITIONS, f"{below} M̲ ≤ 0, for η > 0.", f"{below} M̄ ≥ 0, for η < 1."
    if state.problem.target == "standard":
        both = f"{below} f(x) < 0 for η > ½, and over those with f(x) ≥ 0 for η < ½."
        positive = negative = "there is nothing to show."
    sentences = {
        (True, True): say(f"Where both signs occur, {both}"),
        (True, False): say(f"Where only the positive sign occurs, {positive}"),
        (False, True): say(f"Where only the negative sign occurs, {negative}"),
    }
    cases = dict.fromkeys((goal.positive, goal.negative) for goal in state.goals or ())
    return _concluded(
        state, joined([sentences[case] for case in cases] or [say("Every loss is calibrated.")])
    )


def _concluded(state: State, result: Sentence, provided: list[Obligation] | None = None) -> Conclusion:
    criterion = tuple(gap for goal in state.goals or () for gap in _gaps(state, goal))
    reduced = tuple((gap.goal, gap.inequality) for gap in criterion)
    return Conclusion(result, {"criterion": criterion, "reduced": reduced}, provided or ())


def _gaps(state: State, goal: Goal) -> list[Gap]:
    """Every hypothesis is low or high, so staying above the minimum is staying above the other kind."""

    def above(bad: Kind, other: Kind, etas: Formula) -> Gap:
        risks = (state.least_risk(kind, (eta, 1 - eta), goal.non_increasing) for kind in (bad, other))
        holds = compare(next(risks), ">", next(risks))
        return Gap(inequality(state, all_of(goal.where, etas), holds), goal, bad, eta)

    if not (goal.positive and goal.negative):
        if state.problem.target == "standard":
            return []
        if goal.positive:
            return [above("low", "high", all_of(compare(eta, ">", 0), compare(eta, "<=", 1)))]
        return [above("high", "low", all_of(compare(eta, ">=", 0), compare(eta, "<", 1)))]
    gaps = [above("low", "high", all_of(compare(eta, ">", HALF), compare(eta, "<=", 1)))]
    if not state.symmetric:
        gaps.append(above("high", "low", all_of(compare(eta, ">=", 0), compare(eta, "<", HALF))))
    if state.problem.target == "adversarial":
        kinds: list[Kind] = ["straddling", "high"] if state.symmetric else ["straddling", "high", "low"]
        straddling, *others = (state.least_risk(kind, EVEN, goal.non_increasing) for kind in kinds)
        holds = compare(straddling, ">", least(*others))
        gaps.insert(0, Gap(inequality(state, goal.where, holds), goal, "straddling", HALF))
    return gaps


def inequality(state: State, where: Formula, holds: Formula) -> Inequality:
    """With the norm written in, if it is fixed."""
    norm = state.problem.norm
    return Inequality(where, holds if norm is None else substitute(holds, {t: norm}))
