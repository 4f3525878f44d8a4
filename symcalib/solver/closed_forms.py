"""A term without its infima, by whichever method suits it."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import sympy as sp

from symcalib.solver.fitting import fitted
from symcalib.solver.solver import Solver
from symcalib.solver.transcendental.closed_forms import Piecer
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.terms import Binder, Formula, Infimum, all_of, conjuncts, contains, least, rebuild
from symcalib.terms.errors import OutOfEffort, Undecided

# Writes out a term in which no infimum lies inside another, given the variables of the binders around it.
Method = Callable[[sp.Expr, Formula, Sequence[sp.Symbol]], sp.Expr]


def closed_form(term: sp.Expr, given: Formula, solver: Solver, first: Sequence[sp.Symbol] = ()) -> sp.Expr:
    """Cases are told apart by the `first` symbols where they can be."""
    if not is_transcendental(term) and not is_transcendental(given):
        # A short formula for each inner infimum keeps the cells of the outer ones few.
        with suppress(Undecided):
            if _is_nested(term):
                return _fitted_in_stages(term, given, solver, first)
        try:
            return fitted(term, given, solver, first)
        except OutOfEffort:
            raise
        except Undecided:
            pass  # an inner infimum may be a radical, which the case analysis can still minimise

    def pieced(part: sp.Expr, context: Formula, outer: Sequence[sp.Symbol]) -> sp.Expr:
        if len(outer) > 1:
            raise Undecided("three infima of a function that is not polynomial lie inside one another")
        return Piecer([*outer, *first, *solver.preferred]).value(part, context)

    # Which of two transcendental terms is less seldom has a closed form, and Min says it better.
    parts = term.args if isinstance(term, sp.Min) and not _is_one_infimum(term) else [term]
    return solver.simplified(least(*(pieced(_unnested(x, given, pieced), given, ()) for x in parts)), given)


def _fitted_in_stages(term: sp.Expr, given: Formula, solver: Solver, first: Sequence[sp.Symbol]) -> sp.Expr:
    found: dict[tuple[sp.Expr, Formula], sp.Expr] = {}

    def fit(part: sp.Expr, context: Formula, outer: Sequence[sp.Symbol]) -> sp.Expr:
        absent = set(first) - part.free_symbols
        context = all_of(*(each for each in conjuncts(context) if absent.isdisjoint(each.free_symbols)))
        if (part, context) not in found:
            found[part, context] = fitted(part, context, solver, [*outer, *first])
        return found[part, context]

    return fitted(_written_out(term, given, fit, ()), given, solver, first)


def _is_one_infimum(term: sp.Basic) -> bool:
    """Over one set, or over the union of several."""
    return isinstance(term, Infimum) or (
        isinstance(term, sp.Min) and all(isinstance(x, Infimum) and not _is_nested(x) for x in term.args)
    )


def _is_nested(term: sp.Basic) -> bool:
    return any(contains(binder.body, Infimum) for binder in term.atoms(Infimum))


def _written_out(term: sp.Basic, given: Formula, method: Method, outer: Sequence[sp.Symbol]) -> sp.Basic:
    if _is_one_infimum(term):
        return method(_unnested(term, given, method, outer), given, outer)
    if not contains(term, Infimum):
        return term
    return rebuild(term, [_written_out(arg, given, method, outer) for arg in term.args])


def _unnested(term: sp.Basic, given: Formula, method: Method, outer: Sequence[sp.Symbol] = ()) -> sp.Basic:
    """With each infimum that lies inside another written out."""
    if not _is_nested(term):
        return term
    if not isinstance(term, Binder):
        return rebuild(term, [_unnested(arg, given, method, outer) for arg in term.args])
    body = _written_out(term.body, all_of(given, term.where), method, [term.variable, *outer])
    return rebuild(term, [term.variable, term.where, body])
