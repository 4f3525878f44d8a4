"""The graph of δ or ψ over ε."""

import numpy as np
from matplotlib.figure import Figure

from symcalib.model.quantity import QuantityAnswer
from symcalib.model.symbols import epsilon
from symcalib.report import prose
from symcalib.report.answers.quantities import LETTERS
from symcalib.report.notation import as_text, sentence_text
from symcalib.report.plots.curves import BLUE, GREY, ORANGE, draw_curve, new_axes
from symcalib.report.plots.numbers import evaluated

_NEAR_ZERO = 1e-6  # the formulas hold for ε > 0


def quantity_figure(answer: QuantityAnswer) -> Figure:
    """The answer may have no symbol but ε."""
    question, problem = answer.question, answer.question.problem
    letter = LETTERS[question.name]
    places = {"‖x‖": question.norm, "η": question.eta} | {as_text(x): value for x, value in problem.values}
    facts = [f"{name} = {as_text(value)}" for name, value in places.items() if value is not None]
    family = problem.family.name or sentence_text(prose.family(problem.family))
    setting = [f"family {family}", *prose.departures(problem.setting), *facts]
    figure, axes = new_axes("ε", f"{letter}(ε)", "\n".join([*prose.captions(problem), ", ".join(setting)]))
    if answer.value is not None:
        draw_curve(axes, answer.value, epsilon, _NEAR_ZERO, 1, color=BLUE, label=letter, clip_on=False)
        grid = np.linspace(_NEAR_ZERO, 1, 2001)
        if (infinite := grid[np.isinf(evaluated(answer.value, {epsilon: grid}))]).size:
            axes.axvspan(infinite[0], 1, color=GREY, alpha=0.15, linewidth=0, label=f"{letter} = ∞")
    if question.name == "psi" and answer.delta is not None:
        draw_curve(axes, answer.delta, epsilon, _NEAR_ZERO, 1, color=ORANGE, linestyle="--", label="δ")
    if finite := [each for each in answer.enclosures if each.upper.is_finite]:
        x, lower, upper = np.array([[each.epsilon, each.lower, each.upper] for each in finite], dtype=float).T
        middle, reach = (lower + upper) / 2, (upper - lower) / 2
        axes.errorbar(x, middle, reach, fmt="none", capsize=4, color=BLUE, label=f"proved bounds on {letter}")
    axes.set_xlim(0, 1.02)
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.25)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False)
    return figure
