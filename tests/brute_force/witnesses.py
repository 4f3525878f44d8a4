"""Rechecks a claimed counterexample to calibration."""

from .cells import STRADDLING, axes_read, cells, inner_risks, kind_of
from .definitions import fails_at, least_risks, target_excess
from .families import hypotheses, neurons, within_norm
from .polygons import section
from .rationals import rational


def witness_fault(loss, setting, t, eta, lower, value, upper):
    """What is wrong with the witness, or None.

    The triple may be the limit of a minimising sequence of bad hypotheses, as at a jump of the loss.
    If an entry is None or infinite, only the agreement of the two infima is checked.
    On nn the triple may be that of one neuron, or of the linear function that stands in for it.
    """
    t, eta = rational(t), rational(eta)
    if not (0 <= t <= 1 and 0 <= eta <= 1) or (setting.norm is not None and t != rational(setting.norm)):
        return f"t = {t}, η = {eta} is outside the problem"
    passes = (
        None if fails_at(loss, setting, t, eta) else f"no bad sequence is minimising at t = {t}, η = {eta}"
    )
    if any(str(entry).lstrip("-") in ("None", "oo", "inf") for entry in (lower, value, upper)):
        return passes

    triple = (rational(lower), rational(value), rational(upper))
    if not reaches(loss, setting, t, triple):
        return f"the family does not reach {triple} at norm {t}"
    risks = least_risks(loss, setting, t, eta)
    # A limit may straddle though no hypothesis does.
    bad_kinds = [kind for kind, excess in target_excess({*risks, STRADDLING}, eta).items() if excess > 0]
    if kind_of(triple) not in bad_kinds:
        return f"{triple} is not bad at η = {eta}"

    least = min(risks.values())
    [risk] = inner_risks(loss, setting, triple, eta, [triple])
    if setting.family == "all" and setting.sup and triple[1] == triple[2]:
        # The cells hold each two-valued function once, with its lower value at the input.
        triple = (triple[0], triple[0], triple[2])
    limits = (
        inner_risks(loss, setting, cell.inside, eta, [triple])[0]
        for cell in cells(loss, setting)
        if cell.kind in bad_kinds
        and cell.exists_at(t)
        and _meets(cell.corners, t, triple, axes_read(setting))
    )
    if risk == least or least in limits:
        return passes
    return f"the inner risk of the triple is {risk}, above the minimal {least}"


def reaches(loss, setting, t, triple):
    if setting.family == "all":
        return list(triple) == sorted(triple)
    polygons = hypotheses(loss, setting) + (neurons(setting) if setting.family == "nn" else [])
    return any(_meets(polygon, t, triple, range(3)) for polygon in polygons)


def _meets(polygon, t, triple, axes):
    for axis in axes:
        polygon = section(polygon, axis, triple[axis])
    return bool(within_norm(polygon, t))
