"""A problem's inputs, family and surrogate, in the words of Defs.v."""

from dataclasses import dataclass

from symcalib.model.argument import bias_of, kind_of_family
from symcalib.model.problem import EUCLIDEAN, Networks, Problem
from symcalib.model.setting import ADVERSARIAL
from symcalib.report.coq.syntax import Syntax
from symcalib.terms.errors import Undecided


def require_defined(problem: Problem) -> None:
    if problem.uniform:
        raise Undecided("the Coq library does not define uniform calibration")
    if problem.p != EUCLIDEAN:
        raise Undecided("the Coq library defines only Euclidean balls")


def is_the_papers(problem: Problem) -> bool:
    """Any other setting is stated as a written one."""
    return problem.setting.is_plain and problem.setting.target == ADVERSARIAL


@dataclass(frozen=True)
class Setting:
    problem: Problem
    syntax: Syntax

    @property
    def is_network(self) -> bool:
        return isinstance(self.problem.family, Networks)

    @property
    def sees_ball(self) -> bool:
        return self.problem.setting.surrogate.sees_ball

    @property
    def sizes(self) -> dict[str, int]:
        """The dimension and a network's width, each with its least value."""
        return {"d": 2, "n": 1} if self.is_network else {"d": 2}

    def calibrated(self) -> str:
        problem, written = self.problem, self.syntax.argument
        require_defined(problem)
        if not is_the_papers(problem):
            raise Undecided("the lemmas about one curve are only about the adversarial 0/1 loss")
        radius = written(problem.radius)
        inputs = "unit_ball d" if problem.norm is None else f"sphere d {written(problem.norm)}"
        surrogate = f"supremum d {radius}" if self.sees_ball else "margin"
        return f"calibrated d {radius} ({inputs}) ({self._family()}) ({surrogate} ({self.syntax.loss}))"

    def _family(self) -> str:
        family, written = self.problem.family, self.syntax.argument
        if isinstance(family, Networks):
            return f"network d n {written(family.outer)} {written(family.inner)}"
        match kind_of_family(self.problem):
            case "all":
                return "all_functions d"
            case "linear":
                return "linear d"
            case "relu":
                return f"relu d {written(bias_of(self.problem).high)}"
        raise Undecided("the Coq library defines only the families linear, relu, nn and all")
