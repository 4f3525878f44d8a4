"""The properties of a loss alone, and of a family alone."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import sympy as sp

from symcalib.kernel.facts import Chart, Facts, step
from symcalib.kernel.lemma import Ledger, as_a, require
from symcalib.kernel.lemmas.families import mirrored
from symcalib.kernel.lemmas.signs import furthest
from symcalib.model.survey import Failure, Property
from symcalib.model.symbols import s, t
from symcalib.terms import (
    Formula,
    absolute,
    all_of,
    between,
    compare,
    for_all,
    greatest,
    is_infinity,
    least,
    negation,
    substitute,
    supremum,
)
from symcalib.terms.shape import Oracle, below_chord, continuous_at, having, possible_jumps


def compared(name: str, loss: sp.Expr) -> sp.Expr:
    """The function whose values show that the loss lacks the property."""
    return loss + substitute(loss, {t: -t}) if name == "quasi_concave_even" else loss


def refutation(name: str, loss: sp.Expr, later: sp.Expr) -> Formula | None:
    """What two margins t and `later` satisfy if they refute the property, where two can."""
    rises = compare(compared(name, loss), "<", substitute(compared(name, loss), {t: later}))
    found = {
        "convex": negation(below_chord(loss, t, later)),
        "non_increasing": rises,
        "quasi_concave_even": all_of(compare(t, ">=", 0), rises),
    }.get(name)
    return None if found is None else all_of(compare(t, "<", later), found)


def _name(facts: Facts) -> str:
    return as_a(Property, facts.asked).name


def _refuted_at(name: str, loss: sp.Expr, first: sp.Expr, last: sp.Expr) -> Formula:
    claim = refutation(name, loss, last)
    require(claim is not None and not last.has(t), "a property that two margins can refute")
    return substitute(claim, {t: first})


@step(needs=("defined",))
def never_has(facts: Facts, ledger: Ledger, first: sp.Expr, last: sp.Expr) -> Facts:
    """Two margins refute the property, whatever the parameters are."""
    ledger.require_real(facts.given, first, last)
    refuted = _refuted_at(_name(facts), facts.problem.loss, first, last)
    ledger.require("these margins refute it", refuted, facts.given)
    return replace(facts, condition=sp.false)


@step(needs=("defined",))
def has_property(facts: Facts, ledger: Ledger) -> Facts:
    """The condition under which the loss has a property."""
    about = "this is the condition"
    formula = having(_name(facts), facts.problem.loss, t, ledger.oracle(about, facts.given))
    return replace(facts, condition=ledger.ask(about, "condition", formula, facts.given))


@step(needs=("defined",))
def lacks_property(facts: Facts, ledger: Ledger, failure: Failure) -> Facts:
    """At these parameters the loss lacks the property, and these margins show it."""
    ledger.require_point(failure.parameters, *failure.t, *failure.values)
    name, loss = _name(facts), substitute(facts.problem.loss, failure.parameters)
    claims = [substitute(all_of(facts.given, negation(facts.condition)), failure.parameters)]
    if failure.t[1:]:
        values = (substitute(compared(name, loss), {t: margin}) for margin in failure.t)
        claims += [compare(ours, "==", theirs) for ours, theirs in zip(values, failure.values, strict=True)]
        claims.append(_refuted_at(name, loss, failure.t[0], failure.t[-1]))
    elif name == "continuous":
        claims.append(negation(continuous_at(loss, t, failure.t[0], ledger.oracle("φ jumps", sp.true))))
    else:
        require(name == "bounded" and is_infinity(failure.values[0]), "an infinite value")
        sign = 1 if failure.values[0] is sp.oo else -1
        claims.append(unbounded_near(loss, sign, ledger.oracle("φ may jump", sp.true))[failure.t[0]])
    require(not all_of(*claims).free_symbols, "numbers")
    ledger.require("the property fails there", all_of(*claims), sp.true)
    return replace(facts, failure=failure)


def unbounded_near(loss: sp.Expr, sign: int, oracle: Oracle) -> dict[sp.Expr, Formula]:
    """That sign·φ has no upper bound near an end of the line or a jump. It is continuous elsewhere."""
    places = [place for place, real in possible_jumps(loss, t) if not oracle.proves(negation(real))]
    apart = least(1, *(absolute(first - second) / 2 for first, second in combinations(places, 2)))
    near = {
        -sp.oo: compare(t, "<=", least(0, *places) - 1),
        sp.oo: compare(t, ">=", greatest(0, *places) + 1),
        **{place: between(place - apart, t, place + apart) for place in places},
    }
    return {place: compare(supremum(t, where, sign * loss), ">=", sp.oo) for place, where in near.items()}


@step("definition-6", needs=("goals",))
def regularity(facts: Facts, ledger: Ledger) -> Facts:
    """The family is regular iff the inputs of the largest norm are distinguishing."""
    about, kinds = "these ranges are exact", facts.norms or {}
    norms = {name: ledger.ask(about, "condition", where, facts.at_any_norm) for name, where in kinds.items()}
    regular = ledger.ask(
        about, "condition", substitute(norms["distinguishing"], facts.largest_norm), facts.given
    )
    return replace(facts, norms=norms, regular=regular)


def at_origin(facts: Facts) -> list[Chart]:
    """Most families that lack a mirror image lack it where t = s = 0, which is two variables less."""
    zeros: Mapping[sp.Symbol, sp.Expr] = {t: sp.S.Zero, s: sp.S.Zero}
    return [
        Chart(*x.triple.at(zeros), tuple(each for each in x.ranges if each.symbol != s), x.connected)
        for x in facts.charts
    ]


@step(needs=("charts",))
def lopsided(facts: Facts, ledger: Ledger) -> Facts:
    """A family whose values reach further to one side than to the other is not symmetric."""
    (chart,) = facts.charts
    excess = sum(furthest(facts, ledger, chart, chart.value, side) for side in (1, -1))
    ledger.require(
        "one side is the longer", compare(substitute(excess, facts.largest_norm), "!=", 0), facts.given
    )
    return replace(facts, symmetric=sp.false)


@step(needs=("charts",))
def where_symmetric(facts: Facts, ledger: Ledger) -> Facts:
    """The condition under which the family has the mirror image of each triple, at every norm."""
    require(facts.problem.norm is None, "every norm")
    about = "this is where each triple has its mirror image"
    if (
        found := ledger.ask(about, "condition", mirrored(facts, at_origin(facts)), facts.given)
    ) is not sp.false:
        found = ledger.ask(
            about, "condition", for_all(t, facts.setting.norms, mirrored(facts, facts.charts)), facts.given
        )
    return replace(facts, symmetric=found)
