"""A document as Markdown."""

import re

from symcalib.report.document import Block, Document, Headline, Items, Proof, Prose, Section, Table, Wordings
from symcalib.report.printers.text import line
from symcalib.report.printers.wrapping import wrapped

_WIDTH = 110


def markdown(document: Document) -> str:
    return "\n\n".join(filter(None, map(_printed, document)))


def _printed(block: Block) -> str:
    match block:
        case Headline():
            return f"# {_escaped(block)}"
        case Prose():
            return wrapped(line(block), _WIDTH, "", "")
        case Section(title, body, style):
            return markdown(body) if style == "running" else f"## {_escaped(title)}\n\n{markdown(body)}"
        case Proof(body):
            return f"*Proof.* {markdown(body)} ∎"
        case Items(items, numbered):
            return "\n".join(
                (f"{number}. " if numbered else "- ") + _printed(item).replace("\n", "\n   ")
                for number, item in enumerate(items, start=1)
            )
        case Wordings(brief):
            return markdown(brief)
        case Table(title, (head, *rows)):
            lines = (" | ".join(map(_escaped, row)) for row in (head, ["---"] * len(head), *rows))
            return "\n".join([f"**{_escaped(title)}**\n", *(f"| {each} |" for each in lines)])
    return _escaped(block)


def _escaped(block: Block) -> str:
    """A < with a space after it opens no tag."""
    return re.sub(r"[\\`*_\[\]|&~$#]|<(?! )", r"\\\g<0>", line(block))
