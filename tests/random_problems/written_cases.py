"""A written setting as symcalib is given it, and at values of its free parameters as the judge sees it."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import brute_force as brute
import sympy as sp
from brute_force import written
from brute_force.families import PARAMETERS

from .cases import RANGES, Stated

FAMILY_RANGES = RANGES | {"G": "G >= 0", "Lambda": "Lambda > 0", "gamma": "(gamma > 0) & (gamma < 1)"}


def names_in(*texts):
    return set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", " ".join(texts))) - {"True"}


@dataclass(frozen=True)
class WrittenCase(Stated):
    """`values` has a number for each of its own parameters, which for a free one is a place to start.

    `assume` holds the ranges of those parameters and the restrictions on η and the norm. The family
    "glm" is stated as a written one.
    """

    loss: str
    setting: brute.Setting
    target: str | None = None
    assume: tuple[str, ...] = ()
    values: dict[str, Fraction] = field(default_factory=dict)
    free: tuple[str, ...] = ()

    @property
    def numbers(self):
        of_family = ("gamma", *PARAMETERS[self.setting.family])
        return self.values | {name: getattr(self.setting, name) for name in of_family}

    @property
    def ranges(self):
        """All that is assumed of the parameters alone."""
        standing = [FAMILY_RANGES[name] for name in self.numbers if name not in self.values]
        return standing + [text for text in self.assume if not names_in(text) & {"eta", "t"}]

    def arguments(self):
        fixed = {name: x for name, x in self.values.items() if name not in self.free}

        def filled(text):
            return re.sub(r"\w+", lambda word: _bracketed(fixed.get(word[0], word[0])), text)

        stated = self.setting.arguments()
        assume = [text for text in self.assume if names_in(text) & {"eta", "t", *self.free}]
        if self.setting.family == "glm":
            stated |= {"family": f"{stated.pop('link')} + b", "weight": ["-G <= b <= G"]}
        if "weight" in stated:
            assume += [FAMILY_RANGES[name] for name in self.free if name in PARAMETERS[self.setting.family]]
        return stated | {
            "loss": filled(self.loss),
            "values": {name: x for name, x in stated["values"].items() if name not in self.free},
            "assume": list(map(filled, assume)),
            **({"target": filled(self.target)} if self.target else {}),
        }

    def at(self, point):
        own = {name: x for name, x in point.items() if name in self.values}
        setting = replace(self.setting, **{name: x for name, x in point.items() if name not in own})
        return replace(self, setting=setting, values=self.values | own, free=())

    def admits(self, point):
        return all(written.is_true(text, self.numbers | point) for text in self.ranges)

    @cached_property
    def judge(self):
        target = self.target or written.ADVERSARIAL
        return written.Judge(self.loss, target, self.assume, self.setting, self.numbers)

    @property
    def search_is_complete(self):
        return self.judge.search_is_complete

    def is_bounded_below(self):
        return True  # no other loss is drawn

    def find_failure(self):
        return self.judge.find_failure()

    def witness_fault(self, found, point):
        point = {name: x for name, x in point.items() if sp.Symbol(name) in found.parameters}
        if not all(number.is_Rational for number in (found.t, found.eta, *point.values())):
            raise brute.Unclear("the witness is irrational")
        point = {name: Fraction(str(number)) for name, number in point.items()}
        if not self.admits(point):
            return "its parameters are outside the assumptions"
        return written.witness_fault(self.at(point).judge, found)


def _bracketed(word):
    return str(word) if str(word).isalnum() or isinstance(word, str) else f"({word})"
