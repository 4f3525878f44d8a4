"""The parameters for which the question makes sense, and where the family is continuous."""

from itertools import starmap

import sympy as sp

from symcalib.kernel.facts import Facts, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.model.symbols import s, t
from symcalib.model.written import LABELS
from symcalib.terms import Formula, all_of, compare, for_all, for_all_of, infimum, infimum_over, subterms
from symcalib.terms.branches import defined
from symcalib.terms.shape import continuous, jointly_continuous


def defined_everywhere(problem: Problem) -> dict[str, Formula]:
    found = {"loss": for_all(t, sp.true, defined(problem.loss))}
    if isinstance(family := problem.family, ExpressionFamily):
        found["family"] = for_all_of(family.variables, family.box, defined(family.expression))
    return found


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
    if ledger.proves(
        "φ is bounded below", compare(infimum(u, sp.true, facts.problem.loss_at(u)), ">", -sp.oo), facts.given
    ):
        return facts
    infima = [
        infimum_over(patch.variables, patch.where, facts.loss(patch, label, False))
        for patch in (*facts.reach["low"], *facts.reach["high"])
        for label in LABELS
        if patch.chart.connected
    ]
    finite = for_all(t, facts.setting.norms, all_of(*(compare(each, ">", -sp.oo) for each in infima)))
    return facts.assuming(ledger.ask("the inner risk is bounded below", "condition", finite, facts.given))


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
