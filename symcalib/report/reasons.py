"""Saying why there is no verdict. An internal error is never passed off as an ordinary "undecided"."""

from collections.abc import Iterable

from symcalib.model.errors import INTERNAL, is_internal
from symcalib.report.document import Headline

BUG_REPORT = "This is a bug in symcalib; please report it, with the input."


def no_verdict(reason: str | None) -> str:
    if reason is None or not is_internal(reason):
        return f"Undecided: {reason}"
    return f"Internal error: {reason.removeprefix(INTERNAL).rstrip('.')}. {BUG_REPORT}"


def alarm(reasons: Iterable[str | None]) -> Headline | None:
    """The headline of a document with several entries, if one of them has an internal error."""
    return next((Headline(no_verdict(reason)) for reason in reasons if is_internal(reason)), None)
