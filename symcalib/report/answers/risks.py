"""The answer of `risks`: consistency on a finite distribution."""

from collections.abc import Sequence
from decimal import ROUND_DOWN, Context

import sympy as sp

from symcalib.model.distribution import Atom, Bounds, Met, PlaneRisks, Weights
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.setting import MARGIN
from symcalib.report import prose
from symcalib.report.document import Document, Headline, Section
from symcalib.report.json_fields import Fields, picked, problem_fields
from symcalib.report.notation import as_text, sentence_text
from symcalib.report.reasons import no_verdict

_NAMES = {
    "adversarial": "Adversarial",
    "surrogate": "Surrogate",
    "margin": "Margin-based",
    "bayes": "Margin-based, over all measurable functions",
    "optimal": "Surrogate, among the adversarially optimal",
}
_MOST_LISTED = 12  # points
_LONGEST_EXACT = 32  # characters of a number


def headline(found: PlaneRisks) -> str:
    if found.consistent is None:
        return no_verdict(found.reason or "the bounds on the minimal risks overlap")
    return f"{'Consistent' if found.consistent else 'Not consistent'} on this distribution"


def masses(atoms: Sequence[Atom]) -> Sentence:
    template = "{mass} at x = {x} with y = {y}"
    labels = {1: "+1", -1: "−1"}
    return joined(
        [say(template, mass=each.mass, x=coordinates(each.x), y=labels[each.label]) for each in atoms], "; "
    )


def _distribution(atoms: Sequence[Atom]) -> Sentence:
    if len(atoms) <= _MOST_LISTED:
        return say("Mass: {masses}.", masses=masses(atoms))
    positive = [each.mass for each in atoms if each.label > 0]
    return say(
        f"Points: {len(atoms):,}, of which {len(positive):,} have y = +1 and together the mass {{mass}}.",
        mass=_number(sp.Add(*positive)),
    )


def _number(number: sp.Expr) -> Sentence:
    """A long one is cut to seven digits, and dots show that. It is exact in the JSON."""
    if len(as_text(number)) <= _LONGEST_EXACT:
        return Sentence((number,))
    digits = Context(7, ROUND_DOWN).create_decimal(str(number.n(30, maxn=10_000)))
    return say(f"{digits:f}…".replace("-", "−"))


def coordinates(vector: Weights) -> Sentence:
    return say("({entries})", entries=joined(list(map(_number, vector)), ", "))


def _hypothesis(w: Weights) -> Sentence:
    weights = say("w = {w}", w=coordinates(w[:2]))
    return joined([weights, *(say("b = {b}", b=_number(bias)) for bias in w[2:])], ", ")


def document(found: PlaneRisks) -> Document:
    problem, atoms, w = found.problem, found.atoms, found.w

    def rows(risks: dict[str, Bounds]) -> list[Sentence]:
        differs = problem.setting.surrogate != MARGIN
        shown = {name: risk for name, risk in risks.items() if differs or name != "margin"}
        return [say(f"{_NAMES[name]}: {{risk}}", risk=_bounds(risk)) for name, risk in shown.items()]

    minimal = rows(found.minimal | ({"optimal": found.best_optimal} if found.best_optimal else {}))
    if found.witness:
        template = (
            "The hypothesis {w} is not adversarially optimal, and no optimal one has less surrogate risk."
            if found.has_bias
            else "At or near {w} the surrogate risk is minimal and the adversarial risk is not."
        )
        minimal.append(say(template, w=_hypothesis(found.witness)))
    family = say(
        f"Family: {problem.family.name}, in the plane, with {{values}}.",
        values=prose.assignments(dict(problem.values)),
    )
    return [
        Headline(headline(found)),
        Section("Problem", [prose.loss(problem), family, _distribution(atoms)]),
        Section(f"Risks of {w and sentence_text(_hypothesis(w))}", rows(found.hypothesis)),
        Section("Minimal risks", minimal),
        Section("Theorems", [_theorem(name, met) for name, met in found.theorems.items()]),
        Section("Stopped", [f"{found.reason}."]) if found.reason and found.consistent is not None else None,
    ]


def fields(found: PlaneRisks) -> Fields:
    def bounds(risks: dict[str, Bounds]) -> Fields:
        return {name: picked(risk, "lower", "upper") for name, risk in risks.items()}

    return {
        **picked(found, "consistent", "reason", "witness", "premises", "w"),
        "hypothesis": bounds(found.hypothesis),
        "minimal": bounds(found.minimal),
        "theorems": [
            {"id": name, "applies": met.applies, "obstacle": met.obstacle and sentence_text(met.obstacle)}
            for name, met in found.theorems.items()
        ],
        "points": [[*atom.x, str(atom.label), atom.mass] for atom in found.atoms],
        **problem_fields(found.problem),
    }


def _bounds(risk: Bounds) -> Sentence:
    if risk.lower == risk.upper:
        return _number(risk.lower)
    # The bounds are decimals, which are written out in full.
    low, high = (
        f"{float(x):.5f}".replace("-", "−") if x is not sp.oo else "∞" for x in (risk.lower, risk.upper)
    )
    return say(f"between {low} and {high}")


def _theorem(name: str, met: Met) -> Sentence:
    if met.obstacle is None:
        return say(f"{name}: its hypotheses hold{', but the statement is false' * met.is_false}.")
    return say(
        f"{name}: “{{words}}” {'fails' if met.applies is False else 'is undecided'}.", words=met.obstacle
    )
