"""A loss or a target at many hypotheses at once, each given by its least, central and greatest margin."""

from collections.abc import Callable, Mapping

import numpy as np
import sympy as sp

from symcalib.model.symbols import t
from symcalib.model.written import inf, sup
from symcalib.report.plots.numbers import Array, evaluated
from symcalib.terms import substitute, subterms


def at_margins(
    term: sp.Expr, reach: float | None, values: Mapping[sp.Symbol, sp.Expr] | None = None
) -> Callable[[Array, Array, Array], Array]:
    """The term is for one label. A ball has every margin between its ends, which lie within ±`reach`.

    Without a reach, inf and sup see only the ends.
    """
    fixed = dict(values or {})
    extremes = {sp.Dummy(): node for node in subterms(term) if isinstance(node, inf | sup)}
    signs = {name: 1 if isinstance(node, sup) else -1 for name, node in extremes.items()}
    highest = {name: _highest(signs[name] * node.args[0], reach, fixed) for name, node in extremes.items()}
    plain = substitute(term, {node: name for name, node in extremes.items()})

    def at(low: Array, margin: Array, high: Array) -> Array:
        return evaluated(plain, fixed | {t: margin} | {x: signs[x] * highest[x](low, high) for x in extremes})

    return at


def _highest(
    term: sp.Expr, reach: float | None, fixed: dict[sp.Symbol, sp.Expr]
) -> Callable[[Array, Array], Array]:
    def at_ends(low: Array, high: Array) -> Array:
        return np.asarray(np.maximum(evaluated(term, fixed | {t: low}), evaluated(term, fixed | {t: high})))

    if reach is None or term in (t, -t):
        return at_ends
    places = np.linspace(-reach, reach, 1001)
    heights = evaluated(term, fixed | {t: places})
    # Row i, column j: the greatest height from place i up to, and without, place j.
    stretches = np.where(np.arange(len(places) + 1)[:, None] <= np.arange(len(places)), heights, -np.inf)
    table = np.maximum.accumulate(np.pad(stretches, [(0, 0), (1, 0)], constant_values=-np.inf), axis=1)

    def throughout(low: Array, high: Array) -> Array:
        inside = table[places.searchsorted(low, "right"), places.searchsorted(high)]
        return np.asarray(np.maximum(at_ends(low, high), inside))

    return throughout
