"""The grammar's operands: numbers, names, brackets, calls and LaTeX's constructions."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import TypeAlias

import sympy as sp

from symcalib import terms
from symcalib.model.symbols import t
from symcalib.model.written import by_label, sees_ball
from symcalib.reading import arithmetic, frameworks, functions, names, written_calls
from symcalib.reading.averages import Averages
from symcalib.reading.catalogue import CATALOGUE, catalogue_name, refuse_as_number
from symcalib.reading.composition import AMBIGUOUS, Entry, NamedSetting, entry_called
from symcalib.reading.coverage import by_cases
from symcalib.reading.cursor import at
from symcalib.reading.draft import SCORE
from symcalib.reading.grammar import RELATIONS, Grammar
from symcalib.reading.kept_ranges import Use, record
from symcalib.reading.limits import MAX_PARAMETERS
from symcalib.reading.measure import needs_of_power
from symcalib.reading.named_settings import TRADES_MARGIN, TRADES_WEIGHT
from symcalib.reading.refusal import Refusal, quoted
from symcalib.reading.scores import Scores
from symcalib.reading.substitution import with_values
from symcalib.reading.tokens import CLOSING, INPUT, NAMED, WEIGHTS, Token, is_latex
from symcalib.reading.values import Value, extended, formula, is_formula, real
from symcalib.reading.variable import looks_like_argument, looks_like_parameter

# The names that assumptions and fixed values speak of, each with its value or else itself.
Given: TypeAlias = Mapping[sp.Symbol, sp.Expr]

_BRACKETS = ("(", "[", "{")
_HYPOTHESES = ("f", "g", "h", "F", "H")
_INPUT = re.compile(rf"\(\s*(?:{INPUT}|\{{\s*{INPUT}\s*\}})\s*(?:[;,]\s*{WEIGHTS}\s*)?(?:\\right\s*)?\)")
_DECORATION = re.compile(r"\\(?!theta|beta)[A-Za-z]+|[{}\s]")
_COMPARING = frozenset({*RELATIONS, "in", "notin", ",", "&", "and", "or"})
_INDICATOR_LETTERS = ("I", "chi")
_LAYERS = frozenset(
    {"relu", "relu6", "leakyrelu", "elu", "silu", "gelu", "softplus", "softsign", "sigmoid", "logsigmoid"}
    | {"tanh", "hardtanh", "hardsigmoid", "mish"}
)
_WITH_SETTINGS = ("softplus", "leakyrelu", "elu", "hardtanh")
_ROOTS = {"√": 2, "∛": 3, "∜": 4}
_SPELT_OUT = re.compile(r"[^\W\d]\w*(?:-[^\W\d]\w*){1,2}")
_LOST_EXPONENT = re.compile(r"-[0-9.]*[^\W\d]")
_ZERO_ONE = re.compile(r"(?:0-1|(?<=\*)0/1)(?![\w.*/^])")
_WHOLE_TYPES = ("int", "int32", "int64", "long")
# Other methods take no argument, so K.log(t) with an unknown module K is never the logarithm of K to base t.
_METHODS_WITH_ARGUMENTS = frozenset(
    {"clamp", "clip", "clampmin", "clampmax", "pow", "maximum", "minimum", "heaviside"}
    | {"add", "sub", "mul", "div", "eq", "ne", "lt", "le", "gt", "ge", "logicaland", "logicalor"}
)


class Parser(Grammar):
    def __init__(self, text: str, given: Given | None = None) -> None:
        super().__init__(text)
        self.given = given or {}
        self.typed = text
        self.latex = is_latex(self.text)
        self.declared: list[str] = []  # by a header
        self.seen: dict[str, Token] = {}  # where each name first occurs
        self.averages = Averages()
        self.scores = Scores(self.remarks)

    def finish(self) -> None:
        if self.token.kind == "over":
            raise Refusal(r"write {a \over b} in braces, or \frac{a}{b}", self.token.start)
        if self.token.kind != "end":
            raise self.unexpected("an operator or the end")

    def operand(self) -> Value:
        token = self.token
        if token.kind == "number":
            self.advance()
            if token.text == "1" and self.token.kind == "_" and self.peek(1).kind in _BRACKETS:
                return self._indicator(token)
            if _ZERO_ONE.match(self.text, token.start):
                at(token, refuse_as_number, self.text[token.start : token.start + 3])
            if token.text.isdigit() and token.text[0] == "0" != token.text:
                raise Refusal("a number begins with 0; write 1000 for 1,000 and 0.05 for 0,05", token.start)
            return at(token, arithmetic.decimal, token.text)
        if token.kind in NAMED:
            return self._named()
        if token.kind in CLOSING or token.kind == "|":
            return self._bracket()
        if token.kind == "fraction":
            return sp.Rational(*map(int, unicodedata.normalize("NFKC", self.advance().text).split("⁄")))
        if token.kind == "frac":
            self.advance()
            return at(token, arithmetic.divide, self._latex_argument(), self._latex_argument())
        if token.kind == "root":
            return self._root()
        if token.kind == "indicator":
            return self._indicator(self.advance())
        if token.kind == "total":
            return self._total()
        if token.kind == "begin":
            return self._table_of_cases()
        raise self.unexpected("a number, a name or a bracket")

    def _bracket(self) -> Value:
        opening = self.advance()
        outer = self.inside_bars, self.after_relation
        self.inside_bars, self.after_relation = opening.kind == "|", False
        value = self.sum() if self.inside_bars else self.listing()
        if opening.text == "{" and (bar := self.token).kind == "over":
            self.advance()
            value = at(bar, arithmetic.divide, at(bar, real, value), at(bar, real, self.sum()))
        self.inside_bars, self.after_relation = outer
        self.close(opening, CLOSING.get(opening.kind, "|"))
        if opening.kind in _BRACKETS:
            return value[0] if opening.text == "{" and isinstance(value, tuple) and len(value) == 1 else value
        if is_formula(value):
            raise Refusal("these bars may mean an absolute value or 'or'; write 'or'", opening.start)
        if self.sees_positive_part():  # |1 − t|₊ is the positive part of 1 − t
            return value
        return at(opening, functions.call, "abs", [value])

    def _total(self) -> sp.Expr:
        sign = self.advance()
        term = at(self.token, real, self.product())
        found = {symbol.name for symbol in term.free_symbols}
        labels = {"y_i", "y_n", "Y_i"} if "sum" in sign.text else {"y", "Y"}
        if found.isdisjoint(labels) or not found.isdisjoint({"i", "n"}):
            raise Refusal("the only sum that is read is over the examples, with labels y_i", sign.start)
        return self.averages.taken(term, sign.text.startswith(r"\sum"), sign.start)

    def _latex_argument(self) -> sp.Expr:
        self.split_first_character()
        return at(self.token, real, self.operand_within_limit())

    def _root(self) -> sp.Expr:
        sign = self.advance()
        has_index = sign.text not in _ROOTS and self.token.kind == "["
        index = self._latex_argument() if has_index else sp.S(_ROOTS.get(sign.text, 2))
        first = self.token
        radicand = at(first, real, self.operand_within_limit())
        if first.kind not in CLOSING and self.sees_operand() and self.touches_previous():
            raise Refusal("it is unclear where the root ends; write sqrt(a*b) or sqrt(a)*b", self.token.start)
        fixed = at(sign, with_values, index, self.given)
        if fixed.free_symbols and needs_of_power(radicand, sp.S.Half):
            self.remarks.append("a negative number has a root only if the index is fixed at an odd number")
        return at(sign, arithmetic.root, radicand, index, fixed.is_odd is True)

    def _indicator(self, sign: Token) -> sp.Expr:
        subscripted = self.accept("_")
        if subscripted and self._sees_interval():
            opening, element = self.advance(), sp.Dummy()
            condition = self.membership(element)
            self.close(opening)
            point = at(self.token, real, self._bracket())
            return extended(terms.substitute(condition, {element: point}))
        if self.token.kind not in _BRACKETS:
            raise self.unexpected("a condition in brackets, as in 1{t <= 0}")
        condition = at(self.token, formula, self._bracket())
        if subscripted and self.sees("(") and self.peek(1).kind in NAMED and self.peek(2).kind == ")":
            raise Refusal(
                "this may be the indicator's argument or a factor; drop it or write *", self.token.start
            )
        return extended(condition)

    def _sees_interval(self) -> bool:
        """Whether the subscript is an interval, as in 1_{[0, 1]}(t)."""
        has_bracket = self.sees("{", "(") or self.sees("{", "[")
        return has_bracket and any(token.kind == "," for token in self.ahead_until(skipping=2))

    def _table_of_cases(self) -> sp.Expr:
        opening = self.advance()
        outer = self.inside_bars, self.after_relation
        self.inside_bars = self.after_relation = False
        branches: list[tuple[sp.Expr, terms.Formula]] = []
        while not branches or (self.accept("row") and self.token.kind != "finish"):
            self.accept("&")
            value = at(self.token, extended, self.sum())
            while self.token.kind in (",", ";", ":", "&", "if") or self.token.text == "&&":
                self.advance()
            branches.append((value, sp.true if self.accept("otherwise", "else") else self.condition()))
            self.accept(",", ";", ".")
        self.inside_bars, self.after_relation = outer
        self.close(opening, "finish")
        if sum(condition is sp.true for _, condition in branches) > 1:
            raise Refusal("two of the cases hold everywhere; keep one 'otherwise'", opening.start)
        branches.sort(key=lambda branch: branch[1] is sp.true)  # wherever "otherwise" stands, it comes last
        return at(opening, by_cases, branches)

    def _named(self) -> Value:
        if len(self.token.text) == 2 and {*self.token.text} <= {*self.declared}:  # the yz of ℓ(y, z)
            self.split_first_character()
        token = self.advance()
        function = functions.lookup(token.text)
        if token.text.lstrip("\\") in ("max", "sup") and self.sees("_", "{"):
            raise Refusal(
                "for the worst input nearby, give the loss at x alone, and --sup; or put it in sup(...)",
                token.start,
            )
        if written := written_calls.lookup(token.text):
            if self.token.kind in _BRACKETS:
                return self._written(token, written)
            if self.token.kind in NAMED or (token.kind == "command" and self.token.kind == "_"):
                raise Refusal(f"write {written}(...), with brackets and no subscript", token.start)
        if token.text.lower() == "trades" and self.token.kind in _BRACKETS:
            return self._trades(token)
        if self.token.kind in _BRACKETS and (entry := entry_called(token.text)):
            return self._composed(token, entry)
        self._refuse_loss_name(token, function)
        if functions.is_reduction(token.text) and self.token.kind == "(" and not self.latex:
            return self._reduction(token)
        if token.text.lstrip("\\") == "tan" and self.accept_sequence("^", "{", "-", "number", "}"):
            function = "atan" if self.peek(-2).text == "1" else None
            token = token._replace(kind="command")
        if token.text == "sigma" and self._sees_argument_of_sigmoid():
            function = "sigmoid"
            self.remarks.append(
                "σ(...) is taken for the sigmoid; write sigmoid(...), or sigma*(...) for a product"
            )
        if token.text == "Phi" and self.token.kind != "_" and self.latex:
            self.remarks.append("Φ is taken for the normal distribution function; write any other one out")
        if function and not (token.text == "Phi" and self.token.kind == "_"):
            return self._call(token, function)
        if token.text in _INDICATOR_LETTERS and self._sees_condition():
            return self._indicator(token)
        word = token.text.lstrip("\\").rpartition(".")[2]
        if token.kind == "command" and word not in names.CONSTANTS:
            raise Refusal(functions.unknown(token.text), token.start)
        name = self.name_with_subscript(word)
        if name != word:
            at(token, refuse_as_number, name)
        if name == "e" and _LOST_EXPONENT.match(self.text, token.stop):
            cause = "an exponent may have been lost in copying; write e^(-t), or e - t"
            if self.typed[token.stop] != "-" or self.peek(-2).kind == "+":  # a typeset minus, or 1 + e-t
                raise Refusal(cause, token.start)
            self.remarks.append(f"e- begins a difference, but {cause}")
        if name in names.CONSTANTS and not token.owned:
            self.last_name = ("e", self.index) if names.CONSTANTS[name] is sp.E else self.last_name
            return names.CONSTANTS[name]
        if name == "None":
            return None
        if name.partition("_")[0] in _HYPOTHESES and self._accept_input():
            return self._score(token, name)
        self._refuse_hidden_product(token, name)
        if re.fullmatch(r"[A-Za-z]+_[a-z][st]", name) and self.peek(-1).kind != "}" and names.is_short(name):
            raise hidden_product(token, f"{name[:-1]}*{name[-1]}")  # LaTeX sets a_kt as a_k t
        if self.seen.setdefault(name, token).owned != token.owned:
            raise Refusal(f"{quoted(name)} is both an attribute and a plain name; rename one", token.start)
        self.last_name = name, self.index
        if len(self.seen) > MAX_PARAMETERS + 1:
            raise Refusal(f"there are more parameters than the limit of {MAX_PARAMETERS}", token.start)
        return at(token, names.parameter, name)

    def _sees_argument_of_sigmoid(self) -> bool:
        """σ(y·f(x)) is no product, which would need no brackets, if every σ has them."""
        is_called = all(b.kind == "(" for a, b in pairwise(self.tokens) if a.text == "sigma")
        inside = [token.kind for token in self.ahead_until(skipping=1)] if is_called else []
        return is_called and {"+", "-", *_COMPARING}.isdisjoint(inside[1:]) and "sigma" not in self.declared

    def _accept_input(self) -> bool:
        """The (x) of f(x). In the tokens that stand for w·x, it has no text of its own."""
        found = _INPUT.match(self.text, self.token.start) if self.token.kind == "(" else None
        if not found and self.sees("(", "word", ")") and self.token.start == self.peek(1).start:
            self.advance(3)
            return True
        while found and self.token.start < found.end() and self.token.kind != "end":
            self.advance()
        return found is not None

    def _score(self, token: Token, name: str) -> sp.Expr:
        """Its tokens have been passed. Those of an inner product all span the whole of it."""
        is_product = token.start == self.peek(-1).start
        typed = _DECORATION.sub("", self.text[token.start : self.peek(-1).stop]).replace("ᵢ", "_i")
        typed = re.sub(r"\^\((.)\)", r"_\1", typed if is_product else typed.partition("(")[2])
        x = next(iter(re.findall("[xX](?:_.)?", typed)), "x")
        w = next((names.GREEK.get(each, each) for each in re.findall("theta|beta|[wθβ]", typed)), None)
        at(token, self.scores.meet, x, model=None if is_product else name, weights=w)
        self.seen.setdefault(SCORE.name, token)
        return SCORE

    def _composed(self, token: Token, entry: str) -> sp.Expr:
        term = self._met(token, at(token, read_entry(entry).called, *self._arguments(entry)))
        if token.text.lower() in AMBIGUOUS:
            self.remarks.append(f"{token.text}(t) is taken for the catalogue's loss, {CATALOGUE[entry][0]}")
        return term

    def _met(self, token: Token, term: sp.Expr) -> sp.Expr:
        """The term that a name stands for may have names that the text does not."""
        for symbol in terms.sorted_symbols(term):
            self.seen.setdefault(symbol.name, token)
        return term

    def _written(self, token: Token, function: type) -> sp.Expr:
        is_unseen = self.latex and self.token.text == "{" and self.peek(1).kind not in CLOSING
        arguments, keywords = self._arguments(token.text, takes_losses=True)
        if is_unseen and function is not by_label and self.token.kind == "^":
            raise Refusal(f"write {function}(a^b) or {function}(a)^b", self.token.start)
        return at(token, written_calls.call, function, arguments, keywords)

    def _trades(self, token: Token) -> sp.Expr:
        arguments, keywords = self._arguments("trades", takes_losses=True)
        phi = at(token, real, arguments[0]) if 1 <= len(arguments) <= 2 else sp.S.Zero
        if t not in phi.free_symbols or sees_ball(phi):
            raise Refusal(
                "trades needs a loss of the margin t alone, and perhaps a weight, as in trades(hinge(t), 2)",
                token.start,
            )
        name, bound = (Parser(text).cases() for text in TRADES_WEIGHT)
        weight = at(token, NamedSetting("trades", name, (formula(bound),)).use, arguments[1:], keywords)
        record(Use(weight.term, weight.ranges))
        if weight.defaults & phi.free_symbols:
            self.remarks.append(
                f"trades and its loss share the parameter {name}; to keep them apart, add {name}=k"
            )
        robust = at(token, with_values, phi, {t: real(Parser(TRADES_MARGIN).cases())})
        return self._met(
            token, at(token, arithmetic.add, phi, at(token, arithmetic.multiply, weight.term, robust))
        )

    def _loss_or_value(self) -> Value:
        """Where an argument is a whole loss, the name of one will do: sup(hinge)."""
        first, tokens = self.token, self.ahead_until((",", ";", "end"))
        if not (first.kind in NAMED and (entry := catalogue_name(self.text[first.start : tokens[-1].stop]))):
            return self.cases()
        self.advance(len(tokens))
        return self._met(first, read_entry(entry).called([t], {}))

    def _refuse_loss_name(self, token: Token, function: str | None) -> None:
        """Hyphens join a name such as rho-margin, unless a header has named one of its parts."""
        joined = _SPELT_OUT.match(self.text, token.start + self.text.startswith("\\", token.start))
        words = joined[0].split("-") if joined else []
        for count in (3, 2):
            if len(words) >= count and set(self.declared).isdisjoint(words[:count]):
                at(token, refuse_as_number, "-".join(words[:count]))
        is_called = function and (self.token.kind == "^" or self.sees_operand())
        is_product = self.token.kind == "^" and names.as_product(token.text, "e")
        if not (is_called or is_product) and token.text not in self.declared:
            at(token, refuse_as_number, token.text, function is not None)

    def _sees_condition(self) -> bool:
        """Whether a bracket with a comparison or an interval in it follows, perhaps as a subscript."""
        start = self.index
        self.accept("_")
        found = False
        for _ in range(2):  # LaTeX's braces, and the brackets that are seen
            if not found and self.accept(*_BRACKETS):
                found = any(token.kind in _COMPARING for token in self.ahead_until())
        self.advance(start - self.index)
        return found

    def name_with_subscript(self, word: str) -> str:
        if self.token.kind == "_":
            braced = self.peek(1).kind == "{"
            first = last = 1 + braced
            while _fits_a_name(self.peek(last)) and (braced or last == first):
                last += 1
            if last > first and (not braced or self.peek(last).kind == "}"):
                word += "_" + "".join(self.peek(ahead).text.lstrip("\\") for ahead in range(first, last))
                self.advance(last + braced)
        return names.canonical(word)

    def _refuse_hidden_product(self, token: Token, name: str) -> None:
        if token.kind != "word" or names.is_short(name) or self.token.kind == "(":
            return
        product = names.as_product(name, "e") if self.token.kind == "^" and name.endswith("e") else None
        if self.latex and len(name) <= 3 and name.isalpha():
            product = "*".join(name)
        if (function := name.rstrip("0123456789")) in ("ln", "log", "sqrt", "exp", "tanh"):
            product = f"{function}({name.removeprefix(function)})"
        if product:
            raise hidden_product(token, product)

    def _call(self, token: Token, function: str) -> Value:
        base = exponent = None
        if function == "log" and self.accept("_"):
            base = at(self.token, real, self.operand_within_limit())
        if self.accept("^"):
            exponent = at(self.token, real, self.operand_within_limit())
            if not (exponent.is_Integer and exponent > 0):
                raise Refusal("this may be an inverse or a power; write f(x)^n for a power", token.start)
        if function in ("indicator", "ind") and self.token.kind == "_":
            return self._indicator(token)
        if self.token.kind in _BRACKETS:
            is_unseen = self.latex and self.token.text == "{" and self.peek(1).kind not in CLOSING
            arguments, keywords = self._arguments(function)
            if is_unseen and len(arguments) == 1 and self.token.kind == "^":
                raise Refusal(
                    f"the exponent may belong to the argument; write {function}(a^b) or {function}(a)^b",
                    self.token.start,
                )
            if self.token.kind == "(" and _is_layer(token, function, arguments):
                arguments = [self._bracket(), *arguments]
            elif self.token.kind == "(" and _may_be_layer(token, function, arguments):
                raise Refusal(
                    f"this may be a layer or a product; write nn.{token.text}(...)(...), or * between",
                    self.token.start,
                )
            if function == "log" and len(arguments) == 2 and not _is_base(*arguments):
                raise Refusal("either argument may be the base; write log(x)/log(b)", token.start)
        elif self.sees_operand():
            arguments, keywords = [self.factor()], {}
            if self.token.kind in ("*", "/") or self.sees_operand():
                raise Refusal(
                    f"it is unclear where the argument ends; write {function}(...)", self.token.start
                )
        else:
            raise Refusal(f"{quoted(token.text)} is a function; write {token.text}(...)", token.start)
        keywords = at(
            token, frameworks.as_in_library, token.text, function, arguments, keywords, self.remarks
        )
        value = at(
            token, functions.call, function, arguments if base is None else [*arguments, base], keywords
        )
        return value if exponent is None else at(token, functions.call, "pow", [value, exponent])

    def _reduction(self, token: Token, *receiver: Value) -> sp.Expr:
        arguments, keywords = self._arguments("mean")
        arguments = [*receiver, *arguments]
        if len(arguments) != 1 or not functions.is_over_examples(token.text, keywords):
            raise Refusal(functions.unknown(token.text), token.start)
        return self.averages.taken(at(token, real, arguments[0]), "sum" in token.text.lower(), token.start)

    def _arguments(self, function: str, takes_losses: bool = False) -> tuple[list[Value], dict[str, Value]]:
        opening = self.advance()
        outer = self.inside_bars, self.after_relation
        self.inside_bars = self.after_relation = False
        arguments: list[Value] = []
        keywords: dict[str, Value] = {}
        while self.token.kind != CLOSING[opening.kind]:
            keyword = self.token
            is_named = self.sees("word", "=") or self.sees("name", "=")
            if is_named and functions.is_keyword(keyword.text, function, len(arguments)):
                if keyword.text in keywords:
                    raise Refusal(f"{quoted(keyword.text)} is given twice", keyword.start)
                self.advance(2)
                keywords[keyword.text] = self.cases()
            elif keywords:
                raise self.unexpected("another keyword argument")
            else:
                arguments.append(self._loss_or_value() if takes_losses else self.cases())
            if not self.accept(",", ";"):
                break
        self.inside_bars, self.after_relation = outer
        self.close(opening)
        return arguments, keywords

    def method(self, receiver: Value) -> Value:
        self.advance()
        token = self.token
        if not self.sees("word", "("):
            raise Refusal(
                "this is no known library, setting or method; write the name alone, or the formula",
                token.start,
            )
        self.advance()
        if token.text in ("astype", "to", "type") and self.peek(1).kind in NAMED and self.peek(2).kind == ")":
            kind = self.peek(1).text.rpartition(".")[2]
            if kind.startswith(("float", "double")) or (kind in _WHOLE_TYPES and is_formula(receiver)):
                self.advance(3)
                return at(token, extended, receiver)
        if functions.is_reduction(token.text):
            return self._reduction(token, receiver)
        function = functions.lookup(token.text)
        if function is None:
            raise Refusal(functions.unknown(token.text), token.start)
        arguments, keywords = self._arguments(function)
        takes_none = (arguments or keywords) and function not in _METHODS_WITH_ARGUMENTS
        if takes_none or token.text[0].isupper() or _may_be_module(receiver, function, arguments):
            raise Refusal(
                f"what stands before the dot may be an unknown library; if its {token.text} is PyTorch's, "
                f"write {token.text}(...) alone, or else the formula",
                token.start,
            )
        return at(token, functions.call, function, [receiver, *arguments], keywords)


@cache
def read_entry(name: str) -> Entry:
    term, *ranges = (Parser(text).cases() for text in CATALOGUE[name])
    return Entry(name, real(term), tuple(map(formula, ranges)))


def hidden_product(token: Token, product: str) -> Refusal:
    return Refusal(
        f"{quoted(token.text)} may be one name or several; write {product}, or choose a longer name",
        token.start,
    )


def _is_layer(name: Token, function: str, settings: list[Value]) -> bool:
    """Whether this is a PyTorch layer, which takes its settings and then its input: nn.Softplus(2)(t)."""
    module, _, word = name.text.rpartition(".")
    are_numbers = all(isinstance(each, sp.Rational) for each in settings)
    return function in _LAYERS and word[0].isupper() and (module.endswith(("nn", "layers")) or are_numbers)


def _may_be_layer(name: Token, function: str, settings: list[Value]) -> bool:
    found = [symbol for each in settings if isinstance(each, sp.Expr) for symbol in each.free_symbols]
    are_settings = all(looks_like_parameter(symbol.name) for symbol in found)
    return function in _WITH_SETTINGS and name.text[0].isupper() and are_settings


def _may_be_module(receiver: Value, function: str, arguments: list[Value]) -> bool:
    """K.clip(z, 0) does not clip K to lie above z."""
    if not (isinstance(receiver, sp.Symbol) and function in ("clamp", "clip") and arguments):
        return False
    inside = arguments[0].free_symbols if isinstance(arguments[0], sp.Expr) else ()
    return not looks_like_argument(receiver.name) and not all(looks_like_parameter(x.name) for x in inside)


def _is_base(x: Value, base: Value) -> bool:
    """Python puts the base of a logarithm second, and Mathematica first."""
    if not (isinstance(x, sp.Expr) and isinstance(base, sp.Expr)):
        return True  # refused when it is called
    return not base.free_symbols or (base.is_Symbol and bool(x.free_symbols) and not x.is_Symbol)


def _fits_a_name(token: Token) -> bool:
    is_plain = re.fullmatch("[A-Za-z0-9]+", token.text.lstrip("\\").replace("_", ""))
    return bool(is_plain) and token.kind in (*NAMED, "number", "in", "if", "or", "and", "not")
