"""What uniform calibration (Definition 3) asks beyond calibration."""

from dataclasses import replace

import sympy as sp

from symcalib.kernel.facts import Facts, step
from symcalib.kernel.lemma import Ledger, require
from symcalib.kernel.lemmas.calibration_function import excess, steady_signs
from symcalib.model.derivation import Inequality
from symcalib.model.problem import AllFunctions
from symcalib.model.symbols import epsilon
from symcalib.terms import all_of, compare, for_all, implies, negation


@step("definition-3", "lemma-uniform", needs=("bounded below",), gives="uniformity")
def one_input(facts: Facts, ledger: Ledger) -> Facts:
    """Where all inputs are alike, calibration is uniform, since the excess is continuous in η."""
    require(facts.problem.norm is not None or isinstance(facts.problem.family, AllFunctions), "inputs alike")
    require(facts.setting.is_plain, "every η, and a 0/1 loss")
    return replace(facts, uniformity=sp.true)


@step("definition-3", "lemma-uniform", "lemma-closing-gap", needs=("goals",), gives="uniformity")
def no_sign_appears(facts: Facts, ledger: Ledger) -> Facts:
    """A continuous calibrated loss is uniformly so iff the same signs are robust at every norm."""
    require(facts.asked is None, "a question about uniform calibration")
    steady = steady_signs(facts, ledger)
    return replace(facts, uniformity=steady, vanishing=negation(steady))


@step("definition-3", needs=("calibrated",))
def where_calibrated(facts: Facts, ledger: Ledger) -> Facts:
    """Uniformity is in question only where the loss is calibrated."""
    require(facts.problem.uniform and facts.asked is None, "a question about uniform calibration")
    return replace(facts, supposed=facts.calibrated)


@step("definition-3", "lemma-calibration-function", needs=("mistakes",), gives="uniformity")
def positive_infimum(facts: Facts, ledger: Ledger) -> Facts:
    """Calibration is uniform iff, for each ε, the infimum of δ over η and the norm is positive."""
    require(facts.asked is None and facts.vanishing is sp.false, "δ over every η and every norm")
    parts = [excess(facts, mistake) for mistake in facts.mistakes]
    positive = all_of(*(implies(counts, compare(term, ">", 0)) for term, counts in parts))
    always = for_all(epsilon, all_of(*facts.measured.restrictions), positive)
    return replace(facts, uniformity=ledger.ask("this is the condition", "condition", always, facts.given))


@step("definition-3")
def calibrated_and_uniform(facts: Facts, ledger: Ledger) -> Facts:
    """Both conditions together. One that is false makes the other needless."""
    parts = [each for each in (facts.calibrated, facts.uniformity) if each is not None]
    require(facts.problem.uniform and (len(parts) == 2 or sp.false in parts), "both conditions")
    found = ledger.ask("this is the conjunction", "condition", all_of(*parts), all_of(*facts.assumptions))
    added = [] if facts.uniformity in (None, sp.true) else [Inequality(facts.setting.norms, facts.uniformity)]
    inequalities = (*(facts.inequalities if facts.has("calibrated") else ()), *added)
    return replace(facts, supposed=sp.true, condition=found, necessary=None, inequalities=inequalities)
