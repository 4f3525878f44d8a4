"""A theorem's inequalities for one problem, with A̅(t) and A̲(t) in closed form."""

from contextlib import suppress

import sympy as sp

from symcalib.audit.setting import Setting
from symcalib.model.meaning import link_and_bound
from symcalib.model.sentence import Sentence, say
from symcalib.model.symbols import G, gamma, t
from symcalib.model.vocabulary import A_LOWER, A_UPPER, S, expanded, g
from symcalib.report import prose
from symcalib.terms import Formula, all_of, between, contains, rewrite, substitute
from symcalib.terms.branches import PIECEWISE
from symcalib.terms.errors import Undecided


def reaches(setting: Setting, given: Formula) -> dict[sp.Expr, sp.Expr]:
    """A̅(t) and A̲(t), if the family has a link. One that has no closed form stays an extremum."""
    found = {}
    for name in (A_UPPER(t), A_LOWER(t)) if link_and_bound(setting.problem.family) else ():
        found[name] = setting.meaning(name)
        with suppress(Undecided):
            form = setting.solver.closed_form(found[name], all_of(given, between(0, t, 1)))
            found[name] = form if contains(form, *PIECEWISE, sp.Function) else sp.expand(form)
    return found


def shown(iff: Formula, setting: Setting, closed: dict[sp.Expr, sp.Expr]) -> Sentence:
    """In terms of φ, as the paper writes them, but with the link and the numbers put in."""
    _, bound = link_and_bound(setting.problem.family) or (None, G)
    formula = substitute(iff, {gamma: setting.problem.radius, G: bound})

    def written_out(node: sp.Basic) -> sp.Basic:
        if node.func == g:
            link = substitute(setting.meaning(g(t)), {t: node.args[0]})
            return setting.solver.simplified(link, all_of(setting.given, between(0, t, 1)))
        return substitute(expanded(S(t)), {t: node.args[0]}) if node.func == S else node

    template = "{formula}. Here {values}" if closed else "{formula}"
    return say(template, formula=rewrite(formula, written_out), values=prose.assignments(closed, " and "))


def criterion(iff: Formula, setting: Setting, closed: dict[sp.Expr, sp.Expr]) -> Formula:
    """The same inequalities as a formula in the parameters."""
    # The closed forms are in the user's symbols, which must not be read as the statement's.
    holes = {name: sp.Function(f"hole_{index}")(t) for index, name in enumerate(closed)}
    formula = setting.meaning(substitute(iff, holes))
    return substitute(formula, {holes[name]: form for name, form in closed.items()})
