"""The loop that applies the rules, and what it has found so far."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from symcalib.kernel.facts import Facts, Subject
from symcalib.kernel.lemma import Misapplied
from symcalib.model.derivation import Step
from symcalib.model.problem import Problem
from symcalib.model.proof import Leaf
from symcalib.model.symbols import G, Lambda, W, gamma
from symcalib.solver.solver import Advice, Solver
from symcalib.tactics import domain
from symcalib.tactics.recalling import recalling
from symcalib.tactics.rule import Attempt, Move
from symcalib.tactics.stages import EXTREMES, Stage
from symcalib.terms.errors import Undecided


def solver_for(problem: Problem, advice: Advice | None = None) -> Solver:
    """A condition reads best solved for the loss's own parameters."""
    last = [G, Lambda, W, gamma]
    own = [symbol for symbol in problem.parameters if symbol not in last]
    return Solver([*sorted(own, key=lambda symbol: symbol not in problem.loss.free_symbols), *last], advice)


def first_move(stage: Stage, solver: Solver, question: Any, barred: Collection[str] = ()) -> Move:
    """By the first rule, not `barred` by name, whose lemma applies."""
    obstacle = Undecided(f"no rule applies while {stage.activity}")
    for rule in (each for each in stage.rules if each.name not in barred):
        try:
            attempt = Attempt(rule.lemma, question, solver, partial(first_move, EXTREMES, solver))
            if move := rule.tactic(question, attempt):
                return move
        except Misapplied:
            continue
        except Undecided as error:
            obstacle = error
    raise obstacle


@dataclass
class Derivation:
    facts: Facts
    solver: Solver
    barred: Collection[str] = ()
    moves: list[Move] = field(default_factory=list)

    @staticmethod
    def about(subject: Subject, barred: Collection[str] = ()) -> "Derivation":
        facts = Facts.about(subject)
        solver = solver_for(facts.problem)
        domain.refuse_contradictions(facts.problem, facts.assumptions, solver)
        domain.refuse_empty_setting(facts.problem, solver)
        return Derivation(facts, solver, barred)

    def advance(self, *stages: Stage) -> None:
        for stage in stages:
            solver = recalling(self.facts.problem, self.solver) if stage.is_about_the_family else self.solver
            try:
                self.moves.append(first_move(stage, solver, self.facts, self.barred))
            except Undecided as obstacle:
                if not stage.optional:
                    obstacle.args = ("; ".join([str(obstacle), *(x.caveat for x in self.moves if x.caveat)]),)
                    raise
            else:
                self.facts = self.moves[-1].result

    def steps(self, in_detail: bool = False) -> tuple[Step, ...]:
        """`in_detail`: with the steps inside them."""
        steps: list[Step] = []
        unsaid: list[Leaf] = []
        for move in self.moves:
            if move.words is None:
                unsaid += move.leaves
            else:
                steps += [*(move.inner_steps() if in_detail else ()), move.step(*unsaid)]
                unsaid = []
        return tuple(steps)
