"""A rule is a lemma of the kernel with a tactic for it, and the solver answers what the lemma asks."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import Formatter
from typing import Any

import sympy as sp

from symcalib.kernel.lemma import Ledger, Lemma
from symcalib.kernel.replay import LEMMAS
from symcalib.model.derivation import Obligation, Step
from symcalib.model.proof import Asked, Leaf, Proof, Request
from symcalib.model.sentence import Sentence, say
from symcalib.solver.closed_forms import closed_form
from symcalib.solver.envelopes import convex_envelope
from symcalib.solver.guessing.turning_points import seems_false
from symcalib.solver.memory import remembered
from symcalib.solver.oracle import Asking
from symcalib.solver.solver import Solver
from symcalib.terms import Formula

Handlers = Mapping[Asked, Callable[[sp.Basic, Formula], sp.Basic | None]]


def answer(request: Request, solver: Solver, first: Sequence[sp.Symbol] = ()) -> sp.Basic | None:
    """None if a claim has no proof. Cases are told apart by the `first` symbols where they can be."""
    term, given = request.term, request.given
    ways: dict[Asked, Callable[[], sp.Basic | None]] = {
        "truth": lambda: sp.true if solver.proves(term, given) else None,
        "condition": lambda: solver.condition(term, given, request.also, first),
        "simpler": lambda: solver.simplified(term, given),
        "closed form": lambda: solver.closed_form(term, given),
        "formula": lambda: closed_form(term, given, solver, first),
        "limit": lambda: Asking(solver).limit(term[0], term[1], term[2], int(term[3])),
        "limit by cases": lambda: solver.limit(term[0], term[1], term[2], int(term[3]), given),
        "envelope": lambda: convex_envelope(term[0], term[1], given, solver),
        "witness": lambda: sp.true,
    }
    return ways[request.asked]()


@dataclass(frozen=True)
class Move:
    """A lemma, applied. Without words it is no step of its own in the printed derivation."""

    proof: Proof
    result: Any
    leaves: Sequence[Leaf]
    parts: Sequence["Move"]  # those that answer its smaller questions
    words: Sentence | None = None
    caveat: str | None = None  # what the reason should add, if the derivation ends undecided

    def saying(self, words: str | Sentence, **terms: sp.Basic | Sentence | str) -> "Move":
        """A name in the words that is not among the terms is a field of the result."""
        if isinstance(words, str):
            names = {name for _, name, _, _ in Formatter().parse(words) if name and name not in terms}
            words = say(words, **terms, **{name: getattr(self.result, name) for name in names})
        return replace(self, words=words)

    def answers(self, asked: Asked) -> list[sp.Basic]:
        return [leaf.answer for leaf in self.leaves if leaf.request.asked == asked]

    @remembered
    def step(self, *earlier: Leaf) -> Step:
        """With the leaves of the moves before it that had no words."""
        claims = ((x, x.formula()) for x in dict.fromkeys([*earlier, *self.leaves]))
        owed = (
            Obligation(say(x.about), sp.true if claim is None else claim, x.request.given)
            for x, claim in claims
            if claim is not sp.true
        )
        return Step(self.proof.lemma, LEMMAS[self.proof.lemma].uses, self.words or say(""), tuple(owed))

    def inner_steps(self) -> list[Step]:
        return [step for part in self.parts for step in (*part.inner_steps(), part.step())]


@dataclass(frozen=True)
class Attempt:
    """What a tactic is given. A call applies its lemma, and raises `Misapplied` if that does not fit."""

    lemma: Lemma
    question: Any
    solver: Solver
    smaller: Callable[[Any], Move] = field(repr=False)

    def __call__(
        self,
        *data: Any,
        first: Sequence[sp.Symbol] = (),
        own: Handlers | None = None,
        tidy: Callable[[Formula, Formula], Formula] | None = None,
    ) -> Move:
        """The tactic's `own` handlers answer in the solver's place, and `tidy` respells a condition."""
        answers: dict[Hashable, sp.Basic | Proof] = {}
        parts: list[Move] = []

        def recorded(request: Hashable) -> sp.Basic | Proof | None:
            found: sp.Basic | Proof | None
            if not isinstance(request, Request):
                parts.append(self.smaller(request))
                found = parts[-1].proof
            elif own and request.asked in own:
                found = own[request.asked](request.term, request.given)
            else:
                found = answer(request, self.solver, first)
                if tidy and request.asked in ("condition", "simpler"):
                    found = tidy(found, request.given)
            return None if found is None else answers.setdefault(request, found)

        ledger = Ledger(recorded)
        result = self.lemma.apply(self.question, ledger, *data)
        return Move(Proof(self.lemma.name, data, answers), result, ledger.leaves, parts)

    def proves(self, claim: Formula, given: Formula) -> bool:
        """For claims that are often false, and slow to refute exactly."""
        return not seems_false(claim, given) and self.solver.proves(claim, given)

    @property
    def wary(self) -> Handlers:
        return {"truth": lambda claim, given: sp.true if self.proves(claim, given) else None}


@dataclass(frozen=True)
class Rule:
    lemma: Lemma
    tactic: Callable[[Any, Attempt], Move | None]  # None: the rule does not apply

    @property
    def name(self) -> str:
        return self.lemma.name


def rule(tactic: Callable[[Any, Attempt], Move | None]) -> Rule:
    """A tactic has the name of its lemma."""
    return Rule(LEMMAS[tactic.__name__.replace("_", "-")], tactic)


def plain(name: str, words: str | None = None) -> Rule:
    """For a lemma that needs no data."""
    return Rule(LEMMAS[name], lambda _, attempt: attempt().saying(words) if words else attempt())
