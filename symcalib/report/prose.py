"""The words and sentences that several kinds of answer share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import sympy as sp

from symcalib.model.derivation import Step
from symcalib.model.problem import ExpressionFamily, Family, Networks, Problem
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.setting import ADVERSARIAL, CLASSICAL, MARGIN, STANDARD, SUPREMUM, Setting
from symcalib.report import written
from symcalib.report.notation import as_text
from symcalib.report.notation.arrangement import guarded
from symcalib.terms import Formula, all_of, subterms

BALL = r"\|x' - x\| \le \gamma"
IN_STEPS = "We proceed in steps."


class Words(NamedTuple):
    plain: str
    latex: str


SURROGATE_WORDS = {
    MARGIN.name: Words("used on the margin y·f(x)", r"\phi(y f(x))"),
    SUPREMUM.name: Words("used as the supremum of φ(y·f) over the ball", rf"\sup_{{{BALL}}} \phi(y f(x'))"),
}
TARGET_WORDS = {
    ADVERSARIAL.name: Words(
        "the adversarial 0/1 loss",
        rf"the adversarial 0/1 loss $\sup_{{{BALL}}} \mathbf{{1}}\{{y f(x') \le 0\}}$",
    ),
    STANDARD.name: Words(
        "the ordinary 0/1 loss, with sign(0) = +1",
        r"the standard 0/1 loss (with $\operatorname{sign} 0 = +1$)",
    ),
}


def printable(name: str) -> str:
    return "".join(x if x.isprintable() else " " for x in name)


def departures(setting: Setting) -> list[str]:
    """For a caption: how the setting differs from the paper's, as far as that has a name."""
    named = {
        SUPREMUM.name: setting.surrogate == SUPREMUM,
        "standard target": setting.target.name == STANDARD.name,
    }
    return [words for words, applies in named.items() if applies]


def captions(problem: Problem, with_restrictions: bool = True) -> list[str]:
    """The lines of a caption that hold the loss, and whatever else is written out."""
    setting = problem.setting
    name = "φ(t)" if written.own_loss(problem) is None else "ℓ"
    lines = [f"{name} = {as_text(written.shown(problem.loss))}"]
    if (own := written.own_target(setting)) is not None:
        lines.append(f"target {as_text(written.shown(own))}")
    if setting.restrictions and with_restrictions:
        lines.append(f"only where {as_text(written.restricted(setting))}")
    return lines


def setting(problem: Problem, assumptions: Sequence[Formula]) -> list[Sentence]:
    stated = [loss(problem), *hypotheses(problem, assumptions), *target(problem), *allowed(problem)]
    if legend := written.legend(written.formulas(problem)):
        stated.append(say("{legend} Below, t is the norm ‖x‖.", legend=legend))
    return stated


def loss(problem: Problem) -> Sentence:
    if (own := written.own_loss(problem)) is not None:
        return say("Loss: {name} = {loss}.", name=written.LOSS, loss=written.shown(own))
    used = SURROGATE_WORDS[problem.setting.surrogate.name].plain
    return say("Loss: φ(t) = {loss}, {used}.", loss=problem.loss, used=used)


def target(problem: Problem) -> list[Sentence]:
    """The paper's goes without saying."""
    if (own := written.own_target(problem.setting)) is not None:
        return [say("Target: {it}.", it=written.shown(own))]
    name = problem.setting.target.name
    return [] if name == CLASSICAL.target.name else [say("Target: {it}.", it=TARGET_WORDS[name].plain)]


def allowed(problem: Problem) -> list[Sentence]:
    setting = problem.setting
    return [say("Allowed: only {these}.", these=written.allowed(setting))] if setting.restrictions else []


def hypotheses(problem: Problem, assumptions: Sequence[Formula]) -> list[Sentence]:
    attained = f" {written.ATTAINED}" * written.needs_extremes(problem)
    described = say(f"Family: {{family}}{attained}.", family=family(problem.family))
    return [described, inputs(problem), *parameters(problem, assumptions)]


def norms(problem: Problem) -> Sentence:
    return say("‖x‖ ≤ 1") if problem.norm is None else say("‖x‖ = {norm}", norm=problem.norm)


def inputs(problem: Problem) -> Sentence:
    measured = say("the ℓ₂ norm")
    if problem.p != 2:
        dual = sp.S.One if problem.p is sp.oo else sp.oo if problem.p == 1 else problem.p / (problem.p - 1)
        measured = say(
            "the ℓp norm with p = {p}, and weights in its dual, with p = {dual}", p=problem.p, dual=dual
        )
    template = "Inputs: {norms} in dimension 2 or more, perturbed by at most γ in {measured}."
    return say(template, norms=norms(problem), measured=measured)


def parameters(problem: Problem, assumptions: Sequence[Formula]) -> list[Sentence]:
    sentences = []
    if problem.values:
        sentences.append(say("Fixed: {values}.", values=assignments(dict(problem.values))))
    if assumptions:
        sentences.append(say("Assumed: {assumed}.", assumed=all_of(*assumptions)))
    return sentences


def narrowed(added: Sequence[Formula]) -> Sentence | None:
    """Beside a verdict, which would otherwise seem to be about all the parameters that were allowed."""
    return say("The question makes sense only where {where}.", where=all_of(*added)) if added else None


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
    ranges = [Sentence((each.formula,)) for each in hypotheses.weights if each.formula is not sp.true]
    formula = say("f(x) = {h} with s = w·x, ‖w‖ = 1", h=hypotheses.expression)
    return joined([*([say(hypotheses.name)] if hypotheses.name else []), formula, *ranges], ", ")


def assignments(values: Mapping[sp.Expr, sp.Expr], separator: str = ", ") -> Sentence:
    return joined([say("{name} = {value}", name=x, value=value) for x, value in values.items()], separator)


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
    said = "In a minimum or maximum, an entry with an “if” counts only where its condition holds."
    return [said] if is_needed else []


def whether(condition: Formula | None) -> Sentence:
    plain = {None: "undecided", sp.true: "yes", sp.false: "no"}
    return say(plain.get(condition, "if and only if {condition}"), condition=condition)
