"""The replay: from the problem, each lemma again, to the printed answer, with every leaf checked afresh."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symcalib.kernel.arithmetic import DEFINITIONS, is_proved
from symcalib.kernel.facts import Facts, Subject
from symcalib.kernel.lemma import LEMMAS, applied
from symcalib.kernel.lemmas import (  # noqa: F401 (importing declares them)
    calibration_function,
    cell_criterion,
    cells,
    conclusion,
    contenders,
    criterion,
    dips,
    domain,
    extremes,
    families,
    isolation,
    links,
    narrowest,
    near_zero,
    nearest_eta,
    one_curve,
    one_half,
    properties,
    reach,
    scale,
    signs,
    triples,
    uniformity,
)
from symcalib.model.evidence import Reliance, SymbolicCheck
from symcalib.model.proof import Leaf, Proof
from symcalib.terms.errors import Undecided
from symcalib.terms.smtlib import Reader

__all__ = ["LEMMAS", "Kernel", "Refuted"]


class Refuted(Exception):
    """A leaf is false. The message goes on from those words."""


# Proves a leaf and names its method, or raises `Refuted` or `Undecided`.
Outside = Callable[[Leaf], str]


# What an answer may state. The facts have the same names.
STATED = (
    *("assumptions", "bounds", "lower", "upper", "inequalities", "calibrated", "condition", "sufficient"),
    *("necessary", "witness", "delta", "psi", "surrogate_risk", "target_risk", "norms", "regular"),
    *("symmetric", "failure", "solved"),
)


class Kernel:
    """It remembers the leaves that it has checked itself, and knows nothing of the search."""

    def __init__(self, outside: Outside, steps: int) -> None:
        """A leaf goes `outside` if z3 does not prove it within these `steps`."""
        self._outside, self._steps = outside, steps
        self._settled: dict[Leaf, str | None] = {}  # with the procedure, if that is not the kernel's own

    def replay(self, subject: Subject, proof: Sequence[Proof], answer: object) -> SymbolicCheck:
        """Whether the proof gives everything that the answer states."""
        facts = Facts.about(subject)
        owed: dict[Leaf, str] = {}  # with the lemma that needs each
        for step in proof:
            try:
                facts, leaves = applied(step, facts)
            except Exception as error:
                return SymbolicCheck(failure=f"the step {step.lemma} does not follow: {error}", refuted=True)
            owed |= {leaf: step.lemma for leaf in leaves if not leaf.is_trivial and leaf not in owed}
        # A recheck can only refute, so it is no obligation that could count as proved.
        tally = SymbolicCheck(sum(leaf.request.asked != "witness" for leaf in owed))
        for name in STATED:
            if (stated := getattr(answer, name, None)) is not None and stated != getattr(facts, name):
                return replace(tally, failure=f"the proof does not give its {name}", refuted=True)
        reader = Reader(DEFINITIONS)
        for leaf, name in owed.items():
            try:
                if leaf not in self._settled:
                    is_own = is_proved(leaf, reader, self._steps)
                    self._settled[leaf] = None if is_own else self._outside(leaf)
            except Refuted as point:
                return replace(tally, failure=f"a side condition of {name} is false{point}", refuted=True)
            except Undecided as obstacle:
                return replace(tally, failure=f"a side condition of {name} is unproved: {obstacle}")
            is_proof, procedure = leaf.request.asked != "witness", self._settled[leaf]
            relied = (Reliance(name, procedure, is_proof),) if procedure else ()
            tally = replace(tally, proved=tally.proved + is_proof, outside=tally.outside + relied)
        return tally
