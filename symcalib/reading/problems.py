"""A whole problem, from the arguments of a command."""

from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import replace

import sympy as sp

from symcalib.model.errors import InputError
from symcalib.model.problem import ExpressionFamily, Family, Networks, Problem, Weight
from symcalib.model.setting import Setting, sphere
from symcalib.model.symbols import B, Lambda, W, epsilon, eta, gamma, s, t
from symcalib.reading.expressions import Source, read_formula, read_term, read_users_function
from symcalib.reading.families import AFFINE, read_family
from symcalib.reading.kept_ranges import ranges_of, recorded_uses, remarks_on, remarks_on_shared
from symcalib.reading.limits import MAX_ENTRIES, MAX_LENGTH, MAX_PARAMETERS
from symcalib.reading.named_losses import written_out
from symcalib.reading.named_settings import ASSUMPTIONS
from symcalib.reading.notices import notify
from symcalib.reading.operands import Given
from symcalib.reading.own_symbols import OwnSymbols
from symcalib.reading.parameter_names import (
    brought_in,
    notify_of_norms,
    refuse_unknown,
    slips,
    suspect_names,
    unknown,
)
from symcalib.reading.refusal import explained, shortened
from symcalib.reading.settings import (
    OF_THE_INPUT,
    for_both_labels,
    is_restriction,
    refuse_empty,
    refuse_unless_plain,
    restricted,
    setting_with_values,
    settled,
    with_supremum,
)
from symcalib.reading.substitution import with_values
from symcalib.reading.targets import read_target
from symcalib.reading.values import relation
from symcalib.reading.written_family import FamilySource, unpacked
from symcalib.terms import Formula, compare, conjuncts, sorted_symbols, subterms

Sources = Source | Iterable[Source] | None
Assignments = Mapping[str | sp.Symbol, Source] | None


def read_problem(
    loss: Source,
    family: FamilySource = "linear",
    *,
    sup: bool = False,
    link: Source | None = None,
    weight: Sources = None,
    values: Assignments = None,
    assume: Sources = None,
    norm: Source | None = None,
    target: Source = "adversarial",
    p: Source = 2,
    to_come: Given | None = None,
    held: Collection[sp.Symbol] = (),
    plain_for: str | None = None,
) -> tuple[Problem, OwnSymbols]:
    """The problem in plain symbols, and the way back to the caller's.

    With `to_come`, the names that may yet be restricted, a parameter that needs a value may still lack it.
    An assumption on those of η and t that are `held` is left to the caller, unless it has a new parameter.
    `plain_for` names a command that takes no written loss or target, and no assumption on η or t.
    """
    if not isinstance(sup, bool):
        raise InputError(f"sup must be true or false, not {sup!r}")
    with recorded_uses() as by_name:
        loss, ranges = written_out(loss)
    family, weights = unpacked(family, listed(weight))
    values, assumed = mapped(values), [*ranges, *listed(assume)]
    _refuse_too_many([*weights, *assumed, *values.values()])
    own = OwnSymbols.of(loss, [family, norm, *weights, *assumed, *values, *values.values()], link, target)
    with recorded_uses() as uses:
        stated = [part for source in assumed for part in read_assumption(source)]
        named = [use for use in uses if use.entry in ASSUMPTIONS]
        restrictions = list(filter(is_restriction, stated))
        stated = [part for part in stated if not is_restriction(part)]
        fixed = {_read_name(name): read_term(value, f"value of {name}") for name, value in values.items()}
        mentioned = [x for x in sorted_symbols(*stated, *restrictions) if x not in OF_THE_INPUT]
        given = {name: name for name in mentioned} | _equated(stated) | fixed
        problem = Problem(
            loss=read_users_function(loss, t, "loss", to_come or given),
            family=read_family(family, link, weights),
            setting=Setting(
                target=read_target(target, to_come or given),
                norms=sphere(None if norm is None else read_term(norm, "norm")),
            ),
            p=_read_exponent(p),
        )
    problem = with_supremum(problem) if sup else problem
    notify("loss", loss, remarks_on([use for use in (*by_name, *uses) if use not in named]))
    notify("loss", loss, remarks_on_shared(named, problem.parameters))
    kept = for_both_labels(
        ranges_of(uses, [*problem.parameters, *mentioned, *sorted_symbols(*fixed.values())])
    )
    problem, stated = replace(problem, assumptions=tuple(kept)), [*kept, *stated]
    if problem.family == AFFINE and B in problem.loss.free_symbols:
        notify("loss", loss, ["B is the bound on the bias of the family; rename it if it is another number"])
    known = set(problem.parameters).union(*(value.free_symbols for value in fixed.values()))
    familiar = {*held, *known, *brought_in(stated, known)}
    restrictions = [part for part in restrictions if not part.free_symbols <= familiar]
    brought = set(sorted_symbols(*restrictions)) - OF_THE_INPUT
    restrictions += own.assumptions(OF_THE_INPUT.intersection(sorted_symbols(*restrictions)))
    problem = _without_name_clash(restricted(problem, restrictions))
    _refuse_reserved(problem, [*stated, *brought, *fixed.values()])
    refuse_unknown(slips(brought, known), known, "--assume")
    new, known = set(mentioned) - known, known | brought
    refuse_unknown(fixed, known, "--set")
    refuse_unknown([x for part in stated for x in suspect_names(part, known)], known, "--assume")
    notify_of_norms(new)
    if len(known.union(sorted_symbols(*stated)) - {gamma}) > MAX_PARAMETERS:
        raise InputError(f"the problem has more parameters than the limit of {MAX_PARAMETERS}")
    if sp.false in stated:
        raise InputError("an assumption is false whatever the parameters are")
    assumptions = [*stated, *own.assumptions({*known, *fixed, *sorted_symbols(*stated)}), *_standing(problem)]
    problem = _with_values(replace(problem, assumptions=tuple(dict.fromkeys(assumptions))), fixed)
    equated = _equated(problem.assumptions)
    if to_come is None:
        if isinstance(problem.family, ExpressionFamily):
            own.refuse_unmet_ranges(problem.family.weights, problem.assumed)
        own.refuse_unmet_kinds(equated | dict(problem.values), only=own.theirs)
    problem = settled(_with_exponents(problem, equated))
    if plain_for:
        refuse_unless_plain(problem, plain_for)
    refuse_empty(problem.setting)
    return problem, own


def solving_for(problem: Problem, name: Source | None) -> Problem:
    if name is None:
        return problem
    symbol = read_term(name, "name in --solve-for")
    if symbol in dict(problem.values):
        raise InputError(f"--solve-for names {symbol}, which --set has fixed")
    if symbol not in problem.parameters:
        raise unknown(str(symbol), problem.parameters, "--solve-for")
    return replace(problem, solve_for=symbol)


def read_assumption(source: Source) -> tuple[Formula, ...]:
    """A SymPy symbol says only what it was declared with. SymPy would make gamma > 0 a bare True."""
    return () if isinstance(source, sp.Symbol) else conjuncts(read_formula(source, "assumption"))


def listed(sources: Sources) -> list[Source]:
    if sources is None:
        return []
    return list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]


def mapped(values: Assignments) -> dict[str | sp.Symbol, Source]:
    if not isinstance(values, Mapping | None):
        raise InputError("values must map names to values, as in {'gamma': '1/5'}")
    return dict(values or {})


def _refuse_too_many(entries: list[Source]) -> None:
    what = "the assumptions, values and weights"
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"{what} number {len(entries):,}; the limit is {MAX_ENTRIES}")
    if (length := sum(len(entry) for entry in entries if isinstance(entry, str))) > MAX_LENGTH:
        raise InputError(f"{what} have {length:,} characters; the limit is {MAX_LENGTH:,}")


def _read_name(name: str | sp.Symbol) -> sp.Symbol:
    symbol = read_term(name, "name in --set")
    if not symbol.is_Symbol:
        raise InputError(f"--set needs NAME=VALUE, and {name} is not the name of a parameter")
    return symbol


def _read_exponent(source: Source) -> sp.Expr:
    p = read_term(source, "p", infinite=True)
    if not (p is sp.oo or (p.is_Rational and p >= 1)):
        raise InputError(f"p must be a rational number of at least 1, or inf; it is {p}")
    return p


def _without_name_clash(problem: Problem) -> Problem:
    """A weight of a named family gives way to a parameter of its name; the user's own weights cannot."""
    family = problem.family
    if not isinstance(family, ExpressionFamily):
        return problem
    for weight in family.weights:
        if weight.symbol in problem.parameters:
            if family.name is None:
                raise InputError(
                    f"{weight.symbol} is both a weight of the family and a parameter; rename one"
                )
            names = (sp.Symbol(f"{weight.symbol}_{i}") for i in range(len(problem.parameters) + 1))
            family = _substituted(
                family, {weight.symbol: next(x for x in names if x not in problem.parameters)}
            )
    return replace(problem, family=family)


def _refuse_reserved(problem: Problem, others: list[sp.Basic]) -> None:
    family = problem.family
    in_loss = problem.loss.free_symbols - {t}
    in_target = problem.setting.target.expression.free_symbols - {t}
    elsewhere = {*family.parameters, *sorted_symbols(*others, problem.norm or sp.S.Zero)}
    for symbol in sorted(in_loss | in_target | elsewhere, key=str):
        if symbol in (t, eta, epsilon) or (
            symbol == s and (symbol in elsewhere | in_target or problem.family.name != "all")
        ):
            raise InputError(f"{symbol} is a reserved name and cannot be a parameter; give it another name")
    for weight in getattr(family, "weights", ()):
        if weight.symbol in elsewhere:
            raise InputError(
                f"{weight.symbol} is a weight, which the learner chooses; restrict its range instead"
            )


def _standing(problem: Problem) -> list[Formula]:
    standing = [compare(gamma, ">", 0), compare(gamma, "<", 1)]
    if isinstance(problem.family, Networks):
        standing += [compare(Lambda, ">", 0), compare(W, ">", 0)]
    if problem.family.name == AFFINE.name:
        standing += [compare(W, ">", 0), compare(B, ">=", 0)]
    else:
        standing += [_not_empty(each) for each in getattr(problem.family, "weights", ()) if each.is_bounded]
    if problem.norm is not None:
        standing += [relation(problem.norm, ">=", sp.S.Zero), relation(problem.norm, "<=", sp.S.One)]
        if sp.false in standing[-2:]:
            raise InputError(f"the norm must lie in [0, 1]; it is {problem.norm}")
    return standing


def _not_empty(weight: Weight) -> Formula:
    return compare(weight.high, ">=", 0 if weight.low == -weight.high else weight.low)


def _with_values(problem: Problem, fixed: dict[sp.Symbol, sp.Expr]) -> Problem:
    for name in fixed:
        # One name at a time, so that a circle ends as a value that mentions its own name.
        with explained(f"values once {name} is replaced", None):
            fixed = {other: with_values(value, {name: fixed[name]}) for other, value in fixed.items()}
    if circular := [name for name, value in fixed.items() if value.free_symbols & set(fixed)]:
        raise InputError(f"the value of {circular[0]} is given in terms of itself")
    setting = _setting(fixed, fixed)
    with explained(f"problem with {setting}", None):
        family = _substituted(problem.family, fixed)
        for weight in getattr(family, "weights", ()):
            if compare(weight.low, "<=", weight.high) is sp.false:
                cause = f" with {setting}" * bool(fixed)
                raise InputError(
                    f"the range of the weight {weight.symbol} is empty{cause}: {weight.low} > {weight.high}"
                )
        assumptions = [with_values(assumption, fixed) for assumption in problem.assumptions]
        if sp.false in assumptions:
            broken = problem.assumptions[assumptions.index(sp.false)]
            raise InputError(
                f"{_setting(fixed, broken.free_symbols)} is out of range: it must satisfy {broken}"
            )
        loss = with_values(problem.loss, fixed)
        for restriction in problem.setting.restrictions:
            if with_values(restriction, fixed) is sp.false:
                raise InputError(f"with {setting}, no eta and no norm satisfy {restriction}")
        fixed_setting = setting_with_values(problem.setting, fixed)
    return replace(
        problem,
        loss=loss,
        family=family,
        radius=with_values(problem.radius, fixed),
        assumptions=tuple(
            dict.fromkeys(part for assumption in assumptions for part in conjuncts(assumption))
        ),
        values=tuple(fixed.items()),
        setting=fixed_setting,
    )


def _equated(assumptions: Iterable[Formula]) -> dict[sp.Symbol, sp.Expr]:
    """The parameters that an assumption such as q = 2 fixes."""
    equations = [each.args for each in assumptions if isinstance(each, sp.Eq)]
    sides = [*equations, *(equation[::-1] for equation in equations)]
    return {name: value for name, value in sides if name.is_Symbol and not value.free_symbols}


def _with_exponents(problem: Problem, equated: Mapping[sp.Symbol, sp.Expr]) -> Problem:
    """A negative number has a power only for a whole exponent, which no assumption can express."""
    functions = [
        problem.loss,
        problem.setting.target.expression,
        getattr(problem.family, "expression", sp.S.Zero),
    ]
    exponents = sorted_symbols(*(node.exp for each in functions for node in subterms(each) if node.is_Pow))
    fixed = {name: value for name, value in equated.items() if name in exponents}
    with explained(f"problem with {_setting(fixed, fixed)}", None):
        setting = replace(problem.setting, target=setting_with_values(problem.setting, fixed).target)
        return replace(
            problem,
            loss=with_values(problem.loss, fixed),
            family=_substituted(problem.family, fixed),
            setting=setting,
        )


def _setting(fixed: Mapping[sp.Symbol, sp.Expr], names: Container[sp.Symbol]) -> str:
    return ", ".join(f"{name} = {shortened(value)}" for name, value in fixed.items() if name in names)


def _substituted(family: Family, values: Mapping[sp.Symbol, sp.Expr]) -> Family:
    def put(term: sp.Expr) -> sp.Expr:
        return with_values(term, values)

    if isinstance(family, Networks):
        return replace(family, outer=put(family.outer), inner=put(family.inner))
    if not isinstance(family, ExpressionFamily):
        return family
    weights = tuple(Weight(put(each.symbol), put(each.low), put(each.high)) for each in family.weights)
    link = None if family.link is None else put(family.link)
    return replace(family, expression=put(family.expression), weights=weights, link=link)
