"""The problems of a table, from the arguments that all its cells share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from symcalib.model.errors import InputError
from symcalib.model.problem import Problem
from symcalib.model.symbols import G, Lambda, W, gamma
from symcalib.model.written import sees_ball
from symcalib.reading.expressions import Source, read_term, read_weight
from symcalib.reading.families import NAMES
from symcalib.reading.kept_ranges import recorded_uses, remarks_on_shared
from symcalib.reading.named_settings import ASSUMPTIONS
from symcalib.reading.notices import each_notice_once, notify
from symcalib.reading.own_symbols import OwnSymbols
from symcalib.reading.problems import (
    Assignments,
    Sources,
    listed,
    mapped,
    read_assumption,
    read_problem,
    solving_for,
)
from symcalib.reading.settings import OF_THE_INPUT, is_restriction, with_supremum
from symcalib.reading.written_family import Family, FamilySource
from symcalib.terms import sorted_symbols


@dataclass(frozen=True)
class Question:
    loss: Source
    family: FamilySource
    link: Source | None
    problem: Problem
    own: OwnSymbols
    refusal: str | None = None  # why the shared values do not suit this cell
    sup: bool = False  # whether it stands among the surrogates that see the ball


def labelled(
    losses: Sources | Mapping[str, Source], labels: str | Iterable[str | None] | None
) -> tuple[list[Source], list[str | None]]:
    """The loss and the label of each row. An empty label is none."""
    rows = listed(losses.values() if isinstance(losses, Mapping) else losses)
    if labels is None:
        labels = list(losses) if isinstance(losses, Mapping) else [None] * len(rows)
    names = listed(labels)
    if not all(isinstance(name, str | None) for name in names):
        raise InputError("a label must be text")
    if len(names) != len(rows):
        raise InputError(
            f"each loss needs one --label, which may be empty; found {len(names)} for {len(rows)}"
        )
    return rows, [" ".join(str(name or "").split()) or None for name in names]


@each_notice_once()
def read_table(
    losses: list[Source],
    families: list[FamilySource],
    link: Source | None,
    weights: list[Source],
    values: Assignments,
    assume: list[Source],
    solve_for: Source | None,
    **shared: Any,
) -> list[Question]:
    """Row by row. A value or an assumption goes to the cells that have its parameters.

    An assumption on η or the norm goes to every cell, so its parameters are those of every cell.
    """
    if not (losses and families):
        raise InputError("a table needs at least one loss and one family")
    values = mapped(values)
    pairs = list(product(losses, _columns(families, link, weights)))
    names = {name: read_term(name, "name in --set").free_symbols for name in values}
    with recorded_uses() as uses:
        parts = [part for source in assume for part in read_assumption(source)]
    everywhere = set(sorted_symbols(*filter(is_restriction, parts))) - OF_THE_INPUT
    mentions = [("--set", each) for each in names.values()]
    mentions += [("--assume", part.free_symbols) for part in parts if not is_restriction(part)]
    given = {name: name for name in everywhere.union(*(symbols for _, symbols in mentions))}
    bare = [read_problem(loss, family, link=link, to_come=given, **shared) for loss, (family, link) in pairs]
    known = {G, Lambda, W, *everywhere}.union(*(problem.parameters for problem, _ in bare))
    for flag, symbols in mentions:
        if not any(
            symbols & known <= {G, Lambda, W, *everywhere, *problem.parameters} for problem, _ in bare
        ) or not (symbols & known):
            unknown = ", ".join(sorted(map(str, symbols))) or "no parameter"
            raise InputError(f"{flag} names {unknown}, which no cell of the table has")
    # All cells have one radius, so the caller's symbol for it comes back in every row.
    radii = [own.theirs[gamma] for _, own in bare if gamma in own.theirs]
    theirs = OwnSymbols.of(None, [*assume, *values, *values.values(), solve_for, *radii]).theirs
    declared = {plain: symbol for plain, symbol in theirs.items() if symbol != plain}
    questions = []
    for (loss, (family, link)), (problem, own) in zip(pairs, bare, strict=True):
        notify(
            "loss", loss, remarks_on_shared([x for x in uses if x.entry in ASSUMPTIONS], problem.parameters)
        )
        missing = known - everywhere - set(problem.parameters)
        fixed = {name: value for name, value in values.items() if not names[name] & missing}
        own = OwnSymbols(own.theirs | declared)
        try:
            assumed = [own.restore(part) for part in parts if not part.free_symbols & missing]
            assumed += declared.values()
            problem, own = read_problem(loss, family, link=link, values=fixed, assume=assumed, **shared)
            questions.append(Question(loss, family, link, problem, own))
        except InputError as error:
            questions.append(Question(loss, family, link, problem, own, str(error)))
    if all(question.refusal for question in questions):
        raise InputError(questions[0].refusal)
    return _solving_for(questions, solve_for)


def for_each_surrogate(questions: list[Question], sup: bool | None) -> list[Question]:
    """A loss with its own sup or inf stays as it is, and stands among the supremum-based ones."""
    kinds = [False, True] if sup is None else [sup]
    if all(sees_ball(each.problem.surrogate) for each in questions):
        kinds = [True]
    cells = [_with_surrogate(each, kind, is_asked_for=bool(sup)) for each in questions for kind in kinds]
    if all(cell.refusal for cell in cells):
        raise InputError(cells[0].refusal)
    return cells


def _with_surrogate(question: Question, sup: bool, is_asked_for: bool) -> Question:
    question, is_robust = replace(question, sup=sup), sees_ball(question.problem.surrogate)
    try:
        if is_robust and not sup:
            raise InputError("a loss with its own sup(...) or inf(...) has no margin-based form")
        is_applied = sup and (is_asked_for or not is_robust)
        return replace(question, problem=with_supremum(question.problem)) if is_applied else question
    except InputError as error:
        return replace(question, refusal=question.refusal or str(error))


def _solving_for(questions: list[Question], name: Source | None) -> list[Question]:
    """In the cells that have the parameter. If none has, the first says why."""
    symbol = None if name is None else read_term(name, "name in --solve-for")
    chosen = [each for each in questions if symbol in each.problem.parameters] or questions[:1]
    return [replace(x, problem=solving_for(x.problem, symbol)) if x in chosen else x for x in questions]


def _columns(
    families: list[FamilySource], link: Source | None, weights: list[Source]
) -> list[tuple[FamilySource, Source | None]]:
    """The link goes to glm, and each weight to the written families that mention it."""
    columns: list[tuple[FamilySource, Source | None]] = []
    unused = list(weights)
    for family in families:
        name = family.strip().lower() if isinstance(family, str) else None
        if weights and name not in NAMES and not isinstance(family, Family):
            mentioned = read_term(family, "family").free_symbols
            family = Family(family, [weight for weight in weights if read_weight(weight).symbol in mentioned])
            unused = [weight for weight in unused if weight not in family.weight]
        columns.append((family, link if name == "glm" else None))
    if unused:
        raise InputError(
            f"the weight {read_weight(unused[0]).symbol} is unused: no written family mentions it"
        )
    if link is not None and all(own is None for _, own in columns):
        raise InputError("--link belongs to --family glm")
    return columns
