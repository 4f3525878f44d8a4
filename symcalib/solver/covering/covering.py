"""Covering an interval of the next variable by cells on which a computation keeps its outcome."""

from bisect import bisect_right, insort
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from typing import Any

from symcalib.solver.covering.germs import Germ, Sample, Trace, Value, compare, extreme, roots
from symcalib.solver.covering.numbers import Number, order, simplest_between, sort_key

Computation = Callable[[Sample, Trace], Any]


@dataclass(frozen=True)
class Span:
    """An open interval, or a single point if both ends are the same object."""

    low: Value = -inf
    high: Value = inf

    @property
    def is_point(self) -> bool:
        return self.low is self.high


@dataclass
class Cell:
    """The span around `number` on which the outcome stays, wherever the trace's polynomials keep theirs."""

    span: Span
    number: Number
    outcome: Any
    trace: Trace


Atlas = list[Cell]  # the open cells found so far for one computation above one sample, in order


def finite(sample: Sample, value: Value) -> Number | None:
    return None if isinstance(value, float) else sample.number(value)


def inside(sample: Sample, span: Span) -> Number:
    if span.is_point:
        assert not isinstance(span.low, float)
        return sample.number(span.low)
    return simplest_between(finite(sample, span.low), finite(sample, span.high))


def cell_around(sample: Sample, number: Number, compute: Computation, section: Germ | None = None) -> Cell:
    """Run the computation with the next variable at `number`. With `section`, the cell is just that point."""
    sample.ring.budget.spend()
    inner: Trace = {}
    outcome = compute(sample.extended(number), inner)
    trace: Trace = {}
    sides: dict[int, list[Germ]] = {-1: [], 0: [], 1: []}
    found = roots(sample, inner, sample.level + 1, trace)
    for root in found:
        sides[order(sample.number(root), number)].append(root)
    if section is None and sides[0]:
        section = min(sides[0], key=lambda root: root.polynomial.raw.total_degree())
    if section is not None:
        for root in found:
            compare(sample, section, root, trace)
        return Cell(Span(section, section), number, outcome, trace)
    low, high = extreme(sample, sides[-1], 1, trace), extreme(sample, sides[1], -1, trace)
    compare(sample, low, high, trace)
    return Cell(Span(low, high), number, outcome, trace)


def cover(
    sample: Sample,
    span: Span,
    compute: Computation,
    trace: Trace,
    atlas: Atlas | None = None,
    skip_points: bool = False,
) -> Iterator[tuple[Span, Cell]]:
    """Split the span into parts that each lie in one cell. Open parts come first, since they are cheaper.

    The trace receives what keeps the parts in order; each cell has its own for its outcome.
    """
    gaps = deque([span])
    while gaps:
        gap = gaps.popleft()
        number = inside(sample, gap)
        if gap.is_point:
            assert not isinstance(gap.low, float)
            yield gap, cell_around(sample, number, compute, gap.low)
            continue
        cell = _known_cell(sample, number, atlas) if atlas else None
        if cell is None:
            cell = cell_around(sample, number, compute)
            if atlas is not None and not cell.span.is_point:
                insort(atlas, cell, key=_place)
        low = cell.span.low if compare(sample, cell.span.low, gap.low, trace) > 0 else gap.low
        high = cell.span.high if compare(sample, cell.span.high, gap.high, trace) < 0 else gap.high
        part = Span(low, high)
        if not part.is_point:
            compare(sample, low, high, trace)
        for end, rest in ((low, Span(gap.low, low)), (high, Span(high, gap.high))):
            if not rest.is_point:
                gaps.appendleft(rest)
                if not (part.is_point or skip_points):
                    gaps.append(Span(end, end))
        yield part, cell


def pieces(
    sample: Sample,
    span: Span,
    compute: Computation,
    trace: Trace,
    atlas: Atlas | None = None,
    skip_points: bool = False,
) -> list[tuple[Span, Any]]:
    """The computation's outcomes on the span, from left to right."""
    found = []
    for part, cell in cover(sample, span, compute, trace, atlas, skip_points):
        if skip_points and part.is_point and not span.is_point:
            continue
        trace.update(cell.trace)
        found.append((part, cell.outcome))

    def start(part: Span) -> tuple[Any, ...]:
        """By their left ends, a point before the interval that it begins."""
        return () if isinstance(part.low, float) else (sort_key(sample.number(part.low)), not part.is_point)

    return sorted(found, key=lambda piece: start(piece[0]))


def _place(cell: Cell) -> Any:
    return sort_key(cell.number)


def _known_cell(sample: Sample, number: Number, atlas: Atlas) -> Cell | None:
    position = bisect_right(atlas, sort_key(number), key=_place)
    for cell in atlas[max(position - 1, 0) : position + 1]:
        low, high = (finite(sample, end) for end in (cell.span.low, cell.span.high))
        if (low is None or order(low, number) < 0) and (high is None or order(number, high) < 0):
            return cell
    return None
