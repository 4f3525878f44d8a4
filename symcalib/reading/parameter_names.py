"""Whether a name in a flag is a parameter of the problem, a new one, or a slip."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

import sympy as sp

from symcalib.model.errors import InputError
from symcalib.model.symbols import G, Lambda, W
from symcalib.model.vocabulary import GREEK
from symcalib.reading.notices import notify
from symcalib.terms import Formula, sorted_symbols

# A script may set these for every family, whether or not the family has them.
_FAMILY_BOUNDS = frozenset({G, Lambda, W})
_LIKE_A_NORM = ("T", "x", "norm")
_ADVICE = {
    "eta": " (to ask at one eta, write --assume 'eta = VALUE')",
    "t": " (to ask at one norm, use --norm)",
    **dict.fromkeys(_LIKE_A_NORM, " (in an assumption, the norm of the input is t)"),
}


def suspect_names(assumption: Formula, known: set[sp.Symbol]) -> list[sp.Symbol]:
    """An assumption may bring in a name of its own, as rho > c does, unless it looks like a slip."""
    names = sorted_symbols(assumption)
    return names if known.isdisjoint(names) else slips(names, known)


def slips(names: Iterable[sp.Symbol], known: set[sp.Symbol]) -> list[sp.Symbol]:
    return [new for new in sorted_symbols(*names) if any(_is_slip(new.name, old.name) for old in known)]


def brought_in(assumptions: Iterable[Formula], known: set[sp.Symbol]) -> list[sp.Symbol]:
    """The names of those assumptions that need no other to introduce them."""
    return sorted_symbols(*(each for each in assumptions if each.free_symbols & (known | _FAMILY_BOUNDS)))


def notify_of_norms(new: Collection[sp.Symbol]) -> None:
    for name in (x for x in sorted_symbols(*new) if x.name in _LIKE_A_NORM):
        notify("assumption", name, [f"{name} is taken for a parameter; the norm of the input is t"])


def refuse_unknown(symbols: Iterable[sp.Symbol], known: set[sp.Symbol], flag: str) -> None:
    for symbol in symbols:
        if symbol not in known | _FAMILY_BOUNDS:
            raise unknown(symbol.name, known, flag)


def unknown(name: str, known: Iterable[sp.Symbol], flag: str) -> InputError:
    names = sorted(map(str, known))
    close = get_close_matches(name, names, n=1) or [n for n in names if n.lower() == name.lower()]
    hint = f"the parameters are {', '.join(names)}" if names else "it has none"
    hint = f"did you mean {close[0]}?" if close else hint
    return InputError(
        f"{flag} names {name}, which is no parameter of this problem; {hint}{_ADVICE.get(name, '')}"
    )


def _is_slip(new: str, old: str) -> bool:
    is_variant = new.startswith(f"{old}_") or any(letter.isdigit() for letter in new)
    is_other_letter = (
        new in GREEK and old in GREEK and GREEK[new].lower() != GREEK[old].lower()
    )  # beta, delta
    is_close = len(old) > 2 and bool(get_close_matches(new, [old], cutoff=0.66))
    return is_close and not (is_variant or is_other_letter)
