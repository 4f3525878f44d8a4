"""A function from text: its header, its body, and which of its names is the variable."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import sympy as sp

from symcalib.model.symbols import t
from symcalib.reading import names
from symcalib.reading.from_sympy import convert
from symcalib.reading.grammar import RELATIONS
from symcalib.reading.header import read_header
from symcalib.reading.margin import inside_functions, of_the_margin, penalises_more
from symcalib.reading.measure import within_limits
from symcalib.reading.operands import SCORE, Parser, hidden_product
from symcalib.reading.refusal import Refusal, quoted
from symcalib.reading.values import is_formula, real
from symcalib.reading.variable import (
    MARGIN_OR_OFFSET,
    USUAL_LETTERS,
    choose_variable,
    guess,
    is_label,
    is_score,
    is_usual_parameter,
    looks_like_argument,
    looks_like_parameter,
    only_exponents,
    undecided_between,
    without_index,
)

_ONLY_WORDS = re.compile(r"\s*[A-Za-z][-A-Za-z_ ]*\s*")
_PREDICTIONS = ("f", "h")
_PROBABILITIES = ("p", "prob", "probs")
_SCORE_LETTERS = ("f", "o", "x", "z")
_TIMES = re.compile(r"\s*(?:\*|·|\\cdot|\\,)?\s*")


class Reading(NamedTuple):
    term: sp.Expr
    guess: str | None = None  # what was taken for what, where the source left it open
    remarks: tuple[str, ...] = ()  # on other things that were assumed


def function_from_text(text: str, variable: sp.Symbol) -> Reading:
    typed = _TypedFunction(text, variable)
    return typed.reading()._replace(remarks=tuple(dict.fromkeys(typed.parser.remarks)))


def renamed(term: sp.Expr, name: str | None, variable: sp.Symbol) -> sp.Expr:
    if name is None or name == variable.name:
        return term
    if variable in term.free_symbols:
        raise Refusal(f"the variable is {name}, so {variable} cannot be a parameter; give it another name")
    return convert(term, {sp.Symbol(name): variable})


def refuse_hidden_products(parser: Parser, letters: Iterable[str]) -> None:
    """The `kt` of e^(-kt) would otherwise be read as one name."""
    for name, token in parser.seen.items():
        if token.kind == "word" and name not in parser.declared:
            for letter in letters:
                if product := names.as_product(name, letter):
                    raise hidden_product(token, product)


def _body(parser: Parser) -> sp.Expr:
    start = parser.index
    value = parser.of_one_example(parser.cases())
    if parser.sees(",", "word", "in", "reals", "end") and parser.peek(1).text in parser.declared:
        parser.advance(4)
    parser.finish()
    if is_formula(value):
        parser.advance(start - parser.index)
        for token in parser.ahead_until(()):
            if token.kind in RELATIONS:
                raise Refusal("this makes it a condition; for an indicator write 1{t <= 0}", token.start)
    return within_limits(real(value))


class _TypedFunction:
    def __init__(self, text: str, variable: sp.Symbol) -> None:
        self.parser = parser = Parser(text)
        self.variable, self.own = variable, variable.name
        self.declared = parser.declared = read_header(parser)
        self.title = parser.tokens[0].text if parser.index else None
        self.named = self.declared[0] if len(self.declared) == 1 else None
        self.term = _body(parser)
        self.found = {*parser.seen, *(symbol.name for symbol in self.term.free_symbols)}
        self.attributes = {name for name, token in parser.seen.items() if token.owned}
        self.exponents = only_exponents(self.term)

    def reading(self) -> Reading:
        if self.own in self.attributes:
            raise self._refusal(
                f"{self.own} is reserved for the variable; give the attribute another name", self.own
            )
        if margin := self._in_the_margin():
            return margin
        name = self.named or self._chosen()
        self._refuse_slips(name)
        self._refuse_rivals(name)
        if self.named and name not in self.found and self.found:
            return Reading(self.term, f"{name} does not occur, so it is taken for a constant")
        settled = {*self.attributes, *([self.named] if self.named else [])}
        return Reading(renamed(self.term, name, self.variable), guess(name, self.term, self.own, settled))

    def _in_the_margin(self) -> Reading | None:
        labels, scores = sorted(filter(is_label, self.found)), sorted(filter(is_score, self.found))
        if SCORE.name in scores or (labels and scores and self.own not in self.found):
            if self.named in self.found - {*labels, *scores}:
                raise Refusal(f"the variable is given both as {self.named} and as y*f(x)")
            is_pair = len(labels) == len(scores) == 1 and self.own not in self.found
            if is_pair and (margin := self._of_the_product(labels[0], scores[0])):
                return margin
            raise Refusal(
                f"the label and the score may occur only as the product y*f(x); write {self.own} for it"
            )
        return self._beside_label(labels[-1]) if labels and self.variable == t else None

    def _beside_label(self, label: str) -> Reading | None:
        """None if the label's name can only be the variable's or a parameter's."""
        if self.named and self.title == "phi":
            return None
        others = self.found - self.attributes - self.exponents - {label}
        scores = (
            [self.own] if self.own in others else sorted(x for x in others if self._may_be_score(x, label))
        )
        if not scores:
            if without_index(label) != "y" and label != self.named:
                raise self._refusal(f"{quoted(label)} looks like the label; write t for the margin", label)
            return None
        score = scores[0]
        margin = self._of_the_product(label, score) if len(scores) == 1 else None
        is_certain = label != "y" or score in _PREDICTIONS or {label, score} <= {*self.declared}
        if margin and is_certain and score not in ("x", "x_i", "p") and not looks_like_parameter(score):
            return margin
        if not margin and label == self.named:
            return None
        refuse_hidden_products(self.parser, USUAL_LETTERS)
        raise self._refusal(
            f"{label} may be a label or a parameter; write t alone for the margin {label}*{score}, "
            f"or begin with phi({score}) = for a parameter",
            label,
        )

    def _may_be_score(self, name: str, label: str) -> bool:
        """Beside a label, p is a probability and m a margin; a coefficient would stand before y."""
        if label == self.named:
            return is_score(name) or name in _SCORE_LETTERS
        if name in ("p", "m", self.named) or not looks_like_parameter(name):
            return True
        if is_usual_parameter(name):
            return False
        start, stop = self.parser.seen[label].stop, self.parser.seen[name].start
        follows = start <= stop and _TIMES.fullmatch(self.parser.text, start, stop) is not None
        return follows or self.declared[:2] == [name, label]

    def _of_the_product(self, label: str, score: str) -> Reading | None:
        found = of_the_margin(self.term, label, score, self.variable)
        if found is None or self.own in self.found - {label, score}:
            return None
        term, negative = found
        if score == SCORE.name and negative:
            return Reading(term)
        product = f"{label}*{score}" if negative else f"(2*{label} - 1)*{score}"
        return Reading(
            term, f"{product} is taken for the margin, with labels {negative} and 1; write {self.own} for it"
        )

    def _chosen(self) -> str | None:
        pool = self.declared or self.found - self.attributes
        try:
            name = choose_variable(pool, self.own, self.term.is_Symbol and not self.declared, self.exponents)
            if name is None and self.attributes and not self.term.is_Symbol:
                raise Refusal(f"{quoted(min(self.attributes))} is a setting; call the variable {self.own}")
            for other in sorted(self.found.intersection(pool) - {name} - self.exponents):
                if name and self._is_rival(other, name):
                    raise undecided_between(other, name, self.own)
        except Refusal as refusal:
            refuse_hidden_products(self.parser, USUAL_LETTERS)
            blamed = [
                token.start for word, token in self.parser.seen.items() if quoted(word) in refusal.cause
            ]
            raise Refusal(refusal.cause, max(blamed, default=None)) from None
        return name

    def _is_rival(self, other: str, name: str) -> bool:
        """Whether the other could well be the variable, though the spelling speaks for `name`."""
        if name in MARGIN_OR_OFFSET and self.variable == t:  # in margin − delta, the loss falls with delta
            return penalises_more(self.term, name, 1) and penalises_more(self.term, other, -1)
        if name != self.own or is_usual_parameter(other):
            return False
        # t is also a usual name of the label, of a threshold and of a temperature.
        if is_score(other) or without_index(other) in _SCORE_LETTERS:
            return True
        if self.declared[:1] == [other] and (other == "p" or not looks_like_parameter(other)):
            return True
        inside = inside_functions(self.term)  # a label is only ever a factor
        return other in _PROBABILITIES and other in inside and name not in inside

    def _refuse_slips(self, name: str | None) -> None:
        is_settled = name in (*self.declared, self.own, *USUAL_LETTERS)
        refuse_hidden_products(self.parser, [str(name)] if is_settled else USUAL_LETTERS)
        if not name or is_settled:
            return
        if squared := re.fullmatch("([a-z])([2-9])", name):
            raise self._refusal(
                f"{quoted(name)} may be a name or a power; write {squared[1]}^{squared[2]}, "
                f"or call the variable {self.own}",
                name,
            )
        if not names.is_short(name) and _ONLY_WORDS.fullmatch(text := self.parser.text):
            raise Refusal(f"{quoted(text.strip())} is neither a known name nor an expression in {self.own}")

    def _refuse_rivals(self, name: str | None) -> None:
        """Names that cannot well be parameters, once this one is the variable."""
        if name in self.attributes:
            raise self._refusal(
                f"{quoted(name)} is both an attribute and the variable; rename one", str(name)
            )
        for other in sorted(self.found - self.attributes - {name}):
            is_plausible = (
                other.lower() == name or looks_like_argument(other) or not looks_like_parameter(other)
            )
            if self.declared and name not in self.found and (is_plausible or other in self.declared):
                raise self._refusal(
                    f"the variable is declared as {name}, but {other} is used; use one name", other
                )
            if name and without_index(other) == without_index(name):
                raise self._refusal(f"{name} and {other} may both be the variable; use one name", other)
            if other == self.title and not self.declared:
                raise self._refusal(
                    f"{quoted(other)} is defined in terms of itself; give the whole formula", other
                )

    def _refusal(self, cause: str, name: str) -> Refusal:
        return Refusal(cause, self.parser.seen[name].start if name in self.parser.seen else None)
