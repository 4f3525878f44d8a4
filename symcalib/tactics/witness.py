"""Counterexamples: from parameters that break the condition to the hypothesis that shows it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, product

import sympy as sp

from symcalib.kernel.facts import SLACK, Facts, Gap, Patch
from symcalib.kernel.lemma import Misapplied
from symcalib.kernel.lemmas.families import realised
from symcalib.kernel.replay import LEMMAS
from symcalib.model.derivation import Inequality
from symcalib.model.evidence import Witness
from symcalib.model.problem import AllFunctions, Problem
from symcalib.model.setting import ANY, IN_ORDER, Triple
from symcalib.model.symbols import eta, t
from symcalib.solver.covering.procedure import Extremum
from symcalib.solver.guessing.points import Cloud, random_points
from symcalib.solver.solver import Claim, Solver, Values
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics.limit_witness import find_limit_witness
from symcalib.tactics.rule import Attempt, Move, rule
from symcalib.terms import (
    Formula,
    all_of,
    any_of,
    cases,
    compare,
    infimum_over,
    is_infinity,
    negation,
    substitute,
    subterms,
)
from symcalib.terms.errors import Contradiction, Undecided

n = sp.Symbol("n")

POINTS_TRIED = 3
LATE = sp.Integer(10**9)  # the term of a sequence that stands for all large n
SIMPLE = tuple(map(Fraction, ("1/2", "1", "2", "1/4", "3/4", "3", "-1", "0")))


@rule
def witness(facts: Facts, attempt: Attempt) -> Move:
    if facts.calibrated in (None, sp.true):
        found = find_limit_witness(facts, attempt.solver)
    else:
        found = find_witness(replace(facts, supposed=sp.true), attempt.solver)
    with suppress(Misapplied):
        return attempt(found)
    return replace(attempt, lemma=LEMMAS["tested-witness"])(found)


def failure(
    facts: Facts, solver: Solver, parameters: Mapping[sp.Symbol, sp.Expr]
) -> tuple[sp.Expr, sp.Expr, Gap] | None:
    """A norm and an η at which the criterion fails for these parameters; None if it fails nowhere."""
    if (found := _failure(facts, solver, parameters)) is None:
        return None
    return found[0], substitute(found[1], {**parameters, t: found[0]}), found[2]


def _failure(
    facts: Facts, solver: Solver, parameters: Mapping[sp.Symbol, sp.Expr]
) -> tuple[sp.Expr, sp.Expr, Gap] | None:
    fixed = {symbol: parameters[symbol] for symbol in facts.problem.parameters}
    obstacles: list[Undecided] = []
    rounds = [True, False]

    def first_broken(inequalities: list[Inequality], known: Values) -> Iterator[tuple[int, Values]]:
        pending = list(enumerate(inequalities))
        for hasty in rounds:
            for position, inequality in list(pending):
                fails = all_of(inequality.where, negation(inequality.holds))
                free = [x for x in (t, eta) if x not in known and (x == t or x in fails.free_symbols)]
                try:
                    found = solver.search(fails, fixed | known, free, hasty)
                except Undecided as obstacle:
                    obstacles.extend([] if hasty else [obstacle])
                    continue
                pending.remove((position, inequality))
                if found is not None:
                    yield position, known | found

    # Where a lemma has named the best bad hypothesis, little is left to compute.
    named = [gap for gap in facts.criterion if gap.among]
    gaps = [gap for gap in facts.criterion if not gap.among]
    at_one_half = [gap for gap in gaps if gap.eta != eta]
    norms = _likely_norms(facts.problem, fixed) if _is_costly(facts.problem.loss) else []
    for likely, gap in (*product(norms, named), *product(norms, at_one_half)):
        try:
            if _fails_at(gap.inequality, solver, fixed | {t: likely}):
                return likely, gap.eta, gap
        except Undecided as obstacle:
            obstacles.append(obstacle)
            rounds = [True]  # what is open at one norm cannot be settled for all of them
    for position, found in first_broken([gap.inequality for gap in named], {}):
        return found[t], found.get(eta, named[position].eta), named[position]
    # The reduced inequalities are the cheaper way to a norm. If one is free of t, the norm is still to find.
    for _, broken in first_broken([each for _, each in facts.reduced], {}):
        for options, norm in ((gaps, {t: broken[t]}), (at_one_half, {})):
            for position, found in first_broken([gap.inequality for gap in options], norm):
                return found[t], found.get(eta, options[position].eta), options[position]
    if obstacles:
        raise obstacles[0]
    return None


def _is_costly(loss: sp.Expr) -> bool:
    """Beyond lines and parabolas, a search through all norms costs far more than a few tests of one."""
    return is_transcendental(loss) or any(x.is_Pow and x.has(t) and x.exp != 2 for x in subterms(loss))


def _likely_norms(problem: Problem, parameters: Values) -> list[sp.Expr]:
    """The least at which a hypothesis can be robust, with a bias and without, and the largest."""
    radius = substitute(problem.radius, parameters)
    if problem.norm is not None or not radius.is_Rational:
        return []
    near, *nearer = (sp.floor(radius * scale + 1) / scale for scale in (10, 100, 10_000))
    return list(dict.fromkeys([sp.S.Zero, near, sp.S.One, *nearer]))


def _fails_at(inequality: Inequality, solver: Solver, point: Values) -> bool:
    parts = (inequality.where, negation(inequality.holds))
    return all(solver.search(part, point, []) is not None for part in parts)


def find_witness(facts: Facts, solver: Solver) -> Witness:
    """An exact one if the first few parameter points have one."""
    found, obstacle = [], Undecided("no parameters were found that break the condition")
    for parameters in islice(_breaking_parameters(facts, solver), POINTS_TRIED):
        try:
            found.append(_witness_at(facts, solver, parameters))
        except Undecided as error:
            obstacle = error
        if found and found[-1].exact:
            return found[-1]
    if not found:
        raise obstacle
    return found[0]


def _witness_at(facts: Facts, solver: Solver, parameters: Values) -> Witness:
    found = failure(facts, solver, parameters)
    if found is None:
        raise Contradiction("the criterion does not fail at parameters that break the condition")
    norm, probability, gap = found
    values = parameters | {t: norm}
    options: list[_Minimiser] = []
    for patch in gap.among or [x for group in gap.bad for x in facts.reach[group]]:
        risk = facts.risk(patch, (probability, 1 - probability), gap.goal.non_increasing)
        options += filter(None, [_minimiser(facts, solver, patch, substitute(risk, values), values)])
    best = min(options, key=lambda x: (x.risk.evalf(50), any(place.has(n) for place in x.places.values())))
    triple = realised(facts, _triple(facts, solver, best.patch, gap, values | best.places, values))
    first, second, third = (solver.eventually(term, n) for term in triple)
    lower, value, upper = (solver.limit_at_infinity(term, n) for term in (first, second, third))
    fixed = {symbol: substitute(value, parameters) for symbol, value in facts.problem.values}
    everything = dict(sorted((parameters | fixed).items(), key=lambda item: str(item[0])))
    sequence = (first, second, third) if sp.Tuple(first, second, third).has(n) else None
    return Witness(
        everything, norm, probability, lower, value, upper, best.risk, sequence, exact=best.is_exact
    )


def _breaking_parameters(facts: Facts, solver: Solver) -> Iterator[Values]:
    """Values at which the condition is false: simple ones, away from its boundary, first."""
    symbols = facts.problem.parameters
    outside = all_of(facts.given, negation(facts.calibrated))
    simple = sorted(islice(product(range(len(SIMPLE)), repeat=len(symbols)), 3_000), key=sum)[:400]
    points = [tuple(SIMPLE[i] for i in ranks) for ranks in simple] + random_points(symbols, outside, 100)
    cloud = Cloud(symbols, list(dict.fromkeys(points)))
    edges = [cloud(compare(x.lhs, "==", x.rhs)) for x in subterms(outside) if x.is_Relational]
    likely = [i for i, fits in enumerate(cloud(outside)) if fits]
    for position in sorted(likely, key=lambda i: any(edge[i] for edge in edges)):
        values = dict(zip(symbols, map(sp.Rational, cloud.points[position]), strict=True))
        if solver.search(outside, values, []) is not None:
            yield values
    if symbols and (point := solver.counterexample(Claim(facts.calibrated, facts.given))) is not None:
        yield {symbol: point.get(symbol, sp.S.Zero) for symbol in symbols}


@dataclass(frozen=True)
class _Minimiser:
    risk: sp.Expr
    patch: Patch
    places: Values  # in n, if they only approach the least risk
    is_exact: bool


def _minimiser(
    facts: Facts, solver: Solver, patch: Patch, risk: sp.Expr, values: Values
) -> _Minimiser | None:
    where = substitute(patch.where, values)
    extrema, places = [], {}
    for position, variable in enumerate(patch.variables):
        binder = infimum_over(patch.variables[position:], where, risk)
        found = None if binder is sp.oo else solver.locate(binder)
        if found is None or found.value is sp.oo:
            return None
        extrema.append(found)
        places[variable] = _approach(found)
        # Later variables follow a late term of the sequence; the recheck of the witness guards that shortcut.
        late = {variable: substitute(places[variable], {n: LATE})}
        where, risk = substitute(where, late), substitute(risk, late)
    return _Minimiser(extrema[0].value, patch, places, all(found.is_exact for found in extrema))


def _approach(found: Extremum) -> sp.Expr:
    return -found.side * n if is_infinity(found.place) else found.place + sp.Integer(found.side) / n


def _triple(facts: Facts, solver: Solver, patch: Patch, gap: Gap, point: Values, values: Values) -> Triple:
    """(M̲, f(x), M̄) of a bad hypothesis that the surrogate sees as this point of the patch."""
    chart = patch.chart
    terms = chart.triple
    if patch.variables == chart.variables:
        return terms.at(point | {SLACK: 1 / n**2})
    is_bad = any_of(*(facts.is_of_kind(terms, group) for group in gap.bad))
    if facts.losses and isinstance(facts.problem.family, AllFunctions):
        cells = substitute(any_of(*(facts.is_of_kind(ANY, group) for group in gap.bad)), values)
        return _around(substitute(patch.centre, point), cells, solver)
    seen = (ANY.value, ANY.value) if facts.losses else facts.setting.surrogate.ends(ANY)
    known = dict(zip(map(ANY.index, seen), (patch.left, patch.right), strict=True))
    known = {position: substitute(term, point) for position, term in known.items()}
    if not any(term.has(n) for term in known.values()):
        matches = all_of(*(compare(terms[i], "==", term) for i, term in known.items()))
        where = substitute(all_of(chart.box, is_bad, matches), values)
        if (weights := solver.search(where, {}, chart.variables)) is not None:
            return terms.at(values | weights)
    for position in sorted({0, 1, 2} - set(known)):
        matches = all_of(*(compare(terms[i], "==", term) for i, term in known.items()))
        where = substitute(all_of(chart.box, is_bad, matches), values)
        smallest = infimum_over(chart.variables, where, substitute(terms[position], values))
        known[position] = solver.eventually(smallest, n)
    if any(map(is_infinity, known.values())):
        raise Undecided("the bad hypotheses with these values have no narrowest or widest ball")
    return Triple(known[0], known[1], known[2])


def _around(value: sp.Expr, is_bad: Formula, solver: Solver) -> Triple:
    """Of a bad function with this f(x), for all large n. Each end of its ball is f(x), or a number."""
    late = {ANY.value: substitute(value, {n: LATE})}
    ends = solver.search(substitute(all_of(IN_ORDER, is_bad), late), {}, (ANY.lower, ANY.upper)) or {}
    for lower, upper in product((value, ends.get(ANY.lower, value)), (value, ends.get(ANY.upper, value))):
        fits = (triple := Triple(lower, value, upper)).put_into(all_of(IN_ORDER, is_bad))
        if solver.eventually(cases((1, fits), (0, sp.true)), n) == 1:
            return triple
    raise Undecided("no ball was found that keeps these values in their cell")
