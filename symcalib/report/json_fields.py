"""The fields that the JSON documents share. Keys may be added; none may change its meaning."""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from symcalib.model.derivation import Step
from symcalib.model.evidence import RandomCheck, SymbolicCheck
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.model.sentence import Sentence
from symcalib.model.setting import SUPREMUM
from symcalib.report import written
from symcalib.report.notation import as_source, sentence_source

FORMAT = 1

Fields = dict[str, Any]  # its terms, sentences, steps and checks are left for `as_json` to write


def as_json(value: object) -> Any:
    """In JSON's types, with each term as an exact string."""
    match value:
        case sp.Basic():
            return as_source(value)
        case Sentence():
            return sentence_source(value)
        case Mapping():
            return {as_json(key): as_json(entry) for key, entry in value.items()}
        case list() | tuple():
            return list(map(as_json, value))
        case Step():
            provided = list(dict.fromkeys(as_json(each.about) for each in value.obligations))
            return as_json(picked(value, "rule", "uses", "result") | {"provided": provided})
        case SymbolicCheck():
            outside = [picked(each, "rule", "procedure") for each in value.outside]
            return picked(value, "passed", "obligations", "proved", "failure") | {"outside": outside}
        case RandomCheck():
            counts = ("points", "parameter_points", "inconclusive")
            return as_json(picked(value, "passed", "reason", "seed", *counts, "failure"))
    return value


def picked(value: object, *names: str) -> Fields:
    """The attributes that are keys of the same name."""
    return {name: getattr(value, name) for name in names}


def problem_fields(problem: Problem) -> Fields:
    setting, own_target = problem.setting, written.own_target(problem.setting)
    return {
        "loss": problem.loss,
        "sup": setting.surrogate == SUPREMUM,
        "target": setting.target.name if own_target is None else own_target,
        "norm": problem.norm,
        "restrictions": setting.restrictions,
        **family_fields(problem),
    }


def family_fields(problem: Problem) -> Fields:
    family = problem.family
    written = family if isinstance(family, ExpressionFamily) else ExpressionFamily(None)
    return {
        "family": family.name or written.expression,
        "link": written.link,
        "weight": [weight.formula for weight in written.weights],
        "p": problem.p,
        "set": dict(problem.values),
    }
