"""Infima in at most one parameter, and claims without any, about polylines."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise

import sympy as sp
from flint import fmpq

from symcalib.solver import budgets
from symcalib.solver.polylines.functions import (
    END,
    START,
    ZERO,
    Cut,
    Line,
    Polyline,
    added,
    beside,
    composed,
    height,
    is_point,
    lower,
    merged,
    overlay,
    scaled,
    stretches,
    tidied,
)
from symcalib.solver.polylines.ladders import knots_in, written
from symcalib.solver.polylines.ridges import ONE, NoPolyline, Ridge, Strip
from symcalib.terms import (
    Binder,
    Exists,
    ForAll,
    Formula,
    Infimum,
    Rises,
    Supremum,
    conjuncts,
    substitute,
    subterms,
    truth,
)

Ridges = dict[fmpq, Polyline]  # by direction


def unbound(binder: Binder, within: Formula = sp.true) -> sp.Basic | None:
    """What the binder equals wherever `within` holds. None if it is short, or not about polylines."""
    if knots_in(binder) < budgets.POLYLINE_KNOTS:
        return None
    try:
        if isinstance(binder, Infimum | Supremum):
            return _extremum(binder, within)
        if binder.free_symbols:
            return None
        if isinstance(binder, ForAll | Exists):
            return truth(_holds(binder))
        return truth(_rises(binder) == isinstance(binder, Rises))
    except NoPolyline:
        return None


def _holds(binder: ForAll | Exists) -> bool:
    """Its extrema are needed only on its range."""
    inner = [x for x in subterms(binder.body) if isinstance(x, Binder)]
    if not all(isinstance(x, Infimum | Supremum) and x.free_symbols <= {binder.variable} for x in inner):
        raise NoPolyline
    body = substitute(binder.body, {x: _extremum(x, binder.where) for x in inner})
    reader = Ridge(Strip(binder.variable))
    answers = [holds for _, inside, holds in overlay(*map(reader.truth, (binder.where, body))) if inside]
    return any(answers) if isinstance(binder, Exists) else all(answers)


def _rises(binder: Binder) -> bool:
    reader = Ridge(Strip(binder.variable))
    both = overlay(reader.function(binder.body), reader.truth(binder.where))
    inside = stretches([(cut, line if holds else None) for cut, line, holds in both], START)
    parts = [(low, high, line) for low, high, line in inside if line]
    return any(line[0] > 0 and not is_point(low, high) for low, high, line in parts) or any(
        a[0] * end[1] + a[1] < b[0] * start[1] + b[1] for (_, end, a), (start, _, b) in pairwise(parts)
    )


def _extremum(binder: Binder, within: Formula) -> sp.Expr:
    t, *others = binder.free_symbols or [None]
    if others:
        raise NoPolyline
    sign = ONE if isinstance(binder, Infimum) else -ONE
    domain = [(END, True)] if t is None else Ridge(Strip(t)).truth(within)
    wanted = [(low, high) for low, high, holds in stretches(domain, START) if holds]
    if not wanted:
        raise NoPolyline
    found: Polyline = []
    for low, high in wanted:
        while low < high:
            strip = Strip(binder.variable, t, low, high)
            ridges, rest = _read(binder, sign, strip)
            found += added(_infimum(ridges, low, strip.high), [(strip.high, rest)])
            low = strip.high
    return written(scaled(tidied(found, wanted[0][0]), sign), t, int(sign) * sp.oo)


def _read(binder: Binder, sign: fmpq, strip: Strip) -> tuple[Ridges, Line]:
    """The body times the sign, which is +∞ outside the binder's range, as ridges and a line in t."""
    total = strip.sum((sign, binder.body))
    groups: dict[fmpq, list[Polyline]] = defaultdict(list, {ZERO: [[(END, (total.slope, ZERO))]]})
    for factor, node in total.bent:
        function = (ridge := Ridge(strip)).function(node)
        groups[ridge.direction or ZERO].append(scaled(function, factor))
    for formula in conjuncts(binder.where):
        admitted = (ridge := Ridge(strip)).truth(formula)
        groups[ridge.direction or ZERO].append([(cut, (ZERO, ZERO) if x else None) for cut, x in admitted])
    ridges = {x: tidied(merged(group, lambda f: f, added), START) for x, group in groups.items()}
    return ridges, (total.drift, total.offset)


def _infimum(ridges: Ridges, low: Cut, high: Cut) -> Polyline:
    """Over u, as a function of t. The sum is concave between the dips, so it is least at one or far out."""
    limits = {side: [(x, beside(f, side) if side else f) for x, f in ridges.items()] for side in (-1, 0, 1)}

    def along(dip: tuple[fmpq, fmpq, int, fmpq]) -> Polyline:
        direction, knot, side, value = dip
        total: Polyline = [(high, (ZERO, value))]
        for other, f in limits[side]:
            if other != direction:
                total = added(total, composed(f, (other - direction, knot), low, high))
        return total

    least = lower(low, *([(high, _far_out(ridges, side))] for side in (-1, 1)))
    dips = [(direction, *dip) for direction, f in ridges.items() for dip in _dips(f)]
    return lower(low, least, merged(dips, along, partial(lower, low))) if dips else least


def _dips(f: Polyline) -> Iterator[tuple[fmpq, int, fmpq]]:
    """Each knot at which f is not concave, with side 0 and its value, and with each limit below that value.

    If a limit of a sum is below its value, so is the limit of one of its terms.
    """
    for knot, group in groupby(range(len(f) - 1), key=lambda i: f[i][0][1]):
        first, last = (at := list(group))[0], at[-1]
        is_left_open = f[first][0][2] == 0
        left, own, right = f[first][1], f[first + is_left_open][1], f[last + 1][1]
        value, below, above = (height(line, knot) for line in (own, left, right))
        if left and right and below == value == above and left[0] >= right[0]:
            continue
        if value is not None:
            yield knot, 0, value
        for side, limit in ((-1, below), (1, above)):
            if limit is not None and (value is None or limit < value):
                yield knot, side, limit


def _far_out(ridges: Ridges, side: int) -> Line | None:
    """The limit as u tends to side·∞."""
    slope = drift = offset = ZERO
    for direction, f in ridges.items():
        if (line := f[-1 if side > 0 else 0][1]) is None:
            return None
        slope, drift, offset = slope + line[0], drift + line[0] * direction, offset + line[1]
    if slope * side < 0:
        raise NoPolyline
    return None if slope else (drift, offset)
