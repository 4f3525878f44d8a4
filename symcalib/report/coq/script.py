"""The lines of a proof script. Each step is a block under a comment, so that a line number names a step."""

import re
from collections.abc import Iterable

Lines = list[str]

_INDENT = "  "
_HEADING = re.compile(r" *\(\* (.*) \*\)")


def binder(names: list[str], kind: str = "R") -> str:
    return f" ({' '.join(names)} : {kind})" if names else ""


def block(lines: Iterable[str]) -> Lines:
    """Braces around the proof of one goal."""
    first, *rest = lines
    if not rest:
        return [f"{{ {first} }}"]
    return [f"{{ {first}", *indented(rest[:-1]), f"{_INDENT}{rest[-1]} }}"]


def indented(lines: Iterable[str]) -> Lines:
    return [_INDENT + line for line in lines]


def step(name: str, lines: Iterable[str]) -> Lines:
    """The name is this package's own text, with terms as `Syntax` prints them."""
    return [f"(* {name} *)", *indented(lines)]


def step_at(text: str, line: int) -> str:
    """The step that this line of Answer.v, counted from 1, belongs to."""
    names: list[str] = []
    depth = len(text)
    for each in reversed(text.splitlines()[: max(line, 0)]):
        code = each.lstrip(" {")
        if code and len(each) - len(code) < depth:
            depth = len(each) - len(code)
            if depth and (heading := _HEADING.fullmatch(code)):
                names.append(heading[1])
    return ", in ".join(names) or "the statement of the theorem"
