"""The answers of `delta` and `psi`."""

import sympy as sp

from symcalib.model.quantity import Enclosure, QuantityAnswer, Question
from symcalib.model.sentence import Sentence, joined, say
from symcalib.model.symbols import eta, t
from symcalib.report import definitions, lemmas, prose, written
from symcalib.report.checks import checks_section
from symcalib.report.document import (
    Block,
    Citing,
    Display,
    Document,
    Headline,
    Items,
    Latex,
    Proof,
    Section,
    Theorem,
    Wordings,
)
from symcalib.report.json_fields import Fields, picked, problem_fields
from symcalib.report.notation import as_latex, as_text
from symcalib.report.reasons import no_verdict
from symcalib.terms import compare

LETTERS = {"delta": "δ", "psi": "ψ"}

_RISK_BOUND = "ψ(R_target(f) − R*_target + gap_target) ≤ R_surrogate(f) − R*_surrogate + gap_surrogate"
_RISK_BOUND_LATEX = r"""\[ \psi\bigl(R_{\mathrm{target}}(f) - R^*_{\mathrm{target}}
+ \Gamma_{\mathrm{target}}\bigr) \le R_{\mathrm{surrogate}}(f) - R^*_{\mathrm{surrogate}}
+ \Gamma_{\mathrm{surrogate}}. \]
Here $R$ is the risk, $R^*$ its infimum over the family, and the minimisability gap $\Gamma \ge 0$ is $R^*$
less the expected minimal inner risk."""
_FOR_EVERY = "For every distribution on these inputs and every f in the family,"
_FOR_THE_ALLOWED = (
    "This gives an ℋ-consistency bound. Take any distribution on these inputs under which, almost surely, "
    "{restrictions}. Then for every f in the family,"
)
_GAPS = (
    "R is the risk and R* its infimum over the family. Each minimisability gap is R* less the expected "
    "minimal inner risk; it is never negative, and need not be 0."
)
_BOUNDED = "No closed form was found. These bounds are proved by interval arithmetic, outside the kernel:"


def headline(answer: QuantityAnswer) -> str:
    name = _named(answer.question)
    if answer.value is not None:
        return f"{name} = {as_text(answer.value)}"
    return f"Only bounds on {name}: {answer.reason}" if answer.enclosures else no_verdict(answer.reason)


def document(answer: QuantityAnswer) -> Document:
    problem = answer.question.problem
    setting = Section("Problem", _setting(answer), "running")
    enclosures = [_enclosure(answer.question, each) for each in answer.enclosures]
    bounds = Section("Bounds", [_BOUNDED, Items(enclosures)] if enclosures else [], "running")
    verdict = Headline(headline(answer))
    added = problem.added(answer.assumptions)
    more = [
        Section("Minimal inner risks", _least_risks(answer), "running"),
        Section("Risk bound", _risk_bound(answer), "running"),
    ]
    defined = [*definitions.of_the_ball(problem), *definitions.namesakes(problem)] if answer.steps else []
    steps: Document = [Wordings(formal=defined), Items(prose.with_legend(answer.steps), numbered=True)]
    derivation = Section("Derivation", steps)
    formal: Document = [setting, verdict, bounds, *more, derivation]
    if answer.value is not None:
        formal = [definitions.CITING, _theorem(answer, more), Proof([[*steps, _closing(answer)]])]
    return [
        Wordings([verdict, prose.narrowed(added), bounds, setting, *more, derivation], formal),
        checks_section(answer.symbolic, answer.random),
        lemmas.for_cells(problem),
    ]


def _theorem(answer: QuantityAnswer, more: Document) -> Theorem:
    question, problem = answer.question, answer.question.problem
    function = r"calibration function $\delta$ (AMMZ, Definition~4)"
    return Theorem(
        "theorem",
        [
            *definitions.of_the_problem(problem, (*answer.assumptions, *question.restrictions)),
            Latex(f"Take the {function} of {definitions.surrogate(problem)}"),
            Latex(rf"on $\mathcal{{H}}$ with respect to {definitions.target(problem)},"),
            say("{where}.", where=joined(_where(question), ", ")),
            "Its convex envelope is" if question.name == "psi" else "Then",
            Display(_equation(answer), "."),
            *more,
        ],
    )


def _closing(answer: QuantityAnswer) -> Block:
    if answer.question.name == "psi":
        return Citing("The bound on the risks follows by {}.", ["lemma-risk-bound"])
    return "This is the claim."


def fields(answer: QuantityAnswer) -> Fields:
    question = answer.question
    own = picked(answer, "surrogate_risk", "target_risk")
    if question.name == "psi":
        own = {"psi": answer.psi, "risk_bound": _RISK_BOUND if _has_risk_bound(answer) else None}
    return {
        **picked(answer, "status", "delta"),
        **own,
        "reason": answer.reason,
        "bounds": [picked(each, "epsilon", "lower", "upper") for each in answer.enclosures],
        **problem_fields(question.problem),
        **picked(question, "epsilon", "eta", "norm"),
        "assumptions": (*answer.assumptions, *question.restrictions),
        "steps": answer.steps,
        "checks": picked(answer, "symbolic", "random"),
    }


def formula_latex(answer: QuantityAnswer) -> str | None:
    """One formula for MathJax. None if there is no closed form."""
    return None if answer.value is None else rf"$\displaystyle {as_latex(_equation(answer))}$"


def _arguments(question: Question) -> list[sp.Expr]:
    return [question.epsilon, *(x for x in (question.norm, question.eta) if x in (t, eta))]


def _named(question: Question) -> str:
    return f"{LETTERS[question.name]}({', '.join(map(as_text, _arguments(question)))})"


def _equation(answer: QuantityAnswer) -> sp.Basic:
    return compare(sp.Function(answer.question.name)(*_arguments(answer.question)), "==", answer.value)


def _setting(answer: QuantityAnswer) -> list[Sentence]:
    question = answer.question
    asked = [say("the calibration function δ (Definition 4)"), *_where(question, with_kept=False)]
    template = "Asked: the convex envelope ψ of {asked}." if question.name == "psi" else "Asked: {asked}."
    assumptions = (*answer.assumptions, *question.restrictions)
    return [*prose.setting(question.problem, assumptions), say(template, asked=joined(asked, ", "))]


def _where(question: Question, with_kept: bool = True) -> list[Sentence]:
    """What becomes of η and of the norm."""
    ranging = [name for name, place in (("η", question.eta), ("the norm t", question.norm)) if place is None]
    said = []
    if with_kept and question.norm is not None:
        said.append(say("at an input of norm {norm}", norm=question.norm))
    if with_kept and question.eta == eta:
        said.append(say("where y = +1 has probability η"))
    if question.eta not in (None, eta):
        said.append(say("at η = {eta}", eta=question.eta))
    allowed = ", as far as allowed" * bool(question.problem.setting.restrictions)
    return [*said, say(f"as an infimum over {' and '.join(ranging)}{allowed}")] if ranging else said


def _least_risks(answer: QuantityAnswer) -> list[Sentence]:
    risks = {"surrogate": answer.surrogate_risk, "target": answer.target_risk}
    return [
        say(f"The minimal inner risk of the {name} is {{risk}}.", risk=risk)
        for name, risk in risks.items()
        if risk is not None
    ]


def _risk_bound(answer: QuantityAnswer) -> Document:
    is_void = answer.psi == 0 and not answer.question.epsilon.is_number
    void = say("As ψ = 0, the bound says nothing here.") if is_void else None
    setting = answer.question.problem.setting
    scope = say(
        _FOR_THE_ALLOWED if setting.restrictions else _FOR_EVERY, restrictions=written.restricted(setting)
    )
    bound: Document = [scope, Wordings([_RISK_BOUND, _GAPS], [Latex(_RISK_BOUND_LATEX)]), void]
    return bound if _has_risk_bound(answer) else []


def _has_risk_bound(answer: QuantityAnswer) -> bool:
    return answer.question.name == "psi" and answer.status != "undecided"


def _decimal(bound: sp.Expr) -> sp.Expr | str:
    """Rounded bounds are decimals, and read better so."""
    if not bound.is_Rational or 10**9 % bound.q:
        return bound
    whole, rest = divmod(int(bound * 10**9), 10**9)
    return f"{whole}.{rest:09d}".rstrip("0").rstrip(".")


def _enclosure(question: Question, bounds: Enclosure) -> Sentence:
    template = f"{{lower}} ≤ {LETTERS[question.name]}({{epsilon}}) ≤ {{upper}}"
    return say(template, lower=_decimal(bounds.lower), epsilon=bounds.epsilon, upper=_decimal(bounds.upper))
