"""The graph of a function of one variable, and the look that all pictures share."""

import io
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from symcalib.report.plots.numbers import evaluated
from symcalib.report.printers.wrapping import wrapped

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#666666"

_SAMPLES = 1201


class _Figure(Figure):
    def savefig(self, fname: Any, **options: Any) -> None:
        """With TrueType fonts, since conferences reject matplotlib's Type 3."""
        # PdfPages embeds its fonts only when it is closed, and the text must have been written to match.
        with rc_context({} if isinstance(fname, PdfPages) else {"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        """For a notebook, without pyplot, which would keep every figure alive and might open a window."""
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=90)
        return picture.getvalue()


def plain(text: str) -> str:
    """Text that matplotlib does not take for mathematics."""
    return text.replace("$", r"\$")


def new_axes(
    xlabel: str, ylabel: str, title: str, size: tuple[float, float] = (6.4, 4.6)
) -> tuple[Figure, Axes]:
    figure = _Figure(figsize=size, layout="constrained")
    axes = figure.add_subplot()
    axes.set(xlabel=plain(xlabel), ylabel=plain(ylabel))
    folded = (wrapped(line, int(11.5 * size[0]), "", "").splitlines() for line in title.splitlines())
    lines = ("\n".join(parts[:2]) + " …" * (len(parts) > 2) for parts in folded)
    axes.set_title(plain("\n".join(lines)), fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def legend_below(figure: Figure, handles: Sequence[Artist] | None = None, columns: int = 3) -> None:
    """Outside the axes, where it hides nothing."""
    figure.legend(handles=handles, loc="outside lower center", ncols=columns, frameon=False, fontsize=9)


def draw_curve(axes: Axes, term: sp.Expr, variable: sp.Symbol, low: float, high: float, **style: Any) -> None:
    draw_graph(axes, lambda points: evaluated(term, {variable: points}), low, high, **style)


def draw_graph(axes: Axes, function: Callable[[Any], Any], low: float, high: float, **style: Any) -> None:
    """A jump is left open, with a full dot at the value and a hollow one at each limit that differs."""
    places = np.linspace(low, high, _SAMPLES)

    def at(points: Any) -> Any:
        values = function(points)
        return np.where(np.isfinite(values), values, np.nan)

    values = at(places)
    scale = np.ptp(values[~np.isnan(values)]) if not np.isnan(values).all() else 0
    least_jump = 1e-3 * scale + 1e-9
    # Halving each step towards its larger change leaves a change only where the term jumps.
    left, right = places[:-1], places[1:]
    at_left, at_right = values[:-1], values[1:]
    for _ in range(30):
        halfway = at(middle := (left + right) / 2)
        is_left = abs(halfway - at_left) > abs(at_right - halfway)
        left, at_left = np.where(is_left, (left, at_left), (middle, halfway))
        right, at_right = np.where(is_left, (middle, halfway), (right, at_right))
    (steps,) = np.nonzero(abs(at_right - at_left) > least_jump)
    (line,) = axes.plot(np.insert(places, steps + 1, np.nan), np.insert(values, steps + 1, np.nan), **style)
    if not steps.size:
        return
    round_places = np.array([float(Fraction(x).limit_denominator(10**4)) for x in left[steps]])
    jumps = np.where(abs(round_places - left[steps]) < 1e-9, round_places, left[steps])
    limits, at_jumps = np.array([at_left[steps], at_right[steps]]), at(jumps)
    is_open = abs(limits - at_jumps) > least_jump
    dot: dict[str, Any] = {"color": line.get_color(), "markersize": 5, "zorder": 3, "clip_on": False}
    axes.plot(np.array([jumps, jumps])[is_open], limits[is_open], "o", markerfacecolor="white", **dot)
    axes.plot(jumps, at_jumps, "o", **dot)
