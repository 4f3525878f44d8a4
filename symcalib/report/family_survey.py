"""M̲ and M̄ of a family, and the facts about it, as text, JSON and LaTeX."""

import sympy as sp

from symcalib.model.errors import is_internal
from symcalib.model.sentence import Sentence, say
from symcalib.model.survey import BoundsAnswer, FamilyFacts
from symcalib.model.symbols import t
from symcalib.report import prose
from symcalib.report.documents import (
    FORMAT,
    Document,
    check_fields,
    family_fields,
    source,
    step_fields,
    symbolic_fields,
)
from symcalib.report.latex_document import display, paragraph
from symcalib.report.notation import as_source, as_text, sentence_source, sentence_text
from symcalib.report.reasons import no_verdict
from symcalib.report.text import numbered_steps, section
from symcalib.terms import Formula

_NORMS = {
    "distinguishing": "Distinguishing norms t",
    "only_positive": "One-sided norms t, with only positive robust hypotheses",
    "only_negative": "One-sided norms t, with only negative robust hypotheses",
    "vacuous": "Vacuous norms t, where every hypothesis straddles",
}
_CRITERIA = {
    "theorem-7": "Theorem 7, so every loss is calibrated",
    "lemma-26": "Lemma 26",
    "lemma-28": "Lemma 28",
    "lemma-general-criterion": "the general criterion",
}
_NUMBERING = "Numbered statements are those of Awasthi, Mao, Mohri and Zhong (2021)."


def bounds_headline(answer: BoundsAnswer) -> str:
    if answer.lower is not None:
        return f"M̲ = {as_text(answer.lower)}\nM̄ = {as_text(answer.upper)}"
    return no_verdict(answer.reason) if answer.reason else "M̲ and M̄ can be anything"


def bounds_text(answer: BoundsAnswer, facts: FamilyFacts) -> str:
    sections = [
        section("Notes", map(sentence_text, answer.notes)),
        section("Setting", map(sentence_text, prose.hypotheses(answer.problem, answer.assumptions))),
        section("Derivation", numbered_steps(answer.steps)),
        section("The family", map(sentence_text, _facts(facts))),
        section("Checks", _checks(answer, facts)),
    ]
    return "\n\n".join([bounds_headline(answer), *filter(None, sections)])


def bounds_document(answer: BoundsAnswer, facts: FamilyFacts) -> Document:
    return {
        "format": FORMAT,
        "lower": source(answer.lower),
        "upper": source(answer.upper),
        "reason": answer.reason or facts.reason,
        "internal_error": is_internal(answer.reason),
        **family_fields(answer.problem),
        "assumptions": [as_source(assumption) for assumption in answer.assumptions],
        "symmetric": source(facts.symmetric),
        "regular": source(facts.regular),
        "norms": facts.norms and {name: as_source(where) for name, where in facts.norms.items()},
        "criterion": facts.criterion,
        "steps": [step_fields(step) for step in answer.steps],
        "notes": [sentence_source(note) for note in answer.notes],
        "checks": {
            **check_fields(answer.symbolic, answer.random),
            "family": facts.symbolic and symbolic_fields(facts.symbolic),
        },
    }


def bounds_latex(answer: BoundsAnswer, facts: FamilyFacts) -> str:
    blocks = ["\n".join(map(paragraph, prose.hypotheses(answer.problem, answer.assumptions)))]
    if answer.lower is None:
        blocks.append(paragraph(Sentence((f"{bounds_headline(answer).rstrip('.')}.",))))
    else:
        blocks.append(
            "\n".join(
                [
                    paragraph(say("The least value M̲ of f on the ball is")),
                    display(answer.lower),
                    paragraph(say("and the greatest value M̄ is")),
                    display(answer.upper, "."),
                ]
            )
        )
    blocks += map(paragraph, answer.notes)
    if answer.steps:
        items = [f"\\item {paragraph(step.result)}" for step in answer.steps]
        blocks.append("\n".join([r"\begin{enumerate}", *items, r"\end{enumerate}"]))
    blocks += [paragraph(Sentence((line,))) for line in _checks(answer, facts)]
    return "\n\n".join([*blocks, "\n".join(map(paragraph, [*_facts(facts), say(_NUMBERING)]))])


def _checks(answer: BoundsAnswer, facts: FamilyFacts) -> list[str]:
    return [*prose.checks(answer.symbolic, answer.random), *prose.replayed("The family", facts.symbolic)]


def whether(condition: Formula | None) -> Sentence:
    plain = {None: "undecided", sp.true: "yes", sp.false: "no"}
    return say(plain.get(condition, "if and only if {condition}"), condition=condition)


def _which(norms: Formula) -> Sentence:
    """A condition on the parameters alone selects every norm or none."""
    if norms is sp.true:
        return say("all")
    return say("{norms}" if norms.has(t) else "all if {norms}, and otherwise none", norms=norms)


def _facts(facts: FamilyFacts) -> list[Sentence]:
    norms = [
        say(f"{_NORMS[name]}: {{where}}.", where=_which(where))
        for name, where in (facts.norms or {}).items()
        if where is not sp.false
    ]
    criterion = "undecided" if facts.criterion is None else _CRITERIA.get(facts.criterion, facts.criterion)
    return [
        say("Symmetric: {answer}.", answer=whether(facts.symmetric)),
        say("Regular (Definition 6): {answer}.", answer=whether(facts.regular)),
        *(norms or [say("Norms: undecided.")]),
        say("Criterion: {criterion}.", criterion=criterion),
        *([say("What is undecided stopped here: {reason}.", reason=facts.reason)] if facts.reason else []),
    ]
