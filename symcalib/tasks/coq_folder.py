"""The user's folder, which gets a Coq development that builds without symcalib."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from symcalib.model.errors import InputError
from symcalib.tasks import coq_library
from symcalib.tasks.coq_check import ANSWER

_COMPILED = (".vo", ".vos", ".vok", ".glob")


def usable_folder(output: object, force: bool) -> Path:
    """Quick, and changes nothing, so that it can come before a long derivation."""
    if not isinstance(output, str | os.PathLike) or not output or "\0" in str(output):
        raise InputError(f"the output must be the path of a folder; it is {output!r}")
    if not isinstance(force, bool):
        raise InputError(f"force must be true or false, not {force!r}")
    folder = Path(output)
    with _writing_to(folder):
        existing = next((each for each in (folder, *folder.parents) if _is_there(each)), folder)
        if not existing.is_dir():
            raise InputError(f"cannot write to {folder}: {existing} is not a folder")
        if existing == folder and not force and any(folder.iterdir()):
            raise InputError(
                f"{folder} is not empty; give --force (in Python, force=True) to overwrite its Coq files"
            )
        if folder.resolve() == coq_library.FOLDER.resolve():
            raise InputError(f"cannot write to {folder}: it is symcalib's own library")
        for name in _development(""):
            if (folder / name).is_dir():
                raise InputError(f"cannot write {folder / name}: it is a folder")
        TemporaryFile(dir=existing).close()
    return folder


def write_development(folder: Path, certificate: str | None, force: bool) -> None:
    """Without a certificate nothing is written, and with `force` an earlier one is still removed."""
    files = {} if certificate is None else _development(certificate)
    with _writing_to(folder):
        for name in (ANSWER, *files) if force else ():
            _remove(folder / name)
        for name, text in files.items():
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("x", encoding="utf-8") as file:
                file.write(text)


def _development(certificate: str) -> dict[str, str]:
    project = f"{coq_library.project().rstrip()}\n{ANSWER}\n"
    return {coq_library.PROJECT: project, **coq_library.sources(), ANSWER: certificate}


def _remove(file: Path) -> None:
    """With what Coq made of it, which would pass for the new result."""
    for each in (*(map(file.with_suffix, _COMPILED) if file.suffix == ".v" else ()), file):
        each.unlink(missing_ok=True)


def _is_there(path: Path) -> bool:
    return path.exists() or path.is_symlink()


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
