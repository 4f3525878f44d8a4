"""The answer of `show`: the properties of a loss."""

import sympy as sp

from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.survey import Failure, Finding, ShapeAnswer
from symcalib.report import prose
from symcalib.report.checks import replayed
from symcalib.report.document import Document, Headline, Items, Section, Wordings
from symcalib.report.json_fields import Fields, picked
from symcalib.report.reasons import alarm

_TITLES = {"non_increasing": "Non-increasing", "quasi_concave_even": "Quasi-concave even"}


def document(answer: ShapeAnswer) -> Document:
    problem, findings = answer.problem, answer.findings
    opening = [say("φ(t) = {loss}", loss=problem.loss), *prose.parameters(problem, answer.assumptions)]
    formal = [say("Let φ(t) be {loss}.", loss=problem.loss), *opening[1:]]
    return [
        [alarm(x.reason for x in findings.values()), Wordings(list(map(Headline, opening)), formal)],
        Section(
            "Properties", [Items([_finding(name, found) for name, found in findings.items()])], "running"
        ),
        Section("Checks", replayed("Symbolic", *(found.symbolic for found in findings.values())), "small"),
    ]


def fields(answer: ShapeAnswer) -> Fields:
    findings = answer.findings.items()
    return {
        "loss": answer.problem.loss,
        "set": dict(answer.problem.values),
        "assumptions": answer.assumptions,
        "properties": {name: found.condition for name, found in findings},
        "failures": {
            name: picked(x.failure, "parameters", "t", "values") for name, x in findings if x.failure
        },
        "reasons": {name: found.reason for name, found in findings if found.condition is None},
        "checks": {name: found.symbolic for name, found in findings},
    }


def _finding(name: str, found: Finding) -> Sentence:
    title = _TITLES.get(name, name.capitalize())
    if found.condition is None:
        return say("{title}: undecided ({reason}).", title=title, reason=str(found.reason))
    verdict = say("{title}: {answer}", title=title, answer=prose.whether(found.condition))
    if found.failure is None:
        return say("{verdict}.", verdict=verdict)
    shown = _failure(name, found.failure)
    if found.failure.parameters:
        shown = say("with {values}, {shown}", values=prose.assignments(found.failure.parameters), shown=shown)
    return say("{verdict}; {shown}.", verdict=verdict, shown=shown)


def _failure(name: str, failure: Failure) -> Sentence:
    if name == "continuous":
        return say("φ jumps at t = {place}", place=failure.t[0])
    if name == "bounded":
        side = "above" if failure.values[0] is sp.oo else "below"
        return say(f"φ is unbounded {side} as t → {{place}}", place=failure.t[0])
    value = "φ({x}) + φ({mirror}) = {y}" if name == "quasi_concave_even" else "φ({x}) = {y}"
    points = [say(value, x=x, mirror=-x, y=y) for x, y in zip(failure.t, failure.values, strict=True)]
    if name == "convex":
        return say(
            "{middle} is above the chord between {ends}", middle=points[1], ends=joined(points[::2], " and ")
        )
    return joined(points, " rises to ")
