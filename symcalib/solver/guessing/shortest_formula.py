"""The shortest formula, over given polynomials, that agrees with labelled points.

Sets of points are bit masks.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import or_

from symcalib.solver import budgets
from symcalib.terms import NEGATED, Formula, all_of, any_of


@dataclass(frozen=True)
class Literal:
    atom: int
    relation: str
    true_at: int
    cost: float


def shortest(
    signs: Sequence[Sequence[int]],
    costs: Sequence[float],
    labels: Sequence[bool],
    write: Callable[[int, str], Formula],
) -> Formula | None:
    """None if two points with different labels have the same `signs[atom][point]`.

    `write` states that an atom stands in a relation to 0.
    """
    everything = (1 << len(labels)) - 1
    inside = _mask(labels)
    literals = _literals(signs, costs, everything)
    direct = _clauses(literals, inside, everything & ~inside)
    dual = _clauses(literals, everything & ~inside, inside)
    if direct is None or dual is None:
        return None
    # Of two equally short forms, an "and" reads better.
    if sum(map(_cost, direct)) <= sum(map(_cost, dual)) + 0.1:
        return all_of(*(any_of(*(write(x.atom, x.relation) for x in clause)) for clause in direct))
    return any_of(*(all_of(*(write(x.atom, NEGATED[x.relation]) for x in clause)) for clause in dual))


def _mask(flags: Sequence[bool]) -> int:
    return sum(1 << i for i, flag in enumerate(flags) if flag)


def _cost(clause: tuple[Literal, ...]) -> float:
    return sum(literal.cost for literal in clause)


def _literals(signs: Sequence[Sequence[int]], costs: Sequence[float], everything: int) -> list[Literal]:
    """The cheapest literal for each set of points, cheapest first."""
    best: dict[int, Literal] = {}
    for atom in sorted(range(len(costs)), key=costs.__getitem__):
        below, above = (_mask([sign == wanted for sign in signs[atom]]) for wanted in (-1, 1))
        masks = {
            ">=": ~below,
            "<=": ~above,
            ">": above,
            "<": below,
            "==": ~below & ~above,
            "!=": below | above,
        }
        for relation, mask in masks.items():
            literal = Literal(atom, relation, mask & everything, costs[atom] + (relation in ("==", "!=")) / 2)
            if literal.true_at not in best or literal.cost < best[literal.true_at].cost:
                best[literal.true_at] = literal
    return sorted(
        (each for each in best.values() if each.true_at not in (0, everything)), key=lambda each: each.cost
    )


def _clauses(literals: list[Literal], keep: int, exclude: int) -> tuple[tuple[Literal, ...], ...] | None:
    """Clauses that are all true on `keep`, with one false at each point of `exclude`."""
    if not exclude or not keep:
        return ((),) if exclude else ()
    options: dict[int, tuple[Literal, ...]] = {}

    def offer(clause: tuple[Literal, ...], true_at: int) -> None:
        excluded = exclude & ~true_at
        if excluded and (excluded not in options or _cost(clause) < _cost(options[excluded])):
            options[excluded] = clause

    for literal in literals:
        if not keep & ~literal.true_at:
            offer((literal,), literal.true_at)
    partial = [literal for literal in literals if keep & ~literal.true_at and keep & literal.true_at]
    for first, second in combinations(partial[: budgets.PAIRED_LITERALS], 2):
        if not keep & ~(first.true_at | second.true_at):
            offer((first, second), first.true_at | second.true_at)
    easy = _union(excluded for excluded, clause in options.items() if len(clause) == 1)
    for point in (1 << i for i in range(exclude.bit_length()) if (exclude & ~easy) >> i & 1):
        grown = _grown(partial, keep, exclude, point)
        if grown is None:
            return None
        offer(grown, _union(literal.true_at for literal in grown))
    return _cheapest_cover(options, exclude)


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _grown(literals: list[Literal], keep: int, exclude: int, point: int) -> tuple[Literal, ...] | None:
    """A clause of any length that is false at one point, chosen greedily."""
    usable = [literal for literal in literals if not literal.true_at & point]
    clause: list[Literal] = []
    left = keep
    while left:
        best = max(
            usable,
            key=lambda each: (
                (each.true_at & left).bit_count() / (each.cost + (each.true_at & exclude).bit_count() / 4)
            ),
            default=None,
        )
        if best is None or not best.true_at & left:
            return None
        clause.append(best)
        left &= ~best.true_at
    for literal in list(clause):
        if not keep & ~_union(other.true_at for other in clause if other is not literal):
            clause.remove(literal)
    return tuple(clause)


def _cheapest_cover(options: dict[int, tuple[Literal, ...]], points: int) -> tuple[tuple[Literal, ...], ...]:
    """Branch and bound, cut off after a fixed number of nodes; its first answer is the greedy one."""
    useful: list[tuple[int, float]] = []
    for mask in sorted(options, key=lambda mask: (_cost(options[mask]), -mask.bit_count())):
        if not any(mask & ~other == 0 for other, _ in useful):
            useful.append((mask, _cost(options[mask])))
    covering = {
        i: [each for each in useful if each[0] >> i & 1]
        for i in range(points.bit_length())
        if points >> i & 1
    }
    hardest_first = sorted(covering, key=lambda i: len(covering[i]))
    best: list[int] = []
    best_cost, nodes = float("inf"), 0

    def search(left: int, chosen: list[int], cost: float) -> None:
        nonlocal best, best_cost, nodes
        nodes += 1
        if not left:
            best, best_cost = chosen, cost
            return
        point = next(i for i in hardest_first if left >> i & 1)
        for mask, price in sorted(covering[point], key=lambda each: each[1] / (each[0] & left).bit_count()):
            if cost + price < best_cost and (nodes < budgets.COVER_NODES or not best):
                search(left & ~mask, [*chosen, mask], cost + price)

    search(points, [], 0)
    for mask in list(best):
        if not points & ~_union(other for other in best if other != mask):
            best.remove(mask)
    return tuple(options[mask] for mask in best)
