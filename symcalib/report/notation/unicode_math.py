"""Terms in Unicode, on one line."""

import sympy as sp

from symcalib.model.vocabulary import GREEK
from symcalib.report.notation.arrangement import flat_cases, indicated
from symcalib.report.notation.mathematics import (
    UNICODE_SIGNS,
    MathematicsWriter,
    is_word,
    letter_and_subscript,
    may_precede_bracket,
)
from symcalib.report.notation.writer import Binding, Factor, Written

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_CONSTANTS = {sp.oo: "∞", sp.pi: "π", sp.E: "e", sp.true: "true", sp.false: "false"}
_FUNCTIONS = {sp.Min: "min", sp.Max: "max", sp.atan: "arctan"}


class UnicodeWriter(MathematicsWriter):
    minus = "−"
    signs = UNICODE_SIGNS

    def atom(self, node: sp.Basic) -> Written:
        if node.is_Symbol:
            return Written(_name(node.name))
        return Written(str(node.p) if node.is_Integer else _CONSTANTS.get(node) or str(node))

    def times(self, left: Factor, right: Factor) -> str:
        """No sign where the factors cannot run together: 2βγ and (1 − γ)t, but a·s and 2·max(0, t)."""
        before, after = left.written.text, right.written.text
        is_simple = left.base.is_Symbol or left.base.is_Number or left.base.is_Add or left.base is sp.pi
        if not is_simple or is_word(left) or is_word(right) or any(mark in before for mark in "_^√"):
            return "·"
        if right.base.is_Add and after[0] == "(":
            return "" if may_precede_bracket(left) else "·"
        if (right.base.is_Symbol or right.base is sp.pi) and after[0] != "√":
            return "·" if (before[-1] + after[0]).isascii() and before[-1].isalpha() else ""
        return "" if left.base.is_Integer and after[0] == "√" else "·"

    def power(self, base: sp.Expr, exponent: sp.Expr) -> Written:
        if exponent is sp.S.Half:
            radicand = self.text(base) if base.is_Symbol or base.is_Integer else f"({self.text(base)})"
            return Written(f"√{radicand}", Binding.POWER)
        if exponent.is_Integer:
            raised = str(exponent).translate(_RAISED)
        else:
            raised = f"^{self.text(exponent)}" if exponent.is_Symbol else f"^({self.text(exponent)})"
        return Written(self.text(base, Binding.ATOM) + raised, Binding.POWER)

    def call(self, node: sp.Basic) -> Written:
        if isinstance(node, sp.Abs):
            return Written(f"|{self.text(node.args[0])}|")
        return Written(f"{_FUNCTIONS.get(type(node)) or _name(type(node).__name__)}({self.arguments(node)})")

    def cases(self, node: sp.Piecewise) -> Written:
        if (condition := indicated(node)) is not None:
            return Written(f"𝟙[{self.text(condition)}]")
        rows = (
            f"{self.text(value)} {'otherwise' if where is sp.true else f'if {self.text(where)}'}"
            for value, where in flat_cases(node)
        )
        return Written(f"{{{'; '.join(rows)}}}")


def _name(name: str) -> str:
    letter, subscript = letter_and_subscript(name) or (name, "")
    if subscript and not subscript.isdigit():
        subscript = f"_{subscript if letter not in GREEK else GREEK.get(subscript, subscript)}"
    return GREEK.get(letter, letter) + subscript.translate(_LOWERED)
