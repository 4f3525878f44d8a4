"""A problem together with what is said about ε, η and the norm."""

from dataclasses import replace
from typing import Any, Literal

import sympy as sp

from symcalib.model.errors import InputError
from symcalib.model.quantity import Question
from symcalib.model.symbols import epsilon, eta, t
from symcalib.reading.expressions import Source, read_term
from symcalib.reading.notices import each_notice_once
from symcalib.reading.own_symbols import OwnSymbols
from symcalib.reading.problems import Assignments, Sources, listed, mapped, read_assumption, read_problem
from symcalib.reading.settings import OF_THE_INPUT
from symcalib.reading.values import relation
from symcalib.reading.written_family import FamilySource
from symcalib.terms import Formula, between, compare, conjuncts, sorted_symbols, substitute

_RANGES = {
    epsilon: conjuncts(compare(epsilon, ">", 0)) + conjuncts(compare(epsilon, "<=", 1)),
    eta: conjuncts(between(0, eta, 1)),
    t: conjuncts(between(0, t, 1)),
}


@each_notice_once()
def read_question(
    name: Literal["delta", "psi"],
    loss: Source,
    family: FamilySource,
    *,
    keep: Sources,
    values: Assignments,
    assume: Sources,
    **setting: Any,
) -> tuple[Question, OwnSymbols]:
    """`setting` has the other arguments of `read_problem`."""
    values, kept = mapped(values), [_read_kept(each) for each in listed(keep)]
    own = OwnSymbols.of(None, [*values, *listed(keep), *listed(assume)])
    fixed: dict[sp.Symbol, sp.Expr] = {}
    for key in list(values):
        if (symbol := read_term(key, "name in --set")) in _RANGES:
            fixed[symbol] = _read_value(name, symbol, values.pop(key))
    stated: list[Formula] = []
    handed_on: list[Source] = []
    # The loss may have a t of its own, which is not the norm.
    of_parameters = OwnSymbols({plain: x for plain, x in own.theirs.items() if plain not in _RANGES})
    for source in listed(assume):
        parts = read_assumption(source)
        ours = [part for part in parts if part.free_symbols & set(_RANGES)]
        others = [of_parameters.restore(part) for part in parts if epsilon not in part.free_symbols]
        is_whole = not ours or (isinstance(source, str) and len(others) == len(parts))
        handed_on += [source] if is_whole else others
        stated += ours
    held = {*fixed, *kept, *([] if setting.get("norm") is None else [t])} & OF_THE_INPUT
    handed_on += own.assumptions(OF_THE_INPUT.intersection(sorted_symbols(*stated)) - held)
    problem, theirs = read_problem(loss, family, values=values, assume=handed_on, held=held, **setting)
    if problem.norm is not None:
        fixed[t] = problem.norm
    for symbol in kept:
        if symbol in fixed:
            raise InputError(f"{symbol} is fixed at {fixed[symbol]}, so --keep cannot leave it symbolic")
    free = [symbol for symbol in _RANGES if symbol not in fixed and symbol in (epsilon, *kept)]
    restrictions = [part for symbol in free for part in _RANGES[symbol]]
    own.refuse_unmet_kinds(fixed, only=_RANGES)
    stated += [sign for sign in own.assumptions([*fixed, *free]) if sign not in restrictions]
    for assumption in stated:
        restriction = substitute(assumption, fixed | dict(problem.values))
        if restriction is sp.false:
            raise InputError(f"the fixed values break the assumption {assumption}")
        if epsilon not in assumption.free_symbols and (restriction.free_symbols & OF_THE_INPUT) - held:
            continue  # the setting has it, and the infimum keeps to it
        for symbol in sorted(restriction.free_symbols - {*free, *problem.parameters}, key=str):
            cause = "over which the infimum is taken" if symbol in _RANGES else "which is no parameter"
            hint = f"; add --keep {symbol}" * (symbol in _RANGES and name == "delta")
            raise InputError(f"--assume names {symbol}, {cause}{hint}")
        restrictions += conjuncts(restriction)
    place = {symbol: symbol for symbol in free} | fixed
    question = Question(name, problem, place.get(eta), place.get(t), place[epsilon], tuple(restrictions))
    return question, replace(theirs, theirs=own.theirs | theirs.theirs)


def _read_kept(source: Source) -> sp.Symbol:
    symbol = read_term(source, "name in --keep")
    if symbol not in (eta, t):
        raise InputError(f"--keep takes eta or t, not {source}")
    return symbol


def _read_value(name: str, symbol: sp.Symbol, source: Source) -> sp.Expr:
    if symbol == t:
        raise InputError("t is the norm of the input; fix it with --norm")
    if symbol == eta and name == "psi":
        raise InputError("psi bounds the risk for every eta at once, so eta cannot be fixed; see delta")
    value = read_term(source, f"value of {symbol}")
    if value.free_symbols:
        raise InputError(f"the value of {symbol} must be a number; it is {value}")
    # Definition 4 gives δ = ∞ for ε > 1, where ψ is not defined.
    unbounded = symbol == epsilon and name == "delta"
    above = relation(value, ">" if symbol == epsilon else ">=", sp.S.Zero)
    if above is not sp.true or not (unbounded or relation(value, "<=", sp.S.One) is sp.true):
        wanted = "be positive" if unbounded else f"lie in {'(' if symbol == epsilon else '['}0, 1]"
        raise InputError(f"{symbol} must {wanted}; it is {value}")
    return value
