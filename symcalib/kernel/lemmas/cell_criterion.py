"""Definition 2 for any setting: the cells that are not optimal for the target must lose for the surrogate."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import HALF, Facts, Gap, Goal, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.kernel.lemmas.criterion import mirrors_eta, reduced_to
from symcalib.model.setting import Cell
from symcalib.model.symbols import eta
from symcalib.terms import Formula, all_of, any_of, compare, negation, substitute


def is_optimal(facts: Facts, cell: Cell) -> Formula:
    """That the family reaches the cell, and no cheaper one."""
    rivals = (any_of(negation(x), compare(cell.risk, "<=", other.risk)) for other, x in facts.cells.items())
    return all_of(facts.cells[cell], *rivals)


def are_optimal(facts: Facts, best: Collection[Cell]) -> Formula:
    """These and no others."""
    each = ((cell, is_optimal(facts, cell)) for cell in facts.cells)
    return all_of(*(holds if cell in best else negation(holds) for cell, holds in each))


def in_question(facts: Facts, ledger: Ledger) -> Formula:
    """The allowed norms and η at which some hypothesis is bad, without those that mirror others."""
    some_bad = any_of(*(all_of(where, negation(is_optimal(facts, x))) for x, where in facts.cells.items()))
    half = compare(eta, ">=", HALF) if mirrors_eta(facts, ledger) else sp.true
    return all_of(facts.setting.allowed, some_bad, half)


@step("lemma-cell-criterion", needs=("cells", "bounded below"), gives="criterion")
def cell_criterion(facts: Facts, ledger: Ledger, cases: Sequence[tuple[Sequence[Cell], sp.Expr]]) -> Facts:
    """Wherever just some cells are optimal, the infimum over the others must exceed that over them.

    Each set of cells comes with the one η at which they tie, or else with the symbol.
    """
    asked = in_question(facts, ledger)
    covered = any_of(*(all_of(are_optimal(facts, best), compare(eta, "==", x)) for best, x in cases))
    ledger.require("no other sets of cells are optimal", covered, all_of(facts.given, asked))
    gaps = tuple(_gap(facts, ledger, asked, *case) for case in cases)
    return reduced_to(replace(facts, criterion=gaps), *((gap.goal, gap.inequality) for gap in gaps))


def _gap(facts: Facts, ledger: Ledger, asked: Formula, best: Sequence[Cell], place: sp.Expr) -> Gap:
    bad, good = (tuple(x for x in facts.cells if (x in best) == is_good) for is_good in (False, True))
    require(bad and good, "both optimal cells and others")
    require(place == eta or place.free_symbols <= set(facts.problem.parameters), "a fixed η")
    ledger.require_real(facts.given, place)
    region = substitute(all_of(asked, are_optimal(facts, best)), {eta: place})
    goal = Goal(
        ledger.ask("just these cells are optimal there", "condition", region, facts.given), False, False
    )
    risks = (facts.least_risk(goal, *cells, weights=(place, 1 - place)) for cells in (bad, good))
    return Gap(
        facts.inequality(goal.where, compare(next(risks), ">", next(risks))), goal, bad, place, good=good
    )
