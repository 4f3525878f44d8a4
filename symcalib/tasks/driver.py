"""What each outcome of the two checks does to an answer, whatever was asked."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from symcalib.checks.symbolic import check_steps
from symcalib.model.derivation import Answer, Step
from symcalib.model.errors import INTERNAL
from symcalib.model.evidence import RandomCheck
from symcalib.model.quantity import QuantityAnswer
from symcalib.model.survey import BoundsAnswer
from symcalib.solver.solver import Solver
from symcalib.tasks.worker import Progress, described
from symcalib.terms.errors import Contradiction

Known = TypeVar("Known", Answer, BoundsAnswer, QuantityAnswer)


def symbolically(
    known: Known, steps: Sequence[Step], solver: Solver
) -> Generator[Progress[Known], None, Known]:
    """`known` with these steps added to its tally, and with a reason if one of them is unproved."""
    yield Progress("running the symbolic check", known)
    found, earlier = check_steps(steps, solver), known.symbolic.proved if known.symbolic else 0
    tally = replace(found, obligations=earlier + found.obligations, proved=earlier + found.proved)
    reason = None if found.passed else f"the symbolic check failed: {found.failure}"
    known = replace(known, symbolic=tally, reason=reason)
    if found.refuted:
        yield from refuted(known, str(reason))
    return known


def at_random(
    known: Known, seed: int, *checks: Callable[[], RandomCheck]
) -> Generator[Progress[Known], None, Known]:
    """`known` with these checks added to its tally. It is reported first, and only a refutation undoes it."""
    for check in checks:
        yield Progress("running the random check", awaiting(known, seed))
        try:
            found = check()
        except Contradiction:
            raise
        except Exception as error:
            found = RandomCheck(seed, finished=False, interruption=f"it crashed with {described(error)}")
        known = replace(known, random=found.after(known.random))
        if found.failure:
            yield from refuted(known, f"the random check failed: {found.failure}")
    return known


def awaiting(known: Known, seed: int) -> Known:
    """As it is to be shown if the work ends before a random check that is still to come."""
    return replace(known, random=RandomCheck(seed, finished=False).after(known.random))


def refuted(known: Known, cause: str) -> Iterator[Progress[Known]]:
    """Report the evidence without the answer, and end the whole job."""
    yield Progress("done", known.stopped(INTERNAL + cause))
    raise Contradiction(cause)
