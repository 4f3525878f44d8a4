"""The parts of a certificate, for an answer in a written setting."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from symcalib.model.argument import kind_of_family
from symcalib.model.certificate import Plan
from symcalib.model.derivation import Answer
from symcalib.model.refutation import Refutation
from symcalib.tactics.certifying.cases import assuming
from symcalib.tactics.certifying.evaluation import foreign_part
from symcalib.tactics.certifying.extremes import extreme
from symcalib.tactics.certifying.line import Line, Risk, extremes_in
from symcalib.tactics.certifying.necessity import Necessity
from symcalib.tactics.certifying.sufficiency import Sufficiency
from symcalib.terms import conjuncts
from symcalib.terms.errors import Undecided

_ALGEBRAIC = "a written setting is certified only with pieces of polynomials, quotients and square roots"


def plan(answer: Answer) -> Plan:
    """It raises `Undecided`, with the reason, if it finds none."""
    problem, condition = answer.problem, answer.condition
    surrogate, target, allowed = problem.surrogate, problem.setting.target.expression, problem.setting.allowed
    if kind_of_family(problem) != "linear":
        raise Undecided("a written setting is certified only on the linear family")
    parts = {"the loss": surrogate, "the target": target, "the radius": problem.radius}
    for name, term in (
        parts | {"an assumption on η or the norm": allowed, "the condition": condition}
    ).items():
        if (part := foreign_part(term)) is not None:
            raise Undecided(f"{_ALGEBRAIC}, and {name} has {part}")
    assumed = [assuming(x) for each in answer.assumptions for x in conjuncts(each) if foreign_part(x) is None]
    with _proving("the extremes on the ball"):
        extremes = tuple(extreme(node, problem.radius, assumed) for node in extremes_in(surrogate, target))
    places = {each.node: each.places for each in extremes}
    risks = Risk(surrogate, places), Risk(target, places)

    def refutation(direction: type[Necessity | Sufficiency]) -> Refutation:
        """Roots make the cases harder, so it first does without."""
        rational, whole = (Line(*risks, allowed, with_roots) for with_roots in (False, True))
        if rational.scores != whole.scores:
            with suppress(Undecided):
                return direction(rational).refutation(assumed, condition)
        return direction(whole).refutation(assumed, condition)

    with _proving("the claim that the condition is necessary"):
        necessity = refutation(Necessity)
    with _proving("the claim that the condition is sufficient"):
        sufficiency = refutation(Sufficiency)
    return Plan(extremes, sufficiency, necessity)


@contextmanager
def _proving(claim: str) -> Iterator[None]:
    try:
        yield
    except Undecided as obstacle:
        raise Undecided(f"the search for a proof of {claim} gave up: {obstacle}") from None
    except RecursionError:
        raise Undecided(f"the search for a proof of {claim} gave up: its cases nest too deeply") from None
