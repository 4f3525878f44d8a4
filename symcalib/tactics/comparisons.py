"""The comparisons of infima that are left to settle, as a reader wants them: with φ by its name."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import sympy as sp

from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import eta, t
from symcalib.solver.polynomial.candidates import closed_interval
from symcalib.tactics.criterion import EVEN
from symcalib.tactics.state import State
from symcalib.terms import Formula, Infimum, all_of, between, conjuncts, rewrite, substitute, subterms
from symcalib.terms.errors import Undecided

_MOST_INFIMA = 8


def comparisons(state: State) -> Sentence:
    """Sentences with a space after each; none without infima, or with more than anyone would read."""
    infima = {x for _, each in state.reduced for x in subterms(each.holds) if isinstance(x, Infimum)}
    if not 0 < len(infima) <= _MOST_INFIMA:
        return say("")
    names = _risks_by_name(state)
    ranges: dict[Formula, list[Sentence]] = {}
    for _, inequality in state.reduced:
        holds = rewrite(inequality.holds, partial(_tidied, state, names, inequality.where))
        ranges.setdefault(inequality.where, []).append(say("{holds}", holds=holds))
    sentences = [
        say("Where {where}, the criterion is {claims}. ", where=where, claims=joined(claims, " and "))
        for where, claims in ranges.items()
    ]
    return joined(sentences, "")


def _tidied(state: State, names: dict[sp.Expr, sp.Expr], context: Formula, node: sp.Basic) -> sp.Basic:
    if not isinstance(node, Infimum):
        return node
    where = node.where
    interval = closed_interval(where, node.variable)
    # Bounds that are numbers have been compared already, with no need of a proof.
    if interval and all(end.is_Rational or end == t for end in interval[:2]):
        others = (part for part in conjuncts(where) if not part.has(node.variable))
        where = all_of(*others, between(interval[0], node.variable, interval[1]))
    elif len(conjuncts(where)) > 2 or any(end.is_Mul for part in conjuncts(where) for end in part.args[:1]):
        with suppress(Undecided):
            where = state.solver.simplified(where, all_of(state.given, context)).term
    return Infimum(node.variable, where, names.get(node.body, node.body))


def _risks_by_name(state: State) -> dict[sp.Expr, sp.Expr]:
    """Each inner risk that the criterion may hold, and the same with φ not written out."""
    abstract = replace(state, window=None, problem=replace(state.problem, loss=sp.Function("phi")(t)))
    norm = {} if state.problem.norm is None else {t: state.problem.norm}
    uses = [
        (patch, weights, non_increasing)
        for patches in (state.reach or {}).values()
        for patch in patches
        for weights in (EVEN, (eta, 1 - eta))
        for non_increasing in {goal.non_increasing for goal, _ in state.reduced}
    ]
    risks = {substitute(state.risk(*use), norm): substitute(abstract.risk(*use), norm) for use in uses}
    # A number could have come from any patch.
    return {written: name for written, name in risks.items() if written.free_symbols}
