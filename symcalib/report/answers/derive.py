"""The answer of `derive`: on a terminal a verdict, and on a page a proposition with its proof."""

import sympy as sp

from symcalib.model.argument import Argument, Unargued
from symcalib.model.derivation import Answer
from symcalib.model.errors import is_internal
from symcalib.model.evidence import Witness
from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.model.sentence import Sentence, say
from symcalib.model.setting import Triple
from symcalib.model.written import LABELS
from symcalib.report import argument as by_cases
from symcalib.report import definitions, lemmas, prose
from symcalib.report.checks import checks_section
from symcalib.report.costs import witness_costs
from symcalib.report.document import (
    Block,
    Display,
    Document,
    Headline,
    Items,
    Latex,
    Proof,
    Prose,
    Section,
    Theorem,
    Wordings,
)
from symcalib.report.json_fields import Fields, picked, problem_fields
from symcalib.report.notation import as_latex, as_text
from symcalib.report.reasons import BUG_REPORT, no_verdict
from symcalib.report.remedies import remedies
from symcalib.report.written import own_loss, own_target
from symcalib.terms import Formula, all_of

_LEMMAS_ARE_IN = "The lemmas are stated and proved in --format latex, and in docs/lemmas.md."
_LONGEST_CRITERION = 1_500  # characters, or a third of a page
_LONGEST_ASIDE = 500
CUT_SHORT = "The search for a proof by hand was cut short: {}."


def document(answer: Answer, argument: Argument | None = None, interruption: str | None = None) -> Document:
    """With the argument, or else with the derivation and why the search for an argument was cut short."""
    if argument is None:
        return _with_derivation(answer, interruption)
    written = proof(answer, argument)
    is_complete = by_cases.is_complete(argument)
    replayed = (
        f"Proof: the kernel replayed each {'step' if is_complete else 'argued case'} of the proof by cases."
    )
    return [
        Wordings([Headline(headline(answer)), prose.narrowed(answer.narrowed)], [_proposition(answer)]),
        Wordings(brief=[Section("Problem", prose.setting(answer.problem, answer.assumptions))]),
        Wordings([Section("Proof", [*written, _LEMMAS_ARE_IN])], [Proof(written)]),
        Wordings(
            brief=[
                Section("Inequalities", [*_bounds(answer), *_if_short(_inequalities(answer))]),
                Section("Witness", _witness(answer)),
                Section("Notes", list(map(Prose, answer.notes))),
            ]
        ),
        Wordings(
            [checks_section(answer.symbolic, answer.random, replayed)],
            [checks_section(None if is_complete else answer.symbolic, answer.random, replayed)],
        ),
    ]


def proof(answer: Answer, argument: Argument | None) -> Document:
    """By cases as far as the argument goes, and otherwise the derivation."""
    if argument is None:
        return [
            _derivation(answer),
            Wordings(brief=[Section("Inequalities", _inequalities(answer))]),
            Section("Witness", [Wordings(formal=[_closing(answer)]), *_witness(answer)], "running"),
        ]
    bridge = say("Rearranged, the condition reads {found}.", found=answer.condition)
    is_restated = as_text(answer.stated) != as_text(answer.condition)
    written: list[Block] = [bridge if is_restated else None, added_assumptions(answer)]
    written += by_cases.proof(answer.as_found, argument)
    if any(isinstance(leaf, Unargued) for _, leaf in argument.leaves):
        written += ["The cases left to the solver rest on this derivation.", _derivation(answer.as_found)]
    return written


def added_assumptions(answer: Answer) -> Sentence | None:
    words = "We assume {it}, as otherwise the loss lacks a value or the inner risk is unbounded below."
    return say(words, it=all_of(*answer.narrowed)) if answer.narrowed else None


def _derivation(answer: Answer) -> Section:
    steps, is_open = prose.with_legend(answer.steps), answer.status == "undecided"
    # On a page the inequalities stand before the step that solves them.
    place = len(steps) if is_open else len(answer.as_found.steps) - 1
    items = Items([*steps[:place], Wordings(formal=[_inequalities_item(answer)]), *steps[place:]], True)
    progress = (
        "The derivation got this far; it has not passed the final checks." if is_open else prose.IN_STEPS
    )
    defined = [*definitions.of_calibration(answer.problem), *definitions.namesakes(answer.problem)]
    opening = Wordings(formal=[*defined, progress]) if steps else None
    return Section("Derivation", [opening, items], "running")


def _with_derivation(answer: Answer, interruption: str | None) -> Document:
    problem, is_open = answer.problem, answer.status == "undecided"
    argument = proof(answer, None)
    return [
        Wordings(
            [Headline(headline(answer)), prose.narrowed(answer.narrowed)],
            [_question(answer) if is_open else _proposition(answer)],
        ),
        Section("Proved so far", partial_conditions(answer), "running"),
        Wordings(brief=[Section("What would help", remedies(answer))]),
        Wordings(brief=[Section("Problem", prose.setting(problem, answer.assumptions))]),
        *(argument if is_open else [Proof(argument)]),
        Section("Notes", list(map(Prose, answer.notes)), "remarks"),
        checks_section(
            answer.symbolic, answer.random, *([CUT_SHORT.format(interruption)] if interruption else [])
        ),
        lemmas.for_cells(problem),
    ]


def fields(answer: Answer) -> Fields:
    lower, upper = answer.bounds or (None, None)
    return {
        "status": answer.status,
        "condition": answer.stated,
        **picked(answer, "reason", "sufficient", "necessary"),
        "uniform": answer.problem.uniform,
        **problem_fields(answer.problem),
        **picked(answer, "assumptions", "narrowed"),
        "lower": lower,
        "upper": upper,
        "inequalities": [{"for": each.where, "holds": each.holds} for each in answer.inequalities],
        "witness": answer.witness and _witness_fields(answer.witness),
        **picked(answer, "witness_reason", "steps", "notes"),
        "remedies": remedies(answer),
        "checks": picked(answer, "symbolic", "random"),
    }


def headline(answer: Answer) -> str:
    calibrated = _calibrated(answer.problem)
    if answer.status == "conditional":
        return f"{calibrated.capitalize()} if and only if  {as_text(answer.stated)}"
    if answer.status == "undecided":
        return no_verdict(answer.reason)
    verdict = calibrated.capitalize() if answer.status == "calibrated" else f"Not {calibrated}"
    which = "all" if answer.status == "calibrated" else "any"
    return (
        f"{verdict} for {which} admissible values of the parameters" if answer.problem.parameters else verdict
    )


def verdict_latex(answer: Answer) -> str | None:
    """One formula for MathJax, which knows no text mode. None if there is no verdict."""
    if answer.status == "conditional":
        verdict = _calibrated(answer.problem).capitalize()
        return rf"$\displaystyle \text{{{verdict} if and only if}} \quad {as_latex(answer.stated)}$"
    return None if answer.status == "undecided" else rf"$\text{{{headline(answer)}}}$"


def _calibrated(problem: Problem) -> str:
    return "uniformly calibrated" if problem.uniform else "calibrated"


def _proposition(answer: Answer) -> Theorem:
    claim = conclusion(answer.problem, answer.stated, *_terms_of_the_question(answer.problem))
    return Theorem("proposition", [*definitions.of_the_problem(answer.problem, answer.assumptions), claim])


def conclusion(
    problem: Problem, condition: Formula, loss: str, calibrated: str, opening: str = "Then"
) -> Block:
    """The words for the loss, and for what it is claimed to be, are in LaTeX."""
    scope = ", whatever the parameters" if problem.parameters else ""
    ends = {sp.true: f"{calibrated}.", sp.false: f"not {calibrated}{scope}."}
    if condition in ends:
        return Latex(f"{opening} {loss} is {ends[condition]}")
    return [Latex(f"{opening} {loss} is {calibrated} if and only if"), Display(condition, ".")]


def _question(answer: Answer) -> Section:
    loss, calibrated = _terms_of_the_question(answer.problem)
    title = f"Internal error. {BUG_REPORT}" if is_internal(answer.reason) else "Undecided"
    why = f"No answer is claimed: {str(answer.reason).rstrip('.')}."
    setting = definitions.of_the_problem(answer.problem, answer.assumptions)
    return Section(title.rstrip("."), [*setting, Latex(f"Is {loss} {calibrated}?"), why])


def _terms_of_the_question(problem: Problem) -> tuple[str, str]:
    """In LaTeX: the loss, and what it is claimed to be."""
    calibrated = rf"$\mathcal{{H}}$-calibrated with respect to {definitions.target(problem)}"
    calibrated += definitions.at_the_allowed(problem)
    return definitions.surrogate(problem), "uniformly " * problem.uniform + calibrated


def partial_conditions(answer: Answer) -> list[Sentence]:
    """Those that say something: "false" suffices for anything, and "true" is necessary for anything."""
    found = [
        (f"It is {_calibrated(answer.problem)} if {{condition}}.", answer.sufficient, sp.false),
        (f"It is {_calibrated(answer.problem)} only if {{condition}}.", answer.necessary, sp.true),
    ]
    return [say(template, condition=each) for template, each, empty in found if each not in (None, empty)]


def _if_short(lines: list[str]) -> list[str]:
    """Beside a proof that does without them, long inequalities only get in the way."""
    return lines if sum(map(len, lines)) <= _LONGEST_ASIDE else ["They are long; --format json has them."]


def _bounds(answer: Answer) -> list[Sentence]:
    """Those of a network are a stand-in's, which only the derivation explains."""
    if not (answer.bounds and isinstance(answer.problem.family, ExpressionFamily)):
        return []
    lower, upper = answer.bounds
    return [say("On the ball of radius γ, M̲ = {lower} and M̄ = {upper}.", lower=lower, upper=upper)]


def _inequalities(answer: Answer) -> list[str]:
    settled = {sp.true: "always holds", sp.false: "never holds"}
    lines = [
        f"for {as_text(each.where)}:  {settled.get(each.holds) or as_text(each.holds)}"
        for each in answer.inequalities
    ]
    return [*lines, *prose.legend(each.holds for each in answer.inequalities)]


def _inequalities_item(answer: Answer) -> Block:
    """Grouped by range, if they say more than the condition does."""
    claims = [each.holds for each in answer.inequalities]
    only_the_condition = all_of(*claims) == answer.condition
    if all_of(*claims) is sp.true or (
        only_the_condition and (answer.status == "conditional" or answer.problem.uniform)
    ):
        return None
    opening = f"With {'ϕ' if own_loss(answer.problem) is None else 'ℓ'} written out, the criterion is"
    if sum(len(as_text(claim)) for claim in claims) > _LONGEST_CRITERION:
        return say(f"{opening} too long to print; the JSON output has it.")
    ranges: dict[Formula, list[Formula]] = {}
    for each in answer.inequalities:
        ranges.setdefault(each.where, []).append(each.holds)
    cases = (_case(where, group) for where, group in ranges.items())
    return [say(f"{opening} as follows."), *cases, *prose.legend(claims)]


def _case(where: Formula, claims: list[Formula]) -> Block:
    claims = [claim for claim in claims if claim is not sp.true]
    if not claims or sp.false in claims:
        return say("Where {where}, it always {does}.", where=where, does="fails" if claims else "holds")
    *others, last = claims
    leading: list[Block] = [[Display(claim), "and"] for claim in others]
    return [say("Where {where}, it is", where=where), *leading, Display(last, ".")]


def _closing(answer: Answer) -> str | None:
    if answer.witness:
        outside = " outside the condition" if answer.status == "conditional" else ""
        return f"Finally, a counterexample{outside}."
    endings = {"calibrated": f"Hence the loss is {_calibrated(answer.problem)}.", "undecided": None}
    return endings.get(answer.status, "This is the claim.")


def _witness(answer: Answer) -> list[Sentence]:
    found = answer.witness
    if found is None:
        words = "No witness was found: {why}. The verdict is proved without one."
        return [say(words, why=answer.witness_reason)] if answer.witness_reason else []
    place = say(
        "Take {parameters}, an input of norm t = {t}, and η = {eta}.",
        parameters=prose.assignments(found.parameters),
        t=found.t,
        eta=found.eta,
    )
    lower, value, upper = (
        map(_spread, found.sequence) if found.sequence else (found.lower, found.value, found.upper)
    )
    triple = say("M̲ = {lower}, f(x) = {value} and M̄ = {upper}", lower=lower, value=value, upper=upper)
    template = "The hypothesis with {triple} has the minimal inner risk {risk}, yet {fault}."
    if not found.exact:
        template = (
            "A minimiser of the inner risk has no closed form. It lies within 10⁻¹³ of the hypothesis with "
            "{triple}, whose inner risk is {risk}, and {fault}."
        )
    if found.sequence:
        template = (
            "The witness is a sequence: for large n, the hypotheses with {triple} are not optimal for the "
            "target, yet their inner risks tend to the infimum {risk}."
        )
    if found.limit:
        template = (
            "The witness is a limit: as the norm tends to this one, hypotheses that lose 1 for the target "
            "tend to the one with {triple}, and their inner risks and the minimal one all tend to {risk}."
        )
    claim = say(template, triple=triple, risk=found.risk, fault=_fault(answer.problem, found))
    return [place, claim, *_costs(answer.problem, found)]


def _costs(problem: Problem, found: Witness) -> list[Sentence]:
    """A 0/1 loss has its words in `_fault`."""
    target = own_target(problem.setting)
    if target is None or found.limit or (costs := witness_costs(target, found)) is None:
        return []
    plus, minus = costs
    template = (
        f"The target charges {'them' if found.sequence else 'it'} {{plus}} for y = +1 and {{minus}} for "
        "y = −1, an inner risk of {risk}, and another hypothesis of the family has less."
    )
    return [say(template, plus=plus, minus=minus, risk=sp.expand(found.eta * plus + (1 - found.eta) * minus))]


def _spread(term: sp.Expr) -> sp.Expr:
    """1/n − 1 shows its limit, and (1 − n)/n does not."""
    return sp.expand_mul(term) if term.is_rational_function() else term


def _fault(problem: Problem, found: Witness) -> str:
    """Why the target ranks the witness below some other hypothesis."""
    triple = Triple(found.lower, found.value, found.upper)
    target = problem.setting.target
    low, high = (target.errs(triple, label) if target.cells else None for label in LABELS)
    return {
        (sp.true, sp.true): "it is not robust: on the ball it errs for both labels",
        (sp.false, sp.true): "it predicts +1 although y = −1 is likelier",
        (sp.true, sp.false): "it predicts −1 although y = +1 is likelier",
    }.get((low, high), "it is not optimal for the target")


def _witness_fields(witness: Witness) -> Fields:
    return {
        **picked(witness, "parameters", "t", "eta", *Triple._fields, "risk", "limit", "exact"),
        "sequence": witness.sequence and Triple(*witness.sequence)._asdict(),
    }
