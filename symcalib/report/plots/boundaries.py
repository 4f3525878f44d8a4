"""The boundary of a formula in two variables, in stretches that belong to the region and that do not."""

from collections.abc import Iterator

import numpy as np
import sympy as sp
from contourpy import contour_generator

from symcalib.report.plots.numbers import Array, evaluated
from symcalib.terms import Formula, subterms

_TIE = 1e-9


def boundaries(formula: Formula, axes: dict[sp.Symbol, Array]) -> Iterator[tuple[bool, Array]]:
    """Whether a stretch belongs to the region, and its points. `axes` has a grid line for each variable."""
    sizes = np.array([np.ptp(line) for line in axes.values()])

    def at(term: sp.Basic, points: Array, tie: float = 0) -> Array:
        return evaluated(term, dict(zip(axes, np.moveaxis(points, -1, 0), strict=True)), tie)

    def slope(term: sp.Expr, points: Array) -> Array:
        """In units of the picture's width and height."""
        steps = 1e-6 * np.diag(sizes)
        return np.stack([(at(term, points + step) - at(term, points - step)) / 2e-6 for step in steps], -1)

    across, up = axes.values()
    plane = np.stack(np.meshgrid(across, up), -1)
    dashed = np.empty((0, 2))
    for curve in _curves(formula):
        heights = np.ma.masked_invalid(at(curve, plane))
        for line in contour_generator(across, up, heights).lines(0):
            points = np.asarray(line)
            # The grid puts a point near the curve; Newton's method puts it on it, where < and ≤ differ.
            with np.errstate(all="ignore"):
                for _ in range(4):
                    gradient = slope(curve, points)
                    normal = gradient / np.linalg.norm(gradient, axis=1, keepdims=True)
                    distance = at(curve, points) / np.linalg.norm(gradient, axis=1)
                    points = points - np.nan_to_num(normal * np.clip(distance, -0.01, 0.01)[:, None]) * sizes
            inside = at(formula, points, _TIE)
            left, right = (
                at(formula, points + side * np.nan_to_num(normal) * sizes) for side in (-1e-4, 1e-4)
            )
            kinds = np.where((left != inside) | (right != inside), inside, -1)
            # Two dashed lines on top of each other would look like a solid one.
            apart = np.linalg.norm((points[:, None] - dashed) / sizes, axis=2).min(axis=1, initial=1)
            kinds[(kinds == 0) & (apart < 0.003)] = -1
            dashed = np.concatenate([dashed, points[kinds == 0]])
            cuts = np.nonzero(np.diff(kinds))[0] + 1
            for kind, stretch in zip(np.split(kinds, cuts), np.split(points, cuts), strict=True):
                if kind[0] >= 0 and len(stretch) > 1:
                    yield bool(kind[0]), stretch


def _curves(formula: Formula) -> list[sp.Expr]:
    """Terms whose zeros hold the boundary. A polynomial is factored, since a square never changes sign."""
    curves: dict[sp.Expr, None] = {}
    for relation in (node for node in subterms(formula) if node.is_Relational):
        gap = relation.lhs - relation.rhs
        is_plain = gap.free_symbols and gap.is_polynomial() and not gap.atoms(sp.Function, sp.Min, sp.Max)
        curves |= dict.fromkeys([factor for factor, _ in sp.factor_list(gap)[1]] if is_plain else [gap])
    return [curve for curve in curves if curve.free_symbols]
