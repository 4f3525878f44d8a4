"""Where, in the plane of two parameters, a loss is calibrated."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np
import sympy as sp
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from symcalib.model.derivation import Answer
from symcalib.model.errors import InputError
from symcalib.model.symbols import gamma
from symcalib.report.answers.derive import headline
from symcalib.report.notation import as_text
from symcalib.report.plots.boundaries import boundaries
from symcalib.report.plots.curves import legend_below, new_axes
from symcalib.report.plots.numbers import Array, evaluated
from symcalib.report.plots.setting import Values, Window, Windows, caption, simple_values
from symcalib.terms import Formula, all_of, compare, sorted_symbols, substitute, subterms

_AREAS = {
    "outside the assumptions": "#dddddd",
    "not calibrated": "#ffffff",
    "undecided": "#fbe3b0",
    "calibrated": "#9ecae9",
}
_OUTSIDE, _FAILS, _UNKNOWN, _HOLDS = range(4)
_EDGES: dict[bool, dict[str, Any]] = {
    True: {"label": "boundary, calibrated", "color": "#003a5d", "linewidth": 2},
    False: {"label": "boundary, excluded", "color": "#003a5d", "linewidth": 1.4, "linestyle": "--"},
}
_REACHES = (2.5, 6, 25, 250, 0.25)


def region_figure(answer: Answer, given: Values, asked: Windows) -> Figure:
    """`asked` has the axes that the caller chose, the horizontal one first."""
    values, windows = _view(answer, given, _two_axes(answer, given, asked))
    lines = {symbol: np.linspace(*window, 700) for symbol, window in windows.items()}
    (across, (left, right)), (up, (bottom, top)) = windows.items()
    norm = [] if answer.problem.norm is None else [f"‖x‖ = {as_text(answer.problem.norm)}"]
    title = f"{caption(answer, values, *norm)}\n{headline(answer)}"
    figure, axes = new_axes(as_text(across), as_text(up), title, size=(6.4, 5.6))
    areas = _areas(answer, values, lines)
    colours = ListedColormap(list(_AREAS.values()))
    axes.imshow(
        areas, colours, vmin=0, vmax=_HOLDS, origin="lower", extent=(left, right, bottom, top), aspect="auto"
    )
    edges = list(boundaries(substitute(all_of(*answer.assumptions, _proved(answer)[0]), values), lines))
    for is_included, points in edges:
        axes.plot(*points.T, **_EDGES[is_included])
    axes.set(xlim=(left, right), ylim=(bottom, top))
    shown = [list(_AREAS.items())[area] for area in np.unique(areas)[::-1]]
    patches = [Patch(facecolor=colour, edgecolor="#999999", label=name) for name, colour in shown]
    strokes = [Line2D([], [], **style) for kind, style in _EDGES.items() if kind in dict(edges)]
    if any(is_included for is_included, _ in edges) and _equations(substitute(_proved(answer)[0], values)):
        strokes[0].set_label("calibrated on this curve")
    legend_below(figure, [*patches, *strokes])
    return figure


def _proved(answer: Answer) -> tuple[Formula, Formula]:
    """A sufficient and a necessary condition."""
    if answer.condition is not None:
        return answer.condition, answer.condition
    return (
        sp.false if answer.sufficient is None else answer.sufficient,
        sp.true if answer.necessary is None else answer.necessary,
    )


def _equations(formula: Formula) -> list[Formula]:
    return [node for node in subterms(formula) if isinstance(node, sp.Eq) and node.free_symbols]


def _without_curves(formula: Formula, plane: Mapping[sp.Symbol, Array]) -> Array:
    return evaluated(substitute(formula, dict.fromkeys(_equations(formula), sp.false)), plane)


def _thickened(formula: Formula, plane: Mapping[sp.Symbol, Array]) -> Array:
    """Its truth, where an equation holds at the points of the grid that lie next to its curve."""
    marks, near = {}, {}
    for equation in _equations(formula):
        signs = np.sign(evaluated(equation.lhs - equation.rhs, plane))
        padded = np.pad(signs, (0, 1), mode="edge")
        near[mark := sp.Dummy()] = (signs * padded[1:, :-1] <= 0) | (signs * padded[:-1, 1:] <= 0)
        marks[equation] = compare(mark, ">", 0)
    return evaluated(substitute(formula, marks), {**plane, **near})


def _areas(answer: Answer, values: Values, lines: Mapping[sp.Symbol, Array], is_rough: bool = False) -> Array:
    """Only a rough one has room for the curve of an equation."""
    plane = dict(zip(lines, np.meshgrid(*lines.values()), strict=True))
    assumed = evaluated(substitute(all_of(*answer.assumptions), values), plane)
    truth = _thickened if is_rough else _without_curves
    sufficient, necessary = (truth(substitute(formula, values), plane) for formula in _proved(answer))
    return np.select([~assumed, sufficient, necessary], [_OUTSIDE, _HOLDS, _UNKNOWN], _FAILS)


def _two_axes(answer: Answer, given: Values, asked: Windows) -> Windows:
    """By default, those of an equation, or else a parameter of the loss over γ, if the condition has them."""
    problem = answer.problem
    free = [symbol for symbol in problem.parameters if symbol not in given]
    if len(free) < 2:
        has = f"only {free[0]}" if free else "none"
        raise InputError(f"a region needs two parameters that are not fixed, and this problem has {has}")
    matter = sorted_symbols(*_proved(answer))
    equated, of_loss = sorted_symbols(*_equations(_proved(answer)[0])), problem.loss.free_symbols
    free.sort(key=lambda x: (x not in asked, x not in equated, x not in matter, x != gamma, x not in of_loss))
    chosen = list(asked) if len(asked) == 2 else sorted(free[:2], key=lambda x: x != gamma)
    return {symbol: asked.get(symbol) for symbol in chosen}


def _view(answer: Answer, given: Values, axes: Windows) -> tuple[Values, dict[sp.Symbol, Window]]:
    """Values of the other parameters, and a window, in which the most is to be seen."""
    others = [x for x in answer.problem.parameters if x not in given and x not in axes]
    views, share = [], 0.005 if _equations(_proved(answer)[0]) else 0.03  # of the picture, to be seen
    for reach in _REACHES:
        wide = {x: window or ((0, 1) if x == gamma else (-reach, reach)) for x, window in axes.items()}
        lines = {symbol: np.linspace(*window, 61) for symbol, window in wide.items()}
        for chosen in islice(simple_values(others), 40):
            areas = _areas(answer, {**given, **chosen}, lines, is_rough=True)
            if (inside := areas != _OUTSIDE).any():
                kinds = sum(np.mean(areas[inside] == kind) > share for kind in (_FAILS, _UNKNOWN, _HOLDS))
                # Assumptions that hide part of the range of γ hide part of the answer.
                radii = inside.any(axis=list(axes).index(gamma)).sum() if gamma in axes else 0
                views.append(((kinds, radii), {**given, **chosen}, lines, areas))
    if not views:
        raise InputError("the assumptions leave no area to draw here; choose other axes, ranges or values")
    _, values, lines, areas = max(views, key=lambda view: view[0])
    return values, {
        symbol: window or _cropped(lines[symbol], along, symbol != gamma)
        for (symbol, window), along in zip(axes.items(), (areas.T, areas), strict=True)
    }


def _cropped(line: Array, areas: Array, to_changes: bool) -> Window:
    """Where the assumptions hold, from 0 to where the answer changes. A place is a row of `areas`."""
    inside, size = areas != _OUTSIDE, np.ptp(line)
    low, high = line[inside.any(axis=1)][[0, -1]]
    changes = line[1:][((areas[1:] != areas[:-1]) & inside[1:] & inside[:-1]).any(axis=1)]
    if to_changes and changes.size:
        low, high = max(low, min(0, changes[0] - size / 6)), min(high, max(0, changes[-1] + size / 6))
    return low - size / 25, high + size / 25
