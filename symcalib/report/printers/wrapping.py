"""Lines of text that end between words where they can, and otherwise at a formula's weakest joint."""

import unicodedata

_RELATIONS = {"<", "≤", "=", "≠", "≥", ">", "∈"}
_SIGNS = {"+", "−"}


def wrapped(text: str, width: int, first_indent: str, indent: str) -> str:
    """A word that is wider than a line is left whole."""
    words = text.split(" ")
    costs = _costs(words)
    lines, start, margin = [], 0, first_indent
    while start < len(words):
        end, filled, choices = start + 1, len(margin) + _columns(words[start]), []
        while end < len(words) and filled + 1 + _columns(words[end]) <= width:
            choices += [end] * (filled >= width // 2)
            filled += 1 + _columns(words[end])
            end += 1
        if end < len(words):
            end = min(reversed([*choices, end]), key=costs.__getitem__)
        lines.append(margin + " ".join(words[start:end]).strip())
        start, margin = end, indent
    return "\n".join(lines)


def _costs(words: list[str]) -> list[int]:
    """What it costs to begin a line with each word."""
    costs, depth, previous = [], 0, ""
    for word in words:
        if previous in _RELATIONS | _SIGNS:
            joint = 8
        elif previous.endswith("}") and word not in _RELATIONS:
            joint = 5  # between an infimum and its body
        else:
            joint = 1 if word in _RELATIONS else 2 if word in _SIGNS else 0
        costs.append(3 * depth + joint + 2 * (depth > 0 and not previous.endswith((",", ";", ":"))))
        depth = max(0, depth + sum(map(word.count, "([{")) - sum(map(word.count, ")]}")))
        previous = word
    return costs


def _columns(word: str) -> int:
    return sum(not unicodedata.combining(character) for character in word)
