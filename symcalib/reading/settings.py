"""The setting of a problem: how its loss is used, and which η and norms are allowed."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import sympy as sp

from symcalib.model.errors import InputError
from symcalib.model.problem import Problem
from symcalib.model.setting import (
    EVERY_ETA,
    MARGIN,
    SUPREMUM,
    TARGETS,
    UNIT_BALL,
    WRITTEN,
    Setting,
    Target,
    sphere,
)
from symcalib.model.symbols import eta, t
from symcalib.model.written import LABELS, for_label, inf, is_written, sees_ball, sup
from symcalib.reading.coverage import is_plainly_false
from symcalib.reading.measure import measure
from symcalib.reading.refusal import explained
from symcalib.reading.substitution import with_values
from symcalib.reading.targets import recognised
from symcalib.terms import Formula, all_of, negation, rewrite, substitute

OF_THE_INPUT = frozenset({eta, t})


def is_restriction(assumption: Formula) -> bool:
    """Whether it speaks of η or the norm, and so of more than the parameters."""
    return not OF_THE_INPUT.isdisjoint(assumption.free_symbols)


def restricted(problem: Problem, restrictions: Iterable[Formula]) -> Problem:
    setting = problem.setting
    for each in restrictions:
        if _always_holds(each):  # so that 0 <= t leaves the setting plain
            continue
        if eta in each.free_symbols or setting.norm is not None:
            setting = replace(setting, etas=all_of(setting.etas, each))
        else:
            setting = replace(setting, norms=all_of(setting.norms, each))
    return replace(problem, setting=setting)


def setting_with_values(setting: Setting, values: Mapping[sp.Symbol, sp.Expr]) -> Setting:
    norm, target = setting.norm, setting.target
    return replace(
        setting,
        target=target if target in TARGETS.values() else Target(with_values(target.expression, values)),
        norms=with_values(setting.norms, values) if norm is None else sphere(with_values(norm, values)),
        etas=with_values(setting.etas, values),
    )


def with_supremum(problem: Problem) -> Problem:
    """What --sup does."""
    if sees_ball(problem.surrogate):
        raise InputError(
            "--sup cannot be combined with a loss that has its own sup(...) or inf(...); leave one out"
        )
    if is_written(problem.loss):
        return settled(replace(problem, loss=sup(problem.loss)))
    return replace(problem, setting=replace(problem.setting, surrogate=SUPREMUM))


def settled(problem: Problem) -> Problem:
    """With the built-in surrogate and target, wherever what is written amounts to them."""
    loss, surrogate, target = _tidied(problem.loss, "loss"), problem.setting.surrogate, problem.setting.target
    if isinstance(loss, sup) and not is_written(loss.args[0]):
        loss, surrogate = loss.args[0], SUPREMUM
    elif surrogate != SUPREMUM:
        surrogate = WRITTEN if is_written(loss) else MARGIN
    if target not in TARGETS.values():
        target = recognised(_tidied(target.expression, "target"))
    return replace(problem, loss=loss, setting=replace(problem.setting, surrogate=surrogate, target=target))


def for_both_labels(ranges: Iterable[Formula]) -> list[Formula]:
    """In rho_margin(t, rho=by_label(a, b)), the range of ρ is that of a and of b."""
    return [for_label(_without_idle_extremes(each), label) for each in ranges for label in LABELS]


def refuse_empty(setting: Setting) -> None:
    """Only what is evident without a solver."""
    if not setting.restrictions:
        return
    etas = setting.etas if setting.norm is None else substitute(setting.etas, {t: setting.norm})
    if is_plainly_false(setting.norms):
        raise InputError("the assumptions allow no norm t in [0, 1]")
    if is_plainly_false(all_of(setting.norms, etas)):
        symbols = all_of(*setting.restrictions).free_symbols
        what = " and no ".join(name for x, name in ((eta, "eta"), (t, "norm t")) if x in symbols) or "input"
        where = "in [0, 1]" if setting.norm is None or t not in symbols else f"with --norm {setting.norm}"
        raise InputError(f"the assumptions allow no {what} {where}")


def refuse_unless_plain(problem: Problem, command: str) -> None:
    setting = problem.setting
    if setting.surrogate == WRITTEN:
        raise needs_the_margin_alone(command)
    if setting.target not in TARGETS.values():
        raise InputError(f"{command} takes only the targets adversarial and standard; use derive")
    if setting.restrictions:
        raise InputError(
            f"{command} takes no assumption on eta or the norm t, such as {setting.restrictions[0]}; "
            "those belong to derive, delta and psi"
        )


def needs_the_margin_alone(command: str) -> InputError:
    return InputError(
        f"{command} needs a loss that is a function of the margin alone, "
        "without inf(...), sup(...) or by_label(...); use derive"
    )


def _always_holds(restriction: Formula) -> bool:
    fails = all_of(UNIT_BALL, EVERY_ETA, negation(restriction))
    return restriction.free_symbols <= OF_THE_INPUT and is_plainly_false(fails)


def _tidied(term: sp.Expr, what: str) -> sp.Expr:
    if not is_written(term):
        return term
    for label in LABELS:
        with explained(f"{what} for y = {label:+}", None):
            measure(for_label(term, label))  # 1/by_label(0, 1) has no value
    return _without_idle_extremes(term)


def _without_idle_extremes(term: sp.Basic) -> sp.Basic:
    """sup(c) is c. That is known only once the variable has its name."""
    return rewrite(term, lambda x: x.args[0] if isinstance(x, inf | sup) and t not in x.free_symbols else x)
