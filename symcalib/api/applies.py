"""`applies`: the paper's theorems as tools."""

from functools import partial
from typing import Any

from symcalib.api.results import Answered, member, theirs
from symcalib.api.running import DEFAULT_TIMEOUT, answered, refuse_bad_limits
from symcalib.audit import applying
from symcalib.model.audit import Applicability, Application
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Assignments, Sources, read_problem
from symcalib.reading.written_family import FamilySource
from symcalib.report.answers import applies as report


class Applications(Answered[Applicability], report=report):
    """What `applies` found."""

    reason = member("reason", "Why it stopped early.")

    @property
    def theorems(self) -> dict[str, Application]:
        """By id. Each `applies` under a condition, and then gives its `conclusion`; None is undecided."""
        return {each.id: theirs(each, self._own) for each in self._answer.theorems}


def applies(
    loss: Source,
    family: FamilySource = "linear",
    *,
    sup: bool = False,
    link: Source | None = None,
    weight: Sources = None,
    values: Assignments = None,
    assume: Sources = None,
    norm: Source | None = None,
    target: Source = "adversarial",
    p: Source = 2,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Applications:
    """Test the hypotheses of each of the paper's theorems about calibration. The arguments are `derive`'s."""
    refuse_bad_limits(timeout, seed)
    flags: dict[str, Any] = {"link": link, "weight": weight, "values": values, "assume": assume, "norm": norm}
    problem, own = read_problem(loss, family, sup=sup, target=target, p=p, plain_for="applies", **flags)
    start = Applicability(problem, tuple(map(Application, applying.theorems())))
    return Applications(answered(partial(applying.applications, problem, seed), timeout, start), own)
