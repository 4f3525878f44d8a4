"""LaTeX commands that a Python or TOML string has taken for escapes: "\\nu" is a line break and a u."""

import re

from symcalib.reading.refusal import Refusal

# Line breaks and tabs are also layout, so they count only before the rest of a command.
_AFTER_BREAK = r"(?:u|eq|eg|ot|otin|otag|onumber|abla|[gl]eq|gtr|less|icefrac|ewline|e(?!\s*[*^]))"
_AFTER_TAB = r"(?:au|heta|anh?|imes|frac|ext[a-z]*|ilde|op?|ag|riangleq|hinspace)"
_EATEN = re.compile(rf"(?:\n{_AFTER_BREAK}|\t{_AFTER_TAB})(?![A-Za-z])|[\a\x08\f\r\v][A-Za-z]")
_LAYOUT = re.compile(rf"\n(?={_AFTER_BREAK}(?![A-Za-z]))|\n[ \t]*\t(?={_AFTER_TAB}(?![A-Za-z]))")
_LETTERS = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))


def refuse_eaten_commands(text: str) -> None:
    if found := _EATEN.search(text):
        command = f"\\{_LETTERS[found[0][0]]}{found[0][1:]}"
        raise Refusal(
            f"the backslash of {command} was taken for an escape; "
            "use single quotes in TOML, and a raw string in Python",
            found.start(),
        )


def with_layout_kept(file_text: str) -> str:
    """A file's own line breaks and indents are layout. A space after them tells them from escapes."""
    return _LAYOUT.sub(r"\g<0> ", file_text)
