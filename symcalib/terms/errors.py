"""Why a question was not answered."""

from symcalib.terms import Formula


class Undecided(Exception):
    """A method does not apply, or gave up. The message says why; it is never a verdict."""


class Contradiction(Exception):
    """Two results that were both proved cannot both be true. It is a bug, so no fallback may catch it."""


class OutOfEffort(Undecided):
    """A method applies, but used up the work that it was allowed."""


class Unknown(Undecided):
    """The rules stop in one case of a case analysis; the other cases may yet be settled."""


class PartlyDecided(Undecided):
    """A set was not found, but one inside it (`sufficient`) and one around it (`necessary`) were."""

    def __init__(self, reason: str, sufficient: Formula, necessary: Formula) -> None:
        super().__init__(reason)
        self.sufficient, self.necessary = sufficient, necessary

    def __reduce__(self) -> tuple[object, ...]:
        return PartlyDecided, (str(self), self.sufficient, self.necessary)
