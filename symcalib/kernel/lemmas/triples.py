"""A written surrogate and target as functions of the triple (M̲, f(x), M̄), and the cells of the target."""

from dataclasses import replace
from itertools import product

import sympy as sp

from symcalib.kernel.facts import Chart, Facts, step
from symcalib.kernel.lemma import Ledger, as_a, require
from symcalib.kernel.lemmas.cells import widening_costs
from symcalib.kernel.lemmas.extremes import Window, extremes
from symcalib.model.problem import AllFunctions, Networks, Weight
from symcalib.model.setting import ADVERSARIAL, ANY, IN_ORDER, Cell
from symcalib.model.symbols import s, t
from symcalib.model.written import LABELS, Label, for_label, inf, is_step_function, is_written, sup
from symcalib.terms import Formula, all_of, any_of, negation, rebuild, substitute, subterms
from symcalib.terms.branches import alternatives
from symcalib.terms.errors import Undecided


@step("lemma-triples", needs=("defined",), gives="losses")
def by_the_triple(facts: Facts, ledger: Ledger) -> Facts:
    """For each label, the surrogate and the target see a hypothesis only through M̲, f(x) and M̄."""
    require(not (facts.has("expression") or facts.charts), "a family that no lemma has narrowed yet")
    given, target = all_of(facts.given, IN_ORDER), facts.setting.target.expression
    plus, minus = (_at_any_triple(facts, ledger, facts.problem.surrogate, y) for y in LABELS)
    require(is_step_function(target), "a target with finitely many values")
    costs = [_values(_at_any_triple(facts, ledger, target, y)) for y in LABELS]
    pairs = {(a, b): all_of(costs[0][a], costs[1][b]) for a, b in product(*costs)}
    cells = [Cell(ledger.simpler(where, given), pair) for pair, where in pairs.items()]
    return replace(facts, losses=(plus, minus), cells={x: sp.true for x in cells if x.where is not sp.false})


def _at_any_triple(facts: Facts, ledger: Ledger, term: sp.Expr, label: Label) -> sp.Expr:
    term, z = for_label(term, label), facts.fresh("z")
    low, value, high = ANY if label > 0 else (-ANY.upper, -ANY.value, -ANY.lower)
    meanings: dict[sp.Basic, sp.Expr] = {t: value}
    for node in (x for x in subterms(term) if isinstance(x, inf | sup)):
        require(not is_written(node.args[0]), "no extreme inside another")
        window = Window(substitute(node.args[0], {t: z}), z, low, high, all_of(facts.given, IN_ORDER))
        meanings[node] = _extremes(facts, ledger, window)[isinstance(node, sup)]
    return substitute(term, meanings)


def _extremes(facts: Facts, ledger: Ledger, window: Window) -> tuple[sp.Expr, sp.Expr]:
    for sign in (-1, 1) if window.h != window.r else ():
        if ledger.proves("it is monotone in the margin", window.trend(sign, -sp.oo, sp.oo), facts.given):
            return window.ends if sign > 0 else window.ends[::-1]
    if window.h != window.r and isinstance(facts.problem.family, AllFunctions):
        raise Undecided(
            "on all functions, which may skip values on the ball, what stands in inf or sup must be monotone"
        )
    return extremes(window, ledger)


def _values(term: sp.Expr) -> dict[sp.Expr, Formula]:
    """The values of a step function of the triple, each with where it is taken."""
    found: dict[sp.Expr, Formula] = {}
    for value, where in _steps(term):
        found[value] = any_of(found.get(value, sp.false), where)
    return found


def _steps(term: sp.Expr) -> list[tuple[sp.Expr, Formula]]:
    if term.free_symbols.isdisjoint(ANY):
        return [(term, sp.true)]
    require(term not in ANY and isinstance(term, sp.Expr), "a step function")
    if not isinstance(term, sp.Piecewise):
        choices = (zip(*choice, strict=True) for choice in product(*map(_steps, term.args)))
        return [(rebuild(term, values), all_of(*guards)) for values, guards in choices]
    found, none_yet = [], sp.true
    for inner, condition in alternatives(term):
        found += [(value, all_of(none_yet, condition, where)) for value, where in _steps(inner)]
        none_yet = all_of(none_yet, negation(condition))
    return [each for each in found if each[1] is not sp.false]


@step("lemma-triples", needs=("continuous", "losses"), gives="charts")
def every_triple(facts: Facts, ledger: Ledger) -> Facts:
    """Among all functions, M̲ may lie any distance below f(x), and M̄ any distance above it."""
    require(isinstance(facts.problem.family, AllFunctions), "all functions")
    u, below, above = (facts.fresh(name) for name in ("u", "d_1", "d_2"))
    ranges = (Weight(u, -sp.oo, sp.oo), *(Weight(x, sp.S.Zero, sp.oo) for x in (below, above)))
    chart = Chart(u - below, u, u + above, ranges) if facts.setting.sees_ball else Chart(u, u, u, ranges[:1])
    return replace(facts, charts=(chart,))


@step("lemma-one-neuron", needs=("continuous", "losses"), gives="expression")
def neurons_in_cells(facts: Facts, ledger: Ledger) -> Facts:
    """Neurons stand for all networks if all that counts is f(x) and the kind, or the ball and the kind."""
    steepest, c = as_a(Networks, facts.problem.family).steepest, facts.fresh("c")
    unproved = "on networks, no lemma covers a"
    sees_ends = sp.Tuple(*facts.losses, *(cell.where for cell in facts.cells)).has(ANY.lower, ANY.upper)
    for cell, kind in product(facts.cells, ADVERSARIAL.cells if sees_ends else ()):
        inside = all_of(facts.given, IN_ORDER, kind.where)
        if not any(
            ledger.proves("the target sees only the kind", x, inside)
            for x in (cell.where, negation(cell.where))
        ):
            raise Undecided(f"{unproved} target that asks more than the sign of f on the ball")
    if not (losses := sp.Tuple(*facts.losses)).has(ANY.lower, ANY.upper):
        return replace(facts, expression=c * s, ranges=(Weight(s, -t, t), Weight(c, sp.S.Zero, steepest)))
    if losses.has(ANY.value):
        raise Undecided(f"{unproved} loss of both the margin and its extremes on the ball")
    if not widening_costs(facts, ledger):
        raise Undecided(f"{unproved} loss that a wider ball may lower")
    return replace(facts, expression=c * s, ranges=(Weight(s, t, t), Weight(c, -steepest, steepest)))
