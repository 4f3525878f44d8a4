"""What the brute force finds wrong with an answer, and what it cannot tell."""

from contextlib import contextmanager
from dataclasses import dataclass, field

import brute_force as brute
import sympy as sp
from brute_force import holds

from .points import points


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @contextmanager
    def at(self, point):
        """Gives a function that records a fault, if there is one. `Unclear` ends the block as a doubt."""
        place = "".join(f", {name} = {number}" for name, number in point.items())
        try:
            yield lambda fault: self.faults.extend([fault + place] if fault else [])
        except brute.Unclear as doubt:
            self.doubts.append(f"{doubt}{place}")


def judge_result(case, result, derive):
    """`derive` answers the problem at fixed numbers, for a witness where the search finds no failure."""
    findings = Findings()
    decided = result.status != "undecided"
    with findings.at({}) as record:
        record(_witness_fault(case, result))
    if result.status == "not_calibrated" and result.witness and not (case.free or case.search_is_complete):
        return findings  # the witness is all the evidence there can be
    sufficient = result.condition if decided else result.sufficient
    necessary = result.condition if decided else result.necessary
    claims = [claim for claim in (sufficient, necessary) if claim is not None]
    assumed = sp.And(*(x for x in result.assumptions if not x.has(*sp.symbols("eta t"))))
    for point in points(case, [*claims, assumed]):
        fixed = case.at(point)
        with findings.at(point) as record:
            if not holds(assumed, point):
                record(fixed.is_bounded_below() and "the assumptions exclude a sound problem")
            elif claims and not fixed.is_bounded_below():
                record("the risk is unbounded below")
            elif sufficient is not None and holds(sufficient, point):
                failure = fixed.find_failure()
                record(failure and "called calibrated, but fails at t = {}, η = {}".format(*failure))
            elif necessary is not None and not holds(necessary, point):
                record(_failure_fault(fixed, derive if point else lambda _: result))
    return findings


def judge_refusal(case, cause):
    """Every problem is well formed, so only a risk without a lower bound or a named jump is a cause."""
    findings = Findings()
    if "unbounded below" in cause:
        for point in points(case):
            with findings.at(point) as record:
                record(case.at(point).is_bounded_below() and f"refused without cause: {cause}")
    elif not ("jump at a = " in cause and case.setting.step):
        findings.faults.append(f"refused without cause: {cause}")
    return findings


def judge_shape(case, shape):
    findings = Findings()
    assumed = sp.And(*shape.assumptions)
    decided = {name: condition for name, condition in shape.properties.items() if condition is not None}
    for point in points(case, [*decided.values(), assumed]):
        loss = brute.Formula(case.loss, point)
        for name, condition in decided.items():
            with findings.at(point) as record:
                if not holds(assumed, point):
                    record("the assumptions exclude a sound loss")
                elif (claimed := holds(condition, point)) != brute.has_property(loss, name):
                    if not claimed and name != "bounded":
                        raise brute.Unclear(f"no sample shows that the loss is not {name}")
                    record(f"show says that {name} is {claimed}")
    return findings


def _failure_fault(fixed, derive):
    """What is wrong with calling a problem at fixed numbers not calibrated."""
    try:
        if fixed.find_failure():
            return None
    except brute.Unclear:
        pass  # a witness may still settle it
    if fixed.search_is_complete:
        return "called not calibrated, but no norm and η fail"
    result = derive(fixed)
    if result is None or result.status == "undecided" or result.witness_reason:
        raise brute.Unclear("no failure was found")
    return (
        "calibrated only once it is fixed" if result.status == "calibrated" else _witness_fault(fixed, result)
    )


def _witness_fault(case, result):
    found = result.witness
    if found is None:
        is_owed = result.status in ("not_calibrated", "conditional") and not result.witness_reason
        return "there is no witness, and no reason" if is_owed else None
    # A parameter that cancels has no value.
    point = {name: found.parameters.get(sp.Symbol(name), sp.S.One) for name in case.free}
    fault = case.witness_fault(found, point)
    return fault and f"the witness: {fault}" + "".join(f", {name} = {x}" for name, x in point.items())
