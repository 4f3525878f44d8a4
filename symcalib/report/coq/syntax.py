"""Terms and formulas in Coq's notation for real numbers."""

from collections.abc import Mapping
from dataclasses import dataclass

import sympy as sp

from symcalib.model.argument import PHI
from symcalib.model.symbols import t
from symcalib.model.written import by_label, inf, sup
from symcalib.terms.errors import Undecided

_SUM, _PRODUCT, _POWER, _APPLICATION, _ATOM = range(5)
_FUNCTIONS = {sp.exp: "exp", sp.log: "ln", sp.atan: "atan", sp.tanh: "tanh", sp.Abs: "Rabs"}
_EXTREMES = {sp.Min: "Rmin", sp.Max: "Rmax"}
_RELATIONS = {"==": "=", "!=": "<>"}
_TESTS = {"<": "Rlt_dec", "<=": "Rle_dec", ">": "Rgt_dec", ">=": "Rge_dec", "==": "Req_EM_T"}
_CONNECTIVES = {sp.And: " /\\ ", sp.Or: " \\/ "}


@dataclass(frozen=True)
class Syntax:
    names: Mapping[sp.Symbol, str]
    loss: str = "phi"  # with its parameters

    def term(self, term: sp.Expr) -> str:
        return self._ranked(term)[1]

    def argument(self, term: sp.Expr) -> str:
        return self._at_least(_ATOM, term)

    def function(self, variable: sp.Symbol, body: sp.Expr) -> str:
        return f"(fun {self.names[variable]} : R => {self.term(body)})"

    def comparison(self, left: sp.Expr, relation: str, right: sp.Expr = sp.S.Zero) -> str:
        return f"{self.term(left)} {_RELATIONS.get(relation, relation)} {self.term(right)}"

    def formula(self, formula: sp.Basic) -> str:
        if formula is sp.true or formula is sp.false:
            return str(bool(formula))
        if formula.is_Relational:
            return self.comparison(formula.lhs, formula.rel_op, formula.rhs)
        if formula.func not in _CONNECTIVES:
            raise Undecided(f"the formula {formula} has no counterpart in the Coq library")
        parts = (f"({self.formula(x)})" if x.func in _CONNECTIVES else self.formula(x) for x in formula.args)
        return _CONNECTIVES[formula.func].join(parts)

    def _at_least(self, rank: int, term: sp.Expr) -> str:
        own, text = self._ranked(term)
        return text if own >= rank else f"({text})"

    def _ranked(self, term: sp.Expr) -> tuple[int, str]:
        if term.is_Symbol:
            return _ATOM, self.names[term]
        if term.is_Integer and term >= 0:
            return _ATOM, str(term)
        if term.is_Add:
            return _SUM, self._sum(term)
        if term.is_Mul or term.is_Rational or _is_divisor(term):
            is_negative, text = self._product(term)
            return (_SUM, f"- {text}") if is_negative else (_PRODUCT, text)
        if term.is_Pow:
            return self._power(*term.args)
        if isinstance(term, sp.Piecewise):
            return _ATOM, self._branches(term.args)
        if term is sp.pi:
            return _ATOM, "PI"
        return _APPLICATION, self._application(term)

    def _sum(self, term: sp.Expr) -> str:
        parts = sorted(map(self._product, term.args), key=lambda part: part[0])
        return " ".join(f"{'-' if is_negative else '+'} {text}" for is_negative, text in parts).removeprefix(
            "+ "
        )

    def _product(self, term: sp.Expr) -> tuple[bool, str]:
        """Whether it has a minus sign, and the rest."""
        factors = sp.Mul.make_args(term)
        number = sp.Mul(*(x for x in factors if x.is_Rational))
        above = [sp.Integer(abs(number.p)), *(x for x in factors if not (x.is_Rational or _is_divisor(x)))]
        below = [sp.Integer(number.q), *(_inverted(x) for x in factors if _is_divisor(x))]
        top = " * ".join(self._at_least(_POWER, x) for x in above if x != 1) or "1"
        return bool(number < 0), " / ".join([top, *(self._at_least(_POWER, x) for x in below if x != 1)])

    def _power(self, base: sp.Expr, exponent: sp.Expr) -> tuple[int, str]:
        if exponent.is_Integer:
            return _POWER, f"{self._at_least(_APPLICATION, base)} ^ {exponent}"
        if exponent.is_Rational and exponent.q == 2:
            root = f"sqrt {self.argument(base)}"
            return (_APPLICATION, root) if exponent.p == 1 else (_POWER, f"{root} ^ {exponent.p}")
        # Coq's real power is 1 at the base 0.
        if not base.xreplace({x: sp.Dummy(real=True) for x in base.free_symbols}).is_positive:
            raise Undecided(f"a real power of {base}, which need not be positive, has no counterpart in Coq")
        return _APPLICATION, f"Rpower {self.argument(base)} {self.argument(exponent)}"

    def _application(self, term: sp.Expr) -> str:
        if term is sp.E:
            return "exp 1"
        if type(term) in _EXTREMES:
            *earlier, text = map(self.argument, term.args)
            for each in reversed(earlier):
                text = f"({_EXTREMES[type(term)]} {each} {text})"
            return text[1:-1]
        if isinstance(term, inf | sup):
            return f"{type(term).__name__} {self.function(t, term.args[0])}"
        if isinstance(term, by_label):
            return f"by_label label {' '.join(map(self.argument, term.args))}"
        name = self.loss if isinstance(term, PHI) else _FUNCTIONS.get(type(term))
        if name is None:
            raise Undecided(f"{term} has no counterpart in Coq's standard library")
        return f"{name} {self.argument(term.args[0])}"

    def _branches(self, branches: tuple[sp.Basic, ...]) -> str:
        """The last needs no test: the assumptions give the term a value."""
        value, condition = branches[0].args
        if len(branches) == 1:
            return self.argument(value)
        return self._test(condition, self.argument(value), self._branches(branches[1:]))

    def _test(self, condition: sp.Basic, yes: str, no: str) -> str:
        if isinstance(condition, sp.And | sp.Or):
            is_and = isinstance(condition, sp.And)
            text = yes if is_and else no
            for part in reversed(condition.args):
                text = self._test(part, text, no) if is_and else self._test(part, yes, text)
            return text
        if not condition.is_Relational:
            raise Undecided(f"the test {condition} has no counterpart in the Coq library")
        relation, yes, no = ("==", no, yes) if condition.rel_op == "!=" else (condition.rel_op, yes, no)
        sides = f"{self.argument(condition.lhs)} {self.argument(condition.rhs)}"
        return f"(if {_TESTS[relation]} {sides} then {yes} else {no})"


def _is_divisor(term: sp.Expr) -> bool:
    return bool(term.is_Pow and term.exp.is_Rational and term.exp < 0)


def _inverted(power: sp.Expr) -> sp.Expr:
    return power.base if power.exp == -1 else sp.Pow(power.base, -power.exp, evaluate=False)
