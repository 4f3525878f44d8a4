"""Numbers p + q√d with fractions p, q and d ≥ 0, compared exactly."""

from typing import NamedTuple

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.evaluation import as_term


class Surd(NamedTuple):
    p: fmpq
    q: fmpq
    d: fmpq

    def sign(self) -> int:
        rational, root = _sign(self.p), _sign(self.q * self.d)
        return (rational or root) if rational != -root else rational * _sign(self.p**2 - self.q**2 * self.d)

    def against(self, number: fmpq) -> int:
        """The sign of the difference."""
        return Surd(self.p - number, self.q, self.d).sign()

    def is_below(self, other: "Surd") -> bool:
        p, q, d = self.p - other.p, self.q, self.d
        left, right = Surd(p, q, d).sign(), _sign(other.q * other.d)
        if left != right:
            return left < right
        return left * Surd(p**2 + q**2 * d - other.q**2 * other.d, 2 * p * q, d).sign() < 0

    def term(self) -> sp.Expr:
        return as_term(self.p) + as_term(self.q) * sp.sqrt(as_term(self.d))


def _sign(number: fmpq) -> int:
    return 1 if number > 0 else -1 if number < 0 else 0
