"""An answer and its argument as a Coq file."""

from symcalib.report.coq.script import step_at
from symcalib.report.coq.theorem import certificate

__all__ = ["certificate", "step_at"]
