"""Terms as exact strings that SymPy reads back."""

import sympy as sp

from symcalib.report.notation.writer import Binding, Writer, Written
from symcalib.terms import Binder


class SourceWriter(Writer):
    def atom(self, node: sp.Basic) -> Written:
        return Written(node.name if node.is_Symbol else str(node.p if node.is_Integer else node))

    def power(self, base: sp.Expr, exponent: sp.Expr) -> Written:
        if exponent is sp.S.Half:
            return Written(f"sqrt({self.text(base)})")
        return Written(f"{self.text(base, Binding.ATOM)}**{self.text(exponent, Binding.ATOM)}", Binding.POWER)

    def call(self, node: sp.Basic) -> Written:
        return Written(f"{type(node).__name__}({self.listed(node.args)})")

    def cases(self, node: sp.Piecewise) -> Written:
        return Written(f"Piecewise({', '.join(f'({self.listed(pair.args)})' for pair in node.args)})")

    def relation(self, node: sp.Basic) -> Written:
        if node.rel_op in ("==", "!="):
            return Written(f"{'Eq' if node.rel_op == '==' else 'Ne'}({self.listed(node.args)})")
        # Python's & and | bind more tightly than its comparisons.
        return Written(f"{self.text(node.lhs)} {node.rel_op} {self.text(node.rhs)}", Binding.RELATION)

    def connective(self, node: sp.Basic) -> Written:
        sign = " & " if isinstance(node, sp.And) else " | "
        return Written(sign.join(self.text(part, Binding.ATOM) for part in node.args), Binding.CONNECTIVE)

    def binder(self, node: Binder) -> Written:
        return self.call(node)

    def algebraic_number(self, node: sp.CRootOf) -> Written:
        return Written(f"CRootOf({self.text(node.expr)}, {node.index})")
