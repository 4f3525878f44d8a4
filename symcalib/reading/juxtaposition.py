"""Text that only looks like a product: 2.0f, z[0], and an equation's number."""

import re

from symcalib.reading.cursor import Cursor
from symcalib.reading.refusal import Refusal, quoted
from symcalib.reading.tokens import EQUATION_NUMBER, WIDE_SPACE, is_latex

# The letters that are also usual factors count only after a numeral that nobody would write as a factor.
_TYPED_NUMBER = re.compile(
    r"[0-9.eE+-]+(?:[fF](?:[0-9]+|(?![\w(]))|(?:L|LL|ll|[uU][lL]+|[ijJ]|[diu](?:0|8|16|32|64))\b)"
    r"|(?:[01]|[0-9]*\.0*)[dDlU]\b|[01]u\b|0[xXbo]\w*"
)
_INDEX = r"\s*(?:[ijkn]|idx|index)\s*(?:[-+]\s*[0-9]+\s*)?"
_SUBSCRIPT = re.compile(rf"(?:\[(?:\s*-?\s*\w+\s*|{_INDEX})\]|\(\s*[ij]\s*\))(?!\s*(?:[_^]\s*\{{?\+|[₊⁺]))")
_SLICE = re.compile(r"\[[^\[\]()]*(?::|\.\.\.)")
_REMARK = re.compile(EQUATION_NUMBER)


def refuse_false_product(cursor: Cursor, text: str) -> None:
    """The cursor is at a factor that has no sign before it."""
    previous, token = cursor.peek(-1), cursor.token
    if _REMARK.match(text, token.start):
        raise Refusal(
            "this may be the number of an equation, or an index; leave it out, or write * before it",
            token.start,
        )
    if WIDE_SPACE.search(text, previous.stop, token.start) and token.kind not in ("indicator", "number"):
        raise Refusal("a wide space may set off a remark; leave the remark out, or write *", token.start)
    if _SUBSCRIPT.match(text, token.start) or _SLICE.match(text, token.start) or _is_mask(cursor, text):
        raise Refusal(
            "this may be an index or a mask; give the loss of one example, or write * for a product",
            token.start,
        )
    typed = previous.kind == "number" and _TYPED_NUMBER.match(text, previous.start)
    if typed and token.kind == "word" and not is_latex(text) and not _stands_alone(token.text, text):
        raise Refusal(
            f"{quoted(typed[0])} may be a number with a type, or a product; "
            f"write a plain decimal, or {previous.text}*{token.text}",
            previous.start,
        )


def _is_mask(cursor: Cursor, text: str) -> bool:
    """z[z < 1] picks entries, where c[z < 1] is c times an indicator."""
    name = cursor.peek(-1)
    if name.kind != "word" or cursor.token.kind != "[" or not cursor.touches_previous() or is_latex(text):
        return False
    inside = text[cursor.token.stop :].partition("]")[0]
    return _stands_alone(name.text, inside) and any(sign in inside for sign in "<>=")


def _stands_alone(name: str, text: str) -> bool:
    return re.search(rf"(?<![\w.]){re.escape(name)}(?!\w)", text) is not None
