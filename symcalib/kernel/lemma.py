"""What a lemma is, and the ledger in which it books what it takes on credit."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import sympy as sp

from symcalib.model.proof import Asked, Leaf, Proof, Request
from symcalib.terms import (
    Binder,
    Formula,
    Infimum,
    Supremum,
    Values,
    all_of,
    contains,
    is_infinity,
    rebuild,
    subterms,
)
from symcalib.terms.branches import defined
from symcalib.terms.errors import Undecided
from symcalib.terms.zeros import Equation, OnlyZero

T = TypeVar("T")


class Misapplied(Exception):
    """A hypothesis of the lemma is not met."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Misapplied(f"it needs {what}")


def as_a(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise Misapplied(f"it needs a value of the kind {kind.__name__}")
    return value


@dataclass(frozen=True)
class Lemma:
    name: str
    uses: tuple[str, ...]  # the ids of the statements that justify it
    summary: str
    apply: Callable[..., Any]  # of a question, a ledger and the data


LEMMAS: dict[str, Lemma] = {}


def lemma(*uses: str) -> Callable[[Callable[..., Any]], Lemma]:
    def declare(apply: Callable[..., Any]) -> Lemma:
        name = apply.__name__.replace("_", "-")
        LEMMAS[name] = Lemma(name, uses, (apply.__doc__ or "").strip().split("\n")[0], apply)
        return LEMMAS[name]

    return declare


@dataclass
class Ledger:
    """A lemma's only source of arithmetic. Whatever `answer` says is believed, and booked as a leaf."""

    answer: Callable[[Hashable], Any]  # None: there is no answer
    leaves: list[Leaf] = field(default_factory=list)

    def ask(self, about: str, asked: Asked, term: sp.Basic, given: Formula, also: Any = None) -> sp.Basic:
        request = Request(asked, term, given, also)
        if (answer := self.answer(request)) is None:
            raise Undecided(f"nothing shows that {about}")
        # A new bound name could capture what a lemma later puts in.
        require(_bound_in(answer) <= _bound_in(term), "an answer without binders of its own")
        self.leaves.append(Leaf(about, request, answer))
        if contains(answer, Equation) and answer.atoms(OnlyZero) - term.atoms(OnlyZero):
            self.require("each named point is the only zero of its equation", defined(answer, True), given)
        return answer

    def proves(self, about: str, formula: Formula, given: Formula) -> bool:
        request = Request("truth", formula, given)
        if found := formula is sp.true or self.answer(request) is not None:
            self.leaves.append(Leaf(about, request, sp.true))
        return found

    def require(self, about: str, formula: Formula, given: Formula) -> None:
        require(self.proves(about, formula, given), f"a proof that {about}")

    def require_real(self, given: Formula, *data: sp.Basic) -> None:
        """SymPy computes with complex numbers, and z3 would take the same terms for real ones."""
        require(not _bound_in(sp.Tuple(*data)), "data without binders")
        self.require("its data are real numbers", all_of(*map(defined, data)), given)

    def require_point(self, point: Values, *numbers: sp.Expr) -> None:
        values = sp.Tuple(*point.values(), *numbers)
        require(all(key.is_Symbol for key in point) and not values.free_symbols, "a number for each symbol")
        require(not any(map(is_infinity, point.values())), "finite numbers")
        self.require_real(sp.true, *values)

    def simpler(self, term: sp.Basic, given: Formula) -> sp.Basic:
        return self.ask("the cases left out never arise", "simpler", term, given)

    def written_out(self, term: sp.Basic, given: Formula) -> sp.Basic:
        """Without its infima, each of which is a claim of its own."""

        def replaced(node: sp.Basic) -> sp.Basic:
            if isinstance(node, Infimum | Supremum):
                return self.ask("the candidates left out are never the best", "closed form", node, given)
            return rebuild(node, list(map(replaced, node.args))) if contains(node, Binder) else node

        return self.ask("the cases left out never arise", "closed form", replaced(term), given)

    def result(self, question: Hashable) -> Any:
        """What the proof that is offered for a smaller question gives."""
        result, leaves = applied(as_a(Proof, self.answer(question)), question)
        self.leaves += leaves
        return result

    def oracle(self, about: str, given: Formula) -> "_Oracle":
        return _Oracle(self, about, given)


def _bound_in(term: sp.Basic) -> set[sp.Symbol]:
    return {node.variable for node in subterms(term) if isinstance(node, Binder)}


@dataclass(frozen=True)
class _Oracle:
    ledger: Ledger
    about: str
    given: Formula

    def proves(self, formula: Formula) -> bool:
        return self.ledger.proves(self.about, formula, self.given)

    def limit(self, f: sp.Expr, x: sp.Symbol, place: sp.Expr, side: int) -> sp.Expr:
        return self.ledger.ask(self.about, "limit", sp.Tuple(f, x, place, side), self.given)


def applied(proof: Proof, question: Hashable) -> tuple[Any, list[Leaf]]:
    """The lemma's result, which is right if all the leaves are."""
    ledger = Ledger(proof.answers.get)
    return LEMMAS[proof.lemma].apply(question, ledger, *proof.data), ledger.leaves
