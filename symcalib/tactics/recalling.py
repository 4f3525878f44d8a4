"""What the solver has found about a family, kept for later problems in this process.

An answer of the solver may depend on its earlier questions. So each stage on the family has its own solver,
and an answer is kept under all the questions up to it: it is the one that a new process would find. The
kernel replays it like any other.
"""

from collections import OrderedDict
from collections.abc import Hashable, Mapping
from copy import copy
from functools import partial
from typing import Any, NamedTuple, cast

import sympy as sp

from symcalib.model.problem import Problem
from symcalib.solver.solver import Advice, Claim, Solver
from symcalib.terms import all_of, conjuncts, relevant_to
from symcalib.terms.errors import Undecided

_MOST_KEPT = 4_000


class _Call(NamedTuple):
    method: str
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]


class _Kept(NamedTuple):
    outcome: Any  # what was returned, or `Undecided`
    advice: Advice


_kept: OrderedDict[Hashable, _Kept] = OrderedDict()


def recalling(problem: Problem, solver: Solver) -> Solver:
    return cast(Solver, Recalling(problem, solver))


class Recalling:
    """It has the methods of `Solver`. Questions on the loss's own parameters go to the problem's solver."""

    def __init__(self, problem: Problem, solver: Solver) -> None:
        setting, assumed = problem.setting, all_of(*problem.assumptions)
        stated = sp.Tuple(
            problem.radius, setting.allowed, setting.target.expression, *problem.family.parameters
        )
        linked = stated.free_symbols | relevant_to(assumed, stated).free_symbols
        self._foreign, self._general = set(problem.parameters) - linked, solver
        self._assumed = {x for x in conjuncts(assumed) if x.free_symbols & self._foreign}
        self._own = Solver([x for x in solver.preferred if x in linked])
        self._history: tuple[Hashable, ...] = (tuple(self._own.preferred),)
        self._skipped: list[_Call] = []

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._own, name)
        return partial(self._answer, name) if callable(member) else member

    def _answer(self, method: str, *arguments: Any, **keywords: Any) -> Any:
        call = _Call(method, tuple(map(self._without_the_loss, arguments)), keywords)
        symbols: set[sp.Symbol] = set()
        key = _frozen(call, symbols)
        if symbols & self._foreign:
            return getattr(self._general, method)(*arguments, **keywords)
        self._history += (key,)
        self._skipped.append(call)
        if (kept := _kept.pop(self._history, None)) is None:
            # The solver first catches up, to be as it would be had nothing been kept.
            outcomes, self._skipped = [self._outcome(each) for each in self._skipped], []
            kept = _Kept(outcomes[-1], Advice().with_that_of(self._own.advice))
        _kept[self._history] = kept
        if len(_kept) > _MOST_KEPT:
            _kept.popitem(last=False)
        self._general.advice.with_that_of(kept.advice)
        if isinstance(kept.outcome, Undecided):
            raise copy(kept.outcome)
        return copy(kept.outcome) if isinstance(kept.outcome, list | dict) else kept.outcome

    def _outcome(self, call: _Call) -> Any:
        try:
            return getattr(self._own, call.method)(*call.arguments, **call.keywords)
        except Undecided as obstacle:
            return copy(obstacle)  # without the frames

    def _without_the_loss(self, argument: Any) -> Any:
        """What is assumed of the loss's own parameters bears on no other symbol."""
        if isinstance(argument, Claim):
            return Claim(argument.formula, self._without_the_loss(argument.given))
        if not isinstance(argument, sp.logic.boolalg.BooleanFunction | sp.Rel):
            return argument
        return all_of(*(x for x in conjuncts(argument) if x not in self._assumed))


def _frozen(value: Any, symbols: set[sp.Symbol]) -> Any:
    """As a key. Its free symbols are added to the set."""
    if isinstance(value, sp.Basic):
        symbols |= value.free_symbols
        return value
    if isinstance(value, Claim | Mapping):
        return _frozen(tuple((vars(value) if isinstance(value, Claim) else value).items()), symbols)
    return tuple(_frozen(x, symbols) for x in value) if isinstance(value, list | tuple) else value
