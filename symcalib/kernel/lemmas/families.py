"""The triples (M̲, f(x), M̄) that a family reaches at an input of norm t."""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import Chart, Facts, step
from symcalib.kernel.lemma import Ledger, as_a, require
from symcalib.kernel.lemmas.extremes import Window, extremes
from symcalib.kernel.lemmas.signs import stays_high_on_the_left
from symcalib.model.problem import AllFunctions, ExpressionFamily, Networks, Weight
from symcalib.model.setting import Triple
from symcalib.model.symbols import s, t
from symcalib.model.written import by_label
from symcalib.terms import (
    Formula,
    absolute,
    all_of,
    cases,
    compare,
    exist,
    for_all_of,
    greatest,
    least,
    substitute,
)


@step("lemma-one-variable", needs=("continuous",), gives="expression")
def one_variable(facts: Facts, ledger: Ledger) -> Facts:
    """A hypothesis h(w·x) depends on w only through s = w·x, which fills [−t, t]."""
    family = as_a(ExpressionFamily, facts.problem.family)
    return replace(facts, expression=family.expression, ranges=(Weight(s, -t, t), *family.weights))


@step("lemma-one-neuron", needs=("continuous",), gives="expression")
def one_neuron(facts: Facts, ledger: Ledger) -> Facts:
    """One neuron attains every extreme that a network of any width does."""
    family = as_a(Networks, facts.problem.family)
    require(facts.setting.is_about_signs and not facts.losses, "one φ and a 0/1 loss")
    steepest, c = family.outer * family.inner, facts.fresh("c")
    if not facts.setting.surrogate.sees_ball:
        return replace(facts, expression=steepest * s, ranges=(Weight(s, -t, t),))
    # Where all balls that hold 0 cost the target the same, the cut-off can wait.
    neuron = c * (s if facts.setting.target.has_straddlers else greatest(0, s))
    return replace(facts, expression=neuron, ranges=(Weight(s, t, t), Weight(c, -steepest, steepest)))


def realised(facts: Facts, triple: Triple) -> Triple:
    """Of the hypothesis that a point of a chart stands for. A neuron is the linear function cut off at 0."""
    if not isinstance(facts.problem.family, Networks):
        return triple
    positive = compare(triple.value, ">=", 0)
    lower = cases((greatest(0, triple.lower), positive), (triple.lower, sp.true))
    return Triple(lower, triple.value, cases((triple.upper, positive), (least(0, triple.upper), sp.true)))


@step("lemma-ball-bounds", "lemma-candidates", needs=("expression",), gives="charts")
def ball_bounds(facts: Facts, ledger: Ledger) -> Facts:
    """M̲ and M̄ are the least and greatest value of h on [s − γ, s + γ]."""
    (scores, *weights), r, radius = facts.ranges, facts.fresh("r"), facts.problem.radius
    given = all_of(facts.given, *(weight.formula for weight in weights))
    window = Window(substitute(facts.expression, {s: r}), r, s - radius, s + radius, given, 1 + radius)
    lower, upper = extremes(window, ledger)
    chart = Chart(lower, facts.expression, upper, facts.ranges)
    if scores.low == scores.high:
        chart = Chart(*chart.triple.at({s: scores.low}), tuple(weights))
    return replace(facts, charts=(chart,), bounds=(lower, upper))


@step("lemma-all-functions", needs=("continuous",), gives="charts")
def two_values(facts: Facts, ledger: Ledger) -> Facts:
    """Among all functions, those with at most two values on the ball are enough."""
    setting, u, v = facts.setting, facts.fresh("u"), facts.fresh("v")
    require(isinstance(facts.problem.family, AllFunctions) and setting.is_about_signs, "all functions")
    line, signed = (Weight(u, -sp.oo, sp.oo),), (Weight(u, -sp.oo, sp.S.Zero), Weight(v, sp.S.Zero, sp.oo))
    constants = Chart(u, u, u, line)
    if not setting.target.has_straddlers:
        return replace(facts, charts=(constants,))
    if setting.surrogate.sees_ball:
        return replace(facts, charts=(constants, Chart(u, u, v, signed, connected=False)))
    return replace(facts, charts=(constants, Chart(-absolute(u), u, absolute(u), line, connected=False)))


@step("lemma-all-functions", needs=("goals",))
def constants_suffice(facts: Facts, ledger: Ledger) -> Facts:
    """If φ is at least φ(0) left of 0, the constant 0 is the best function that straddles."""
    require(isinstance(facts.problem.family, AllFunctions) and facts.charts[1:], "functions that straddle")
    require(facts.setting.surrogate.sees_ball, "a surrogate that sees the ball")
    stays_high_on_the_left(facts, ledger)
    return replace(facts, charts=facts.charts[:1])


@step(needs=("charts",), gives="symmetric")
def symmetry(facts: Facts, ledger: Ledger, images: Sequence[sp.Expr] | None) -> Facts:
    """With each triple the family reaches its mirror image, perhaps at these images of s and the weights."""
    written = sp.Tuple(facts.problem.loss, facts.setting.target.expression)
    require(not written.has(by_label), "a loss and a target that treat both labels alike")
    if images is None:
        ledger.require("each triple has its mirror image", mirrored(facts, facts.charts), facts.at_any_norm)
        return replace(facts, symmetric=sp.true)
    scores, *weights = facts.ranges
    # The ball is mirrored along with s, so s may be reflected only about 0.
    require(images[0] == s or (images[0] == -s and scores.low == -scores.high), "a reflection of s about 0")
    require(not sp.Tuple(*images[1:]).has(s), "images of the weights that are free of s")
    moved = dict(zip((each.symbol for each in facts.ranges), images, strict=True))
    box = all_of(*(weight.formula for weight in weights))
    negated = all_of(
        substitute(box, moved), compare(substitute(facts.expression, moved), "==", -sp.S(facts.expression))
    )
    ledger.require_real(all_of(facts.given, box), *images)
    ledger.require("with f the family has −f", negated, all_of(facts.given, box))
    return replace(facts, symmetric=sp.true)


def mirrored(facts: Facts, charts: Sequence[Chart]) -> Formula:
    """That with (M̲, f(x), M̄) each chart has (−M̄, −f(x), −M̲)."""
    claims = []
    for chart in charts:
        twin = {variable: facts.fresh(f"{variable}'2") for variable in chart.variables}
        pairs = [(chart.lower, chart.upper), (chart.upper, chart.lower)]
        if chart.connected or not facts.setting.surrogate.sees_ball:
            pairs.append((chart.value, chart.value))
        matched = all_of(*(compare(substitute(theirs, twin), "==", -ours) for ours, theirs in pairs))
        matched = exist(list(twin.values()), substitute(chart.box, twin), matched)
        claims.append(for_all_of(chart.variables, chart.box, matched))
    return all_of(*claims)
