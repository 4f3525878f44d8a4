"""A loss with its even part."""

from matplotlib.figure import Figure

from symcalib.model.derivation import Answer
from symcalib.model.symbols import t
from symcalib.report.plots.curves import BLUE, GREY, ORANGE, draw_curve, legend_below, new_axes
from symcalib.report.plots.setting import Values, Windows, caption, completed
from symcalib.terms import sorted_symbols, substitute


def loss_figure(answer: Answer, given: Values, asked: Windows) -> Figure:
    problem = answer.problem
    values = completed(answer, given, [*given, *sorted_symbols(problem.loss)])
    loss = substitute(problem.loss, values)
    low, high = asked.get(t) or (-2.5, 2.5)
    figure, axes = new_axes("margin t", "loss", caption(answer, values, with_family=False))
    draw_curve(axes, loss, t, low, high, color=BLUE, label="φ(t)")
    even = loss + substitute(loss, {t: -t})
    draw_curve(axes, even, t, low, high, color=ORANGE, linestyle="--", label="even part φ(t) + φ(−t)")
    radius = substitute(problem.radius, values)
    if radius.is_number:
        axes.axvspan(-float(radius), float(radius), color=GREY, alpha=0.12, linewidth=0, label="|t| ≤ γ")
    axes.set_xlim(low, high)
    axes.grid(alpha=0.25)
    legend_below(figure)
    return figure
