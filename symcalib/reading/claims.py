"""Files of claims, in TOML."""

import os
import re
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import sympy as sp

from symcalib.model.audit import WrittenClaim
from symcalib.model.errors import InputError
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.model.symbols import s
from symcalib.reading.escapes import with_layout_kept
from symcalib.reading.expressions import read_formula, read_term
from symcalib.reading.notices import each_notice_once
from symcalib.reading.problems import read_problem
from symcalib.terms import sorted_symbols, substitute

_SHARED = ("id", "uses", "name", "source", "family", "link", "weight", "set", "assume", "p")
# For each kind of table, the keys that it must have and those that it may.
_KEYS = {
    "claim": (("loss", "condition"), (*_SHARED, "sup", "norm", "target")),
    "bounds": (("family", "lower", "upper"), _SHARED),
}
# An id is a LaTeX label, in which nothing can be escaped. These characters are plain in DOT and HTML too.
_ID = re.compile(r"(?: ?[\w.:+/()'-])+")
_LONGEST_ID = 100


def read_claims(path: str | os.PathLike[str]) -> list[WrittenClaim]:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a claims file is given by its path; this is {path!r}")
    file = os.fspath(path)
    try:
        text = Path(file).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{file} is not UTF-8 text; save it as UTF-8") from None
    return claims_in(text, file)


@each_notice_once()
def claims_in(text: str, file: str) -> list[WrittenClaim]:
    claims = []
    for kind, tables in _document(text, file).items():
        if kind not in _KEYS:
            raise InputError(f"{file}: unknown key {kind!r}; each claim begins with a line [[claim]]")
        if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
            raise InputError(f"{file}: each claim begins with a line [[{kind}]], in double brackets")
        for number, table in enumerate(tables, start=1):
            name = str(table.get("name", table.get("id", f"{kind} {number}")))
            try:
                claims.append(_claim(file, name, kind, table))
            except InputError as error:
                raise InputError(f"{file}, claim {name!r}: {error}") from None
    if not claims:
        raise InputError(f"{file} has no claims; each begins with a line [[claim]]")
    return claims


def _document(text: str, file: str) -> dict[str, Any]:
    try:
        # A decimal stays text, so that 0.1 is exactly 1/10.
        return tomllib.loads(with_layout_kept(text), parse_float=lambda number: number.replace("_", ""))
    except tomllib.TOMLDecodeError as error:
        hint = "Formulas and fractions go in quotes, and LaTeX in single quotes"
        if "\N{NO-BREAK SPACE}" in text:
            hint += ". The file has a no-break space, which TOML allows only in quotes"
        raise InputError(f"{file}{_claim_at(text, str(error))} is not valid TOML: {error}. {hint}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{file} has a value that is too long or too deeply nested") from None


def _claim_at(text: str, message: str) -> str:
    """The claim in which the line that the message names stands."""
    line = re.search(r"at line (\d+)", message)
    before = "\n".join(text.split("\n")[: int(line[1])]) if line else text
    if not (headers := list(re.finditer(r"^[ \t]*\[\[claim\]\]", before, re.MULTILINE))):
        return ""
    table = text[headers[-1].end() :].partition("[[")[0]
    named = re.search(r"""^[ \t]*name[ \t]*=[ \t]*(["'])(.*)\1""", table, re.MULTILINE)
    return f", in claim {named[2] if named else f'claim {len(headers)}'!r},"


def _claim(file: str, name: str, kind: str, table: dict[str, Any]) -> WrittenClaim:
    required, optional = _KEYS[kind]
    known = list(dict.fromkeys(required + optional))
    for key in table:
        if key not in known:
            close = get_close_matches(key.lower(), known, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
            raise InputError(f"unknown key {key!r}; {hint}")
    for key in required:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")
    values = table.get("set", {})
    if not isinstance(values, dict):
        raise InputError('set must be a table, as in set = { gamma = "1/2" }')
    flags: dict[str, Any] = {
        key: _text(table[key], key) for key in ("family", "link", "norm", "target", "p") if key in table
    }
    flags |= {key: _texts(table, key) for key in ("weight", "assume")}
    named: dict[str, Any] = {
        "id": _id(_text(table["id"], "id")) if "id" in table else None,
        "uses": tuple(each.strip() for each in _texts(table, "uses")),
        "title": name if "name" in table else None,
    }
    problem, _ = read_problem(
        _text(table.get("loss", 0), "loss"),
        sup=table.get("sup", False),
        values={symbol: _text(value, f"the value of {symbol}") for symbol, value in values.items()},
        plain_for="a claim on bounds" if kind == "bounds" else None,
        **flags,
    )
    if kind == "claim":
        written = table["condition"]
        condition = read_formula(
            str(written) if isinstance(written, bool) else _text(written, "condition"),
            "condition",
            is_claimed=True,
        )
        return WrittenClaim(file, name, problem, condition=_within(condition, problem, []), **named)
    if not isinstance(problem.family, ExpressionFamily):
        raise InputError(f"M̲ and M̄ have no formula on the family {problem.family.name}")
    variables = [s, *(weight.symbol for weight in problem.family.weights)]
    lower, upper = (
        _within(read_term(_text(table[key], key), key, is_claimed=True), problem, variables)
        for key in required[1:]
    )
    return WrittenClaim(file, name, problem, bounds=(lower, upper), **named)


def _id(text: str) -> str:
    if not _ID.fullmatch(id := text.strip()):
        allowed = "letters, digits, single spaces and . : + - _ / ( ) '"
        raise InputError(f"the id {text!r} cannot be a LaTeX label; write it with {allowed}")
    if len(id) > _LONGEST_ID:
        raise InputError(f"the id has {len(id):,} characters; the limit is {_LONGEST_ID}")
    return id


def _texts(table: dict[str, Any], key: str) -> list[str]:
    entries = table.get(key, [])
    return [_text(each, key) for each in (entries if isinstance(entries, list) else [entries])]


def _text(value: object, what: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{what} must be text in quotes, or a number; it is {value!r}")
    return str(value)


def _within(term: sp.Basic, problem: Problem, variables: list[sp.Symbol]) -> sp.Basic:
    """With the fixed values put in. A stray name would refute a claim for a reason that is hard to see."""
    term = substitute(term, dict(problem.values))
    names = [*variables, *problem.parameters]
    for symbol in sorted_symbols(term):
        if symbol not in names:
            listed = f"it may use {', '.join(map(str, names))}" if names else "every parameter is fixed"
            raise InputError(f"the claim mentions {symbol}, which is no parameter of its problem; {listed}")
    if term.has(sp.zoo, sp.nan):
        raise InputError("the claim divides by zero at the values that are set")
    return term
