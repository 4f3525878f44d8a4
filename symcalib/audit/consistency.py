"""Checks of a claim that a loss is consistent on the distributions that meet some premises."""

import sympy as sp

from symcalib.audit.circle import W1, W2
from symcalib.audit.instances import counterexample, described, named, settings
from symcalib.audit.plane import Plane
from symcalib.audit.record import Record, Refuted
from symcalib.audit.setting import Setting
from symcalib.model.sentence import say
from symcalib.model.statement import Consistency, Dominates, ForAllParameters, OnDistribution
from symcalib.model.symbols import s, t
from symcalib.reading.distributions import read_distribution
from symcalib.report import prose
from symcalib.report.answers.risks import masses
from symcalib.terms import Formula, all_of, between, compare, exists, for_all, for_all_of, implies
from symcalib.terms.errors import Undecided


def on_distribution(check: OnDistribution, claim: Consistency, record: Record) -> None:
    setting, atoms = named(check.example, claim), read_distribution(check.points)
    plane = Plane(setting, atoms)
    found = plane.survey()
    if found.consistent is None or not all(found.premises[premise] for premise in claim.premises):
        raise Undecided("the distribution is not shown to meet the premises")
    if found.consistent == claim.consistent:
        record.counts["distributions"] += 1
        record.find("A finite distribution meets the premises, and the conclusion holds on it.")
        return
    taken = say(
        "Take {instance}, with {values}. Put mass {masses}. This meets the premises.",
        instance=described(setting),
        values=prose.assignments(dict(setting.problem.values)),
        masses=masses(atoms),
    )
    if found.witness is None or found.best_optimal is None:
        raise Refuted(counterexample(setting, {}), taken, say("The surrogate is consistent on it."))
    risks = plane.risks_of(found.witness)
    finding = say(
        "The weights w = ({w1}, {w2}) have surrogate risk {risk} and adversarial risk {target}. The minimal "
        "adversarial risk is {least}, and each hypothesis that has it has surrogate risk at least {optimal}.",
        w1=found.witness[0],
        w2=found.witness[1],
        risk=risks["surrogate"].upper,
        target=risks["adversarial"].upper,
        least=found.minimal["adversarial"].upper,
        optimal=found.best_optimal.lower,
    )
    weights = dict(zip((W1, W2), found.witness, strict=True))
    raise Refuted(counterexample(setting, weights), taken, finding)


def dominates(check: Dominates, claim: Consistency, record: Record) -> None:
    record.cite("lemma-domination")
    by_bayes = claim.sup is False and {"realisable", "attains_bayes"} <= set(claim.premises)
    if not (by_bayes or "zero_surrogate_risk" in claim.premises):
        raise Undecided("the premises do not make the minimal surrogate risk 0")
    for setting in settings(check.over, claim, record):
        loss, floor = setting.problem.loss, setting.meaning(check.floor)
        never_negative = for_all(t, sp.true, compare(loss, ">=", 0))
        least_is_zero = all_of(never_negative, exists(t, sp.true, compare(loss, "==", 0)))
        if not setting.is_true(
            all_of(least_is_zero, compare(floor, ">", 0), _errors_cost(setting, claim, floor))
        ):
            raise Undecided("the surrogate does not dominate the adversarial loss")
    if not claim.consistent:
        raise Undecided("the argument shows consistency, which is not the conclusion")
    record.is_general = isinstance(check.over, ForAllParameters)
    counts = record.counts
    scope = f"On {counts['named']} named and {counts['random']} random instances"
    record.find(
        "{scope}, the solver proved that each "
        "adversarial error costs at least {floor}, which is positive. So lemma-domination applies.",
        scope="For all values of the parameters" if record.is_general else scope,
        floor=check.floor,
    )


def _errors_cost(setting: Setting, claim: Consistency, floor: sp.Expr) -> Formula:
    loss_at = setting.problem.loss_at
    if claim.sup:  # on any family, the ball around an error has a margin of at most 0
        return for_all(t, compare(t, "<=", 0), compare(loss_at(t), ">=", floor))
    if claim.family is None:
        raise Undecided("a margin-based loss cannot dominate on every family")
    family, (lower, upper) = setting.family, setting.ball_bounds
    costs = all_of(
        implies(compare(lower, "<=", 0), compare(loss_at(family.expression), ">=", floor)),
        implies(compare(upper, ">=", 0), compare(loss_at(-family.expression), ">=", floor)),
    )
    return for_all_of(family.variables, all_of(between(-1, s, 1), family.box), costs)
