"""Text that only looks like arithmetic: 2.0f, z[0], z^{(i)}, a second line, and an equation's number."""

import re

from symcalib.reading.cursor import Cursor
from symcalib.reading.functions import lookup
from symcalib.reading.refusal import Refusal, quoted
from symcalib.reading.tokens import CLOSING, EQUATION_NUMBER, NAMED, WIDE_SPACE, is_latex

# The letters that are also usual factors count only after a numeral that nobody would write as a factor.
_TYPED_NUMBER = re.compile(
    r"[0-9.eE+-]+(?:[fF](?:[0-9]+|(?![\w(]))|(?:L|LL|ll|[uU][lL]+|[ijJ]|[diu](?:0|8|16|32|64))\b)"
    r"|(?:[01]|[0-9]*\.0*)(?:[dDhlMnqU]|lf|bf16)\b|[0-9]*\.[0-9]+d\b|[01]u\b|0[xXbo]\w*"
)
_INDEX = r"\s*-?\s*\w+\s*|\s*(?:[kn]|idx|index)\s*[-+]\s*[0-9]+\s*|(?=[^][]*\b[ij]\b)[^][<>=]*"
_SUBSCRIPT = re.compile(rf"(?:\[(?:{_INDEX})\]|\(\s*[ij]\s*\))(?!\s*(?:[_^]\s*\{{?\+|[₊⁺]))")
_ARRAYS = ("t", "x", "z")  # longer names are refused before any bracket
_SLICE = re.compile(r"\[[^\[\]()]*(?::|\.\.\.)")
_SUPERSCRIPT = re.compile(r"\^\s*(?:[ijT]\b|\{\s*(?:[ijT]|\(\s*[i-nt]\s*\))\s*\})|⁽[ⁱᵏᵐⁿᵗ]⁾|ⁱ")
_BRACKETED = re.compile(r"\^\s*\{\s*\(\s*\w+\s*\)\s*\}|⁽\w⁾")
# After a formula, and set off from it, also (P), (SVM), (0.1) and (A-1).
_NUMBER_AFTER = re.compile(
    rf"(?<![\w)}}]){EQUATION_NUMBER}|(?:{EQUATION_NUMBER}|(?<=\s\s)\([A-Z]+-[0-9]+\)"
    r"|(?<=\s)\((?:[A-Z][A-Za-z]*|[a-d]|[0-9]+[a-h]|0\.[0-9]+)\))[\s$.,]*\Z"
)
_NUMBER_BEFORE = re.compile(rf"\s*(?:{EQUATION_NUMBER}|[0-9]+\.)\s+")


def refuse_false_power(cursor: Cursor, text: str) -> None:
    """The cursor is at the mark of an exponent, after a name."""
    start = cursor.token.start
    if cursor.peek(-1).text in ("e", "E"):
        return
    if _SUPERSCRIPT.match(text, start):
        raise Refusal("this may be an index or a transpose; leave it out, or write ** for a power", start)
    if raised := _BRACKETED.match(text, start):
        cursor.remarks.append(f"{raised[0]} is taken for a power; leave it out if it is an index")


def refuse_false_product(cursor: Cursor, text: str) -> None:
    """The cursor is at a factor that has no sign before it."""
    previous, token = cursor.peek(-1), cursor.token
    leads = _NUMBER_BEFORE.fullmatch(text, 0, token.start)
    if leads or _NUMBER_AFTER.match(text, token.start):
        raise Refusal(
            "this may be the number of an equation, or an index; leave it out, or write * for a product",
            0 if leads else token.start,
        )
    if token.kind in NAMED and "\n" in text[previous.stop : token.start] and _is_outermost(cursor, text):
        raise Refusal("this line may begin another statement; give one formula, or write *", token.start)
    if WIDE_SPACE.search(text, previous.stop, token.start) and token.kind not in ("indicator", "number"):
        raise Refusal("a wide space may set off a remark; leave the remark out, or write *", token.start)
    is_mask = _is_mask(cursor, text)
    if is_mask and previous.text == "t":
        cursor.remarks.append("the condition after t is taken for an indicator, and not for a mask")
    elif is_mask or _SUBSCRIPT.match(text, token.start) or _SLICE.match(text, token.start):
        raise Refusal(
            "this may be an index or a mask; give the loss of one example, or write * for a product",
            token.start,
        )
    typed = previous.kind == "number" and _TYPED_NUMBER.match(text, previous.start)
    if not typed or token.kind != "word":
        return
    names = {each.text for each in cursor.tokens if each.kind in ("word", "name") and not lookup(each.text)}
    # The letter is a name if it also stands alone, or if there is no other to be the variable.
    is_name = "." not in previous.text if _stands_alone(token.text, text) else names <= {token.text, "e"}
    if previous.text.endswith((".", ".0")) or not (is_name or is_latex(text) or "^{" in text):
        raise Refusal(
            f"{quoted(typed[0])} may be a number with a type, or a product; "
            f"write a plain decimal, or {previous.text}*{token.text}",
            previous.start,
        )


def _is_outermost(cursor: Cursor, text: str) -> bool:
    """In code, a line break ends a statement unless a bracket is open."""
    start = cursor.token.start
    return not is_latex(text) and text.count("(", 0, start) == text.count(")", 0, start)


def _is_mask(cursor: Cursor, text: str) -> bool:
    """z[z < 1] picks entries, as z(z < 1) does in MATLAB, where c[z < 1] is c times an indicator."""
    name, opening = cursor.peek(-1), cursor.token
    if (
        name.kind != "word"
        or opening.kind not in ("[", "(")
        or not cursor.touches_previous()
        or is_latex(text)
    ):
        return False
    inside = text[opening.stop :].partition(CLOSING[opening.kind])[0]
    is_array = _stands_alone(name.text, inside) or (opening.kind == "[" and name.text in _ARRAYS)
    return is_array and any(sign in inside for sign in "<>=")


def _stands_alone(name: str, text: str) -> bool:
    return re.search(rf"(?<![\w.]){re.escape(name)}(?!\w)", text) is not None
