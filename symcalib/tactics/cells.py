"""Tactics that part the hypotheses into the cells of the target, and state the criterion with them."""

from functools import partial
from itertools import combinations

import sympy as sp

from symcalib.kernel.facts import Facts, Gap, Patch
from symcalib.kernel.lemma import Ledger
from symcalib.kernel.lemmas.cell_criterion import are_optimal, in_question, is_optimal
from symcalib.kernel.lemmas.cells import value_name
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.setting import Cell, Triple
from symcalib.model.symbols import eta, t
from symcalib.solver.solver import Claim
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.narrowest_curves import covering_curves
from symcalib.tactics.rule import Attempt, Handlers, Move, answer, rule
from symcalib.terms import Formula, Values, all_of, any_of, compare, implies, sorted_symbols
from symcalib.terms.branches import defined
from symcalib.terms.roots import explicit_roots

SPOKEN = Triple(sp.Symbol("M̲"), sp.Symbol("f(x)"), sp.Symbol("M̄"))


def cell_name(cell: Cell) -> Sentence:
    """By its costs, which no other cell has."""
    return say("({plus}, {minus})", plus=sp.S(cell.costs[0]), minus=sp.S(cell.costs[1]))


def triple_of(patch: Patch, at: Values) -> Sentence:
    return say(
        "({lower}, {value}, {upper})", **Triple(patch.left, patch.centre, patch.right).at(at)._asdict()
    )


@rule
def by_the_triple(facts: Facts, attempt: Attempt) -> Move:
    move = attempt(own=attempt.wary)
    plus, minus = map(SPOKEN.put_into, move.result.losses)
    cells = [
        say("{name} if {where}", name=cell_name(cell), where=SPOKEN.put_into(cell.where))
        for cell in move.result.cells
    ]
    return move.saying(
        "The surrogate costs L₊ = {plus} for y = +1, and L₋ = {minus} for y = −1. The target's costs for the "
        "two labels part the hypotheses into cells: {cells}.",
        plus=plus,
        minus=minus,
        cells=joined(cells, "; "),
    )


@rule
def every_triple(facts: Facts, attempt: Attempt) -> Move:
    words = "Every real number is the value f(x) of some function."
    return attempt().saying("Some function has any given M̲ ≤ f(x) ≤ M̄." if facts.setting.sees_ball else words)


@rule
def neurons_in_cells(facts: Facts, attempt: Attempt) -> Move:
    move = attempt()
    ranges = all_of(*(each.formula for each in move.result.ranges))
    return move.saying("In each cell, networks do no better than f(x) = {expression} with {x}.", x=ranges)


def _keeping_one_curve(facts: Facts) -> Handlers:
    """A table of variation compares two cells by its trends only if they share their formula."""
    is_one_curve = len(facts.charts[0].variables) == 1 and is_transcendental(facts.problem.loss)
    return {"simpler": lambda term, _: term} if is_one_curve else {}


def _listed(move: Move, opening: str, **terms: sp.Basic) -> Move:
    facts: Facts = move.result

    def patch(each: Patch) -> Sentence:
        where = say("any values") if each.where is sp.true else say("{x}", x=each.where)
        if each.chart in facts.charts:
            return where
        return say("(M̲, f(x), M̄) = {triple} for {where}", triple=triple_of(each, {}), where=where)

    cells = [
        say("Cell {name}: {sets}.", name=cell_name(x), sets=joined([*map(patch, facts.reach[x])], "; "))
        for x in facts.cells
    ]
    return move.saying(opening + " {cells}", cells=joined(cells), **terms)


@rule
def whole_cells(facts: Facts, attempt: Attempt) -> Move:
    move = attempt(first=[*facts.charts[0].variables, t], own=_keeping_one_curve(facts))
    return _listed(move, "These hypotheses make up the cells that the family reaches.")


@rule
def values_in_cells(facts: Facts, attempt: Attempt) -> Move:
    u = value_name(facts)
    own = {"simpler": lambda term, _: term} if is_transcendental(facts.problem.loss) else {}
    return _listed(attempt(first=[u, t], own=own), "The surrogate sees only the value {u} = f(x).", u=u)


@rule
def narrowest_in_cells(facts: Facts, attempt: Attempt) -> Move | None:
    if len(facts.charts[0].variables) == 1 or is_transcendental(facts.charts[0].value):
        return None
    curves = {cell: covering_curves(facts, attempt.solver, cell) for cell in facts.cells}
    return _listed(
        attempt(curves, first=[facts.fresh("u"), t]),
        "A wider ball never costs less, so the infimum over a cell is that over its narrowest balls, or their "
        "limits.",
    )


@rule
def cell_criterion(facts: Facts, attempt: Attempt) -> Move:
    solver, cases = attempt.solver, list[tuple[Cell, ...]]()
    given = all_of(facts.given, in_question(facts, Ledger(partial(answer, solver=solver))))

    def covered() -> Claim:
        return Claim(any_of(*(are_optimal(facts, x) for x in cases)), given)

    while (point := solver.counterexample(covered())) is not None:
        at = {x: point.get(x, sp.S.Zero) for x in sorted_symbols(given)}
        cases.append(tuple(x for x in facts.cells if solver.search(is_optimal(facts, x), at, []) is not None))
    tied = [(x, _tie(facts, attempt, x, given)) for x in sorted(cases, key=len, reverse=True)]
    move = attempt(tuple(tied), first=[eta, t])
    if not cases:
        return move.saying("At no allowed norm and η does one cell cost the target more than another.")
    is_halved = any(x.about.startswith("1 − η") for x in move.leaves)
    return move.saying(
        "The infimum of the inner risk over the optimal cells must lie strictly below that over the others. "
        "{half}The optimal ones are {cases}.",
        half="By symmetry it is enough to take η ≥ ½. " if is_halved else "",
        cases=joined([_case(facts, gap) for gap in move.result.criterion], "; "),
    )


def _tie(facts: Facts, attempt: Attempt, best: tuple[Cell, ...], given: Formula) -> sp.Expr:
    """The one η at which these cells are optimal together, if it has a formula for all parameters."""
    for first, second in combinations(best, 2):
        for root, _ in explicit_roots(sp.expand(first.risk - second.risk), eta):
            is_it = implies(are_optimal(facts, best), compare(eta, "==", place := sp.cancel(root)))
            if attempt.solver.proves(defined(place), facts.given) and attempt.solver.proves(is_it, given):
                return place
    return eta


def _case(facts: Facts, gap: Gap) -> Sentence:
    names = [cell_name(x) for x in facts.cells if x in gap.good]
    where: Formula = all_of(compare(eta, "==", gap.eta), gap.inequality.where)
    return say("{names} where {where}", names=joined(names, " and "), where=where)
