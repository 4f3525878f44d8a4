"""`check`: a user's own claims, each proved or refuted."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NoReturn

from symcalib.api.results import Printable, theirs
from symcalib.api.running import DEFAULT_TIMEOUT, refuse_bad_limits, run_batch, watcher
from symcalib.audit import library
from symcalib.audit.claims import checking
from symcalib.audit.linking import linked_claims
from symcalib.model.audit import CheckedClaim, WrittenClaim
from symcalib.model.derivation import Answer
from symcalib.model.errors import InputError
from symcalib.report.answers.check import claim_fields, claims_document, summary
from symcalib.report.answers.section import Entry, section
from symcalib.report.document import Document
from symcalib.report.json_fields import Fields, picked
from symcalib.report.printers.latex import latex
from symcalib.report.remedies import with_remedy
from symcalib.tasks.argue import argued


@dataclass(frozen=True, repr=False)
class Claims(Printable):
    """What `check` found. Each entry has the attributes that are keys in the JSON."""

    _claims: tuple[CheckedClaim, ...]
    _bounds: tuple[CheckedClaim, ...]
    _timeout: float | None = field(default=DEFAULT_TIMEOUT, compare=False)  # for writing each proof

    @property
    def claims(self) -> tuple[CheckedClaim, ...]:
        return tuple(map(_for_the_caller, self._claims))

    @property
    def bounds(self) -> tuple[CheckedClaim, ...]:
        return tuple(map(_for_the_caller, self._bounds))

    def latex(self, standalone: bool = False) -> str:
        """One section of a paper, in which only the proved claims are propositions."""
        return latex(self._section, library.written_lemmas(), standalone)

    @cached_property
    def _section(self) -> Document:
        def proved(claim: CheckedClaim) -> Entry:
            if claim.holds and isinstance(claim.answer, Answer):
                return Entry(claim, *argued(claim.answer, self._timeout, watcher.get()))
            return Entry(claim)

        return section(list(map(proved, self._bounds + self._claims)), library.refuted())

    def _document(self) -> Document:
        return claims_document(self._claims + self._bounds, library.refuted())

    def _fields(self) -> Fields:
        return {
            "claims": list(map(claim_fields, self._claims)),
            "bounds": list(map(claim_fields, self._bounds)),
        }

    def _reasons(self) -> Iterable[str | None]:
        return (each.reason for each in self._claims + self._bounds)

    def __repr__(self) -> str:
        return f"<Claims: {summary(self._claims + self._bounds)}>"

    def __bool__(self) -> NoReturn:
        raise TypeError("checked claims are not true or false as a whole. Test each one's `holds`")


def _for_the_caller(claim: CheckedClaim) -> CheckedClaim:
    formulas = picked(claim, "derived", "narrowed", "counterexample")
    return replace(claim, **theirs(formulas))


def check(*files: str | os.PathLike[str], timeout: float | None = DEFAULT_TIMEOUT, seed: int = 0) -> Claims:
    """Prove each claimed condition equivalent to the derived one, or find parameters at which they differ.

    `timeout` is for each claim. Every file is read before anything is derived.
    """
    refuse_bad_limits(timeout, seed)
    if not files:
        raise InputError("name at least one file of claims")
    found = checked(linked_claims(files), timeout, seed)
    bounds = tuple(each for each in found if each.written.bounds)
    return Claims(tuple(each for each in found if not each.written.bounds), bounds, timeout)


def checked(claims: Sequence[WrittenClaim], timeout: float | None, seed: int) -> list[CheckedClaim]:
    results = []
    outcomes = run_batch([partial(checking, claim, seed) for claim in claims], timeout)
    for claim, (known, interruption) in zip(claims, outcomes, strict=True):
        if isinstance(known, InputError):
            raise known
        known = known or CheckedClaim(claim)
        if interruption and known.answer:
            known = replace(known, answer=known.answer.stopped(interruption))
        if isinstance(known.answer, Answer):
            known = replace(known, narrowed=known.answer.narrowed)
        if known.holds is None:
            known = replace(known, reason=with_remedy(known.reason or interruption, claim.problem))
        results.append(known)
    return results
