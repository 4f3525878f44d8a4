"""Functions, terms, conditions and weights, from text or from SymPy.

What comes out is in the term language, with plain symbols. Every refusal is an `InputError`.
"""

from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

import sympy as sp

from symcalib import terms
from symcalib.model.problem import Weight
from symcalib.model.symbols import gamma, t
from symcalib.reading.averages import COMBINES
from symcalib.reading.draft import SCORE
from symcalib.reading.from_sympy import convert, plain_name
from symcalib.reading.kept_ranges import record
from symcalib.reading.measure import measure, within_limits
from symcalib.reading.named_calls import NamesParser
from symcalib.reading.named_settings import ASSUMPTIONS
from symcalib.reading.notices import notify
from symcalib.reading.operands import Given, Parser
from symcalib.reading.points import ClaimParser
from symcalib.reading.ranges import weight_of
from symcalib.reading.refusal import Refusal, explained
from symcalib.reading.typed_function import function_from_text, refuse_hidden_products, renamed
from symcalib.reading.values import Value, extended, formula, is_formula, real
from symcalib.reading.variable import choose_variable, guesses, only_exponents
from symcalib.reading.written_calls import refuse_written
from symcalib.terms import Formula

Source: TypeAlias = str | sp.Basic | int | float | Fraction


def read_function(source: Source, variable: sp.Symbol, what: str = "loss") -> sp.Expr:
    """A real function, written in `variable` whatever the source calls its argument."""
    return _reading(source, variable, what, {})[0]


def read_users_function(source: Source, variable: sp.Symbol, what: str, given: Given) -> sp.Expr:
    """The same, with a notice of what had to be guessed."""
    term, remarks = _reading(source, variable, what, given)
    if variable != t:
        with explained(what, source):
            refuse_written(term)
    if what == "loss" and gamma in term.free_symbols:
        remarks.append("gamma is tied to the radius of the perturbations; if it is not that, call it q")
    notify(what, source, remarks)
    return term


def _reading(source: Source, variable: sp.Symbol, what: str, given: Given) -> tuple[sp.Expr, list[str]]:
    with explained(what, source):
        if isinstance(source, str):
            return function_from_text(source, variable, given)
        is_named = isinstance(source, sp.Lambda)
        term = within_limits(real(convert(source.expr if isinstance(source, sp.Lambda) else source)))
        own = _callers_variable(source, variable) if isinstance(source, sp.Basic) else None
        name = None if own is None else plain_name(own)
        return renamed(term, name, variable), [] if is_named else [*guesses(name, term, variable.name)]


def variable_of(expr: sp.Expr, variable: sp.Symbol) -> sp.Symbol | None:
    """The caller's symbol that `read_function` takes for the variable; None for a constant."""
    with explained("function", expr):
        return _callers_variable(expr, variable)


def read_term(source: Source, what: str, infinite: bool = False, is_claimed: bool = False) -> sp.Expr:
    """A real term, with its names as they are."""
    with explained(what, source):
        value = _read(source, what, as_conditions=False, is_claimed=is_claimed)
        if is_formula(value):
            raise Refusal("expected a number or an expression, found a condition")
        return refuse_written(within_limits(extended(value) if infinite else real(value)))


def read_formula(source: Source, what: str, is_claimed: bool = False) -> Formula:
    with explained(what, source):
        condition = within_limits(formula(_read(source, what, as_conditions=True, is_claimed=is_claimed)))
        if measure(condition).infinite:
            raise Refusal("infinity is not a real number")
        return refuse_written(condition)


def read_weight(source: Source) -> Weight:
    """A weight with its closed range: `-B <= b <= B`, `|b| <= B`, `b in [0, W]` or `a >= 0`."""
    condition = read_formula(source, "weight")
    with explained("weight", source):
        return weight_of(condition)


def _read(source: Source, what: str, as_conditions: bool, is_claimed: bool) -> Value:
    if not isinstance(source, str):
        return convert(source)
    parser = (
        NamesParser(source, ASSUMPTIONS)
        if what == "assumption"
        else (ClaimParser if is_claimed else Parser)(source)
    )
    value = parser.assumptions() if as_conditions else parser.cases()
    parser.finish()
    for use in parser.uses if isinstance(parser, NamesParser) else ():
        # The ranges are assumptions too, so they go wherever the parts of this one go.
        value = terms.all_of(value, use.ranges)
        record(replace(use, ranges=sp.true))
    for _, offset in parser.averages.means.values():
        raise Refusal(COMBINES, offset)
    if SCORE.name in parser.seen:
        raise Refusal("f(x) has a meaning only in a loss, as y*f(x)", parser.seen[SCORE.name].start)
    refuse_hidden_products(parser.seen, ["s"])
    notify(what, source, parser.remarks)
    return value


def _callers_variable(expr: sp.Basic, variable: sp.Symbol) -> sp.Symbol | None:
    if isinstance(expr, sp.Lambda):
        if len(expr.variables) != 1:
            raise Refusal("a function of one variable is needed")
        return expr.variables[0]
    symbols = {plain_name(symbol): symbol for symbol in terms.sorted_symbols(expr)}
    name = choose_variable(symbols, variable.name, expr.is_Symbol, only_exponents(convert(expr)))
    return None if name is None else symbols[name]
