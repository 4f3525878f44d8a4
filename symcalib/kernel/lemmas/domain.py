"""The parameters for which the question makes sense, and where the family is continuous."""

from itertools import starmap

import sympy as sp

from symcalib.kernel.facts import Facts, Goal, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.model.setting import EVERY_ETA, UNIT_BALL
from symcalib.model.symbols import eta, s, t
from symcalib.model.written import LABELS, for_label, inf, sup
from symcalib.terms import (
    Formula,
    all_of,
    compare,
    for_all,
    for_all_of,
    infimum,
    infimum_over,
    substitute,
    subterms,
    unused,
)
from symcalib.terms.branches import defined
from symcalib.terms.shape import continuous, jointly_continuous


def defined_everywhere(problem: Problem) -> dict[str, Formula]:
    written = {"loss": problem.loss, "target": problem.setting.target.expression}
    found = {name: _has_a_value(term) for name, term in written.items()}
    found["restriction"] = for_all_of(
        (t, eta), all_of(UNIT_BALL, EVERY_ETA), defined(problem.setting.allowed, True)
    )
    if isinstance(family := problem.family, ExpressionFamily):
        found["family"] = for_all_of(family.variables, family.box, defined(family.expression))
    return found


def _has_a_value(term: sp.Expr) -> Formula:
    """At every margin, and whatever the extremes on the ball are."""
    claims = []
    for each in dict.fromkeys(for_label(term, label) for label in LABELS):
        nodes = [node for node in subterms(each) if isinstance(node, inf | sup)]
        names = {node: unused(f"{node.func}_{i}", each) for i, node in enumerate(nodes)}
        whole = defined(substitute(each, names))
        claims += [for_all(t, sp.true, defined(node.args[0])) for node in nodes]
        bounds = (
            compare(x, "<=" if isinstance(node, inf) else ">=", node.args[0]) for node, x in names.items()
        )
        claims.append(for_all_of((t, *names.values()), all_of(*bounds), whole))
    return all_of(*claims)


@step(gives="defined")
def where_defined(facts: Facts, ledger: Ledger) -> Facts:
    """Parameters range over the values for which the loss and the hypotheses have a value everywhere."""
    added: list[Formula] = []
    for name, everywhere in defined_everywhere(facts.problem).items():
        about = f"the {name} is defined on the whole line"
        if not ledger.proves(about, everywhere, facts.given):
            added.append(ledger.ask(about, "condition", everywhere, facts.given))
    return facts.assuming(all_of(*added))


@step(needs=("defined",), gives="continuous")
def without_jumps(facts: Facts, ledger: Ledger) -> Facts:
    """Every hypothesis is continuous, for all admissible parameters."""
    if isinstance(family := facts.problem.family, ExpressionFamily):
        about, given = "the cases of the family meet as s moves", all_of(facts.given, family.box)
        meet = continuous(family.expression, s, ledger.oracle(about, given))
        if not ledger.proves(about, meet, given):
            require(ledger.ask(about, "condition", meet, given) is sp.true, "continuous hypotheses")
    return facts


@step(needs=("continuous",), gives="unbroken")
def unbroken_family(facts: Facts, ledger: Ledger) -> Facts:
    """The hypotheses at an input are a connected set, and a compact one if the weights are bounded."""
    if isinstance(family := facts.problem.family, ExpressionFamily) and family.weights:
        about, given = "the family is continuous in its weights", all_of(facts.given, family.box)
        unbroken = jointly_continuous(family.expression, family.variables, ledger.oracle(about, given))
        ledger.require(about, unbroken, given)
    return facts


@step(needs=("reach",), gives="bounded below")
def bounded_below(facts: Facts, ledger: Ledger) -> Facts:
    """The inner risk must have a finite infimum on the family, or there is nothing to approach."""
    functions = [(facts.problem.loss, (t,)), *((chart.value, chart.variables) for chart in facts.charts)]
    if all(chart.is_bounded for chart in facts.charts) and not any(starmap(_may_have_pole, functions)):
        return facts
    u = facts.fresh("u")
    if facts.losses:
        return _bounded_where_allowed(facts, ledger)
    if ledger.proves(
        "φ is bounded below", compare(infimum(u, sp.true, facts.problem.loss_at(u)), ">", -sp.oo), facts.given
    ):
        return facts
    if facts.setting.etas != EVERY_ETA:
        return _bounded_where_allowed(facts, ledger)
    infima = [
        infimum_over(patch.variables, patch.where, facts.loss(patch, label, False))
        for patch in (*facts.reach["low"], *facts.reach["high"])
        for label in LABELS
        if patch.chart.connected
    ]
    finite = for_all(t, facts.setting.norms, all_of(*(compare(each, ">", -sp.oo) for each in infima)))
    return facts.assuming(ledger.ask("the inner risk is bounded below", "condition", finite, facts.given))


def _bounded_where_allowed(facts: Facts, ledger: Ledger) -> Facts:
    """A loss that falls without end for one label may be made up for by the other."""
    about, patches = "the inner risk is bounded below", [x for y in facts.everything for x in facts.reach[y]]
    lowest = (infimum_over(x.variables, x.where, facts.loss(x, y, False)) for x in patches for y in LABELS)
    if all(ledger.proves(about, compare(x, ">", -sp.oo), facts.at_any_norm) for x in dict.fromkeys(lowest)):
        return facts
    finite = compare(facts.least_risk(Goal(sp.true, False, False), *facts.everything), ">", -sp.oo)
    everywhere = for_all_of((t, eta), facts.setting.allowed, finite)
    return facts.assuming(ledger.ask(about, "condition", everywhere, facts.given))


def _may_have_pole(function: sp.Expr, variables: tuple[sp.Symbol, ...]) -> bool:
    """A function that is defined throughout has one only where a case ends."""
    return function.has(sp.Piecewise) and any(
        defined(node) is not sp.true and node.has(*variables)
        for node in subterms(function)
        if node.is_Pow or isinstance(node, sp.log)
    )


@step()
def jump_in_a_weight(facts: Facts, ledger: Ledger) -> Facts:
    """A family that jumps in a weight need not reach the values in between. It is only a remark."""
    return facts
