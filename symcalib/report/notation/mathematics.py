"""What the two notations for readers, Unicode and LaTeX, have in common."""

import re
from collections.abc import Mapping

import sympy as sp

from symcalib.model.vocabulary import GREEK
from symcalib.report.notation.arrangement import Link, chains, guarded, interval, link
from symcalib.report.notation.writer import Binding, Factor, Writer, Written
from symcalib.terms import Binder, Exists, ForAll, Formula, Infimum

_SIGNS = {
    "<": ("<", "<"),
    "<=": ("≤", r"\le"),
    "==": ("=", "="),
    "!=": ("≠", r"\ne"),
    ">=": ("≥", r"\ge"),
    ">": (">", ">"),
    "in": ("∈", r"\in"),
    ":": (": ", r"\colon "),
    "forall": ("for all ", r"\forall "),
    "exists": ("for some ", r"\exists "),
    "inf": ("inf", r"\inf"),
    "sup": ("sup", r"\sup"),
}
UNICODE_SIGNS = {name: plain for name, (plain, _) in _SIGNS.items()}
LATEX_SIGNS = {name: latex for name, (_, latex) in _SIGNS.items()}

_SUBSCRIPTED = re.compile(rf"({'|'.join(GREEK)}|[A-Za-z])(?:_([0-9]+|[A-Za-z]+))?")
# Nobody takes γ(1 − t) for the value of a function, as they would σ(1 − t).
_NEVER_FUNCTIONS = re.compile(r"alpha|beta|gamma|delta|epsilon|eta|lamda|mu|rho|tau|Lambda|[abckstBCGW]")


def letter_and_subscript(name: str) -> tuple[str, str] | None:
    """("rho", "1") for rho_1. None for a name that is a word."""
    match = _SUBSCRIPTED.fullmatch(name)
    return None if match is None else (match[1], match[2] or "")


def is_word(factor: Factor) -> bool:
    return bool(factor.base.is_Symbol) and letter_and_subscript(factor.base.name) is None


def may_precede_bracket(factor: Factor) -> bool:
    if factor.base.is_Symbol:
        return _NEVER_FUNCTIONS.fullmatch(factor.base.name) is not None
    return factor.base is not sp.E


def _is_monomial(node: sp.Expr) -> bool:
    return all(factor.is_Rational or factor.is_Symbol for factor in sp.Mul.make_args(node))


class MathematicsWriter(Writer):
    signs: Mapping[str, str]

    def words(self, text: str) -> str:
        return text

    def arguments(self, node: sp.Basic) -> str:
        """min(a if t ≤ γ; b) is the least of a and b where t ≤ γ, and b elsewhere."""
        arguments = node.args
        if isinstance(node, sp.Min | sp.Max) and all(argument.is_Symbol for argument in arguments):
            arguments = sorted(arguments, key=str)
        entries = [guarded(argument, node) or (argument,) for argument in arguments]
        mark = ";" if any(len(entry) > 1 for entry in entries) else ","
        return f"{mark}{self.seam} ".join(self.words(" if ").join(map(self.text, entry)) for entry in entries)

    def sum(self, node: sp.Expr) -> Written:
        """(1 + β − t)/2, which SymPy spreads over the terms."""
        coefficients = [part.as_coeff_Mul()[0] for part in node.args]
        below = {getattr(coefficient, "q", 1) for coefficient in coefficients}
        if len(below) > 1 or below == {1} or not all(map(_is_monomial, node.args)):
            return super().sum(node)
        number = sp.Integer(below.pop())
        above = sp.Add(*(number * part for part in node.args))
        return self.fraction([Factor(above, self.write(above))], [Factor(number, self.atom(number))])

    def relation(self, node: sp.Basic) -> Written:
        return self._chain([link(node)])

    def _chain(self, links: list[Link]) -> Written:
        steps = "".join(f"{self.seam} {self.signs[sign]} {self.text(right)}" for _, sign, right in links)
        return self.finished(Written(self.text(links[0].left) + steps, Binding.RELATION))

    def connective(self, node: sp.Basic) -> Written:
        is_and = isinstance(node, sp.And)
        parts = chains(node.args) if is_and else node.args
        written = [self._chain(part) if isinstance(part, list) else self.write(part) for part in parts]
        if len(written) == 1:
            return written[0]
        word = self.seam + self.words(" and " if is_and else " or ")
        return Written(word.join(self.held(part, Binding.RELATION) for part in written), Binding.CONNECTIVE)

    def binder(self, node: Binder) -> Written:
        scope = self.scope(node.variable, node.where)
        if isinstance(node, ForAll | Exists):
            quantifier = self.signs["forall" if isinstance(node, ForAll) else "exists"]
            claim = f"{quantifier}{scope}{self.signs[':']}{self.seam}{self.text(node.body)}"
            return Written(claim, Binding.QUANTIFIER)
        name = self.signs["inf" if isinstance(node, Infimum) else "sup"]
        body = self.text(node.body, Binding.EXTREMUM if isinstance(node.body, Binder) else Binding.PRODUCT)
        return Written(f"{name}_{{{scope}}} {body}", Binding.EXTREMUM)

    def scope(self, variable: sp.Symbol, where: Formula) -> str:
        name = self.text(variable)
        if found := interval(variable, where):
            if found == ("[", found.high, found.low, "]"):
                return f"{name} = {self.text(found.low)}"
            ends = self.listed((found.low, found.high))
            return f"{name} {self.signs['in']} {found.opening}{ends}{found.closing}"
        if where is sp.true:
            return name
        if where.is_Relational and link(where).left == variable:
            return self.text(where)
        return name + self.words(" with ") + self.text(where, Binding.CONNECTIVE)

    def algebraic_number(self, node: sp.CRootOf) -> Written:
        near = str(node.evalf(6)).replace("-", self.minus)
        return Written(
            self.bracket(self.words("the root of ") + self.text(node.expr) + self.words(f" near {near}"))
        )
