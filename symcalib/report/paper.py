"""The audit as text, JSON and LaTeX."""

from collections import Counter
from collections.abc import Callable, Sequence
from textwrap import fill

from symcalib.model.audit import Entry
from symcalib.model.errors import is_internal
from symcalib.model.sentence import Sentence, joined
from symcalib.report import statements
from symcalib.report.documents import FORMAT, Document
from symcalib.report.latex_document import paragraph
from symcalib.report.notation import as_source, escape_latex, sentence_text
from symcalib.report.reasons import alarm
from symcalib.report.text import WIDTH, section

_PAPER = "Awasthi, Mao, Mohri and Zhong, A Finer Calibration Analysis for Adversarial Robustness (2021)"
_READING = "Every statement is read in dimension 2 or more, with 0 < γ < 1 and s = w·x for a unit vector w."


def audit_text(entries: Sequence[Entry], in_detail: bool) -> str:
    headline = alarm(each.outcome.reason for each in entries)
    if in_detail:
        notation = statements.notation(
            [x for each in entries for x in (each.statement, each.correction) if x]
        )
        blocks = [*headline, *map(_detail, entries), section("Notation", map(sentence_text, notation))]
        return "\n\n".join(filter(None, blocks))
    width = max(len(each.id) for each in entries)
    rows = [
        fill(
            f"  {each.id:{width}}  {each.verdict:9}  {_how(each)}",
            WIDTH,
            subsequent_indent=" " * (width + 15),
            break_on_hyphens=False,
        )
        for each in entries
    ]
    hint = "`symcalib paper ID` shows a statement with its evidence."
    return "\n\n".join(
        [*headline, fill(summary(entries), WIDTH, break_on_hyphens=False), "\n".join(rows), hint]
    )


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
    sentences = [f"Refuted: {refuted}."] * bool(refuted) + [f"Not as recorded: {surprising}."] * bool(
        surprising
    )
    return " ".join([*sentences, *[f"{'Otherwise' if refuted else 'Statements'}: {others}."] * bool(others)])


def audit_document(entries: Sequence[Entry], seed: int) -> Document:
    return {
        "format": FORMAT,
        "seed": seed,
        "internal_error": any(is_internal(each.outcome.reason) for each in entries),
        "statements": [_fields(each) for each in entries],
    }


def audit_latex(entries: Sequence[Entry]) -> str:
    notation = statements.notation([x for each in entries for x in (each.statement, each.correction) if x])
    opening = Sentence((f"Statements of {_PAPER}, restated and checked by symcalib. {_READING}",))
    blocks = [rf"\noindent {paragraph(joined([opening, *notation]))}"]
    for each in entries:
        heading = escape_latex(statements.title(each.id)) + ", which is false" * (each.verdict == "refuted")
        first, *formulas = map(paragraph, statements.stated(each.statement))
        items = "\n".join([r"\begin{enumerate}", *(rf"\item {x}" for x in formulas), r"\end{enumerate}"])
        blocks.append(rf"\bigskip\noindent\textbf{{{heading}.}} {first}" + f"\n{items}" * bool(formulas))
        remarks = " ".join(
            rf"\emph{{{name}.}} {paragraph(joined(said))}"
            for name, said in _remarks(each, statements.title).items()
        )
        blocks += [rf"\smallskip\noindent{{\small {remarks}\par}}"] * bool(remarks)
    return "\n\n".join(blocks)


def _fields(entry: Entry) -> Document:
    statement, outcome = entry.statement, entry.outcome
    found = outcome.counterexample
    return {
        "id": entry.id,
        "uses": list(entry.uses),
        "verdict": entry.verdict,
        "evidence": entry.evidence,
        "as_recorded": entry.as_recorded,
        "statement": sentence_text(joined(statements.stated(statement))),
        "latex": " ".join(map(paragraph, statements.stated(statement))),
        "findings": [sentence_text(each) for each in outcome.findings],
        "counts": dict(outcome.counts),
        "counterexample": found and {name: as_source(value) for name, value in found.items()},
        "correction": statement.correction,
        "checked_with": list(outcome.rested_on),
        "source": statement.source,
        "note": statement.note,
        "reason": outcome.reason,
        "internal_error": is_internal(outcome.reason),
    }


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


def _detail(entry: Entry) -> str:
    sections = {"Statement": statements.stated(entry.statement), **_remarks(entry)}
    headline = f"{entry.id}: {entry.verdict}, {_how(entry)}" + " (not as recorded)" * (not entry.as_recorded)
    return "\n\n".join(
        [headline, *(section(name, map(sentence_text, said)) for name, said in sections.items())]
    )


def _remarks(entry: Entry, cited: Callable[[str], str] = str) -> dict[str, list[Sentence]]:
    statement, outcome = entry.statement, entry.outcome

    def words(*texts: str | None) -> list[Sentence]:
        return [Sentence((text,)) for text in texts if text]

    def names(ids: Sequence[str]) -> str:
        return ", ".join(map(cited, ids))

    user = "It" if statement.source else "The written proof"
    label = {"proved": "Proved", "instances": "Checked on instances"}.get(entry.evidence, "Not checked")
    remarks = {
        "Refuted" if entry.verdict == "refuted" else label: [
            *outcome.findings,
            *words(statement.source and f"The proof is in {statement.source}."),
            *words(outcome.reason and f"The check did not finish: {outcome.reason}."),
        ],
        "Correction": statements.stated(entry.correction) if entry.correction else [],
        "Dependencies": words(
            f"{user} uses {names(entry.uses)}." if entry.uses else None,
            *(
                f"Its use of the false {cited(false)} is replaced by {names(repair)}."
                for false, repair in statement.repairs.items()
            ),
            f"The check rests on {names(outcome.rested_on)}." if outcome.rested_on else None,
        ),
        "Note": words(statement.note),
    }
    return {name: said for name, said in remarks.items() if said}
