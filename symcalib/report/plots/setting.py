"""The numbers at which a problem is drawn, and the caption that states them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, product

import numpy as np
import sympy as sp

from symcalib.model.derivation import Answer
from symcalib.model.errors import InputError
from symcalib.model.problem import ExpressionFamily
from symcalib.model.symbols import gamma
from symcalib.model.written import LABELS, for_label
from symcalib.report import prose
from symcalib.report.notation import as_text, sentence_text
from symcalib.report.plots.margins import at_margins
from symcalib.report.plots.numbers import evaluated
from symcalib.terms import all_of, substitute

Values = Mapping[sp.Symbol, sp.Expr]
Window = tuple[float, float]
Windows = Mapping[sp.Symbol, Window | None]

_SIMPLE = [
    sp.Rational(x) for x in ("1", "1/2", "2", "1/4", "3", "0", "-1/2", "-1", "1/10", "10", "-2", "-10")
]
_RADII = [sp.Rational(x) for x in ("1/4", "1/2", "1/10", "3/4", "9/10", "1/100")]
_MOST_TRIES, _MOST_UNSUITED = 2_000, 400


def simple_values(symbols: Sequence[sp.Symbol]) -> Iterator[dict[sp.Symbol, sp.Expr]]:
    """Ways to give each symbol a value, the simplest first."""
    for reach in range(1, len(_SIMPLE) + 1):
        choices = [list(enumerate(_RADII if x == gamma else _SIMPLE))[:reach] for x in symbols]
        for chosen in product(*choices):
            if max((rank for rank, _ in chosen), default=0) == reach - 1:
                yield {symbol: value for symbol, (_, value) in zip(symbols, chosen, strict=True)}


def completed(
    answer: Answer,
    given: Values,
    needed: Sequence[sp.Symbol] | None = None,
    suits: Callable[[Values], bool] = lambda _: True,
) -> Values:
    """The given values, and simple ones for the other parameters, such that the assumptions hold.

    Values that the caller says suit it are preferred.
    """
    problem, assumed = answer.problem, all_of(*answer.assumptions)
    free = [symbol for symbol in problem.parameters if symbol not in given]
    is_undefined, margins, usable = False, [np.linspace(-1, 1, 9)] * 3, []
    for chosen in islice(simple_values(free), _MOST_TRIES):
        values = {**given, **chosen}
        if not evaluated(substitute(assumed, values), {}):
            continue
        losses = (at_margins(for_label(problem.loss, y), None, values) for y in LABELS)
        is_undefined = not all(np.isfinite(loss(*margins)).all() for loss in losses)
        if not is_undefined:
            usable.append({x: value for x, value in values.items() if needed is None or x in needed})
            if suits(values):
                return usable[-1]
            if len(usable) == _MOST_UNSUITED:
                break
    if usable:
        return usable[0]
    if is_undefined:
        raise InputError("the loss is undefined on part of [-1, 1]")
    if not free:
        raise InputError("these values break the assumptions")
    raise InputError(
        f"a picture needs numbers, and no simple ones meet the assumptions; set {', '.join(map(str, free))}"
    )


def caption(answer: Answer, values: Values, *facts: str, with_family: bool = True) -> str:
    problem = answer.problem
    family = problem.family.name
    if isinstance(problem.family, ExpressionFamily) and family in (None, "glm"):
        family = as_text(problem.family.expression)
    setting = [f"family {family}", *prose.departures(problem.setting)] if with_family else []
    numbers = dict(sorted({**dict(problem.values), **values}.items(), key=str))
    setting += [sentence_text(prose.assignments(numbers))] * bool(numbers)
    lines = prose.captions(problem, with_restrictions=with_family)
    return "\n".join(filter(None, [*lines, ", ".join([*setting, *facts])]))
