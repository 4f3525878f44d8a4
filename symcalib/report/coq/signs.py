"""The script for one comparison: the signs of its factors, and that their product is the difference."""

from collections.abc import Iterable
from dataclasses import dataclass

import sympy as sp

from symcalib.model.argument import Identity, Relation, Signed
from symcalib.report.coq.exponentials import rewriting, without_logarithms
from symcalib.report.coq.script import Lines
from symcalib.report.coq.syntax import Syntax

Use = tuple[sp.Expr, sp.Expr]  # a formula, and the point at which a goal holds it


def factors_as_written(signed: Signed) -> list[tuple[sp.Expr, Relation]]:
    """The product may join the exponentials within a factor."""
    bases = [x.as_base_exp()[0] for x in sp.Mul.make_args(signed.term) if x.has(sp.exp)]
    return [
        (next((base for base in bases if sp.expand(base - factor) == 0), factor), relation)
        for factor, relation in signed.factors
    ]


def _inner_sums(written: sp.Expr) -> list[sp.Expr]:
    """The factors of its summands whose signs lra cannot find, as they add up powers."""
    factors = (x for summand in written.args for x in sp.postorder_traversal(summand) if x.is_Add)
    return [x for x in factors if x.has(sp.Pow) and not any(y.could_extract_minus_sign() for y in x.args)]


@dataclass(frozen=True)
class Signs:
    syntax: Syntax
    variable: sp.Symbol

    def closing(self, tactic: str, *terms: sp.Expr, at: Iterable[Use] = ()) -> str:
        """A tactic that ends in an equation between these terms and formulas."""
        steps = rewriting(self.syntax, self.variable, [*((x, self.variable) for x in terms), *at])
        return f"{tactic} after {steps}." if steps else f"{tactic}."

    def identities(self, identities: Iterable[Identity]) -> Lines:
        sums = (x for each in identities for x in (*_inner_sums(each.written), each.written))
        return [f"note_sum {self.syntax.argument(x)}." for x in dict.fromkeys(sums)]

    def noting(self, term: sp.Expr, product: sp.Expr) -> Lines:
        """The sign of the term, from those that its factors turn out to have."""
        bases = dict.fromkeys(x for x in sp.preorder_traversal(product) if x.is_Add and x.has(self.variable))
        weighed = (f"weigh {self.syntax.argument(x)}." for x in bases)
        return [*weighed, f"note_through {self.syntax.argument(product)} {self.syntax.argument(term)}."]

    def factors(self, signed: Signed) -> Lines:
        open_ones = (each for each in factors_as_written(signed) if not each[0].is_Rational)
        return [*self.identities(signed.identities), *(self.fact(*each) for each in open_ones)]

    def fact(self, term: sp.Expr, relation: Relation) -> str:
        claim = self.syntax.comparison(term, relation)
        if term.is_Add and term.has(sp.log):
            return f"get ({claim}) by ({without_logarithms(self.syntax, term)})."
        return f"have ({claim})."

    def product(self, signed: Signed) -> Lines:
        """For a goal about the product itself."""
        return [" ".join([*self.factors(signed), "arithmetic."])]

    def difference(self, signed: Signed, *terms: sp.Expr, at: Iterable[Use] = ()) -> Lines:
        """For a goal that compares these terms and formulas."""
        opening = [*self.factors(signed), f"difference {self.syntax.argument(signed.term)}."]
        return [" ".join(opening), self.closing("algebra", signed.term, *terms, at=at)]
