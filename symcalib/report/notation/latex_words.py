"""Words for pdflatex: special characters are escaped, and Unicode notation becomes mathematics."""

import re
import unicodedata

from symcalib.model.vocabulary import GREEK


def greek_command(name: str) -> str:
    return r"\lambda" if name == "lamda" else f"\\{name}"


def _commands(table: str) -> dict[str, str]:
    return {entry[0]: f"\\{entry[1:]}" for entry in table.split()}


_OPERATORS = {sign: sign for sign in "=+<>"} | {"−": "-"}
_OPERATORS |= _commands(
    "≤le ≥ge ≠ne ≈approx ≡equiv ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap ·cdot ×times ±pm ∘circ "
    "→to ←leftarrow ↦mapsto ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↔leftrightarrow ∧wedge ∨vee"
)
_SYMBOLS = {letter: greek_command(name) for name, letter in GREEK.items()} | {"|": "|"}
_SYMBOLS |= _commands(
    "‖| ∞infty ∀forall ∃exists ¬neg √surd ∑sum ∅emptyset ∂partial ⟨langle ⟩rangle ϕphi ϵepsilon "
    "ℝmathbb{R} 𝔼mathbb{E} 𝟙mathbf{1} ℋmathcal{H} 𝒞mathcal{C} ℛmathcal{R} 𝒳mathcal{X}"
)
_MARKS = _commands("\u0332underline \u0331underline \u0304overline \u0305overline \u0302hat \u0303tilde")
_RAISED, _LOWERED, _FRACTIONS = "⁰¹²³⁴-⁹⁺⁻ⁿⁱᵈᵖ′", "₀-₉₊₋ₐᵢⱼₖₙₚₜₓ", "¼½¾⅐-⅞"

_ACCENTS = _commands("\u0300` \u0301' \u0302^ \u0303~ \u0308\" \u030cv \u0327c")
_ESCAPED = {special: f"\\{special}" for special in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": "{`}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\ldots{}",
    "§": r"\S{}",
    "\u00a0": "~",
}
_ESCAPED |= {x: f"{name}{{}}" for x, name in _commands("ßss øo ØO łl ŁL æae ÆAE œoe ŒOE åaa ÅAA ıi").items()}

_OPERATOR = f"[{re.escape(''.join(_OPERATORS))}]"
_MARK = f"[{''.join(_MARKS)}]"
_SIGN = f"[{re.escape(''.join(_SYMBOLS))}{_RAISED}{_LOWERED}{_FRACTIONS}]|{_OPERATOR}"
_LONE_LETTER = r"(?<![A-Za-zÀ-ž'’])[A-Za-z](?![A-Za-zÀ-ž'’])"
TERM = "\ufffc"  # stands for a term among words

_SMALL = rf"(?:(?:{_SIGN}|{_LONE_LETTER}){_MARK}*|[0-9]++(?:\.[0-9]++)?|[()/{TERM}])"
_SPACE = rf" (?={_OPERATOR})|(?<={_OPERATOR}) (?={_SMALL}|\[)"
_ENTRY = rf"{_SMALL}(?:{_SMALL}|{_SPACE}){{0,30}}"
_ATOM = rf"(?:[\[(]{_ENTRY}(?:, {_ENTRY})+[\])]|{_SMALL})"
# Signs, single letters, numbers and intervals that touch, or have an operator between them.
# These take long to compile, so that waits until they are used.
_RUN = rf"{_ATOM}(?:{_ATOM}|{_SPACE})*"
_NOTATION = f"{_SIGN}|{_MARK}"
_NOTATION_OR_LETTER = f"{_SIGN}|{_MARK}|{TERM}|^(?![aAI]$).*[A-Za-z]"
_PIECE = f"(?s)(?:([{_RAISED}]+)|([{_LOWERED}]+)|([{_FRACTIONS}])|(.))({_MARK}*)"


def escape_latex(text: str) -> str:
    """Any text, as LaTeX that prints it."""
    pieces = alternating(text.replace(TERM, "\ufffd"), _NOTATION)
    return "".join(f"${piece}$" if place % 2 else piece for place, piece in enumerate(pieces))


def alternating(text: str, is_mathematics: str = _NOTATION_OR_LETTER) -> list[str]:
    """Words and mathematics in turn, in LaTeX, with words first and last. A lone letter is a variable."""
    text = unicodedata.normalize("NFC", text)
    pieces, position = [], 0
    for run in re.finditer(_RUN, text):
        if re.search(is_mathematics, run[0]):
            pieces += [_plain(text[position : run.start()]), _mathematics(run[0])]
            position = run.end()
    first, *others = *pieces, _plain(text[position:])
    return ["{}" * first.startswith(("[", "*")) + first, *others]  # a \\ before it would take them


def name_in_mathematics(name: str) -> str:
    """A name of several letters, or in the paper's notation (M̲), for use inside a formula."""
    if re.fullmatch(r"\w+", name, re.ASCII):
        return rf"\mathit{{{_plain(name)}}}"
    is_notation = re.fullmatch(_RUN, name) and TERM not in name
    return f"{{{_mathematics(name)}}}" if is_notation else rf"\text{{{escape_latex(name)}}}"


def _plain(text: str) -> str:
    unjoined = re.split("(?<=-)(?=-)", text)  # TeX would set -- as a dash
    return "{}".join("".join(map(_character, stretch)) for stretch in unjoined)


def _character(character: str) -> str:
    if character in _ESCAPED:
        return _ESCAPED[character]
    if character.isascii():
        return character if character.isprintable() else " "
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"U+{ord(character):04X}"


def _mathematics(run: str) -> str:
    pieces: list[str] = []
    scripts = ""  # those that the latest letter has; TeX allows one of each
    for raised, lowered, fraction, sign, marks in re.findall(_PIECE, run):
        plain = unicodedata.normalize("NFKC", raised + lowered + fraction).replace("−", "-")
        if raised or lowered:
            script = "^" if raised else "_"
            plain = plain.replace("′", r"\prime ")
            pieces.append(f"{'{}' if script in scripts else ''}{script}{{{plain}}}")
            scripts += script
            continue
        scripts = ""
        piece = (_OPERATORS | _SYMBOLS).get(sign, sign) or r"\tfrac{{{}}}{{{}}}".format(*plain.split("⁄"))
        for mark in marks:
            piece = f"{_MARKS[mark]}{{{piece}}}"
        if pieces and re.fullmatch(r"\\[A-Za-z]+", pieces[-1]) and (piece[0].isalpha() or piece == TERM):
            pieces.append(" ")
        pieces.append(piece)
    return "".join(pieces)
