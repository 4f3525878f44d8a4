"""A proof by cases and tables, as a referee reads it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import sympy as sp

from symcalib.model.argument import (
    PHI,
    Argument,
    Case,
    Curve,
    Empty,
    Every,
    Leaf,
    Premise,
    Split,
    Stretch,
    Tree,
    free_letter,
)
from symcalib.model.derivation import Answer
from symcalib.model.problem import Networks, Problem
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import eta
from symcalib.report.definitions import namesakes
from symcalib.report.document import Block, Document, Lead, Paragraph, Prose
from symcalib.report.tables_of_variation import (
    Variation,
    at,
    identities,
    identities_in,
    interval,
    less,
    listed,
    signed,
)
from symcalib.terms import all_of, least

# For each lemma that refutes: the norm, the η and the bad hypothesis that no good one beats.
_WITNESSES = {
    "line-witness": "{norm}, η = {eta} and {hypothesis}f(x) {point}",
    "line-centre": "{norm}, η = ½ and f(x) = 0",
    "relu-small-bias": "x = 0, η = ½ and −{b} {point}",
    "relu-straddler": "x = 0, η = ½ and −{b} {point}",
    "relu-overshoot": "t = 1, η just below ½, {b} = {bias} and f(x) {dip}",
    "relu-ball-straddler": "t = {t}, η = ½, s = −t and {b} {point}",
    "relu-ball-overshoot": "t = {t}, η just below ½, s = −t and {b} {dip}",
    "unbiased-witness": "{norm}, η = {eta} and s {point}",
    "unbiased-ball-witness": "t just above γ, η = {eta} and s = −t",
    "unbiased-rises": "t just above γ, η just above 0 and s = −t",
    "network-slopes": "t just above γ, η = ½ and f = 0",
    "zero-wins": "any input of the largest norm, η = ½ and f = 0",
    "any-value": "any input, η = ½ and a function that is 0 at another point of the ball, with f(x) {point}",
}
_A_WITNESS_IS = (
    "A witness is an input x of norm t, a probability η of y = +1 there, and a hypothesis that is not "
    "optimal for the 0/1 loss, although none that is has a smaller inner risk."
)
# What the lemmas call the data that the tables do not show.
_LETTERS = {"width": "d", "ratio": "q", "best": "v", "dip": "v", "rise": "a", "fall": "b"}
_BY_SOLVER = "Only the solver checked this case."


def proof(answer: Answer, argument: Argument) -> Document:
    return _Writer(answer, argument).paragraphs()


def is_complete(argument: Argument) -> bool:
    """Whether no step is left to the solver."""
    return all(isinstance(x, Case) or (isinstance(x, Empty) and not x.by_solver) for _, x in argument.leaves)


def _falling(case: Case) -> Premise | None:
    """As far as its table goes, which may be further than the lemma asks."""
    found = (x for x in case.premises if x.kind == "never rises")
    return next((replace(x, low=x.table[0].low, high=x.table[-1].high) for x in found), None)


def _curves(case: Case) -> list[Curve]:
    minimised = [case.least_on[0]] if case.least_on else []
    return list(
        dict.fromkeys(
            [
                *minimised,
                *(each.curve for each in (*case.premises, *case.minimality) if each.curve.name != "φ"),
            ]
        )
    )


class _Level(NamedTuple):
    letter: sp.Symbol
    value: sp.Expr
    origin: Sentence | None  # the value of a curve that it is


class _Writer:
    def __init__(self, answer: Answer, argument: Argument) -> None:
        self._answer, self._problem, self._u = answer, answer.problem, argument.variable
        self._parts = _in_order(argument.tree)
        self._cases = [x for x in self._parts if isinstance(x, Case)]
        self._m, self._n, self._h = (free_letter(self._problem, letters) for letters in ("mMl", "nNk", "hHi"))
        self._defined: dict[str, Curve] = {}
        self._told: dict[str, Sentence] = {}
        self._shown: dict[tuple[tuple[Stretch, ...], Premise | None], Sentence] = {}

    def paragraphs(self) -> Document:
        blocks: list[Block] = [Paragraph(self._opening())]
        number = 0
        for verdict in (True, False):
            parts = [x for x in self._parts if x.calibrated == verdict]
            has_cases = len([x for x in parts if not isinstance(x, Every)]) > 1
            lead = self._direction(verdict, [] if has_cases else parts)
            if parts and not verdict:
                lead.append(say(_A_WITNESS_IS))
            if has_cases and lead:
                blocks.append(Paragraph(lead))
                lead = []
            for part in parts:
                region = all_of(*part.region)
                if isinstance(part, Every):
                    template = ("Where {region}, fix" if part.region else "Fix") + " any {x} with {range}."
                    lead.append(say(template, region=region, x=part.symbol, range=part.where))
                    continue
                number += has_cases
                if has_cases:
                    lead += [Lead(f"Case {number}:"), say("{region}.", region=region)]
                name = say("in case {n}", n=str(number)) if has_cases else say("above")
                blocks.append(Paragraph([*lead, *self._leaf(part, name)]))
                lead = []
        return blocks

    def _direction(self, verdict: bool, only: Sequence[Leaf | Every]) -> list[Block]:
        if self._answer.status != "conditional":
            return []
        if verdict:
            return [Lead("If."), "Let the condition hold."]
        fails = say("{it}", it=all_of(*only[0].region)) if only else say("the condition fail")
        return [Lead("Only if."), say("Let {it}.", it=fails)]

    def _opening(self) -> list[Block]:
        """What all the cases share."""
        blocks = namesakes(self._problem, has_even_part=False)
        family = self._problem.family
        if isinstance(family, Networks) and not self._problem.setting.surrogate.sees_ball:
            words = "By lemma-one-neuron the networks may be replaced by the linear functions of norm {k}."
            blocks.append(Prose(say(words, k=family.outer * family.inner), ("lemma-one-neuron",)))
        slopes = (row.slope for each in self._cases for premise in each.premises for row in premise.table)
        if any(slope and slope.term.has(self._u) for slope in slopes):
            blocks.append("The sign of a derivative is that between the ends of its interval.")
        falling = {found for each in self._cases if (found := _falling(each))}
        if len({each.pieces for each in self._cases}) == 1 and len(falling) <= 1:
            blocks += self._loss(self._cases[0].pieces, next(iter(falling), None), say(""))
            self._shown[self._cases[0].pieces, None] = say("")
        curves = {curve for each in self._cases for curve in _curves(each)}
        known = {*self._problem.parameters, self._u}
        for curve in sorted(curves, key=lambda x: x.name):
            is_common = all(curve in _curves(x) for x in self._cases) or curve.term == PHI(self._u) + PHI(
                -self._u
            )
            if (
                [x.name for x in curves].count(curve.name) == 1
                and curve.term.free_symbols <= known
                and is_common
            ):
                blocks += self._definition(curve)
        return blocks

    def _definition(self, curve: Curve) -> list[Block]:
        if self._defined.get(curve.name) == curve:
            return []
        self._defined[curve.name] = curve
        return [say("Let {name} = {term}.", name=at(curve, self._u), term=curve.term)]

    def _loss(self, pieces: tuple[Stretch, ...], falling: Premise | None, name: Sentence) -> list[Block]:
        if (earlier := self._shown.get((pieces, falling))) is not None:
            return [say("φ is as {there}.", there=earlier)] if earlier.parts else []
        self._shown[pieces, falling] = name
        self._shown.setdefault((pieces, None), name)
        return Variation(self._u, self._h, {}).loss(pieces, falling)

    def _leaf(self, leaf: Leaf, name: Sentence) -> list[Block]:
        if isinstance(leaf, Case):
            return self._case(leaf, name)
        if not isinstance(leaf, Empty):
            return [_BY_SOLVER]
        if leaf.against is None or leaf.reason is None:
            return ["Only the solver checked that this case does not occur."]
        template = "This does not occur: the other conditions give {sign}, against {atom}."
        return [
            say(template, sign=signed(leaf.reason), atom=leaf.against),
            identities(leaf.reason.identities),
        ]

    def _case(self, case: Case, name: Sentence) -> list[Block]:
        if (earlier := self._told.setdefault(repr(replace(case, region=())), name)) != name:
            return [say("Argue as {there}.", there=earlier)]
        tabled = [
            x
            for x in dict.fromkeys((*case.minimality, *case.premises))
            if x.kind not in ("never rises", "reaches")
        ]
        supported = [x for x in tabled if x.support]
        settled = {(x.kind, x.curve, x.level) for x in supported}
        tabled = [x for x in tabled if (x.kind, x.curve, x.level) not in settled]
        tabled += dict.fromkeys(x.support for x in supported if x.support)
        tabled.sort(key=lambda x: not x.low.could_extract_minus_sign())
        levels = self._levels(case)
        variation = Variation(
            self._u, self._h, {x.value: x.letter for x in levels if not x.value.is_Rational}
        )
        used = [
            *case.identities,
            *identities_in(tabled),
            *(y for x in case.comparisons for y in x.identities),
        ]
        return [
            *(self._loss(case.pieces, _falling(case), name) if tabled else []),
            *(block for curve in _curves(case) for block in self._definition(curve)),
            *(block for x in supported if x.support for block in self._definition(x.support.curve)),
            *variation.tables(tabled),
            identities(used),
            _named(case, levels, variation),
            *variation.conclusions(tabled, [x.origin for x in levels if x.origin]),
            *variation.by_support(supported),
            self._verdict(case),
        ]

    def _levels(self, case: Case) -> list[_Level]:
        reached = [at(x.curve, x.point, x.side) for x in case.premises if x.kind == "reaches"]
        origins = {"least" if "least" in case.data else "level": reached[0]} if reached else {}
        if "point" in case.data:
            origins["level"] = at(_curves(case)[0], case.data["point"], int(case.data.get("side", 0)))
        letters = {"level": self._m, "least": self._n}
        levels = [
            _Level(x, case.data[key], origins.get(key)) for key, x in letters.items() if key in case.data
        ]
        for lowest in case.minimality[:1]:
            others = [x for x in levels if x.value != lowest.level]
            letter = self._n if others else self._m
            levels = [*others, _Level(letter, lowest.level, at(lowest.curve, lowest.point, lowest.side))]
        return levels

    def _verdict(self, case: Case) -> Prose:
        lemma = f"lemma-{case.lemma}"
        data = [
            say("{letter} = {it}", letter=letter, it=case.data[key])
            for key, letter in _LETTERS.items()
            if key in case.data and case.data[key] != sp.Symbol(letter)
        ]
        cited = say(f"{lemma}, with its {{data}},", data=listed(data)) if data else say(lemma)
        if not case.calibrated:
            witness = say(_WITNESSES[case.lemma], **_witness_terms(self._problem, case))
            words = say("By {cited} the loss is not calibrated; a witness is {it}.", cited=cited, it=witness)
        elif any(x.curve.term.free_symbols - {*self._problem.parameters, self._u} for x in case.premises):
            words = say("Hence the premises of {cited} hold.", cited=cited)
        else:
            words = say("By {cited} the loss is calibrated.", cited=cited)
        return Prose(words, (lemma,))


def _named(case: Case, levels: Sequence[_Level], variation: Variation) -> Sentence | None:
    """A number needs no letter."""
    said = [
        joined(
            [
                *([] if value.is_Rational else [say("{it}", it=letter)]),
                *filter(None, [origin]),
                say("{it}", it=value),
            ],
            " = ",
        )
        for letter, value, origin in levels
        if origin or not value.is_Rational
    ]
    if not said:
        return None
    if all(x.value.is_Rational for x in levels):
        return say("We have {them}.", them=listed(said))
    gap = say("")
    if "least" in case.data:
        m, n = (variation.level(x.value) for x in levels)
        gap = say(", so that {n}{less} = {gap}", n=n, less=less(m), gap=signed(case.comparisons[-1]))
    return say("Put {them}{gap}.", them=listed(said), gap=gap)


def _witness_terms(problem: Problem, case: Case) -> dict[str, sp.Basic | Sentence]:
    terms: dict[str, sp.Basic | Sentence] = {"eta": case.data.get("eta", eta)}
    terms["t"] = problem.radius - case.data.get("width", 0)
    terms["b"] = next((x.symbol for x in getattr(problem.family, "weights", ())), say(""))
    is_network = isinstance(problem.family, Networks)
    terms["hypothesis"] = say("a neuron with the largest weights and " if is_network else "")
    for premise in (*case.premises, *case.minimality[:1]):
        if premise.kind == "reaches":
            how = {0: "= {v}", -1: "rising to {v}", 1: "falling to {v}"}[premise.side]
            terms["point"] = say(how, v=premise.point)
        elif premise.kind == "dips":
            terms["bias"] = premise.low
            has_point = premise.point is not None
            terms["dip"] = say("= {v}" if has_point else "just above {low}", v=premise.point, low=premise.low)
        elif premise.kind == "stays":
            terms["norm"] = _norms(problem, premise, case.data.get("norm"))
    if case.least_on and not case.minimality:
        curve, low, high = case.least_on
        terms["point"] = say(
            "along a sequence that minimises {name} on {it}", name=curve.name, it=interval(low, high)
        )
    return terms


def _norms(problem: Problem, premise: Premise, norm: sp.Expr | None) -> Sentence:
    if norm is not None or premise.extent is sp.oo:
        return say("t = {t}", t=sp.S.One if norm is None else norm)
    if premise.extent is None:
        return say("t just above γ")
    scale = problem.family.outer * problem.family.inner if isinstance(problem.family, Networks) else 1
    ends = premise.extent.args if isinstance(premise.extent, sp.Min) else (premise.extent,)
    return say(
        "any t with γ < t < {end}",
        end=least(1, *(x / scale for x in ends if x / scale != problem.radius + 1)),
    )


def _in_order(tree: Tree) -> list[Leaf | Every]:
    if isinstance(tree, Split):
        return [*_in_order(tree.holds), *_in_order(tree.fails)]
    return [tree, *_in_order(tree.body)] if isinstance(tree, Every) else [tree]
