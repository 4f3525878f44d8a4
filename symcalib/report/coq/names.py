"""Coq identifiers for the user's symbols, which can neither inject text nor shadow a name."""

import re
import unicodedata
from collections.abc import Iterable

import sympy as sp

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon chi psi "
    "omega"
)
_LETTERS = "|".join(["[A-Za-z]", *_GREEK.split(), *_GREEK.title().split()])
# Every other name that a certificate uses is a longer word, and none ends in a prime.
_PLAIN = re.compile(f"(?![dnt]$|[INOQRSZ])({_LETTERS})(_?[0-9]+)?")
_LONGEST = 40


def identifiers(symbols: Iterable[sp.Symbol]) -> dict[sp.Symbol, str]:
    """A letter keeps its name. Any other gets a prime, and a number if it is still not distinct."""
    found: dict[sp.Symbol, str] = {}
    for symbol in sorted(dict.fromkeys(symbols), key=lambda x: not _PLAIN.fullmatch(x.name)):
        stem = _spelled(symbol.name)
        names = [stem] if _PLAIN.fullmatch(stem) else []
        names += [f"{stem}'", *(f"{stem}_{i}'" for i in range(2, len(found) + 2))]
        found[symbol] = next(name for name in names if name not in found.values())
    return found


def _spelled(name: str) -> str:
    def letter(character: str) -> str:
        words = unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split()
        if words[:1] == ["GREEK"]:
            return words[-1].title() if character.isupper() else words[-1].lower()
        return character

    text = "".join(map(letter, unicodedata.normalize("NFKD", name)))
    text = "_".join(re.findall("[A-Za-z0-9]+", text))[:_LONGEST]
    return text if text[:1].isalpha() else f"x{text}"
