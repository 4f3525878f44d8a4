"""Bad input, which is raised, and bugs of symcalib's, which are reported as a reason."""

INTERNAL = "internal error: "
OUT_OF_TIME = "out of time"


class InputError(ValueError):
    """The input cannot be used. The message names the cause and, where there is one, the place."""


def is_internal(reason: str | None) -> bool:
    return reason is not None and reason.startswith(INTERNAL)


class NoPicture(RuntimeError):
    """A drawing ran out of time, or crashed."""
