"""Checked claims as text and JSON."""

from collections import Counter
from collections.abc import Sequence

import sympy as sp

from symcalib.model.audit import CheckedClaim
from symcalib.model.errors import is_internal
from symcalib.model.sentence import Sentence, say
from symcalib.report import prose
from symcalib.report.documents import FORMAT, Document, source
from symcalib.report.notation import as_source, sentence_text
from symcalib.report.reasons import alarm
from symcalib.report.text import WIDTH
from symcalib.report.wrapping import wrapped

_WORDS = {True: "proved", False: "FALSE", None: "undecided"}


def claims_text(claims: Sequence[CheckedClaim]) -> str:
    blocks = alarm(each.reason for each in claims)
    for file in dict.fromkeys(each.file for each in claims):
        lines = [file]
        for each in (each for each in claims if each.file == file):
            name = "".join(letter if letter.isprintable() else " " for letter in each.name)
            lines.append(f"  {_WORDS[each.holds]:9}  {name}")
            if not each.holds:
                lines.append(wrapped(sentence_text(explanation(each)), WIDTH, " " * 13, " " * 13))
            if each.untested:
                lines.append(wrapped(f"Random: {prose.untested(each.untested)}", WIDTH, " " * 13, " " * 13))
        blocks.append("\n".join(lines))
    return "\n\n".join([*blocks, f"{summary(claims)}."])


def summary(claims: Sequence[CheckedClaim]) -> str:
    counts = Counter(each.holds for each in claims)
    return ", ".join(f"{counts[holds]} {word.lower()}" for holds, word in _WORDS.items() if counts[holds])


def explanation(claim: CheckedClaim) -> Sentence:
    """Why a claim is false or undecided."""
    if claim.counterexample is None:
        return say("No verdict: {reason}.", reason=str(claim.reason).rstrip("."))
    point = prose.assignments(claim.counterexample)
    if claim.calibrated is None:
        return say("At {point} a claimed bound differs from {derived}.", point=point, derived=claim.derived)
    found = "is calibrated, yet the claimed condition fails"
    if not claim.calibrated:
        found = "is not calibrated, yet the claimed condition holds"
    always = {sp.true: "It is always calibrated.", sp.false: "It is never calibrated."}
    derived = always.get(claim.derived, "The derived condition is {derived}.")
    return say(f"At {{point}} the loss {found}. {derived}", point=point, derived=claim.derived)


def claims_document(claims: Sequence[CheckedClaim], bounds: Sequence[CheckedClaim]) -> Document:
    return {
        "format": FORMAT,
        "internal_error": any(is_internal(each.reason) for each in (*claims, *bounds)),
        "claims": list(map(_fields, claims)),
        "bounds": list(map(_fields, bounds)),
    }


def _fields(claim: CheckedClaim) -> Document:
    point = claim.counterexample
    return {
        "name": claim.name,
        "holds": claim.holds,
        "counterexample": point and {as_source(name): as_source(value) for name, value in point.items()},
        "calibrated": claim.calibrated,
        "derived": source(claim.derived),
        "reason": claim.reason,
        "internal_error": is_internal(claim.reason),
        "untested": claim.untested,
        "file": claim.file,
    }
