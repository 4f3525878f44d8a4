"""Answer.v: the loss, the condition, and the theorem that joins them."""

import sympy as sp

from symcalib.model.argument import Argument
from symcalib.model.derivation import Answer
from symcalib.model.symbols import t
from symcalib.report.coq.names import identifiers
from symcalib.report.coq.proof import Proof, bound_symbols
from symcalib.report.coq.script import binder, indented
from symcalib.report.coq.setting import Setting
from symcalib.report.coq.syntax import Syntax
from symcalib.terms import conjuncts, sorted_symbols
from symcalib.terms.errors import Undecided

# Defs comes last, so that the statement's words are those of that file.
_IMPORTS = "Require Import Calibration.Tactics Calibration.Defs.\nOpen Scope R_scope."


def certificate(answer: Answer, argument: Argument | None) -> str:
    """The text of Answer.v. It raises `Undecided` at a step that it cannot print."""
    problem, condition = answer.problem, answer.condition
    if condition is None:
        raise Undecided("there is no condition to certify")
    parameters = [x for x in sorted_symbols(*problem.parameters, condition, *answer.assumptions) if x != t]
    names = identifiers([*parameters, *(bound_symbols(argument) if argument else ())]) | {t: "t"}

    def names_in(*terms: sp.Basic) -> list[str]:
        return [names[x] for x in sorted_symbols(*terms) if x != t]

    syntax = Syntax(names, " ".join(["phi", *names_in(problem.loss)]))
    setting = Setting(problem, syntax)
    claim = f"{setting.calibrated()} <-> {' '.join(['condition', *names_in(condition)])}"
    loss = f"Definition phi{binder([*names_in(problem.loss), 't'])} : R := {syntax.term(problem.loss)}."
    if argument is None:
        raise Undecided("the answer rests on the solver alone: no lemma of the Coq library settles it")
    sizes, numbers = list(setting.sizes), names_in(*parameters)
    assumptions = [f"({least} <= {size})%nat" for size, least in setting.sizes.items()]
    assumptions += [syntax.formula(each) for formula in answer.assumptions for each in conjuncts(formula)]
    lines = [
        _IMPORTS,
        "",
        loss,
        f"Definition condition{binder(names_in(condition))} : Prop := {syntax.formula(condition)}.",
        "",
        f"Theorem answer : forall{binder(sizes, 'nat')}{binder(numbers)},",
        *indented([" ".join(f"{each} ->" for each in assumptions), f"({claim})."]),
        "Proof.",
        *indented([f"intros {' '.join([*sizes, *numbers])}; intros.", *Proof(setting, argument).lines()]),
        "Qed.",
        "",
        "Print Assumptions answer.",
    ]
    return "\n".join(lines) + "\n"
