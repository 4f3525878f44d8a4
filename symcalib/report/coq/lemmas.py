"""The library's lemma for a case, and the values of its variables."""

import sympy as sp

from symcalib.model.argument import Case
from symcalib.report.coq.setting import Setting

# The library's names for the data of a case.
_VARIABLES = {"level": "m", "least": "n", "width": "w", "eta": "eta", "rise": "a", "fall": "b", "norm": "t"}
_LINE = ("line-falls", "line-dips", "line-witness")
# They compare infima, which must be finite.
_BOUNDED = (
    "line-witness",
    "line-centre",
    "relu-small-bias",
    "relu-straddler",
    "relu-overshoot",
    "relu-ball-straddler",
    "unbiased-witness",
    "unbiased-rises",
)


def needs_a_bound(case: Case) -> bool:
    return case.lemma in _BOUNDED


def library_name(lemma: str) -> str:
    return lemma.replace("-", "_")


def application(case: Case, setting: Setting) -> str:
    name, problem, written = library_name(case.lemma), setting.problem, setting.syntax.argument
    values = {_VARIABLES[key]: value for key, value in case.data.items() if key in _VARIABLES}
    if case.lemma == "line-witness":
        if values["eta"] == sp.S.Half:
            name += "_even"
            del values["eta"]
        elif "t" in values:
            values["low"] = next(x.low for x in case.premises if x.kind == "reaches")
        name += "_at" * ("t" in values)
    if case.lemma == "line-centre" and "t" in values:
        name += "_at"
    if case.lemma == "unbiased-rises" and setting.sees_ball:
        name += "_on_balls"
    if case.lemma == "zero-wins" and setting.is_network:
        name += "_network"
    elif case.lemma in ("zero-wins", "any-value"):
        values["t"] = sp.S.One if problem.norm is None else problem.norm
    bindings = {key: written(value) for key, value in values.items()}
    if case.lemma in _LINE:
        family = problem.family
        slope = [written(getattr(family, x)) for x in ("outer", "inner")] if setting.is_network else ["1"]
        shift = written(problem.radius) if setting.sees_ball else "0"
        bindings |= {"phi": setting.syntax.loss, "K": " * ".join(slope), "g": shift}
    given = "".join(f" ({key} := {value})" for key, value in bindings.items())
    return f"apply {name}{' with' * bool(given)}{given}"


def witnesses(case: Case, setting: Setting) -> str:
    """What a lemma about every value of a number asks to exist at each."""
    levels = (setting.syntax.argument(case.data[key]) for key in ("least", "level") if key in case.data)
    opening = "split; [hypothesis_of_lemma |]; " if setting.sees_ball else ""
    return f"{opening}exists {', '.join(levels)}"
