"""Terms in LaTeX's mathematics mode. Needs amsmath and nothing else."""

import sympy as sp

from symcalib.model.vocabulary import GREEK
from symcalib.model.written import inf, sup
from symcalib.report.notation.arrangement import flat_cases, indicated
from symcalib.report.notation.latex_words import greek_command, name_in_mathematics
from symcalib.report.notation.mathematics import (
    LATEX_SIGNS,
    MathematicsWriter,
    is_word,
    letter_and_subscript,
    may_precede_bracket,
)
from symcalib.report.notation.writer import ONE, Binding, Factor, Written
from symcalib.terms import Formula

_CONSTANTS = {sp.oo: r"\infty", sp.pi: r"\pi", sp.E: "e", sp.true: r"\text{true}", sp.false: r"\text{false}"}
_FUNCTIONS = {
    sp.exp: r"\exp",
    sp.log: r"\log",
    sp.tanh: r"\tanh",
    sp.atan: r"\arctan",
    sp.tan: r"\tan",
    sp.erf: r"\operatorname{erf}",
    sp.erfinv: r"\operatorname{erf}^{-1}",
}
_TALL = (r"\frac", r"\begin", r"\inf_", r"\sup_")


class LatexWriter(MathematicsWriter):
    signs = LATEX_SIGNS

    def words(self, text: str) -> str:
        return rf" \text{{{text}}} "

    def delimited(self, opening: str, text: str, closing: str) -> str:
        return rf"\left{opening}{text}\right{closing.strip()}" if is_tall(text) else opening + text + closing

    def bracket(self, text: str) -> str:
        return self.delimited("(", text, ")")

    def atom(self, node: sp.Basic) -> Written:
        if node.is_Symbol:
            return Written(_name(node.name))
        if node.is_Integer or node.is_Float:
            return Written(str(node.p if node.is_Integer else node))
        return Written(_CONSTANTS.get(node) or name_in_mathematics(str(node)))

    def times(self, left: Factor, right: Factor) -> str:
        after = right.written.text.removeprefix(r"\left")
        looks_like_a_call = after[0] == "(" and not (right.base.is_Add and may_precede_bracket(left))
        runs_together = (
            after[0].isdigit() or isinstance(right.base, sp.Piecewise) or is_word(left) or is_word(right)
        )
        return r" \cdot " if looks_like_a_call or runs_together else " "

    def fraction(self, above: list[Factor], below: list[Factor]) -> Written:
        """Tall factors stand beside the fraction, not on it."""
        beside = [factor for factor in above if is_tall(factor.written.text)]
        on_top = [factor for factor in above if factor not in beside] or [ONE]
        text = rf"\frac{{{self.product(on_top).text}}}{{{self.product(below).text}}}"
        return self.product([Factor(sp.S.Half, Written(text, Binding.PRODUCT)), *beside])

    def power(self, base: sp.Expr, exponent: sp.Expr) -> Written:
        if exponent is sp.S.Half:
            return Written(rf"\sqrt{{{self.text(base)}}}", Binding.POWER)
        raised = (
            f"{exponent.p}/{exponent.q}" if exponent.is_Rational and exponent.q > 1 else self.text(exponent)
        )
        return Written(f"{self.text(base, Binding.ATOM)}^{{{raised}}}", Binding.POWER)

    def call(self, node: sp.Basic) -> Written:
        inside = self.arguments(node)
        if isinstance(node, inf | sup):
            return Written(f"{self.signs[type(node).__name__]}_{{x'}}" + self.delimited("[", inside, "]"))
        if isinstance(node, sp.Abs):
            return Written(self.delimited(r"\lvert ", inside, r" \rvert"))
        if isinstance(node, sp.Min | sp.Max):
            return Written(f"\\{type(node).__name__.lower()}" + self.delimited(r"\{", inside, r"\}"))
        if isinstance(node, sp.exp) and not is_tall(inside):
            return Written(f"e^{{{inside}}}", Binding.POWER)
        return Written((_FUNCTIONS.get(type(node)) or _name(type(node).__name__)) + self.bracket(inside))

    def cases(self, node: sp.Piecewise) -> Written:
        if (condition := indicated(node)) is not None:
            return Written(r"\mathbf{1}" + self.delimited(r"\{", self.text(condition), r"\}"))
        rows = r" \\ ".join(self.case(value, " & ", where) for value, where in flat_cases(node))
        # The environment has no closing brace, so anything around it needs brackets.
        return Written(rf"\begin{{cases}} {rows} \end{{cases}}", Binding.EXTREMUM)

    def case(self, value: sp.Expr, gap: str, where: Formula) -> str:
        when = r"\text{otherwise}" if where is sp.true else rf"\text{{if }} {self.text(where)}"
        return self.text(value) + gap + when


def is_tall(text: str) -> bool:
    return any(mark in text for mark in _TALL)


def _name(name: str) -> str:
    parts = letter_and_subscript(name)
    if parts is None:
        return name_in_mathematics(name)
    letter, subscript = (greek_command(part) if part in GREEK else part for part in parts)
    if len(subscript) > 1 and subscript.isalpha():
        subscript = rf"\mathrm{{{subscript}}}"
    return f"{letter}_{{{subscript}}}" if subscript else letter
