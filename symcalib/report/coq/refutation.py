"""A refutation as the data that Cases.v checks, and the lines that use it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from textwrap import wrap

import sympy as sp

from symcalib.model.refutation import (
    Absurd,
    Auxiliary,
    Clash,
    Derive,
    Monomials,
    Reason,
    Refutation,
    Step,
    following,
    steps_of,
)
from symcalib.report.coq.script import Lines
from symcalib.report.coq.syntax import Syntax

_SIGNS = dict(enumerate(["Neg", "Nul", "NonPos", "Pos", "NonNul", "NonNeg"], 1))
_LONGEST_INLINE = 60  # characters of a step that is used twice
_LONGEST = 20_000  # of any step, since Coq's parser has a finite stack
_WIDTH = 120


def listed(items: Iterable[object]) -> str:
    return f"[{'; '.join(map(str, items))}]"


@dataclass(frozen=True)
class Data:
    name: str
    refutation: Refutation

    @cached_property
    def clauses(self) -> list[Hashable]:
        return self.refutation.clauses

    def definitions(self) -> Lines:
        """To be read in `positive_scope`."""
        steps, texts, lines = steps_of(self.refutation.root), dict[Step, str](), Lines()
        uses = Counter(each for step in steps for each in following(step))
        for step in steps:
            texts[step] = self._step(step, texts)
            if len(texts[step]) > (_LONGEST_INLINE if uses[step] > 1 else _LONGEST):
                name = f"{self.name}_case{len(lines) + 1}"
                lines.append(f"Definition {name} := {texts[step]}.")
                texts[step] = name
        polynomials = listed(map(_horner, self.refutation.polynomials.values()))
        own = listed(self.refutation.variables.index(x.symbol) + 1 for x in self._auxiliaries)
        lines.append(f"Definition {self.name} := Certificate {polynomials} {own} {texts[steps[-1]]}.")
        return [part for line in lines for part in wrap(line, _WIDTH, subsequent_indent="  ")]

    def use(self, syntax: Syntax, hypotheses: Mapping[Hashable, str], present: Iterable[sp.Symbol]) -> Lines:
        """The variables that are `present` have been introduced."""
        hypotheses, lines = dict(hypotheses), []
        for i, each in enumerate(self._auxiliaries, 1):
            hypotheses[each] = f"Defined{i}"
            pattern = f"[{syntax.names[each.symbol]} Defined{i}]"
            lines.append(f"destruct ({each.kind} {syntax.argument(each.of)}) as {pattern}.")
        known = [*present, *(each.symbol for each in self._auxiliaries)]
        order = self.refutation.variables
        # A variable that no step uses only holds its place. One that the search never met comes last.
        values = [syntax.names[x] if x in known else "0" for x in order]
        values += [syntax.names[x] for x in known if x not in order]
        given = "".join(f"(conj {hypotheses[x]} " for x in self.clauses) + "I" + ")" * len(self.clauses)
        return [*lines, f"by_cases {self.name} {listed(values)} {given}."]

    @cached_property
    def _auxiliaries(self) -> list[Auxiliary]:
        used: list[Auxiliary] = []
        for each in reversed(self.refutation.auxiliaries):
            if each in self.clauses or any(x.of.has(each.symbol) for x in used):
                used.insert(0, each)
        return used

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {number: i for i, number in enumerate(self.refutation.polynomials, 1)}

    def _step(self, step: Step, texts: Mapping[Step, str]) -> str:
        if isinstance(step, Absurd):
            return (
                f"(Absurd {self.clauses.index(step.clause)} {listed(map(self._numbers.get, step.swapped))})"
            )
        if isinstance(step, Clash):
            return f"(Clash {self._numbers[step.polynomial]})"
        if isinstance(step, Derive):
            return f"(Derive {self._reason(step.reason)} {texts[step.rest]})"
        sides = f"{texts[step.yes]} {texts[step.no]}"
        return f"(Split {self._numbers[step.polynomial]} {_SIGNS[step.signs]} {sides})"

    def _reason(self, reason: Reason) -> str:
        if isinstance(reason, int):
            return f"(Known {self._numbers[reason]})"
        return f"({reason.rule} {' '.join(map(self._reason, reason.parts))})"


def _horner(monomials: Monomials) -> str:
    variable = min((i for powers in monomials for i, power in enumerate(powers) if power), default=None)
    if variable is None:
        number = sp.Add(*monomials.values())
        return f"(Rat {number.p if number >= 0 else f'({number.p})'} {number.q})"
    rest = {powers: c for powers, c in monomials.items() if not powers[variable]}
    lowered = {
        tuple(n - (i == variable) for i, n in enumerate(powers)): c
        for powers, c in monomials.items()
        if powers[variable]
    }
    return f"(Hor {variable + 1} {_horner(lowered)} {_horner(rest)})"
