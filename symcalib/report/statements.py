"""A statement in words. They are made from the data that its check evaluates."""

import re

import sympy as sp

from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.setting import MARGIN, SUPREMUM
from symcalib.model.statement import PREMISES, Calibration, Consistency, Fact, Facts, Hypothesis, Statement
from symcalib.model.vocabulary import NOTATION
from symcalib.terms import Formula, subterms

FAMILIES = {
    "linear": "the linear family",
    "relu": "the family max(0, s) + b with |b| ≤ G",
    "glm": "a family g(s) + b with |b| ≤ G",
    "nn": "ReLU networks",
    "all": "all measurable functions",
}
SURROGATES = {each.sees_ball: each.name for each in (MARGIN, SUPREMUM)}  # by the flag `sup`


def title(name: str) -> str:
    """Theorem 16(1) for theorem-16.1. The project's own lemmas keep their ids."""
    found = re.fullmatch(r"([a-z]+)-(\d+)(?:\.(\d+))?(-corrected)?", name)
    if found is None:
        return name
    kind, number, part, corrected = found.groups()
    return f"{kind.capitalize()} {number}{f'({part})' * bool(part)}{', corrected' * bool(corrected)}"


def stated(statement: Statement) -> list[Sentence]:
    """One paragraph for the statement, and one for each of several formulas."""
    claim = statement.claim
    opening = [Sentence((statement.words,))] if statement.words else []
    if claim is None:
        return opening
    suppositions = [supposed(each) for each in claim.hypotheses]
    if not isinstance(claim, Facts):
        surrogate = "either surrogate" if claim.sup is None else f"the {SURROGATES[claim.sup]} surrogate"
        opening.append(say(f"Take {surrogate} on {FAMILIES.get(claim.family or '', 'any family')}."))
        suppositions += [say("the surrogate is calibrated")] * getattr(claim, "calibrated", False)
    if suppositions:
        opening.append(say("Suppose that {these}.", these=_listed(suppositions)))
    if isinstance(claim, Facts):
        facts = [_fact(each) for each in claim.facts]
        return [joined([*opening, *facts])] if len(facts) == 1 else [joined(opening), *facts]
    conclusion = _calibrated(claim.iff) if isinstance(claim, Calibration) else _consistent(claim)
    return [joined([*opening, conclusion])]


def supposed(hypothesis: Hypothesis) -> Sentence:
    return say("{words}", words=hypothesis.words or hypothesis.formula)


def _calibrated(iff: Formula) -> Sentence:
    if iff in (sp.true, sp.false):
        return say(f"Then it is {'not ' * (iff is sp.false)}calibrated.")
    return say("Then it is calibrated if and only if {iff}.", iff=iff)


def _listed(items: list[Sentence]) -> Sentence:
    """Semicolons, because the items have commas and "and" in them."""
    *first, last = items
    if len(first) == 1:
        return say("{first}, and that {last}", first=first[0], last=last)
    return say("{first}; and {last}", first=joined(first, "; "), last=last) if first else last


def notation(statements: list[Statement]) -> list[Sentence]:
    """The abbreviations that these statements use."""
    formulas: list[Formula] = []
    for claim in (each.claim for each in statements if each.claim):
        formulas += [each.formula for each in claim.hypotheses if each.words is None]
        formulas += [claim.iff] if isinstance(claim, Calibration) else []
        formulas += [x for fact in getattr(claim, "facts", ()) for x in (fact.where, fact.holds)]
    used = {node.func for formula in formulas for node in subterms(formula)}
    return [Sentence((words,)) for function, words in NOTATION.items() if function in used]


def _fact(fact: Fact) -> Sentence:
    template = "Always {holds}." if fact.where is sp.true else "If {where}, then {holds}."
    return say(template, where=fact.where, holds=fact.holds)


def _consistent(claim: Consistency) -> Sentence:
    premises = " and ".join(PREMISES[each] for each in claim.premises)
    result = f"it is {'not ' * (not claim.consistent)}consistent"
    if claim.against_margin:
        result = (
            "hypotheses whose supremum-based risks tend to the minimal margin-based risk have adversarial "
            "risks that tend to 0"
        )
    return say(f"Then, on each distribution for which {premises}, {result}.")
