"""Names: their one spelling, and which of them may be multiplied by standing side by side."""

import keyword
import re

import sympy as sp

from symcalib.model import vocabulary
from symcalib.reading.refusal import Refusal, quoted

GREEK = {letter: name for name, letter in vocabulary.GREEK.items()}
_VARIANTS = {"lambda": "lamda", "lambda_": "lamda"} | {
    f"var{name}": name for name in ("epsilon", "theta", "kappa", "rho", "sigma", "phi")
}
GREEK_WORDS = frozenset({*GREEK.values(), *_VARIANTS})

CONSTANTS: dict[str, sp.Basic] = {
    **dict.fromkeys(("e", "E"), sp.E),
    "pi": sp.pi,
    **dict.fromkeys(("oo", "inf", "Inf", "infty", "infinity", "Infinity"), sp.oo),
    **dict.fromkeys(("True", "true"), sp.true),
    **dict.fromkeys(("False", "false"), sp.false),
}

# SymPy could not read the JSON output back if a parameter had one of these names.
_TAKEN = frozenset({*keyword.kwlist, "Symbol", "Function", "CRootOf", "nan", "NaN", "zoo"})

_LETTER = rf"(?:{'|'.join(sorted(GREEK_WORDS))}|[A-Za-z])"
_SHORT = re.compile(rf"{_LETTER}[0-9]*(?:_\w+)?")
_FACTOR = rf"(?:{_LETTER}(?:_?[0-9]+)?|exp|log|ln|tanh|sqrt)"


def canonical(word: str) -> str:
    """`lambda` is a Python keyword, so it is spelt `lamda`, as in SymPy; `varphi` is `phi`."""
    head, bar, subscript = word.partition("_")
    return _VARIANTS.get(word) or _VARIANTS.get(head, head) + bar + _VARIANTS.get(subscript, subscript)


def is_short(name: str) -> bool:
    """One Latin or Greek letter, perhaps with a subscript."""
    return _SHORT.fullmatch(name) is not None


def as_product(name: str, letter: str) -> str | None:
    """`k*t` for the name `kt` and the letter `t`: what the name would mean with a sign left out."""
    if is_short(name):
        return None
    if match := re.fullmatch(rf"({_FACTOR})({letter})|({letter})({_FACTOR})", name):
        first, second = filter(None, match.groups())
        return f"{first}*{second}" if is_short(first) else f"{first}({second})"
    return None


def parameter(name: str) -> sp.Symbol:
    if name in _TAKEN or name in CONSTANTS:
        product = as_product(name, "[st]")
        advice = f"write {product} for a product" if product else "choose another"
        raise Refusal(f"{quoted(name)} cannot be the name of a parameter; {advice}")
    return sp.Symbol(name)
