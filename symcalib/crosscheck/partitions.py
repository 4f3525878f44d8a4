"""Stretches of the real line, cut at rational points into labelled parts."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from symcalib.crosscheck.intervals import TOP, End, Interval

Label = TypeVar("Label", covariant=True)
First = TypeVar("First")
Second = TypeVar("Second")

_HIGH = attrgetter("high")


class Part(NamedTuple, Generic[Label]):
    """A single point if the ends are equal, and otherwise an open interval."""

    low: End
    high: End
    label: Label

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    @property
    def closure(self) -> Interval:
        return Interval(self.low) if self.low == self.high else Interval(self.low, self.high)


def overlay(first: list[Part[First]], second: list[Part[Second]]) -> Iterator[Part[tuple[First, Second]]]:
    """The common refinement of two partitions of the same stretch."""
    low, i, j = first[0].low, 0, 0
    while i < len(first):
        one, other = first[i], second[j]
        # FLINT is slow to find that it cannot compare a number with an infinity.
        if one.high is TOP or other.high is TOP:
            ends_first, ends_second = other.high is TOP, one.high is TOP
        else:
            ends_first, ends_second = one.high <= other.high, other.high <= one.high
        high = one.high if ends_first else other.high
        yield Part(low, high, (one.label, other.label))
        low, i, j = high, i + ends_first, j + ends_second


def clipped(parts: list[Part[First]], low: End, high: End) -> list[Part[First]]:
    """A partition of the line, on one point or open interval of it."""
    if low == high:
        at = bisect_left(parts, True, key=lambda part: part.high > low or part.low == low == part.high)
        return [Part(low, high, parts[at].label)]
    found = parts[bisect_right(parts, low, key=_HIGH) : bisect_left(parts, high, key=_HIGH) + 1]
    found[0] = found[0]._replace(low=low)
    found[-1] = found[-1]._replace(high=high)
    return found


def relabel(parts: list[Part[First]], change: Callable[[First], Second]) -> list[Part[Second]]:
    return [Part(low, high, change(label)) for low, high, label in parts]


def coalesce(parts: list[Part[First]]) -> list[Part[First]]:
    """Drop each cut that has the same label as both of its neighbours."""
    merged: list[Part[First]] = []
    for part in parts:
        if len(merged) >= 2 and part.label == merged[-1].label == merged[-2].label and not part.is_point:
            merged[-2:] = [Part(merged[-2].low, part.high, part.label)]
        else:
            merged.append(part)
    return merged


def combined(
    first: list[Part[First]], second: list[Part[Second]], rule: Callable[[tuple[First, Second]], Label]
) -> list[Part[Label]]:
    """Labelled by a rule on both labels, and cut only where that matters."""
    return coalesce([Part(low, high, rule(both)) for low, high, both in overlay(first, second)])


def in_order(parts: list[Part[First]]) -> list[Part[First]]:
    return sorted(parts, key=lambda part: (part.low, part.high))


def balanced(items: list[First], merge: Callable[[First, First], First]) -> First:
    """Merge in pairs, so that a sum or a maximum of hundreds of terms does not take quadratic time."""
    if len(items) == 1:
        return items[0]
    middle = len(items) // 2
    return merge(balanced(items[:middle], merge), balanced(items[middle:], merge))
