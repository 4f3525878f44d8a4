"""The problems on which a claim is checked. Each has been shown to meet the claim's hypotheses."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import sympy as sp

from symcalib.audit.record import Record
from symcalib.audit.setting import Setting
from symcalib.model.sentence import Sentence, say
from symcalib.model.statement import Claim, Example, Facts, ForAllParameters, OnInstances
from symcalib.model.vocabulary import g, phi
from symcalib.reading.problems import read_problem
from symcalib.report import prose
from symcalib.report.notation import as_source
from symcalib.report.statements import FAMILIES
from symcalib.terms import conjuncts
from symcalib.terms.errors import Undecided

_DRAWS_PER_INSTANCE = 40


def settings(check: OnInstances | ForAllParameters, claim: Claim, record: Record) -> Iterator[Setting]:
    if isinstance(check, ForAllParameters):
        if check.because not in claim.hypotheses:
            raise Undecided(f"the claim is not only about the loss {check.loss}")
        problem = _read(Example(check.loss), claim).problem
        ranges = [
            x for each in claim.hypotheses if not each.formula.has(phi, g) for x in conjuncts(each.formula)
        ]
        yield _admitted(Setting(replace(problem, assumptions=(*problem.assumptions, *ranges))), claim)
        return
    for example in check.named:
        yield named(example, claim)
        record.counts["named"] += 1
    random, wanted = Random(f"{record.seed} {record.statement.id}"), check.count
    for _ in range(_DRAWS_PER_INSTANCE * wanted):
        assert check.draw is not None
        if not (setting := _read(check.draw(random), claim)).meets(claim.hypotheses):
            record.counts["discarded"] += 1
            continue
        yield setting
        record.counts["random"] += 1
        if not (wanted := wanted - 1):
            return
    if wanted:
        raise Undecided("too few random draws meet the hypotheses")


def named(example: Example, claim: Claim) -> Setting:
    return _admitted(_read(example, claim), claim)


def described(setting: Setting) -> Sentence:
    problem, surrogate = setting.problem, setting.problem.setting.surrogate
    kind = f"{surrogate.name}, " if surrogate.sees_ball else ""
    family = FAMILIES["linear"] if problem.family.name == "linear" else prose.family(problem.family)
    return say("φ(t) = {loss}, {kind}on {family}", loss=problem.loss, kind=kind, family=family)


def counterexample(setting: Setting, point: dict[sp.Symbol, sp.Expr]) -> dict[str, sp.Basic]:
    values = dict(setting.problem.values) | point
    return {"loss": setting.problem.loss} | {as_source(name): value for name, value in values.items()}


def _admitted(setting: Setting, claim: Claim) -> Setting:
    if not ((isinstance(claim, Facts) or setting.fits(claim)) and setting.meets(claim.hypotheses)):
        raise Undecided(f"the example {as_source(setting.problem.loss)} does not meet the hypotheses")
    return setting


def _read(example: Example, claim: Claim) -> Setting:
    family, sup = (None, None) if isinstance(claim, Facts) else (claim.family, claim.sup)
    problem, _ = read_problem(
        example.loss,
        example.family or family or "linear",
        sup=bool(sup if example.sup is None else example.sup),
        link=example.link,
        weight=example.weight,
        values=dict(example.values),
    )
    return Setting(problem)
