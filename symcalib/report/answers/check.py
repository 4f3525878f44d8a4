"""The answer of `check`: a user's claims, each proved or refuted."""

from collections import Counter
from collections.abc import Collection, Sequence

import sympy as sp

from symcalib.model.audit import CheckedClaim
from symcalib.model.errors import is_internal
from symcalib.model.sentence import Sentence, say
from symcalib.report import prose
from symcalib.report.checks import untested
from symcalib.report.document import Block, Document, Listing, Section
from symcalib.report.json_fields import Fields, picked
from symcalib.report.reasons import alarm

_WORDS = {True: "proved", False: "FALSE", None: "undecided"}


def claims_document(claims: Sequence[CheckedClaim], refuted: Collection[str]) -> Document:
    """`refuted` has the ids of the false statements."""
    false = {*refuted, *(each.id for each in claims if each.holds is False)}
    files: dict[str, list[tuple[str, Block]]] = {}
    for each in claims:
        rows = files.setdefault(each.file, [])
        rows.append((f"{_WORDS[each.holds]:9}", prose.printable(each.name)))
        if not each.holds:
            rows.append(("", explanation(each)))
        if each.narrowed:
            rows.append(("", prose.narrowed(each.narrowed)))
        if unsound := [id for id in each.uses if id in false]:
            apart = " The proof that was found does not." if each.holds else ""
            rows.append(("", f"It uses what is false: {', '.join(unsound)}.{apart}"))
        if each.untested:
            rows.append(("", f"Random: {untested(each.untested)}"))
    sections = (Section(file, [Listing(rows)]) for file, rows in files.items())
    return [alarm(each.reason for each in claims), *sections, f"{summary(claims)}."]


def summary(claims: Sequence[CheckedClaim]) -> str:
    counts = Counter(each.holds for each in claims)
    return ", ".join(f"{counts[holds]} {word.lower()}" for holds, word in _WORDS.items() if counts[holds])


def explanation(claim: CheckedClaim) -> Sentence:
    """Why a claim is false or undecided."""
    always = {sp.true: "It is always calibrated.", sp.false: "It is never calibrated."}
    derived = always.get(claim.derived, "The derived condition is {derived}.")
    if claim.counterexample is None:
        template = "No verdict: {reason}." + ("" if claim.derived is None else f" {derived}")
        return say(template, reason=str(claim.reason).rstrip("."), derived=claim.derived)
    point = prose.assignments(claim.counterexample)
    if claim.calibrated is None:
        return say("At {point} a claimed bound differs from {derived}.", point=point, derived=claim.derived)
    found = "is calibrated, yet the claimed condition fails"
    if not claim.calibrated:
        found = "is not calibrated, yet the claimed condition holds"
    return say(f"At {{point}} the loss {found}. {derived}", point=point, derived=claim.derived)


def claim_fields(claim: CheckedClaim) -> Fields:
    return {
        **picked(
            claim, "name", "holds", "counterexample", "calibrated", "derived", "reason", "untested", "file"
        ),
        **picked(claim, "id", "uses", "narrowed"),
        "internal_error": is_internal(claim.reason),
    }
