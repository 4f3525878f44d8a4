"""A loss with its even part, or a written loss or target for each label."""

from functools import partial
from typing import Any

import sympy as sp
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symcalib.model.derivation import Answer
from symcalib.model.symbols import t
from symcalib.model.written import LABELS, for_label, sees_ball
from symcalib.report.plots.curves import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    draw_curve,
    draw_graph,
    legend_below,
    new_axes,
)
from symcalib.report.plots.margins import at_margins
from symcalib.report.plots.setting import Values, Window, Windows, caption, completed
from symcalib.report.written import uses_ball
from symcalib.terms import sorted_symbols, substitute


def loss_figure(answer: Answer, given: Values, asked: Windows) -> Figure:
    problem = answer.problem
    is_written = not problem.setting.is_about_signs
    drawn = [problem.loss, problem.setting.target.expression]
    drawn += [problem.radius] if is_written and uses_ball(problem) else []
    values = completed(answer, given, [*given, *sorted_symbols(*drawn)], partial(_tell_labels_apart, drawn))
    window = asked.get(t) or (-2.5, 2.5)
    figure, axes = new_axes("margin t", "loss", caption(answer, values, with_family=False))
    radius = substitute(problem.radius, values)
    if is_written:
        width = float(radius) if radius.is_number else 0
        surrogate = substitute(problem.surrogate, values)
        _draw_by_label(axes, "loss", surrogate, window, width, (BLUE, ORANGE))
        if sees_ball(surrogate):
            _draw_by_label(axes, "loss", surrogate, window, 0, (BLUE, ORANGE), linestyle="--", linewidth=1)
        target = substitute(problem.setting.target.expression, values)
        _draw_by_label(axes, "target", target, window, width, (GREEN, GREY), linewidth=1)
    else:
        loss = substitute(problem.loss, values)
        draw_curve(axes, loss, t, *window, color=BLUE, label="φ(t)")
        even = loss + substitute(loss, {t: -t})
        draw_curve(axes, even, t, *window, color=ORANGE, linestyle="--", label="even part φ(t) + φ(−t)")
    if radius.is_number and (uses_ball(problem) or not is_written):
        axes.axvspan(-float(radius), float(radius), color=GREY, alpha=0.12, linewidth=0, label="|t| ≤ γ")
    axes.set_xlim(*window)
    axes.grid(alpha=0.25)
    legend_below(figure, columns=2 if is_written else 3)
    return figure


def _tell_labels_apart(terms: list[sp.Expr], values: Values) -> bool:
    """Equal weights would hide that there are two."""
    pairs = ([for_label(term, y) for y in LABELS] for term in terms)
    return all(a == b or substitute(a, values) != substitute(b, values) for a, b in pairs)


def _draw_by_label(
    axes: Axes, name: str, term: sp.Expr, window: Window, width: float, colours: tuple[str, str], **style: Any
) -> None:
    """For the hypotheses whose margins on the ball fill t ± `width`. One curve serves if the labels agree."""
    terms = [for_label(term, y) for y in LABELS]
    names = [f"{name}, y = +1", f"{name}, y = −1"] if terms[0] != terms[1] else [name]
    for label, each, colour in zip(names, terms, colours, strict=False):
        ball = (", ball of margins t ± γ" if width else ", f constant") if sees_ball(each) else ""
        at = at_margins(each, max(map(abs, window)) + width)

        def along(margin: Any, at: Any = at) -> Any:
            return at(margin - width, margin, margin + width)

        draw_graph(axes, along, *window, color=colour, label=label + ball, **style)
