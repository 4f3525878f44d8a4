"""What uniform calibration (Definition 3) asks beyond calibration, in words."""

import sympy as sp

from symcalib.kernel.facts import Facts
from symcalib.tactics.rule import Attempt, Move, plain, rule

one_input = plain(
    "one-input", "All inputs are alike, and each excess is continuous in η, so calibration is always uniform."
)


@rule
def no_sign_appears(facts: Facts, attempt: Attempt) -> Move:
    move = attempt()
    outcomes = {sp.true: "That is always so.", sp.false: "That is never so."}
    return move.saying(
        "As φ is continuous, calibration is uniform if and only if the same signs are robust at every norm: "
        "near a norm at which one appears, the excess of its rivals tends to 0. "
        + outcomes.get(move.result.uniformity, "That is so where {uniformity}.")
    )


@rule
def positive_infimum(facts: Facts, attempt: Attempt) -> Move:
    move = attempt()
    outcomes = {sp.true: "is always positive", sp.false: "is always 0 for some ε"}
    outcome = outcomes.get(move.result.uniformity, "is positive for every ε if and only if {uniformity}")
    return move.saying(f"The infimum of δ over η and the norm {outcome}.")


@rule
def calibrated_and_uniform(facts: Facts, attempt: Attempt) -> Move:
    move = attempt()
    verdicts = {sp.true: "always uniformly calibrated", sp.false: "never uniformly calibrated"}
    verdict = verdicts.get(move.result.condition, "uniformly calibrated if and only if {condition}")
    return move.saying(f"So the loss is {verdict}.")
