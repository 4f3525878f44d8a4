"""The parts of a certificate, for an answer in a written setting."""

from collections.abc import Iterator
from contextlib import contextmanager

from symcalib.model.argument import kind_of_family
from symcalib.model.certificate import Plan
from symcalib.model.derivation import Answer
from symcalib.tactics.certifying.cases import assuming
from symcalib.tactics.certifying.evaluation import irrational_part, require_rational
from symcalib.tactics.certifying.extremes import extreme
from symcalib.tactics.certifying.line import Line, Risk, extremes_in
from symcalib.tactics.certifying.necessity import Necessity
from symcalib.tactics.certifying.sufficiency import Sufficiency
from symcalib.terms import conjuncts
from symcalib.terms.errors import Undecided


def plan(answer: Answer) -> Plan:
    """It raises `Undecided`, with the reason, if it finds none."""
    problem, condition = answer.problem, answer.condition
    surrogate, target, allowed = problem.surrogate, problem.setting.target.expression, problem.setting.allowed
    if kind_of_family(problem) != "linear":
        raise Undecided("a written setting is certified only on the linear family")
    parts = {"the loss": surrogate, "the target": target, "the radius": problem.radius}
    for name, term in (parts | {"an assumption on η or the norm": allowed, "the condition": condition}).items():
        require_rational(term, name)
    assumed = [assuming(x) for each in answer.assumptions for x in conjuncts(each) if irrational_part(x) is None]
    with _proving("the extremes on the ball"):
        extremes = tuple(extreme(node, problem.radius, assumed) for node in extremes_in(surrogate, target))
    places = {each.node: each.places for each in extremes}
    line = Line(Risk(surrogate, places), Risk(target, places), allowed)
    with _proving("the claim that the condition is necessary"):
        necessity = Necessity(line).refutation(assumed, condition)
    with _proving("the claim that the condition is sufficient"):
        sufficiency = Sufficiency(line).refutation(assumed, condition)
    return Plan(extremes, sufficiency, necessity)


@contextmanager
def _proving(claim: str) -> Iterator[None]:
    try:
        yield
    except Undecided as obstacle:
        raise Undecided(f"the search for a proof of {claim} gave up: {obstacle}") from None
    except RecursionError:
        raise Undecided(f"the search for a proof of {claim} gave up: its cases nest too deeply") from None
