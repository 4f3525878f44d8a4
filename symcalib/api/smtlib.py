"""A derivation's algebraic obligations as an SMT-LIB script, so that any solver can give a second opinion."""

from collections.abc import Iterator

import sympy as sp

from symcalib.model.derivation import Answer, Obligation
from symcalib.model.problem import Problem
from symcalib.model.sentence import say
from symcalib.report.answers.derive import headline
from symcalib.report.notation import as_source, sentence_source
from symcalib.report.written import own_target
from symcalib.solver.covering.radicals import without_radicals
from symcalib.solver.polynomial.smtlib import script
from symcalib.terms import (
    Exists,
    Formula,
    NeverRises,
    Rises,
    all_of,
    conjuncts,
    disjuncts,
    equivalent,
    negation,
    sorted_symbols,
    substitute,
)
from symcalib.terms.errors import Undecided

LONGEST_COMMENT = 600  # characters

_GUIDE = [
    "Each query asks for a point where an obligation fails. The answer unsat confirms that part of the",
    "derivation, sat contradicts it, and unknown says nothing. Denominators are cleared and roots are named.",
    "A query that repeats an earlier one is left out. The lemmas that the steps cite are not checked here.",
]


def answer_smtlib(answer: Answer) -> str:
    queries: list[str] = []
    uncovered: list[str] = []
    asked: set[Formula] = set()
    for place, obligations in _owed(answer):
        before = len(queries), len(uncovered)
        if not obligations:
            uncovered.append(f"{place}: it has no algebraic side condition")
        for number, obligation in enumerate(obligations, start=1):
            label = f"{place}, obligation {number}"
            failures = [all_of(obligation.given, part) for part in disjuncts(negation(obligation.claim))]
            try:
                if obligation.claim is sp.true:
                    raise Undecided("it has no formula in the term language")
                bodies = [_body(failure) for failure in failures if failure not in asked]
            except Undecided as obstacle:
                uncovered.append(f"{label}: {obstacle}")
                continue
            asked.update(failures)
            if bodies:
                queries.append(_queries(label, obligation, bodies))
        if (len(queries), len(uncovered)) == before:
            uncovered.append(f"{place}: its side conditions repeat earlier queries or hold as they stand")
    heading = [headline(answer), *_stated(answer.problem), "", *_GUIDE, "", "Not covered:"]
    return "\n\n".join([_comments(*heading, *(f"  {line}" for line in uncovered or ["nothing"])), *queries])


def _stated(problem: Problem) -> list[str]:
    allowed = all_of(*problem.setting.restrictions)
    terms = {"Loss": problem.loss, "Target": own_target(problem.setting), "Allowed": allowed}
    return [f"{name}: {as_source(term)}" for name, term in terms.items() if term not in (None, sp.true)]


def _owed(answer: Answer) -> Iterator[tuple[str, tuple[Obligation, ...]]]:
    for number, step in enumerate(answer.steps, start=1):
        yield f"step {number} ({step.rule})", step.obligations
    # Built from what the user is shown, so that it does not rest on the solver's own record of its work.
    if answer.condition is not None and not answer.problem.uniform:
        claim = equivalent(answer.condition, all_of(*(each.formula for each in answer.inequalities)))
        about = say("the condition is equivalent to the inequalities, both as printed")
        yield "the answer", (Obligation(about, claim, all_of(*answer.assumptions)),)


def _queries(label: str, obligation: Obligation, bodies: list[str]) -> str:
    description = _comments(
        f"{label}: {sentence_source(obligation.about)}",
        f"given: {as_source(obligation.given)}",
        f"claim: {as_source(obligation.claim)}",
    )
    # Solvers keep their strongest methods for a single query, so each starts afresh instead of with a push.
    return "\n".join([description, *(f'(echo "{label}")\n{body}\n(check-sat)\n(reset)' for body in bodies)])


def _body(failure: Formula) -> str:
    """The outermost existential quantifiers become constants, which solvers search far better."""
    variables = sorted_symbols(failure)
    plain: list[Formula] = []
    pending = list(conjuncts(without_radicals(failure)))
    while pending:
        part = pending.pop(0)
        if isinstance(part, Rises):
            pending.append(negation(NeverRises(*part.args).spelled_out))
        elif isinstance(part, Exists):
            variables.append(sp.Symbol(f"{part.variable.name}'{len(variables)}"))
            pending += conjuncts(substitute(part.matrix, {part.variable: variables[-1]}))
        else:
            plain.append(part)
    text = script(all_of(*plain), variables).strip()
    return f"(set-logic {'NRA' if '(forall ' in text or '(exists ' in text else 'QF_NRA'})\n{text}"


def _comments(*lines: str) -> str:
    clipped = (line if len(line) <= LONGEST_COMMENT else f"{line[:LONGEST_COMMENT]} ..." for line in lines)
    return "\n".join(f"; {part}".rstrip() for line in clipped for part in line.splitlines() or [""])
