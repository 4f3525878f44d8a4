"""The answer of `certify`: the verdict, whether Coq accepted its proof, and where that is."""

import shlex
from pathlib import Path

from symcalib.model.derivation import Answer
from symcalib.report.answers import derive
from symcalib.report.document import Document, Headline, Section
from symcalib.report.json_fields import Fields


def document(answer: Answer, reason: str | None, folder: Path | None) -> Document:
    """`reason` is None if it is certified, and `folder` if nothing was written."""
    if reason is None:
        status = "Certified: Coq accepted the proof, on no axioms but those of its standard library."
    elif answer.status == "undecided":
        status = "Not certified, as there is no answer to prove."
    else:
        status = f"Not certified: {reason.rstrip('.')}."
    assumed = derive.added_assumptions(answer)
    return [
        Headline(derive.headline(answer)),
        assumed,
        status,
        _files(folder) if folder else "No files were written.",
    ]


def fields(answer: Answer, reason: str | None, folder: Path | None) -> Fields:
    own = {"certified": reason is None, "reason": reason, "output": folder and str(folder)}
    return own | derive.fields(answer) | own


def _files(folder: Path) -> Section:
    command = f"cd {shlex.quote(str(folder))} && coq_makefile -f _CoqProject -o Makefile && make"
    return Section(
        f"The theorem is in {folder / 'Answer.v'}. To check it without symcalib:", [Headline(command)]
    )
