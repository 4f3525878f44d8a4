"""`plot`: a picture of a loss, of its inner risk, or of the parameters for which it is calibrated."""

from collections.abc import Mapping
from typing import Any

from symcalib.api.derive import Result, derive
from symcalib.api.drawing import SharedLimit
from symcalib.api.running import DEFAULT_TIMEOUT, refuse_bad_limits
from symcalib.model.derivation import Answer
from symcalib.reading.expressions import Source
from symcalib.reading.problems import Assignments, Sources, listed, read_problem
from symcalib.reading.views import refuse_many_weights, refuse_unknown_kind
from symcalib.reading.written_family import FamilySource, unpacked
from symcalib.report.plots.files import PathLike, Picture, refuse_early, saved

_OF_THE_INPUT = ("t", "eta", "η")


def plot(
    loss: Source,
    family: FamilySource = "linear",
    *,
    kind: str = "loss",
    path: PathLike | None = None,
    force: bool = False,
    axes: Sources = None,
    values: Assignments = None,
    **problem: Any,
) -> Picture:
    """Draw the `kind` of picture that `Result.plot` describes, and save it if there is a path.

    The other arguments are those of `derive`. The loss is drawn without deriving anything.
    """
    refuse_early(path, force)
    return saved(drawn(loss, kind, axes, values, family=family, **problem)[0], path, force)


def drawn(
    loss: Source,
    kind: str,
    axes: Sources,
    values: Assignments,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
    **problem: Any,
) -> tuple[Picture, Result | None]:
    """The picture, and the answer that it shows, if any."""
    refuse_unknown_kind(kind)
    refuse_bad_limits(timeout, seed)
    limit, place = SharedLimit(timeout), {}
    if kind == "risk" and isinstance(values, Mapping):
        place = {name: value for name, value in values.items() if str(name) in _OF_THE_INPUT}
        values = {name: value for name, value in values.items() if name not in place}
    if kind == "loss":
        stated, own = read_problem(loss, values=values, **problem)
        unanswered = Result(Answer(stated, stated.assumptions), own)
        return unanswered.plot(axes=axes, timeout=limit.for_the_picture), None
    if kind == "risk":
        problem["family"], problem["weight"] = unpacked(problem["family"], listed(problem.get("weight")))
        refuse_many_weights(len(problem["weight"]))
    result = derive(loss, values=values, timeout=limit.for_the_answer, seed=seed, **problem)
    return result.plot(kind=kind, values=place, axes=axes, timeout=limit.for_the_picture), result
