"""Guess, ask where the guess is wrong, and guess again."""

from collections.abc import Callable
from typing import TypeVar

from symcalib.terms.errors import OutOfEffort

Guess = TypeVar("Guess")
Counterexample = TypeVar("Counterexample")


def unrefuted(
    guess: Guess,
    refute: Callable[[Guess], Counterexample | None],
    improve: Callable[[Guess, Counterexample], Guess],
    rounds: int,
    sought: str,
) -> Guess:
    """The first guess that has no counterexample. Only `refute` must be right: its None is the proof."""
    while (counterexample := refute(guess)) is not None:
        if (rounds := rounds - 1) <= 0:
            raise OutOfEffort(f"no {sought} was found")
        guess = improve(guess, counterexample)
    return guess
