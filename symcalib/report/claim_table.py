"""An answer as a table of a claims file."""

import json
from collections.abc import Mapping

from symcalib.model.derivation import Answer
from symcalib.model.problem import Problem
from symcalib.model.symbols import B, G, Lambda, W, gamma
from symcalib.report.definitions import STANDING
from symcalib.report.json_fields import Fields, as_json, problem_fields
from symcalib.terms import sorted_symbols

# The other fixed values stand in the formulas already, in place of their names.
_BOUNDS = {"relu": (G,), "glm": (G,), "nn": (Lambda, W), "affine": (W, B)}
_DEFAULTS = {"sup": False, "target": "adversarial", "p": "2"}


def claim_table(answer: Answer, names: Fields) -> str:
    """`names` has the id, the name and the uses. A blank line ends the table, so that others can follow."""
    fields = as_json({**names, **_flags(answer.problem), "condition": answer.stated})
    lines = [f"{key} = {_toml(x)}" for key, x in fields.items() if x and x != _DEFAULTS.get(key)]
    return "\n".join(["[[claim]]", *lines, "", ""])


def _flags(problem: Problem) -> Fields:
    flags, family = problem_fields(problem), problem.family
    settable = (gamma, *_BOUNDS.get(family.name or "", ()))
    terms = (problem.loss, problem.setting.target.expression, problem.setting.allowed, problem.radius)
    used = {gamma, *family.parameters, *sorted_symbols(*terms)}
    assumed = [x for x in problem.assumptions if x not in STANDING and x.free_symbols & used]
    restrictions = flags.pop("restrictions")
    return flags | {
        "weight": [] if family.name else flags["weight"],
        "link": flags["link"] if family.name == "glm" else None,
        "set": {name: value for name, value in problem.values if name in settable},
        "assume": [*assumed, *restrictions],
    }


def _toml(value: object) -> str:
    """JSON's strings, arrays and truth values are TOML's too."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{key} = {_toml(entry)}' for key, entry in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)
