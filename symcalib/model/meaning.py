"""What the names of the vocabulary mean for one problem."""

import sympy as sp

from symcalib.model.problem import ExpressionFamily, Family, Problem
from symcalib.model.symbols import G, gamma, s, t
from symcalib.model.vocabulary import applied, expanded, g, phi, rho
from symcalib.terms import Binder, greatest, rewrite, substitute, subterms, unused
from symcalib.terms.shape import right_slope


def meaning(term: sp.Basic, problem: Problem, width: sp.Expr = rho) -> sp.Basic:
    """With the problem's loss, link, radius and bias bound in place of φ, g, γ and G, and `width` for ρ."""
    term = _without_capture(expanded(term), problem)
    link, bound = link_and_bound(problem.family) or (None, G)
    values = {gamma: problem.radius, G: bound, rho: width}
    functions = {phi: problem.loss_at, g: lambda score: substitute(link, {s: score})}
    return applied(substitute(term, values), functions)


def initial_slope(problem: Problem) -> sp.Expr:
    """The slope just right of 0, which for a ρ-margin loss is −1/ρ."""
    return substitute(right_slope(problem.loss, t), {t: sp.S.Zero})


def link_and_bound(family: Family) -> tuple[sp.Expr, sp.Expr] | None:
    """g and G, if the hypotheses are g(s) + b with |b| ≤ G, however they were stated."""
    if not isinstance(family, ExpressionFamily) or len(family.weights) != 1:
        return None
    (bias,) = family.weights
    link = family.expression - bias.symbol if family.link is None else family.link
    is_bias = bias.symbol not in link.free_symbols and bias.low == -bias.high != -sp.oo
    return (link, bias.high) if is_bias else None


def is_of_kind(family: Family, name: str) -> bool:
    """Whether this is the paper's family of that name."""
    link, _ = link_and_bound(family) or (None, None)
    if name == "linear":
        return isinstance(family, ExpressionFamily) and family.expression == s
    if name == "relu":
        return isinstance(link, sp.Max) and set(link.args) == set(greatest(0, s).args)
    return link is not None if name == "glm" else family.name == name


def _without_capture(term: sp.Basic, problem: Problem) -> sp.Basic:
    """A user's parameter may have the name of a statement's bound variable."""
    taken = {*problem.parameters, *(weight.symbol for weight in getattr(problem.family, "weights", ()))}
    bound = {node.variable for node in subterms(term) if isinstance(node, Binder)}
    names = {variable: unused(variable.name, term, *taken) for variable in bound & taken}
    return rewrite(term, lambda node: names.get(node, node)) if names else term
