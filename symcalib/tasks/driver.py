"""The one way through: tactics search, the kernel replays, and the random check tries to refute."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, Generic, TypeVar

from symcalib.kernel.facts import Facts, Subject
from symcalib.model.derivation import Answer
from symcalib.model.errors import INTERNAL
from symcalib.model.evidence import RandomCheck
from symcalib.model.quantity import QuantityAnswer
from symcalib.model.survey import BoundsAnswer, FamilyFacts, Finding
from symcalib.tactics.engine import Derivation
from symcalib.tactics.stages import Stage
from symcalib.tasks.garbage_collection import release_solvers
from symcalib.tasks.outside import kernel_for
from symcalib.tasks.worker import Progress, described
from symcalib.terms.errors import Contradiction, Undecided

Known = TypeVar("Known", Answer, BoundsAnswer, QuantityAnswer, Finding, FamilyFacts)

_SO_FAR = ("assumptions", "bounds", "inequalities")  # shown as they are found, without a verdict


def drive(
    task: Callable[["Run[Known]"], Iterator[Progress[Known]]],
    subject: Subject,
    blank: Known,
    seed: int = 0,
    barred: Collection[str] = (),
) -> Iterator[Progress[Known]]:
    """What is known before each piece of work, and last of all the answer. `barred` rules are not used."""
    yield Progress("checking the assumptions", blank)
    run = Run(subject, blank, seed, barred)
    try:
        yield from task(run)
    except Undecided as obstacle:
        run.known = replace(run.known, reason=str(obstacle))
        if not run.known.symbolic or run.known.symbolic.passed:
            with suppress(Undecided):
                yield from run.confirm()
    yield from run.test()
    yield Progress("done", run.known)


class Run(Generic[Known]):
    """A task's means. Nothing enters `known` as a verdict but through `confirm`."""

    def __init__(self, subject: Subject, blank: Known, seed: int, barred: Collection[str]) -> None:
        self.known: Known = blank
        self.subject, self.seed, self.derivation = subject, seed, Derivation.about(subject, barred)
        self.checks: list[Callable[[], RandomCheck]] = []  # they run last, even if the task ends undecided
        self.in_detail = False
        self._kernel, self._shown = kernel_for(self.facts.problem, self.derivation.solver.advice), 0

    @property
    def facts(self) -> Facts:
        return self.derivation.facts

    def through(self, *stages: Stage) -> Iterator[Progress[Known]]:
        for stage in stages:
            yield from self.claim(stage)
            self.known, self._shown = self._with(_SO_FAR), len(self.derivation.moves)

    def claim(self, *stages: Stage) -> Iterator[Progress[Known]]:
        """Until it is confirmed, a step that names the result would be a verdict by another name."""
        for stage in stages:
            yield self._report(stage.activity)
            self.derivation.advance(stage)

    def confirm(self, *names: str) -> Iterator[Progress[Known]]:
        """State these facts, if the kernel accepts the proof; with no names, replay what is shown."""
        yield self._report("running the symbolic check")
        stated, shown = self.known, self._shown
        if names:
            stated, shown = self._with((*_SO_FAR, *names)), len(self.derivation.moves)
        proof = tuple(move.proof for move in self.derivation.moves[:shown])
        self.derivation.solver.release_z3()
        release_solvers()
        found = self._kernel.replay(self.subject, proof, stated)
        if not found.passed:
            self.known, cause = (
                replace(self.known, symbolic=found),
                f"the symbolic check failed: {found.failure}",
            )
            if found.refuted:
                yield from self._refuted(cause)
            raise Undecided(cause)
        self.known, self._shown = replace(stated, symbolic=found, proof=proof), shown

    def test(self) -> Iterator[Progress[Known]]:
        """The answer is reported first, and only a refutation undoes it."""
        while self.checks:
            yield self._report("running the random check")
            try:
                found = self.checks.pop(0)()
            except Contradiction:
                raise
            except Exception as error:
                found = RandomCheck(
                    self.seed, finished=False, interruption=f"it crashed with {described(error)}"
                )
            self.known = self._tested(found)
            if found.failure:
                yield from self._refuted(f"the random check failed: {found.failure}")

    def _with(self, names: Collection[str]) -> Known:
        fields: dict[str, Any] = {x: getattr(self.facts, x) for x in names if hasattr(self.known, x)}
        if hasattr(self.known, "steps"):
            fields["steps"] = self.derivation.steps(self.in_detail)
        return replace(self.known, **fields)

    def _tested(self, found: RandomCheck) -> Known:
        earlier: dict[str, Any] = {"random": found.after(getattr(self.known, "random", None))}
        return replace(self.known, **earlier)

    def _report(self, activity: str) -> Progress[Known]:
        """As the answer is to be shown if the work ends here."""
        return Progress(
            activity, self._tested(RandomCheck(self.seed, finished=False)) if self.checks else self.known
        )

    def _refuted(self, cause: str) -> Iterator[Progress[Known]]:
        """Report the evidence without the answer, and end the whole job."""
        yield Progress("done", self.known.stopped(INTERNAL + cause))
        raise Contradiction(cause)
