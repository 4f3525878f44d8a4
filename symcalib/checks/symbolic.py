"""The symbolic check: every obligation of every step must be proved."""

from collections.abc import Sequence

from symcalib.model.derivation import Step
from symcalib.model.evidence import SymbolicCheck
from symcalib.solver.solver import Claim, Solver
from symcalib.terms.errors import Undecided


def check_steps(steps: Sequence[Step], solver: Solver) -> SymbolicCheck:
    """The solver recalls the formulas that it has already settled, so only a changed one costs time."""
    owed = [(step, obligation) for step in steps for obligation in step.obligations]
    for proved, (step, obligation) in enumerate(owed):
        try:
            point = solver.counterexample(Claim(obligation.claim, obligation.given))
        except Undecided as error:
            return SymbolicCheck(len(owed), proved, f"a side condition of {step.rule} is unproved: {error}")
        if point is not None:
            place = ", ".join(f"{symbol} = {value}" for symbol, value in point.items())
            failure = f"a side condition of {step.rule} is false{f' at {place}' if place else ''}"
            return SymbolicCheck(len(owed), proved, failure, refuted=True)
    return SymbolicCheck(len(owed), len(owed))
