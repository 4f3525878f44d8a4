"""Checks of a claim that consists of formulas in φ and g."""

import sympy as sp

from symcalib.audit.arbitrary import follows
from symcalib.audit.instances import counterexample, named, settings
from symcalib.audit.record import Record, Refuted
from symcalib.audit.setting import Setting
from symcalib.model.sentence import say
from symcalib.model.statement import AtPoint, Fact, Facts, ForArbitraryLoss, OnInstances
from symcalib.model.vocabulary import C
from symcalib.report import prose
from symcalib.solver.solver import Claim, Values
from symcalib.terms import implies, substitute, subterms
from symcalib.terms.errors import Undecided


def for_arbitrary_loss(_: ForArbitraryLoss, claim: Facts, record: Record) -> None:
    for number, fact in enumerate(claim.facts, start=1):
        if not follows(fact, claim.hypotheses):
            raise Undecided(f"formula {number} could not be proved from the hypotheses")
    record.counts["formulas"] = len(claim.facts)
    scope = (
        "from the hypotheses alone, for arbitrary functions" if claim.hypotheses else "for all real values"
    )
    record.find(f"The solver proved {'each formula' if claim.facts[1:] else 'it'} {scope}.")
    record.is_general = True


def on_instances(check: OnInstances, claim: Facts, record: Record) -> None:
    for setting in settings(check, claim, record):
        for fact in claim.facts:
            formula = setting.meaning(implies(fact.where, fact.holds))
            if (point := setting.solver.counterexample(Claim(formula, setting.given))) is not None:
                raise _refutation(setting, fact, point)
    record.find("An example meets the hypotheses, so they do not contradict each other.")


def at_point(check: AtPoint, claim: Facts, record: Record) -> None:
    setting, point = named(check.example, claim), dict(check.point)
    for fact in claim.facts:
        formula = setting.meaning(substitute(implies(fact.where, fact.holds), point))
        if formula.free_symbols:
            raise Undecided("the point leaves a symbol without a value")
        if not setting.is_true(formula):
            raise _refutation(setting, fact, point)
    record.counts["named"] += 1
    record.find("It is true at {point}.", point=prose.assignments(point))


def _refutation(setting: Setting, fact: Fact, point: Values) -> Refuted:
    holds = substitute(fact.holds, point)
    shown = [node for node in subterms(holds) if node.func == C and not node.free_symbols]
    shown += [side for side in holds.args if holds.is_Relational and side.func != sp.Min]
    values = {term: setting.value(setting.meaning(term)) for term in shown if not term.free_symbols}
    template = "The conclusion is false at {point}" + (", where {values}." if values else ".")
    return Refuted(
        counterexample(setting, point),
        say("The loss φ(t) = {loss} meets the hypotheses.", loss=setting.problem.loss),
        say(template, point=prose.assignments(point), values=prose.assignments(values)),
    )
