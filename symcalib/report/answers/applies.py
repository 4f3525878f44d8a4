"""The answer of `applies`: which theorems cover a problem."""

from collections.abc import Sequence

import sympy as sp

from symcalib.model.audit import Applicability, Application, Tested
from symcalib.model.sentence import Sentence, joined, say
from symcalib.report import prose
from symcalib.report.document import Document, Section
from symcalib.report.json_fields import Fields, picked, problem_fields
from symcalib.report.notation import sentence_text
from symcalib.report.reasons import alarm


def headline(answer: Applicability) -> str:
    return ", ".join(each.id for each in _usable(answer)) or "none"


def document(answer: Applicability) -> Document:
    problem, found, reason = answer.problem, answer.theorems, answer.reason
    elsewhere: dict[str, list[str]] = {}
    for each in found:
        if each.elsewhere:
            elsewhere.setdefault(each.elsewhere, []).append(each.id)
    failing = [each for each in found if each.applies is sp.false and not each.elsewhere]
    undecided = _stopped([each for each in found if each.applies is None])
    return [
        alarm([reason]),
        Section("Apply", [line for each in _usable(answer) for line in _applying(each)] or ["None."]),
        Section("Do not apply", _stopped(failing)),
        Section("Undecided", [*undecided, reason and f"Stopped: {reason}."]),
        Section("About another setting", [f"{', '.join(ids)}: {about}." for about, ids in elsewhere.items()]),
        Section("Problem", prose.setting(problem, problem.assumptions)),
    ]


def fields(answer: Applicability) -> Fields:
    theorems = list(map(_theorem_fields, answer.theorems))
    return {"theorems": theorems, "reason": answer.reason, **problem_fields(answer.problem)}


def _usable(answer: Applicability) -> list[Application]:
    return [each for each in answer.theorems if each.applies not in (None, sp.false)]


def _theorem_fields(found: Application) -> Fields:
    return {
        **picked(found, "id", "applies", "conclusion", "inequalities", "elsewhere"),
        "hypotheses": [
            {"hypothesis": sentence_text(each.hypothesis), **picked(each, "condition", "point")}
            for each in found.hypotheses
        ],
    }


def _applying(found: Application) -> list[Sentence]:
    scope = say(found.id if found.applies is sp.true else f"{found.id}, where {{where}}", where=found.applies)
    verdicts = {sp.true: ": calibrated", sp.false: ": not calibrated", None: ""}
    verdict = say(verdicts.get(found.conclusion, ": calibrated iff {iff}"), iff=found.conclusion)
    asks = [say("– Its condition: {said}.", said=found.inequalities)] if found.inequalities else []
    return [joined([scope, verdict], ""), *asks, *_obstacles(found)]


def _stopped(found: Sequence[Application]) -> list[Sentence]:
    """Theorems with the same obstacles stand together."""
    groups: dict[tuple[Sentence, ...], list[str]] = {}
    for each in found:
        groups.setdefault(tuple(_obstacles(each)), []).append(each.id)
    return [line for obstacles, ids in groups.items() for line in (say(", ".join(ids)), *obstacles)]


def _obstacles(found: Application) -> list[Sentence]:
    """A hypothesis that is always false makes those that are only sometimes false beside the point."""
    fatal = [each for each in found.hypotheses if each.condition is sp.false]
    return [_obstacle(each) for each in fatal or found.hypotheses if each.condition is not sp.true]


def _obstacle(tested: Tested) -> Sentence:
    outcomes = {None: "is undecided", sp.false: "fails", tested.hypothesis.parts[0]: "can fail"}
    template = f"– “{{words}}” {outcomes.get(tested.condition, 'needs {condition}')}"
    if tested.point:
        template += " at {point}" if tested.condition in outcomes else ", and fails at {point}"
    point = prose.assignments(tested.point)
    return say(f"{template}.", words=tested.hypothesis, point=point, condition=tested.condition)
