"""One problem, seen through the vocabulary of the statements."""

from dataclasses import replace
from functools import cached_property

import sympy as sp

from symcalib.crosscheck.evaluation import evaluate
from symcalib.model.meaning import initial_slope, is_of_kind, meaning
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.model.setting import SUPREMUM, Triple
from symcalib.model.statement import Calibration, Consistency, Hypothesis
from symcalib.model.symbols import G, Lambda, W, gamma, s, t
from symcalib.model.vocabulary import M_LOWER, M_UPPER, RISK, f, rho
from symcalib.model.written import LABELS, Label
from symcalib.solver.oracle import Asking
from symcalib.solver.solver import Claim, Solver
from symcalib.tactics import stages
from symcalib.tactics.engine import Derivation
from symcalib.terms import (
    Binder,
    Exists,
    Formula,
    NeverRises,
    all_of,
    between,
    exist,
    infimum,
    infimum_over,
    rewrite,
    shape,
    substitute,
    supremum,
)
from symcalib.terms.errors import Undecided


class Setting:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.given = problem, problem.assumed
        self.solver = Solver(sorted(problem.parameters, key=lambda x: x in (G, Lambda, W, gamma)))

    def meaning(self, term: sp.Basic) -> sp.Basic:
        """A term that mentions ρ has a meaning only if the loss is a ρ-margin loss."""
        term = meaning(term, self.problem, self._width if rho in term.free_symbols else rho)
        return rewrite(term, self._over_hypotheses) if term.has(f) else term

    def formula(self, hypothesis: Hypothesis) -> Formula:
        """The hypothesis as a condition on the problem's parameters."""
        if hypothesis.shape == "bounded" and evaluate(self.problem.loss, {}).bounded:
            return sp.true  # one enclosure, over all margins and parameters, is far cheaper than two extrema
        if hypothesis.shape:
            return shape.having(hypothesis.shape, self.problem.loss, t, Asking(self.solver, self.given))
        return hypothesis.on(self.problem) if hypothesis.on else self.meaning(hypothesis.formula)

    def meets(self, hypotheses: tuple[Hypothesis, ...]) -> bool:
        """For all admissible values of the parameters."""
        return all(self.is_true(self.formula(each)) for each in hypotheses)

    def is_true(self, formula: Formula) -> bool:
        return self.solver.counterexample(Claim(formula, self.given)) is None

    def fits(self, claim: Calibration | Consistency) -> bool:
        """Whether the claim is about this kind of family and of surrogate."""
        family = claim.family is None or is_of_kind(self.problem.family, claim.family)
        return family and claim.sup in (None, self.problem.setting.surrogate == SUPREMUM)

    def value(self, term: sp.Expr) -> sp.Expr:
        """Of a term without free symbols."""
        return self.solver.eventually(term, sp.Dummy())

    @property
    def family(self) -> ExpressionFamily:
        if not isinstance(self.problem.family, ExpressionFamily):
            raise Undecided("the family has no formula to take infima over")
        return self.problem.family

    @cached_property
    def ball_bounds(self) -> tuple[sp.Expr, sp.Expr]:
        """M̲ and M̄ from their definition, without the rules."""
        h, radius = self.family.expression, self.problem.radius
        if self.solver.proves(NeverRises(s, sp.true, -h), all_of(self.given, self.family.box)):
            return substitute(h, {s: s - radius}), substitute(h, {s: s + radius})
        score = sp.Dummy("r")
        ball = (score, between(s - radius, score, s + radius), substitute(h, {s: score}))
        return infimum(*ball), supremum(*ball)

    def surrogate(self, label: Label, lower: sp.Expr, value: sp.Expr, upper: sp.Expr) -> sp.Expr:
        """Of a continuous hypothesis with these M̲, f(x) and M̄."""
        surrogate = self.problem.setting.surrogate
        left, right = surrogate.ends(Triple(lower, value, upper))
        if left != right and self._never_increases:
            return self.problem.loss_at(left if label > 0 else -right)
        return surrogate.loss(self.problem.loss, label, left, right, sp.Dummy("z"))

    @cached_property
    def _never_increases(self) -> bool:
        return self.solver.proves(shape.non_increasing(self.problem.loss, t), self.given)

    @cached_property
    def _width(self) -> sp.Expr:
        return -1 / self.solver.simplified(initial_slope(self.problem), self.given)

    def _over_hypotheses(self, node: sp.Basic) -> sp.Basic:
        """A hypothesis is its score s at an input of norm t, and its weights."""
        if node.func in (M_LOWER, M_UPPER):
            return self.ball_bounds[node.func == M_UPPER]
        if node.func == RISK:
            (lower, upper), eta = self.ball_bounds, node.args[1]
            positive, negative = (self.surrogate(y, lower, self.family.expression, upper) for y in LABELS)
            return eta * positive + (1 - eta) * negative
        if not (isinstance(node, Binder) and node.variable == f):
            return node
        where = all_of(between(-t, s, t), self.family.box, node.where)
        return (exist if isinstance(node, Exists) else infimum_over)(self.family.variables, where, node.body)


def admissible(problem: Problem) -> Setting:
    """Narrowed to the parameters for which the question makes sense, or refused, as by `derive`."""
    (derivation := Derivation.about(problem)).advance(stages.DOMAIN, stages.CONTINUITY)
    return Setting(replace(problem, assumptions=derivation.facts.assumptions))
