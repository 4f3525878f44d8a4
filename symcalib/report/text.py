"""An answer as plain text."""

from collections.abc import Iterable

import sympy as sp

from symcalib.model.derivation import Answer, Step
from symcalib.report import prose
from symcalib.report.notation import as_text, sentence_text
from symcalib.report.reasons import no_verdict
from symcalib.report.wrapping import wrapped

WIDTH = 100
LONGEST_FORMULA = 1_500  # characters; JSON and LaTeX have the whole of a longer one


def answer_text(answer: Answer) -> str:
    sections = [
        section("Proved so far", map(sentence_text, prose.partial_conditions(answer))),
        section("Problem", map(sentence_text, prose.setting(answer.problem, answer.assumptions))),
        section("Derivation", numbered_steps(answer.steps)),
        section("Inequalities", _inequalities(answer)),
        section("Witness", map(sentence_text, prose.witness(answer))),
        section("Notes", map(sentence_text, answer.notes)),
        section("Checks", prose.checks(answer.symbolic, answer.random)),
    ]
    return "\n\n".join([headline(answer), *filter(None, sections)])


def headline(answer: Answer) -> str:
    calibrated = prose.calibrated(answer.problem)
    if answer.status == "conditional":
        return f"{calibrated.capitalize()} if and only if  {as_text(answer.condition)}"
    if answer.status == "undecided":
        return no_verdict(answer.reason)
    verdict = calibrated.capitalize() if answer.status == "calibrated" else f"Not {calibrated}"
    which = "all" if answer.status == "calibrated" else "any"
    return (
        f"{verdict} for {which} admissible values of the parameters" if answer.problem.parameters else verdict
    )


def section(title: str, entries: Iterable[str]) -> str:
    lines = [wrapped(_clipped(entry), WIDTH, "  ", "     ") for entry in entries]
    return "\n".join([title, *lines]) if lines else ""


def numbered_steps(steps: Iterable[Step]) -> list[str]:
    return [
        f"{number}. {sentence_text(step.result)} [{step.rule}{': ' * bool(step.uses)}{', '.join(step.uses)}]"
        for number, step in enumerate(prose.with_legend(steps), start=1)
    ]


def _inequalities(answer: Answer) -> list[str]:
    settled = {sp.true: "always holds", sp.false: "never holds"}
    lines = [
        f"for {as_text(each.where)}:  {settled.get(each.holds) or as_text(each.holds)}"
        for each in answer.inequalities
    ]
    return [*lines, *prose.legend(each.holds for each in answer.inequalities)]


def _clipped(entry: str) -> str:
    if len(entry) <= LONGEST_FORMULA:
        return entry
    return f"{entry[:LONGEST_FORMULA]} … ({len(entry) - LONGEST_FORMULA:,} more characters in --format json)"
