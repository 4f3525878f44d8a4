"""The inner risk over the hypotheses at one input, with the bad ones shaded and the witness marked."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symcalib.model.derivation import Answer
from symcalib.model.errors import InputError
from symcalib.model.evidence import Witness
from symcalib.model.problem import Networks, Problem
from symcalib.model.symbols import eta, t
from symcalib.model.written import LABELS, for_label, sees_ball
from symcalib.report.notation import as_source, as_text, sentence_source
from symcalib.report.plots.curves import BLUE, GREY, ORANGE, draw_curve, legend_below, new_axes
from symcalib.report.plots.hypotheses import Grid, grid
from symcalib.report.plots.inputs import allowed_input
from symcalib.report.plots.numbers import Array
from symcalib.report.plots.setting import Values, caption, completed
from symcalib.report.prose import assignments
from symcalib.terms import all_of, substitute

_BINS = 160


def risk_figure(answer: Answer, given: Values) -> Figure:
    problem = answer.problem
    on_ball = sees_ball(problem.surrogate)
    values, witness = _place(answer, given)
    is_finite = witness is not None and bool(witness.value.is_finite)
    reach = max(4, 1.5 * abs(float(witness.value))) if witness and is_finite else 4
    found = grid(answer, values, reach)
    parameters = {x: value for x, value in values.items() if x in problem.parameters}
    title = caption(answer, parameters, f"‖x‖ = {as_text(values[t])}", f"η = {as_text(values[eta])}")
    of_neurons = " of a single neuron" * isinstance(problem.family, Networks)
    figure, axes = new_axes(f"f(x){of_neurons}", "least inner risk" if on_ball else "inner risk", title)
    if np.ptp(found.value) == 0:
        axes.plot(found.value[0], found.risk.min(), "o", color=BLUE, label="all hypotheses")
    elif on_ball:
        for number, (places, risks) in enumerate(_envelope(found, np.ones_like(found.bad))):
            axes.plot(places, risks, color=BLUE, label=None if number else "all hypotheses")
    else:
        plus, minus = (substitute(for_label(problem.loss, y), {**parameters, t: y * t}) for y in LABELS)
        risk = values[eta] * plus + (1 - values[eta]) * minus
        draw_curve(axes, risk, t, found.value.min(), found.value.max(), color=BLUE, label="all hypotheses")
    _shade_bad(axes, found, with_curve=on_ball)
    axes.axhline(found.risk.min(), color=GREY, linestyle=":", label="minimal inner risk")
    if witness:
        _mark(axes, witness, found)
    legend_below(figure)
    return figure


def _place(answer: Answer, given: Values) -> tuple[Values, Witness | None]:
    """The parameters, the norm and η: the witness's, unless the caller asks for others."""
    problem, witness = answer.problem, answer.witness
    place = {x: value for x, value in given.items() if x in (t, eta)}
    parameters = {x: value for x, value in given.items() if x not in place}

    def suits(values: Values) -> bool:
        return allowed_input(problem, {**values, **place}) is not None

    if witness:
        theirs = {**witness.parameters, t: witness.t, eta: witness.eta}
        if all(theirs[x] == value for x, value in given.items()):
            return theirs, witness
        if not parameters and suits(witness.parameters):
            parameters = witness.parameters
    values = completed(answer, parameters, suits=suits)
    if problem.norm is not None and place.get(t, norm := substitute(problem.norm, values)) != norm:
        raise InputError(f"t is the norm of the input, which this problem fixes at {norm}")
    for symbol, value in place.items():
        if not 0 <= value <= 1:
            raise InputError(f"{symbol} must lie in [0, 1]; it is {value}")
    if (found := allowed_input(problem, {**values, **place})) is None:
        raise _not_allowed(problem, values, place)
    return found, None


def _not_allowed(problem: Problem, values: Values, place: Values) -> InputError:
    allowed = all_of(*problem.setting.restrictions)
    used = {x: value for x, value in values.items() if x in allowed.free_symbols}
    assumption = as_source(allowed) + f", with {sentence_source(assignments(used))}" * bool(used)
    if place:
        return InputError(
            f"{sentence_source(assignments(place))} is not allowed by the assumption {assumption}"
        )
    return InputError(f"no simple t and eta meet the assumption {assumption}; set them")


def _envelope(found: Grid, chosen: Array) -> list[tuple[Array, Array]]:
    """For each unbroken stretch of f(x) that the chosen hypotheses reach, their least risks along it."""
    bins = np.round((found.value - found.value.min()) * _BINS / (np.ptp(found.value) or 1)).astype(int)
    # A stretch ends at a bin that only other hypotheses reach; an empty one is the grid's doing.
    stretches = np.setdiff1d(bins, bins[chosen]).searchsorted(bins)
    curves = []
    for stretch in np.unique(stretches[chosen]):
        (members,) = np.nonzero(chosen & (stretches == stretch))
        value, risk = found.value[members], found.risk[members]
        by_bin, by_value = np.lexsort((risk, bins[members])), np.lexsort((risk, value))
        least = by_bin[np.unique(bins[members][by_bin], return_index=True)[1]]
        picked = [by_value[0], *least, np.lexsort((risk, -value))[0]]
        curves.append((value[picked], risk[picked]))
    return curves


def _shade_bad(axes: Axes, found: Grid, with_curve: bool) -> None:
    for number, (places, risks) in enumerate(_envelope(found, found.bad)):
        shade = "bad hypotheses reach this f(x)"
        axes.axvspan(places[0], places[-1], color=ORANGE, alpha=0.15, label=None if number else shade)
        if with_curve:
            style: dict[str, Any] = (
                {"linestyle": "--", "linewidth": 2.5} if places[0] < places[-1] else {"marker": "o"}
            )
            axes.plot(places, risks, color=ORANGE, label=None if number else "bad hypotheses", **style)
    if found.bad.any():
        axes.axhline(
            found.risk[found.bad].min(), color=ORANGE, linestyle=(1, (1, 3)), label="infimum over the bad"
        )


def _mark(axes: Axes, witness: Witness, found: Grid) -> None:
    point = partial(axes.plot, color="black", linestyle="", markersize=10, zorder=4, clip_on=False)
    place, risk = float(witness.value), float(witness.risk)
    if np.isinf(place):
        end, arrow = (found.value.max(), ">") if place > 0 else (found.value.min(), "<")
        point(end, risk, marker=arrow, label=f"witness: f(x) → {as_text(witness.value)}")
    elif witness.sequence or witness.limit:
        point(place, risk, marker="*", markerfacecolor="white", label="witness (a limit)")
    else:
        point(place, risk, marker="*", label="witness")
