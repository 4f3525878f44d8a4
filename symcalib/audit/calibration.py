"""Checks of a claim that a loss is calibrated if and only if some formula holds."""

import sympy as sp

from symcalib.audit.arbitrary import follows
from symcalib.audit.comparison import failing_point, is_true_at
from symcalib.audit.instances import counterexample, described, settings
from symcalib.audit.record import Record, Refuted
from symcalib.audit.setting import Setting
from symcalib.model.derivation import Answer
from symcalib.model.sentence import say
from symcalib.model.statement import Calibration, Fact, ForAllParameters, OnInstances, ZeroIsBest
from symcalib.model.vocabulary import phi
from symcalib.report import prose
from symcalib.terms import all_of, between, compare, equivalent, truth
from symcalib.terms.errors import Undecided


def on_instances(check: OnInstances, claim: Calibration, record: Record) -> None:
    for setting in settings(check, claim, record):
        record.counts[_compared(setting, claim, record).status] += 1
    counts = record.counts
    if claim.iff not in (sp.true, sp.false) and not (counts["calibrated"] and counts["not_calibrated"]):
        raise Undecided("the instances show only one side of the equivalence")
    tally = ", ".join(
        f"{counts[key]} {key.replace('_', ' ')}"
        for key in ("named", "random", "calibrated", "not_calibrated")
        if counts[key]
    )
    record.find(f"It agrees with the derived answer where examples meet the hypotheses ({tally}).")


def for_all_parameters(check: ForAllParameters, claim: Calibration, record: Record) -> None:
    if claim.family in (None, "glm") or claim.sup is None:
        raise Undecided("one derivation covers only one family and one kind of surrogate")
    (setting,) = settings(check, claim, record)
    answer = _compared(setting, claim, record)
    result = "Calibration" if answer.condition is sp.true else "The same condition"
    record.find(f"{result} was derived for all {{given}}.", given=setting.given)
    record.is_general = True


def zero_is_best(check: ZeroIsBest, claim: Calibration, record: Record) -> None:
    """By Lemma 23 the calibration function then vanishes at η = ε = ½."""
    record.cite("lemma-23", "proposition-5", *["lemma-ends-of-the-ball"] * bool(claim.sup))
    if claim.sup is None or not set(check.because) <= set(claim.hypotheses):
        raise Undecided("the hypotheses do not provide a function that is 0 at a distinguishing input")
    lower, value, upper = sp.symbols("lower value upper")

    def risk(lower: sp.Expr, value: sp.Expr, upper: sp.Expr) -> sp.Expr:
        return phi(lower) + phi(-upper) if claim.sup else phi(value) + phi(-value)

    best = risk(check.lower, sp.S.Zero, check.upper)
    # That f(x) = 0 lies between M̲ and M̄ is both what is known of the hypothesis and why it straddles.
    where = all_of(between(lower, value, upper), between(check.lower, sp.S.Zero, check.upper))
    if where is sp.false or not follows(
        Fact(where, compare(risk(lower, value, upper), ">=", best)), claim.hypotheses
    ):
        raise Undecided("the hypotheses do not make a hypothesis with f(x) = 0 the best at η = ½")
    if claim.iff is not sp.false:
        raise Undecided("the argument shows that the loss is never calibrated, which is not the conclusion")
    record.find(
        "For an arbitrary φ with these properties, the solver proved that no hypothesis has less inner "
        "risk at η = ½ than the straddler with f(x) = 0. By Lemma 23 and Proposition 5 that rules out "
        "calibration."
    )
    record.is_general = True


def _compared(setting: Setting, claim: Calibration, record: Record) -> Answer:
    answer = record.derive(setting.problem)
    claimed = setting.meaning(claim.iff)
    if not setting.problem.parameters:
        claimed = truth(setting.is_true(claimed))
    point = failing_point(equivalent(claimed, answer.condition), setting.problem, setting.solver)
    if point is None:
        return answer
    is_calibrated = is_true_at(answer.condition, point, setting.solver)
    taken = say(
        "Take {instance}, with {point}. The hypotheses hold and the loss is {verdict}, against the "
        "statement.",
        verdict="calibrated" if is_calibrated else "not calibrated",
        instance=described(setting),
        point=prose.assignments(point),
    )
    derived = say("The derived condition is {condition}.", condition=answer.condition)
    raise Refuted(counterexample(setting, point), taken, *([derived] if setting.problem.parameters else []))
