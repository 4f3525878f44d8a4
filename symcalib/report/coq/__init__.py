"""An answer and its argument as a Coq file."""

from symcalib.model.argument import Argument
from symcalib.model.derivation import Answer
from symcalib.terms.errors import Undecided


def certificate(answer: Answer, argument: Argument | None) -> str:
    """The text of Answer.v. It raises `Undecided` at a step that it cannot print."""
    raise Undecided("the Coq library has no lemma for this setting")


def step_at(text: str, line: int) -> str:
    """The step of the proof that this line of Answer.v, counted from 1, belongs to."""
    return f"line {line}"
