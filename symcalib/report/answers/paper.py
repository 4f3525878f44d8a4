"""The answer of `paper`: the audit."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict

from symcalib.model.audit import Entry
from symcalib.model.errors import is_internal
from symcalib.model.lemma import MANUAL
from symcalib.model.sentence import Sentence, joined
from symcalib.report import lemmas, statements
from symcalib.report.document import (
    Document,
    Headline,
    Items,
    Listing,
    Section,
    Wordings,
)
from symcalib.report.json_fields import Fields, picked
from symcalib.report.notation import sentence_text
from symcalib.report.printers.latex_paragraphs import paragraph
from symcalib.report.reasons import alarm

_PAPER = "Awasthi, Mao, Mohri and Zhong, A Finer Calibration Analysis for Adversarial Robustness (2021)"
_LIBRARY = "symcalib's Coq library, which has only the Euclidean norm"
_READING = "Every statement is read in dimension 2 or more, with 0 < γ < 1 and s = w·x for a unit vector w."


def audit_document(entries: Sequence[Entry], in_detail: bool) -> Document:
    """A page always has the details."""
    notation = statements.notation([x for each in entries for x in (each.statement, each.correction) if x])
    if any(each.statement.source == MANUAL for each in entries):
        notation.append(Sentence((" ".join(lemmas.NOTATION.replace("*", "").split()),)))
    details = [block for each in entries for block in _detail(each)]
    width = max(len(each.id) for each in entries)
    rows = [(f"{each.id:{width}}  {each.verdict:9}", _how_in_brief(each)) for each in entries]
    overview: Document = [
        summary(entries),
        Section("", [Listing(rows)]),
        "`symcalib paper ID` shows a statement with its evidence.",
    ]
    opening = Sentence((f"Statements of {_PAPER}, restated and checked by symcalib. {_READING}",))
    brief = [*details, Section("Notation", notation)] if in_detail else overview
    return [alarm(each.outcome.reason for each in entries), Wordings(brief, [[opening, *notation], *details])]


def summary(entries: Sequence[Entry]) -> str:
    counts = Counter(
        each.evidence for each in entries if each.verdict != "refuted" and not each.outcome.reason
    )
    parts = {
        "proved": counts["proved"],
        "checked on instances": counts["instances"],
        "cited": counts["cited"],
        "definitions": counts["definition"],
        "not finished": sum(bool(each.outcome.reason) for each in entries),
    }
    refuted = ", ".join(each.id for each in entries if each.verdict == "refuted")
    surprising = ", ".join(each.id for each in entries if not each.as_recorded)
    others = ", ".join(f"{count} {words}" for words, count in parts.items() if count)
    lists = {
        "Refuted": refuted,
        "Not as recorded": surprising,
        "Otherwise" if refuted else "Statements": others,
    }
    return " ".join(f"{title}: {listed}." for title, listed in lists.items() if listed)


def entry_fields(entry: Entry) -> Fields:
    stated = statements.stated(entry.statement)
    return {
        **picked(entry, "id", "uses", "verdict", "evidence", "as_recorded"),
        "statement": sentence_text(joined(stated)),
        "latex": " ".join(map(paragraph, stated)),
        "findings": list(map(sentence_text, entry.outcome.findings)),
        **picked(entry.outcome, "counts", "counterexample", "reason"),
        **picked(entry.statement, "correction", "source", "note"),
        "coq": entry.statement.coq and asdict(entry.statement.coq),
        "checked_with": entry.outcome.rested_on,
        "internal_error": is_internal(entry.outcome.reason),
    }


def _how_in_brief(entry: Entry) -> str:
    return _how(entry) + f"; {_in_coq(entry)}" * bool(entry.statement.coq)


def _in_coq(entry: Entry) -> str:
    """As recorded: the audit does not run Coq."""
    statement = entry.statement
    scope = statement.coq and statement.coq.scope
    return f"Coq {'refutes' if statement.correction else 'proves'} it" + f" {scope}" * bool(scope)


def _how(entry: Entry) -> str:
    counts = entry.outcome.counts
    if entry.outcome.reason:
        return f"not finished: {entry.outcome.reason}"
    if entry.verdict == "refuted":
        return "by a counterexample" + f"; see {entry.statement.correction}" * bool(entry.correction)
    if entry.evidence != "instances":
        return entry.evidence + f": {entry.statement.source}" * bool(entry.statement.source)
    total = counts.get("named", 0) + counts.get("random", 0) + counts.get("distributions", 0)
    sides = [
        f"{counts[key]} {key.replace('_', ' ')}" for key in ("calibrated", "not_calibrated") if key in counts
    ]
    return f"on {total} instances" + f": {', '.join(sides)}" * (len(sides) == 2)


def _detail(entry: Entry) -> Document:
    statement, outcome, is_false = entry.statement, entry.outcome, entry.verdict == "refuted"
    headline = f"{entry.id}: {entry.verdict}, {_how(entry)}" + " (not as recorded)" * (not entry.as_recorded)
    first, *formulas = statements.stated(statement)
    said: Document = [first, Items(formulas)]
    title = statements.title(entry.id) + (", which is false" if is_false else "")
    coq = statement.coq
    unchecked = "Not checked here" if coq else "Not checked"
    label = {"proved": "Proved", "instances": "Checked on instances"}.get(entry.evidence, unchecked)
    remarks: dict[str, Document] = {
        "Refuted" if is_false else label: [
            *outcome.findings,
            statement.source and f"The proof is in {statement.source}.",
            outcome.reason and f"The check did not finish: {outcome.reason}.",
        ],
        "Coq": [f"{_in_coq(entry)}: see {' and '.join(coq.theorems)} in {_LIBRARY}."] if coq else [],
        "Correction": statements.stated(entry.correction) if entry.correction else [],
        "Dependencies": [Wordings(_dependencies(entry, str), _dependencies(entry, statements.title))],
        "Note": [Sentence((statement.note,))] if statement.note else [],
    }
    return [
        Wordings([Headline(headline), Section("Statement", said)], [Section(title, said)]),
        *(Section(name, body, "small") for name, body in remarks.items()),
    ]


def _dependencies(entry: Entry, cited: Callable[[str], str]) -> Document:
    def names(ids: Sequence[str]) -> str:
        return ", ".join(map(cited, ids))

    user = "It" if entry.statement.source else "The written proof"
    repairs = entry.statement.repairs.items()
    return [
        f"{user} uses {names(entry.uses)}." if entry.uses else None,
        *(
            f"Its use of the false {cited(false)} is replaced by {names(repair)}."
            for false, repair in repairs
        ),
        f"The check rests on {names(entry.outcome.rested_on)}." if entry.outcome.rested_on else None,
    ]
