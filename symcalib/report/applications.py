"""Which theorems apply to a problem, as text and JSON."""

from collections.abc import Sequence

import sympy as sp

from symcalib.model.audit import Application, Tested
from symcalib.model.errors import is_internal
from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence, joined, say
from symcalib.report import prose
from symcalib.report.documents import FORMAT, Document, problem_fields, source
from symcalib.report.notation import as_source, sentence_source, sentence_text
from symcalib.report.reasons import alarm
from symcalib.report.text import section


def applications_text(found: Sequence[Application], problem: Problem, reason: str | None) -> str:
    elsewhere: dict[str, list[str]] = {}
    for each in found:
        if each.elsewhere:
            elsewhere.setdefault(each.elsewhere, []).append(each.id)
    usable = [each for each in found if each.applies not in (None, sp.false)]
    sections = {
        "Apply": [line for each in usable for line in _applying(each)] or [say("None.")],
        "Do not apply": _stopped([each for each in found if each.applies is sp.false and not each.elsewhere]),
        "Undecided": [
            *_stopped([each for each in found if each.applies is None]),
            *[Sentence((f"Stopped: {reason}.",))] * bool(reason),
        ],
        "About another setting": [say(f"{', '.join(ids)}: {about}.") for about, ids in elsewhere.items()],
        "Problem": prose.setting(problem, problem.assumptions),
    }
    blocks = (section(name, map(sentence_text, said)) for name, said in sections.items() if said)
    return "\n\n".join([*alarm([reason]), *blocks])


def applications_document(found: Sequence[Application], problem: Problem, reason: str | None) -> Document:
    theorems = [
        {
            "id": each.id,
            "applies": source(each.applies),
            "conclusion": source(each.conclusion),
            "inequalities": each.inequalities and sentence_source(each.inequalities),
            "elsewhere": each.elsewhere,
            "hypotheses": [
                {
                    "hypothesis": sentence_text(tested.hypothesis),
                    "condition": source(tested.condition),
                    "point": {as_source(name): as_source(value) for name, value in tested.point.items()},
                }
                for tested in each.hypotheses
            ],
        }
        for each in found
    ]
    return {
        "format": FORMAT,
        "theorems": theorems,
        "reason": reason,
        "internal_error": is_internal(reason),
        **problem_fields(problem),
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
