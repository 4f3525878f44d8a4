"""Telling the user how an input was read, where it could have been meant otherwise."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from symcalib.reading.refusal import shortened

_LOG = logging.getLogger("symcalib")


def notify(what: str, source: object, remarks: Iterable[str]) -> None:
    for each in dict.fromkeys(remarks):
        _LOG.warning("Note: in the %s '%s', %s", what, shortened(source), each, extra={"source": str(source)})


def note(remark: str) -> None:
    _LOG.warning("Note: %s", remark)


@contextmanager
def each_notice_once() -> Iterator[None]:
    """For a table or a file, which reads one loss many times."""
    given = set()

    def is_new(record: logging.LogRecord) -> bool:
        key = vars(record).get("source"), record.getMessage()
        is_repeated = key in given
        given.add(key)
        return not is_repeated

    _LOG.addFilter(is_new)
    try:
        yield
    finally:
        _LOG.removeFilter(is_new)
