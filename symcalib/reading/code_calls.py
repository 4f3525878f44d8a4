"""Calls in Python: the array libraries' functions, methods and layers, and the text's own functions."""

import ast
import re
from abc import abstractmethod

import sympy as sp

from symcalib import terms
from symcalib.reading import frameworks, functions, written_calls
from symcalib.reading.averages import COUNT
from symcalib.reading.catalogue import CATALOGUE, called_as
from symcalib.reading.code_conversions import CONVERSIONS, converted
from symcalib.reading.code_expressions import Expressions
from symcalib.reading.code_scope import NO_KEYWORDS, UNSET, Function, Library, Scope, Thing, dotted, plain
from symcalib.reading.draft import SCORE
from symcalib.reading.library_losses import library_loss
from symcalib.reading.operands import read_entry
from symcalib.reading.refusal import Refusal, quoted
from symcalib.reading.tokens import OWNERS
from symcalib.reading.values import real, truthy
from symcalib.reading.variable import is_label, is_score, looks_like_argument

_ENTRIES = {called_as(name): name for name in CATALOGUE}
_FILLED = {"zeros": sp.S.Zero, "ones": sp.S.One, "empty": UNSET}
_MODEL = re.compile(r"(?:self\.)?(?:[fh]|model|net|network|classifier|decision_function)")
_INNER_PRODUCTS = ("dot", "matmul", "mm", "mv", "inner")
_NO_VALUE = ("name", "dtype", "device", "requires_grad", "out")  # keywords that change no value


class Calls(Expressions):
    @abstractmethod
    def apply(
        self, function: Function, arguments: list[Thing], keywords: dict[str, Thing], caller: Scope
    ) -> Thing:
        """The value of one of the text's own functions."""

    def call(self, node: ast.Call, scope: Scope) -> Thing:
        changed = self.changed_in_place(node, scope)
        if changed is None:
            return self._call(node, scope)
        old = self.attempt(changed, scope.fork())
        try:
            new = self._call(node, scope)
        except Refusal as refusal:
            new = refusal
        while isinstance(changed, ast.Call) and (inner := self.changed_in_place(changed, scope)):
            changed = inner
        scope.change(dotted(changed), old, new, self.source.offset(node))
        return new

    def changed_in_place(self, node: ast.Call, scope: Scope) -> ast.expr | None:
        keywords = {each.arg: each.value for each in node.keywords}
        first = node.args[0] if node.args else None
        if isinstance(node.func, ast.Attribute) and re.fullmatch("[a-z].*[^_]_", node.func.attr):
            return first if self.library(node.func, scope) else node.func.value
        if "inplace" in keywords and ast.unparse(keywords["inplace"]) != "False":
            return first
        return keywords.get("out")

    def _call(self, node: ast.Call, scope: Scope) -> Thing:
        spread = [self.attempt(each.value, scope) for each in node.keywords if each.arg is None]
        if any(each is not NO_KEYWORDS for each in spread) or ast.Starred in map(type, node.args):
            raise Refusal("arguments with * or ** are not read; write them out")
        arguments = [self.attempt(each, scope) for each in node.args]
        keywords = {each.arg: self.attempt(each.value, scope) for each in node.keywords if each.arg}
        path = dotted(node.func) or ""
        if _MODEL.fullmatch(path) and not isinstance(scope.names.get(path), Function):
            return self._score(path, arguments, keywords)
        is_bare = isinstance(node.func, ast.Name) and path not in scope.names
        if is_bare and len(arguments) == 1 and path in _ENTRIES:
            return self._composed(node, _ENTRIES[path], arguments, keywords)
        if is_bare and (written := written_calls.lookup(path)):
            return written_calls.call(written, [*map(plain, arguments)], dict.fromkeys(keywords))
        if spelling := path if is_bare else self.library(node.func, scope):
            if spelling.endswith(".piecewise") and len(arguments) == 3 and isinstance(node.args[2], ast.List):
                pieces = (self.thing(each, scope) for each in node.args[2].elts)
                arguments[2] = tuple(
                    plain(self.apply(x, arguments[:1], {}, scope) if isinstance(x, Function) else x)
                    for x in pieces
                )
            if _is_class(spelling):
                return Library(spelling, (arguments, keywords))
            return self._library_call(node, spelling, arguments, keywords)
        if isinstance(node.func, ast.Attribute) and path not in scope.names:
            return self._method(node, node.func, scope, arguments, keywords)
        match self.thing(node.func, scope):
            case Function() as function:
                return self.apply(function, arguments, keywords, scope)
            case Library(spelling, (settings, named)):
                if named.get("inplace", sp.false) is not sp.false and arguments:
                    scope.change(None, arguments[0], None, self.source.offset(node))
                return self._library_call(node, spelling, [*arguments, *settings], keywords | named)
        raise _undefined(node)

    def _score(self, model: str, arguments: list[Thing], keywords: dict[str, Thing]) -> sp.Expr:
        match arguments:
            case [sp.Symbol(name=x)] if x in self.draft.seen and not is_score(x) and not keywords:
                self.scores.meet(x, model=model)
                self.draft.seen.setdefault(SCORE.name, self.draft.seen[x]._replace(owned=False))
                return SCORE
        raise Refusal(f"only {model}(x) is read, as the score; call the score logits")

    def _composed(
        self, node: ast.Call, entry: str, arguments: list[Thing], keywords: dict[str, Thing]
    ) -> sp.Expr:
        """Pasted code may mean a helper of its own by this name, so the user is told."""
        term = read_entry(entry).called([*map(plain, arguments)], {x: plain(keywords[x]) for x in keywords})
        for symbol in terms.sorted_symbols(term):
            if symbol.name not in self.draft.seen and not symbol.is_Dummy:
                self.symbol(symbol.name, node, is_setting=True)
        self.draft.remarks.append(
            f"{called_as(entry)}(t) is taken for the catalogue's loss, {CATALOGUE[entry][0]}"
        )
        return term

    def _method(
        self,
        node: ast.Call,
        method: ast.Attribute,
        scope: Scope,
        arguments: list[Thing],
        keywords: dict[str, Thing],
    ) -> Thing:
        word, owner = method.attr.removesuffix("_"), dotted(method.value)
        if owner in OWNERS or ast.unparse(method.value).startswith("super("):
            raise _undefined(node)
        is_free = owner and owner not in scope.names and "." not in owner
        is_array = not is_free or any(test(str(owner)) for test in (is_label, is_score, looks_like_argument))
        if not is_array and arguments and not isinstance(arguments[0], sp.Rational):
            raise Refusal(f"{quoted(owner)} may be an array or an unknown library; add its import")
        arguments = [self.attempt(method.value, scope), *arguments]
        if word in ("numel", "nelement") or (word == "size" and arguments[1:] == [0]):
            return COUNT
        if word == "new_tensor":
            word, arguments = "tensor", arguments[1:]
        elif word == "where" and len(arguments) == 3:
            arguments = [arguments[1], arguments[0], arguments[2]]
        elif word in ("min", "max") and any(isinstance(each, sp.Integer) for each in arguments[1:]):
            raise Refusal(f"the argument of .{word} is an axis; write {word}(a, b) for two values")
        return self._library_call(node, f"torch.{word}", arguments, keywords)

    def _library_call(
        self, node: ast.Call, spelling: str, arguments: list[Thing], keywords: dict[str, Thing]
    ) -> Thing:
        word = spelling.rpartition(".")[2]
        if (filled := _FILLED.get(word.removeprefix("new_").removesuffix("_like"))) is not None:
            return filled
        if word == "len" and arguments and isinstance(arguments[0], sp.Expr):
            return COUNT
        if word == "epsilon" and not arguments:
            return sp.Rational(1, 10**7)  # Keras's
        if CONVERSIONS.fullmatch(word) and arguments:
            others = (*node.args[len(node.args) + 1 - len(arguments) :], *node.keywords)
            return converted(arguments[0], " ".join([word, *map(ast.unparse, others)]), self.draft.remarks)
        keywords = {key: thing for key, thing in keywords.items() if key not in _NO_VALUE}
        if (loss := library_loss(spelling, arguments, keywords)) is not None:
            term, reduction = loss
            if reduction == "none":
                return term
            return self.averages.taken(term, reduction == "sum", self.source.offset(node))
        if functions.is_reduction(word):
            if len(arguments) == 2:
                keywords["axis"] = arguments.pop()
            if len(arguments) != 1 or not functions.is_over_examples(word, keywords):
                raise Refusal(functions.unknown(word))
            return self.averages.taken(real(plain(arguments[0])), "sum" in word, self.source.offset(node))
        if word in _INNER_PRODUCTS and len(arguments) == 2 and not keywords:
            return self.inner_product(*map(plain, arguments))
        return self._function(spelling, arguments, keywords)

    def _function(self, spelling: str, arguments: list[Thing], keywords: dict[str, Thing]) -> sp.Basic:
        if (function := functions.lookup(spelling)) is None:
            advice = "" if "." in spelling else "; if it is your own, paste its definition too"
            raise Refusal(functions.unknown(spelling) + advice)
        if isinstance(keywords.get("approximate"), str):
            keywords["approximate"] = terms.truth(keywords["approximate"] == "tanh")
        values, named = list(map(plain, arguments)), {key: plain(thing) for key, thing in keywords.items()}
        if function == "where" and values:
            values[0] = truthy(values[0])
        named = frameworks.as_in_library(spelling, function, values, named, self.draft.remarks)
        return functions.call(function, values, named)


def _undefined(node: ast.Call) -> Refusal:
    return Refusal(f"{quoted(ast.unparse(node.func))} is not defined here; paste its definition too")


def _is_class(spelling: str) -> bool:
    module, _, word = spelling.rpartition(".")
    return word[0].isupper() and (module.endswith(("nn", "layers", "losses")) or word.endswith("Loss"))
