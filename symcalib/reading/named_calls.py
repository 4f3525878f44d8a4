"""A named assumption or target in a text: massart, massart(1/10), reject(c=1/4)."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from symcalib.reading.catalogue import normalised
from symcalib.reading.composition import NamedSetting
from symcalib.reading.cursor import at
from symcalib.reading.kept_ranges import Use
from symcalib.reading.operands import Parser
from symcalib.reading.refusal import Refusal, quoted
from symcalib.reading.tokens import NAMED
from symcalib.reading.values import Value, formula

_WORDS = re.compile(r"[A-Za-z]+(?:(?:[-_]| (?!and\b|or\b))[A-Za-z]+){0,2}")
_ONLY_A_NAME = re.compile(rf"\s*({_WORDS.pattern})\s*(?:\([^()]*\)\s*)?")
# Before anything else, as in massart > 0, the word is a parameter.
_AFTER_A_NAME = re.compile(r"\s*(?:[(),;&|∧∨]|and\b|or\b|\.?\s*\Z)")


class NamesParser(Parser):
    def __init__(self, text: str, entries: Mapping[str, tuple[str, ...]]) -> None:
        super().__init__(text)
        self.entries = entries
        self.uses: list[Use] = []

    def name_ahead(self) -> re.Match[str] | None:
        words = _WORDS.match(self.text, self.token.start) if self.token.kind in NAMED else None
        is_name = (
            words and normalised(words[0]) in self.entries and _AFTER_A_NAME.match(self.text, words.end())
        )
        return words if is_name else None

    def operand(self) -> Value:
        first, words = self.token, self.name_ahead()
        if words is None:
            self._refuse_slip()
            return super().operand()
        while self.token.kind != "end" and self.token.start < words.end():
            self.advance()
        name = normalised(words[0])
        term, *ranges = (Parser(text).cases() for text in self.entries[name])
        arguments, keywords = self._arguments(name) if self.token.kind == "(" else ([], {})
        self.uses.append(
            at(first, NamedSetting(name, term, tuple(map(formula, ranges))).use, arguments, keywords)
        )
        return self.uses[-1].term

    def _refuse_slip(self) -> None:
        """Words alone are no condition, so they were meant for a name."""
        words = _ONLY_A_NAME.fullmatch(self.text) if self.index == 0 else None
        if words and (close := get_close_matches(normalised(words[1]), self.entries, n=1, cutoff=0.7)):
            raise Refusal(f"{quoted(words[1])} is no known name; did you mean {close[0]}?", self.token.start)
