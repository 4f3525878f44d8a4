"""Formulas and cases rearranged for a reader: chains of inequalities, intervals, flat cases."""

from collections import defaultdict, deque
from typing import NamedTuple

import sympy as sp

from symcalib import terms
from symcalib.model.sentence import Sentence
from symcalib.model.symbols import s, t
from symcalib.terms import Formula

_ORDERS = ("<", "<=", ">", ">=")


class Link(NamedTuple):
    left: sp.Expr
    sign: str
    right: sp.Expr

    def mirrored(self) -> "Link":
        return Link(self.right, terms.MIRRORED[self.sign], self.left)


class Interval(NamedTuple):
    opening: str
    low: sp.Expr
    high: sp.Expr
    closing: str


def link(relation: Formula) -> Link:
    """A relation as it is, except that a number goes on the right, and s − γ ≤ 0 is solved for s."""
    found = Link(relation.lhs, relation.rel_op, relation.rhs)
    if found.left.is_Number and not found.right.is_Number:
        found = found.mirrored()
    left, sign, right = found
    if right.is_Number and left.is_Mul and (-left).is_Symbol:
        return Link(-left, terms.MIRRORED[sign], -right)
    if right == 0 and left.is_Mul and left.args[0].is_Rational and left.args[0].p > 0:
        return Link(left.as_coeff_Mul()[1], sign, right)
    if right == 0 and left.is_Add and len(left.args) == 2:
        symbols = sorted(
            (x for x in left.args if x.is_Symbol), key=lambda x: (x not in (s, t), x != s, x.name)
        )
        if symbols and symbols[0] not in (rest := symbols[0] - left).free_symbols:
            return Link(symbols[0], sign, rest)
    return found


def chains(conjuncts: tuple[Formula, ...]) -> list[list[Link] | Formula]:
    """The conjuncts in order, with inequalities that share a side joined, as in γ < ρ ≤ G."""
    unused = {part: _rising(part) for part in conjuncts if _is_inequality(part)}
    by_left, by_right = defaultdict(list), defaultdict(list)
    for part, (left, _, right) in unused.items():
        by_left[left].append(part)
        by_right[right].append(part)

    def take(side: sp.Expr, candidates: list[Formula]) -> Link | None:
        found = None if side.is_Number else next((part for part in candidates if part in unused), None)
        return None if found is None else unused.pop(found)

    arranged: list[list[Link] | Formula] = []
    for part in conjuncts:
        if part in unused:
            chain = deque([unused.pop(part)])
            while following := take(chain[-1].right, by_left[chain[-1].right]):
                chain.append(following)
            while preceding := take(chain[0].left, by_right[chain[0].left]):
                chain.appendleft(preceding)
            is_point = [each.sign for each in chain] == ["<=", "<="] and chain[0].left == chain[1].right
            links = [chain[1]._replace(sign="==")] if is_point else list(chain)
            arranged.append(links if len(chain) > 1 else part)
        elif not _is_inequality(part):
            arranged.append(part)
    return arranged


def spoken(sentence: Sentence) -> Sentence:
    """The sentence with each conjunction of relations as a list: ρ > 0, G > 0 and 0 < γ < 1."""
    return Sentence(tuple(piece for part in sentence.parts for piece in _listed(part)))


def _listed(part: str | sp.Basic) -> list[str | sp.Basic]:
    if not (isinstance(part, sp.And) and all(each.is_Relational for each in part.args)):
        return [part]
    bounds = {each: _rising(each) for each in part.args if _is_inequality(each)}
    repeated = {bound._replace(sign="<=") for bound in bounds.values() if bound.sign == "<"}
    *others, last = (
        terms.all_of(*(terms.compare(*each) for each in chain)) if isinstance(chain, list) else chain
        for chain in chains(tuple(each for each in part.args if bounds.get(each) not in repeated))
    )
    listed = [piece for other in others for piece in (other, ", ")]
    return [*listed[:-1], " and ", last] if others else [last]


def interval(variable: sp.Symbol, where: Formula) -> Interval | None:
    """The range of the variable, if the formula bounds it on each side and says nothing else."""
    parts = terms.conjuncts(where)
    bounds = [_rising(part) for part in parts if _is_inequality(part)]
    lows = [x for x in bounds if x.right == variable and variable not in x.left.free_symbols]
    highs = [x for x in bounds if x.left == variable and variable not in x.right.free_symbols]
    if len(lows + highs) != len(parts) or any(len({x.sign for x in side}) != 1 for side in (lows, highs)):
        return None
    low, high = terms.greatest(*(x.left for x in lows)), terms.least(*(x.right for x in highs))
    return Interval("(" if lows[0].sign == "<" else "[", low, high, ")" if highs[0].sign == "<" else "]")


def flat_cases(node: sp.Piecewise) -> list[tuple[sp.Expr, Formula]]:
    """The branches without nesting. Where t ≤ ρ follows t ≤ 0, it becomes 0 < t ≤ ρ.

    The first condition that holds still decides.
    """
    rows = []
    previous = sp.true
    for value, condition in (pair.args for pair in node.args):
        beyond = terms.negation(previous) if _continues(previous, condition) else sp.true
        previous = condition
        inner = flat_cases(value) if isinstance(value, sp.Piecewise) else [(value, sp.true)]
        rows += [(piece, terms.all_of(beyond, condition, restriction)) for piece, restriction in inner]
    return rows


def guarded(argument: sp.Basic, extreme: sp.Basic) -> tuple[sp.Expr, Formula] | None:
    """The value and condition of an argument of min or max that elsewhere is too infinite to count."""
    neutral = {sp.Min: sp.oo, sp.Max: -sp.oo}.get(type(extreme))
    pairs = [pair.args for pair in argument.args] if isinstance(argument, sp.Piecewise) else []
    return pairs[0] if len(pairs) == 2 and pairs[1] == (neutral, sp.true) else None


def indicated(node: sp.Piecewise) -> Formula | None:
    """The condition of which this is the indicator."""
    pairs = [pair.args for pair in node.args]
    return pairs[0][1] if len(pairs) == 2 and pairs[0][0] == 1 and pairs[1] == (0, sp.true) else None


def _is_inequality(formula: Formula) -> bool:
    return bool(formula.is_Relational and formula.rel_op in _ORDERS)


def _rising(inequality: Formula) -> Link:
    found = link(inequality)
    return found if "<" in found.sign else found.mirrored()


def _continues(previous: Formula, condition: Formula) -> bool:
    if not (_is_inequality(previous) and _is_inequality(condition)):
        return False
    first, second = link(previous), link(condition)
    return bool(first.left == second.left and first.sign[0] == second.sign[0] and first.right != second.right)
