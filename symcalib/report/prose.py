"""The sentences that text and LaTeX share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import sympy as sp

from symcalib.model.derivation import Answer, Step
from symcalib.model.evidence import RandomCheck, SymbolicCheck, Witness
from symcalib.model.problem import ExpressionFamily, Family, Networks, Problem
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.setting import CLASSICAL, LABELS, Triple
from symcalib.report.arrangement import guarded
from symcalib.report.setting_words import SURROGATE_WORDS, TARGET_WORDS
from symcalib.terms import Formula, all_of, subterms


def setting(problem: Problem, assumptions: Sequence[Formula]) -> list[Sentence]:
    return [loss(problem), *hypotheses(problem, assumptions), *target(problem)]


def loss(problem: Problem) -> Sentence:
    used = SURROGATE_WORDS[problem.setting.surrogate.name].plain
    return say("Loss: φ(t) = {loss}, {used}.", loss=problem.loss, used=used)


def target(problem: Problem) -> list[Sentence]:
    """The paper's goes without saying."""
    found = problem.setting.target
    return [] if found == CLASSICAL.target else [say("Target: {it}.", it=TARGET_WORDS[found.name].plain)]


def calibrated(problem: Problem) -> str:
    return "uniformly calibrated" if problem.uniform else "calibrated"


def hypotheses(problem: Problem, assumptions: Sequence[Formula]) -> list[Sentence]:
    """The family, the inputs, and what is known about the parameters."""
    inputs = say("‖x‖ ≤ 1") if problem.norm is None else say("‖x‖ = {norm}", norm=problem.norm)
    measured = say("the ℓ₂ norm")
    if problem.p != 2:
        dual = sp.S.One if problem.p is sp.oo else sp.oo if problem.p == 1 else problem.p / (problem.p - 1)
        measured = say(
            "the ℓp norm with p = {p}, and weights in its dual, with p = {dual}", p=problem.p, dual=dual
        )
    sentences = [
        say("Family: {family}.", family=family(problem.family)),
        say(
            "Inputs: {inputs} in dimension 2 or more, perturbed by at most γ in {measured}.",
            inputs=inputs,
            measured=measured,
        ),
    ]
    if problem.values:
        sentences.append(say("Fixed: {values}.", values=assignments(dict(problem.values))))
    if assumptions:
        sentences.append(say("Assumed: {assumed}.", assumed=all_of(*assumptions)))
    return sentences


def family(hypotheses: Family) -> Sentence:
    if isinstance(hypotheses, Networks):
        return say(
            "ReLU networks of any width with one hidden layer, whose outer weights sum to at most {outer} in "
            "absolute value and whose inner ones have norm at most {inner}",
            outer=hypotheses.outer,
            inner=hypotheses.inner,
        )
    if not isinstance(hypotheses, ExpressionFamily):
        return say("all measurable functions")
    ranges = [
        say("{range}", range=weight.formula) for weight in hypotheses.weights if weight.formula is not sp.true
    ]
    formula = say("f(x) = {h} with s = w·x, ‖w‖ = 1", h=hypotheses.expression)
    return joined([*([say(hypotheses.name)] if hypotheses.name else []), formula, *ranges], ", ")


def assignments(values: dict[sp.Symbol, sp.Expr]) -> Sentence:
    return joined([say("{name} = {value}", name=name, value=value) for name, value in values.items()], ", ")


def partial_conditions(answer: Answer) -> list[Sentence]:
    """Those that say something: "false" suffices for anything, and "true" is necessary for anything."""
    found = [
        (f"It is {calibrated(answer.problem)} if {{condition}}.", answer.sufficient, sp.false),
        (f"It is {calibrated(answer.problem)} only if {{condition}}.", answer.necessary, sp.true),
    ]
    return [say(template, condition=each) for template, each, empty in found if each not in (None, empty)]


def with_legend(steps: Iterable[Step]) -> list[Step]:
    """The first step that has unusual notation explains it."""
    steps = list(steps)
    for index, step in enumerate(steps):
        if said := legend(part for part in step.result.parts if not isinstance(part, str)):
            steps[index] = replace(step, result=joined([step.result, *map(say, said)]))
            break
    return steps


def legend(terms: Iterable[sp.Basic]) -> list[str]:
    """How to read the notation in these terms, where it is not the usual one."""
    nodes = (node for term in terms for node in subterms(term))
    is_needed = any(guarded(argument, node) for node in nodes for argument in node.args)
    return [
        "In a minimum or maximum, an entry with an “if” counts only where its condition holds."
    ] * is_needed


def witness(answer: Answer) -> list[Sentence]:
    found = answer.witness
    if found is None:
        return []
    place = say(
        "Take {parameters}, an input of norm t = {t}, and η = {eta}.",
        parameters=assignments(found.parameters),
        t=found.t,
        eta=found.eta,
    )
    lower, value, upper = (
        map(_spread, found.sequence) if found.sequence else (found.lower, found.value, found.upper)
    )
    triple = say("M̲ = {lower}, f(x) = {value} and M̄ = {upper}", lower=lower, value=value, upper=upper)
    template = "The hypothesis with {triple} has the minimal inner risk {risk}, yet {fault}."
    if not found.exact:
        template = (
            "A minimiser of the inner risk has no closed form. It lies within 10⁻¹³ of the hypothesis with "
            "{triple}, whose inner risk is {risk}, and {fault}."
        )
    if found.sequence:
        template = (
            "The witness is a sequence: for large n, the hypotheses with {triple} are not optimal for the "
            "target, yet their inner risks tend to the infimum {risk}."
        )
    if found.limit:
        template = (
            "The witness is a limit: as the norm tends to this one, hypotheses that lose 1 for the target "
            "tend to the one with {triple}, and their inner risks and the minimal one all tend to {risk}."
        )
    return [place, say(template, triple=triple, risk=found.risk, fault=_fault(answer.problem, found))]


def _spread(term: sp.Expr) -> sp.Expr:
    """1/n − 1 shows its limit, and (1 − n)/n does not."""
    return sp.expand_mul(term) if term.is_rational_function() else term


def _fault(problem: Problem, found: Witness) -> str:
    """Why the target ranks the witness below some other hypothesis."""
    triple = Triple(found.lower, found.value, found.upper)
    low, high = (problem.setting.target.errs(triple, label) for label in LABELS)
    return {
        (sp.true, sp.true): "it is not robust: on the ball it errs for both labels",
        (sp.false, sp.true): "it predicts +1 although y = −1 is likelier",
        (sp.true, sp.false): "it predicts −1 although y = +1 is likelier",
    }.get((low, high), "it is not optimal for the target")


def checks(symbolic: SymbolicCheck | None, random: RandomCheck | None) -> list[str]:
    lines = replayed("Symbolic", symbolic)
    if random and not random.finished and not random.failure:
        lines.append(f"Random: {untested(random.reason)}")
    elif random:
        regions = ", ".join(f"{count} {region}" for region, count in random.parameter_points.items() if count)
        detail = f"seed {random.seed}" + (f"; parameter values: {regions}" if regions else "")
        tally = f"{random.points} point{'' if random.points == 1 else 's'} ({detail})"
        unsettled = f"; {random.inconclusive} inconclusive" if random.inconclusive else ""
        if random.passed or random.failure:
            outcome = "none disagrees with the definition" if random.passed else "the answer was refuted"
            lines.append(f"Random: {tally}; {outcome}{unsettled}.")
        else:
            lines.append(f"Random: {tally}; {untested(random.reason)}")
    return lines


def replayed(label: str, *checks: SymbolicCheck | None) -> list[str]:
    """One line for those of the checks that ran, with what they rest on outside the kernel."""
    ran = [each for each in checks if each]
    if not ran:
        return []
    proofs = "proof" if len(ran) == 1 else "proofs"
    outcome = f"the kernel replayed the {proofs}" if all(each.passed for each in ran) else "not passed"
    proved, owed = sum(each.proved for each in ran), sum(each.obligations for each in ran)
    sentences = [f"{label}: {outcome}, with {proved} of {owed} obligations proved."]
    rules: dict[str, list[str]] = {}
    for reliance in (reliance for each in ran for reliance in each.outside):
        rules.setdefault(reliance.procedure, []).append(reliance.rule)
    for procedure, names in rules.items():
        count = "1 of them rests" if len(names) == 1 else f"{len(names)} of them rest"
        sentences.append(f"{count} on {procedure}, outside the kernel ({', '.join(dict.fromkeys(names))}).")
    return [" ".join(sentences)]


def untested(reason: str | None) -> str:
    return f"not passed, as {reason}. The answer is untested by the random check."


def origin(random: RandomCheck | None) -> str:
    return "derived and checked by symcalib" if random and random.passed else "derived by symcalib"
