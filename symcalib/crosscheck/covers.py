"""The triples of a family at one input, as polytopes: exact if it is piecewise linear, else from outside."""

from collections.abc import Iterator
from itertools import product

import sympy as sp
from flint import fmpq

from symcalib.crosscheck.families import Box, Hypotheses, Range, ScaledLink, halves
from symcalib.crosscheck.intervals import ONE, ZERO, End, Interval, hull, interior_point
from symcalib.crosscheck.links import Link, Triple
from symcalib.crosscheck.pieces import Piece, Ratio
from symcalib.crosscheck.polytopes import Plane, Polytope, Vector, opposite, planes_around, triples_within
from symcalib.model.symbols import s

_SCALE = sp.Dummy("scale")
_GRID = 2**16  # bounds are rounded outwards, which keeps the corners short
# M̲, f(x), M̄, f(x) − M̲ and M̄ − f(x)
_MEASURES = [tuple(map(fmpq, x)) for x in ((1, 0, 0), (0, 1, 0), (0, 0, 1), (-1, 1, 0), (0, -1, 1))]


def exact_polytopes(hypotheses: Hypotheses, norm: Interval) -> list[Polytope] | None:
    """On a straight stretch of the link, a·g(s) + b is linear in a·s, a and b. None if it is curved."""
    if not isinstance(hypotheses, ScaledLink) or not norm.exact:
        return None
    paths = hypotheses.link.paths(norm)
    stretches = [[_at(path.label, path.low), _at(path.label, path.high)] for path in paths]
    stretches = stretches or [hypotheses.link.corners(norm)]
    numbers = [x for stretch in stretches for triple in stretch for x in triple]
    if not (
        all(isinstance(piece, Ratio) and piece.affine for path in paths for piece in path.label)
        and all(x.exact for x in (*numbers, *hypotheses.scale.ends, *hypotheses.shift.ends))
    ):
        return None
    return [
        polytope
        for stretch, (scale, flips) in product(stretches, hypotheses.scales_by_sign())
        for polytope in triples_within(planes_around(_spanning(stretch, scale, flips, hypotheses.shift)))
    ]


def first_boxes(hypotheses: Hypotheses, norm: Interval) -> list[Box]:
    """Between them they hold every hypothesis. A shift needs no side, as a polytope follows it exactly."""
    boxes = [hypotheses.whole_box(norm)]
    if isinstance(hypotheses, ScaledLink):
        boxes = [{s: boxes[0][s], _SCALE: scale.outside} for scale, _ in hypotheses.scales_by_sign()]
    return [half for box in boxes for half in halves(box, s)]


def polytopes_around(hypotheses: Hypotheses, box: Box) -> list[Polytope]:
    if isinstance(hypotheses, ScaledLink):
        lower, value, upper, below, above = _measures(hypotheses.link, box[s])
        if (scale := box[_SCALE]).low < ZERO:
            lower, upper, below, above = upper, lower, -above, -below
        bounds = [scale * x + hypotheses.shift.outside for x in (lower, value, upper)]
        bounds += [scale * below, scale * above]
    else:
        bounds = [*hypotheses.enclose(box), *[hypotheses.change_on_ball(box)] * 2]
    planes: list[Plane] = []
    for measure, bound in zip(_MEASURES, bounds, strict=True):
        for side, end in ((measure, bound.low), (opposite(measure), -bound.high)):
            if isinstance(end, fmpq):
                planes.append((-(end if end.q < _GRID else fmpq((end * _GRID).floor(), _GRID)), *side))
    return triples_within(planes)


def _at(triple: Triple[Piece], place: End) -> Triple[Interval]:
    return triple.map(lambda piece: piece.limit(place))


def _spanning(stretch: list[Triple[Interval]], scale: Range, flips: bool, shift: Range) -> Iterator[Vector]:
    ends = [[x.rational or ZERO for x in triple][:: -1 if flips else 1] for triple in stretch]
    for end, a, b in product(ends, scale.ends, shift.ends or [Interval(ZERO)]):
        yield (ONE, *((a.rational or ZERO) * x + (b.rational or ZERO) for x in end))
    if not scale.outside.bounded:
        yield from ((ZERO, *(-x if flips else x for x in end)) for end in ends if any(end))
    for side, bound in ((-ONE, shift.low), (ONE, shift.high)):
        if not bound.bounded:
            yield (ZERO, side, side, side)


def _measures(link: Link, places: Interval) -> list[Interval]:
    """Encloses the five measures of the link. Its pieces give the two differences far more tightly."""
    found = []
    for low, high, (lower, value, upper) in link.paths(Interval(abs(places).high)):
        if (stretch := Interval(max(low, places.low), min(high, places.high))).low < stretch.high:
            found.append([_range(x, stretch) for x in (lower, value, upper, value - lower, upper - value)])
    if found:
        return [hull(column) for column in zip(*found, strict=True)]
    triple = link.triple(places)
    return [*triple, triple.value - triple.lower, triple.upper - triple.value]


def _range(piece: Piece, stretch: Interval) -> Interval:
    middle, plain = interior_point(stretch.low, stretch.high), piece.over(stretch)
    centred = piece.limit(middle) + piece.derivative.over(stretch) * (stretch - Interval(middle))
    return Interval(max(plain.low, centred.low), min(plain.high, centred.high))
