"""Risks on a finite distribution, as text and JSON."""

from collections.abc import Collection, Sequence

import sympy as sp

from symcalib.model.distribution import Atom, Bounds, Met, PlaneRisks, Vector
from symcalib.model.errors import is_internal
from symcalib.model.problem import Problem
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.setting import MARGIN
from symcalib.report import prose
from symcalib.report.documents import FORMAT, Document, problem_fields
from symcalib.report.notation import as_source, sentence_text
from symcalib.report.reasons import no_verdict
from symcalib.report.text import section

_NAMES = {
    "adversarial": "Adversarial",
    "surrogate": "Surrogate",
    "margin": "Margin-based",
    "bayes": "Margin-based, over all measurable functions",
}


def headline(found: PlaneRisks) -> str:
    if found.consistent is None:
        return no_verdict(found.reason or "the bounds on the minimal risks overlap")
    return f"{'Consistent' if found.consistent else 'Not consistent'} on this distribution"


def masses(atoms: Sequence[Atom]) -> Sentence:
    each = [
        say(
            f"{{mass}} at x = {{x}} with y = {'+' if atom.label > 0 else '−'}1",
            mass=atom.mass,
            x=pair(atom.x),
        )
        for atom in atoms
    ]
    return joined(each, "; ")


def pair(vector: Vector) -> Sentence:
    return say("({first}, {second})", first=vector[0], second=vector[1])


def risks_text(
    found: PlaneRisks, problem: Problem, atoms: Sequence[Atom], w: Vector | None, refuted: Collection[str]
) -> str:
    def rows(risks: dict[str, Bounds]) -> list[Sentence]:
        differs = problem.setting.surrogate != MARGIN
        shown = {name: risk for name, risk in risks.items() if differs or name != "margin"}
        return [say(f"{_NAMES[name]}: {{risk}}", risk=_bounds(risk)) for name, risk in shown.items()]

    minimal = rows(found.minimal)
    if found.best_optimal:
        minimal.append(
            say("Surrogate, among the adversarially optimal: {risk}", risk=_bounds(found.best_optimal))
        )
    if found.witness:
        minimal.append(
            say(
                "At or near w = {w} the surrogate risk is minimal and the adversarial risk is not.",
                w=pair(found.witness),
            )
        )
    sections = {
        "Problem": [
            prose.loss(problem),
            say(
                "Family: linear, in the plane, with {values}.", values=prose.assignments(dict(problem.values))
            ),
            say("Mass: {masses}.", masses=masses(atoms)),
        ],
        f"Risks of w = {w and sentence_text(pair(w))}": rows(found.hypothesis),
        "Minimal risks": minimal,
        "Theorems": [_theorem(name, met, name in refuted) for name, met in found.theorems.items()],
        "Stopped": [Sentence((f"{found.reason}.",))] * bool(found.reason and found.consistent is not None),
    }
    blocks = (section(name, map(sentence_text, said)) for name, said in sections.items() if said)
    return "\n\n".join([headline(found), *blocks])


def risks_document(found: PlaneRisks, problem: Problem, atoms: Sequence[Atom], w: Vector | None) -> Document:
    def bounds(risks: dict[str, Bounds]) -> Document:
        return {name: {"lower": as_source(x.lower), "upper": as_source(x.upper)} for name, x in risks.items()}

    return {
        "format": FORMAT,
        "consistent": found.consistent,
        "reason": found.reason,
        "internal_error": is_internal(found.reason),
        "w": w and list(map(as_source, w)),
        "hypothesis": bounds(found.hypothesis),
        "minimal": bounds(found.minimal),
        "witness": found.witness and list(map(as_source, found.witness)),
        "premises": dict(found.premises),
        "theorems": [
            {"id": name, "applies": met.applies, "obstacle": met.obstacle and sentence_text(met.obstacle)}
            for name, met in found.theorems.items()
        ],
        "points": [[*map(as_source, atom.x), str(atom.label), as_source(atom.mass)] for atom in atoms],
        **problem_fields(problem),
    }


def _bounds(risk: Bounds) -> Sentence:
    if risk.lower == risk.upper:
        return Sentence((risk.lower,))
    # The bounds are decimals, which are written out in full.
    low, high = (
        f"{float(x):.5f}".replace("-", "−") if x is not sp.oo else "∞" for x in (risk.lower, risk.upper)
    )
    return say(f"between {low} and {high}")


def _theorem(name: str, met: Met, is_refuted: bool) -> Sentence:
    if met.obstacle is None:
        return say(f"{name}: its hypotheses hold{', but the statement is false' * is_refuted}.")
    return say(
        f"{name}: “{{words}}” {'fails' if met.applies is False else 'is undecided'}.", words=met.obstacle
    )
