"""Numbers p + q√d with fractions p, q and d ≥ 0, compared exactly."""

from typing import NamedTuple

import sympy as sp
from flint import arb, fmpq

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

    def order(self, other: "Surd") -> int:
        """The sign of the difference."""
        p, q, d = self.p - other.p, self.q, self.d
        left, right = Surd(p, q, d).sign(), _sign(other.q * other.d)
        if left != right:
            return 1 if left > right else -1
        return left * Surd(p**2 + q**2 * d - other.q**2 * other.d, 2 * p * q, d).sign()

    def is_below(self, other: "Surd") -> bool:
        return self.order(other) < 0

    def floor(self, bits: int) -> int:
        """Of the number times 2 to this power."""
        # It is (a ± √n)/c for an integer a, so only the integer part of ±√n matters.
        a, c = self.p.p << bits, self.p.q
        n = (self.q * (c << bits)) ** 2 * self.d
        root = n.floor().isqrt()
        return int((a + root if self.q > 0 else a - root - int(root**2 != n)) // c)

    def ball(self) -> arb:
        return arb(self.d).sqrt() * self.q + self.p

    def term(self) -> sp.Expr:
        return as_term(self.p) + as_term(self.q) * sp.sqrt(as_term(self.d) if self.q else 0)


def _sign(number: fmpq) -> int:
    return 1 if number > 0 else -1 if number < 0 else 0
