"""A problem's inputs, family and surrogate, in the words of Defs.v."""

from dataclasses import dataclass

import sympy as sp

from symcalib.model.problem import EUCLIDEAN, AllFunctions, Networks, Problem
from symcalib.model.setting import ADVERSARIAL
from symcalib.model.symbols import s
from symcalib.report.coq.syntax import Syntax
from symcalib.terms import greatest
from symcalib.terms.errors import Undecided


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

    @property
    def steepest(self) -> sp.Expr:
        family = self.problem.family
        return family.outer * family.inner if isinstance(family, Networks) else sp.S.One

    def calibrated(self) -> str:
        problem, written = self.problem, self.syntax.argument
        if problem.uniform:
            raise Undecided("the Coq library does not define uniform calibration")
        if problem.p != EUCLIDEAN:
            raise Undecided("the Coq library defines only Euclidean balls")
        if problem.setting.target != ADVERSARIAL or not problem.setting.is_plain:
            raise Undecided("the Coq library defines only calibration against the adversarial 0/1 loss")
        radius = written(problem.radius)
        inputs = "unit_ball d" if problem.norm is None else f"sphere d {written(problem.norm)}"
        surrogate = f"supremum d {radius}" if self.sees_ball else "margin"
        return f"calibrated d {radius} ({inputs}) ({self._family()}) ({surrogate} ({self.syntax.loss}))"

    def _family(self) -> str:
        family, written = self.problem.family, self.syntax.argument
        if isinstance(family, AllFunctions):
            return "all_functions d"
        if isinstance(family, Networks):
            return f"network d n {written(family.outer)} {written(family.inner)}"
        if not family.weights and family.expression == s:
            return "linear d"
        if len(family.weights) == 1:
            (bias,) = family.weights
            if (
                family.expression == greatest(0, s) + bias.symbol
                and bias.is_bounded
                and bias.low == -bias.high
            ):
                return f"relu d {written(bias.high)}"
        raise Undecided("the Coq library defines only the families linear, relu, nn and all")
