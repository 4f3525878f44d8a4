"""From the criterion to the printed inequalities, condition and witness."""

from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import Chart, Facts, Goal, step
from symcalib.kernel.lemma import Ledger, as_a, require
from symcalib.kernel.lemmas.families import realised
from symcalib.kernel.lemmas.scale import restored, units_of
from symcalib.model.derivation import Inequality
from symcalib.model.evidence import Witness
from symcalib.model.problem import AllFunctions
from symcalib.model.setting import Triple
from symcalib.model.symbols import eta, t
from symcalib.terms import (
    Formula,
    Infimum,
    all_of,
    any_of,
    between,
    compare,
    conjuncts,
    contains,
    exist,
    implies,
    negation,
    substitute,
)
from symcalib.terms.branches import defined


@step("lemma-candidates", needs=("criterion",))
def candidates(facts: Facts, ledger: Ledger) -> Facts:
    """An infimum lies at an end of its range, at a breakpoint or at a stationary point."""
    require(not facts.has("calibrated"), "a criterion that is still open")
    units, written, shown = units_of(facts), [], []
    for (_, own), each in zip(facts.reduced, units.inequalities, strict=True):
        where = each.where if facts.problem.norm is None else substitute(each.where, facts.largest_norm)
        if each.holds.has(eta) and not facts.setting.is_plain:  # so that the ranges of η share their infima
            where = any_of(*(x.where for x in units.inequalities if x.holds.has(eta)))
            where = where if facts.problem.norm is None else substitute(where, facts.largest_norm)
        written.append(Inequality(each.where, ledger.written_out(each.holds, all_of(units.given, where))))
        shown.append(Inequality(own.where, restored(units, written[-1].holds)))
    return replace(facts, written=tuple(written), inequalities=tuple(shown))


@step(needs=("criterion",), gives="calibrated")
def solve(facts: Facts, ledger: Ledger) -> Facts:
    """The parameters for which every inequality holds throughout its range."""
    require(facts.asked is None, "a question about calibration")
    also = None if facts.written is None else all_of(*(each.formula for each in facts.written))
    about = "the condition is equivalent to the inequalities"
    units = units_of(facts)
    found = restored(units, ledger.ask(about, "condition", units.criterion, units.given, also))
    if facts.written is None and contains(units.criterion, Infimum):
        # The roots of a polynomial with parameters need have no formula; t is then eliminated with them.
        parts = conjuncts(found) or [sp.true]
        facts = replace(facts, inequalities=tuple(Inequality(facts.setting.norms, part) for part in parts))
    return _calibrated_iff(facts, found)


def _calibrated_iff(facts: Facts, found: Formula) -> Facts:
    if facts.problem.uniform:
        return replace(facts, calibrated=found, necessary=found)
    return replace(facts, calibrated=found, condition=found)


@step(needs=("criterion",), gives="calibrated")
def solve_from_both_sides(facts: Facts, ledger: Ledger, sufficient: Formula, necessary: Formula) -> Facts:
    """A sufficient condition that follows from a necessary one is exact."""
    require(facts.asked is None, "a question about calibration")
    require(sufficient.free_symbols | necessary.free_symbols <= set(facts.problem.parameters), "parameters")
    units = units_of(facts)
    criterion, given = units.criterion, units.given
    ledger.require("no case lies between the two conditions", implies(necessary, sufficient), given)
    ledger.require("the condition has a value", defined(sufficient, lazily=True), given)
    if sufficient is not sp.false:
        ledger.require("this is sufficient", criterion, all_of(given, sufficient))
    if necessary is not sp.true:
        ledger.require("this is necessary", negation(criterion), all_of(given, negation(necessary)))
    return _calibrated_iff(facts, restored(units, ledger.simpler(sufficient, given)))


@step(needs=("criterion",))
def partly_solve(facts: Facts, ledger: Ledger, sufficient: Formula, necessary: Formula) -> Facts:
    """One condition implies the criterion, and another follows from it."""
    require(not facts.has("calibrated"), "a criterion that is still open")
    units = units_of(facts)
    criterion = units.criterion
    # Calibration is necessary for uniform calibration, and no more.
    may_suffice = sufficient is not sp.false and not facts.problem.uniform
    if may_suffice and ledger.proves("this is sufficient", criterion, all_of(units.given, sufficient)):
        facts = replace(facts, sufficient=restored(units, sufficient))
    fails = all_of(units.given, negation(necessary))
    if necessary is not sp.true and ledger.proves("this is necessary", negation(criterion), fails):
        facts = replace(facts, necessary=restored(units, necessary))
    return facts


def _breaks_the_condition(facts: Facts, ledger: Ledger, witness: Witness) -> None:
    fixed = [compare(symbol, "==", value) for symbol, value in facts.problem.values]
    require(facts.condition is not None, "a condition")
    claim = all_of(
        *facts.assumptions, *fixed, facts.setting.norms, facts.setting.etas, negation(facts.condition)
    )
    point = witness.parameters | {t: witness.t, eta: witness.eta}
    require(claim.free_symbols <= point.keys(), "a value for each parameter")
    ledger.require_point(point, witness.lower, witness.value, witness.upper, witness.risk)
    ledger.require("the witness is admissible and breaks the condition", substitute(claim, point), sp.true)


@step(needs=("reach",))
def witness(facts: Facts, ledger: Ledger, found: Witness) -> Facts:
    """A hypothesis that is not optimal for the target has the minimal inner risk."""
    require(found.exact and not found.limit and found.sequence is None, "one exact hypothesis")
    _breaks_the_condition(facts, ledger, found)
    triple, point = (
        Triple(found.lower, found.value, found.upper),
        found.parameters | {t: found.t, eta: found.eta},
    )
    ledger.require("the family has this hypothesis", substitute(_reaches(facts, triple), point), sp.true)
    at_goal = (
        x
        for x in facts.goals or [Goal(sp.true, False, False)]
        if ledger.proves("the witness has such a norm", substitute(x.where, point), sp.true)
    )
    goal = as_a(Goal, next(at_goal, None))
    is_bad = any_of(
        *(
            all_of(triple.put_into(own.where), is_reached, compare(own.risk, ">", rival.risk))
            for own in facts.setting.target.cells or facts.cells
            for rival, is_reached in facts.cells.items()
        )
    )
    ledger.require("the target has a better hypothesis", substitute(is_bad, point), sp.true)
    # A function may take the values M̲, f(x) and M̄ and no others.
    connected = not isinstance(facts.problem.family, AllFunctions)
    is_judged = facts.losses or connected or not facts.setting.surrogate.sees_ball
    require(is_judged or found.value in triple[::2], "two values")
    own = facts.risk(facts.patch(Chart(*triple, (), connected), sp.true), (eta, 1 - eta), goal.non_increasing)
    # No supremum on a ball is below the value at one of its ends, and that is the cheaper bound.
    by_ends, exactly = (
        all_of(
            compare(own, "==", found.risk), compare(facts.least_risk(x, *facts.everything), ">=", found.risk)
        )
        for x in (replace(goal, non_increasing=True), goal)
    )
    if by_ends == exactly or not ledger.proves(
        "it has the minimal inner risk", substitute(by_ends, point), sp.true
    ):
        ledger.require("it has the minimal inner risk", substitute(exactly, point), sp.true)
    return replace(facts, witness=found)


def _reaches(facts: Facts, triple: Triple) -> Formula:
    if isinstance(facts.problem.family, AllFunctions):
        return between(triple.lower, triple.value, triple.upper)
    (chart,) = facts.charts
    same = (
        compare(ours, "==", theirs)
        for ours, theirs in zip(realised(facts, chart.triple), triple, strict=True)
    )
    return exist(chart.variables, chart.box, all_of(*same))


@step()
def tested_witness(facts: Facts, ledger: Ledger, found: Witness) -> Facts:
    """A sequence, a limit or an approximation has no lemma yet. Its recheck is left to a leaf."""
    _breaks_the_condition(facts, ledger, found)
    ledger.ask("the witness passes its recheck", "witness", sp.true, all_of(*facts.assumptions), found)
    return replace(facts, witness=found)
