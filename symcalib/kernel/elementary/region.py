"""The signs that a reader sees at once in a region of the parameters.

They come from linear arithmetic, from factors, from a rising function applied to both sides, and from a sum
that is written out for the reader. Each term is taken to have a value in the region.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from typing import NamedTuple, NoReturn, cast

import sympy as sp
from sympy.core.evalf import PrecisionExhausted

from symcalib.kernel.elementary.factors import ODD_AND_RISING, Powers, factored, of_the_same_sign, product
from symcalib.kernel.elementary.linear import (
    ANY_SIGN,
    POSITIVE,
    RELATIONS,
    SIGNS,
    ZERO,
    Arithmetic,
    Fact,
    Signs,
    degree,
    monomials,
)
from symcalib.kernel.lemma import Misapplied, require
from symcalib.model.argument import Identity, Relation, Signed
from symcalib.terms import Formula, compare, conjuncts, is_infinity, sorted_symbols

_DEPTH = 2  # rising functions applied, one after another
_SIZES = {sp.erf: 1, sp.atan: 2}  # that their values stay below
_DIGITS = 30
_SLACK = sp.Rational(1, 10**12)  # of the enclosure of an irrational number


class Unsettled(Misapplied):
    """A step needs the sign of a term in the parameters, which the region does not show."""

    def __init__(self, term: sp.Expr, asked: tuple[sp.Expr, str] | None) -> None:
        """`asked`: a multiple of the term and its relation to 0, if only that is in question."""
        super().__init__(f"it needs the sign of {term}")
        self.term, self.asked = term, asked


class Known(NamedTuple):
    signs: Signs
    identities: tuple[Identity, ...] = ()


def times(factors: Iterable[Signs]) -> Signs:
    return reduce(lambda first, second: frozenset(x * y for x in first for y in second), factors, POSITIVE)


def raised(signs: Signs, exponent: sp.Expr | int) -> Signs:
    power = sp.S(exponent)
    if not power.is_Integer:
        return POSITIVE if signs <= POSITIVE else SIGNS[">="] if power.is_Rational else ANY_SIGN
    return frozenset(x ** abs(int(power)) for x in signs if x or power > 0)


def is_one_sided(signs: Signs) -> bool:
    return not signs >= SIGNS["!="]


def signed_product(number: sp.Rational, powers: Powers, known: Sequence[Known]) -> Signed | None:
    """With each factor turned so that it is not negative. None if their signs leave its own open."""
    signs = times(
        [_of_number(number), *(raised(x.signs, n) for x, (_, n) in zip(known, powers, strict=True))]
    )
    if not is_one_sided(signs):
        return None
    turned, factors = [], []
    for (base, n), (own, _) in zip(powers, known, strict=True):
        side = -1 if own <= SIGNS["<="] and own != ZERO and base.is_Add else 1
        number *= sp.Integer(side) ** n
        turned.append((side * base, n))
        if is_one_sided(own):
            factors.append((side * base, _relation(times([own, frozenset({side})]))))
    identities = tuple(dict.fromkeys(each for x in known for each in x.identities))
    return Signed(product(number, tuple(turned)), _relation(signs), tuple(factors), identities)


def _relation(signs: Signs) -> Relation:
    return cast(Relation, RELATIONS[signs or ZERO])


def _of_number(number: sp.Expr) -> Signs:
    try:
        value = number if number.is_Rational else number.evalf(_DIGITS, strict=True)
    except PrecisionExhausted:
        return ANY_SIGN
    return frozenset({int(sp.sign(value))}) if number.is_Rational or (value.is_Float and value) else ANY_SIGN


class Region:
    """Where some inequalities hold. Other formulas among the `atoms` are not used."""

    def __init__(
        self, atoms: tuple[Formula, ...] = (), parent: "Region | None" = None, tersely: bool = False
    ) -> None:
        """`tersely`: spend time on making sums short, which changes no sign."""
        self.atoms, self._parent = atoms, parent
        self._arithmetic: Arithmetic = parent._arithmetic if parent else Arithmetic(tersely)
        self.identities: list[Identity] = parent.identities if parent else []  # all that `holds` has used
        self._children: dict[Formula, Region] = {}
        self._known: dict[tuple[sp.Expr, int], Known] = {}
        self._visible: dict[sp.Expr, Signs] = {}

    def including(self, *formulas: Formula) -> "Region":
        region = self
        for atom in (atom for formula in formulas for atom in conjuncts(formula)):
            if atom not in region._children:
                region._children[atom] = Region((*region.atoms, atom), region)
            region = region._children[atom]
        return region

    @property
    def work(self) -> int:
        """That has been done so far, in this region and all that share its root."""
        return self._arithmetic.work

    def without(self, atom: Formula) -> "Region":
        if self._parent is None:
            return self
        return self._parent.without(atom).including(*(x for x in self.atoms[-1:] if x != atom))

    def between(self, low: sp.Expr, x: sp.Symbol, high: sp.Expr, relation: str = "<") -> "Region":
        pairs = ((low, x), (x, high))
        return self.including(
            *(compare(a, relation, b) for a, b in pairs if not any(map(is_infinity, (a, b))))
        )

    def signs(self, term: sp.Expr) -> Signs:
        return self.known(term).signs

    def holds(self, left: sp.Expr | int, relation: str, right: sp.Expr | int) -> bool:
        """False means only that the region does not show it."""
        left, right = sp.S(left), sp.S(right)
        if is_infinity(left) or is_infinity(right):
            ends = (x if is_infinity(x) else 0 for x in (left, right))
            return compare(next(ends), relation, next(ends)) is sp.true
        found = self.known(left - right)
        is_shown = found.signs <= SIGNS[relation]
        if is_shown and found.identities and not self.is_plain(left - right, relation):
            self.identities += found.identities
        return is_shown

    def is_plain(self, term: sp.Expr, relation: str) -> bool:
        """Whether the term stands in this relation to 0 by one of the atoms, or by linear arithmetic."""
        stated = (x for x in self.atoms if x.is_Relational and SIGNS[x.rel_op] <= SIGNS[relation])
        return any(x.lhs - x.rhs == term for x in stated) or self.visible(term) <= SIGNS[relation]

    def require(self, left: sp.Expr | int, relation: str, right: sp.Expr | int) -> Signed:
        """left − right, in the form that shows its sign."""
        term = sp.S(left) - right
        found = self.known(term)
        if not found.signs <= SIGNS[relation]:
            require(found.signs & SIGNS[relation], f"{left} {relation} {right}")
            self.unsettled(term, relation)
        number, powers = factored(term)
        signed = signed_product(number, powers, [self.known(base) for base, _ in powers])
        if signed and SIGNS[signed.relation] <= SIGNS[relation]:
            if signed.identities and self.is_plain(term, relation):
                return replace(signed, relation=_relation(SIGNS[relation]), identities=())
            return signed
        return Signed(term, _relation(found.signs), (), found.identities)

    def decide(self, left: sp.Expr | int, relation: str, right: sp.Expr | int) -> bool:
        if self.holds(left, relation, right):
            return True
        if not self.holds(left, RELATIONS[ANY_SIGN - SIGNS[relation]], right):
            self.unsettled(sp.S(left) - right, relation)
        return False

    def unsettled(self, term: sp.Expr, relation: str | None = None) -> NoReturn:
        """Ask for the sign of the simplest term that is in the way."""
        raise Unsettled(self._crux(term), (term, relation) if relation else None)

    def _crux(self, term: sp.Expr) -> sp.Expr:
        doubts = {base: len(raised(self.signs(base), n)) for base, n in factored(term)[1]}
        require(max(doubts.values(), default=0) > 1, f"the sign of {term}")
        base = max(doubts, key=doubts.__getitem__)
        simpler = self.of_the_same_sign(base)
        return (
            self._crux(simpler)
            if simpler is not None and sp.count_ops(simpler) < sp.count_ops(base)
            else base
        )

    def of_the_same_sign(self, term: sp.Expr) -> sp.Expr | None:
        def sign(part: sp.Expr) -> int | None:
            signs = self.visible(part)
            return next(iter(signs)) if len(signs) == 1 else None

        return of_the_same_sign(term, sign)

    def known(self, term: sp.Expr, depth: int = _DEPTH) -> Known:
        if (term, depth) not in self._known:
            self._known[term, depth] = self._of_product(term, depth)
        return self._known[term, depth]

    def _of_product(self, term: sp.Expr, depth: int) -> Known:
        number, powers = factored(term)
        if len(powers) == 1 and powers[0] == (term, 1):
            return self._of_factor(term, depth)
        parts = [(self._factor(base, depth), n) for base, n in powers]
        signs = times([_of_number(number), *(raised(x.signs, n) for x, n in parts)])
        if len(signs) > 1 and (len(powers) > 1 or powers[0][1] != 1):
            whole = self.visible(term)
            if len(signs & whole) < len(signs):
                return Known(signs & whole, tuple(each for x, _ in parts for each in x.identities))
        return Known(signs, tuple(each for x, _ in parts for each in x.identities))

    def _factor(self, base: sp.Expr, depth: int) -> Known:
        key = (sp.Tuple(base), depth)
        if key not in self._known:
            self._known[key] = self._of_factor(base, depth)
        return self._known[key]

    def _of_factor(self, term: sp.Expr, depth: int) -> Known:
        signs = self.visible(term)
        if len(signs) <= 1 or (self.is_linear and all(x.is_Symbol or x == 1 for x in monomials(term))):
            return Known(signs)
        signs &= self._arithmetic.possible(term, [*self._facts, *self._about_monomials(term)])
        if len(signs) > 1 and depth and (other := self.of_the_same_sign(term)) is not None:
            found = self.known(other, depth - 1)
            if len(signs & found.signs) < len(signs):
                return Known(signs & found.signs, found.identities)
        return (
            self._as_sum(term, signs) if len(signs) > 1 and term.is_Add and degree(term) > 1 else Known(signs)
        )

    def _as_sum(self, term: sp.Expr, signs: Signs) -> Known:
        for written in _squares_completed(term):
            if len(found := signs & self.visible(written)) < len(signs):
                return Known(found, (Identity(term, written, _relation(found)),))
        facts = [*self._facts, *self._about_exponentials(term)]
        for side in (x for x in (1, -1) if x in signs):
            if -side in signs and not (weak := self._arithmetic.as_positive_sum(side * term, facts, False)):
                continue
            strict = self._arithmetic.as_positive_sum(side * term, facts, True)
            if strict or -side in signs:
                identity = Identity(side * term, strict or weak, ">" if strict else ">=")
                return Known(signs & frozenset({side} if strict else {0, side}), (identity,))
        return Known(signs)

    def visible(self, term: sp.Expr) -> Signs:
        """From the term as it is written, and from linear arithmetic."""
        if term not in self._visible:
            signs = self._as_written(term)
            if len(signs) > 1:
                signs &= self._arithmetic.possible(term, self._facts)
            self._visible[term] = signs
        return self._visible[term]

    def _as_written(self, term: sp.Expr) -> Signs:
        if not term.free_symbols:
            return _of_number(term)
        if isinstance(term, sp.exp):
            return POSITIVE
        if term.is_Mul:
            return times(map(self.visible, term.args))
        if term.is_Pow:
            return raised(self.visible(term.base), term.exp)
        if isinstance(term, (sp.log, *ODD_AND_RISING)):
            return self.visible(term.args[0] - int(isinstance(term, sp.log)))
        if not term.is_Add or all(x.is_Symbol or x == 1 for x in monomials(term)):
            return ANY_SIGN
        parts = [self.visible(part) for part in term.args]
        sides = frozenset().union(*parts) - ZERO
        return ANY_SIGN if len(sides) > 1 else sides | (ZERO if all(0 in x for x in parts) else frozenset())

    @cached_property
    def _facts(self) -> tuple[Fact, ...]:
        """Each atom without its factors of known sign, in each of its forms."""
        if self._parent is None:
            return ()
        parent, atom = self._parent, self.atoms[-1]
        if not atom.is_Relational or any(map(is_infinity, atom.args)):
            return parent._facts
        term: sp.Expr | None = atom.lhs - atom.rhs
        facts, signs = [], SIGNS[atom.rel_op]
        for _ in range(_DEPTH + 1):
            if term is None:
                break
            number, powers = factored(term)
            sure = {x: raised(parent.visible(x[0]), x[1]) for x in powers}
            sure = {x: own for x, own in sure.items() if len(own) == 1 and own != ZERO}
            signs = times([signs, _of_number(number), *sure.values()]) if number else ANY_SIGN
            # A divisor is not 0, so it has the sign of its inverse.
            core = sp.Mul(*(base ** (2 - n % 2) for base, n in powers if (base, n) not in sure))
            facts.append((core, signs))
            term = parent.of_the_same_sign(core)
        enclosures = [bound for x, _ in facts for bound in _enclosures(x)]
        return (*parent._facts, *facts, *enclosures)

    @cached_property
    def is_linear(self) -> bool:
        return all(x.is_Symbol or x == 1 for term, _ in self._facts for x in monomials(term))

    def _about_monomials(self, term: sp.Expr) -> list[Fact]:
        occurring = dict.fromkeys(x for each, _ in [(term, ZERO), *self._facts] for x in monomials(each))
        own = [(x, self.visible(x)) for x in occurring if x.free_symbols and not x.is_Symbol]
        bounded = [
            (size + side * x, POSITIVE)
            for f, size in _SIZES.items()
            for x in term.atoms(f)
            for side in (1, -1)
        ]
        return [*own, *bounded, *_enclosures(term), *self._about_exponentials(term)]

    def _about_exponentials(self, term: sp.Expr) -> list[Fact]:
        powers = sorted(term.atoms(sp.exp), key=sp.default_sort_key)
        return [fact for x in powers for fact in ((x, POSITIVE), (x - 1, self.visible(x.args[0])))]


def _enclosures(term: sp.Expr) -> list[Fact]:
    numbers = [x for x in monomials(term) if x != 1 and not x.free_symbols and _of_number(x) != ANY_SIGN]
    near = {x: sp.Rational(x.evalf(_DIGITS, strict=True)) for x in numbers}
    return [(side * (x - y) + _SLACK * abs(y), POSITIVE) for x, y in near.items() for side in (1, -1)]


def _squares_completed(term: sp.Expr) -> Iterable[sp.Expr]:
    for x in sorted_symbols(term):
        if term.is_polynomial(x) and sp.degree(term, x) == 2:
            a, b, c = sp.Poly(term, x).all_coeffs()
            if a.is_Rational and b != 0:
                yield a * sp.expand(x + b / (2 * a)) ** 2 + sp.factor(c - b**2 / (4 * a))
