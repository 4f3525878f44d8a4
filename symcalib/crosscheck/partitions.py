"""Stretches of the real line, cut at rational points into labelled parts."""

from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

from symcalib.crosscheck.intervals import End, Interval

Label = TypeVar("Label", covariant=True)
First = TypeVar("First")
Second = TypeVar("Second")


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
        high = min(one.high, other.high)
        yield Part(low, high, (one.label, other.label))
        low = high
        i += one.high == high
        j += other.high == high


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
