"""Tactics that say which triples (M̲, f(x), M̄) a family reaches at an input of norm t."""

from itertools import islice, product

import sympy as sp

from symcalib.kernel.facts import Facts
from symcalib.kernel.lemmas.families import mirrored
from symcalib.kernel.lemmas.properties import at_origin
from symcalib.model.problem import Weight
from symcalib.model.symbols import s
from symcalib.model.written import by_label
from symcalib.tactics.rule import Attempt, Move, plain, rule
from symcalib.terms import all_of, compare, substitute

_REFLECTIONS_TRIED = 64


one_variable = plain(
    "one-variable", "At an input of norm t, f(x) = {expression}, where s = w·x takes every value in [−t, t]."
)


@rule
def one_neuron(facts: Facts, attempt: Attempt) -> Move:
    move = attempt()
    h, (_, *weights) = move.result.expression, move.result.ranges
    if not weights:
        return move.saying("Networks reach the same values, robustly or not, as {h} with s in [−t, t].", h=h)
    words = "No network does better than one neuron aligned with x, so f(x) = {h} with s = t and {range}."
    return move.saying(words, h=h, range=weights[0].formula)


@rule
def two_values(facts: Facts, attempt: Attempt) -> Move:
    if facts.setting.surrogate.sees_ball:
        return attempt().saying(
            "Constants, and functions with one value of each sign on the ball, do as well as any other."
        )
    return attempt().saying(
        "Any real number is the value f(x) of a constant, and also of a function that straddles."
    )


ball_bounds = plain("ball-bounds", "On the ball of radius γ, M̲ = {lower} and M̄ = {upper}.")
constants_suffice = plain("constants-suffice", "As φ is at least φ(0) left of 0, constants alone suffice.")


@rule
def symmetry(facts: Facts, attempt: Attempt) -> Move | None:
    if sp.Tuple(facts.problem.loss, facts.setting.target.expression).has(by_label):
        return None
    images = _reflection(facts, attempt)
    if images is None and facts.problem.norm is None:
        is_possible = attempt.solver.proves(mirrored(facts, at_origin(facts)), facts.given)
        if not is_possible:
            return None
    return attempt(images).saying("The family is symmetric: it does for y = −1 what it does for y = +1.")


def _reflection(facts: Facts, attempt: Attempt) -> tuple[sp.Expr, ...] | None:
    """Images of s and of the weights in their ranges, which turn h into −h."""
    if facts.expression is None:
        return None
    scores, *weights = facts.ranges
    choices = [(-s, s) if scores.low == -scores.high else (s,), *map(_images, weights)]
    given = all_of(facts.given, *(weight.formula for weight in weights))
    for images in islice(product(*choices), _REFLECTIONS_TRIED):
        moved = dict(zip((each.symbol for each in facts.ranges), images, strict=True))
        if attempt.proves(compare(substitute(facts.expression, moved), "==", -facts.expression), given):
            return images
    return None


def _images(weight: Weight) -> tuple[sp.Expr, ...]:
    if weight.low == -weight.high:
        return -weight.symbol, weight.symbol
    return (
        (weight.symbol, weight.low + weight.high - weight.symbol) if weight.is_bounded else (weight.symbol,)
    )
