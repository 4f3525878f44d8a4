"""The project's own lemmas as documents: the appendix of an export, and the page of the manual."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

from symcalib.model.lemma import WrittenLemma
from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence
from symcalib.report.definitions import CITING
from symcalib.report.document import (
    Block,
    Document,
    Headline,
    Items,
    Lemmas,
    Proof,
    Prose,
    Section,
    Theorem,
    Wordings,
)

_KINDS = """There are these *kinds* of hypothesis: f is *low* if f ≤ 0 somewhere on the ball, which for a
continuous f means M̲ ≤ 0; *high* if f ≥ 0 somewhere there; and *straddles* if it is both. One that is not low
is *positive*, and one that is not high is *negative*."""
_ITS_LOSSES = f"{_KINDS} Its surrogate losses for y = +1 and y = −1 are L₊ and L₋"
_OWN_LETTERS = "Other letters in a lemma are its own."
_LOSSES = "The surrogate losses of f for y = +1 and y = −1 are L₊ and L₋"
_INPUT = """The input x has norm t, the dimension is at least 2, and y = +1 has probability η at x. M̲ and M̄
are the infimum and supremum of a hypothesis f on the ball of radius γ about x."""
_RISK = "and its *inner risk* is ηL₊ + (1 − η)L₋. It is *bad* if it does not minimise the inner risk of the"
NOTATION = f"{_INPUT} {_ITS_LOSSES}, {_RISK} 0/1 loss, the *target*. {_OWN_LETTERS}"
_NOTATION_OF_CELLS = f"{_INPUT} {_LOSSES}, {_RISK} *target*, and otherwise *good*. {_OWN_LETTERS}"

# With the lemmas of the solver's derivation only.
_MORE_NOTATION = """Write S = L₊ + L₋. The *ends* (l, r) of f are (M̲, M̄) for a supremum-based surrogate
and (f(x), f(x)) for a margin-based one. A family f(x) = h(s) is *unbroken* if h is continuous in s = w·x
and its weights together. Only the lemmas that say so need that."""

_INTRODUCTION = """The rules rest on these, besides the paper's statements. Each use has its hypotheses
proved, and its conclusion is tested by the random check. No machine has checked the proofs as they are
written here; `symcalib graph` shows which lemmas have a twin in Coq. This page is made from
`theorems/lemmas.toml`."""


def lemma_name(id: str) -> str:
    """The words "even part" for lemma-even-part."""
    return id.partition("-")[2].replace("-", " ")


def lemma_label(id: str) -> str:
    return f"symcalib:{id}"


def opening(own: Lemmas | None, has_steps: bool, lemmas: Sequence[WrittenLemma]) -> Block:
    """What stands before the lemmas of an export."""
    more = written(_MORE_NOTATION) if has_steps else []
    if own and not own.has_signs:
        more = [*written(_KINDS), *more] if any("straddl" in x.statement + x.proof for x in lemmas) else []
    return [*own.opening, *more] if own else _heading(NOTATION, *more)


def for_cells(problem: Problem) -> Block:
    """A written loss or target has lemmas that need no kinds of hypothesis, and no 0/1 loss."""
    own = Lemmas([_heading(_NOTATION_OF_CELLS)], has_signs=False)
    return None if problem.setting.is_about_signs else Wordings(formal=[own])


def after_a_setting(heading: Block, problems: Sequence[Problem]) -> Lemmas:
    """With what a section's setting leaves to be defined."""
    has_signs = any(each.setting.is_about_signs for each in problems)
    return Lemmas([heading, *written(f"{_ITS_LOSSES if has_signs else _LOSSES}. {_OWN_LETTERS}")], has_signs)


def _heading(notation: str, *more: Block) -> Section:
    return Section("The lemmas used", [CITING, *written(notation), *more])


def exported(id: str, lemma: WrittenLemma) -> Document:
    return [Theorem("lemma", written(lemma.statement), lemma_name(id), lemma_label(id)), *_proved(lemma)]


def page(lemmas: Mapping[str, WrittenLemma]) -> Document:
    stated = [[Section(id, written(x.statement)), *_proved(x)] for id, x in lemmas.items()]
    return [
        Headline("The project's own lemmas"),
        *written(_INTRODUCTION),
        *written(f"{NOTATION} {_MORE_NOTATION}"),
        *chain.from_iterable(stated),
    ]


def written(text: str) -> list[Block]:
    def prose(words: str) -> Prose:
        return Prose(Sentence((" ".join(words.split()),)))

    blocks: list[Block] = []
    for paragraph in text.strip().split("\n\n") if text else []:
        items = re.split(r"^\d\. ", paragraph, flags=re.MULTILINE)[1:]
        is_list = paragraph.startswith("1. ")
        blocks.append(Items(list(map(prose, items)), numbered=True) if is_list else prose(paragraph))
    return blocks


def _proved(lemma: WrittenLemma) -> Document:
    return [Proof(written(lemma.proof)), *written(lemma.remark)]
