"""A function from text, and which of its names is the variable."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping

import sympy as sp

from symcalib.model.symbols import t
from symcalib.reading import names
from symcalib.reading.code_source import as_code, as_equation
from symcalib.reading.from_sympy import convert
from symcalib.reading.label_and_score import PREDICTIONS, SCORE_LETTERS, LabelAndScore
from symcalib.reading.margin import acts_as_label, falls_instead, is_probability, only_scales
from symcalib.reading.operands import Given, hidden_product
from symcalib.reading.refusal import Refusal, quoted
from symcalib.reading.tokens import Token
from symcalib.reading.typed_formula import read_typed_formula
from symcalib.reading.variable import (
    MARGIN_OR_OFFSET,
    USUAL_LETTERS,
    choose_variable,
    guesses,
    is_score,
    is_usual_parameter,
    looks_like_argument,
    looks_like_parameter,
    taken_for_parameter,
    undecided_between,
    without_index,
)
from symcalib.terms import sorted_symbols

_ONLY_WORDS = re.compile(r"\s*[A-Za-z][-A-Za-z_ ]*\s*")


def function_from_text(text: str, variable: sp.Symbol, given: Given) -> tuple[sp.Expr, list[str]]:
    """The term, and remarks on what had to be assumed."""
    if source := as_code(text := as_equation(text)):
        from symcalib.reading.code_definition import read_code

        draft = read_code(source, {symbol.name for symbol in given})
    else:
        draft = read_typed_formula(text, given)
    try:
        term = _TypedFunction(draft, variable, given).read()
    except Refusal as refusal:
        if refusal.offset is None:  # blame a missing sign if there is one, and else the name in question
            refuse_hidden_products(draft.seen, USUAL_LETTERS, draft.declared)
            blamed = [token.start for name, token in draft.seen.items() if quoted(name) in refusal.cause]
            refusal.offset = max(blamed, default=None)
        raise
    free = [symbol.name for symbol in sorted_symbols(term) if symbol != variable and symbol not in given]
    draft.remarks += [draft.left_free[name] for name in free if name in draft.left_free]
    for name in free:
        if (
            name in draft.may_be_arrays
            and len(name) > 1
            and not looks_like_parameter(name)
            and name != "margin"
        ):
            cause = f"{quoted(name)} may differ between examples; if it is a parameter, give it a default"
            raise Refusal(cause, draft.seen[name].start)
    return term, draft.remarks


def renamed(term: sp.Expr, name: str | None, variable: sp.Symbol) -> sp.Expr:
    if name is None or name == variable.name:
        return term
    if variable in term.free_symbols:
        raise Refusal(f"the variable is {name}, so {variable} cannot be a parameter; give it another name")
    return convert(term, {sp.Symbol(name): variable})


def refuse_hidden_products(
    seen: Mapping[str, Token], letters: Iterable[str], declared: Container[str] = ()
) -> None:
    """The `kt` of e^(-kt) would otherwise be read as one name."""
    for name, token in seen.items():
        if token.kind == "word" and name not in declared:
            for letter in letters:
                if product := names.as_product(name, letter):
                    raise hidden_product(token, product)


class _TypedFunction(LabelAndScore):
    def read(self) -> sp.Expr:
        if self.own in self.attributes and len(self.found) > 1:
            raise Refusal(f"{quoted(self.own)} is reserved for the variable; give the attribute another name")
        if (margin := self.in_the_margin()) is not None:
            return margin
        name = self.named or self._chosen()
        self.refuse_as_data(name)
        self._refuse_slips(name)
        self._refuse_other_spellings(name)
        settled = self.declared if self.named else (self.attributes | self.given) - {name}
        self.draft.remarks += guesses(name, self.term, self.own, settled)
        if name == self.own and not self.named:
            self.draft.remarks += map(taken_for_parameter, self._doubtful_parameters())
        return renamed(self.term, name, self.variable)

    def _chosen(self) -> str | None:
        pool = self.declared or self.found - self.attributes or self.found
        if self.declared and looks_like_argument(first := self.declared[0]) and first not in MARGIN_OR_OFFSET:
            pool = [name for name in pool if name not in MARGIN_OR_OFFSET]
        name = choose_variable(pool, self.own, self.term.is_Symbol and not self.declared, self.exponents)
        for other in sorted(self.found.intersection(pool) - {name} - self.exponents - self.given):
            if name and name in self.found and self.variable == t and self._is_rival(other, name):
                raise undecided_between(other, name, self.own)
        return name

    def _is_rival(self, other: str, name: str) -> bool:
        """Whether the other is plainly as good a variable, though the spelling speaks for `name`."""
        comes_first = self.declared[:1] == [other] and self.title != "phi"
        if name != self.own:  # in margin − delta, the loss falls with delta
            is_placed = comes_first and not is_usual_parameter(other)
            return name in (*MARGIN_OR_OFFSET, "s") and (is_placed or falls_instead(self.term, name, other))
        # t is also a usual name of the label, of a threshold and of a temperature.
        is_letter = without_index(other) in SCORE_LETTERS
        if is_score(other) or (comes_first and is_letter) or is_probability(self.term, other, name):
            return True
        is_placed = comes_first and (other == "p" or not looks_like_parameter(other))
        if not (is_letter or is_placed or (other == "h" and self.stands_as_score(other, name))):
            return False
        return acts_as_label(self.term, name, other) or falls_instead(self.term, name, other)

    def _doubtful_parameters(self) -> Iterator[str]:
        """Those that would be the variable if t were the label, a temperature or a threshold."""
        others = self.found - self.attributes - self.exponents - self.given - {self.own}
        for other in sorted(others) if self.own in self.found and self.variable == t else ():
            is_setting = is_usual_parameter(other) or any(map(looks_like_parameter, other.split("_")[1:]))
            is_placed = other in PREDICTIONS or self.stands_as_score(other, self.own)
            if is_setting or (names.is_short(other) and not is_placed):
                continue
            if only_scales(self.term, self.own, other) or falls_instead(self.term, self.own, other):
                yield other

    def _refuse_slips(self, name: str | None) -> None:
        is_settled = name in (*self.declared, self.own, *USUAL_LETTERS)
        refuse_hidden_products(self.draft.seen, [str(name)] if is_settled else USUAL_LETTERS, self.declared)
        if not name or is_settled:
            return
        if squared := re.fullmatch("([a-z])([2-9])", name):
            advice = f"write {squared[1]}^{squared[2]}, or call the variable {self.own}"
            raise Refusal(f"{quoted(name)} may be a name or a power; {advice}")
        if not names.is_short(name) and _ONLY_WORDS.fullmatch(text := self.draft.text):
            raise Refusal(f"{quoted(text.strip())} is neither a known name nor an expression in {self.own}")

    def _refuse_other_spellings(self, name: str | None) -> None:
        """Names that cannot well be parameters, once this one is the variable."""
        plain = self.found - self.attributes
        for other in sorted(plain - {name}):
            is_unfamiliar = (self.title, name) != ("phi", self.own) and not looks_like_parameter(other)
            is_plausible = other.lower() == name or looks_like_argument(other) or is_unfamiliar
            if self.declared and name not in plain and (is_plausible or other in self.declared):
                raise Refusal(
                    f"the variable is declared as {name}, but {quoted(other)} is used; use one name"
                )
            if name and name != self.own and without_index(other) == without_index(name):
                raise Refusal(f"{name} and {quoted(other)} may both be the variable; use one name")
            if other == self.title and not self.declared:
                raise Refusal(f"{quoted(other)} is defined in terms of itself; give the whole formula")
