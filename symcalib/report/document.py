"""The tree that every format prints.

A `Sentence` is a paragraph of prose and terms. A `str` is one of literal text, such as what a user typed. A
list holds blocks that run on without a gap. `None`, and a section or list with nothing in it, print nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import sympy as sp

from symcalib.model.derivation import Step
from symcalib.model.sentence import Sentence

Block: TypeAlias = (
    "Sentence | str | Step | Headline | Prose | Display | Latex | Section | Proof | Items | Listing | Table"
    " | Paragraph | Lead | Grid | Wordings | Once | Theorem | Citing | Lemmas | list[Block] | None"
)
Document: TypeAlias = Sequence[Block]


@dataclass(frozen=True)
class Headline:
    """It stays on one line, so that a script can take it."""

    words: Sentence | str


@dataclass(frozen=True)
class Prose:
    """The project's own writing, in which *stars* emphasise, and a statement's id or number cites it."""

    words: Sentence
    uses: tuple[str, ...] = ()  # the lemmas that an export must then state and prove


@dataclass(frozen=True)
class Paragraph:
    """Sentences that run on, around any grids among them."""

    body: Document


@dataclass(frozen=True)
class Lead:
    """The words that open a part of a proof, such as "Case 2:"."""

    words: str


@dataclass(frozen=True)
class Grid:
    """A small table of formulas, which stays in one piece."""

    rows: Sequence[Sequence[Sentence]]  # the first is the head


@dataclass(frozen=True)
class Display:
    term: sp.Basic
    ending: str = ""  # the sentence's punctuation


@dataclass(frozen=True)
class Latex:
    """Typeset by hand, and left out of every other format."""

    source: str


@dataclass(frozen=True)
class Section:
    """A terminal shows every style alike. On a page, running text and remarks do without the title."""

    title: str
    body: Document
    style: Literal["titled", "running", "remarks", "small"] = "titled"


@dataclass(frozen=True)
class Theorem:
    """A numbered statement on a page. Only what was proved may be one."""

    kind: Literal["proposition", "theorem", "lemma"]
    body: Document
    name: str | None = None
    label: str | None = None


@dataclass(frozen=True)
class Citing:
    """On a page, a sentence whose `{}` lists statements, or the labels of earlier propositions."""

    words: str
    ids: Sequence[str]


@dataclass(frozen=True)
class Once:
    """A definition, which a page gives only where it first occurs."""

    words: Sentence | Latex
    topic: str | None = None  # of definitions that have several wordings


@dataclass(frozen=True)
class Lemmas:
    """What stands before the lemmas that end a page, in place of their usual heading and notation."""

    opening: Document
    has_signs: bool = True  # whether it defines the kinds of hypothesis, which cells do without


@dataclass(frozen=True)
class Proof:
    body: Document


@dataclass(frozen=True)
class Items:
    items: Document
    numbered: bool = False


@dataclass(frozen=True)
class Listing:
    """Labels, each with its entry beside it."""

    rows: Sequence[tuple[str, Block]]


@dataclass(frozen=True)
class Table:
    title: str
    rows: Sequence[Sequence[Sentence | str]]  # the first is the head


@dataclass(frozen=True)
class Wordings:
    """Where a terminal wants the result at a glance, and a paper wants it stated in full."""

    brief: Document = ()
    formal: Document = ()
