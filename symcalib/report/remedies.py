"""What to try when an answer stays undecided. None of it is a promise."""

import sympy as sp

from symcalib.model.derivation import Answer
from symcalib.model.errors import OUT_OF_TIME, is_internal
from symcalib.model.problem import AllFunctions, Networks, Problem
from symcalib.model.symbols import gamma, s, t
from symcalib.model.written import by_label, inf, sup
from symcalib.report.notation import as_source
from symcalib.report.written import uses_ball
from symcalib.terms import any_of, negation, subterms

_PIECEWISE = (sp.Min, sp.Max, sp.Abs, sp.Piecewise, inf, sup, by_label)


def with_remedy(reason: str | None, problem: Problem) -> str | None:
    """For where only the reason is shown: it ends with the likeliest remedies."""
    if reason is None or is_internal(reason):
        return reason
    if way := _other_question(reason, problem):
        return f"{reason}; {way} may help"
    ways = ["a longer --timeout"] * reason.startswith(OUT_OF_TIME)
    ways += [f"fixing {as_source(x)} with --set" for x in worth_fixing(problem)[:1]]
    return f"{reason}; {' or '.join(ways)} may help" if ways else reason


def remedies(answer: Answer) -> list[str]:
    """The most promising first."""
    if answer.reason is None or is_internal(answer.reason):
        return []
    problem, found = answer.problem, []
    if way := _other_question(answer.reason, problem):
        return [f"No value of a parameter changes this; {way} may help."]
    fails = sp.false if answer.necessary is None else negation(answer.necessary)
    settled = any_of(fails, sp.false if answer.sufficient is None else answer.sufficient)
    if settled not in (sp.true, sp.false):
        found.append(f'--assume "{as_source(settled)}" keeps to the parameters that are settled.')
    if answer.reason.startswith(OUT_OF_TIME):
        found.append("A longer --timeout lets the work go on; it had not given up.")
    if names := list(map(as_source, worth_fixing(problem))):
        later = f" If that is not enough, fix {', then '.join(names[1:])}." if names[1:] else ""
        found.append(f"--set {names[0]}=VALUE leaves fewer cases to tell apart.{later}")
    if _depends_on_the_norm(answer):
        is_bounded = any(each.has(t) for each in problem.setting.restrictions)
        flag = "--norm with an allowed norm" if is_bounded else "--norm 1, or another norm,"
        found.append(f"{flag} asks only about inputs of that norm, which is easier.")
    if not names and _functions_of(problem.loss):
        found.append("A loss of polynomial pieces near this one has a decision procedure.")
    return found


def _other_question(reason: str, problem: Problem) -> str | None:
    """Where no lemma covers the setting on this family."""
    is_uncovered = isinstance(problem.family, Networks) or "inf or sup must be monotone" in reason
    return "--family linear or --family relu" if is_uncovered and not problem.setting.is_about_signs else None


def worth_fixing(problem: Problem) -> list[sp.Symbol]:
    """Exponents multiply the cases most, then what stands inside a function, then the rest of the loss."""
    curves = sp.Tuple(problem.loss, getattr(problem.family, "expression", s))
    inner = _functions_of(curves)
    shape = sp.factor_terms(problem.loss).as_independent(t, as_Add=False)[1]

    def rank(x: sp.Symbol) -> tuple[int, ...]:
        return (
            x in problem.loss.free_symbols and not shape.has(x),  # a factor of the whole loss
            -any(node.is_Pow and node.exp.has(x) for node in inner),
            -any(node.has(x) for node in inner),
            -curves.count(x),
            -(x == gamma),
        )

    # On all functions, and for the standard target with the margin alone, the radius changes nothing.
    stated = sp.Tuple(curves, problem.setting.target.expression, *problem.setting.restrictions)
    has_radius = stated.has(gamma) or (uses_ball(problem) and not isinstance(problem.family, AllFunctions))
    return sorted((x for x in problem.parameters if x != gamma or has_radius), key=rank)


def _functions_of(term: sp.Basic) -> list[sp.Basic]:
    """Its parts that are not piecewise rational in the margin or the score."""
    nodes = (x for x in subterms(term) if x.has(t, s) and not isinstance(x, _PIECEWISE))
    return [x for x in nodes if isinstance(x, sp.Function) or (x.is_Pow and not x.exp.is_Integer)]


def _depends_on_the_norm(answer: Answer) -> bool:
    problem, stated = answer.problem, [each.holds for each in answer.inequalities]
    is_free = problem.norm is None and not isinstance(problem.family, AllFunctions)
    return is_free and (not stated or any(t in holds.free_symbols for holds in stated))
