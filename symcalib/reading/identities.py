"""Whether two terms are the same function, as 1 − σ(t) and σ(−t) are. A yes is proved, and a no is not.

On each side of zero, both become quotients of polynomials in names for their exponentials, logarithms,
absolute values and indicators. Equal arguments get equal names.
"""

from functools import cache, reduce

import sympy as sp

from symcalib import terms
from symcalib.model.written import inf, sup
from symcalib.reading.measure import measure

_LARGEST = 400  # nodes
_HIGHEST = 8  # degree, also in an exponential


def are_the_same(first: sp.Expr, second: sp.Expr, variable: sp.Symbol) -> bool:
    if first == second:
        return True
    if any(each.size > _LARGEST or each.degree > _HIGHEST for each in map(measure, (first, second))):
        return bool(sp.signsimp(first) == sp.signsimp(second))
    size = sp.Dummy(positive=True)
    forms = (_Forms(variable, side) for side in (size, -size, sp.S.Zero))
    return all(sp.cancel(form.of(first) - form.of(second)) == 0 for form in forms)


class _Forms:
    def __init__(self, variable: sp.Symbol, value: sp.Expr) -> None:
        self.variable, self.value = variable, value
        self.names: dict[tuple[object, ...], sp.Symbol] = {}
        self.of = cache(self._of)

    def _name(self, *key: object, positive: bool | None = None) -> sp.Symbol:
        return self.names.setdefault(key, sp.Dummy(real=True, positive=positive))

    def _of(self, node: sp.Basic) -> sp.Expr:
        """A condition becomes its indicator."""
        if node.is_Rational:
            return node
        if node in (sp.true, sp.false):
            return sp.Integer(node is sp.true)
        if not node.args or isinstance(node, inf | sup):  # the ball reaches both sides of zero
            return self.value if node == self.variable else self._name(node)
        if isinstance(node, sp.Piecewise):
            rest = sp.S.Zero
            for value, where in (pair.args for pair in reversed(node.args)):
                rest = (
                    self.of(where) * self.of(value) + (1 - self.of(where)) * rest if self.of(where) else rest
                )
            return rest
        if node.is_Relational:
            return self._indicator(sp.cancel(self.of(node.lhs) - self.of(node.rhs)), node.rel_op)
        if isinstance(node, sp.Min | sp.Max):
            return self._extreme(node)
        parts = [self.of(part) for part in node.args]
        if node.is_Add or node.is_Mul or (node.is_Pow and parts[1].is_Integer):
            return node.func(*parts)
        if isinstance(node, sp.And | sp.Or):
            return sp.Mul(*parts) if isinstance(node, sp.And) else 1 - sp.Mul(*(1 - part for part in parts))
        return self._function(node.func, *map(sp.cancel, parts))

    def _function(self, function: type, x: sp.Expr, *others: sp.Expr) -> sp.Expr:
        if function is sp.Abs:
            return self._absolute(x)
        if function is sp.exp:
            return sp.Mul(*map(self._exponential, sp.Add.make_args(sp.expand(x))))
        if function is sp.tanh:
            return 1 - 2 / (1 + self._function(sp.exp, 2 * x))
        if function in (sp.erf, sp.atan) and (x == 0 or x.could_extract_minus_sign()):
            return -self._name(function, sp.cancel(-x)) if x else x
        if function is sp.log:
            powers = [factor.as_base_exp() for factor in sp.Mul.make_args(sp.factor(x))]
            if all(base.is_positive for base, _ in powers):
                return sp.Add(*(exponent * self._logarithm(base) for base, exponent in powers))
        return self._name(function, x, *others)

    def _exponential(self, monomial: sp.Expr) -> sp.Expr:
        scale, rest = monomial.as_coeff_Mul(rational=True)
        if not scale.is_Integer or abs(scale) > _HIGHEST:
            scale, rest = sp.sign(scale), abs(scale) * rest
        return self._name(sp.exp, rest, positive=True) ** scale

    def _logarithm(self, base: sp.Expr) -> sp.Expr:
        if base.is_Rational and base.q > 1:
            return self._logarithm(sp.Integer(base.p)) - self._logarithm(sp.Integer(base.q))
        exponents = (key[1] for key, name in self.names.items() if key[0] is sp.exp and name == base)
        return sp.S.Zero if base == 1 else next(exponents, None) or self._name(sp.log, base)

    def _absolute(self, x: sp.Expr) -> sp.Expr:
        x = sp.cancel(x)
        if x.is_nonnegative or x.is_nonpositive:
            return x if x.is_nonnegative else -x
        return self._name(sp.Abs, frozenset({x, sp.cancel(-x)}))

    def _extreme(self, node: sp.Expr) -> sp.Expr:
        sign, (bound, inner, *_) = 1 if isinstance(node, sp.Max) else -1, node.args
        is_clamp = isinstance(inner, sp.Min | sp.Max) and len(node.args) == len(inner.args) == 2
        if (
            is_clamp
            and bound.is_Rational
            and (other := inner.args[0]).is_Rational
            and sign * bound < sign * other
        ):
            low, high, x = min(bound, other), max(bound, other), self.of(inner.args[1])
            return (low + high + self._absolute(x - low) - self._absolute(x - high)) / 2
        return reduce(lambda a, b: (a + b + sign * self._absolute(a - b)) / 2, map(self.of, node.args))

    def _indicator(self, x: sp.Expr, relation: str) -> sp.Expr:
        if x == 0 or x.is_positive or x.is_negative:
            return sp.Integer(bool(terms.OPERATORS[relation](sp.sign(x), 0)))
        below, above = self._name("<", x), self._name("<", sp.cancel(-x))
        return {"<": below, ">": above, "!=": below + above}.get(relation) or (
            1 - self._indicator(x, terms.NEGATED[relation])
        )
