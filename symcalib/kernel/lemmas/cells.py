"""The hypotheses in each cell of the target, as a set with as few variables as will do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import SLACK, Chart, Fact, Facts, Patch, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.model.problem import Weight
from symcalib.model.setting import ANY, Cell, Triple
from symcalib.model.written import LABELS
from symcalib.terms import (
    Formula,
    NeverRises,
    all_of,
    any_of,
    compare,
    exist,
    exists,
    negation,
    relevant_to,
    substitute,
)
from symcalib.terms.limits import limit
from symcalib.terms.shape import jointly_continuous

Curve = Mapping[sp.Symbol, sp.Expr]  # each variable of the chart, in u and perhaps the `SLACK`

_NEEDS: tuple[Fact, ...] = ("charts", "losses")
_EXACT = "these ranges are exact"


def members(facts: Facts, cell: Cell) -> Formula:
    (chart,) = facts.charts
    return all_of(chart.box, chart.triple.put_into(cell.where))


def _reaching(facts: Facts, ledger: Ledger, patches: Callable[[Cell], Sequence[Patch]]) -> Facts:
    """With the norms and the parameters at which each cell has a hypothesis."""
    reach, cells = {}, {}
    for cell in facts.cells:
        kept = tuple(x for x in patches(cell) if x.where is not sp.false)
        inhabited = any_of(*(exist(x.variables, x.where) for x in kept))
        if (where := ledger.ask(_EXACT, "condition", inhabited, facts.at_any_norm)) is not sp.false:
            reach[cell], cells[cell] = tuple(_plainer(facts, ledger, x) for x in kept), where
    return replace(facts, reach=dict(reach.items()), cells=cells).including("cells", "reach at every norm")


@step(needs=_NEEDS, gives="reach")
def whole_cells(facts: Facts, ledger: Ledger) -> Facts:
    """Each cell is the part of the family that its condition on M̲, f(x) and M̄ picks out."""
    (chart,) = facts.charts

    def part(cell: Cell) -> list[Patch]:
        where = members(facts, cell)
        if len(chart.variables) == 1:
            where = ledger.ask(_EXACT, "condition", where, facts.at_any_norm)
        return [facts.patch(chart, where)]

    return _reaching(facts, ledger, part)


def value_name(facts: Facts) -> sp.Symbol:
    return facts.fresh("v" if facts.fresh("u") in facts.charts[0].variables else "u")


@step(needs=_NEEDS, gives="reach")
def values_in_cells(facts: Facts, ledger: Ledger) -> Facts:
    """A loss that sees only f(x) needs only the set of values in each cell."""
    (chart,), u = facts.charts, value_name(facts)
    require(len(chart.variables) > 1, "variables to remove")
    require(not sp.Tuple(*facts.losses).has(ANY.lower, ANY.upper), "a loss that sees only f(x)")

    def values(cell: Cell) -> list[Patch]:
        attained = exist(chart.variables, members(facts, cell), compare(chart.value, "==", u))
        return [Patch((u,), ledger.ask(_EXACT, "condition", attained, facts.at_any_norm), u, u, chart, u)]

    return _reaching(facts, ledger, values)


def widening_costs(facts: Facts, ledger: Ledger) -> bool:
    """Whether no loss falls as M̲ falls, or as M̄ rises."""
    below, above = compare(ANY.lower, "<=", ANY.value), compare(ANY.upper, ">=", ANY.value)
    claims = (
        (NeverRises(end, own, sign * loss), all_of(facts.given, other))
        for end, own, other, sign in ((ANY.lower, below, above, 1), (ANY.upper, above, below, -1))
        for loss in facts.losses
        if loss.has(end)
    )
    return all(ledger.proves("a wider ball never costs less", *claim) for claim in claims)


def along(facts: Facts, cell: Cell, curve: Curve) -> Patch:
    """The hypotheses of a curve that are in the cell for every small slack, in the limit."""
    (chart,), u = facts.charts, facts.fresh("u")
    require(curve.keys() == set(chart.variables), "a place for each variable")
    require(sp.Tuple(*curve.values()).free_symbols.isdisjoint(set(curve) - {u}), "places in one variable")
    near = Triple(*map(sp.expand_mul, chart.triple.at(curve)))
    where = limit(substitute(members(facts, cell), curve), SLACK, sp.S.Zero, 1)
    lower, value, upper = near.at({SLACK: sp.S.Zero})
    return Patch((u,), where, lower, upper, Chart(*near, (Weight(u, -sp.oo, sp.oo),)), value)


def holds_a_ball_of(facts: Facts, patch: Patch) -> Formula:
    """That the chart's ball contains one of the patch, with the same f(x) if the loss sees that."""
    (chart,), inner = facts.charts, facts.renamed(patch, "2")
    inside = [compare(inner.left, ">=", chart.lower), compare(inner.right, "<=", chart.upper)]
    if sp.Tuple(*facts.losses).has(ANY.value):
        inside.append(compare(inner.centre, "==", chart.value))
    return exists(inner.variables[0], inner.where, all_of(*inside))


@step("lemma-narrowest-in-cells", needs=_NEEDS, gives="reach")
def narrowest_in_cells(facts: Facts, ledger: Ledger, curves: Mapping[Cell, Sequence[Curve]]) -> Facts:
    """If a wider ball never costs less, a few curves of hypotheses stand for each cell."""
    context = facts.at_any_norm
    require(widening_costs(facts, ledger), "a loss that a wider ball never lowers")
    places = [x for cell in facts.cells for curve in curves[cell] for x in curve.values()]
    ledger.require_real(context, *places)
    if sp.Tuple(*places).has(SLACK):
        require(facts.has("unbroken"), "a family without a jump")
        _is_continuous(facts, ledger, places)

    def narrowest(cell: Cell) -> list[Patch]:
        patches = [along(facts, cell, curve) for curve in curves[cell]]
        patches = [replace(x, where=ledger.ask(_EXACT, "condition", x.where, context)) for x in patches]
        covered = any_of(*(holds_a_ball_of(facts, x) for x in patches), negation(members(facts, cell)))
        ledger.require("each ball of the cell contains one of these", covered, relevant_to(context, covered))
        return patches

    return _reaching(facts, ledger, narrowest)


def _is_continuous(facts: Facts, ledger: Ledger, places: Sequence[sp.Expr]) -> None:
    about = "the loss is continuous in M̲, f(x) and M̄"
    require(all(x.is_polynomial(SLACK) for x in places), "places that move steadily with the slack")
    for loss in facts.losses:
        ledger.require(about, jointly_continuous(loss, ANY, ledger.oracle(about, facts.given)), facts.given)


def _plainer(facts: Facts, ledger: Ledger, patch: Patch) -> Patch:
    given = all_of(facts.at_any_norm, patch.where)
    left, centre, right = (ledger.simpler(x, given) for x in (patch.left, patch.centre, patch.right))
    patch = replace(patch, left=left, centre=centre, right=right)
    return replace(patch, losses=tuple(ledger.simpler(facts.loss(patch, y, False), given) for y in LABELS))
