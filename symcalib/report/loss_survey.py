"""The properties of a loss as text, JSON and LaTeX."""

import sympy as sp

from symcalib.model.errors import is_internal
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.survey import Failure, Finding, ShapeAnswer
from symcalib.report import prose
from symcalib.report.documents import FORMAT, Document, source, symbolic_fields
from symcalib.report.family_survey import whether
from symcalib.report.latex_document import paragraph
from symcalib.report.notation import as_source, sentence_text
from symcalib.report.reasons import alarm
from symcalib.report.text import section
from symcalib.terms import all_of

_TITLES = {"non_increasing": "Non-increasing", "quasi_concave_even": "Quasi-concave even"}


def shape_text(answer: ShapeAnswer) -> str:
    lines = [say("φ(t) = {loss}", loss=answer.problem.loss), *_setting(answer)]
    findings = [sentence_text(_finding(name, found)) for name, found in answer.findings.items()]
    headline = alarm(found.reason for found in answer.findings.values())
    sections = [section("Properties", findings), section("Checks", _checks(answer))]
    return "\n\n".join(["\n".join([*headline, *map(sentence_text, lines)]), *filter(None, sections)])


def shape_latex(answer: ShapeAnswer) -> str:
    opening = joined([say("Let φ(t) be {loss}.", loss=answer.problem.loss), *_setting(answer)])
    items = [f"\\item {paragraph(_finding(name, found))}" for name, found in answer.findings.items()]
    checks = [paragraph(Sentence((line,))) for line in _checks(answer)]
    return "\n".join([paragraph(opening), r"\begin{itemize}", *items, r"\end{itemize}", *checks])


def shape_document(answer: ShapeAnswer) -> Document:
    findings = answer.findings.items()
    return {
        "format": FORMAT,
        "loss": as_source(answer.problem.loss),
        "set": {as_source(name): as_source(value) for name, value in answer.problem.values},
        "assumptions": [as_source(assumption) for assumption in answer.assumptions],
        "properties": {name: source(found.condition) for name, found in findings},
        "failures": {name: _failure_fields(found.failure) for name, found in findings if found.failure},
        "reasons": {name: found.reason for name, found in findings if found.condition is None},
        "checks": {name: found.symbolic and symbolic_fields(found.symbolic) for name, found in findings},
        "internal_error": any(is_internal(found.reason) for _, found in findings),
    }


def _checks(answer: ShapeAnswer) -> list[str]:
    return prose.replayed("Symbolic", *(found.symbolic for found in answer.findings.values()))


def _setting(answer: ShapeAnswer) -> list[Sentence]:
    sentences = []
    if answer.problem.values:
        sentences.append(say("Fixed: {values}.", values=prose.assignments(dict(answer.problem.values))))
    if answer.assumptions:
        sentences.append(say("Assumed: {assumed}.", assumed=all_of(*answer.assumptions)))
    return sentences


def _failure_fields(failure: Failure) -> Document:
    return {
        "parameters": {as_source(name): as_source(value) for name, value in failure.parameters.items()},
        "t": list(map(as_source, failure.t)),
        "values": list(map(as_source, failure.values)),
    }


def _finding(name: str, found: Finding) -> Sentence:
    title = _TITLES.get(name, name.capitalize())
    if found.condition is None:
        return say("{title}: undecided ({reason}).", title=title, reason=str(found.reason))
    verdict = say("{title}: {answer}", title=title, answer=whether(found.condition))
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
