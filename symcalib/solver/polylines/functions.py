"""Functions of one variable that are linear between rational cuts, and may jump there."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import TypeVar

from flint import fmpq

T = TypeVar("T")
U = TypeVar("U")

# A cut lies between numbers: (0, c, 0) is just before c, and (0, c, 1) just after. Tuples order them rightly.
Cut = tuple[int, fmpq, int]
Parts = list[tuple[Cut, T]]  # each reaches from the cut before it to its own
Line = tuple[fmpq, fmpq]  # the slope, and the value at 0
Polyline = Parts[Line | None]  # None is +∞

ZERO = fmpq(0)
START: Cut = (-1, ZERO, 0)
END: Cut = (1, ZERO, 0)

_cut = itemgetter(0)


def stretches(parts: Parts[T], low: Cut) -> Iterator[tuple[Cut, Cut, T]]:
    for high, label in parts:
        yield low, high, label
        low = high


def is_point(low: Cut, high: Cut) -> bool:
    return low[:2] == high[:2]


def height(line: Line | None, place: fmpq) -> fmpq | None:
    return line and line[0] * place + line[1]


def joined(parts: Iterable[tuple[Cut, T]]) -> Parts[T]:
    """Without the cuts between equal labels."""
    found: Parts[T] = []
    for part in parts:
        if found and found[-1][1] == part[1]:
            found.pop()
        found.append(part)
    return found


def overlay(first: Parts[T], second: Parts[U]) -> Iterator[tuple[Cut, T, U]]:
    """Both must have the same two ends."""
    i = j = 0
    while i < len(first):
        (one, label), (other, other_label) = first[i], second[j]
        if one < other:
            i += 1
            yield one, label, other_label
        else:
            i, j = i + (one == other), j + 1
            yield other, label, other_label


def clipped(parts: Parts[T], low: Cut, high: Cut) -> Parts[T]:
    last = bisect_left(parts, high, key=_cut)
    return [*parts[bisect_right(parts, low, key=_cut) : last], (high, parts[last][1])]


def filled(low: Cut, first: Parts[T | None], second: Parts[T | None]) -> Parts[T | None]:
    """The labels of the first, and where it has none those of the second."""
    found: Parts[T | None] = []
    for high, label in first:
        found += clipped(second, low, high) if label is None else [(high, label)]
        low = high
    return found


def merged(items: Sequence[T], make: Callable[[T], U], merge: Callable[[U, U], U]) -> U:
    """In halves and in order, so that no part is merged more than log n times."""
    if len(items) == 1:
        return make(items[0])
    middle = len(items) // 2
    return merge(merged(items[:middle], make, merge), merged(items[middle:], make, merge))


def scaled(f: Polyline, factor: fmpq) -> Polyline:
    """+∞ stays as it is."""
    return f if factor == 1 else [(cut, line and (line[0] * factor, line[1] * factor)) for cut, line in f]


def added(f: Polyline, g: Polyline) -> Polyline:
    return joined((cut, a and b and (a[0] + b[0], a[1] + b[1])) for cut, a, b in overlay(f, g))


def signs(line: Line, low: Cut, high: Cut) -> Parts[int]:
    slope, offset = line
    if not slope:
        return [(high, (offset > 0) - (offset < 0))]
    root, sign = -offset / slope, 1 if slope > 0 else -1
    found: Parts[int] = []
    for cut, label in (((0, root, 0), -sign), ((0, root, 1), 0)):
        if cut >= high:
            return [*found, (high, label)]
        if cut > low:
            found.append((cut, label))
    return [*found, (high, sign)]


def lower(low: Cut, f: Polyline, g: Polyline) -> Polyline:
    """The minimum of two functions that begin at `low`."""
    found: Polyline = []
    for high, a, b in overlay(f, g):
        if a is None or b is None:
            found.append((high, a or b))
        else:
            found += [(cut, b if x > 0 else a) for cut, x in signs((a[0] - b[0], a[1] - b[1]), low, high)]
        low = high
    return joined(found)


def beside(f: Polyline, side: int) -> Polyline:
    """Of a function on the whole line, the limit from above (side 1) or below (−1) at each point."""
    moved = [(0, cut[1], int(side < 0)) for cut, _ in f[:-1]] + [END]
    lines = [(cut, line) for cut, (_, line) in zip(moved, f, strict=True)]
    return [(high, line) for low, high, line in stretches(lines, START) if low < high]


def composed(f: Polyline, inner: Line, low: Cut, high: Cut) -> Polyline:
    """x ↦ f(inner(x)) between two cuts, for f on the whole line. The inner line must not be level."""
    slope, offset = inner
    falls = slope < 0
    first, last = sorted(
        (END if (cut[0] > 0) != falls else START) if cut[0] else (0, slope * cut[1] + offset, cut[2] ^ falls)
        for cut in (low, high)
    )
    met = clipped(f, first, last)
    cuts = [(0, (cut[1] - offset) / slope, cut[2] ^ falls) for cut, _ in met[:-1]]
    lines = [line and (line[0] * slope, line[0] * offset + line[1]) for _, line in met]
    order = -1 if falls else 1
    return list(zip([*cuts[::order], high], lines[::order], strict=True))


def tidied(f: Polyline, low: Cut) -> Polyline:
    """The same function, with each knot on the line to its left if it can be, or else to its right."""
    found: Polyline = []
    for start, high, line in stretches(f, low):
        if found and height(found[-1][1], start[1]) == height(line, start[1]):
            if not start[2]:
                found[-1] = (0, start[1], 1), found[-1][1]
                if is_point(start, high):
                    continue
            elif is_point(found[-2][0] if len(found) > 1 else low, start):
                found.pop()
        found.append((high, line))
    return joined(found)
