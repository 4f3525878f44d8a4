"""Answers as JSON documents. Keys may be added; none may change its meaning."""

from typing import Any

import sympy as sp

from symcalib.model.derivation import Answer, Step
from symcalib.model.errors import is_internal
from symcalib.model.evidence import RandomCheck, SymbolicCheck, Witness
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.report.notation import as_source, sentence_source

FORMAT = 1

Document = dict[str, Any]


def answer_document(answer: Answer) -> Document:
    lower, upper = answer.bounds or (None, None)
    return {
        "format": FORMAT,
        "status": answer.status,
        "condition": source(answer.condition),
        "reason": answer.reason,
        "internal_error": is_internal(answer.reason),
        "uniform": answer.problem.uniform,
        "sufficient": source(answer.sufficient),
        "necessary": source(answer.necessary),
        **problem_fields(answer.problem),
        "assumptions": [as_source(assumption) for assumption in answer.assumptions],
        "lower": source(lower),
        "upper": source(upper),
        "inequalities": [
            {"for": as_source(each.where), "holds": as_source(each.holds)} for each in answer.inequalities
        ],
        "witness": answer.witness and _witness(answer.witness),
        "steps": [step_fields(step) for step in answer.steps],
        "notes": [sentence_source(note) for note in answer.notes],
        "checks": check_fields(answer.symbolic, answer.random),
    }


def source(term: sp.Basic | None) -> str | None:
    return None if term is None else as_source(term)


def problem_fields(problem: Problem) -> Document:
    return {
        "loss": as_source(problem.loss),
        "sup": problem.setting.surrogate.sees_ball,
        "target": problem.setting.target.name,
        "norm": source(problem.norm),
        **family_fields(problem),
    }


def family_fields(problem: Problem) -> Document:
    family = problem.family
    written = family if isinstance(family, ExpressionFamily) else ExpressionFamily(None)
    return {
        "family": family.name or as_source(written.expression),
        "link": source(written.link),
        "weight": [as_source(weight.formula) for weight in written.weights],
        "p": as_source(problem.p),
        "set": {as_source(name): as_source(value) for name, value in problem.values},
    }


def step_fields(step: Step) -> Document:
    return {
        "rule": step.rule,
        "uses": list(step.uses),
        "result": sentence_source(step.result),
        "provided": list(dict.fromkeys(sentence_source(obligation.about) for obligation in step.obligations)),
    }


def check_fields(symbolic: SymbolicCheck | None, random: RandomCheck | None) -> Document:
    keys = ("passed", "reason", "seed", "points", "parameter_points", "inconclusive", "failure")
    return {
        "symbolic": symbolic and symbolic_fields(symbolic),
        "random": random and {key: getattr(random, key) for key in keys},
    }


def symbolic_fields(check: SymbolicCheck) -> Document:
    return {
        **{key: getattr(check, key) for key in ("passed", "obligations", "proved", "failure")},
        "outside": [{"rule": each.rule, "procedure": each.procedure} for each in check.outside],
    }


def _witness(witness: Witness) -> Document:
    names = ("lower", "value", "upper")
    return {
        "parameters": {as_source(name): as_source(value) for name, value in witness.parameters.items()},
        **{name: as_source(getattr(witness, name)) for name in ("t", "eta", *names, "risk")},
        "limit": witness.limit,
        "exact": witness.exact,
        "sequence": witness.sequence and dict(zip(names, map(as_source, witness.sequence), strict=True)),
    }
