"""The comparisons of infima that are left to settle, as a reader wants them: with φ by its name."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import sympy as sp

from symcalib.kernel.facts import BY_ETA, EVEN, Facts
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import t
from symcalib.solver.polynomial.candidates import closed_interval
from symcalib.solver.solver import Solver
from symcalib.terms import Formula, Infimum, all_of, between, conjuncts, rewrite, substitute, subterms
from symcalib.terms.errors import Undecided

_MOST_INFIMA = 8


def comparisons(facts: Facts, solver: Solver) -> Sentence:
    """Sentences with a space after each; none without infima, or with more than anyone would read."""
    infima = {x for _, each in facts.reduced for x in subterms(each.holds) if isinstance(x, Infimum)}
    if not 0 < len(infima) <= _MOST_INFIMA:
        return say("")
    names = _risks_by_name(facts)
    ranges: dict[Formula, list[Sentence]] = {}
    for _, inequality in facts.reduced:
        holds = rewrite(inequality.holds, partial(_tidied, facts, solver, names, inequality.where))
        ranges.setdefault(inequality.where, []).append(say("{holds}", holds=holds))
    sentences = [
        say("Where {where}, the criterion is {claims}. ", where=where, claims=joined(claims, " and "))
        for where, claims in ranges.items()
    ]
    return joined(sentences, "")


def _tidied(
    facts: Facts, solver: Solver, names: dict[sp.Expr, sp.Expr], context: Formula, node: sp.Basic
) -> sp.Basic:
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
            where = solver.simplified(where, all_of(facts.given, context))
    return Infimum(node.variable, where, names.get(node.body, node.body))


def _risks_by_name(facts: Facts) -> dict[sp.Expr, sp.Expr]:
    """Each inner risk that the criterion may hold, and the same with φ not written out."""
    if facts.losses:
        return {}
    abstract = replace(facts, window=None, problem=replace(facts.problem, loss=sp.Function("phi")(t)))
    norm = {} if facts.problem.norm is None else {t: facts.problem.norm}
    uses = [
        (patch, weights, non_increasing)
        for patches in facts.reach.values()
        for patch in patches
        for weights in (EVEN, BY_ETA)
        for non_increasing in {goal.non_increasing for goal, _ in facts.reduced}
    ]
    risks = {substitute(facts.risk(*use), norm): substitute(abstract.risk(*use), norm) for use in uses}
    # A number could have come from any patch.
    return {written: name for written, name in risks.items() if written.free_symbols}
